//! Declarations.

use super::{Failed, Parsed, Parser};
use crate::lex::Kind;
use crate::suggest::{did_you_mean, nearest};
use crate::syntax::{Board, Decl, DeclKind, Expr, ExprKind, LookValue, Op, Var, Word};

/// The words that begin a declaration.
pub const KEYWORDS: [&str; 23] = [
    "game",
    "about",
    "option",
    "players",
    "board",
    "piece",
    "neutral",
    "var",
    "clock",
    "def",
    "setup",
    "move",
    "step",
    "otherwise",
    "after",
    "when",
    "forbid",
    "payoff",
    "evaluate",
    "depth",
    "notation",
    "look",
    "draft",
];

/// Words from elsewhere, and ours for the same thing.
const SYNONYMS: [(&str, &str); 14] = [
    ("title", "game"),
    ("name", "game"),
    ("description", "about"),
    ("grid", "board"),
    ("let", "def"),
    ("const", "def"),
    ("define", "def"),
    ("fn", "def"),
    ("func", "def"),
    ("function", "def"),
    ("init", "setup"),
    ("start", "setup"),
    ("rule", "move"),
    ("action", "move"),
];

impl Parser<'_, '_> {
    pub(super) fn decls(&mut self) {
        // The rest of a broken declaration, or of a block closed too early, is no new mistake.
        let mut astray = false;
        while self.peek().kind != Kind::End {
            if self.eat(";") {
                continue;
            }
            let token = self.peek();
            let inside = token.indent > 0 || !token.starts_line || self.is("}");
            self.quiet = astray && inside && self.keyword().is_none();
            self.decl();
            let broken =
                matches!(self.file.decls.last(), Some(Decl { kind: DeclKind::Broken(_), .. }));
            astray = broken || self.quiet;
        }
    }

    /// Whether the next tokens can only be a declaration. `var` is a statement too, so isn't one.
    pub(super) fn at_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let word = self.spelling(first);
        if !first.starts_line || first.kind != Kind::Name || !KEYWORDS.contains(&word) {
            return false;
        }
        match (word, second.kind) {
            ("otherwise", _) if second.starts_line => self.spelling(second) == "move",
            _ if second.starts_line => false,
            ("game" | "about", Kind::Text(_)) => true,
            (_, Kind::Name) => !matches!(self.spelling(second), "written" | "priority" | "noisy"),
            ("setup" | "evaluate" | "draft", Kind::Symbol("{")) => {
                Op::from_symbol(self.spelling(self.previous())).is_none()
            }
            ("when", Kind::Number | Kind::Symbol("my" | "their" | "true" | "not")) => true,
            ("depth", Kind::Number) => true,
            _ => false,
        }
    }

    /// The keyword that the next token is, or is a slip for.
    fn keyword(&self) -> Option<&'static str> {
        let word = self.spelling(self.peek());
        if let Some(keyword) = KEYWORDS.into_iter().find(|&keyword| keyword == word) {
            return Some(keyword);
        }
        let next = self.ahead(1);
        let named = matches!(next.kind, Kind::Name | Kind::Text(_) | Kind::Symbol("{" | ":"));
        if self.report.is_full() || !(named || next.starts_line) {
            return None;
        }
        if word == "let" && self.spelling(self.ahead(2)) == "per" {
            return Some("var");
        }
        let synonym =
            SYNONYMS.into_iter().find(|&(theirs, _)| theirs == word && self.peek().indent == 0);
        let slip = || nearest(word, KEYWORDS).filter(|_| self.peek().kind == Kind::Name);
        synonym.map(|(_, ours)| ours).or_else(slip)
    }

    /// Adds the next declaration to the file.
    pub(super) fn decl(&mut self) {
        let (start, first) = (self.at, self.peek());
        (self.start, self.suspect_brace) = (start, None);
        let keyword = self.keyword();
        let parsed = match keyword {
            Some(keyword) => self.decl_after(keyword),
            None => Err(self.not_a_declaration()),
        };
        let kind = match parsed {
            Ok(kind) => {
                let ended = self.peek().starts_line || self.is(";");
                let closed = self.spelling(self.previous()) == "}";
                if !ended && !closed && !matches!(kind, DeclKind::Otherwise) {
                    self.leftover();
                    self.recover(self.at);
                }
                kind
            }
            Err(Failed) => {
                self.recover(start);
                DeclKind::Broken(keyword)
            }
        };
        let taken = &self.tokens[start..self.at];
        let head = taken.iter().take_while(|token| token.kind != Kind::Symbol("{")).last();
        let head = first.span.to(head.unwrap_or(&first).span);
        self.file.decls.push(Decl { kind, span: self.since(first.span), head });
    }

    fn not_a_declaration(&mut self) -> Failed {
        let token = self.peek();
        let word = self.spelling(token);
        let next = self.spelling(self.ahead(1));
        let help = match word {
            _ if token.kind == Kind::Bad => return self.expected("", ""),
            _ if let Some(advice) = self.stray_line_advice() => advice,
            "}" => {
                return self.fail(token.span, "this `}` closes nothing", "remove it, or add the missing `{`");
            }
            _ if token.indent > 0 && self.spelling(self.previous()) == "}" => "a statement belongs in a block; perhaps the `}` above closes its block too early".into(),
            "if" => "to end the game on a condition, write `when CONDITION { win }`; other statements belong in a block".into(),
            "else" => "to offer moves only when those above have none, write `otherwise`".into(),
            _ if token.kind == Kind::Name && next == "=" => {
                format!("write `var {word} = ...` for something that changes, or `def {word} = ...` for a formula")
            }
            _ if next == "(" || matches!(word, "for" | "while" | "return" | "win" | "lose" | "draw") => {
                "a statement belongs in a block, such as `setup { }` or that of a `move`".into()
            }
            _ => "a line here starts with a word such as `players`, `board`, `piece`, `var`, `def`, `setup`, `move` or `when`; a comment starts with `#`".into(),
        };
        self.fail(token.span, &format!("`{word}` doesn't start a declaration"), &help)
    }

    fn decl_after(&mut self, keyword: &'static str) -> Parsed<DeclKind> {
        let token = self.bump();
        if self.spelling(token) != keyword {
            let message = format!("`{}` doesn't start a declaration", self.spelling(token));
            self.fail(token.span, &message, &format!("did you mean `{keyword}`?"));
        }
        let name_missing = self.is("=") && matches!(keyword, "def" | "var" | "clock" | "option");
        if !name_missing && (self.is_on_line(":") || self.is_on_line("=")) {
            let extra = self.bump();
            let message = format!("no `{}` follows `{keyword}`", self.spelling(extra));
            self.fail(extra.span, &message, "remove it");
        }
        Ok(match keyword {
            "game" => DeclKind::Game(self.quoted("write `game \"Title\"`")?),
            "about" => DeclKind::About(self.quoted("write `about \"The rules in words.\"`")?),
            "option" => self.option()?,
            "players" => DeclKind::Players(self.with_commas(|p| {
                p.name("a player's name", "write two names without quotes: `players Black, White`")
            })?),
            "board" => DeclKind::Board(self.board()?),
            "piece" | "neutral" => self.pieces(keyword == "neutral")?,
            "var" | "clock" => DeclKind::Var(self.var(keyword == "clock")?),
            "def" => DeclKind::Def(self.def()?),
            "setup" => {
                let help = "write `setup { }` or `setup each player { }`";
                let each_player = self.eat("each");
                if each_player {
                    self.expect("player", help)?;
                }
                DeclKind::Setup { each_player, body: self.block(help)? }
            }
            "move" | "step" => DeclKind::Rule(Box::new(self.rule(keyword == "step")?)),
            "otherwise" if self.is("{") => {
                return Err(self.fail(
                    self.peek().span,
                    "`otherwise` has no block",
                    "it stands on a line of its own, between moves",
                ));
            }
            "otherwise" => DeclKind::Otherwise,
            "after" => {
                let help = "write `after move { }`";
                self.expect("move", help)?;
                DeclKind::AfterMove(self.block(help)?)
            }
            "when" => {
                let counted = match self.ahead(1).kind {
                    Kind::Number | Kind::Name | Kind::Symbol("?" | "if" | "my" | "their") => true,
                    Kind::Symbol("(") => !self.defines_repeated,
                    _ => false,
                };
                let kind = if counted && self.eat("repeated") {
                    DeclKind::WhenRepeated
                } else {
                    DeclKind::When
                };
                kind(self.expr_or_skip(), self.block("write `when CONDITION { win }`")?)
            }
            "forbid" => {
                for word in ["repeated", "board"] {
                    self.expect(
                        word,
                        "write `forbid repeated board`; to forbid anything else, use `illegal`",
                    )?;
                }
                DeclKind::Forbid
            }
            "payoff" => {
                self.expect("scale", "write `payoff scale 2` to count payoffs in halves")?;
                DeclKind::PayoffScale(self.expr()?)
            }
            "evaluate" => DeclKind::Evaluate(self.block("write `evaluate { return NUMBER }`")?),
            "depth" if self.at_statement_end() => {
                return Err(self.expected("a number", "write `depth 4` to look four moves ahead"));
            }
            "depth" => DeclKind::Depth(self.expr()?),
            "notation" => {
                DeclKind::Notation(self.name("a notation", "write `notation chess`, for example")?)
            }
            "draft" if self.is("{") => DeclKind::Draft(self.draft()?),
            "draft" => {
                return Err(self.expected("`{`", "write `draft { }` round what should be ignored"));
            }
            _ => self.look()?,
        })
    }

    fn look(&mut self) -> Parsed<DeclKind> {
        let help = "write `look board(crossings)` or `look colour(Black, red)`, for example";
        let hint = self.name("what to draw", help)?;
        if !self.is_on_line("(") {
            let failed = self.expected("`(`", help);
            // Styles in braces, as on the web, hold no statements whose mistakes would be news.
            if self.is_on_line("{") {
                self.skip_block()?;
            }
            return Err(failed);
        }
        let values = self.bracketed(")", |p| match p.peek().kind {
            Kind::Text(_) => p.quoted("").map(LookValue::Text),
            _ => p.expr().map(LookValue::Value),
        })?;
        Ok(DeclKind::Look(hint, values))
    }

    fn with_commas<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while !self.at_statement_end() {
            if !self.eat(",") {
                return Err(self.expected(
                    "`,`",
                    "put commas between the names, and join the words of one name with `_`",
                ));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn option(&mut self) -> Parsed<DeclKind> {
        let help = "write `option size = 9 in 2..19` or `option swap = false`";
        let name = self.name("the option's name", help)?;
        self.expect("=", help)?;
        let default = self.expr_before_in()?;
        let range = if self.eat("in") { Some(self.expr()?) } else { None };
        Ok(DeclKind::Option { name, default, range })
    }

    fn board(&mut self) -> Parsed<Board> {
        let help = "write `board square(8, 8)` or `board hex(11, 11)`";
        let shape = self.name("the board's shape", help)?;
        if !self.is_on_line("(") {
            return Err(self.expected("`(`", help));
        }
        let Ok([width, height]) = <[Expr; 2]>::try_from(self.bracketed(")", Self::expr)?) else {
            return Err(self.fail(
                self.since(shape.span),
                "a board has a width and a height",
                help,
            ));
        };
        let mut board =
            Board { shape, width, height, only: None, flipped: false, without_i: false };
        loop {
            let token = self.peek();
            let repeated = if self.eat("only") {
                board.only.replace(self.expr()?).is_some()
            } else if self.eat("flipped") {
                std::mem::replace(&mut board.flipped, true)
            } else if self.eat("without_i") {
                std::mem::replace(&mut board.without_i, true)
            } else if token.kind == Kind::Name && !token.starts_line {
                let clauses = ["only", "flipped", "without_i"];
                let help = "the size may be followed by `only CELLS`, `flipped` and `without_i`";
                return Err(self.expected(
                    "the end of the line",
                    &did_you_mean(self.spelling(token), clauses, help),
                ));
            } else {
                return Ok(board);
            };
            if repeated {
                self.slip(
                    token.span,
                    &format!("the board has `{}` twice", self.spelling(token)),
                    "keep one",
                );
            }
        }
    }

    fn pieces(&mut self, neutral: bool) -> Parsed<DeclKind> {
        if neutral {
            self.expect("piece", "write `neutral piece NAME`")?;
        }
        let kinds = self.with_commas(|p| {
            let name = p.name(
                "the piece's name",
                "write `piece pawn`, or with a letter, `piece pawn \"p\"`",
            )?;
            let lettered = matches!(p.peek().kind, Kind::Text(_));
            Ok((name, if lettered { Some(p.quoted("")?) } else { None }))
        })?;
        Ok(DeclKind::Pieces { neutral, kinds })
    }

    fn var(&mut self, clock: bool) -> Parsed<Var> {
        let keyword = if clock { "clock" } else { "var" };
        if self.is("my") && self.spelling(self.ahead(1)) == "." {
            let help = format!("write `var {} per player = 0`", self.spelling(self.ahead(2)));
            return Err(self.expected("the variable's name", &help));
        }
        let name =
            self.name("the variable's name", &format!("write `{keyword} score = 0`, for example"))?;
        let ty = self.annotation()?;
        let per = if self.eat("per") {
            Some(self.name("`player` or `cell`", "write `per player` or `per cell`")?)
        } else {
            None
        };
        let initial = if self.is(":") {
            let help =
                format!("the type goes before `per`: `var {}: int per player = 0`", name.text);
            return Err(self.expected("`=`", &help));
        } else {
            self.initial_value(keyword, &name)
        };
        Ok(Var { clock, name, ty, per, initial })
    }

    /// `: type`, if it is there.
    pub(super) fn annotation(&mut self) -> Parsed<Option<Word>> {
        if !self.eat(":") {
            return Ok(None);
        }
        self.name(
            "a type",
            "the types are `int`, `bool`, `cell`, `cells`, `dir`, `piece` and `player`",
        )
        .map(Some)
    }

    /// `= value`. If that is broken, the name is still declared.
    pub(super) fn initial_value(&mut self, keyword: &str, name: &Word) -> Expr {
        if self.eat("=") {
            return self.expr_or_skip();
        }
        let start = self.at;
        self.expected(
            "`=`",
            &format!("a name is one word, and needs a value: `{keyword} {} = 0`", name.text),
        );
        self.skip_to_block();
        self.doubt(start);
        Expr { kind: ExprKind::Broken, span: name.span }
    }
}
