//! The sequential test keeps its error rates.

use plyground_arena::stats::{Accepted, Scores, Sprt, expected_score};
use plyground_core::Rng;

use crate::players::Rivals;

const TESTS: u32 = 500;

/// How often the test takes the wrong lead, where the one at `truth` is right.
fn error_rate(sprt: Sprt, rivals: Rivals, truth: usize) -> f64 {
    let (rivals, rng) = (rivals.scoring(expected_score(sprt.elo[truth])), &mut Rng::new(2));
    let decisions = (0..TESTS).map(|_| {
        let mut scores = Scores::default();
        loop {
            scores.add_pair(rivals.pair(rng));
            if let Some(accepted) = sprt.decide(&scores) {
                break accepted;
            }
        }
    });
    let right = [Accepted::Lesser, Accepted::Greater][truth];
    decisions.filter(|&accepted| accepted != right).count() as f64 / f64::from(TESTS)
}

#[test]
fn errors_are_as_rare_as_promised() {
    for (opening, draws, alpha, beta) in
        [(0.0, 0.0, 0.05, 0.05), (50.0, 200.0, 0.05, 0.2), (300.0, 50.0, 0.2, 0.05)]
    {
        let (sprt, rivals) =
            (Sprt { elo: [0.0, 40.0], alpha, beta }, Rivals { lead: 0.0, opening, draws });
        for (truth, promised) in [alpha, beta].into_iter().enumerate() {
            let rate = error_rate(sprt, rivals, truth);
            let luck = 2.5 * (promised * (1.0 - promised) / f64::from(TESTS)).sqrt();
            assert!(promised / 4.0 < rate && rate < promised + luck, "{sprt:?} {rivals:?}: {rate}");
        }
    }
}
