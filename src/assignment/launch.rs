//! `[launch]`: how a student's work is built and started.

/// How a student's work is built and started.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launch {}
