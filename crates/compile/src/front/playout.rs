//! Whole random games, with the state in registers throughout.

use plyground_core::{Player, limits};

use super::control::LabelId;
use super::draw::Draw;
use super::pool::{Pool, PoolPlan};
use super::tracking::{Question, Survey};
use super::{AGAIN, Built, FIELDS, Front};
use crate::arith::Binary;
use crate::flow::{Address, Host, Inst, Value};
use crate::layout::{self, FormId};
use crate::sets::Sort;

/// The words of the target of the playout entries.
pub mod report {
    /// Read: the state of the random generator, which must be odd.
    pub const SEED: usize = 0;
    /// Three counts, by the sign of the payoff: the second player's wins, draws, the first's wins.
    pub const RESULTS: usize = 1;
    pub const UNFINISHED: usize = 4;
    pub const MOVES: usize = 5;
    pub const PAYOFF: usize = 6;
    /// The words so far, which are all that a playout without a log needs.
    pub const WORDS: usize = 7;
    /// How many actions of the last game have been played. The one after them is being tried.
    pub const PLAYED: usize = 7;
    /// Whether that one is.
    pub const TRYING: usize = 8;
    pub const LOG: usize = 9;
    /// The most actions in the log; a longer game overwrites the last.
    pub const LOG_LENGTH: usize = 1 << 18;
    /// The bit that is added to the second player's actions in the log.
    pub const SECOND: u64 = 1 << 63;
}

/// The quicker ways that suit a game.
#[derive(Default)]
struct Plan {
    /// What to keep track of.
    questions: Vec<Question>,
    /// The set whose empty cells are listed, for moves to be drawn from.
    region: Option<Value>,
    /// Whether the number of moves is likely to stay the same from turn to turn.
    steady: bool,
}

/// The registers of a game in progress, and its ends.
#[derive(Clone, Copy)]
struct Playout {
    report: Value,
    logs: bool,
    pool: Option<Pool>,
    last_count: Option<usize>,
    rng: usize,
    moves: usize,
    repeats: usize,
    /// Carries the payoff.
    over: LabelId,
}

impl Front<'_> {
    /// Builds the playouts, and builds them again if the first time shows a quicker way.
    pub(super) fn playouts(&mut self, logs: bool) -> Built {
        self.play_games(logs, &Plan::default());
        let survey = self.survey.take().unwrap_or_default();
        let plain = self.layout.tiers.len() == 1
            && self.layout.moves() == self.layout.forms.len()
            && !(0..self.layout.moves()).any(|f| self.fallible(f));
        let region = if let (PoolPlan::Among(region), true) = (survey.pool, plain) {
            Some(region)
        } else {
            None
        };
        let questions = self.worth_tracking(&survey);
        // Where pieces only pile up, as in columns, each move mostly makes room for one other.
        let steady = region.is_none() && survey.only_places() && self.graph.grid.words == 1;
        if region.is_some() || steady || !questions.is_empty() {
            self.play_games(logs, &Plan { questions, region, steady });
        }
        self.end(vec![Sort::ANY], false)
    }

    /// Plays games, at least one, from a state between moves in which no move has ended the game.
    fn play_games(&mut self, logs: bool, plan: &Plan) -> Option<()> {
        let [source, report, games] = self.begin("Playouts", &[Sort::ANY; 3])[..] else {
            unreachable!("three")
        };
        self.survey = Some(Survey::default());
        self.load_state(source);
        self.start_tracking(&plan.questions)?;
        let pool = plan.region.and_then(|region| self.fill_pool(region));
        let seed = self.load(Sort::ANY, Address::at(report, report::SEED));
        let (rng, games) = (self.register(Sort::ANY, seed), self.register(Sort::ANY, games));
        let memory = self.stack_words(self.layout.size());
        let next_game = self.enter_loop(&[rng, games])?;
        let header = self.load_state(source);
        self.move_arrays(memory)?;
        self.reset_trackers()?;
        if logs {
            self.store(report, report::PLAYED, self.graph.zero);
        }
        let mover = self.graph.with(Binary::And, header, layout::MOVER as i64);
        let (moves, repeats) =
            (self.register(Sort::COUNT, self.graph.zero), self.repeats(Host::Count, mover)?);
        let over = self.label();
        let last_count = plan.steady.then(|| self.register(Sort::COUNT, self.graph.zero));
        let game = Playout {
            report,
            logs,
            pool,
            last_count,
            rng,
            moves,
            repeats: self.register(Sort::COUNT, repeats),
            over,
        };
        self.play_on(game, mover);

        let payoff = self.land(over)?[0];
        self.record(game, payoff);
        if self.counts_repeats() || self.rules.forbid_repeated_board {
            self.ask_history(Host::Rewind, self.graph.zero, Sort::ANY);
        }
        let (done, one_less) = (self.label(), self.graph.word(-1));
        self.increase(games, one_less);
        let last = self.graph.with(Binary::Eq, self.env[games], 0);
        self.goto_if(last, done, &[]);
        self.repeat::<()>(&next_game);
        self.land(done)?;
        self.give(&[self.graph.zero])
    }

    fn add_to(&mut self, address: Address, amount: Value) {
        let old = self.load(Sort::ANY, address);
        let new = self.graph.binary(Binary::Add, old, amount);
        self.flow.push(Inst::Store(address, new));
    }

    fn record(&mut self, game: Playout, payoff: Value) {
        let (graph, limit) = (&mut self.graph, limits::MOVES_PER_GAME as i64);
        let ended = graph.with(Binary::AtMost, self.env[game.moves], limit);
        let moves = graph.with(Binary::Min, self.env[game.moves], limit);
        let payoff = graph.select(ended, payoff, graph.zero);
        let sign = self.clamped(payoff, -1, 1);
        let unfinished = self.graph.word((report::UNFINISHED - report::RESULTS) as i64);
        let result = self.graph.with(Binary::Add, sign, 1);
        let result = self.graph.select(ended, result, unfinished);
        self.add_to(Address::indexed(game.report, result, report::RESULTS), self.graph.one);
        self.add_to(Address::at(game.report, report::MOVES), moves);
        self.add_to(Address::at(game.report, report::PAYOFF), payoff);
    }

    /// A loop with a copy of the turn for each player, so that neither asks who is moving.
    fn play_on(&mut self, game: Playout, mover: Value) -> Option<()> {
        let mover = self.register(Sort::BOOL, mover);
        let slots = [self.changing(game), vec![game.moves, game.repeats, mover]].concat();
        let head = self.enter_loop(&slots)?;
        let within =
            self.graph.with(Binary::AtMost, self.env[game.moves], limits::MOVES_PER_GAME as i64);
        self.goto_unless(within, game.over, &[self.graph.zero])?;

        let second = self.label();
        self.goto_if(self.env[mover], second, &[]);
        if let Some(next) = self.playing(Player::First, |this| this.turn(game)) {
            self.env[mover] = next;
            self.goto_if(next, second, &[]);
            self.repeat::<()>(&head);
        }
        self.land(second)?;
        self.env[mover] = self.playing(Player::Second, |this| this.turn(game))?;
        self.repeat(&head)
    }

    /// The places in the environment that any step may change.
    fn changing(&self, game: Playout) -> Vec<usize> {
        let kept = self
            .trackers
            .iter()
            .map(|tracker| tracker.register)
            .chain(game.pool.map(|pool| pool.left));
        (FIELDS..self.state_slots().end)
            .chain(kept)
            .chain(game.last_count)
            .chain([game.rng])
            .collect()
    }

    /// Plays one whole move, and gives the next player.
    fn turn(&mut self, game: Playout) -> Option<Value> {
        let (stuck, moved, finished) = (self.label(), self.label(), self.label());
        let steps = self.forms_after(0..self.layout.moves());
        let paused: Vec<(FormId, LabelId)> =
            steps.iter().map(|&form| (form, self.label())).collect();
        let repeats = self.env[game.repeats];
        self.flow.push(Inst::Refill);
        self.endings(repeats, game.over, stuck).and_then(|()| {
            for tier in self.layout.tiers.clone() {
                let (forms, none): (Vec<FormId>, _) = (tier.collect(), self.label());
                self.playout_step(game, (&forms, &[], None), (none, finished), &paused);
                self.goto::<()>(moved, &[]);
                self.land(none)?;
                if game.logs {
                    self.store(game.report, report::TRYING, self.graph.zero);
                }
            }
            self.goto::<()>(stuck, &[])
        });
        if self.land(stuck).is_some() {
            self.stuck_ending(repeats, game.over);
        }
        self.later_steps(game, &paused, (moved, finished));
        if let Some(payoff) = self.land(finished) {
            self.note_played(game);
            self.increase(game.moves, self.graph.one);
            self.goto::<()>(game.over, &payoff);
        }

        self.land(moved)?;
        self.note_played(game);
        self.increase(game.moves, self.graph.one);
        let next = self.next_mover();
        self.env[AGAIN] = self.graph.zero;
        self.env[game.repeats] = self.repeats(Host::Push, next)?;
        if self.rules.forbid_repeated_board {
            let key = self.board_key();
            self.ask_history(Host::Push, key, Sort::ANY);
        }
        Some(next)
    }

    /// Plays one step, and goes on if that completes the move. `number` counts a later step from 1.
    fn playout_step(
        &mut self,
        game: Playout,
        (forms, fixed, number): (&[FormId], &[Value], Option<Value>),
        (none, finished): (LabelId, LabelId),
        paused: &[(FormId, LabelId)],
    ) -> Option<()> {
        self.flow.current?;
        let next_number = self.graph.with(Binary::Add, number.unwrap_or(self.graph.one), 1);
        let (before, mut last) = (self.planes(), None);
        self.draw(Draw {
            pool: game.pool,
            last_count: game.last_count,
            forms,
            fixed,
            rng: game.rng,
            none,
            finished,
            // A step that can't be illegal needs no look ahead: its own draw finds out.
            optional: number.is_some() && !self.fallible(forms[0]),
            drawn: &mut |this, drawn| {
                last = drawn.last;
                this.note_trying(game, drawn.action);
                number.map_or(Some(()), |number| this.limit_steps(number, drawn.form))
            },
            goes_on: &mut |this, next, fixed| {
                let label = paused.iter().find(|(form, _)| *form == next)?.1;
                let can = if this.fallible(next) {
                    this.can(next, fixed, next_number)?
                } else {
                    this.graph.one
                };
                this.goto_if(can, label, fixed)
            },
        })?;
        self.survey_move(&before, last);
        Some(())
    }

    /// Plays the steps after the first, in a loop over whichever form is next.
    fn later_steps(
        &mut self,
        game: Playout,
        paused: &[(FormId, LabelId)],
        (moved, finished): (LabelId, LabelId),
    ) -> Option<()> {
        // The form and the fixed parameters of every form lie side by side, in registers.
        let sorts = |this: &Self, form: FormId| {
            this.layout.fixed_sorts(this.rules, this.layout.forms[form])
        };
        let arguments = |this: &mut Self, form: FormId, fixed: &[Value]| {
            let mut values = vec![this.graph.word(form as i64)];
            for &(other, _) in paused {
                let unused =
                    |sort| if sort == Sort::Set { this.graph.none } else { this.graph.zero };
                match other == form {
                    true => values.extend(fixed),
                    false => values.extend(sorts(this, other).into_iter().map(unused)),
                }
            }
            this.work += values.len();
            values
        };
        let start = self.label_like(moved);
        for &(form, label) in paused {
            if let Some(fixed) = self.land(label) {
                let values = arguments(self, form, &fixed);
                self.goto::<()>(start, &values);
            }
        }
        let values = self.land(start)?;
        let first = self.env.len();
        let all_sorts: Vec<Sort> = paused.iter().flat_map(|&(form, _)| sorts(self, form)).collect();
        for (sort, value) in [Sort::COUNT].into_iter().chain(all_sorts).zip(values) {
            self.register(sort, value);
        }
        let two = self.graph.word(2);
        let number = self.register(Sort::COUNT, two);
        let again = Some(AGAIN).filter(|_| self.plays_again());
        let slots: Vec<usize> =
            self.changing(game).into_iter().chain(again).chain(first..=number).collect();
        let forms: Vec<FormId> = paused.iter().map(|&(form, _)| form).collect();
        let repeats = forms.iter().any(|&form| !self.next_forms(form).is_empty());
        let head = if repeats { Some(self.enter_loop(&slots)?) } else { None };
        self.note_played(game);

        let again: Vec<(FormId, LabelId)> =
            forms.iter().map(|&form| (form, self.label())).collect();
        self.switch(self.env[first], &forms, &mut |this, form| {
            let earlier = forms.iter().take_while(|&&other| other != form);
            let at = first + 1 + earlier.map(|&other| sorts(this, other).len()).sum::<usize>();
            let fixed = this.env[at..at + sorts(this, form).len()].to_vec();
            // The look ahead has found a legal action, so `none` is never reached.
            this.playout_step(
                game,
                (&[form], &fixed, Some(this.env[number])),
                (moved, finished),
                &again,
            );
            this.goto(moved, &[])
        });
        for (form, label) in again {
            if let (Some(fixed), Some(head)) = (self.land(label), &head) {
                let values = arguments(self, form, &fixed);
                self.env[first..number].copy_from_slice(&values);
                self.increase(number, self.graph.one);
                self.repeat::<()>(head);
            }
        }
        None
    }

    fn note_trying(&mut self, game: Playout, action: Value) {
        if game.logs {
            let played = self.load(Sort::COUNT, Address::at(game.report, report::PLAYED));
            let at = self.graph.with(Binary::Min, played, report::LOG_LENGTH as i64 - 1);
            let action = match self.me {
                Player::First => action,
                Player::Second => self.graph.with(Binary::Or, action, report::SECOND as i64),
            };
            self.flow.push(Inst::Store(Address::indexed(game.report, at, report::LOG), action));
            self.store(game.report, report::TRYING, self.graph.one);
        }
    }

    /// Notes that the action being tried, if there is one, was legal.
    fn note_played(&mut self, game: Playout) {
        if game.logs {
            let trying = self.load(Sort::BOOL, Address::at(game.report, report::TRYING));
            self.add_to(Address::at(game.report, report::PLAYED), trying);
            self.store(game.report, report::TRYING, self.graph.zero);
        }
    }
}
