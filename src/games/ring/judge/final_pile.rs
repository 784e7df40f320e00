//! What the moves leave on a pile, and the `final-pile` check.

use std::collections::VecDeque;

use super::mistake::Mistake;
use super::piles::Pile;
use super::table::{Listed, shown};
use super::{Leniency, Policy, READING};
use crate::finding::{Check, Finding};
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::Move;
use crate::text::count;

/// The orders in which a pile may be listed: the right one, then the other readings.
pub const ORDERS: [Option<Leniency>; 3] =
    [None, Some(Leniency::PilesBottomFirst), Some(Leniency::PilesSorted)];

/// The last few moves, which explain a pile that was written too early.
#[derive(Default)]
pub struct Recent(VecDeque<Move>);

impl Recent {
    pub fn push(&mut self, moved: Move) {
        if self.0.len() == 8 {
            self.0.pop_front();
        }
        self.0.push_back(moved);
    }

    /// The `n`th from the end, counted from 1.
    fn back(&self, n: usize) -> Option<&Move> {
        self.0.get(self.0.len().checked_sub(n)?)
    }
}

/// A pile at the end of the game.
pub struct Rest {
    /// Top first. `None` stands for a card that cannot be known.
    pub cards: Vec<Option<Card>>,
    pub last_draws: Recent,
    pub last_discards: Recent,
}

fn fits<'a>(cards: impl ExactSizeIterator<Item = &'a Option<Card>>, listed: &[Card]) -> bool {
    cards.len() == listed.len()
        && cards.zip(listed).all(|(card, &listed)| card.is_none_or(|card| card == listed))
}

impl Rest {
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
    fn shown(&self) -> String {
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
    fn moves_since(&self, listed: &[Card]) -> Option<(usize, usize)> {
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

/// A pile whose end is both known and listed.
pub struct End<'a> {
    pub pile: Pile<'a>,
    pub rest: &'a Rest,
    pub listed: Listed<'a>,
}

/// The order in which the piles are listed. Another is believed if it explains every pile, or at
/// least two that top first does not.
pub fn order(ends: &[End<'_>]) -> Option<Leniency> {
    let wrong = |order: Option<Leniency>| ends.iter().filter(|end| !end.is_right(order)).count();
    let believed = |&order: &Option<Leniency>| wrong(order) <= wrong(None).saturating_sub(2);
    ORDERS.into_iter().filter(believed).min_by_key(|&order| wrong(order)).flatten()
}

/// Names an `order` other than top first.
pub fn reading(ends: &[End<'_>], order: Leniency, policy: &Policy) -> Option<Finding> {
    let end = ends.iter().find(|end| !end.is_right(None))?;
    let how = if order == Leniency::PilesSorted { "in sorted order" } else { "bottom first" };
    let finding = Finding::new(
        Check::FinalPile,
        policy.severity(order),
        format!("the piles are listed {how}"),
    );
    Some(
        finding
            .label(end.listed.label(format!("top first, this is {}", end.rest.shown())))
            .note(READING),
    )
}

impl End<'_> {
    pub fn is_right(&self, order: Option<Leniency>) -> bool {
        self.rest.is_listed_as(self.listed.cards(), order)
    }

    /// Why the listing is not what the moves leave.
    pub fn finding(&self) -> Finding {
        let Self { pile, rest, listed } = self;
        let (name, [drawer, feeder]) = (pile.name(), pile.users());
        let error = |message: String| {
            Finding::error(Check::FinalPile, message)
                .label(listed.label(format!("expected {}", rest.shown())))
        };
        let draw = |n: usize, note: &str| {
            rest.last_draws.back(n).map(|draw| pile.drawer.label_card(draw, note))
        };
        let discard = |n: usize, note: &str| {
            rest.last_discards.back(n).map(|discard| pile.feeder.label_card(discard, note))
        };
        let cards = |n: usize| {
            if n == 1 { "card".to_owned() } else { format!("{n} cards") }
        };
        let too_early = |player: u64| {
            format!(
                "was pile {name} written before player {player} had stopped? Join every player first."
            )
        };
        let since = rest.moves_since(listed.cards());
        let finding = match since {
            Some((0, discards)) => error(format!(
                "pile {name} is missing the last {} that player {feeder} put on it",
                cards(discards)
            ))
            .labels(discard(discards, "this card is nowhere at the end"))
            .help(too_early(feeder)),
            Some((draws, discards)) => error(format!(
                "pile {name} still lists the last {} that player {drawer} drew from it",
                cards(draws)
            ))
            .labels(draw(draws, "this card had left the pile"))
            .labels(discard(discards, "and this one had joined it"))
            .help(too_early(drawer)),
            None if rest.has_cards(listed.cards()) => {
                error(format!("pile {name} has the right cards in the wrong order"))
                    .help("list a pile from its top card, which is the next to be drawn")
            }
            None => error(format!("pile {name}'s final contents do not follow from the moves"))
                .labels(draw(1, "the last card to leave it"))
                .labels(discard(1, "the last card to join it"))
                .help(
                    "is every move logged, and is the pile written after every player has stopped?",
                ),
        };
        match since {
            Some(_) => Mistake::NoJoin.behind(finding),
            None if rest.has_cards(listed.cards()) => Mistake::PileOrder.behind(finding),
            None => finding,
        }
    }
}
