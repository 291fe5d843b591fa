//! The result of a match, for people.

use plyground_arena::matches::{Duel, End, Outcomes, Standings, Thinking};
use plyground_arena::stats::{Accepted, Interval, Sprt, elo};
use plyground_draw::Table;

use super::Event;
use super::sweep::Sweep;
use crate::cli::report::{counted, grouped, wrapped};

pub fn all(event: &Event<'_>, standings: &Standings<'_>) -> String {
    let (title, names) = (&event.info.title, &event.plan.players);
    let (subject, body) = match (&event.sweep, &standings.duels().collect::<Vec<_>>()[..]) {
        (Some(sweep), _) => {
            (format!("{} by {}", sweep.player, sweep.setting), sweep_tables(sweep, standings))
        }
        (None, [(_, duel)]) => (names.join(" against "), two_players(event, standings, duel)),
        _ => (format!("a round robin of {} players", names.len()), cross_table(standings)),
    };
    let distinct = grouped(standings.duels().map(|(_, duel)| duel.distinct()).sum());
    let (games, seed) = (counted(standings.games(), "game"), event.plan.seed);
    let head = format!("{title}: {subject}\n{games}, {distinct} distinct, with --seed {seed}\n");
    let remarks = remarks(event, standings).into_iter();
    remarks.fold(head + &body, |text, remark| text + "\n" + &remark + "\n")
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn signed(elo: f64) -> String {
    if elo.round() == 0.0 { "0".into() } else { format!("{elo:+.0}") }
}

fn range(interval: Interval, shown: fn(f64) -> String) -> String {
    format!("{} to {}", shown(interval.low), shown(interval.high))
}

pub fn with_interval(interval: Interval, shown: fn(f64) -> String) -> String {
    format!("{} ({})", shown(interval.value), range(interval, shown))
}

fn time_a_move(thinking: Thinking) -> String {
    match thinking.seconds_per_move() {
        None => "-".into(),
        Some(seconds @ 1.0..) => format!("{seconds:.2} s"),
        Some(seconds @ 1e-3..) => format!("{:.1} ms", seconds * 1e3),
        Some(seconds) => format!("{:.3} ms", seconds * 1e3),
    }
}

fn sentence(text: &str) -> String {
    wrapped("", text.split(' '), 0)
}

/// A column's heading, and its cell for some games.
type Column = (&'static str, fn(Outcomes) -> String);

const OUTCOMES: [Column; 4] = [
    ("Wins", |it| grouped(it.wins)),
    ("Draws", |it| grouped(it.draws)),
    ("Losses", |it| grouped(it.losses)),
    ("Score", |it| it.score().map_or("-".into(), percent)),
];

fn two_players(event: &Event<'_>, standings: &Standings<'_>, duel: &Duel) -> String {
    let (names, scores, mut table) = (&event.plan.players, duel.scores(), Table::default());
    table.left(&names[0], event.info.players.iter().map(|side| format!("as {side}")));
    for (heading, cell) in OUTCOMES {
        table.right(heading, duel.by_side.map(cell), [cell(duel.outcomes())]);
    }
    if scores.games() == 0 {
        return table.text();
    }
    let score = scores.score();
    let pairs = ["0", "0.5", "1", "1.5", "2"].iter().zip(scores.pairs);
    let pairs: Vec<_> = pairs.map(|(points, count)| format!("{count} with {points}")).collect();
    let [own, other] = duel.conduct.each_ref().map(|it| time_a_move(it.thinking));
    let finding = match standings.sprt {
        Some(sprt) => test_result(sprt, standings, duel),
        None if score.low > 0.5 => format!("{} is the stronger.", names[0]),
        None if score.high < 0.5 => format!("{} is the stronger.", names[1]),
        None => "These games don't show that either is the stronger.".into(),
    };
    format!(
        "{}\nScore        {}\nElo          {}\nPairs        {} points\nTime a move  {own} against \
         {other}\n\n{}\n",
        table.text(),
        with_interval(score, percent),
        with_interval(score.map(elo), signed),
        pairs.join(", "),
        sentence(&format!("{finding} The ranges are 95% intervals.")),
    )
}

fn test_result(sprt: Sprt, standings: &Standings<'_>, duel: &Duel) -> String {
    let ([lesser, greater], [low, high]) = (sprt.elo, sprt.bounds());
    let decision = match standings.accepted() {
        Some(Accepted::Greater) => {
            format!("accepts H1: a lead of {greater} Elo rather than {lesser}")
        }
        Some(Accepted::Lesser) => {
            format!("accepts H0: a lead of {lesser} Elo rather than {greater}")
        }
        None => format!("hasn't decided between leads of {lesser} and {greater} Elo"),
    };
    let ratio = sprt.log_ratio(&duel.scores());
    format!("The test {decision}. Its LLR is {ratio:.2}, with bounds of {low:.2} and {high:.2}.")
}

/// The best player first. Each row has its points against the player of each column.
fn cross_table(standings: &Standings<'_>) -> String {
    let (names, ratings, mut table) =
        (&standings.plan.players, standings.ratings(), Table::default());
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by(|&a, &b| ratings[b].value.total_cmp(&ratings[a].value));
    let mut points = vec![vec![String::from("-"); names.len()]; names.len()];
    for ([one, other], duel) in standings.duels() {
        points[one][other] = duel.outcomes().points().to_string();
        points[other][one] = duel.outcomes().reversed().points().to_string();
    }
    let totals: Vec<_> = (0..names.len()).map(|player| standings.of_player(player)).collect();
    let rows =
        |cell: &dyn Fn(usize) -> String| order.iter().map(|&it| cell(it)).collect::<Vec<_>>();
    let rated = |shown: &dyn Fn(Interval) -> String| {
        rows(&|it| totals[it].0.score().map_or("-".into(), |_| shown(ratings[it])))
    };
    table.right("", (1..=names.len()).map(|rank| rank.to_string()), []);
    table.left("Player", rows(&|it| names[it].clone()));
    table.right("Elo", rated(&|rating| signed(rating.value)), []);
    table.right("95% interval", rated(&|rating| range(rating, signed)), []);
    table.right("Score", rows(&|it| totals[it].0.score().map_or("-".into(), percent)), []);
    table.right("Time a move", rows(&|it| time_a_move(totals[it].1.thinking)), []);
    table.group("Points against");
    for (rank, &opponent) in (1..).zip(&order) {
        table.right(&format!("{rank}"), rows(&|it| points[it][opponent].clone()), []);
    }
    format!("\n{}\nElo is counted from the mean of the players.\n", table.text())
}

fn sweep_tables(sweep: &Sweep, standings: &Standings<'_>) -> String {
    let duels: Vec<_> = standings.duels().collect();
    let tables = duels.chunks(sweep.values.len()).map(|duels| {
        let rows =
            |cell: &dyn Fn(&Duel) -> String| duels.iter().map(|it| cell(it.1)).collect::<Vec<_>>();
        let scored = |shown: &dyn Fn(Interval) -> String| {
            rows(&|duel| {
                duel.outcomes().score().map_or("-".into(), |_| shown(duel.scores().score()))
            })
        };
        let mut table = Table::default();
        table.group(&format!("Against {}", standings.plan.players[duels[0].0[1]]));
        table.right(&sweep.setting, sweep.values.clone(), []);
        for (heading, cell) in OUTCOMES {
            table.right(heading, rows(&|duel| cell(duel.outcomes())), []);
        }
        table.right("95% interval", scored(&|score| range(score, percent)), []);
        table.right("Elo", scored(&|score| signed(elo(score.value))), []);
        table.right("Time a move", rows(&|duel| time_a_move(duel.conduct[0].thinking)), []);
        format!("\n{}", table.text())
    });
    tables.collect()
}

/// Whatever should make a reader doubt the score.
fn remarks(event: &Event<'_>, standings: &Standings<'_>) -> Vec<String> {
    let mut remarks = Vec::new();
    for (player, name) in event.plan.players.iter().enumerate() {
        let (_, conduct) = standings.of_player(player);
        let losses = conduct
            .lost_by
            .iter()
            .map(|(&end, &count)| format!("{} {}", counted(count, "game"), how(end)));
        let losses = losses.collect::<Vec<_>>().join(", ");
        let example =
            conduct.first_forfeit.map(|(number, why)| format!("\n  In game {number}: {why}"));
        remarks.extend(
            (!losses.is_empty())
                .then(|| format!("{name} lost {losses}.{}", example.unwrap_or_default())),
        );
    }
    let sum = |count: fn(&Duel) -> u64| standings.duels().map(|(_, duel)| count(duel)).sum::<u64>();
    if let unfinished @ 1.. = sum(|duel| duel.unfinished) {
        let (games, moves) = (counted(unfinished, "game"), counted(event.args.max_moves, "move"));
        remarks.push(format!("The score leaves out {games}, unfinished after {moves}."));
    }
    if sum(|duel| duel.scores().repeats) > 0 {
        remarks.push(sentence(
            "Some players always played the same game from an opening, so repeats don't narrow their \
             intervals. More openings would: see --opening-moves and --openings.",
        ));
    } else if sum(Duel::distinct) * 2 < standings.games() {
        remarks.push(sentence(
            "Most games were repeats, so the result rests on few lines of play. Longer openings \
             may bring more: see --opening-moves.",
        ));
    }
    remarks
}

fn how(end: End) -> &'static str {
    match end {
        End::Resignation => "by resignation",
        End::Time => "on time",
        End::IllegalMove => "by an illegal move",
        End::Crash => "by a crash",
        End::Stall => "by a stall",
        End::Flood => "by a flood of output",
        _ => "by refusing to go on",
    }
}
