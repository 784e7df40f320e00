//! How a run ended, told as a finding on the student's own source.

use std::collections::BTreeMap;

use super::Program;
use super::watchdog::{Stop, Watched};
use crate::finding::{Check, Finding, Label};
use crate::grade::Ending;
use crate::jvm::{Exception, Frame, Thread, ThreadState};
use crate::sandbox::{End, Limit};
use crate::text;

/// The most places that one finding shows.
const PLACES: usize = 6;

/// How runtimes other than the JVM announce that a thread has died.
const OBITUARIES: &[&str] = &["Exception in thread ", "' panicked at ", ") panicked at "];

impl Program {
    /// The ending of a run and, unless it finished, an error of `check` that explains it.
    pub(super) fn ending(&self, run: &Watched, check: Check) -> (Ending, Option<Finding>) {
        if let Some(crash) = self.thread_death(run, check) {
            return (Ending::Crashed, Some(crash));
        }
        let error = |message: &str| Finding::error(check, format!("the program {message}"));
        let (ending, finding) = match run.stop {
            Stop::Ended(End::Exited(0)) => return (Ending::Finished, None),
            Stop::Ended(end @ End::Exceeded(Limit::Output | Limit::Disk)) => (Ending::Endless, error(&end.to_string())),
            Stop::Ended(end @ End::Exceeded(Limit::Wall)) => (Ending::Stuck, error(&end.to_string())),
            // The shell that runs a `run` line reports a signal as a status.
            Stop::Ended(End::Exited(status @ 129..160)) if self.java().is_none() => {
                (Ending::Crashed, quoting_console(error(&End::Signalled(status - 128).to_string()), run))
            }
            Stop::Ended(end) => (Ending::Crashed, quoting_console(error(&end.to_string()), run)),
            Stop::Asks => (
                Ending::Asking,
                quoting_console(error("still asks for input after it has been given a valid game"), run)
                    .help("a deck is a text file with one card a line; it should be read from the path that is typed"),
            ),
            Stop::Deadlock => (Ending::Stuck, error("is stuck: every thread waits, and none is left to wake the others").help(hint(run))),
            Stop::Polls => (
                Ending::Stuck,
                error("is stuck: its threads sleep and wake, over and over, and write nothing")
                    .help("does each waiting loop also check whether the game is over?"),
            ),
            Stop::Silent => (Ending::Stuck, error("waited for a long time without writing anything, and was stopped")),
            Stop::Spins => (
                Ending::Spinning,
                error("is spinning: it keeps a processor busy and writes nothing")
                    .help("does each loop check whether the game is over, and is that flag volatile or read under a lock?"),
            ),
            Stop::PlaysOn => (Ending::Endless, error("was still playing long after this deck should have had a winner")),
            Stop::Floods => (Ending::Endless, quoting_console(error("kept writing without end, and was stopped"), run)),
            Stop::Slow => (Ending::Endless, error("was still playing, slowly, when its time ran out")),
        };
        (ending, Some(self.with_threads(finding, run)))
    }

    /// A thread's death is the root cause of whatever the others then did.
    fn thread_death(&self, run: &Watched, check: Check) -> Option<Finding> {
        let Some((exception, count)) = self.java().and_then(|_| Exception::first_in(&run.stderr))
        else {
            let has_died = OBITUARIES.iter().any(|words| run.stderr.contains(words));
            return has_died.then(|| {
                quoting_console(
                    Finding::error(check, "a thread of the program died of an uncaught error"),
                    run,
                )
            });
        };
        let thread = text::clip(&exception.thread, 40);
        let mut finding = Finding::error(
            check,
            format!("thread \"{thread}\" died of {}", text::clip(exception.class(), 80)),
        );
        let notes = std::iter::once("thrown here").chain(std::iter::repeat("called from here"));
        let own = exception.frames.iter().filter(|frame| !frame.is_jdk());
        finding = finding.labels(
            own.clone().zip(notes).filter_map(|(frame, note)| self.label(frame, note)).take(2),
        );
        let place = own
            .clone()
            .next()
            .filter(|_| finding.labels.is_empty())
            .map(|frame| format!(", in {frame}"));
        finding = finding.note(format!(
            "{}{}",
            text::clip(&exception.what, 240),
            place.unwrap_or_default()
        ));
        if count > 1 {
            finding = finding.note("other threads died too");
        }
        if !matches!(run.stop, Stop::Ended(_)) {
            finding = finding.note("the rest of the program did not stop by itself");
        }
        Some(finding)
    }

    /// Shows where the threads are: those at one line together, and those that only wait for
    /// others to end last.
    fn with_threads(&self, mut finding: Finding, run: &Watched) -> Finding {
        let mut places: BTreeMap<(Doing, Option<&Frame>), Vec<String>> = BTreeMap::new();
        for thread in run.dump.iter().flat_map(|dump| &dump.threads) {
            let frame = thread.frames.iter().find(|frame| !frame.is_jdk());
            places
                .entry((Doing::of(thread), frame))
                .or_default()
                .push(format!("\"{}\"", text::clip(&thread.name, 40)));
        }
        for ((doing, frame), names) in places.into_iter().take(PLACES) {
            let who = format!(
                "{} {} {}",
                text::list(&names),
                if names.len() == 1 { "is" } else { "are" },
                doing.words()
            );
            finding = match frame.map(|frame| (frame, self.label(frame, &who))) {
                Some((_, Some(label))) => finding.label(label),
                Some((frame, None)) => finding.note(format!("{who}, in {frame}")),
                None => finding.note(who),
            };
        }
        finding
    }

    fn label(&self, frame: &Frame, note: &str) -> Option<Label> {
        let (file, line) = frame.place.as_ref()?;
        self.java()?.sources.label(&frame.class, file, *line, note)
    }
}

/// What a thread is doing, the likeliest causes of a hang first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Doing {
    Reading,
    Running,
    Locking,
    Waiting,
    Taking,
    Sleeping,
    Joining,
    Pooled,
}

impl Doing {
    fn of(thread: &Thread) -> Self {
        let calls = |class: &str, method: &str| {
            thread.frames.iter().take_while(|it| it.is_jdk()).any(|it| it.is(class, method))
        };
        match thread.state {
            _ if thread.reads_input() => Self::Reading,
            ThreadState::Running => Self::Running,
            ThreadState::Blocked => Self::Locking,
            _ if calls("Executor", "getTask") => Self::Pooled,
            _ if calls("Thread", "join")
                || calls("Executor", "awaitTermination")
                || calls("FutureTask", "get") =>
            {
                Self::Joining
            }
            _ if calls("Lock", "lock") => Self::Locking,
            _ if calls("Queue", "take") || calls("Deque", "take") => Self::Taking,
            _ if calls("Thread", "sleep") => Self::Sleeping,
            _ => Self::Waiting,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Reading => "waiting for input",
            Self::Running => "running",
            Self::Locking => "waiting for a lock",
            Self::Waiting => "waiting to be woken",
            Self::Taking => "waiting on an empty queue",
            Self::Sleeping => "asleep",
            Self::Joining => "waiting for another thread to end",
            Self::Pooled => "idle in a pool that was not shut down",
        }
    }
}

/// The likeliest cause of a deadlock.
fn hint(run: &Watched) -> &'static str {
    match run.dump.iter().flat_map(|dump| &dump.threads).map(Doing::of).min() {
        Some(Doing::Locking) => {
            "is a lock held while its thread waits, or are two locks taken in different orders?"
        }
        Some(Doing::Pooled) => {
            "call `shutdown()` on the executor once the players have been started"
        }
        _ => "when a player wins, is every thread that waits for a card woken or interrupted?",
    }
}

impl Watched {
    /// A note of the last few lines that the program printed, if there are any.
    pub fn parting_words(&self) -> Option<String> {
        let lines = self.last_words.lines().rev().filter(|line| !line.trim().is_empty());
        let mut lines: Vec<_> =
            lines.take(4).map(|line| text::clip(line.trim_end(), 160)).collect();
        lines.reverse();
        lines.dedup();
        (!lines.is_empty()).then(|| format!("the program last printed:\n{}", lines.join("\n")))
    }
}

fn quoting_console(finding: Finding, run: &Watched) -> Finding {
    run.parting_words().into_iter().fold(finding, Finding::note)
}
