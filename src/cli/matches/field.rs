//! The players of a match, and who meets whom.

use plyground::Game;
use plyground_arena::matches::{Entry, Plan};
use plyground_protocol::client::Entrant;
use serde::{Deserialize, Serialize};

use super::args::MatchArgs;
use super::sweep::Sweep;
use crate::cli::guests::Guests;
use crate::cli::player::{self, Contestant};
use crate::cli::report::Failure;
use crate::spec::settings;

pub struct Field {
    /// As they were typed, but all different.
    pub names: Vec<String>,
    /// The same however a player is spelt.
    pub spelt_out: Vec<String>,
    pub players: Vec<Player>,
    pub entries: Vec<Entry>,
    pub duels: Vec<[usize; 2]>,
    /// Its values are the first players, one each.
    pub sweep: Option<Sweep>,
}

impl Field {
    pub fn read<G: Game>(args: &MatchArgs, guests: &Guests<'_, G>) -> Result<Field, Failure> {
        let mut texts: Vec<String> = args.players.iter().map(|text| text.trim().into()).collect();
        if texts.len() < 2 {
            return Err(Failure::usage("a match needs a game and at least two players"));
        }
        if args.sprt().is_some() && texts.len() > 2 {
            return Err(Failure::usage("`--sprt` tests one player against one other"));
        }
        let mut duels = Plan::round_robin(texts.len());
        let sweep = args.sweep.as_deref().map(|text| Sweep::read(text, &texts[0])).transpose()?;
        if let Some(sweep) = &sweep {
            if let Some(role) = guests.role(0).filter(|role| !role.evaluates) {
                return Err(Failure::usage(&format!("`{}` has no settings to sweep", role.name)));
            }
            let varied = sweep
                .values
                .iter()
                .map(|value| Spec::new(&sweep.player).map(|it| it.with(&sweep.setting, value)));
            texts.splice(..1, varied.collect::<Result<Vec<_>, _>>()?);
            let (values, players) = (sweep.values.len(), texts.len());
            duels = (values..players)
                .flat_map(|other| (0..values).map(move |own| [own, other]))
                .collect();
        }
        let varied = texts.len() - args.players.len();
        let players = texts.into_iter().enumerate();
        let players = players.map(|(at, text)| Player { text, place: at.saturating_sub(varied) });
        let players: Vec<_> = players.collect();
        let (mut names, mut spelt_out, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for player @ Player { text, place } in &players {
            let named =
                |text: &str| guests.role(*place).map_or(text.into(), |it| it.player_name(text));
            entries.push(player.entry(guests)?);
            names.push(named(text));
            spelt_out.push(named(&Spec::new(text)?.spelt_out()));
        }
        Ok(Field { names: Plan::told_apart(&names), spelt_out, players, entries, duels, sweep })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Player {
    text: String,
    /// Among the arguments, where the values of a sweep are one.
    pub place: usize,
}

impl Player {
    pub fn entry<G: Game>(&self, guests: &Guests<'_, G>) -> Result<Entry, Failure> {
        let text = &self.text;
        let refusal = |error| Failure::new(format!("in player `{text}`: {error}"));
        let mut contestant = player::parse(text).map_err(refusal)?;
        guests.role(self.place).map(|role| role.fit(&mut contestant)).transpose()?;
        let entrant = match contestant {
            Contestant::Computer(settings) => Entrant::Own(settings),
            Contestant::Outside(settings) => Entrant::Outside(settings),
            Contestant::Human => {
                return Err(Failure::new("a match is between programs; `human` can use `play`"));
            }
        };
        Ok(Entry { entrant, sets_memory: Spec::new(text)?.find("memory").is_some() })
    }
}

/// The text of a player, in its parts.
struct Spec {
    kind: String,
    settings: Vec<(String, String)>,
}

impl Spec {
    fn new(text: &str) -> Result<Spec, Failure> {
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let refusal = |error| Failure::new(format!("in player `{text}`: {error}"));
        Ok(Spec { kind: kind.trim().to_lowercase(), settings: settings(rest).map_err(refusal)? })
    }

    fn find(&self, setting: &str) -> Option<usize> {
        self.settings.iter().position(|(name, _)| name.eq_ignore_ascii_case(setting))
    }

    fn with(mut self, setting: &str, value: &str) -> String {
        match self.find(setting) {
            Some(at) => self.settings[at].1 = value.into(),
            None => self.settings.push((setting.into(), value.into())),
        }
        self.text()
    }

    fn spelt_out(mut self) -> String {
        for (name, value) in &mut self.settings {
            *name = name.to_lowercase();
            if name != "cmd" && !name.starts_with("option.") {
                *value = value.to_lowercase();
            }
        }
        self.settings.sort();
        self.text()
    }

    fn text(&self) -> String {
        let written = self.settings.iter().map(|(name, value)| {
            let quote = match value.contains(',') || value.starts_with(['"', '\'']) {
                true if value.contains('"') => "'",
                true => "\"",
                false => "",
            };
            format!("{name}={quote}{value}{quote}")
        });
        let colon = if self.settings.is_empty() { "" } else { ":" };
        format!("{}{colon}{}", self.kind, written.collect::<Vec<_>>().join(","))
    }
}
