//! `tree`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use clap::{Args, ValueEnum};
use plyground::{
    Bound, Diagram, Evaluator, Event, Game, Hints, Line, MoveOrder, Pruning, RecordFormat, Trace,
    TraceError, TraceNode, TraceSettings, TraceStep, Worth, trace_diagram,
};
use serde_json::{Value as Json, json};

use super::args::StartArgs;
use super::report::{Failure, Report, grouped, number};
use super::start::Start;
use super::{Session, interrupt, output};

/// Without `--depth`, a game of rules is searched as deep as this many nodes allow.
const GLANCE: usize = 150;
/// The most pruned nodes that a tree shows by default.
const UNFOLD: usize = 300;
/// JSON leaves out a longer way to a cut-off: all of them together could be a square of text.
const LONGEST_WAY: usize = 100;

#[derive(Args)]
pub struct TreeArgs {
    #[command(flatten)]
    pub start: StartArgs,
    /// Whole moves to look ahead [default: all of a tree; otherwise as many as fit 150 nodes]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Cut only when a value passes alpha or beta, not when it equals it
    #[arg(long)]
    strict: bool,
    /// Never cut, which is minimax
    #[arg(long, conflicts_with = "strict")]
    no_pruning: bool,
    /// The order in which moves are tried
    #[arg(long, value_enum, ignore_case = true, default_value = "given")]
    order: Order,
    /// Show pruned branches whole if they have at most N nodes [default: 300 in a tree, else 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    unfold: Option<u32>,
    /// Also tell each step of the search in a sentence
    #[arg(long)]
    steps: bool,
    /// Write the tree to this file: .svg, .dot or .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format [default: by the file's extension, or text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The game's own
    Given,
    /// The game's own, backwards
    Reversed,
    /// The best move first, which prunes the most
    Best,
    /// The worst move first
    Worst,
}

impl From<Order> for MoveOrder {
    fn from(order: Order) -> MoveOrder {
        match order {
            Order::Given => MoveOrder::Given,
            Order::Reversed => MoveOrder::Reversed,
            Order::Best => MoveOrder::BestFirst,
            Order::Worst => MoveOrder::WorstFirst,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Dot,
    Svg,
}

pub fn run<G: Game>(game: &G, args: &TreeArgs, session: &Session) -> Result<Report, Failure> {
    let format = args.format.map_or_else(|| format_of(args.output.as_deref()), Ok)?;
    args.output.as_deref().map(|path| expect_no_input(path, session)).transpose()?;
    let mut line = Start::new(game, &args.start, session)?.line;
    line.check_texts()?;
    let settings = settings(args, format, session.written_out);
    let title = title(&line, args.start.position.as_deref());
    let trace = match args.depth.is_some() || session.written_out {
        true => Trace::new(&line, settings, &interrupt::STOP),
        false => glance(&line, settings),
    };
    report(
        &trace.map_err(|error| refusal(error, format))?,
        title,
        args,
        format,
        session.global.json,
    )
}

/// The game, and where in it the root is.
fn title<G: Game>(line: &Line<'_, G>, position: Option<&str>) -> String {
    const MOST_MOVES: usize = 12;
    let mut title = line.game().info().title;
    if let Some(position) = position.filter(|position| !position.trim().is_empty()) {
        title += &format!(", from {}", position.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    let (earlier, last) = line.moves().split_at(line.moves().len().saturating_sub(MOST_MOVES));
    if !last.is_empty() {
        title += if earlier.is_empty() { ", after" } else { ", after …" };
        title.extend(last.iter().flat_map(|played| [" ", &played.text]));
    }
    title
}

/// Refuses to draw over the tree itself, or over a file of rules or moves.
fn expect_no_input(path: &Path, session: &Session) -> Result<(), Failure> {
    let inputs = [session.file.map(Path::new), session.record.map(|it| it.path.as_path())];
    let is_it = |input| output::is_same_file(input, path);
    let is_input = path.is_file() && inputs.into_iter().flatten().any(is_it);
    let is_named_so =
        RecordFormat::of_path(path).is_some() || output::has_ending(path, &["game", "sgs", "efg"]);
    if is_input || is_named_so {
        let path = path.display();
        return Err(Failure::new(format!(
            "won't draw into {path}: it is for a game; choose another name"
        )));
    }
    Ok(())
}

fn format_of(path: Option<&Path>) -> Result<Format, Failure> {
    let Some(path) = path else { return Ok(Format::Text) };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Ok(Format::Svg),
        Some("dot" | "gv") => Ok(Format::Dot),
        Some("txt") => Ok(Format::Text),
        _ => Err(Failure::new(format!(
            "can't write {}: the name must end in `.svg`, `.dot` or `.txt`, or give --format",
            path.display()
        ))),
    }
}

fn settings(args: &TreeArgs, format: Format, written_out: bool) -> TraceSettings {
    let mut settings = TraceSettings::default();
    settings.depth = args.depth;
    settings.pruning = match (args.no_pruning, args.strict) {
        (true, _) => Pruning::Off,
        (_, true) => Pruning::Strict,
        _ => Pruning::OnTies,
    };
    settings.order = args.order.into();
    settings.unfold =
        args.unfold.map_or(if written_out { UNFOLD } else { 0 }, |most| most as usize);
    if format != Format::Text {
        settings.most_nodes = Diagram::MOST_NODES;
        settings.unfold = settings.unfold.min(Diagram::MOST_NODES);
    }
    settings
}

fn glance<G: Game>(line: &Line<'_, G>, mut settings: TraceSettings) -> Result<Trace, TraceError> {
    let mut evaluator = Hints::new(line.game());
    settings.depth = Some(glance_depth(line, &mut evaluator, &interrupt::STOP)?);
    Trace::with_evaluator(line, settings, &mut evaluator, &interrupt::STOP)
}

/// The greatest depth that can be taken in at a glance, and at least 1. It is chosen by the usual
/// search, so that other settings can be compared on the same tree.
pub fn glance_depth<G: Game>(
    line: &Line<'_, G>,
    evaluator: &mut impl Evaluator<G>,
    stop: &AtomicBool,
) -> Result<u32, TraceError> {
    let (mut trial, mut depth) = (TraceSettings::default(), 1);
    trial.most_nodes = GLANCE;
    loop {
        trial.depth = Some(depth);
        match Trace::with_evaluator(line, trial, evaluator, stop) {
            Ok(trace) if trace.estimates > 0 => depth += 1,
            Ok(_) => return Ok(depth),
            Err(TraceError::TooLarge(_)) => return Ok(1.max(depth - 1)),
            Err(error) => return Err(error),
        }
    }
}

fn refusal(error: TraceError, format: Format) -> Failure {
    const LESS: &str = "give a smaller --depth, or start further on with --moves";
    let most = grouped(Trace::MOST_NODES as u64);
    match error {
        TraceError::TooLarge(drawn) if format != Format::Text => Failure::new(format!(
            "the search visits more than the limit of {} nodes in a picture; {LESS}. \
             As text, a tree may have {most}",
            grouped(drawn as u64)
        )),
        TraceError::TooLarge(_) => {
            Failure::new(format!("the search visits more than the limit of {most} nodes; {LESS}"))
        }
        TraceError::TooLargeToOrder => Failure::new(format!(
            "this --order needs the whole tree, which is past the limit of {most} nodes; {LESS}"
        )),
        TraceError::Stopped => Failure::interrupted(),
        TraceError::Fault(fault) => fault.into(),
        other => Failure::new(other),
    }
}

fn report(
    trace: &Trace,
    title: String,
    args: &TreeArgs,
    format: Format,
    json: bool,
) -> Result<Report, Failure> {
    let drawing = || {
        let mut diagram = trace_diagram(trace);
        diagram.title.clone_from(&title);
        match format {
            Format::Text if args.steps => diagram.text() + "\n" + &steps_text(trace),
            Format::Text => diagram.text(),
            Format::Dot => diagram.dot(),
            Format::Svg => diagram.svg(),
        }
    };
    if let Some(path) = &args.output {
        output::save(path, drawing())?;
    }
    Ok(match &args.output {
        _ if json => Report::new(trace_json(trace, args.steps), String::new()),
        None => Report::new(json!({}), drawing()),
        Some(_) if args.steps && format != Format::Text => {
            Report::new(json!({}), steps_text(trace) + "\n" + &trace.summary())
        }
        Some(_) => Report::new(json!({}), trace.summary()),
    })
}

fn steps_text(trace: &Trace) -> String {
    let digits = trace.steps.len().to_string().len();
    let line = |(index, step): (usize, &TraceStep)| {
        let window = match trace.settings.pruning {
            Pruning::Off => String::new(),
            _ => format!("  [{}]", trace.window_texts(step.window).join(", ")),
        };
        format!("{:digits$}. {}{window}\n", index + 1, trace.sentence(step))
    };
    trace.steps.iter().enumerate().map(line).collect()
}

fn trace_json(trace: &Trace, with_steps: bool) -> Json {
    let line = trace.moves_to(trace.best_line().last().copied().unwrap_or(0));
    let cuts = trace.cutoffs.iter().map(|cutoff| {
        let node = &trace.nodes[cutoff.node];
        json!({
            "kind": cutoff.name(),
            "name": node.name,
            "moves": (node.depth <= LONGEST_WAY).then(|| trace.moves_to(cutoff.node)),
            "skipped": cutoff.skipped,
            "reason": trace.reason(cutoff),
        })
    });
    let is_payoff = trace.estimates == 0 || matches!(trace.value(), Worth::Payoff(won) if won != 0);
    let mut json = json!({
        "value": worth_json(trace, Some(trace.value())),
        "value_text": trace.value_text(trace.value()),
        "value_kind": if is_payoff { "payoff" } else { "estimate" },
        "best": line.first(),
        "line": line,
        "depth": trace.settings.depth,
        "nodes": trace.visited,
        "leaves": trace.leaves,
        "estimates": trace.estimates,
        "cutoffs": trace.cutoffs.len(),
        "cuts": cuts.collect::<Json>(),
    });
    if with_steps {
        json["tree"] = trace.nodes.iter().map(|node| node_json(trace, node)).collect();
        json["steps"] = trace.steps.iter().map(|step| step_json(trace, step)).collect();
    }
    json
}

fn worth_json(trace: &Trace, worth: Option<Worth>) -> Json {
    worth.map_or(Json::Null, |worth| number(trace.number(worth)))
}

fn node_json(trace: &Trace, node: &TraceNode) -> Json {
    json!({
        "parent": node.parent,
        "move": node.parent.map(|_| &node.text),
        "name": node.name,
        "to_move": node.mover.index(),
        "value": worth_json(trace, node.value),
        "kind": match node.bound {
            _ if node.pruned => "pruned",
            Bound::Exact => "exact",
            Bound::AtLeast => "at_least",
            Bound::AtMost => "at_most",
        },
    })
}

fn step_json(trace: &Trace, step: &TraceStep) -> Json {
    json!({
        "event": match step.event {
            Event::Enter => "enter",
            Event::Leaf => "leaf",
            Event::Better(_) | Event::NoBetter(_) => "compare",
            Event::Cut(_) => "cut",
            _ => "leave",
        },
        "node": step.node,
        "alpha": worth_json(trace, step.window.alpha),
        "beta": worth_json(trace, step.window.beta),
        "value": worth_json(trace, step.value),
        "text": trace.sentence(step),
    })
}
