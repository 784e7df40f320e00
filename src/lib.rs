//! A deterministic test harness and grader for threaded card-game assignments.

mod assignment;
pub mod cli;
mod disk;
mod finding;
mod fixtures;
mod game;
mod grade;
mod java;
mod judge;
mod process;
mod random;
mod report;
mod rules;
mod specimen;
mod submission;
mod sync;
mod text;
mod transcript;
mod wing;

pub use assignment::Assignment;
pub use finding::{Blocked, Check, Finding, Label, Severity, Verdict};
pub use text::InputError;
