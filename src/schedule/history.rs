//! The facts of one scheduled run, as a runtime gives them. [`Analysis`](super::Analysis) says what
//! they mean.

use std::cmp::Reverse;

use serde::Deserialize;

use super::event::{Event, Op, Variable};
use super::{Action, Delay, DelayKind, Place, Sites};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct History {
    pub stop: Stop,
    pub threads: Vec<Thread>,
    /// All that happened, in order, but for the use of objects that no other thread can see yet.
    #[serde(skip)]
    pub events: Vec<Event>,
    /// By number, from 1.
    #[serde(skip)]
    pub variables: Vec<Variable>,
    /// The names of the library's classes whose objects are variables.
    pub kinds: Vec<String>,
    /// The first few uncaught exceptions.
    pub crashes: Vec<Crash>,
    /// The first few unchecked exceptions that ended a task, and that its future kept.
    pub kept: Vec<Crash>,
    /// The call to exit that ended it, if one did.
    pub exit: Option<Exit>,
    /// Every departure from the plain schedule that the plan's rule made.
    pub delays: Vec<AppliedDelay>,
    /// The lines of text that it put together or wrote, in order. Of a long run, only the later
    /// lines that are new are kept.
    pub lines: Vec<Line>,
    /// What the program printed. It is whole, unless it outgrew the allowance of a run that also
    /// wrote files: then the earlier part is dropped.
    pub console: String,
}

/// Why the runtime ended a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// Every thread but the daemons came to its end, if only by an exception, or one called exit.
    #[default]
    Finished,
    /// For ten minutes of its clock, every thread was blocked or went round to no effect.
    Still,
    /// It used up its steps.
    Spent,
    /// It wrote more than it was allowed.
    Endless,
    /// It waits for input that it was refused.
    Asking,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Thread {
    pub name: String,
    /// Whether the program may end without it.
    pub is_daemon: bool,
    /// If the run was stopped before it ended, its calls in the program, innermost first.
    pub frames: Vec<Place>,
    /// What it is to whoever understands the program's output, such as "player 2". The runtime
    /// leaves this empty.
    #[serde(skip)]
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Crash {
    pub thread: usize,
    /// The full name of its class.
    pub exception: String,
    pub message: Option<String>,
    /// The program's own, innermost first.
    pub frames: Vec<Place>,
    /// Whether a future kept it, and was never asked.
    #[serde(default)]
    pub is_unseen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Exit {
    pub thread: usize,
    pub status: i32,
    pub site: usize,
}

/// A line of text, without the space round it, and where it was made.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Line {
    pub thread: usize,
    pub site: usize,
    pub text: String,
    /// How many events came before it.
    pub event: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct AppliedDelay {
    pub delay: Delay,
    /// How many events came before it.
    pub event: usize,
}

/// One use that the program's source makes of something shared, however many events it took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// Its position among the events.
    pub event: usize,
    pub thread: usize,
    pub site: usize,
    /// The number of the variable, the lock or the synchroniser, if it has one.
    pub variable: Option<usize>,
    pub writes: bool,
}

impl History {
    /// What to call a thread: its role if no other has the same, and otherwise its own name.
    pub fn name(&self, thread: usize) -> String {
        let Some(it) = self.threads.get(thread).filter(|_| thread > 0) else {
            return "the main thread".to_owned();
        };
        let namesakes = self.threads[1..].iter().filter(|other| other.role == it.role);
        match &it.role {
            Some(role) if namesakes.count() == 1 => role.clone(),
            _ if it.name.is_empty() => format!("thread {thread}"),
            _ => format!("thread `{}`", crate::util::text::clip(&it.name, 40)),
        }
    }

    /// Where a line of the output, in a file or on the console, was made. If it was written in
    /// parts, this is where the longest was made, unless that is too short to be sure of.
    pub fn origin(&self, text: &str) -> Option<&Line> {
        let is_a_part = |it: &&Line| 3 * it.text.len() >= text.len() && text.contains(&it.text);
        self.lines.iter().filter(is_a_part).min_by_key(|line| Reverse(line.text.len()))
    }

    /// The events from the start of the second thread on, with their positions. All that came
    /// before happens before each of them.
    pub(super) fn concurrent_events(&self) -> impl Iterator<Item = (usize, &Event)> {
        let is_alone = |(_, it): &(usize, &Event)| !(it.op == Op::Release && it.changes());
        self.events.iter().enumerate().skip_while(is_alone)
    }

    /// For each variable, the others with which it shares some elements.
    pub(super) fn overlaps(&self) -> Vec<Vec<usize>> {
        let mut overlaps = vec![Vec::new(); self.variables.len()];
        let spans = self.variables.iter().enumerate().filter(|(_, it)| !it.span.is_empty());
        let mut spans =
            Vec::from_iter(spans.map(|(at, it)| (it.object, it.span.start, it.span.end, at)));
        spans.sort_unstable();
        for (at, &(object, _, end, one)) in spans.iter().enumerate() {
            for &(.., other) in spans[at + 1..].iter().take_while(|it| it.0 == object && it.1 < end)
            {
                overlaps[one].push(other);
                overlaps[other].push(one);
            }
        }
        overlaps
    }

    /// What the run took, in events. Starting one costs about as much as some hundreds.
    pub fn cost(&self) -> usize {
        self.events.len() + 500
    }

    /// Whether the run had a delay of this kind.
    pub fn had(&self, kind: DelayKind) -> bool {
        self.delays.iter().any(|it| it.delay.kind == kind)
    }

    /// The delays, which with the seed give this run again.
    pub fn script(&self) -> Vec<Delay> {
        self.delays.iter().map(|it| it.delay).collect()
    }

    /// Each use of something shared at which a thread could have been held up, in order.
    pub fn touches(&self, sites: &Sites) -> Vec<Touch> {
        let visits = self.events.iter().filter(|it| it.visits()).count();
        let mut touches: Vec<Touch> = Vec::with_capacity(visits);
        let mut visited = vec![None; self.threads.len()];
        for (at, event) in self.events.iter().enumerate() {
            let (thread, site) = (event.thread(), event.site());
            if event.visits() {
                visited[thread] = Some(site);
            }
            let writes = match event.op {
                Op::Read(_) => false,
                Op::Write(_) | Op::Call | Op::Output => true,
                Op::Lock if matches!(sites[site].action, Action::Lock(_)) => true,
                _ => continue,
            };
            if visited[thread].take_if(|it| *it == site).is_some() {
                let variable = Some(event.variable()).filter(|&it| it > 0);
                touches.push(Touch { event: at, thread, site, variable, writes });
            } else if let Some(last) = touches.last_mut()
                && (last.thread, last.site) == (thread, site)
            {
                last.writes |= writes;
            }
        }
        touches
    }

    /// If the event at `at` is in an accessor, the site from which that was called.
    pub fn caller(&self, at: usize, sites: &Sites) -> Option<usize> {
        let event = self.events.get(at).filter(|it| sites[it.site()].is_in_accessor)?;
        let earlier = self.events[..at].iter().rev().filter(|it| it.thread == event.thread);
        let mut outside =
            earlier.filter(|it| it.op == Op::Enter || !sites[it.site()].is_in_accessor);
        outside.next().filter(|it| it.op == Op::Enter).map(Event::site)
    }
}

impl AsRef<Self> for History {
    fn as_ref(&self) -> &Self {
        self
    }
}
