//! The `bad-input` check: input that breaks the handout must start no game and crash nothing.

use std::io;

use super::launch::{Offer, has_started, try_out};
use super::trials::Bench;
use super::{culprit, threads};
use crate::finding::{Check, Ending, Finding, Outcome, Outcomes, Run};
use crate::run::{Execution, Input, Patience, Stop, Threading};

/// What is wrong with the input, and how to spoil a good one so. A bad card goes last, where a
/// program that checks only the hands will miss it.
type Trial = (&'static str, fn(&mut Offer));

const TRIALS: [Trial; 13] = [
    ("a deck that is one card short", |offer| replace_last_card(offer, None)),
    ("a deck with a card too many", |offer| add_line(offer, "7")),
    ("a deck with a negative card", |offer| replace_last_card(offer, Some("-3"))),
    ("a deck with a word for a card", |offer| replace_last_card(offer, Some("seven"))),
    ("a whole deck with a word after it", |offer| add_line(offer, "seven")),
    ("a deck with no cards", |offer| offer.cards = Some(Vec::new())),
    ("a deck file that does not exist", |offer| offer.cards = None),
    ("0 for the number of players", |offer| "0".clone_into(&mut offer.players)),
    ("a negative number of players", |offer| "-2".clone_into(&mut offer.players)),
    ("a word for the number of players", |offer| "many".clone_into(&mut offer.players)),
    // What one refusal leaves behind may upset the next.
    ("a short deck, and then a file that does not exist", |offer| {
        replace_last_card(offer, None);
        offer.first_try = Some(offer.cards.take());
    }),
    ("a file that does not exist, and then a deck with a word for a card", |offer| {
        replace_last_card(offer, Some("seven"));
        offer.first_try = Some(None);
    }),
    ("a deck with a word for a card, and then a deck of only one card", |offer| {
        replace_last_card(offer, Some("seven"));
        offer.first_try = Some(offer.cards.replace(vec!["7".into()]));
    }),
];

fn replace_last_card(offer: &mut Offer, card: Option<&str>) {
    offer.cards.as_mut().and_then(Vec::pop);
    card.into_iter().for_each(|it| add_line(offer, it));
}

fn add_line(offer: &mut Offer, line: &str) {
    offer.cards.iter_mut().for_each(|it| it.push(line.to_owned()));
}

/// A run for each kind of bad input, made from a `deck` that the program plays.
pub fn try_all(bench: Bench<'_>) -> io::Result<Vec<Run>> {
    let Bench { ring, prober, deck, .. } = bench;
    let inputs = TRIALS.map(|(_, spoil)| {
        let mut offer = Offer::from(deck);
        spoil(&mut offer);
        bench.input(&offer)
    });
    let inputs: Vec<&Input> = inputs.iter().collect();
    // Players may have flushed no turn, or may hang before their first.
    let started_a_game = |it: &Execution| {
        let is_under_way = |threading: &Threading| {
            let has_players = threading.threads() > deck.players();
            has_players && it.ending().is_a_hang() || threads::has_turns(ring, threading)
        };
        bench.has_turns(it) || it.threading.as_ref().is_some_and(is_under_way)
    };
    let mut executions = prober.run_all(&inputs, |it| it.is_conclusive() || started_a_game(it))?;
    prober.native.confirm(&inputs, &mut executions, Patience::Brief, |it| !started_a_game(it))?;
    let runs = TRIALS.iter().zip(&executions).map(|((what, _), execution)| {
        let started = started_a_game(execution);
        let found = finding(what, execution, started);
        let outcomes =
            if started { Outcomes::new(found) } else { execution.with_ending(Vec::new(), found) };
        bench.run(&format!("bad input: {what}"), execution, outcomes.passing([Check::BadInput]))
    });
    let mut runs: Vec<Run> = runs.collect();
    // Only a program that asks again can be given a second deck.
    if runs[0].ending == Some(Ending::Asking) && !runs[0].outcomes.has_errors() {
        runs.push(good_after_bad(bench)?);
    }
    Ok(runs)
}

/// A deck that is refused must leave nothing behind that spoils the next.
fn good_after_bad(bench: Bench<'_>) -> io::Result<Run> {
    let input = |first_try| bench.input(&Offer { first_try: Some(first_try), ..bench.deck.into() });
    let mut short = Offer::from(bench.deck);
    replace_last_card(&mut short, None);
    let execution = bench.prober.run(&input(short.cards), |_| true)?;
    let mut found = None;
    if execution.stop == Stop::Asks && !has_started(bench.ring, &execution) {
        let message = "after a deck that is one card short, the program refuses a good one";
        let mut finding = Finding::error(Check::BadInput, message).kind("good after bad");
        finding.notes.extend(execution.tail_note());
        // A missing file can leave no cards behind, so this shows that we answer its prompts well.
        let is_proved = has_started(bench.ring, &try_out(bench.ring, bench.prober, &input(None))?);
        found = Some(match is_proved {
            true => finding.help("are the bad deck's cards still there? Begin each try afresh."),
            false => finding.into_warning(),
        });
    }
    let outcomes = Outcomes::of_one(Check::BadInput, found);
    Ok(bench.run("bad input: a good deck after a bad one", &execution, outcomes))
}

/// The run of a program that has not shown that it tells good input from bad.
pub fn blocked() -> Run {
    let blocked =
        Outcome::blocked(Check::Finishes, "the program starts no game on good input either");
    Run::new("bad input", None, Outcomes::default().with([Check::BadInput], &blocked))
}

fn finding(what: &str, execution: &Execution, started: bool) -> Option<Finding> {
    let mut finding = match execution.ending() {
        _ if started => {
            let finding = Finding::error(Check::BadInput, "the program started a game");
            culprit::show_input(execution.threading.as_ref(), finding.kind("started"))
        }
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
