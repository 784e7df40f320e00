//! Looking for concurrency faults in any Java, C or C++ program, with no assignment.

mod harnessed;
mod judge;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use anyhow::{Context, bail};
use serde::Serialize;

use self::judge::Explorer;
use crate::finding::{Check, Counterexample, Ending, Finding, Run};
use crate::harness::Subject;
use crate::marks::{Charge, Conclusion, Fold, Mistake};
use crate::run::{
    Builder, Case, DataFile, Input, Launch, Machine, Native, Order, Patience, Replay, Scheduler,
    Stage, Stop,
};
use crate::sandbox::End;
use crate::schedule::{Coverage, Error, Schedule, Schedules};
use crate::submission::Class;
use crate::util::folder::Folder;
use crate::util::text::{count, list};

/// How many steps of each schedule are looked at, of a program that does not end on real threads.
const SAMPLE_STEPS: u64 = 150_000;
/// Each explanation takes many runs to shrink.
const MAX_EXPLAINED: usize = 4;

/// What the one case is called, where a main class is explored.
const WHOLE: &str = "the program";
/// The checks that must pass.
const CHECKS: [Check; 2] = [Check::Finishes, Check::DataRace];
const NO_THREAD: &str = "the program started no thread, so there was nothing to interleave; if it \
                         wants arguments, they go after `--`, and `--input FILE` gives it input";

/// What to explore.
#[derive(Debug)]
pub struct Request<'a> {
    /// A folder, an archive or one source file.
    pub path: &'a Path,
    pub main: Option<&'a str>,
    /// The class to make calls on, in place of running a main class.
    pub class: Option<Subject>,
    /// The one JUnit test to run, or the one scenario of those calls.
    pub case: Option<&'a str>,
    pub arguments: &'a [String],
    /// The lines of its standard input, if it is given any.
    pub input: Option<Vec<String>>,
    pub schedules: Which,
}

#[derive(Clone, Copy, Debug)]
pub enum Which {
    UpTo(u32),
    Only(Schedule),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Pass,
    Fail,
    Undecided,
}

#[derive(Debug, Serialize)]
pub struct Exploration {
    pub verdict: Answer,
    /// How many were run.
    pub schedules: usize,
    /// What the systematic search showed. It makes some of those schedules.
    pub search: Coverage,
    /// Two orders that end differently, where nothing in the program says which is right.
    pub orders: Vec<Order>,
    /// One for each fault, errors first.
    pub findings: Vec<Discovery>,
    /// Why some of the program could not be checked.
    pub undecided: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Discovery {
    #[serde(flatten)]
    pub finding: Finding,
    /// The JUnit test or the scenario that shows it, or else "the program".
    pub case: String,
    /// The simplest schedule that shows it, and how many do.
    pub schedule: u64,
    pub seen_in: usize,
    pub counterexample: Option<Counterexample>,
    /// The command that shows it again. The caller knows how it is typed.
    pub replay: String,
}

pub fn explore(
    request: Request<'_>,
    replay: impl Fn(Option<&str>, u64) -> String,
) -> anyhow::Result<Exploration> {
    let class = Class::single(request.path, &[])?;
    let work = class.unpack(class.students().first().context("there is no work")?)?;
    let tests = harnessed::own_tests(&request, work.path())?;
    if tests.checks().next().is_some() {
        return harnessed::explore(&request, (work.path(), &tests), &replay);
    }
    let (folder, launch) = (Folder::OnDisk(request.path.into()), Launch::of_java(request.main));
    let builder = Builder::new(&folder, &launch);
    let program = match builder.build("", work.path()) {
        Ok(Some(program)) => program,
        Ok(None) => bail!("{}: holds no Java, C or C++", request.path.display()),
        Err(failure) => bail!("{}: cannot be built\n{failure}", request.path.display()),
    };
    // Only a run on real threads can tell a long program from one that is meant to go on for ever.
    let ends = request.input.is_some();
    let mut input = Input {
        ends,
        files: program.data_files.iter().flat_map(DataFile::copies).collect(),
        ..Input::test(request.arguments.to_vec(), request.input.unwrap_or_default())
    };
    let native = Native { program: &program, machine: &Machine::default(), proves_each_hang: true };
    let stop = native.run(&input, Patience::Brief)?.stop;
    let judge = Explorer { ends: matches!(stop, Stop::Ended(End::Exited(_))) };
    input.length.sample_steps = (!judge.ends).then_some(SAMPLE_STEPS);
    let case = Case { name: WHOLE.to_owned(), input, is_hidden: false, salt: Vec::new() };

    let settings = match request.schedules {
        Which::UpTo(count) => Schedules { count, ..Schedules::default() },
        Which::Only(_) => Schedules::default(),
    };
    let scheduler = Scheduler::new(&settings).exploring();
    let mut notes = program.notes.clone();
    let others =
        program.java().into_iter().flat_map(|it| &it.other_mains).map(|it| format!("`{it}`"));
    let others = Some(list(others)).filter(|others| !others.is_empty());
    notes.extend(
        others.map(|it| format!("it has other main classes, which `--main` chooses: {it}")),
    );
    let unscheduled = |why: String| {
        Run::not_made(CHECKS, format!("the program cannot be scheduled, because {why}"))
    };
    let stage = match Stage::new(&builder, native)? {
        Ok(stage) => stage,
        Err(why) => return Ok(conclude(&[unscheduled(why.to_string())], &CHECKS, notes, &replay)),
    };
    let again = |schedule, explains| scheduler.replay(&stage, (&case, schedule), &judge, explains);
    let (mut search, mut orders) = Default::default();
    let runs = match request.schedules {
        Which::UpTo(_) => {
            let all = scheduler.examine(&stage, std::slice::from_ref(&case), &judge)?;
            (search, orders) = (all.coverage.first().copied().unwrap_or_default(), all.orders);
            all.runs.into_iter().chain(all.unsupported.map(unscheduled)).collect()
        }
        Which::Only(schedule) => match again(schedule, false) {
            Ok(replay) => vec![replay.run],
            Err(Error::Unsupported(why)) => vec![unscheduled(why.to_string())],
            Err(ours) => return Err(ours.into()),
        },
    };
    let mut exploration = Exploration { search, ..conclude(&runs, &CHECKS, notes, &replay) };
    let asserts = program.mentions("assert");
    if exploration.verdict == Answer::Pass && !asserts {
        exploration.orders = orders;
    }
    explain(&mut exploration, |_, schedule| Ok(again(schedule, true)?))?;
    Ok(exploration)
}

/// Gives the first few findings their counterexamples, by running each one's schedule `again`.
fn explain(
    exploration: &mut Exploration,
    again: impl Fn(&str, Schedule) -> anyhow::Result<Replay>,
) -> anyhow::Result<()> {
    let mut explained: BTreeMap<(String, u64), Vec<Counterexample>> = BTreeMap::new();
    for found in exploration.findings.iter_mut().filter(|it| it.schedule > 0).take(MAX_EXPLAINED) {
        let all = match explained.entry((found.case.clone(), found.schedule)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(again(&found.case, Schedule(found.schedule))?.counterexamples)
            }
        };
        found.counterexample = all.iter().find(|it| it.result.is_like(&found.finding)).cloned();
    }
    Ok(())
}

fn conclude(
    runs: &[Run],
    checks: &[Check],
    mut notes: Vec<String>,
    replay: impl Fn(Option<&str>, u64) -> String,
) -> Exploration {
    let fold = Fold::new(runs, |_| true);
    let has_error = fold.mistakes.iter().any(|it| matches!(it.charge, Charge::Under(_)));
    let mut undecided =
        Vec::from_iter(checks.iter().filter_map(|&check| match fold.conclusion(check) {
            Conclusion::Untested
                if has_error || fold.conclusion(Check::Finishes).doubt().is_some() =>
            {
                None
            }
            Conclusion::Untested => Some(NO_THREAD.to_owned()),
            conclusion => conclusion.doubt().map(str::to_owned),
        }));
    undecided.dedup();
    let goes_on =
        |run: &&Run| run.ending == Some(Ending::Endless) && run.outcomes.passes(Check::Finishes);
    if let going @ 1.. = runs.iter().filter(goes_on).count() {
        let schedules = count(going, "schedule");
        notes.push(format!("in {schedules} it was still making progress when it was stopped"));
    }
    let verdict = match (has_error, undecided.is_empty()) {
        (true, _) => Answer::Fail,
        (false, true) => Answer::Pass,
        (false, false) => Answer::Undecided,
    };
    let discovery = |Mistake { finding, run, seen_in, .. }| {
        let (case, schedule) = (runs[run].name.clone(), runs[run].schedule().unwrap_or_default());
        let replay = replay(Some(case.as_str()).filter(|&it| it != WHOLE), schedule);
        let seen_in = seen_in.len();
        Discovery { finding, case, schedule, seen_in, counterexample: None, replay }
    };
    let findings = fold.mistakes.into_iter().map(discovery).collect();
    let schedules = runs.iter().filter_map(Run::schedule).count();
    let (search, orders) = Default::default();
    Exploration { verdict, schedules, search, orders, findings, undecided, notes }
}
