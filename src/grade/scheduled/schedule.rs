//! What a schedule's number means. Reports quote the numbers, so this may not change lightly.

use crate::assignment::{Fixture, Schedules};
use crate::java::schedule::{Nudge, Outcome, Plan, Style};
use crate::random::Random;

/// A way of choosing where threads are held up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Strategy {
    Explore(Style),
    /// The schedule before, with a pause just before the last wait of the game.
    BeforeLastWait,
    /// The schedule before, with a pause just before a write that happens once.
    BeforeRareWrite,
}

/// Schedules take these in turn, from 1.
const CYCLE: [Strategy; 6] = [
    Strategy::Explore(Style::FirstVisit),
    Strategy::BeforeLastWait,
    Strategy::Explore(Style::Sync),
    Strategy::BeforeRareWrite,
    Strategy::Explore(Style::Gather),
    Strategy::Explore(Style::Jitter),
];

/// The harsh schedules come round at an interval of their own, so that each meets each strategy.
const HARSH_EVERY: u64 = 5;

/// One numbered schedule on one deck.
#[derive(Clone, Copy, Debug)]
pub struct Schedule<'a> {
    pub fixture: &'a Fixture,
    /// From 1.
    pub number: u64,
}

impl Schedule<'_> {
    fn strategy(self) -> Strategy {
        CYCLE[((self.number - 1) % CYCLE.len() as u64) as usize]
    }

    /// The schedule whose outcome this one builds on, if it builds on one.
    pub fn forerunner(self) -> Option<Self> {
        let follows_up = !matches!(self.strategy(), Strategy::Explore(_));
        follows_up.then(|| Self { number: self.number - 1, ..self })
    }

    /// It depends on the cards too, so that each deck tries other schedules.
    pub fn seed(self) -> u64 {
        let cards = self.fixture.deck.cards().iter();
        let number = self.forerunner().unwrap_or(self).number;
        cards.fold(number, |seed, card| Random::new(seed).next_u64() ^ card.0)
    }

    /// `before` is the outcome of the [`forerunner`](Self::forerunner), if there is one.
    pub fn plan(self, settings: &Schedules, before: Option<&Outcome>) -> Plan {
        let stall_millis =
            if self.number % HARSH_EVERY == 3 { settings.stall_ms.into() } else { 0 };
        let round = (self.number / CYCLE.len() as u64) as usize;
        let write =
            |run: &Outcome| run.leads.writes.get(round % run.leads.writes.len().max(1)).copied();
        let (style, lead) = match self.strategy() {
            Strategy::Explore(style) => (style, None),
            Strategy::BeforeLastWait => {
                (Style::Gather, before.and_then(|run| run.leads.wait.or_else(|| write(run))))
            }
            Strategy::BeforeRareWrite => (Style::FirstVisit, before.and_then(write)),
        };
        match lead.zip(before) {
            Some((lead, before)) => {
                let mut script = before.script();
                script.truncate(lead.after);
                script.push(Nudge { millis: lead.nudge.millis.max(stall_millis), ..lead.nudge });
                Plan::Script(script)
            }
            None => Plan::Explore {
                style,
                spurious_wake_ups: settings.spurious_wake_ups
                    && self.number.is_multiple_of(HARSH_EVERY),
                stall_millis,
            },
        }
    }
}
