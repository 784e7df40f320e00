//! Making and judging run after run of one program.

use super::account;
use super::concurrency::Diagnosis;
use super::stage::{BRIEF_STEPS, Direction, Stage};
use super::turns::{Pace, Turns};
use crate::finding::{RareCondition, Run};
use crate::jvm::Error;
use crate::run::case::{Case, Judge, Judgement};
use crate::run::execution::{Execution, Stop};
use crate::run::tail::Written;
use crate::schedule::{DelayKind, Ending, History, Plan, Schedule, Schedules};
use crate::util::disk::files_under;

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
    /// Whether its actors can only move in step, once a run has given cause to find out.
    is_lock_step: Option<bool>,
    /// How many runs have used up their steps in a livelock.
    livelocks: usize,
}

impl<'a> Runner<'a> {
    pub fn new(stage: &'a Stage<'a>, settings: &'a Schedules, judge: &'a dyn Judge) -> Self {
        Self { stage, settings, judge, is_lock_step: None, livelocks: 0 }
    }

    /// Runs a numbered schedule. `before` is the history of its base schedule, if it has one.
    pub fn run_schedule(
        &mut self,
        case: &Case,
        schedule: Schedule,
        before: Option<&History>,
    ) -> Result<Judged, Error> {
        let plan = &schedule.plan(self.settings, before);
        self.run(Attempt { case, schedule, plan, traced: false })
    }

    pub fn run(&mut self, attempt: Attempt<'_>) -> Result<Judged, Error> {
        let length = &attempt.case.input.length;
        let (mut history, mut execution, mut pace) = self.execute(attempt, length.bytes)?;
        if pace == Pace::Free {
            self.is_lock_step.get_or_insert(false);
        } else if pace == Pace::InStep && self.is_lock_step.is_none() {
            self.is_lock_step = Some(self.stays_in_step(attempt.case)?);
            // Those runs have replaced this one's files.
            return self.run(attempt);
        }
        if execution.stop == Stop::PlaysOn {
            let mut written = Written::default();
            written.update(files_under(&execution.output), &length.turn_words);
            written.count_turns(&execution.stdout, &length.turn_words);
            if written.turns < length.wordy_below {
                (history, execution, pace) =
                    self.execute(attempt, WORDY_BYTES.max(length.bytes))?;
            }
        }
        let Judgement { mut run, actors } = self.judge.judge(attempt.case, &execution)?;
        Diagnosis {
            program: self.stage.program,
            sites: self.stage.sites(),
            history: &history,
            judge: self.judge,
            actors,
            is_lock_step: pace == Pace::InStep && self.is_lock_step == Some(true),
        }
        .add_to(&mut run.verdict);
        run.schedule = Some(attempt.schedule.0);
        let conditions = [
            (RareCondition::LongPause, history.outlasted_sleeps),
            (RareCondition::SpuriousWakeUp, history.had(DelayKind::SpuriousWakeUp)),
            (RareCondition::NotifyOutOfOrder, history.had(DelayKind::PassOver)),
            (RareCondition::Stall(self.settings.stall_ms), history.stalled),
        ];
        run.rare.extend(conditions.into_iter().filter_map(|(it, held)| held.then_some(it)));
        Ok(Judged { run, history, execution })
    }

    /// Sleeps or a fair lock keep actors in step too, but not once one of them is held up for long.
    fn stays_in_step(&mut self, case: &Case) -> Result<bool, Error> {
        for (schedule, plan) in (1..).map(Schedule).zip(&Plan::long_pauses()) {
            let attempt = Attempt { case, schedule, plan, traced: false };
            if self.execute(attempt, case.input.length.bytes)?.2 == Pace::Free {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn execute(
        &mut self,
        Attempt { case, schedule, plan, traced }: Attempt<'_>,
        max_output: u64,
    ) -> Result<(History, Execution, Pace), Error> {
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
        let turns = Turns::of(&history, self.judge);
        turns.name_threads(&mut history);
        let execution = account::execution(stage.program, stage.sites(), &mut history, &dir)?;
        Ok((history, execution, turns.pace()))
    }
}
