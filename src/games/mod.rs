//! The games that students are asked to program, each in a folder of its own, behind [`Game`].

mod game;
pub mod ring;
mod snapshots;
pub mod wing;

pub use game::{Examination, Game, Work};
pub use snapshots::{FixtureRun, Render, Snapshots, normal};
