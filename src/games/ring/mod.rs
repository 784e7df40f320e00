//! The ring game: threads pass cards round a ring until one holds four of a kind.
//!
//! | Part | Job |
//! |---|---|
//! | `config`, `decks` | its part of `assignment.toml` |
//! | `rules` | cards, decks, and whether a deck ends |
//! | `transcript`, `judge` | reading a game's files, and finding the faults in it |
//! | `reference`, `generator`, `snapshots` | our own games, right ones and faulty ones |
//! | `launch`, `survey` | starting a student's program, and seeing how it sets up a game |
//! | `examination`, `bad_input`, `trials` | what the program is tried on |
//! | `judge_run`, `refusal`, `threads` | judging what it wrote, how it ended, and how it used its threads |
//! | `causes`, `culprit` | which faults follow from others, and the line of source behind each |
//! | `submitted_output`, `rigged_deck` | judging files that were handed in |
//! | `public` | what the library offers of all this, as `cardring::ring` |
//! | `game`, `handout` | the `Game` that ties these together, and the rules as text for students |

mod bad_input;
mod causes;
pub mod config;
mod culprit;
mod dealer;
pub mod decks;
mod examination;
mod game;
pub mod generator;
mod handout;
pub mod judge;
mod judge_run;
pub mod launch;
pub mod public;
pub mod reference;
mod refusal;
mod rigged_deck;
pub mod rules;
mod snapshots;
mod standstill;
mod submitted_output;
mod survey;
mod threads;
pub mod transcript;
mod trials;

pub use config::Ring;
pub use decks::{Fixture, StaleDeck};
