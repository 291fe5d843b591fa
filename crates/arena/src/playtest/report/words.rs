//! Findings in plain words. A claim is made only where the whole interval bears it out.

use super::numbers::{amount, counted, grouped, listed, mean, percent, share};
use crate::playtest::{End, Playtest, Proof, Reach, Sample, Tally};
use crate::stats::{Interval, elo};

/// A score that is surely within this of a half is even, and one surely beyond `LOPSIDED` isn't close.
const EVEN: f64 = 0.06;
const LOPSIDED: f64 = 0.2;
const OPENINGS_NAMED: usize = 3;
const MORE_TIME: &str = "Give the playtest more time, or try a smaller board.";

impl Playtest {
    /// The game's title, with the values of its options.
    pub fn title(&self) -> String {
        let options: Vec<_> =
            self.options.iter().map(|(name, it)| format!("{name}={it}")).collect();
        match options.is_empty() {
            true => self.info.title.clone(),
            false => format!("{} ({})", self.info.title, options.join(", ")),
        }
    }

    /// The main finding.
    pub fn verdict(&self) -> String {
        let (skilled, random) = (&self.skilled.tally, &self.random.tally);
        if self.random.tally.finished() > 0 && self.random.plies_at(1.0) == Some(0) {
            return "The game is over before its first move.".into();
        }
        let played = match () {
            () if skilled.finished() + skilled.count(End::Unfinished) > 0 => {
                format!("In skilled play {}.", self.leaning(skilled))
            }
            () if random.finished() + random.count(End::Unfinished) > 0 => {
                format!("No skilled game ended in time. In random play {}.", self.leaning(random))
            }
            () => "No game ended in time: the rules are very slow, or games don't end.".into(),
        };
        match &self.proof {
            Some(proof) if skilled.is_perfect() => format!("Solved: {}.", self.best_play(proof)),
            Some(proof) => format!("Solved: {}. {played}", self.best_play(proof)),
            None => played,
        }
    }

    /// The other findings, each with its heading.
    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let findings = [
            ("Skilled", self.results(&self.skilled)),
            ("Random", self.results(&self.random)),
            ("Length", self.length()),
            ("Choices", self.choices()),
            ("Thinking", self.thinking()),
            ("Openings", self.openings()),
            ("Rules", self.unused_rules()),
            ("Proof", self.solution()),
        ];
        findings.into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// How the findings were come by.
    pub fn effort(&self) -> String {
        let player = self.player().map(|player| format!(" The skilled player is {player}."));
        format!(
            "{} in {:.1} s.{} Ranges are 95% intervals.",
            counted(self.games(), "game"),
            self.seconds,
            player.unwrap_or_default()
        )
    }

    /// Whom some games favour, as a clause.
    pub(super) fn leaning(&self, tally: &Tally) -> String {
        let score = tally.score();
        let (side, score) = match score.value < 0.5 {
            true => (
                1,
                Interval { value: 1.0 - score.value, low: 1.0 - score.high, high: 1.0 - score.low },
            ),
            false => (0, score),
        };
        let (name, scored) = (&self.info.players[side], share(score));
        let (draws, unfinished) = (tally.share(End::Draw), tally.share(End::Unfinished));
        if unfinished.value > 0.5 {
            format!("{} of games don't end within the limit on moves", share(unfinished))
        } else if score.low > 0.5 {
            let size = match () {
                () if score.low > 0.5 + LOPSIDED => "a large",
                () if score.high < 0.5 + 2.0 * EVEN => "a small",
                () => "an",
            };
            format!("{name} has {size} advantage, with {scored} of the points")
        } else if draws.low > 0.5 {
            format!("most games are drawn: {}", share(draws))
        } else if score.high <= 0.5 + EVEN {
            format!("the game is close to even: {name} takes {scored} of the points")
        } else {
            format!(
                "no advantage was shown, but there may be one: {name} takes {scored} of the points"
            )
        }
    }

    pub(super) fn best_play(&self, proof: &Proof) -> String {
        let [first, second] = &self.info.players;
        let winner = if proof.end == End::First { first } else { second };
        match (proof.end, self.even_payoff.zip(proof.payoff)) {
            (End::Unfinished | End::CutOff, _) => "best play doesn't end".into(),
            (_, Some((even, payoff))) if even != 0.0 => {
                format!("with best play {first} gets {payoff} of {}", 2.0 * even)
            }
            (End::Draw, _) => "with best play the game is a draw".into(),
            (_, Some((_, payoff))) => format!("with best play {winner} wins by {}", payoff.abs()),
            (_, None) => format!("with best play {winner} always wins"),
        }
    }

    pub(super) fn results(&self, sample: &Sample) -> String {
        let (tally, [first, second]) = (&sample.tally, &self.info.players);
        if tally.games() == tally.count(End::CutOff) {
            return format!("No game ended in time. {MORE_TIME}");
        }
        let [wins, losses, draws] =
            [End::First, End::Second, End::Draw].map(|end| share(tally.share(end)));
        let mut text = format!(
            "{first} wins {wins}, {second} wins {losses}, and {draws} are draws, in {} ({} distinct).",
            counted(tally.games(), "game"),
            grouped(tally.distinct()),
        );
        if let (unfinished @ 1.., Some(longest)) =
            (tally.count(End::Unfinished), sample.plies_at(1.0))
        {
            let (games, moves) = (counted(unfinished, "game"), grouped(longest.into()));
            text += &format!(" {games} had not ended after {moves} moves.");
        }
        if let cut_off @ 1.. = tally.count(End::CutOff) {
            text += &format!(" Time cut off {}, which widens the ranges.", grouped(cut_off));
        }
        if let Some(payoff) = self.even_payoff.and(sample.mean_payoff()) {
            text += &format!(" The mean payoff for {first} is {}.", mean(payoff));
        }
        if tally.is_perfect() && sample.plies_at(1.0) > Some(0) {
            text += " No move gave away the result of best play.";
        }
        text
    }

    pub(super) fn length(&self) -> String {
        let clause = |(sample, sort): (&Sample, &str)| {
            let (plies, tally) = (sample.mean_plies()?, &sample.tally);
            let (short, long) = (sample.plies_at(0.1)?, sample.plies_at(0.9)?);
            let (short, long) = (grouped(short.into()), grouped(long.into()));
            Some(match () {
                () if tally.finished() < tally.games() => {
                    format!("{sort} games last at least {} moves on average.", amount(plies.value))
                }
                () if short == long => format!("{sort} games last {} moves.", mean(plies)),
                () => format!("{sort} games last {} moves, mostly {short} to {long}.", mean(plies)),
            })
        };
        sentences([(&self.skilled, "Skilled"), (&self.random, "Random")].map(clause))
    }

    pub(super) fn choices(&self) -> String {
        let (sample, sort) = self.watched();
        let Some(choices) = sample.mean_choices() else { return String::new() };
        format!(
            "In {sort} play a player has {} legal moves on average: {} at the start, and {} at the most.",
            amount(choices),
            amount(sample.choices_by_move()[0]),
            grouped(sample.most_choices.into()),
        )
    }

    /// The skilled games or, if none of them got anywhere, the random ones that were watched.
    pub(super) fn watched(&self) -> (&Sample, &'static str) {
        let tally = &self.skilled.tally;
        match tally.games() > tally.count(End::CutOff) {
            true => (&self.skilled, "skilled"),
            false => (&self.survey, "random"),
        }
    }

    pub(super) fn thinking(&self) -> String {
        let ladder = self.ladder();
        let against_random = ladder.iter().find(|step| step.less.is_none()).map(|step| {
            let score = step.scores.score();
            let doubt = match score.low > 0.5 || self.skilled.tally.is_perfect() {
                true => "",
                false => ", which doesn't show that it is any better",
            };
            format!("The skilled player scores {} against random play{doubt}.", share(score))
        });
        let steps: Vec<_> = ladder.iter().filter_map(|step| Some((step, step.less?))).collect();
        let gain = steps.iter().rposition(|(step, _)| step.scores.score().low > 0.5);
        let rungs = gain.or(steps.len().checked_sub(1)).map(|at| {
            let (step, less) = steps[at];
            let (score, more) = (step.scores.score(), step.more);
            let scored =
                format!("a player with {more} scores {} against one with {less}", share(score));
            match gain {
                None => format!("More thinking showed no clear gain: {scored}."),
                Some(_) if at + 1 < steps.len() => {
                    format!(
                        "More thinking helps at first: {scored}. No gain was shown beyond that."
                    )
                }
                Some(_) => format!(
                    "More thinking still pays: {scored}, which is at least {:.0} Elo.",
                    elo(score.low).floor()
                ),
            }
        });
        sentences([against_random, rungs])
    }

    pub(super) fn openings(&self) -> String {
        let (games, openings) = (self.skilled.tally.games(), self.favourite_openings());
        let named = openings.iter().take(OPENINGS_NAMED).map(|(text, tally)| {
            format!("{text} ({})", percent(tally.games() as f64 / games as f64))
        });
        match (&openings[..], self.skilled.choices_by_move().first()) {
            ([], _) | (_, None) => String::new(),
            ([(only, _)], _) => format!("Every skilled game began with {only}."),
            (_, Some(legal)) => format!(
                "Skilled games began with {} of the {} first moves, most often {}.",
                grouped(openings.len() as u64),
                amount(*legal),
                listed(&named.collect::<Vec<_>>()),
            ),
        }
    }

    /// The first moves of skilled games, from the most played down.
    pub(super) fn favourite_openings(&self) -> Vec<(&str, &Tally)> {
        let openings = self.skilled.openings.iter();
        let mut openings: Vec<_> = openings.map(|(it, tally)| (it.text.as_str(), tally)).collect();
        openings.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.games()));
        openings
    }

    pub(super) fn unused_rules(&self) -> String {
        let rules = self.rules();
        let unused =
            rules.iter().filter(|(_, reach)| *reach != Reach::Played).map(|(rule, reach)| {
                let line = rule.place.as_ref().map(|place| format!(" (line {})", place.line));
                Some(format!("`{}`{} {}.", rule.name, line.unwrap_or_default(), reach.words()))
            });
        match sentences(unused) {
            none if none.is_empty() && !rules.is_empty() => "Every rule fired.".into(),
            some => some,
        }
    }

    pub(super) fn solution(&self) -> String {
        const LONGEST_LINE: usize = 16;
        let Some(proof) = &self.proof else {
            return "It wasn't solved in its share of the effort; `plyground solve` goes on longer.".into();
        };
        let within = proof.distance.filter(|&moves| moves > 0);
        let within = within.map(|moves| format!(", within {}", counted(moves.into(), "move")));
        let cut = (proof.line.len() > LONGEST_LINE).then_some("…");
        let line: Vec<_> =
            proof.line.iter().take(LONGEST_LINE).map(String::as_str).chain(cut).collect();
        sentences([
            Some(format!(
                "It is proved that {}{}.",
                self.best_play(proof),
                within.unwrap_or_default()
            )),
            (!line.is_empty()).then(|| format!("One such game: {}", line.join(" "))),
        ])
    }
}

impl Reach {
    /// What is said after the name of a rule.
    pub(super) fn words(self) -> &'static str {
        match self {
            Reach::Played => "fired",
            Reach::Rare => "is rare: it can be legal, but no game used it",
            Reach::OtherOptions => "never fired, but is legal with other options",
            Reach::Never => "never fires: it is legal in no position of the game",
            Reach::NotFound => {
                "never fired, and a long search found no position in which it is legal"
            }
            Reach::Unknown => "didn't fire in these games; `plyground check` searches further",
        }
    }
}

pub(super) fn sentences(all: impl IntoIterator<Item = Option<String>>) -> String {
    all.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
