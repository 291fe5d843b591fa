//! Random scripts that always end, and never divide by zero.

use plyground_core::Rng;

/// Most names clash with a word of the rule language or of the translation.
const GLOBALS: [&str; 4] = ["g", "score", "empty", "a1"];
const LOCALS: [&str; 6] = ["x", "value", "let", "skip", "getCell", "mine"];
const FUNCTIONS: [&str; 4] = ["x", "count", "then", "setScore"];

struct Writer {
    rng: Rng,
    /// How many of [`FUNCTIONS`] may be called here.
    callable: usize,
    /// The parameters that may be read here.
    parameters: &'static [&'static str],
    /// Whether this function leaves the position alone.
    pure: bool,
    loops: usize,
    counters: usize,
    /// The calls in this function so far. Many would take exponential time.
    calls: usize,
}

pub fn script(seed: u64) -> String {
    let mut w = Writer {
        rng: Rng::new(seed),
        callable: 0,
        parameters: &[],
        pure: false,
        loops: 0,
        counters: 0,
        calls: 0,
    };
    let mut text = String::new();
    for name in GLOBALS {
        text += &format!("set {name} = {} # note\n", w.number());
    }
    let pure = w.rng.below(5) as usize;
    for (at, name) in FUNCTIONS.iter().enumerate() {
        (w.parameters, w.pure) = (&["param0", "param1", "param0[{0}]"], at < pure);
        // The first function calls itself, with a depth in `param2`.
        let recursion =
            format!("if more(param2, {{0}}) param1 = ${name}(param1, param0, dec(param2))\n");
        let recurses = at == 0 && seed % 25 == 12;
        text += &w.function(name, if recurses { &recursion } else { "" }, "");
        w.callable += 1;
    }
    let size =
        format!("setWidth({{{}}}) setHeight({{{}}})\n", 1 + w.rng.below(4), 1 + w.rng.below(4));
    (w.parameters, w.pure) = (&[], false);
    text += &w.function("init", &size, "");
    w.parameters = &["param0", "param0[{0}]", "param0[{1}]", "param0[{2}]", "param0[x]"];
    text += &w.function("makeMove", "setCell(param0[{1}], param0[{2}], param0[{0}])\n", "");
    (w.pure, w.callable) = if w.rng.below(2) == 0 { (true, pure) } else { (false, 4) };
    text += &w.function("checkMove", "", "return cellEmpty(param0[{1}], param0[{2}])\n");
    w.parameters = &["param0", "param0[{0}]"];
    text + &w.function("endGame", "if not(VNum({2}, {0})) return {0}\n", "")
}

impl Writer {
    fn pick<'a>(&mut self, among: &[&'a str]) -> &'a str {
        among[self.rng.below(among.len() as u64) as usize]
    }

    fn number(&mut self) -> String {
        format!("{{{}}}", self.pick(&["-1", "0", "0", "1", "1", "2", "2", "3", "5"]))
    }

    fn function(&mut self, name: &str, first: &str, last: &str) -> String {
        self.calls = 0;
        let body: String = (0..1 + self.rng.below(4)).map(|_| self.stmt(3)).collect();
        // A variable must be assigned somewhere, but is 0 until then.
        let unreached: String = LOCALS.iter().map(|name| format!("{name} = {{0}}\n")).collect();
        let last = match last {
            "" if self.rng.below(3) > 0 => format!("return {}\n", self.expr(2)),
            _ => last.into(),
        };
        format!("function {name} # note\nblock\n{first}{body}{last}{unreached}end\n")
    }

    fn block(&mut self, depth: u32) -> String {
        format!(
            "{{\n{}}}\n",
            (0..self.rng.below(4)).map(|_| self.stmt(depth - 1)).collect::<String>()
        )
    }

    fn stmt(&mut self, depth: u32) -> String {
        match self.rng.below(if depth == 0 { 6 } else { 12 }) {
            0 if self.loops > 0 => format!(
                "if {}\n{} # note\n",
                self.expr(2),
                self.pick(&["break", "continue", "continue"])
            ),
            1 if depth < 3 && self.loops > 0 => {
                format!("{}\n", self.pick(&["break", "continue", "block\nreturn\nend"]))
            }
            1 if depth < 3 => format!("return {}\n", self.expr(2)),
            2 | 3 if !self.pure => format!("{} # note\n", self.change(3)),
            4 => format!("# note\n{}\n", self.call(3)),
            6..=8 => {
                let mut text = format!("if {} # note\n{}", self.expr(3), self.block(depth));
                while self.rng.below(3) == 0 {
                    text += &format!("else if {} # note\n{}", self.expr(2), self.block(depth));
                }
                if self.rng.below(2) == 0 { text + "else\n" + &self.block(depth) } else { text }
            }
            9 | 10 if self.loops < 2 => {
                self.counters += 1;
                let i = format!("i{}", self.counters);
                let mut test = format!("{}({i} = inc({i}), {{2}})", self.pick(&["less", "lesseq"]));
                if self.rng.below(3) == 0 {
                    test = format!("and({test}, {})", self.expr(2));
                }
                self.loops += 1;
                let body = self.block(depth);
                self.loops -= 1;
                let after =
                    if self.rng.below(3) == 0 { format!("value = {i}\n") } else { String::new() };
                format!(
                    "{i} = {{-1}}\nwhile {test} # note\nblock\nx = add(x, {i})\n{body}end\n{after}"
                )
            }
            _ => format!("{}\n", self.assignment(3)),
        }
    }

    fn values(&mut self, count: u64, depth: u32) -> String {
        (0..count).map(|_| self.expr(depth - 1)).collect::<Vec<_>>().join(", ")
    }

    fn assignment(&mut self, depth: u32) -> String {
        let name = match self.rng.below(6) {
            0 | 1 if !self.pure => self.pick(&GLOBALS[..3]),
            2 if !self.parameters.is_empty() => self.pick(&self.parameters[..2]),
            _ => self.pick(&LOCALS),
        };
        match self.rng.below(3) {
            0 => {
                format!("{name} = {}({name}, {})", self.pick(&["add", "sub"]), self.expr(depth - 1))
            }
            _ => format!("{name} = {}", self.expr(depth - 1)),
        }
    }

    fn change(&mut self, depth: u32) -> String {
        match self.pick(&["setCell", "setScore", "addScore"]) {
            "setCell" => format!("setCell({})", self.values(3, depth)),
            name => format!("{name}({})", self.values(2, depth)),
        }
    }

    fn call(&mut self, depth: u32) -> String {
        self.calls += 1;
        if self.callable == 0 || self.calls > 2 {
            return if self.calls == 3 { "$win()" } else { "true()" }.into();
        }
        format!("${}({}, {{2}})", self.pick(&FUNCTIONS[..self.callable]), self.values(2, depth))
    }

    fn expr(&mut self, depth: u32) -> String {
        let (names, count) = match self.rng.below(if depth == 0 { 5 } else { 20 }) {
            0 if !self.parameters.is_empty() => return self.pick(self.parameters).into(),
            1 => return self.pick(&GLOBALS).into(),
            2 => return self.pick(&LOCALS).into(),
            0..=6 => return self.number(),
            7 | 8 => return self.assignment(depth),
            9 => return self.call(depth),
            10 if !self.pure => return self.change(depth),
            11 => {
                return format!("divn({}, {})", self.expr(depth - 1), self.pick(&["{2}", "{-3}"]));
            }
            12 | 13 => ("negative inc dec abs not not getScore setCellSize", 1),
            14 | 15 => ("add sub and or equal", 2 + self.rng.below(2)),
            16 | 17 => ("muln notequal less more lesseq moreeq xor cellEmpty getCell", 2),
            _ => ("VNum HNum DRNum DLNum VMaxCNum HMaxCNum DRMaxCNum DLMaxCNum", 2),
        };
        format!(
            "{}({})",
            self.pick(&names.split(' ').collect::<Vec<_>>()),
            self.values(count, depth)
        )
    }
}
