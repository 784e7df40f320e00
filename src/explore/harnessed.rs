//! Exploring work that no main class starts: by its JUnit tests, or by calls on one of its classes.

use std::path::Path;
use std::slice;

use anyhow::{Context, anyhow, ensure};

use super::{Exploration, Request, Which, conclude, explain};
use crate::finding::Run;
use crate::harness::{Bench, OwnTests, Terms, Test};
use crate::jvm::{self, Source};
use crate::run::{Builder, Launch, Machine, Native, Prober, Scheduled, Scheduler, Stage};
use crate::schedule::{Coverage, Schedule, Schedules};
use crate::util::folder::Folder;
use crate::util::text::{count, list};

/// There are many cases, so each gets this fraction of the effort that one alone would.
const SHARE: u32 = 10;

/// The class that is asked for or else, unless a main class is wanted, the work's JUnit tests.
pub fn own_tests(request: &Request<'_>, work: &Path) -> anyhow::Result<OwnTests> {
    let wants_main =
        request.main.is_some() || request.input.is_some() || !request.arguments.is_empty();
    if wants_main || request.class.is_some() {
        return Ok(OwnTests { subject: request.class.clone(), ..OwnTests::default() });
    }
    let mut junit = Test::named(&jvm::tests_in(&Source::all_under(work, false)?), &[]);
    if let Some(name) = request.case {
        ensure!(!junit.is_empty(), "`--case` is for JUnit tests, or goes with `--class`");
        let all = list(junit.iter().map(|it| format!("`{}`", it.check)));
        junit.retain(|it| it.check.name() == name);
        ensure!(!junit.is_empty(), "there is no test `{name}`; the work has {all}");
    }
    Ok(OwnTests { junit, ..OwnTests::default() })
}

pub fn explore(
    request: &Request<'_>,
    (work, tests): (&Path, &OwnTests),
    replay: &impl Fn(Option<&str>, u64) -> String,
) -> anyhow::Result<Exploration> {
    let launch = Launch { harness: tests.harness(None), ..Launch::of_java(None) };
    let (folder, path) = (Folder::OnDisk(request.path.into()), request.path.display());
    let builder = Builder::new(&folder, &launch);
    let program = builder.build("", work).map_err(|failure| match tests.subject {
        Some(_) => anyhow!("{path}: cannot be built\n{failure}"),
        None => anyhow!(
            "{path}: its tests cannot be built, and `--main` would leave them out\n{failure}"
        ),
    })?;
    let program = program.filter(|it| it.java().is_some());
    let program = program.with_context(|| format!("{path}: holds no Java"))?;
    let native = Native { program: &program, machine: &Machine::default(), proves_each_hang: true };
    let (mut notes, checks) = (program.notes.clone(), Vec::from_iter(tests.checks()));
    let stage = match Stage::new(&builder, native)? {
        Ok(stage) => stage,
        Err(why) => {
            let why = format!("the program cannot be scheduled, because {why}");
            return Ok(conclude(&[Run::not_made(checks.clone(), why)], &checks, notes, replay));
        }
    };
    let settings = match request.schedules {
        Which::UpTo(count) if request.case.is_some() => Schedules { count, ..Schedules::default() },
        Which::UpTo(count) => Schedules { count: count.div_ceil(SHARE), ..Schedules::default() },
        Which::Only(_) => Schedules::default(),
    };
    let (scheduler, terms) =
        (Scheduler::new(&settings).exploring(), Terms { tells_all: true, ..Terms::default() });
    let bench =
        Bench::new(Prober { native, stage: Some(&stage), scheduler: &scheduler }, tests, &terms);
    let again = |name: &str, schedule, explains| {
        anyhow::Ok(scheduler.replay(&stage, (&bench.case(name)?, schedule), &bench, explains)?)
    };

    let (mut runs, mut searches) = (Vec::new(), Vec::new());
    let mut keep = |tried: Scheduled| {
        runs.extend(tried.runs);
        runs.extend(tried.unsupported.map(|why| Run::not_made(checks.clone(), why)));
        searches.extend(tried.coverage);
    };
    match (request.schedules, request.case) {
        (Which::Only(schedule), name) => {
            let name = name.context("say which case the schedule is of, with `--case`")?;
            runs.push(again(name, schedule, false)?.run);
        }
        (_, Some(name)) if tests.subject.is_some() => {
            keep(scheduler.examine(&stage, slice::from_ref(&bench.case(name)?), &bench)?);
        }
        _ => bench.examine(&mut notes, &mut keep)?,
    }
    if tests.subject.is_none() && request.case.is_none() {
        let tests = count(tests.junit.len(), "JUnit test");
        notes.push(format!("this ran the work's {tests}; `--main` runs a main class instead"));
    }
    let search = searches.into_iter().reduce(together).unwrap_or_default();
    let mut exploration = Exploration { search, ..conclude(&runs, &checks, notes, replay) };
    explain(&mut exploration, |name, schedule: Schedule| again(name, schedule, true))?;
    Ok(exploration)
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
