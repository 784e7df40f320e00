//! The engine: all that is true of threads in any language.
//!
//! A [`Target`] obeys a [`Plan`] and writes a [`History`]. The plan comes from the [`Search`], or
//! from a seeded [`Schedule`]. [`Analysis`] derives races and hangs from the history. If a run fails,
//! [`shrink()`] cuts its delays down and [`explain()`] tells what is left. Nothing here knows of Java
//! or of any game.

mod analysis;
mod clocks;
mod event;
mod explain;
mod history;
mod idle;
mod limits;
mod linearizability;
mod livelock;
mod log;
mod loops;
mod odds;
mod plan;
mod progress;
mod races;
mod request;
mod search;
mod settings;
mod shrink;
mod site;
mod waits;
mod windows;

#[cfg(test)]
mod tests;

pub use analysis::{Analysis, Fate};
pub use event::{Op, Reason};
pub use explain::{TraceStep, explain};
pub use history::{AppliedDelay, Crash, Exit, History, Line, Stop, Thread, Touch};
pub use linearizability::{Operation, is_linearizable};
pub use log::op_names;
pub use loops::BusyWait;
pub use odds::{Chance, Odds};
pub use plan::{Delay, DelayKind, Plan, Rule, Schedule, Series, Style};
pub use progress::Hold;
pub use races::{Access, Harm, Race};
pub use request::{Error, RunRequest, Unsupported};
pub use search::{Coverage, EndState, Output, Search};
pub use settings::Schedules;
pub use shrink::shrink;
pub use site::{Action, Link, Place, Site, Sites};
pub use waits::Waiting;
pub use windows::Window;

/// A program and its input, ready to be run again and again. The same plan gives the same run.
pub trait Target {
    /// A history, with whatever else the caller needs to judge the run.
    type Run: AsRef<History>;
    type Error;

    fn run(&mut self, plan: &Plan) -> Result<Self::Run, Self::Error>;
}
