//! The `plyground` program.

fn main() {
    plyground::cli::main(std::env::args_os().skip(1).collect())
}
