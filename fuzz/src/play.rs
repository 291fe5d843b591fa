//! From accepted rules to a few games.

use plyground_compile::{Backend, RuleGame};
use plyground_core::{Buffers, Checked, Context, Fault, Game, Played, Rng, hash_of, legal_actions};
use plyground_lang::{Source, check};
use plyground_testkit::Oracle;

/// Far below the real limits, which would let one input take minutes.
const STEPS: u64 = 20_000;
const ACTIONS: usize = 60;
/// The choices of one game in all: for compiled rules, and for the slow evaluator on one cell.
const CHOICES: usize = 10_000;
const SLOW_CHOICES: usize = 20_000;

/// Any bytes as a rule file. If it is accepted, machine code, the interpreter and the slow
/// evaluator must play the same game.
pub fn play(data: &[u8]) {
    if let Ok(source) = Source::from_bytes("fuzz.game", data) {
        play_rules(&source);
    }
}

pub fn play_rules(source: &Source) {
    let rules = || check(source, &[]).ok().map(|checked| checked.rules);
    let compile = |backend| RuleGame::compile(rules()?, backend).map_err(|it| it.to_string()).ok();
    let Some(interpreted) = compile(Backend::Interpreter) else { return };
    let seed = hash_of(&source.text());
    let story = tell(&interpreted, seed, CHOICES);
    let oracle = rules().and_then(|rules| Oracle::new(rules).ok());
    let oracle = oracle.expect("the evaluator sets up the game too");
    let cells = oracle.info().board.map_or(0, |board| board.cells.len());
    compare(&story, &tell(&oracle, seed, SLOW_CHOICES / (cells + 10)));
    // Cranelift takes most of the time, so it gets a share of the inputs.
    let native = seed.is_multiple_of(4).then(|| compile(Backend::Native).expect("it compiles too"));
    if let Some(native) = &native {
        compare(&story, &tell(native, seed, CHOICES));
    }
    if story.ending == Ending::Over {
        let game = native.as_ref().unwrap_or(&interpreted);
        let (mut rng, mut buffers) = (Rng::new(seed), Buffers::new(game));
        let cx = &mut context(game);
        if let Ok(tally) = game.playouts(&game.start(), 2, &mut rng, &mut buffers, cx) {
            assert_eq!(tally.games(), 2);
        }
    }
}

/// One random game: the view and the legal actions of each position.
struct Story {
    positions: Vec<String>,
    ending: Ending,
}

#[derive(Debug, PartialEq)]
enum Ending {
    Over,
    Fault,
    /// At a limit on work, which each implementation counts in its own way.
    Left,
}

fn compare(one: &Story, other: &Story) {
    one.positions.iter().zip(&other.positions).for_each(|(one, other)| assert_eq!(one, other));
    if one.ending != Ending::Left && other.ending != Ending::Left {
        assert_eq!((one.positions.len(), &one.ending), (other.positions.len(), &other.ending));
    }
}

fn context<G: Game>(game: &G) -> Context {
    let mut cx = Context::starting_at(game, &game.start());
    cx.set_step_budget(STEPS);
    cx
}

fn tell<G: Game>(game: &G, seed: u64, choices: usize) -> Story {
    let (mut positions, cx) = (Vec::new(), &mut context(game));
    let ending =
        walk(game, &mut Rng::new(seed), choices, &mut positions, cx).unwrap_or_else(|proof| {
            let Fault { message, .. } = cx.take_fault(proof);
            if message.contains("the limit") { Ending::Left } else { Ending::Fault }
        });
    Story { positions, ending }
}

fn walk<G: Game>(
    game: &G,
    rng: &mut Rng,
    mut choices: usize,
    positions: &mut Vec<String>,
    cx: &mut Context,
) -> Checked<Ending> {
    let (mut here, mut next) = (game.start(), game.start());
    for _ in 0..ACTIONS {
        let view = game.view(&here);
        if let Some(payoff) = game.outcome(&here, cx)? {
            positions.push(format!("{view:?} {payoff}"));
            return Ok(Ending::Over);
        }
        let mut actions = Vec::new();
        game.actions(&here, &mut actions, cx)?;
        let Some(left) = choices.checked_sub(actions.len()) else { break };
        choices = left;
        let actions = legal_actions(game, &here, cx)?;
        // A game may tell of a player who is stuck by `outcome`, or only now.
        if actions.is_empty() {
            positions.push(format!("{view:?} {}", game.stuck(&here, cx)?));
            return Ok(Ending::Over);
        }
        let texts = actions.iter().map(|&action| game.action_text(&here, action, cx));
        positions.push(format!("{view:?} {:?}", texts.collect::<Checked<Vec<_>>>()?));
        let action = actions[rng.below(actions.len() as u64) as usize];
        assert_eq!(game.play(&here, action, &mut next, cx)?, Played::Legal);
        std::mem::swap(&mut here, &mut next);
        cx.enter(game, &here);
    }
    Ok(Ending::Left)
}
