//! The 52 cards, and sets of them in one machine word.

use std::fmt;

use derive_more::{BitAnd, BitOr};

pub(super) const PACK: usize = 52;
const RANKS: u8 = 13;

/// A card, numbered `13 * suit + rank`: clubs, diamonds, hearts, spades, each from ace to king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Card(u8);

impl Card {
    /// The pack before it is shuffled.
    pub(super) fn pack() -> [Self; PACK] {
        std::array::from_fn(|number| Self(number as u8))
    }

    pub(super) fn index(self) -> usize {
        usize::from(self.0)
    }

    pub(super) fn suit(self) -> usize {
        usize::from(self.0 / RANKS)
    }

    fn rank(self) -> u8 {
        self.0 % RANKS
    }

    pub fn is_red(self) -> bool {
        matches!(self.suit(), 1 | 2)
    }

    /// The next card up in this suit. The ace follows the king.
    pub(super) fn above(self) -> Self {
        const ABOVE: [u8; PACK] = shifted(1);
        Self(ABOVE[self.index()])
    }

    /// The next card down in this suit. The king follows the ace.
    pub(super) fn below(self) -> Self {
        const BELOW: [u8; PACK] = shifted(RANKS - 1);
        Self(BELOW[self.index()])
    }
}

/// For each card, the one `steps` ranks further round its suit.
const fn shifted(steps: u8) -> [u8; PACK] {
    let mut table = [0; PACK];
    let mut card = 0;
    while card < PACK as u8 {
        table[card as usize] = card - card % RANKS + (card + steps) % RANKS;
        card += 1;
    }
    table
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = char::from(b"A23456789TJQK"[usize::from(self.rank())]);
        write!(f, "{rank}{}", char::from(b"CDHS"[self.suit()]))
    }
}

/// A set of cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BitAnd, BitOr)]
pub(super) struct Cards(u64);

impl Cards {
    pub const NONE: Self = Self(0);

    /// The four cards of `card`'s rank.
    pub fn rank_of(card: Card) -> Self {
        Self((1 | 1 << RANKS | 1 << (2 * RANKS) | 1 << (3 * RANKS)) << card.rank())
    }

    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    pub fn insert(&mut self, card: Card) {
        self.0 |= 1 << card.0;
    }

    pub fn remove(&mut self, card: Card) {
        self.0 &= !(1 << card.0);
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || {
            let lowest = (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}
