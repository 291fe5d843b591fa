//! Directions that are picked on a picture, and their text.

/// How far from its middle the picture reaches.
const REACH: i32 = 3;

/// The tokens of a step. With `facing`, its rows count forward.
pub(crate) fn tokens([dx, dy]: [i32; 2], facing: bool) -> Vec<String> {
    let ahead = if facing { ["forward", "backward"] } else { ["north", "south"] };
    let term = |length: i32, [plus, minus]: [&str; 2]| match length {
        0 => None,
        1 => Some(plus.to_owned()),
        -1 => Some(minus.to_owned()),
        _ => Some(format!("{} * {}", length.abs(), if length > 0 { plus } else { minus })),
    };
    let text = match facing || dx.abs().max(dy.abs()) == 1 {
        true => Vec::from_iter([term(dy, ahead), term(dx, ["east", "west"])].into_iter().flatten())
            .join(" + "),
        false => format!("dir ( {dx} , {dy} )"),
    };
    text.split(' ').map(String::from).collect()
}

/// Every step that can be picked.
fn steps() -> impl Iterator<Item = [i32; 2]> {
    let all = (-REACH..=REACH).flat_map(|dx| (-REACH..=REACH).map(move |dy| [dx, dy]));
    all.filter(|&step| step != [0, 0])
}

/// The step that is written so, but for spaces and commas.
pub(crate) fn spelt(ink: &str, facing: bool) -> Option<String> {
    let step = steps().find(|&step| tokens(step, facing).concat().replace(',', "") == ink)?;
    Some(word(step))
}

pub(crate) fn named(name: &str) -> Option<[i32; 2]> {
    steps().find(|&step| word(step) == name)
}

fn word([dx, dy]: [i32; 2]) -> String {
    format!("{dx},{dy}")
}
