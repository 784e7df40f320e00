//! `[schedules]`: running Java under the seeded scheduler.

/// How Java submissions are run under the seeded scheduler.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedules {}
