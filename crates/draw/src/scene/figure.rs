//! Pieces, each drawn round the origin to fit a cell.

use std::f64::consts::TAU;

use super::mark::{Mark, Rgb, circle, polygon, rounded};

const RADIUS: f64 = 20.0;
const FOOT: &str = "M-12 18h24v-3q0-3-3-3h-18q-3 0-3 3z";
const PAWN: &str = "M-8 12C-4 7-3 3-3-1H-6.5Q-7-4-3.2-5A6 6 0 1 1 3.2-5Q7-4 6.5-1H3C3 3 4 7 8 12Z";
const ROOK: &str =
    "M-8.5 12L-7-5L-10.5-8V-16H-6V-12.5H-2.3V-16H2.3V-12.5H6V-16H10.5V-8L7-5L8.5 12Z";
const BISHOP: &str =
    "M-7.5 12Q-4 8-4.5 4C-11 0-8-8-1.5-13.5A2.7 2.7 0 1 1 1.5-13.5C8-8 11 0 4.5 4Q4 8 7.5 12Z";
const KNIGHT: &str = "M-8 12C-8 5-1 3-0.5-3C-3-0.5-6-1-8.5 2.5Q-11 4-13.5 1.5Q-15-0.5-13.5-2.5\
                      C-11-6-10-10-6-13L-6-18L-1.5-14C10-14 12-2 10 12Z";
const QUEEN: &str = "M-9 12Q-8.5 8-10 4L-15-10L-7.5-1.5L-7.5-14L-2.6-2.5L0-16L2.6-2.5L7.5-14\
                     L7.5-1.5L15-10L10 4Q8.5 8 9 12Z";
const JEWELS: [(f64, f64); 5] =
    [(-15.0, -10.5), (-7.5, -14.5), (0.0, -16.5), (7.5, -14.5), (15.0, -10.5)];
const KING: &str = "M-9 12L-9 7C-19-2-11-12-2.5-5.5Q-3.5-10 0-11Q3.5-10 2.5-5.5C11-12 19-2 9 7L9 12Z\
                    M-1.2-11V-15H-4V-17.4H-1.2V-20H1.2V-17.4H4V-15H1.2V-11Z";
const CROWN: &str = "M-9 7L-11-6L-5-1L0-9L5-1L11-6L9 7Z";

/// A piece of one of the named shapes. Any other word is written on a disc.
pub(super) fn figure(shape: &str, colour: Rgb) -> Vec<Mark> {
    let edge = colour.mixed(Rgb::BLACK, 0.72);
    let solid = |path: String| vec![Mark::outlined(path, colour, edge, 1.3)];
    let man = |body: &str, carving: &str| {
        let carving = Mark::stroked(format!("{carving}M-7 12H7"), colour.ink(), 1.1);
        [solid(format!("{body}{FOOT}")), vec![carving]].concat()
    };
    let drawn = |path: String| {
        let rim = colour.is_light().then(|| Mark::stroked(path.clone(), edge, 7.5));
        rim.into_iter().chain([Mark::stroked(path, colour, 5.5)]).collect()
    };
    match shape {
        "disc" => disc(colour),
        "crowned" => {
            let gold = Rgb([244, 196, 48]);
            [disc(colour), vec![Mark::outlined(CROWN, gold, gold.shaded(0.7), 1.1)]].concat()
        }
        "square" => solid(rounded((-17.0, -17.0), (17.0, 17.0), 4.0)),
        "diamond" => solid(star(2, 19.0, 19.0)),
        "triangle" => solid(polygon([(0.0, -18.0), (19.0, 15.0), (-19.0, 15.0)])),
        "star" => solid(star(5, 20.0, 9.0)),
        "cross" => drawn("M-12-12L12 12M12-12L-12 12".into()),
        "ring" => drawn(circle((0.0, 0.0), 13.5)),
        "pawn" => man(PAWN, ""),
        "rook" => man(ROOK, "M-6-5H6"),
        "bishop" => man(BISHOP, "M0-7.5V-1.5M-3-4.5H3M-3.5 4H3.5"),
        "knight" => man(KNIGHT, "M-6.2-8.2L-5.4-9M1-11C7-9 8.5-1 7.5 8"),
        "queen" => {
            let jewels = JEWELS.map(|at| circle(at, 2.1)).concat();
            [man(QUEEN, "M-8.5 5Q0 2.5 8.5 5"), solid(jewels)].concat()
        }
        "king" => man(KING, "M0-5V4M-8 7Q0 3.5 8 7"),
        sign => {
            let sign: String = sign.chars().take(2).collect();
            let size = if sign.chars().count() == 1 { 23.0 } else { 17.0 };
            [disc(colour), vec![Mark::text(sign, (0.0, 0.0), size, colour.ink())]].concat()
        }
    }
}

fn disc(colour: Rgb) -> Vec<Mark> {
    let shine = if colour.is_light() { 0.75 } else { 0.28 };
    vec![
        Mark::filled(circle((0.8, 1.6), RADIUS), Rgb::BLACK).faded(0.28),
        Mark::outlined(circle((0.0, 0.0), RADIUS), colour, colour.mixed(Rgb::BLACK, 0.5), 1.0),
        Mark::stroked("M-14.5-5A15.3 15.3 0 0 1-4-14.8", Rgb::WHITE, 2.4).faded(shine),
    ]
}

fn star(tips: u8, outer: f64, inner: f64) -> String {
    polygon((0..2 * tips).map(|corner| {
        let (sine, cosine) = (TAU * f64::from(corner) / f64::from(2 * tips)).sin_cos();
        let reach = if corner % 2 == 0 { outer } else { inner };
        (reach * sine, -reach * cosine)
    }))
}
