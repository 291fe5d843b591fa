//! Counts of work.

/// What a search has done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    /// Actions played, and those of them that ended no move.
    pub work: u64,
    pub steps: u64,
    /// Records put in the table.
    pub records: u64,
    /// Games that reached the horizon, and those that ended on it.
    pub cut_short: u64,
    pub ended: u64,
}

impl Effort {
    /// Positions visited between moves.
    pub fn nodes(&self) -> u64 {
        self.work - self.steps
    }

    pub fn since(self, before: Effort) -> Effort {
        Effort {
            work: self.work - before.work,
            steps: self.steps - before.steps,
            records: self.records - before.records,
            cut_short: self.cut_short - before.cut_short,
            ended: self.ended - before.ended,
        }
    }
}

impl std::ops::AddAssign for Effort {
    fn add_assign(&mut self, more: Effort) {
        self.work += more.work;
        self.steps += more.steps;
        self.records += more.records;
        self.cut_short += more.cut_short;
        self.ended += more.ended;
    }
}
