//! Our own format: a head of `name: value` lines, the moves one to a line, and the rules.

use std::fmt::Write;

use plyground_core::{Game, Line, MoveError, Player, limits};

use super::input::{Input, text};
use super::{Ending, Judgement, Record, RecordError, RecordInfo, RecordedRules, Remark, Verdict};
use crate::text::quoted;
use crate::{general_position_text, read_position};

const MARK: &str = "plyground record";
const VERSION: u32 = 1;
const SIDES: [&str; 2] = ["first", "second"];
const ENDINGS: [(Ending, &str); 7] = [
    (Ending::Resignation, "resignation"),
    (Ending::Time, "time"),
    (Ending::IllegalMove, "illegal move"),
    (Ending::Crash, "crash"),
    (Ending::Stall, "stall"),
    (Ending::Flood, "flood"),
    (Ending::Forfeit, "forfeit"),
];

#[derive(Default)]
pub(super) struct Stored {
    info: RecordInfo,
    /// Each with its line.
    position: Option<(usize, String)>,
    moves: Vec<(usize, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Head,
    Moves,
    Rules,
}

/// The version, if the line begins a record.
fn version(line: &str) -> Option<String> {
    let words = line.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    Some(words.trim_start_matches('\u{feff}').strip_prefix(MARK)?.trim().into())
}

pub(super) fn resembles(start: &str) -> bool {
    version(start.lines().next().unwrap_or("")).is_some()
}

pub(super) fn next(input: &mut Input<'_>) -> Option<Result<Stored, RecordError>> {
    input.skip_space();
    let (first_line, mark) = (input.line(), input.take_line()?);
    let mut failure = match version(&text(&mark)).map(|version| version.parse::<u32>()) {
        Some(Ok(1..=VERSION)) => None,
        Some(Ok(newer @ 1..)) => Some(format!(
            "the record is of version {newer}, and this Plyground reads only up to version \
             {VERSION}; upgrade Plyground"
        )),
        _ => Some(format!("a record starts with `{MARK} {VERSION}`")),
    }
    .map(|message| RecordError::at(first_line, message));
    let (mut stored, mut part) = (Stored::default(), Part::Head);
    loop {
        input.skip_space();
        let start = input.ahead();
        let start = start[..start.len().min(64)].split(|&byte| byte == b'\n').next();
        if resembles(&text(start.unwrap_or_default())) {
            break;
        }
        let (number, Some(line)) = (input.line(), input.take_line()) else { break };
        if failure.is_none() {
            let read = stored.read_line(number, &text(&line), &mut part);
            failure = read.err().map(|message| RecordError::at(number, message));
        }
    }
    if stored.info.rules.name.is_empty() {
        failure.get_or_insert(RecordError::at(first_line, "the record has no line `game: NAME`"));
    }
    Some(failure.map_or(Ok(stored), Err))
}

impl Stored {
    fn read_line(&mut self, number: usize, line: &str, part: &mut Part) -> Result<(), String> {
        if let (Part::Rules, Some(rule)) = (*part, line.strip_prefix('|')) {
            let rules = self.info.rules.text.get_or_insert_default();
            return writeln!(rules, "{}", rule.strip_prefix(' ').unwrap_or(rule))
                .map_err(|error| error.to_string());
        }
        if line.starts_with('#') {
            return Ok(());
        }
        if *part == Part::Moves && line.starts_with(|c: char| c.is_ascii_digit()) {
            return self.read_move(number, line);
        }
        let Some((name, value)) = line.split_once(':') else {
            let wanted = ["`name: value`", "a move with its number", "a line of rules after `|`"];
            return Err(format!("{} is not {}", quoted(line.trim()), wanted[*part as usize]));
        };
        let (name, value) = (name.split_whitespace().collect::<Vec<_>>(), unescaped(value.trim()));
        let (info, key) = (&mut self.info, name.first().unwrap_or(&"").to_lowercase());
        match (key.as_str(), &name[name.len().min(1)..]) {
            ("moves", []) if value.is_empty() => *part = Part::Moves,
            ("rules", []) if value.is_empty() => *part = Part::Rules,
            ("game", []) => info.rules.name = value,
            ("option", [option]) => info.rules.options.push(((*option).into(), value)),
            ("sha256", []) => info.rules.hash = Some(value.to_lowercase()),
            ("first", []) => info.players[0] = value,
            ("second", []) => info.players[1] = value,
            ("result", []) => info.verdict = verdict(&value)?,
            ("position", []) => self.position = Some((number, value)),
            ("number", []) => {
                let wrong = |_| format!("{} is not the number of a move", quoted(&value));
                info.first_move_number = value.parse().map_err(wrong)?;
            }
            ("tag", [_, ..]) => info.tags.push((name[1..].join(" "), value)),
            _ => return Err(format!("a record has no line like {}", quoted(line.trim()))),
        }
        Ok(())
    }

    /// `12. e5 ?! comment`
    fn read_move(&mut self, number: usize, line: &str) -> Result<(), String> {
        let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let (expected, rest) = (self.moves.len() + 1, &line[digits..]);
        if line[..digits].parse() != Ok(expected) {
            return Err(format!("move {expected} belongs here, but the line is {}", quoted(line)));
        }
        let (played, rest) = first_word(rest.strip_prefix('.').unwrap_or(rest));
        if played.is_empty() {
            return Err(format!("move {expected} has only its number"));
        }
        let judgement = Judgement::of_sign(first_word(rest).0);
        let rest = if judgement.is_some() { first_word(rest).1 } else { rest };
        let comment = match rest.strip_prefix('#') {
            Some(comment) => unescaped(comment.trim()),
            None if rest.is_empty() => String::new(),
            None => return Err(format!("{} follows move {expected} without a `#`", quoted(rest))),
        };
        if judgement.is_some() || !comment.is_empty() {
            self.info.remarks.insert(self.moves.len(), Remark { judgement, comment });
        }
        self.moves.push((number, played.into()));
        Ok(())
    }

    pub fn rules(&self) -> RecordedRules {
        self.info.rules.clone()
    }

    pub fn replay<'g, G: Game + ?Sized>(
        &self,
        game: &'g G,
        most: Option<usize>,
    ) -> Result<Record<'g, G>, RecordError> {
        let (number, position) = self.position.clone().unwrap_or_default();
        let position = read_position(game, &position)
            .map_err(|error| RecordError::at(number, format!("in the position: {error}")))?;
        let mut line = Line::starting_at(game, position.state);
        for (number, played) in self.moves.iter().take(most.unwrap_or(usize::MAX)) {
            let place = format!("move {}, {},", line.moves().len() + 1, quoted(played));
            let refusal = |why: &str| RecordError::at(*number, format!("{place} {why}"));
            if line.at_move_limit() {
                return Err(refusal(&format!("is past the limit of {}", limits::MOVES_PER_GAME)));
            }
            line.play_text(played).map_err(|error| match error {
                MoveError::Illegal(_) => refusal("is not legal"),
                other => refusal(&format!("can't be played: {other}")),
            })?;
        }
        Ok(Record { line, info: self.info.clone(), notes: position.repairs })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

/// `first wins by 7.5`, `second wins (time)`, `draw` or `unfinished`.
fn verdict(text: &str) -> Result<Option<Verdict>, String> {
    let lower = text.to_lowercase().replace(['(', ')'], " ");
    let words: Vec<_> = lower.split_whitespace().collect();
    let read = || {
        let (winner, rest) = match &words[..] {
            ["draw", rest @ ..] => (None, rest),
            [side, "wins", rest @ ..] => {
                (Some(Player::BOTH[SIDES.iter().position(|known| known == side)?]), rest)
            }
            _ => return None,
        };
        let (margin, rest) = match rest {
            ["by", margin, rest @ ..] => (Some(margin.parse().ok().filter(|n| *n >= 0.0)?), rest),
            _ => (None, rest),
        };
        let ending = match rest {
            [] => Ending::Normal,
            _ => ENDINGS.iter().find(|(_, name)| *name == rest.join(" "))?.0,
        };
        Some(Verdict { winner, margin, ending })
    };
    match (&words[..], read()) {
        ([] | ["unfinished"], _) => Ok(None),
        (_, Some(verdict)) => Ok(Some(verdict)),
        _ => Err(format!(
            "{} is not a result, such as `first wins by 3`, `second wins (time)` or `draw`",
            quoted(text)
        )),
    }
}

fn verdict_text(verdict: Option<Verdict>) -> String {
    let Some(Verdict { winner, margin, ending }) = verdict else { return "unfinished".into() };
    let who = winner.map_or("draw".into(), |winner| format!("{} wins", SIDES[winner.index()]));
    let margin = margin.map_or(String::new(), |margin| format!(" by {margin}"));
    let why = ENDINGS.iter().find(|(known, _)| *known == ending);
    who + &margin + &why.map_or(String::new(), |(_, name)| format!(" ({name})"))
}

pub(super) fn write<G: Game + ?Sized>(line: &Line<'_, G>, info: &RecordInfo) -> String {
    let (game, rules, start) = (line.game(), &info.rules, &line.states()[0]);
    let mut lines = vec![format!("{MARK} {VERSION}")];
    let mut field = |name: &str, value: &str| {
        let name = name.replace(|c: char| c == ':' || c.is_control(), "_");
        lines.push(format!("{name}: {}", escaped(value)).trim_end().into());
    };
    field("game", if rules.name.trim().is_empty() { "unknown" } else { &rules.name });
    rules.options.iter().for_each(|(name, value)| field(&format!("option {name}"), value));
    rules.hash.iter().for_each(|hash| field("sha256", hash));
    SIDES.iter().zip(&info.players).for_each(|(side, name)| field(side, name));
    for (name, value) in info.tags.iter().filter(|(name, _)| !name.trim().is_empty()) {
        field(&format!("tag {name}"), value);
    }
    field("result", &verdict_text(info.verdict));
    if *start != game.start() {
        field("position", &general_position_text(game, start));
    }
    if info.first_move_number > 1 {
        field("number", &info.first_move_number.to_string());
    }

    lines.push("\nmoves:".into());
    for (index, played) in line.moves().iter().enumerate() {
        let mut words = vec![format!("{}.", index + 1), played.text.clone()];
        if let Some(Remark { judgement, comment }) = info.remarks.get(&index) {
            words.extend(judgement.map(|judgement| judgement.sign().into()));
            words.extend((!comment.is_empty()).then(|| format!("# {}", escaped(comment))));
        }
        lines.push(words.join(" "));
    }
    if let Some(text) = &rules.text {
        lines.push("\nrules:".into());
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        lines.extend(
            text.lines().map(|rule| if rule.is_empty() { "|".into() } else { format!("| {rule}") }),
        );
    }
    lines.join("\n") + "\n"
}

/// Text that stays on its line.
fn escaped(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace("\r\n", "\n").replace(['\n', '\r'], "\\n");
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

/// A backslash before anything else is itself, as in a path that was typed by hand.
fn unescaped(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
