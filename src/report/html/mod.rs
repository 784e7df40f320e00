//! The HTML report: a page for the class, and for each student one of feedback and one of their work. Each is whole in itself, and
//! its content security policy lets it load nothing and run no script but its own.

mod games;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Environment, Error, HtmlEscape, UndefinedBehavior};
use serde_json::{Value, json};

use super::diagnostic::{difference, underlined};
use super::feedback::{Feedback, remark, sentence};
use super::mistake::Told;
use super::summary::{self, Row};
use crate::assignment::Points;
use crate::finding::{Check, Label};
use crate::grade::{Header, Shard, file_stem};
use crate::submission::is_source;
use crate::util::text::{self, each_leaf, printable_lines};

/// Of more source than this, a page only names the files.
const MAX_SOURCE_BYTES: usize = 2 << 20;

/// The templates, compiled. Whatever they insert is escaped, and is made printable first.
pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self, Error> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_filter("percent", percent);
        templates.add_filter("meaning", meaning);
        templates.add_filter("sentence", sentence);
        templates.add_filter("prose", prose);
        for (name, source) in [
            ("page.html", include_str!("page.html")),
            ("class.html", include_str!("class.html")),
            ("student.html", include_str!("student.html")),
            ("work.html", include_str!("work.html")),
            ("parts.html", include_str!("parts.html")),
            ("page.css", include_str!("page.css")),
            ("class.js", include_str!("class.js")),
            ("neighbours.js", include_str!("neighbours.js")),
            ("student.js", include_str!("student.js")),
        ] {
            templates.add_template(name, source)?;
        }
        Ok(Self(templates))
    }

    fn render(&self, name: &str, mut context: Value) -> Result<String, Error> {
        each_leaf(&mut context, &|leaf| {
            if let Value::String(text) = leaf {
                *text = printable_lines(text);
            }
        });
        self.0.get_template(name)?.render(Serde(context))
    }

    pub fn class(
        &self,
        header: &Header,
        rows: &[Row],
        strays: impl Iterator<Item = String>,
    ) -> Result<String, Error> {
        let percents: Vec<Points> = rows.iter().filter_map(|row| row.percent).collect();
        let mut spread = [0usize; 10];
        percents.iter().for_each(|percent| spread[(percent.to_f64() as usize / 10).min(9)] += 1);
        let not_graded =
            header.entries.iter().filter_map(|it| Some((&it.name, it.why_not_graded()?)));
        let ran = rows.iter().any(|row| row.ran);
        // Each marker's students, and under no name those who wait for nobody in particular.
        let (mut markers, mut to_mark) = (BTreeSet::new(), BTreeMap::<&str, Vec<_>>::new());
        for (at, row) in rows.iter().enumerate() {
            markers.extend(row.markers.iter().map(|it| &it.marker));
            let late = row.markers.iter().filter(|it| !it.awaited.is_empty());
            let mut late = BTreeSet::from_iter(late.map(|it| it.marker.as_str()));
            late.extend(late.is_empty().then_some(""));
            late.iter()
                .filter(|_| row.awaits_a_person)
                .for_each(|it| to_mark.entry(it).or_default().push(at));
        }
        let context = json!({
            "title": header.scheme.title,
            "markers": markers,
            "to_mark": Vec::from_iter(to_mark),
            "strays": Vec::from_iter(strays.filter(|_| header.shard == Shard::WHOLE)),
            "shard": (header.shard != Shard::WHOLE).then(|| header.shard.to_string()),
            "unprotected": if ran { header.protections.missing() } else { Vec::new() },
            "rows": rows,
            "not_graded": Vec::from_iter(not_graded),
            "median": summary::median(rows),
            "full_marks": percents.iter().filter(|&&percent| percent == Points::HUNDRED).count(),
            "spread": spread,
            "faults": summary::commonest(rows),
        });
        self.render("class.html", context)
    }

    pub fn student(&self, feedback: &Feedback<'_>) -> Result<String, Error> {
        let marked = feedback.marked;
        let (games, places) = games::of(feedback);
        let mistakes = feedback.mistakes.iter().zip(places).map(|(it, game)| mistake(it, game));
        let remarks = marked.checks().filter_map(|it| Some((it.check.name(), remark(it)?)));
        let context = json!({
            "title": feedback.scheme.title,
            "student": {"id": marked.student.id, "name": marked.student.name},
            "stem": file_stem(&marked.student.id),
            "score": marked.score,
            "max_score": marked.max_score,
            "percent": marked.out_of(Points::HUNDRED),
            "problem": feedback.problem(),
            "provisional": feedback.provisional(),
            "changes": feedback.changes,
            "source_comments": Vec::from_iter(marked.source_comments.iter().map(label)),
            "unmarked": feedback.unmarked(),
            "hidden": marked.hidden_failures(),
            "hidden_notice": feedback.hidden_notice(),
            "notes": marked.result.notes,
            "marks": Vec::from_iter(feedback.lines()),
            "remarks": Value::from_iter(remarks),
            "mistakes": Vec::from_iter(mistakes),
            // As text, since a script's numbers cannot hold every card.
            "games": numbers_as_text(json!(games)),
        });
        self.render("student.html", context)
    }

    /// For the staff: links to the student's `documents`, and their `sources` with the lines of
    /// findings and comments marked.
    pub fn work(
        &self,
        feedback: &Feedback<'_>,
        row: &Row,
        documents: &[(String, String)],
        sources: impl Iterator<Item = (String, String)>,
    ) -> Result<String, Error> {
        let mut notes: BTreeMap<(&str, u32), Vec<Value>> = BTreeMap::new();
        for finding in feedback.mistakes.iter().map(|it| it.finding) {
            for Label { file, line, note, .. } in &finding.labels {
                let note = json!([finding.severity, format!("`{}`: {note}", finding.check)]);
                notes.entry((file, *line)).or_default().push(note);
            }
        }
        for Label { file, line, note, .. } in &feedback.marked.source_comments {
            notes.entry((file, *line)).or_default().push(json!(["comment", note]));
        }
        let mut room = Some(MAX_SOURCE_BYTES);
        let listing = |(name, text): (String, String)| {
            room = room.and_then(|room| room.checked_sub(text.len()));
            let line = |(number, text): (u32, &str)| {
                json!([text.replace('\t', "    "), notes.get(&(&name, number))])
            };
            let lines = room.map(|_| Vec::from_iter((1..).zip(text::lines(&text)).map(line)));
            json!({"name": name, "lines": lines})
        };
        let context = json!({
            "title": feedback.scheme.title,
            "row": row,
            "documents": documents,
            "sources": Vec::from_iter(sources.map(listing)),
        });
        self.render("work.html", context)
    }
}

fn mistake(mistake: &Told<'_>, game: Option<usize>) -> Value {
    let finding = mistake.finding;
    // Each thread has a column, in the order in which they first act.
    let threads = finding.steps.iter().map(|step| &step.thread).unique().collect_vec();
    json!({
        "threads": threads, "steps": finding.steps,
        "check": finding.check, "severity": finding.severity, "message": finding.message,
        "file": finding.file, "labels": Vec::from_iter(finding.labels.iter().map(label)),
        "difference": difference(finding), "notes": finding.notes, "help": finding.help,
        "seen": mistake.seen, "replay": mistake.replay, "game": game,
        "price": mistake.price,
    })
}

/// "92.2%". A mark that is short of full is never rounded up to it.
fn percent(percent: f64) -> String {
    let tenths = (percent * 10.0).round();
    format!("{}%", if percent < 100.0 { tenths.min(999.0) } else { tenths } / 10.0)
}

/// `text`, escaped, with whatever stands between two backticks set as code.
fn prose(text: &str) -> minijinja::Value {
    let (mut html, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        html += &format!("{}<code>{}</code>", HtmlEscape(before), HtmlEscape(code));
        rest = after;
    }
    minijinja::Value::from_safe_string(format!("{html}{}", HtmlEscape(rest)))
}

/// What passing a check means, to go in the middle of a sentence. It is empty for a check that an
/// exercise names, of which only the name is known.
fn meaning(check: &str) -> String {
    let meaning = Check::all().find(|it| it.name() == check).map_or("", Check::meaning);
    let (first, rest) = text::split_first(meaning);
    first.to_lowercase() + rest
}

fn label(label: &Label) -> Value {
    let (text, span) = underlined(label);
    let indent = (text.len() - text.trim_start().len()).min(span.start);
    json!({"file": label.file, "line": label.line, "note": label.note,
           "is_source": is_source(&label.file),
           "before": text[indent..span.start], "marked": text[span.clone()],
           "after": text[span.end..]})
}

fn numbers_as_text(mut value: Value) -> Value {
    each_leaf(&mut value, &|leaf| {
        if leaf.as_u64().is_some_and(|number| number >> 53 != 0) {
            *leaf = Value::String(leaf.to_string());
        }
    });
    value
}
