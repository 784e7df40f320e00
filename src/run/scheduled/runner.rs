//! Making and judging run after run of one program.

use std::collections::{BTreeMap, BTreeSet};

use super::account;
use super::stage::{Direction, Stage};
use crate::finding::{Origin, RareCondition, Run};
use crate::run::case::{Case, Judge};
use crate::run::execution::{Execution, Stop};
use crate::run::tail::Written;
use crate::run::threading::Threading;
use crate::schedule::{
    DelayKind, Error, History, Line, Plan, Rule, Schedule, Schedules, Target, Window,
};
use crate::util::disk::files_under;

/// How many lines of each thread are read to find its name.
const LINES_A_THREAD: usize = 60;
/// The room that a program gets if it may only be wordy.
const WORDY_BYTES: u64 = 8 << 20;
/// Once this many runs have used up their steps in one way, a run that is going the same way after
/// [`BRIEF_STEPS`] is taken to be the same again.
const PROVING_RUNS: usize = 2;
const BRIEF_STEPS: u64 = 100_000;
const SPENT: [Stop; 2] = [Stop::Spins, Stop::OutOfTime];

/// A run that has been made and judged. Its files last until the next.
#[derive(Debug)]
pub struct Tried {
    pub plan: Plan,
    pub run: Run,
    pub history: History,
    pub execution: Execution,
}

impl AsRef<History> for Tried {
    fn as_ref(&self) -> &History {
        &self.history
    }
}

/// The program on one case, as the engine runs it. Its runs are put down to one numbered schedule.
pub struct OnCase<'r, 'a> {
    pub runner: &'r mut Runner<'a>,
    pub case: &'r Case,
    pub schedule: Schedule,
}

impl OnCase<'_, '_> {
    pub fn seed(&self) -> u64 {
        self.schedule.seed(self.case.salt.iter().copied())
    }
}

impl Target for OnCase<'_, '_> {
    type Run = Tried;
    type Error = Error;

    fn run(&mut self, plan: &Plan) -> Result<Tried, Error> {
        let mut judged = self.runner.run(self.case, plan)?;
        judged.run.origin = Origin::Scheduled(self.schedule.0);
        Ok(judged)
    }
}

pub struct Runner<'a> {
    pub stage: &'a Stage<'a>,
    pub settings: &'a Schedules,
    pub judge: &'a dyn Judge,
    /// How each run stopped that used up its steps.
    spent: Vec<Stop>,
}

impl<'a> Runner<'a> {
    pub fn new(stage: &'a Stage<'a>, settings: &'a Schedules, judge: &'a dyn Judge) -> Self {
        Self { stage, settings, judge, spent: Vec::new() }
    }

    /// Runs a seeded or an aimed schedule by its rule.
    pub fn obey(&mut self, case: &Case, schedule: Schedule, rule: Rule) -> Result<Tried, Error> {
        let mut target = OnCase { runner: self, case, schedule };
        target.run(&Plan::new(target.seed(), rule))
    }

    /// The rule that aims at a window of the `first` schedule's history.
    pub fn aim(&self, first: &History, window: Window) -> Rule {
        window.rule(first, self.settings.stall_ms.max(1).into())
    }

    fn run(&mut self, case: &Case, plan: &Plan) -> Result<Tried, Error> {
        let length = &case.input.length;
        let mut execution = self.execute(case, plan, length.bytes)?;
        if execution.stop == Stop::PlaysOn {
            let mut written = Written::default();
            written.update(files_under(&execution.output), &length.milestone_words);
            written.count_milestones(&execution.stdout, &length.milestone_words);
            if written.milestones < length.wordy_below {
                execution = self.execute(case, plan, WORDY_BYTES.max(length.bytes))?;
            }
        }
        let mut run = case.judged_by(self.judge, &execution)?;
        let Threading { history, analysis, .. } =
            execution.threading.take().expect("the run was scheduled");
        let conditions = [
            (RareCondition::LongPause, analysis.outlasted_sleep),
            (RareCondition::SpuriousWakeUp, history.had(DelayKind::SpuriousWakeUp)),
            (RareCondition::NotifyOutOfOrder, history.had(DelayKind::PassOver)),
            (RareCondition::Stall(self.settings.stall_ms), analysis.stalled),
        ];
        run.rare.extend(conditions.into_iter().filter_map(|(it, held)| held.then_some(it)));
        Ok(Tried { plan: plan.clone(), run, history, execution })
    }

    fn execute(&mut self, case: &Case, plan: &Plan, max_output: u64) -> Result<Execution, Error> {
        let (stage, max_steps) = (self.stage, case.input.length.sample_steps);
        let is_proved = |stop| self.spent.iter().filter(|&&it| it == stop).count() >= PROVING_RUNS;
        let is_brief =
            SPENT.into_iter().any(is_proved) && max_steps.is_none() && !self.stage.proves_each_hang;
        let execute = |max_steps| -> Result<Execution, Error> {
            let (mut history, dir) =
                stage.run(&case.input, Direction { plan, max_output, max_steps })?;
            self.name_threads(&mut history);
            Ok(account::execution(stage, history, &dir)?)
        };
        let mut execution = execute(max_steps.or(is_brief.then_some(BRIEF_STEPS)))?;
        if is_brief && SPENT.contains(&execution.stop) && !is_proved(execution.stop) {
            execution = execute(max_steps)?;
        }
        self.spent.extend(SPENT.into_iter().filter(|&it| it == execution.stop));
        Ok(execution)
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
