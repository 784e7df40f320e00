//! What a student may be shown: their marks, told only from the runs that are not hidden.

use std::collections::BTreeSet;

use super::Marked;
use super::mistakes::{Charge, Mistake};
use super::standing::{Standing, Tally, inputs};
use crate::assignment::Scheme;
use crate::finding::{Check, Run};

/// A [`Marked`] with the same points, whose every word comes from the student's own work and from
/// the cases that they may see. All that is written for a student is made from one of these.
#[derive(Debug, derive_more::Deref)]
pub struct Shown {
    #[deref]
    marked: Marked,
    hidden_failures: BTreeSet<Check>,
}

impl Shown {
    pub fn new(whole: &Marked, scheme: &Scheme) -> Self {
        let is_open = |run: &Run| match &run.case {
            Some(case) => !run.was_hidden && !scheme.hidden.contains(case),
            None => !run.was_hidden && scheme.hidden.is_empty(),
        };
        let mut marked = whole.clone();
        marked.result.runs.retain(is_open);
        (marked.result.review, marked.markers) = Default::default();
        let tally = Tally::new(&marked.result, &scheme.rubric);

        for mark in marked.marks.iter_mut().flat_map(|line| &mut line.checks) {
            // The reasons for these may quote a run.
            if matches!(mark.result, Standing::Blocked | Standing::Undecided | Standing::Settled) {
                let open = tally.mark(mark.check, mark.max_score);
                let hidden = format!("the reason lies in the hidden {}", inputs(&marked.result));
                let is_alike =
                    (open.result == Standing::Blocked) == (mark.result == Standing::Blocked);
                let is_open = matches!(open.result, Standing::Blocked | Standing::Undecided);
                mark.why = if is_open && is_alike { open.why } else { Some(hidden) };
            }
        }
        marked.mistakes = tally.mistakes(marked.marks.iter().flat_map(|line| &line.checks));
        // A check that earns its points is not simply passed if a finding of it is shown.
        for mark in marked.marks.iter_mut().flat_map(|line| &mut line.checks) {
            let mut counted = marked.result.runs.iter().filter(|run| run.counts());
            let is_a_result = counted.any(|run| run.outcomes.fails(mark.check));
            let is_told = marked.mistakes.iter().any(|it| it.finding.check == mark.check);
            if mark.result == Standing::Passed && is_a_result {
                mark.why =
                    Some("not charged, as it fails only as a result of another mistake".into());
            } else if mark.result == Standing::Passed && is_told {
                mark.why = Some("passed, with a finding that costs nothing".into());
            }
        }
        let is_settled = !marked.provisional;
        marked.mistakes.iter_mut().for_each(|it| it.finding.review &= !is_settled);
        let charged = |marked: &Marked| -> BTreeSet<Check> {
            let under =
                |it: &Mistake| if let Charge::Under(it) = it.charge { Some(it) } else { None };
            marked.mistakes.iter().filter_map(under).collect()
        };
        Self { hidden_failures: &charged(whole) - &charged(&marked), marked }
    }

    /// The checks that only a hidden case fails.
    pub fn hidden_failures(&self) -> &BTreeSet<Check> {
        &self.hidden_failures
    }
}
