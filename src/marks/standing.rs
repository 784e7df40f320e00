//! What each check of the rubric earns, and so what each mistake costs.

use serde::Serialize;

use super::fold::{Conclusion, Fold};
use super::mistakes::{Charge, Mistake};
use crate::assignment::{Points, Rubric};
use crate::finding::{Check, Evidence, Status, StudentResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// A run that could expose it passed, and no run failed it or looked like failing it.
    Passed,
    /// It has an error of its own.
    Failed,
    /// The student's own fault stopped every run that could have exposed it.
    Blocked,
    /// Work of this kind cannot show it, so it is in neither sum.
    #[serde(rename = "left-out")]
    NotApplicable,
    /// We could not tell. It earns nothing yet, and makes the mark provisional.
    Undecided,
    /// It was undecided, and a person has made the mark final without its points.
    Settled,
    /// A person has set its score, whatever its standing was.
    Overridden,
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckMark {
    pub check: Check,
    pub result: Standing,
    pub score: Points,
    pub max_score: Points,
    /// What lies behind a result other than `passed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// A student's runs, folded, and the rubric that prices them.
pub struct Tally<'a> {
    result: &'a StudentResult,
    per_deck: bool,
    fold: Fold<'a>,
}

impl<'a> Tally<'a> {
    pub fn new(result: &'a StudentResult, rubric: &Rubric) -> Self {
        let is_priced = |check: Check| {
            let mut points = rubric.lines.iter().filter_map(|line| line.points.get(&check));
            points.any(|&points| points > Points::ZERO)
        };
        Self { result, per_deck: rubric.per_deck, fold: Fold::new(&result.runs, is_priced) }
    }

    /// The mark for a check that is worth `points`.
    pub fn mark(&self, check: Check, points: Points) -> CheckMark {
        let nothing = |result, why: &str| CheckMark {
            check,
            result,
            score: Points::ZERO,
            max_score: if result == Standing::NotApplicable { Points::ZERO } else { points },
            why: Some(why.to_owned()),
        };
        let blocked = |why: &str| nothing(Standing::Blocked, &format!("not checked, as {why}"));
        let needs = check.row().needs;
        match (self.result.status, self.fold.conclusion(check)) {
            _ if !self.result.evidence.contains(&needs) => {
                nothing(Standing::NotApplicable, needs.lack())
            }
            (Status::NoBuild, _) => blocked("the work does not build"),
            (Status::NoWork, _) => blocked("there is no work to grade"),
            (Status::GraderError, _) => {
                nothing(Standing::Undecided, "cardring could not grade this work")
            }
            (_, Conclusion::Passed) => {
                CheckMark { score: points, why: None, ..nothing(Standing::Passed, "") }
            }
            (_, Conclusion::Failed) => {
                // Scenarios are tried only until one fails, so the share that passes means nothing.
                let [failed, passed, all] =
                    if check == Check::Linearizable { [1, 0, 1] } else { self.fold.cases(check) };
                let noun = if needs == Evidence::BadInput { "trials" } else { inputs(self.result) };
                let on =
                    if all == 1 { String::new() } else { format!(" on {failed} of {all} {noun}") };
                let score = points.share(if self.per_deck { passed } else { 0 }, passed + failed);
                CheckMark { score, ..nothing(Standing::Failed, &format!("failed{on}")) }
            }
            (_, Conclusion::Blocked { mistake, why }) => {
                let fault = self.fold.mistakes[mistake].finding.check;
                blocked(&format!("{why}; see the error in `{fault}`"))
            }
            (_, open) => nothing(Standing::Undecided, open.doubt().unwrap_or_default()),
        }
    }

    /// The mistakes, each with the points that these `marks` lose by it.
    pub fn mistakes<'m>(self, marks: impl Iterator<Item = &'m CheckMark>) -> Vec<Mistake> {
        let mut mistakes = self.fold.mistakes.clone();
        for mark in marks {
            let lost = mark.max_score.less(mark.score);
            let charged = mistakes.iter_mut().filter(|it| it.charge == Charge::Under(mark.check));
            match (
                charged.min_by_key(|it| it.finding.check != mark.check),
                self.fold.conclusion(mark.check),
            ) {
                (Some(first), _) => first.cost = lost,
                (None, Conclusion::Blocked { mistake, .. }) if mark.result == Standing::Blocked => {
                    mistakes[mistake].blocks = mistakes[mistake].blocks + lost;
                }
                _ => {}
            }
        }
        mistakes
    }
}

/// What messages call the inputs that the work was tried on.
pub fn inputs(result: &StudentResult) -> &'static str {
    if result.evidence.contains(&Evidence::Transcript) { "decks" } else { "cases" }
}
