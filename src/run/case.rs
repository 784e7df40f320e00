//! What a game asks the back ends to run, and what it makes of the result.

use std::io;

use super::execution::Execution;
use super::work_dir::Input;
use crate::result::Run;

/// One input on which every back end runs the program, such as a deck.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Input,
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
}
