//! How an execution went wrong, told as a finding on the student's own source.

use std::collections::{BTreeMap, BTreeSet};

use super::execution::{Crash, Doing, Execution, Stop, ThreadState};
use crate::finding::{Cause, Check, Ending, Finding};
use crate::sandbox::End;
use crate::util::text;

/// The most places that one finding shows.
const MAX_PLACES: usize = 6;

impl Execution {
    /// The error of `check` that explains the ending, unless the program finished.
    pub fn fault(&self, check: Check) -> Option<Finding> {
        if let Some(crash) = self.crashes.first() {
            return Some(self.crash(crash, check, "a thread"));
        }
        let ending = Some(self.ending()).filter(|&ending| ending != Ending::Finished)?;
        if let Some(kept) = self.kept.first().filter(|_| ending.is_a_hang()) {
            let finding = self.crash(kept, check, "a task");
            return Some(finding.note("its `Future` kept the exception, so nothing printed it"));
        }
        let mut finding = Finding::error(check, format!("the program {}", self.stop));
        if matches!(ending, Ending::Crashed | Ending::Asking) || self.stop == Stop::Floods {
            finding.notes.extend(self.tail_note());
        }
        finding.help = self.help().map(str::to_owned);
        Some(show_threads(finding.kind(ending.to_string()), &self.threads))
    }

    /// The warning for a task whose death nothing ever heard of.
    pub(super) fn unseen_death(&self) -> Option<Finding> {
        let is_unseen = |it: &&Crash| it.is_unseen && it.frames.iter().any(|it| !it.is_supplied);
        let finding = self.crash(self.kept.iter().find(is_unseen)?, Check::Finishes, "a task");
        Some(
            finding
                .into_warning()
                .note("its `Future` kept the exception, and nothing called `get`"),
        )
    }

    /// The error of a student's code that ends the program, and so keeps its tests from their checks.
    pub fn early_exit(&self) -> Option<Finding> {
        let frame = self.exit_frame().filter(|it| !it.is_supplied)?;
        let finding =
            Finding::error(Check::Finishes, "the program exits before its tests are over")
                .help("return or throw instead, and leave it to the caller to end the program");
        Some(frame.show(finding.kind("exit"), "called here"))
    }

    /// Adds where the threads were left, but for one that only waits for the others to end.
    pub fn show_waiting(&self, finding: Finding) -> Finding {
        let waiting = self.threads.iter().filter(|it| it.doing != Doing::Joining);
        show_threads(finding, &Vec::from_iter(waiting.cloned()))
    }

    /// The likeliest cause, where the threads show one.
    fn help(&self) -> Option<&'static str> {
        let doing = self.threads.iter().map(|thread| &thread.doing).min();
        Some(match (self.stop, doing) {
            (Stop::Deadlock, Some(Doing::LockedOut(_))) => {
                "give a lock up on every path, early returns and exceptions included"
            }
            (Stop::Deadlock, Some(Doing::Locking(_))) => {
                "is a lock held while its thread waits, or are two locks taken in different orders?"
            }
            (Stop::Deadlock, Some(Doing::Initialising(_))) => {
                "a static initialiser must not wait for a thread or a class that needs its own class"
            }
            (Stop::Deadlock, Some(Doing::Pooled)) => {
                "call `shutdown()` on the executor once its tasks have been submitted"
            }
            (Stop::BusyWaits, _) => "which thread should end that loop, and can that still happen?",
            (Stop::Deadlock | Stop::Silent, _) => {
                "which thread should wake each one that waits? Can it fail to, or do so just \
                 before the wait begins?"
            }
            (Stop::Spins | Stop::PlaysOn | Stop::Floods, _) => {
                "what ends the loop that is still running, and can that still happen?"
            }
            (Stop::Asks, _) => "ask only for the input that the handout lists, and in its order",
            (Stop::Ended(End::Exited(_)), _) => "exit with status 0 when the work is done",
            (Stop::Ended(End::Exceeded(_)), _) => {
                "does a loop go on without end, or something grow without bound?"
            }
            _ => return None,
        })
    }

    fn crash(&self, crash: &Crash, check: Check, who: &str) -> Finding {
        let class = crash.class();
        let place = crash.frames.first().map_or("", |frame| &frame.place);
        let mut finding = Finding::error(check, format!("{who} died of {class}"))
            .caused_by(Cause::Statement(format!("{class} {place}")));
        let thrown = crash.thread.as_ref().map_or(String::new(), |name| format!(", in {name}"));
        let notes = [
            format!("{} here{thrown}", if class.contains(' ') { "it happened" } else { "thrown" }),
            "called from here".to_owned(),
        ];
        for (frame, note) in crash.frames.iter().zip(notes) {
            finding = frame.show(finding, note);
        }
        let message = crash.message.as_ref().map(|it| format!("{class}: {}", text::clip(it, 240)));
        finding.notes.extend(message.or_else(|| self.tail_note().filter(|_| place.is_empty())));
        if !matches!(self.stop, Stop::Ended(_)) {
            finding = finding.note("the rest of the program did not stop by itself");
        }
        match crash.is_main {
            // An assertion's own message says what was expected.
            _ if crash.is_an_assertion() => finding,
            true => {
                finding.help("what does the line that fails take for granted? Is that always so?")
            }
            false => finding.help(
                "what does the line that fails take for granted? Is that so in every order of the \
                 threads, and after every wait?",
            ),
        }
    }
}

/// Shows where the threads are: those at one line together, the likeliest causes first.
pub(super) fn show_threads(mut finding: Finding, threads: &[ThreadState]) -> Finding {
    let mut places = BTreeMap::new();
    for thread in threads {
        let frame = thread.frames.first();
        let key = (&thread.doing, frame.map(|frame| &frame.place));
        let (_, names) = places.entry(key).or_insert((frame, BTreeSet::new()));
        names.insert(&thread.name);
    }
    for ((doing, _), (frame, names)) in places.into_iter().take(MAX_PLACES) {
        let verb = if names.len() == 1 { "is" } else { "are" };
        let who = format!("{} {verb} {doing}", text::list(names));
        finding = match frame {
            Some(frame) => frame.show(finding, who),
            None => finding.note(who),
        };
    }
    finding
}
