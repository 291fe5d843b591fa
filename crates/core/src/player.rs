/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// The player whom positive payoffs favour.
    First,
    /// The player whom negative payoffs favour.
    Second,
}

impl Player {
    /// Both players, in order.
    pub const BOTH: [Player; 2] = [Player::First, Player::Second];

    /// The other player.
    #[inline]
    #[must_use]
    pub fn opponent(self) -> Player {
        match self {
            Player::First => Player::Second,
            Player::Second => Player::First,
        }
    }

    /// 0 for the first player and 1 for the second.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The factor that turns the first player's payoff into this player's, and back.
    #[inline]
    pub fn sign(self) -> i64 {
        1 - 2 * self as i64
    }
}
