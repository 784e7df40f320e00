//! A class, through runs and the judge, to marks.

pub mod program;
mod run;

pub use run::{Ending, Outcome, Run, Status};
