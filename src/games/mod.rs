//! The games that students are asked to program, each in a folder of its own, behind [`Game`].

pub mod exercise;
mod game;
mod handout;
pub mod ring;
mod snapshots;
pub mod wing;

pub use game::{Examination, Game, Work};
pub use handout::{HANDOUT, MARKERS, StaleFile};
pub use snapshots::{FixtureRun, Snapshots, normal};
