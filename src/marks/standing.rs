//! How one check stands over all of a student's runs, and what it earns.

use std::collections::BTreeMap;

use serde::Serialize;

use super::excuses::{Disputes, is_of_the_ending};
use crate::assignment::Points;
use crate::finding::{Check, Doubt, Evidence, Gap, Run, Status, StudentResult};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// Runs exercised it, and none failed it.
    Passed,
    /// It has an error of its own.
    Failed,
    /// The student's own fault kept it from being made on some deck.
    Blocked,
    /// Work of this kind cannot show it, so it is in neither sum.
    #[serde(rename = "left-out")]
    NotApplicable,
    /// We could not tell. It earns nothing yet, and makes the mark provisional.
    Undecided,
    /// A person has set its score, whatever its standing was.
    Overridden,
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckMark {
    pub check: Check,
    pub result: Standing,
    pub score: Points,
    pub max_score: Points,
    /// What lies behind a result other than `passed`. It names no deck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// What one run shows about a check. A deck takes whichever of its runs' values comes last here,
/// so one schedule that hangs does not block a check that the other schedules made.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Showing {
    /// This deck could not decide the check for any program.
    Excused(String),
    /// We could not finish the run, or read it.
    Unknown(String),
    Blocked(String),
    /// The student handed in no game, and could gain by leaving out those that fail.
    Missing(String),
    Passed,
    Failed,
}

/// The student's excused result, and how the rubric treats a failure.
pub struct Tally<'a> {
    pub result: &'a StudentResult,
    pub disputes: &'a Disputes,
    pub per_deck: bool,
}

impl Tally<'_> {
    /// The mark for a check that is worth `points`.
    pub fn mark(&self, check: Check, points: Points) -> CheckMark {
        let (result, score, why) = self.standing(check, points);
        let max_score = if result == Standing::NotApplicable { Points::ZERO } else { points };
        CheckMark { check, result, score, max_score, why }
    }

    fn standing(&self, check: Check, points: Points) -> (Standing, Points, Option<String>) {
        let nothing = |standing, why: &str| (standing, Points::ZERO, Some(why.to_owned()));
        let needs = check.row().needs;
        match self.result.status {
            _ if !self.result.evidence.contains(&needs) => {
                return nothing(Standing::NotApplicable, needs.lack());
            }
            Status::NoBuild => {
                return nothing(Standing::Blocked, "not checked, as the work does not build");
            }
            Status::NoWork => {
                return nothing(Standing::Blocked, "not checked, as there is no work to grade");
            }
            Status::GraderError => {
                return nothing(Standing::Undecided, "cardring could not grade this work");
            }
            Status::Graded => {}
        }
        let decks = self.decks(check);
        let count =
            |wanted: fn(&Showing) -> bool| decks.iter().filter(|it| wanted(it)).count() as u64;
        let all = count(|it| !matches!(it, Showing::Excused(_)));
        let (passed, failed) =
            (count(|it| *it == Showing::Passed), count(|it| *it == Showing::Failed));
        let blocked = count(|it| matches!(it, Showing::Blocked(_) | Showing::Missing(_)));
        let noun = if needs == Evidence::BadInput { "trials" } else { inputs(self.result) };
        let on = |n: u64| if all == 1 { String::new() } else { format!(" on {n} of {all} {noun}") };
        let share = points.share(passed, all);
        let is_half_or_more = |part: u64| part > 0 && 2 * part >= all;

        if failed > 0 {
            let score = if self.per_deck { share } else { Points::ZERO };
            return (Standing::Failed, score, Some(format!("failed{}", on(failed))));
        }
        if let Some(why) = self.withheld(check) {
            return nothing(Standing::Undecided, &why);
        }
        // The check is decided if it passed on half of the decks, or if the student's own faults
        // blocked so many that the undecided decks could not bring it up to half.
        let is_decided = is_half_or_more(passed) || blocked > 0 && !is_half_or_more(all - blocked);
        match decks.iter().filter(|&it| *it != Showing::Passed).max() {
            Some(worst @ (Showing::Blocked(why) | Showing::Missing(why))) if is_decided => {
                let is_whole = is_half_or_more(passed) && matches!(worst, Showing::Blocked(_));
                let score = if is_whole && !self.per_deck { points } else { share };
                (Standing::Blocked, score, Some(format!("not checked{}, as {why}", on(blocked))))
            }
            _ if is_decided => (Standing::Passed, points, None),
            _ => {
                let why = decks.iter().find_map(|it| match it {
                    Showing::Unknown(why) | Showing::Excused(why) => Some(why.as_str()),
                    _ => None,
                });
                nothing(Standing::Undecided, why.unwrap_or("no run tested it"))
            }
        }
    }

    /// Why a check that has not failed cannot pass, whatever the runs show.
    fn withheld(&self, check: Check) -> Option<String> {
        let row = check.row();
        match &self.result.gap {
            Some(gap @ Gap::NotStarted(_)) if row.needs != Evidence::RiggedDeck => {
                Some(gap.to_string())
            }
            Some(gap @ Gap::Unscheduled(_)) if row.racy => Some(gap.to_string()),
            _ => self.disputes.get(&check).cloned(),
        }
    }

    /// What each deck that bears on `check` says of it.
    fn decks(&self, check: Check) -> Vec<Showing> {
        let mut decks: BTreeMap<&str, Option<Showing>> = BTreeMap::new();
        for run in self.result.runs.iter().filter(|run| run.counts) {
            let best = decks.entry(&run.deck).or_default();
            *best = best.take().max(showing(run, check));
        }
        decks.into_values().flatten().collect()
    }
}

/// What messages call the inputs that the work was tried on.
pub fn inputs(result: &StudentResult) -> &'static str {
    if result.evidence.contains(&Evidence::Transcript) { "decks" } else { "cases" }
}

fn showing(run: &Run, check: Check) -> Option<Showing> {
    let verdict = &run.verdict;
    let blocked = verdict.blocked.iter().find(|blocked| blocked.checks.contains(&check));
    let is_checked = verdict.checked.contains(&check);
    let is_cut_short = blocked.is_some() || is_checked && is_of_the_ending(check);
    match (run.doubt, blocked) {
        _ if verdict.fails(check) => Some(Showing::Failed),
        _ if run.undecided.contains_key(&check) => {
            Some(Showing::Unknown(run.undecided[&check].clone()))
        }
        (Some(doubt @ Doubt::EndlessDeck), _) if is_cut_short => {
            Some(Showing::Excused(doubt.to_string()))
        }
        (Some(doubt), _) if is_cut_short => Some(Showing::Unknown(doubt.to_string())),
        _ if is_checked => Some(Showing::Passed),
        // An error that asks for a person is one of output that we could not read.
        (_, Some(blocked)) if verdict.errors().any(|it| it.review) => {
            Some(Showing::Unknown(blocked.why.clone()))
        }
        (_, Some(blocked)) if run.ending.is_none() && verdict.checked.len() <= 1 => {
            Some(Showing::Missing(blocked.why.clone()))
        }
        (_, blocked) => blocked.map(|it| Showing::Blocked(it.why.clone())),
    }
}
