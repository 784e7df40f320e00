//! How far one thread has got with a piece of work, as its history shows.

use std::ops::Range;

use super::event::{Event, Op};
use super::{Delay, DelayKind, History, Sites};

/// Long enough for another thread to finish a call, if it can.
const HOLD_STEPS: u32 = 100_000;
const HOLD_MILLIS: u32 = 60_000;

/// A point at which a thread can be held up.
#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub delay: Delay,
    /// The position of the event with which it went on.
    pub event: usize,
    /// Whether it is about to use data, and has already taken a lock or changed something.
    pub is_at_work: bool,
}

impl History {
    /// The first of these events by which `thread` could affect another, or be affected. What it did
    /// before that could as well have been done then.
    pub fn first_step(&self, thread: usize, among: Range<usize>) -> Option<usize> {
        among.take_while(|&at| at < self.events.len()).find(|&at| {
            let event = &self.events[at];
            let is_private = matches!(event.op, Op::Step | Op::Enter | Op::Loop | Op::Lap);
            event.thread() == thread && !is_private && !event.op.is_about_others()
        })
    }

    /// Where `thread` was when the event at `at` came.
    pub fn last_site(&self, thread: usize, at: usize) -> Option<usize> {
        let is_its_own = |it: &&Event| it.thread() == thread && !it.op.is_about_others();
        self.events.get(..at)?.iter().rfind(is_its_own).map(Event::site)
    }

    /// Whether the main thread reads the clock, or a hold-up ran out a wait in the instructor's code.
    pub fn is_timed(&self, sites: &Sites) -> bool {
        self.events.iter().enumerate().any(|(at, event)| match event.op {
            Op::Chance => event.thread() == 0,
            Op::Stall | Op::Outlast => {
                self.last_site(event.value as usize, at).is_some_and(|it| sites[it].is_supplied)
            }
            _ => false,
        })
    }

    /// Each point at which `thread` used something shared.
    pub fn holds(&self, thread: usize, sites: &Sites) -> Vec<Hold> {
        let (mut holds, mut has_begun) = (Vec::new(), false);
        for touch in self.touches(sites).into_iter().filter(|it| it.thread == thread) {
            let (site, event) = (touch.site, touch.event);
            let here = self.events[..=event]
                .iter()
                .filter(|it| (it.thread(), it.site()) == (thread, site));
            let visit = here.filter(|it| it.visits()).count() as u32;
            let (kind, amount, millis) = (DelayKind::Pause, HOLD_STEPS, HOLD_MILLIS);
            let is_at_work =
                has_begun && matches!(self.events[event].op, Op::Read(_) | Op::Write(_));
            holds.push(Hold {
                delay: Delay { kind, thread, site, visit, amount, millis },
                event,
                is_at_work,
            });
            has_begun |= touch.writes;
        }
        holds
    }
}
