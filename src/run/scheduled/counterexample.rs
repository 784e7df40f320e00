//! One scheduled run again, and for each of its faults the few delays that it needs.

use std::path::PathBuf;
use std::{fs, io};

use super::budget::Budget;
use super::runner::{OnCase, Runner, Tried};
use super::search::next_run;
use crate::finding::{Check, Counterexample, Finding, Run, Step};
use crate::run::case::Case;
use crate::run::program::Program;
use crate::schedule::{
    Delay, Error, Output, Plan, Schedule, Schedules, Search, Series, Target, TraceStep, explain,
    shrink,
};
use crate::util::disk::files_under;
use crate::util::text;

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

/// A failing run.
pub struct Failure<'a> {
    pub case: &'a Case,
    pub schedule: Schedule,
    pub plan: Plan,
    pub delays: Vec<Delay>,
    cost: usize,
}

impl<'a> Failure<'a> {
    pub fn of(case: &'a Case, tried: &Tried) -> Self {
        let schedule = Schedule(tried.run.schedule().unwrap_or(1));
        let (delays, cost) = (tried.history.script(), tried.history.cost());
        Self { case, schedule, plan: tried.plan.clone(), delays, cost }
    }

    /// How hard it is to shrink: each delay may take a trial, which costs about what the run did.
    pub fn effort(&self) -> usize {
        self.delays.len() * self.cost
    }
}

/// A run that builds on others is found again by making those.
fn run_again(runner: &mut Runner<'_>, case: &Case, schedule: Schedule) -> Result<Tried, Error> {
    let (kind, made) = match schedule.series() {
        Series::Seeded(_) => return runner.obey(case, schedule, schedule.rule(runner.settings)),
        Series::Aimed(other, earlier) => {
            let history = run_again(runner, case, other)?.history;
            let windows = history.windows();
            if let Some(&window) = windows.get(earlier) {
                return runner.obey(case, schedule, runner.aim(&history.delays, window));
            }
            ("aimed schedule", windows.len())
        }
        Series::Searched(earlier) => {
            let output = runner.judge.searches(case);
            let budget = output.map_or(0, |it| Budget::of_a_search(it, Schedules::MAX));
            let mut search = Search::new(output.unwrap_or(Output::None), budget);
            while let Some(tried) = next_run(runner, case, &mut search)? {
                if search.coverage().executions > earlier {
                    return Ok(tried);
                }
            }
            ("searched schedule", search.coverage().executions)
        }
    };
    let (number, made) = (schedule.0, text::count(made, kind));
    Err(io::Error::other(format!("there is no schedule {number}, as this program has {made}"))
        .into())
}

pub fn replay(
    runner: &mut Runner<'_>,
    case: &Case,
    schedule: Schedule,
    explains: bool,
) -> Result<Replay, Error> {
    let first = run_again(runner, case, schedule)?;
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
        let failure = Failure::of(case, &first);
        // A race on one variable can do several harms, and the steps must be of the one that is told.
        let tells_the_same =
            |it: &Finding| it.check != Check::DataRace || it.message == fault.message;
        let is_alike = |it: &Finding| it.is_like(fault) && tells_the_same(it);
        counterexamples.extend(counterexample(runner, failure, MAX_TRIALS, is_alike)?);
    }
    Ok(Replay { run: first.run, counterexamples, files })
}

/// The run with the fewest delays that still has a finding which `is_alike`, and its steps. A
/// trial that is far longer than the failing run counts as many.
pub fn counterexample(
    runner: &mut Runner<'_>,
    Failure { case, schedule, plan, delays, cost }: Failure<'_>,
    max_trials: usize,
    is_alike: impl Fn(&Finding) -> bool,
) -> Result<Option<Counterexample>, Error> {
    let (program, sites) = (runner.stage.program, runner.stage.sites());
    let found = |it: &Tried| it.run.outcomes.findings().iter().find(|it| is_alike(it)).cloned();
    let (mut target, forced) = (OnCase { runner, case, schedule }, delays.len());
    let failing = (target.seed(), delays);
    let is_aside = |error: &Error| matches!(error, Error::Unsupported(_));
    let mut simplest =
        shrink(&mut target, failing, max_trials * cost, |it| found(it).is_some(), is_aside)?;
    // Not every switch that a prefix makes can be made by a script.
    if simplest.is_none() && plan.prefix.is_some() {
        simplest = Some(target.run(&plan)?);
    }
    Ok(simplest.and_then(|it| found(&it).zip(Some(it.history))).map(|(result, history)| {
        Counterexample {
            check: result.check,
            forced,
            needed: history.delays.len(),
            steps: explain(&history, sites).into_iter().map(|it| step(program, it)).collect(),
            result,
        }
    }))
}

pub fn step(program: &Program, TraceStep { thread, what, place, conflicts }: TraceStep) -> Step {
    let (place, label) = place.map(|it| program.frame(&it)).map(|it| (it.place, it.label)).unzip();
    Step {
        thread,
        what,
        place,
        conflicts,
        source: label.flatten().map(|it| it.text.trim().to_owned()),
    }
}
