//! One player's part in the game.

use std::ops::ControlFlow;

use super::table::Table;
use crate::games::ring::rules::{Card, Rules, Seat};
use crate::games::ring::transcript::{Record, Turn};
use crate::sync::Primitives;

pub struct Player {
    pub seat: Seat,
    /// What it has done so far. It never reads its pile into this, which may still change.
    pub record: Record,
}

impl Player {
    pub fn new(seat: Seat, dealt: Vec<Card>) -> Self {
        Self { seat, record: Record { dealt, turns: Vec::new(), winner: None, pile: Vec::new() } }
    }

    pub fn has_won(&self, rules: &Rules) -> bool {
        rules.wins(self.record.final_hand())
    }

    /// Plays until somebody has won.
    pub fn play<P: Primitives>(&mut self, table: &Table<P>) {
        while self.record.winner.is_none() {
            self.step(table);
        }
    }

    /// Claims a winning hand, or takes one whole turn, or learns who won.
    pub fn step<P: Primitives>(&mut self, table: &Table<P>) {
        if self.has_won(&table.rules) {
            self.record.winner = Some(table.claim(self.seat));
            return;
        }
        match table.draw(self.seat) {
            ControlFlow::Continue(drawn) => {
                table.discard(self.seat, self.exchange(drawn, &table.rules))
            }
            ControlFlow::Break(winner) => self.record.winner = Some(winner),
        }
    }

    /// Takes `drawn` into the hand, and gives up the oldest card that the rules allow.
    pub(super) fn exchange(&mut self, drawn: Card, rules: &Rules) -> Card {
        let mut hand = [self.record.final_hand(), &[drawn]].concat();
        let discarded = hand.remove(rules.oldest_discard(self.seat, &hand));
        self.record.turns.push(Turn { drawn, discarded, hand });
        discarded
    }
}
