//! Happens-before, by vector clocks.

use super::History;
use super::event::{Event, Mode, Op};

/// An event, and its thread's own time when it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// Its position among the events.
    pub at: usize,
    pub thread: usize,
    time: u32,
}

/// For each thread, how much of its past is known to have happened before.
type Clock = Vec<u32>;

pub struct Clocks {
    threads: Vec<Clock>,
    /// What has been released to each variable.
    variables: Vec<Clock>,
}

impl Clocks {
    pub fn new(history: &History) -> Self {
        let threads = vec![Clock::new(); history.threads.len()];
        Self { threads, variables: vec![Clock::new(); history.variables.len()] }
    }

    /// Takes in whatever the event orders, and stamps it.
    pub fn follow(&mut self, at: usize, event: &Event) -> Stamp {
        let thread = event.thread();
        let (mine, theirs) = (&mut self.threads[thread], &mut self.variables[event.variable()]);
        if mine.len() <= thread {
            mine.resize(thread + 1, 0);
            mine[thread] = 1;
        }
        let stamp = Stamp { at, thread, time: mine[thread] };
        if acquires(event) {
            join(mine, theirs);
        } else if releases(event) {
            join(theirs, mine);
            mine[thread] += 1;
        }
        stamp
    }

    /// Whether nothing orders the earlier event before what this thread does now.
    pub fn is_unordered(&self, earlier: Stamp, thread: usize) -> bool {
        self.threads[thread].get(earlier.thread).is_none_or(|&known| known < earlier.time)
    }
}

pub fn acquires(event: &Event) -> bool {
    matches!(event.op, Op::Acquire | Op::Lock | Op::Read(Mode::Volatile))
}

pub fn releases(event: &Event) -> bool {
    matches!(event.op, Op::Release | Op::Unlock | Op::Write(Mode::Volatile))
}

fn join(into: &mut Clock, from: &[u32]) {
    let shared = into.len().min(from.len());
    for (mine, &theirs) in into.iter_mut().zip(from) {
        *mine = theirs.max(*mine);
    }
    into.extend_from_slice(&from[shared..]);
}
