//! Simulated games, whose true score is known exactly.

use plyground_arena::stats::{Scores, expected_score};
use plyground_core::Rng;

/// Two players. Each opening favours one side by `opening` Elo, and `draws` is how many Elo a
/// player must be ahead on the day to win.
#[derive(Clone, Copy, Debug)]
pub struct Rivals {
    pub lead: f64,
    pub opening: f64,
    pub draws: f64,
}

impl Rivals {
    /// The chances of a win, and of a win or a draw, with each side of an opening.
    fn chances(self) -> [[f64; 2]; 2] {
        let with = |edge: f64| [-self.draws, self.draws].map(|it| expected_score(edge + it));
        [self.opening, -self.opening].map(|opening| with(self.lead + opening))
    }

    pub fn true_score(self) -> f64 {
        self.chances().as_flattened().iter().sum::<f64>() / 4.0
    }

    /// The same players, with the lead that is worth this score.
    pub fn scoring(mut self, score: f64) -> Rivals {
        for _ in 0..200 {
            self.lead += 600.0 * (score - self.true_score());
        }
        assert!((self.true_score() - score).abs() < 1e-6, "{self:?}");
        self
    }

    pub fn pair(self, rng: &mut Rng) -> [u8; 2] {
        self.chances().map(|chances| {
            let luck = rng.word() as f64 / u64::MAX as f64;
            chances.iter().filter(|&&chance| luck < chance).count() as u8
        })
    }

    pub fn play(self, pairs: u32, rng: &mut Rng) -> Scores {
        let mut scores = Scores::default();
        (0..pairs).for_each(|_| scores.add_pair(self.pair(rng)));
        scores
    }
}
