//! From bytes to commands.

use std::io::{self, BufReader, Read};

use super::command::Command;

/// Room for the longest game, in moves of 400 letters.
pub const MOST_BYTES: usize = 4 << 20;

/// Hands over each command, until the input ends or `deliver` gives `false`.
pub fn read(input: impl Read, mut deliver: impl FnMut(Command) -> bool) -> io::Result<()> {
    let mut line = Vec::new();
    for byte in BufReader::new(input).bytes().chain([Ok(b'\n')]) {
        match byte? {
            b'\n' | b'\r' => {
                let text = String::from_utf8_lossy(&line);
                let text = text.trim_start_matches(['\u{feff}', char::REPLACEMENT_CHARACTER]);
                if let Some(command) = Command::parse(text, line.len() > MOST_BYTES)
                    && !deliver(command)
                {
                    break;
                }
                line.clear();
            }
            byte if byte != 0 && line.len() <= MOST_BYTES => line.push(byte),
            _ => {}
        }
    }
    Ok(())
}
