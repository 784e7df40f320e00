//! Plans, and what a schedule's number means. Reports quote the numbers, so this may not change
//! lightly.

use serde::Deserialize;

use super::Schedules;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, derive_more::Display)]
#[serde(rename_all = "snake_case")]
#[display(rename_all = "SCREAMING_SNAKE_CASE")]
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
    /// Just before a write, so that several threads pass the test that leads to it.
    BeforeWrite,
    /// Just after a write, so that others see the job half done.
    AfterWrite,
    /// The same, once the thread holds no lock, for jobs that are done under two in turn.
    AfterUnlock,
    /// For a step or two at every other place, so that the steps come in a random order.
    Shuffle,
    /// At a few places, until the others can do no more.
    Starve,
}

/// Seeded schedules take these in turn, from 1: a style, and whether its pauses outlast the
/// program's own sleeps.
const CYCLE: [(Style, bool); 18] = {
    use Style::*;
    [
        (FirstVisit, false),
        (BeforeWrite, false),
        (Sync, false),
        (BeforeWrite, true),
        (Gather, false),
        (Jitter, false),
        (FirstVisit, false),
        (Sync, true),
        (Sync, false),
        (Starve, true),
        (AfterWrite, false),
        (Shuffle, false),
        (Gather, false),
        (Gather, true),
        (Starve, false),
        (AfterUnlock, false),
        (FirstVisit, true),
        (Sync, true),
    ]
};

/// Rare conditions come round at an interval of their own, so that each meets each style.
const RARE_EVERY: u64 = 5;

const FIRST_SEARCHED: u64 = Schedules::MAX as u64 + 1;
/// More windows than a run can have, and more runs than a search has the budget for.
const WINDOWS: u64 = 1_000_000;
const FIRST_AIMED: u64 = WINDOWS + 1;

/// A schedule, by its number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule(pub u64);

/// What kind of schedule a number stands for, and how many of that kind come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    Seeded(usize),
    /// A run of the [`Search`](super::Search).
    Searched(usize),
    /// Another one again, with a pause at one of its [`windows`](super::History::windows).
    Aimed(Schedule, usize),
}

impl From<Series> for Schedule {
    fn from(series: Series) -> Self {
        Self(match series {
            Series::Seeded(earlier) => 1 + earlier as u64,
            Series::Searched(earlier) => FIRST_SEARCHED + earlier as u64,
            Series::Aimed(other, earlier) => other.0 * WINDOWS + 1 + earlier as u64,
        })
    }
}

impl Schedule {
    pub const FIRST: Self = Self(1);

    pub fn series(self) -> Series {
        match self.0 {
            FIRST_AIMED.. => {
                Series::Aimed(Self((self.0 - 1) / WINDOWS), ((self.0 - 1) % WINDOWS) as usize)
            }
            FIRST_SEARCHED.. => Series::Searched((self.0 - FIRST_SEARCHED) as usize),
            _ => Series::Seeded(self.0.saturating_sub(1) as usize),
        }
    }

    /// Whether it is a seeded one whose waits may end unasked.
    pub fn wakes_spuriously(self, settings: &Schedules) -> bool {
        settings.spurious_wake_ups && self.0.is_multiple_of(RARE_EVERY)
    }

    /// Its plan's seed. `salt` stands for the input, so that each input tries other schedules.
    pub fn seed(self, salt: impl IntoIterator<Item = u64>) -> u64 {
        let number = match self.series() {
            Series::Seeded(_) => self.0,
            Series::Searched(_) => FIRST_SEARCHED,
            Series::Aimed(other, _) => return other.seed(salt),
        };
        salt.into_iter().fold(number, |seed, salt| Random::new(seed).next_u64() ^ salt)
    }

    /// The rule of a seeded one.
    pub fn rule(self, settings: &Schedules) -> Rule {
        let (style, outlasts_sleeps) = CYCLE[self.0.saturating_sub(1) as usize % CYCLE.len()];
        Rule::Explore {
            style,
            spurious_wake_ups: self.wakes_spuriously(settings),
            stall_millis: if self.0 % RARE_EVERY == 3 { settings.stall_ms.into() } else { 0 },
            outlasts_sleeps,
        }
    }
}
