//! From a script's text to its words and signs.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::Span;
use crate::problem::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// In braces. One that was refused is 0.
    Number(i32),
    /// Digits without braces.
    Digits,
    Sign,
    /// The end of the file, or `endprogram`.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub span: Span,
    pub starts_line: bool,
}

/// The tokens, of which the last is [`Kind::End`], and the comments.
pub(super) fn tokens<'s>(text: &'s str, report: &mut Report) -> (Vec<Token<'s>>, Vec<Span>) {
    let (mut tokens, mut comments, mut at, mut starts_line) = (Vec::new(), Vec::new(), 0, true);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let (kind, length) = match c {
            // DOS editors end a file with Ctrl-Z.
            _ if c.is_whitespace() || c == '\u{1a}' => {
                starts_line |= c == '\n';
                at += c.len_utf8();
                continue;
            }
            '#' => {
                let end = at + until(|c| c == '\n');
                comments.push(Span::new(at, end));
                at = end;
                continue;
            }
            '{' if opens_number(&rest[1..]) => {
                let end = until(|c| matches!(c, '}' | '\n' | '#'));
                let closed = rest[end..].starts_with('}');
                let length = end + usize::from(closed);
                let unclosed = ("this number has no closing `}`", "write it as in `{3}`");
                let value = if closed { number(rest[1..end].trim()) } else { Err(unclosed) };
                if let Err((message, help)) = value {
                    report.error(Span::new(at, at + length), message, help);
                }
                (Kind::Number(value.unwrap_or(0)), length)
            }
            '0'..='9' => (Kind::Digits, until(|c| !c.is_ascii_digit())),
            _ if is_xid_start(c) || c == '_' => (Kind::Word, until(|c| !is_xid_continue(c))),
            _ => (Kind::Sign, c.len_utf8()),
        };
        if &rest[..length] == "endprogram" {
            break;
        }
        let span = Span::new(at, at + length);
        tokens.push(Token { kind, text: &rest[..length], span, starts_line });
        (at, starts_line) = (at + length, false);
    }
    let end = tokens.last().map_or(0, |last| last.span.end as usize);
    tokens.push(Token { kind: Kind::End, text: "", span: Span::new(end, end), starts_line: true });
    (tokens, comments)
}

fn opens_number(after_brace: &str) -> bool {
    let inside = after_brace.trim_start_matches([' ', '\t']);
    inside.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.'))
}

fn number(text: &str) -> Result<i32, (&'static str, &'static str)> {
    let is_number = |part: &str| part.parse::<f64>().is_ok();
    let mut parts = text.split([',', ';', ' ', '\t']).filter(|part| !part.is_empty());
    match text.parse::<f64>() {
        Ok(value) if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&value) => {
            Err(("this number is too large", "numbers go from -2147483648 to 2147483647"))
        }
        Ok(value) if value.fract() == 0.0 => Ok(value as i32),
        Ok(_) => Err((
            "fractions aren't supported: values are whole numbers",
            "count in smaller units, such as halves",
        )),
        Err(_) if parts.all(is_number) => Err((
            "vectors aren't supported: values are whole numbers",
            "give each number its own variable",
        )),
        Err(_) => {
            Err(("this isn't a number", "braces hold one whole number, as in `{3}` or `{-1}`"))
        }
    }
}
