//! Advice for what people write from habit: in English, or in another programming language.

use super::Parser;
use crate::builtins::Builtin;
use crate::lex::{Kind, RESERVED, Token};
use crate::suggest::{COMMAND, NO_PRINTING};

/// Words from elsewhere that start a statement, and ours.
const STATEMENT_WORDS: [(&str, &str); 4] =
    [("foreach", "for"), ("const", "let"), ("local", "let"), ("otherwise", "else")];

const COMMENT: &str = "if this is a note for people, start the line with `#`";

impl Parser<'_, '_> {
    /// Advice that is more to the point than what was expected, if the next token suggests any.
    pub(super) fn habit(&self, expected: &str) -> Option<String> {
        let (before, token) = (self.previous(), self.peek());
        let (last, found) = (self.spelling(before), self.spelling(token));
        let joined = format!("{last}_{found}");
        if expected == "quoted text" {
            return None;
        }
        if let Some(word) = RESERVED.iter().find(|&&w| w != found && w.eq_ignore_ascii_case(found))
        {
            return Some(format!("write `{word}` in small letters"));
        }
        let after_value = matches!(expected, "`{`" | "`)`" | "the end of the line");
        Some(match (last, found) {
            _ if self.is_sentence() => COMMENT.into(),
            _ if Builtin::named(&joined).is_some() => format!("write `{joined}`, as one word"),
            _ if matches!(before.kind, Kind::Text(_)) && before.span.end == token.span.start => {
                "the \" before this ends the text; for a quote inside text, use '".into()
            }
            ("<" | ">" | "=" | "+" | "-" | "|" | "&", "=") if expected == "a value" => {
                format!("write `{last}=` without a space")
            }
            ("=", "+") => "to add to a variable, write `+=`".into(),
            ("if" | "when" | "while", "{") => {
                format!("write a condition first: `{last} count(mine) > 3 {{`, for example")
            }
            ("my" | "their", _) if token.kind == Kind::Name => {
                format!("write `{last}.{found}`, with a dot")
            }
            (_, "==" | "be" | "is") if expected == "`=`" => "write one `=` to give a value".into(),
            (_, "-") if expected == "`=`" && self.ahead(1).kind == Kind::Name => {
                format!(
                    "join the words of a name with `_`: `{last}_{}`",
                    self.spelling(self.ahead(1))
                )
            }
            (_, "for" | "each") if expected == "`=`" => {
                format!("for a value for each player, write `var {last} per player = 0`")
            }
            (_, "per") if after_value => {
                "`per` comes before the value: `var score per player = 0`".into()
            }
            (_, "is") if self.spelling(self.ahead(1)) == "full" => "write `none(empty)`".into(),
            (_, "is" | "equals") if after_value => {
                "compare with `==`, or ask about a cell with `in`: `to in empty`".into()
            }
            (_, "x" | "by") if expected == "`)`" && before.kind == Kind::Number => {
                "write a size with a comma, `square(6, 6)`, or `*` to multiply".into()
            }
            (_, "x" | "times") if after_value && self.ahead(1).kind == Kind::Number => {
                "write `*` to multiply".into()
            }
            (_, "mod") if after_value => "write `%` for the remainder".into(),
            (_, ";") if expected == "`{`" && self.spelling(self.ahead(1)) == "{" => {
                "remove the `;`".into()
            }
            (_, ",") if expected == "`{`" => {
                "put a list in square brackets: `[north, south]`; join conditions with `and`".into()
            }
            (_, ",") if expected == "the end of the line" && self.ahead(1).starts_line => {
                "remove the `,`".into()
            }
            (_, "win" | "wins" | "lose" | "loses") if expected == "the end of the line" => {
                "write `win` or `lose` alone: they speak of the player to move".into()
            }
            ("each" | "every", _) if expected == "`in`" => {
                format!("leave out `{last}`: write `for {found} in ...`")
            }
            (_, "of" | "from") if expected == "`in`" => format!("write `in` in place of `{found}`"),
            _ => return None,
        })
    }

    /// The tokens of the statement or declaration in hand, up to a block or the end of its line.
    fn head(&self) -> impl Iterator<Item = Token> {
        let rest = self.tokens[self.start + 1..].iter().take(200).copied();
        let rest = rest.take_while(|token| !token.starts_line);
        std::iter::once(self.tokens[self.start]).chain(rest)
    }

    /// Whether the line in hand reads like English: a capital, several words, and no block.
    fn is_sentence(&self) -> bool {
        let is_word = |token: &Token| self.spelling(*token).starts_with(char::is_alphabetic);
        self.spelling(self.tokens[self.start]).starts_with(char::is_uppercase)
            && self.head().filter(|&token| self.spelling(token) != ",").take_while(is_word).count()
                >= 4
            && !self.head().any(|token| matches!(self.spelling(token), "{" | "="))
    }

    /// Whether a block opens on the line, in the statement that starts at the next token.
    pub(super) fn opens_block(&self) -> bool {
        let line = self.tokens[self.at..].iter().skip(1).take(200).take_while(|t| !t.starts_line);
        line.map(|&token| self.spelling(token)).find(|s| matches!(*s, "{" | "}" | ";")) == Some("{")
    }

    /// Reports a next token that can only be meant for one of `words`, such as `If`, and from
    /// then on reads it as that word.
    pub(super) fn mend_word(&mut self, words: &[&'static str]) {
        let (token, next) = (self.peek(), self.ahead(1));
        let written = self.spelling(token);
        let theirs = STATEMENT_WORDS.iter().find(|(theirs, _)| *theirs == written);
        let wanted = theirs.map_or(written, |(_, ours)| ours);
        let Some(word) = words.iter().find(|word| word.eq_ignore_ascii_case(wanted)) else {
            return;
        };
        let certain = match *word {
            "let" | "var" => next.kind == Kind::Name && self.spelling(self.ahead(2)) == "=",
            _ => self.opens_block(),
        };
        if token.kind == Kind::Name && !next.starts_line && certain {
            let help = match theirs {
                Some(_) => format!("write `{word}`"),
                None => format!("write `{word}` in small letters"),
            };
            self.slip(token.span, &format!("`{written}` doesn't start a statement"), &help);
            self.tokens[self.at].kind = Kind::Symbol(word);
        }
    }

    /// Advice for a `.` that is the next token, after a value.
    pub(super) fn dot_advice(&self) -> String {
        let (owner, next) = (self.spelling(self.previous()), self.ahead(1));
        let part = self.spelling(next);
        match (owner.to_lowercase().as_str(), part) {
            _ if next.starts_line || part == "}" => "remove the `.`".into(),
            ("console", _) => NO_PRINTING.into(),
            (_, "length" | "size" | "count" | "len") if owner != ")" => {
                format!("write `count({owner})`")
            }
            _ if Builtin::named(part).is_some() && self.spelling(self.ahead(2)) == "(" => {
                format!("the value goes in the brackets: `{part}({owner})`")
            }
            ("my" | "me" | "mine" | "self" | "this", _) => format!("write `my.{part}`"),
            ("their" | "theirs" | "opponent" | "enemy", _) => format!("write `their.{part}`"),
            _ => format!(
                "write `my.{part}` for the player to move, or `their.{part}`; for anything else, write `count(S)`, `row_of(c)` and so on"
            ),
        }
    }

    /// Advice for a line outside all blocks whose first token, the next, starts no declaration.
    pub(super) fn stray_line_advice(&self) -> Option<String> {
        let (token, second) = (self.peek(), self.ahead(1));
        let (word, next) = (self.spelling(token), self.spelling(second));
        Some(match (word, next) {
            ("-", "-") | ("\"\"", _) => "a comment starts with `#`, on each of its lines".into(),
            _ if matches!(token.kind, Kind::Text(_)) => {
                "start each line of text with `about`".into()
            }
            _ if self.is_sentence() => COMMENT.into(),
            ("import" | "use" | "require" | "from", _) => {
                "remove the line: everything that rules can use is built in".into()
            }
            ("plyground" | "cargo", _) => COMMAND.into(),
            ("else", _) if !token.starts_line => {
                "`when` has no `else`; write a second `when`, or an `if` inside its block".into()
            }
            (_, "per") => format!("start the line with `var`: `var {word} per player = 0`"),
            ("int" | "bool" | "number" | "variable" | "global", _) if second.kind == Kind::Name => {
                format!("write `var {next} = ...`")
            }
            (_, "(") if token.kind == Kind::Name && self.spelling(self.ahead(3)) == "in" => {
                format!("start the line with `move`: `move {word}(...)`")
            }
            _ => return None,
        })
    }
}
