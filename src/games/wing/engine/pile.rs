//! The fifteen piles in the order that every style visits them, sets of piles, and moves.

use std::fmt;

use derive_more::{BitAnd, BitOr};
use serde::{Serialize, Serializer};

/// One of `F0`..`F3` (foundations), `W0`..`W7` (wings), `T` (trunk), `D` (waste) and `S` (stock).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile(u8);

impl Pile {
    pub const TRUNK: Self = Self(12);
    pub const WASTE: Self = Self(13);
    pub const STOCK: Self = Self(14);

    pub const fn foundation(number: usize) -> Self {
        debug_assert!(number < 4);
        Self(number as u8)
    }

    pub const fn wing(number: usize) -> Self {
        debug_assert!(number < 8);
        Self(number as u8 + 4)
    }

    /// The pile's place in the order of piles.
    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }

    pub(super) fn is_foundation(self) -> bool {
        self.0 < 4
    }

    /// The wing's number, if this is a wing.
    pub fn as_wing(self) -> Option<usize> {
        (4..12).contains(&self.0).then(|| self.index() - 4)
    }
}

impl fmt::Display for Pile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TRUNK => f.write_str("T"),
            Self::WASTE => f.write_str("D"),
            Self::STOCK => f.write_str("S"),
            pile => match pile.as_wing() {
                Some(wing) => write!(f, "W{wing}"),
                None => write!(f, "F{}", pile.0),
            },
        }
    }
}

impl Serialize for Pile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A set of piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BitAnd, BitOr)]
pub(super) struct Piles(u16);

impl Piles {
    pub const NONE: Self = Self(0);
    pub const FOUNDATIONS: Self = Self(0x00f);
    pub const WINGS: Self = Self(0xff0);
    /// Every pile that a card can be played on.
    pub const TARGETS: Self = Self(0xfff);
    pub const ALL: Self = Self(0x7fff);

    /// The set of `pile` alone, or the empty set. It has no branch to mispredict.
    pub fn when(present: bool, pile: Pile) -> Self {
        Self(u16::from(present) << pile.0)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn first(self) -> Option<Pile> {
        (!self.is_empty()).then(|| Pile(self.0.trailing_zeros() as u8))
    }

    /// The members that come later than `pile`.
    pub fn after(self, pile: Pile) -> Self {
        Self(self.0 & (!1 << pile.0))
    }

    pub fn set(&mut self, pile: Pile, present: bool) {
        self.0 = self.0 & !(1 << pile.0) | Self::when(present, pile).0;
    }

    pub fn iter(self) -> impl Iterator<Item = Pile> {
        std::iter::successors(self.first(), move |&pile| self.after(pile).first())
    }
}

/// The top card of one pile going to another, or, from waste to stock, the whole pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Move {
    pub from: Pile,
    pub to: Pile,
}

impl Move {
    pub const DEAL: Self = Self { from: Pile::STOCK, to: Pile::WASTE };
    pub const REDEAL: Self = Self { from: Pile::WASTE, to: Pile::STOCK };
}
