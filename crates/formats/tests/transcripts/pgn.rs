//! PGN and SAN.

use plyground_core::Player;
use plyground_formats::record::{
    Ending, Judgement, RecordFormat, RecordInfo, Records, Remark, Verdict, write_record,
};

use crate::{
    CHESS, ENDLESS, all_moves, games, line, read, refusal, round_trip, texts, try_read, variant,
    written,
};

fn from(position: &str, moves: &str) -> String {
    format!("[FEN \"{position}\"]\n\n{moves}")
}

#[test]
fn moves_are_read_as_people_write_them() {
    for text in [
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O *",
        "e4 e5 Nf3 Nc6 Bb5 a6 Bc6 dc6 0-0",
        "1.e4 1...e5 2.Nf3!? 2…Nc6?! 3.Bb5+ a6$1 4 Bxc6 $14 4. ... dxc6 +/= 5.o-o ± 1/2-1/2",
        "1. e2-e4 e7–e5 2. Ng1-f3 Nb8 - c6 3. Bf1-b5 a7-a6 4. Bb5×c6 d7:c6 5. O–O ½–½",
        "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1",
        "1. e4 e5 2. ♘f3 ♞c6 3. ♗b5 a6 N 4. ♗xc6 dxc6 5. e1h1",
        "1. e4 e5 2. nf3 nc6 3. bb5 a6 4. bxc6 dxc6 5. o-o",
        "1. E4 E5 2. NF3 NC6 3. BB5 A6 4. BXC6 DXC6 5. O-O",
        "1.\u{a0}Pe4\u{a0}e5, 2. Ngf3 N8c6 3. Bf1b5 a6 4. Bc6: dc6: 5. OO 1 - 0",
        "% escaped\n1. e4 {a ) ; ( } e5 ; b { (\n2. Nf3 (2. f4 {)} (2. d4 1-0) exf4) Nc6\n\n\
         3. Bb5 [#] a6 4. Bxc6 (!) dxc6 5. O-O 0-1 {White resigns}\n{the end}",
        "Games of the club\n\n[event \"x\"][ Site  \"y\" ] 1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6\n\
         5. O-O 1-0\n\nSent from my phone\n\x1a",
    ] {
        let expected = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1";
        assert_eq!(texts(&read(&CHESS, text).line), expected, "{text}");
    }
}

#[test]
fn special_moves_have_many_spellings() {
    let position = "7k/4P3/8/3pP3/8/8/8/K7 w - d6 0 30";
    for text in ["e8=Q+", "e8Q", "e8=q", "e8(Q)", "e8/Q", "e7e8q", "e7-e8=♕", "E8=Q"] {
        assert_eq!(texts(&read(&CHESS, from(position, text)).line), "e7e8q", "{text}");
    }
    for text in ["exd6", "exd6 e.p.", "exd6e.p.", "exd6ep", "ed6", "e5xd6 ep"] {
        assert_eq!(texts(&read(&CHESS, from(position, text)).line), "e5d6", "{text}");
    }
    assert_eq!(
        refusal(&CHESS, &from(position, "e8")),
        "line 3: move 30, White's `e8`, is ambiguous: it could be e8=Q or e8=R or e8=B or e8=N"
    );
    assert!(refusal(&CHESS, &from(position, "d6")).ends_with("no pawn can go to d6"));
}

#[test]
fn letter_case_tells_a_bishop_from_a_pawn_unless_the_game_ignores_it() {
    let position = "4k1n1/8/8/8/8/2p5/1P6/4B2K b - - 0 1";
    let last = |moves| read(&CHESS, from(position, moves)).line.moves()[1].text.clone();
    assert_eq!([last("Nf6 bxc3"), last("Nf6 Bxc3")], ["b2c3", "e1c3"]);
    let message = refusal(&CHESS, &from(position, "nf6 bxc3"));
    assert!(["is ambiguous", "b2xc3", "Bexc3"].iter().all(|it| message.contains(it)), "{message}");
    assert!(refusal(&CHESS, "1. b4 e5 2. Bb5").ends_with("no bishop can go to b5"));
    assert!(refusal(&CHESS, "1. e4 Nf6 2. bc4").ends_with("no pawn there can go to c4"));
    assert_eq!(texts(&read(&CHESS, "1. e4 e5 2. bc4").line), "e2e4 e7e5 f1c4");
}

#[test]
fn only_legal_rivals_force_disambiguation() {
    for (position, played, san) in [
        ("4k3/8/8/b7/8/2N5/8/4K1N1 w - - 0 1", "g1e2", "1. Ne2"),
        ("4k3/8/8/8/8/2N5/8/4K1N1 w - - 0 1", "g1e2", "1. Nge2"),
        ("4k3/8/8/R7/8/8/8/R3K3 w Q - 0 9", "a1a3", "9. R1a3"),
        ("1k6/8/8/8/4Q2Q/8/8/K6Q w - - 0 1", "h4e1", "1. Qh4e1"),
        ("r3k3/8/8/8/8/8/8/3K4 b q - 0 7", "e8c8", "7... O-O-O+"),
        // The rook that gives check is pinned.
        ("4r2k/8/8/8/8/8/4R3/4K3 w - - 0 1", "e2e8", "1. Rxe8+"),
        ("7k/6pp/8/8/8/8/8/R3K3 w - - 99 1", "a1a8", "1. Ra8#"),
    ] {
        let mut info = RecordInfo::default();
        info.first_move_number = position.rsplit(' ').next().unwrap().parse().unwrap();
        let text = write_record(RecordFormat::Pgn, &line(&CHESS, position, played), &info).unwrap();
        assert!(text.contains(&format!("\n{san} ")), "{text}");
        assert!(text.contains(&format!("[FEN \"{position}\"]\n[SetUp \"1\"]")), "{text}");
        assert_eq!(texts(&read(&CHESS, text).line), played);
    }
}

#[test]
fn errors_name_the_line_the_move_and_the_cause() {
    for (text, message) in [
        (
            "1. e4 e5\n2. Nf3 Nf5",
            "line 2: move 2, Black's `Nf5`, is not legal: no knight can go to f5",
        ),
        ("1. e4 e5 2. O-O", "line 1: move 2, White's `O-O`, is not legal: the king can't castle"),
        ("1. e4 --", "line 1: move 1, Black's `--`, is a null move"),
        ("1. e4 e5 2. Sf3", "line 1: move 2, White's `Sf3`, is not a move in algebraic notation"),
        ("1. d4 d5 2. Nf3 e6 3. Nd2", "line 1: move 3, White's `Nd2`, is ambiguous: it could be N"),
        ("1. e4\n{ oops\ne5", "line 2: the comment after `{` is never closed"),
        ("1. e4\n(1. d4 e5 *", "line 2: the variation after `(` is never closed"),
        ("1. e4 ) e5", "line 1: `)` closes nothing"),
        ("[Site \"x\"]\n[Event \"cut", "line 2: the tag `Event` doesn't end with"),
        ("[Variant \"Atomic\"] 1. e4", "line 1: the game is of the variant `Atomic`, not chess"),
        ("[FEN \"8/8/8/8/8/8/8/8 w - -\"]", "line 1: in the start position: White needs one king"),
    ] {
        let refusal = refusal(&CHESS, text);
        assert!(refusal.starts_with(message), "{refusal}");
    }
    let before = games("1. e4 e5 2. Ke3 { oops").remove(0).unwrap().replay(&*CHESS, Some(2));
    assert_eq!(texts(&before.unwrap().line), "e2e4 e7e5");
}

#[test]
fn a_broken_game_hides_no_other() {
    let bodies =
        ["1. e4 { oops *", "1. d4 {fine} *", "1. e4 (1. c4 *", "", "1. e5 *", "1. a3", "1. h3"];
    let text: String = bodies.map(|body| format!("[Event \"x\"]\n\n{body}\n\n")).concat();
    let found = all_moves(&CHESS, &text);
    assert_eq!([1, 3, 5, 6].map(|at| found[at].as_str()), ["d2d4", "", "a2a3", "h2h3"]);
    for (at, line) in [(0, 3), (2, 11), (4, 19)] {
        assert!(found[at].starts_with(&format!("line {line}: ")), "{found:?}");
    }
    assert_eq!(all_moves(&CHESS, "1. e4 1-0 1. d4 *\n1. c4"), ["e2e4", "d2d4", "c2c4"]);
    assert_eq!(all_moves(&CHESS, "1. e4 {as in\n[Event \"x\"]\n} e5"), ["e2e4 e7e5"]);
}

#[test]
fn large_files_are_streamed() {
    let game = "[Event \"x\"]\n\n1. e4 e5 2. Nf3 { good } Nc6 (2... d6) 1-0\n\n";
    let text = game.repeat(50_000) + "1. Ke2";
    let last = Records::new(text.as_bytes(), None).unwrap().nth(50_000).unwrap().unwrap();
    assert_eq!(last.replay(&*CHESS, None).err().unwrap().line, Some(200_001));

    let deep = format!("1. e4 {}{} e5", "(1. d4 ".repeat(200_000), ")".repeat(200_000));
    let record = read(&CHESS, deep);
    assert_eq!(texts(&record.line), "e2e4 e7e5");
    assert_eq!(record.notes, ["1 variation is left out"]);
}

#[test]
fn games_go_on_past_unclaimed_draws() {
    let text = "Nf3 Nf6 Ng1 Ng8 ".repeat(3) + "e4 1-0";
    assert!(try_read(&CHESS, &text).err().unwrap().past_the_end);
    assert!(!try_read(&CHESS, "1. e5").err().unwrap().past_the_end);
    let mut record = read(&ENDLESS, &text);
    record.info.rules.options.push(("draw_rules".into(), "false".into()));
    let again = write_record(RecordFormat::Pgn, &record.line, &record.info).unwrap();
    assert_eq!(games(again).remove(0).unwrap().rules().option("draw_rules"), Some("false"));
}

#[test]
fn tags_are_read_as_programs_write_them() {
    for (tag, name) in [
        (r#"[White "A \"B\" [C] \\"]"#, r#"A "B" [C] \"#),
        (r#"[white "A "B" C"]"#, r#"A "B" C"#),
        (r#"[WHITE "A "B""]"#, r#"A "B""#),
        (r#"[White "A"]B"]"#, r#"A"]B"#),
        (r#"[White "C:\games\"]"#, r"C:\games\"),
        ("[White “A B”]", "A B"),
        ("[White \"A\nB\"]", "A B"),
        ("[White \"?\"]", ""),
    ] {
        let record = read(&CHESS, format!("{tag}\n[Black \"Z\"]\n1. e4"));
        assert_eq!(record.info.players, [name, "Z"], "{tag}");
    }
}

#[test]
fn encodings_make_no_difference() {
    let text = "[White \"Müller, Jürgen\"]\r\n\r\n1. e4 {sehr schön} 1… e5 ½–½\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let clean = read(&CHESS, text.replace('\r', ""));
    assert_eq!(clean.info.verdict, Some(Verdict::new(None, Ending::Normal)));
    let legacy = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    for bytes in
        [format!("\u{feff}{text}").into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), legacy]
    {
        let record = read(&CHESS, bytes);
        assert_eq!((&record.info, texts(&record.line)), (&clean.info, texts(&clean.line)));
    }
    let russian = "[White \"Таль, Михаил\"]\n[Black \"Ботвинник, Михаил\"]\n1. e4 *";
    let record = read(&CHESS, encoding_rs::WINDOWS_1251.encode(russian).0);
    assert_eq!(record.info.players[0], "Таль, Михаил");
}

#[test]
fn results_come_from_the_moves_the_end_or_the_tag() {
    let verdict = |text| read(&CHESS, text).info.verdict.map(|it| (it.winner, it.ending));
    assert_eq!(verdict("1. e4"), None);
    assert_eq!(verdict("[Result \"0-1\"] 1. e4"), Some((Some(Player::Second), Ending::Normal)));
    assert_eq!(
        verdict("[Termination \"Anna won on time\"] 1. e4 1-0"),
        Some((Some(Player::First), Ending::Time))
    );
    let record = read(&CHESS, "1. f3 e5 2. g4 Qh4 1-0");
    assert_eq!(record.info.verdict.unwrap().winner, Some(Player::Second));
    assert_eq!(record.notes, ["the file gives another result, but the moves win for Black"]);
}

#[test]
fn names_comments_and_endings_survive_writing() {
    let remark = |judgement, comment: &str| {
        let mut remark = Remark::default();
        (remark.judgement, remark.comment) = (judgement, comment.into());
        remark
    };
    let mut info = RecordInfo::default();
    (info.rules.name, info.first_move_number) = ("chess".into(), 1);
    info.players = [r#"A "B"] [C "D"#.into(), r"uci:cmd=C:\é\".into()];
    info.tags = vec![("Date".into(), "2010.05.31".into()), ("ECO".into(), "C20".into())];
    info.remarks.insert(0, remark(Some(Judgement::Dubious), "a (b) ; 1-0"));
    info.remarks.insert(2, remark(None, "} 1-0 {"));
    info.verdict = Some(Verdict::new(Some(Player::Second), Ending::Resignation));
    let line = line(&CHESS, "", "e2e4 e7e5 g1f3 b8c6");
    assert_eq!(
        write_record(RecordFormat::Pgn, &line, &info).unwrap(),
        r#"[Event "?"]
[Site "?"]
[Date "2010.05.31"]
[Round "?"]
[White "A \"B\"] [C \"D"]
[Black "uci:cmd=C:\\é\\"]
[Result "0-1"]
[ECO "C20"]
[Termination "normal"]
[TerminationDetails "resignation"]

1. e4 $6 { a (b) ; 1-0 } 1... e5 2. Nf3 ; } 1-0 {
2... Nc6 0-1

"#
    );
    info.remarks.insert(1, remark(None, "x [Event \"y\"] %z ".repeat(20).trim()));
    info.remarks.insert(3, remark(Some(Judgement::Blunder), "x } ".repeat(60).trim()));
    use Ending::{Crash, Flood, Forfeit, IllegalMove, Normal, Resignation, Stall, Time};
    for ending in [Normal, Resignation, Time, IllegalMove, Crash, Stall, Flood, Forfeit] {
        info.verdict = Some(Verdict::new(Some(Player::First), ending));
        let text = write_record(RecordFormat::Pgn, &line, &info).unwrap();
        assert!(text.lines().all(|line| line.len() < 80), "{text}");
        assert_eq!(read(&CHESS, text).info, info);
    }
}

#[test]
fn variants_have_san_too() {
    let game = variant(
        "chess",
        &[
            ("game \"Chess\"", "game \"Wide chess\""),
            ("square(8, 8)", "square(10, 10)"),
            ("rank(8)", "rank(10)"),
            ("[a1, h1, a8, h8]", "[a1, h1, a10, h10]"),
            ("queen \"q\"", "queen \"d\", camel \"c\""),
            ("  put(king, home(e1))", "  put(king, home(e1))\n  put(camel, home([i1, j1]))"),
            ("[queen, rook, bishop, knight]", "[queen, camel]"),
            (
                "move walk(",
                "move trot(from in my.camel, to in shift(from, leaps(1, 3)) - mine) { travel(from, to) }\n\
                 move drop(to in empty & home([j3])) written \"drop\" { put(camel, to) }\nmove walk(",
            ),
        ],
    );
    let text = round_trip(&game, RecordFormat::Pgn, 12, 300);
    for part in ["[Variant \"Wide chess\"]", " Cx", "10=C", " C@j3", " Qx"] {
        assert!(text.contains(part), "{part}");
    }
    assert!(refusal(&CHESS, &written(RecordFormat::Pgn, &line(&game, "", ""))).contains("variant"));
}
