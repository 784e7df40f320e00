//! The traces that have been run, and which states are among them.

use foldhash::HashMap;

use super::trace::{Counts, Trace};

/// A state that a run could be in: the one after these steps of a known trace.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub trace: usize,
    pub counts: Counts,
}

/// A thread's next step in some state.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: State,
    pub thread: usize,
}

#[derive(Debug, Default)]
pub struct Known {
    pub traces: Vec<Trace>,
    /// By the id of a step, the traces that have it.
    holders: HashMap<u64, Vec<u32>>,
}

impl Known {
    pub fn add(&mut self, trace: Trace) -> usize {
        let number = self.traces.len();
        trace.ids().for_each(|id| self.holders.entry(id).or_default().push(number as u32));
        self.traces.push(trace);
        number
    }

    /// The state that a move leads to, if some trace that has been run could pass through that.
    pub fn after(&self, Move { from: State { trace, mut counts }, thread }: Move) -> Option<State> {
        let goes_on = |it: &Trace| {
            it.step(thread, counts[thread]).is_some_and(|step| step.can_follow(&counts))
        };
        let found = if goes_on(&self.traces[trace]) {
            trace
        } else {
            let last = self.traces[trace].last_ids(&counts);
            let fewest =
                last.iter().filter_map(|id| self.holders.get(id)).min_by_key(|it| it.len());
            fewest?.iter().rev().map(|&it| it as usize).find(|&other| {
                let other = &self.traces[other];
                goes_on(other) && other.last_ids(&counts) == last
            })?
        };
        counts[thread] += 1;
        Some(State { trace: found, counts })
    }
}
