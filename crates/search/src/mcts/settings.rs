//! What a researcher may set.

/// The settings of MCTS. Those left at `None` are chosen to suit the game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MctsSettings {
    /// The `c` of UCT's `c * sqrt(ln N / n)`, for rewards from 0 to 1. The textbook's is √2.
    pub exploration: Option<f64>,
    /// The most games of its own that an action's shared results (RAVE) are worth. 0 turns sharing
    /// off.
    pub rave: Option<u32>,
    /// Whether a search goes on with the tree of the last, where the game has followed it.
    pub reuse: bool,
}

impl Default for MctsSettings {
    fn default() -> Self {
        MctsSettings { exploration: None, rave: None, reuse: true }
    }
}
