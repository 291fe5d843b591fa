//! Runs [`plyground_fuzz::gtp`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::gtp(data));
