//! From text to tokens. A habit from another language is reported, and then read as it was meant.

use crate::Span;
use crate::problem::Report;
use crate::source::is_control;
use crate::suggest::COMMAND;

/// The only words that can't be names.
pub const RESERVED: [&str; 18] = [
    "and", "or", "not", "in", "if", "then", "else", "for", "while", "let", "var", "return",
    "break", "continue", "true", "false", "my", "their",
];

/// Longer symbols come before their beginnings.
const SYMBOLS: [&str; 32] = [
    "==", "!=", "<=", ">=", "+=", "-=", "|=", "&=", "*=", "/=", "..", "(", ")", "[", "]", "{", "}",
    ",", ";", ":", ".", "=", "<", ">", "+", "-", "*", "/", "%", "&", "|", "?",
];

/// What people type, and the symbol that they mean.
const SLIPS: [(&str, &str); 23] = [
    ("===", "=="),
    ("!==", "!="),
    ("...", ".."),
    ("…", ".."),
    ("&&", "and"),
    ("||", "or"),
    ("<>", "!="),
    ("~=", "!="),
    (":=", "="),
    ("=<", "<="),
    ("=>", ">="),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("×", "*"),
    ("÷", "/"),
    ("−", "-"),
    ("–", "-"),
    ("—", "-"),
    ("∪", "|"),
    ("∩", "&"),
    ("∈", "in"),
    ("¬", "not"),
];

/// The most characters in a name. Each use of a name may be quoted in a message.
const MAX_NAME: usize = 1000;

const FANCY_QUOTES: [char; 9] = ['“', '”', '„', '«', '»', '‘', '’', '\'', '`'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    /// Digits, perhaps with a decimal point.
    Number,
    /// Quoted text, with the span between its quotes.
    Text(Span),
    /// Punctuation or a reserved word.
    Symbol(&'static str),
    /// Something that has been reported already.
    Bad,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether a line end comes before it, other than inside a matching pair of `( )` or `[ ]`.
    pub starts_line: bool,
    /// How far its line is indented.
    pub indent: u32,
}

/// The tokens of a stretch of text, the last of them [`Kind::End`], and its comments.
pub(crate) fn lex(text: &str, within: Span, report: &mut Report) -> (Vec<Token>, Vec<Span>) {
    let Span { start, end } = within;
    let text = &text[..end as usize];
    let mut lexer = Lexer { text, at: start as usize, report, tokens: Vec::new() };
    let mut comments = Vec::new();
    let (mut line_start, mut starts_line, mut indent) = (lexer.at, start == 0, 0);
    while let Some(c) = lexer.rest().chars().next() {
        let start = lexer.at;
        if is_space(c) {
            lexer.at += c.len_utf8();
            if c == '\n' {
                (line_start, starts_line) = (lexer.at, true);
            }
        } else if lexer.comment() {
            comments.push(Span::new(start, lexer.at));
        } else {
            if starts_line {
                indent = (start - line_start) as u32;
            }
            let kind = lexer.token(c);
            lexer.tokens.push(Token {
                kind,
                span: Span::new(start, lexer.at),
                starts_line,
                indent,
            });
            starts_line = false;
        }
    }
    let mut tokens = lexer.tokens;
    join_bracketed_lines(&mut tokens);
    tokens.push(Token {
        kind: Kind::End,
        span: Span { start: end, end },
        starts_line: true,
        indent,
    });
    (tokens, comments)
}

/// Whether a word can be a name.
pub fn is_name(word: &str) -> bool {
    word.starts_with(starts_name)
        && word.chars().all(unicode_ident::is_xid_continue)
        && word.chars().count() <= MAX_NAME
        && !RESERVED.contains(&word)
}

fn starts_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

/// Whether a character only separates tokens.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// A bracket that is never closed joins nothing, so that it can't swallow the lines after it.
fn join_bracketed_lines(tokens: &mut [Token]) {
    let (mut open, mut line_starts) = (Vec::new(), Vec::new());
    for at in 0..tokens.len() {
        if tokens[at].starts_line {
            line_starts.push(at);
        }
        match tokens[at].kind {
            Kind::Symbol("(" | "[") => open.push(at),
            Kind::Symbol(")" | "]") => {
                let Some(opener) = open.pop() else { continue };
                while let Some(inside) = line_starts.pop_if(|start| *start > opener) {
                    tokens[inside].starts_line = false;
                }
            }
            Kind::Symbol("{" | "}") => open.clear(),
            _ => {}
        }
    }
}

struct Lexer<'a, 's> {
    text: &'a str,
    at: usize,
    report: &'a mut Report<'s>,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !keep(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn comment(&mut self) -> bool {
        let rest = self.rest();
        let foreign = rest.starts_with("//") || rest.starts_with("/*");
        if foreign {
            let message = format!("`{}` doesn't start a comment here", &rest[..2]);
            let help = "a comment starts with `#` and runs to the end of the line";
            self.report.error(Span::new(self.at, self.at + 2), message, help);
        }
        if let Some(inside) = rest.strip_prefix("/*") {
            self.at += inside.find("*/").map_or(rest.len(), |end| end + 4);
        } else if foreign || rest.starts_with('#') {
            self.take_while(|c| c != '\n');
        } else {
            return false;
        }
        true
    }

    fn token(&mut self, first: char) -> Kind {
        if starts_name(first) {
            let word = self.take_while(unicode_ident::is_xid_continue);
            if word.chars().count() > MAX_NAME {
                let message =
                    format!("this name is longer than the limit of {MAX_NAME} characters");
                self.report.error(Span::new(self.at - word.len(), self.at), message, "shorten it");
                return Kind::Bad;
            }
            RESERVED.iter().find(|&&r| r == word).map_or(Kind::Name, |word| Kind::Symbol(word))
        } else if first.is_ascii_digit() {
            self.number()
        } else if self.rest().starts_with("```") {
            let start = self.at;
            self.take_while(|c| c != '\n');
            let message = "this line only marks where code starts or ends on a web page";
            self.report.error(Span::new(start, self.at), message, "remove it");
            Kind::Bad
        } else if matches!(first, '\'' | '’' | '!') && self.ends_word(first) {
            self.stray(first)
        } else if first == '"' || FANCY_QUOTES.contains(&first) {
            self.quoted(first)
        } else {
            self.symbol(first)
        }
    }

    /// Whether the next character is punctuation as in `don't` or `win!`.
    fn ends_word(&self, mark: char) -> bool {
        let after = &self.rest()[mark.len_utf8()..];
        let in_english = match mark {
            '!' => after.chars().next().is_none_or(char::is_whitespace),
            _ => after.starts_with(char::is_lowercase),
        };
        in_english && self.text[..self.at].ends_with(char::is_alphabetic)
    }

    fn number(&mut self) -> Kind {
        let start = self.at;
        self.take_while(|c| c.is_ascii_digit());
        if let [b'.', b'0'..=b'9', ..] = self.rest().as_bytes() {
            self.at += 1;
            self.take_while(|c| c.is_ascii_digit());
        }
        if self.take_while(unicode_ident::is_xid_continue).is_empty() {
            return Kind::Number;
        }
        self.report.error(
            Span::new(start, self.at),
            format!("`{}` is neither a number nor a name", &self.text[start..self.at]),
            match self.tokens.last().map(|last| &self.text[last.span.range()]) {
                Some("board") => "write `board square(8, 8)` or `board hex(11, 11)`",
                Some("(") if self.text[start..self.at].contains(['x', 'X']) => {
                    "write a size with a comma, `square(6, 6)`, or `*` to multiply"
                }
                _ => "a number has only digits; a name starts with a letter, as does a cell such as `e4`",
            },
        );
        Kind::Bad
    }

    fn quoted(&mut self, opener: char) -> Kind {
        let start = self.at;
        self.at += opener.len_utf8();
        let from = self.at;
        let closes = |c| c == '"' || (opener != '"' && FANCY_QUOTES.contains(&c));
        let mut inside = self.take_while(|c| c != '\n' && !closes(c));
        // In “Nine men’s morris” the apostrophe closes nothing.
        while !matches!(opener, '\'' | '‘' | '`') && self.rest().starts_with(['’', '\'', '`']) {
            self.at += self.rest().ceil_char_boundary(1);
            self.take_while(|c| c != '\n' && !closes(c));
            inside = &self.text[from..self.at];
        }
        let opening = Span::new(start, from);
        let closed = self.rest().starts_with(closes);
        if opener != '"' {
            let message = format!("text goes between straight double quotes, not {opener}");
            self.report.error(opening, message, "write \" at both ends");
        } else if !closed {
            return self.unclosed(opening, inside);
        }
        if let Some((at, c)) = inside.char_indices().find(|&(_, c)| c == '\\' || is_control(c)) {
            let what = if c == '\\' { "`\\`".into() } else { character(c) };
            self.report.error(
                Span::new(from + at, from + at + c.len_utf8()),
                format!("quoted text can't hold {what}"),
                "leave it out: text has no escapes; for a quote inside text, use '",
            );
            if inside.ends_with('\\') {
                self.take_while(|c| c != '\n');
                return Kind::Bad;
            }
        }
        let inner = Span::new(from, self.at);
        if !closed {
            return Kind::Bad;
        }
        self.at += self.rest().ceil_char_boundary(1);
        Kind::Text(inner)
    }

    /// Guesses where the text was meant to end, so that what follows reads as usual.
    fn unclosed(&mut self, opening: Span, line: &str) -> Kind {
        let from = opening.end as usize;
        let mut help = "end it with \" on the same line";
        let after_about =
            self.tokens.last().is_some_and(|last| &self.text[last.span.range()] == "about");
        if let Some(curly) = line.find(['”', '“']) {
            help = "end it with a straight \", not a curly one";
            self.at = from + curly + '”'.len_utf8();
        } else if after_about {
            let ahead = &self.rest()[..self.rest().floor_char_boundary(2000)];
            let ends_line =
                |at: &usize| self.rest()[at + 1..].lines().next().is_none_or(str::is_empty);
            if let Some(closer) = ahead.find('"').filter(ends_line) {
                help = "text is one line; for a long one, write several `about` lines";
                self.at += closer + 1;
            }
        } else if let Some(block) = line.find(" {") {
            self.at = from + block;
        }
        self.report.error(opening, "this quoted text is never closed", help);
        Kind::Bad
    }

    fn symbol(&mut self, first: char) -> Kind {
        let (start, rest) = (self.at, self.rest());
        let slip = SLIPS.into_iter().find(|(typed, _)| rest.starts_with(typed));
        let symbol = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
        let (typed, meant) = match (slip, symbol) {
            (Some(slip), _) => slip,
            (None, Some(symbol)) => {
                self.at += symbol.len();
                return Kind::Symbol(symbol);
            }
            (None, None) if let Some(plain) = narrow(first) => (&rest[..first.len_utf8()], plain),
            (None, None) if first == '!' => ("!", "not"),
            (None, None) => return self.stray(first),
        };
        self.at += typed.len();
        let message = match narrow(first) {
            Some(_) => format!("{} only looks like `{meant}`", character(first)),
            None => format!("`{typed}` is not an operator here"),
        };
        self.report.error(Span::new(start, self.at), message, format!("write `{meant}`"));
        Kind::Symbol(meant)
    }

    fn stray(&mut self, c: char) -> Kind {
        let start = self.at;
        self.take_while(|next| next == c);
        let help = match c {
            '~' => "for the cells outside a set, write `all - S`",
            '^' => {
                "there is no power operator; for cells in just one of two sets, write `(A | B) - (A & B)`"
            }
            '\\' => {
                "a line goes on by itself inside brackets and after an operator; `A - B` takes cells out of a set"
            }
            '$' if self.rest().trim_start_matches(' ').starts_with("plyground") => COMMAND,
            '\'' | '’' => {
                "remove it; a note for people starts with `#`, and text goes between \" and \""
            }
            _ => "remove it, or put it in a comment after `#`",
        };
        let message = format!("{} has no meaning in a rule file", character(c));
        self.report.error(Span::new(start, self.at), message, help);
        Kind::Bad
    }
}

/// The symbol whose full-width form this is, as East Asian keyboards type it.
fn narrow(c: char) -> Option<&'static str> {
    let code = u32::from(c).checked_sub(0xfee0).and_then(|code| u8::try_from(code).ok())?;
    SYMBOLS.into_iter().find(|symbol| symbol.as_bytes() == [code])
}

/// A character in a message: by its number too if it may be invisible or look like another.
fn character(c: char) -> String {
    match c {
        _ if c.is_ascii_graphic() => format!("`{c}`"),
        _ if is_control(c) => format!("the control character U+{:04X}", u32::from(c)),
        _ => format!("the character `{c}` (U+{:04X})", u32::from(c)),
    }
}
