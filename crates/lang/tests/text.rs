//! Files as people save them, and files that are far too large or deep.

use plyground_lang::{Checked, MAX_FILE_BYTES, MAX_NESTING, Problems, Source, Span, check, parse};

const GAME: &str = "game \"Ним\"  # é\nplayers Первый, Второй\nmove take(n in 1..3) { win }\n";

fn read(bytes: &[u8]) -> Result<Source, Problems> {
    Source::from_bytes("test.game", bytes)
}

#[test]
fn every_usual_encoding_reads_like_the_clean_file() {
    let clean = Source::new("test.game", GAME);
    for bom in ["", "\u{feff}"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = format!("{bom}{}", GAME.replace('\n', line_end).replace(' ', "\u{a0}"));
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(read(bytes), Ok(clean.clone()));
            }
        }
    }
}

#[test]
fn other_encodings_are_refused_at_their_first_bad_byte() {
    let cases: [(&[u8], _, _); 5] = [
        (b"players A, B\r\n# caf\xe9\n", (2, 6), "0xE9"),
        (b"\xff\xfea\0\n\0b", (2, 1), "half a character"),
        (b"\xff\xfea\0\x00\xd8b\0", (1, 2), "half a character"),
        (b"\xff\xfe\0\0a\0\0\0", (1, 1), "UTF-32"),
        (b"players First, Second\n\0", (2, 1), "zero byte"),
    ];
    for (bytes, at, cause) in cases {
        let problems = read(bytes).unwrap_err();
        let place = problems.iter().next().unwrap().place.as_ref().unwrap();
        assert_eq!((place.line, place.column), at);
        assert!(problems.to_string().contains(cause), "{problems}");
    }
}

#[test]
fn names_are_compared_in_nfc() {
    let source =
        Source::new("", "players A, B\noption cafe\u{301} = 1\nmove a(n in 1..caf\u{e9}) { }");
    let checked = check(&source, &[("cafe\u{301}".into(), "2".into())]).unwrap();
    assert_eq!((&*checked.options[0].name, &*checked.options[0].value), ("caf\u{e9}", "2"));
}

#[test]
fn no_escape_code_reaches_the_terminal() {
    let source = Source::new("\x1b[1m.game", "game \"\x1b[31m\u{9b}\u{202e}\"\n\x1b[2J");
    let problems = check(&source, &[("\x1b[0m".into(), "\x07".into())]).unwrap_err();
    let everything = format!("{problems}{}", source.place(Span::default()).source_line);
    assert!(!everything.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{everything:?}");
}

#[test]
fn a_mistake_in_a_very_long_line_keeps_its_column() {
    let text = format!("players A, B\ndef a = {}oops", "1 + ".repeat(1000));
    let shown = check(&Source::new("f", &text), &[]).unwrap_err().to_string();
    assert!(shown.contains("f:2:4009") && shown.len() < 600, "{shown}");
}

#[test]
fn the_parser_keeps_comments() {
    let source = Source::new("", "# one\ndef a = [1, # two\n 2] # \"three\"\nabout \"# none\"");
    let (file, problems) = parse(&source);
    let text = |span: &Span| &source.text()[span.start as usize..span.end as usize];
    assert!(problems.is_empty());
    assert_eq!(
        file.comments.iter().map(text).collect::<Vec<_>>(),
        ["# one", "# two", "# \"three\""]
    );
}

/// Checks, copies and drops a file on the stack that a new thread gets by default.
fn on_small_stack(body: &str) -> Result<(), String> {
    let text = format!("players A, B\nboard square(26, 26)\nvar v = 0\nmove m {{ }}\n{body}");
    assert!(text.len() <= MAX_FILE_BYTES, "{}", text.len());
    let run = move || {
        let checked = check(&Source::new("test.game", &text), &[]);
        checked.as_ref().map(|checked| drop(Checked::clone(checked))).map_err(Problems::to_string)
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap()
}

fn refused(body: &str, cause: &str) {
    let message = on_small_stack(body).unwrap_err();
    assert!(message.contains(cause), "{}", &message[..message.floor_char_boundary(2000)]);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|n| line(n) + "\n").collect()
}

#[test]
fn the_size_limit_is_exact() {
    let padded = |length| format!("{GAME}{}", "#".repeat(length - GAME.len()));
    assert!(check(&read(padded(MAX_FILE_BYTES).as_bytes()).unwrap(), &[]).is_ok());
    let large = padded(MAX_FILE_BYTES + 1);
    assert!(read(large.as_bytes()).unwrap_err().to_string().contains("1 MiB"));
    assert!(check(&Source::new("", &large), &[]).unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn the_nesting_limit_is_exact() {
    let shapes = [
        ("def a = ", "(", "1", ")", "", MAX_NESTING),
        ("def a = ", "[", "1", "]", "", MAX_NESTING),
        ("def a = ", "1 + 2 * abs(", "1", ")", "", MAX_NESTING),
        ("def a = ", "- ", "v", "", "", MAX_NESTING),
        ("def a = ", "not ", "true", "", "", MAX_NESTING),
        ("def a = ", "if true then ", "1", " else 2", "", MAX_NESTING),
        (
            "def a = ",
            "true or true and v != v + sum(1 for n in [",
            "true",
            "])",
            "",
            MAX_NESTING / 2,
        ),
        ("setup {", "if true {", "", "}", "}", MAX_NESTING - 1),
    ];
    for (head, open, core, close, tail, deepest) in shapes {
        let nested =
            |depth| format!("{head}{}{core}{}{tail}", open.repeat(depth), close.repeat(depth));
        assert_eq!(on_small_stack(&nested(deepest)), Ok(()), "{open}");
        refused(&nested(deepest + 1), "limit of 200");
        refused(&nested(20_000), "limit of 200");
    }
}

#[test]
fn flat_chains_are_not_nesting() {
    let chains = [
        format!("def a = v{}", " + v - 1".repeat(40_000)),
        format!("def a = a1{}", " | mine".repeat(40_000)),
        format!("def a = true{}", " and v > 0".repeat(40_000)),
        format!("def a = north{}", " + east".repeat(1400)),
        format!("def a = [1]{}", " + [v]".repeat(1400)),
        format!("def a = {}0", "if v == 1 then 1 else ".repeat(1400)),
        format!("setup {{ {}{{ }} }}", "if v == 1 { v = 2 } else ".repeat(30_000)),
        format!(
            "def d0 = 1\n{}var w = d30000",
            lines(30_000, |n| format!("def d{n} = d{} + 1", n - 1))
        ),
        format!("{}def d30001 = v", lines(30_000, |n| format!("def d{n} = d{}", n + 1))),
    ];
    for chain in chains {
        assert_eq!(on_small_stack(&chain), Ok(()), "{}", &chain[..40]);
    }
}

#[test]
fn what_would_explode_is_refused() {
    let doubling = |first: &str, op: &str| {
        format!("def d0 = {first}\n{}", lines(90, |n| format!("def d{n} = d{0} {op} d{0}", n - 1)))
    };
    refused(&format!("def a = north{}", " + east".repeat(40_000)), "too long");
    refused(&format!("def a = {}0", "if v == 1 then 1 else ".repeat(40_000)), "too long");
    refused(&doubling("[1]", "+"), "limit of 100000 values");
    refused(
        &(doubling("all", "|") + &lines(10_000, |n| format!("var w{n} = d90"))),
        "too long to compute",
    );
    refused(
        &format!("def d0 = 1\n{}", lines(9000, |n| format!("def d{n} = [d{}]", n - 1))),
        "limit of 200",
    );
    let deep = format!("def d = {}1{}\n", "[".repeat(190), "]".repeat(190));
    refused(&(deep + &lines(40_000, |n| format!("def e{n} = d"))), "a million operations");
    refused(&lines(30_000, |n| format!("def d{n} = d{}", n % 30_000 + 1)), "recursion");
    refused(
        &lines(20_000, |n| format!("move m{n} if can(m{}) {{ }}", n % 20_000 + 1)),
        "recursion",
    );
    refused(&format!("def {} = 1", "x".repeat(500_000)), "limit of 1000 characters");
}

#[test]
fn a_megabyte_of_mistakes_gives_a_short_report() {
    for piece in [
        "@ ",
        "(",
        "}",
        "{",
        "\"\n",
        "'a' ",
        "abcd\n",
        "def a = oops\n",
        "move m(",
        "when x { y }",
        "if a {",
        "setup { \n",
    ] {
        let message = on_small_stack(&piece.repeat(1_000_000 / piece.len())).unwrap_err();
        assert!(message.len() < 200_000, "{piece}");
    }
}
