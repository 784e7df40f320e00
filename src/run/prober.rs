//! Short runs that find out how a program takes its input.

use std::io;

use itertools::Itertools;

use super::execution::Execution;
use super::native::{Native, Patience};
use super::scheduled::{Scheduler, Stage};
use super::work_dir::Input;
use crate::schedule::{Plan, Rule};

/// Makes each run under the scheduler if it can, where it costs little and never waits for a
/// sleep. If that run is not enough for the caller, it is made again on real threads.
#[derive(Clone, Copy, Debug)]
pub struct Prober<'a> {
    pub native: Native<'a>,
    pub stage: Option<&'a Stage<'a>>,
    /// For a game that chooses its cases as it goes.
    pub scheduler: &'a Scheduler<'a>,
}

impl<'a> Prober<'a> {
    pub fn run(
        &self,
        input: &Input,
        is_enough: impl Fn(&Execution) -> bool,
    ) -> io::Result<Execution> {
        Ok(self.run_all(&[input], is_enough)?.remove(0))
    }

    /// A run on each input, in their order.
    pub fn run_all(
        &self,
        inputs: &[&Input],
        is_enough: impl Fn(&Execution) -> bool,
    ) -> io::Result<Vec<Execution>> {
        let probe =
            |input| self.stage.map_or(Ok(None), |it| it.probe(input, &Plan::new(0, Rule::PLAIN)));
        let scheduled: Vec<_> =
            inputs.iter().map(|it| probe(it)).map_ok(|it| it.filter(&is_enough)).try_collect()?;
        let left = inputs.iter().zip(&scheduled).filter(|(_, it)| it.is_none());
        let left: Vec<&Input> = left.map(|(&input, _)| input).collect();
        if !left.is_empty() && !self.native.has_room_for_two() {
            self.stage.inspect(|it| it.rest());
        }
        let mut native = self.native.run_all(&left, Patience::Brief)?.into_iter();
        Ok(scheduled.into_iter().filter_map(|it| it.or_else(|| native.next())).collect())
    }

    /// Scheduled runs that between them hold each thread up for long, after one that holds none
    /// up. There are none if the program cannot be scheduled.
    pub fn held_up<'i>(
        &self,
        input: &'i Input,
    ) -> impl Iterator<Item = io::Result<Execution>> + use<'a, 'i> {
        let (stage, rules) = (self.stage, [Rule::PLAIN].into_iter().chain(Rule::long_pauses()));
        let plans = (0..).zip(rules).map(|(seed, rule)| Plan::new(seed, rule));
        plans.map_while(move |plan| stage?.probe(input, &plan).transpose())
    }
}
