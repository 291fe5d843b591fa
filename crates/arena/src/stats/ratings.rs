//! Ratings for a field of players.

use super::{Interval, Scores, Z};

/// Elo for each unit of the natural logarithm of the odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// Every two players are given this much of a drawn game, so that a clean sweep has a finite rating.
const DRAW: f64 = 0.5;

/// The Elo ratings that best explain a round robin, with a mean of 0.
///
/// `duels` has every two players, and the results of the first of them.
pub fn ratings(players: usize, duels: &[([usize; 2], Scores)]) -> Vec<Interval> {
    let games = |scores: &Scores| scores.games() as f64 + DRAW;
    let share = |scores: &Scores| (scores.points() + DRAW / 2.0) / games(scores);
    let (mut ratings, mut response) = (vec![0.0; players], Vec::new());
    // Newton's method, in short steps.
    for _ in 0..200 {
        // The ones hold the mean at 0.
        let (mut surplus, mut slopes) = (vec![0.0; players], vec![vec![1.0; players]; players]);
        for &([one, other], ref scores) in duels {
            let expected = 1.0 / (1.0 + f64::exp(ratings[other] - ratings[one]));
            let slope = games(scores) * expected * (1.0 - expected);
            for (own, opponent, sign) in [(one, other, 1.0), (other, one, -1.0)] {
                surplus[own] += sign * games(scores) * (share(scores) - expected);
                slopes[own][own] += slope;
                slopes[own][opponent] -= slope;
            }
        }
        response = inverse(slopes);
        let step = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum();
        let steps: Vec<f64> = response.iter().map(step).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        ratings.iter_mut().zip(steps).for_each(|(rating, step)| *rating += step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    // The doubt in each duel's points, which allows for draws and pairs, carries over to the ratings.
    let deviation = |(_, scores): &(_, Scores)| {
        let Interval { low, high, .. } = scores.score();
        games(scores) * (high - low) / (2.0 * Z)
    };
    let deviations: Vec<f64> = duels.iter().map(deviation).collect();
    let rated = ratings.iter().zip(&response).map(|(&value, row)| {
        let parts = duels.iter().zip(&deviations).map(|(([a, b], _), it)| (row[*a] - row[*b]) * it);
        let reach = Z * parts.map(|part| part * part).sum::<f64>().sqrt();
        Interval { value, low: value - reach, high: value + reach }.map(|odds| odds * ELO)
    });
    rated.collect()
}

/// Gauss-Jordan in place. The matrix is positive definite, so no pivot is 0.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let mut own = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut own[at], 1.0);
        own.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&own).for_each(|(entry, by)| *entry -= factor * by);
        }
        matrix[at] = own;
    }
    matrix
}
