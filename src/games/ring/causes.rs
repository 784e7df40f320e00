//! Which of a run's faults follow from another, so that each mistake is charged once.

use std::collections::BTreeSet;

use super::config::Ring;
use super::judge::Reading;
use super::judge_run::speaks_of_a_win;
use super::transcript::{Event, Files, PlayerHistory, Transcript, drawers};
use crate::finding::{Cause, Check, Ending, Finding, Label};
use crate::run::{Crash, Threading};
use crate::schedule::{Access, Harm, Race};

/// Traces the faults of the record to a missing join, if the run wrote its ending too soon. If it
/// did not, a race that struck is a likelier cause than one that the files only hint at.
pub fn trace_to_the_join(
    ring: &Ring,
    threading: &Threading,
    (game, ending): (&Reading<'_>, Ending),
    found: &mut [&mut Finding],
) {
    let may_follow = |it: &Finding| {
        // A line that one thread made whole was not garbled by another.
        let is_as_made = |it: &Label| threading.lines().iter().any(|made| made.text == it.text);
        match it.check {
            // The files may have been closed before any turn reached them.
            Check::Format if it.review && game.turns().iter().all(|&it| it == 0) => true,
            Check::Format => !it.labels.first().is_some_and(is_as_made),
            Check::Turn => !game.skips_in_play(),
            Check::Files | Check::Hand | Check::Causality | Check::FinalPile => true,
            _ => it.is_error() && matches!(it.cause, Some(Cause::Statement(_))),
        }
    };
    let is_suspect =
        found.iter().any(|it| may_follow(it) && (it.is_error() || it.follows.is_some()));
    let is_too_soon = is_suspect && ends_too_soon(ring, threading, ending);
    for finding in found.iter_mut().filter(|it| may_follow(it)) {
        if is_too_soon {
            finding.follows = Some(Cause::Unjoined);
        } else if threading.was_struck() {
            finding.follows.take_if(|it| *it == Cause::Unjoined);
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

/// A thread that takes no more turns, and uses a collection while a player does, is writing the
/// ending too soon. To copy out a player's line is not to take a turn.
pub fn of_race(ring: &Ring, threading: &Threading, race: &Race) -> Option<Cause> {
    let is_closing = |access: &Access| {
        let (mut of_others, mut later, mut is_won) = (BTreeSet::new(), Vec::new(), false);
        for line in threading.lines() {
            is_won = is_won
                || access.writes && line.event <= access.event && speaks_of_a_win(&line.text);
            if line.thread != access.thread {
                of_others.insert(line.text.as_str());
            } else if line.event > access.event && !of_others.contains(line.text.as_str()) {
                later.push(line.text.as_str());
            }
        }
        (!access.writes || is_won) && drawers(&later, &ring.layout).iter().all(Option::is_none)
    };
    // What a player changes may be its last discard.
    let mut sides = race.accesses.iter().filter(|it| !it.writes || it.thread == 0);
    (race.harm == Harm::Restructured && sides.any(is_closing)).then_some(Cause::Unjoined)
}

/// A race on the cards can spoil what is drawn, held and left, and one on a flag can spoil who
/// wins. No race makes a player follow the wrong rule, deal wrongly or leave out a discard.
pub fn can_spoil(race: &Race, check: Check) -> bool {
    use Check::*;
    let [one, other] = race.accesses;
    match check {
        Finishes | Files | Format => true,
        OneWinner => race.object.is_none(),
        // The two players at a pile do different things to it, and rival winners do the same.
        DrawOrder | Causality | FinalPile | Hand | FalseWin => {
            race.object.is_some() || one.site != other.site
        }
        _ => false,
    }
}

/// Why a record stops short. No join would help a loser that left before anyone had won.
pub fn of_a_short_record(threading: Option<&Threading>, winner: Option<usize>) -> Cause {
    let winner = winner.map(|it| format!("player {it}"));
    let has_quit = threading.is_some_and(|threading| {
        let won = threading.lines().iter().find(|it| speaks_of_a_win(&it.text));
        let mut gone = threading.ended_before(won.map(|it| it.event)).map(|it| threading.name(it));
        gone.any(|name| name.starts_with("player") && Some(name) != winner)
    });
    if has_quit { Cause::breach_of(Check::Files) } else { Cause::CutShort }
}

/// What a game that nobody won follows from, if a fault in its play can keep a game from ending.
pub fn of_no_ending(found: &[Finding]) -> Option<Cause> {
    let errors = found.iter().filter(|it| it.is_error() && it.check.row().stalls);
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
