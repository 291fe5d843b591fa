const BUCKETS: usize = 1 << 12;

/// The keys of the positions so far, with looking up and taking back in constant time.
///
/// It is a stack whose entries are also chained by bucket, newest first. A game that gives no keys
/// never allocates here.
#[derive(Clone, Debug, Default)]
pub struct History {
    entries: Vec<Entry>,
    /// For each bucket, its newest entry counted from 1, or 0.
    newest: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u64,
    /// The entry before it in its bucket, counted from 1, or 0.
    older: u32,
}

/// A point in a [`History`] to go back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(usize);

impl History {
    /// How many positions so far had this repetition key or board key.
    #[inline]
    pub fn count(&self, key: u64) -> usize {
        self.chain(key).filter(|&other| other == key).count()
    }

    /// The keys in the bucket of this one, newest first.
    #[inline]
    fn chain(&self, key: u64) -> impl Iterator<Item = u64> {
        let mut link = self.newest.get(key as usize % BUCKETS).copied().unwrap_or(0);
        std::iter::from_fn(move || {
            let entry = self.entries.get((link as usize).wrapping_sub(1))?;
            link = entry.older;
            Some(entry.key)
        })
    }

    /// Whether a board key differs from the current position's and yet has occurred: the test for
    /// positional superko.
    #[inline]
    pub fn returns_to(&self, board_key: u64) -> bool {
        // Counting would be slow after thousands of passes.
        self.chain(board_key).any(|key| key == board_key)
            && self.entries.last().is_some_and(|last| last.key != board_key)
    }

    /// The keys so far, oldest first.
    #[inline]
    #[doc(hidden)]
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.entries.iter().map(|entry| entry.key)
    }

    /// Whether no key has been noted, as in every game without rules on repetition.
    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Notes a position by the keys that its game gives.
    #[inline]
    #[doc(hidden)]
    pub fn push(&mut self, repetition_key: Option<u64>, board_key: Option<u64>) {
        // The board key goes last, where `returns_to` looks for it.
        if let Some(key) = repetition_key {
            self.push_key(key);
        }
        if let Some(key) = board_key {
            self.push_key(key);
        }
    }

    #[inline]
    fn push_key(&mut self, key: u64) {
        if self.newest.is_empty() {
            self.newest = vec![0; BUCKETS];
        }
        let newest = &mut self.newest[key as usize % BUCKETS];
        self.entries.push(Entry { key, older: *newest });
        *newest = self.entries.len() as u32;
    }

    /// The present, to go back to with [`History::rewind`].
    #[inline]
    #[doc(hidden)]
    pub fn mark(&self) -> Mark {
        Mark(self.entries.len())
    }

    /// A hash of the keys noted since `mark`, or of all without one. It ignores their order, and the
    /// digests of the parts of a history add up, wrapping, to that of the whole.
    #[inline]
    #[doc(hidden)]
    pub fn digest(&self, since: Option<Mark>) -> u64 {
        let entries = self.entries.iter().skip(since.map_or(0, |mark| mark.0));
        entries.fold(0, |sum, entry| sum.wrapping_add(crate::hash_of(&entry.key)))
    }

    /// Forgets everything since `mark`.
    #[inline]
    #[doc(hidden)]
    pub fn rewind(&mut self, mark: Mark) {
        for entry in self.entries.iter().skip(mark.0).rev() {
            self.newest[entry.key as usize % BUCKETS] = entry.older;
        }
        self.entries.truncate(mark.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn counts_like_a_plain_list() {
        let (mut history, mut plain, mut marks) = (History::default(), Vec::new(), Vec::new());
        let mut rng = Rng::new(1);
        for _ in 0..5000 {
            // Few keys in few buckets, so that chains are long and mixed.
            let key = rng.below(3) + rng.below(5) * BUCKETS as u64;
            if rng.below(8) > 0 || plain.is_empty() {
                marks.push(history.mark());
                history.push(None, Some(key));
                plain.push(key);
            } else {
                let keep = plain.len().saturating_sub(1 + rng.below(12) as usize);
                history.rewind(marks[keep]);
                marks.truncate(keep);
                plain.truncate(keep);
            }
            let key = rng.below(3) + rng.below(5) * BUCKETS as u64;
            assert_eq!(history.count(key), plain.iter().filter(|&&k| k == key).count());
            assert_eq!(history.returns_to(key), plain.contains(&key) && plain.last() != Some(&key));
        }
    }
}
