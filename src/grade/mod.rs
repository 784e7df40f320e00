//! A class, through runs and the judge, to marks.

mod class;
mod examine;
mod habits;
mod handed_in;
mod marks;
mod overrides;
pub mod program;
mod run;
pub mod scheduled;
mod store;
mod wing;
mod work;

pub use class::{Plan, Shard, grade_class};
pub use examine::{Examined, Played, examine};
pub use marks::{CheckMark, LineMark, Marked, Scheme, Standing};
pub use overrides::Overrides;
pub use run::{Ending, Outcome, Run, Status};
pub use store::{Header, Identity, Store, file_stem};
