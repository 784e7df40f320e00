//! A game's files: bytes to events with their places, and played games to text.

mod layout;
mod write;

pub use layout::{Field, Layout, Line, Template, Values};
pub use write::{Files, Record, Turn, write};
