//! Building students' C and C++, and scheduling its threads.
//!
//! A [`Project`] is work that has been built once in the usual way. [`Runtime`] builds it again with
//! the calls that compilers make for ThreadSanitizer, and links it with `runtime/`, which answers
//! those calls and libc's. `sites` reads the result, and a [`Session`] forks it for each run.

mod names;
mod project;
mod session;
mod sites;
mod toolchain;

pub use project::{Project, commands, executable, has_sources, is_binary};
pub use session::Session;
pub use toolchain::{Runtime, Schedulable, is_built_by};

/// As [`Sites::language`](crate::schedule::Sites::language) has it.
pub const LANGUAGE: &str = "POSIX";
