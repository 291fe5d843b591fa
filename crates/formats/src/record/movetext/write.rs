//! Writes tags and movetext in PGN's export format.

use std::collections::BTreeMap;

use plyground_core::{Game, Line, Player};

use super::{DERIVED, DETAILS, Dialect, ENDINGS, GLYPHS, OPTIONS, ending_in_words};
use crate::record::{Ending, RecordError, RecordInfo, Remark};
use crate::text::quoted;

/// Lines of movetext are shorter than this.
const COLUMNS: usize = 80;

/// What a format has to say before the moves.
pub(in crate::record) struct Head {
    pub dialect: Dialect,
    /// The player whom the tag `White` names.
    pub white: Player,
    /// The tag that names the game, if it needs one.
    pub game: Option<(&'static str, String)>,
    /// The start position, if it isn't the usual one.
    pub position: Option<String>,
}

/// One game, given the text of each move. It ends with an empty line.
pub(in crate::record) fn write<G: Game + ?Sized>(
    line: &Line<'_, G>,
    info: &RecordInfo,
    head: Head,
    moves: &[String],
) -> Result<String, RecordError> {
    let result = match info.verdict.map(|verdict| verdict.winner) {
        None => "*",
        Some(None) => "1/2-1/2",
        Some(Some(winner)) => ["1-0", "0-1"][winner.index()],
    };
    let (dialect, mut page) = (head.dialect, Page::default());
    let (mut number, mut follows_first) = (info.first_move_number.max(1), false);
    for (index, (text, pair)) in moves.iter().zip(line.states().windows(2)).enumerate() {
        if dialect.bare_move(text).0 != text.trim_end_matches(['+', '#'])
            || dialect.score(text).is_some()
            || text.contains(|c| "{}()[;$%,".contains(c))
        {
            return Err(RecordError::new(format!(
                "the format has no way to write the move {}; a `.record` file holds any game",
                quoted(text)
            )));
        }
        let [mover, next] = [&pair[0], &pair[1]].map(|state| line.game().to_move(state));
        match mover {
            Player::First => page.word(&format!("{number}. {text}")),
            Player::Second if follows_first => page.word(text),
            Player::Second => page.word(&format!("{number}... {text}")),
        }
        follows_first = mover == Player::First;
        number = number.saturating_add((!follows_first && next == Player::First).into());
        if let Some(Remark { judgement, comment }) = info.remarks.get(&index) {
            if let Some(glyph) = GLYPHS.iter().position(|known| Some(*known) == *judgement) {
                page.word(&format!("${}", glyph + 1));
            }
            follows_first &= !page.comment(comment);
        }
    }
    page.word(result);
    Ok(format!("{}\n{}\n\n", tags(info, head, result), page.text))
}

/// The seven tag roster, and then the others by name.
fn tags(info: &RecordInfo, head: Head, result: &str) -> String {
    let mut others = BTreeMap::new();
    for (name, value) in &info.tags {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let is_lettered = name.starts_with(|c: char| c.is_ascii_alphabetic());
        if !DERIVED.iter().any(|derived| derived.eq_ignore_ascii_case(&name)) {
            others.insert(if is_lettered { name } else { format!("Tag{name}") }, value.clone());
        }
    }
    let mut roster = Vec::from(["Event", "Site", "Date", "Round"].map(|name| {
        let unknown = if name == "Date" { "????.??.??" } else { "?" };
        (name.to_owned(), others.remove(name).unwrap_or(unknown.into()))
    }));
    for (side, who) in [("White", head.white), ("Black", head.white.opponent())] {
        let name = &info.players[who.index()];
        roster.push((side.into(), if name.trim().is_empty() { "?" } else { name }.into()));
    }
    roster.push(("Result".into(), result.into()));

    let (ending, given) = (info.verdict.map(|it| it.ending), others.remove("Termination"));
    let mut add = |name: &str, value: &str| others.insert(name.into(), value.into());
    if let Some((_, termination, details)) = ENDINGS.iter().find(|known| Some(known.0) == ending) {
        let given =
            given.filter(|said| ending == Some(ending_in_words(said).unwrap_or(Ending::Normal)));
        add("Termination", given.as_deref().unwrap_or(termination));
        details.map(|details| add(DETAILS, details));
    }
    if let Some((name, value)) = &head.game {
        add(name, value);
    }
    if let Some(position) = &head.position {
        add("SetUp", "1");
        add("FEN", position);
    }
    // Every reader takes the usual draws for granted.
    let options = info.rules.options.iter().map(|(name, value)| format!("{name}={value}"));
    let options: Vec<_> = options.filter(|setting| setting != "draw_rules=true").collect();
    if !options.is_empty() {
        add(OPTIONS, &options.join(","));
    }
    let line = |(name, value): (String, String)| {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        format!("[{name} \"{value}\"]\n")
    };
    roster.into_iter().chain(others).map(line).collect()
}

/// Words that are wrapped into lines.
#[derive(Default)]
struct Page {
    text: String,
    /// The width of the last line.
    column: usize,
}

impl Page {
    fn word(&mut self, word: &str) {
        self.wrapped(word, "");
    }

    /// Adds a word, after `margin` if it has to begin a line.
    fn wrapped(&mut self, word: &str, margin: &str) {
        let width = word.chars().count();
        if self.column + 1 + width >= COLUMNS && self.column > 0 {
            self.text.push('\n');
            self.text += margin;
            self.column = margin.len();
        } else if self.column > 0 {
            self.text.push(' ');
            self.column += 1;
        }
        self.text += word;
        self.column += width;
    }

    /// Adds a comment, and says whether it had any words.
    fn comment(&mut self, comment: &str) -> bool {
        let mut words: Vec<String> = Vec::new();
        for word in comment.replace(char::is_control, " ").split_ascii_whitespace() {
            match words.last_mut() {
                // At the start of a line, these would look like a tag or an escape.
                Some(last) if word.starts_with(['[', '%']) => *last += &format!(" {word}"),
                _ => words.push(word.into()),
            }
        }
        let Some((first, rest)) = words.split_first() else { return false };
        // Nothing escapes a brace, but the comment that runs to the end of its line may hold one.
        if comment.contains(['{', '}']) {
            self.word(&format!("; {first}"));
            rest.iter().for_each(|word| self.wrapped(word, "; "));
            self.column = COLUMNS;
        } else {
            self.word(&format!("{{ {first}"));
            rest.iter().for_each(|word| self.word(word));
            self.word("}");
        }
        true
    }
}
