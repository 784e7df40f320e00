//! The steps of a history, and the state that each of them uses.

use super::Output;
use super::trace::THREADS;
use crate::schedule::History;
use crate::schedule::event::{Event, Op, Reason};
use crate::schedule::history::Stop;
use crate::schedule::limits::GENEROUS;

/// What steps can conflict over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Variable(usize),
    Enabled(usize),
    Console,
    Files,
    /// Which thread is the last to end, and so stops the daemons.
    Ending,
}

/// The events that can be searched, and whether they are all that there is to the run.
pub fn exact_phase(history: &History) -> (&[Event], bool) {
    let events = &history.events[..];
    let is_crowded = |it: &Event| it.op == Op::Enable && it.value as usize >= THREADS;
    let is_beyond = |it: &Event| it.op == Op::Cut || it.thread() >= THREADS || is_crowded(it);
    let length = events.iter().take(u16::MAX.into()).take_while(|it| !is_beyond(it)).count();
    let is_complete = match events.get(length) {
        Some(next) => next.op == Op::Cut && history.stop == Stop::Still,
        None => history.stop == Stop::Finished,
    };
    let is_blurred = |it: &Event| match it.op {
        Op::Block(Reason::Sleep) => false,
        // A short time limit may well run out, which the search does not try.
        Op::Block(_) => it.limit().is_some_and(|it| it < GENEROUS),
        op => op == Op::Blur,
    };
    (&events[..length], is_complete && !events[..length].iter().any(is_blurred))
}

/// The events of each step.
pub fn steps_of(events: &[Event]) -> impl Iterator<Item = &[Event]> {
    events.chunk_by(|_, next| !next.begins_a_step()).filter(|it| it[0].begins_a_step())
}

/// Tells what state each event uses.
pub struct Footprints {
    output: Output,
    has_daemons: bool,
    /// For each variable, the others that it overlaps.
    overlaps: Vec<Vec<usize>>,
    widths: Vec<usize>,
}

impl Footprints {
    pub fn new(history: &History, output: Output) -> Self {
        let has_daemons = history.threads.iter().any(|it| it.is_daemon);
        let widths = history.variables.iter().map(|it| it.span.len()).collect();
        Self { output, has_daemons, widths, overlaps: history.overlaps() }
    }

    /// Each state that the event uses, and whether it writes that.
    pub fn of(&self, event: &Event) -> impl Iterator<Item = (State, bool)> {
        let variable = event.variable();
        let (writes, other) = match event.op {
            Op::Read(_) | Op::Acquire | Op::Depend => (Some(false), None),
            Op::Block(_) if !event.is_a_guard() => (Some(false), None),
            Op::Write(_) | Op::Release | Op::Affect | Op::Lock | Op::Unlock => (Some(true), None),
            Op::End => (Some(true), self.has_daemons.then_some(State::Ending)),
            Op::Enable | Op::Disable => (None, Some(State::Enabled(event.value as usize))),
            Op::Print => (None, (self.output == Output::All).then_some(State::Console)),
            Op::Output => (None, (self.output != Output::None).then_some(State::Files)),
            _ => (None, None),
        };
        // Of two that overlap, only one need stand for both, or two elements would conflict.
        let is_narrower =
            move |it: &usize| (self.widths[*it], *it) < (self.widths[variable], variable);
        let overlaps = self.overlaps[variable].iter().copied().filter(is_narrower);
        let variables = Some(variable).filter(|&it| it > 0).into_iter().chain(overlaps);
        let used = variables.filter_map(move |it| Some((State::Variable(it), writes?)));
        used.chain(other.map(|it| (it, true)))
    }
}
