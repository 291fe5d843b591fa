//! Runs [`plyground_fuzz::records`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::records(data));
