//! Any threaded exercise: the instructor gives JUnit tests, names a class to try calls on, or lists
//! cases for a driver that asserts or for a checker that reads each execution.

mod checker;
pub mod config;
mod driver;
mod forbid;
mod game;
mod own_tests;

pub use config::Exercise;
