//! Short runs that find out how a program takes its input.

use std::io;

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
        match self.scheduled(input)?.filter(is_enough) {
            Some(execution) => Ok(execution),
            None => self.on_real_threads().run(input, Patience::Brief),
        }
    }

    /// A run on each input, in their order.
    pub fn run_all(
        &self,
        inputs: &[&Input],
        is_enough: impl Fn(&Execution) -> bool,
    ) -> io::Result<Vec<Execution>> {
        let scheduled = inputs.iter().map(|input| Ok(self.scheduled(input)?.filter(&is_enough)));
        let scheduled = scheduled.collect::<io::Result<Vec<_>>>()?;
        let left = inputs.iter().zip(&scheduled).filter(|(_, it)| it.is_none());
        let left: Vec<&Input> = left.map(|(&input, _)| input).collect();
        let mut native = match left.is_empty() {
            true => Vec::new().into_iter(),
            false => self.on_real_threads().run_all(&left, Patience::Brief)?.into_iter(),
        };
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

    fn scheduled(&self, input: &Input) -> io::Result<Option<Execution>> {
        self.stage.map_or(Ok(None), |stage| stage.probe(input, &Plan::new(0, Rule::PLAIN)))
    }

    fn on_real_threads(&self) -> Native<'a> {
        if let Some(stage) = self.stage.filter(|_| !self.native.has_room_for_two()) {
            stage.rest();
        }
        self.native
    }
}
