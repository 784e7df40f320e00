//! How much one program's runs may cost. It is counted in events and never in seconds, so a
//! program gets the same runs on any machine.

use super::runner::Tried;
use crate::run::execution::Stop;
use crate::schedule::{Output, Schedules};

/// What the search of a case may spend for each seeded schedule that is asked for.
const SEARCH_EVENTS: usize = 12_000;
/// The same for the seeded schedules of all cases. A usual program needs a quarter of it.
const SEEDED_EVENTS: usize = 400_000;
/// A run that has to be stopped costs as much as a hundred others, and so does one that takes its
/// process with it. A program may have this many of each.
pub const MAX_COSTLY_RUNS: usize = 3;

#[derive(Debug)]
pub struct Budget {
    left: usize,
    /// How many runs had to be stopped.
    stopped: usize,
}

impl Budget {
    pub fn new(settings: &Schedules) -> Self {
        Self { left: (settings.count as usize).saturating_mul(SEEDED_EVENTS), stopped: 0 }
    }

    /// A search that can prove nothing gets less.
    pub fn of_a_search(output: Output, schedules: u32) -> usize {
        schedules as usize * SEARCH_EVENTS / if output == Output::None { 8 } else { 1 }
    }

    /// Costly runs are counted apart, or a few of them would leave nothing for the short cases.
    pub fn spend(&mut self, tried: &Tried) {
        let is_counted = !tried.execution.stop.is_costly();
        self.left =
            self.left.saturating_sub(if is_counted { tried.history.events.len() } else { 0 });
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    pub fn allows_a_search(&self) -> bool {
        self.stopped < MAX_COSTLY_RUNS
    }

    /// Notes how a run stopped, and says whether its case may have another.
    pub fn allows_another(&mut self, stop: Stop) -> bool {
        self.stopped += usize::from(stop.is_costly());
        !stop.is_costly() || self.stopped < MAX_COSTLY_RUNS
    }
}
