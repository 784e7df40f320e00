//! A class, through runs and the judge, to marks.

mod run;

pub use run::{Ending, Outcome, Run, Status};
