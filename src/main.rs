//! The `plyground` program.

mod cli;

fn main() {
    cli::main()
}
