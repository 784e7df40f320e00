//! The facts of one scheduled run, as the runtime's `Report` sends them. Threads go by the order in
//! which they were started, main being 0.

use std::cmp::Reverse;

use serde::Deserialize;

use super::Place;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct History {
    pub ending: Ending,
    /// Whether, until it was stopped, it went on printing or moving data through collections and
    /// arrays. Loops that never end may then be just what it is meant to do.
    pub lively: bool,
    pub threads: Vec<Thread>,
    /// The threads that were left, unless it finished.
    pub waiting: Vec<Waiting>,
    /// The first few uncaught exceptions.
    pub crashes: Vec<Crash>,
    /// The first few unchecked exceptions that ended a task, and that its `Future` kept.
    pub kept: Vec<Crash>,
    /// The call of `System.exit` that ended it, if one did.
    pub exit: Option<Exit>,
    /// The first time-out that ended what would otherwise have been a hang.
    pub time_out: Option<TimeOut>,
    /// One for each pair of sites.
    pub races: Vec<Race>,
    /// One for each loop.
    pub busy_waits: Vec<BusyWait>,
    /// The site at which threads most often waited for each other, other than for a lock.
    pub commonest_wait: Option<usize>,
    /// Every departure from the plain schedule.
    pub delays: Vec<AppliedDelay>,
    /// Whether a thread was held up for longer than another slept.
    pub stalled: bool,
    /// Whether it was held up for longer than a busy machine plausibly would.
    pub outlasted_sleeps: bool,
    pub candidates: DelayCandidates,
    /// The lines of text that it put together or wrote, in order. Of a long run, only the later
    /// lines that are new are kept.
    pub lines: Vec<Line>,
    /// Empty unless it was asked for.
    pub trace: Vec<Event>,
    /// What the program printed. It is whole, unless it outgrew the allowance of a run that also
    /// wrote files: then the earlier part is dropped.
    pub console: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Every thread but the daemons came to its end, if only by an exception, or one called exit.
    Finished,
    /// Every thread is blocked.
    Stuck,
    /// Every thread is blocked, or goes round a loop that changes nothing.
    BusyWaiting,
    /// It used up its steps going round loops, writing no file and counting nothing.
    Livelock,
    /// It used up its steps and was still getting somewhere, which by itself is no fault.
    Overrun,
    /// It wrote more than it was allowed.
    Endless,
    /// It waits for input that it was refused.
    Asking,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Thread {
    pub name: String,
    /// What it is to whoever understands the program's output, such as "player 2". The runtime
    /// leaves this empty.
    #[serde(skip)]
    pub role: Option<String>,
    /// Whether it changed a variable or a collection while other threads were about.
    pub worked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Waiting {
    pub thread: usize,
    /// `None` if it is not blocked, or only between two laps of a loop.
    pub reason: Option<Reason>,
    /// The thread that has the lock that it wants.
    pub holder: Option<usize>,
    pub has_holder_ended: bool,
    /// Where it is, if that says more than its frames: the loop that it goes round, or the
    /// `synchronized` that it cannot enter.
    pub site: Option<usize>,
    /// The program's own, innermost first.
    pub frames: Vec<Place>,
}

/// What a blocked thread waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Monitor,
    Lock,
    Notify,
    Signal,
    Element,
    Room,
    Permit,
    Barrier,
    Latch,
    Unpark,
    Input,
    Sleep,
    Task,
    Join,
    Work,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Crash {
    pub thread: usize,
    /// The full name of its class.
    pub exception: String,
    pub message: Option<String>,
    /// The program's own, innermost first.
    pub frames: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Exit {
    pub thread: usize,
    pub status: i32,
    pub site: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct TimeOut {
    /// The thread that gave up waiting, and its time limit.
    pub thread: usize,
    pub millis: u64,
    /// Where every thread was at that moment.
    pub waiting: Vec<Waiting>,
}

/// Two accesses by two threads, one a write, that nothing orders.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Race {
    /// The simple name of the library object's class. `None` for a field or an array element.
    pub object: Option<String>,
    /// In the order in which they were made.
    pub accesses: [Access; 2],
    pub harm: Harm,
    /// How many of the run's lines came before it.
    pub lines: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Access {
    pub thread: usize,
    pub site: usize,
    /// For a collection, whether it adds or removes.
    pub writes: bool,
}

/// What a run showed to come of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    None,
    /// Both threads stood before their calls on a collection at the same moment.
    Overlap,
    /// A loop went round until the read saw the write.
    Awaited,
    /// The second write was computed from a value that the first had replaced. This is reported
    /// for a volatile field too.
    LostUpdate,
}

/// A thread went round a loop, changing nothing, until another thread let it go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct BusyWait {
    pub thread: usize,
    pub site: usize,
    /// Whether it slept in each lap.
    pub sleeps: bool,
}

/// A line of text, without the space round it, and where it was made.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Line {
    pub thread: usize,
    pub site: usize,
    pub text: String,
    /// How many events of the trace came before it.
    pub event: usize,
}

/// One departure from the plain schedule, in which each thread in turn runs until it blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Delay {
    pub kind: DelayKind,
    pub thread: usize,
    pub site: usize,
    /// Which of the thread's visits to the site, from 1.
    pub visit: u32,
    pub amount: u32,
    /// How long the others may sleep during an ordinary pause.
    pub millis: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DelayKind {
    /// The thread is held up while the others take `amount` steps.
    Pause,
    /// The same, but for longer than the program's own sleeps.
    LongPause,
    /// Thread number `amount` runs next.
    Switch,
    /// A wait ends although nobody woke it.
    SpuriousWakeUp,
    /// A `notify` passes over the `amount` threads that have waited longest.
    PassOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct AppliedDelay {
    pub delay: Delay,
    /// How many events of the trace came before it.
    pub event: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Event {
    pub thread: usize,
    pub site: usize,
    /// A number for the object that was touched. `None` for a static field or method.
    pub object: Option<usize>,
    pub writes: bool,
}

/// The moments of a run at which one more pause is likeliest to matter.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct DelayCandidates {
    /// Before the lock under which the last wait to end was made.
    pub wait: Option<DelayCandidate>,
    /// Before the first few writes that happened only once.
    pub writes: Vec<DelayCandidate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct DelayCandidate {
    pub delay: Delay,
    /// How many of the run's delays came before that moment.
    pub after: usize,
}

impl History {
    /// What to call a thread: its role if no other has the same, and otherwise its own name.
    pub fn name(&self, thread: usize) -> String {
        let Some(it) = self.threads.get(thread).filter(|_| thread > 0) else {
            return "the main thread".to_owned();
        };
        let namesakes = self.threads[1..].iter().filter(|other| other.role == it.role);
        match &it.role {
            Some(role) if namesakes.count() == 1 => role.clone(),
            _ => format!("thread `{}`", crate::util::text::clip(&it.name, 40)),
        }
    }

    /// Where a line of the output, in a file or on the console, was made. If it was written in
    /// parts, this is where the longest was made, unless that is too short to be sure of.
    pub fn origin(&self, text: &str) -> Option<&Line> {
        let is_a_part = |it: &&Line| 3 * it.text.len() >= text.len() && text.contains(&it.text);
        self.lines.iter().filter(is_a_part).min_by_key(|line| Reverse(line.text.len()))
    }

    /// Whether the run had a delay of this kind.
    pub fn had(&self, kind: DelayKind) -> bool {
        self.delays.iter().any(|it| it.delay.kind == kind)
    }

    /// The delays, which with the seed give this run again.
    pub fn script(&self) -> Vec<Delay> {
        self.delays.iter().map(|it| it.delay).collect()
    }
}
