//! `[schedules]`: running programs under the seeded scheduler.

use serde::Deserialize;
use serde::de::{Deserializer, Error};

/// How programs are run under the seeded scheduler.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Schedules {
    /// How many schedules each deck is played under. With none, marks come from native runs.
    #[serde(deserialize_with = "count")]
    pub count: u32,
    /// Whether some schedules end a `wait()` that nobody notified.
    pub spurious_wake_ups: bool,
    /// How long other threads may sleep while one is held up, in some schedules.
    pub stall_ms: u16,
    /// Whether what only the native cross-check shows costs marks.
    pub charge_native: bool,
}

impl Schedules {
    /// The most schedules for one deck.
    pub const MAX: u32 = 10_000;
}

impl Default for Schedules {
    fn default() -> Self {
        Self { count: 18, spurious_wake_ups: true, stall_ms: 20, charge_native: false }
    }
}

fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let count = u32::try_from(i64::deserialize(deserializer)?).ok();
    count
        .filter(|&count| count <= Schedules::MAX)
        .ok_or_else(|| D::Error::custom(format!("`count` must be from 0 to {}", Schedules::MAX)))
}
