//! Why a person should look at some work before its mark is given out.

use std::collections::{BTreeMap, BTreeSet};

use super::standing::{CheckMark, Standing};
use crate::finding::{Check, Status, StudentResult};
use crate::util::text;

pub fn reasons(result: &StudentResult, marks: &[&CheckMark]) -> Vec<String> {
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

    // A person has nothing to add to a check that has failed anyway, or that they have set.
    let standing = |check| marks.iter().find(|mark| mark.check == check).map(|mark| mark.result);
    let mut seen = BTreeSet::new();
    for run in &result.runs {
        for finding in &run.verdict.findings {
            let is_open = match standing(finding.check) {
                Some(Standing::Overridden) => false,
                Some(Standing::Failed) => finding.review && finding.is_error(),
                _ => finding.review || finding.is_error() && !run.counts,
            };
            if is_open && seen.insert(finding.check) {
                let only = if run.counts { "" } else { "only a native run shows that " };
                reasons.push(format!(
                    "{only}{} ({}, on {})",
                    finding.message, finding.check, run.deck
                ));
            }
        }
    }
    reasons
}
