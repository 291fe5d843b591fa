//! The standard layout: how it looks, and that it changes nothing else.

use std::path::Path;

use plyground_core::Rng;
use plyground_lang::format::format;
use plyground_lang::{Source, parse};

/// Every construct, untidy, and lines that are too long.
const UNTIDY: &str = include_str!("format/untidy.game");

#[track_caller]
fn formatted(text: &str) -> String {
    format(&Source::new("test.game", text)).unwrap_or_else(|problems| panic!("{text}\n{problems}"))
}

fn games(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut games: Vec<_> = (paths
        .filter(|path| path.extension().is_some_and(|end| end == "game")))
    .map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
    .collect();
    games.sort();
    games
}

fn samples() -> Vec<String> {
    let games = ["games", "bench/games"].into_iter().flat_map(games);
    games.map(|(_, text)| text).chain([UNTIDY.into()]).collect()
}

/// The tree without its spans, and the sorted comments; or `None` after a syntax error.
fn meaning(text: &str) -> Option<(String, Vec<String>)> {
    let source = Source::new("test.game", text);
    let (file, problems) = parse(&source);
    let tree = format!("{:?}", file.decls);
    let tree =
        tree.split("Span { start").map(|part| part.split_once('}').map_or(part, |cut| cut.1));
    let comments =
        file.comments.iter().map(|at| &source.text()[at.start as usize..at.end as usize]);
    let mut comments: Vec<_> = comments.map(|comment| comment.trim_end().to_owned()).collect();
    comments.sort();
    problems.is_empty().then(|| (tree.collect(), comments))
}

#[track_caller]
fn assert_only_layout_changes(text: &str) -> String {
    let tidy = formatted(text);
    assert!(meaning(&tidy) == meaning(text), "{text}\nbecame\n{tidy}");
    assert_eq!(formatted(&tidy), tidy);
    assert!(tidy.lines().all(|line| line == line.trim_end()), "{tidy}");
    tidy
}

/// The tokens, comments and line ends of a text without syntax errors.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let decimal = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
        let length = match (first, decimal) {
            ('#', _) => text.find('\n').unwrap(),
            ('"', _) => text[1..].find('"').unwrap() + 2,
            ('0'..='9', Some(rest)) if rest.starts_with(in_word) => {
                text.len() - rest.trim_start_matches(in_word).len()
            }
            _ if in_word(first) => text.find(|c| !in_word(c)).unwrap(),
            _ if text.starts_with("..") => 2,
            _ if "=!<>+-|&".contains(first) && text[1..].starts_with('=') => 2,
            _ => 1,
        };
        tokens.push(&text[..length]);
        text = text[length..].trim_start_matches([' ', '\t']);
    }
    tokens
}

/// Each declaration of the samples by itself, so that many variants are quick to try.
fn declarations() -> Vec<String> {
    let mut all = Vec::new();
    for text in samples() {
        let spans = parse(&Source::new("", &text)).0.decls.into_iter().map(|decl| decl.span);
        all.extend(spans.map(|at| format!("{}\n", &text[at.start as usize..at.end as usize])));
    }
    all.sort();
    all.dedup();
    all
}

#[test]
fn untidy_text_becomes_tidy() {
    insta::assert_snapshot!(assert_only_layout_changes(UNTIDY));
}

#[test]
fn the_games_are_tidy() {
    let games = [games("games"), games("bench/games")].concat();
    assert!(games.len() >= 24);
    for (path, text) in games {
        let (text, tidy) = (text.replace("\r\n", "\n"), formatted(&text));
        assert!(tidy == text, "run `plyground fmt {path}`");
    }
    for (_, text) in self::games("../shared/design/examples") {
        assert_only_layout_changes(&text);
    }
}

#[test]
fn a_comment_survives_between_any_two_tokens() {
    let mut tried = 0;
    for text in declarations() {
        let tokens = tokens(&text);
        for at in 0..=tokens.len() {
            let comment =
                if (at + tokens.len()).is_multiple_of(3) { "\n# note\n" } else { "# note\n" };
            let text = [&tokens[..at], &[comment], &tokens[at..]].concat().join(" ");
            if meaning(&text).is_some() {
                assert_only_layout_changes(&text);
                tried += 1;
            }
        }
    }
    assert!(tried > 4000, "{tried}");
}

/// Puts some of `fillers` between the tokens, wherever the tree stays the same.
fn scrambled(text: &str, fillers: &[&str], rng: &mut Rng) -> String {
    let mut parts: Vec<String> = tokens(text).iter().map(|token| format!("{token} ")).collect();
    let tree = meaning(text).unwrap().0;
    for turn in 0..parts.len().min(25) {
        let at = rng.below(parts.len() as u64) as usize;
        let filler =
            fillers[rng.below(fillers.len() as u64) as usize].replace('N', &turn.to_string());
        let longer = parts[at].clone() + &filler;
        let old = std::mem::replace(&mut parts[at], longer);
        if meaning(&parts.concat()).is_none_or(|(changed, _)| changed != tree) {
            parts[at] = old;
        }
    }
    parts.concat()
}

#[test]
fn many_comments_survive_together() {
    let fillers =
        ["# N\n", "#N \t\n", "\n# N\n", "\n\n  # N { \" \n\n", "\n", ";", ",", "# N\n# é\n"];
    let mut rng = Rng::new(1);
    for text in declarations() {
        for _ in 0..4 {
            let text = scrambled(&text, &fillers, &mut rng);
            assert_only_layout_changes(&format!("{text}\n{text}"));
        }
    }
}

#[test]
fn spaces_and_line_ends_make_no_difference() {
    let mut rng = Rng::new(2);
    let unblank = |text: &str| formatted(text).replace("\n\n", "\n");
    for text in declarations().iter().filter(|text| !text.contains('#') && !text.contains("draft"))
    {
        let mixed = scrambled(text, &["\n", "\r\n\t", "   ", "\u{a0}", ";", ","], &mut rng);
        assert_eq!(unblank(&mixed), unblank(text), "{mixed}");
    }
}

#[test]
fn names_like_declarations_never_start_a_line() {
    let long = "x".repeat(95);
    for text in [
        format!("def a = {long} + otherwise\nmove b {{}}"),
        format!("board square(1, 1) only {long} & board flipped"),
        format!("piece {long}, game \"g\""),
        format!("when {long} or setup {{}}"),
        "setup { let a = 1; -a }".into(),
    ] {
        assert_only_layout_changes(&text);
    }
}

#[test]
fn syntax_errors_are_refused_and_other_mistakes_are_not() {
    let problems =
        format(&Source::new("a.game", "players A, B\nmove a { if 1 = 2 {} }")).unwrap_err();
    assert!(problems.to_string().contains("a.game:2:15"), "{problems}");
    assert_eq!(formatted("move a{nonsense(?)}"), "move a { nonsense(?) }\n");
    assert_eq!(formatted(" \n;\n"), "");
    assert_eq!(formatted("\u{feff}\n\n# alone"), "# alone\n");
}

#[test]
fn the_deepest_and_longest_files_are_laid_out_or_refused() {
    let deep = "a or b and c == d..e | f(".repeat(190) + "1" + &")".repeat(190);
    assert!(formatted(&format!("def a = {deep}")).len() > deep.len());
    formatted(&format!("setup {{ {} {} }}", "if a {".repeat(198), "}".repeat(198)));
    formatted(&format!("def a = [{}1]\ndef b = {}1", "1,".repeat(30_000), "1+".repeat(30_000)));
    formatted(&format!("{}{}", "draft {".repeat(5000), "}".repeat(5000)));
    let wide =
        format!("setup {{ {} {} {} }}", "if a {".repeat(190), "b;".repeat(3000), "}".repeat(190));
    let problems = format(&Source::new("a.game", &wide)).unwrap_err();
    assert!(problems.to_string().contains("larger than the limit"));
}
