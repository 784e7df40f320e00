//! The `deal` check: how the set-up that was found differs from the deck's own deal.

use crate::finding::{Check, Finding, Label};
use crate::games::ring::judge::piles::Flow;
use crate::games::ring::judge::policy::{Policy, READING};
use crate::games::ring::judge::setup::convention::Dealing;
use crate::games::ring::judge::setup::{Setup, initial_hand};
use crate::games::ring::judge::table::{Table, shown};
use crate::games::ring::rules::{Card, Deck};

pub fn judge(table: &Table<'_>, deck: &Deck, policy: &Policy, setup: &Setup) -> Vec<Finding> {
    if setup.dealing == Some(Dealing::RIGHT) {
        return Vec::new();
    }
    let right = Setup::new(Dealing::RIGHT, deck.deal()).wired(setup.wiring);
    let proof = wrong_hand(table, &right, setup).or_else(|| wrong_pile(table, &right));
    let (message, help) = match setup.dealing.map(|dealing| (dealing, dealing.mistake())) {
        Some((dealing, None)) => {
            let reading = |(case, message)| {
                Finding::new(Check::Deal, policy.severity(case), message)
                    .labels(proof.clone())
                    .note(READING)
                    .help(FIRST_IS_TOP)
            };
            return dealing.readings().map(reading).collect();
        }
        Some((_, Some(mistake))) => (
            mistake,
            "deal the file as it is: one card at a time round the players, then round the piles",
        ),
        None if could_be_from(deck, setup) => {
            (UNLIKE, "is the deck shuffled? Deal the file as it is, with no shuffle.")
        }
        None => (UNLIKE, "is this game played on another deck? Deal the file that is given."),
    };
    let start = &deck.cards()[..deck.cards().len().min(12)];
    let finding = Finding::error(Check::Deal, message).labels(proof);
    vec![finding.note(format!("the deck begins {}, top card first", shown(start))).help(help)]
}

const FIRST_IS_TOP: &str =
    "the first card in the file is the first dealt, and the first on a pile is the first drawn";
const UNLIKE: &str = "the game does not start from the deck's deal";

/// Whether the deck has enough of each card for these hands.
fn could_be_from(deck: &Deck, setup: &Setup) -> bool {
    let held: Vec<Card> = setup.hands.iter().flatten().flatten().copied().collect();
    let copies = |cards: &[Card], card: Card| cards.iter().filter(|&&other| other == card).count();
    held.iter().all(|&card| copies(&held, card) <= copies(deck.cards(), card))
}

fn wrong_hand(table: &Table<'_>, right: &Setup, setup: &Setup) -> Option<Label> {
    let seat = right.misfits(table).next()?;
    let player = &table.players[seat.0];
    let gives = format!(
        "the deck gives player {} {}",
        table.name(seat),
        shown(right.hands[seat.0].as_ref()?)
    );
    if let Some(hand) = initial_hand::stated(player) {
        return Some(player.label_hand(&hand, gives));
    }
    let starts = setup.hands[seat.0].as_deref().map_or("another hand".to_owned(), shown);
    let first = player.turns().next()?;
    let note = format!("these turns start from {starts}, but {gives}");
    Some(player.label_line(first.draw.line, note))
}

fn wrong_pile(table: &Table<'_>, right: &Setup) -> Option<Label> {
    right.all_piles(table).find_map(|pile| {
        let gives = format!("the deck gives pile {} {}", pile.name(), shown(&pile.known_deal()));
        match (pile.flow(), pile.listed) {
            (Flow::WrongCard { draw, .. }, _) => Some(pile.drawer.label_card(&draw, gives)),
            (Flow::InOrder(Some(remainder)), Some(listed))
                if !remainder.is_listed_as(listed.cards(), None) =>
            {
                Some(listed.label(gives))
            }
            _ => None,
        }
    })
}
