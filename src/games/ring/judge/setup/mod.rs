//! How a game was set up: what was dealt, and which piles each player uses.

pub mod convention;
pub mod deal_patterns;
pub mod fit;
pub mod initial_hand;
pub mod pile_names;
pub mod search;
