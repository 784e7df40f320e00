//! The facts of one scheduled run, as the runtime's `Report` sends them. Threads go by the order in
//! which they were started, main being 0.

use serde::Deserialize;

use super::Place;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct History {
    pub ending: Ending,
    pub threads: Vec<Thread>,
    /// The threads that were left, unless it finished.
    pub waiting: Vec<Waiting>,
    /// The first few uncaught exceptions.
    pub crashes: Vec<Crash>,
    /// The call of `System.exit` that ended it, if one did.
    pub exit: Option<Exit>,
    pub races: Vec<Race>,
    /// Every departure from the plain schedule.
    pub delays: Vec<AppliedDelay>,
    /// Whether a thread was held up for longer than another slept.
    pub stalled: bool,
    pub leads: DelayCandidates,
    /// Empty unless it was asked for.
    pub trace: Vec<Event>,
    /// What the program printed. It is whole, unless it outgrew the allowance of a run that also
    /// wrote files: then the earlier part is dropped.
    pub console: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// Every thread but the daemons came to its end, if only by an exception, or one called exit.
    Finished,
    /// Every thread is blocked.
    Stuck,
    /// Every thread is blocked, or goes round a loop that changes nothing.
    Spinning,
    /// It used up its steps going round loops, and wrote nothing.
    Livelock,
    /// It used up its steps in some other way, which by itself is no fault.
    Overrun,
    /// It wrote more than it was allowed.
    Endless,
    /// It waits for input that it was refused.
    Asking,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Thread {
    pub name: String,
    /// The player whose moves it wrote, if only one's.
    pub player: Option<String>,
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

/// Two threads stood before calls on one plain collection at the same moment.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Race {
    /// The simple name of the collection's class.
    pub collection: String,
    pub calls: [Call; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Call {
    pub thread: usize,
    pub site: usize,
    /// Whether it adds or removes.
    pub reshapes: bool,
}

/// One departure from the plain schedule, in which threads take turns and each runs until it blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Delay {
    pub thread: usize,
    pub site: usize,
    /// Which of the thread's visits to the site, from 1.
    pub visit: u32,
    /// How many steps the others take while it is held up. Zero makes it a spurious wake-up.
    pub steps: u32,
    /// How long they may sleep meanwhile.
    pub millis: u32,
}

impl Delay {
    pub fn is_spurious_wake_up(&self) -> bool {
        self.steps == 0
    }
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
    /// What to call a thread: "player 2" if that is certain, and otherwise its own name.
    pub fn name(&self, thread: usize) -> String {
        let Some(it) = self.threads.get(thread).filter(|_| thread > 0) else {
            return "the main thread".to_owned();
        };
        let namesakes = self.threads[1..].iter().filter(|other| other.player == it.player);
        match &it.player {
            Some(player) if namesakes.count() == 1 => format!("player {player}"),
            _ => format!("thread `{}`", crate::text::clip(&it.name, 40)),
        }
    }

    /// The delays, which with the seed give this run again.
    pub fn script(&self) -> Vec<Delay> {
        self.delays.iter().map(|it| it.delay).collect()
    }
}
