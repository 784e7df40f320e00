//! An exercise as a [`Game`].

use std::io;
use std::path::Path;

use super::checker::{Checker, Report, file_name};
use super::config::{CaseSettings, Exercise};
use super::driver;
use crate::finding::{
    Check, Doubt, Ending, Evidence, Run, Severity, Status, StudentResult, Verdict,
};
use crate::games::{Examination, FixtureRun, Game, StaleFile, Work};
use crate::run::{Case, Execution, Input, Judge, Judgement, Launch, Prober, Stop};
use crate::util::folder::Folder;
use crate::util::text;

impl Game for Exercise {
    fn checks(&self) -> Vec<Check> {
        self.checks.iter().copied().chain(Self::ours()).collect()
    }

    fn evidence(&self, work: Work<'_>) -> Vec<Evidence> {
        let is_scheduled = matches!(work, Work::Program { is_scheduled: true, .. });
        let own = self.checks.iter().map(|check| check.row().needs);
        own.chain([Evidence::Runs]).chain(is_scheduled.then_some(Evidence::Schedules)).collect()
    }

    fn judge_files(&self, _: &Path) -> io::Result<StudentResult> {
        Ok(StudentResult::failed(Status::NoWork, "there is no program to run"))
    }

    fn begin<'a>(&'a self, prober: Prober<'a>) -> io::Result<Box<dyn Examination + 'a>> {
        Ok(Box::new(ExerciseExamination { exercise: self, launch: &prober.native.program.launch }))
    }

    fn stale_files(&self, _: &Folder) -> Vec<StaleFile> {
        Vec::new()
    }

    fn snapshots(&self) -> FixtureRun {
        let cases = text::count(self.cases.len(), "case");
        FixtureRun {
            summary: format!("{cases} read; an exercise has no games to play"),
            ..FixtureRun::default()
        }
    }
}

struct ExerciseExamination<'a> {
    exercise: &'a Exercise,
    launch: &'a Launch,
}

impl Examination for ExerciseExamination<'_> {
    fn cases(&self) -> Option<(Vec<Case>, &dyn Judge)> {
        let case = |case: &CaseSettings| {
            let files = case.files.iter().map(|(path, text)| (file_name(path), Some(text.clone())));
            let input = Input::test(case.arguments.clone(), case.input.clone());
            Case {
                name: case.name.clone(),
                is_hidden: case.hidden,
                input: Input { files: files.collect(), ..input },
                salt: case.name.bytes().map(u64::from).collect(),
            }
        };
        Some((self.exercise.cases.iter().map(case).collect(), self))
    }

    fn conclude(&self, _: &Path, _: &mut StudentResult) -> io::Result<()> {
        Ok(())
    }
}

impl Judge for ExerciseExamination<'_> {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Judgement> {
        let Self { exercise, launch } = *self;
        let settings = exercise.cases.iter().find(|it| it.name == case.name);
        let settings = settings.ok_or_else(|| io::Error::other("there is no such case"))?;
        let checker = exercise.checker.as_ref().map(|line| Checker { exercise, line, launch });
        let report = checker.map(|checker| checker.check(settings, execution)).transpose()?;
        let Report { findings, undecided } = report.unwrap_or_default();

        let mut verdict = Verdict { findings, ..Verdict::default() };
        verdict.checked.extend(&settings.checks);
        let exit = exercise.driver.as_ref().and_then(|it| driver::early_exit(execution, it));
        let fault = driver::failed_assertion(execution, &exercise.checks)
            .or(exit)
            .or_else(|| execution.fault(Check::Finishes));
        verdict.checked.insert(Check::Finishes);
        if let Some(fault) = fault {
            let why = format!("the fault in `{}` ended the run", fault.check);
            verdict.findings.insert(0, fault);
            verdict.block(settings.checks.iter().copied().chain([Check::Finishes]), why);
        }
        let ending = execution.ending();
        let doubt = (ending == Ending::Endless && execution.stop == Stop::OutOfTime)
            .then_some(Doubt::OutOfTime);
        let run = Run { doubt, undecided, ..Run::new(&case.name, Some(ending), verdict) };
        Ok(Judgement { run, actors: 0 })
    }

    fn severity(&self, check: Check) -> Severity {
        let is_charged = check == Check::BusyWait && self.exercise.charges_busy_wait;
        if is_charged { Severity::Error } else { Severity::Warning }
    }
}
