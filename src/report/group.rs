//! Groups the findings of all a student's runs, so that each mistake is reported once.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::finding::{Check, Finding, Run, StudentResult};
use crate::marks;
use crate::util::text;

/// One mistake: the run that shows it best, and how often it showed.
#[derive(Serialize)]
pub struct FindingGroup<'a> {
    #[serde(flatten)]
    pub finding: &'a Finding,
    /// Such as "7 of 40 schedules on rigged-1, and also on tie".
    pub seen: String,
    /// False if it shows only in native runs that cross-check the schedules, and so costs nothing.
    pub charged: bool,
    pub replay: Option<&'a str>,
    #[serde(skip)]
    pub run: &'a Run,
}

/// The mistakes in the runs whose decks are not `hidden`: charged errors first, in the order found.
pub fn of<'a>(result: &'a StudentResult, hidden: &BTreeSet<String>) -> Vec<FindingGroup<'a>> {
    let runs: Vec<&Run> = result.runs.iter().filter(|run| !hidden.contains(&run.deck)).collect();
    let mut groups: Vec<(_, Vec<(&Run, &Finding)>)> = Vec::new();
    for &run in &runs {
        for finding in &run.verdict.findings {
            let kind = finding.identity();
            match groups.iter_mut().find(|(other, _)| *other == kind) {
                Some((_, group)) => group.push((run, finding)),
                None => groups.push((kind, vec![(run, finding)])),
            }
        }
    }
    let mistake = |(_, mut group): (_, Vec<(&'a Run, &'a Finding)>)| {
        let charged = group.iter().any(|(run, _)| run.counts);
        group.retain(|(run, _)| run.counts == charged);
        let &(run, finding) = group.iter().min_by_key(|(run, finding)| {
            (
                finding.steps.is_empty(),
                finding.labels.is_empty(),
                run.replay.is_none(),
                run.picture.is_none(),
            )
        })?;
        let replay =
            run.replay.as_deref().filter(|_| finding.is_error() || finding.check != Check::Format);
        Some(FindingGroup {
            finding,
            seen: seen(run, &group, &runs, marks::inputs(result)),
            charged,
            replay,
            run,
        })
    };
    let mut mistakes: Vec<FindingGroup<'a>> = groups.into_iter().filter_map(mistake).collect();
    mistakes.sort_by_key(|mistake| (!mistake.finding.is_error(), !mistake.charged));
    mistakes
}

fn seen(shown: &Run, group: &[(&Run, &Finding)], runs: &[&Run], inputs: &str) -> String {
    let mut others: Vec<&str> =
        group.iter().map(|(run, _)| run.deck.as_str()).filter(|&deck| deck != shown.deck).collect();
    let mut listed = BTreeSet::new();
    others.retain(|&deck| listed.insert(deck));
    let schedules = |runs: &mut dyn Iterator<Item = &Run>| {
        runs.filter(|run| run.deck == shown.deck)
            .filter_map(|run| run.schedule)
            .collect::<BTreeSet<u64>>()
            .len()
    };
    let here = match (shown.schedule, shown.ending) {
        (Some(_), _) => {
            let (showing, all) = (
                schedules(&mut group.iter().map(|&(run, _)| run)),
                schedules(&mut runs.iter().copied()),
            );
            format!("{showing} of {} on {}", text::count(all, "schedule"), shown.deck)
        }
        (None, Some(_)) if shown.counts => format!("a run on {}", shown.deck),
        (None, Some(_)) => format!("a native run on {}", shown.deck),
        (None, None) => format!("the game on {}", shown.deck),
    };
    match others.len() {
        0 => here,
        1..=4 => format!("{here}, and also on {}", text::list(others)),
        more => format!("{here}, and also on {more} other {inputs}"),
    }
}

/// The checks that fail on hidden decks and on no other.
pub fn hidden_failures(result: &StudentResult, hidden: &BTreeSet<String>) -> BTreeSet<Check> {
    let failures = |on_hidden: bool| -> BTreeSet<Check> {
        let runs =
            result.runs.iter().filter(|run| run.counts && hidden.contains(&run.deck) == on_hidden);
        runs.flat_map(|run| &run.verdict.findings)
            .filter(|finding| finding.is_error())
            .map(|finding| finding.check)
            .collect()
    };
    &failures(true) - &failures(false)
}
