//! Runs [`plyground_fuzz::classic`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::classic(data));
