//! The `final-pile` check.

use crate::finding::{Cause, Check, Finding};
use crate::games::ring::judge::piles::Pile;
use crate::games::ring::judge::policy::{Leniency, Policy, READING};
use crate::games::ring::judge::remainder::{ORDERS, Remainder};
use crate::games::ring::judge::table::Listed;

/// A pile whose end is both known and listed.
pub struct LastState<'a> {
    pub pile: Pile<'a>,
    pub remainder: &'a Remainder,
    pub listed: Listed<'a>,
}

/// The order in which the piles are listed, if it is not top first. Another order is believed if it
/// explains every pile, or at least two more piles than top first does. Failing that, it may
/// explain them as written too early.
pub fn order<'a>(ends: &[LastState<'a>]) -> Option<Leniency> {
    let best = |explains: fn(&LastState<'a>, Option<Leniency>) -> bool| {
        let wrong = |order| ends.iter().filter(|end| !explains(end, order)).count();
        let believed = |&order: &Option<Leniency>| wrong(order) <= wrong(None).saturating_sub(2);
        ORDERS.into_iter().filter(believed).min_by_key(|&order| wrong(order)).flatten()
    };
    best(LastState::is_right)
        .or_else(|| best(|end, order| end.is_right(order) || end.moves_since(order).is_some()))
}

/// Names an `order` other than top first.
pub fn reading(ends: &[LastState<'_>], order: Leniency, policy: &Policy) -> Option<Finding> {
    let end = ends.iter().find(|end| end.is_right(Some(order)) && !end.is_right(None))?;
    let how = if order == Leniency::PilesSorted { "in sorted order" } else { "bottom first" };
    let message = format!("the piles are listed {how}");
    let label = end.listed.label(format!("top first, this is {}", end.remainder.shown()));
    Some(Finding::new(Check::FinalPile, policy.severity(order), message).label(label).note(READING))
}

impl LastState<'_> {
    pub fn is_right(&self, order: Option<Leniency>) -> bool {
        self.remainder.is_listed_as(self.listed.cards(), order)
    }

    /// If the listing is the pile as it was shortly before the end: the draws and discards since.
    pub fn moves_since(&self, order: Option<Leniency>) -> Option<(usize, usize)> {
        let mut top_first = self.listed.cards().to_vec();
        match order {
            None => {}
            Some(Leniency::PilesBottomFirst) => top_first.reverse(),
            Some(_) => return None,
        }
        self.remainder.moves_since(&top_first)
    }

    /// Why the listing is not what the moves leave.
    pub fn finding(&self, order: Option<Leniency>) -> Finding {
        let Self { pile, remainder, listed } = self;
        let (name, [drawer, feeder]) = (pile.name(), pile.users());
        let error = |message: String| {
            Finding::error(Check::FinalPile, message)
                .label(listed.label(format!("expected {}", remainder.shown())))
        };
        let draw = |n: usize, note: &str| {
            remainder.last_draws.back(n).map(|draw| pile.drawer.label_card(draw, note))
        };
        let discard = |n: usize, note: &str| {
            remainder.last_discards.back(n).map(|discard| pile.feeder.label_card(discard, note))
        };
        let cards = |n: usize| if n == 1 { "card".to_owned() } else { format!("{n} cards") };
        let too_early = |finding: Finding, player: u64| {
            let help = format!("was pile {name} written before player {player} had stopped?");
            finding.help(help + " Join every player first.").following(Cause::Unjoined)
        };
        match self.moves_since(order) {
            Some((0, discards)) => {
                let what = format!(
                    "is missing the last {} that player {feeder} put on it",
                    cards(discards)
                );
                let finding = error(format!("pile {name} {what}"));
                too_early(
                    finding.labels(discard(discards, "this card is nowhere at the end")),
                    feeder,
                )
            }
            Some((draws, discards)) => {
                let what = format!(
                    "still lists the last {} that player {drawer} drew from it",
                    cards(draws)
                );
                let finding = error(format!("pile {name} {what}"))
                    .labels(draw(draws, "this card had left the pile"));
                too_early(finding.labels(discard(discards, "and this one had joined it")), drawer)
            }
            None if remainder.has_cards(listed.cards()) => {
                error(format!("pile {name} has the right cards in the wrong order"))
                    .help("list a pile from its top card, which is the next to be drawn")
                    .following(Cause::breach_of(Check::DrawOrder))
            }
            None => {
                let finding = error(format!(
                    "pile {name}'s final contents do not follow from the moves"
                ))
                .labels(draw(1, "the last card to leave it"))
                .labels(discard(1, "the last card to join it"))
                .help("is every move logged, and is the pile listed as the last move left it?");
                // Where the dealt cards are unknown, this is how a wrong draw shows.
                let follows =
                    pile.dealt.contains(&None).then(|| Cause::breach_of(Check::DrawOrder));
                Finding { follows, ..finding }
            }
        }
    }
}
