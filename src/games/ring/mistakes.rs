//! The mistakes that one game's files cannot explain: they show only by comparing a program's runs,
//! or by looking at its source.

use super::config::Ring;
use super::judge;
use super::judge_run::{speaks_of_a_win, transcript};
use super::launch::has_started;
use super::rules::Deck;
use super::transcript::Role;
use crate::finding::{Check, Ending, Finding, Run, Verdict};
use crate::run::{Execution, Program};
use crate::util::text::count;

/// The verdict on a program that plays the `usual` deck but not this one, if that is so.
pub fn wrong_start(ring: &Ring, usual: &Deck, deck: &Deck, run: &Execution) -> Option<Verdict> {
    let finding =
        refusal(ring, usual, deck, run).or_else(|| fixed_table(ring, usual, deck, run))?;
    let mut verdict = Verdict::default();
    verdict.record(finding.check, [finding]);
    verdict.block(judge::checks().into_iter().chain([Check::Finishes]), "the deck was not played");
    Some(verdict)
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
        let (players, usual) = (count(deck.players(), "player"), usual.players());
        finding = finding.note(format!("this deck is for {players}; it plays one for {usual}"));
    }
    if let Some(card) = largest.filter(|_| largest > usual_largest) {
        finding =
            finding.note(format!("the deck's largest card is {card}, and any size is allowed"));
    }
    finding.notes.extend(run.tail_note());
    Some(finding)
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

/// Names the call of `run()` in a program that starts no thread. Such a program stalls as soon as
/// one player needs a card from another.
pub fn run_for_start(program: &Program, actors: usize, verdict: &mut Verdict) {
    let Some(sources) = program.java().map(|build| &build.sources) else { return };
    let has = |code: &str| sources.find(code, "").is_some();
    let starters = [".start(", "::start", "Executor", "Async(", "ForkJoin", "parallel", "Virtual"];
    let call = sources.find(".run()", "this plays the whole of `run` on the caller's thread");
    let Some(call) = call.filter(|_| actors <= 1 && !starters.into_iter().any(has)) else { return };
    for finding in verdict.findings.iter_mut().filter(|it| it.check == Check::Finishes) {
        finding.symptom = true;
    }
    let finding = Finding::error(Check::Threads, "the program calls `run()`, and never `start()`");
    verdict.record(Check::Threads, [finding.label(call).help("`start()` each player's thread")]);
}

/// Shows where the threads are started, in a program whose threads do not play.
pub fn show_idle_threads(program: &Program, runs: &mut [Run]) {
    let Some(sources) = program.java().map(|build| &build.sources) else { return };
    let call = sources.find(".run()", "this runs on the caller's own thread");
    let call = call.or_else(|| sources.find(".start()", "the turns are not taken in this thread"));
    let findings = runs.iter_mut().flat_map(|run| &mut run.verdict.findings);
    for finding in findings.filter(|it| it.check == Check::Threads && it.labels.is_empty()) {
        *finding = finding.clone().labels(call.clone());
    }
}
