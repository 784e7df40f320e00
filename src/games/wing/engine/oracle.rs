//! The game written as its rules read, with no thought for speed, to test the tuned code against.
//!
//! It shares only the shuffle with that code. Cards and piles are plain numbers.

use super::redeals::Redeals;
use super::shuffle::shuffled;
use super::style::Style;

const TRUNK: usize = 12;
const WASTE: usize = 13;
const STOCK: usize = 14;

fn is_foundation(pile: usize) -> bool {
    pile < 4
}

fn is_wing(pile: usize) -> bool {
    (4..12).contains(&pile)
}

/// Whether `high` is the next card up from `low`, in one suit.
fn follows(low: usize, high: usize) -> bool {
    low / 13 == high / 13 && high % 13 == (low % 13 + 1) % 13
}

pub struct Oracle {
    /// Each bottom first.
    pub piles: [Vec<usize>; 15],
    pub moves: Vec<(usize, usize)>,
    base_rank: usize,
    limit: Redeals,
    redeals: u32,
    idle_redeals: u32,
}

impl Oracle {
    pub fn deal(seed: i64, limit: Redeals) -> Self {
        let pack = shuffled(seed).map(|card| card.index());
        let mut piles: [Vec<usize>; 15] = Default::default();
        piles[TRUNK].extend(&pack[..13]);
        for wing in 0..8 {
            piles[4 + wing].push(pack[13 + wing]);
        }
        piles[0].push(pack[21]);
        piles[STOCK].extend(pack[22..].iter().rev());
        Self {
            piles,
            moves: Vec::new(),
            base_rank: pack[21] % 13,
            limit,
            redeals: 0,
            idle_redeals: 0,
        }
    }

    pub fn is_won(&self) -> bool {
        self.piles[..4].iter().all(|foundation| foundation.len() == 13)
    }

    fn is_legal(&self, from: usize, to: usize) -> bool {
        let Some(&card) = self.piles[from].last() else {
            return false;
        };
        if (from, to) == (STOCK, WASTE) {
            return true;
        }
        if (from, to) == (WASTE, STOCK) {
            let spent =
                matches!(self.limit, Redeals::AtMost(limit) if self.redeals >= limit.into());
            return self.piles[STOCK].is_empty() && !spent;
        }
        let may_give =
            is_wing(from) || from == WASTE || (from == TRUNK && self.piles[TRUNK].len() == 1);
        may_give
            && from != to
            && match self.piles[to].last() {
                None => is_wing(to) || (is_foundation(to) && card % 13 == self.base_rank),
                Some(&top) if is_foundation(to) => follows(top, card),
                Some(&top) => is_wing(to) && self.piles[to].len() < 3 && follows(card, top),
            }
    }

    /// Makes the move if it is legal.
    pub fn try_move(&mut self, from: usize, to: usize) -> bool {
        if !self.is_legal(from, to) {
            return false;
        }
        self.moves.push((from, to));
        if to == STOCK {
            self.piles[STOCK] = self.piles[WASTE].drain(..).rev().collect();
            self.redeals += 1;
            self.idle_redeals += 1;
            return true;
        }
        let card = self.piles[from].pop();
        self.piles[to].extend(card);
        if from != STOCK {
            self.idle_redeals = 0;
        }
        if is_wing(from) && self.piles[from].is_empty() {
            let refill = self.piles[TRUNK].pop();
            self.piles[from].extend(refill);
        }
        true
    }

    fn is_trivial(&self, from: usize, to: usize) -> bool {
        is_wing(from) && is_wing(to) && self.piles[to].is_empty()
    }

    fn attempt(&mut self, from: usize, to: usize) -> bool {
        !self.is_trivial(from, to) && self.try_move(from, to)
    }

    fn sweep(&mut self, visits: impl Fn(usize) -> bool) -> bool {
        pairs().filter(|&(from, to)| visits(to) && self.attempt(from, to)).count() > 0
    }

    /// Plays to the end, and returns the number of rounds.
    pub fn play(&mut self, style: Style) -> u32 {
        let mut rounds = 0;
        loop {
            self.round(style);
            rounds += 1;
            let possible =
                pairs().any(|(from, to)| self.is_legal(from, to) && !self.is_trivial(from, to));
            if !possible || (self.limit == Redeals::Unlimited && self.idle_redeals >= 2) {
                return rounds;
            }
        }
    }

    fn round(&mut self, style: Style) {
        match style {
            Style::Random => {
                self.sweep(|_| true);
            }
            Style::Biased => {
                self.sweep(is_foundation);
                self.sweep(|to| !is_foundation(to));
            }
            Style::StrongBiased => {
                while self.sweep(is_foundation) {}
                let moved = pairs()
                    .filter(|&pair| pair != (STOCK, WASTE) && pair != (WASTE, STOCK))
                    .any(|(from, to)| !is_foundation(to) && self.attempt(from, to));
                if !moved && !self.attempt(STOCK, WASTE) {
                    self.attempt(WASTE, STOCK);
                }
            }
        }
    }
}

fn pairs() -> impl Iterator<Item = (usize, usize)> {
    (0..15 * 15).map(|pair| (pair / 15, pair % 15))
}
