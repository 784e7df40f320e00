//! Running an unmodified Java program under a seeded scheduler.
//!
//! [`Runtime`] is the Java half, compiled from `runtime/` with the user's javac. It turns a build
//! into a [`Schedulable`] program, whose classes `rewrite` has hooked into the scheduler. A
//! [`Session`] is one confined JVM that runs that program again and again, and reports each run as
//! an [`Outcome`]. Nothing here knows of card games.

mod outcome;
mod rewrite;
mod runtime;
mod session;
mod shrink;
mod site;
mod story;

#[cfg(test)]
mod conformance;

pub use outcome::{Crash, Ending, Nudge, Outcome, Race, Reason, Waiting};
pub use runtime::{Runtime, Schedulable};
pub use session::{Error, Plan, Request, Session, Style, Unsupported};
pub use shrink::shrink;
pub use site::{Place, Sites};
pub use story::{Beat, story};
