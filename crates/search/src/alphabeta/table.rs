//! The transposition table.

use plyground_core::mix;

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
    /// The index of the best candidate.
    pub best: Option<usize>,
}

/// A record that was found, and how far it can be trusted.
pub(crate) struct Hit {
    pub record: Record,
    /// Both halves of the key match.
    pub certain: bool,
    /// It was stored in the present pass.
    pub fresh: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    /// A payoff, or an estimate if `distance` is `NONE`.
    value: i64,
    /// Moves from this position to the end of the game.
    distance: u16,
    depth: u16,
    best: u16,
    pass: u8,
    /// 0 in an empty entry.
    flags: u8,
}

const NONE: u16 = u16::MAX;
const LOWER: u8 = 1;
const UPPER: u8 = 2;
const AT_LEAST: u8 = 4;
const AT_MOST: u8 = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

const _: () = assert!(size_of::<Bucket>() == 128);

/// A table that grows with use, by linear hashing: one bucket is split at a time. So a small search
/// touches little memory, and a large one never pauses to clear or move it.
#[derive(Default)]
pub(crate) struct Table {
    buckets: Vec<Bucket>,
    /// The limit that `buckets` was reserved for.
    bytes: usize,
    /// Entries added, which pace the growth.
    added: usize,
    pass: u8,
}

impl Table {
    /// Sets the most memory that the table may take. A change empties it.
    pub fn limit(&mut self, bytes: usize) {
        if bytes != self.bytes {
            *self = Table { bytes, ..Table::default() };
            self.buckets = crate::memory::reserve(bytes);
            self.buckets.resize(self.buckets.capacity().min(64), Bucket::default());
        }
    }

    /// Makes every entry one pass older.
    pub fn begin_pass(&mut self) {
        self.pass = self.pass.wrapping_add(1);
    }

    /// The bucket of a hash; out of range only in a table without buckets.
    #[inline]
    fn index(&self, hash: u64) -> usize {
        let mask = self.buckets.len().next_power_of_two() - 1;
        let index = mix(hash, 0x9e37_79b9_7f4a_7c15) as usize & mask;
        if index < self.buckets.len() { index } else { index & (mask >> 1) }
    }

    /// Looks up a position that is `ply` moves from the root.
    #[inline]
    pub fn get(&self, key: Key, ply: u32) -> Option<Hit> {
        let Bucket(entries) = self.buckets.get(self.index(key.hash))?;
        let entry = entries.iter().find(|entry| entry.key.hash == key.hash && entry.flags != 0)?;
        let has = |flag| entry.flags & flag != 0;
        let score = match entry.distance {
            NONE => Score::estimate(entry.value),
            distance => Score::ending(entry.value, ply + u32::from(distance)),
        };
        let record = Record {
            verdict: Verdict { score, at_least: has(AT_LEAST), at_most: has(AT_MOST) },
            is_lower: has(LOWER),
            is_upper: has(UPPER),
            depth: entry.depth.into(),
            best: (entry.best != NONE).then_some(entry.best.into()),
        };
        Some(Hit { record, certain: entry.key == key, fresh: entry.pass == self.pass })
    }

    /// Stores a record in place of the position's last, or else of the shallowest and oldest.
    #[inline]
    pub fn put(&mut self, key: Key, ply: u32, record: Record) {
        let Verdict { score, at_least, at_most } = record.verdict;
        let (value, distance) = match score.end_ply().map(|end| end - ply) {
            None => (score.as_estimate(), NONE),
            Some(distance) if distance < NONE.into() => (score.payoff(), distance as u16),
            Some(_) => return,
        };
        let (index, pass) = (self.index(key.hash), self.pass);
        let Some(Bucket(entries)) = self.buckets.get_mut(index) else { return };
        let keep = |entry: &Entry| match entry.flags {
            0 => i32::MIN + 1,
            _ if entry.key.hash == key.hash => i32::MIN,
            _ => i32::from(entry.depth) - i32::from(pass.wrapping_sub(entry.pass)),
        };
        let Some(entry) = entries.iter_mut().min_by_key(|entry| keep(entry)) else { return };
        let is_new = keep(entry) != i32::MIN;
        let flag = |set: bool, flag: u8| u8::from(set) * flag;
        *entry = Entry {
            key,
            value,
            distance,
            depth: record.depth.min(NONE.into()) as u16,
            best: record.best.and_then(|best| best.try_into().ok()).unwrap_or(NONE),
            pass,
            flags: flag(record.is_lower, LOWER)
                | flag(record.is_upper, UPPER)
                | flag(at_least, AT_LEAST)
                | flag(at_most, AT_MOST),
        };
        self.added += usize::from(is_new);
        // Buckets that wait to be split hold twice the average, so keep the average low.
        if 2 * self.added > 3 * self.buckets.len() && self.buckets.len() < self.buckets.capacity() {
            self.split();
        }
    }

    /// Adds a bucket, and moves there the entries that now belong to it.
    fn split(&mut self) {
        let new = self.buckets.len();
        let old = new - (1 << new.ilog2());
        self.buckets.push(Bucket::default());
        for slot in 0..self.buckets[old].0.len() {
            let entry = self.buckets[old].0[slot];
            if self.index(entry.key.hash) == new {
                self.buckets[new].0[slot] = std::mem::take(&mut self.buckets[old].0[slot]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plyground_core::hash_of;

    fn key(n: u64) -> Key {
        Key { hash: hash_of(&n), check: n }
    }

    fn record(score: Score) -> Record {
        let verdict = Verdict { score, at_least: true, at_most: false };
        Record { verdict, is_lower: true, is_upper: false, depth: 3, best: Some(7) }
    }

    #[test]
    fn grows_with_use_and_keeps_to_its_limit() {
        for (bytes, least_kept) in [(0, 0), (1000, 20), (100_000, 3000), (1 << 28, 18_000)] {
            let mut table = Table::default();
            table.limit(bytes);
            (0..20_000).for_each(|n| table.put(key(n), 0, record(Score::estimate(n as i64))));
            let kept = (0..20_000).filter_map(|n| Some((n, table.get(key(n), 0)?)));
            let right =
                |(n, hit): &(u64, Hit)| assert_eq!(hit.record, record(Score::estimate(*n as i64)));
            assert!(kept.inspect(right).count() >= least_kept, "{bytes} bytes");
            assert!(size_of_val(&table.buckets[..]) <= bytes.min(2 << 20));
        }
    }

    #[test]
    fn a_win_keeps_its_distance_and_needs_the_whole_key() {
        let mut table = Table::default();
        table.limit(4096);
        table.put(key(1), 4, record(Score::ending(-9, 10)));
        let hit = table.get(key(1), 1).unwrap();
        assert!(hit.certain && hit.record == record(Score::ending(-9, 7)));
        assert!(!table.get(Key { check: 2, ..key(1) }, 1).unwrap().certain);
    }
}
