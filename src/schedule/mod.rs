//! Choosing, shrinking and explaining the interleavings of a threaded program.
//!
//! A [`Schedule`]'s number picks a strategy, which gives a [`Plan`] for one run. The run comes back
//! as a [`History`]. If it fails, [`shrink()`] cuts its delays down and [`explain()`] tells what is
//! left. Nothing here knows of Java or of any game.

mod explain;
mod history;
mod settings;
mod shrink;
mod site;
mod strategy;

pub use explain::{TraceStep, explain};
pub use history::{
    Access, BusyWait, Crash, Delay, DelayKind, Ending, Event, Harm, History, Line, Race, Reason,
    Waiting,
};
pub use settings::Schedules;
pub use shrink::shrink;
pub use site::{Action, Place, Site, Sites};
pub use strategy::{Plan, Priorities, Schedule, Style};
