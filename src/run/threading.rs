//! What a scheduled run shows of its threads, in terms that any judge can use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::execution::Frame;
use crate::finding::Finding;
use crate::schedule::{Action, Event, History, Line};

#[derive(Debug)]
pub struct Threading {
    pub(super) races: Vec<DataRace>,
    /// As warnings. Loops in the instructor's own code are left out.
    pub(super) busy_waits: Vec<Finding>,
    /// The warning of a hang that only a time-out of the program's own ended.
    pub(super) hidden_hang: Option<Finding>,
    pub(super) history: History,
    /// What is done at each site, and where in the source that is.
    pub(super) sites: Arc<[(Action, Frame)]>,
}

/// The worst race on one variable.
#[derive(Debug)]
pub struct DataRace {
    pub finding: Finding,
    /// Whether the accesses really came between each other, so that anything after may be wrong.
    pub has_struck: bool,
    /// When the side that only reads did so, if there is such a side.
    pub read: Option<Moment>,
}

/// A point in one thread's life.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub thread: usize,
    /// How many lines of text all the threads had made by then.
    pub lines: usize,
}

/// One thing that a thread did to a variable or a collection.
#[derive(Clone, Copy, Debug)]
pub struct Deed<'a> {
    /// Its place among the deeds of all threads.
    pub at: usize,
    pub action: &'a Action,
    pub frame: &'a Frame,
    /// A number for what it was done to. `None` for a static field or method.
    pub object: Option<usize>,
    /// Whether several threads use that, not counting the main one.
    pub is_shared: bool,
}

impl Threading {
    /// How many threads there were, the main one included.
    pub fn threads(&self) -> usize {
        self.history.threads.len()
    }

    /// How many of them changed something while others were about.
    pub fn workers(&self) -> usize {
        self.history.threads.iter().filter(|thread| thread.worked).count()
    }

    pub fn name(&self, thread: usize) -> String {
        self.history.name(thread)
    }

    /// The lines of text that the threads put together or wrote, in order.
    pub fn lines(&self) -> &[Line] {
        &self.history.lines
    }

    /// Where a line of the output was made.
    pub fn origin(&self, text: &str) -> Option<&Line> {
        self.history.origin(text)
    }

    pub fn frame(&self, site: usize) -> Option<&Frame> {
        self.sites.get(site).map(|(_, frame)| frame)
    }

    /// Where threads most often waited for each other, other than for a lock.
    pub fn commonest_wait(&self) -> Option<&Frame> {
        self.frame(self.history.commonest_wait?)
    }

    /// Whether a thread may have been held up past a sleep by which the instructor's code gives it
    /// time. No student can guard against that.
    pub fn outlasted_the_driver(&self) -> bool {
        let sleeps = |(action, frame): &(Action, Frame)| {
            frame.is_supplied && action.method() == Some("sleep")
        };
        self.history.outlasted_sleeps && self.sites.iter().any(sleeps)
    }

    /// All that a thread did, in order. It is known only of a run that was traced.
    pub fn deeds(&self, thread: usize) -> Vec<Deed<'_>> {
        let mut users: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        for event in self.history.trace.iter().filter(|event| event.thread > 0) {
            event.object.map(|object| users.entry(object).or_default().insert(event.thread));
        }
        let deed = |(at, &Event { site, object, .. }): (usize, &Event)| {
            let (action, frame) = self.sites.get(site)?;
            let is_shared = object.is_none_or(|it| users.get(&it).is_some_and(|it| it.len() > 1));
            Some(Deed { at, action, frame, object, is_shared })
        };
        let events = self.history.trace.iter().enumerate();
        events.filter(|(_, event)| event.thread == thread).filter_map(deed).collect()
    }
}
