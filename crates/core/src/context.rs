use crate::{Fault, Faulted, Game, History, Mark, Played, limits};

/// What a call of the rules needs besides the state: the history, the step budget and a place to
/// leave a fault. Each thread has its own.
#[derive(Clone, Debug)]
pub struct Context {
    history: History,
    step_budget: u64,
    fault: Option<Box<Fault>>,
}

impl Default for Context {
    fn default() -> Context {
        Context { history: History::default(), step_budget: limits::STEPS_PER_CALL, fault: None }
    }
}

impl Context {
    /// A context for a game that begins at `state`.
    pub fn starting_at<G: Game + ?Sized>(game: &G, state: &G::State) -> Context {
        let mut cx = Context::default();
        cx.enter(game, state);
        cx
    }

    /// The positions so far, the current one included.
    #[inline]
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The history, for a game that plays on by itself in [`Game::playouts`].
    #[inline]
    #[doc(hidden)]
    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// How many loop turns and calls one call of the rules may take.
    #[inline]
    pub fn step_budget(&self) -> u64 {
        self.step_budget
    }

    /// Changes the step budget.
    pub fn set_step_budget(&mut self, steps: u64) {
        self.step_budget = steps;
    }

    /// Notes that play has reached `state`. Call it after each legal action, before asking the
    /// game about the new state. States in mid-move leave no trace.
    #[inline]
    pub fn enter<G: Game + ?Sized>(&mut self, game: &G, state: &G::State) -> Mark {
        let mark = self.history.mark();
        if !game.mid_move(state) {
            self.history.push(game.repetition_key(state), game.board_key(state));
        }
        mark
    }

    /// Takes back the [`Context::enter`] that gave `mark`, and all later ones.
    #[inline]
    pub fn leave(&mut self, mark: Mark) {
        self.history.rewind(mark);
    }

    /// Leaves a fault, and gives the error to return.
    #[cold]
    pub fn fail(&mut self, fault: Fault) -> Faulted {
        self.fault = Some(Box::new(fault));
        Faulted(())
    }

    /// Takes the fault that `_proof` stands for.
    #[cold]
    pub fn take_fault(&mut self, _proof: Faulted) -> Fault {
        self.fault.take().map_or_else(|| Fault::new("the rules failed"), |fault| *fault)
    }

    /// Puts `action` of `from` before the trail of the waiting fault. Call it at each level on
    /// the way out, with `ends_move` false if the action left its player in mid-move.
    #[cold]
    #[doc(hidden)]
    pub fn blame<G: Game + ?Sized>(
        &mut self,
        proof: Faulted,
        game: &G,
        from: &G::State,
        action: G::Action,
        ends_move: bool,
    ) -> Faulted {
        let mut fault = self.take_fault(proof);
        // An action whose text fails too is left out: the first fault is the one to report.
        if let Ok(text) = game.action_text(from, action, self) {
            fault.prepend(&text, ends_move);
        }
        self.fail(fault)
    }

    /// Puts a run of actions from `from`, which the history must end with, before the trail of
    /// the waiting fault. The last action may be the one that failed.
    #[cold]
    pub fn blame_all<G: Game + ?Sized>(
        &mut self,
        proof: Faulted,
        game: &G,
        from: &G::State,
        actions: &[G::Action],
    ) -> Faulted {
        let (mut fault, mark) = (self.take_fault(proof), self.history.mark());
        let (mut here, mut next, mut trail) = (from.clone(), from.clone(), String::new());
        for &action in actions {
            let Ok(text) = game.action_text(&here, action, self) else { break };
            trail += &text;
            if game.play(&here, action, &mut next, self) != Ok(Played::Legal) {
                break;
            }
            std::mem::swap(&mut here, &mut next);
            self.enter(game, &here);
            if !game.mid_move(&here) {
                trail.push(' ');
            }
        }
        self.leave(mark);
        fault.prepend(trail.trim_end(), trail.ends_with(' '));
        self.fail(fault)
    }
}
