//! The GTP engine, in this process.

use plyground_compile::{Backend, RuleGame};
use plyground_lang::{Source, check};
use plyground_protocol::gtp::{Next, Server};
use plyground_search::{Method, Settings};
use plyground_testkit::bundled;

/// The output and the notes of a conversation about a bundled game, or about the text of some rules.
fn talk(game: &str, input: &[u8]) -> (String, String) {
    let text = bundled().into_iter().find(|(name, _)| name == game).map_or(game.into(), |it| it.1);
    let load = |options: &[(String, String)]| {
        let checked =
            check(&Source::new("test.game", &text), options).map_err(|it| it.to_string())?;
        Ok::<_, String>(RuleGame::compile(checked.rules, Backend::Interpreter).unwrap())
    };
    let mut settings = Settings::new(Method::AlphaBeta);
    (settings.limits.depth, settings.threads, settings.memory) = (Some(1), Some(1), 1 << 20);
    let (mut server, mut game) = (Server::new(settings), load(&[]).unwrap());
    let (mut input, mut output, mut notes) = (input, Vec::new(), String::new());
    let mut note = |text: &str| notes += text;
    while let Next::Load(options) = server.serve(&game, &mut input, &mut output, &mut note).unwrap()
    {
        match load(&options) {
            Ok(loaded) => game = loaded,
            Err(cause) => server.refuse(cause),
        }
    }
    (String::from_utf8(output).unwrap(), notes)
}

/// Runs commands that `;` or a line end divides. Each must succeed silently, or give the reply that
/// follows its `->`, with `/` for line ends.
#[track_caller]
fn script(game: &str, script: &str) -> String {
    let steps = script.split([';', '\n']).filter(|step| !step.trim().is_empty());
    let steps: Vec<_> = steps.map(|step| step.split_once("->").unwrap_or((step, ""))).collect();
    let input: String = steps.iter().map(|(command, _)| format!("{command}\n")).collect();
    let (output, notes) = talk(game, input.as_bytes());
    let replies: Vec<_> = output.split_terminator("\n\n").collect();
    assert_eq!(replies.len(), steps.len(), "{output}");
    for (at, ((command, wanted), reply)) in steps.iter().zip(replies).enumerate() {
        let reply = reply.strip_prefix("= ").unwrap_or(reply).replace('\n', "/");
        assert_eq!(reply, wanted.trim(), "command {}, {command}\n{notes}", at + 1);
    }
    notes
}

#[test]
fn lines_are_cleaned_and_replies_keep_their_ids() {
    let long = format!("9 play b {}\n", "a".repeat(100_000));
    let input = [
        b"\xef\xbb\xbf1 protocol_version\r\n\n \t\r\n# only a comment\n22\tNA\x01ME # name\n\xff\n7\n",
        long.as_bytes(),
        b"3 quit\nname\n",
    ];
    let unknown = "unknown command\n\n";
    let wanted = format!("=1 2\n\n=22 Plyground\n\n? {unknown}?7 {unknown}?9 {unknown}=3 \n\n");
    assert_eq!(talk("go", &input.concat()).0, wanted);
    assert_eq!(talk("go", b"name").0, "= Plyground\n\n");
}

#[test]
fn every_listed_command_is_known_and_survives_bad_arguments() {
    let list = talk("go", b"list_commands").0;
    let mut input = String::new();
    for command in list[2..].split_whitespace().filter(|command| *command != "quit") {
        script(
            "tictactoe",
            &format!("known_command {command} -> true; known_command x{command} -> false"),
        );
        for arguments in [
            "",
            "b",
            "é é é",
            "-1 -1 -1",
            "nan inf 1",
            "b 1e99 4294967295",
            "1e300 1e300 1",
            "0 0 0",
        ] {
            input += &format!("{command} {arguments}\n");
        }
    }
    let output = talk("go", input.as_bytes()).0;
    assert_eq!(output.split_terminator("\n\n").count(), input.lines().count(), "{output}");
    assert!(!output.contains("unknown command"), "{output}");
}

#[test]
fn go_skips_i_and_hex_does_not() {
    script(
        "go",
        "play b J1; play w I1 -> ? illegal move; play w j1 -> ? illegal move; play W a9
        play b K1 -> ? illegal move; play b -> ? syntax error; play red a1 -> ? syntax error
        play b here -> ? syntax error; final_status_list alive -> J1/A9; final_status_list dead",
    );
    script("gomoku", "play b P1; play w I1 -> ? illegal move; play w pass -> ? illegal move");
    script(
        "hex",
        "boardsize 9 9; play b i1; play w j1 -> ? illegal move; final_status_list alive -> I1
        gogui-rules_game_id -> Hex; final_status_list alive -> J1; boardsize 9; play b j1
        boardsize 9 8 -> ? unacceptable size",
    );
}

#[test]
fn either_colour_moves_at_any_time() {
    script("go", "boardsize 3; play w a1; play w b1; play b c3; play b pass
        gogui-rules_final_result -> The game is not over.; undo; undo; undo
        gogui-rules_side_to_move -> black; final_status_list alive -> A1; undo; undo -> ? cannot undo");
    script(
        "tictactoe",
        "play w a1; play w b1; reg_genmove w -> C1; final_score -> ? cannot score
        genmove w -> C1; final_score -> W+1; genmove b -> pass; play b c3 -> ? illegal move
        gogui-rules_legal_moves; gogui-rules_final_result -> White wins.; undo; undo; play b c1",
    );
}

#[test]
fn play_goes_on_after_two_passes() {
    script("go", "boardsize 3; komi 0.5; play b b2; play w pass; play b pass; final_score -> B+8.5
        gogui-rules_final_result -> Black wins by 8.5.; genmove w -> pass; play b pass
        play w b2 -> ? illegal move; gogui-rules_legal_moves
        play w a1; play b pass; gogui-rules_final_result -> The game is not over.
        komi 2; final_score -> W+2; undo; undo; undo; undo; gogui-rules_legal_moves; final_score -> B+7
        play b a1; final_status_list alive -> A1/B2");
}

#[test]
fn superko_outlasts_a_change_of_komi() {
    script("go", "boardsize 2; play b a1; play w b2; play b b1; play w a2; play b a1; play w b1
        play b a1 -> ? illegal move; komi 1; play b a1 -> ? illegal move; gogui-rules_legal_moves -> pass");
}

#[test]
fn a_forced_pass_may_be_sent_or_left_out() {
    let opening =
        "play b d3; play w c3; play b b3; play w b2; play b e6; play w a3; play b a1; play w c1";
    script(
        "reversi",
        &format!(
            "boardsize 8; komi 6.5; play b pass -> ? illegal move; {opening}
        gogui-rules_legal_moves -> pass; play w e3; undo; gogui-rules_side_to_move -> black
        genmove b -> pass; gogui-rules_legal_moves -> E3 F6; undo; play b PASS; play w f6
        final_score -> ? cannot score; boardsize 6 -> ? unacceptable size; undo; play w e3"
        ),
    );
}

#[test]
fn size_and_komi_set_the_options() {
    let notes = script("go", "final_score -> W+7.5; komi 0; final_score -> 0; boardsize 2; play b a1
        komi -1.5; final_score -> B+5.5; boardsize 20 -> ? unacceptable size; boardsize 0 -> ? unacceptable size
        boardsize 999 -> ? unacceptable size; boardsize x -> ? syntax error; komi x -> ? syntax error
        showboard -> /   A B/ 2 . ./ 1 X .; komi 3.75; final_score -> B+0.5; komi 9999; final_score -> W+0.5
        boardsize 2; undo -> ? cannot undo; final_score -> W+4.5");
    assert!(notes.contains("19") && notes.contains("so it is 3.5"), "{notes}");
    script("connect4", "boardsize 7; gogui-rules_legal_moves -> A1 B1 C1 D1 E1 F1 G1; play b d2 -> ? illegal move
        boardsize 4 5; play b d1; gogui-rules_legal_moves -> A1 B1 C1 D2; gogui-rules_board_size -> 5
        boardsize 4; gogui-rules_board -> /   A B C D/ 4 . . . ./ 3 . . . ./ 2 . . . ./ 1 . . . .");
}

#[test]
fn handicap_stones_are_the_start() {
    script("go", "boardsize 19; fixed_handicap 10 -> ? invalid number of stones; fixed_handicap 1 -> ? invalid number of stones
        fixed_handicap 9 -> D4 Q16 D16 Q4 D10 Q10 K4 K16 K10; undo -> ? cannot undo; fixed_handicap 2 -> ? board not empty
        boardsize 9; fixed_handicap 5 -> C3 G7 C7 G3 E5; gogui-rules_side_to_move -> white
        komi 0; final_score -> B+81; boardsize 7; fixed_handicap 5 -> ? invalid number of stones
        place_free_handicap 3 -> C3 E5 C5; boardsize 2; place_free_handicap 4 -> ? invalid number of stones
        set_free_handicap a1 a1 -> ? bad vertex list; set_free_handicap a1 -> ? bad vertex list
        set_free_handicap a1 pass -> ? bad vertex list; set_free_handicap a1 b2; final_status_list alive -> A1/B2");
    let output = talk("go", b"place_free_handicap 80\ngogui-rules_legal_moves").0;
    let mut words: Vec<_> = output.split_whitespace().filter(|word| word.len() == 2).collect();
    words.sort_unstable();
    words.dedup();
    assert_eq!(words.len(), 81, "{output}");
}

#[test]
fn a_record_is_loaded_up_to_a_move_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let good = file("a game.sgf", "(;SZ[3]KM[2]AB[bb];W[aa];B[ab];W[cc])");
    let broken = file("broken.sgf", "(;SZ[5]KM[1];B[aa]\n;W[aa])");
    let hex = file("hex.sgf", "(;GM[11]SZ[2];B[b1];W[swap-pieces])");
    let notes = script(
        "go",
        &format!(
            "loadsgf {good} 2; final_status_list alive -> B2/A3; final_score -> W+2
        loadsgf {good}; loadsgf {broken} -> ? cannot load file; loadsgf {hex} -> ? cannot load file
        loadsgf {good}x -> ? cannot load file; gogui-rules_board_size -> 3
        undo; undo; undo; undo -> ? cannot undo; final_score -> B+7"
        ),
    );
    assert!(notes.contains("line 2: move 2, `W[aa]`, is not legal"), "{notes}");
    script(
        "hex",
        &format!("loadsgf {hex}; showboard -> /   A B/ 1 . ./  2 O .; undo; play w swap-pieces"),
    );
}

#[test]
fn a_users_game_needs_no_notation() {
    let rules = r#"
        game "Columns"
        option columns = 3 in 2..5
        option rows = 1 in 1..2
        players White, Black
        board square(columns, rows)
        piece stone
        move drop(n in 1..columns) if cell(n, 1) in empty {
          put(stone, cell(n, 1))
          if n == columns { win }
        }
    "#;
    script(
        rules,
        "gogui-rules_side_to_move -> white; boardsize 4 2; gogui-rules_legal_moves -> A1 B1 C1 D1
        play w b1; time_settings 60 0 0; time_left b 30 0; genmove b -> D1; final_score -> B+1",
    );
}
