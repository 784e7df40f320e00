//! A class, through runs and the judge, to marks.

mod class;
mod habits;
mod run;
mod store;
mod student;

pub use crate::identity::Identity;
pub use class::{Plan, Shard, grade_class};
pub use run::{Ending, Outcome, Run, Status};
pub use store::{Header, Record, Store, file_stem};
