//! `[severity]`: the cases that one instructor excuses and another charges.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::finding::{Check, Severity};

/// The note on a finding that names another reading of the handout.
pub const READING: &str = "the rest of the game is judged on that reading";

/// A departure from the handout that an assignment may either excuse or charge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Leniency {
    /// A line that can be read, but is worded otherwise, missing or extra.
    Wording,
    FileName,
    /// Several players claim, each with a winning hand.
    Tie,
    /// A player who is dealt a winning hand plays on.
    DealtWin,
    /// A card is held too long in a game that finished all the same.
    SlowDiscard,
    DeckFromBottom,
    PilesFaceDown,
    PilesBottomFirst,
    PilesSorted,
    NumberedFromZero,
    DiscardFirst,
    TurnAfterExit,
    /// A data race that cannot change the result.
    DataRace,
    BusyWait,
    LockStep,
}

/// The severity of each case. One that is not named is a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Policy(BTreeMap<Leniency, Severity>);

impl Policy {
    pub fn severity(&self, case: Leniency) -> Severity {
        self.0.get(&case).copied().unwrap_or(Severity::Warning)
    }

    /// Whether it names nothing but `data-race`, which an exercise has too.
    pub fn is_only_of_races(&self) -> bool {
        self.0.keys().all(|&case| case == Leniency::DataRace)
    }

    pub fn charges_every_race(&self) -> bool {
        self.severity(Leniency::DataRace) == Severity::Error
    }

    /// For the checks that are a single case each.
    pub fn severity_of_check(&self, check: Check) -> Severity {
        match check {
            Check::DataRace => self.severity(Leniency::DataRace),
            Check::BusyWait => self.severity(Leniency::BusyWait),
            Check::LockStep => self.severity(Leniency::LockStep),
            _ => Severity::Error,
        }
    }
}
