//! What each command does.

use std::time::Instant;

use plyground_core::{Game, Line, Player};
use plyground_search::Engine;

use super::change::Change;
use super::request::Request;
use super::table::Table;
use super::vertex::{Vertex, Vocabulary, legal_vertices};
use super::{Failure, ILLEGAL, SYNTAX, Server, handicap, show};

const COMMANDS: [&str; 29] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "fixed_handicap",
    "place_free_handicap",
    "set_free_handicap",
    "play",
    "genmove",
    "undo",
    "time_settings",
    "time_left",
    "kgs-time_settings",
    "final_score",
    "final_status_list",
    "loadsgf",
    "reg_genmove",
    "showboard",
    "gogui-rules_game_id",
    "gogui-rules_board",
    "gogui-rules_board_size",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "gogui-rules_final_result",
];

/// What lasts only as long as the game's options.
pub(super) struct Seat<'g, G: Game> {
    pub table: Table<'g, G>,
    pub words: Vocabulary,
    /// Made for the first move that is asked for.
    pub engine: Option<Engine<'g, G>>,
}

pub(super) enum Answer {
    Text(String),
    /// The reply must wait for this.
    Change(Change),
}

impl Server {
    pub(super) fn answer<G: Game>(
        &mut self,
        seat: &mut Seat<'_, G>,
        request: &Request,
    ) -> Result<Answer, Failure> {
        let (game, name) = (seat.table.line.game(), request.name.as_str());
        if matches!(name, "gogui-rules_game_id" | "gogui-rules_legal_moves") {
            (self.gogui, seat.words) = (true, seat.words.clone().without_i());
        }
        let player =
            request.word(0).and_then(|colour| seat.words.player(colour).ok_or(SYNTAX.into()));
        let (line, words, done) = (&mut seat.table.line, &seat.words, |()| String::new());
        Ok(Answer::Text(match name {
            "protocol_version" => "2".into(),
            "name" => "Plyground".into(),
            "version" => env!("CARGO_PKG_VERSION").into(),
            "known_command" => COMMANDS.contains(&&*request.word(0)?.to_lowercase()).to_string(),
            "list_commands" => COMMANDS.join("\n"),
            "quit" => String::new(),
            "boardsize" => return Change::size(request, words).map(Answer::Change),
            "komi" => return Change::komi(request).map(Answer::Change),
            "loadsgf" => return Change::record(request).map(Answer::Change),
            "clear_board" => {
                seat.table = Table::new(game);
                self.clocks.reset();
                String::new()
            }
            "fixed_handicap" | "place_free_handicap" | "set_free_handicap" => {
                handicap::place(seat, request)?
            }
            "play" => play(seat, player?, request.word(1)?).map(done)?,
            "genmove" => self.generate(seat, player?)?,
            "reg_genmove" => self.suggest(seat, player?)?,
            "undo" => seat.table.undo().then(String::new).ok_or("cannot undo")?,
            "time_settings" | "kgs-time_settings" => self.clocks.set(request).map(done)?,
            "time_left" => self.clocks.tell(player?, request).map(done)?,
            "final_score" => {
                show::score(game, show::passed_out(line)?.ok_or("cannot score")?, words)
            }
            // The rules count every stone that is on the board.
            "final_status_list" => match request.word(0)?.to_lowercase().as_str() {
                "alive" => show::groups(line, words),
                "dead" | "seki" => String::new(),
                _ => return Err(SYNTAX.into()),
            },
            "showboard" | "gogui-rules_board" => show::board(line, words),
            "gogui-rules_game_id" => game.info().title,
            "gogui-rules_board_size" => words.board().width.max(words.board().height).to_string(),
            "gogui-rules_legal_moves" => {
                let legal = legal_vertices(line)?;
                legal.iter().map(|(vertex, _)| words.text(vertex)).collect::<Vec<_>>().join(" ")
            }
            "gogui-rules_side_to_move" => words.colour(line.to_move()).into(),
            "gogui-rules_final_result" => show::result(game, line.payoff()?, words),
            _ => return Err("unknown command".into()),
        }))
    }

    fn generate<G: Game>(
        &mut self,
        seat: &mut Seat<'_, G>,
        player: Player,
    ) -> Result<String, Failure> {
        let began = Instant::now();
        let empty = seat.words.board().cells.len().saturating_sub(seat.table.view().pieces.len());
        let mut limits = self.settings.limits;
        limits.clock = self.clocks.clock(player, empty);
        let game = seat.table.line.game();
        let engine = seat.engine.get_or_insert_with(|| Engine::new(game, self.settings.clone()));
        engine.set_limits(limits);
        let chosen = choose(&mut seat.table, &seat.words, engine, player);
        self.clocks.spend(player, began.elapsed());
        chosen
    }

    /// The move of a fresh engine without a clock, which is not played.
    fn suggest<G: Game>(&self, seat: &mut Seat<'_, G>, player: Player) -> Result<String, Failure> {
        seat.engine = None;
        let mut engine = Engine::new(seat.table.line.game(), self.settings.clone());
        let chosen = choose(&mut seat.table, &seat.words, &mut engine, player)?;
        seat.table.undo();
        Ok(chosen)
    }
}

/// Plays the engine's move, and names it. A player who has none passes.
fn choose<'g, G: Game>(
    table: &mut Table<'g, G>,
    words: &Vocabulary,
    engine: &mut Engine<'g, G>,
    player: Player,
) -> Result<String, Failure> {
    let mut name = None;
    let played = table.turn(player, false, |line| {
        let best = engine.best_move(line)?;
        name = best.as_ref().map(|best| words.name(line, &best.actions)).transpose()?.flatten();
        Ok(best)
    });
    match played {
        Ok(()) => name.ok_or(ILLEGAL.into()),
        Err(failure) if failure.text == ILLEGAL => table.idle(player).map(|()| "pass".into()),
        Err(failure) => Err(failure),
    }
}

fn play<G: Game>(seat: &mut Seat<'_, G>, player: Player, word: &str) -> Result<(), Failure> {
    let (table, vertex) = (&mut seat.table, seat.words.vertex(word));
    let over = table.line.payoff()?.is_some();
    // HexGui passes on a resignation and a change of sides, which move no stone.
    let is_idle = ["resign", "swap-sides"].iter().any(|idle| word.eq_ignore_ascii_case(idle));
    if is_idle || (over && vertex == Vertex::Pass) {
        return table.idle(player);
    }
    let played = table.turn(player, true, |line: &mut Line<'_, G>| seat.words.find(line, word));
    let row = word.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or_default();
    let is_garbled = matches!(vertex, Vertex::Other(_)) && row.parse::<u8>().is_err();
    played.map_err(
        |failure| if failure.text == ILLEGAL && is_garbled { SYNTAX.into() } else { failure },
    )
}
