//! Eagle's Wing, a solitaire that students' programs play in three styles.

mod checks;
pub mod config;
pub mod engine;
mod game;
mod library;
mod snapshots;

pub use config::Wing;
pub use library::Library;
