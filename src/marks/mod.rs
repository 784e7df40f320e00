//! From an outcome to marks. Pure, and quick enough to repeat after any change to the rubric.

mod overrides;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::assignment::{Assignment, Points, Rubric};
use crate::finding::{Check, Finding};
use crate::games::ring::judge::CHECKS;
use crate::grade::{Identity, Outcome, Record, Run, Status};
use crate::text::InputError;
pub use overrides::{Override, Overrides};

/// The part of an assignment that can change without anything being run again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheme {
    pub title: String,
    pub rubric: Rubric,
    /// The decks whose games are left out of students' feedback.
    pub hidden: BTreeSet<String>,
}

impl Scheme {
    pub fn of(assignment: &Assignment) -> Self {
        let hidden = assignment.fixtures().iter().filter(|fixture| fixture.hidden);
        Self {
            title: assignment.title.clone(),
            rubric: assignment.rubric.clone(),
            hidden: hidden.map(|fixture| fixture.name.clone()).collect(),
        }
    }
}

/// One student's marks, as in `results.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Marked {
    #[serde(flatten)]
    pub student: Identity,
    pub score: Points,
    pub max_score: Points,
    pub marks: Vec<LineMark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The marks for one line of the rubric.
#[derive(Clone, Debug, Serialize)]
pub struct LineMark {
    pub name: String,
    pub score: Points,
    pub max_score: Points,
    pub checks: Vec<CheckMark>,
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

/// How a check stands over all of a student's runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Passed,
    Failed,
    /// It failed nowhere, but the student's own fault kept it from being made on some deck.
    Blocked,
    /// It does not apply, or we did not run it, so it is left out of the sum.
    LeftOut,
    Overridden,
}

impl Marked {
    pub fn new(record: Record, rubric: &Rubric, overrides: &Overrides) -> Result<Self, InputError> {
        let Record { student, mut outcome, .. } = record;
        let mut marks = Vec::new();
        for line in &rubric.lines {
            let mark = |(&check, &points): (&Check, &Points)| {
                let mark = mark_check(&outcome, check, points, rubric.per_deck);
                Ok(match overrides.of(&student.id, Some(check), points)? {
                    Some(set) => CheckMark {
                        result: Standing::Overridden,
                        score: set.score,
                        max_score: points,
                        why: Some(set.reason.clone()),
                        check,
                    },
                    None => mark,
                })
            };
            let checks: Vec<CheckMark> =
                line.points.iter().map(mark).collect::<Result<_, InputError>>()?;
            let (score, max_score) = (
                checks.iter().map(|mark| mark.score).sum(),
                checks.iter().map(|mark| mark.max_score).sum(),
            );
            marks.push(LineMark { name: line.name.clone(), score, max_score, checks });
        }
        let max_score = marks.iter().map(|line| line.max_score).sum();
        let total = overrides.of(&student.id, None, max_score)?;
        let score =
            total.map_or_else(|| marks.iter().map(|line| line.score).sum(), |set| set.score);
        // A person who has set the whole mark has looked.
        outcome.review =
            if total.is_some() { Vec::new() } else { reasons_to_look(&outcome, &marks) };
        Ok(Self {
            overrides: overrides.all_of(&student.id),
            student,
            score,
            max_score,
            marks,
            outcome,
        })
    }

    /// The mark on a scale that runs to `top`. Work that we failed to grade has none.
    pub fn out_of(&self, top: Points) -> Option<Points> {
        let graded = self.outcome.status != Status::GraderError && self.max_score > Points::ZERO;
        (self.total_override().is_some() || graded).then(|| self.score.rescale(self.max_score, top))
    }

    /// The override of the whole score. With one, the lines need not add up to the score.
    pub fn total_override(&self) -> Option<&Override> {
        self.overrides.iter().find(|set| set.check.is_none())
    }

    pub fn checks(&self) -> impl Iterator<Item = &CheckMark> {
        self.marks.iter().flat_map(|line| &line.checks)
    }

    pub fn failed(&self) -> impl Iterator<Item = Check> {
        self.checks().filter(|mark| mark.result == Standing::Failed).map(|mark| mark.check)
    }
}

fn fails(run: &Run, check: Check) -> bool {
    run.verdict.findings.iter().any(|finding| finding.check == check && finding.is_error())
}

fn mark_check(outcome: &Outcome, check: Check, points: Points, per_deck: bool) -> CheckMark {
    let mark = |result, score, why: Option<String>| {
        let max_score = if result == Standing::LeftOut { Points::ZERO } else { points };
        CheckMark { check, result, score, max_score, why }
    };
    let unreached = match outcome.status {
        _ if check == Check::RiggedDeck => None,
        Status::Graded => None,
        Status::NoBuild => Some("the work does not build"),
        Status::NoWork => Some("there is no work to grade"),
        Status::GraderError => Some("cardring could not grade this work"),
    };
    if let Some(why) = unreached {
        return mark(Standing::Blocked, Points::ZERO, Some(format!("not checked, as {why}")));
    }
    // One schedule that hangs does not block a check that the deck's other schedules made.
    let mut decks: BTreeMap<&str, Standing> = BTreeMap::new();
    let mut blocker = None;
    for run in outcome.runs.iter().filter(|run| run.counts) {
        let blocked = run.verdict.blocked.iter().find(|blocked| blocked.checks.contains(&check));
        if fails(run, check) {
            decks.insert(&run.deck, Standing::Failed);
        } else if run.verdict.checked.contains(&check)
            && decks.get(run.deck.as_str()) != Some(&Standing::Failed)
        {
            decks.insert(&run.deck, Standing::Passed);
        } else if let Some(blocked) = blocked {
            decks.entry(&run.deck).or_insert(Standing::Blocked);
            blocker = blocker.or(Some(&blocked.why));
        }
    }
    let with =
        |standing: Standing| decks.values().filter(|&&other| other == standing).count() as u64;
    let (all, failed, blocked) =
        (decks.len() as u64, with(Standing::Failed), with(Standing::Blocked));
    let share = points.share(with(Standing::Passed), all);
    let of_games = CHECKS.contains(&check)
        || [Check::Finishes, Check::Threads, Check::DataRace].contains(&check);
    let some = |n: u64| match all {
        1 => String::new(),
        _ => format!(" on {n} of {all} {}", if of_games { "decks" } else { "trials" }),
    };
    match blocker {
        _ if all == 0 => {
            mark(Standing::LeftOut, Points::ZERO, Some(left_out(outcome, check).to_owned()))
        }
        _ if failed > 0 => mark(
            Standing::Failed,
            if per_deck { share } else { Points::ZERO },
            Some(format!("failed{}", some(failed))),
        ),
        Some(why) if blocked > 0 => {
            mark(Standing::Blocked, share, Some(format!("not checked{}, as {why}", some(blocked))))
        }
        _ => mark(Standing::Passed, points, None),
    }
}

fn left_out(outcome: &Outcome, check: Check) -> &'static str {
    match check {
        Check::RiggedDeck => "no rigged deck was handed in with a game",
        _ if !outcome.runs.is_empty() && outcome.runs.iter().all(|run| run.ending.is_none()) => {
            "output files cannot show this"
        }
        Check::Threads | Check::DataRace => "only scheduled runs can show this",
        _ => "this was not run",
    }
}

/// Why a person should look at this work before its mark is given out.
fn reasons_to_look(outcome: &Outcome, marks: &[LineMark]) -> Vec<String> {
    let standing = |check: Check| {
        marks
            .iter()
            .flat_map(|line| &line.checks)
            .find(|mark| mark.check == check)
            .map(|mark| mark.result)
    };
    let mut reasons = outcome.review.clone();
    if outcome.status != Status::Graded {
        let first_line = outcome.problem.as_deref().and_then(|problem| problem.lines().next());
        reasons.insert(0, format!("{}: {}", outcome.status, first_line.unwrap_or_default()));
    }
    let mut seen = BTreeSet::new();
    for run in &outcome.runs {
        let open = |finding: &&Finding| standing(finding.check) != Some(Standing::Overridden);
        for finding in run.verdict.findings.iter().filter(open) {
            let uncharged = !run.counts
                && finding.is_error()
                && standing(finding.check) != Some(Standing::Failed);
            if (finding.review || uncharged) && seen.insert(finding.check) {
                let only =
                    if uncharged && !finding.review { "only a native run shows that " } else { "" };
                reasons.push(format!(
                    "{only}{} ({}, on {})",
                    finding.message, finding.check, run.deck
                ));
            }
        }
    }
    reasons
}
