//! An assignment: a folder with an `assignment.toml` and the files that it names, as checked data.
//!
//! The built-in assignments are such folders too, embedded in the binary.

mod answer;
mod deadline;
mod fingerprint;
mod for_students;
mod launch;
mod manifest;
mod rubric;
mod scheme;

pub use answer::Answer;
pub use deadline::{DAY, Deadline, Period};
pub use fingerprint::Fingerprint;
pub use manifest::{AnyGame, Assignment, stale_decks};
pub use rubric::{Points, Rubric};
pub use scheme::Scheme;
