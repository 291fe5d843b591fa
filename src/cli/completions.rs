//! `completions`.

use clap::Args;
use clap::builder::PossibleValuesParser;
use clap_complete::{Shell, generate};
use plyground::{Method, bundled_games};
use serde_json::json;

use super::help;
use super::report::Report;

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &CompletionsArgs) -> Report {
    let players = Method::ALL.iter().map(|method| method.name()).chain(["human"]);
    let (games, players): (Vec<_>, Vec<_>) = (bundled_games().collect(), players.collect());
    let mut command = help::command().mut_subcommands(|command| {
        command.mut_args(|arg| match arg.get_value_names().and_then(<[_]>::first) {
            Some(name) if name == "GAME" => arg.value_parser(PossibleValuesParser::new(&games)),
            Some(name) if name == "PLAYER" => arg.value_parser(PossibleValuesParser::new(&players)),
            _ => arg,
        })
    });
    let mut script = Vec::new();
    generate(args.shell, &mut command, "plyground", &mut script);
    let (script, games) = (String::from_utf8_lossy(&script).into_owned(), games.join(" "));
    // A GAME is a name or a file. Bash falls back on files by itself; the others offer only one sort.
    let script = match args.shell {
        Shell::Zsh => script.replace(
            &format!(":({games})'"),
            &format!(":{{_alternative \"games:game:({games})\" \"files:file:_files\"}}'"),
        ),
        Shell::Fish => {
            let takes_game = |command: &&clap::Command| {
                command.get_positionals().any(|arg| arg.get_id() == "game")
            };
            let names: Vec<_> =
                command.get_subcommands().filter(takes_game).map(clap::Command::get_name).collect();
            let condition = format!("__fish_seen_subcommand_from {}", names.join(" "));
            format!("{script}complete -c plyground -n \"{condition}\" -a \"{games}\"\n")
        }
        _ => script,
    };
    Report::new(json!({ "script": script }), script)
}
