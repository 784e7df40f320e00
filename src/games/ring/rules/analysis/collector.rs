//! What can become of one player's preferred cards, if they may arrive in any order.
//!
//! A player parts with a preferred card only when it holds nothing else, and then with one of
//! which it has fewest. So its *holding*, the count of each preferred denomination in its hand,
//! only grows and then only grows more lopsided. In an endless game it must come to rest. In a fair
//! one, each card that nobody keeps comes by again and again, so a holding can rest only if the
//! player may throw all of those back. Where no holding within reach can rest, the game must end.

use foldhash::{HashMap, HashSet};

use super::budget::Budget;
use super::census::Census;
use crate::games::ring::rules::{Card, Seat};

/// The cards held of each of a [`Collector`]'s denominations.
type Holding = Vec<usize>;

/// What a holding may lead to. It errs only by allowing too much.
#[derive(Clone, Debug)]
pub struct Outlook {
    pub may_win: bool,
    /// Whether the player could go on for ever without a win.
    pub may_rest: bool,
    /// The fewest of each denomination that it will ever hold.
    kept: Holding,
}

struct Denomination {
    card: Card,
    /// The copies in the deck.
    copies: usize,
    /// While the player holds fewer than this, another copy is sure to come.
    certain: usize,
}

/// One player, and the denominations in the deck that it prefers.
pub struct Collector {
    wanted: Vec<Denomination>,
    hand_size: usize,
    outlooks: HashMap<Holding, Outlook>,
}

impl Collector {
    pub fn new(census: &Census<'_>, seat: Seat) -> Self {
        let hand_size = census.rules.hand_size;
        let cards = census.preferred_by(seat);
        let total: usize = cards.iter().map(|&card| census.copies(card)).sum();
        let denomination = |card: Card| {
            let copies = census.copies(card);
            // A rival who kept a whole hand of them would have won.
            let rivals = census.fans(card).len() - 1;
            let mut certain = copies.saturating_sub(rivals * (hand_size - 1));
            // With at most one other card to prefer, the player never throws this one back, so
            // every copy that need pass no rival on its way will stay.
            if rivals > 0 && total - copies <= 1 {
                certain = certain.max(census.unopposed(seat, card));
            }
            Denomination { card, copies, certain }
        };
        Self {
            wanted: cards.into_iter().map(denomination).collect(),
            hand_size,
            outlooks: HashMap::default(),
        }
    }

    /// What may follow once the player holds `hand`.
    pub fn outlook(&mut self, hand: &[Card], budget: &mut Budget) -> &Outlook {
        let holding = self.holding(hand);
        if !self.outlooks.contains_key(&holding) {
            let outlook = self.explore(&holding, budget).unwrap_or_else(|| Outlook {
                may_win: true,
                may_rest: true,
                kept: vec![0; holding.len()],
            });
            self.outlooks.insert(holding.clone(), outlook);
        }
        &self.outlooks[&holding]
    }

    /// The cards, with their counts, that the player keeps for good once it holds `hand`.
    pub fn kept(&mut self, hand: &[Card], budget: &mut Budget) -> Vec<(Card, usize)> {
        let counts = self.outlook(hand, budget).kept.clone();
        self.wanted.iter().map(|wanted| wanted.card).zip(counts).collect()
    }

    fn holding(&self, hand: &[Card]) -> Holding {
        let count =
            |wanted: &Denomination| hand.iter().filter(|&&card| card == wanted.card).count();
        self.wanted.iter().map(count).collect()
    }

    fn explore(&self, start: &Holding, budget: &mut Budget) -> Option<Outlook> {
        let mut outlook = Outlook { may_win: false, may_rest: false, kept: start.clone() };
        let mut seen = HashSet::from_iter([start.clone()]);
        let mut pending = vec![start.clone()];
        while let Some(holding) = pending.pop() {
            for (kept, &held) in outlook.kept.iter_mut().zip(&holding) {
                *kept = held.min(*kept);
            }
            if holding.contains(&self.hand_size) {
                outlook.may_win = true;
                continue;
            }
            outlook.may_rest |= self.may_rest(&holding);
            for drawn in self.still_out(&holding) {
                for next in self.after(&holding, drawn) {
                    budget.spend(1 + next.len() / 8)?;
                    if seen.insert(next.clone()) {
                        pending.push(next);
                    }
                }
            }
        }
        Some(outlook)
    }

    /// The denominations of which a copy could still be drawn.
    fn still_out(&self, holding: &Holding) -> impl Iterator<Item = usize> {
        (0..holding.len()).filter(|&kind| holding[kind] < self.wanted[kind].copies)
    }

    /// The denominations that may go when `drawn` joins a hand that is all preferred. A hand that
    /// is not has none.
    fn discards(&self, holding: &Holding, drawn: usize) -> Vec<usize> {
        if holding.iter().sum::<usize>() < self.hand_size {
            return Vec::new();
        }
        let held = |kind: usize| holding[kind] + usize::from(kind == drawn);
        let fewest = (0..holding.len()).map(held).filter(|&count| count > 0).min();
        (0..holding.len()).filter(|&kind| Some(held(kind)) == fewest).collect()
    }

    fn after(&self, holding: &Holding, drawn: usize) -> Vec<Holding> {
        let mut held = holding.clone();
        held[drawn] += 1;
        let without = |kind: usize| {
            let mut next = held.clone();
            next[kind] -= 1;
            next
        };
        match &self.discards(holding, drawn)[..] {
            [] => vec![held],
            kinds => kinds.iter().copied().map(without).collect(),
        }
    }

    /// Whether each card that is sure to come could be thrown back. It may also be that the player
    /// first trades one of that denomination for a card that ties with it.
    fn may_rest(&self, holding: &Holding) -> bool {
        let mut harmless = vec![false; holding.len()];
        for drawn in self.still_out(holding) {
            let discards = self.discards(holding, drawn);
            if discards.contains(&drawn) {
                discards.into_iter().for_each(|kind| harmless[kind] = true);
            }
        }
        (0..holding.len()).all(|kind| harmless[kind] || holding[kind] >= self.wanted[kind].certain)
    }
}
