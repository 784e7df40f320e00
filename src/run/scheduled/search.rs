//! Making the runs that the systematic search asks for.

use serde::Serialize;

use super::counterexample::step;
use super::runner::{OnCase, Runner, Tried};
use crate::finding::Step;
use crate::run::case::Case;
use crate::schedule::{EndState, Error, Plan, Rule, Search, Series, Target};

/// One of two orders that end differently.
#[derive(Debug, Serialize)]
pub struct Order {
    pub schedule: u64,
    /// Such as ``"leaves `last` with 2"``.
    pub ending: String,
    pub steps: Vec<Step>,
}

/// Looks among a search's runs for one that ends unlike the first.
#[derive(Default)]
pub struct Orders {
    first: Option<(u64, EndState)>,
    pub found: Vec<Order>,
}

/// Makes the search's next run, if it wants another.
pub fn next_run(
    runner: &mut Runner<'_>,
    case: &Case,
    search: &mut Search,
) -> Result<Option<Tried>, Error> {
    let schedule = Series::Searched(search.coverage().executions).into();
    let Some(prefix) = search.next_prefix() else { return Ok(None) };
    let mut target = OnCase { runner, case, schedule };
    let plan = Plan { prefix: Some(prefix), seed: target.seed(), rule: Rule::PLAIN };
    let tried = target.run(&plan)?;
    search.learn(&tried.history);
    Ok(Some(tried))
}

impl Orders {
    pub fn offer(&mut self, runner: &Runner<'_>, Tried { run, history, execution, .. }: &Tried) {
        let state = || EndState::of(history, runner.stage.sites(), &execution.stdout);
        let Some(this) = run.schedule().zip(self.found.is_empty().then(state).flatten()) else {
            return;
        };
        let Some(first) = &self.first else { return self.first = Some(this) };
        let order = |(schedule, state): &(u64, EndState), other: &(u64, EndState)| {
            let (ending, steps) = state.unlike(&other.1)?;
            let steps = steps.iter().map(|it| step(runner.stage.program, it.clone())).collect();
            Some(Order { schedule: *schedule, ending, steps })
        };
        self.found.extend(order(first, &this).into_iter().chain(order(&this, first)));
    }
}
