//! What a player's own file says of the hand that it was dealt.

use std::collections::BTreeMap;

use crate::finding::{Check, Finding};
use crate::games::ring::judge::table::{Player, Step, Table, is_hand};
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::Shown;
use crate::util::text::count;

/// This many turns are evidence enough of how a game began.
const HORIZON: usize = 64;

/// The hand that a file starts from, where that cannot be the hand that the deck deals.
pub struct Opening {
    /// `None` if no hand can be worked out.
    pub hand: Option<Vec<Card>>,
    /// Whether it prints that hand before any move, and not by a mere misprint.
    pub is_stated: bool,
    /// Whether nothing in the rest of the file speaks against it.
    pub is_consistent: bool,
}

pub fn told(player: &Player<'_>, right: &[Card]) -> Opening {
    let Some(hand) = worked_back(player, right.len()) else {
        let shows_a_hand = player.steps().any(|step| matches!(step, Step::Shown(..)));
        return Opening { hand: None, is_stated: false, is_consistent: !shows_a_hand };
    };
    let misprinted = agrees(player, right, 1..2) && !agrees(player, &hand, 1..2);
    Opening {
        is_stated: stated(player).is_some() && !misprinted,
        is_consistent: agrees(player, &hand, 0..2),
        hand: Some(hand),
    }
}

/// The `hand` finding for a player whose first printed hand follows from no deal at all.
pub fn impossible(table: &Table<'_>, player: &Player<'_>) -> Option<Finding> {
    let size = table.rules.hand_size;
    let mut shown = player.steps().filter_map(|step| match step {
        Step::Shown(hand, None) if !is_before_late_turn(player, &hand) => Some(hand),
        _ => None,
    });
    let hand = shown.next().filter(|_| worked_back(player, size).is_none())?;
    let (name, held) = (table.name(player.seat), hand.cards().count());
    let (message, note) = if held == size {
        let message = format!("player {name}'s hand does not follow from its moves");
        (message, "this lacks a card that was drawn and not discarded".to_owned())
    } else {
        (format!("player {name} shows {}", count(held, "card")), format!("a hand has {size}"))
    };
    Some(
        Finding::error(Check::Hand, message)
            .label(player.label_hand(&hand, note))
            .help("print the whole hand, between turns"),
    )
}

/// The hand that it prints before any move.
pub fn stated<'a>(player: &Player<'a>) -> Option<Shown<'a>> {
    match player.steps().next()? {
        Step::Shown(hand, None) => Some(hand),
        _ => None,
    }
}

/// Whether its moves can start from `dealt` and agree with these of its printed hands, counted
/// from 0.
pub fn agrees(player: &Player<'_>, dealt: &[Card], printed: std::ops::Range<usize>) -> bool {
    let (mut held, mut seen) = (dealt.to_vec(), 0);
    for step in player.steps().take(2 * HORIZON) {
        match step {
            Step::Turn(turn) => {
                held.push(turn.draw.card);
                let Some(place) = held.iter().position(|&card| card == turn.discard.card) else {
                    return false;
                };
                held.remove(place);
            }
            // A closing hand may show a turn that is logged after it.
            Step::Shown(hand, _) if is_before_late_turn(player, &hand) => {}
            Step::Shown(hand, half) => {
                if printed.contains(&seen) && !is_hand(&mut held.clone(), hand.cards(), half) {
                    return false;
                }
                seen += 1;
                if seen >= printed.end {
                    break;
                }
            }
            Step::Unpaired(..) => break,
        }
    }
    true
}

fn is_before_late_turn(player: &Player<'_>, hand: &Shown<'_>) -> bool {
    player.history.is_some_and(|history| {
        history.exit <= Some(hand.line) && Some(hand.line) <= history.late_move
    })
}

/// The hand that it must have started from, worked back from the first that it prints.
pub fn worked_back(player: &Player<'_>, size: usize) -> Option<Vec<Card>> {
    let mut copies: BTreeMap<Card, isize> = BTreeMap::new();
    for step in player.steps() {
        match step {
            Step::Turn(turn) => {
                *copies.entry(turn.draw.card).or_default() -= 1;
                *copies.entry(turn.discard.card).or_default() += 1;
            }
            // It may or may not show a turn that is logged after it.
            Step::Shown(hand, _) if is_before_late_turn(player, &hand) => {}
            Step::Shown(hand, None) if copies.is_empty() => {
                return Some(hand.cards().collect::<Vec<_>>()).filter(|hand| hand.len() == size);
            }
            Step::Shown(hand, None) => {
                hand.cards().for_each(|card| *copies.entry(card).or_default() += 1);
                let mut cards = Vec::new();
                for (card, copies) in copies {
                    cards.extend(std::iter::repeat_n(card, copies.try_into().ok()?));
                }
                return (cards.len() == size).then_some(cards);
            }
            Step::Shown(..) => {}
            Step::Unpaired(..) => break,
        }
    }
    None
}
