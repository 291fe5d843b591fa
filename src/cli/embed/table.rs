//! A game of a known type, behind a trait that hides the type.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use plyground::{AnyGame, Evaluator, Fault, Game, Hints, Info, Move, limits};
use plyground_arena::SentLine;
use serde::{Deserialize, Serialize};

use super::guests::{self, Guest};
use super::planes::Layout;
use super::recipe::Made;
use super::state::{Node, State};
use super::task::Task;
use super::{Error, from_text};
use crate::cli::cluster::Order;
use crate::cli::record::Opened;
use crate::cli::report::Failure;
use crate::cli::start::Start;

/// A game that numbers more actions than this would need too large a mask.
const MOST_INDEXES: usize = 1 << 21;
/// For how many states the legal moves are remembered, so that playing one doesn't list them again.
const REMEMBERED: usize = 64;

/// What can be asked of any game.
pub trait Rules: Send + Sync {
    fn info(&self) -> &Info;

    /// How many numbers [`Position::actions`](super::Position::actions) can give.
    fn action_count(&self) -> usize;

    fn plane_names(&self) -> &[String];

    /// The state that `--position` and `--moves` give. `note` hears of what had to be mended.
    fn start(&self, position: &str, moves: &str, note: &dyn Fn(&str)) -> Result<State, Error>;

    /// The state at the end of a record.
    fn replay(&self, record: &Opened, note: &dyn Fn(&str)) -> Result<State, Error>;

    /// The state that [`Position::saved`](super::Position::saved) gave this text for.
    fn revive(&self, text: &str) -> Result<State, Error>;

    fn made(&self) -> &Made;

    fn work(
        &self,
        task: &Task,
        guests: &[Option<Guest>],
        stop: &AtomicBool,
    ) -> Result<String, Failure>;
}

/// Pickles hold this, so later versions must read it.
#[derive(Serialize, Deserialize)]
pub struct SavedState {
    #[serde(flatten)]
    pub line: SentLine,
    pub first_move_number: u32,
    /// The steps of a move that has been begun, each by its place among the legal ones.
    pub begun: Vec<usize>,
}

type Moves<G> = Arc<[Move<<G as Game>::Action>]>;

pub struct Table<G: Game> {
    this: Weak<Table<G>>,
    made: Made,
    pick: fn(&AnyGame) -> Option<&G>,
    info: Info,
    pub layout: Layout,
    /// By the ids of their states, the latest last.
    move_lists: Mutex<VecDeque<(u64, Moves<G>)>>,
    prepared: Mutex<Option<Hints<G>>>,
}

pub fn of(made: Made) -> Arc<dyn Rules> {
    macro_rules! table {
        ($kind:ident($inner:ident) => $game:expr) => {
            Table::new(
                made,
                |any| if let AnyGame::$kind($inner) = any { Some($game) } else { None },
            )
        };
    }
    match made.game {
        AnyGame::Rules(_) => table!(Rules(compiled) => &compiled.game),
        AnyGame::Tree(_) => table!(Tree(tree) => &**tree),
        AnyGame::Native(_) => table!(Native(game) => game),
        AnyGame::Plugin(_) => table!(Plugin(plugin) => &**plugin),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<G: Game + 'static> Table<G> {
    fn new(made: Made, pick: fn(&AnyGame) -> Option<&G>) -> Arc<Self> {
        let game = pick(&made.game).expect("`pick` fits the game");
        let info = game.info();
        let layout = Layout::new(&info, &game.view(&game.start()));
        let (move_lists, prepared) = Default::default();
        Arc::new_cyclic(|this| Table {
            this: this.clone(),
            made,
            pick,
            info,
            layout,
            move_lists,
            prepared,
        })
    }

    pub fn game(&self) -> &G {
        (self.pick)(&self.made.game).expect("`pick` fits the game")
    }

    pub fn this(&self) -> Arc<Self> {
        self.this.upgrade().expect("a table lives in its `Arc`")
    }

    /// A result, unless the game has failed in a way that no call could report.
    pub fn sound<T>(&self, result: T) -> Result<T, Fault> {
        self.made.game.broken().map_or(Ok(result), |fault| Err(fault.clone()))
    }

    /// Whether actions go by the game's own numbers, and not by their places in the list.
    pub fn numbers_actions(&self) -> bool {
        self.game().action_count().is_some_and(|count| count <= MOST_INDEXES)
    }

    pub fn remembered(
        &self,
        id: u64,
        list: impl FnOnce() -> Result<Vec<Move<G::Action>>, Fault>,
    ) -> Result<Moves<G>, Fault> {
        if let Some((_, moves)) = lock(&self.move_lists).iter().rev().find(|(it, _)| *it == id) {
            return Ok(moves.clone());
        }
        let moves = Moves::<G>::from(list()?);
        let mut lists = lock(&self.move_lists);
        let held: usize = lists.iter().map(|(_, moves)| moves.len()).sum();
        if held > limits::ACTIONS_PER_POSITION {
            lists.clear();
        } else if lists.len() == REMEMBERED {
            lists.pop_front();
        }
        lists.push_back((id, moves.clone()));
        Ok(moves)
    }

    fn state_at(&self, start: &Start<'_, G>) -> Result<State, Error> {
        let node = Node::of_line(self.this(), &start.line, start.info.first_move_number.max(1));
        Ok(self.sound(node)?)
    }

    /// Hints that have learnt all that they can, which takes longer than a short game.
    fn prepared_hints(&self, stop: &AtomicBool) -> Hints<G> {
        let (game, mut prepared) = (self.game(), lock(&self.prepared));
        prepared.as_ref().and_then(Hints::fork).unwrap_or_else(|| {
            let mut hints = Hints::new(game);
            hints.prepare(game, &|| !stop.load(Relaxed));
            *prepared = hints.fork().filter(|_| !stop.load(Relaxed));
            hints
        })
    }
}

impl<G: Game + 'static> Rules for Table<G> {
    fn info(&self) -> &Info {
        &self.info
    }

    fn action_count(&self) -> usize {
        let own = self.game().action_count().filter(|_| self.numbers_actions());
        own.unwrap_or(limits::ACTIONS_PER_POSITION).max(1)
    }

    fn plane_names(&self) -> &[String] {
        &self.layout.names
    }

    fn start(&self, position: &str, moves: &str, note: &dyn Fn(&str)) -> Result<State, Error> {
        let mut start = Start::at(self.game(), position, note)?;
        start.play_all(moves)?;
        self.state_at(&start)
    }

    fn replay(&self, record: &Opened, note: &dyn Fn(&str)) -> Result<State, Error> {
        self.state_at(&Start::of_record(self.game(), record, note)?)
    }

    fn revive(&self, text: &str) -> Result<State, Error> {
        let SavedState { line, first_move_number, begun } = from_text("the saved state", text)?;
        let node = Node::of_line(self.this(), &line.line(self.game())?, first_move_number);
        Ok(begun.into_iter().try_fold(node, Node::step_at)?)
    }

    fn made(&self) -> &Made {
        &self.made
    }

    fn work(
        &self,
        task: &Task,
        guests: &[Option<Guest>],
        stop: &AtomicBool,
    ) -> Result<String, Failure> {
        let (game, batch) = (self.game(), &task.batch);
        let answer = match &task.order {
            Order::Analyze(order) => order.work(game, batch, stop),
            Order::Match(order) => guests::with(&self.this(), guests, |guests| {
                order.work((game, &self.made.rules), guests, batch, stop)
            }),
            Order::Playtest(order) => order.work(game, self.prepared_hints(stop), batch, stop),
        };
        self.sound(answer)?
    }
}
