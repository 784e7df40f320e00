//! What a scheduled run shows of its threads, in terms that any judge can use.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::deed::{Deed, DeedKind};
use super::execution::{Crash, Frame};
use crate::finding::Finding;
use crate::schedule::{Action, Analysis, Harm, History, Hold, Line, Op, Race, Sites, Touch};

/// The most variables that one run reports. Mending these usually mends the rest.
const MAX_VARIABLES: usize = 4;
/// `MAX_IN_ORDER` in `Output.java`.
const MAX_LINES_IN_ORDER: usize = 2_000;

#[derive(Debug)]
pub struct Threading {
    pub(super) races: Vec<DataRace>,
    /// As warnings. Loops in the instructor's own code are left out.
    pub(super) busy_waits: Vec<Finding>,
    /// The warning of a hang that only a time-out of the program's own ended.
    pub(super) hidden_hang: Option<Finding>,
    pub(super) history: History,
    pub(super) analysis: Analysis,
    pub(super) sites: Arc<Sites>,
    /// They are worked out only for a run that has a fault to point at.
    pub(super) deeds: OnceLock<Vec<Deed>>,
    /// Where in the source each site is.
    pub(super) frames: Arc<[Frame]>,
}

/// The worst race on one variable, or its worst stale test.
#[derive(Debug)]
pub struct DataRace {
    pub finding: Finding,
    pub race: Race,
}

impl Threading {
    /// The worst race on each of the first few variables, the worst first.
    pub(super) fn races(&self, with_stale_tests: bool) -> Vec<&DataRace> {
        let mut causes = BTreeSet::new();
        let races =
            self.races.iter().filter(|it| with_stale_tests || it.race.harm != Harm::StaleTest);
        races.filter(|it| causes.insert(it.finding.cause())).take(MAX_VARIABLES).collect()
    }

    /// Whether any race changed what this very run did.
    pub fn was_struck(&self) -> bool {
        self.races.iter().any(|it| it.race.has_struck)
    }

    /// Whether a thread died on the line that reads the variable of this race.
    pub(super) fn dies_of(&self, crash: &Crash, race: &Race) -> bool {
        let mut reads = race.accesses.iter().filter(|it| !it.writes);
        race.object.is_none() && reads.any(|it| crash.frames.first() == self.frame(it.site))
    }

    /// The threads that came to their end before this event, or at all.
    pub fn ended_before(&self, event: Option<usize>) -> impl Iterator<Item = usize> {
        let events = self.history.events.iter().take(event.unwrap_or(usize::MAX));
        events.filter(|it| it.op == Op::End).map(|it| it.thread())
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Whether a thread was held up while time passed, so that the run took longer than it need.
    pub fn was_held_up(&self) -> bool {
        self.analysis.stalled || self.analysis.outlasted_sleep
    }

    /// Whether a hold-up may have decided the run by way of a time limit or the clock.
    pub fn is_timed(&self) -> bool {
        self.analysis.outlasted_limit || self.history.is_timed(&self.sites)
    }

    /// Each point at which a thread could have been held up.
    pub fn holds(&self, thread: usize) -> Vec<Hold> {
        self.history.holds(thread, &self.sites)
    }

    /// How many threads there were, the main one included.
    pub fn threads(&self) -> usize {
        self.history.threads.len()
    }

    /// How many of them changed something while others were about.
    pub fn workers(&self) -> usize {
        self.analysis.worked.iter().filter(|&&worked| worked).count()
    }

    pub fn name(&self, thread: usize) -> String {
        self.history.name(thread)
    }

    /// The lines of text that the threads put together or wrote, in order.
    pub fn lines(&self) -> &[Line] {
        &self.history.lines
    }

    /// The same, unless there were so many that the runtime began to leave some out.
    pub fn every_line(&self) -> Option<&[Line]> {
        Some(self.lines()).filter(|lines| lines.len() < MAX_LINES_IN_ORDER)
    }

    /// Where a line of the output was made.
    pub fn origin(&self, text: &str) -> Option<&Line> {
        self.history.origin(text)
    }

    pub fn frame(&self, site: usize) -> Option<&Frame> {
        self.frames.get(site)
    }

    /// Adds the line of a site to a finding's proof.
    pub fn show(&self, finding: Finding, site: usize, note: impl Into<String>) -> Finding {
        match self.frame(site) {
            Some(frame) => frame.show(finding, note),
            None => finding,
        }
    }

    /// Where threads most often waited for each other, other than for a lock.
    pub fn commonest_wait(&self) -> Option<usize> {
        self.analysis.commonest_wait
    }

    pub fn action(&self, deed: &Deed) -> &Action {
        &self.sites[deed.site].action
    }

    /// All that the threads did, in order.
    pub fn deeds(&self) -> &[Deed] {
        self.deeds.get_or_init(|| {
            let object = |touch: &Touch| {
                Some(self.history.variables[touch.variable?].object as usize).filter(|&it| it > 0)
            };
            let (touches, mut first) = (self.history.touches(&self.sites), HashMap::default());
            let uses = touches.iter().filter_map(|it| Some((object(it)?, it.thread)));
            let shared = uses.filter(|&(it, by)| by > 0 && *first.entry(it).or_insert(by) != by);
            let shared = HashSet::from_iter(shared.map(|(object, _)| object));
            let sites = (0..self.sites.count()).map(|it| &self.sites[it].action);
            let kinds = Vec::from_iter(sites.map(DeedKind::of));
            let deed = |touch @ Touch { event: at, thread, site, .. }: Touch| {
                let (kind, object) = (*kinds.get(site).unwrap_or(&DeedKind::Other), object(&touch));
                let is_shared = object.is_none_or(|it| shared.contains(&it));
                Deed { at, thread, site, kind, object, is_shared }
            };
            touches.into_iter().map(deed).collect()
        })
    }
}
