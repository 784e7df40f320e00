//! What one run of a program did, in the same terms whichever back end ran it.

use std::borrow::Cow;
use std::path::PathBuf;

use super::threading::Threading;
use crate::finding::{Ending, Finding, Label};
use crate::sandbox::{End, Limit, Scratch};
use crate::util::text;

/// One run of a program. Its text holds no path of the grading machine.
#[derive(Debug)]
pub struct Execution {
    pub stop: Stop,
    /// The errors that nothing caught, the earliest first.
    pub crashes: Vec<Crash>,
    /// The errors that a `Future` kept, where nobody need ever look.
    pub kept: Vec<Crash>,
    /// Where its threads were when it was stopped, or the one that made it exit.
    pub threads: Vec<ThreadState>,
    /// `None` unless the run was scheduled.
    pub threading: Option<Threading>,
    pub stdout: String,
    pub stderr: String,
    /// The end of what it printed after its last answer.
    pub tail: String,
    /// The folder that holds the files that it wrote, and nothing of ours.
    pub output: PathBuf,
    /// The folders that we made for it and that it wrote in.
    pub folders_used: Vec<String>,
    /// Keeps `output`. Without it, the files last until the back end's next run.
    pub(super) _scratch: Option<Scratch>,
}

/// Why a run is over. It completes the sentence "the program …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Stop {
    /// It ended, or passed a hard limit.
    Ended(End),
    #[display("still asks for input after it has been given valid input")]
    Asks,
    #[display("is stuck: every thread waits, and none is left to wake the others")]
    Deadlock,
    #[display("is spinning: a loop waits for a change that no thread will make")]
    BusyWaits,
    #[display("is spinning: it keeps a processor busy and writes nothing")]
    Spins,
    #[display("waited for a long time without writing anything, and was stopped")]
    Silent,
    /// It passed far more milestones than its input needs.
    #[display("was still going long after it should have finished")]
    PlaysOn,
    /// It wrote, or computed while writing, far more than its input needs.
    #[display("kept writing without end, and was stopped")]
    Floods,
    /// It was still getting on when its time, or its steps, ran out.
    #[display("was still going when its time ran out")]
    OutOfTime,
}

impl Stop {
    /// The one account of how a run ended. A thread's death is the root cause of whatever the
    /// others then did.
    pub fn ending(self, has_crashed: bool) -> Ending {
        match self {
            _ if has_crashed => Ending::Crashed,
            Self::Ended(End::Exited(0)) => Ending::Finished,
            Self::Ended(End::Exceeded(Limit::Output | Limit::Disk))
            | Self::PlaysOn
            | Self::Floods
            | Self::OutOfTime => Ending::Endless,
            Self::Ended(End::Exceeded(Limit::Wall)) | Self::Deadlock | Self::Silent => {
                Ending::Stuck
            }
            Self::Ended(End::Exceeded(Limit::Cpu)) | Self::BusyWaits | Self::Spins => {
                Ending::Spinning
            }
            Self::Ended(_) => Ending::Crashed,
            Self::Asks => Ending::Asking,
        }
    }

    /// Whether a scheduled run had used up its steps, or its room for output.
    pub(super) fn is_costly(self) -> bool {
        matches!(self, Self::PlaysOn | Self::Spins | Self::OutOfTime)
    }

    /// Whether more patience or a quieter machine might have seen a native run finish.
    pub fn is_a_time_out(self) -> bool {
        let limits = [Limit::Wall, Limit::Output, Limit::Disk].map(End::Exceeded);
        matches!(self, Self::Spins | Self::Floods) || limits.map(Self::Ended).contains(&self)
    }
}

/// A thread's death by an error that nothing caught.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Crash {
    /// What to call the thread, if it is known.
    pub thread: Option<String>,
    pub is_main: bool,
    /// Whether a future kept it, and was never asked.
    pub is_unseen: bool,
    /// The error's class without its package, if it is known.
    pub class: Option<String>,
    pub message: Option<String>,
    /// The program's own, innermost first.
    pub frames: Vec<Frame>,
}

impl Crash {
    pub fn is_an_assertion(&self) -> bool {
        matches!(self.class.as_deref(), Some("AssertionError" | "a failed assertion"))
    }

    /// What the thread died of.
    pub fn class(&self) -> Cow<'_, str> {
        text::clip(self.class.as_deref().unwrap_or("an uncaught error"), 80)
    }
}

/// A place in the program's source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Such as `Player.java:41`.
    pub place: String,
    /// The line there, unless the work came as classes.
    pub label: Option<Label>,
    /// Whether it is in the instructor's code.
    pub is_supplied: bool,
}

impl Frame {
    /// Adds the line to a finding's proof or, where there is no source, names it.
    pub fn show(&self, finding: Finding, note: impl Into<String>) -> Finding {
        match &self.label {
            Some(label) => finding.label(Label { note: note.into(), ..label.clone() }),
            None => finding.note(format!("{}: {}", self.place, note.into())),
        }
    }
}

/// One thread at the end of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreadState {
    /// Such as "player 2" or "the main thread".
    pub name: String,
    pub doing: Doing,
    /// Its calls in the program, innermost first.
    pub frames: Vec<Frame>,
}

/// What a thread is doing, the likeliest causes of a hang first. It completes "the thread is …".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
pub enum Doing {
    #[display("waiting for input")]
    Reading,
    #[display("running")]
    Running,
    #[display("waiting for a lock that {_0} held when it ended")]
    LockedOut(String),
    #[display("waiting for a class that {_0} is initialising")]
    Initialising(String),
    #[display(
        "waiting for a lock{}",
        _0.as_ref().map_or(String::new(), |holder| format!(" that {holder} holds"))
    )]
    Locking(Option<String>),
    #[display("waiting {_0}")]
    Waiting(&'static str),
    #[display("asleep")]
    Sleeping,
    #[display("waiting for another thread to end")]
    Joining,
    #[display("idle in a pool that was not shut down")]
    Pooled,
    #[display("exiting here")]
    Exiting,
}

impl Execution {
    pub fn ending(&self) -> Ending {
        self.stop.ending(!self.crashes.is_empty())
    }

    /// Whether real threads would have ended it the same way, however long they were given. Of
    /// several threads that hang, one may only be waiting for input.
    pub fn is_conclusive(&self) -> bool {
        match self.stop {
            Stop::Ended(End::Exited(_)) | Stop::Asks | Stop::Floods => true,
            Stop::Deadlock | Stop::BusyWaits => self.threads.len() == 1,
            _ => false,
        }
    }

    /// The status with which the program chose to exit, if no thread died.
    pub fn exit_status(&self) -> Option<i32> {
        match self.stop {
            Stop::Ended(End::Exited(status)) if self.crashes.is_empty() => Some(status),
            _ => None,
        }
    }

    /// Whether the scheduler saw it go on printing, or moving data, until it was stopped.
    pub fn is_lively(&self) -> bool {
        self.threading.as_ref().is_some_and(|it| it.analysis.is_lively)
    }

    /// Whether the scheduler saw it hang with all its work done, as workers waited for more.
    pub fn is_idle(&self) -> bool {
        self.threading.as_ref().is_some_and(|it| it.analysis.is_idle)
    }

    /// Whether, when it was stopped, a thread was waiting for a lock that another held.
    pub fn has_contention(&self) -> bool {
        self.threads.iter().any(|thread| matches!(thread.doing, Doing::Locking(Some(_))))
    }

    /// Where the program called for its own exit, if the back end saw that.
    pub fn exit_frame(&self) -> Option<&Frame> {
        self.threads.iter().find(|thread| thread.doing == Doing::Exiting)?.frames.first()
    }

    /// A note of the last few lines that the program printed, if there are any.
    pub fn tail_note(&self) -> Option<String> {
        let lines = self.tail.lines().rev().filter(|line| !line.trim().is_empty());
        let mut lines: Vec<_> =
            lines.take(4).map(|line| text::clip(line.trim_end(), 160)).collect();
        lines.reverse();
        lines.dedup();
        (!lines.is_empty()).then(|| format!("the program last printed:\n{}", lines.join("\n")))
    }
}
