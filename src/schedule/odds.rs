//! A seeded rule as a table, which any runtime can obey with no strategy of its own.

use std::ops::Range;

use super::{Action, DelayKind, Plan, Rule, Sites, Style};
use crate::util::random::Random;

/// Beyond this many, pauses cost time and find nothing new.
const MAX_PAUSES: u32 = 300;
/// Later wake-ups go in order, so that no waiter is passed over for ever.
const SHUFFLED_WAKES: u32 = 32;
/// Threads that are all held up for this long stay in their order, and others get by meanwhile.
const EQUAL: Range<u32> = 4096..4097;
/// More than any run has, in a number that every language can hold.
const ALL: u32 = 1 << 30;

#[derive(Debug)]
pub struct Odds {
    /// By site. It is empty if no pause is left to chance.
    pub chances: Vec<Chance>,
    pub timing: Timing,
    /// The most pauses in all, their kind, and how long others may sleep during one.
    pub pauses: u32,
    pub kind: DelayKind,
    pub millis: u32,
    /// In this many of a thread's visits to a site, a wake-up picks its waiter at random, and a wait
    /// ends unasked, the first time and half the rest, if it `wakes_spuriously`.
    pub shuffled_wakes: u32,
    pub wakes_spuriously: bool,
}

/// When a thread makes the pause that it has drawn at a site. The main thread draws none for later,
/// since the threads that it has yet to start are those that should get by.
#[derive(Clone, Copy, Debug)]
pub enum Timing {
    Before,
    /// At the next site that it visits.
    After,
    /// At the next where it holds no lock.
    Unlocked,
}

/// On `one_in` of each thread's first `visits` to a site, it is held up for some number of `steps`,
/// until there have been this many `pauses` there.
#[derive(Clone, Debug)]
pub struct Chance {
    pub one_in: u32,
    pub visits: u32,
    pub pauses: u32,
    pub steps: Range<u32>,
}

impl Odds {
    pub fn of(plan: &Plan, sites: &Sites) -> Self {
        let (style, millis, is_long, wakes_spuriously) = match plan.rule {
            Rule::Explore { style, stall_millis, outlasts_sleeps, spurious_wake_ups } => {
                (Some(style), stall_millis, outlasts_sleeps, spurious_wake_ups)
            }
            Rule::Script(_) => (None, 0, false, false),
        };
        let mut random = Random::new(!plan.seed);
        let rarity = 2 << random.below(4);
        let chance = |site: usize| Some(chance(style?, &sites[site].action, rarity, &mut random));
        let chances = Vec::from_iter((0..sites.count()).map_while(chance));
        let is_seeded = u32::from(!chances.is_empty());
        Self {
            chances,
            timing: match style {
                Some(Style::AfterWrite) => Timing::After,
                Some(Style::AfterUnlock) => Timing::Unlocked,
                _ => Timing::Before,
            },
            pauses: is_seeded * MAX_PAUSES,
            kind: if is_long { DelayKind::LongPause } else { DelayKind::Pause },
            millis: millis.max(1),
            shuffled_wakes: is_seeded * SHUFFLED_WAKES,
            wakes_spuriously,
        }
    }
}

/// A site's chance under a rule whose pauses are about one in `rarity`.
fn chance(style: Style, action: &Action, rarity: u32, random: &mut Random) -> Chance {
    let is_sync = matches!(action, Action::Begin | Action::Lock(_) | Action::Call { .. });
    let (long, brief) = (64 << random.below(7), 2 << random.below(7));
    let mut picks = |one_in| random.below(one_in) == 0;
    let (is_picked, one_in, visits, pauses, steps) = match style {
        Style::FirstVisit => (picks(3), 1, 1, 1, 1..8 * long),
        Style::Sync => (is_sync, rarity, ALL, ALL, 1..long),
        // Equal pauses keep threads side by side: at a few places for long, and at first at all.
        Style::Gather if picks(if is_sync { 4 } else { 12 }) => (true, 1, 8, ALL, EQUAL),
        Style::Gather => (is_sync, 1, 1, ALL, EQUAL),
        Style::Jitter => (true, 2 * rarity, ALL, ALL, 1..brief),
        Style::BeforeWrite | Style::AfterWrite | Style::AfterUnlock => {
            (action.writes(), 1, 1, ALL, EQUAL)
        }
        Style::Shuffle => (true, 2, ALL, ALL, 1..rarity + 1),
        Style::Starve => (true, 4 * rarity, ALL, 1, 1..50_000),
    };
    Chance { one_in, visits, pauses: if is_picked { pauses } else { 0 }, steps }
}
