//! The checks that only a scheduled run's history can show.

use crate::finding::{Check, Finding, Severity, Verdict};
use crate::run::program::Program;
use crate::schedule::{History, Race, Sites};
use crate::text;

/// Calls whose racy answer is merely stale. A program that looks again under a lock is sound.
const GLANCES: &[&str] = &["size", "isEmpty"];

type Make = fn(&Diagnosis<'_>) -> Option<Finding>;

/// Each check, and the function that makes it.
const CHECKS: [(Check, Make); 2] = [(Check::DataRace, data_race), (Check::Threads, threads)];

/// One run of one program.
pub struct Diagnosis<'a> {
    pub program: &'a Program,
    pub sites: &'a Sites,
    pub history: &'a History,
    /// How many parties acted that should each be a thread.
    pub actors: usize,
}

impl Diagnosis<'_> {
    /// Adds to the game's `verdict` each check that this run exercised.
    pub fn add_to(&self, verdict: &mut Verdict) {
        let is_faulty = !verdict.passes();
        // A game may rightly be over before anybody has acted.
        let is_exercised = self.history.threads.len() > 1 && (self.actors > 1 || !is_faulty);
        for (check, make) in CHECKS {
            match make(self) {
                Some(finding) => verdict.record(check, [finding]),
                None if is_exercised => verdict.record(check, None),
                None if is_faulty || self.actors > 1 => {
                    verdict.block([check], "no two threads were seen at work");
                }
                None => {}
            }
        }
    }

    fn race(&self, race: &Race) -> Finding {
        let mut calls = race.accesses;
        calls.sort_by_key(|call| (!call.writes, call.site));
        let [first, second] = calls.map(|it| (self.history.name(it.thread), &self.sites[it.site]));
        let is_a_glance = second.1.action.method().is_some_and(|it| GLANCES.contains(&it));
        let (severity, message, help) = if is_a_glance {
            (
                Severity::Warning,
                "one thread reads the size of a shared collection while another changes it",
                "read it under the lock that guards the changes: without it, Java may go on giving \
                 an old answer",
            )
        } else {
            (
                Severity::Error,
                "two threads use one plain collection at once, with no lock in common",
                "hold one lock for every use of it, or use a thread-safe queue; calls that overlap \
                 can lose or repeat an element",
            )
        };
        let finding = Finding::new(Check::DataRace, severity, message).help(help);
        let [one, other] = [first.1, second.1].map(|site| site.action.infinitive());
        let note = format!(
            "{} is about to {one} on a shared {}",
            first.0,
            race.object.as_deref().unwrap_or_default()
        );
        let finding = self.program.frame(&first.1.place).show(finding, note);
        let note = format!("at the same moment, {} is about to {other} on it", second.0);
        self.program.frame(&second.1.place).show(finding, note)
    }
}

/// The worst race on a plain collection, if there was one.
fn data_race(run: &Diagnosis<'_>) -> Option<Finding> {
    let findings = run
        .history
        .races
        .iter()
        .filter(|it| it.harm == crate::schedule::Harm::Overlap)
        .map(|race| run.race(race));
    findings.min_by_key(|finding| !finding.is_error())
}

/// Whoever acts changes something, so if fewer threads changed anything than parties acted, some of
/// those shared a thread.
fn threads(run: &Diagnosis<'_>) -> Option<Finding> {
    let workers = run.history.threads.iter().filter(|it| it.worked).count().max(1);
    (workers < run.actors).then(|| {
        let (players, workers) =
            (text::count(run.actors, "player"), text::count(workers, "thread"));
        Finding::error(Check::Threads, "the players are not threads of their own")
            .note(format!("{players} took turns, but only {workers} did any work"))
            .help(
                "give each player a Thread and call `start()`; calling `run()` plays on the \
                 caller's thread",
            )
    })
}
