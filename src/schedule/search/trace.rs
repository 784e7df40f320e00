//! A run's exact phase as a partial order of steps.
//!
//! Two steps *conflict* if they use the same state and one of them writes it. Runs that put every
//! such pair in the same order are one *trace*, and end in the same way.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::Output;
use super::footprint::{Footprints, State, exact_phase, steps_of};
use crate::schedule::History;
use crate::schedule::event::{Event, Op, Reason};

/// A run is followed only until it starts more threads than this.
pub const THREADS: usize = 16;

/// A number of steps for each thread. It is a vector clock, or all that has happened in some state.
pub type Counts = [u16; THREADS];

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub thread: usize,
    /// The step itself, and all that must come before it.
    pub past: Counts,
    /// Stands for that past, and is the same in every trace that has it.
    id: u64,
    /// Where in the source it begins.
    pub site: u16,
    /// Whether its thread then sleeps, so that to let another run is no preemption.
    pub sleeps: bool,
}

impl Step {
    /// How many steps its thread took before it.
    pub fn index(&self) -> u16 {
        self.past[self.thread] - 1
    }

    pub fn is_in(&self, counts: &Counts) -> bool {
        self.index() < counts[self.thread]
    }

    /// Whether these steps have all of its past but itself.
    pub fn can_follow(&self, counts: &Counts) -> bool {
        (0..THREADS).all(|it| it == self.thread || self.past[it] <= counts[it])
    }
}

/// A step conflicts with one of another thread's, or would have if it had been taken.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// The position of the earlier.
    pub first: usize,
    /// The later is this thread's step of this index.
    pub thread: usize,
    pub index: u16,
}

/// Something that a step may have to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gate {
    /// That its thread is enabled.
    Thread(usize),
    /// That nobody holds this lock.
    Lock(usize),
    /// That the thread of this variable has ended.
    End(usize),
}

/// The last step to write some state, and each thread's last to read it since.
#[derive(Default)]
struct Users {
    writer: Option<usize>,
    readers: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Trace {
    /// In the order in which they were run.
    pub steps: Vec<Step>,
    /// Whether all of the run is here, and nothing but the order of these steps decided it.
    pub is_whole: bool,
    /// The positions of each thread's steps.
    own: [Vec<usize>; THREADS],
    /// The guard that a thread waits at, by how many steps it has taken.
    guards: HashMap<(usize, u16), Gate>,
    /// The steps that opened each gate or closed it. They conflict, so their order is fixed.
    changes: HashMap<Gate, Vec<(usize, bool)>>,
    /// Whether the last step ends the run, or at least all that is known of it.
    pub stops: bool,
}

impl Trace {
    pub fn of(history: &History, output: Output) -> (Self, Vec<Race>) {
        let (mut trace, mut races) = (Self::default(), Vec::new());
        let (exact, is_whole) = exact_phase(history);
        let footprints = Footprints::new(history, output);
        let mut users: HashMap<State, Users> = HashMap::default();
        let steps = Vec::from_iter(steps_of(exact));
        let ended = exact.iter().filter(|it| it.op == Op::End).count();
        let is_cut = exact.len() < history.events.len();
        trace.is_whole = is_whole;
        trace.stops = !is_cut && (history.exit.is_some() || ended < history.threads.len());
        for (at, events) in steps.iter().enumerate() {
            let thread = events[0].thread();
            let mut before = Vec::new();
            let own = [(State::Enabled(thread), false)];
            let guard = trace.guard(thread, trace.taken(thread)).map(|it| (it.state(), false));
            let used = events.iter().flat_map(|event| footprints.of(event));
            for (state, writes) in own.into_iter().chain(guard).chain(used) {
                let users = users.entry(state).or_default();
                if writes && !users.readers.is_empty() {
                    before.append(&mut users.readers);
                }
                before.extend(users.writer);
                if writes {
                    users.writer = Some(at);
                } else {
                    users.readers.retain(|&it| it != at && trace.steps[it].thread != thread);
                    users.readers.push(at);
                }
            }
            if trace.stops && at + 1 == steps.len() {
                before.extend(trace.own.iter().filter_map(|own| own.last()));
            }
            before.retain(|&it| it != at);
            before.sort_unstable();
            before.dedup();
            races.extend(trace.races_with(thread, before.iter().copied()));
            trace.push(events, &before);
        }
        // A thread that is left has a step to come, which would race with whatever kept it back.
        for thread in 0..history.threads.len().min(THREADS) {
            let gates = trace.gates(thread, trace.taken(thread));
            let last = gates.filter_map(|gate| Some(trace.changes.get(&gate)?.last()?.0));
            let stop = trace.steps.len().checked_sub(1).filter(|_| trace.stops);
            races.extend(trace.races_with(thread, last.chain(stop)));
        }
        (trace, races)
    }

    fn races_with(
        &self,
        thread: usize,
        earlier: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Race> {
        let index = self.taken(thread);
        let past = self.past_of(thread, index);
        let rivals = earlier.filter(move |&it| !self.steps[it].is_in(&past));
        rivals.map(move |first| Race { first, thread, index })
    }

    fn push(&mut self, events: &[Event], before: &[usize]) {
        let (at, thread) = (self.steps.len(), events[0].thread());
        let mut past = self.past_of(thread, self.taken(thread));
        for step in before.iter().map(|&it| &self.steps[it]) {
            past = std::array::from_fn(|it| past[it].max(step.past[it]));
        }
        let id = self.key(&past, thread);
        past[thread] += 1;
        let mut sleeps = false;
        for event in events {
            let (variable, other) = (event.variable(), event.value as usize);
            let mut change =
                |gate, is_open| self.changes.entry(gate).or_default().push((at, is_open));
            match event.op {
                Op::Lock | Op::Unlock => change(Gate::Lock(variable), event.op == Op::Unlock),
                Op::Enable | Op::Disable => change(Gate::Thread(other), event.op == Op::Enable),
                Op::End => {
                    change(Gate::End(variable), true);
                    change(Gate::Thread(thread), false);
                }
                Op::Block(reason) if event.is_a_guard() => {
                    let gate = if reason == Reason::Join { Gate::End } else { Gate::Lock };
                    self.guards.insert((thread, past[thread]), gate(variable));
                }
                Op::Block(Reason::Sleep) => sleeps = true,
                _ => {}
            }
        }
        self.own[thread].push(at);
        self.steps.push(Step { thread, past, id, site: events[0].site, sleeps });
    }

    fn taken(&self, thread: usize) -> u16 {
        self.own[thread].len() as u16
    }

    pub fn all(&self) -> Counts {
        std::array::from_fn(|thread| self.taken(thread))
    }

    pub fn position(&self, thread: usize, index: u16) -> Option<usize> {
        self.own[thread].get(usize::from(index)).copied()
    }

    pub fn step(&self, thread: usize, index: u16) -> Option<&Step> {
        self.position(thread, index).map(|at| &self.steps[at])
    }

    /// What must have happened once the thread has taken this many steps.
    fn past_of(&self, thread: usize, taken: u16) -> Counts {
        let last = taken.checked_sub(1).and_then(|index| self.step(thread, index));
        last.map_or([0; THREADS], |it| it.past)
    }

    /// The id of each thread's last step among these, or 0 if it has none there or none here.
    pub fn last_ids(&self, counts: &Counts) -> [u64; THREADS] {
        std::array::from_fn(|thread| {
            let last = counts[thread].checked_sub(1).and_then(|index| self.step(thread, index));
            last.map_or(0, |it| it.id)
        })
    }

    pub fn ids(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().map(|it| it.id)
    }

    /// Stands for the state after these steps together with a number, in whichever trace.
    pub fn key(&self, counts: &Counts, number: usize) -> u64 {
        FixedState::default().hash_one((self.last_ids(counts), number))
    }

    fn guard(&self, thread: usize, taken: u16) -> Option<Gate> {
        self.guards.get(&(thread, taken)).copied()
    }

    fn gates(&self, thread: usize, taken: u16) -> impl Iterator<Item = Gate> + use<> {
        [Gate::Thread(thread)].into_iter().chain(self.guard(thread, taken))
    }

    /// Whether the thread can move after these steps. If not, this gives the step that last barred
    /// its way, unless that was barred from the start.
    fn way_for(&self, counts: &Counts, thread: usize) -> Result<(), Option<usize>> {
        self.gates(thread, counts[thread]).try_for_each(|gate| {
            let changes = self.changes.get(&gate).map_or(&[][..], Vec::as_slice);
            let made = changes.partition_point(|&(at, _)| self.steps[at].is_in(counts));
            match changes[..made].last() {
                Some(&(_, true)) => Ok(()),
                Some(&(at, false)) => Err(Some(at)),
                None if matches!(gate, Gate::Lock(_) | Gate::Thread(0)) => Ok(()),
                None => Err(None),
            }
        })
    }

    pub fn can_move(&self, counts: &Counts, thread: usize) -> bool {
        self.way_for(counts, thread).is_ok()
    }

    /// The most steps after which the later of a race can be taken, with the earlier still to come.
    pub fn reverse(&self, Race { mut first, thread, index }: Race) -> Option<Counts> {
        let mut counts = self.all();
        counts[thread] = index;
        let past = self.past_of(thread, index);
        loop {
            let undone = &self.steps[first];
            if undone.is_in(&past) {
                return None;
            }
            for (count, own) in counts.iter_mut().zip(&self.own) {
                let kept = own.partition_point(|&at| !undone.is_in(&self.steps[at].past));
                *count = (*count).min(kept as u16);
            }
            match self.way_for(&counts, thread) {
                Ok(()) => return Some(counts),
                Err(barred_by) => first = barred_by?,
            }
        }
    }

    /// An order for these steps in which each thread goes on for as long as it can.
    pub fn order(&self, counts: &Counts) -> Vec<u8> {
        let (mut order, mut done) = (Vec::new(), [0; THREADS]);
        for &Step { thread, .. } in self.steps.iter().filter(|it| it.is_in(counts)) {
            while done[thread] < counts[thread]
                && self.step(thread, done[thread]).is_some_and(|it| it.can_follow(&done))
            {
                done[thread] += 1;
                order.push(thread as u8);
            }
        }
        order
    }
}

impl Gate {
    fn state(self) -> State {
        match self {
            Self::Thread(thread) => State::Enabled(thread),
            Self::Lock(variable) | Self::End(variable) => State::Variable(variable),
        }
    }
}
