//! Why a person should look at some work before its mark is given out.

use std::collections::BTreeMap;

use super::mistakes::{Charge, Mistake};
use super::standing::{CheckMark, Standing, inputs};
use crate::assignment::Points;
use crate::finding::{Check, Ending, Status, StudentResult};
use crate::util::text;

pub fn reasons(result: &StudentResult, marks: &[&CheckMark], mistakes: &[Mistake]) -> Vec<String> {
    if result.status != Status::Graded {
        let first_line = result.problem.as_deref().and_then(|problem| problem.lines().next());
        let status = format!("{}: {}", result.status, first_line.unwrap_or_default());
        return [status].into_iter().chain(result.review.iter().cloned()).collect();
    }
    let mut undecided: BTreeMap<&str, Vec<Check>> = BTreeMap::new();
    for mark in marks.iter().filter(|mark| mark.result == Standing::Undecided) {
        undecided.entry(mark.why.as_deref().unwrap_or_default()).or_default().push(mark.check);
    }
    let undecided =
        undecided.iter().map(|(why, checks)| format!("{why} (undecided: {})", text::list(checks)));
    let mut reasons: Vec<String> = undecided.chain(result.review.iter().cloned()).collect();
    reasons.extend(few_endings(result));

    for Mistake { finding, run, charge, blocks, .. } in mistakes {
        let (message, check, run) = (&finding.message, finding.check, &result.runs[*run]);
        // A person has nothing to add to a check that has failed anyway, or that they have set.
        let is_open = match marks.iter().find(|mark| mark.check == check).map(|mark| mark.result) {
            Some(Standing::Overridden) => false,
            Some(Standing::Failed) => finding.review && matches!(charge, Charge::Under(_)),
            _ => finding.review || !run.counts(),
        };
        if *blocks > Points::ZERO {
            reasons
                .push(format!("{blocks} untested points hang on one fault: {message} ({check})"));
        } else if is_open {
            let only = if run.counts() { "" } else { "only a native run shows that " };
            reasons.push(format!("{only}{message} ({check}, on {})", run.name));
        }
    }
    reasons
}

/// A check passes on one run that could expose it. That says little of a program which plays on
/// without end wherever it is tried, but for a few inputs.
fn few_endings(result: &StudentResult) -> Option<String> {
    let mut endless: BTreeMap<&str, bool> = BTreeMap::new();
    for run in result.runs.iter().filter(|it| it.schedule().is_some()) {
        *endless.entry(&run.name).or_insert(true) &= run.ending == Some(Ending::Endless);
    }
    let (all, noun) = (endless.len(), inputs(result));
    let rest = endless.values().filter(|&&is_endless| !is_endless).count();
    (rest > 0 && 2 * rest < all).then(|| {
        format!("it ends on only {rest} of {all} {noun}, so what passed was little tested")
    })
}
