//! What a command has to say, in both forms: text for people and JSON for scripts.

use plyground::{Fault, Game, LoadError, Payoff, Place, Problems, Severity};
use plyground_arena::ArenaError;
pub use plyground_draw::{counted, grouped};
use serde_json::{Value as Json, json};

/// The program's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Interrupted = 130,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// An object, unless there is nothing more to say.
    pub json: Json,
    /// A drawing that goes before the text. Only this may hold escape codes.
    pub picture: String,
    /// For standard output, unless JSON was asked for.
    pub text: String,
    /// For standard error.
    pub message: String,
    pub status: Status,
}

impl Report {
    pub fn new(json: Json, text: String) -> Report {
        Report { json, picture: String::new(), text, message: String::new(), status: Status::Done }
    }

    /// For the end of a command that has announced its report already.
    pub fn silent() -> Report {
        Report::new(Json::Null, String::new())
    }

    /// A result that took long to find outlives a failure after it, such as a file's.
    pub fn but(mut self, failure: Failure) -> Report {
        self.json["error"] = failure.cause().into();
        Report { message: failure.text, status: failure.status, ..self }
    }

    /// Marks a result as the best so far of a run that was stopped.
    pub fn interrupted(mut self) -> Report {
        if !self.json.is_null() {
            self.json["interrupted"] = true.into();
        }
        Report { status: Status::Interrupted, message: "Interrupted.".into(), ..self }
    }
}

/// Why a command has no result.
#[derive(Debug)]
pub struct Failure {
    /// As people see it, starting with `error`.
    text: String,
    /// The same for scripts, where it is about places in the rules.
    pub problems: Vec<Json>,
    pub warnings: Vec<Json>,
    status: Status,
}

impl Failure {
    /// Bad input.
    pub fn new(message: impl std::fmt::Display) -> Failure {
        Failure::rendered(format!("error: {message}"))
    }

    /// Bad input, in a text that says `error` itself.
    pub fn rendered(text: String) -> Failure {
        Failure { text, problems: Vec::new(), warnings: Vec::new(), status: Status::Failed }
    }

    /// Flags that don't go together.
    pub fn usage(message: &str) -> Failure {
        Failure::new(message).with_status(Status::Usage)
    }

    /// A run that was stopped before it had any result.
    pub fn interrupted() -> Failure {
        Failure::new("interrupted").with_status(Status::Interrupted)
    }

    pub fn with_status(self, status: Status) -> Failure {
        Failure { status, ..self }
    }

    pub fn cause(&self) -> &str {
        self.text.strip_prefix("error: ").unwrap_or(&self.text).trim_end()
    }
}

impl From<Failure> for Report {
    fn from(failure: Failure) -> Report {
        let mut json = json!({ "error": failure.cause() });
        if !failure.problems.is_empty() {
            json["problems"] = failure.problems.into();
        }
        Report { message: failure.text, status: failure.status, ..Report::new(json, String::new()) }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        let mut problem = placed(fault.place.as_ref(), &fault.message);
        problem["moves"] = fault.trail.split_whitespace().collect();
        Failure { problems: vec![problem], ..Failure::new(fault) }
    }
}

impl From<ArenaError> for Failure {
    fn from(error: ArenaError) -> Failure {
        match error {
            ArenaError::Fault(fault) => fault.into(),
            ArenaError::Other(message) => Failure::new(message),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Failure {
        match error {
            LoadError::Fault(fault) => fault.into(),
            LoadError::Problems(problems) => Failure {
                problems: problems_json(&problems, Severity::Error),
                warnings: problems_json(&problems, Severity::Warning),
                ..Failure::rendered(problems.to_string())
            },
            LoadError::Tree(error) => Failure {
                problems: vec![placed(error.place.as_ref(), &error.message)],
                ..Failure::new(error)
            },
            other => Failure::new(other),
        }
    }
}

pub fn problems_json(problems: &Problems, severity: Severity) -> Vec<Json> {
    let listed = problems.iter().filter(|problem| problem.severity == severity).map(|problem| {
        let mut json = placed(problem.place.as_ref(), &problem.message);
        json["help"] = problem.help.clone().into();
        json["length"] = problem.length().into();
        json
    });
    listed.collect()
}

/// A problem for scripts. Its line and column are `null` if it has no place.
pub fn placed(place: Option<&Place>, message: &str) -> Json {
    json!({
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "message": message,
    })
}

/// A number, without a decimal point if it is whole.
pub fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// A payoff in shown units, or `null`.
pub fn payoff_json<G: Game>(game: &G, payoff: Option<Payoff>) -> Json {
    payoff.map_or(Json::Null, |payoff| number(game.payoff_number(payoff)))
}

/// Whether the players share a sum other than 0, so that a shown payoff is no margin.
pub fn shares_a_sum<G: Game>(game: &G) -> bool {
    game.payoff_number(0) != 0.0
}

/// Whether a win says all there is to say of the payoff.
pub fn has_no_margins<G: Game>(game: &G) -> bool {
    let bounds = game.payoff_bounds();
    *bounds.start() >= -1 && *bounds.end() <= 1 && game.payoff_number(1) == 1.0
}

/// How a game ended, as a sentence.
pub fn result_text<G: Game>(game: &G, payoff: Payoff) -> String {
    let winner = &game.info().players[usize::from(payoff < 0)];
    match payoff {
        _ if shares_a_sum(game) => {
            let [first, second] = game.info().players;
            let [share, rest] = [payoff, -payoff].map(|payoff| game.payoff_text(payoff));
            format!("{first} gets {share}, and {second} gets {rest}.")
        }
        0 => "The game is a draw.".into(),
        _ if has_no_margins(game) => format!("{winner} wins."),
        _ => format!("{winner} wins by {}.", game.payoff_text(payoff.abs())),
    }
}

/// Words after a lead, in lines that fit a terminal. Further lines are indented by `indent`.
pub fn wrapped<'w>(lead: &str, words: impl IntoIterator<Item = &'w str>, indent: usize) -> String {
    let (mut text, mut used) = (lead.to_owned(), lead.chars().count());
    for word in words {
        let length = word.chars().count();
        if used > indent && used + 1 + length > 79 {
            text = text + "\n" + &" ".repeat(indent);
            used = indent;
        } else if used > 0 {
            text.push(' ');
            used += 1;
        }
        text += word;
        used += length;
    }
    text
}

/// The legal moves after a wrong one. A long list is cut to those that start most like `typed`.
pub fn legal_moves_text(legal: &[String], typed: &str) -> String {
    const MOST: usize = 400;
    if legal.len() <= MOST {
        return wrapped("Legal moves:", legal.iter().map(String::as_str), 2);
    }
    let typed = typed.to_lowercase();
    let mut legal: Vec<&str> = legal.iter().map(String::as_str).collect();
    legal.sort_by_cached_key(|text| {
        let shared =
            text.to_lowercase().chars().zip(typed.chars()).take_while(|(a, b)| a == b).count();
        std::cmp::Reverse(shared)
    });
    let more = format!("and {} more", grouped((legal.len() - MOST / 4) as u64));
    wrapped("Legal moves:", legal.into_iter().take(MOST / 4).chain([more.as_str()]), 2)
}
