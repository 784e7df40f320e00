//! The ring game's rules: cards, the deal, and who may discard what. Nothing here does any I/O
//! but reading a deck file, and nothing knows which assignment it serves.

pub mod analysis;
mod card;
mod deck;
mod strategy;

pub use card::{Card, Cards, Seat};
pub use deck::{Deal, Deck};
pub use strategy::Preferences;

/// The most players at one table.
pub const MAX_PLAYERS: usize = 1000;

/// Everything that decides whether a move is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// How many play, or `None` if that follows from the size of the deck.
    pub players: Option<usize>,
    /// The cards in a hand between turns. That many of one denomination win.
    pub hand_size: usize,
    /// The cards dealt to each pile.
    pub pile_size: usize,
    pub(crate) preferences: Preferences,
    /// The most turns for which a player may keep a card that it does not prefer.
    pub hoarding_turns: usize,
}

impl Rules {
    /// The cards that a deck holds for each player.
    pub fn cards_each(&self) -> usize {
        self.hand_size + self.pile_size
    }

    /// Whether `hand` is whole, and all of one denomination.
    pub fn wins(&self, hand: &[Card]) -> bool {
        hand.len() == self.hand_size && hand.iter().all(|&card| card == hand[0])
    }

    /// Whether `player` collects cards of this denomination.
    pub fn prefers(&self, player: Seat, card: Card) -> bool {
        self.preferences.of(player).any(|preferred| preferred == card)
    }

    /// Whether `player` may discard `card` from `held`, which is its hand and the card just drawn:
    /// any card that it does not prefer or, with none, one of a denomination that it has fewest of.
    pub fn may_discard(&self, player: Seat, held: &[Card], card: Card) -> bool {
        if !self.prefers(player, card) {
            return held.contains(&card);
        }
        let copies = |card: Card| held.iter().filter(|&&other| other == card).count();
        copies(card) > 0
            && held
                .iter()
                .all(|&other| self.prefers(player, other) && copies(card) <= copies(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ring::Ring;

    fn discards(player: usize, held: [u64; 5]) -> Vec<u64> {
        let (rules, seat) = (Ring::classic().rules, Seat(player - 1));
        (0..10).filter(|&card| rules.may_discard(seat, &held.map(Card), Card(card))).collect()
    }

    #[test]
    fn a_card_that_is_not_preferred_goes_first() {
        assert_eq!(discards(2, [2, 4, 5, 3, 3]), [4, 5]);
        assert_eq!(discards(3, [2, 4, 5, 3, 3]), [2, 3]);
    }

    #[test]
    fn with_none_the_rarer_denomination_goes() {
        assert_eq!(discards(2, [2, 2, 2, 3, 3]), [3]);
        assert_eq!(discards(2, [2; 5]), [2]);
    }
}
