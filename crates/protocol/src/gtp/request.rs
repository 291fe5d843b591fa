//! The lines of the protocol.

use std::io::{self, BufRead, Read, Write};
use std::str::FromStr;

use plyground_draw::printable;

use super::{Failure, SYNTAX};

/// The most bytes in a command, which is far more than a board full of handicap stones takes.
const LONGEST: u64 = 1 << 16;

pub(super) struct Request {
    /// Digits, or nothing.
    id: String,
    /// In lower case.
    pub name: String,
    pub arguments: Vec<String>,
}

impl Request {
    /// The next command, or `None` at the end of the input. One that is too long has no name.
    pub fn read(input: &mut dyn BufRead) -> io::Result<Option<Request>> {
        loop {
            let mut bytes = Vec::new();
            if (&mut *input).take(LONGEST).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            let cut = bytes.len() as u64 == LONGEST && !bytes.ends_with(b"\n");
            if cut {
                input.skip_until(b'\n')?;
            }
            let line = String::from_utf8_lossy(&bytes);
            let kept = |c: &char| *c == '\t' || !(c.is_control() || *c == '\u{feff}');
            let command: String = line.chars().take_while(|&c| c != '#').filter(kept).collect();
            let mut words = command.split_whitespace().map(String::from).peekable();
            if words.peek().is_none() {
                continue;
            }
            let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
            let name = words.next().filter(|_| !cut || line.contains('#')).unwrap_or_default();
            let (id, name) = (id.unwrap_or_default(), name.to_lowercase());
            return Ok(Some(Request { id, name, arguments: words.collect() }));
        }
    }

    pub fn word(&self, at: usize) -> Result<&str, Failure> {
        self.arguments.get(at).map(String::as_str).ok_or(SYNTAX.into())
    }

    pub fn number<T: FromStr>(&self, at: usize) -> Result<T, Failure> {
        self.word(at)?.parse().map_err(|_| SYNTAX.into())
    }

    pub fn reply(
        &self,
        reply: &Result<String, Failure>,
        output: &mut dyn Write,
        note: &mut dyn FnMut(&str),
    ) -> io::Result<()> {
        let (sign, text) = match reply {
            Ok(text) => ('=', text),
            Err(failure) => {
                failure.cause.iter().for_each(|cause| note(&format!("{}: {cause}", self.name)));
                ('?', &failure.text)
            }
        };
        // An empty line would end the reply, but the first has the sign.
        let text = printable(text);
        let lines =
            text.split('\n').enumerate().filter(|(at, it)| *at == 0 || !it.trim().is_empty());
        let text = lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        output.write_all(format!("{sign}{} {text}\n\n", self.id).as_bytes())?;
        output.flush()
    }
}
