//! The `cardring` command.

fn main() -> std::process::ExitCode {
    cardring::cli::main()
}
