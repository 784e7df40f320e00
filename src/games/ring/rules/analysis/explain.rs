//! The analysis's reasons, in words.

use itertools::Itertools;

use super::census::Census;
use super::playout::Trap;
use super::proof::Prover;
use crate::games::ring::rules::{Card, Cards, Seat};
use crate::util::text::{count, list};

pub fn dealt_win(winners: &[Seat], ends_anyway: bool) -> String {
    let who = match winners {
        [one] => format!("Player {one} is dealt a winning hand"),
        several => format!("Players {} are dealt winning hands", list(several)),
    };
    if ends_anyway {
        format!("{who}, and the game ends even if that goes unnoticed.")
    } else {
        format!("{who}. A program that overlooks that might play for ever.")
    }
}

pub fn always(census: &Census<'_>, seat: Seat, draws: usize) -> String {
    let cards = census.preferred_wins(seat).iter().map(|card| format!("{card}s")).join(" or ");
    let when = match draws {
        0 => "From the deal on".to_owned(),
        _ => format!("After {} at most", count(draws, "draw")),
    };
    format!(
        "{when}, player {seat} is bound to collect a hand of {cards}, whatever anyone discards, \
         unless another player wins first."
    )
}

pub fn never(census: &Census<'_>) -> String {
    let winning: Vec<Card> = census.winning_cards().collect();
    if winning.is_empty() {
        return format!(
            "No denomination has the {} cards that a win takes.",
            census.rules.hand_size
        );
    }
    let cards = list(winning.iter().map(|card| format!("{card}s")));
    format!(
        "Only the {cards} could fill a hand, and however the cards are discarded, the preference \
         rule keeps each player from collecting them."
    )
}

pub fn trap(census: &Census<'_>, trap: &Trap) -> String {
    let how = match trap.discards.first().map_or(0, Vec::len) {
        0 => "If each player discards its oldest card".to_owned(),
        turns => format!("After one choice of discards for the first {}", count(turns, "turn")),
    };
    let rules = census.rules;
    // A denomination that somebody prefers makes the clearer explanation.
    let Some(card) = census.winning_cards().min_by_key(|&card| census.fans(card).is_empty()) else {
        return never(census);
    };
    let hand = |seat: Seat| &trap.hands[seat.0];
    let keepers: Vec<Seat> =
        census.fans(card).iter().copied().filter(|&fan| hand(fan).contains(&card)).collect();
    match keepers[..] {
        [seat] if hand(seat).iter().all(|&held| rules.prefers(seat, held)) => {
            let mut hand = hand(seat).clone();
            hand.sort_by_key(|&held| (held == card, held));
            let needed = census.copies(card) == rules.hand_size;
            format!(
                "{how}, player {seat} comes to hold {} and throws back every further {card}. {}",
                Cards(&hand),
                if needed {
                    "The one that it keeps stops anybody else from collecting them."
                } else {
                    "Nobody else collects them."
                }
            )
        }
        [_, _, ..] => {
            format!("{how}, players {} each keep some of the {card}s for good.", list(keepers))
        }
        _ => format!("{how}, the {card}s go round for ever and never meet in one hand."),
    }
}

pub fn unknown(census: &Census<'_>, plays: usize, won: bool, trapped: Option<&Trap>) -> String {
    let (plays, steps) = (count(plays, "trial game"), Prover::STEPS);
    let tried =
        |claim: &str| format!("a search of up to {steps} steps found no proof that {claim}");
    match trapped {
        Some(found) => {
            format!("{} None of {plays} ended, but {}.", trap(census, found), tried("none can"))
        }
        None if won => format!("None of {plays} went on for ever, but {}.", tried("all end")),
        None => format!(
            "Within the limit on work, {plays} neither ended nor repeated, and {}.",
            tried("any must")
        ),
    }
}
