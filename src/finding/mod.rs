//! What is wrong with a piece of work, with its proof, as plain data. `report` draws it.

mod check;
mod result;

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::check::{Check, Evidence, OwnCheck};
pub use self::result::{Doubt, Ending, Gap, RareCondition, Run, Status, StudentResult};

/// Whether a finding fails its check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth mending, but the check passes.
    Warning,
    /// The check fails.
    Error,
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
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
    /// Whether it may be a mere consequence of another check's error in the same run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) symptom: bool,
    /// What tells this mistake from others of its check, where the message does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) kind: Option<String>,
    /// The mistake behind it, where that is one which shows under several checks. Errors that name
    /// the same one are charged once, even if they come from different runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mistake: Option<String>,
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
            symptom: false,
            kind: None,
            mistake: None,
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

    pub(crate) fn kind(mut self, kind: impl Into<String>) -> Self {
        self.kind = Some(kind.into());
        self
    }

    /// A key that is equal for two findings when they report the same mistake.
    pub(crate) fn identity(&self) -> (Check, Severity, String) {
        let kind = match &self.kind {
            Some(kind) => kind.clone(),
            None if self.is_error() && !self.check.row().several => String::new(),
            None => self.message.chars().filter(|c| c.is_alphabetic()).collect(),
        };
        (self.check, self.severity, kind)
    }

    /// Whether `other`, from the same run, is only what this error led to.
    pub(crate) fn accounts_for(&self, other: &Self) -> bool {
        other.symptom && self.is_error() && self.check.row().causes.contains(&other.check)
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
}

/// Checks that could not be made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blocked {
    /// The checks, which this game neither passes nor fails.
    pub checks: BTreeSet<Check>,
    /// The student's fault that stood in the way.
    pub why: String,
}

/// All that was found in one game or run.
///
/// A check that is in neither `checked` nor `blocked` was not exercised by this game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of the one player who rightly claimed the win.
    pub winner: Option<usize>,
    /// Root cause first.
    pub findings: Vec<Finding>,
    /// The checks that were made, whether they passed or not.
    pub checked: BTreeSet<Check>,
    /// The checks that a fault kept from being made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<Blocked>,
}

impl Verdict {
    /// Whether no finding is an error.
    pub fn passes(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    pub(crate) fn fails(&self, check: Check) -> bool {
        self.errors().any(|finding| finding.check == check)
    }

    /// Records that `check` was made, and what it found.
    pub(crate) fn record(&mut self, check: Check, found: impl IntoIterator<Item = Finding>) {
        self.checked.insert(check);
        self.findings.extend(found);
    }

    /// Records that the student's own fault kept `checks` from being made. One that has already
    /// failed, or is already blocked, stays as it is.
    pub(crate) fn block(&mut self, checks: impl IntoIterator<Item = Check>, why: impl Display) {
        let settled = |check: &Check| {
            self.fails(*check) || self.blocked.iter().any(|blocked| blocked.checks.contains(check))
        };
        let checks: BTreeSet<Check> = checks.into_iter().filter(|check| !settled(check)).collect();
        if !checks.is_empty() {
            self.checked.retain(|check| !checks.contains(check));
            self.blocked.push(Blocked { checks, why: why.to_string() });
        }
    }
}
