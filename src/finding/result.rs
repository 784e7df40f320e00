//! The facts about a student's work, before any marks: the part that is costly, and so is stored.
//!
//! Nothing here is excused, folded or withheld. `marks` does that, afresh each time.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::finding::{Check, Evidence, Finding, Verdict};

/// How a run of a student's program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Finished,
    /// Some thread died of an exception, or the program failed as a whole.
    Crashed,
    /// Every thread waits, and none ever will stop waiting.
    Stuck,
    /// It burns CPU and writes nothing.
    Spinning,
    /// It plays on without end.
    Endless,
    /// It still waits for input after every answer.
    Asking,
}

impl Ending {
    /// Whether the program had to be stopped though it wanted no more input.
    pub fn is_a_hang(self) -> bool {
        matches!(self, Self::Stuck | Self::Spinning | Self::Endless)
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a run that had to be stopped may not be the program's fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// The deck is not proved to end, so legal play may go on for ever.
    EndlessDeck,
    /// It was still getting on when its time, or its steps, ran out.
    OutOfTime,
    /// It seemed to hang, and was not run again alone to make sure.
    Unconfirmed,
    /// Every schedule hung where the native run finished. Only marking can tell this.
    FinishesNatively,
}

impl Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EndlessDeck => "the deck is not proved to end, so legal play may go on for ever",
            Self::OutOfTime => "the program may only be slow",
            Self::Unconfirmed => "the run was not repeated to make sure",
            Self::FinishesNatively => "every schedule hangs where a run on real threads finishes",
        })
    }
}

/// Something legal but unusual that a schedule did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RareCondition {
    /// A thread was held up for longer than the program's own sleeps.
    LongPause,
    /// A wait ended with no notification.
    SpuriousWakeUp,
    /// A `notify` woke a thread that had not waited longest.
    NotifyOutOfOrder,
    /// A thread was held up while others slept, for at most this many milliseconds.
    Stall(u16),
}

impl Display for RareCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LongPause => f.write_str(
                "a thread was held up for longer than the program's own sleeps; a sleep makes a \
                 race rare, but does not prevent it",
            ),
            Self::NotifyOutOfOrder => f.write_str(
                "`notify` woke a thread that had not waited longest; Java lets it wake any",
            ),
            Self::SpuriousWakeUp => f.write_str(
                "`wait` or `await` returned with no notification; that is rare, but Java allows it",
            ),
            Self::Stall(millis) => write!(
                f,
                "a thread was held up while others slept, for at most {millis} ms, as a busy \
                 machine may do"
            ),
        }
    }
}

/// One game, played by a student's program or handed in, and what was found in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// The deck's name or, for a run that plays no deck, the trial's.
    pub deck: String,
    /// The number of a scheduled run.
    pub schedule: Option<u64>,
    /// `None` where the student handed in the files.
    pub ending: Option<Ending>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// False for a native run that only cross-checks the scheduled ones.
    pub counts: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rare: BTreeSet<RareCondition>,
    /// The checks that it could neither pass nor fail, through no fault of the student's, and why.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub undecided: BTreeMap<Check, String>,
    /// The command that shows it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// The game, in the form that the report's script steps through. Only a few of a student's runs keep theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<serde_json::Value>,
}

impl Run {
    /// A native or handed-in run that counts.
    pub fn new(deck: impl Into<String>, ending: Option<Ending>, verdict: Verdict) -> Self {
        Self {
            deck: deck.into(),
            schedule: None,
            ending,
            verdict,
            counts: true,
            doubt: None,
            rare: BTreeSet::new(),
            undecided: BTreeMap::new(),
            replay: None,
            picture: None,
        }
    }
}

/// How far a student's work got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Graded,
    NoBuild,
    NoWork,
    /// We failed. That is never the student's fault, and never a pass.
    GraderError,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What kept us from examining a program as its assignment asks, with the reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gap {
    /// We could not get it to begin its job, as a person perhaps could.
    NotStarted(String),
    /// It left the scheduler's reach.
    Unscheduled(String),
}

impl Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted(why) => f.write_str(why),
            Self::Unscheduled(why) => write!(f, "the program cannot be scheduled, because {why}"),
        }
    }
}

/// All that was learnt about one student's work. It holds no path of the grading machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StudentResult {
    pub status: Status,
    /// Why the status is not `graded`, such as the compiler's messages. It may span lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// For the student: each workaround that it needed, and how the work was run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// For the instructor: why a person should look, besides any finding that says so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub review: Vec<String>,
    /// What could not be unpacked of the work, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    /// What work of this kind can show under this assignment, and so which checks apply.
    #[serde(default)]
    pub evidence: BTreeSet<Evidence>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// The release of the JDK that built and ran the work, such as 17.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jdk: Option<u32>,
    pub runs: Vec<Run>,
}

impl StudentResult {
    /// Work that was not graded, and why.
    pub fn failed(status: Status, problem: impl Display) -> Self {
        Self { status, problem: Some(problem.to_string()), ..Self::default() }
    }

    /// Drops what hundreds of runs would only repeat: on each deck, the proof of a warning after its
    /// first showing, and every picture but the first for each leading fault.
    pub fn trim(&mut self) {
        let (mut proved, mut pictured) = (HashSet::new(), HashSet::new());
        for run in &mut self.runs {
            let errors = run.verdict.findings.iter().filter(|finding| finding.is_error());
            let checks = errors.map(|finding| Some(finding.check)).chain([None]);
            let news = checks
                .filter(|&check| pictured.insert((run.deck.clone(), run.counts, check)))
                .count();
            let has_steps = run.verdict.findings.iter().any(|finding| !finding.steps.is_empty());
            run.picture.take_if(|_| news == 0 && !has_steps);
            for finding in run.verdict.findings.iter_mut().filter(|finding| !finding.is_error()) {
                if !proved.insert((run.deck.clone(), run.counts, finding.identity()))
                    && finding.steps.is_empty()
                {
                    (finding.labels, finding.notes, finding.help, finding.expected) =
                        Default::default();
                }
            }
        }
    }

    /// Every finding that marks may come from.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.runs.iter().filter(|run| run.counts).flat_map(|run| &run.verdict.findings)
    }
}
