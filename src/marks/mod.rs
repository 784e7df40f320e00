//! Works out marks from the stored results, the rubric and the instructor's entries. It runs
//! nothing, so it is quick enough to repeat after any change to the rubric.
//!
//! | Part | Job |
//! |---|---|
//! | `mistakes`, `fold` | which findings are one mistake, and how each check stands over all the runs |
//! | `standing`, `line` | the points of each check, and of each line of the rubric |
//! | `shown` | what of all this a student may see |
//! | `entries`, `manual`, `overrides`, `addressee` | what people have entered in the output folder |
//! | `team`, `annotation` | what several markers' rows come to, and their comments on source |
//! | `disguise` | a student's results without their name |
//! | `lateness`, `total` | the late penalty, and the whole mark |
//! | `review`, `twins` | why a person should review the work |

mod addressee;
mod annotation;
mod disguise;
mod entries;
mod fold;
mod lateness;
mod line;
mod manual;
mod mistakes;
mod overrides;
mod review;
mod shown;
mod standing;
mod team;
mod total;
mod twins;

#[cfg(test)]
mod tests;

use serde::Serialize;

pub use entries::Entries;
pub use fold::{Conclusion, Fold};
pub use line::LineMark;
pub use mistakes::{Charge, Mistake};
pub use overrides::Override;
pub use shown::Shown;
pub use standing::{CheckMark, Standing, inputs};
pub use team::{Opinion, deal};

use self::lateness::{Lateness, Timing};
use self::standing::Tally;
use self::team::Judgement;
use crate::assignment::{Points, Scheme};
use crate::finding::{Check, Label, Status, StudentResult};
use crate::grade::Record;
use crate::submission::Identity;
use crate::util::text::InputError;

/// One student's marks, for the staff. Students get a [`Shown`].
#[derive(Clone, Debug, Serialize)]
pub struct Marked {
    #[serde(flatten)]
    pub student: Identity,
    /// The other ids under which entries for them are read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// A digest of the files that were handed in.
    pub work: Option<String>,
    /// The points earned so far.
    pub score: Points,
    pub max_score: Points,
    /// Whether any points are undecided.
    pub provisional: bool,
    pub undecided: Points,
    pub marks: Vec<LineMark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    /// Points that a person added or took off, and what they wrote to the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub source_comments: Vec<Label>,
    /// The row of each marker whose sheet has one for them, and the columns in which those differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<Opinion>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disputed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lateness: Option<Lateness>,
    /// Whether every lost point is undecided, those of failed checks too.
    #[serde(skip)]
    pub doubts_losses: bool,
    /// Whether the mark waits for word of when the work came.
    #[serde(skip)]
    pub is_undated: bool,
    /// Whether the work has changed since a person entered marks for it.
    #[serde(skip)]
    pub is_stale: bool,
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
    #[serde(flatten)]
    pub result: StudentResult,
}

impl Marked {
    /// While marking is anonymous, nothing in the marks says whose they are.
    pub fn new(mut record: Record, scheme: &Scheme, entries: &Entries) -> Result<Self, InputError> {
        let Some(disguise) = entries.disguise(&record.student) else {
            return Self::by_name(record, scheme, entries);
        };
        let unreadable = |error| InputError::of(&disguise.pseudonym, error);
        record.result = disguise.result(&record.result).map_err(unreadable)?;
        let mut marked = Self::by_name(record, scheme, entries)?;
        (marked.student, marked.aliases) = (disguise.identity(&marked.student), Vec::new());
        let quoted = marked.source_comments.iter_mut().flat_map(|it| [&mut it.file, &mut it.text]);
        marked.result.review.iter_mut().chain(quoted).for_each(|it| *it = disguise.text(it));
        Ok(marked)
    }

    /// The marks for work of nobody's, about which nobody has entered anything.
    pub fn alone(result: StudentResult, scheme: &Scheme) -> Result<Self, InputError> {
        Self::by_name(Record::new(Identity::default(), None, result), scheme, &Entries::default())
    }

    fn by_name(record: Record, scheme: &Scheme, entries: &Entries) -> Result<Self, InputError> {
        let id = record.student.id.clone();
        let entry = entries.manual.of(&id).cloned().unwrap_or_default();
        let tally = Tally::new(&record.result, &scheme.rubric);

        let mut overrides = Vec::new();
        let mut override_of = |check: Option<Check>, was: Points, max: Points| {
            let set = entries.overrides.of(&id, check, was, max)?;
            overrides.extend(set.clone());
            Ok::<_, InputError>(set)
        };
        let mut marks = Vec::new();
        for line in &scheme.rubric.lines {
            let mut checks = Vec::new();
            for (&check, &max_score) in &line.points {
                let own = tally.mark(check, max_score);
                checks.push(override_of(Some(check), own.score, max_score)?.map_or(own, |set| {
                    let (result, why) = (Standing::Overridden, Some(set.reason));
                    CheckMark { check, result, score: set.score, max_score, why }
                }));
            }
            let mark = match line.manual {
                Some(max) => {
                    LineMark::by_a_person(&line.name, entry.judgement.score(&line.name), max)
                }
                None => LineMark::of_checks(&line.name, checks),
            };
            marks.push(LineMark {
                comment: entry.judgement.on_lines.get(&line.name).cloned(),
                ..mark
            });
        }

        let max_score = marks.iter().map(|line| line.max_score).sum();
        let mut total = total::total(&record, &marks, scheme.deadline.as_ref(), entries, &entry);
        let late = match total.timing {
            Timing::Unknown => record.student.late,
            Timing::OnTime => Some(false),
            Timing::Late(_) => Some(true),
        };
        let Judgement { mut adjustment, comment, settled, .. } = entry.judgement;
        let mut lateness = if let Timing::Late(it) = total.timing { Some(it) } else { None };
        let checks: Vec<&CheckMark> = marks.iter().flat_map(|line| &line.checks).collect();
        let mistakes = tally.mistakes(checks.iter().copied());
        let mut review =
            if settled { Vec::new() } else { review::reasons(&record.result, &checks, &mistakes) };
        total.review.retain(|reason| !review.iter().any(|told| told.ends_with(reason)));
        review.append(&mut total.review);
        let twins =
            entries.twins.get(&id).filter(|_| !settled && record.result.status != Status::NoWork);
        review
            .extend(twins.map(|it| format!("the work is byte for byte the same as that of {it}")));
        let (mut disputed, mut is_settled) = (entry.disputed, settled);
        // A person who has set the whole mark has looked, and has the last word.
        if let Some(set) = override_of(None, total.score, max_score)? {
            (total.score, total.undecided) = (set.score, Points::ZERO);
            (review, adjustment, lateness) = (Vec::new(), None, None);
            (disputed, is_settled) = (Vec::new(), true);
        }
        let checks = marks.iter_mut().flat_map(|line| &mut line.checks);
        let open = checks.filter(|it| it.result == Standing::Undecided);
        open.filter(|_| is_settled && entries.doubts(&record).is_empty())
            .for_each(|it| it.result = Standing::Settled);
        let is_stale = entries.are_stale(&record);
        for doubt in entries.doubts(&record) {
            total.undecided = max_score;
            review.push(doubt);
        }
        let aliases = entries.memo.aliases_of(&id).iter().map(|it| it.id.clone());
        Ok(Self {
            is_undated: total.is_undated && total.undecided > Points::ZERO,
            is_stale,
            doubts_losses: total.doubts_losses && total.undecided > Points::ZERO,
            student: Identity { late, submitted: entries.time_of(&record), ..record.student },
            aliases: aliases.filter(|it| *it != id).collect(),
            work: record.work,
            source_comments: entries.annotations.get(&id).cloned().unwrap_or_default(),
            markers: entry.opinions,
            disputed,
            score: total.score,
            max_score,
            provisional: total.undecided > Points::ZERO,
            undecided: total.undecided,
            marks,
            overrides,
            adjustment,
            comment,
            lateness,
            mistakes,
            result: StudentResult { review, ..record.result },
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
        let has_errors = self.mistakes.iter().any(|it| matches!(it.charge, Charge::Under(_)));
        self.result.status == Status::Graded && !self.provisional && !has_errors
    }
}
