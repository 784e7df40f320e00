//! Follows who is blocked, on what, and who holds each lock.

use super::event::{Event, Op, Reason};
use super::loops::Loops;
use super::{History, Sites};

/// A wait with a time limit of more than this many milliseconds does more than pace a loop.
const LONG_STILLNESS: u32 = 2_000;

/// Where a thread is that has not ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiting {
    pub thread: usize,
    /// `None` if it is not blocked, or only between two laps of a loop.
    pub reason: Option<Reason>,
    /// Its time limit, in milliseconds.
    pub limit: Option<u32>,
    /// The thread that has the lock that it wants.
    pub holder: Option<usize>,
    pub has_holder_ended: bool,
    /// Where it waits, or the loop that it goes round.
    pub site: Option<usize>,
}

/// A time-out that ended what would otherwise have been a hang.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeOut {
    /// The thread that gave up waiting, and its time limit.
    pub thread: usize,
    pub millis: u32,
    /// Where every thread was at that moment.
    pub waiting: Vec<Waiting>,
}

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Unborn,
    /// The site of its last event.
    Running(usize),
    Blocked(Reason, Event),
    Ended,
}

pub struct Waits<'a> {
    history: &'a History,
    states: Vec<State>,
    holders: Vec<Option<u16>>,
    /// The clock, now and at the last change that counts.
    now: u32,
    changed: (usize, u32),
}

impl<'a> Waits<'a> {
    pub fn new(history: &'a History) -> Self {
        let states = vec![State::Unborn; history.threads.len()];
        let holders = vec![None; history.variables.len()];
        Self { history, states, holders, now: 0, changed: (0, 0) }
    }

    pub fn follow(&mut self, event: &Event, loops: &Loops<'_>) {
        if self.changed.0 != loops.changed {
            self.changed = (loops.changed, self.now);
        }
        let state = &mut self.states[event.thread()];
        match (event.op, *state) {
            (Op::Block(reason), _) => *state = State::Blocked(reason, *event),
            (Op::End, _) => *state = State::Ended,
            (Op::Resume, _) | (_, State::Unborn | State::Running(_)) => {
                *state = State::Running(event.site());
            }
            _ => {}
        }
        match event.op {
            Op::Lock => self.holders[event.variable()] = Some(event.thread),
            Op::Unlock => self.holders[event.variable()] = None,
            Op::Time => self.now = event.value,
            _ => {}
        }
    }

    pub fn has_ended(&self, thread: usize) -> bool {
        matches!(self.states[thread], State::Ended)
    }

    /// The time limit of a thread that is blocked, and not just asleep.
    fn limit(&self, thread: usize) -> Option<u32> {
        match self.states[thread] {
            State::Blocked(reason, event) if reason != Reason::Sleep => event.limit(),
            _ => None,
        }
    }

    /// Every thread that has begun and has not ended.
    pub fn waiting(&self, loops: &Loops<'_>) -> Vec<Waiting> {
        let one = |(thread, state): (usize, &State)| {
            let polls = loops.poll(thread).map(|(site, _)| site);
            let running = |site| Waiting {
                thread,
                reason: None,
                limit: None,
                holder: None,
                has_holder_ended: false,
                site: Some(site).filter(|&site| site > 0),
            };
            Some(match (*state, polls) {
                (State::Unborn | State::Ended, _) => return None,
                (State::Running(site), _) => {
                    let longest = loops.of(thread).iter().max_by_key(|it| it.head - it.entered);
                    running(polls.or(longest.map(|it| it.site)).unwrap_or(site))
                }
                (State::Blocked(_, event), Some(site)) if event.limit().is_some() => running(site),
                (State::Blocked(reason, event), _) => {
                    let holder = self.holders[event.variable()].map(usize::from);
                    Waiting {
                        reason: Some(reason),
                        limit: event.limit(),
                        holder,
                        has_holder_ended: holder.is_some_and(|it| self.has_ended(it)),
                        // A pool's thread is no longer in the task that it last ran.
                        ..running(if reason == Reason::Work { 0 } else { event.site() })
                    }
                }
            })
        };
        self.states.iter().enumerate().filter_map(one).collect()
    }

    /// The time-out of this thread, now due, if it is all that ends a hang. Either all has stood
    /// still for seconds, or the thread gives up on others that could never have ended.
    pub fn rescue(&self, thread: usize, loops: &Loops<'_>) -> Option<TimeOut> {
        let matters = |thread: usize| !self.history.threads[thread].is_daemon;
        let millis = self.limit(thread).filter(|_| matters(thread))?;
        let waiting = self.waiting(loops);
        let reason = waiting.iter().find(|it| it.thread == thread)?.reason?;
        let may_move = |it: &Waiting| {
            it.reason == Some(Reason::Sleep) && it.limit.is_some()
                || loops.poll(it.thread).is_some_and(|(_, is_chancy)| is_chancy)
        };
        let is_hung = |it: &Waiting| {
            it.limit.is_none() && it.reason != Some(Reason::Work) && matters(it.thread)
        };
        let gives_up = matches!(reason, Reason::Join | Reason::Task)
            && waiting.iter().filter(|it| it.limit.is_some()).count() == 1
            && waiting.iter().any(is_hung);
        let stood_still = millis.min(self.now.saturating_sub(self.changed.1)) > LONG_STILLNESS
            && (waiting.len() > 1 || reason == Reason::Work);
        let is_a_hang = (gives_up || stood_still) && !waiting.iter().any(may_move);
        is_a_hang.then_some(TimeOut { thread, millis, waiting })
    }
}

/// Whether some of these threads wait for each other's locks, in waits that nothing can end.
pub fn has_cycle(waiting: &[Waiting], sites: &Sites) -> bool {
    let next = |thread: &usize| {
        let it = &waiting[waiting.binary_search_by_key(thread, |it| it.thread).ok()?];
        let is_for_good = matches!(it.reason, Some(Reason::Monitor | Reason::Initialiser))
            || it.site.is_some_and(|site| sites[site].action.method() == Some("lock"));
        it.holder.filter(|_| is_for_good)
    };
    let chain = |it: &Waiting| std::iter::successors(Some(it.thread), next);
    waiting.iter().any(|it| chain(it).nth(waiting.len()).is_some())
}
