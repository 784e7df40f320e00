//! A deterministic test harness and grader for threaded card-game assignments.

mod assignment;
pub mod cli;
mod finding;
mod grade;
mod java;
mod judge;
mod process;
mod random;
mod rules;
mod submission;
mod text;
mod transcript;

pub use assignment::Assignment;
pub use finding::{Blocked, Check, Finding, Label, Severity, Verdict};
pub use text::InputError;
