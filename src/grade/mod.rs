//! A class, through runs and the judge, to marks.

pub mod program;
mod examine;
mod run;

pub use examine::{Examined, Played, examine};
pub use run::{Ending, Outcome, Run, Status};
