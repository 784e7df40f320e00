//! How a game was set up: what was dealt, and which piles each player uses.

pub mod convention;
pub mod initial_hand;
pub mod search;

use std::borrow::Borrow;

use self::convention::{Dealing, Wiring};
use crate::games::ring::judge::piles::{Flow, Pile};
use crate::games::ring::judge::remainder::ORDERS;
use crate::games::ring::judge::table::Table;
use crate::games::ring::rules::{Card, Deal, Seat};

/// A set-up under which to judge the play. Where the deal is wrong, parts of it may be unknown.
#[derive(Clone)]
pub struct Setup {
    /// `None` for a deal that follows no pattern that we know.
    pub dealing: Option<Dealing>,
    pub hands: Vec<Option<Vec<Card>>>,
    /// Top first.
    pub piles: Vec<Vec<Option<Card>>>,
    pub wiring: Wiring,
}

/// How well a set-up explains the piles, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// Exact, if the final piles are listed in another order.
    Reordered,
    /// Every draw is right, but some final listing is not.
    Draws,
    None,
}

impl Setup {
    pub fn new(dealing: Dealing, deal: Deal) -> Self {
        let known = |pile: Vec<Card>| pile.into_iter().map(Some).collect();
        Self {
            dealing: Some(dealing),
            hands: deal.hands.into_iter().map(Some).collect(),
            piles: deal.piles.into_iter().map(known).collect(),
            wiring: Wiring::RIGHT,
        }
    }

    pub fn wired(&self, wiring: Wiring) -> Self {
        Self { wiring, ..self.clone() }
    }

    /// Whether its deal is the right one, or another reading of the handout.
    pub fn deals_fairly(&self) -> bool {
        self.dealing.is_some_and(|dealing| dealing.mistake().is_none())
    }

    /// The pile that `drawer` draws from.
    pub fn pile<'a>(&'a self, table: &'a Table<'a>, drawer: Seat) -> Pile<'a> {
        let at = |steps: isize| table.step(drawer, steps);
        let seat = at(self.wiring.draws);
        let listed = table.listed[at(self.wiring.listed).0].filter(|it| !it.listing.is_spliced);
        Pile {
            table,
            seat,
            dealt: &self.piles[seat.0],
            drawer: &table.players[drawer.0],
            feeder: &table.players[at(self.wiring.feeder()).0],
            listed,
        }
    }

    /// The pile that each player draws from.
    pub fn all_piles<'a>(&'a self, table: &'a Table<'a>) -> impl Iterator<Item = Pile<'a>> {
        table.seats().map(|seat| self.pile(table, seat))
    }

    pub fn flows(&self, table: &Table<'_>) -> Vec<Flow> {
        self.all_piles(table).map(|pile| pile.flow()).collect()
    }

    /// A wrong set-up is given up at its first wrong draw, so trying many costs little.
    pub fn fit(&self, table: &Table<'_>) -> Fit {
        self.fit_of(table, self.all_piles(table).map(|pile| pile.flow()))
    }

    /// Its fit, given the flows under it.
    pub fn fit_of(&self, table: &Table<'_>, flows: impl IntoIterator<Item: Borrow<Flow>>) -> Fit {
        let mut orders = ORDERS.to_vec();
        for (pile, flow) in self.all_piles(table).zip(flows) {
            match (flow.borrow(), pile.listed) {
                (Flow::WrongCard { .. }, _) => return Fit::None,
                (Flow::Overdrawn { .. }, _) => orders.clear(),
                (Flow::InOrder(Some(remainder)), Some(listed)) => {
                    orders.retain(|&order| remainder.is_listed_as(listed.cards(), order));
                }
                (Flow::InOrder(_), _) => {}
            }
        }
        match orders.first() {
            Some(None) => Fit::Exact,
            Some(_) => Fit::Reordered,
            None => Fit::Draws,
        }
    }

    /// The players whose files cannot start from the hands that it gives them.
    pub fn misfits<'a>(&'a self, table: &'a Table<'a>) -> impl Iterator<Item = Seat> + 'a {
        let hands = table.players.iter().zip(&self.hands);
        hands.filter_map(|(player, hand)| {
            (!initial_hand::agrees(player, hand.as_ref()?, 0..1)).then_some(player.seat)
        })
    }
}
