//! What only the scheduler can see, told as findings on the student's own source.

use std::collections::{BTreeMap, BTreeSet};

use crate::finding::{Check, Finding, Severity};
use crate::grade::Ending;
use crate::jvm::Schedulable;
use crate::schedule::{self, Crash, History, Place, Race, Reason, Waiting};
use crate::text;

/// The most places that one finding shows.
const PLACES: usize = 6;

/// Calls whose racy answer is merely stale. A program that looks again under a lock is sound.
const GLANCES: &[&str] = &["size", "isEmpty"];

/// One run of one program.
pub struct Witness<'a> {
    pub program: &'a Schedulable<'a>,
    pub outcome: &'a History,
}

impl Witness<'_> {
    /// The ending and, unless it finished, the `finishes` error that explains it.
    pub fn ending(&self) -> (Ending, Option<Finding>) {
        let error =
            |message: &str| Finding::error(Check::Finishes, format!("the program {message}"));
        // A thread's death is the root cause of whatever the others then did.
        if let Some(crash) = self.outcome.crashes.first() {
            return (Ending::Crashed, Some(self.crash(crash)));
        }
        let (ending, finding) = match self.outcome.ending {
            schedule::Ending::Finished => match self.outcome.exit.filter(|exit| exit.status != 0) {
                None => return (Ending::Finished, None),
                Some(exit) => {
                    let finding = error(&format!("exited with status {}", exit.status));
                    let note = format!("{} called this", self.outcome.name(exit.thread));
                    (Ending::Crashed, self.at(finding, &self.program.sites[exit.site].place, note))
                }
            },
            schedule::Ending::Stuck => {
                let finding =
                    error("is stuck: every thread waits, and none is left to wake the others");
                (Ending::Stuck, self.with_threads(finding).help(self.hint()))
            }
            schedule::Ending::Spinning => {
                let finding = error(
                    "is spinning: its threads wait in loops for a change that none of them will make",
                );
                let help = "does each waiting loop also check whether the game is over, and can what it waits for be lost?";
                (Ending::Spinning, self.with_threads(finding).help(help))
            }
            schedule::Ending::Livelock => {
                let finding = error(
                    "went round its loops thousands of times without writing to a file, and was stopped",
                );
                let help =
                    "does each loop check whether the game is over, and can a player ever win?";
                (Ending::Spinning, self.with_threads(finding).help(help))
            }
            schedule::Ending::Endless | schedule::Ending::Overrun => (
                Ending::Endless,
                error("was still playing long after this deck should have had a winner"),
            ),
            schedule::Ending::Asking => {
                let finding = error("still asks for input after it has been given a valid game");
                (Ending::Asking, self.with_threads(finding))
            }
        };
        (ending, Some(finding))
    }

    /// The worst race on a plain collection, if there was one.
    pub fn data_race(&self) -> Option<Finding> {
        let findings = self.outcome.races.iter().map(|race| self.race(race));
        findings.min_by_key(|finding| !finding.is_error())
    }

    /// Whoever takes a turn changes a hand, so fewer threads that changed anything than players who
    /// took turns means that some of them shared a thread.
    pub fn shared_threads(&self, turns: &[usize]) -> Option<Finding> {
        let players = turns.iter().filter(|&&turns| turns > 0).count();
        let workers = self.outcome.threads.iter().filter(|it| it.worked).count().max(1);
        (workers < players).then(|| {
            Finding::error(Check::Threads, "the players are not threads of their own")
                .note(format!("{} took turns, but only {} did any work", text::count(players, "player"), text::count(workers, "thread")))
                .help("give each player a Thread and call `start()`; calling `run()` plays on the caller's thread")
        })
    }

    fn crash(&self, crash: &Crash) -> Finding {
        let class = text::clip(crash.exception.rsplit('.').next().unwrap_or_default(), 80);
        let mut finding = Finding::error(Check::Finishes, format!("a thread died of {class}"));
        let notes = [
            format!("thrown here, in {}", self.outcome.name(crash.thread)),
            "called from here".to_owned(),
        ];
        for (frame, note) in crash.frames.iter().zip(notes) {
            finding = self.at(finding, frame, note);
        }
        if let Some(message) = &crash.message {
            finding = finding.note(format!("{class}: {message}"));
        }
        if self.outcome.ending != schedule::Ending::Finished {
            finding = finding.note("the rest of the program did not stop by itself");
        }
        finding
    }

    fn race(&self, race: &Race) -> Finding {
        let mut calls = race.calls;
        calls.sort_by_key(|call| (!call.reshapes, call.site));
        let [first, second] =
            calls.map(|call| (self.outcome.name(call.thread), &self.program.sites[call.site]));
        let is_a_glance = second.1.action.method().is_some_and(|it| GLANCES.contains(&it));
        let (severity, message, help) = if is_a_glance {
            (
                Severity::Warning,
                "one thread reads the size of a shared collection while another changes it",
                "read it under the lock that guards the changes: without it, Java may go on giving an old answer",
            )
        } else {
            (
                Severity::Error,
                "two threads use one plain collection at once, with no lock in common",
                "hold one lock for every use of it, or use a thread-safe queue; calls that overlap can lose or repeat a card",
            )
        };
        let finding = Finding::new(Check::DataRace, severity, message).help(help);
        let note = format!(
            "{} is about to {} on a shared {}",
            first.0,
            first.1.action.infinitive(),
            race.collection
        );
        let finding = self.at(finding, &first.1.place, note);
        let note = format!(
            "at the same moment, {} is about to {} on it",
            second.0,
            second.1.action.infinitive()
        );
        self.at(finding, &second.1.place, note)
    }

    /// Shows where the threads are: those at one line together, the likeliest causes first.
    fn with_threads(&self, mut finding: Finding) -> Finding {
        let mut places: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
        for waiting in &self.outcome.waiting {
            let place = waiting.site.map(|site| &self.program.sites[site].place);
            let key = (waiting.reason, place.or(waiting.frames.first()), self.doing(waiting));
            places.entry(key).or_default().insert(self.outcome.name(waiting.thread));
        }
        for ((_, place, doing), names) in places.into_iter().take(PLACES) {
            let who = format!(
                "{} {} {doing}",
                text::list(&names),
                if names.len() == 1 { "is" } else { "are" }
            );
            finding = match place {
                Some(place) => self.at(finding, place, who),
                None => finding.note(who),
            };
        }
        finding
    }

    fn doing(&self, waiting: &Waiting) -> String {
        if let Some(holder) = waiting.holder {
            return format!("waiting for a lock that {} holds", self.outcome.name(holder));
        }
        let doing = match waiting.reason {
            None => "going round this loop",
            Some(Reason::Monitor | Reason::Lock) => "waiting for a lock that is never given up",
            Some(Reason::Notify) => "waiting to be notified",
            Some(Reason::Signal) => "waiting to be signalled",
            Some(Reason::Element) => "waiting on an empty queue",
            Some(Reason::Room) => "waiting on a full queue",
            Some(Reason::Permit) => "waiting for a permit",
            Some(Reason::Barrier) => "waiting for the others at a barrier",
            Some(Reason::Latch) => "waiting for a latch to open",
            Some(Reason::Input) => "waiting for input",
            Some(Reason::Sleep) => "asleep",
            Some(Reason::Task | Reason::Join) => "waiting for another thread to end",
            Some(Reason::Work) => "idle in a pool that was not shut down",
        };
        doing.to_owned()
    }

    /// The likeliest cause of a deadlock.
    fn hint(&self) -> &'static str {
        match self.outcome.waiting.iter().filter_map(|it| it.reason).min() {
            Some(Reason::Monitor | Reason::Lock) => {
                "is a lock held while its thread waits, or are two locks taken in different orders?"
            }
            Some(Reason::Work) => {
                "call `shutdown()` on the executor once the players have been started"
            }
            _ => {
                "when a player wins, is every waiting thread woken, even one that is only just about to wait?"
            }
        }
    }

    /// Quotes a line of the source or, where the work came as classes, names it.
    fn at(&self, finding: Finding, place: &Place, note: String) -> Finding {
        match self.program.label(place, &note) {
            Some(label) => finding.label(label),
            None => finding.note(format!("{place}: {note}")),
        }
    }
}
