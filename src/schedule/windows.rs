//! The moments of a run at which one long pause could matter.
//!
//! Most races need only that one thread is held up at one place while the others get on, and a
//! random pause seldom lands there. So *aimed* schedules try each such place in turn.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::event::{Event, Op};
use super::{AppliedDelay, Delay, DelayKind, History, Rule};

/// Longer than most runs, so the others run until they can do no more.
const STEPS: u32 = 50_000;

/// One thread's visit to a site at which it uses something that is [`exposed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub site: usize,
    /// If the thread went on to wait, having just taken its locks here, where it was woken.
    woken: Option<usize>,
    /// Its position among the events.
    event: usize,
    thread: usize,
    visit: u32,
}

/// What one thread has done so far.
#[derive(Clone, Default)]
struct Trail {
    /// By site.
    visits: Vec<u32>,
    /// Its last visit, until that proves to be a window.
    latest: Option<Window>,
    windows: Vec<Window>,
    /// How many locks it holds, and how many windows came before it last held none.
    locks: usize,
    entry: usize,
    is_waiting: bool,
}

impl Trail {
    fn follow(&mut self, at: usize, event: &Event, is_exposed: bool) {
        let (thread, site) = (event.thread(), event.site());
        if event.visits() {
            self.visits.resize(self.visits.len().max(site + 1), 0);
            self.visits[site] += 1;
            let visit = self.visits[site];
            self.latest = Some(Window { site, woken: None, event: at, thread, visit });
            // A thread that has just woken has yet to take its locks back.
            if !std::mem::take(&mut self.is_waiting) && self.locks == 0 {
                self.entry = self.windows.len();
            }
        }
        self.windows.extend(self.latest.take_if(|_| is_exposed && uses(event).is_some()));
        match (event.op, self.windows.get_mut(self.entry)) {
            (Op::Lock, _) => self.locks += 1,
            (Op::Unlock, _) => self.locks = self.locks.saturating_sub(1),
            (Op::Block(reason), _) => self.is_waiting |= !reason.is_for_a_lock(),
            (Op::Resume, Some(entry)) if self.is_waiting => entry.woken = Some(at),
            _ => {}
        }
    }
}

impl History {
    /// A window for each site, in order. It is the last visit of the thread that is first to be done
    /// there, since the others may then reach the end without it. A site that leads to a wait also
    /// has a window before the last such wait to end, whose wake-up is the likeliest to be lost.
    pub fn windows(&self) -> Vec<Window> {
        let exposed = exposed(self);
        let start = self.concurrent_events().next().map_or(usize::MAX, |(at, _)| at);
        let mut trails = vec![Trail::default(); self.threads.len()];
        for (at, event) in self.events.iter().enumerate() {
            trails[event.thread()].follow(at, event, at > start && exposed[event.variable()]);
        }
        let place = |it: &Window| (it.site, it.leads_to_a_wait());
        let last_visits =
            |it: Trail| BTreeMap::from_iter(it.windows.iter().map(|it| (place(it), *it)));
        let mut windows =
            Vec::from_iter(trails.into_iter().flat_map(|it| last_visits(it).into_values()));
        windows.sort_by_key(|it| (place(it), Reverse(it.woken), it.event));
        windows.dedup_by_key(|it| place(it));
        windows.sort_by_key(|it| it.event);
        windows
    }
}

impl Window {
    pub fn leads_to_a_wait(&self) -> bool {
        self.woken.is_some()
    }

    /// Gives the run that made these `delays` again as far as the window, and then makes the pause. It is
    /// plausible while the others sleep for `millis`.
    pub fn rule(self, delays: &[AppliedDelay], millis: u32) -> Rule {
        let Self { site, event, thread, visit, .. } = self;
        let earlier = delays.iter().filter(|it| it.event <= event).map(|it| it.delay);
        let elsewhere =
            earlier.filter(|it| (it.thread, it.site, it.visit) != (thread, site, visit));
        let pause =
            Delay { kind: DelayKind::LongPause, thread, site, visit, amount: STEPS, millis };
        Rule::Script(elsewhere.chain([pause]).collect())
    }
}

/// If the event is a use of its variable, whether it may change that.
fn uses(event: &Event) -> Option<bool> {
    match event.op {
        Op::Read(_) => Some(false),
        Op::Write(_) | Op::Call | Op::Lock | Op::Output => Some(true),
        _ => None,
    }
}

/// For each variable, whether two threads use it with no lock in common, and one may change it.
fn exposed(history: &History) -> Vec<bool> {
    struct Uses {
        first: usize,
        is_shared: bool,
        is_changed: bool,
        locks: Vec<u32>,
    }
    let mut all = Vec::from_iter(history.variables.iter().map(|_| None));
    let mut held = vec![Vec::new(); history.threads.len()];
    // What a thread does while no other is alive is ordered by their starts and ends.
    let (mut started, mut ended) = (0, 0);
    for event in &history.events {
        let (thread, held) = (event.thread(), &mut held[event.thread()]);
        if let Some(changes) = uses(event).filter(|_| started > ended && event.variable > 0) {
            let new =
                || Uses { first: thread, is_shared: false, is_changed: false, locks: held.clone() };
            let it = all[event.variable()].get_or_insert_with(new);
            it.is_shared |= it.first != thread;
            it.is_changed |= changes;
            it.locks.retain(|lock| held.contains(lock));
        }
        match event.op {
            Op::Lock => held.push(event.variable),
            Op::Unlock => held.retain(|&it| it != event.variable),
            Op::Release if event.changes() => started += 1,
            Op::End if thread > 0 => ended += 1,
            _ => {}
        }
    }
    let is_exposed = |it: Uses| it.is_shared && it.is_changed && it.locks.is_empty();
    all.into_iter().map(|it| it.is_some_and(is_exposed)).collect()
}
