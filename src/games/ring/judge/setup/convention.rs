//! How a program deals and wires its ring, whatever the deck.

use super::deal_patterns::Dealing;

/// How one program sets up every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Convention {
    /// `None` if it follows no pattern that we know, as when the deck is shuffled.
    pub dealing: Option<Dealing>,
    pub wiring: Wiring,
}

impl Convention {
    pub const RIGHT: Self = Self { dealing: Some(Dealing::RIGHT), wiring: Wiring::RIGHT };
}

/// Which piles a player uses, as steps round the table from its own seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wiring {
    pub draws: isize,
    pub discards: isize,
    /// Where the pile that it draws from is listed at the end.
    pub listed: isize,
}

impl Wiring {
    pub const RIGHT: Self = Self { draws: 0, discards: 1, listed: 0 };

    /// The ring shifted either way, run backwards or skipping a seat, or no ring at all.
    pub fn wrong() -> impl Iterator<Item = Self> {
        let steps =
            [(-1, 0), (1, 2), (0, -1), (1, 0), (-1, -2), (-1, 1), (1, -1), (0, 0)].into_iter();
        steps
            .flat_map(|(draws, discards)| [draws, 0].map(|listed| Self { draws, discards, listed }))
    }

    /// The steps from a player to the one who feeds its pile.
    pub fn feeder(self) -> isize {
        self.draws - self.discards
    }
}
