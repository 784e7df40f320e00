//! How a program deals and wires its ring, whatever the deck.

use crate::games::ring::judge::policy::Leniency;
use crate::games::ring::rules::{Card, Deal, Deck, Rules};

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

/// One way to deal: a set of departures from the handout's. Any other is shown by its first wrong card.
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
    /// The piles get a card after each round of the hands, or after each hand.
    const ROUNDS_IN_TURN: u8 = 64;
    const CARDS_IN_TURN: u8 = 128;

    /// The right way first, then the other readings of the handout, then the mistakes.
    pub fn all() -> impl Iterator<Item = Self> {
        let readings_of = |mistake: u8| (0..Self::PILE_BLOCKS).map(move |it| mistake + it);
        let alone = [Self::PILES_COPY_HANDS, Self::ROUNDS_IN_TURN, Self::CARDS_IN_TURN];
        (0..Self::PILES_COPY_HANDS).chain(alone.into_iter().flat_map(readings_of)).map(Self)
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
            (
                Self::ROUNDS_IN_TURN | Self::CARDS_IN_TURN,
                "the piles are dealt along with the hands",
            ),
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
        if self.has(Self::ROUNDS_IN_TURN | Self::CARDS_IN_TURN) {
            let at_a_time = if self.has(Self::CARDS_IN_TURN) { 1 } else { players };
            let shared = 2 * players * rules.hand_size.min(rules.pile_size);
            let lots = || cards[..shared].chunks(at_a_time);
            let (hands, piles) = (lots().step_by(2), lots().skip(1).step_by(2));
            let (rest_of_hands, rest_of_piles) =
                cards[shared..].split_at(players * rules.hand_size - shared / 2);
            cards = hands
                .chain([rest_of_hands])
                .chain(piles)
                .chain([rest_of_piles])
                .flatten()
                .copied()
                .collect();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Check;
    use crate::games::ring::Ring;
    use crate::games::ring::judge::{Completeness, Start};
    use crate::games::ring::transcript::Transcript;

    #[test]
    fn a_game_too_short_to_show_its_deal_is_judged_on_the_known_one() {
        let ring = Ring::n_player();
        let deck = Deck::parse("deck", "1 2 3 4 5 6 7 8  9 1 9 2 9 3 9 4", &ring.rules).unwrap();
        let known =
            Convention { dealing: Some(Dealing(Dealing::PILES_FIRST)), ..Convention::RIGHT };
        let files = [("player1_output.txt".to_owned(), "player 1 wins\n".to_owned())].into();
        let transcript = Transcript::from_files(&files, &ring.layout);
        let game = ring.read(&transcript, Start::Deck(&deck, Some(known)), Completeness::CutOff);
        let errors = game.findings.iter().filter(|it| it.is_error());
        assert_eq!(Vec::from_iter(errors.map(|it| it.check)), [Check::Deal]);
    }

    #[test]
    fn a_deck_can_be_stacked_for_any_way_of_dealing_that_uses_every_card() {
        let ring = Ring::n_player();
        let (deck, rules) = (&ring.fixtures[0].deck, &ring.rules);
        for dealing in Dealing::all() {
            let dealt = dealing.stack(deck, rules).map(|it| dealing.deal(&it, rules));
            assert_eq!(dealt, (!dealing.has(Dealing::PILES_COPY_HANDS)).then(|| deck.deal()));
        }
        assert_eq!(Dealing::RIGHT.stack(deck, rules).as_ref(), Some(deck));
    }
}
