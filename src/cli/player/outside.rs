//! The players `uci` and `gtp`.

use plyground::Settings;
use plyground_protocol::client::{NoMove, OutsideSettings, Protocol};

use super::{advice, check_together, duration, set};
use crate::cli::report::Failure;

const OPTION: &str = "option.";
const WAITS: [&str; 3] = ["margin", "timeout", "startup"];
const TIMES: [&str; 4] = ["time", "clock", "increment", "moves_to_go"];
const COUNTS: [&str; 2] = ["depth", "nodes"];

pub fn parse(protocol: Protocol, pairs: Vec<(String, String)>) -> Result<OutsideSettings, String> {
    let (kind, mut outside) = (protocol.name(), OutsideSettings::new(protocol, ""));
    let counts = if protocol == Protocol::Uci { &COUNTS[..] } else { &[] };
    let (mut own, mut given) = (Settings::default(), Vec::new());
    for (typed, value) in pairs {
        let (name, lower) = (typed.to_ascii_lowercase(), value.to_lowercase());
        let refusal = |wanted| format!("`{name}` takes {wanted}, not `{value}`");
        let wait = || duration(&lower).ok_or_else(|| refusal("a time with its unit, such as 2s"));
        match name.as_str() {
            "cmd" => outside.command = value.trim().into(),
            "margin" => outside.margin = wait()?,
            "timeout" => outside.timeout = Some(wait()?),
            "startup" => outside.startup = wait()?,
            name if name.len() > OPTION.len() && name.starts_with(OPTION) => {
                outside.options.push((typed[OPTION.len()..].into(), value));
            }
            name if TIMES.contains(&name) || counts.contains(&name) => {
                set(&mut own, name, &lower).map_err(refusal)?;
            }
            name if COUNTS.contains(&name) => {
                return Err(format!(
                    "GTP can't limit `{name}`; give the engine's own flags in `cmd`"
                ));
            }
            name => {
                let known = [&["cmd", "option.NAME"], counts, &TIMES, &WAITS].concat();
                return Err(format!("`{kind}` has no setting `{typed}`; {}", advice(name, known)));
            }
        }
        given.push(name);
    }
    if outside.command.is_empty() {
        let example = if protocol == Protocol::Uci { "stockfish" } else { "gnugo --mode gtp" };
        return Err(format!("`{kind}` needs the engine's command, as in \"{kind}:cmd={example}\""));
    }
    check_together(&own, &given)?;
    outside.limits = own.limits;
    Ok(outside)
}

impl From<NoMove> for Failure {
    fn from(no_move: NoMove) -> Failure {
        match no_move {
            NoMove::Fault(fault) => fault.into(),
            NoMove::Interrupted => Failure::interrupted(),
            other => Failure::new(other),
        }
    }
}
