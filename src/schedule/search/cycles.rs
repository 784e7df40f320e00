//! Predicts deadlocks from the order in which one run took its locks, as Goodlock does, and gives
//! the prefix that would bring each about.

use super::footprint::{exact_phase, steps_of};
use super::trace::{THREADS, Trace};
use crate::schedule::History;
use crate::schedule::event::Op;

/// Where threads take many locks in many orders there is no end of cycles, and one is enough.
const MAX_CYCLES: usize = 4;
const MAX_TRIES: usize = 10_000;

/// A thread took one lock while it held others.
#[derive(Debug)]
struct Nesting {
    thread: usize,
    wanted: usize,
    /// The index of the step that took it.
    step: u16,
    /// Each lock that it held, outermost first, and the index of the step that took that.
    held: Vec<(usize, u16)>,
}

impl Nesting {
    fn locks(&self) -> impl Iterator<Item = usize> {
        self.held.iter().map(|it| it.0)
    }

    fn holds(&self, lock: usize) -> bool {
        self.locks().any(|it| it == lock)
    }

    /// Whether two threads could be in the two at once.
    fn fits(&self, other: &Self) -> bool {
        self.thread != other.thread && !self.locks().any(|it| other.holds(it))
    }
}

pub fn prefixes(history: &History, trace: &Trace) -> Vec<Vec<u8>> {
    let nestings = nestings(history);
    let mut chains = Vec::from_iter(nestings.iter().map(|it| vec![it]));
    let mut prefixes = Vec::new();
    for _ in 0..MAX_TRIES {
        let Some(chain) = chains.pop().filter(|_| prefixes.len() < MAX_CYCLES) else { break };
        let (first, last) = (chain[0], chain[chain.len() - 1]);
        if first.holds(last.wanted) {
            prefixes.push(steer(trace, &chain));
            continue;
        }
        let links = nestings.iter().filter(|it| it.thread > first.thread && it.holds(last.wanted));
        let links = links.filter(|it| chain.iter().all(|other| it.fits(other)));
        chains.extend(links.map(|it| [&chain[..], &[it]].concat()));
    }
    prefixes
}

/// The first time that each thread took each lock while it held the same others.
fn nestings(history: &History) -> Vec<Nesting> {
    let mut held: [Vec<(usize, u16)>; THREADS] = Default::default();
    let (mut nestings, mut taken) = (Vec::<Nesting>::new(), [0; THREADS]);
    for events in steps_of(exact_phase(history).0) {
        let thread = events[0].thread();
        let (held, step) = (&mut held[thread], taken[thread]);
        for event in events.iter().filter(|it| matches!(it.op, Op::Lock | Op::Unlock)) {
            held.retain(|it| it.0 != event.variable());
            if event.op == Op::Unlock {
                continue;
            }
            let new = Nesting { thread, wanted: event.variable(), step, held: held.clone() };
            let is_like = |it: &Nesting| {
                (it.thread, it.wanted) == (thread, new.wanted) && it.locks().eq(new.locks())
            };
            if !held.is_empty() && !nestings.iter().any(is_like) {
                nestings.push(new);
            }
            held.push((event.variable(), step));
        }
        taken[thread] += 1;
    }
    nestings
}

/// Brings each thread of the cycle up to its outermost lock, and only then on to the one it wants.
fn steer(trace: &Trace, cycle: &[&Nesting]) -> Vec<u8> {
    let end = cycle.iter().filter_map(|it| trace.position(it.thread, it.held[0].1)).max();
    let earlier = trace.steps[..end.unwrap_or(0)].iter().filter(|step| {
        cycle.iter().all(|it| it.thread != step.thread || step.index() < it.held[0].1)
    });
    let nested = cycle.iter().flat_map(|it| (it.held[0].1..it.step).map(|_| it.thread));
    earlier.map(|it| it.thread).chain(nested).map(|it| it as u8).collect()
}
