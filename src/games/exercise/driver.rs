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

/// The error of a student's code that ends the program, and so keeps the driver from its checks.
pub fn early_exit(execution: &Execution, driver: &str) -> Option<Finding> {
    let class = driver.rsplit('.').next().unwrap_or(driver);
    let frame = execution.exit_frame().filter(|it| !it.place.starts_with(&format!("{class}.")))?;
    let finding = Finding::error(Check::Finishes, "the program exits before its tests are over");
    Some(frame.show(finding.kind("exit"), "called here"))
}
