//! Making and judging run after run of one program.

use std::collections::{BTreeMap, BTreeSet};

use super::account;
use super::stage::{BRIEF_STEPS, Direction, Stage};
use crate::finding::{Cause, Origin, RareCondition, Run};
use crate::jvm::Error;
use crate::run::case::{Case, Judge};
use crate::run::execution::{Execution, Stop};
use crate::run::tail::Written;
use crate::schedule::{DelayKind, Ending, History, Line, Plan, Schedule, Schedules};
use crate::util::disk::files_under;

/// How many lines of each thread are read to find its name.
const LINES_A_THREAD: usize = 60;
/// The room that a program gets if it may only be wordy.
const WORDY_BYTES: u64 = 8 << 20;
/// Once this many runs have ended in a livelock, a run that is in one after [`BRIEF_STEPS`] is taken
/// to be the same fault again.
const PROVING_LIVELOCKS: usize = 2;

/// One run to make.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<'a> {
    pub case: &'a Case,
    pub schedule: Schedule,
    pub plan: &'a Plan,
    pub traced: bool,
}

/// A run that has been made and judged. Its files last until the next.
#[derive(Debug)]
pub struct Judged {
    pub run: Run,
    pub history: History,
    pub execution: Execution,
}

pub struct Runner<'a> {
    pub stage: &'a Stage<'a>,
    settings: &'a Schedules,
    judge: &'a dyn Judge,
    /// The errors that a traced run has shown.
    traced: BTreeSet<Cause>,
    /// How many runs have used up their steps in a livelock.
    livelocks: usize,
}

impl<'a> Runner<'a> {
    pub fn new(stage: &'a Stage<'a>, settings: &'a Schedules, judge: &'a dyn Judge) -> Self {
        Self { stage, settings, judge, traced: BTreeSet::new(), livelocks: 0 }
    }

    /// Runs a numbered schedule. `before` is the history of its base schedule, if it has one.
    pub fn run_schedule(
        &mut self,
        case: &Case,
        schedule: Schedule,
        before: Option<&History>,
    ) -> Result<Judged, Error> {
        let plan = &schedule.plan(self.settings, before);
        let attempt = Attempt { case, schedule, plan, traced: false };
        let judged = self.run(attempt)?;
        // A judge can point at the line to change only in a traced run, which costs more.
        let known = self.traced.len();
        if !case.is_hidden {
            self.traced.extend(judged.run.outcomes.errors().map(|error| error.cause()));
        }
        if self.traced.len() == known {
            Ok(judged)
        } else {
            self.run(Attempt { traced: true, ..attempt })
        }
    }

    /// The same, but traced whatever it shows.
    pub fn run_traced(
        &mut self,
        case: &Case,
        schedule: Schedule,
        before: Option<&History>,
    ) -> Result<Judged, Error> {
        let plan = &schedule.plan(self.settings, before);
        self.run(Attempt { case, schedule, plan, traced: true })
    }

    pub fn run(&mut self, attempt: Attempt<'_>) -> Result<Judged, Error> {
        let length = &attempt.case.input.length;
        let mut execution = self.execute(attempt, length.bytes)?;
        if execution.stop == Stop::PlaysOn {
            let mut written = Written::default();
            written.update(files_under(&execution.output), &length.turn_words);
            written.count_turns(&execution.stdout, &length.turn_words);
            if written.turns < length.wordy_below {
                execution = self.execute(attempt, WORDY_BYTES.max(length.bytes))?;
            }
        }
        let mut run = attempt.case.judged_by(self.judge, &execution)?;
        let history = execution.threading.take().expect("the run was scheduled").history;
        run.origin = Origin::Scheduled(attempt.schedule.0);
        let conditions = [
            (RareCondition::LongPause, history.outlasted_sleeps),
            (RareCondition::SpuriousWakeUp, history.had(DelayKind::SpuriousWakeUp)),
            (RareCondition::NotifyOutOfOrder, history.had(DelayKind::PassOver)),
            (RareCondition::Stall(self.settings.stall_ms), history.stalled),
        ];
        run.rare.extend(conditions.into_iter().filter_map(|(it, held)| held.then_some(it)));
        Ok(Judged { run, history, execution })
    }

    fn execute(
        &mut self,
        Attempt { case, schedule, plan, traced }: Attempt<'_>,
        max_output: u64,
    ) -> Result<Execution, Error> {
        let (stage, max_steps) = (self.stage, case.input.length.sample_steps);
        let seed = schedule.seed(case.salt.iter().copied());
        let direction = Direction { seed, plan, traced, max_output, max_steps };
        let is_brief = self.livelocks >= PROVING_LIVELOCKS
            && max_steps.is_none()
            && !self.stage.proves_each_hang;
        let first =
            Direction { max_steps: max_steps.or(is_brief.then_some(BRIEF_STEPS)), ..direction };
        let (mut history, mut dir) = stage.run(&case.input, first)?;
        if is_brief && history.ending == Ending::Overrun {
            (history, dir) = stage.run(&case.input, direction)?;
        }
        self.livelocks += usize::from(history.ending == Ending::Livelock);
        self.name_threads(&mut history);
        Ok(account::execution(stage, history, &dir)?)
    }

    /// Gives each thread whose lines tell of only one role the name of that role.
    fn name_threads(&self, history: &mut History) {
        let lines = history.lines.iter().filter(|line| line.thread > 0);
        let lines: Vec<&Line> = lines.take(LINES_A_THREAD * history.threads.len()).collect();
        let told = self.judge.roles(&Vec::from_iter(lines.iter().map(|it| it.text.as_str())));
        let mut roles: BTreeMap<usize, BTreeSet<String>> = BTreeMap::new();
        for (line, role) in lines.iter().zip(told) {
            roles.entry(line.thread).or_default().extend(role);
        }
        for (thread, roles) in roles.into_iter().filter(|(_, roles)| roles.len() == 1) {
            if let Some(thread) = history.threads.get_mut(thread) {
                thread.role = roles.into_iter().next();
            }
        }
    }
}
