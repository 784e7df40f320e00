//! An exercise as a [`Game`].

use std::io;
use std::path::Path;

use super::checker::Report;
use super::config::{CaseSettings, Exercise};
use super::driver;
use crate::finding::{Check, Doubt, Evidence, Finding, Outcome, Run, Severity, StudentResult};
use crate::games::{Examination, FixtureRun, Game, Work};
use crate::harness::Bench;
use crate::run::{Case, Execution, Input, Judge, Prober, Program, Scheduled, Stop};
use crate::schedule::Output;
use crate::submission::name_of;
use crate::util::text;

impl Game for Exercise {
    fn checks(&self) -> Vec<Check> {
        self.own_checks().chain([Check::Finishes, Check::DataRace, Check::BusyWait]).collect()
    }

    fn evidence(&self, work: Work<'_>) -> Vec<Evidence> {
        let is_scheduled = matches!(work, Work::Program { is_scheduled: true, .. });
        let own = self.own_checks().map(|check| check.row().needs);
        own.chain([Evidence::Runs]).chain(is_scheduled.then_some(Evidence::Schedules)).collect()
    }

    fn begin<'a>(&'a self, prober: Prober<'a>) -> io::Result<Box<dyn Examination + 'a>> {
        let bench = Bench::new(prober, &self.own, &self.terms);
        Ok(Box::new(ExerciseExamination { exercise: self, program: prober.native.program, bench }))
    }

    fn snapshots(&self) -> FixtureRun {
        let cases = text::count(self.cases.len() + self.own.junit.len(), "case");
        FixtureRun { summary: format!("{cases} read"), ..FixtureRun::default() }
    }
}

struct ExerciseExamination<'a> {
    exercise: &'a Exercise,
    program: &'a Program,
    bench: Bench<'a>,
}

impl Examination for ExerciseExamination<'_> {
    fn cases(&self) -> Option<(Vec<Case>, &dyn Judge)> {
        let case = |case: &CaseSettings| {
            let files = case.files.iter().map(|(path, text)| (name_of(path), Some(text.clone())));
            let harnessed =
                self.program.java().filter(|_| self.exercise.own.checks().next().is_some());
            let start = harnessed.zip(self.exercise.driver.as_ref());
            let start =
                start.into_iter().flat_map(|(build, it)| ["main".to_owned(), build.full_name(it)]);
            let input =
                Input::test(start.chain(case.arguments.clone()).collect(), case.input.clone());
            let input = Input { files: files.collect(), ..input };
            Case { is_hidden: case.hidden, ..Case::named(&case.name, input) }
        };
        Some((self.exercise.cases.iter().map(case).collect(), self))
    }

    fn case(&self, name: &str) -> Option<Case> {
        self.bench.case(name).ok()
    }

    fn conclude(&self, _: &Path, result: &mut StudentResult) -> io::Result<()> {
        let (Exercise { own, ban, .. }, StudentResult { runs, notes, .. }) =
            (self.exercise, result);
        runs.extend(ban.as_ref().map(|it| it.judge(self.program)).transpose()?);
        if self.program.java().is_none() {
            runs.extend(
                own.checks().next().map(|_| Run::not_made(own.checks(), "the work is not Java")),
            );
            return Ok(());
        }
        // Of the many scenarios that pass, only the runs are kept that show something new.
        let (mut shown, mut all) = (Vec::new(), Scheduled::default());
        self.bench.examine(notes, &mut |tried| {
            all.coverage.extend(tried.coverage);
            let has_failed = tried.runs.iter().any(|it| it.outcomes.has_errors());
            for run in tried.runs {
                let causes = Vec::from_iter(run.outcomes.findings().iter().map(Finding::cause));
                let showing = (run.outcomes.all().to_vec(), causes);
                if has_failed
                    || run.outcomes.of(Check::Linearizable).is_none()
                    || !shown.contains(&showing)
                {
                    shown.push(showing);
                    runs.push(run);
                }
            }
        })?;
        notes.extend(all.proof(all.coverage.len(), "test"));
        Ok(())
    }
}

impl Judge for ExerciseExamination<'_> {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        let (exercise, launch) = (self.exercise, &self.program.launch);
        let Some(settings) = exercise.cases.iter().find(|it| it.name == case.name) else {
            return self.bench.judge(case, execution);
        };
        let run = |outcomes| Run::new(&case.name, Some(execution.ending()), outcomes);
        let threading = execution.threading.as_ref();
        let Report { findings, undecided } = exercise.check(launch, settings, execution)?;

        let exit = exercise.driver.as_ref().and_then(|_| execution.early_exit());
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

    fn searches(&self, _: &Case) -> Option<Output> {
        Some(if self.exercise.checker.is_some() { Output::All } else { Output::Files })
    }

    fn severity(&self, check: Check) -> Severity {
        self.exercise.terms.severity(check)
    }
}
