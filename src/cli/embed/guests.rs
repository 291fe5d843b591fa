//! A caller's functions, which know states and move texts, as guests of players.

use std::sync::Arc;

use plyground::{Context, Fault, Game, Line};
use plyground_arena::earlier_keys;
use plyground_protocol::client::{self, Chooser, NoMove};
use plyground_search::Opinion;

use super::state::{Node, State};
use super::table::Table;
use crate::cli::guests::{Around, Guests, Role};

/// A function of the caller's. It may be called on any thread, and an error ends the command.
#[derive(Clone)]
pub struct Guest {
    pub name: String,
    pub function: Function,
    /// The same for all guests of a call.
    pub around: Around,
}

#[derive(Clone)]
pub enum Function {
    Chooser(Arc<dyn Fn(State) -> Result<String, String> + Send + Sync>),
    Evaluator(Arc<dyn Fn(State) -> Result<f64, String> + Send + Sync>),
}

/// Does `work` with the guests as commands want them.
pub fn with<G: Game + 'static, T>(
    table: &Arc<Table<G>>,
    guests: &[Option<Guest>],
    work: impl FnOnce(&Guests<'_, G>) -> T,
) -> T {
    let role = |Guest { name, function, .. }: &Guest| Role {
        name: name.clone(),
        evaluates: matches!(function, Function::Evaluator(_)),
    };
    let roles: Vec<_> = guests.iter().map(|guest| guest.as_ref().map(role)).collect();
    let invite = |place: usize| Some(invite(table.clone(), guests.get(place)?.clone()?));
    let around = guests.iter().flatten().next().map_or(Guests::<G>::none().around, |it| it.around);
    work(&Guests { roles: &roles, invite: &invite, around })
}

fn invite<G: Game + 'static>(
    table: Arc<Table<G>>,
    Guest { name, function, .. }: Guest,
) -> client::Guest<G> {
    match function {
        Function::Chooser(choose) => {
            client::Guest::Chooser(chooser(table, name, move |it| choose(it)))
        }
        Function::Evaluator(evaluate) => {
            client::Guest::Evaluator(Opinion::new(move |state: &G::State, cx: &Context| {
                let keys = earlier_keys(table.game(), std::slice::from_ref(state), cx.history());
                match evaluate(Node::root(table.clone(), state.clone(), keys, 1)) {
                    Ok(number) if !number.is_nan() => Ok(number as f32),
                    Ok(_) => Err(Fault::new(format!("the evaluator `{name}` gave NaN"))),
                    Err(error) => Err(Fault::new(format!("the evaluator `{name}` {error}"))),
                }
            }))
        }
    }
}

fn chooser<G: Game + 'static>(
    table: Arc<Table<G>>,
    name: String,
    choose: impl Fn(State) -> Result<String, String> + Send + 'static,
) -> Chooser<G> {
    let mut last: Option<Arc<Node<G>>> = None;
    Box::new(move |line: &Line<'_, G>| {
        let node = last
            .take()
            .map_or_else(|| Node::of_line(table.clone(), line, 1), |it| it.catch_up(line));
        let node = last.insert(node);
        // A bug in the caller's own code shouldn't pass for a lost game.
        let play = choose(node.clone()).and_then(|text| {
            node.find(&text).map_err(|failure| {
                format!("chose a move that can't be played: {}", failure.cause())
            })
        });
        play.map_err(|why| {
            NoMove::Fault(line.trace(Fault::new(format!("the player `{name}` {why}"))))
        })
    })
}
