//! JUnit's tests. Each method is a case, and a check of the same name.

use std::{io, slice};

use super::{Bench, MARK, full_name};
use crate::finding::{Cause, Check, Doubt, Finding, Outcome, Run, Severity};
use crate::jvm;
use crate::run::{Case, Crash, DataFile, Execution, Input, Scheduled, Stop};
use crate::sandbox::End;
use crate::schedule::{Plan, Rule};
use crate::util::text;

/// A run that is cut off looks like a hang if it is this many times as long as one that ended.
const SUSPICIOUS: usize = 10;

#[derive(Clone, Debug)]
pub struct Test {
    pub check: Check,
    pub method: jvm::Test,
    pub is_hidden: bool,
}

impl Test {
    /// Names each test after its method. Where that name is another's, or is `taken`, as much of its
    /// class's name goes before it as will tell them apart.
    pub fn named(methods: &[jvm::Test], taken: &[Check]) -> Vec<Self> {
        let names = |it: &jvm::Test| {
            let simple = it.class.rsplit('.').next().unwrap_or_default();
            let within = |class: &str| format!("{}.{}", class.replace('$', "."), it.method);
            [it.method.clone(), within(simple), within(&it.class)]
        };
        let test = |method: &jvm::Test| {
            let is_free = |name: &String| {
                methods.iter().filter(|other| names(other).contains(name)).count() == 1
                    && !Check::all().chain(taken.iter().copied()).any(|it| it.name() == name)
            };
            let [short, middle, long] = names(method);
            let name = [short, middle].into_iter().find(is_free).unwrap_or(long);
            Self { check: Check::named(name), method: method.clone(), is_hidden: false }
        };
        methods.iter().map(test).collect()
    }
}

/// Of one test's scheduled runs, in events: the shortest that ended, and the longest that was cut off.
#[derive(Clone, Copy, Default)]
pub(super) struct Lengths {
    ended: Option<usize>,
    cut_off: Option<usize>,
}

impl Bench<'_> {
    pub(super) fn test_case(&self, Test { check, method, is_hidden }: &Test) -> Case {
        let (class, runner) =
            (full_name(&self.prober, &method.class), format!("{:?}", method.runner));
        let input =
            Input::test(vec!["test".into(), class, runner, method.method.clone()], Vec::new());
        let files = self.prober.native.program.data_files.iter().flat_map(DataFile::copies);
        let input = Input { files: files.collect(), ..input };
        Case {
            name: check.name().to_owned(),
            is_hidden: *is_hidden,
            ..Case::named(&method.method, input)
        }
    }

    /// Runs one test under schedules. If none of them can follow it to its end, it is run on real
    /// threads too, as JUnit would run it, and a note says so.
    pub(super) fn examine_test(
        &self,
        test: &Test,
        notes: &mut Vec<String>,
    ) -> io::Result<Scheduled> {
        let (case, check) = (self.test_case(test), test.check);
        self.lengths.take();
        let mut all = match self.prober.stage {
            Some(stage) => self.prober.scheduler.examine(stage, slice::from_ref(&case), self)?,
            None => Scheduled::default(),
        };
        let Lengths { ended, cut_off } = self.lengths.take();
        let endless = ended.zip(cut_off).filter(|&(ended, cut_off)| cut_off > SUSPICIOUS * ended);
        let unfollowed = match all.unsupported.take() {
            _ if ended.is_none() && cut_off.is_some() => Some("it takes too many steps".to_owned()),
            Some(why) if ended.is_none() && self.is_beyond_reach(&case)? => Some(why),
            why => {
                let why = why.or(endless.map(|_| "in some schedules it goes on and on".into()));
                let why = why.map(|it| format!("`{check}` cannot be followed, because {it}"));
                all.runs.extend(why.map(|why| Run::not_made([check], why)));
                None
            }
        };
        notes.extend(unfollowed.map(|why| {
            format!("the result of `{check}` comes from a run on real threads, because {why}")
        }));
        if ended.is_none() && !all.runs.iter().any(|run| run.outcomes.fails(check)) {
            all.runs.extend(self.prober.native.examine(slice::from_ref(&case), self, 1)?);
        }
        Ok(all)
    }

    /// Whether it is the test's own code that the scheduler cannot follow, and not the student's.
    fn is_beyond_reach(&self, case: &Case) -> io::Result<bool> {
        let (stage, plain) = (self.prober.stage, Plan::new(0, Rule::PLAIN));
        let tried = stage.map(|it| it.try_briefly(&case.input, &plain)).transpose()?;
        let place = tried.and_then(|it| it.err()?.place).zip(self.prober.native.program.java());
        Ok(place.is_some_and(|(place, build)| build.sources.is_supplied(&place)))
    }

    fn note_length(&self, length: usize, is_cut_off: bool) {
        let Lengths { ended, cut_off } = self.lengths.get();
        self.lengths.set(match is_cut_off {
            true => Lengths { ended, cut_off: cut_off.max(Some(length)) },
            false => Lengths { ended: Some(ended.map_or(length, |it| it.min(length))), cut_off },
        });
    }

    /// JUnit lets another thread die, and a test may mean one to. It does not mean the student's code
    /// to throw what it would not if the threads simply took turns.
    fn death(&self, case: &Case, check: Check, crash: &Crash) -> io::Result<Finding> {
        let is_the_students = crash.frames.first().is_some_and(|it| !it.is_supplied);
        let plain = self.prober.stage.filter(|_| is_the_students);
        let plain = plain.map(|it| it.try_briefly(&case.input, &Plan::new(0, Rule::PLAIN)));
        let is_unmeant = plain.transpose()?.and_then(Result::ok).is_some_and(|plain| {
            plain.stop != Stop::OutOfTime && plain.crashes.iter().all(|it| it.class != crash.class)
        });
        let severity = if is_unmeant { Severity::Error } else { Severity::Warning };
        let message = format!("a thread dies of {} during the test `{check}`", crash.class());
        Ok(show(Finding::new(check, severity, message), crash, "thrown here"))
    }

    pub(super) fn judge_test(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        let (check, threading) = (Check::named(case.name.clone()), execution.threading.as_ref());
        let said = execution.stdout.lines().rev().find_map(|line| line.strip_prefix(MARK));
        let said = said.filter(|_| execution.early_exit().is_none());
        let (verdict, detail) = said.and_then(|it| it.split_once(' ')).unwrap_or_default();
        let is_cut_off = match threading {
            Some(_) => matches!(execution.stop, Stop::OutOfTime | Stop::PlaysOn),
            None => !matches!(execution.stop, Stop::Ended(End::Exited(_)) | Stop::Deadlock),
        };
        threading.inspect(|it| self.note_length(it.history().events.len(), is_cut_off));
        // A test that keeps time counts on a machine that holds no thread up for long.
        let is_unfair =
            threading.is_some_and(|it| it.was_held_up() && (verdict == "late" || it.is_timed()));
        // On real threads only the first death is known, and JUnit's verdict may be of a later one.
        let failure = execution.crashes.iter().find(|it| it.is_main || it.is_an_assertion());
        let failure = failure.or(execution.crashes.first().filter(|_| verdict == "failed"));
        let death = execution.crashes.iter().find(|it| {
            Some(*it) != failure && !it.is_an_assertion() && it.class() != "InterruptedException"
        });

        let (mut found, mut fault) = (Vec::new(), None);
        if failure.is_none() && said.is_none() && !is_cut_off && !is_unfair {
            // Each test that hangs is a mistake of its own, as each that fails is.
            let ending = ending(execution).kind(check.name());
            let result = Finding::error(check, format!("the test `{check}` does not finish"));
            found.push(result.following(ending.cause()));
            fault = Some(ending);
        } else if !is_unfair {
            found.extend(death.map(|it| self.death(case, check, it)).transpose()?);
            let follows = found.first().filter(|it| it.is_error()).map(Finding::cause);
            found.extend(failure.map(|it| Finding { follows, ..failed(check, detail, it) }));
        }
        let why = match verdict {
            "skipped" => Some(format!("`{check}` was skipped: {}", text::clip(detail, 200))),
            "" if threading.is_none() => {
                Some(format!("`{check}` is too long to be run to its end"))
            }
            _ => None,
        };
        let outcomes = (self.terms.outcomes((self, execution), check, found, fault))
            .passing((verdict == "passed" && failure.is_none()).then_some(check))
            .passing(said.map(|_| Check::Finishes))
            .with(
                failure.map(|_| Check::Finishes),
                &Outcome::blocked(check, "the test failed first"),
            )
            .with(
                why.as_ref().map(|_| check),
                &Outcome::unknown(Doubt::Slight, why.unwrap_or_default()),
            );
        Ok(Run::new(&case.name, Some(execution.ending()), outcomes))
    }
}

/// `shown` is JUnit's name for the run that failed, which may tell its parameters.
fn failed(check: Check, shown: &str, crash: &Crash) -> Finding {
    let method = check.name().rsplit('.').next().unwrap_or_default();
    let is_plain = shown.is_empty() || shown == method || shown.starts_with(&format!("{method}("));
    let shown = if is_plain { String::new() } else { format!(" ({})", text::clip(shown, 80)) };
    let class =
        if crash.is_an_assertion() { String::new() } else { format!(" with {}", crash.class()) };
    let words = crash.message.iter().flat_map(|it| it.split_whitespace());
    let message = Some(Vec::from_iter(words).join(" ")).filter(|it| !it.is_empty());
    let message = message.map(|it| format!(": {it}")).unwrap_or_default();
    let finding = Finding::error(check, format!("the test `{check}`{shown} fails{class}{message}"));
    let what = if crash.is_an_assertion() { "this assertion failed" } else { "thrown here" };
    show(finding.caused_by(Cause::breach_of(check)), crash, what)
}

/// The fault of a run in which JUnit gave no verdict.
fn ending(execution: &Execution) -> Finding {
    let exits = || Finding::error(Check::Finishes, "the program exits before its tests are over");
    execution.early_exit().or_else(|| execution.fault(Check::Finishes)).unwrap_or_else(exits)
}

fn show(finding: Finding, crash: &Crash, what: &str) -> Finding {
    let thread = crash.thread.as_ref().filter(|_| !crash.is_main);
    let notes = [
        thread.map_or(what.to_owned(), |it| format!("{what}, in {it}")),
        "called from here".into(),
    ];
    crash.frames.iter().zip(notes).fold(finding, |finding, (frame, note)| frame.show(finding, note))
}
