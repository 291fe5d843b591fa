//! Runs [`plyground_fuzz::uci`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::uci(data));
