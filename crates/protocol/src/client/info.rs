//! What a UCI engine says while it thinks.

use std::collections::BTreeMap;
use std::time::Duration;

use plyground_core::{Fault, Game, Line, Move, MoveError};

use super::{Choice, Claim, Variation};

/// The words that can end a `pv`.
const FIELDS: &str = "depth seldepth time nodes multipv score currmove currmovenumber hashfull \
                      nps tbhits sbhits cpuload string refutation currline wdl";

/// The latest of each kind of news.
#[derive(Default)]
pub struct News {
    depth: Option<u32>,
    nodes: Option<u64>,
    /// By `multipv`. Nothing in them has been checked, and their lines may be empty.
    variations: BTreeMap<usize, Variation>,
}

impl News {
    /// Takes in the words after `info`, and says whether they give a new best line. Only the best
    /// `rank` lines are kept.
    pub fn read<'w>(&mut self, words: impl Iterator<Item = &'w str>, rank: usize) -> bool {
        let mut words = words.take_while(|&word| word != "string").peekable();
        let (mut depth, mut place, mut claim, mut bound) = (None, 1, None, false);
        let mut line = Vec::new();
        while let Some(word) = words.next() {
            let next = words.peek().copied().unwrap_or("");
            match word {
                "depth" => depth = next.parse().ok(),
                "nodes" => self.nodes = next.parse().ok().or(self.nodes),
                "multipv" => place = next.parse().unwrap_or(1).max(1),
                "cp" => claim = next.parse().ok().map(Claim::Estimate),
                "mate" => claim = next.parse().ok().map(Claim::Mate),
                "lowerbound" | "upperbound" => bound = true,
                "pv" => {
                    let is_move = |word: &&str| !FIELDS.split(' ').any(|field| field == *word);
                    line.extend(std::iter::from_fn(|| words.next_if(is_move)).map(String::from));
                }
                _ => {}
            }
        }
        if place > rank.max(1) || (claim.is_none() && line.is_empty()) {
            self.depth = self.depth.or(depth);
            return false;
        }
        let known = self.variations.entry(place).or_insert(Variation { line: vec![], claim });
        // A bound from an unfinished pass says less of the same move than the pass before.
        if bound && !known.line.is_empty() && (line.is_empty() || known.line[0] == line[0]) {
            return false;
        }
        let has_line = !line.is_empty();
        known.claim = claim.or(known.claim);
        if has_line {
            known.line = line;
        }
        if place == 1 {
            self.depth = depth.or(self.depth);
        }
        place == 1 && has_line
    }

    /// The first move of the best line.
    pub fn favourite(&self) -> Option<&str> {
        Some(self.variations.get(&1)?.line.first()?)
    }

    /// The news as the reasons for a move. An engine may play another than its favourite, and
    /// the score of that line is then not this move's.
    pub fn choice<G: Game>(
        &self,
        line: &Line<'_, G>,
        play: Move<G::Action>,
        spent: Duration,
        rank: usize,
    ) -> Result<Choice<G::Action>, Fault> {
        let mut choice =
            Choice { depth: self.depth, nodes: self.nodes, ..Choice::bare(play, spent) };
        for (&place, said) in &self.variations {
            let checked = Variation { line: legal_start(line, &said.line)?, claim: said.claim };
            let is_new =
                |first: &String| choice.variations.iter().all(|known| known.line[0] != *first);
            match checked.line.first() {
                None if place == 1 && said.line.is_empty() => {
                    choice.variations[0].claim = said.claim
                }
                Some(first) if is_new(first) => choice.variations.push(checked),
                Some(first)
                    if *first == choice.play.text && choice.variations[0].claim.is_none() =>
                {
                    choice.variations[0] = checked;
                }
                _ => {}
            }
        }
        choice.variations.truncate(rank.max(1));
        Ok(choice)
    }
}

/// Our texts of these moves, up to the first that is illegal.
fn legal_start<G: Game>(line: &Line<'_, G>, texts: &[String]) -> Result<Vec<String>, Fault> {
    let mut onward = line.onward();
    for text in texts {
        match onward.play_text(text) {
            Ok(()) => {}
            Err(MoveError::Fault(fault)) => return Err(line.trace(fault)),
            Err(_) => break,
        }
    }
    Ok(onward.moves().iter().map(|played| played.text.clone()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_finished_lines_replace_the_best() {
        let mut news = News::default();
        for (words, is_best) in [
            ("depth 3 pv e2e4 e7e5 score cp 20 nodes 50", true),
            ("depth 3 multipv 2 score mate -2 pv f2f3", false),
            ("depth 3 multipv 3 score cp 1 pv a2a3", false),
            ("depth 4 currmove d2d4 currmovenumber 2", false),
            ("depth 4 score cp 90 lowerbound nodes 70 pv e2e4", false),
            ("string depth 9 score cp 0 nodes 1 pv h2h4", false),
            ("depth x nodes -1 score cp", false),
        ] {
            assert_eq!(news.read(words.split(' '), 2), is_best, "{words}");
        }
        assert_eq!((news.depth, news.nodes), (Some(3), Some(70)));
        let kept: Vec<_> =
            news.variations.values().map(|it| (it.line.join(" "), it.claim)).collect();
        let best = ("e2e4 e7e5".into(), Some(Claim::Estimate(20)));
        assert_eq!(kept, [best, ("f2f3".into(), Some(Claim::Mate(-2)))]);
    }
}
