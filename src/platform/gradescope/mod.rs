//! Gradescope: its export of submissions, and an autograder for it.

pub mod autograder;
mod export;
mod results;

pub(super) use export::{METADATA, claims, count};
pub use results::results;
