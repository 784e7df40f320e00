//! What a history shows.

use std::cmp::Reverse;

use super::event::{Op, Reason};
use super::history::Stop;
use super::loops::{BusyWait, Loops};
use super::waits::{self, TimeOut, Waiting, Waits};
use super::{Action, DelayKind, History, Race, Sites, idle, limits, livelock, races};

/// A thread whose timer has at most this many milliseconds to run is about to wake, and not stuck.
const SOON: u32 = 60_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    pub fate: Fate,
    /// Whether, until it was stopped, it went on printing or moving data through collections and
    /// arrays. Loops that never end may then be just what it is meant to do.
    pub is_lively: bool,
    /// Whether it hangs only because workers wait for more, with all its work done.
    pub is_idle: bool,
    /// The threads that were left, unless it finished.
    pub waiting: Vec<Waiting>,
    /// The first time-out that ended what would otherwise have been a hang.
    pub time_out: Option<TimeOut>,
    /// One for each pair of sites.
    pub races: Vec<Race>,
    /// One for each loop.
    pub busy_waits: Vec<BusyWait>,
    /// For each thread, whether it changed a variable or a collection while others were about.
    pub worked: Vec<bool>,
    /// The site at which threads most often waited for each other, other than for a lock.
    pub commonest_wait: Option<usize>,
    /// Whether a thread was held up while another's timer ran out, as on a busy machine.
    pub stalled: bool,
    /// Whether one was held up for longer than that, until another's sleep was over.
    pub outlasted_sleep: bool,
    /// Whether such a hold-up upset a generous time limit of the program's own.
    pub outlasted_limit: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fate {
    /// Every thread but the daemons came to its end, if only by an exception, or one called exit.
    #[default]
    Finished,
    /// Every thread is blocked, or some wait for each other's locks.
    Stuck,
    /// Every thread is blocked, or goes round a loop that changes nothing.
    BusyWaiting,
    /// It used up its steps, going through the same states again and again.
    Livelock,
    /// It used up its steps and was still getting somewhere, which by itself is no fault.
    Overrun,
    /// It wrote more than it was allowed.
    Endless,
    /// It waits for input that it was refused.
    Asking,
}

impl Analysis {
    pub fn of(history: &History, sites: &Sites) -> Self {
        let mut it = Self { worked: vec![false; history.threads.len()], ..Self::default() };
        let (mut loops, mut waits) = (Loops::new(history, sites), Waits::new(history));
        it.follow(history, sites, &mut loops, &mut waits);
        for (_, event) in history.concurrent_events() {
            it.worked[event.thread()] |= matches!(event.op, Op::Write(_)) && event.changes();
        }
        if let Some(exit) = history.exit {
            loops.exit(exit.thread, history.events.len());
        }
        it.outlasted_limit = it.outlasted_sleep && limits::is_upset(history, sites);
        it.races = races::find(history, sites, &loops.spins);
        if history.stop != Stop::Finished {
            it.waiting = waits.waiting(&loops);
            it.judge_ending(history, sites, &loops, waits.has_ended(0));
        }
        Self { busy_waits: loops.busy_waits, ..it }
    }

    fn follow(
        &mut self,
        history: &History,
        sites: &Sites,
        loops: &mut Loops<'_>,
        waits: &mut Waits<'_>,
    ) {
        let mut delays = &history.delays[..];
        let mut waited = vec![0_usize; sites.count()];
        for (at, event) in history.events.iter().enumerate() {
            while let [applied, later @ ..] = delays
                && applied.event <= at
            {
                if let kind @ (DelayKind::Pause | DelayKind::LongPause | DelayKind::Switch) =
                    applied.delay.kind
                {
                    loops.hold(applied.delay.thread, kind == DelayKind::Switch);
                }
                delays = later;
            }
            loops.follow(at, event);
            waits.follow(event, loops);
            let mut is_a_wait = false;
            match event.op {
                Op::Block(reason) => is_a_wait = !reason.is_for_a_lock() && reason != Reason::Sleep,
                Op::Repeat => is_a_wait = loops.poll(event.thread()).is_some(),
                Op::Expire if self.time_out.is_none() => {
                    self.time_out = waits.rescue(event.value as usize, loops)
                }
                Op::Stall => self.stalled = true,
                Op::Outlast => self.outlasted_sleep = true,
                _ => {}
            }
            if is_a_wait && let Some(count) = waited.get_mut(event.site()) {
                *count += 1;
            }
        }
        let waited = waited.into_iter().enumerate().skip(1).filter(|&(_, count)| count > 0);
        self.commonest_wait = waited.min_by_key(|&(_, count)| Reverse(count)).map(|it| it.0);
    }

    fn judge_ending(
        &mut self,
        history: &History,
        sites: &Sites,
        loops: &Loops<'_>,
        has_main_ended: bool,
    ) {
        let is_a_daemon = |it: &Waiting| history.threads[it.thread].is_daemon;
        let left = Vec::from_iter(self.waiting.iter().filter(|it| !is_a_daemon(it)));
        // A daemon that only ticks may be the point of a program whose other threads just stay on.
        let is_for_daemons = left
            .iter()
            .all(|it| it.thread == 0 && it.holder.is_none() || it.reason == Some(Reason::Join));
        let goes_round = |it: &Waiting| {
            let is_endless = |site: usize| sites[site].action == Action::Loop { is_endless: true };
            let ticks = is_a_daemon(it) && (it.reason.is_some() || it.site.is_some_and(is_endless));
            (it.reason.is_none() || it.limit.is_some_and(|it| it <= SOON))
                && (is_for_daemons || !ticks)
        };
        self.fate = match history.stop {
            Stop::Finished => Fate::Finished,
            Stop::Asking => Fate::Asking,
            _ if waits::has_cycle(&self.waiting, sites) => Fate::Stuck,
            Stop::Endless => Fate::Endless,
            Stop::Still if self.waiting.iter().any(goes_round) => Fate::BusyWaiting,
            Stop::Still => Fate::Stuck,
            Stop::Spent if livelock::is_livelock(history, sites, loops, &self.waiting) => {
                Fate::Livelock
            }
            Stop::Spent => Fate::Overrun,
        };
        let length = history.events.len();
        let since = if history.stop == Stop::Still { loops.changed + 1 } else { length / 2 };
        self.is_lively = self.fate != Fate::Stuck
            && livelock::is_lively(history, length.min(since.midpoint(length)));
        self.is_idle = history.stop == Stop::Still
            && has_main_ended
            && !self.is_lively
            && idle::are_idle(history, sites, loops, &left);
    }
}
