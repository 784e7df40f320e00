//! The few ways of dealing that have a name. Any other is shown by its first wrong card.

use crate::games::ring::judge::policy::Leniency;
use crate::games::ring::rules::{Card, Deal, Deck, Rules};

/// One way to deal: a set of departures from the handout's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dealing(u8);

impl Dealing {
    pub const RIGHT: Self = Self(0);
    const FACE_DOWN: u8 = 1;
    const FROM_BOTTOM: u8 = 2;
    const PILE_BLOCKS: u8 = 4;
    const HAND_BLOCKS: u8 = 8;
    const PILES_FIRST: u8 = 16;
    const PILES_COPY_HANDS: u8 = 32;

    /// The right way first, then the other readings of the handout, then the mistakes.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::PILES_COPY_HANDS + Self::PILE_BLOCKS).map(Self)
    }

    fn has(self, departure: u8) -> bool {
        self.0 & departure != 0
    }

    pub fn is_face_down(self) -> bool {
        self.has(Self::FACE_DOWN)
    }

    /// What is wrong with it, if it is no reading of the handout.
    pub fn mistake(self) -> Option<&'static str> {
        let mistakes = [
            (Self::PILES_COPY_HANDS, "each pile is dealt a copy of its player's hand"),
            (Self::PILES_FIRST, "the piles are dealt before the hands"),
            (Self::HAND_BLOCKS, "the deck is dealt in blocks, not one card at a time"),
            (Self::PILE_BLOCKS, "the piles are dealt in blocks, not one card at a time"),
        ];
        mistakes.into_iter().find_map(|(departure, words)| self.has(departure).then_some(words))
    }

    /// The other readings of the handout that it takes.
    pub fn readings(self) -> impl Iterator<Item = (Leniency, &'static str)> {
        let from_bottom = (Leniency::DeckFromBottom, "the deck is dealt from its last card");
        let face_down =
            (Leniency::PilesFaceDown, "the piles are dealt face down, so the last card is on top");
        let from_bottom = self.has(Self::FROM_BOTTOM).then_some(from_bottom);
        from_bottom.into_iter().chain(self.is_face_down().then_some(face_down))
    }

    /// The deck from which it gives the deal that `deck` should, if there is one.
    pub fn stack(self, deck: &Deck, rules: &Rules) -> Option<Deck> {
        let mut cards = deck.cards().to_vec();
        let places = Deck::new((0..).map(Card).take(cards.len()).collect(), rules).ok()?;
        let in_order = |deal: Deal| [deal.hands, deal.piles].concat().concat();
        for (place, card) in
            in_order(self.deal(&places, rules)).into_iter().zip(in_order(deck.deal()))
        {
            cards[place.0 as usize] = card;
        }
        Deck::new(cards, rules).ok().filter(|it| self.deal(it, rules) == deck.deal())
    }

    pub fn deal(self, deck: &Deck, rules: &Rules) -> Deal {
        let (players, mut cards) = (deck.players(), deck.cards().to_vec());
        if self.has(Self::FROM_BOTTOM) {
            cards.reverse();
        }
        // What each seat gets of `size` cards each, after `before` each have been dealt.
        let share = |before: usize, size: usize, blocks: u8| -> Vec<Vec<_>> {
            let place =
                |seat, k| if self.has(blocks) { seat * size + k } else { k * players + seat };
            let card = |seat, k| cards[before * players + place(seat, k)];
            (0..players).map(|seat| (0..size).map(|k| card(seat, k)).collect()).collect()
        };
        let before_hands = if self.has(Self::PILES_FIRST) { rules.pile_size } else { 0 };
        let piles_begin = self.has(Self::PILES_FIRST | Self::PILES_COPY_HANDS);
        let before_piles = if piles_begin { 0 } else { rules.hand_size };
        let mut piles = share(before_piles, rules.pile_size, Self::PILE_BLOCKS);
        if self.is_face_down() {
            piles.iter_mut().for_each(|pile| pile.reverse());
        }
        Deal { hands: share(before_hands, rules.hand_size, Self::HAND_BLOCKS), piles }
    }
}
