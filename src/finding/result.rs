//! The facts about a student's work, before any marks: the part that is costly, and so is stored.
//!
//! Nothing here is excused, folded or withheld. `marks` does that, afresh each time.

use std::collections::{BTreeSet, HashSet};

use derive_more::with_trait::Display;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, Value, to_raw_value};

use super::{Check, Doubt, Evidence, Outcome, Outcomes, Verdict};

/// How a run of a student's program ended.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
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

/// Something legal but unusual that a schedule did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
pub enum RareCondition {
    #[display(
        "a thread was held up for longer than the program's own sleeps; a sleep makes a race rare, \
         but does not prevent it"
    )]
    LongPause,
    #[display("a wait ended with no notification; that is rare, but it is allowed")]
    SpuriousWakeUp,
    #[display("a notification woke a thread that had not waited longest; it may wake any")]
    NotifyOutOfOrder,
    #[display(
        "a thread was held up while others slept, for at most {_0} ms, as a busy machine may do"
    )]
    Stall(u16),
}

/// How a run came to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// Nothing was run: the student handed in its files, or it only says what could not be run.
    Files,
    /// On real threads, or as a short trial.
    Native,
    /// Under the schedule of this number.
    Scheduled(u64),
    /// On real threads, only to check the scheduled runs. It can dispute them, but costs nothing.
    CrossCheck,
}

/// One run of a student's program, or one game that they handed in, and what it shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// What reports call it: the name of its case, or of its trial.
    pub name: String,
    /// The assignment's deck or case from which its input was made. `None` if that may be any.
    pub case: Option<String>,
    /// Whether that case was hidden when the run was made.
    pub was_hidden: bool,
    pub origin: Origin,
    /// `None` where nothing was run.
    pub ending: Option<Ending>,
    pub winner: Option<usize>,
    pub outcomes: Outcomes,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rare: BTreeSet<RareCondition>,
    /// The command that shows it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// Only a few of a student's runs keep theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

/// A game, as the JSON that the report's script steps through. It stays text until a page shows it,
/// as few are shown and a tree of values is many times the size.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture(Box<RawValue>);

impl Picture {
    pub fn of(game: &impl Serialize) -> Option<Self> {
        to_raw_value(game).ok().map(Self)
    }

    pub fn value(&self) -> Option<Value> {
        serde_json::from_str(self.0.get()).ok()
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

impl Eq for Picture {}

impl Run {
    pub fn new(name: &str, ending: Option<Ending>, outcomes: Outcomes) -> Self {
        Self {
            name: name.to_owned(),
            case: Some(name.to_owned()),
            was_hidden: false,
            origin: ending.map_or(Origin::Files, |_| Origin::Native),
            ending,
            winner: None,
            outcomes,
            rare: BTreeSet::new(),
            replay: None,
            picture: None,
        }
    }

    /// Stands for the runs that `checks` need, and that we could not make.
    pub fn not_made(checks: impl IntoIterator<Item = Check>, why: impl Display) -> Self {
        let unknown = Outcome::unknown(Doubt::Grave, why);
        Self::new("not run", None, Outcomes::default().with(checks, &unknown))
    }

    pub fn schedule(&self) -> Option<u64> {
        if let Origin::Scheduled(number) = self.origin { Some(number) } else { None }
    }

    /// Whether marks come from it.
    pub fn counts(&self) -> bool {
        self.origin != Origin::CrossCheck
    }

    /// Whether it proves a fault of a kind after which real threads may do anything.
    pub fn shows_a_race(&self) -> bool {
        self.counts() && self.outcomes.errors().any(|error| error.check.row().racy)
    }

    /// Whether it crashed or had to be stopped, and no other fault accounts for that.
    pub fn fails_to_finish(&self) -> bool {
        self.outcomes.errors().any(|it| it.check == Check::Finishes && it.follows.is_none())
    }

    pub fn hangs(&self) -> bool {
        self.ending.is_some_and(Ending::is_a_hang) && self.fails_to_finish()
    }

    /// Whether it had to be stopped while it was still getting on, which leaves a grave doubt.
    pub fn may_be_slow(&self) -> bool {
        let ending = self.outcomes.of(Check::Finishes);
        self.ending == Some(Ending::Endless)
            && matches!(ending, Some(Outcome::Unknown { doubt: Doubt::Grave, .. }))
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::new(&self.outcomes, self.winner)
    }
}

/// How far a student's work got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Graded,
    NoBuild,
    NoWork,
    /// We failed. That is never the student's fault, and never a pass.
    GraderError,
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
    /// The release of the JDK that built and ran the work, such as 17.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jdk: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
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
            let (name, counts) = (&run.name, run.counts());
            let checks = run.outcomes.errors().map(|error| Some(error.check)).chain([None]);
            let news = checks.filter(|&it| pictured.insert((name.clone(), counts, it))).count();
            let has_steps = run.outcomes.findings().iter().any(|it| !it.steps.is_empty());
            run.picture.take_if(|_| news == 0 && !has_steps);
            run.outcomes.abridge(|it| !proved.insert((name.clone(), counts, it.cause())));
        }
    }
}
