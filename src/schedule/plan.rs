//! Plans, and what a schedule's number means. Reports quote the numbers, so this may not change
//! lightly.

use serde::Deserialize;

use super::windows::Windows;
use super::{History, Schedules, Sites};
use crate::util::random::Random;

/// All that decides a run.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The thread for each of the first steps, if the run is to begin with an *exact phase*.
    ///
    /// In that phase a step lasts until its thread comes to something shared, and the history shows
    /// all the state that each step uses. A thread of the prefix that cannot move is skipped. After
    /// the prefix, each thread goes on until it blocks. Each departure from that is recorded as a
    /// [`DelayKind::Switch`]. The phase ends before any time limit runs out, or if it is very long.
    pub prefix: Option<Vec<u8>>,
    /// Decides the rule's random delays, and the program's own random numbers.
    pub seed: u64,
    /// Makes the rest of the choices.
    pub rule: Rule,
}

impl Plan {
    pub fn new(seed: u64, rule: Rule) -> Self {
        Self { prefix: None, seed, rule }
    }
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
    /// A wake-up passes over the `amount` threads that have waited longest.
    PassOver,
}

/// Where a run departs from the plain schedule.
#[derive(Clone, Debug)]
pub enum Rule {
    /// At random.
    Explore {
        style: Style,
        spurious_wake_ups: bool,
        /// How long others may sleep while a thread is held up.
        stall_millis: u32,
        /// Whether it may be held up for longer still, through the program's own sleeps.
        outlasts_sleeps: bool,
    },
    /// Just here.
    Script(Vec<Delay>),
}

impl Rule {
    /// Holds no thread up.
    pub const PLAIN: Self = Self::Script(Vec::new());

    /// Rules that between them hold each thread up, somewhere, through the program's own sleeps.
    pub fn long_pauses() -> [Self; 8] {
        use Style::{FirstVisit, Gather, Sync};
        [Sync, FirstVisit, Gather, Sync, FirstVisit, Sync, FirstVisit, Sync].map(|style| {
            Self::Explore {
                style,
                spurious_wake_ups: false,
                stall_millis: 0,
                outlasts_sleeps: true,
            }
        })
    }
}

/// Where random pauses fall. Each way finds races that the others miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Where any thread first reaches a place. Winning code runs once, so this lands in it.
    FirstVisit,
    /// Before locks and calls, between a check and the act that relies on it.
    Sync,
    /// So that threads pile up side by side.
    Gather,
    /// Briefly and anywhere, as a real processor would.
    Jitter,
    /// Just after a write, so that others see the job half done.
    AfterWrite,
    /// The same, once the thread holds no lock, for jobs that are done under two in turn.
    AfterUnlock,
    /// For a step or two at every other place, so that the steps come in a random order.
    Shuffle,
    /// At a few places, until the others can do no more.
    Starve,
}

/// A way of choosing where threads are held up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Strategy {
    Explore(Style),
    /// The same, with pauses that outlast the program's own sleeps.
    Outlast(Style),
    /// The schedule before, with a pause just before the last wait of the run.
    BeforeLastWait,
    /// The schedule before, with a pause just before a write that happens once.
    BeforeRareWrite,
}

/// Schedules take these in turn, from 1.
const CYCLE: [Strategy; 18] = [
    Strategy::Explore(Style::FirstVisit),
    Strategy::BeforeLastWait,
    Strategy::Explore(Style::Sync),
    Strategy::BeforeRareWrite,
    Strategy::Explore(Style::Gather),
    Strategy::Explore(Style::Jitter),
    Strategy::Explore(Style::FirstVisit),
    Strategy::BeforeLastWait,
    Strategy::Explore(Style::Sync),
    Strategy::BeforeRareWrite,
    Strategy::Explore(Style::AfterWrite),
    Strategy::Explore(Style::Shuffle),
    Strategy::Explore(Style::Gather),
    Strategy::BeforeLastWait,
    Strategy::Explore(Style::Starve),
    Strategy::Explore(Style::AfterUnlock),
    Strategy::Outlast(Style::FirstVisit),
    Strategy::Outlast(Style::Sync),
];

/// From this place in the cycle, the pause of a follow-up outlasts the program's own sleeps.
const FIRST_LONG_FOLLOW_UP: u64 = 10;

/// Follow-up schedules move on to another write after this many.
const WRITES_EVERY: u64 = 6;

/// Rare conditions come round at an interval of their own, so that each meets each strategy.
const RARE_EVERY: u64 = 5;

/// A schedule, by its number from 1. Those up to [`Schedules::MAX`] are *seeded*, and the rest are
/// the runs of the [`Search`](super::Search), in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule(pub u64);

impl Schedule {
    /// The run that the search makes after this many others.
    pub fn searched(earlier: usize) -> Self {
        Self(u64::from(Schedules::MAX) + 1 + earlier as u64)
    }

    pub fn is_searched(self) -> bool {
        self.0 > Schedules::MAX.into()
    }

    /// Whether it is a seeded one whose waits may end unasked.
    pub fn wakes_spuriously(self, settings: &Schedules) -> bool {
        settings.spurious_wake_ups && self.0.is_multiple_of(RARE_EVERY)
    }

    fn strategy(self) -> Strategy {
        CYCLE[((self.0 - 1) % CYCLE.len() as u64) as usize]
    }

    /// The schedule whose history this one builds on, if it builds on one.
    pub fn base_schedule(self) -> Option<Self> {
        let follows_up =
            matches!(self.strategy(), Strategy::BeforeLastWait | Strategy::BeforeRareWrite);
        (follows_up && !self.is_searched()).then(|| Self(self.0 - 1))
    }

    /// Its plan's seed. `salt` stands for the input, so that each input tries other schedules.
    pub fn seed(self, salt: impl IntoIterator<Item = u64>) -> u64 {
        let number = self.base_schedule().unwrap_or(self).0.min(Self::searched(0).0);
        salt.into_iter().fold(number, |seed, salt| Random::new(seed).next_u64() ^ salt)
    }

    /// The plan of a seeded schedule. `before` is the history of the
    /// [`base_schedule`](Self::base_schedule), if there is one.
    pub fn plan(
        self,
        seed: u64,
        settings: &Schedules,
        before: Option<&History>,
        sites: &Sites,
    ) -> Plan {
        let before = before.filter(|_| self.base_schedule().is_some());
        Plan::new(seed, self.rule(settings, before.map(|it| (it, Windows::of(it, sites)))))
    }

    fn rule(self, settings: &Schedules, before: Option<(&History, Windows)>) -> Rule {
        let stall_millis = if self.0 % RARE_EVERY == 3 { settings.stall_ms.into() } else { 0 };
        let round = (self.0 / WRITES_EVERY) as usize;
        let spurious_wake_ups = self.wakes_spuriously(settings);
        let (before, Windows { wait, writes }) =
            before.map_or_else(Default::default, |it| (Some(it.0), it.1));
        let write = writes.get(round % writes.len().max(1)).copied();
        let (style, window) = match self.strategy() {
            Strategy::Explore(style) | Strategy::Outlast(style) => (style, None),
            Strategy::BeforeLastWait => (Style::Gather, wait.or(write)),
            Strategy::BeforeRareWrite => (Style::FirstVisit, write),
        };
        let is_long = (self.0 - 1) % CYCLE.len() as u64 >= FIRST_LONG_FOLLOW_UP - 1;
        let kind = if is_long { DelayKind::LongPause } else { DelayKind::Pause };
        match window.zip(before) {
            Some((window, before)) => {
                Rule::Script(window.script(before, kind, stall_millis.max(1)))
            }
            None => Rule::Explore {
                style,
                spurious_wake_ups,
                stall_millis,
                outlasts_sleeps: matches!(self.strategy(), Strategy::Outlast(_)),
            },
        }
    }
}
