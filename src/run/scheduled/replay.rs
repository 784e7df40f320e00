//! One scheduled game again, and for each of its faults the few thread switches that it needs.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;

use super::table::{Game, Judged, Table};
use super::{DeckSchedule, Scheduler};
use crate::disk::files_under;
use crate::finding::{Check, Finding};
use crate::games::ring::Ring;
use crate::grade::Run;
use crate::jvm::{Error, Schedulable};
use crate::run::{Program, Runner};
use crate::schedule::{Delay, Plan, Schedule, TraceStep, shrink};

/// Later faults mostly follow from the first ones, and each takes many runs to shrink.
const MAX_ACCOUNTS: usize = 3;

#[derive(Debug, Serialize)]
pub struct Replay {
    /// The run, just as it was graded.
    #[serde(flatten)]
    pub run: Run,
    pub accounts: Vec<Counterexample>,
    /// What the program wrote, by path within its folder.
    #[serde(skip)]
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// How one check comes to fail.
#[derive(Debug, Serialize)]
pub struct Counterexample {
    pub check: Check,
    /// How many switches the schedule forced, and how many of them the fault needs.
    pub forced: usize,
    pub needed: usize,
    pub steps: Vec<Step>,
    /// What is found in the game with only those switches. Its details may differ from the first.
    pub result: Finding,
}

/// One thing that a thread did.
#[derive(Debug, Serialize)]
pub struct Step {
    pub what: String,
    /// Such as `Player.java:41`.
    pub place: Option<String>,
    /// The line there, if the source is at hand.
    pub source: Option<String>,
}

impl Scheduler<'_> {
    /// Plays a schedule again. Faults are explained only if `explains`.
    pub fn replay(
        &self,
        runner: &Runner<'_>,
        ring: &Ring,
        program: &Program,
        schedule: DeckSchedule<'_>,
        explains: bool,
    ) -> Result<Replay, Error> {
        let schedulable = self.prepare(runner, program)?;
        let mut table = Table::new(ring, program, &schedulable)?;
        let settings = &self.assignment.schedules;
        let before = Schedule(schedule.number)
            .base_schedule()
            .map(|it| {
                table.play_schedule(DeckSchedule { number: it.0, ..schedule }, settings, None)
            })
            .transpose()?;
        let first =
            table.play_schedule(schedule, settings, before.as_ref().map(|it| &it.outcome))?;
        let mut files = Vec::new();
        for path in files_under(&first.folder) {
            let name = path.strip_prefix(&first.folder).unwrap_or(&path).to_owned();
            files.push((name, fs::read(&path)?));
        }
        let mut faults: Vec<&Finding> = Vec::new();
        for finding in first.run.verdict.findings.iter().filter(|_| explains) {
            if finding.check != Check::Format && faults.iter().all(|it| it.check != finding.check) {
                faults.push(finding);
            }
        }
        let mut accounts = Vec::new();
        for fault in faults.into_iter().take(MAX_ACCOUNTS) {
            accounts.extend(explain(&mut table, &schedulable, schedule, &first, fault)?);
        }
        Ok(Replay { run: first.run, accounts, files })
    }
}

fn explain(
    table: &mut Table<'_>,
    program: &Schedulable<'_>,
    schedule: DeckSchedule<'_>,
    first: &Judged,
    fault: &Finding,
) -> Result<Option<Counterexample>, Error> {
    // The same game with other delays, and the like finding if it still has one.
    let mut attempt = |delays: &[Delay], traced| match table.play(Game {
        schedule,
        plan: &Plan::Script(delays.to_vec()),
        traced,
    }) {
        Ok(Judged { run, outcome, .. }) => {
            let is_alike = |it: &Finding| (it.check, it.severity) == (fault.check, fault.severity);
            let found = run.verdict.findings.into_iter().find(is_alike);
            let ends_alike = fault.check != Check::Finishes || run.ending == first.run.ending;
            Ok(found.filter(|_| ends_alike).map(|finding| (finding, outcome)))
        }
        Err(Error::Unsupported(_)) => Ok(None),
        Err(error) => Err(error),
    };
    let forced = first.outcome.script();
    let needed = shrink(forced.clone(), |delays| attempt(delays, false).map(|it| it.is_some()))?;
    Ok(attempt(&needed, true)?.map(|(result, outcome)| {
        let step = |TraceStep { what, place }| Step {
            what,
            source: place
                .as_ref()
                .and_then(|it| program.label(it, ""))
                .map(|it| it.text.trim().to_owned()),
            place: place.map(|it| it.to_string()),
        };
        Counterexample {
            check: fault.check,
            forced: forced.len(),
            needed: outcome.delays.len(),
            steps: crate::schedule::explain(&outcome, &program.sites)
                .into_iter()
                .map(step)
                .collect(),
            result,
        }
    }))
}
