//! The back end that runs a program on real threads.
//!
//! This file shares the machine between runs, and makes sure of a time-out before it can cost a
//! mark. `process` makes one run, `watchdog` tells early that it will never end, and `stacks` reads
//! what the program says of its threads.

mod process;
mod stacks;
mod watchdog;

use std::sync::{PoisonError, RwLock, mpsc};
use std::{io, panic, thread};

use super::case::{Case, Judge};
use super::execution::{Execution, Stop};
use super::program::Program;
use super::work_dir::Input;
use crate::finding::{Origin, Run};
use crate::sandbox::End;
use watchdog::Budget;

/// The most runs of one program that may be asleep at once.
const MAX_AT_ONCE: usize = 16;

/// The processors. Each run holds them shared while it is awake, and one that is repeated alone
/// holds them all.
#[derive(Debug, Default)]
pub struct Machine {
    processors: RwLock<()>,
    /// The bytes that one program's runs may have between them, if there is a limit.
    pub memory: Option<u64>,
}

/// How long a program that mostly sleeps is waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// As long as the assignment allows.
    Full,
    /// A few seconds, which is enough to see whether it starts.
    Brief,
}

/// Runs one program.
#[derive(Clone, Copy, Debug)]
pub struct Native<'a> {
    pub program: &'a Program,
    pub machine: &'a Machine,
    /// Whether each hang must be proved, as where each case has its own share of the marks.
    pub proves_each_hang: bool,
}

impl Native<'_> {
    /// Runs each case this many times, for marks. A run that has to be stopped is its case's last,
    /// since each such takes long.
    pub fn examine(&self, cases: &[Case], judge: &dyn Judge, times: usize) -> io::Result<Vec<Run>> {
        let (mut runs, mut left) = (Vec::new(), Vec::from_iter(cases));
        for _ in 0..times {
            let inputs: Vec<&Input> = left.iter().map(|case| &case.input).collect();
            let mut executions = self.run_all(&inputs, Patience::Full)?;
            self.confirm(&inputs, &mut executions, Patience::Full, |_| true)?;
            for (case, execution) in std::mem::take(&mut left).into_iter().zip(&executions) {
                runs.push(case.judged_by(judge, execution)?);
                let has_ended =
                    matches!(execution.stop, Stop::Ended(End::Exited(_) | End::Signalled(_)));
                left.extend(has_ended.then_some(case));
            }
        }
        Ok(runs)
    }

    /// Judges a brief `execution` of `case` that only checks the scheduled runs. A time-out that
    /// `could_dispute` them is first made sure of.
    pub fn cross_check(
        &self,
        (case, execution): (&Case, Execution),
        judge: &dyn Judge,
        could_dispute: bool,
    ) -> io::Result<Run> {
        let mut executions = [execution];
        self.confirm(&[&case.input], &mut executions, Patience::Brief, |_| could_dispute)?;
        Ok(Run { origin: Origin::CrossCheck, ..case.judged_by(judge, &executions[0])? })
    }

    /// Whether a native run may go on beside the program's scheduled ones.
    pub fn has_room_for_two(&self) -> bool {
        self.at_once() > 1
    }

    fn at_once(&self) -> usize {
        let fit = self.machine.memory.map(|all| (all / self.program.launch.memory) as usize);
        fit.unwrap_or(MAX_AT_ONCE).clamp(1, MAX_AT_ONCE)
    }

    /// One run, beside other students' programs.
    pub fn run(&self, input: &Input, patience: Patience) -> io::Result<Execution> {
        self.run_holding(self.share(), input, patience, 1)
    }

    /// A run on each input. The next starts when the last ends or idles, so a program that sleeps
    /// on every turn takes as long as its longest run, and not as long as all of them.
    pub fn run_all(&self, inputs: &[&Input], patience: Patience) -> io::Result<Vec<Execution>> {
        let mut all = Vec::new();
        for batch in inputs.chunks(self.at_once()) {
            all.extend(thread::scope(|scope| {
                let start = |&input| {
                    let (awake, idled) = mpsc::channel::<()>();
                    let run = scope
                        .spawn(move || self.run_holding((self.share(), awake), input, patience, 1));
                    // Nothing is sent: this returns when the run lets go of what it holds.
                    let _ = idled.recv();
                    run
                };
                let runs: Vec<_> = batch.iter().map(start).collect();
                let ended = runs.into_iter().map(thread::ScopedJoinHandle::join);
                let ended = ended.map(|run| run.unwrap_or_else(|it| panic::resume_unwind(it)));
                ended.collect::<io::Result<Vec<_>>>()
            })?);
        }
        Ok(all)
    }

    /// Repeats each run that timed out and `would_cost` a mark, alone and with the whole budget.
    /// Once a hang is proved the mark is lost, and further ones may stand as they are.
    pub fn confirm(
        &self,
        inputs: &[&Input],
        executions: &mut [Execution],
        patience: Patience,
        would_cost: impl Fn(&Execution) -> bool,
    ) -> io::Result<()> {
        let is_in_doubt = |it: &Execution| {
            let is_native = it.threading.is_none();
            is_native && it.stop.is_a_time_out() && it.crashes.is_empty() && would_cost(it)
        };
        for (input, execution) in inputs.iter().zip(executions).filter(|(_, it)| is_in_doubt(it)) {
            let alone = self.machine.processors.write().unwrap_or_else(PoisonError::into_inner);
            *execution = self.run_holding(alone, input, patience, Budget::FULL_SCALE)?;
            if execution.stop.is_a_time_out() && !self.proves_each_hang {
                break;
            }
        }
        Ok(())
    }

    fn share(&self) -> impl Sized {
        self.machine.processors.read().unwrap_or_else(PoisonError::into_inner)
    }
}
