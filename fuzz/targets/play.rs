//! Runs [`plyground_fuzz::play`] under libFuzzer.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| plyground_fuzz::play(data));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    match plyground_fuzz::reword(&data[..size], seed.into()).filter(|text| text.len() <= room) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, room),
    }
});
