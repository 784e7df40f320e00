//! Making decks: lay the few cards that give a deck its kind, shuffle the rest round them, and keep
//! the first result that is proved to end.

use std::collections::BTreeMap;

use itertools::iproduct;

use super::census::{Census, preferences};
use super::kind::{DeckKind, LARGEST_SHARED};
use super::proof::{Prover, Reach};
use crate::games::ring::rules::{Card, Deck, MAX_PLAYERS, Rules, Seat};
use crate::util::random::Random;
use crate::util::text::count;

/// All that decides a deck, given the rules. Recipes are stored in assignment folders.
///
/// Seed `s` favours player `s`, wrapping round after the last player. By kind, it also decides:
///
/// - `DealtWin`: an odd seed deals a preferred denomination, and an even one deals another.
/// - `Tie`: with an odd seed two players win on their first draw, and with an even one on the deal.
/// - `DrawnWin`: the card that the player must discard to win is at place `s` of its hand.
/// - `Hostage`: the *hostage*, the card that the winner needs, is at place `s` of its holder's
///   hand, again wrapping round. On every second pass through the places, the deck is also filled
///   with a smaller card that nobody prefers, if the rules have one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub kind: DeckKind,
    pub seed: u64,
    /// Without it, the rules' own number, or else four.
    pub players: Option<usize>,
}

/// How many shuffles to try before laying more of the winner's cards within its reach.
const SHUFFLES: usize = 40;

impl Recipe {
    /// A deck of this kind that is proved to end, even if a dealt win is missed; or why there is
    /// none.
    pub fn make(self, rules: &Rules) -> Result<Deck, String> {
        let players = self.players.or(rules.players).unwrap_or(4);
        let kind = self.kind;
        if let Some(fixed) = rules.players.filter(|&fixed| fixed != players) {
            return Err(format!("this game is for {}, not {players}", count(fixed, "player")));
        }
        if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(format!("a game has from 1 to {MAX_PLAYERS} players, not {players}"));
        }
        let needs_two =
            [DeckKind::Hostage, DeckKind::HostagePair, DeckKind::Tie, DeckKind::DryPile];
        if players == 1 && needs_two.contains(&kind) {
            return Err(format!("a {kind} deck needs two players or more"));
        }
        let preferred = preferences(rules, players);
        let mut random = Random::new(self.seed);
        // The favoured player gives way to the next only if the rules leave it no such deck.
        for (shift, help, _) in iproduct!(0..players.min(4), 0..3, 0..SHUFFLES) {
            let draft = Draft {
                rules,
                preferred: &preferred,
                random: &mut random,
                players,
                places: vec![None; players * rules.cards_each()],
                spare: Vec::new(),
                settled: Vec::new(),
            };
            let winner = Seat((self.nth(players) + shift) % players);
            let Some(cards) = draft.fill(self, winner, help) else {
                continue;
            };
            let deck = Deck::new(cards, rules)?;
            let census = Census::new(&deck, rules);
            let dealt_as_meant = census.dealt_winners().is_empty()
                || matches!(kind, DeckKind::DealtWin | DeckKind::LargeCards | DeckKind::Tie);
            if dealt_as_meant
                && kind.fits(&census)
                && Prover::new(&census, Reach::OwnPile).sure_winner().is_some()
            {
                return Ok(deck);
            }
        }
        Err(format!("under these rules, no {kind} deck was found that is sure to end"))
    }

    /// Which of `choices` things this seed picks.
    fn nth(self, choices: usize) -> usize {
        (self.seed.wrapping_sub(1) % choices as u64) as usize
    }
}

/// A deck in the making.
struct Draft<'a> {
    rules: &'a Rules,
    preferred: &'a BTreeMap<Card, Vec<Seat>>,
    random: &'a mut Random,
    players: usize,
    /// The deck from its top, with gaps.
    places: Vec<Option<Card>>,
    /// The cards that will fill the gaps, in any order.
    spare: Vec<Card>,
    /// The denominations of which the deck is to have no more.
    settled: Vec<Card>,
}

impl Draft<'_> {
    /// `help`, from 0 to 2, is how far to go in laying the winner's cards where it must get them.
    fn fill(mut self, recipe: Recipe, winner: Seat, help: usize) -> Option<Vec<Card>> {
        let (hand, own) = (self.rules.hand_size, self.rules.cards_each());
        let card = self.pick_preferred(winner)?;
        let upstream = self.players - 1;
        match recipe.kind {
            DeckKind::Standard if help == 0 => {}
            DeckKind::Standard => self.lay_among(winner, own, card, hand),
            DeckKind::Rigged => self.lay_among(winner, own, card, hand - usize::from(help == 0)),
            DeckKind::DealtWin if recipe.nth(2) == 0 => self.lay_among(winner, hand, card, hand),
            DeckKind::DealtWin | DeckKind::LargeCards => {
                let unwanted = self.unwanted(recipe.kind).next()?;
                self.lay_among(winner, hand, unwanted, hand);
                // Somebody else must be able to finish a game in which that win is missed.
                let other = winner.next(self.players);
                let card = self.pick_preferred(other)?;
                let laid = if other == winner { 0 } else { hand - usize::from(help == 0) };
                self.lay_among(other, own, card, laid);
            }
            DeckKind::DrawnWin => {
                let mut unwanted = self.unwanted(recipe.kind);
                let (odd, matching) = (unwanted.next()?, unwanted.next()?);
                self.lay(winner, recipe.nth(hand), odd);
                self.settled.push(odd);
                self.lay_among(winner, hand + 1, matching, hand);
                // A player may pass that win by. Its own cards then end the game, and since nobody
                // else has any to win with, it cannot be overtaken before it has drawn again.
                self.lay_among(winner, own, card, if help == 0 { 0 } else { hand });
                self.settled.extend(self.rules.preferences.of(winner));
            }
            DeckKind::Tie => {
                let rival = Seat((winner.0 + 1 + self.random.below(upstream)) % self.players);
                for (seat, card) in [(winner, card), (rival, self.pick_preferred(rival)?)] {
                    let drawn = recipe.nth(2) == 0;
                    if drawn {
                        self.lay(seat, hand, card);
                    }
                    self.lay_among(seat, hand, card, hand - usize::from(drawn));
                }
            }
            DeckKind::Hostage | DeckKind::HostagePair | DeckKind::DryPile => {
                self.lay_among(winner, hand, card, 1);
                self.lay_among(winner, own, card, (hand - 1).checked_sub(recipe.kind.hostages())?);
                self.settled.extend(self.rules.preferences.of(winner));
                let steps = if help == 0 { upstream } else { 1 + self.random.below(upstream) };
                let holder = Seat((winner.0 + self.players - steps) % self.players);
                if recipe.kind == DeckKind::Hostage {
                    self.lay(holder, recipe.nth(hand), card);
                    self.settled.extend(self.rules.preferences.of(holder));
                    if recipe.nth(2 * hand) >= hand {
                        self.flood_below(card, winner);
                    }
                } else if recipe.kind == DeckKind::HostagePair {
                    self.lay_among(holder, hand, card, 2);
                    self.settled.extend(self.rules.preferences.of(holder));
                } else {
                    self.lay(holder, own - 1, card);
                }
            }
        }
        Some(self.finish(recipe.kind))
    }

    /// Fills the deck with a denomination below `card` that nobody prefers, if there is one. It
    /// cannot win, because each player is dealt a card that it does prefer.
    fn flood_below(&mut self, card: Card, winner: Seat) -> Option<()> {
        let low = (0..card.0).map(Card).find(|low| !self.preferred.contains_key(low))?;
        for seat in Seat::all(self.players).filter(|&seat| seat != winner) {
            let gap = (0..self.rules.hand_size).find(|&nth| self.is_gap(seat, nth))?;
            let preferred = self.pick_preferred(seat)?;
            self.lay(seat, gap, preferred);
        }
        self.spare.extend(vec![low; self.places.len()]);
        Some(())
    }

    fn is_gap(&self, seat: Seat, nth: usize) -> bool {
        self.places[nth * self.players + seat.0].is_none()
    }

    fn pick_preferred(&mut self, seat: Seat) -> Option<Card> {
        let cards: Vec<Card> = self.rules.preferences.of(seat).collect();
        cards.get(self.random.below(cards.len())).copied()
    }

    /// Denominations that nobody prefers and the deck does not have yet, from above the preferred
    /// ones. A fixture must fit in a Java `int`, so past that they start again from 0.
    fn unwanted(&self, kind: DeckKind) -> impl Iterator<Item = Card> + use<> {
        let taken: Vec<Card> = self.preferred.keys().chain(&self.settled).copied().collect();
        let top = self.preferred.keys().next_back().map_or(0, |card| card.0.saturating_add(1));
        let start = if top < 1 << 30 { top } else { 0 };
        let start =
            if kind == DeckKind::LargeCards { start.max(LARGEST_SHARED + 1) } else { start };
        (start..).map(Card).filter(move |card| !taken.contains(card))
    }

    /// Makes `card` the `nth` that `seat` meets, counting through its hand and then its pile.
    fn lay(&mut self, seat: Seat, nth: usize, card: Card) {
        self.places[nth * self.players + seat.0] = Some(card);
    }

    /// Lays `copies` of `card` in gaps among the `first` cards that `seat` meets. The deck gets a
    /// hand's worth of it in all.
    fn lay_among(&mut self, seat: Seat, first: usize, card: Card, copies: usize) {
        let mut gaps: Vec<usize> = (0..first).filter(|&nth| self.is_gap(seat, nth)).collect();
        self.random.shuffle(&mut gaps);
        gaps.into_iter().take(copies).for_each(|nth| self.lay(seat, nth, card));
        if !self.settled.contains(&card) {
            self.settled.push(card);
            self.spare.extend(std::iter::repeat_n(card, self.rules.hand_size));
        }
    }

    fn finish(mut self, kind: DeckKind) -> Vec<Card> {
        let hand = self.rules.hand_size;
        for laid in self.places.iter().flatten() {
            if let Some(at) = self.spare.iter().position(|card| card == laid) {
                self.spare.swap_remove(at);
            }
        }
        let gaps = self.places.iter().filter(|place| place.is_none()).count();
        let mut unwanted = self.unwanted(kind);
        let mut preferred =
            self.preferred.keys().copied().filter(|card| !self.settled.contains(card));
        while self.spare.len() < gaps {
            let (card, copies) = match (preferred.next(), kind) {
                (card, DeckKind::Standard) => (card.or_else(|| unwanted.next()), hand),
                // No other pair may crowd the hostages out.
                (card, DeckKind::HostagePair) => (card.or_else(|| unwanted.next()), 1),
                (Some(card), _) => (Some(card), hand - 1),
                (None, _) => (unwanted.next(), 1 + self.random.below(hand - 1)),
            };
            self.spare.extend(std::iter::repeat_n(card, copies).flatten());
        }
        self.spare.truncate(gaps);
        self.random.shuffle(&mut self.spare);
        self.places.iter().filter_map(|place| place.or_else(|| self.spare.pop())).collect()
    }
}
