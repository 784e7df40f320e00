//! Looking for concurrency faults in any Java, C or C++ program, with no assignment.

mod judge;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use anyhow::{bail, ensure};
use itertools::Itertools;
use serde::Serialize;

use self::judge::Explorer;
use crate::finding::{Check, Counterexample, Ending, Finding, Run};
use crate::harness::{Bench, OwnTests, Subject, Terms, Test};
use crate::jvm::{self, Source};
use crate::marks::{Charge, Conclusion, Fold, Mistake};
use crate::run::{
    Builder, Judge, Launch, Machine, Native, Order, Prober, Program, Replay, Scheduled, Scheduler,
    Stage,
};
use crate::schedule::{Coverage, Error, Schedule, Schedules};
use crate::submission::Class;
use crate::util::folder::Folder;
use crate::util::text::{count, quoted};

/// Where there are many cases, each gets this fraction of the effort that one alone would.
const SHARE: u32 = 10;
/// Each explanation takes many runs to shrink.
const MAX_EXPLAINED: usize = 4;

/// What the one case is called, where a main class is explored.
pub const WHOLE: &str = "the program";
const NO_THREAD_YET: &str = "the program took too many steps before it started any thread";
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
    pub schedules: u32,
    /// The one schedule to run, in place of those.
    pub only: Option<Schedule>,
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
    /// The command that shows it again, which is left for the caller to give.
    pub replay: String,
}

pub fn explore(request: &Request<'_>) -> anyhow::Result<Exploration> {
    let class = Class::single(request.path, &[])?;
    let work = class.unpack(&class.students[0])?;
    let tests = request.own_tests(work.path())?;
    let launch = Launch { harness: tests.harness(None), ..Launch::of_java(request.main) };
    let folder = Folder::OnDisk(request.path.into());
    let builder = Builder::new(&folder, &launch);
    let program = request.build(&builder, work.path(), &tests)?;
    let native = Native { program: &program, machine: &Machine::default(), proves_each_hang: true };
    let whole = launch.harness.is_none().then(|| Explorer::new(request, native)).transpose()?;
    let (checks, one_case) = match whole {
        Some(_) => (vec![Check::Finishes, Check::DataRace], Some(WHOLE)),
        None => (Vec::from_iter(tests.checks()), request.case),
    };
    let mut notes = program.notes.clone();
    if let Some(build) = program.java().filter(|it| !it.other_mains.is_empty()) {
        let others = quoted(&build.other_mains);
        notes.push(format!("it has other main classes, which `--main` chooses: {others}"));
    }
    let unscheduled = |why: String| {
        Run::not_made(checks.clone(), format!("the program cannot be scheduled, because {why}"))
    };
    let stage = match Stage::new(&builder, native)? {
        Ok(stage) => stage,
        Err(why) => return Ok(conclude(&[unscheduled(why.to_string())], &checks, notes)),
    };

    let mut settings = Schedules::default();
    if request.only.is_none() {
        settings.count = request.schedules.div_ceil(one_case.map_or(SHARE, |_| 1));
    }
    let scheduler = &Scheduler::new(&settings).exploring();
    let terms = Terms { tells_all: true, ..Terms::default() };
    let bench = Bench::new(Prober { native, stage: Some(&stage), scheduler }, &tests, &terms);
    let judge = whole.as_ref().map_or(&bench as &dyn Judge, |it| it);
    let case =
        |name: &str| whole.as_ref().map_or_else(|| bench.case(name), |it| Ok(it.case.clone()));
    let again = |name: &str, schedule, explains| {
        anyhow::Ok(scheduler.replay(&stage, (&case(name)?, schedule), judge, explains))
    };
    let mut all = Scheduled::default();
    let mut keep = |tried: Scheduled| {
        all.runs.extend(tried.runs.into_iter().chain(tried.unsupported.map(unscheduled)));
        all.coverage.extend(tried.coverage);
        all.orders = tried.orders;
    };
    match (request.only, one_case) {
        (Some(_), None) => bail!("say which case the schedule is of, with `--case`"),
        (Some(schedule), Some(name)) => all.runs.push(match again(name, schedule, false)? {
            Err(Error::Unsupported(why)) => unscheduled(why.to_string()),
            replay => replay?.run,
        }),
        (None, Some(name)) if tests.junit.is_empty() => {
            keep(scheduler.examine(&stage, &[case(name)?], judge)?);
        }
        (None, _) => bench.examine(&mut notes, &mut keep)?,
    }
    if !tests.junit.is_empty() && one_case.is_none() {
        let tests = count(tests.junit.len(), "JUnit test");
        notes.push(format!("this ran the work's {tests}; `--main` runs a main class instead"));
    }

    let search = all.coverage.into_iter().reduce(together).unwrap_or_default();
    let mut exploration = Exploration { search, ..conclude(&all.runs, &checks, notes) };
    if whole.is_some() && exploration.verdict == Answer::Pass && !program.mentions("assert") {
        exploration.orders = all.orders;
    }
    explain(&mut exploration, |name, schedule| Ok(again(name, schedule, true)??))?;
    Ok(exploration)
}

impl Request<'_> {
    /// The class that is asked for or else, unless a main class is wanted, the work's JUnit tests.
    fn own_tests(&self, work: &Path) -> anyhow::Result<OwnTests> {
        let wants_main = self.main.is_some() || self.input.is_some() || !self.arguments.is_empty();
        if wants_main || self.class.is_some() {
            return Ok(OwnTests { subject: self.class.clone(), ..OwnTests::default() });
        }
        let mut junit = Test::named(&jvm::tests_in(&Source::all_under(work, false)?), &[]);
        if let Some(name) = self.case {
            ensure!(!junit.is_empty(), "`--case` is for JUnit tests, or goes with `--class`");
            let all = quoted(junit.iter().map(|it| it.check));
            junit.retain(|it| it.check.name() == name);
            ensure!(!junit.is_empty(), "there is no test `{name}`; the work has {all}");
        }
        Ok(OwnTests { junit, ..OwnTests::default() })
    }

    fn build(
        &self,
        builder: &Builder<'_>,
        work: &Path,
        tests: &OwnTests,
    ) -> anyhow::Result<Program> {
        let path = self.path.display();
        match builder.build("", work) {
            Ok(Some(program)) if program.java().is_some() || self.class.is_none() => Ok(program),
            Ok(_) if self.class.is_some() => bail!("{path}: holds no Java"),
            Ok(_) => bail!("{path}: holds no Java, C or C++"),
            Err(why) if tests.junit.is_empty() => bail!("{path}: cannot be built\n{why}"),
            Err(why) => {
                bail!("{path}: its tests cannot be built, and `--main` would leave them out\n{why}")
            }
        }
    }
}

/// What the searches of two cases show of both.
fn together(one: Coverage, other: Coverage) -> Coverage {
    let bounds = [one, other].into_iter().filter(|it| !it.complete).map(|it| it.preemptions);
    let bounded = |it: Coverage| if it.complete { it.executions } else { it.bounded };
    Coverage {
        complete: one.complete && other.complete,
        executions: one.executions + other.executions,
        preemptions: bounds.min().flatten(),
        bounded: bounded(one) + bounded(other),
        is_blurred: one.is_blurred || other.is_blurred,
        has_waits: one.has_waits || other.has_waits,
    }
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

fn conclude(runs: &[Run], checks: &[Check], mut notes: Vec<String>) -> Exploration {
    let fold = Fold::new(runs, |_| true);
    let has_error = fold.mistakes.iter().any(|it| matches!(it.charge, Charge::Under(_)));
    let goes_on =
        |run: &Run| run.ending == Some(Ending::Endless) && run.outcomes.passes(Check::Finishes);
    let is_explained = has_error || fold.conclusion(Check::Finishes).doubt().is_some();
    let doubt = |&check| match fold.conclusion(check) {
        Conclusion::Untested if is_explained => None,
        Conclusion::Untested if runs.iter().any(goes_on) => Some(NO_THREAD_YET.to_owned()),
        Conclusion::Untested => Some(NO_THREAD.to_owned()),
        conclusion => conclusion.doubt().map(str::to_owned),
    };
    let undecided = checks.iter().filter_map(doubt).dedup().collect_vec();
    if let going @ 1.. = runs.iter().filter(|it| goes_on(it)).count() {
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
        let (seen_in, replay) = (seen_in.len(), String::new());
        Discovery { finding, case, schedule, seen_in, counterexample: None, replay }
    };
    let findings = fold.mistakes.into_iter().map(discovery).collect();
    let schedules = runs.iter().filter_map(Run::schedule).count();
    let (search, orders) = Default::default();
    Exploration { verdict, schedules, search, orders, findings, undecided, notes }
}
