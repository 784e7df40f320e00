//! Gradescope: its export of submissions, and an autograder for it.

pub mod autograder;
mod export;

pub(super) use export::{METADATA, claims, count};
