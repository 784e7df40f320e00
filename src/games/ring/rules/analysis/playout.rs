//! Single plays of a deck, as witnesses: one that ends, or one that goes round for ever.
//!
//! Timing does not change what anyone draws, so the players simply move in turn. A play is steered
//! for some rounds and from then on discards the oldest card it may. That is fair, and has no more
//! choices, so a table that comes back to an earlier state will do so for ever.

use std::collections::VecDeque;

use super::budget::Budget;
use super::census::Census;
use crate::games::ring::rules::{Card, Rules, Seat};
use crate::util::random::Random;

/// A fair, legal play in which nobody ever wins.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Trap {
    /// Each player's first discards. After them it discards the oldest card that it may.
    pub discards: Vec<Vec<Card>>,
    /// The hands at one point of the cycle that follows.
    pub hands: Vec<Vec<Card>>,
}

pub enum Playout {
    /// Each of these can be the winner, given the right timing.
    Won(Vec<Seat>),
    Trapped(Trap),
}

/// What the players try to bring about with their choices of discard.
#[derive(Clone, Copy)]
pub enum Aim {
    /// Hurry this denomination to this player, and hold back what else it prefers.
    Help(Seat, Card),
    /// Hold back every denomination that could win, and hurry the rest.
    Hinder,
}

pub struct Steering<'a> {
    pub aim: Aim,
    pub rounds: usize,
    pub random: &'a mut Random,
}

impl Steering<'_> {
    /// The place in `held` of the legal discard that serves the aim best.
    fn choose(&mut self, census: &Census<'_>, seat: Seat, held: &[Card]) -> usize {
        let rules = census.rules;
        let copies = |card: Card| held.iter().filter(|&&other| other == card).count();
        let urge = |card: Card| match self.aim {
            Aim::Help(player, wanted) if card == wanted => 2 * usize::from(player != seat),
            Aim::Help(player, _) => usize::from(!rules.prefers(player, card)),
            Aim::Hinder if copies(card) >= rules.hand_size => 3,
            Aim::Hinder if census.copies(card) >= rules.hand_size => 0,
            Aim::Hinder => {
                let spoils = |fan: &Seat| {
                    rules.preferences.of(*fan).any(|c| census.copies(c) >= rules.hand_size)
                };
                1 + usize::from(census.fans(card).iter().take(4).any(spoils))
            }
        };
        let legal = (0..held.len()).filter(|&at| rules.may_discard(seat, held, held[at]));
        let best = legal.max_by_key(|&at| (urge(held[at]), self.random.next_u64()));
        // Of equal cards the oldest goes, so that the list of discards tells the whole play.
        held.iter()
            .position(|&card| Some(card) == best.map(|at| held[at]))
            .expect("some discard is legal")
    }
}

#[derive(Clone, PartialEq)]
struct Table {
    /// Each oldest first.
    hands: Vec<Vec<Card>>,
    piles: Vec<VecDeque<Card>>,
}

impl Table {
    /// Gives a turn to each player who has a card to draw and no winning hand. Returns whether any
    /// did.
    fn round(&mut self, rules: &Rules, mut choose: impl FnMut(Seat, &[Card]) -> usize) -> bool {
        let (players, mut moved) = (self.hands.len(), false);
        for (seat, hand) in Seat::all(players).zip(&mut self.hands) {
            if !rules.wins(hand)
                && let Some(drawn) = self.piles[seat.0].pop_front()
            {
                hand.push(drawn);
                let discard = hand.remove(choose(seat, hand));
                self.piles[seat.next(players).0].push_back(discard);
                moved = true;
            }
        }
        moved
    }

    fn winners(&self, rules: &Rules) -> Vec<Seat> {
        Seat::all(self.hands.len()).filter(|seat| rules.wins(&self.hands[seat.0])).collect()
    }
}

/// Plays the deck once. A winner stops, and the others play on while they can, in case one of them
/// could have won first. `None` if the budget, which counts turns, runs out before anyone wins.
pub fn play(
    census: &Census<'_>,
    mut steering: Option<Steering<'_>>,
    budget: &mut Budget,
) -> Option<Playout> {
    let rules = census.rules;
    let mut table = Table {
        hands: census.deal.hands.clone(),
        piles: census.deal.piles.iter().cloned().map(VecDeque::from).collect(),
    };
    let mut discards = vec![Vec::new(); census.players()];
    let steered = steering.as_ref().map_or(0, |steering| steering.rounds);
    // Brent's method: compare each state with one that is saved at ever longer intervals.
    let mut saved: Option<Table> = None;
    for round in 0.. {
        let moved = match &mut steering {
            Some(steering) if round < steered => table.round(rules, |seat, held| {
                let at = steering.choose(census, seat, held);
                discards[seat.0].push(held[at]);
                at
            }),
            _ => table.round(rules, |seat, held| rules.oldest_discard(seat, held)),
        };
        // A steered turn is several times the work of a plain one.
        let cost = census.players() * rules.hand_size * if round < steered { 8 } else { 1 };
        if !moved || budget.spend(cost).is_none() {
            break;
        }
        if saved.as_ref() == Some(&table) {
            return Some(Playout::Trapped(Trap { discards, hands: table.hands }));
        }
        if round >= steered && (round - steered + 1).is_power_of_two() {
            saved = Some(table.clone());
        }
    }
    let winners = table.winners(rules);
    (!winners.is_empty()).then_some(Playout::Won(winners))
}

impl Rules {
    /// The place in `held`, which is oldest first, of the first card that `player` may discard.
    /// A player who always takes this one is fair.
    pub fn oldest_discard(&self, player: Seat, held: &[Card]) -> usize {
        let unwanted = held.iter().position(|&card| !self.prefers(player, card));
        let legal = || held.iter().position(|&card| self.may_discard(player, held, card));
        unwanted.or_else(legal).expect("some discard is legal")
    }
}
