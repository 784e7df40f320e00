//! Goes through every order of steps, those with the fewest preemptions first.
//!
//! This is iterative context bounding (Musuvathi and Qadeer, 2007), with no reduction that could
//! lose an order. But it walks over the traces that are known, and asks for a run only where it
//! leaves them, so it never has the same trace run twice.

use foldhash::HashSet;

use super::known::{Known, Move, State};
use super::trace::THREADS;

/// A move, and the position in `paths` of the way to it.
type Branch = (Move, Option<u32>);

#[derive(Debug)]
pub struct Walk {
    /// What is still to try with this many preemptions, and with one more. The last comes first.
    preemptions: u32,
    now: Vec<Branch>,
    later: Vec<Branch>,
    /// Each state that has been reached, with the thread that may go on from it at no cost.
    seen: HashSet<u64>,
    /// A tree: each move's thread, and the position of the move before.
    paths: Vec<(u8, Option<u32>)>,
    /// How many more moves it may follow.
    pub allowance: usize,
}

impl Walk {
    pub fn new() -> Self {
        let start = Move { from: State { trace: 0, counts: [0; THREADS] }, thread: 0 };
        let (later, seen, paths) = Default::default();
        Self { preemptions: 0, now: vec![(start, None)], later, seen, paths, allowance: 0 }
    }

    /// Every order with up to this many preemptions has been followed to its end.
    pub fn exhausted(&self) -> Option<u32> {
        self.preemptions.checked_sub(1)
    }

    /// Goes on until a move that no known trace has, and gives that with the prefix that makes it.
    pub fn advance(&mut self, known: &Known) -> Option<(Move, Vec<u8>)> {
        while self.allowance > 0 {
            if self.now.is_empty() && !self.later.is_empty() {
                self.preemptions += 1;
                std::mem::swap(&mut self.now, &mut self.later);
            }
            let &(next, path) = self.now.last()?;
            let Some(state) = known.after(next) else {
                let back = std::iter::successors(path, |&at| self.paths[at as usize].1);
                let mut prefix = Vec::from_iter(back.map(|at| self.paths[at as usize].0));
                prefix.reverse();
                prefix.push(next.thread as u8);
                return Some((next, prefix));
            };
            self.skip();
            self.branch(known, state, next.thread, path);
        }
        None
    }

    /// Leaves out the move that [`advance`](Self::advance) has stopped at.
    pub fn skip(&mut self) {
        self.now.pop();
        self.allowance = self.allowance.saturating_sub(1);
    }

    fn branch(&mut self, known: &Known, from: State, last: usize, path: Option<u32>) {
        let (trace, counts) = (&known.traces[from.trace], &from.counts);
        let sleeps = trace.step(last, counts[last] - 1).is_some_and(|it| it.sleeps);
        let running = (!sleeps && trace.can_move(counts, last)).then_some(last);
        if *counts == trace.all()
            || !self.seen.insert(trace.key(counts, running.unwrap_or(THREADS)))
        {
            return;
        }
        self.paths.push((last as u8, path));
        let path = Some(self.paths.len() as u32 - 1);
        for thread in (0..THREADS).rev().filter(|&it| trace.can_move(counts, it)) {
            let is_free = running.is_none_or(|it| it == thread);
            let list = if is_free { &mut self.now } else { &mut self.later };
            list.push((Move { from, thread }, path));
        }
    }
}
