//! From a wrong line of output to the statement that is likeliest to need changing.
//!
//! The statement that logged a move is seldom the one that made it. So this looks among what the
//! same thread did, round about that line, for the deed that the check is about.

use foldhash::HashSet;
use itertools::Itertools;

use super::judge::Reading;
use crate::finding::{Cause, Check, Finding};
use crate::run::DeedKind::{self, *};
use crate::run::{Deed, Threading};
use crate::schedule::Line;

/// A deed, and what to say of it.
type Culprit<'a> = Option<(&'a Deed, String)>;

/// Adds to a finding on the output the source that is behind it, if the run shows that.
pub fn show(threading: &Threading, game: &Reading<'_>, mut finding: Finding) -> Finding {
    let is_on_source = finding.labels.iter().any(|label| label.file.ends_with(".java"));
    let at_fault = finding.labels.first().filter(|_| !is_on_source);
    let Some(line) = at_fault.and_then(|label| threading.origin(&label.text)) else {
        return finding;
    };
    // Two threads may have made the same text, and then neither can be named.
    let is_theirs =
        threading.lines().iter().all(|it| it.text != line.text || it.thread == line.thread);
    let name = if is_theirs { threading.name(line.thread) } else { "the program".to_owned() };
    let is_late = finding.follows == Some(Cause::Unjoined);
    let (culprit, shows_logging) = match finding.check {
        _ if !finding.is_error() => (None, finding.check != Check::Deal),
        Check::MissedWin | Check::Strategy if is_late => (None, true),
        _ if is_late => (joining(threading, line), true),
        Check::OneWinner if !game.is_decided() => (quitting(threading), false),
        Check::OneWinner => (naming(threading, line, &name), true),
        Check::Deal => (dealing(threading, game), false),
        Check::Ring if game.is_miswired() => (wiring(threading, game.turns().len()), false),
        check => {
            let culprit = playing(threading, check, line, &name);
            let is_a_choice = matches!(check, Check::DrawOrder | Check::Strategy | Check::Hoarding);
            let shows_logging = culprit.is_none() && !is_a_choice;
            (culprit, shows_logging)
        }
    };
    let culprit = culprit.map(|(deed, note)| (deed.site, note));
    let logging = shows_logging.then(|| (line.site, format!("{name} wrote that line here")));
    for (site, note) in culprit.into_iter().chain(logging) {
        finding = threading.show(finding, site, note);
    }
    finding
}

/// Adds to a finding on bad input the last read of any input before the game.
pub fn show_input(threading: Option<&Threading>, finding: Finding) -> Finding {
    match threading.and_then(|it| Some((it, last(set_up(it), ReadInput)?.site))) {
        Some((it, site)) => it.show(finding, site, "the input is read here, and is not refused"),
        None => finding,
    }
}

/// The deed of the player that wrote `line`, round about then, which `check` is about.
fn playing<'a>(threading: &'a Threading, check: Check, line: &Line, name: &str) -> Culprit<'a> {
    let deeds = || threading.deeds().iter().filter(|it| it.thread == line.thread);
    let (just_before, just_after) = around(threading, line);
    let hand = hand(threading, line.thread);
    let is_on_hand = |deed: &Deed| hand.is_some() && deed.object == hand;
    let (deed, note) = match check {
        Check::DrawOrder | Check::Causality => {
            let mut nearby = deeds().filter(|it| it.at < line.event).rev().chain(just_after);
            (nearby.find(|it| it.is_shared && it.kind == Remove)?, "takes the card from its pile")
        }
        Check::Strategy | Check::Hoarding | Check::Hand => {
            let changes =
                deeds().filter(|it| is_on_hand(it) && matches!(it.kind, Remove | Replace));
            let nearest =
                changes.min_by_key(|it| (it.kind != Remove, it.at.abs_diff(line.event)))?;
            (nearest, "takes its discard from its hand")
        }
        Check::MissedWin | Check::FalseWin => {
            let look = just_before.into_iter().find(|it| is_on_hand(it) && it.kind.looks())?;
            (look, "looks at its hand just before")
        }
        Check::Turn => {
            let test = just_after.into_iter().find(|it| it.is_shared && it.kind == ReadField)?;
            (test, "reads this next, and does not end its turn")
        }
        _ => return None,
    };
    Some((deed, format!("{name} {note}")))
}

/// What the thread that wrote `line` did since its last line, and what it did until its next.
fn around<'a>(threading: &'a Threading, line: &Line) -> (Vec<&'a Deed>, Vec<&'a Deed>) {
    let deeds = threading.deeds().iter().filter(|it| it.thread == line.thread);
    let (mut before, mut after): (Vec<&Deed>, Vec<_>) = deeds.partition(|it| it.at < line.event);
    let marks =
        || threading.lines().iter().filter(|it| it.thread == line.thread).map(|it| it.event);
    let since = marks().rfind(|&at| before.last().is_some_and(|it| at <= it.at));
    let until = marks().find(|&at| after.first().is_some_and(|it| at > it.at));
    before.retain(|it| Some(it.at) >= since);
    after.retain(|it| until.is_none_or(|at| it.at < at));
    (before, after)
}

/// Of the objects that a player's thread alone changes, the one at which it looks most often.
fn hand(threading: &Threading, thread: usize) -> Option<usize> {
    let own = &objects(threading, |it| it.kind.changes() && it.thread == thread)
        - &objects(threading, |it| it.kind.changes() && ![0, thread].contains(&it.thread));
    let looks = threading.deeds().iter().filter(|it| it.thread == thread && it.kind.looks());
    let looks = looks.filter(|it| own.contains(&it.object)).filter_map(|it| it.object).counts();
    Some(looks.into_iter().max_by_key(|&(object, looks)| (looks, object))?.0)
}

/// In a game that nobody won, the last use of a pile by the first player to stop.
fn quitting(threading: &Threading) -> Culprit<'_> {
    let thread = threading.ended_before(None).find(|&it| it > 0)?;
    let piles = objects(threading, |it| it.is_shared && it.kind == Add);
    let deed =
        threading.deeds().iter().rfind(|it| it.thread == thread && piles.contains(&it.object))?;
    Some((deed, format!("{} last uses a pile here, and then stops", threading.name(thread))))
}

/// Where a player sets the last shared field that was read for `line`.
fn naming<'a>(threading: &'a Threading, line: &Line, name: &str) -> Culprit<'a> {
    let reads = around(threading, line).0.into_iter().rev();
    reads.filter(|it| it.is_shared && it.kind == ReadField).find_map(|read| {
        let field = threading.action(read).subject();
        let mut writes =
            threading.deeds().iter().filter(|it| it.thread > 0 && it.kind == WriteField);
        let write = writes
            .find(|it| it.object == read.object && threading.action(it).subject() == field)?;
        Some((write, format!("{field} is set here, and {name} reads it before that line")))
    })
}

/// Where the players are waited for too late, or too briefly, or else where they are started.
fn joining<'a>(threading: &'a Threading, line: &Line) -> Culprit<'a> {
    let last_word = threading.lines().iter().rfind(|it| ![0, line.thread].contains(&it.thread));
    last_word.filter(|it| it.event >= line.event)?;
    // If the main thread writes the ending, it is the one that has to wait.
    let deeds = || threading.deeds().iter().filter(|it| line.thread > 0 || it.thread == 0);
    let (deed, note) = match deeds().rfind(|it| it.kind == Join) {
        Some(join) if join.thread == line.thread && join.at < line.event => {
            (join, "this does not wait for every player to stop")
        }
        Some(join) => (join, "write the ending only after this"),
        None => {
            (deeds().rfind(|it| it.kind == Start)?, "the players start here, and are not joined")
        }
    };
    Some((deed, note.to_owned()))
}

/// Where the deck is shuffled, if the deal follows no pattern, or else where the first card of a hand
/// is taken from it. If the hands are right, it is the first card of a pile.
fn dealing<'a>(threading: &'a Threading, game: &Reading<'_>) -> Culprit<'a> {
    let of_piles = game.has_right_hands;
    // What is done before the deck has been read is done to other cards.
    let set_up = set_up(threading).rsplit(|it| it.kind == ReadInput).next()?;
    if let Some(shuffle) = last(set_up, Shuffle).filter(|_| !game.is_dealt_by_a_pattern()) {
        return Some((shuffle, "the cards are shuffled here".to_owned()));
    }
    let dealt_to =
        objects(threading, |it| it.thread > 0 && it.is_shared == of_piles && it.kind == Remove);
    let dealt = set_up.iter().position(|it| it.kind == Add && dealt_to.contains(&it.object))?;
    let takes =
        |it: &&Deed| (it.kind.looks() || it.kind == Remove) && !dealt_to.contains(&it.object);
    let what = if of_piles { "piles" } else { "hands" };
    Some((set_up[..dealt].iter().rfind(takes)?, format!("the {what} are dealt from here")))
}

/// Where a player's piles are picked from a list that no player changes: by the main thread, two
/// at a time for each of so many `players`, or else by the players as they play.
fn wiring(threading: &Threading, players: usize) -> Culprit<'_> {
    let (set_up, play): (Vec<&Deed>, Vec<_>) =
        threading.deeds().iter().sorted_by_key(|it| it.thread).partition(|it| it.thread == 0);
    let changed = objects(threading, |it| it.thread > 0 && it.kind.changes());
    let picks = |it: &Deed| it.kind == Pick && !changed.contains(&it.object);
    let together = set_up.chunk_by(|a, b| picks(a) && picks(b) && a.object == b.object);
    let pairs = together
        .flat_map(|it| it.chunks_exact(2))
        .filter(|it| it[0].site != it[1].site)
        .collect_vec();
    let moves = |it: &&Deed| it.is_shared && changed.contains(&it.object);
    let picks_in_play =
        |it: &&[&Deed]| it[0].is_shared && picks(it[0]) && it[1..].iter().any(moves);
    let in_set_up = pairs.last().copied().filter(|_| pairs.len() == players);
    let deeds = in_set_up.or_else(|| play.windows(3).find(picks_in_play))?;
    Some((deeds[0], "a player's pile is picked here".to_owned()))
}

/// All that was done before the last thread was started.
fn set_up(threading: &Threading) -> &[Deed] {
    let all = threading.deeds();
    &all[..all.iter().rposition(|it| it.kind == Start).unwrap_or(all.len())]
}

fn last(deeds: &[Deed], kind: DeedKind) -> Option<&Deed> {
    deeds.iter().rfind(|it| it.kind == kind)
}

/// What such deeds were done to.
fn objects(threading: &Threading, is_such: impl Fn(&Deed) -> bool) -> HashSet<Option<usize>> {
    threading.deeds().iter().filter(|it| is_such(it)).map(|it| it.object).collect()
}
