//! Holds a module to the game that it was built from. They run the same code, so with one seed they
//! play the same games, and their faults are equal to the letter.

use plyground_compile::{Backend, BuildSettings, Cpu, RuleGame, build_module};
use plyground_core::{Buffers, Checked, Context, Fault, Game, Rng, limits};
use plyground_lang::{Source, check};
use plyground_plugin::Plugin;

pub struct Twins {
    pub jit: RuleGame,
    pub module: Plugin,
}

impl Twins {
    pub fn new(text: &str, cpu: Cpu) -> Twins {
        let rules = check(&Source::new("twin.game", text), &[]).unwrap().rules;
        Twins::of(RuleGame::compile(rules, Backend::Native).unwrap(), cpu)
    }

    pub fn of(jit: RuleGame, cpu: Cpu) -> Twins {
        let mut settings = BuildSettings::default();
        settings.cpu = cpu;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("twin.so");
        std::fs::write(&path, build_module(&jit, &settings).unwrap()).unwrap();
        Twins { jit, module: Plugin::load(&path, &[]).unwrap() }
    }

    /// Compares up to `steps` steps of a random game, and gives the faults that both met.
    #[track_caller]
    pub fn compare(&self, seed: u64, steps: usize) -> Vec<Fault> {
        self.compare_within(limits::STEPS_PER_CALL, seed, steps)
    }

    #[track_caller]
    pub fn compare_within(&self, budget: u64, seed: u64, steps: usize) -> Vec<Fault> {
        // This waits until the rules in memory can list their playouts.
        self.jit.logged_playouts(&self.jit.start(), 1, 1, &mut Context::default());
        let expected = Diary::of(&self.jit, budget, seed, steps);
        let found = Diary::of(&self.module, budget, seed, steps);
        for (expected, found) in expected.lines.iter().zip(&found.lines) {
            assert_eq!(expected, found, "seed {seed}");
        }
        assert_eq!(expected.lines.len(), found.lines.len());
        assert_eq!(self.module.broken(), None);
        found.faults
    }
}

/// All that a game answers in the course of a random game.
struct Diary {
    lines: Vec<String>,
    faults: Vec<Fault>,
    cx: Context,
}

impl Diary {
    fn of<G: Game>(game: &G, budget: u64, seed: u64, steps: usize) -> Diary {
        let (mut here, mut next, rng) = (game.start(), game.start(), &mut Rng::new(seed));
        let cx = Context::starting_at(game, &here);
        let mut diary = Diary { lines: Vec::new(), faults: Vec::new(), cx };
        diary.cx.set_step_budget(budget);
        diary.note("the game", (game.info(), game.payoff_bounds(), game.payoff_text(3)));
        diary.note("its hints", (game.action_count(), game.has_noisy_moves()));
        for step in 0..steps {
            diary.state(game, &here);
            if diary.ask("outcome", |cx| game.outcome(&here, cx)) != Some(None) {
                break;
            }
            diary.actions(game, &here, rng);
            if !game.mid_move(&here) {
                diary.ask("estimate", |cx| game.estimate(&here, cx));
                diary.ask("count", |cx| Ok(game.count_moves(&here, cx)));
            }
            if !game.mid_move(&here) && step % 16 == 0 {
                diary.playouts(game, &here, rng);
            }
            let drawn = diary.ask("a draw", |cx| {
                let drawn = game.play_random(&here, &mut next, rng, &mut Vec::new(), cx)?;
                drawn.map(|action| game.action_text(&here, action, cx)).transpose()
            });
            let Some(Some(_)) = drawn else {
                diary.ask("stuck", |cx| game.stuck(&here, cx));
                break;
            };
            std::mem::swap(&mut here, &mut next);
            diary.cx.enter(game, &here);
        }
        diary
    }

    fn note(&mut self, what: &str, answer: impl std::fmt::Debug) {
        self.lines.push(format!("{what}: {answer:?}"));
    }

    fn ask<T: std::fmt::Debug>(
        &mut self,
        what: &str,
        call: impl FnOnce(&mut Context) -> Checked<T>,
    ) -> Option<T> {
        let answer = call(&mut self.cx).map_err(|proof| self.cx.take_fault(proof));
        self.note(what, (&answer, self.cx.history().digest(None)));
        answer.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn state<G: Game>(&mut self, game: &G, state: &G::State) {
        let view = game.view(state);
        self.note("the state", (&view, game.mid_move(state)));
        self.note("keys", (game.repetition_key(state), game.board_key(state)));
        self.note("material", game.material(state, &[1, 30, -500, i32::MAX]));
        if !game.mid_move(state) {
            assert_eq!(game.from_view(&view).as_ref(), Ok(state), "{view:?}");
        }
    }

    fn actions<G: Game>(&mut self, game: &G, state: &G::State, rng: &mut Rng) {
        let mut actions = Vec::new();
        self.ask("actions", |cx| game.actions(state, &mut actions, cx).map(|()| actions.len()));
        for _ in 0..actions.len().min(4) {
            let (action, mut next) =
                (actions[rng.below(actions.len() as u64) as usize], game.start());
            self.note("index", game.action_index(action));
            self.ask("play", |cx| game.play(state, action, &mut next, cx));
            self.ask("text", |cx| game.action_text(state, action, cx));
            self.ask("description", |cx| game.describe(state, action, cx));
            self.ask("priority", |cx| game.priority(state, action, cx));
            self.ask("noisy", |cx| game.noisy(state, action, cx));
        }
    }

    fn playouts<G: Game>(&mut self, game: &G, state: &G::State, rng: &mut Rng) {
        let (buffers, mut list) = (&mut Buffers::new(game), Vec::new());
        self.ask("playouts", |cx| game.playouts(state, 3, rng, buffers, cx));
        self.ask("a playout", |cx| game.listed_playout(state, &mut list, rng, buffers, cx));
        let list = list.iter().map(|&(player, action)| (player, game.action_index(action)));
        self.note("its list", list.collect::<Vec<_>>());
    }
}
