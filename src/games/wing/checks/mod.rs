//! Grading an Eagle's Wing program, which shows nothing but its arguments and one line of output.
//!
//! Students' rules and shuffles may differ from ours, so most checks compare a program with itself.
//! `invocation` reads what it printed, and `examiner` decides.

mod examiner;
mod interface;
mod invocation;
mod seeds;
#[cfg(test)]
mod tests;

pub use examiner::examine;
pub use invocation::Invocation;
