//! The `bad-input` check: input that breaks the sheet must start no game and crash nothing.

use std::io;

use super::session::Session;
use super::stage::Input;
use super::watchdog::{Stop, Watched};
use crate::finding::{Check, Finding, Verdict};
use crate::games::ring::judge_run::{Played, examine};
use crate::games::ring::rules::Deck;
use crate::grade::{Ending, Run};
use crate::sandbox::End;

/// What is wrong with the input, and how to spoil a good one so. A bad card goes last, where a
/// program that checks only the hands will miss it.
type Trial = (&'static str, fn(&mut Input));

const TRIALS: [Trial; 6] = [
    ("a deck that is one card short", |input| replace_last_card(input, None)),
    ("a deck with a negative card", |input| replace_last_card(input, Some("-3"))),
    ("a deck with a word for a card", |input| replace_last_card(input, Some("seven"))),
    ("a deck file that does not exist", |input| input.cards = None),
    ("0 for the number of players", |input| "0".clone_into(&mut input.players)),
    ("a word for the number of players", |input| "many".clone_into(&mut input.players)),
];

fn replace_last_card(input: &mut Input, card: Option<&str>) {
    if let Some(cards) = &mut input.cards {
        cards.pop();
        cards.extend(card.map(str::to_owned));
    }
}

impl Session<'_> {
    /// A run for each kind of bad input, made from a `deck` that the program plays, if there is one.
    pub fn try_bad_input(&self, deck: Option<&Deck>) -> io::Result<Vec<Run>> {
        let Some(deck) = deck else {
            let mut verdict = Verdict::default();
            verdict.block([Check::BadInput], "the program starts no game on good input either");
            return Ok(vec![Run::new("bad input", None, verdict)]);
        };
        let inputs = TRIALS.map(|(_, spoil)| {
            let mut input = Input::from(deck);
            spoil(&mut input);
            input
        });
        let started_a_game = |run: &Watched| {
            let played =
                Played { folder: &run.output, ending: None, console: &run.stdout, cause: None };
            examine(self.ring, "", deck, played)
                .is_ok_and(|game| game.turns.iter().any(|&turns| turns > 0))
        };
        let mut trials = self.watch_all(&inputs, |_| true)?;
        self.confirm(&inputs, &mut trials, |trial| !started_a_game(trial))?;
        let runs = TRIALS.iter().zip(&trials).map(|((what, _), trial)| {
            let (ending, cause) = self.program.ending(trial, Check::BadInput);
            let mut verdict = Verdict::default();
            verdict.record(
                Check::BadInput,
                finding(what, trial, started_a_game(trial), ending, cause),
            );
            Run::new(format!("bad input: {what}"), Some(ending), verdict)
        });
        Ok(runs.collect())
    }
}

fn finding(
    what: &str,
    watched: &Watched,
    started: bool,
    ending: Ending,
    cause: Option<Finding>,
) -> Option<Finding> {
    const HELP: &str = "check the input before dealing; if it is bad, say so and ask again";
    let has_thrown = ["Exception in thread ", "Traceback", "panicked at"]
        .iter()
        .any(|words| watched.stderr.contains(words));
    let finding = match (ending, watched.stop) {
        _ if started => {
            Finding::error(Check::BadInput, format!("given {what}, the program started a game"))
        }
        (Ending::Asking, _) => return None,
        (Ending::Endless, Stop::Slow) => Finding::warning(
            Check::BadInput,
            format!("given {what}, the program neither stopped nor asked again for some seconds"),
        )
        .for_review(),
        (_, Stop::Ended(End::Exited(_))) if !has_thrown => Finding::warning(
            Check::BadInput,
            format!("given {what}, the program stopped and did not ask again"),
        ),
        _ => {
            let mut cause = cause?;
            cause.message = format!("given {what}, {}", cause.message);
            cause
        }
    };
    Some(finding.help(HELP))
}
