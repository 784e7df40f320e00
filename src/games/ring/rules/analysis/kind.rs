//! The kinds of deck, and how to tell them.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use super::census::Census;
use crate::games::ring::rules::{Card, Deck, Rules, Seat};
use crate::util::text::{count, list};

/// What a deck is made to test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, Display)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "kebab-case")]
pub enum DeckKind {
    /// A shuffled deck, with enough of each denomination to fill a hand
    Standard,
    /// Only one denomination has enough cards to fill a hand, so the winner is known
    Rigged,
    /// Another player is dealt a card that the winner needs, and must pass it on
    Hostage,
    /// One player is dealt a winning hand
    DealtWin,
    /// Two players can win at the same moment
    Tie,
    /// The winner's last card lies in another pile, so players must wait on empty piles
    DryPile,
    /// Another player is dealt two cards that the winner needs, and must break up the pair
    HostagePair,
    /// One player is dealt a winning hand of cards above 127, which Java's `==` does not find equal
    LargeCards,
    /// One player's first draw can complete a hand of a denomination that it does not prefer
    DrawnWin,
}

/// The largest `Integer` of which Java keeps just one object.
pub(super) const LARGEST_SHARED: u64 = 127;

impl DeckKind {
    /// The first kind that describes the deck, trying the most distinctive first.
    pub fn of(deck: &Deck, rules: &Rules) -> Option<Self> {
        let census = Census::new(deck, rules);
        [Self::Tie, Self::DealtWin, Self::Standard, Self::Rigged, Self::Hostage, Self::DryPile]
            .into_iter()
            .find(|kind| kind.fits(&census))
    }

    pub fn describes(self, deck: &Deck, rules: &Rules) -> bool {
        self.fits(&Census::new(deck, rules))
    }

    /// How many of the winner's cards are kept from it.
    pub(super) fn hostages(self) -> usize {
        if self == Self::HostagePair { 2 } else { 1 }
    }

    pub(super) fn fits(self, census: &Census<'_>) -> bool {
        let (rules, deal) = (census.rules, &census.deal);
        let dealt = census.dealt_winners().len();
        let top = |seat: &Seat| deal.piles[seat.0][0];
        let top_completes = |seat: &Seat| {
            deal.hands[seat.0].iter().filter(|&&it| it == top(seat)).count() + 1 == rules.hand_size
        };
        match self {
            Self::Standard => {
                // If the deck is not a whole number of hands, one denomination makes up the rest.
                let odd = census.counts.values().filter(|&&copies| copies != rules.hand_size);
                odd.sum::<usize>() < rules.hand_size
                    && census.counts.len() == standard_denominations(census)
            }
            Self::Rigged => recipe_faults(census).is_empty(),
            Self::DealtWin => dealt == 1,
            Self::DrawnWin => {
                let wants_none = |seat: &Seat| {
                    !deal.hands[seat.0].iter().any(|&card| rules.prefers(*seat, card))
                };
                dealt == 0 && census.seats().filter(top_completes).any(|seat| wants_none(&seat))
            }
            Self::Tie => {
                let wins_at_once =
                    |seat: &Seat| top_completes(seat) && rules.prefers(*seat, top(seat));
                dealt > 1 || (dealt == 0 && census.seats().filter(wins_at_once).count() > 1)
            }
            Self::LargeCards => match census.dealt_winners()[..] {
                [seat] => deal.hands[seat.0][0].0 > LARGEST_SHARED,
                _ => false,
            },
            Self::Hostage | Self::HostagePair => kept_from_winner(census, |seat, card| {
                let crowd: usize =
                    census.preferred_by(seat).into_iter().map(|card| census.copies(card)).sum();
                let held = deal.hands[seat.0].iter().filter(|&&held| held == card).count();
                let hostages = self.hostages();
                held >= hostages && crowd + hostages <= rules.hand_size
            }),
            Self::DryPile => {
                kept_from_winner(census, |seat, card| deal.piles[seat.0].contains(&card))
            }
        }
    }
}

fn standard_denominations(census: &Census<'_>) -> usize {
    (census.players() * census.rules.cards_each()).div_ceil(census.rules.hand_size)
}

/// Whether just one hand can win, and some player who does not prefer it `has` one of its cards.
fn kept_from_winner(census: &Census<'_>, has: impl Fn(Seat, Card) -> bool) -> bool {
    let is_committed =
        |seat: Seat| census.deal.hands[seat.0].iter().any(|&card| census.rules.prefers(seat, card));
    let only_preferred = census.seats().all(is_committed);
    let winning =
        census.winning_cards().filter(|&card| !only_preferred || !census.fans(card).is_empty());
    let [card] = winning.collect::<Vec<_>>()[..] else {
        return false;
    };
    census.copies(card) == census.rules.hand_size
        && !census.fans(card).is_empty()
        && census.seats().any(|seat| !census.rules.prefers(seat, card) && has(seat, card))
}

/// Fails, with each departure in a sentence without a full stop, unless the deck follows the recipe
/// for a rigged one: a hand's worth of one preferred denomination, one card fewer of each other
/// preferred one, and less than a hand of any that nobody prefers.
pub fn rigged_recipe(deck: &Deck, rules: &Rules) -> Result<(), Vec<String>> {
    let faults = recipe_faults(&Census::new(deck, rules));
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

fn recipe_faults(census: &Census<'_>) -> Vec<String> {
    let hand = census.rules.hand_size;
    let preferred = || census.preferred.keys().copied();
    let tally = |cards: Vec<Card>| {
        list(cards.iter().map(|&card| format!("{} of {card}", census.copies(card))))
    };
    let mut faults = Vec::new();

    let whole: Vec<Card> = preferred().filter(|&card| census.copies(card) == hand).collect();
    if whole.len() != 1 {
        let found =
            if whole.is_empty() { "none has".to_owned() } else { format!("{} have", list(whole)) };
        faults.push(format!(
            "just one preferred denomination should have {}, but {found}",
            count(hand, "card")
        ));
    }
    // Under rules with more preferred cards than the deck has room for, some must fall short.
    let roomy = preferred().count() * (hand - 1) < census.players() * census.rules.cards_each();
    let is_off =
        |card: &Card| census.copies(*card) > hand || (roomy && census.copies(*card) < hand - 1);
    let off: Vec<Card> = preferred().filter(is_off).collect();
    if !off.is_empty() {
        let should = count(hand - 1, "card");
        faults.push(format!(
            "each other preferred denomination should have {should}, but the deck has {}",
            tally(off)
        ));
    }
    let spare: Vec<Card> =
        census.winning_cards().filter(|&card| census.fans(card).is_empty()).collect();
    if !spare.is_empty() {
        faults.push(format!(
            "a denomination that nobody prefers should have fewer than {hand} cards, but \
             the deck has {}",
            tally(spare)
        ));
    }
    faults
}
