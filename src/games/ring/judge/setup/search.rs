//! Finding the set-up that a program really used.
//!
//! A wrong deal or a wrong ring spoils every later line. So the judge first looks for a set-up that
//! explains the files, charges that once, and then judges the play under it. The danger is the
//! reverse one, of excusing a fault of play as a strange set-up. So another set-up must explain
//! everything, unless the right one fails nearly everywhere.

use std::collections::HashSet;

use super::convention::{Convention, Dealing, Wiring};
use super::initial_hand;
use super::{Fit, Setup};
use crate::games::ring::judge::checks::ring::misnamed;
use crate::games::ring::judge::piles::Flow;
use crate::games::ring::judge::table::{Player, Start, Table};
use crate::games::ring::rules::{Card, Deck, Seat};

/// The set-up that best explains the files, and the flow through each player's pile under it.
pub fn find(table: &Table<'_>, start: Start<'_>) -> (Setup, Vec<Flow>) {
    let setup = match start {
        Start::OwnDeal { .. } => {
            rewired(table, told(table, vec![None; table.size()], table.seats()))
        }
        Start::Deck(deck, known) => {
            let right = Setup::new(Dealing::RIGHT, deck.deal());
            let (flows, misfits) = (right.flows(table), Vec::from_iter(right.misfits(table)));
            // A game with few lines fits any deal, and the known one then stands.
            let may_be_right =
                known.and_then(|it| it.dealing).is_none_or(|it| it == Dealing::RIGHT);
            if may_be_right && misfits.is_empty() && right.fit_of(table, &flows) <= Fit::Reordered {
                return (right, flows);
            }
            let told = told(table, right.hands.clone(), misfits.iter().copied());
            let usual = known.map(|Convention { dealing, wiring }| {
                dealing
                    .map_or(told.clone(), |it| Setup::new(it, it.deal(deck, table.rules)))
                    .wired(wiring)
            });
            let misdrawn = flows.iter().filter(|flow| flow.is_misdrawn()).count();
            match usual {
                // One player's hand may be a misprint.
                Some(usual) if usual.misfits(table).nth(1).is_none() => usual,
                // So may several, if no other set-up explains them.
                usual => (search(table, deck, told, &misfits, misdrawn))
                    .or(usual.filter(|it| it.dealing.is_some()))
                    .unwrap_or(right),
            }
        }
    };
    let flows = setup.flows(table);
    // If no ring explains the draws, there is no reason to doubt the piles that the lines name.
    let is_unexplained = setup.wiring == Wiring::RIGHT && flows.iter().any(Flow::is_misdrawn);
    if is_unexplained
        && is_misnamed(table)
        && let Some(wiring) = named_wiring(table)
    {
        let setup = setup.wired(wiring);
        let flows = setup.flows(table);
        return (setup, flows);
    }
    (setup, flows)
}

/// Whether a game is long enough to show its set-up: half the players have drawn through their
/// dealt piles, and so on to their neighbours' discards.
pub fn is_telling(table: &Table<'_>) -> bool {
    let is_past_the_deal = |it: &&Player<'_>| it.turns().nth(table.rules.pile_size).is_some();
    2 * table.players.iter().filter(is_past_the_deal).count() >= table.size()
}

/// These `hands`, but for those of `seats`, which are as their own files tell them. The piles may
/// have been dealt anything.
fn told(
    table: &Table<'_>,
    mut hands: Vec<Option<Vec<Card>>>,
    seats: impl Iterator<Item = Seat>,
) -> Setup {
    for seat in seats {
        hands[seat.0] = initial_hand::worked_back(&table.players[seat.0], table.rules.hand_size);
    }
    let piles = vec![vec![None; table.rules.pile_size]; table.size()];
    Setup { dealing: None, hands, piles, wiring: Wiring::RIGHT }
}

/// Whether some line names the wrong pile, however the piles are numbered.
fn is_misnamed(table: &Table<'_>) -> bool {
    [0, 1].iter().all(|&first| misnamed(table, first).next().is_some())
}

/// Piles whose cards are unknown fit many listings by chance, so only a wrong draw or a wrong name
/// speaks against the ring.
fn rewired(table: &Table<'_>, told: Setup) -> Setup {
    let enough = match (is_misnamed(table), told.fit(table)) {
        (true, _) => Fit::Draws,
        (false, Fit::None) => Fit::Reordered,
        (false, _) => return told,
    };
    best(table, std::slice::from_ref(&told), enough).unwrap_or(told)
}

/// The wrong ring whose piles every player's first turn names, if there is one.
fn named_wiring(table: &Table<'_>) -> Option<Wiring> {
    let is_named = |wiring: &Wiring| {
        let turns = table.players.iter().filter_map(|it| Some((it.seat, it.turns().next()?)));
        let mut moves = turns.flat_map(|(seat, it)| {
            [(it.draw, wiring.draws), (it.discard, wiring.discards)].map(|it| (seat, it))
        });
        moves.all(|(seat, (moved, steps))| {
            moved.pile.is_some_and(|it| it.0 == table.pile_name(table.step(seat, steps)))
        })
    };
    Wiring::wrong().find(is_named)
}

/// A named deal that explains the game, or else the `told` one if two lines or most piles bear it
/// out. Under the right deal, the hands of `misfits` are wrong, and so many piles are `misdrawn`.
fn search(
    table: &Table<'_>,
    deck: &Deck,
    told: Setup,
    misfits: &[Seat],
    misdrawn: usize,
) -> Option<Setup> {
    let mut seen = HashSet::new();
    let deals = Dealing::all().map(|it| (it, it.deal(deck, table.rules)));
    let named =
        deals.filter(|(_, deal)| seen.insert(deal.clone())).map(|(it, deal)| Setup::new(it, deal));
    let named = Vec::from_iter(named.filter(|setup| setup.misfits(table).next().is_none()));
    let drawing = table.players.iter().filter(|player| player.has_played()).count();
    let is_widespread = misfits.len() >= 2
        || misdrawn >= 2 && 2 * misdrawn >= drawing
        || misdrawn > 0 && is_misnamed(table);
    if let Some(setup) =
        best(table, &named, if is_widespread { Fit::Draws } else { Fit::Reordered })
    {
        return Some(setup);
    }
    let right = deck.deal().hands;
    let witnesses = misfits.iter().map(|&Seat(at)| {
        initial_hand::witnesses(&table.players[at], told.hands[at].as_deref(), &right[at])
    });
    let witnesses = Vec::from_iter(witnesses);
    // If every hand is right, a few wrong draws may be chance, so the listings must agree too.
    let enough = if misfits.is_empty() { Fit::Reordered } else { Fit::Draws };
    let piles_differ =
        2 * misdrawn > table.size() && is_telling(table) && told.fit(table) <= enough;
    if witnesses.iter().sum::<usize>() < 2 && (!piles_differ || witnesses.contains(&0)) {
        return None;
    }
    // The hands may follow a pattern, though something else has spoilt the piles.
    Some(match named.into_iter().next().filter(|_| misfits.len() >= 2) {
        Some(pattern) if pattern.deals_fairly() => pattern,
        pattern => rewired(table, Setup { dealing: pattern.and_then(|it| it.dealing), ..told }),
    })
}

/// Of these deals under every wiring, the least wrong that fits best, if any fits `enough`.
fn best(table: &Table<'_>, deals: &[Setup], enough: Fit) -> Option<Setup> {
    let candidates = [true, false].into_iter().flat_map(|fair| {
        let deals = deals.iter().filter(move |deal| deal.deals_fairly() == fair);
        let rewired =
            deals.clone().flat_map(|deal| Wiring::wrong().map(|wiring| deal.wired(wiring)));
        deals.cloned().chain(rewired)
    });
    // For its first few draws, a pile that is used as a stack is just like one dealt face down.
    let past_the_deal =
        table.players.iter().any(|player| player.turns().nth(table.rules.pile_size).is_some());
    let may_be_a_stack =
        |setup: &Setup| !past_the_deal && setup.dealing.is_some_and(Dealing::is_face_down);

    let mut best: Option<(Fit, Setup)> = None;
    for setup in candidates {
        match setup.fit(table) {
            Fit::Exact => return Some(setup),
            // A fair reading that fits is not given up for a mistake that fits better.
            Fit::Reordered if setup.deals_fairly() && setup.wiring == Wiring::RIGHT => {
                return Some(setup);
            }
            Fit::Draws if may_be_a_stack(&setup) => {}
            // Among so many deals and rings together, one fits a few draws by chance.
            Fit::Draws
                if !past_the_deal && !setup.deals_fairly() && setup.wiring != Wiring::RIGHT => {}
            fit if fit <= enough && best.as_ref().is_none_or(|(best, _)| fit < *best) => {
                best = Some((fit, setup))
            }
            _ => {}
        }
    }
    best.map(|(_, setup)| setup)
}
