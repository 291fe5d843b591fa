//! Intervals hold the truth about 19 times in 20.

use plyground_arena::matches::Plan;
use plyground_arena::stats::{Interval, Scores, elo, ratings, wilson};
use plyground_core::Rng;

use crate::players::Rivals;

const MATCHES: u32 = 1000;

fn coverage(truth: f64, mut measure: impl FnMut(&mut Rng) -> Interval) -> f64 {
    let rng = &mut Rng::new(1);
    let holds = (0..MATCHES).map(|_| measure(rng)).filter(|it| it.low <= truth && truth <= it.high);
    holds.count() as f64 / f64::from(MATCHES)
}

#[test]
fn the_elo_of_a_match_is_covered() {
    for (lead, opening, draws) in
        [(0.0, 0.0, 0.0), (100.0, 0.0, 200.0), (30.0, 300.0, 50.0), (-300.0, 50.0, 100.0)]
    {
        let rivals = Rivals { lead, opening, draws };
        // Short matches err on the side of doubt.
        for (pairs, most) in [(10, 1.0), (50, 0.985), (300, 0.97)] {
            let measure = |rng: &mut Rng| rivals.play(pairs, rng).score().map(elo);
            let covered = coverage(elo(rivals.true_score()), measure);
            assert!((0.93..=most).contains(&covered), "{rivals:?}, {pairs} pairs: {covered}");
        }
    }
}

#[test]
fn pairs_see_through_lopsided_openings() {
    let (rivals, rng) = (Rivals { lead: 0.0, opening: 400.0, draws: 0.0 }, &mut Rng::new(1));
    let (mut paired, mut apart) = (Scores::default(), Scores::default());
    for pair in (0..500).map(|_| rivals.pair(rng)) {
        paired.add_pair(pair);
        pair.into_iter().for_each(|game| apart.add_single(game));
    }
    let [paired, apart] = [paired, apart].map(|it| it.score().high - it.score().low);
    // One game in eleven is an upset, so the deviation is 2 * sqrt(10) / 11 of that of even games.
    assert!((paired / apart - 0.575).abs() < 0.06, "{paired} {apart}");
}

#[test]
fn lone_games_have_wilsons_interval() {
    let known = wilson(81, 263);
    assert!((known.low - 0.2553).abs() < 1e-4 && (known.high - 0.3662).abs() < 1e-4, "{known:?}");
    for (wins, games) in [(81, 263), (0, 20), (29, 29), (1, 2)] {
        let own = Scores { singles: [games - wins, 0, wins], ..Scores::default() }.score();
        let known = wilson(wins, games);
        assert!((own.low - known.low).abs() + (own.high - known.high).abs() < 1e-6, "{own:?}");
    }
}

#[test]
fn equal_results_are_never_certainty() {
    for pairs in [[0, 0, 10, 0, 0], [0, 0, 0, 0, 10], [10, 0, 0, 0, 0]] {
        let score = Scores { pairs, ..Scores::default() }.score();
        assert!(score.high - score.low > 0.25, "{score:?}");
    }
    let once = Scores { pairs: [0, 0, 0, 0, 1], ..Scores::default() };
    let repeated = Scores { pairs: [0, 0, 0, 0, 50], repeats: 49, ..once };
    assert!((once.score().low - repeated.score().low).abs() < 1e-6);
}

#[test]
fn the_ratings_of_a_round_robin_are_covered() {
    let truth = [220.0, 30.0, -50.0, -200.0];
    for player in [0, 2] {
        let covered = coverage(truth[player], |rng| {
            let duels = Plan::round_robin(truth.len()).into_iter().map(|[one, other]| {
                let rivals = Rivals { lead: truth[one] - truth[other], opening: 0.0, draws: 0.0 };
                ([one, other], rivals.play(40, rng))
            });
            ratings(truth.len(), &duels.collect::<Vec<_>>())[player]
        });
        assert!((0.93..=0.98).contains(&covered), "player {player}: {covered}");
    }
}
