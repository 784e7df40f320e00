//! Which folders cardring may write its results into.

use std::fs;
use std::path::Path;

use crate::submission::{MANUAL_MARKS, MARKERS, OVERRIDES, name_of};
use crate::util::text::InputError;

/// Fails unless `out` is new, is one that cardring wrote, or holds only hidden files and what a
/// person has entered ahead of grading.
pub fn check_is_ours(out: &Path) -> Result<(), InputError> {
    if ["class.json", "lock"].iter().any(|name| out.join("store").join(name).is_file()) {
        return Ok(());
    }
    let is_foreign =
        |name: &str| !name.starts_with('.') && ![MANUAL_MARKS, MARKERS, OVERRIDES].contains(&name);
    let entries = fs::read_dir(out).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|entry| is_foreign(&name_of(entry))).min().map_or(Ok(()), |entry| {
        let cause = "is not cardring's. Give --out a new or empty folder, where \
                     nothing would be overwritten";
        Err(InputError::of(entry.display(), cause))
    })
}
