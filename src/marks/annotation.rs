//! A marker's comments on lines of a student's source.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::finding::Label;
use crate::util::text;

static PLACE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"^\s*([^\s:]+\.\w+)(?::|,? line) ?(\d+)(?:-\d+)?[:\s]*").ok());

/// The comments in a cell. Each begins a line, with a place such as `Player.java:41`. `None` if the
/// cell begins with anything else.
pub fn parse(cell: &str) -> Option<Vec<Label>> {
    let mut comments: Vec<Label> = Vec::new();
    for line in text::lines(cell) {
        match PLACE.as_ref()?.captures(line) {
            Some(it) => {
                comments.push(Label::new(&it[1], it[2].parse().ok()?, &line[it[0].len()..]))
            }
            None => comments.last_mut()?.note += &format!("\n{line}"),
        }
    }
    Some(comments)
}

/// The comment on its line of these `sources`, or why it is on none.
pub fn place(comment: Label, sources: &[(String, String)]) -> Result<Label, String> {
    let Label { file: typed, line, .. } = &comment;
    let ending_in = |end: &str| {
        let end = format!("/{end}").to_lowercase();
        Vec::from_iter(
            sources.iter().filter(|it| format!("/{}", it.0).to_lowercase().ends_with(&end)),
        )
    };
    // The folders before the name may have been typed as an anonymous page shows them.
    let ends = [0].into_iter().chain(typed.match_indices('/').map(|(at, _)| at + 1));
    let mut found =
        ends.map(|at| ending_in(&typed[at..])).find(|it| !it.is_empty()).unwrap_or_default();
    if let Some(&exact) = found.iter().find(|it| it.0 == *typed) {
        found = vec![exact];
    }
    let (file, source) = match found[..] {
        [only] => only,
        [] => return Err(format!("the work has no source file `{typed}`")),
        _ => return Err(format!("the work has several files `{typed}`, so give its folder too")),
    };
    let text = (*line as usize).checked_sub(1).and_then(|at| text::lines(source).nth(at));
    let text = text.ok_or_else(|| format!("`{typed}` has no line {line}"))?;
    Ok(Label { file: file.clone(), ..comment }.quoting(text))
}
