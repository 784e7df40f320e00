//! Any threaded exercise: the instructor lists the cases, and judges them with a Java driver that
//! asserts, or with a checker that reads each execution.

mod checker;
pub mod config;
mod driver;
mod game;

pub use config::Exercise;
