//! One scheduled run again, and for each of its faults the few delays that it needs.

use std::fs;
use std::path::PathBuf;

use serde::Serialize;

use super::runner::{Attempt, Judged, Runner};
use crate::disk::files_under;
use crate::finding::{Check, Finding};
use crate::jvm::Error;
use crate::result::Run;
use crate::run::case::Case;
use crate::schedule::{Delay, Plan, Schedule, TraceStep, explain, shrink};

/// Later faults mostly follow from the first ones, and each takes many runs to shrink.
const MAX_COUNTEREXAMPLES: usize = 3;

#[derive(Debug, Serialize)]
pub struct Replay {
    /// The run, just as it was stored.
    #[serde(flatten)]
    pub run: Run,
    #[serde(rename = "accounts")]
    pub counterexamples: Vec<Counterexample>,
    /// What the program wrote, by path within its folder.
    #[serde(skip)]
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// How one check comes to fail.
#[derive(Clone, Debug, Serialize)]
pub struct Counterexample {
    pub check: Check,
    /// How many delays the schedule forced, and how many of them the fault needs.
    pub forced: usize,
    pub needed: usize,
    pub steps: Vec<Step>,
    /// What is found in the run with only those delays. Its details may differ from the first.
    pub result: Finding,
}

/// One thing that a thread did.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub what: String,
    /// Such as `Player.java:41`.
    pub place: Option<String>,
    /// The line there, if the source is at hand.
    pub source: Option<String>,
}

pub fn replay(
    runner: &mut Runner<'_>,
    case: &Case,
    schedule: Schedule,
    explains: bool,
) -> Result<Replay, Error> {
    let base =
        schedule.base_schedule().map(|it| runner.run_schedule(case, it, None)).transpose()?;
    let first = runner.run_schedule(case, schedule, base.as_ref().map(|it| &it.history))?;
    let mut files = Vec::new();
    for path in files_under(&first.execution.output) {
        let name = path.strip_prefix(&first.execution.output).unwrap_or(&path).to_owned();
        files.push((name, fs::read(&path)?));
    }
    let mut faults: Vec<&Finding> = Vec::new();
    for finding in first.run.verdict.findings.iter().filter(|_| explains) {
        if finding.check != Check::Format && faults.iter().all(|it| it.check != finding.check) {
            faults.push(finding);
        }
    }
    let mut counterexamples = Vec::new();
    for fault in faults.into_iter().take(MAX_COUNTEREXAMPLES) {
        counterexamples.extend(counterexample(runner, case, schedule, &first, fault)?);
    }
    Ok(Replay { run: first.run, counterexamples, files })
}

fn counterexample(
    runner: &mut Runner<'_>,
    case: &Case,
    schedule: Schedule,
    first: &Judged,
    fault: &Finding,
) -> Result<Option<Counterexample>, Error> {
    let (program, sites) = (runner.program, &runner.schedulable.sites);
    // The same run with other delays, and the like finding if it still has one.
    let mut attempt = |delays: &[Delay], traced| match runner.run(Attempt {
        case,
        schedule,
        plan: &Plan::Script(delays.to_vec()),
        traced,
    }) {
        Ok(Judged { run, history, .. }) => {
            let mut findings = run.verdict.findings.into_iter();
            Ok(findings.find(|it| it.identity() == fault.identity()).zip(Some(history)))
        }
        Err(Error::Unsupported(_)) => Ok(None),
        Err(error) => Err(error),
    };
    let forced = first.history.script();
    let needed = shrink(forced.clone(), |delays| attempt(delays, false).map(|it| it.is_some()))?;
    let step = |TraceStep { what, place }| {
        let (place, label) =
            place.map(|it| program.frame(&it)).map(|it| (it.place, it.label)).unzip();
        Step { what, place, source: label.flatten().map(|it| it.text.trim().to_owned()) }
    };
    Ok(attempt(&needed, true)?.map(|(result, history)| Counterexample {
        check: fault.check,
        forced: forced.len(),
        needed: history.delays.len(),
        steps: explain(&history, sites).into_iter().map(step).collect(),
        result,
    }))
}
