//! Eagle's Wing, a solitaire that students' programs play in three styles.

pub mod checks;
pub mod config;
pub mod engine;
pub mod snapshots;

pub use config::Wing;
