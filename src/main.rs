//! The `cardring` command.

/// glibc's allocator keeps what a long run's history took, so a class would hold ever more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cardring::cli::main()
}
