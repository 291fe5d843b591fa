//! One way in for every kind of game.

use std::path::Path;

use crate::load::{is_plugin, is_tree, read_options, split};
use crate::native::Builtin;
use crate::{
    Backend, Compiled, Fault, Game, GameOption, LoadError, Plugin, Problems, RuleFile, TreeGame,
    load_tree, spec,
};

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
#[derive(Debug)]
#[non_exhaustive]
pub enum AnyGame {
    /// A bundled game or a rule file.
    Rules(Box<Compiled>),
    /// An `.efg` file or nested lists.
    Tree(Box<TreeGame>),
    /// A game written by hand: `native:NAME`.
    Native(Builtin),
    /// A compiled library with the C ABI.
    Plugin(Box<Plugin>),
}

/// Work for [`AnyGame::visit`]: a closure, if closures could be generic.
pub trait WithGame {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn with<G: Game>(self, game: &G) -> Self::Output;
}

impl AnyGame {
    /// The game that `game` stands for on the command line. Rules use the backend, and
    /// [`Backend::Baseline`] keeps a hand-written game from optional instructions too.
    ///
    /// The path of a plug-in runs its code, so pass no name that came from a stranger.
    pub fn load(game: &str, backend: Backend) -> Result<AnyGame, LoadError> {
        AnyGame::load_with(game, &[], backend)
    }

    /// Like [`AnyGame::load`], with values for options that outrank those in `game`. Trees and
    /// hand-written games have no options, and ignore them.
    #[doc(hidden)]
    pub fn load_with(
        game: &str,
        options: &[(String, String)],
        backend: Backend,
    ) -> Result<AnyGame, LoadError> {
        if let Some(name) = after_native(game) {
            let game = native(name).map_err(LoadError::Name)?;
            let baseline = backend == Backend::Baseline;
            return Ok(AnyGame::Native(if baseline { game.baseline() } else { game }));
        }
        let (path, own_options) = split(game);
        Ok(if is_tree(game) {
            AnyGame::Tree(load_tree(game)?.into())
        } else if is_plugin(path) {
            // A plug-in is given the first value that it finds.
            let plugin = Plugin::load(path, &[options, &read_options(path, own_options)?].concat());
            AnyGame::Plugin(plugin.map_err(LoadError::Plugin)?.into())
        } else {
            AnyGame::Rules(RuleFile::find(game)?.with_options(options).compile(backend)?.into())
        })
    }

    /// Hands the game to `work` as its own type, so that calls of the rules cost nothing extra.
    pub fn visit<W: WithGame>(&self, work: W) -> W::Output {
        match self {
            AnyGame::Rules(compiled) => work.with(&compiled.game),
            AnyGame::Tree(tree) => work.with(&**tree),
            AnyGame::Native(game) => work.with(game),
            AnyGame::Plugin(plugin) => work.with(&**plugin),
        }
    }

    /// A fault that no call could report, which makes the results so far worthless: see
    /// [`Plugin::broken`].
    pub fn broken(&self) -> Option<&Fault> {
        match self {
            AnyGame::Plugin(plugin) => plugin.broken(),
            _ => None,
        }
    }

    /// The options of a rule file, with their values.
    pub fn options(&self) -> &[GameOption] {
        match self {
            AnyGame::Rules(compiled) => &compiled.options,
            _ => &[],
        }
    }

    /// The names and the values of [`AnyGame::options`].
    #[cfg(feature = "cli")]
    pub(crate) fn option_values(&self) -> Vec<(String, String)> {
        self.options().iter().map(|it| (it.name.clone(), it.value.clone())).collect()
    }

    /// What is allowed, but probably not meant.
    pub fn warnings(&self) -> Problems {
        match self {
            AnyGame::Rules(compiled) => compiled.warnings.clone(),
            _ => Problems::default(),
        }
    }
}

/// What follows `native:`, unless the whole is the name of a file.
pub(crate) fn after_native(game: &str) -> Option<&str> {
    let (prefix, name) = game.split_once(':').unwrap_or((game, ""));
    let is_file = game.contains(['/', '\\', '.']) && Path::new(game).is_file();
    (prefix.trim().eq_ignore_ascii_case("native") && !is_file).then_some(name)
}

fn native(text: &str) -> Result<Builtin, String> {
    let (name, options) = text.split_once([':', ',']).unwrap_or((text, ""));
    let (name, options) = (name.trim(), options.trim());
    if let Some(game) = Builtin::named(name) {
        return options.is_empty().then_some(game).ok_or_else(|| {
            format!("`native:{name}` has no options; leave out `{options}`, or leave out `native:`")
        });
    }
    let all = Builtin::NAMES.iter().map(|name| format!("native:{name}"));
    let all = all.collect::<Vec<_>>().join(", ");
    let advice = if name.is_empty() {
        return Err(format!("`native:` needs a name after it; write one of: {all}"));
    } else if RuleFile::bundled(name).is_ok() {
        format!("write just `{name}` for its rule file, or one of: {all}")
    } else if let Some(meant) = spec::nearest(name, Builtin::NAMES.iter().copied()) {
        format!("did you mean `native:{meant}`?")
    } else {
        format!("write one of: {all}")
    };
    Err(format!("there is no hand-written game `{name}`; {advice}"))
}
