//! The ring game: threads pass cards round a ring until one holds four of a kind.

pub mod config;
pub mod decks;
pub mod generator;
pub mod judge;
pub mod judge_run;
pub mod reference;
pub mod rules;
pub mod snapshots;
pub mod submitted_output;
pub mod transcript;

pub use config::Ring;
pub use decks::{Fixture, StaleDeck};
