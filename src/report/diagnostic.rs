//! A finding, drawn on the student's own lines as a compiler would draw it.

use std::fmt::{self, Display, Write as _};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Level, Renderer, Snippet};
use anstyle::Style;
use itertools::Itertools;
use similar::{ChangeTag, TextDiff};

use super::style::{GREEN, RED, plain};
use crate::finding::{Blocked, Finding, Label, Severity, Step, Verdict};
use crate::util::text::{self, count, printable, printable_lines};

/// A label's line with nothing unprintable in it, and the part to underline.
pub fn underlined(label: &Label) -> (String, Range<usize>) {
    let indent = label.text.len() - label.text.trim_start().len();
    let whole = indent..label.text.len();
    let span =
        label.span.clone().filter(|span| label.text.get(span.clone()).is_some()).unwrap_or(whole);
    let up_to = |end: usize| printable(&label.text[..end]).len();
    (printable(&label.text).into_owned(), up_to(span.start)..up_to(span.end))
}

/// The words of the line at fault and of the line that it should be, each marked if it differs.
pub fn difference(finding: &Finding) -> Option<[Vec<(bool, String)>; 2]> {
    let (found, expected) =
        (printable(finding.labels.first()?.text.trim()), printable(finding.expected.as_ref()?));
    let diff = TextDiff::from_words(found.as_ref(), expected.as_ref());
    let side = |without: ChangeTag| {
        let changes = diff.iter_all_changes().filter(|change| change.tag() != without);
        changes
            .map(|change| (change.tag() != ChangeTag::Equal, change.value().to_owned()))
            .collect()
    };
    Some([side(ChangeTag::Insert), side(ChangeTag::Delete)])
}

/// One finding, in colour, without a final line break.
pub fn finding(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut elements: Vec<Element<'_>> = Vec::new();
    let mut labels: Vec<(bool, &Label)> =
        finding.labels.iter().enumerate().map(|(index, label)| (index == 0, label)).collect();
    while let Some(&(_, first)) = labels.first() {
        let together;
        (together, labels) = labels.into_iter().partition(|(_, label)| {
            label.file == first.file && label.line.abs_diff(first.line) < 1000
        });
        elements.push(snippet(together).into());
    }
    let note =
        |name: &'static str, text: String| Element::from(Level::NOTE.with_name(name).message(text));
    if let (true, Some(file)) = (finding.labels.is_empty(), &finding.file) {
        elements.push(annotate_snippets::Origin::path(printable(file)).into());
    }
    if let Some([found, expected]) = difference(finding) {
        let side = |sign: char, colour: Style, words: Vec<(bool, String)>| {
            words.iter().fold(format!("{colour}{sign}{colour:#} "), |line, (differs, word)| {
                let style = if *differs { colour.bold().underline() } else { Style::new() };
                format!("{line}{style}{word}{style:#}")
            })
        };
        elements.push(note(
            "diff",
            format!("{}\n{}", side('-', RED, found), side('+', GREEN, expected)),
        ));
    }
    elements.extend((!finding.steps.is_empty()).then(|| note("steps", steps(&finding.steps))));
    elements.extend(finding.notes.iter().map(|text| note("note", printable_lines(text))));
    elements
        .extend(finding.review.then(|| note("note", "a person should look at this".to_owned())));
    elements.extend(finding.help.iter().map(|text| note("help", printable_lines(text))));
    let title = level.primary_title(printable(&finding.message)).id(finding.check.name());
    Renderer::styled().term_width(160).render(&[title.elements(elements)])
}

/// A numbered line for each step, with its source in a column.
fn steps(steps: &[Step]) -> String {
    let digits = steps.len().to_string().len();
    let told = |(number, step): (usize, &Step)| {
        let place = step.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        printable(&format!("{number:digits$}. {}{place}", step.what)).into_owned()
    };
    let told: Vec<String> = (1..).zip(steps).map(told).collect();
    let width = told.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let mut lines = told.iter().zip(steps).map(|(line, step)| {
        let style = if step.conflicts { RED.bold() } else { Style::new() };
        match &step.source {
            Some(source) => {
                format!("{style}{line:width$}  | {}{style:#}", printable(&text::clip(source, 80)))
            }
            None => format!("{style}{line}{style:#}"),
        }
    });
    lines.join("\n")
}

/// Nearby lines of one file. Those between them are not at hand, so each gap is folded away.
fn snippet<'a>(
    mut labels: Vec<(bool, &'a Label)>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    labels.sort_by_key(|(_, label)| label.line);
    let first = labels[0].1;
    let (mut source, mut line, mut start) = (String::new(), first.line, None);
    let mut annotations = Vec::new();
    for (primary, label) in labels {
        for skipped in line..label.line {
            source.push_str(if skipped == line { "\n" } else { "…\n" });
            start = None;
        }
        line = label.line;
        let (text, span) = underlined(label);
        let at = *start.get_or_insert_with(|| {
            source.push_str(&text);
            source.len() - text.len()
        });
        let kind = if primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        let span =
            Some(at + span.start..at + span.end).filter(|span| source.get(span.clone()).is_some());
        let note = Some(printable(&label.note)).filter(|note| !note.is_empty());
        annotations.push(kind.span(span.unwrap_or(at..at)).label(note));
    }
    source.push('\n');
    Snippet::source(source)
        .path(printable(&first.file))
        .line_start(first.line as usize)
        .annotations(annotations)
}

/// Every finding of one game, the checks that could not be made, and the verdict.
pub fn verdict(verdict: &Verdict) -> String {
    let mut text = String::new();
    for found in &verdict.findings {
        let _ = writeln!(text, "{}\n", finding(found));
    }
    for Blocked { checks, why } in &verdict.blocked {
        let _ = writeln!(text, "not checked, as {}: {}", printable(why), text::list(checks));
    }
    let errors = verdict.findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = verdict.findings.len() - errors;
    let (style, word) = if errors == 0 { (GREEN.bold(), "pass") } else { (RED.bold(), "fail") };
    let facts = [
        verdict.winner.map(|winner| format!("player {winner} wins")),
        (errors > 0).then(|| count(errors, "error")),
        (warnings > 0).then(|| count(warnings, "warning")),
    ];
    let facts = facts.into_iter().flatten().join(", ");
    let facts = if facts.is_empty() { "no fault so far" } else { &facts };
    text + &format!("{style}{word}{style:#}: {facts}\n")
}

/// Shows it on its lines, as a compiler would, with nothing in it that can steer a terminal.
impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain(&finding(self)))
    }
}

/// Shows it as `cardring check` does, without the colours.
impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain(&verdict(self)))
    }
}
