//! A program that plays its usual deck, but will not play another that is just as valid.

use super::config::Ring;
use super::judge;
use super::judge_run::{speaks_of_a_win, transcript};
use super::launch::has_started;
use super::rules::Deck;
use super::transcript::Role;
use crate::finding::{Check, Ending, Finding, Outcome, Outcomes};
use crate::run::Execution;
use crate::util::text::count;

/// The outcomes for a program that plays the `usual` deck but not this one, if that is so.
pub fn wrong_start(ring: &Ring, usual: &Deck, deck: &Deck, run: &Execution) -> Option<Outcomes> {
    let finding =
        refusal(ring, usual, deck, run).or_else(|| fixed_table(ring, usual, deck, run))?;
    let blocked = Outcome::blocked(finding.check, "the deck was not played");
    let checks = judge::checks().into_iter().chain([Check::Finishes]);
    Some(Outcomes::new([finding]).with(checks, &blocked))
}

fn refusal(ring: &Ring, usual: &Deck, deck: &Deck, run: &Execution) -> Option<Finding> {
    // A game that is won on the deal may leave nothing but a line on the console.
    let is_won = run.ending() == Ending::Finished && speaks_of_a_win(&run.stdout);
    if !run.crashes.is_empty() || has_started(ring, run) || is_won {
        return None;
    }
    let mut finding =
        Finding::error(Check::Finishes, "the program refuses a valid deck").kind("refuses");
    let [largest, usual_largest] = [deck, usual].map(|deck| deck.cards().iter().max().copied());
    if deck.players() != usual.players() {
        finding = finding.note(format!("this deck is for {}", count(deck.players(), "player")));
    }
    if let Some(card) = largest.filter(|_| largest > usual_largest) {
        finding =
            finding.note(format!("the deck's largest card is {card}, and any size is allowed"));
    }
    finding.notes.extend(run.tail_note());
    Some(finding.help("does the test of a deck ask for more than the handout does?"))
}

/// A program that seats as many as play the usual deck, whatever it is told.
fn fixed_table(ring: &Ring, usual: &Deck, deck: &Deck, run: &Execution) -> Option<Finding> {
    if deck.players() == usual.players() || run.ending() == Ending::Crashed {
        return None;
    }
    let transcript = transcript(ring, &run.output, &run.stdout).ok()?;
    let seats = |is_player: bool| {
        let roles = transcript.histories.keys();
        roles.filter(|role| matches!(role, Role::Player(_)) == is_player).count()
    };
    let seated = usual.players();
    // With too few seats, a run that was stopped may only not have come to the others yet.
    let is_whole = run.ending() == Ending::Finished && [0, seated].contains(&seats(false));
    (seats(true) == seated && (seated > deck.players() || is_whole)).then(|| {
        let told = deck.players();
        Finding::error(Check::Deal, format!("the program seats {seated} players, not {told}"))
            .kind("fixed table")
            .help("is the number of players fixed in the program? Use the one that is entered.")
    })
}
