//! Grading an Eagle's Wing program, which shows nothing but its arguments and one line of output.
//!
//! Students' rules and shuffles may differ from ours, so most checks compare a program with itself.
//! `trial` reads what it printed, and `examiner` decides.

mod examiner;
mod interface;
mod seeds;
#[cfg(test)]
mod tests;
mod trial;

pub use examiner::examine;
pub use trial::Trial;
