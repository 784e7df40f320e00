//! The mistakes that show under one check in one game, and under another in the next.

use crate::finding::Finding;

#[derive(Clone, Copy, Debug)]
pub enum Mistake {
    /// The program writes the piles, or exits, while players are still playing.
    NoJoin,
    /// Players leave the game, or their files, before it is over.
    StopsShort,
    /// A pile does not keep its cards first in, first out.
    PileOrder,
}

impl Mistake {
    /// `finding`, as one of the ways in which this shows.
    pub fn behind(self, finding: Finding) -> Finding {
        let name = match self {
            Self::NoJoin => "no-join",
            Self::StopsShort => "stops-short",
            Self::PileOrder => "pile-order",
        };
        Finding { mistake: Some(name.to_owned()), ..finding }
    }
}
