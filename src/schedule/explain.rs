//! Telling a shrunk schedule as the few events that a reader needs, in order.
//!
//! Each delay held a thread up. What matters is what the others touched meanwhile that this thread
//! had just relied on, or was about to.

use std::collections::BTreeMap;

use super::event::{Op, Reason};
use super::history::{AppliedDelay, Touch};
use super::site::Action;
use super::{DelayKind, History, Place, Sites};

/// How far before and after a pause the held thread's own events are looked at.
const REACH: usize = 10;
/// The most events of other threads to tell when none of them conflicts.
const MAX_BYSTANDERS: usize = 3;
/// As many steps as can be taken in at a glance.
const FEW_STEPS: usize = 8;

/// One step of an explanation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceStep {
    /// What the thread is called.
    pub thread: String,
    /// Such as ``"player 2 read `winner`"``.
    pub what: String,
    pub place: Option<Place>,
    /// Whether it is one of the two steps that get in each other's way.
    pub conflicts: bool,
}

/// The steps of a run. If they are too many to take in, the last delay is told in full, as
/// it is the one that brings the fault about, and each earlier delay of the same threads in one step.
pub fn explain(history: &History, sites: &Sites) -> Vec<TraceStep> {
    let trace = &history.touches(sites);
    let tell = |in_full_from: usize| {
        let mut explainer = Explainer { history, sites, trace, steps: BTreeMap::new() };
        for (number, applied) in history.delays.iter().enumerate().skip(in_full_from) {
            explainer.tell_delay(number, applied);
            explainer.tell_effects(number, applied);
        }
        let told = Vec::from_iter(explainer.steps.values().map(|it| it.thread.clone()));
        for (number, applied) in history.delays.iter().enumerate().take(in_full_from) {
            if told.contains(&history.name(applied.delay.thread)) {
                explainer.tell_delay(number, applied);
            }
        }
        let mut steps = Vec::from_iter(explainer.steps.into_values());
        steps.dedup();
        steps
    };
    let whole = tell(0);
    if whole.len() <= FEW_STEPS { whole } else { tell(history.delays.len().saturating_sub(1)) }
}

struct Explainer<'a> {
    history: &'a History,
    sites: &'a Sites,
    trace: &'a [Touch],
    /// By place in the trace. Before an event come the delays made just before it, and the
    /// call that led to it.
    steps: BTreeMap<(usize, usize), TraceStep>,
}

const CALLER: usize = usize::MAX - 1;
const AFTER_DELAYS: usize = usize::MAX;

impl Explainer<'_> {
    fn tell_delay(&mut self, number: usize, &AppliedDelay { delay, event }: &AppliedDelay) {
        let trace = self.trace;
        let start = trace.partition_point(|it| it.event < event);
        let (name, action) = (self.history.name(delay.thread), &self.sites[delay.site].action);
        let earlier = self.history.events.iter().take(event).rev();
        let own = earlier.filter(|it| it.thread() == delay.thread && !it.op.is_about_others());
        let mut here =
            own.take_while(|it| it.site() == delay.site && !matches!(it.op, Op::Call | Op::Lock));
        let waited = here.find_map(|it| match it.op {
            Op::Block(reason) if !it.is_a_guard() && !reason.is_for_a_lock() => Some(reason),
            _ => None,
        });
        let language = self.sites.language;
        let what = if delay.kind == DelayKind::SpuriousWakeUp {
            format!("{name} woke with nobody having notified it, as {language} allows")
        } else if delay.kind == DelayKind::PassOver {
            format!("{name} woke a thread that had not waited longest, as {language} allows")
        } else if matches!(waited, Some(Reason::Notify | Reason::Signal)) {
            format!("{name} was held up after it woke, before it had its lock back")
        } else if waited.is_some() {
            format!("{name} was held up as it was about to go on from {}", action.subject())
        } else {
            format!("{name} was held up as it was about to {}", action.infinitive())
        };
        self.steps.insert((start, number), self.step(delay.thread, what, delay.site));
    }

    fn tell_effects(&mut self, number: usize, &AppliedDelay { delay, event }: &AppliedDelay) {
        let trace = self.trace;
        let start = trace.partition_point(|it| it.event < event);
        let is_own = |at: &usize| trace[*at].thread == delay.thread;
        let before: Vec<usize> = (0..start).rev().filter(is_own).take(REACH).collect();
        let after: Vec<usize> = (start..trace.len()).filter(is_own).take(REACH).collect();
        if delay.kind == DelayKind::PassOver {
            return;
        }
        if delay.kind == DelayKind::SpuriousWakeUp {
            after.first().into_iter().for_each(|&at| self.add(at, " went on and"));
            return;
        }

        let meanwhile: Vec<usize> =
            (start..after.first().copied().unwrap_or(trace.len())).collect();
        let clashes = |own: &[usize], most| -> Vec<(usize, usize)> {
            let found = own.iter().filter_map(|&at| Some((at, self.rival(at, &meanwhile)?)));
            found.take(most).collect()
        };
        let (mut past, mut future) = (clashes(&before, REACH), clashes(&after, 2));
        // Of what it did before, only what has since gone stale matters.
        past.retain(|&(own, theirs)| {
            !trace[own].writes && trace[theirs].writes || future.is_empty()
        });
        past.truncate(2);
        // Check, then act on the same thing: nothing more need be said.
        if let Some(&pair) = future.first()
            && let Some(&stale) = past.iter().find(|(_, theirs)| *theirs == pair.1)
        {
            (past, future) = (vec![stale], vec![pair]);
        }
        if past.is_empty() && future.is_empty() {
            if number + 1 < self.history.delays.len() && !after.is_empty() {
                // It only set the scene for a later pause.
                return;
            }
            let context = before.first().copied().into_iter().chain(self.bystanders(&meanwhile));
            context.collect::<Vec<_>>().into_iter().for_each(|at| self.add(at, ""));
        }
        for &(own, theirs) in past.iter().chain(&future) {
            self.add(own, "");
            self.add(theirs, "");
        }
        if let Some(&at) = future.first().map(|(own, _)| own).or(after.first()) {
            self.steps.remove(&(at, CALLER));
            self.steps.remove(&(at, AFTER_DELAYS));
            self.add(at, " went on and");
        }
        // It is the last delay that brings the fault about.
        if let Some(&(own, theirs)) = past.first().or(future.first())
            && number + 1 == self.history.delays.len()
        {
            for (&(at, kind), step) in &mut self.steps {
                step.conflicts = kind == AFTER_DELAYS && [own, theirs].contains(&at);
            }
        }
    }

    /// The event among `others` that best shows a conflict with the one at `at`: the last write to
    /// the same thing, or else the last read.
    fn rival(&self, at: usize, others: &[usize]) -> Option<usize> {
        let trace = self.trace;
        let (own, subject) = (&trace[at], self.subject(&trace[at])?);
        let conflicts = |other: &usize| {
            let theirs = &trace[*other];
            (own.writes || theirs.writes) && self.subject(theirs) == Some(subject)
        };
        let rivals = others.iter().copied().filter(conflicts);
        rivals.max_by_key(|&other| trace[other].writes)
    }

    /// The variable that is touched. To take a lock or to print is routine, and is passed over.
    fn subject(&self, touch: &Touch) -> Option<usize> {
        match &self.sites[touch.site].action {
            Action::Lock(_) | Action::Call { locks: true, .. } => None,
            Action::Call { owner: Some(owner), .. } if owner == "PrintStream" => None,
            _ => touch.variable,
        }
    }

    /// The last thing that each of a few threads did, a change or a lock if there was one.
    fn bystanders(&self, events: &[usize]) -> Vec<usize> {
        let trace = self.trace;
        let mut last = BTreeMap::new();
        for &at in events {
            let best = last.entry(trace[at].thread).or_insert(at);
            if trace[at].writes >= trace[*best].writes {
                *best = at;
            }
        }
        let mut last: Vec<usize> = last.into_values().collect();
        last.sort_unstable_by(|a, b| b.cmp(a));
        last.truncate(MAX_BYSTANDERS);
        last
    }

    fn add(&mut self, at: usize, link: &str) {
        let Touch { event, thread, site, .. } = self.trace[at];
        // A call that came before a delay is told by the step that follows it.
        let is_undelayed = link.is_empty();
        if let Some(caller) = self.history.caller(event, self.sites).filter(|_| is_undelayed) {
            let what =
                format!("{} {}", self.history.name(thread), self.sites[caller].action.past());
            self.steps.insert((at, CALLER), self.step(thread, what, caller));
        }
        let what =
            format!("{}{link} {}", self.history.name(thread), self.sites[site].action.past());
        let step = self.step(thread, what, site);
        self.steps.entry((at, AFTER_DELAYS)).or_insert(step);
    }

    fn step(&self, thread: usize, what: String, site: usize) -> TraceStep {
        let site = &self.sites[site];
        let place = (site.action != Action::Begin).then(|| site.place.clone());
        TraceStep { thread: self.history.name(thread), what, place, conflicts: false }
    }
}
