//! One scheduled run again, and for each of its faults the few delays that it needs.

use std::fs;
use std::path::PathBuf;

use super::runner::{OnCase, Runner, Tried};
use crate::finding::{Check, Counterexample, Finding, Run, Step};
use crate::run::case::Case;
use crate::schedule::{Delay, Error, Schedule, TraceStep, explain, shrink};
use crate::util::disk::files_under;

/// Later faults mostly follow from the first ones, and each takes many runs to shrink.
const MAX_COUNTEREXAMPLES: usize = 3;
const MAX_TRIALS: usize = 600;

#[derive(Debug)]
pub struct Replay {
    /// The run, just as it was stored.
    pub run: Run,
    pub counterexamples: Vec<Counterexample>,
    /// What the program wrote, by path within its folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// A failing run, and how long to look for a simpler one.
pub struct Search<'a> {
    pub case: &'a Case,
    pub schedule: Schedule,
    pub delays: Vec<Delay>,
    pub max_trials: usize,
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
    for finding in first.run.outcomes.findings().iter().filter(|_| explains) {
        if finding.check != Check::Format && faults.iter().all(|it| it.check != finding.check) {
            faults.push(finding);
        }
    }
    let mut counterexamples = Vec::new();
    for fault in faults.into_iter().take(MAX_COUNTEREXAMPLES) {
        let search =
            Search { case, schedule, delays: first.history.script(), max_trials: MAX_TRIALS };
        counterexamples.extend(counterexample(runner, search, |it| it.is_like(fault))?);
    }
    Ok(Replay { run: first.run, counterexamples, files })
}

/// The run with the fewest delays that still has a finding which `is_alike`, and its steps.
pub fn counterexample(
    runner: &mut Runner<'_>,
    Search { case, schedule, delays, max_trials }: Search<'_>,
    is_alike: impl Fn(&Finding) -> bool,
) -> Result<Option<Counterexample>, Error> {
    let (program, sites) = (runner.stage.program, runner.stage.sites());
    let found = |it: &Tried| it.run.outcomes.findings().iter().find(|it| is_alike(it)).cloned();
    let (mut target, forced) = (OnCase { runner, case, schedule }, delays.len());
    let failing = (target.seed(), delays);
    let is_aside = |error: &Error| matches!(error, Error::Unsupported(_));
    let simplest = shrink(&mut target, failing, max_trials, |it| found(it).is_some(), is_aside)?;
    let step = |TraceStep { thread, what, place }| {
        let (place, label) =
            place.map(|it| program.frame(&it)).map(|it| (it.place, it.label)).unzip();
        Step { thread, what, place, source: label.flatten().map(|it| it.text.trim().to_owned()) }
    };
    Ok(simplest.and_then(|it| found(&it).zip(Some(it.history))).map(|(result, history)| {
        Counterexample {
            check: result.check,
            forced,
            needed: history.delays.len(),
            steps: explain(&history, sites).into_iter().map(step).collect(),
            result,
        }
    }))
}
