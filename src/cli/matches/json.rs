//! The result of a match, for scripts.

use plyground_arena::matches::{Conduct, Duel, End, Outcomes, Standings};
use plyground_arena::stats::{Accepted, Interval, elo};
use serde_json::{Value as Json, json};

use super::Event;

pub fn all(event: &Event<'_>, standings: &Standings<'_>) -> Json {
    let names = &event.plan.players;
    let mut duels: Vec<_> =
        standings.duels().map(|(players, it)| duel(players.map(|at| &names[at]), it)).collect();
    let mut players: Vec<_> =
        (0..names.len()).map(|at| player(&names[at], standings.of_player(at))).collect();
    let sum = |count: fn(&Duel) -> u64| standings.duels().map(|(_, duel)| count(duel)).sum::<u64>();
    let mut json = json!({
        "games": standings.games(),
        "distinct": sum(Duel::distinct),
        "unfinished": sum(|duel| duel.unfinished),
        "forfeits": sum(forfeits),
    });
    if let Some(sweep) = &event.sweep {
        for (point, value) in duels.iter_mut().zip(sweep.values.iter().cycle()) {
            point["value"] = value.parse::<serde_json::Number>().map_or(json!(value), Json::from);
        }
        json["sweep"] = json!({ "setting": sweep.setting, "points": duels });
    } else if names.len() == 2 {
        json = duels.remove(0);
    } else {
        for ((at, player), rating) in players.iter_mut().enumerate().zip(standings.ratings()) {
            interval(player, "elo", standings.of_player(at).0.score().map(|_| rating));
        }
        json["pairings"] = duels.into();
    }
    if let Some((sprt, (_, duel))) = standings.sprt.zip(standings.duels().next()) {
        json["sprt"] = json!({
            "elo0": sprt.elo[0],
            "elo1": sprt.elo[1],
            "alpha": sprt.alpha,
            "beta": sprt.beta,
            "llr": sprt.log_ratio(&duel.scores()),
            "bounds": sprt.bounds(),
            "accepted": standings.accepted().map(|it| if it == Accepted::Greater { "H1" } else { "H0" }),
        });
    }
    json["players"] = players.into();
    json["seed"] = event.plan.seed.into();
    json["jobs"] = event.resources.jobs.into();
    json
}

fn forfeits(duel: &Duel) -> u64 {
    duel.conduct.iter().map(Conduct::forfeits).sum()
}

fn duel(names: [&String; 2], duel: &Duel) -> Json {
    let (scores, all) = (duel.scores(), duel.outcomes());
    let mut json = json!({
        "player": names[0],
        "opponent": names[1],
        "games": duel.games,
        "distinct": duel.distinct(),
        "wins": all.wins,
        "draws": all.draws,
        "losses": all.losses,
        "unfinished": duel.unfinished,
        "forfeits": forfeits(duel),
    });
    let score = all.score().map(|_| scores.score());
    interval(&mut json, "score", score);
    interval(&mut json, "elo", score.map(|score| score.map(elo)));
    json["pairs"] = json!(scores.pairs);
    json["as_first"] = outcomes(duel.by_side[0]);
    json["as_second"] = outcomes(duel.by_side[1]);
    json["seconds_per_move"] =
        json!(duel.conduct.each_ref().map(|it| it.thinking.seconds_per_move()));
    json
}

fn outcomes(outcomes: Outcomes) -> Json {
    let Outcomes { wins, draws, losses } = outcomes;
    json!({ "wins": wins, "draws": draws, "losses": losses, "score": outcomes.score() })
}

fn player(name: &str, (all, conduct): (Outcomes, Conduct)) -> Json {
    let mut json = outcomes(all);
    json["name"] = name.into();
    json["engine"] = json!(conduct.engine);
    json["seconds_per_move"] = json!(conduct.thinking.seconds_per_move());
    json["forfeits"] = conduct.forfeits().into();
    for end in End::LOSSES {
        let key = json!(end);
        json["lost_by"][key.as_str().unwrap_or_default()] =
            json!(conduct.lost_by.get(&end).unwrap_or(&0));
    }
    json
}

/// `NAME`, `NAME_low` and `NAME_high`. An infinite one is `null`.
fn interval(json: &mut Json, name: &str, interval: Option<Interval>) {
    json[name] = json!(interval.map(|it| it.value));
    json[format!("{name}_low")] = json!(interval.map(|it| it.low));
    json[format!("{name}_high")] = json!(interval.map(|it| it.high));
}
