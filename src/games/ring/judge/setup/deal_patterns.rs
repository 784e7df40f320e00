//! The ways in which students deal a deck, right and wrong.

use crate::games::ring::judge::policy::Leniency;
use crate::games::ring::rules::{Card, Deal, Deck, Rules};

/// One way to deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dealing {
    from_bottom: bool,
    pub face_down: bool,
    pattern: Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pattern {
    /// One half of the deck to the hands and one to the piles, each round the table or in blocks.
    Halves {
        piles_first: bool,
        hand_blocks: bool,
        pile_blocks: bool,
    },
    /// Each round gives a card to every player, then one to every pile.
    RoundsInTurn,
    /// Each round gives a card to a player, then to its pile, then to the next player.
    SeatsInTurn,
    /// A player's hand and pile, whole, then the next player's.
    WholeSeats,
    PilesCopyHands,
    /// The hands come from one end of the deck, and the piles from the other.
    BothEnds,
}

impl Dealing {
    pub const RIGHT: Self = Self {
        from_bottom: false,
        face_down: false,
        pattern: Pattern::Halves { piles_first: false, hand_blocks: false, pile_blocks: false },
    };

    /// The right way first, then the other readings of the handout, then the mistakes.
    pub fn all() -> impl Iterator<Item = Self> {
        let halves = (0..8).map(|bits: u8| Pattern::Halves {
            piles_first: bits & 4 != 0,
            hand_blocks: bits & 2 != 0,
            pile_blocks: bits & 1 != 0,
        });
        let others = [
            Pattern::RoundsInTurn,
            Pattern::SeatsInTurn,
            Pattern::WholeSeats,
            Pattern::PilesCopyHands,
            Pattern::BothEnds,
        ];
        halves.chain(others).flat_map(|pattern| {
            [(false, false), (false, true), (true, false), (true, true)]
                .map(|(from_bottom, face_down)| Self { from_bottom, face_down, pattern })
        })
    }

    /// What is wrong with it, if it is no reading of the handout.
    pub fn mistake(self) -> Option<&'static str> {
        Some(match self.pattern {
            Pattern::Halves { piles_first: true, .. } => "the piles are dealt before the hands",
            Pattern::Halves { hand_blocks: true, .. } | Pattern::WholeSeats => {
                "the deck is dealt in blocks, not one card at a time"
            }
            Pattern::Halves { pile_blocks: true, .. } => {
                "the piles are dealt in blocks, not one card at a time"
            }
            Pattern::Halves { .. } => return None,
            Pattern::RoundsInTurn | Pattern::SeatsInTurn => {
                "the piles are dealt along with the hands"
            }
            Pattern::PilesCopyHands => "each pile is dealt a copy of its player's hand",
            Pattern::BothEnds => "the piles are dealt from the other end of the deck",
        })
    }

    /// The other readings of the handout that it takes.
    pub fn readings(self) -> impl Iterator<Item = (Leniency, &'static str)> {
        let from_bottom = (Leniency::DeckFromBottom, "the deck is dealt from its last card");
        let face_down =
            (Leniency::PilesFaceDown, "the piles are dealt face down, so the last card is on top");
        self.from_bottom
            .then_some(from_bottom)
            .into_iter()
            .chain(self.face_down.then_some(face_down))
    }

    pub fn deal(self, deck: &Deck, rules: &Rules) -> Deal {
        let (n, hand, pile, cards) =
            (deck.players(), rules.hand_size, rules.pile_size, deck.cards());
        // The place in the deck of the `k`th card dealt to a seat's hand, or to its pile.
        let place = |to_pile: bool, seat: usize, k: usize| match self.pattern {
            Pattern::Halves { piles_first, hand_blocks, pile_blocks } => {
                let (size, other, blocks) =
                    if to_pile { (pile, hand, pile_blocks) } else { (hand, pile, hand_blocks) };
                let start = if to_pile == piles_first { 0 } else { n * other };
                start + if blocks { seat * size + k } else { k * n + seat }
            }
            Pattern::RoundsInTurn => (2 * k + usize::from(to_pile)) * n + seat,
            Pattern::SeatsInTurn => 2 * (k * n + seat) + usize::from(to_pile),
            Pattern::WholeSeats => seat * (hand + pile) + if to_pile { hand + k } else { k },
            Pattern::BothEnds if to_pile => cards.len() - 1 - (k * n + seat),
            Pattern::PilesCopyHands | Pattern::BothEnds => k * n + seat,
        };
        let card = |place: usize| -> Card {
            let place = place % cards.len();
            cards[if self.from_bottom { cards.len() - 1 - place } else { place }]
        };
        let share = |to_pile: bool, size: usize| {
            let kth = |k: usize| {
                if to_pile && self.face_down { size - 1 - k } else { k }
            };
            (0..n)
                .map(|seat| (0..size).map(|k| card(place(to_pile, seat, kth(k)))).collect())
                .collect()
        };
        Deal { hands: share(false, hand), piles: share(true, pile) }
    }
}
