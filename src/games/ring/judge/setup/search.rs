//! Finding the set-up that a program really used.
//!
//! A wrong deal or a wrong ring spoils every later line. So the judge first looks for a set-up that
//! explains the files, charges that once, and then judges the play under it. The danger is the
//! reverse one, of excusing a fault of play as a strange set-up. So another set-up must explain
//! everything, unless the right one fails nearly everywhere.

use std::collections::HashSet;

use super::convention::{Convention, Wiring};
use super::deal_patterns::Dealing;
use super::fit::{Fit, Setup};
use super::initial_hand::{self, Opening};
use super::pile_names::is_misnamed;
use crate::games::ring::judge::piles::Flow;
use crate::games::ring::judge::table::{Player, Table, same_cards};
use crate::games::ring::rules::{Card, Deck, Seat};

/// The set-up that best explains the files, and the flow through each player's pile under it.
pub fn find(table: &Table<'_>, deck: &Deck, known: Option<Convention>) -> (Setup, Vec<Flow>) {
    let right = Setup::new(Dealing::RIGHT, deck.deal());
    let flows = right.flows(table);
    let misfits: Vec<Seat> = right.misfits(table).collect();
    if misfits.is_empty() && right.fit_of(table, &flows) <= Fit::Reordered {
        return (right, flows);
    }
    let misdrawn = flows.iter().filter(|flow| flow.is_misdrawn()).count();
    let search = Search { table, deck, right: &right, misfits, misdrawn };
    let setup = match known.map(|convention| search.usual(convention)) {
        // One player's hand may be a misprint.
        Some(usual) if usual.misfits(table).nth(1).is_none() => usual,
        // So may several, if no other set-up explains them.
        usual => search.run().or(usual.filter(|it| it.dealing.is_some())).unwrap_or(right),
    };
    let flows = setup.flows(table);
    (setup, flows)
}

/// Whether a game is long enough to show its set-up: half the players have drawn through their
/// dealt piles, and so on to their neighbours' discards.
pub fn is_telling(table: &Table<'_>) -> bool {
    let is_past_the_deal = |it: &&Player<'_>| it.turns().nth(table.rules.pile_size).is_some();
    2 * table.players.iter().filter(is_past_the_deal).count() >= table.size()
}

/// The set-up of a game whose deck is unknown: each hand as its own file tells it, and piles that
/// may have been dealt anything.
pub fn own_deal(table: &Table<'_>) -> (Setup, Vec<Flow>) {
    let hand = |player| initial_hand::worked_back(player, table.rules.hand_size);
    let told = Setup {
        dealing: None,
        hands: table.players.iter().map(hand).collect(),
        piles: vec![vec![None; table.rules.pile_size]; table.size()],
        wiring: Wiring::RIGHT,
    };
    let setup = rewired(table, told);
    let flows = setup.flows(table);
    (setup, flows)
}

/// Piles whose cards are unknown fit many listings by chance, so only a wrong draw or a wrong name
/// speaks against the ring.
fn rewired(table: &Table<'_>, told: Setup) -> Setup {
    let enough = match (is_misnamed(table), told.fit(table)) {
        (true, _) => Fit::Draws,
        (false, Fit::None) => Fit::Reordered,
        (false, _) => return told,
    };
    best(table, std::slice::from_ref(&told), enough).unwrap_or(told)
}

/// A game that the right set-up does not explain.
struct Search<'a> {
    table: &'a Table<'a>,
    deck: &'a Deck,
    right: &'a Setup,
    /// The players whose files cannot start from the right hand.
    misfits: Vec<Seat>,
    /// How many piles have a wrong draw under the right set-up.
    misdrawn: usize,
}

impl Search<'_> {
    fn usual(&self, Convention { dealing, wiring }: Convention) -> Setup {
        let setup = match dealing {
            Some(dealing) => Setup::new(dealing, dealing.deal(self.deck, self.table.rules)),
            None => self.as_told().0,
        };
        setup.wired(wiring)
    }

    fn run(&self) -> Option<Setup> {
        let drawing = self.table.players.iter().filter(|player| player.has_played()).count();
        let widespread = self.misfits.len() >= 2
            || self.misdrawn >= 2 && 2 * self.misdrawn >= drawing
            || self.misdrawn > 0 && is_misnamed(self.table);
        let patterned = self.patterned_deals();
        if let Some(setup) =
            best(self.table, &patterned, if widespread { Fit::Draws } else { Fit::Reordered })
        {
            return Some(setup);
        }
        let told = self.told_deal()?;
        // The hands may follow a pattern, though something else has spoilt the piles.
        let told = match patterned.into_iter().next().filter(|_| self.misfits.len() >= 2) {
            Some(pattern) if pattern.deals_fairly() => return Some(pattern),
            Some(pattern) => Setup { dealing: pattern.dealing, ..told },
            None => told,
        };
        Some(rewired(self.table, told))
    }

    /// Each known way of dealing that gives every player a hand that its file can start from.
    fn patterned_deals(&self) -> Vec<Setup> {
        let mut seen = HashSet::new();
        Dealing::all()
            .map(|dealing| (dealing, dealing.deal(self.deck, self.table.rules)))
            .filter(|(_, deal)| seen.insert(deal.clone()))
            .map(|(dealing, deal)| Setup::new(dealing, deal))
            .filter(|setup| setup.misfits(self.table).next().is_none())
            .collect()
    }

    /// The deal as the files themselves tell it, whether some file states its hand outright, and
    /// whether every file bears its hand out.
    fn as_told(&self) -> (Setup, bool, bool) {
        let (table, rules) = (self.table, self.table.rules);
        let unknown_piles = vec![vec![None; rules.pile_size]; table.size()];
        let mut told = Setup { dealing: None, piles: unknown_piles, ..self.right.clone() };
        let (mut stated, mut consistent) = (false, true);
        for &seat in &self.misfits {
            let right = told.hands[seat.0].take().unwrap_or_default();
            let Opening { hand, is_stated, is_consistent } =
                initial_hand::told(&table.players[seat.0], &right);
            // One line alone, with nothing after it to bear it out, may be a misprint.
            stated |= is_stated
                && (self.misfits.len() >= 2 || table.players[seat.0].steps().nth(1).is_some());
            consistent &= is_consistent;
            told.hands[seat.0] = hand;
        }
        (told, stated, consistent)
    }

    /// The deal as the files tell it, if there is reason to believe them.
    fn told_deal(&self) -> Option<Setup> {
        let (table, (told, stated, consistent)) = (self.table, self.as_told());
        let hands_differ = 2 * self.misfits.len() > table.size() && self.misdrawn > 0;
        // Most players draw wrongly, yet only until they come to their neighbours' discards.
        // If every hand is right, a few such draws may be chance, so the listings must agree too.
        let enough = if self.misfits.is_empty() { Fit::Reordered } else { Fit::Draws };
        let piles_differ =
            || 2 * self.misdrawn > table.size() && is_telling(table) && told.fit(table) <= enough;
        let differs = hands_differ || piles_differ() || self.is_rearranged(&told);
        (stated || consistent && differs).then_some(told)
    }

    /// Whether the files start from exactly the deck's cards, with some in another hand or pile.
    fn is_rearranged(&self, told: &Setup) -> bool {
        let piles: Vec<Vec<Card>> = self.table.seats().map(|seat| self.told_pile(seat)).collect();
        let cards: Vec<Card> =
            told.hands.iter().flatten().chain(&piles).flatten().copied().collect();
        let piles_differ = || {
            piles.iter().zip(&self.deck.deal().piles).any(|(told, dealt)| !same_cards(told, dealt))
        };
        same_cards(&cards, self.deck.cards())
            && (!self.misfits.is_empty() || piles_differ() && told.fit(self.table) == Fit::Exact)
    }

    /// The cards that a pile must have been dealt, by its player's draws and its final listing.
    fn told_pile(&self, seat: Seat) -> Vec<Card> {
        let drawn = self.table.players[seat.0].turns().map(|turn| turn.draw.card);
        let left =
            self.table.listed[seat.0].into_iter().flat_map(|listed| listed.cards().iter().copied());
        drawn.chain(left).take(self.table.rules.pile_size).collect()
    }
}

/// Of these deals under every wiring, the least wrong that fits best, if any fits `enough`.
fn best(table: &Table<'_>, deals: &[Setup], enough: Fit) -> Option<Setup> {
    let candidates = [true, false].into_iter().flat_map(|fair| {
        let deals = deals.iter().filter(move |deal| deal.deals_fairly() == fair);
        let rewired =
            deals.clone().flat_map(|deal| Wiring::wrong().map(|wiring| deal.wired(wiring)));
        deals.cloned().chain(rewired)
    });
    // For its first few draws, a pile that is used as a stack is just like one dealt face down.
    let past_the_deal =
        table.players.iter().any(|player| player.turns().nth(table.rules.pile_size).is_some());
    let may_be_a_stack =
        |setup: &Setup| !past_the_deal && setup.dealing.is_some_and(Dealing::is_face_down);

    let mut best: Option<(Fit, Setup)> = None;
    for setup in candidates {
        match setup.fit(table) {
            Fit::Exact => return Some(setup),
            // A fair reading that fits is not given up for a mistake that fits better.
            Fit::Reordered if setup.deals_fairly() && setup.wiring == Wiring::RIGHT => {
                return Some(setup);
            }
            Fit::Draws if may_be_a_stack(&setup) => {}
            // Among so many deals and rings together, one fits a few draws by chance.
            Fit::Draws
                if !past_the_deal && !setup.deals_fairly() && setup.wiring != Wiring::RIGHT => {}
            fit if fit <= enough && best.as_ref().is_none_or(|(best, _)| fit < *best) => {
                best = Some((fit, setup))
            }
            _ => {}
        }
    }
    best.map(|(_, setup)| setup)
}
