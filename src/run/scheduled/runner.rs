//! One student's program in one JVM, making and judging run after run.

use std::path::Path;
use std::{fs, io};

use super::account;
use super::concurrency::Diagnosis;
use super::turns::{Pace, Turns};
use crate::disk::files_under;
use crate::jvm::{Error, RunRequest, Schedulable, Session};
use crate::result::{RareCondition, Run};
use crate::run::case::{Case, Judge, Judgement};
use crate::run::execution::{Execution, Stop};
use crate::run::program::Program;
use crate::run::tail::Written;
use crate::run::work_dir::WorkDir;
use crate::sandbox::{self, Scratch};
use crate::schedule::{DelayKind, History, Plan, Schedule, Schedules};

/// The room that a program gets if it may only be wordy.
const WORDY_BYTES: u64 = 8 << 20;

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
    pub program: &'a Program,
    pub schedulable: &'a Schedulable<'a>,
    settings: &'a Schedules,
    judge: &'a dyn Judge,
    /// Whether its actors can only move in step, once a run has given cause to find out.
    is_lock_step: Option<bool>,
    /// Started for the first run. It comes before `root` so that it is stopped first.
    session: Option<Session<'a>>,
    root: Scratch,
}

impl<'a> Runner<'a> {
    pub fn new(
        program: &'a Program,
        schedulable: &'a Schedulable<'a>,
        settings: &'a Schedules,
        judge: &'a dyn Judge,
    ) -> io::Result<Self> {
        let root = Scratch::new()?;
        Ok(Self { program, schedulable, settings, judge, is_lock_step: None, session: None, root })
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
            program: self.program,
            sites: &self.schedulable.sites,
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
        attempt: Attempt<'_>,
        max_output: u64,
    ) -> Result<(History, Execution, Pace), Error> {
        let (root, program) = (self.root.path(), self.program);
        clear(root, self.session.as_ref().map(Session::folder))?;
        let mut dir = WorkDir::new(root, program, &attempt.case.input)?;
        // Out of its slot, a session that fails is dropped and not used again.
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                let (limits, readable) = (program.limits(), program.launch.readable());
                Session::start(self.schedulable, root, &dir.folder, limits, readable)?
            }
        };
        session.hand_over(root)?;
        let input = &attempt.case.input;
        let request = RunRequest {
            arguments: &dir.arguments.clone(),
            seed: attempt.schedule.seed(attempt.case.salt.iter().copied()),
            plan: attempt.plan,
            traced: attempt.traced,
            max_output,
            max_steps: input.length.sample_steps,
            is_a_test: input.is_a_test,
            ends_input: input.ends,
        };
        let history = session.run(request, |prompt| dir.answer(prompt));
        sandbox::check_room()?;
        let mut history = history?;
        self.session = Some(session);
        let turns = Turns::of(&history, self.judge);
        turns.name_threads(&mut history);
        let execution = account::execution(program, &self.schedulable.sites, &mut history, &dir)?;
        Ok((history, execution, turns.pace()))
    }
}

/// Empties `folder`. A JVM cannot change its working folder, so that one is only emptied in turn.
fn clear(folder: &Path, working: Option<&Path>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match (entry.path(), entry.file_type()?.is_dir()) {
            (path, false) => fs::remove_file(path)?,
            (path, true) if Some(path.as_path()) == working => clear(&path, None)?,
            (path, true) => fs::remove_dir_all(path)?,
        }
    }
    Ok(())
}
