//! Findings for scripts. Shares are fractions, and what no game has measured is `null`.

use serde_json::{Value as Json, json};

use crate::playtest::{Effort, End, Playtest, Proof, Reach, Sample, Step, Sweep, Tally};
use crate::stats::{Interval, elo};

impl Playtest {
    /// An object with the results of skilled play, and the same keys under `random`.
    pub fn json(&self) -> Json {
        let mut json = self.sample_json(&self.skilled, &self.skilled);
        let openings = self.skilled.openings.iter().map(|(opening, tally)| {
            let mut json =
                json!({ "move": opening.text, "cell": opening.cell, "games": tally.games() });
            put_score(&mut json, tally);
            json
        });
        let rules = self.rules().into_iter().map(|(rule, reach)| {
            let games = |sample: &Sample| sample.rules.get(&rule.name).copied().unwrap_or(0);
            json!({
                "name": rule.name,
                "line": rule.place.as_ref().map(|place| place.line),
                "status": status(reach),
                "skilled_games": games(&self.skilled),
                "random_games": games(&self.survey),
            })
        });
        json["perfect"] = self.skilled.tally.is_perfect().into();
        json["player"] = self.player().into();
        json["random"] = self.sample_json(&self.random, &self.survey);
        json["ladder"] = self.ladder().iter().map(step_json).collect();
        json["openings"] = openings.collect();
        json[if self.info.board.is_some() { "cells" } else { "moves" }] = json!(self.skilled.spots);
        json["rules"] = rules.collect();
        json["proof"] = self.proof.as_ref().map(proof_json).into();
        json["verdict"] = self.verdict().into();
        json["seconds"] = self.seconds.into();
        json
    }

    fn sample_json(&self, sample: &Sample, watched: &Sample) -> Json {
        let tally = &sample.tally;
        let mut json = json!({ "games": tally.games(), "distinct": tally.distinct() });
        for (key, end) in [
            ("first_wins", End::First),
            ("second_wins", End::Second),
            ("draws", End::Draw),
            ("unfinished", End::Unfinished),
        ] {
            put(&mut json, key, (tally.games() > 0).then(|| tally.share(end)));
        }
        json["cut_off"] = (tally.games() > 0).then(|| tally.share(End::CutOff).value).into();
        put_score(&mut json, tally);
        put(&mut json, "mean_plies", sample.mean_plies());
        if tally.finished() < tally.games() {
            json["mean_plies_high"] = Json::Null;
        }
        put(&mut json, "mean_payoff", sample.mean_payoff());
        json["lengths"] =
            sample.lengths.iter().map(|(plies, games)| json!([plies, games])).collect();
        json["branching"] = watched.mean_choices().into();
        json["branching_by_move"] = watched.choices_by_move().into();
        json
    }
}

impl Sweep {
    /// An object with each value's findings under `values`.
    pub fn json(&self) -> Json {
        let values = self.tests.iter().map(|(value, test)| {
            let mut json = test.json();
            json["value"] = typed(value);
            json
        });
        let fairest = self.fairest();
        json!({
            "option": self.option,
            "values": values.collect::<Json>(),
            "fairest": fairest.as_ref().map(|fairest| typed(fairest.value)),
            "as_fair": fairest.iter().flat_map(|it| &it.rivals).map(|it| typed(it)).collect::<Json>(),
            "verdict": self.verdict(),
            "seconds": self.seconds(),
        })
    }
}

/// The value of an option as a number or a switch, if it is one.
fn typed(value: &str) -> Json {
    let json = value.parse::<Json>().ok();
    json.filter(|json| json.is_number() || json.is_boolean()).unwrap_or_else(|| value.into())
}

/// Adds `key`, `key_low` and `key_high`. Infinite numbers become `null`.
fn put(json: &mut Json, key: &str, interval: Option<Interval>) {
    json[key] = interval.map(|it| it.value).into();
    json[format!("{key}_low")] = interval.map(|it| it.low).into();
    json[format!("{key}_high")] = interval.map(|it| it.high).into();
}

fn put_score(json: &mut Json, tally: &Tally) {
    put(json, "score", (tally.games() > 0).then(|| tally.score()));
}

fn step_json(Step { more, less, scores }: &Step) -> Json {
    let against = less.map_or("random".into(), Effort::setting);
    let mut json = json!({ "effort": more.setting(), "against": against, "games": scores.games() });
    put(&mut json, "score", Some(scores.score()));
    put(&mut json, "elo", Some(scores.score().map(elo)));
    json
}

fn proof_json(Proof { end, payoff, distance, line, nodes }: &Proof) -> Json {
    let result = match end {
        End::First => "first_wins",
        End::Second => "second_wins",
        End::Draw => "draw",
        End::Unfinished | End::CutOff => "endless",
    };
    json!({ "result": result, "payoff": payoff, "distance": distance, "line": line, "nodes": nodes })
}

fn status(reach: Reach) -> &'static str {
    match reach {
        Reach::Played => "played",
        Reach::Rare => "rare",
        Reach::OtherOptions => "other_options",
        Reach::Never => "never",
        Reach::NotFound => "not_found",
        Reach::Unknown => "unknown",
    }
}
