//! The game of a command: the one that it names, the one that its record asks for, or both at once.

use std::path::Path;

use plyground::{
    AnyGame, Backend, Game, RecordFormat, RecordedRules, RuleFile, TreeGame, WithGame,
};
use sha2::{Digest, Sha256};

use super::args::StartArgs;
use super::record::Opened;
use super::report::Failure;
use crate::cli::game_name::GameName;

/// The option by which a rule file lets a game go on where a player could have claimed a draw.
pub const DRAW_RULES: &str = "draw_rules";

pub struct Source {
    pub game: AnyGame,
    /// What a new record says of the game, but for the hash of its file.
    pub rules: RecordedRules,
    /// The file of a game that has no rule text.
    pub file: Option<String>,
    pub record: Option<Opened>,
}

impl Source {
    pub fn named(game: &str, backend: Backend) -> Result<Source, Failure> {
        Source::with_options(game, &[], backend)
    }

    /// With values for options that outrank those in `game`.
    pub fn with_options(
        game: &str,
        options: &[(String, String)],
        backend: Backend,
    ) -> Result<Source, Failure> {
        Source::load(Choice::Named(game), options, backend)
    }

    pub fn of(args: &StartArgs, backend: Backend, note: &dyn Fn(&str)) -> Result<Source, Failure> {
        let (named, path) = match (args.game.as_deref(), &args.record) {
            (Some(game), None) if RecordFormat::of_path(game).is_some() => (None, Path::new(game)),
            (named, Some(path)) => (named, path.as_path()),
            (Some(game), None) if !args.picks_from_record() => return Source::named(game, backend),
            _ => {
                return Err(Failure::usage("`--game`, `--move` and `--new-rules` need `--record`"));
            }
        };
        if args.position.is_some() {
            return Err(Failure::usage("a record has its own start; leave out `--position`"));
        }
        let record = Opened::new(path, args.game_number, args.move_number, note)?;
        let wanted = record.stored.rules();
        let choice = choose(named, &wanted, &record, args.new_rules, note)?;
        let mut options = options_for(choice, &wanted, &record)?;
        let mut source = Source::load(choice, &options, backend)?;
        let may_play_on = source.game.options().iter().any(|it| it.name == DRAW_RULES)
            && !given_options(choice)?.iter().any(|(name, _)| name == DRAW_RULES);
        if may_play_on && source.game.visit(GoesPastTheEnd(&record)) {
            note(&format!(
                "the game goes on after a draw by rule, so it is read with `{DRAW_RULES}=false`"
            ));
            options.retain(|(name, _)| name != DRAW_RULES);
            options.push((DRAW_RULES.into(), "false".into()));
            source = Source::load(choice, &options, backend)?;
        }
        if let (Some(then), Some(now)) = (&wanted.hash, source.file.as_deref().and_then(file_hash))
            && *then != now
        {
            note(&format!("{} has changed since this record", source.rules.name));
        }
        Ok(Source { record: Some(record), ..source })
    }

    fn load(
        choice: Choice<'_>,
        options: &[(String, String)],
        backend: Backend,
    ) -> Result<Source, Failure> {
        let (game, mut rules, mut file) = match choice {
            Choice::Named(named) => {
                let (name, mut rules) = (GameName::new(named)?, RecordedRules::default());
                (rules.name, rules.options) = (name.short, [options, &name.options].concat());
                (AnyGame::load_with(named, options, backend)?, rules, name.path)
            }
            Choice::Recorded { name, text } => {
                let file = RuleFile::from_text(&format!("{name}, as recorded"), text)
                    .with_options(options);
                (AnyGame::Rules(file.compile(backend)?.into()), RecordedRules::named(name), None)
            }
            Choice::Lists(lists) => {
                let tree = TreeGame::from_lists(lists).map_err(Failure::new)?;
                (AnyGame::Tree(tree.into()), RecordedRules::named(lists), None)
            }
        };
        if let AnyGame::Rules(compiled) = &game {
            (rules.options, rules.text) = (game.option_values(), Some(compiled.file.text().into()));
            file = None;
        }
        Ok(Source { game, rules, file, record: None })
    }
}

/// Where the rules come from.
#[derive(Clone, Copy)]
enum Choice<'a> {
    /// GAME, or a name in a record that is no path.
    Named(&'a str),
    Recorded {
        name: &'a str,
        text: &'a str,
    },
    /// A typed tree, which is its own name.
    Lists(&'a str),
}

/// A record's own rules outrank a later edition of them. No file is loaded because a record names it.
fn choose<'a>(
    named: Option<&'a str>,
    wanted: &'a RecordedRules,
    record: &Opened,
    new_rules: bool,
    note: &dyn Fn(&str),
) -> Result<Choice<'a>, Failure> {
    let (name, path) = (wanted.name.as_str(), record.path.display());
    let recorded = wanted.text.as_deref().map(|text| Choice::Recorded { name, text });
    let Some(named) = named else {
        return match recorded {
            Some(recorded) if !new_rules => Ok(recorded),
            _ if TreeGame::resembles_lists(name) && wanted.hash.is_none() => {
                Ok(Choice::Lists(name))
            }
            _ if name.is_empty() => Err(Failure::new(format!(
                "{path} is of a game that isn't bundled; name its rules: GAME --record {path}"
            ))),
            _ if name.contains(['/', '\\', '.']) || wanted.hash.is_some() => {
                Err(Failure::new(format!(
                    "{path} is a game of {name}, and no file is loaded because a record names it; \
                 give its path: GAME --record {path}"
                )))
            }
            _ => Ok(Choice::Named(name)),
        };
    };
    let Some((recorded, text)) = recorded.zip(wanted.text.as_deref()).filter(|_| !new_rules) else {
        return Ok(Choice::Named(named));
    };
    let same_name = GameName::new(named)?.short.eq_ignore_ascii_case(name);
    let title = |file: &RuleFile| file.outline().ok().map(|(info, _)| info.title);
    match RuleFile::find(named) {
        Ok(file) if same_lines(file.text(), text) => return Ok(Choice::Named(named)),
        // A hand-written game or a plug-in may well stand in for a rule file.
        Err(_) if !same_name => return Ok(Choice::Named(named)),
        Ok(file) if !same_name && title(&file) != title(&RuleFile::from_text(name, text)) => {
            return Err(Failure::new(format!(
                "{path} is a game of {name}, not of {named}; name the record alone, or add \
                 `--new-rules` to try its moves by these rules"
            )));
        }
        _ => {}
    }
    note(&format!(
        "{named} isn't as it was in this record, whose own rules are used; `--new-rules` \
         takes the new ones"
    ));
    Ok(recorded)
}

/// Editors and mail change the ends of lines.
pub fn same_lines(one: &str, other: &str) -> bool {
    one.trim_end().lines().map(str::trim_end).eq(other.trim_end().lines().map(str::trim_end))
}

fn given_options(choice: Choice<'_>) -> Result<Vec<(String, String)>, Failure> {
    Ok(if let Choice::Named(named) = choice { GameName::new(named)?.options } else { Vec::new() })
}

/// The record's options that the game has, and that the user hasn't set.
fn options_for(
    choice: Choice<'_>,
    wanted: &RecordedRules,
    record: &Opened,
) -> Result<Vec<(String, String)>, Failure> {
    let Choice::Named(named) = choice else { return Ok(wanted.options.clone()) };
    let known = match RuleFile::find(named) {
        Ok(file) => file.outline()?.1.into_iter().map(|option| option.name).collect(),
        // Only a record of the plug-in itself knows its options.
        Err(_) if record.stored.format() == RecordFormat::Plyground && wanted.text.is_none() => {
            wanted.options.iter().map(|(name, _)| name.clone()).collect()
        }
        Err(_) => Vec::new(),
    };
    let given = given_options(choice)?;
    let is_free = |name: &String| known.contains(name) && given.iter().all(|(set, _)| set != name);
    Ok(wanted.options.iter().filter(|(name, _)| is_free(name)).cloned().collect())
}

pub fn file_hash(path: &str) -> Option<String> {
    let mut hasher = Sha256::new();
    // A pipe has been read already.
    Path::new(path).is_file().then_some(())?;
    std::io::copy(&mut std::fs::File::open(path).ok()?, &mut hasher).ok()?;
    Some(format!("{:x}", hasher.finalize()))
}

struct GoesPastTheEnd<'a>(&'a Opened);

impl WithGame for GoesPastTheEnd<'_> {
    type Output = bool;

    fn with<G: Game>(self, game: &G) -> bool {
        self.0.stored.replay(game, None).is_err_and(|error| error.past_the_end)
    }
}
