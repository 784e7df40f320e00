//! Running a student's program. It knows nothing of any game or rubric.
//!
//! A [`Builder`] turns work into a [`Program`]. A game says what to give it as an [`Input`]. Two
//! back ends run it, [`Native`] on real threads and [`Scheduler`] under seeded schedules, and both
//! return an [`Execution`]. A [`Prober`] makes short runs with whichever of them will do. `fault`
//! is the one account of how an execution went wrong, and `outcomes` of what that means.

mod builder;
mod case;
mod data_files;
mod deed;
mod execution;
mod fault;
mod native;
mod outcomes;
mod prober;
mod program;
mod scheduled;
mod settings;
mod shell;
mod tail;
mod threading;
mod work_dir;

pub use builder::Builder;
pub use case::{Case, HiddenFailure, Judge};
pub use data_files::DataFile;
pub use deed::{Deed, DeedKind};
pub use execution::{Crash, Doing, Execution, Frame, Stop, ThreadState};
pub use native::{Machine, Native, Patience};
pub use prober::Prober;
pub use program::{Program, is_document};
pub use scheduled::{Order, Replay, Scheduled, Scheduler, Stage};
pub use settings::Launch;
pub use threading::Threading;
pub use work_dir::{Answers, FOLDER, Input, Length, MAX_TYPED_LINES, WORK};
