//! Looking for concurrency faults in any Java program, with no assignment.

use std::io;
use std::path::Path;

use anyhow::{Context, bail};
use serde::Serialize;

use crate::finding::{
    Check, Ending, Finding, RareCondition, Run, Severity, StudentResult, Verdict,
};
use crate::marks;
use crate::run::{
    Builder, Case, Counterexample, Execution, Input, Judge, Judgement, Launch, Machine, Native,
    Patience, Scheduler, Stop,
};
use crate::sandbox::End;
use crate::schedule::{Schedule, Schedules};
use crate::submission::Class;
use crate::util::folder::Folder;
use crate::util::text::count;

/// How many steps of each schedule are looked at, of a program that does not end on real threads.
const SAMPLE_STEPS: u64 = 150_000;
/// Each explanation takes many runs to shrink.
const MAX_EXPLAINED: usize = 4;

/// What to explore.
#[derive(Debug)]
pub struct Request<'a> {
    /// A folder, an archive or one source file.
    pub path: &'a Path,
    pub main: Option<&'a str>,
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
pub enum Conclusion {
    Pass,
    Fail,
    Undecided,
}

#[derive(Debug, Serialize)]
pub struct Exploration {
    pub verdict: Conclusion,
    /// How many were run.
    pub schedules: usize,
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
    /// The first schedule that shows it, and how many do.
    pub schedule: u64,
    pub seen_in: usize,
    pub counterexample: Option<Counterexample>,
    /// The command that shows it again. The caller knows how it is typed.
    pub replay: String,
}

pub fn explore(
    request: Request<'_>,
    replay: impl Fn(u64) -> String,
) -> anyhow::Result<Exploration> {
    let class = Class::single(request.path, &[])?;
    let work = class.unpack(class.students().first().context("there is no work")?)?;
    let (folder, launch) = (Folder::OnDisk(request.path.into()), Launch::of_java(request.main));
    let builder = Builder::new(&folder, &launch);
    let program = match builder.build("", work.path()) {
        Ok(Some(program)) => program,
        Ok(None) => bail!("{}: holds no Java", request.path.display()),
        Err(failure) => bail!("{}: cannot be built\n{failure}", request.path.display()),
    };
    // Only a run on real threads can tell a long program from one that is meant to go on for ever.
    let ends = request.input.is_some();
    let mut input = Input {
        ends,
        ..Input::test(request.arguments.to_vec(), request.input.unwrap_or_default())
    };
    let native = Native { program: &program, machine: &Machine::default(), proves_each_hang: true };
    let stop = native.run(&input, Patience::Brief)?.stop;
    let judge = Explorer { ends: matches!(stop, Stop::Ended(End::Exited(_))) };
    input.length.sample_steps = (!judge.ends).then_some(SAMPLE_STEPS);
    let case = Case { name: "the program".to_owned(), input, is_hidden: false, salt: Vec::new() };

    let settings = match request.schedules {
        Which::UpTo(count) => Schedules { count, ..Schedules::default() },
        Which::Only(_) => Schedules::default(),
    };
    let scheduler = Scheduler::new(&settings).without_steps();
    let stage = match scheduler.stage(&builder, native)? {
        Ok(stage) => stage,
        Err(why) => {
            return Ok(conclude(&[], Vec::new(), Some(why.to_string()), program.notes.clone()));
        }
    };
    let again = |schedule, explains| scheduler.replay(&stage, (&case, schedule), &judge, explains);
    let (runs, unsupported) = match request.schedules {
        Which::UpTo(_) => {
            let all = scheduler.examine(&stage, std::slice::from_ref(&case), &judge)?;
            (all.runs, all.unsupported)
        }
        Which::Only(schedule) => match again(schedule, false) {
            Ok(replay) => (vec![replay.run], None),
            Err(crate::jvm::Error::Unsupported(why)) => (Vec::new(), Some(why.to_string())),
            Err(ours) => return Err(ours.into()),
        },
    };
    let mut result = StudentResult { runs, ..StudentResult::default() };
    // A sleep makes a deadlock rare, but the deadlock is no less the program's.
    for run in result.runs.iter_mut().filter(|run| run.ending == Some(Ending::Stuck)) {
        run.rare.remove(&RareCondition::LongPause);
    }
    marks::excuse(&mut result);

    let mut findings = discoveries(&result.runs, replay);
    let mut explained: Vec<(u64, Vec<Counterexample>)> = Vec::new();
    for found in findings.iter_mut().take(MAX_EXPLAINED) {
        if explained.iter().all(|(schedule, _)| *schedule != found.schedule) {
            explained
                .push((found.schedule, again(Schedule(found.schedule), true)?.counterexamples));
        }
        let mut all = explained.iter().filter(|it| it.0 == found.schedule).flat_map(|it| &it.1);
        found.counterexample = all
            .find(|it| {
                it.result.identity().2 == found.finding.identity().2
                    && it.check == found.finding.check
            })
            .cloned();
    }
    Ok(conclude(&result.runs, findings, unsupported, program.notes.clone()))
}

/// Each fault once, as the first schedule to show it has it.
fn discoveries(runs: &[Run], replay: impl Fn(u64) -> String) -> Vec<Discovery> {
    let mut all: Vec<Discovery> = Vec::new();
    for (run, finding) in
        runs.iter().flat_map(|run| run.verdict.findings.iter().map(move |it| (run, it)))
    {
        let schedule = run.schedule.unwrap_or_default();
        match all.iter_mut().find(|it| it.finding.identity() == finding.identity()) {
            Some(known) => known.seen_in += 1,
            None => all.push(Discovery {
                finding: finding.clone(),
                schedule,
                seen_in: 1,
                counterexample: None,
                replay: replay(schedule),
            }),
        }
    }
    all.sort_by_key(|found| !found.finding.is_error());
    all
}

fn conclude(
    runs: &[Run],
    findings: Vec<Discovery>,
    unsupported: Option<String>,
    mut notes: Vec<String>,
) -> Exploration {
    let unsupported =
        unsupported.map(|why| format!("the program cannot be scheduled, because {why}"));
    let doubts = runs.iter().flat_map(|run| run.undecided.values()).cloned();
    let mut undecided: Vec<String> = unsupported.into_iter().chain(doubts).collect();
    undecided.sort();
    undecided.dedup();
    let has_error = findings.iter().any(|found| found.finding.is_error());
    let had_threads = runs.iter().any(|run| run.verdict.checked.contains(&Check::DataRace));
    if !had_threads && !has_error && undecided.is_empty() {
        undecided
            .push("the program started no thread, so there was nothing to interleave".to_owned());
    }
    let goes_on = |run: &&Run| run.ending == Some(Ending::Endless) && run.undecided.is_empty();
    if let going @ 1.. = runs.iter().filter(goes_on).count() {
        notes.push(format!(
            "in {} it was still making progress when it was stopped",
            count(going, "schedule")
        ));
    }
    let verdict = match (has_error, undecided.is_empty()) {
        (true, _) => Conclusion::Fail,
        (false, true) => Conclusion::Pass,
        (false, false) => Conclusion::Undecided,
    };
    Exploration { verdict, schedules: runs.len(), findings, undecided, notes }
}

/// Judges only how a program ends. It need not end at all, so long as it gets somewhere.
struct Explorer {
    /// Whether it ended on real threads.
    ends: bool,
}

impl Judge for Explorer {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Judgement> {
        let mut run = Run::new(&case.name, Some(execution.ending()), Verdict::default());
        let is_cut_off = execution.crashes.is_empty()
            && match execution.stop {
                Stop::PlaysOn | Stop::OutOfTime | Stop::Spins | Stop::Asks => true,
                Stop::BusyWaits => {
                    !self.ends && (execution.is_lively || execution.has_contention())
                }
                _ => false,
            };
        let doubt = match execution.stop {
            _ if !is_cut_off => None,
            Stop::Asks => Some("the program waits for input, which `--input FILE` gives it"),
            _ if self.ends => Some("the program takes too many steps to be followed to its end"),
            Stop::Spins | Stop::BusyWaits if !execution.is_lively => Some(
                "its threads go round their loops and show no progress, which may be a livelock",
            ),
            _ => None,
        };
        run.undecided.extend(doubt.map(|why| (Check::Finishes, why.to_owned())));
        if is_cut_off {
            run.ending = Some(Ending::Endless);
        }
        let mut fault = execution.fault(Check::Finishes).filter(|_| !is_cut_off);
        // With no handout to go by, a program may end with whatever status it likes.
        fault
            .iter_mut()
            .filter(|_| execution.exit_status().is_some())
            .for_each(|it| it.severity = Severity::Warning);
        run.verdict.record(Check::Finishes, fault);
        Ok(Judgement { run, actors: 0 })
    }
}
