//! Building students' Java, and scheduling its threads.
//!
//! No build tool is run. [`Compiler::build`] finds the main class in whatever layout it is given,
//! and compiles what that class reaches from a repaired working copy.
//!
//! [`Runtime`] is the scheduler's Java half, compiled from `runtime/` with the user's javac. It turns
//! a build into a [`Schedulable`] program, whose classes `instrument` has hooked into the scheduler.
//! A [`Session`] is one confined JVM that runs that program again and again.

mod attempt;
mod build;
mod classes;
mod compiler;
mod harness;
mod instrument;
mod jdk;
mod outline;
mod rejection;
mod runtime;
mod session;
mod sources;
mod supplied;
mod working_copy;

#[cfg(test)]
mod conformance;
#[cfg(test)]
mod tests;

pub use build::{Build, Request};
pub use compiler::Compiler;
pub use harness::{Harness, Test, tests_in};
pub use jdk::Jdk;
pub use runtime::{Runtime, Schedulable};
pub use session::Session;
pub use sources::{Source, Sources};
