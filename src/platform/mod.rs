//! What each teaching platform gives and takes, with a file for each platform.
//!
//! A platform's names for entries become [`claim`]s, and [`download`] makes a class of those.
//! Its gradebook becomes a [`roster`], in which [`gradebook`] fills in the marks.

pub mod autolab;
mod blackboard;
mod brightspace;
mod bundle;
mod canvas;
mod claim;
mod dates;
mod download;
mod gradebook;
pub mod gradescope;
mod handback;
mod moodle;
mod plain;
pub mod prairielearn;
mod results;
mod roster;

#[cfg(test)]
mod tests;

pub use bundle::zip;
pub use download::open_class;
pub use gradebook::{Gradebook, Mark};
pub use handback::Recipient;
