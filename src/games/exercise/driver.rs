//! What an instructor's Java driver found, read from how its run ended.

use crate::finding::{Cause, Check, Finding};
use crate::run::Execution;

/// The error of the first assertion to fail, if its message begins with the name of one of `checks`
/// and a colon.
pub fn failed_assertion(execution: &Execution, checks: &[Check]) -> Option<Finding> {
    let crash = execution.crashes.first().filter(|it| it.is_an_assertion())?;
    let (name, message) = crash.message.as_ref()?.split_once(':')?;
    let check = checks.iter().find(|check| check.name() == name.trim())?;
    let frame = crash.frames.first();
    let cause = Cause::Statement(format!("{check} {}", frame.map_or("", |it| &it.place)));
    let finding = Finding::error(*check, message.trim()).caused_by(cause);
    Some(frame.into_iter().fold(finding, |finding, it| it.show(finding, "this assertion failed")))
}
