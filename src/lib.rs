//! A deterministic test harness and grader for threaded card-game assignments.

mod assignment;
mod check;
pub mod cli;
mod disk;
mod finding;
mod fixtures;
mod folder;
mod games;
mod grade;
mod identity;
mod jvm;
mod marks;
mod platform;
mod random;
mod report;
mod result;
mod run;
mod sandbox;
mod schedule;
mod sheet;
mod submission;
mod sync;
mod text;
mod toml_file;

pub use assignment::Assignment;
pub use finding::{Blocked, Check, Finding, Label, Severity, Verdict};
pub use text::InputError;
