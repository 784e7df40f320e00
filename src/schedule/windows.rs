//! The moments of a run at which one more pause is likeliest to matter.
//!
//! Random pauses seldom land in the two narrowest windows: just before the wait that only the end
//! of the run interrupts, and just before a write that happens once.

use super::event::{Mode, Op, Reason};
use super::{Action, Delay, DelayKind, History, Sites};

/// Longer than most runs, so the others run until they can do no more.
const STEPS: u32 = 50_000;
const MAX_WRITES: usize = 3;

/// A thread's visit to a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its position among the events.
    event: usize,
    thread: usize,
    site: usize,
    visit: u32,
}

#[derive(Debug, Default)]
pub struct Windows {
    /// Before the lock under which the last wait to end was made.
    pub wait: Option<Window>,
    /// Before the first few writes that happened only once.
    pub writes: Vec<Window>,
}

#[derive(Clone, Default)]
struct Thread {
    visits: Vec<u32>,
    last_visit: Option<Window>,
    last_lock: Option<Window>,
    locks: usize,
    is_waiting: bool,
    has_just_woken: bool,
}

impl Windows {
    pub fn of(history: &History, sites: &Sites) -> Self {
        let mut windows = Self::default();
        let mut threads = vec![Thread::default(); history.threads.len()];
        let mut visits = vec![0_u32; sites.count()];
        let known = history.events.iter().enumerate().filter(|(_, it)| it.site() < sites.count());
        for (at, event) in known {
            let (thread, site) = (event.thread(), event.site());
            let me = &mut threads[thread];
            if event.visits() {
                me.visits.resize(me.visits.len().max(site + 1), 0);
                me.visits[site] += 1;
                visits[site] += 1;
                me.last_visit = Some(Window { event: at, thread, site, visit: me.visits[site] });
                let may_lock = matches!(sites[site].action, Action::Lock(_) | Action::Call { .. });
                if !std::mem::take(&mut me.has_just_woken) && may_lock && me.locks == 0 {
                    me.last_lock = me.last_visit;
                }
            }
            match event.op {
                Op::Lock => me.locks += 1,
                Op::Unlock => me.locks = me.locks.saturating_sub(1),
                Op::Block(it) => me.is_waiting = !it.is_for_a_lock() && it != Reason::Sleep,
                Op::Resume if me.is_waiting && thread > 0 => {
                    (windows.wait, me.has_just_woken) = (me.last_lock, true);
                }
                Op::Write(Mode::Plain | Mode::Volatile) if thread > 0 && event.changes() => {
                    let visit = me.last_visit.take().filter(|it| (it.site, it.visit) == (site, 1));
                    windows.writes.extend(visit);
                }
                _ => {}
            }
        }
        windows.writes.retain(|it| visits[it.site] == 1);
        windows.writes.truncate(MAX_WRITES);
        windows
    }
}

impl Window {
    /// The delays that give the run again as far as this moment, and then make a pause of this
    /// kind there, while the others may sleep for `millis`.
    pub fn script(self, history: &History, kind: DelayKind, millis: u32) -> Vec<Delay> {
        let Self { event, thread, site, visit } = self;
        let earlier = history.delays.iter().filter(|it| it.event <= event).map(|it| it.delay);
        let elsewhere =
            earlier.filter(|it| (it.thread, it.site, it.visit) != (thread, site, visit));
        let pause = Delay { kind, thread, site, visit, amount: STEPS, millis };
        elsewhere.chain([pause]).collect()
    }
}
