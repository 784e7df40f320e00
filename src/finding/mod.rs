//! What is wrong with a piece of work, with its proof, as plain data. Judges state it, `marks`
//! prices it, and `report` draws it.

mod cause;
mod check;
mod outcome;
mod result;
mod verdict;

use std::ops::Range;

use derive_more::Display;
use serde::{Deserialize, Serialize};

pub use self::cause::Cause;
pub use self::check::{Check, Evidence, OwnCheck};
pub use self::outcome::{Doubt, Outcome, Outcomes};
pub use self::result::{Ending, Origin, Picture, RareCondition, Run, Status, StudentResult};
pub use self::verdict::{Blocked, Verdict};

/// Whether a finding fails its check.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Severity {
    /// Worth mending, but the check passes.
    Warning,
    /// The check fails.
    Error,
}

/// One mistake: the few lines involved, why they conflict, and the likely cause.
///
/// It holds no path of the grading machine. Its text may be a student's, so whoever shows it must
/// escape it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The check that is broken.
    pub check: Check,
    /// Whether that fails the check.
    pub severity: Severity,
    /// The file at fault, within the student's work or output.
    pub file: Option<String>,
    /// The line at fault, from 1.
    pub line: Option<u32>,
    /// What is wrong, in one sentence without a full stop.
    pub message: String,
    /// The lines that prove it, the one at fault first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
    /// How the line at fault should read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// For a race, the few steps that lead to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) steps: Vec<Step>,
    /// Further facts, each of which may span lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The likely cause, and what to try.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// Whether a person should look, because we could not decide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub review: bool,
    /// What tells it from other mistakes, where its check and message do not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<Cause>,
    /// The earlier fault that it follows from in this run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) follows: Option<Cause>,
}

impl Finding {
    pub(crate) fn new(check: Check, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            check,
            severity,
            file: None,
            line: None,
            message: message.into(),
            labels: Vec::new(),
            expected: None,
            steps: Vec::new(),
            notes: Vec::new(),
            help: None,
            review: false,
            cause: None,
            follows: None,
        }
    }

    pub(crate) fn error(check: Check, message: impl Into<String>) -> Self {
        Self::new(check, Severity::Error, message)
    }

    pub(crate) fn warning(check: Check, message: impl Into<String>) -> Self {
        Self::new(check, Severity::Warning, message)
    }

    /// Points at a whole file.
    pub(crate) fn in_file(mut self, file: impl Into<String>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Adds a line to the proof. The first one is the line at fault.
    pub(crate) fn label(mut self, label: Label) -> Self {
        if self.labels.is_empty() {
            (self.file, self.line) = (Some(label.file.clone()), Some(label.line));
        }
        self.labels.push(label);
        self
    }

    pub(crate) fn labels(self, labels: impl IntoIterator<Item = Label>) -> Self {
        labels.into_iter().fold(self, Self::label)
    }

    pub(crate) fn expected(mut self, line: impl Into<String>) -> Self {
        self.expected = Some(line.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn for_review(mut self) -> Self {
        self.review = true;
        self
    }

    /// Names the kind of breach that this is, among those of its check.
    pub(crate) fn kind(self, kind: impl Into<String>) -> Self {
        let cause = Cause::Breach(self.check, kind.into());
        self.caused_by(cause)
    }

    pub(crate) fn caused_by(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    pub(crate) fn following(self, earlier: Cause) -> Self {
        Self { follows: Some(earlier), ..self }
    }

    /// The same finding, at no cost. It still reports the same thing as the error does.
    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, cause: Some(self.cause()), ..self }
    }

    /// Equal for two findings that report the same thing, whatever their numbers.
    pub(crate) fn cause(&self) -> Cause {
        match &self.cause {
            Some(cause) => cause.clone(),
            None if self.is_error() && !self.check.row().several => Cause::breach_of(self.check),
            None => Cause::Breach(self.check, self.message.matches(char::is_alphabetic).collect()),
        }
    }

    /// Whether `other` reports the same thing, under the same check and as gravely.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.check, self.severity) == (other.check, other.severity)
            && self.cause() == other.cause()
    }

    /// Whether this fails its check.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A line of a student's output or source, and its part in a proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// The file, within the student's work or output.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The line as written, or nothing if it is not at hand.
    pub text: String,
    /// The bytes of `text` to underline. Without them, all of it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Range<usize>>,
    /// What to see there.
    pub note: String,
    /// Which of the line's numbers to underline, once `text` has been fetched.
    #[serde(skip)]
    pub(crate) numbers: Range<usize>,
}

impl Label {
    pub(crate) fn new(file: impl Into<String>, line: u32, note: impl Into<String>) -> Self {
        let (file, note) = (file.into(), note.into());
        Self { file, line, text: String::new(), span: None, note, numbers: 0..0 }
    }

    pub(crate) fn quoting(mut self, text: &str) -> Self {
        self.text = crate::util::text::clip(text.trim_end(), 240).into_owned();
        self
    }
}

/// One thing that a thread did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub thread: String,
    /// A sentence that begins with the thread's name.
    pub what: String,
    /// Such as `Player.java:41`.
    pub place: Option<String>,
    /// The line there, if the source is at hand.
    pub source: Option<String>,
    /// Whether it is one of the two steps that get in each other's way.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conflicts: bool,
}

/// How one check comes to fail.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Counterexample {
    pub check: Check,
    /// How many delays the schedule forced, and how many of them the fault needs.
    pub forced: usize,
    pub needed: usize,
    pub steps: Vec<Step>,
    /// What is found in the run with only those delays. Its details may differ from the first.
    pub result: Finding,
}
