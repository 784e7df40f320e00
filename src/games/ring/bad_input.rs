//! The `bad-input` check: input that breaks the sheet must start no game and crash nothing.

use std::io;

use super::config::Ring;
use super::judge_run::{Dealt, judge_execution};
use super::launch::{LaunchMode, Offer};
use super::rules::Deck;
use crate::finding::{Check, Finding, Verdict};
use crate::result::{Doubt, Ending, Run};
use crate::run::{Execution, Input, Native, Patience, Stop};

/// What is wrong with the input, and how to spoil a good one so. A bad card goes last, where a
/// program that checks only the hands will miss it.
type Trial = (&'static str, fn(&mut Offer));

const TRIALS: [Trial; 6] = [
    ("a deck that is one card short", |offer| replace_last_card(offer, None)),
    ("a deck with a negative card", |offer| replace_last_card(offer, Some("-3"))),
    ("a deck with a word for a card", |offer| replace_last_card(offer, Some("seven"))),
    ("a deck file that does not exist", |offer| offer.cards = None),
    ("0 for the number of players", |offer| "0".clone_into(&mut offer.players)),
    ("a word for the number of players", |offer| "many".clone_into(&mut offer.players)),
];

fn replace_last_card(offer: &mut Offer, card: Option<&str>) {
    if let Some(cards) = &mut offer.cards {
        cards.pop();
        cards.extend(card.map(str::to_owned));
    }
}

/// A run for each kind of bad input, made from a `deck` that the program plays.
pub fn try_all(
    ring: &Ring,
    native: Native<'_>,
    mode: &LaunchMode<'_>,
    deck: &Deck,
) -> io::Result<Vec<Run>> {
    let inputs = TRIALS.map(|(_, spoil)| {
        let mut offer = Offer::from(deck);
        spoil(&mut offer);
        let mut input = mode.input(deck, &offer);
        // It is enough to see that a game has started.
        input.length.turns = deck.cards().len();
        input
    });
    let inputs: Vec<&Input> = inputs.iter().collect();
    let started_a_game = |execution: &Execution| {
        judge_execution(ring, "", Dealt::From(deck), execution).is_ok_and(|game| game.actors > 0)
    };
    let mut executions = native.run_all(&inputs, Patience::Brief)?;
    native.confirm(&inputs, &mut executions, Patience::Brief, |it| !started_a_game(it))?;
    let runs = TRIALS.iter().zip(&executions).map(|((what, _), execution)| {
        let started = started_a_game(execution);
        let mut verdict = Verdict::default();
        verdict.record(Check::BadInput, finding(what, execution, started));
        let doubt = (execution.stop == Stop::OutOfTime && execution.crashes.is_empty() && !started)
            .then_some(Doubt::OutOfTime);
        Run { doubt, ..Run::new(format!("bad input: {what}"), Some(execution.ending()), verdict) }
    });
    Ok(runs.collect())
}

/// The run of a program that has not shown that it tells good input from bad.
pub fn blocked() -> Run {
    let mut verdict = Verdict::default();
    verdict.block([Check::BadInput], "the program starts no game on good input either");
    Run::new("bad input", None, verdict)
}

fn finding(what: &str, execution: &Execution, started: bool) -> Option<Finding> {
    let mut finding = match execution.ending() {
        _ if started => Finding::error(Check::BadInput, "the program started a game").kind(what),
        Ending::Asking => return None,
        _ if execution.exit_status().is_some() => {
            Finding::warning(Check::BadInput, "the program stopped and did not ask again")
                .kind("stopped")
        }
        _ => execution.fault(Check::BadInput)?,
    };
    finding.message = format!("given {what}, {}", finding.message);
    Some(finding.help("check the input before dealing; if it is bad, say so and ask again"))
}
