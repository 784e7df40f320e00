//! The systematic search, which has each [`trace`] of a program run once.
//!
//! For each race in a trace there is a *reversal*: all the steps that do not follow from the
//! earlier one, and then the later. Once every reversal is part of some trace that has been run,
//! there is no other trace. For take any other, and the known trace that shares the most with it.
//! Some step could come next in the other, and in the known one it races with a step that they do
//! not share. Reversing such races, one after another, gives a known trace that shares more.
//!
//! This is dynamic partial-order reduction, with the known traces in place of sleep sets. It holds
//! in whatever order they are run, so that is left to the [`walk`] and to [`cycles`].

mod cycles;
mod end_state;
mod footprint;
mod known;
mod trace;
mod walk;

#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use foldhash::HashSet;
use serde::Serialize;

pub use self::end_state::EndState;
use self::known::{Known, Move, State};
use self::trace::Trace;
use self::walk::Walk;
use super::History;
use super::event::Op;

/// The walk may follow this many moves for each run, which costs about as much as the run.
const MOVES_A_RUN: usize = 2_000;

/// The output whose order can change a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    All,
    /// Files, which the program may read again, but not the console.
    Files,
    /// The search then passes over orders that could differ, and claims nothing.
    None,
}

/// What a search has shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// Whether every order that can differ was run.
    pub complete: bool,
    pub executions: usize,
    /// If not, every order with up to this many preemptions was run.
    pub preemptions: Option<u32>,
    /// How many executions it took to show that.
    #[serde(skip)]
    pub bounded: usize,
    /// Whether something besides the order decided some run, or one could not be followed to its end.
    #[serde(skip)]
    pub is_blurred: bool,
    /// Whether some wait could have ended unasked, which the search does not try.
    #[serde(skip)]
    pub has_waits: bool,
}

/// Why a run was asked for.
#[derive(Clone, Copy, Debug)]
enum Aim {
    Walk(Move),
    Reversal(Move),
    Other,
}

/// Gives the prefix of each run in turn, and is told its history. The budget only says when to
/// stop, so a run's number stands for the same run under any.
#[derive(Debug)]
pub struct Search {
    output: Output,
    /// In events.
    budget: usize,
    known: Known,
    walk: Walk,
    /// The reversals that may not have been run. The first for each pair of sites is a likelier fault.
    reversals: Vec<Move>,
    novel: VecDeque<Move>,
    seen: HashSet<u64>,
    pairs: HashSet<(u16, u16)>,
    cycles: Vec<Vec<u8>>,
    aim: Aim,
    coverage: Coverage,
}

impl Search {
    pub fn new(output: Output, budget: usize) -> Self {
        Self {
            output,
            budget,
            known: Known::default(),
            walk: Walk::new(),
            reversals: Vec::new(),
            novel: VecDeque::new(),
            seen: HashSet::default(),
            pairs: HashSet::default(),
            cycles: Vec::new(),
            aim: Aim::Other,
            coverage: Coverage { is_blurred: output == Output::None, ..Coverage::default() },
        }
    }

    /// Spends no more than this from now on.
    pub fn limit(&mut self, budget: usize) {
        self.budget = self.budget.min(budget);
    }

    pub fn coverage(&self) -> Coverage {
        let it = self.coverage;
        let complete = it.complete && !it.is_blurred;
        Coverage { complete, preemptions: it.preemptions.filter(|_| !complete), ..it }
    }

    /// The next run's prefix, unless there is nothing left to try or nothing left to spend.
    pub fn next_prefix(&mut self) -> Option<Vec<u8>> {
        let runs = self.coverage.executions;
        if runs == 0 {
            return (self.budget > 0).then(Vec::new);
        }
        let is_new = |it: &Move| self.known.after(*it).is_none();
        while self.reversals.pop_if(|it| !is_new(it)).is_some() {}
        while self.novel.pop_front_if(|it| !is_new(it)).is_some() {}
        self.coverage.complete = self.reversals.is_empty();
        if self.coverage.complete {
            return None;
        }
        let walked = self.walk.advance(&self.known);
        if self.walk.exhausted() > self.coverage.preemptions && !self.coverage.is_blurred {
            (self.coverage.preemptions, self.coverage.bounded) = (self.walk.exhausted(), runs);
        }
        if self.budget == 0 {
            return None;
        }
        // Predictions take every other turn, so that neither they nor the walk can starve the other.
        let predicts = runs % 2 == 1 || walked.is_none();
        if let Some(prefix) = self.cycles.pop_if(|_| predicts) {
            self.aim = Aim::Other;
            return Some(prefix);
        }
        let reversal = match (self.novel.pop_front_if(|_| predicts), walked) {
            (Some(novel), _) => novel,
            (None, Some((next, prefix))) => {
                self.aim = Aim::Walk(next);
                return Some(prefix);
            }
            (None, None) => self.reversals.pop()?,
        };
        self.aim = Aim::Reversal(reversal);
        let mut prefix = self.known.traces[reversal.from.trace].order(&reversal.from.counts);
        prefix.push(reversal.thread as u8);
        Some(prefix)
    }

    /// Takes in the history of the run that was last asked for.
    pub fn learn(&mut self, history: &History) {
        self.budget = self.budget.saturating_sub(history.cost());
        self.walk.allowance += MOVES_A_RUN;
        let (trace, races) = Trace::of(history, self.output);
        self.coverage.executions += 1;
        self.coverage.is_blurred |= !trace.is_whole;
        self.coverage.has_waits |= history.events.iter().any(|it| it.op == Op::Choose);
        let number = self.known.add(trace);
        let (trace, pairs) = (&self.known.traces[number], self.pairs.len());
        // From the end, since that is where a run's rarest code is.
        for race in races.into_iter().rev() {
            let Some(counts) = trace.reverse(race) else { continue };
            let reversal = Move { from: State { trace: number, counts }, thread: race.thread };
            if self.seen.insert(trace.key(&counts, race.thread)) {
                self.reversals.push(reversal);
                let later = trace.step(race.thread, race.index).map_or(0, |it| it.site);
                if self.pairs.insert((trace.steps[race.first].site, later)) {
                    self.novel.push_back(reversal);
                }
            }
        }
        if self.pairs.len() > pairs && self.cycles.is_empty() {
            self.cycles = cycles::prefixes(history, trace);
        }
        if let Aim::Walk(wanted) | Aim::Reversal(wanted) = self.aim
            && self.known.after(wanted).is_none()
        {
            self.coverage.is_blurred = true;
            if matches!(self.aim, Aim::Walk(_)) {
                self.walk.skip();
            }
        }
    }
}
