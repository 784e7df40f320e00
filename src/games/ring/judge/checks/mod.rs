//! The checks, each made under the set-up that was found.

pub mod deal;
pub mod final_pile;
pub mod format;
pub mod hands;
pub mod readability;
pub mod ring;
pub mod winner;
