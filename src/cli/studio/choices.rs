//! From the legal actions of any game to the cells that a person clicks.
//!
//! An action's cells are its parameters that are cells, in order. Where those don't tell actions
//! apart, what each does to the board may. What is still alike is offered as buttons.

use std::collections::{BTreeSet, HashMap};

use plyground::{Cell, Checked, Context, Description, Game, Piece, Rng, Value, View};
use plyground_core::legal_actions;
use plyground_draw::changed_cells;
use plyground_formats::value_text;

/// The most actions that are offered. Others can be typed.
const MOST: usize = 5000;
/// How many random actions may be watched to learn which cell an action stands for.
const WATCHED: usize = 400;

pub struct Choice<G: Game> {
    pub action: G::Action,
    pub next: G::State,
    pub text: String,
    /// For a button.
    pub label: String,
    pub cells: Vec<Cell>,
    /// The piece that it brings to the board.
    pub piece: Option<Piece>,
}

pub struct Choices<G: Game> {
    pub list: Vec<Choice<G>>,
    /// In mid-move, the cell from which the move goes on.
    pub held: Option<Cell>,
    /// Whether some were left out.
    pub cut: bool,
}

/// The choices in a state where the game isn't over.
pub fn of<G: Game>(game: &G, state: &G::State, cx: &mut Context) -> Checked<Choices<G>> {
    let mut actions = legal_actions(game, state, cx)?;
    let cut = actions.len() > MOST;
    actions.truncate(MOST);
    let described = actions.iter().map(|&action| game.describe(state, action, cx));
    let described = described.collect::<Checked<Vec<_>>>()?;
    let fixed = if game.mid_move(state) { shared_parameters(&described) } else { 0 };
    let held = described.first().and_then(|first| cells_in(&first.parameters[..fixed]).pop());

    let (info, before) = (game.info(), game.view(state));
    let (mut list, mut hints) = (Vec::new(), Vec::new());
    for (&action, description) in actions.iter().zip(&described) {
        let mut next = state.clone();
        let _legal = game.play(state, action, &mut next, cx)?;
        let (after, free) = (game.view(&next), &description.parameters[fixed..]);
        let (text, cells) = (game.action_text(state, action, cx)?, cells_in(free));
        let words = free.iter().map(|(_, value)| match value {
            &Value::Kind(kind) => info.kinds[kind].name.clone(),
            other => value_text(&info, other),
        });
        let label = match game.action_label(state, action) {
            Some(label) => label.into(),
            None if description.rule == "move" && free.is_empty() => text.clone(),
            None => words.fold(description.rule.replace('_', " "), |all, word| all + " " + &word),
        };
        let named = free.iter().find_map(|(_, value)| match value {
            &Value::Kind(kind) => Some(kind),
            _ => None,
        });
        let piece = match named {
            Some(kind) => {
                Some(Piece::new(kind, (!info.kinds[kind].neutral).then_some(before.to_move)))
            }
            None => cells
                .last()
                .or(arrival(&before, &after).as_ref())
                .and_then(|cell| after.pieces.get(cell).copied()),
        };
        hints.push(match free.len() - cells.len() {
            0 => None,
            _ if cells.is_empty() => subject(game, &before, &after, description),
            _ => arrival(&before, &after).filter(|cell| !cells.contains(cell)),
        });
        list.push(Choice { action, next, text, label, cells, piece });
    }
    add_telling_cells(&mut list, &hints);
    Ok(Choices { list, held, cut })
}

/// How many first parameters all have in common. The last is always left to click.
fn shared_parameters(described: &[Description]) -> usize {
    let [first, ..] = described else { return 0 };
    let shared = |other: &Description| {
        let same = first.parameters.iter().zip(&other.parameters).take_while(|(a, b)| a == b);
        same.count().min(other.parameters.len().saturating_sub(1))
    };
    described.iter().map(shared).min().unwrap_or(0)
}

fn cells_in(parameters: &[(String, Value)]) -> Vec<Cell> {
    let cell =
        |(_, value): &(_, Value)| if let Value::Cell(cell) = value { Some(*cell) } else { None };
    parameters.iter().filter_map(cell).collect()
}

/// Adds to each choice its hinted cell, unless another would then have the same cells.
fn add_telling_cells<G: Game>(list: &mut [Choice<G>], hints: &[Option<Cell>]) {
    let mut uses = HashMap::<_, usize>::new();
    for (choice, hint) in list.iter().zip(hints) {
        *uses.entry([&choice.cells[..], hint.as_slice()].concat()).or_default() += 1;
    }
    for (choice, hint) in list.iter_mut().zip(hints) {
        let longer = [&choice.cells[..], hint.as_slice()].concat();
        if uses[&longer] == 1 {
            choice.cells = longer;
        }
    }
}

fn only(cells: impl IntoIterator<Item = Cell>) -> Option<Cell> {
    let mut cells = cells.into_iter();
    cells.next().filter(|_| cells.next().is_none())
}

/// The one cell that gets a piece of the mover's or of nobody's.
fn arrival(before: &View, after: &View) -> Option<Cell> {
    let new = after.pieces.iter().filter(|&(cell, piece)| {
        before.pieces.get(cell) != Some(piece) && piece.owner != Some(before.to_move.opponent())
    });
    only(new.map(|(&cell, _)| cell))
}

/// The cells that lose their piece, or some of their number.
fn losers(before: &View, after: &View) -> BTreeSet<Cell> {
    let emptied = before.pieces.keys().filter(|cell| !after.pieces.contains_key(cell));
    let mut cells: BTreeSet<_> = emptied.copied().collect();
    for ((_, old), (_, new)) in before.variables.iter().zip(&after.variables) {
        let (Value::PerCell(old), Value::PerCell(new)) = (old, new) else { continue };
        cells.extend(old.iter().filter_map(|(cell, old)| match (old, new.get(cell)) {
            (Value::Int(old), Some(Value::Int(new))) if new < old => Some(cell),
            _ => None,
        }));
    }
    cells
}

/// The cell that an action without cells stands for, such as the pit that `sow 3` empties. Where it
/// empties several, the one is that which it empties in other positions too.
fn subject<G: Game>(game: &G, before: &View, after: &View, action: &Description) -> Option<Cell> {
    let mut suspects = losers(before, after);
    if let Some(cell) = arrival(before, after).or_else(|| only(changed_cells(before, after))) {
        return Some(cell);
    }
    let (mut here, mut next, mut rng) = (game.start(), game.start(), Rng::new(0));
    let (cx, spare) = (&mut Context::starting_at(game, &here), &mut Vec::new());
    for _ in 0..WATCHED {
        if suspects.len() < 2 {
            break;
        }
        let played = match game.outcome(&here, cx).ok()? {
            None => game.play_random(&here, &mut next, &mut rng, spare, cx).ok()?,
            Some(_) => None,
        };
        match played {
            None => next = game.start(),
            Some(_) if game.to_move(&here) != before.to_move => {}
            Some(played) if game.describe(&here, played, cx).ok()? != *action => {}
            Some(_) => suspects = &suspects & &losers(&game.view(&here), &game.view(&next)),
        }
        std::mem::swap(&mut here, &mut next);
    }
    only(suspects)
}

/// The cells that a person would click for a whole move.
pub fn path<G: Game>(
    game: &G,
    state: &G::State,
    actions: &[G::Action],
    cx: &mut Context,
) -> Checked<Vec<Cell>> {
    let (mut state, mut cells) = (state.clone(), Vec::new());
    for &action in actions {
        let Some(choice) = of(game, &state, cx)?.list.into_iter().find(|it| it.action == action)
        else {
            break;
        };
        cells.extend(choice.cells);
        state = choice.next;
    }
    Ok(cells)
}
