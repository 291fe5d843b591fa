//! Damaged files give a game or an error, and never a panic or a hang.

use plyground_core::Rng;
use plyground_formats::record::{RecordFormat, Records, write_record};

use crate::{CHECKERS, CHESS, REVERSI, RUSSIAN, random_lines, written};

#[test]
fn mutated_files_end_in_a_game_or_an_error() {
    let pieces: Vec<_> =
        "{ } ( ) [ ] \" \\ ; % $ \n \0 … ½ ♘ é × - x : = @ . * 0 1-1 99999999999999999999 O-O pa b X"
            .split(' ')
            .collect();
    let (mut rng, mut counts) = (Rng::new(3), [0; 2]);
    for (game, format) in [
        (&*CHESS, RecordFormat::Pgn),
        (&*CHECKERS, RecordFormat::Pdn),
        (&*RUSSIAN, RecordFormat::Pdn),
        (&*REVERSI, RecordFormat::Othello),
    ] {
        let lines = random_lines(game, 3, 8);
        let clean: String = lines.iter().map(|line| written(format, line)).collect();
        for round in 0..1000 {
            let mut bytes = clean.clone().into_bytes();
            for _ in 0..=rng.below(6) {
                let at = rng.below(bytes.len() as u64 + 1) as usize;
                let end = bytes.len().min(at + rng.below(3).pow(4) as usize);
                let new = match rng.below(4) {
                    0 => vec![rng.word() as u8],
                    1 => Vec::new(),
                    _ => pieces[rng.below(pieces.len() as u64) as usize].into(),
                };
                bytes.splice(at..end, new);
            }
            let expected = Some(format).filter(|_| round % 2 == 0);
            let Ok(records) = Records::new(&bytes[..], expected) else { continue };
            for (index, stored) in records.enumerate() {
                assert!(index < bytes.len());
                let record = stored.and_then(|stored| stored.replay(game, None));
                counts[usize::from(record.is_ok())] += 1;
                if let (Ok(record), 0) = (record, round % 8) {
                    let again = write_record(format, &record.line, &record.info).unwrap();
                    assert!(crate::read(game, again).line.states() == record.line.states());
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}
