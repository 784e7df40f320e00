//! From a wrong line of output to the statement that is likeliest to need changing.
//!
//! The statement that logged a move is seldom the one that made it. So this looks among what the
//! same thread did, round about that line, for the deed that the check is about.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::judge::Reading;
use crate::finding::{Cause, Check, Finding};
use crate::run::{Deed, Threading};
use crate::schedule::{Action, Line};

/// A deed, and what to say of it.
type Culprit<'a> = Option<(Deed<'a>, String)>;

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
    let (culprit, shows_logging) = match finding.check {
        _ if !finding.is_error() => (None, finding.check != Check::Deal),
        Check::MissedWin | Check::Strategy if finding.follows == Some(Cause::Unjoined) => {
            (None, true)
        }
        _ if finding.follows == Some(Cause::Unjoined) => (joining(threading, line), true),
        Check::OneWinner if !game.is_decided() => (quitting(threading), false),
        Check::OneWinner => (naming(threading, line, &name), true),
        Check::Deal => (dealing(threading, game.has_right_hands), false),
        Check::Ring if game.is_miswired() => (wiring(threading, game.turns().len()), false),
        check => {
            let culprit = playing(threading, check, line, &name);
            let is_a_choice = matches!(check, Check::DrawOrder | Check::Strategy | Check::Hoarding);
            let shows_logging = culprit.is_none() && !is_a_choice;
            (culprit, shows_logging)
        }
    };
    if let Some((deed, note)) = culprit {
        finding = deed.frame.show(finding, note);
    }
    match threading.frame(line.site).filter(|_| shows_logging) {
        Some(frame) => frame.show(finding, format!("{name} wrote that line here")),
        None => finding,
    }
}

/// Adds to a finding on bad input the last read of any input before the game.
pub fn show_input(threading: Option<&Threading>, finding: Finding) -> Finding {
    let all = threading.map(all).unwrap_or_default();
    let set_up = &all[..all.iter().rposition(starts).unwrap_or(all.len())];
    match set_up.iter().rfind(|it| reads_input(it)) {
        Some(read) => read.frame.show(finding, "the input is read here, and is not refused"),
        None => finding,
    }
}

/// The deed of the player that wrote `line`, round about then, which `check` is about.
fn playing<'a>(threading: &'a Threading, check: Check, line: &Line, name: &str) -> Culprit<'a> {
    let deeds = threading.deeds(line.thread);
    let (before, after) = deeds.split_at(deeds.partition_point(|deed| deed.at < line.event));
    let mut later =
        threading.lines().iter().filter(|it| it.thread == line.thread).map(|it| it.event);
    let until = later.find(|&at| after.first().is_some_and(|it| at > it.at));
    let mut just_after = after.iter().take_while(|deed| until.is_none_or(|at| deed.at < at));

    let hand = hand(threading, line.thread, &deeds);
    let is_on_hand = |deed: &Deed<'_>| hand.is_some() && deed.object == hand;

    let (deed, note) = match check {
        Check::DrawOrder | Check::Causality => {
            let mut nearby = before.iter().rev().chain(just_after);
            (nearby.find(|it| it.is_shared && removes(it))?, "takes the card from its pile")
        }
        Check::Strategy | Check::Hoarding | Check::Hand => {
            let changes = deeds.iter().filter(|it| is_on_hand(it) && (removes(it) || replaces(it)));
            let nearest = changes.min_by_key(|it| (!removes(it), it.at.abs_diff(line.event)))?;
            (nearest, "takes its discard from its hand")
        }
        Check::MissedWin | Check::FalseWin => {
            let mut deeds = just_before(threading, line, &deeds).iter();
            (deeds.find(|it| is_on_hand(it) && looks(it))?, "looks at its hand just before")
        }
        Check::Turn => {
            let is_a_test = |it: &&Deed<'_>| it.is_shared && matches!(it.action, Action::Read(_));
            (just_after.find(is_a_test)?, "reads this next, and does not end its turn")
        }
        _ => return None,
    };
    Some((*deed, format!("{name} {note}")))
}

/// Those of its `deeds` that the thread which wrote `line` did between its last line and that one.
fn just_before<'d, 'a>(
    threading: &Threading,
    line: &Line,
    deeds: &'d [Deed<'a>],
) -> &'d [Deed<'a>] {
    let before = &deeds[..deeds.partition_point(|deed| deed.at < line.event)];
    let lines = threading.lines().iter().filter(|it| it.thread == line.thread).map(|it| it.event);
    let since = lines.filter(|&at| before.last().is_some_and(|it| at <= it.at)).max();
    &before[before.partition_point(|deed| Some(deed.at) < since)..]
}

/// Of the objects that a player's thread alone changes, the one at which it looks most often.
fn hand(threading: &Threading, thread: usize, deeds: &[Deed<'_>]) -> Option<usize> {
    let changed = |deeds: &[Deed<'_>]| {
        HashSet::from_iter(deeds.iter().filter(|it| changes(it)).filter_map(|it| it.object))
    };
    let others = (1..threading.threads()).filter(|&it| it != thread);
    let own =
        &changed(deeds) - &changed(&Vec::from_iter(others.flat_map(|it| threading.deeds(it))));
    let mut looks_at = BTreeMap::<usize, usize>::new();
    for object in deeds.iter().filter(|it| looks(it)).filter_map(|it| it.object) {
        *looks_at.entry(object).or_default() += 1;
    }
    looks_at.into_iter().filter(|it| own.contains(&it.0)).max_by_key(|it| it.1).map(|it| it.0)
}

/// In a game that nobody won, the last look at a pile by the first player to stop.
fn quitting(threading: &Threading) -> Culprit<'_> {
    let thread = threading.ended_before(None).find(|&it| it > 0)?;
    let changed =
        HashSet::from_iter(play(threading).iter().filter(|it| adds(it)).map(|it| it.object));
    let mut deeds = threading.deeds(thread).into_iter();
    let look = deeds.rfind(|it| it.is_shared && changed.contains(&it.object))?;
    Some((look, format!("{} last uses a pile here, and then stops", threading.name(thread))))
}

/// Where a player sets the last shared field that was read for `line`.
fn naming<'a>(threading: &'a Threading, line: &Line, name: &str) -> Culprit<'a> {
    let (deeds, play) = (threading.deeds(line.thread), play(threading));
    just_before(threading, line, &deeds).iter().rev().filter(|it| it.is_shared).find_map(|read| {
        let Action::Read(field) = read.action else { return None };
        let sets = |it: &&Deed<'_>| matches!(it.action, Action::Write(it) if it == field);
        let write = play.iter().filter(sets).find(|it| it.object == read.object)?;
        Some((*write, format!("`{field}` is set here, and {name} reads it before that line")))
    })
}

/// Where the players are waited for too late, or too briefly, or else where they are started.
fn joining<'a>(threading: &'a Threading, line: &Line) -> Culprit<'a> {
    let last_word = threading.lines().iter().rfind(|it| ![0, line.thread].contains(&it.thread));
    last_word.filter(|it| it.event >= line.event)?;
    let all = all(threading);
    let last = |is_wanted: fn(&Deed<'_>) -> bool| all.iter().rfind(|it| is_wanted(it));
    let (deed, note) = match last(joins) {
        Some(join) if join.at >= line.event => (join, "write the ending only after this"),
        Some(join) => (join, "this does not wait for every player to stop"),
        None => (last(starts)?, "the players start here, and are not joined"),
    };
    Some((*deed, note.to_owned()))
}

/// All that any thread did, in order.
fn all(threading: &Threading) -> Vec<Deed<'_>> {
    let mut all = [threading.deeds(0), play(threading)].concat();
    all.sort_by_key(|it| it.at);
    all
}

/// All that the players did.
fn play(threading: &Threading) -> Vec<Deed<'_>> {
    (1..threading.threads()).flat_map(|thread| threading.deeds(thread)).collect()
}

/// Where the deck is shuffled or, failing that, where the first card of a hand is taken from it. If
/// the hands are right, it is the first card of a pile.
fn dealing(threading: &Threading, of_piles: bool) -> Culprit<'_> {
    let set_up = threading.deeds(0);
    let set_up = &set_up[..set_up.iter().rposition(starts).unwrap_or(set_up.len())];
    // A shuffle that comes before the deck is read is of other cards.
    let mut since_input = set_up.iter().rev().take_while(|it| !reads_input(it));
    if let Some(shuffle) = since_input.find(|deed| deed.action.method() == Some("shuffle")) {
        return Some((*shuffle, "the cards are shuffled here".to_owned()));
    }
    let taken = play(threading).into_iter().filter(|it| it.is_shared == of_piles && removes(it));
    let dealt_to = HashSet::from_iter(taken.map(|it| it.object));
    let dealt = set_up.iter().position(|it| adds(it) && dealt_to.contains(&it.object))?;
    let mut earlier = set_up[..dealt].iter().rev();
    let taken = earlier.find(|it| (looks(it) || removes(it)) && !dealt_to.contains(&it.object))?;
    Some((*taken, format!("the {} are dealt from here", if of_piles { "piles" } else { "hands" })))
}

/// Where a player's piles are picked from a list that no player changes: by the main thread, two
/// at a time for each of so many `players`, or else by the players as they play.
fn wiring(threading: &Threading, players: usize) -> Culprit<'_> {
    let (set_up, play) = (threading.deeds(0), play(threading));
    let changed = HashSet::from_iter(play.iter().filter(|it| changes(it)).map(|it| it.object));
    let picks = |it: &Deed<'_>| {
        (calls(it, &["get"]) || *it.action == Action::ReadElement) && !changed.contains(&it.object)
    };
    let together = set_up.chunk_by(|a, b| picks(a) && picks(b) && a.object == b.object);
    let pairs = together.flat_map(|it| it.chunks_exact(2));
    let pairs = Vec::from_iter(pairs.filter(|it| !std::ptr::eq(it[0].frame, it[1].frame)));
    let moves = |it: &Deed<'_>| it.is_shared && changed.contains(&it.object);
    let picks_in_play =
        |it: &&[Deed<'_>]| it[0].is_shared && picks(&it[0]) && it[1..].iter().any(moves);
    let in_set_up = pairs.last().copied().filter(|_| pairs.len() == players);
    let deeds = in_set_up.or_else(|| play.windows(3).find(picks_in_play))?;
    Some((deeds[0], "a player's pile is picked here".to_owned()))
}

fn calls(deed: &Deed<'_>, verbs: &[&str]) -> bool {
    deed.action.method().is_some_and(|method| verbs.iter().any(|verb| method.starts_with(verb)))
}

pub fn removes(deed: &Deed<'_>) -> bool {
    calls(deed, &["remove", "poll", "take", "pop"])
}

pub fn adds(deed: &Deed<'_>) -> bool {
    calls(deed, &["add", "offer", "push"])
}

fn replaces(deed: &Deed<'_>) -> bool {
    calls(deed, &["set"]) || *deed.action == Action::WriteElement
}

fn changes(deed: &Deed<'_>) -> bool {
    adds(deed) || removes(deed) || replaces(deed) || deed.action.writes()
}

fn starts(deed: &Deed<'_>) -> bool {
    matches!(deed.action.method(), Some("start" | "execute" | "submit"))
}

fn joins(deed: &Deed<'_>) -> bool {
    matches!(deed.action.method(), Some("join" | "awaitTermination"))
}

fn reads_input(deed: &Deed<'_>) -> bool {
    let is_scanner = matches!(deed.action, Action::Call { owner: Some(it), .. } if it == "Scanner");
    calls(deed, &["read", "lines"]) || is_scanner && calls(deed, &["next"])
}

fn looks(deed: &Deed<'_>) -> bool {
    calls(deed, &["get", "iterator", "stream"]) || *deed.action == Action::ReadElement
}
