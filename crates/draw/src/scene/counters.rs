//! Numbers as things: seeds in pits, and rows of counters.

use plyground_core::{Player, Value, View};

use super::mark::{Mark, Rgb, circle};
use super::style::{hints, named};
use crate::Picture;
use crate::sheet::Point;

/// Past these, only the number tells.
const MOST_SEEDS: i32 = 48;
const MOST_COUNTERS: i32 = 200;
const SEED_COLOURS: [&str; 4] = ["#f3e3bd", "#8fd0c4", "#f2b55e", "#e58f84"];
/// From one counter to the next.
const STRIDE: f64 = 26.0;

/// Seeds lie as in a sunflower, so that a new one moves none of the others.
pub(super) fn seeds(count: i32, (x, y): Point, tall: bool) -> Vec<Mark> {
    let (spread, stretch) = if tall { (2.3, 2.1) } else { (4.3, 1.0) };
    let seed = |index: i32| {
        let (sine, cosine) = (2.4 * f64::from(index) + 0.6).sin_cos();
        let reach = (spread * (f64::from(index) + 0.6).sqrt() + f64::from(tall) * 2.0).min(15.5);
        let colour = named(SEED_COLOURS[index as usize % SEED_COLOURS.len()]);
        let at = (x + reach * cosine, y + stretch * reach * sine);
        Mark::outlined(circle(at, 3.7), colour, colour.shaded(0.6), 0.5)
    };
    (0..count.min(MOST_SEEDS)).map(seed).collect()
}

/// A number on a plate, to be read on any ground.
pub(super) fn badge(text: &str, at: Point, radius: f64) -> [Mark; 2] {
    let (paper, size) = (named("paper"), 2.5 * radius / text.chars().count().max(2) as f64);
    [
        Mark::outlined(circle(at, radius), paper, paper.shaded(0.6), 0.6),
        Mark::text(text, at, size, paper.ink()),
    ]
}

/// The rows of `look counters`, under a board of this size, which grows to hold them.
pub(super) fn rows(picture: &Picture, size: &mut Point) -> Vec<Mark> {
    let mut marks = Vec::new();
    for look in hints(&picture.info, "counters") {
        let now = counts(picture, &picture.view, &look.word);
        let at_first = counts(picture, &picture.first_view, &look.word);
        // Room for the first number stays, so that the picture keeps its size.
        let room = now.iter().chain(&at_first).map(|&(count, _)| count).max().unwrap_or(0).max(1);
        if size.0 == 0.0 {
            size.0 = STRIDE * (2.2 * f64::from(room)).sqrt().ceil().max(7.0);
        }
        let across = ((size.0 / STRIDE) as i32).max(1);
        let left = (size.0 - STRIDE * f64::from(across.min(room) - 1)) / 2.0;
        size.1 += if size.1 > 0.0 { 6.0 } else { 0.0 };
        for (count, colour) in now {
            for index in 0..room {
                let x = left + STRIDE * f64::from(index % across);
                let path = circle((x, size.1 + STRIDE * (f64::from(index / across) + 0.5)), 10.5);
                marks.push(match index < count {
                    true => Mark::outlined(path, colour, colour.mixed(Rgb([110; 3]), 0.7), 1.0),
                    false => Mark::stroked(path, named("grey"), 0.8).faded(0.4),
                });
            }
            size.1 += STRIDE * f64::from((room + across - 1) / across);
        }
    }
    marks
}

fn counts(picture: &Picture, view: &View, variable: &str) -> Vec<(i32, Rgb)> {
    let count = |value: &Value, colour| match value {
        Value::Int(count) => Some((*count.min(&MOST_COUNTERS), colour)),
        _ => None,
    };
    match view.variable(variable) {
        Some(Value::PerPlayer(both)) => (both.iter().zip(Player::BOTH))
            .filter_map(|(value, player)| count(value, picture.player_colour(player)))
            .collect(),
        value => Vec::from_iter(value.and_then(|value| count(value, named("orange")))),
    }
}
