//! Sharing cores and memory among the games that run at once.

use plyground_protocol::client::Entrant;
use plyground_search::{Limits, Method, Settings};

/// For a player without a limit on time, whose moves must not depend on the machine.
const FIXED_MEMORY: usize = 64 << 20;
/// No share is smaller.
const LEAST_MEMORY: usize = 32 << 20;

/// A player as its user gave it.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Who it is.
    pub entrant: Entrant,
    /// Whether its memory was chosen, and so is to be left alone.
    pub sets_memory: bool,
}

/// How a machine is used.
#[derive(Clone, Debug)]
pub struct Resources {
    /// How many games run at once.
    pub jobs: usize,
    /// The players, each with its threads and its memory.
    pub entrants: Vec<Entrant>,
    /// Whether some player is short of cores while its time runs.
    pub crowded: bool,
}

impl Resources {
    /// Shares out `cores` for a match of `games` games. By default as many run at once as there is
    /// room for. `has_depth` says whether the game gives searches a depth of its own.
    pub fn share(
        entries: &[Entry],
        cores: usize,
        jobs: Option<usize>,
        games: u64,
        has_depth: bool,
    ) -> Resources {
        // The two players of a game think in turn, so they use the same cores.
        let widest = entries.iter().map(|entry| threads(&entry.entrant)).fold(1, usize::max);
        let jobs =
            jobs.unwrap_or(cores / widest).min(games.try_into().unwrap_or(usize::MAX)).max(1);
        let mut any_timed = false;
        let entrants = entries.iter().cloned().map(|Entry { mut entrant, sets_memory }| {
            match &mut entrant {
                Entrant::Own(settings) => {
                    let timed = is_timed(settings, has_depth);
                    let (threads, memory) = match timed {
                        true => ((cores / jobs).max(1), (settings.memory / jobs).max(LEAST_MEMORY)),
                        false => (1, FIXED_MEMORY),
                    };
                    settings.threads.get_or_insert(threads);
                    settings.memory = if sets_memory { settings.memory } else { memory };
                    any_timed |= timed;
                }
                Entrant::Outside(settings) => any_timed |= has_time(settings.limits),
                _ => {}
            }
            entrant
        });
        let entrants = entrants.collect();
        Resources { jobs, entrants, crowded: any_timed && jobs > 1 && jobs * widest > cores }
    }
}

/// The threads that a player was told to use, or else 1.
fn threads(entrant: &Entrant) -> usize {
    let chosen = match entrant {
        Entrant::Own(settings) => settings.threads,
        Entrant::Outside(settings) => {
            let named = |(name, _): &&(String, _)| name.eq_ignore_ascii_case("threads");
            settings
                .options
                .iter()
                .find(named)
                .and_then(|(_, it)| it.parse::<u16>().ok())
                .map(usize::from)
        }
        _ => None,
    };
    chosen.unwrap_or(1)
}

fn has_time(limits: Limits) -> bool {
    limits.time.is_some() || limits.clock.is_some()
}

/// A search without any limit takes a second, unless the game has a depth for it.
fn is_timed(settings: &Settings, has_depth: bool) -> bool {
    match settings.method {
        Method::Random => false,
        _ if settings.limits != Limits::default() => has_time(settings.limits),
        Method::Minimax | Method::AlphaBeta => !has_depth,
        _ => true,
    }
}
