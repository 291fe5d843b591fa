//! Reading and writing SGF.

use std::io::Write;
use std::process::Stdio;

use plyground_compile::{Backend, RuleGame};
use plyground_core::{Game, Line, Player, Rng};
use plyground_formats::general_position_text;
use plyground_formats::record::{
    Ending, Judgement, RecordFormat, RecordInfo, RecordedRules, Records, Remark, StoredGame,
    Verdict, write_record,
};
use plyground_lang::{Source, check};
use plyground_testkit::{bundled, outside};

fn rules(name: &str, options: &[(&str, &str)]) -> RecordedRules {
    let mut rules = RecordedRules::named(name);
    rules.options = options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    rules
}

fn compile(rules: &RecordedRules) -> RuleGame {
    let (_, text) = bundled().into_iter().find(|(name, _)| *name == rules.name).unwrap();
    let checked = check(&Source::new("test.game", &text), &rules.options).unwrap();
    RuleGame::compile(checked.rules, Backend::Interpreter).unwrap()
}

fn games(bytes: &[u8]) -> Vec<Result<StoredGame, String>> {
    let records = Records::new(bytes, Some(RecordFormat::Sgf)).unwrap();
    records.map(|game| game.map_err(|error| error.to_string())).collect()
}

#[derive(Debug, PartialEq)]
struct Read {
    start: String,
    moves: String,
    end: String,
    info: RecordInfo,
    notes: String,
}

fn try_read(bytes: &[u8], most: Option<usize>) -> Result<Read, String> {
    let stored = games(bytes).remove(0)?;
    let game = compile(&stored.rules());
    let record = stored.replay(&game, most).map_err(|error| error.to_string())?;
    let moves: Vec<_> = record.line.moves().iter().map(|played| played.text.as_str()).collect();
    Ok(Read {
        start: general_position_text(&game, &record.line.states()[0]),
        moves: moves.join(" "),
        end: general_position_text(&game, record.line.state()),
        info: record.info,
        notes: record.notes.join("\n"),
    })
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Read {
    try_read(bytes.as_ref(), None).unwrap()
}

fn written(line: &Line<'_, RuleGame>, rules: &RecordedRules) -> String {
    let mut info = RecordInfo::default();
    info.rules = rules.clone();
    write_record(RecordFormat::Sgf, line, &info).unwrap()
}

/// Up to `most` more random moves.
fn play_on(line: &mut Line<'_, RuleGame>, rng: &mut Rng, most: u64) {
    for _ in 0..most {
        let next = line.ask(|game, state, cx| match game.outcome(state, cx)? {
            Some(_) => Ok(None),
            None => game.play_random(state, &mut state.clone(), rng, &mut Vec::new(), cx),
        });
        let Some(action) = next.unwrap() else { return };
        line.play(&[action]).unwrap();
    }
}

#[test]
fn each_game_has_its_own_points_and_options() {
    for (text, moves, wanted) in [
        (
            "(;B[aa];W[ss];B[ia];W[tt])",
            "a19 t1 j19 pass",
            rules("go", &[("size", "19"), ("komi", "0")]),
        ),
        (
            "(;GM[1]SZ[5:5]KM[6,5];B[ab];W[])",
            "a4 pass",
            rules("go", &[("size", "5"), ("komi", "6.5")]),
        ),
        ("(;GM[2];B[F5];W[df])", "f5 d6", rules("reversi", &[])),
        ("(;GM[4];B[ia];W[h8])", "i15 h8", rules("gomoku", &[("size", "15")])),
        ("(;GM[4]SZ[9]RU[standard])", "", rules("gomoku", &[("size", "9"), ("exact", "true")])),
        ("(;GM[11];B[i10];W[ab])", "i10 a2", rules("hex", &[("size", "11")])),
        (
            "(;GM[11]SZ[3];B[a2];W[swap-pieces];B[a2])",
            "a2 swap a2",
            rules("hex", &[("size", "3"), ("swap", "true")]),
        ),
        ("(;GM[11]SZ[3];B[a2];W[swap-sides];W[b2])", "a2 b2", rules("hex", &[("size", "3")])),
        (
            "(;FF[4]EV[hex.x.1]SZ[3];W[ab];B[swap];W[cc])",
            "a2 swap c3",
            rules("hex", &[("size", "3"), ("swap", "true")]),
        ),
    ] {
        let read = read(text);
        assert_eq!((read.moves.as_str(), &read.info.rules), (moves, &wanted), "{text}");
    }
    let oblong = games(b"(;SZ[7:5]KM[1])").remove(0).unwrap().rules();
    assert_eq!(oblong, rules("go", &[("width", "7"), ("height", "5"), ("komi", "1")]));
}

#[test]
fn komi_is_read_as_its_writer_meant_it() {
    for (given, komi) in [
        ("6.50", "6.5"),
        ("375", "7.5"),
        ("650", "6.5"),
        ("2.75", "5.5"),
        ("-5", "-5"),
        ("", "0"),
        ("0.1", "0.5"),
        ("nan", "0"),
    ] {
        let rules = games(format!("(;KM[{given}])").as_bytes()).remove(0).unwrap().rules();
        assert_eq!(rules.option("komi"), Some(komi), "{given}");
    }
}

#[test]
fn stones_are_set_up() {
    for (text, start, moves) in [
        ("(;SZ[3]AB[aa:bb]AW[cc];AE[ba]PL[W])", "X2/XX1/2O White", ""),
        ("(;SZ[3]AB[bb:aa];W[cc])", "XX1/XX1/3 White", "c1"),
        ("(;SZ[3];W[aa])", "3/3/3 White", "a3"),
        ("(;SZ[7]HA[2];W[aa])", "7/7/4X2/7/2X4/7/7 White", "a7"),
        ("(;SZ[3]HA[2]AB[aa][cc])", "X2/3/2X White", ""),
        ("(;SZ[3]HA[2];B[aa];B[cc];W[bb])", "3/3/3 Black", "a3 pass c1 b2"),
        ("(;SZ[3];B[aa];W[bb];AE[aa]AB[cc];W[aa])", "3/1O1/2X White", "a3"),
        ("(;SZ[3];B[aa];PL[W];W[bb])", "3/3/3 Black", "a3 b2"),
        ("(;SZ[3];W[aa]AB[bb])", "3/1X1/3 White", "a3"),
    ] {
        let read = read(text);
        assert!(read.start.starts_with(start) && read.moves == moves, "{text}: {read:?}");
    }
    let text = b"(;SZ[3]AB[cc];B[aa];W[bb];AE[aa];W[bb])";
    assert_eq!(try_read(text, Some(2)).unwrap().moves, "a3 b2");
    assert!(try_read(text, Some(0)).unwrap().end.starts_with("3/3/2X Black"));
}

#[test]
fn play_that_our_rules_would_not_allow_is_bridged() {
    for (text, moves, note) in [
        (
            "(;GM[2];B[d3];W[c3];B[b3];W[b2];B[e6];W[a3];B[a1];W[c1];W[e3])",
            "d3 c3 b3 b2 e6 a3 a1 c1 pass e3",
            "",
        ),
        (
            "(;GM[2];B[d3];W[c3];B[b3];W[b2];B[e6];W[a3];B[a1];W[c1];B[PA];W[e3])",
            "d3 c3 b3 b2 e6 a3 a1 c1 pass e3",
            "",
        ),
        ("(;SZ[3];B[aa];W[];B[];W[bb])", "a3 b2", "move 4"),
        ("(;SZ[3];B[aa];W[];B[];B[bb])", "a3 pass b2", "out of turn"),
        ("(;SZ[3];B[aa];W[];B[];W[];B[])", "a3 pass pass", ""),
        ("(;SZ[3];B[aa];W[bb];B[];W[]AE[aa])", "a3 b2 pass pass", "stay on"),
        ("(;SZ[3];B[aa];W[bb];B[];W[];AE[aa])", "a3 b2 pass pass", "stay on"),
        ("(;SZ[3];B[aa];W[bb];AE[aa])", "", "set up anew after move 2"),
        ("(;SZ[3];B[];B[aa])", "a3", "move 2"),
        (
            "(;SZ[2];B[ab];W[ba];B[bb];W[aa];B[ab];W[bb];B[ab];W[aa])",
            "a1 a2",
            "move 7, `B[ab]`, brings back",
        ),
        ("(;GM[4]SZ[5];B[aa];B[bb];W[cc])", "b4 c3", "out of turn"),
        ("(;GM[11]SZ[2];B[a1];W[b1];B[a2];W[b2])", "a1 b1 a2", "the game is over"),
    ] {
        let read = read(text);
        assert_eq!(read.moves, moves, "{text}");
        assert!(read.notes.contains(note) && read.notes.is_empty() == note.is_empty(), "{read:?}");
    }
}

#[test]
fn the_main_line_is_read_at_any_nesting() {
    let read_tree = read("(;SZ[3];B[aa](;W[bb](;B[cc])(;B[ca]C[)]))(;W[cc])(;W[zz]))");
    assert_eq!((&*read_tree.moves, &*read_tree.notes), ("a3 b2 c1", "3 variations are left out"));
    let deep = format!("(;SZ[3]{};B[aa]{})", "(;".repeat(200_000), ")".repeat(200_000));
    assert_eq!(read(deep).moves, "a3");
}

#[test]
fn a_collection_goes_on_after_a_broken_game() {
    let text =
        "From: a (friend)\n(;GM[1]SZ[3])\n(;GM[1]?;B[aa])\n(;GM[3])(;GM[1];B[aa]\n(;GM[11])\nBye";
    let names: Vec<_> =
        games(text.as_bytes()).into_iter().map(|it| it.map(|it| it.rules().name)).collect();
    let shown = format!("{names:?}");
    assert_eq!(
        names.iter().map(|it| it.as_deref().ok()).collect::<Vec<_>>(),
        [Some("go"), None, None, None, Some("hex")],
        "{shown}"
    );
    assert!(shown.contains("the game that starts on line 4 has no closing `)`"), "{shown}");
}

#[test]
fn a_broken_file_names_the_line_the_move_and_the_cause() {
    for (text, error) in [
        ("(;SZ[3];B[aa]\r\n;W[aa])", "line 2: move 2, `W[aa]`, is not legal: the point is taken"),
        ("(;SZ[3]\n\n;B[ad])", "line 3: move 1, `B[ad]`, is no point of the 3x3 board"),
        ("(;SZ[3]AW[ab][ba];B[aa])", "line 1: move 1, `B[aa]`, is not legal"),
        (
            "(;SZ[4]AB[ab][ba]AW[bb][ca];W[aa];B[ba])",
            "move 2, `B[ba]`, is not legal: it takes back a ko",
        ),
        ("(;GM[2];B[f5];B[d3])", "move 2, `B[d3]`, is not legal: it is the other player's turn"),
        ("(;GM[2];B[])", "move 1, `B[]`, is not legal: the player has a move"),
        ("(;SZ[3]\nAB[aa:dd])", "line 2: in `AB`, `aa:dd` is no point"),
        ("(;SZ[big])", "line 1: `SZ` is `big`"),
        ("(;B[aa]\nC[never\nends)", "line 2: after move 1, a value has no closing `]`"),
        ("(;B[aa];W)", "after move 1, `W` has no value"),
        ("(;B[aa]", "has no closing `)`"),
    ] {
        let found = try_read(text.as_bytes(), None).unwrap_err();
        assert!(found.contains(error), "{text}: {found}");
    }
    let stored = games(b"(;SZ[5])").remove(0).unwrap();
    for (other, error) in
        [("go", "board is 5x5, but that of Go is 9x9"), ("hex", "of Go, not of Hex")]
    {
        let found = stored.replay(&compile(&rules(other, &[])), None).err().unwrap();
        assert!(found.message.contains(error), "{found}");
    }
}

#[test]
fn odd_spelling_reads_like_a_clean_file() {
    let clean = "(;GM[1]SZ[5]PB[José]AB[cc];W[ab]C[a\nb];B[])";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for odd in [
        &utf16[..],
        "(\nSZ[5]PB[José]AB[cc];W[ab]C[a\nb];B[])".as_bytes(),
        "\u{feff} (\r\n; gm [ 1 ]\tsz[5] pb[Jo\\\r\nsé] ab[CC] ; w[AB] c[a\r\nb] ; b[ ] )"
            .as_bytes(),
        b"(;GaMe[1]SiZe[5]PlayerBlack[Jos\xe9]AddBlack[cc];White[ab]Comment[\\a\nb];Black[tt])",
        "(;CA[ISO-8859-1]SZ[5]PB[José]AB[cc];W[ab]C[a\nb];B[])".as_bytes(),
    ] {
        assert_eq!(read(odd), read(clean), "{}", odd.escape_ascii());
    }
}

#[test]
fn second_bytes_are_not_taken_for_signs() {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251};
    for (encoding, label, name) in [
        (SHIFT_JIS, "Shift_JIS", "ゾ表ソ"),
        (SHIFT_JIS, "", "これは日本語の名前です、表ソ"),
        (GBK, "gb2312", "乚乗"),
        (GBK, "GBK", "时越"),
        (BIG5, "Big5", "許也功"),
        (EUC_KR, "EUC-KR", "이세돌"),
        (WINDOWS_1251, "windows-1251", "Ян"),
        (UTF_8, "gb2312", "柯洁九"),
    ] {
        for root in [format!("CA[{label}]PB[{name}]"), format!("PB[{name}]CA[{label}]")] {
            let read = read(encoding.encode(&format!("(;SZ[3]{root};B[aa])")).0);
            assert_eq!((&*read.info.players[0], &*read.moves), (name, "a3"), "{root}");
        }
    }
}

#[test]
fn results_are_read() {
    let [black, white] = Player::BOTH.map(Some);
    for (text, wanted) in [
        ("RE[B+R]", Some((black, None, Ending::Resignation))),
        ("RE[w+time]", Some((white, None, Ending::Time))),
        ("RE[B+7,5]", Some((black, Some(7.5), Ending::Normal))),
        ("RE[W+]", Some((white, None, Ending::Normal))),
        ("RE[0]", Some((None, None, Ending::Normal))),
        ("RE[Void]", None),
        (";B[resign]", Some((white, None, Ending::Resignation))),
    ] {
        let verdict = read(format!("(;GM[11]SZ[2]{text})")).info.verdict;
        assert_eq!(verdict.map(|it| (it.winner, it.margin, it.ending)), wanted, "{text}");
    }
}

#[test]
fn names_and_comments_stay_text() {
    let mut info = RecordInfo::default();
    info.rules = rules("go", &[("size", "3"), ("komi", "2.5")]);
    info.players = ["a]PW[\"b\" \\".into(), "(;GM[2]) 囲碁:".into()];
    info.verdict = Some(Verdict::new(Some(Player::Second), Ending::Time));
    let tags = [("Event", "x]"), ("Date", "2010.05.??"), ("Rules", "AGA"), ("Comment", "one\ntwo")];
    info.tags = tags.map(|(name, value)| (name.into(), value.into())).into();
    let game = compile(&info.rules);
    let mut line = Line::new(&game);
    for (index, sign) in ["!!", "!", "!?", "?!", "?", "??"].into_iter().enumerate() {
        line.play_text(["a1", "c3", "b1", "b3", "c1", "pass"][index]).unwrap();
        let mut remark = Remark::default();
        (remark.judgement, remark.comment) =
            (Judgement::of_sign(sign), format!("{sign}\\\n];B[bb]"));
        info.remarks.insert(index, remark);
    }
    let text = write_record(RecordFormat::Sgf, &line, &info).unwrap();
    assert!(text.contains("RE[W+T]") && text.contains("DT[2010-05]"), "{text}");
    assert_eq!(read(&text).info, info, "{text}");
}

#[test]
fn random_games_come_back_as_they_were_written() {
    for rules in [
        rules("go", &[("size", "5"), ("komi", "-3")]),
        rules("reversi", &[]),
        rules("gomoku", &[("size", "10"), ("exact", "true")]),
        rules("hex", &[("size", "2"), ("swap", "true")]),
        rules("hex", &[("size", "10")]),
    ] {
        let game = compile(&rules);
        for seed in 0..12 {
            let (mut line, mut rng) = (Line::new(&game), Rng::new(seed));
            // Every other game starts from a position.
            play_on(&mut line, &mut rng, seed % 2 * seed / 2);
            let mut view = game.view(line.state());
            (view.variables, view.ended) = (Vec::new(), None);
            let mut line = Line::starting_at(&game, game.from_view(&view).unwrap());
            play_on(&mut line, &mut rng, 150);
            let text = written(&line, &rules);
            let stored = games(text.as_bytes()).remove(0).unwrap();
            let back = stored.replay(&game, None).unwrap();
            assert_eq!(stored.rules(), rules, "{text}");
            assert!(back.line.states() == line.states() && back.notes.is_empty(), "{text}");
            assert_eq!(back.info.verdict, Verdict::of_line(&line).unwrap(), "{text}");
        }
    }
}

/// The board as the script prints it: rows from the bottom, run together.
fn stones(line: &Line<'_, RuleGame>) -> String {
    let pieces = line.game().view(line.state()).pieces;
    let sign = |cell| pieces.get(cell).map_or('.', |it| ['b', 'w'][it.owner.unwrap().index()]);
    line.game().info().board.unwrap().cells.iter().map(sign).collect()
}

const SIZES: [&str; 5] = ["3", "5", "9", "13", "19"];

#[test]
fn sgfmill_reads_what_we_write() {
    let Some(mut python) = outside::python("sgfmill", "sgf_mill.py") else { return };
    let (mut collection, mut wanted) = (String::new(), String::new());
    for (size, count) in SIZES.into_iter().zip([100, 120, 60, 15, 5]) {
        let mut info = RecordInfo::default();
        info.rules = rules("go", &[("size", size), ("komi", "6.5")]);
        info.players[0] = "Zoë [3k] \"\\".into();
        let game = compile(&info.rules);
        for seed in 0..count {
            let (mut line, mut rng) = (Line::new(&game), Rng::new(seed));
            play_on(&mut line, &mut rng, seed % 3 * 3);
            // SGF has no room for a pass before the start.
            let mut start = game.view(line.state());
            (start.ended, start.variables) = (None, Vec::new());
            let mut line = Line::starting_at(&game, game.from_view(&start).unwrap());
            play_on(&mut line, &mut rng, 2 * game.info().board.unwrap().cells.len() as u64);
            collection += &write_record(RecordFormat::Sgf, &line, &info).unwrap();
            wanted += &format!("{} 6.5 {}\n", stones(&line), info.players[0]);
        }
    }
    let mut child =
        python.arg("read").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(collection.as_bytes()).unwrap();
    let found = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(found.lines().count(), 300);
    found.lines().zip(wanted.lines()).for_each(|(found, wanted)| assert_eq!(found, wanted));
}

#[test]
fn we_read_what_sgfmill_writes() {
    let Some(mut python) = outside::python("sgfmill", "sgf_mill.py") else { return };
    let collection =
        python.args(["write", "300"]).stderr(Stdio::inherit()).output().unwrap().stdout;
    let all = SIZES.map(|size| compile(&rules("go", &[("size", size)])));
    let stored = games(&collection);
    assert_eq!(stored.len(), 300);
    for (number, stored) in stored.into_iter().enumerate() {
        let stored = stored.unwrap();
        let size = SIZES.iter().position(|size| stored.rules().option("size") == Some(size));
        let record = stored.replay(&all[size.unwrap()], None).unwrap();
        // The script leaves its final board in the game's name.
        let board = record.info.tags.iter().find(|(name, _)| name == "GameName").unwrap();
        assert_eq!(stones(&record.line), board.1, "game {number}");
        assert_eq!(record.info.players[1], "Zoë [3k] \"\\");
    }
}
