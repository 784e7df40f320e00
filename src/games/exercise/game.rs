//! An exercise as a [`Game`].

use std::io;
use std::path::Path;

use super::checker::{Checker, Report, file_name};
use super::config::{CaseSettings, Exercise};
use super::driver;
use crate::finding::{
    Check, Doubt, Evidence, Finding, Outcome, Run, Severity, Status, StudentResult,
};
use crate::games::{Examination, FixtureRun, Game, StaleFile, Work};
use crate::run::{Case, Execution, Input, Judge, Launch, Prober, Stop};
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
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        let Self { exercise, launch } = *self;
        let settings = exercise.cases.iter().find(|it| it.name == case.name);
        let settings = settings.ok_or_else(|| io::Error::other("there is no such case"))?;
        let run = |outcomes| Run::new(&case.name, Some(execution.ending()), outcomes);
        let threading = execution.threading.as_ref();
        let checker = exercise.checker.as_ref().map(|line| Checker { exercise, line, launch });
        let report = checker.map(|checker| checker.check(settings, execution)).transpose()?;
        let Report { findings, undecided } = report.unwrap_or_default();

        let exit = exercise.driver.as_ref().and_then(|it| driver::early_exit(execution, it));
        let assertion = driver::failed_assertion(execution, &exercise.checks);
        // An assertion that fails once the threads have done their work holds nothing up.
        let has_ended = assertion.is_some()
            && matches!(execution.stop, Stop::Ended(_))
            && threading.is_none_or(|it| it.threads() > 1);
        let fault = assertion.or(exit).or_else(|| execution.fault(Check::Finishes));
        let ended_by = fault.as_ref().map(|fault| (fault.check, fault.cause()));
        // A checker cannot be held to output that may stop anywhere.
        let follows = ended_by.as_ref().map(|(_, cause)| cause);
        let found = findings.into_iter().map(|it| Finding { follows: follows.cloned(), ..it });

        let mut outcomes = execution.outcomes(self, found.collect(), fault);
        for (check, why) in undecided {
            outcomes = outcomes.with([check], &Outcome::unknown(Doubt::Grave, why));
        }
        let checks = settings.checks.iter().copied().chain([Check::Finishes]);
        let outcome = ended_by
            .map_or(Outcome::Pass, |(by, _)| Outcome::blocked(by, "a fault ended the run first"));
        Ok(run(outcomes.passing(has_ended.then_some(Check::Finishes)).with(checks, &outcome)))
    }

    fn severity(&self, check: Check) -> Severity {
        if self.exercise.charges.contains(&check) { Severity::Error } else { Severity::Warning }
    }
}
