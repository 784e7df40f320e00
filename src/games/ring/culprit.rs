//! From a wrong line of output to the statement that is likeliest to need changing.
//!
//! The statement that logged a move is seldom the one that made it. So this looks among what the
//! same thread did, round about that line, for the deed that the check is about.

use crate::finding::{Check, Finding};
use crate::run::{Deed, Threading};
use crate::schedule::{Action, Line};

/// Adds to a finding on the output the source that is behind it, if the run shows that.
pub fn show(threading: &Threading, finding: Finding) -> Finding {
    let is_on_source = finding.labels.iter().any(|label| label.file.ends_with(".java"));
    let at_fault = finding.labels.first().filter(|_| !is_on_source);
    let Some(line) = at_fault.and_then(|label| threading.origin(&label.text)) else {
        return finding;
    };
    // Two threads may have made the same text, and then neither can be named.
    let is_theirs =
        threading.lines().iter().all(|it| it.text != line.text || it.thread == line.thread);
    let name = if is_theirs { threading.name(line.thread) } else { "the program".to_owned() };
    match (deed(threading, &finding, line, &name), threading.frame(line.site)) {
        (Some((deed, note)), _) => deed.frame.show(finding, note),
        (None, Some(frame)) => frame.show(finding, format!("{name} wrote that line here")),
        (None, None) => finding,
    }
}

fn deed<'a>(
    threading: &'a Threading,
    finding: &Finding,
    line: &Line,
    name: &str,
) -> Option<(Deed<'a>, String)> {
    let deeds = if finding.is_error() { threading.deeds(line.thread) } else { Vec::new() };
    let (before, after) = deeds.split_at(deeds.partition_point(|deed| deed.at < line.event));
    // What the thread did since its last line, and until its next.
    let marks =
        || threading.lines().iter().filter(|it| it.thread == line.thread).map(|it| it.event);
    let since = marks().filter(|&at| before.last().is_some_and(|it| at <= it.at)).max();
    let until = marks().find(|&at| after.first().is_some_and(|it| at > it.at));
    let mut just_before = before.iter().filter(|deed| Some(deed.at) >= since);
    let just_after = after.iter().take_while(|deed| until.is_none_or(|at| deed.at < at));

    let leaves_the_hand = |deed: &&Deed<'_>| !deed.is_shared && removes(deed);
    let (deed, note) = match finding.check {
        Check::Deal => return dealing(threading),
        Check::DrawOrder | Check::Causality => {
            (before.iter().rfind(|it| it.is_shared && removes(it))?, "takes the card from its pile")
        }
        Check::Strategy | Check::Hoarding | Check::Hand => {
            let nearest = deeds.iter().filter(leaves_the_hand);
            (
                nearest.min_by_key(|it| it.at.abs_diff(line.event))?,
                "takes its discard from its hand",
            )
        }
        Check::MissedWin | Check::FalseWin => {
            (just_before.find(|it| !it.is_shared && looks(it))?, "looks at its hand just before")
        }
        Check::Turn => {
            let is_a_test = |it: &&Deed<'_>| it.is_shared && matches!(it.action, Action::Read(_));
            (just_after.into_iter().find(is_a_test)?, "reads this next, and does not end its turn")
        }
        _ => return None,
    };
    Some((*deed, format!("{name} {note}")))
}

/// Where the deck is shuffled or, failing that, where the first card of a hand is taken from it.
fn dealing(threading: &Threading) -> Option<(Deed<'_>, String)> {
    let set_up = threading.deeds(0);
    if let Some(shuffle) = set_up.iter().find(|deed| deed.action.method() == Some("shuffle")) {
        return Some((*shuffle, "the cards are shuffled here".to_owned()));
    }
    let played = (1..threading.threads()).flat_map(|thread| threading.deeds(thread));
    let hands =
        Vec::from_iter(played.filter(|it| !it.is_shared && removes(it)).map(|it| it.object));
    let dealt = set_up.iter().position(|it| adds(it) && hands.contains(&it.object))?;
    let mut earlier = set_up[..dealt].iter().rev();
    let taken = earlier.find(|it| (looks(it) || removes(it)) && !hands.contains(&it.object))?;
    Some((*taken, "the hands are dealt from here".to_owned()))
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

fn looks(deed: &Deed<'_>) -> bool {
    calls(deed, &["get", "iterator", "stream"]) || *deed.action == Action::ReadElement
}
