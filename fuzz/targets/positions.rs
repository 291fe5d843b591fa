//! Runs [`plyground_fuzz::positions`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::positions(data));
