//! What has been proved, shared among threads without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyground_core::Payoff;

use super::key::Key;

/// A proved bound on the payoff of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof {
    pub payoff: Payoff,
    /// It is reached within this many moves.
    pub moves: u32,
}

/// What is known of one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Record {
    pub at_least: Option<Proof>,
    pub at_most: Option<Proof>,
    /// The candidate to try first.
    pub best: Option<usize>,
    /// The aim with this number can't be forced within this many moves.
    pub failure: Option<(u8, u32)>,
    /// The logarithm of the work that the record saves.
    pub worth: u8,
}

/// How many aims can have a number.
pub(super) const AIMS: u8 = 15;
const MOVES: u64 = (1 << 14) - 1;
const BEST: u64 = (1 << 13) - 1;

impl Record {
    /// Each word holds a proof in 46 bits and 18 bits of hints, and is true without the other.
    #[inline]
    fn pack(&self) -> [u64; 2] {
        // A payoff beyond 32 bits is left out.
        let proof = |proof: Option<Proof>| match proof {
            Some(Proof { payoff, moves }) if i32::try_from(payoff).is_ok() => {
                u64::from(payoff as u32) | u64::from(moves + 1) << 32
            }
            _ => 0,
        };
        let best = self.best.map_or(0, |best| best as u64 + 1);
        let hints = u64::from(self.worth.min(31)) | if best > BEST { 0 } else { best << 5 };
        let failure =
            self.failure.map_or(0, |(id, moves)| u64::from(id + 1) | u64::from(moves) << 4);
        [proof(self.at_least) | hints << 46, proof(self.at_most) | failure << 46]
    }

    #[inline]
    fn unpack([first, second]: [u64; 2]) -> Record {
        let proof = |word: u64| {
            let moves = (word >> 32 & MOVES).checked_sub(1)? as u32;
            Some(Proof { payoff: (word as i32).into(), moves })
        };
        let id = (second >> 46 & 15).checked_sub(1);
        Record {
            at_least: proof(first),
            at_most: proof(second),
            best: ((first >> 51) as usize).checked_sub(1),
            failure: id.map(|id| (id as u8, (second >> 50) as u32)),
            worth: (first >> 46 & 31) as u8,
        }
    }
}

/// Two words of a record, each followed by its exclusive-or with half of the key. A word that two
/// threads wrote at once no longer matches its half.
#[derive(Default)]
struct Entry([AtomicU64; 4]);

impl Entry {
    #[inline]
    fn read(&self) -> (Key, [u64; 2]) {
        let [first, state, second, whole] = [0, 1, 2, 3].map(|at| self.0[at].load(Relaxed));
        (Key { state: state ^ first, whole: whole ^ second }, [first, second])
    }

    #[inline]
    fn write(&self, key: Key, [first, second]: [u64; 2]) {
        let words = [first, key.state ^ first, second, key.whole ^ second];
        self.0.iter().zip(words).for_each(|(place, word)| place.store(word, Relaxed));
    }
}

/// The first entry keeps the record that saves most work, and the second the newest.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Entry; 2]);

/// It starts small, so that a small problem touches little memory, and grows between searches.
pub(super) struct Table {
    buckets: Vec<Bucket>,
    /// One less than the least power of two that counts the buckets.
    mask: usize,
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        Table { buckets: crate::memory::reserve(bytes), mask: 0 }
    }

    /// Makes room for this many records, as far as memory and `go_on` allow.
    pub fn grow(&mut self, records: u64, go_on: impl Fn() -> bool) {
        let wanted =
            usize::try_from(records / 2).unwrap_or(usize::MAX).min(self.buckets.capacity());
        while self.buckets.len() < wanted && go_on() {
            let new = self.buckets.len();
            self.buckets.push(Bucket::default());
            self.mask = (new + 1).next_power_of_two() - 1;
            let old = &self.buckets[new & (self.mask >> 1)];
            for (from, to) in old.0.iter().zip(&self.buckets[new].0) {
                let (key, words) = from.read();
                if key.state as usize & self.mask == new {
                    from.write(Key { state: 0, whole: 0 }, [0, 0]);
                    to.write(key, words);
                }
            }
        }
    }

    /// Frees the numbers of the aims, unless `go_on` says that the table is no longer needed.
    pub fn forget_failures(&mut self, go_on: impl Fn() -> bool) {
        for entry in self.buckets.iter().take_while(|_| go_on()).flat_map(|bucket| &bucket.0) {
            let (key, words) = entry.read();
            entry.write(key, Record { failure: None, ..Record::unpack(words) }.pack());
        }
    }

    #[inline]
    fn bucket(&self, key: Key) -> Option<&Bucket> {
        let index = key.state as usize & self.mask;
        self.buckets.get(if index < self.buckets.len() { index } else { index & (self.mask >> 1) })
    }

    /// Asks the processor to fetch a key's bucket, which is about to be read.
    #[inline]
    pub fn expect(&self, key: Key) {
        if let Some(bucket) = self.bucket(key) {
            crate::memory::prefetch(bucket);
        }
    }

    /// What is known of a position. After another history, that is only a move to try, and a
    /// failure of the `borrowed` aim.
    #[inline(always)]
    pub fn get(&self, key: Key, borrowed: Option<u8>) -> Record {
        let mut hint = Record::default();
        for entry in self.bucket(key).iter().flat_map(|bucket| &bucket.0) {
            match entry.read() {
                (found, words) if found == key => return Record::unpack(words),
                (found, words) if found.state == key.state => {
                    let Record { best, failure, .. } = Record::unpack(words);
                    hint.best = best.or(hint.best);
                    hint.failure =
                        hint.failure.max(failure.filter(|&(aim, _)| Some(aim) == borrowed));
                }
                _ => {}
            }
        }
        hint
    }

    #[inline]
    pub fn put(&self, key: Key, record: &Record) {
        let Some(Bucket([kept, newest])) = self.bucket(key) else { return };
        let (old_key, old) = kept.read();
        if old_key == key {
            kept.write(key, record.pack());
        } else if record.worth >= Record::unpack(old).worth {
            newest.write(old_key, old);
            kept.write(key, record.pack());
        } else {
            newest.write(key, record.pack());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(n: u64) -> Record {
        Record {
            at_least: (n % 3 != 1).then_some(Proof { payoff: -(n as i64), moves: 10_000 }),
            at_most: (n % 5 != 1).then_some(Proof { payoff: i32::MAX.into(), moves: 0 }),
            best: (n % 7 != 1).then_some(n as usize % 8000),
            failure: (n % 11 != 1).then_some((n as u8 % AIMS, 10_000)),
            worth: n as u8 % 32,
        }
    }

    #[test]
    fn keeps_its_records_as_it_grows_up_to_its_limit() {
        for (bytes, least_kept) in [(0, 0), (1000, 20), (100_000, 2500), (1 << 24, 18_000)] {
            let mut table = Table::new(bytes);
            for n in 0..20_000 {
                table.grow(8 * n + 2, || true);
                table.put(Key::new(&n, 0), &record(n));
            }
            let found = (0..20_000).map(|n| (table.get(Key::new(&n, 0), None), record(n)));
            let kept = found.filter(|(found, _)| *found != Record::default());
            assert!(kept.inspect(|(found, put)| assert_eq!(found, put)).count() >= least_kept);
            assert!(size_of_val(&table.buckets[..]) <= bytes);
        }
    }

    #[test]
    fn another_history_or_a_huge_payoff_leaves_only_the_move() {
        let mut table = Table::new(4096);
        table.grow(100, || true);
        let only_move = Record { best: Some(2), ..Record::default() };
        table.put(Key::new(&1, 5), &record(2));
        assert_eq!(table.get(Key::new(&1, 6), None), only_move);
        let huge = Some(Proof { payoff: 1 << 31, moves: 3 });
        table.put(Key::new(&2, 0), &Record { at_least: huge, at_most: huge, ..only_move });
        assert_eq!(table.get(Key::new(&2, 0), None), only_move);
    }

    #[test]
    fn threads_that_write_one_entry_never_mix_their_records() {
        let mut table = Table::new(64);
        table.grow(2, || true);
        std::thread::scope(|scope| {
            for first in 1..3 {
                let table = &table;
                scope.spawn(move || {
                    for n in (first..400_000_u64).map(|n| 1 + n % 4) {
                        table.put(Key::new(&n, 0), &record(n));
                        let found = table.get(Key::new(&(5 - n), 0), None);
                        assert!(found.at_least.is_none() || found == record(5 - n));
                    }
                });
            }
        });
    }
}
