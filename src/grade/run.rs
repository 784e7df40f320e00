//! What became of a student's work before any marks: the part that is costly, and so is stored.

use std::collections::HashSet;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Verdict};
use crate::games::ring::judge::Playback;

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

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One game, played by a student's program or handed in, and what was found in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// The deck's name or, for a run that plays no deck, the trial's.
    pub deck: String,
    /// The seed of a scheduled run.
    pub schedule: Option<u64>,
    /// `None` where the student handed in the files.
    pub ending: Option<Ending>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Whether marks come from it. What only an uncounted run shows goes to a person.
    pub counts: bool,
    /// The command that shows it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// The game, to step through. Only a few of a student's runs keep theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Playback>,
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

/// All that was learnt about one student's work. It holds no path of the grading machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    /// Why the status is not `graded`, such as the compiler's messages. It may span lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// For the student: each allowance that we made, and how the work was run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// For the instructor: why a person should look, besides any finding that says so.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub review: Vec<String>,
    pub runs: Vec<Run>,
}

impl Outcome {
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
            run.picture.take_if(|_| news == 0);
            for finding in run.verdict.findings.iter_mut().filter(|finding| !finding.is_error()) {
                if !proved.insert((run.deck.clone(), run.counts, finding.gist())) {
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
