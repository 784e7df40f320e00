//! What only a scheduled run's history can show.

use super::{account, races};
use crate::finding::{Check, Finding, Verdict};
use crate::run::case::Judge;
use crate::run::fault::show_threads;
use crate::run::program::Program;
use crate::schedule::{BusyWait, History, Sites};
use crate::util::text;

type Make = fn(&Diagnosis<'_>) -> Vec<Finding>;

/// Each check, and the function that makes it.
const CHECKS: [(Check, Make); 4] = [
    (Check::DataRace, data_race),
    (Check::Threads, threads),
    (Check::BusyWait, busy_wait),
    (Check::LockStep, lock_step),
];

/// One run of one program.
pub struct Diagnosis<'a> {
    pub program: &'a Program,
    pub sites: &'a Sites,
    pub history: &'a History,
    pub judge: &'a dyn Judge,
    /// How many parties acted that should each be a thread.
    pub actors: usize,
    /// Whether they kept in step here, and did so too when held up for long.
    pub is_lock_step: bool,
}

impl Diagnosis<'_> {
    /// Adds to the game's `verdict` each check that this run exercised, and points what the game
    /// found into the source.
    pub fn add_to(&self, verdict: &mut Verdict) {
        for finding in &mut verdict.findings {
            self.show_origin(finding);
        }
        let is_faulty = !verdict.passes();
        // A game may rightly be over before anybody has acted.
        let is_exercised = self.history.threads.len() > 1 && (self.actors > 1 || !is_faulty);
        for (check, make) in CHECKS {
            let findings = make(self);
            if is_exercised || !findings.is_empty() {
                verdict.record(check, findings);
            } else if is_faulty || self.actors > 1 {
                verdict.block([check], "no two threads were seen at work");
            }
        }
        if !verdict.fails(Check::Finishes) {
            verdict.findings.extend(self.hidden_hang());
        }
    }

    /// Adds the source line that made the line of output at fault.
    fn show_origin(&self, finding: &mut Finding) {
        let is_on_source = finding.labels.iter().any(|label| label.file.ends_with(".java"));
        let at_fault = finding.labels.first().filter(|_| !is_on_source);
        if let Some(origin) = at_fault.and_then(|label| self.history.origin(&label.text)) {
            let note = format!("{} wrote that line here", self.history.name(origin.thread));
            *finding = self.show(finding.clone(), origin.site, note);
        }
    }

    fn hidden_hang(&self) -> Option<Finding> {
        let time_out = self.history.time_out.as_ref()?;
        let threads = account::threads(self.program, self.sites, self.history, &time_out.waiting);
        let finding =
            Finding::warning(Check::Finishes, "the program hangs until a time-out ends it");
        Some(
            show_threads(finding, &threads)
                .note(format!(
                    "nothing could happen until {} gave up waiting, after {} ms",
                    self.history.name(time_out.thread),
                    time_out.millis
                ))
                .help("when the work is over, wake every thread that waits, and shut pools down"),
        )
    }

    /// A finding of a check that the assignment may either excuse or charge.
    fn finding(&self, check: Check, message: &str) -> Finding {
        Finding::new(check, self.judge.severity(check), message)
    }

    fn show(&self, finding: Finding, site: usize, note: impl Into<String>) -> Finding {
        self.program.frame(&self.sites[site].place).show(finding, note)
    }
}

fn data_race(run: &Diagnosis<'_>) -> Vec<Finding> {
    races::findings(run.program, run.sites, run.history)
}

/// Whoever acts changes something, so if fewer threads changed anything than parties acted, some of
/// those shared a thread.
fn threads(run: &Diagnosis<'_>) -> Vec<Finding> {
    let workers = run.history.threads.iter().filter(|it| it.worked).count().max(1);
    if workers >= run.actors {
        return Vec::new();
    }
    let (players, workers) = (text::count(run.actors, "player"), text::count(workers, "thread"));
    let finding = Finding::error(Check::Threads, "the players are not threads of their own")
        .note(format!("{players} took turns, but only {workers} did any work"))
        .help(
            "give each player a Thread and call `start()`; calling `run()` plays on the caller's \
             thread",
        );
    vec![finding]
}

fn busy_wait(run: &Diagnosis<'_>) -> Vec<Finding> {
    let finding = |wait: &BusyWait| {
        let message = match wait.sleeps {
            true => "a thread waits by sleeping and looking again",
            false => "a thread waits by going round a loop, which keeps a processor busy",
        };
        let name = run.history.name(wait.thread);
        let note = format!("{name} went round this loop, changing nothing, until another acted");
        run.show(run.finding(Check::BusyWait, message), wait.site, note)
            .kind(run.sites[wait.site].place.to_string())
            .help("block until there is something to do: with `wait`, `join` or a blocking queue")
    };
    run.history.busy_waits.iter().map(finding).collect()
}

fn lock_step(run: &Diagnosis<'_>) -> Vec<Finding> {
    let finding = |site| {
        let finding = run.finding(Check::LockStep, "the players move in lock-step");
        run.show(finding, site, "threads wait for each other here, turn after turn")
            .note("however long a player was held up, no other got three turns ahead of it")
            .help("let each player go on by itself, and wait only when its pile is empty")
    };
    run.history.commonest_wait.filter(|_| run.is_lock_step).map(finding).into_iter().collect()
}
