//! What the moves leave on a pile.

use std::collections::VecDeque;

use super::policy::Leniency;
use super::table::shown;
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::Move;
use crate::util::text::count;

/// The orders in which a pile may be listed: the right one, then the other readings.
pub const ORDERS: [Option<Leniency>; 3] =
    [None, Some(Leniency::PilesBottomFirst), Some(Leniency::PilesSorted)];

/// The last few moves, which explain a pile that was written too early.
#[derive(Default)]
pub struct Recent(VecDeque<Move>);

impl Recent {
    const KEPT: usize = 8;

    pub fn push(&mut self, moved: Move) {
        if self.0.len() == Self::KEPT {
            self.0.pop_front();
        }
        self.0.push_back(moved);
    }

    /// The `n`th from the end, counted from 1.
    pub fn back(&self, n: usize) -> Option<&Move> {
        self.0.get(self.0.len().checked_sub(n)?)
    }
}

/// A pile at the end of the game.
pub struct Remainder {
    /// Top first. `None` stands for a card that cannot be known.
    pub cards: Vec<Option<Card>>,
    pub last_draws: Recent,
    pub last_discards: Recent,
}

fn fits<'a>(cards: impl ExactSizeIterator<Item = &'a Option<Card>>, listed: &[Card]) -> bool {
    cards.len() == listed.len()
        && cards.zip(listed).all(|(card, &listed)| card.is_none_or(|card| card == listed))
}

impl Remainder {
    fn known(&self) -> Vec<Card> {
        self.cards.iter().flatten().copied().collect()
    }

    /// Whether `listed` can be its cards, in any order.
    pub fn has_cards(&self, listed: &[Card]) -> bool {
        let (mut known, mut listed) = (self.known(), listed.to_vec());
        known.sort_unstable();
        listed.sort_unstable();
        let mut spare = listed.iter();
        self.cards.len() == listed.len() && known.iter().all(|card| spare.any(|it| it == card))
    }

    /// Its cards for a message.
    pub fn shown(&self) -> String {
        match self.cards.iter().filter(|card| card.is_none()).count() {
            0 => shown(&self.known()),
            all if all == self.cards.len() => count(all, "dealt card"),
            dealt => format!("{}, then {}", count(dealt, "dealt card"), shown(&self.known())),
        }
    }

    pub fn is_listed_as(&self, listed: &[Card], order: Option<Leniency>) -> bool {
        match order {
            None => fits(self.cards.iter(), listed),
            Some(Leniency::PilesSorted) => listed.is_sorted() && self.has_cards(listed),
            Some(_) => fits(self.cards.iter().rev(), listed),
        }
    }

    /// Whether `listed` is this pile with one card changed.
    pub fn differs_by_one(&self, listed: &[Card]) -> bool {
        let changed =
            self.cards.iter().zip(listed).filter(|&(&card, &listed)| card != Some(listed));
        self.cards.len() == listed.len() && changed.count() == 1
    }

    /// If `listed` is the pile as it was shortly before the end: the draws and discards since.
    pub fn moves_since(&self, listed: &[Card]) -> Option<(usize, usize)> {
        let mut then = VecDeque::from(self.cards.clone());
        for draws in 0.. {
            let discards = then.len().checked_sub(listed.len());
            if let Some(discards) =
                discards.filter(|&discards| discards <= self.last_discards.0.len())
                && fits(then.range(..listed.len()), listed)
            {
                return Some((draws, discards));
            }
            then.push_front(Some(self.last_draws.back(draws + 1)?.card));
        }
        None
    }
}
