//! Making and judging run after run of one program.

use std::collections::{BTreeMap, BTreeSet};

use super::account;
use super::allowance::Allowance;
use super::stage::{Direction, Stage};
use crate::finding::{Origin, RareCondition, Run};
use crate::run::case::{Case, Judge};
use crate::run::execution::{Execution, Stop};
use crate::run::tail::Written;
use crate::run::threading::Threading;
use crate::schedule::{
    AppliedDelay, DelayKind, Error, History, Line, Plan, Race, Rule, Schedule, Schedules, Target,
    Window,
};
use crate::util::disk::files_under;

/// How many lines of each thread are read to find its name.
const LINES_A_THREAD: usize = 60;
/// The room that a program gets if it may only be wordy.
const WORDY_BYTES: u64 = 8 << 20;

/// A run that has been made and judged. Its files last until the next.
#[derive(Debug)]
pub struct Tried {
    pub plan: Plan,
    pub run: Run,
    pub history: History,
    pub races: Vec<Race>,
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
    /// Without one, every run may take all the steps that there are.
    pub allowance: Option<Allowance>,
}

impl<'a> Runner<'a> {
    pub fn new(stage: &'a Stage<'a>, settings: &'a Schedules, judge: &'a dyn Judge) -> Self {
        Self { stage, settings, judge, allowance: None }
    }

    /// Runs a seeded or an aimed schedule by its rule.
    pub fn obey(&mut self, case: &Case, schedule: Schedule, rule: Rule) -> Result<Tried, Error> {
        let mut target = OnCase { runner: self, case, schedule };
        target.run(&Plan::new(target.seed(), rule))
    }

    /// The rule that aims at a window of a run which made these `delays`.
    pub fn aim(&self, delays: &[AppliedDelay], window: Window) -> Rule {
        window.rule(delays, self.settings.stall_ms.max(1).into())
    }

    fn run(&mut self, case: &Case, plan: &Plan) -> Result<Tried, Error> {
        let (mut allowance, sample) = (self.allowance.take(), case.input.length.sample_steps);
        let tried = match allowance.as_mut().filter(|_| sample.is_none()) {
            Some(allowance) => allowance.run(|steps| self.run_for(case, plan, steps)),
            None => self.run_for(case, plan, sample),
        };
        self.allowance = allowance;
        tried
    }

    fn run_for(&self, case: &Case, plan: &Plan, max_steps: Option<u64>) -> Result<Tried, Error> {
        let execute = |max_output| -> Result<Execution, Error> {
            let (mut history, dir) =
                self.stage.run(&case.input, Direction { plan, max_output, max_steps })?;
            self.name_threads(&mut history);
            Ok(account::execution(self.stage, history, &dir)?)
        };
        let length = &case.input.length;
        let mut execution = execute(length.bytes)?;
        if execution.stop == Stop::PlaysOn {
            let mut written = Written::default();
            written.update(files_under(&execution.output), &length.milestone_words);
            written.count_milestones(&execution.stdout, &length.milestone_words);
            if written.milestones < length.wordy_below {
                drop(execution);
                execution = execute(WORDY_BYTES.max(length.bytes))?;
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
        Ok(Tried { plan: plan.clone(), run, history, races: analysis.races, execution })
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
