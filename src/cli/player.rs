//! PLAYER: a kind, and its settings after a colon.

mod outside;

use std::time::Duration;

use plyground::{Clock, Limits, Method, Objective, Rng, Settings};
use plyground_protocol::client::{OutsideSettings, Protocol};

use super::args::Global;
use super::report::Failure;
use crate::spec::{nearest, settings};

pub enum Contestant {
    Human,
    Computer(Settings),
    Outside(OutsideSettings),
}

/// Reads the value of `flag`. A computer takes its seed from `rng`.
pub fn read(flag: &str, text: &str, global: &Global, rng: &mut Rng) -> Result<Contestant, Failure> {
    let mut contestant =
        parse(text).map_err(|error| Failure::new(format!("in {flag}: {error}")))?;
    if let Contestant::Computer(settings) = &mut contestant {
        settings.seed = rng.word();
        // Whoever gives a seed and a limit other than time wants a run that repeats.
        let limits = settings.limits;
        let timed = limits.time.is_some() || limits.clock.is_some();
        if global.seed.is_some() && !timed && limits != Limits::default() {
            settings.threads.get_or_insert(1);
        }
    }
    Ok(contestant)
}

/// The settings of a player that [`read`] has found to be one of our methods, as they were typed.
pub fn own(text: &str) -> Result<Settings, Failure> {
    match parse(text).map_err(Failure::new)? {
        Contestant::Computer(settings) => Ok(settings),
        _ => Err(Failure::new(format!("`{text}` is none of our methods"))),
    }
}

pub fn parse(text: &str) -> Result<Contestant, String> {
    let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
    let (kind, pairs) = (kind.trim().to_lowercase(), settings(rest)?);
    if let Some(protocol) = Protocol::ALL.into_iter().find(|protocol| protocol.name() == kind) {
        return outside::parse(protocol, pairs).map(Contestant::Outside);
    }
    let method = Method::ALL.iter().copied().find(|method| method.name() == kind);
    if method.is_none() && kind != "human" {
        let methods = Method::ALL.iter().map(|method| method.name());
        let kinds = ["human"].into_iter().chain(methods).chain(Protocol::ALL.map(Protocol::name));
        return Err(format!("there is no player `{kind}`; {}", advice(&kind, kinds.collect())));
    }
    let mut settings = Settings::new(method.unwrap_or_default());
    let known = method.map_or(Vec::new(), setting_names);
    let mut given = Vec::new();
    for (name, value) in pairs {
        let (name, lower) = (name.to_lowercase(), value.to_lowercase());
        if known.contains(&name.as_str()) {
            set(&mut settings, &name, &lower)
                .map_err(|wanted| format!("`{name}` takes {wanted}, not `{value}`"))?;
            given.push(name);
        } else if known.is_empty() {
            return Err(format!("`{kind}` has no settings, so `{name}` can't be set"));
        } else if !TRAPS.contains(&name.as_str()) {
            return Err(format!("`{kind}` has no setting `{name}`; {}", advice(&name, known)));
        } else if !matches!((name.as_str(), lower.as_str()), ("traps", "false") | ("risk", "0")) {
            return Err(format!(
                "`{kind}` has no setting `{name}`: a trap is chosen among moves of equal value, \
                 and playouts give no exact ties; try `auto` or `alphabeta`"
            ));
        }
    }
    check_together(&settings, &given)?;
    Ok(method.map_or(Contestant::Human, |_| Contestant::Computer(settings)))
}

const COUNTS: [(&str, f64); 3] = [("", 1.0), ("k", 1e3), ("m", 1e6)];
const TRAPS: [&str; 2] = ["traps", "risk"];
const CLOCK_PARTS: [&str; 3] = ["increment", "moves_to_go", "overhead"];

fn setting_names(method: Method) -> Vec<&'static str> {
    let own: &[&str] = match method {
        Method::Random => return Vec::new(),
        Method::Minimax => &["depth", "traps", "risk"],
        Method::AlphaBeta => &["depth", "plain", "quiescence", "selective", "traps", "risk"],
        Method::MonteCarlo => &["playouts"],
        Method::Mcts => &["playouts", "exploration", "rave", "reuse"],
        _ => &["depth", "playouts", "quiescence", "selective", "traps", "risk"],
    };
    [own, &["nodes", "time", "threads", "memory", "objective", "clock"], &CLOCK_PARTS].concat()
}

/// Refuses a setting that the others would leave without effect.
fn check_together(settings: &Settings, given: &[String]) -> Result<(), String> {
    let has = |name: &str| given.iter().any(|given| given == name);
    if let Some(part) = CLOCK_PARTS.into_iter().find(|part| has(part) && !has("clock")) {
        return Err(format!("`{part}` needs the time on the clock too, such as `clock=1min`"));
    }
    if settings.risk > 0.0 && !settings.traps {
        return Err("`risk` is what a trap may give up, so it needs `traps=true`".into());
    }
    if settings.plain && settings.quiescence && has("quiescence") {
        return Err("`plain=true` is the textbook search, which has no `quiescence`".into());
    }
    Ok(())
}

fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    names.into_iter().collect::<Vec<_>>().join(", ")
}

fn advice(typed: &str, known: Vec<&str>) -> String {
    match nearest(typed, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("choose from: {}", listed(known)),
    }
}

/// Sets one setting, or says what values it takes.
pub fn set(settings: &mut Settings, name: &str, value: &str) -> Result<(), &'static str> {
    let whole = |units, most: f64| {
        amount(value, units)
            .filter(|&number| number.fract() == 0.0 && (1.0..=most).contains(&number))
    };
    let count = || {
        let count = whole(&COUNTS, u64::MAX as f64);
        count.map(|count| count as u64).ok_or("a whole number from 1, such as 5000 or 5k")
    };
    let moves = || {
        let moves = whole(&[("", 1.0)], 1e4).map(|moves| moves as u32);
        moves.ok_or("a whole number from 1 to 10000")
    };
    let time = || {
        let time = duration(value).filter(|time| !time.is_zero());
        time.ok_or("a time above 0 with its unit, such as 250ms or 2s")
    };
    let time_or_zero = || duration(value).ok_or("a time with its unit, such as 250ms or 2s");
    let truth = || value.parse::<bool>().map_err(|_| "`true` or `false`");
    let limits = &mut settings.limits;
    match name {
        "depth" => limits.depth = Some(moves()?),
        "nodes" => limits.nodes = Some(count()?),
        "playouts" => limits.playouts = Some(count()?),
        "time" => limits.time = Some(time()?),
        "clock" => clock(limits).remaining = time()?,
        "increment" => clock(limits).increment = time_or_zero()?,
        "overhead" => clock(limits).overhead = time_or_zero()?,
        "moves_to_go" => clock(limits).moves_to_go = Some(moves()?),
        "plain" => settings.plain = truth()?,
        "quiescence" => settings.quiescence = truth()?,
        "selective" => settings.selective = truth()?,
        "traps" => settings.traps = truth()?,
        "risk" => {
            let (above, below) = value.split_once('/').unwrap_or((value, "1"));
            let [above, below] = [above, below].map(|part| amount(part.trim(), &[("", 1.0)]));
            let risk = above.zip(below).map(|(above, below)| above / below);
            let risk = risk.filter(|risk| risk.is_finite() && *risk >= 0.0);
            settings.risk = risk.ok_or("a number from 0, such as 2, 0.5 or 1/3")?;
        }
        "exploration" => {
            let weight = amount(value, &[("", 1.0)]).filter(|weight| (0.0..=1e3).contains(weight));
            settings.mcts.exploration =
                Some(weight.ok_or("a number from 0 to 1000, such as 1.41")?);
        }
        "rave" => {
            let wanted = "`true`, `false` or a whole number of games, such as 500";
            settings.mcts.rave = match value {
                "true" => Some(1000),
                "false" | "0" => Some(0),
                _ => Some(count().map_err(|_| wanted)?.try_into().unwrap_or(u32::MAX)),
            };
        }
        "reuse" => settings.mcts.reuse = truth()?,
        "threads" => {
            let threads = whole(&[("", 1.0)], 1024.0).ok_or("a whole number from 1 to 1024")?;
            settings.threads = Some(threads as usize);
        }
        "memory" => {
            let [kib, mib, gib, tib] = [10, 20, 30, 40].map(|bits| (1u64 << bits) as f64);
            let size = value
                .strip_suffix("ib")
                .or(value.strip_suffix('b').filter(|size| size.ends_with(['k', 'm', 'g'])));
            let bytes =
                amount(size.unwrap_or(value), &[("", mib), ("k", kib), ("m", mib), ("g", gib)]);
            let bytes = bytes.filter(|bytes| (kib..=tib).contains(bytes));
            settings.memory = bytes.ok_or("a size from 1KiB to 1024GiB, such as 64MiB")? as usize;
        }
        _ => {
            settings.objective = Some(match value {
                "outcome" => Objective::Outcome,
                "payoff" => Objective::Payoff,
                _ => return Err("`outcome` or `payoff`"),
            });
        }
    }
    Ok(())
}

/// The size of a setting's value, if it is a number with or without a unit. A time is in seconds.
pub fn quantity(name: &str, value: &str) -> Option<f64> {
    let (name, value) = (name.to_lowercase(), value.to_lowercase());
    let mut settings = Settings::default();
    match name.as_str() {
        "memory" => set(&mut settings, &name, &value).ok().map(|()| settings.memory as f64),
        "time" | "clock" | "increment" => duration(&value).map(|time| time.as_secs_f64()),
        _ => amount(&value, &COUNTS).or_else(|| Some(duration(&value)?.as_secs_f64())),
    }
    .filter(|size| size.is_finite())
}

fn clock(limits: &mut Limits) -> &mut Clock {
    limits.clock.get_or_insert(Clock::new(Duration::ZERO))
}

fn duration(text: &str) -> Option<Duration> {
    let units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let seconds = if text == "0" { 0.0 } else { amount(text, &units)? };
    Duration::try_from_secs_f64(seconds).ok()
}

/// A number followed by one of the units, each given with its factor.
fn amount(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let (_, factor) = units.iter().find(|(unit, _)| *unit == &text[digits.len()..])?;
    Some(digits.trim().replace('_', "").parse::<f64>().ok()? * factor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_read_with_their_units() {
        let text =
            "Auto: depth=6, nodes=2k, playouts=1e3, time=\"250ms\", threads=2, memory=1.5GiB";
        let Ok(Contestant::Computer(settings)) = parse(text) else { panic!("{text}") };
        let limits = settings.limits;
        assert_eq!(
            (limits.depth, limits.nodes, limits.playouts),
            (Some(6), Some(2000), Some(1000))
        );
        assert_eq!(limits.time, Some(Duration::from_millis(250)));
        assert_eq!((settings.threads, settings.memory), (Some(2), 3 << 29));
    }

    #[test]
    fn a_clock_is_read_in_any_order() {
        let text = "mcts:moves_to_go=40,increment=0.5s,clock=2min,overhead=0";
        let Ok(Contestant::Computer(settings)) = parse(text) else { panic!("{text}") };
        let Clock { remaining, increment, moves_to_go, overhead, .. } =
            settings.limits.clock.unwrap();
        assert_eq!(
            [remaining, increment, overhead].map(|time| time.as_millis()),
            [120_000, 500, 0]
        );
        assert_eq!(moves_to_go, Some(40));
    }

    #[test]
    fn wrong_players_are_explained() {
        for (text, part) in [
            ("mtcs", "did you mean `mcts`"),
            ("uci", "uci:cmd=stockfish"),
            ("uci:cmd=x,Hash=1", "no setting `Hash`"),
            ("uci:cmd=x,increment=1s", "`clock=1min`"),
            ("uci:cmd=x,margin=1", "with its unit"),
            ("gtp:cmd=x,depth=3", "GTP can't limit `depth`"),
            ("alphabeta:dept=3", "did you mean `depth`"),
            ("mcts:traps=true", "no exact ties"),
            ("minimax:plain=true", "no setting `plain`"),
            ("alphabeta:plain=yes", "`true` or `false`"),
            ("alphabeta:plain=true,quiescence=true", "no `quiescence`"),
            ("alphabeta:risk=1", "needs `traps=true`"),
            ("alphabeta:traps=true,risk=-1", "from 0"),
            ("alphabeta:traps=true,risk=1/0", "from 0"),
            ("auto:increment=1s", "`clock=1min`"),
            ("auto:clock=0s", "above 0"),
            ("auto:clock=1s,overhead=-1ms", "250ms"),
            ("mcts:depth=3", "no setting `depth`"),
            ("montecarlo:rave=false", "no setting `rave`"),
            ("mcts:rave=-1", "`true`, `false` or a whole number"),
            ("mcts:exploration=-1", "from 0"),
            ("human:time=1s", "has no settings"),
            ("auto:time=5", "250ms"),
            ("auto:time=nans", "250ms"),
            ("auto:depth=0", "from 1"),
            ("auto:nodes=-1", "from 1"),
            ("auto:threads=1.5", "whole number"),
            ("auto:memory=5b", "64MiB"),
            ("auto:objective=fun", "`outcome` or `payoff`"),
        ] {
            let error = parse(text).err().unwrap_or_default();
            assert!(error.contains(part), "{text}: {error}");
        }
    }
}
