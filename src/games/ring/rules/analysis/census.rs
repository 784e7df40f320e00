//! A dealt deck, counted: the facts that no player's choice can change.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::games::ring::rules::{Card, Deal, Deck, Rules, Seat};

pub struct Census<'a> {
    pub rules: &'a Rules,
    pub deal: Deal,
    /// The copies of each denomination in the deck.
    pub counts: BTreeMap<Card, usize>,
    /// Who prefers each denomination, whether or not the deck has it.
    pub preferred: BTreeMap<Card, Vec<Seat>>,
}

/// Who prefers each denomination at a table of `players`.
pub fn preferences(rules: &Rules, players: usize) -> BTreeMap<Card, Vec<Seat>> {
    let mut preferred: BTreeMap<Card, Vec<Seat>> = BTreeMap::new();
    for seat in Seat::all(players) {
        for card in rules.preferences.of(seat).sorted().dedup() {
            preferred.entry(card).or_default().push(seat);
        }
    }
    preferred
}

impl<'a> Census<'a> {
    pub fn new(deck: &Deck, rules: &'a Rules) -> Self {
        let counts = deck.cards().iter().copied().counts().into_iter().collect();
        Self { rules, deal: deck.deal(), counts, preferred: preferences(rules, deck.players()) }
    }

    pub fn players(&self) -> usize {
        self.deal.hands.len()
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.players())
    }

    /// `seat`, the player who discards to it, the one who discards to that one, and so on round.
    pub fn upstream(&self, seat: Seat) -> impl Iterator<Item = Seat> + use<> {
        let players = self.players();
        std::iter::successors(Some(seat), move |seat| Some(seat.previous(players))).take(players)
    }

    pub fn copies(&self, card: Card) -> usize {
        self.counts.get(&card).copied().unwrap_or(0)
    }

    /// The players who prefer `card`.
    pub fn fans(&self, card: Card) -> &[Seat] {
        self.preferred.get(&card).map_or(&[], Vec::as_slice)
    }

    /// The denominations in the deck that `seat` prefers, each once.
    pub fn preferred_by(&self, seat: Seat) -> Vec<Card> {
        let cards = self.rules.preferences.of(seat).filter(|&card| self.copies(card) > 0);
        cards.sorted().dedup().collect()
    }

    /// Those of them with enough copies to fill a hand.
    pub fn preferred_wins(&self, seat: Seat) -> Vec<Card> {
        let fills_a_hand = |&card: &Card| self.copies(card) >= self.rules.hand_size;
        self.preferred_by(seat).into_iter().filter(fills_a_hand).collect()
    }

    /// The denominations with enough copies to fill a hand.
    pub fn winning_cards(&self) -> impl Iterator<Item = Card> {
        let enough = self.counts.iter().filter(|&(_, &copies)| copies >= self.rules.hand_size);
        enough.map(|(&card, _)| card)
    }

    pub fn dealt_winners(&self) -> Vec<Seat> {
        self.seats().filter(|seat| self.rules.wins(&self.deal.hands[seat.0])).collect()
    }

    /// A seat's hand and then its pile: the cards that the player meets first, whatever happens.
    pub fn own_cards(&self, seat: Seat) -> impl Iterator<Item = Card> {
        self.deal.hands[seat.0].iter().chain(&self.deal.piles[seat.0]).copied()
    }

    /// The copies of `card` that reach `seat` without passing another player who prefers it.
    pub fn unopposed(&self, seat: Seat, card: Card) -> usize {
        self.upstream(seat)
            .take_while(|&other| other == seat || !self.rules.prefers(other, card))
            .flat_map(|other| self.own_cards(other))
            .filter(|&other| other == card)
            .count()
    }

    /// A denomination that is not in the deck and that nobody prefers.
    pub fn unused_card(&self) -> Card {
        let unused =
            |card: &Card| !self.counts.contains_key(card) && !self.preferred.contains_key(card);
        (0..).map(Card).find(unused).expect("a deck is finite")
    }
}
