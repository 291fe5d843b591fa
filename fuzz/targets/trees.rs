//! Runs [`plyground_fuzz::trees`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::trees(data));
