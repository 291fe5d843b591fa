//! One way in for every kind of game.

use crate::load::is_tree;
use crate::{Backend, Compiled, Game, LoadError, Problems, RuleFile, TreeGame, load_tree};

/// A game of any kind that the command line can name.
///
/// Code that is written for any [`Game`] is compiled once for each variant. So a kind gets its own
/// only if it needs a type of its own: whatever becomes rules is [`AnyGame::Rules`].
///
/// ```
/// use plyground::{AnyGame, Backend, Game, Line, WithGame};
///
/// struct CountMoves;
///
/// impl WithGame for CountMoves {
///     type Output = usize;
///     fn with<G: Game>(self, game: &G) -> usize {
///         Line::new(game).legal_moves().map_or(0, |moves| moves.len())
///     }
/// }
///
/// assert_eq!(AnyGame::load("tictactoe", Backend::Native)?.visit(CountMoves), 9);
/// assert_eq!(AnyGame::load("[[3, 5], [2, 9]]", Backend::Native)?.visit(CountMoves), 2);
/// # Ok::<(), plyground::LoadError>(())
/// ```
#[non_exhaustive]
pub enum AnyGame {
    /// A bundled game or a rule file.
    Rules(Box<Compiled>),
    /// An `.efg` file or nested lists.
    Tree(Box<TreeGame>),
}

/// Work for [`AnyGame::visit`]: a closure, if closures could be generic.
pub trait WithGame {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn with<G: Game>(self, game: &G) -> Self::Output;
}

impl AnyGame {
    /// The game that `game` stands for on the command line. Only rules use the backend.
    pub fn load(game: &str, backend: Backend) -> Result<AnyGame, LoadError> {
        Ok(match is_tree(game) {
            true => AnyGame::Tree(load_tree(game)?.into()),
            false => AnyGame::Rules(RuleFile::find(game)?.compile(backend)?.into()),
        })
    }

    /// Hands the game to `work` as its own type, so that calls of the rules cost nothing extra.
    pub fn visit<W: WithGame>(&self, work: W) -> W::Output {
        match self {
            AnyGame::Rules(compiled) => work.with(&compiled.game),
            AnyGame::Tree(tree) => work.with(&**tree),
        }
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> Problems {
        match self {
            AnyGame::Rules(compiled) => compiled.warnings.clone(),
            _ => Problems::default(),
        }
    }
}
