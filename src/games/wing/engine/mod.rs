//! Eagle's Wing solitaire: the table and its rules, three fixed ways to play, and a solver.
//!
//! Everything here is a pure function of a seed. `oracle` is the same game written as the rules
//! read, and the tests hold the tuned code to it move for move.

mod card;
#[cfg(test)]
mod oracle;
mod pile;
mod redeals;
mod shuffle;
mod solver;
mod style;
mod table;
mod tally;
#[cfg(test)]
mod tests;

pub use card::Card;
pub use pile::{Move, Pile};
pub use redeals::Redeals;
pub use solver::solve;
pub use style::Style;
pub use table::Table;
pub use tally::{Seeds, Tally};
