//! Every legal ending of a deck, by a search that has no threads and shares no code with the game.

use std::collections::BTreeSet;

use crate::games::ring::rules::{Card, Deck, Rules, Seat};
use crate::games::ring::transcript::Record;

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ending {
    winner: Seat,
    table: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    turns: Vec<usize>,
    hands: Vec<Vec<Card>>,
    piles: Vec<Vec<Card>>,
}

impl Ending {
    pub fn of(records: &[Record]) -> Self {
        let table = Position {
            turns: records.iter().map(|record| record.turns.len()).collect(),
            hands: records.iter().map(|record| record.final_hand().to_vec()).collect(),
            piles: records.iter().map(|record| record.pile.clone()).collect(),
        };
        Self { winner: records[0].winner.unwrap(), table }
    }
}

/// Tries whole turns in every order. A game may end wherever somebody holds a winning hand, and
/// the others may play on until it does, except after a dealt win.
pub fn endings(deck: &Deck, rules: &Rules) -> BTreeSet<Ending> {
    let (deal, players) = (deck.deal(), deck.players());
    let dealt_win = deal.hands.iter().any(|hand| rules.wins(hand));
    let mut pending =
        vec![Position { turns: vec![0; players], hands: deal.hands, piles: deal.piles }];
    let (mut seen, mut endings) = (BTreeSet::new(), BTreeSet::new());
    while let Some(table) = pending.pop() {
        if !seen.insert(table.clone()) {
            continue;
        }
        for seat in Seat::all(players) {
            if rules.wins(&table.hands[seat.0]) {
                endings.insert(Ending { winner: seat, table: table.clone() });
            } else if !dealt_win && !table.piles[seat.0].is_empty() {
                let mut next = table.clone();
                let held = &mut next.hands[seat.0];
                held.push(next.piles[seat.0].remove(0));
                let oldest = held.iter().position(|&card| rules.may_discard(seat, held, card));
                next.piles[(seat.0 + 1) % players].push(held.remove(oldest.unwrap()));
                next.turns[seat.0] += 1;
                pending.push(next);
            }
        }
    }
    endings
}
