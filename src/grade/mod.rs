//! A class, through runs and the judge, to marks.

mod examine;
pub mod program;
mod run;
mod wing;

pub use examine::{Examined, Played, examine};
pub use run::{Ending, Outcome, Run, Status};
