//! The transposition table, which threads share without locks.

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

use plyground_core::{hash_of, mix};

use crate::score::{Score, Verdict};

/// A position's name in the table.
///
/// A match of `hash` alone may be another position, or this one with another history: it is good
/// for hints. A proof needs both halves to match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Key {
    pub hash: u64,
    pub check: u64,
}

/// What a search of one position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub verdict: Verdict,
    /// The score at this depth is no less than the verdict's. With `is_upper`, it is equal.
    pub is_lower: bool,
    pub is_upper: bool,
    /// Whole moves searched.
    pub depth: u32,
    /// Whether some lines may have been searched less deeply, or left out.
    pub selective: bool,
    /// The index of the best candidate.
    pub best: Option<usize>,
}

/// A record that was found, and how far it can be trusted.
pub(crate) struct Hit {
    pub record: Record,
    /// Both halves of the key match, and the entry is whole.
    pub certain: bool,
    /// It was stored in the present pass.
    pub fresh: bool,
}

/// Four words, which are read and written one at a time:
///
/// ```text
/// 0  hash ^ value ^ facts
/// 1  check ^ hash_of(value, facts)
/// 2  value: a payoff, or an estimate if the distance is NONE
/// 3  facts: distance:16 | depth:16 | best:16 | pass:8 | flags:8, and 0 in an empty entry
/// ```
///
/// Racing writers can leave words of different records. Both halves of the key are sealed with the
/// contents, so such an entry matches a key no more readily than that of another position does.
#[derive(Clone, Copy, Default)]
struct Entry([u64; 4]);

type Slot = [AtomicU64; 4];

const NONE: u16 = u16::MAX;
const LOWER: u8 = 1;
const UPPER: u8 = 2;
const AT_LEAST: u8 = 4;
const AT_MOST: u8 = 8;
const SELECTIVE: u8 = 16;

impl Entry {
    #[inline]
    fn seal(key: Key, value: u64, facts: u64) -> Entry {
        Entry([key.hash ^ value ^ facts, key.check ^ hash_of(&(value, facts)), value, facts])
    }

    #[inline]
    fn read(slot: &Slot) -> Entry {
        Entry(slot.each_ref().map(|word| word.load(Relaxed)))
    }

    #[inline]
    fn write(self, slot: &Slot) {
        slot.iter().zip(self.0).for_each(|(word, new)| word.store(new, Relaxed));
    }

    #[inline]
    fn hash(self) -> Option<u64> {
        let [sealed, _, value, facts] = self.0;
        (facts != 0).then_some(sealed ^ value ^ facts)
    }

    #[inline]
    fn depth(self) -> u16 {
        (self.0[3] >> 32) as u16
    }

    #[inline]
    fn pass(self) -> u8 {
        (self.0[3] >> 8) as u8
    }
}

const SLOTS: usize = 4;
const WORDS: usize = 4 * SLOTS;
const BUCKET_BYTES: usize = 8 * WORDS;
const FIRST_BUCKETS: usize = 64;

/// A table that grows with use, by linear hashing: a few buckets are split at a time. So a small
/// search touches little memory, and a large one never pauses to clear or move it.
///
/// A write that races with a split may be lost, which costs only its search.
#[derive(Default)]
pub(crate) struct Table {
    /// The system provides these zeroed pages as they are first used.
    words: Box<[AtomicU64]>,
    /// Where the buckets start, so that each is two whole cache lines.
    start: usize,
    capacity: usize,
    /// The buckets in use.
    used: AtomicUsize,
    /// The limit that `words` was made for.
    bytes: usize,
    pass: AtomicU8,
}

impl Table {
    /// Sets the most memory that the table may take. A change empties it.
    pub fn limit(&mut self, bytes: usize) {
        if bytes == self.bytes {
            return;
        }
        *self = Table { bytes, ..Table::default() };
        let mut count = bytes / 8;
        self.words = loop {
            match bytemuck::try_zeroed_slice_box(count) {
                Ok(words) => break words,
                Err(()) => count /= 2,
            }
        };
        crate::memory::use_huge_pages(&mut self.words);
        // Leaving a bucket's room for this, used or not, keeps the capacity the same in every run.
        self.start = (self.words.as_ptr().addr().wrapping_neg() % BUCKET_BYTES / 8).min(count);
        self.capacity = (count / WORDS).saturating_sub(1);
        self.used = self.capacity.min(FIRST_BUCKETS).into();
    }

    /// Makes every entry one pass older.
    pub fn begin_pass(&self) {
        self.pass.fetch_add(1, Relaxed);
    }

    #[inline]
    fn bucket(&self, index: usize) -> &[Slot] {
        self.words[self.start + index * WORDS..][..WORDS].as_chunks().0
    }

    #[inline]
    fn bucket_of(&self, hash: u64) -> Option<&[Slot]> {
        let used = self.used.load(Relaxed);
        (used > 0).then(|| self.bucket(index(hash, used)))
    }

    /// Looks up a position that is `ply` moves from the root.
    #[inline]
    pub fn get(&self, key: Key, ply: u32) -> Option<Hit> {
        let mut entries = self.bucket_of(key.hash)?.iter().map(Entry::read);
        let entry = entries.find(|entry| entry.hash() == Some(key.hash))?;
        let [.., value, facts] = entry.0;
        let (has, best) = (|flag| facts as u8 & flag != 0, (facts >> 16) as u16);
        let score = match (facts >> 48) as u16 {
            NONE => Score::estimate(value as i64),
            distance => Score::ending(value as i64, ply + u32::from(distance)),
        };
        let record = Record {
            verdict: Verdict { score, at_least: has(AT_LEAST), at_most: has(AT_MOST) },
            is_lower: has(LOWER),
            is_upper: has(UPPER),
            depth: entry.depth().into(),
            selective: has(SELECTIVE),
            best: (best != NONE).then_some(best.into()),
        };
        let certain = Entry::seal(key, value, facts).0[1] == entry.0[1];
        Some(Hit { record, certain, fresh: entry.pass() == self.pass.load(Relaxed) })
    }

    /// Stores a record in place of the position's last, or else of the shallowest and oldest.
    /// `added` is the calling thread's count of new entries, which paces the growth.
    #[inline]
    pub fn put(&self, key: Key, ply: u32, record: Record, added: &mut usize) {
        let Verdict { score, at_least, at_most } = record.verdict;
        let (value, distance) = match score.end_ply().map(|end| end - ply) {
            None => (score.as_estimate(), NONE),
            Some(distance) if distance < NONE.into() => (score.payoff(), distance as u16),
            Some(_) => return,
        };
        let pass = self.pass.load(Relaxed);
        let keep = |entry: Entry| match entry.hash() {
            Some(hash) if hash == key.hash => i32::MIN,
            Some(_) => i32::from(entry.depth()) - i32::from(pass.wrapping_sub(entry.pass())),
            None => i32::MIN + 1,
        };
        let slots = self.bucket_of(key.hash).unwrap_or_default().iter();
        let worths = slots.map(|slot| (keep(Entry::read(slot)), slot));
        let Some((worth, slot)) = worths.min_by_key(|&(worth, _)| worth) else { return };

        let flag = |set: bool, flag: u8| u8::from(set) * flag;
        let flags = flag(record.is_lower, LOWER)
            | flag(record.is_upper, UPPER)
            | flag(at_least, AT_LEAST)
            | flag(at_most, AT_MOST)
            | flag(record.selective, SELECTIVE);
        let facts = [
            distance,
            record.depth.min(NONE.into()) as u16,
            record.best.and_then(|best| best.try_into().ok()).unwrap_or(NONE),
            u16::from_be_bytes([pass, flags]),
        ];
        let facts = facts.iter().fold(0, |word, &field| word << 16 | u64::from(field));
        Entry::seal(key, value as u64, facts).write(slot);

        *added += usize::from(worth != i32::MIN);
        let used = self.used.load(Relaxed);
        // Buckets that wait to be split hold twice the average, so keep the average low.
        let batch = (used / 64).clamp(8, 512);
        if 2 * *added >= 3 * batch {
            *added = 0;
            self.grow(used, (used + batch).min(self.capacity));
        }
    }

    /// Adds buckets, and moves there the entries that now belong to them.
    #[cold]
    fn grow(&self, from: usize, to: usize) {
        if from == to || self.used.compare_exchange(from, to, Relaxed, Relaxed).is_err() {
            return;
        }
        for new in from..to {
            let old = new - (1 << new.ilog2());
            for (source, target) in self.bucket(old).iter().zip(self.bucket(new)) {
                let entry = Entry::read(source);
                if entry.hash().is_some_and(|hash| index(hash, new + 1) == new) {
                    entry.write(target);
                    Entry::default().write(source);
                }
            }
        }
    }
}

/// The bucket of a hash, among `used` of them.
#[inline]
fn index(hash: u64, used: usize) -> usize {
    let mask = used.next_power_of_two() - 1;
    let index = mix(hash, 0x9e37_79b9_7f4a_7c15) as usize & mask;
    if index < used { index } else { index & (mask >> 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(n: u64) -> Key {
        Key { hash: hash_of(&n), check: n }
    }

    fn record(score: Score) -> Record {
        let verdict = Verdict { score, at_least: true, at_most: false };
        Record {
            verdict,
            is_lower: true,
            is_upper: false,
            depth: 3,
            selective: true,
            best: Some(7),
        }
    }

    fn table(bytes: usize) -> Table {
        let mut table = Table::default();
        table.limit(bytes);
        table
    }

    #[test]
    fn grows_with_use_and_keeps_to_its_limit() {
        for (bytes, least_kept) in [(0, 0), (1000, 20), (100_000, 3000), (1 << 28, 18_000)] {
            let (table, added) = (table(bytes), &mut 0);
            (0..20_000)
                .for_each(|n| table.put(key(n), 0, record(Score::estimate(n as i64)), added));
            let kept = (0..20_000).filter_map(|n| Some((n, table.get(key(n), 0)?)));
            let right =
                |(n, hit): &(u64, Hit)| assert_eq!(hit.record, record(Score::estimate(*n as i64)));
            assert!(kept.inspect(right).count() >= least_kept, "{bytes} bytes");
            assert!(size_of_val(&table.words[..]) <= bytes);
            assert!(table.used.into_inner() * BUCKET_BYTES <= 2 << 20);
        }
    }

    #[test]
    fn a_win_keeps_its_distance_and_needs_the_whole_key() {
        let table = table(4096);
        table.put(key(1), 4, record(Score::ending(-9, 10)), &mut 0);
        let hit = table.get(key(1), 1).unwrap();
        assert!(hit.certain && hit.record == record(Score::ending(-9, 7)));
        assert!(!table.get(Key { check: 2, ..key(1) }, 1).unwrap().certain);
    }

    #[test]
    fn no_mixture_of_two_records_is_trusted() {
        let table = table(2 * BUCKET_BYTES);
        let records = [record(Score::ending(5, 2)), record(Score::ending(-9, 7))];
        let slot = &table.bucket(0)[0];
        let entries = records.map(|record| {
            table.put(key(1), 0, record, &mut 0);
            Entry::read(slot)
        });
        for choice in 0..16 {
            Entry(std::array::from_fn(|word| entries[choice >> word & 1].0[word])).write(slot);
            let trusted = table.get(key(1), 0).filter(|hit| hit.certain).map(|hit| hit.record);
            assert_eq!(trusted, (choice % 15 == 0).then_some(records[choice & 1]));
        }
    }
}
