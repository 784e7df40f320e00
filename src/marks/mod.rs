//! From stored facts, the rubric and the instructor's entries to marks. It is pure, and quick enough
//! to repeat after any change to the rubric.
//!
//! This is the one place that excuses, folds or withholds. `excuses` settles what each finding may
//! be charged for, `standing` gives each check its standing and points, and `review` says what is
//! left for a person.

mod excuses;
mod overrides;
mod review;
mod standing;

#[cfg(test)]
mod tests;

use serde::Serialize;

pub use excuses::apply_to_run as excuse_run;
pub use overrides::{Override, Overrides};
pub use standing::{CheckMark, Standing};

use self::standing::Tally;
use crate::assignment::{Points, Rubric};
use crate::finding::Check;
use crate::grade::Record;
use crate::identity::Identity;
use crate::result::{Status, StudentResult};
use crate::text::InputError;

/// One student's marks, as in `results.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Marked {
    #[serde(flatten)]
    pub student: Identity,
    /// The points earned so far.
    pub score: Points,
    pub max_score: Points,
    /// Whether any points are undecided.
    pub provisional: bool,
    pub undecided: Points,
    pub marks: Vec<LineMark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    /// The runs, with their findings as the student is told them.
    #[serde(flatten)]
    pub result: StudentResult,
}

/// The marks for one line of the rubric.
#[derive(Clone, Debug, Serialize)]
pub struct LineMark {
    pub name: String,
    pub score: Points,
    pub max_score: Points,
    pub checks: Vec<CheckMark>,
}

impl Marked {
    pub fn new(record: Record, rubric: &Rubric, overrides: &Overrides) -> Result<Self, InputError> {
        let Record { student, mut result, .. } = record;
        let disputes = excuses::apply(&mut result);
        let tally = Tally { result: &result, disputes: &disputes, per_deck: rubric.per_deck };
        let mark = |(&check, &points): (&Check, &Points)| {
            let set = overrides.of(&student.id, Some(check), points)?;
            Ok(set.map_or_else(
                || tally.mark(check, points),
                |set| CheckMark {
                    check,
                    result: Standing::Overridden,
                    score: set.score,
                    max_score: points,
                    why: Some(set.reason.clone()),
                },
            ))
        };
        let mut marks = Vec::new();
        for line in &rubric.lines {
            let checks: Vec<_> = line.points.iter().map(mark).collect::<Result<_, InputError>>()?;
            let score = checks.iter().map(|mark| mark.score).sum();
            let max_score = checks.iter().map(|mark| mark.max_score).sum();
            marks.push(LineMark { name: line.name.clone(), score, max_score, checks });
        }
        let checks: Vec<&CheckMark> = marks.iter().flat_map(|line| &line.checks).collect();
        let max_score = checks.iter().map(|mark| mark.max_score).sum();
        let (score, undecided, review) = match overrides.of(&student.id, None, max_score)? {
            // A person who has set the whole mark has looked, and has settled it.
            Some(total) => (total.score, Points::ZERO, Vec::new()),
            None => {
                let open = checks.iter().filter(|mark| mark.result == Standing::Undecided);
                let score = checks.iter().map(|mark| mark.score).sum();
                (score, open.map(|mark| mark.max_score).sum(), review::reasons(&result, &checks))
            }
        };
        Ok(Self {
            overrides: overrides.all_of(&student.id),
            student,
            score,
            max_score,
            provisional: undecided > Points::ZERO,
            undecided,
            marks,
            result: StudentResult { review, ..result },
        })
    }

    /// The points so far, on a scale that runs to `top`. Work that we failed to grade has none.
    pub fn out_of(&self, top: Points) -> Option<Points> {
        let graded = self.result.status != Status::GraderError && self.max_score > Points::ZERO;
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

    /// Whether the work was graded in full, and has no error.
    pub fn passes(&self) -> bool {
        let has_errors = self.result.findings().any(|finding| finding.is_error());
        self.result.status == Status::Graded && !self.provisional && !has_errors
    }
}
