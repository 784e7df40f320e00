//! What a player's own file says of the hand that it was dealt.

use crate::finding::{Check, Finding};
use crate::games::ring::judge::table::{Player, Step, Table, is_hand};
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::PrintedHand;
use crate::util::text::count;

/// This many turns are evidence enough of how a game began.
const HORIZON: usize = 64;

/// How many lines, up to two, speak for the hand that the file has `told` against the `right` one.
pub fn witnesses(player: &Player<'_>, told: Option<&[Card]>, right: &[Card]) -> usize {
    let printed = player.hands().take(2).count();
    match told {
        Some(hand) if agrees(player, hand, 0..2) => printed,
        Some(_) => usize::from(stated(player).is_some() && !agrees(player, right, 1..2)),
        // All that speaks is a discard of a card that the right hand lacks.
        None => usize::from(printed == 0),
    }
}

/// The `hand` finding for a player whose first printed hand follows from no deal at all.
pub fn impossible(table: &Table<'_>, player: &Player<'_>) -> Option<Finding> {
    let size = table.rules.hand_size;
    let hand = player.hands().next().filter(|_| worked_back(player, size).is_none())?;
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
pub fn stated<'a>(player: &Player<'a>) -> Option<PrintedHand<'a>> {
    match player.steps().next()? {
        Step::Hand(hand, None) => Some(hand),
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
            Step::Hand(hand, half) => {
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

/// The hand that it must have started from, worked back from the first that it prints.
pub fn worked_back(player: &Player<'_>, size: usize) -> Option<Vec<Card>> {
    let (mut drawn, mut cards) = (Vec::new(), Vec::new());
    for step in player.steps() {
        match step {
            Step::Turn(turn) => {
                drawn.push(turn.draw.card);
                cards.push(turn.discard.card);
            }
            Step::Hand(hand, None) => {
                cards.extend(hand.cards());
                // In order, the two lists are told apart in one pass, however long the game.
                drawn.sort_unstable();
                cards.sort_unstable();
                let mut drawn = drawn.iter().peekable();
                cards.retain(|card| drawn.next_if_eq(&card).is_none());
                return (cards.len() == size && drawn.next().is_none()).then_some(cards);
            }
            _ => {}
        }
    }
    None
}
