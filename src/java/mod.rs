//! Building students' Java, and scheduling its threads.
//!
//! No build tool is run. [`Compiler::build`] finds the main class in whatever layout it is given,
//! and compiles what that class reaches from a repaired working copy.

mod build;
mod classes;
mod compiler;
mod jdk;
mod outline;
pub mod schedule;
mod sources;
mod stacks;
mod working_copy;

#[cfg(test)]
mod tests;

pub use build::{Build, BuildError, Request};
pub use compiler::Compiler;
pub use jdk::Jdk;
pub use sources::Sources;
pub use stacks::{Exception, Frame, Thread, ThreadDump, ThreadState};
