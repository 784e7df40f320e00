//! One player's part in the game.

use std::ops::ControlFlow;

use super::table::Table;
use crate::games::ring::rules::{Card, Rules, Seat};
use crate::games::ring::transcript::{Record, Turn};
use crate::sync::Primitives;

/// It keeps only the cards that it drew, since the rest of its record follows from those.
pub struct Player {
    pub seat: Seat,
    dealt: Vec<Card>,
    draws: Vec<Card>,
    /// Oldest card first.
    hand: Vec<Card>,
    /// Who won, once it knows.
    pub winner: Option<Seat>,
}

impl Player {
    pub fn new(seat: Seat, dealt: Vec<Card>) -> Self {
        Self { seat, hand: dealt.clone(), dealt, draws: Vec::new(), winner: None }
    }

    pub fn has_won(&self, rules: &Rules) -> bool {
        rules.wins(&self.hand)
    }

    /// Plays until somebody has won.
    pub fn play<P: Primitives>(&mut self, table: &Table<P>) {
        while self.winner.is_none() {
            self.step(table);
        }
    }

    /// Claims a winning hand, or takes one whole turn, or learns who won.
    pub fn step<P: Primitives>(&mut self, table: &Table<P>) {
        if self.has_won(&table.rules) {
            self.winner = Some(table.claim(self.seat));
            return;
        }
        match table.draw(self.seat) {
            ControlFlow::Continue(drawn) => {
                table.discard(self.seat, self.exchange(drawn, &table.rules))
            }
            ControlFlow::Break(winner) => self.winner = Some(winner),
        }
    }

    /// Takes `drawn` into the hand, and gives up the oldest card that the rules allow.
    pub(super) fn exchange(&mut self, drawn: Card, rules: &Rules) -> Card {
        self.draws.push(drawn);
        self.hand.push(drawn);
        self.hand.remove(rules.oldest_discard(self.seat, &self.hand))
    }

    /// All that it did, given the cards that were left on its `pile`.
    pub fn record(self, pile: Vec<Card>, rules: &Rules) -> Record {
        let mut again = Self::new(self.seat, self.dealt);
        let turn = |drawn| {
            let discarded = again.exchange(drawn, rules);
            Turn { drawn, discarded, hand: again.hand.clone() }
        };
        let turns = self.draws.into_iter().map(turn).collect();
        Record { dealt: again.dealt, turns, winner: self.winner, pile }
    }
}
