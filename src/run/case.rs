//! What a game asks the back ends to run, and what it makes of the result.

use std::io;

use super::execution::Execution;
use super::work_dir::Input;
use crate::finding::{Check, Run, Severity};

/// One input on which every back end runs the program, such as a deck.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Input,
    /// Whether students are not shown its runs.
    pub is_hidden: bool,
    /// Numbers that stand for the input, so that each case tries other schedules.
    pub salt: Vec<u64>,
}

/// What a game makes of one execution.
#[derive(Debug)]
pub struct Judgement {
    pub run: Run,
    /// How many parties acted that should each be a thread of their own, such as players.
    pub actors: usize,
}

/// A game's verdict on executions, whichever back end they come from.
pub trait Judge {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Judgement>;

    /// For each line of output, the actor whose turn it tells, such as "player 2". Threads are
    /// named after them. A game with no turns gives nothing.
    fn turn_takers(&self, _lines: &[&str]) -> Vec<Option<String>> {
        Vec::new()
    }

    /// How grave a finding of `busy-wait` or `lock-step` is.
    fn severity(&self, _check: Check) -> Severity {
        Severity::Warning
    }
}
