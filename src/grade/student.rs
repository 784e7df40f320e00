//! One student's work, from its files to a [`StudentResult`].

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use anyhow::{Context, bail};

use super::cross_check;
use super::handed_in::HandedIn;
use super::replay_bundle::ReplayBundle;
use crate::assignment::Assignment;
use crate::c;
use crate::finding::{Evidence, Run, Status, StudentResult};
use crate::games::{Examination, Work};
use crate::run::{
    Builder, HiddenFailure, Machine, Native, Prober, Program, Replay, Scheduled, Scheduler, Stage,
};
use crate::sandbox;
use crate::schedule::{Error, Schedule, Unsupported};
use crate::submission::{Class, Refusal, Student, is_source};
use crate::util::text;

const NOT_SCHEDULED: &str = "the program was not scheduled, so data races were not looked for, and \
    a fault that needs a rare order of its threads may have been missed";

/// Grades the students of one class. Many threads may share it, a student to each.
pub struct Grader<'a> {
    assignment: &'a Assignment,
    assignment_name: String,
    /// The names of the hidden cases.
    hidden: BTreeSet<String>,
    /// The full names of the files that the instructor supplies.
    supplied: BTreeSet<String>,
    builder: Builder<'a>,
    scheduler: Scheduler<'a>,
    machine: Machine,
}

impl<'a> Grader<'a> {
    pub fn new(assignment: &'a Assignment) -> Self {
        let supplied = assignment.launch.supplied.iter();
        let supplied = supplied.flat_map(|it| assignment.folder.files_under(it)).flatten();
        let supplied = supplied.filter(|(path, _)| is_source(&path.to_string_lossy()));
        Self {
            assignment,
            supplied: supplied.map(|(path, bytes)| HandedIn::full_name(&path, &bytes)).collect(),
            assignment_name: assignment.folder.shareable_name(),
            hidden: assignment.scheme().hidden,
            builder: Builder::new(&assignment.folder, &assignment.launch),
            scheduler: Scheduler::new(&assignment.schedules),
            machine: Machine::default(),
        }
    }

    /// Overlaps no more of a program's runs than fit in this many bytes.
    pub fn within(mut self, memory: Option<u64>) -> Self {
        self.machine.memory = memory;
        self
    }

    /// Whatever a later command needs of this work goes under `keep`, which does not exist yet.
    pub fn grade(&self, class: &Class, student: &Student, keep: &Path) -> StudentResult {
        let id = &student.identity.id;
        let result = match class.unpack(student) {
            Ok(work) => self.grade_work(id, work.path(), keep).map(|mut result| {
                for run in &mut result.runs {
                    run.was_hidden = run.case.as_ref().is_some_and(|it| self.hidden.contains(it));
                }
                result.notes.splice(..0, work.unread.iter().cloned());
                result.unread.clone_from(&work.unread);
                result
            }),
            // An archive may have failed to unpack only for want of room.
            Err(Refusal::Rejected(why)) => {
                sandbox::check_room().map(|()| self.failed(id, Status::NoWork, why))
            }
            Err(Refusal::OutOfReach(why)) => sandbox::check_room().map(|()| StudentResult {
                unread: vec![why.clone()],
                ..self.failed(id, Status::NoWork, why)
            }),
            Err(ours) => Err(io::Error::other(format!("cannot unpack the work: {ours}"))),
        };
        result.unwrap_or_else(|error| {
            let hidden = error.get_ref().and_then(|it| it.downcast_ref::<HiddenFailure>());
            let review = Vec::from_iter(hidden.map(|HiddenFailure(details)| details.clone()));
            StudentResult { review, ..self.failed(id, Status::GraderError, error) }
        })
    }

    /// The result of work that was not examined. It is held to all that a program would be.
    pub fn failed(&self, id: &str, status: Status, why: impl std::fmt::Display) -> StudentResult {
        StudentResult { evidence: self.program_evidence(id), ..StudentResult::failed(status, why) }
    }

    /// Runs one schedule of the program in `work` again. Faults are explained only if `explains`.
    pub fn replay(
        &self,
        id: &str,
        work: &Path,
        (case, schedule): (&str, Schedule),
        explains: bool,
    ) -> anyhow::Result<Replay> {
        let program = match self.builder.build(id, work) {
            Ok(Some(program)) if program.has_a_runtime() => program,
            Ok(_) => bail!("there is no Java, C or C++ program to replay"),
            Err(failure) => bail!("the program cannot be built\n{failure}"),
        };
        let native = self.native(&program);
        let stage = Stage::new(&self.builder, native)?;
        let stage = stage.map_err(Error::Unsupported)?;
        let prober = Prober { native, stage: Some(&stage), scheduler: &self.scheduler };
        let examination = self.assignment.game().begin(prober)?;
        let (cases, judge) = examination.cases().context("this game has no schedules to replay")?;
        let found = cases.iter().find(|it| it.name == case).cloned();
        let found = found.or_else(|| examination.case(case)).with_context(|| {
            let names = text::quoted(cases.iter().map(|it| &it.name));
            format!("the assignment has no deck or case `{case}`; it has {names}")
        })?;
        Ok(self.scheduler.replay(&stage, (&found, schedule), judge, explains)?)
    }

    fn grade_work(&self, id: &str, work: &Path, keep: &Path) -> io::Result<StudentResult> {
        HandedIn::within(keep).save(work, &self.supplied).map_err(|error| {
            io::Error::other(format!("cannot keep the work for markers: {}", error.kind()))
        })?;
        let game = self.assignment.game();
        let program = match self.builder.build(id, work) {
            Ok(Some(program)) => program,
            Ok(None) => {
                let mut result = game.judge_files(work)?;
                match result.status {
                    Status::Graded => result.evidence.extend(game.evidence(Work::Files)),
                    _ => result.evidence = self.program_evidence(id),
                }
                return Ok(result);
            }
            Err(Refusal::Rejected(why)) => return Ok(self.failed(id, Status::NoBuild, why)),
            Err(Refusal::OutOfReach(why)) => {
                let runs =
                    vec![Run::not_made(game.checks(), why.lines().next().unwrap_or_default())];
                let (evidence, notes) = (self.program_evidence(id), vec![why]);
                return Ok(StudentResult { runs, evidence, notes, ..StudentResult::default() });
            }
            Err(Refusal::Ours(error)) => return Err(error),
        };
        let mut result = StudentResult {
            notes: program.notes.clone(),
            jdk: program.java().map(|build| build.jdk.version()),
            evidence: self.evidence(id, program.has_a_runtime()),
            ..StudentResult::default()
        };
        let is_scheduled = result.evidence.contains(&Evidence::Schedules);
        let native = self.native(&program);
        let stage = is_scheduled.then(|| Stage::new(&self.builder, native)).transpose()?;
        let ready = stage.as_ref().and_then(|stage| stage.as_ref().ok());
        let examination =
            game.begin(Prober { native, stage: ready, scheduler: &self.scheduler })?;
        self.run_cases(native, stage.as_ref(), &*examination, &mut result)?;
        examination.conclude(work, &mut result)?;

        for run in result.runs.iter_mut().filter(|run| !run.outcomes.findings().is_empty()) {
            run.replay = self.replay_command(id, run);
        }
        if result.runs.iter().any(|run| run.replay.is_some()) {
            ReplayBundle(keep.to_owned()).save(work, &program).map_err(|error| {
                io::Error::other(format!("cannot keep the work for replays: {}", error.kind()))
            })?;
        }
        Ok(result)
    }

    /// Marks come from scheduled runs, with a native one as a cross-check. Where there can be no
    /// scheduled runs, or not all of them, they come from native ones.
    fn run_cases(
        &self,
        native: Native<'_>,
        stage: Option<&Result<Stage<'_>, Unsupported>>,
        examination: &dyn Examination,
        result: &mut StudentResult,
    ) -> io::Result<()> {
        let Some((cases, judge)) = examination.cases() else {
            return Ok(());
        };
        let unscheduled = match stage {
            None => {
                let times = self.assignment.schedules.count.max(1) as usize;
                result.runs = native.examine(&cases, judge, times)?;
                let (noun, times) =
                    (self.assignment.game().case_noun(), text::count(times, "time"));
                result.notes.push(format!(
                    "{NOT_SCHEDULED}; each {noun} was run up to {times} on real threads"
                ));
                result.review.extend(disagreement(&result.runs));
                return Ok(());
            }
            Some(Err(why)) => Some(why.to_string()),
            Some(Ok(stage)) => {
                let only_checks = !self.assignment.schedules.charge_native;
                let campaign = self.scheduler.open(stage, &cases, judge)?;
                let is_wanted = only_checks && !campaign.shows_a_race();
                let (scheduled, first) =
                    cross_check::beside(native, &cases, is_wanted, || campaign.finish());
                let scheduled = scheduled?;
                result
                    .notes
                    .extend(scheduled.proof(cases.len(), self.assignment.game().case_noun()));
                let Scheduled { runs, unsupported, .. } = scheduled;
                result.runs = runs;
                if !native.has_room_for_two() {
                    stage.rest();
                }
                if only_checks && unsupported.is_none() {
                    let check = cross_check::run(native, (&cases, judge), first, &result.runs)?;
                    result.runs.extend(check);
                    return Ok(());
                }
                unsupported
            }
        };
        if let Some(why) = unscheduled {
            let why = format!("the program cannot be scheduled, because {why}");
            let checks = self.assignment.game().checks().into_iter();
            let need_schedules =
                checks.filter(|it| it.row().racy || it.row().needs == Evidence::Schedules);
            result.runs.push(Run::not_made(need_schedules, &why));
            result.notes.push(why);
        }
        result.runs.extend(native.examine(&cases, judge, 1)?);
        Ok(())
    }

    fn native<'p>(&'p self, program: &'p Program) -> Native<'p> {
        Native {
            program,
            machine: &self.machine,
            proves_each_hang: self.assignment.rubric.per_deck,
        }
    }

    /// For work that was not built, and so is known only by the assignment's commands.
    fn program_evidence(&self, id: &str) -> BTreeSet<Evidence> {
        let launch = self.assignment.launch.of(id);
        self.evidence(
            id,
            launch.run.is_none() || launch.build.as_deref().is_some_and(c::is_built_by),
        )
    }

    fn evidence(&self, id: &str, has_a_runtime: bool) -> BTreeSet<Evidence> {
        let launch = self.assignment.launch.of(id);
        let is_scheduled = has_a_runtime && self.assignment.schedules.count > 0;
        self.assignment
            .game()
            .evidence(Work::Program { launch, is_scheduled })
            .into_iter()
            .collect()
    }

    /// It may be typed in the output folder, which keeps a copy of an instructor's own assignment,
    /// or in the student's folder.
    fn replay_command(&self, id: &str, run: &Run) -> Option<String> {
        let number = run.schedule()?;
        let [assignment, id, case] = [&self.assignment_name, id, &run.name].map(text::shell_word);
        let flag = self.assignment.game().case_noun();
        Some(format!(
            "cardring replay -a {assignment} --student={id} --{flag}={case} --schedule={number}"
        ))
    }
}

/// A reason for review, if two runs of one case fail different checks.
fn disagreement(runs: &[Run]) -> Option<String> {
    let failed = |run: &Run| BTreeSet::from_iter(run.outcomes.errors().map(|it| it.check));
    let differs =
        |run: &&Run| runs.iter().any(|it| it.name == run.name && failed(it) != failed(run));
    let name = &runs.iter().find(differs)?.name;
    Some(format!("its runs on `{name}` disagree, so grading it again may give another mark"))
}
