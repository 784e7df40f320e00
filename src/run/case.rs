//! What a game asks the back ends to run, and what it makes of the result.

use std::io;

use super::execution::Execution;
use super::threading::Threading;
use super::work_dir::Input;
use crate::finding::{Cause, Check, Run, Severity};
use crate::schedule::{Output, Race};

/// One input on which every back end runs the program.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Input,
    /// Whether students are not shown its runs.
    pub is_hidden: bool,
    /// Numbers that stand for the input, so that each case tries other schedules.
    pub salt: Vec<u64>,
}

/// Our failure on a hidden case. Its details may quote the case, so only the staff are told them.
#[derive(Debug, thiserror::Error)]
#[error("cardring failed on a hidden case; the staff's report says why")]
pub struct HiddenFailure(pub String);

impl Case {
    /// An open case, whose schedules follow from its name.
    pub fn named(name: &str, input: Input) -> Self {
        let salt = name.bytes().map(u64::from).collect();
        Self { name: name.to_owned(), input, is_hidden: false, salt }
    }

    pub(super) fn judged_by(&self, judge: &dyn Judge, execution: &Execution) -> io::Result<Run> {
        judge.judge(self, execution).map_err(|error| match self.is_hidden {
            true => io::Error::other(HiddenFailure(error.to_string())),
            false => error,
        })
    }
}

/// States what executions show, whichever back end they come from.
pub trait Judge {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run>;

    /// The output whose order matters to it, or `None` if the case is not to be searched.
    fn searches(&self, _case: &Case) -> Option<Output> {
        Some(Output::Files)
    }

    /// Whether the cases all run the same code, so that a race may show on any of them.
    fn has_like_cases(&self) -> bool {
        false
    }

    /// For each line of output, whose work it tells of, if anyone's. Threads are named after them.
    fn roles(&self, _lines: &[&str]) -> Vec<Option<String>> {
        Vec::new()
    }

    /// How grave a finding of `busy-wait` is, or a data race that cannot change the result.
    fn severity(&self, _check: Check) -> Severity {
        Severity::Warning
    }

    /// Its own check for two threads that both pass a test and then set it, if it has one.
    fn check_of_ties(&self) -> Option<Check> {
        None
    }

    /// Whether a race like this one, once it has struck, can be why `check` fails.
    fn can_spoil(&self, _race: &Race, _check: Check) -> bool {
        true
    }

    /// The earlier fault that a data race follows from.
    fn cause_of_race(&self, _threading: &Threading, _race: &Race) -> Option<Cause> {
        None
    }
}
