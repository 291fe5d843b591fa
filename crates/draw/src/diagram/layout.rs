//! Placing the nodes of a tree from left to right, after Reingold and Tilford: each subtree is laid
//! out by itself, and then pushed as close to its elder siblings as their outlines allow.

/// How far something reaches: its left end and its right end.
pub(super) type Reach = (f64, f64);

/// The space between two children of one node, and between nodes of different parents.
const SIBLINGS: f64 = 9.0;
const COUSINS: f64 = 20.0;

/// The place of each node, and the width of them all. `reaches` are measured from each node's own
/// centre. A node has a lower number than its children, and the root is 0.
pub(super) fn spread(children: &[Vec<usize>], reaches: &[Reach]) -> (Vec<f64>, f64) {
    // For each subtree, the reach of each of its rows, the deepest first.
    let mut outlines = vec![Vec::<Reach>::new(); children.len()];
    let mut places = vec![0.0; children.len()];
    for (node, family) in children.iter().enumerate().rev() {
        let mut outline = Vec::new();
        for &child in family {
            places[child] = append(&mut outline, std::mem::take(&mut outlines[child]));
        }
        space_leaves(family, children, reaches, &mut places);
        let middle = family.last().map_or(0.0, |&last| places[last] / 2.0);
        family.iter().for_each(|&child| places[child] -= middle);
        shift(&mut outline, -middle);
        outline.push(reaches[node]);
        outlines[node] = outline;
    }
    let Some(outline) = outlines.first() else { return (places, 0.0) };
    let (left, right) = outline.iter().fold((0.0, 0.0), |all, &row| union(all, row));
    places[0] = -left;
    for (node, family) in children.iter().enumerate() {
        family.iter().for_each(|&child| places[child] += places[node]);
    }
    (places, right - left)
}

/// Sets `next` to the right of `outline`, joins them, and gives how far it was moved.
fn append(outline: &mut Vec<Reach>, mut next: Vec<Reach>) -> f64 {
    let rows = outline.iter().rev().zip(next.iter().rev()).enumerate();
    let gap = |row| if row == 0 { SIBLINGS } else { COUSINS };
    let distance = rows.map(|(row, (old, new))| old.1 + gap(row) - new.0).fold(0.0, f64::max);
    shift(&mut next, distance);
    if next.len() > outline.len() {
        std::mem::swap(outline, &mut next);
    }
    for (row, &other) in outline.iter_mut().rev().zip(next.iter().rev()) {
        *row = union(*row, other);
    }
    distance
}

/// Shares out the room around the leaves that stand between two siblings with subtrees.
fn space_leaves(family: &[usize], children: &[Vec<usize>], reaches: &[Reach], places: &mut [f64]) {
    let mut anchor = 0;
    for (index, pair) in family.windows(2).enumerate() {
        let (last, next) = (pair[0], pair[1]);
        if children[next].is_empty() {
            continue;
        }
        let spare = places[next] + reaches[next].0 - SIBLINGS - places[last] - reaches[last].1;
        let share = spare / (index + 1 - anchor) as f64;
        for (count, &leaf) in family[anchor..=index].iter().enumerate() {
            places[leaf] += count as f64 * share;
        }
        anchor = index + 1;
    }
}

fn shift(outline: &mut [Reach], by: f64) {
    outline.iter_mut().for_each(|row| *row = (row.0 + by, row.1 + by));
}

fn union(a: Reach, b: Reach) -> Reach {
    (a.0.min(b.0), a.1.max(b.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use plyground_core::Rng;

    #[test]
    fn nodes_keep_their_order_and_never_overlap() {
        for seed in 0..200 {
            let (mut rng, count) = (Rng::new(seed), 60);
            let mut children = vec![Vec::new(); count];
            (1..count).for_each(|node| children[rng.below(node as u64) as usize].push(node));
            let mut side = || 1.0 + rng.below(60) as f64;
            let reaches: Vec<_> = (0..count).map(|_| (-side(), side())).collect();
            let (places, width) = spread(&children, &reaches);
            let mut row = vec![0];
            while !row.is_empty() {
                let ends = |&node: &usize| {
                    [reaches[node].0, reaches[node].1].map(|end| end + places[node])
                };
                let ends: Vec<_> = row.iter().flat_map(ends).collect();
                assert!(
                    ends.is_sorted() && ends[0] >= 0.0 && ends[ends.len() - 1] <= width,
                    "{seed}"
                );
                row = row.iter().flat_map(|&node| children[node].clone()).collect();
            }
        }
    }
}
