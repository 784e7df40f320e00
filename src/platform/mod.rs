//! What each teaching platform takes: gradebooks, and autograders with their results.

pub mod autograder;
mod gradebook;
pub mod results;

pub use gradebook::Gradebook;
