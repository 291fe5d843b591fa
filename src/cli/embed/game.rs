//! Games, which equal recipes share.
//!
//! States of two compilations of one text can't be compared, so equal recipes give the very same game.

use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Instant;

use plyground::{AnyGame, Backend, LoadError, RecordFormat, RuleFile};

use super::recipe::{Made, Options, Recipe};
use super::state::State;
use super::table::{self, Rules};
use super::{Error, from_text, refuse, to_text};
use crate::cli::args::StartArgs;
use crate::cli::record::Opened;
use crate::cli::report::Failure;
use crate::cli::source::Source;

/// How many games are kept although nobody holds them, as between the tasks of a worker.
const KEPT: usize = 16;

static SHELF: Mutex<Shelf> = Mutex::new(Shelf { all: Vec::new(), recent: VecDeque::new() });
static COMPILATIONS: AtomicU64 = AtomicU64::new(0);

/// How many games this process has made.
pub fn compilations() -> u64 {
    COMPILATIONS.load(Relaxed)
}

/// Rules that are ready to play.
#[derive(Clone)]
pub struct Game(pub(super) Arc<dyn Rules>);

impl Game {
    /// What the command line means by GAME, with options that outrank those in it.
    pub fn load(game: &str, options: &Options, note: &dyn Fn(&str)) -> Result<Game, Error> {
        Ok(Game::open(game, options, note)?.0)
    }

    /// Where a command on GAME starts: at the end of a record, or else at the game's start.
    pub fn start_of(game: &str, note: &dyn Fn(&str)) -> Result<State, Error> {
        match Game::open(game, &[], note)? {
            (game, Some(record)) => game.replay(&record, note),
            (game, None) => game.start("", "", note),
        }
    }

    fn open(
        game: &str,
        options: &Options,
        note: &dyn Fn(&str),
    ) -> Result<(Game, Option<Opened>), Error> {
        let (began, backend) = (Instant::now(), Backend::default());
        let mut source = if RecordFormat::of_path(game).is_some() {
            let args = StartArgs { game: Some(game.into()), ..StartArgs::default() };
            Source::of(&args, backend, note)?
        } else {
            Source::with_options(game, options, backend)?
        };
        if let ([(name, _), ..], AnyGame::Tree(_) | AnyGame::Native(_)) = (options, &source.game) {
            return refuse(format!("{game} has no options, so `{name}` can't be set"));
        }
        let record = source.record.take();
        let made = Made::of(source, began)?;
        let game = shelf().add(made);
        Ok((if record.is_some() { game.with_options(options)? } else { game }, record))
    }

    /// The game that has these rules, in UTF-8 or UTF-16.
    pub fn compile(bytes: &[u8], options: &Options) -> Result<Game, Error> {
        const FILE: &str = "<rules>";
        let source =
            plyground_lang::Source::from_bytes(FILE, bytes).map_err(LoadError::Problems)?;
        let recipe = Recipe::of_rules("rules", &RuleFile::from_text(FILE, source.text()));
        Ok(Game::of(&recipe.with_options(options))?)
    }

    /// The game that [`Game::saved`] gave this text for, in any process.
    pub fn revive(text: &str) -> Result<Game, Error> {
        Ok(Game::of(&from_text("the saved game", text)?)?)
    }

    pub fn saved(&self) -> String {
        to_text(&self.made().recipe)
    }

    /// A number that no other living game has.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The text of the rules, if they have one.
    pub fn text(&self) -> Option<&str> {
        self.made().rules.text.as_deref()
    }

    pub fn name(&self) -> &str {
        &self.made().rules.name
    }

    pub fn options(&self) -> &Options {
        &self.made().rules.options
    }

    pub fn warnings(&self) -> String {
        self.made().game.warnings().to_string()
    }

    pub(super) fn of(recipe: &Recipe) -> Result<Game, Failure> {
        // Threads that want the same game wait for the one that compiles it.
        let mut shelf = shelf();
        shelf.find(recipe).map_or_else(|| Ok(shelf.add(recipe.make()?)), Ok)
    }

    pub(super) fn with_options(&self, options: &Options) -> Result<Game, Failure> {
        Game::of(&self.made().recipe.with_options(options))
    }
}

impl Deref for Game {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

struct Shelf {
    all: Vec<Weak<dyn Rules>>,
    /// The latest last.
    recent: VecDeque<Game>,
}

fn shelf() -> MutexGuard<'static, Shelf> {
    SHELF.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shelf {
    fn find(&mut self, recipe: &Recipe) -> Option<Game> {
        let mut living = self.all.iter().rev().filter_map(Weak::upgrade);
        let game = Game(living.find(|game| game.made().recipe == *recipe)?);
        self.keep(&game);
        Some(game)
    }

    fn add(&mut self, made: Made) -> Game {
        COMPILATIONS.fetch_add(1, Relaxed);
        self.find(&made.recipe).unwrap_or_else(|| {
            let game = Game(table::of(made));
            self.all.retain(|game| game.strong_count() > 0);
            self.all.push(Arc::downgrade(&game.0));
            self.keep(&game);
            game
        })
    }

    fn keep(&mut self, game: &Game) {
        self.recent.retain(|other| other.id() != game.id());
        self.recent.push_back(game.clone());
        self.recent.drain(..self.recent.len().saturating_sub(KEPT));
    }
}
