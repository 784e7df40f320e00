//! Which of a run's faults follow from another, so that each mistake is charged once.

use std::collections::BTreeSet;

use super::config::Ring;
use super::transcript::{Event, Files, PlayerHistory, Transcript, drawers};
use crate::finding::{Cause, Check, Ending, Finding};
use crate::run::{Crash, Moment, Threading};

/// The checks that a game's last lines can fail, if they are written while it is still going on.
const OF_THE_RECORD: [Check; 6] =
    [Check::Files, Check::Format, Check::Turn, Check::Hand, Check::Causality, Check::FinalPile];

/// Traces the faults of the record to a missing join, if the run wrote its ending too soon.
pub fn trace_to_the_join(
    ring: &Ring,
    threading: &Threading,
    ending: Ending,
    found: &mut [&mut Finding],
) {
    let may_follow = |it: &Finding| {
        let is_a_crash = matches!(it.cause, Some(Cause::Statement(_)));
        it.is_error() && (OF_THE_RECORD.contains(&it.check) || is_a_crash)
    };
    if found.iter().any(|it| may_follow(it)) && ends_too_soon(ring, threading, ending) {
        for error in found.iter_mut().filter(|it| may_follow(it)) {
            error.follows = Some(Cause::Unjoined);
        }
    }
}

/// Whether, in the order in which the threads made their lines, play goes on after the ending has
/// begun: with the player's own exit, with a listing, or with an exit that another thread tells. The
/// files cannot show this, as each has its own order and loses what is written once it is closed.
fn ends_too_soon(ring: &Ring, threading: &Threading, ending: Ending) -> bool {
    let made = threading.lines();
    let lines = made.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect();
    let game = Transcript::from_files(&Files::from([("lines".to_owned(), lines)]), &ring.layout);
    let histories = || game.histories.values();
    let last_move = |it: &PlayerHistory| {
        it.log.events().filter(|it| matches!(it, Event::Move(_))).map(|it| it.line()).max()
    };
    let maker = |line: u32| Some(made.get((line as usize).checked_sub(1)?)?.thread);
    let dismissal = |it: &PlayerHistory| {
        let player = maker(last_move(it)?);
        it.exit.filter(|&exit| maker(exit) != player)
    };
    let listings = histories().flat_map(|it| it.listings.values()).map(|listing| listing.line);
    let begins = listings.chain(histories().filter_map(dismissal)).min().unwrap_or(u32::MAX);
    // A player that hangs, or has more to say, has not left, whatever is told of it.
    let goes_on = |it: &PlayerHistory| {
        let later = made.get(dismissal(it)? as usize..)?;
        let player = maker(last_move(it)?)?;
        Some(ending.is_a_hang() || later.iter().any(|line| line.thread == player))
    };
    histories().any(|it| goes_on(it) == Some(true))
        || histories().any(|it| it.late_move.is_some() || last_move(it) > Some(begins))
}

/// A thread that reads a collection while a player changes it, and takes no turn after that, is
/// writing the ending too soon. To copy out a player's line is not to take a turn.
pub fn of_race(ring: &Ring, threading: &Threading, read: Moment) -> Option<Cause> {
    let (mut of_others, mut later) = (BTreeSet::new(), Vec::new());
    for (at, line) in threading.lines().iter().enumerate() {
        if line.thread != read.thread {
            of_others.insert(line.text.as_str());
        } else if at >= read.lines && !of_others.contains(line.text.as_str()) {
            later.push(line.text.as_str());
        }
    }
    drawers(&later, &ring.layout).iter().all(Option::is_none).then_some(Cause::Unjoined)
}

/// What a game that nobody won follows from, if a fault in its play can keep a game from ending.
pub fn of_no_ending(found: &[Finding]) -> Option<Cause> {
    let errors = found.iter().filter(|it| it.is_error() && it.check.can_cause(Check::Finishes));
    errors.min_by_key(|it| it.check.row().rank).map(Finding::cause)
}

/// What a crash follows from, if the game shows that.
pub fn of_crash(crash: &Crash, transcript: &Transcript) -> Option<Cause> {
    let drew_null = transcript.histories.values().any(|it| it.empty_move.is_some());
    match &*crash.class() {
        "NullPointerException" if drew_null => Some(Cause::breach_of(Check::DrawOrder)),
        // Only what is being written out is gone through from end to end by another thread.
        "ConcurrentModificationException" => Some(Cause::Unjoined),
        _ => None,
    }
}
