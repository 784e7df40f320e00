//! Cards, and places at the table.

use derive_more::Display;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A card, which is nothing but its denomination.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
)]
pub struct Card(pub u64);

/// Shows cards parted by spaces.
#[derive(Clone, Copy, Debug, Display)]
#[display("{}", _0.iter().format(" "))]
pub struct Cards<'a>(pub &'a [Card]);

/// A player, and the pile that it draws from. It holds an index from 0 and shows a number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[display("{}", self.number())]
pub struct Seat(pub usize);

impl Seat {
    /// Each seat at a table of so many, in order.
    pub fn all(players: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..players).map(Self)
    }

    /// Its number, from 1.
    pub fn number(self) -> usize {
        self.0 + 1
    }

    /// The seat whose pile this player discards to.
    pub fn next(self, players: usize) -> Self {
        Self((self.0 + 1) % players)
    }

    /// The player who discards to this seat's pile.
    pub fn previous(self, players: usize) -> Self {
        Self((self.0 + players - 1) % players)
    }
}
