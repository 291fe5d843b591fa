//! Running the program, and loading games.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use plyground::{Backend, Game, Line, Rng, RuleFile, RuleGame, read_position};
use serde_json::Value as Json;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What one run of the program did.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    /// Standard output, which must be one JSON object and nothing else.
    #[track_caller]
    pub fn json(&self) -> Json {
        let json: Json = serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"));
        assert!(json.is_object(), "{self:?}");
        json
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        let status = output.status.code().expect("the program exits by itself");
        Run { status, out: text(output.stdout), err: text(output.stderr) }
    }
}

/// The program with these arguments, and pipes for its three streams.
pub fn program(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyground"));
    command.args(args).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run(args: &[&str]) -> Run {
    run_typing(args, b"")
}

pub fn run_typing(args: &[&str], input: &[u8]) -> Run {
    let mut child = program(args).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // The program may end before it has read everything.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap().into()
    })
}

/// The JSON of a run that must succeed.
#[track_caller]
pub fn json(args: &[&str]) -> Json {
    let run = run(&[args, &["--json"]].concat());
    assert_eq!(run.status, 0, "{args:?}: {run:?}");
    run.json()
}

/// The JSON of a run that must fail with this status, and say `part` on both streams.
#[track_caller]
pub fn failure(args: &[&str], status: i32, part: &str) -> Json {
    let run = run(&[args, &["--json"]].concat());
    let json = run.json();
    assert_eq!(run.status, status, "{args:?}: {run:?}");
    assert!(json["error"].as_str().is_some_and(|error| error.contains(part)), "{args:?}: {run:?}");
    assert!(run.err.contains(part), "{args:?}: {run:?}");
    json
}

/// A folder that is removed after the test.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> String {
        self.root().join(name).to_str().unwrap().into()
    }

    /// Writes a file, and gives its path.
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

#[track_caller]
pub fn load(game: &str) -> RuleGame {
    plyground::load(game).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn compile(rules: &str) -> RuleGame {
    let compiled = RuleFile::from_text("test.game", rules).compile(Backend::Native);
    compiled.unwrap_or_else(|error| panic!("{error}")).game
}

/// The line after `position` and `moves`.
#[track_caller]
pub fn line_at<'g, G: Game>(game: &'g G, position: &str, moves: &str) -> Line<'g, G> {
    let read = read_position(game, position).unwrap_or_else(|error| panic!("{position}: {error}"));
    let mut line = Line::starting_at(game, read.state);
    for text in moves.split_whitespace() {
        line.play_text(text).unwrap_or_else(|error| panic!("{text} in {moves}: {error}"));
    }
    line
}

/// The texts of the legal moves, sorted.
pub fn legal<G: Game>(line: &mut Line<'_, G>) -> Vec<String> {
    let mut texts: Vec<_> =
        line.legal_moves().unwrap().into_iter().map(|legal| legal.text).collect();
    texts.sort();
    texts
}

/// Shows `visit` every position of some seeded random games.
pub fn random_games<G: Game>(game: &G, games: u64, mut visit: impl FnMut(&Line<'_, G>)) {
    for seed in 0..games {
        let (mut line, mut rng) = (Line::new(game), Rng::new(seed));
        for _ in 0..300 {
            visit(&line);
            let moves = line.legal_moves().unwrap();
            let Some(chosen) = moves.get(rng.below(moves.len() as u64) as usize) else { break };
            line.play(&chosen.actions).unwrap();
        }
    }
}
