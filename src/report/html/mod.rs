//! The HTML report: a page for the class and one for each student. Each is whole in itself, and
//! its content security policy lets it load nothing and run no script but its own.

use minijinja::value::Serde;
use minijinja::{Environment, Error, UndefinedBehavior};
use serde_json::{Value, json};

use super::diagnostic::{difference, underlined};
use super::feedback::{Feedback, UNCHARGED};
use super::group::FindingGroup;
use super::summary::{self, Row};
use crate::assignment::Points;
use crate::finding::{Check, Label};
use crate::grade::{Header, Shard};
use crate::result::Run;
use crate::text::printable_lines;

/// The templates, compiled. Whatever they insert is escaped, and is made printable first.
pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self, Error> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        for (name, source) in [
            ("page.html", include_str!("page.html")),
            ("class.html", include_str!("class.html")),
            ("student.html", include_str!("student.html")),
            ("page.css", include_str!("page.css")),
            ("class.js", include_str!("class.js")),
            ("student.js", include_str!("student.js")),
        ] {
            templates.add_template(name, source)?;
        }
        Ok(Self(templates))
    }

    fn render(&self, name: &str, mut context: Value) -> Result<String, Error> {
        make_printable(&mut context);
        self.0.get_template(name)?.render(Serde(context))
    }

    pub fn class(&self, header: &Header, rows: &[Row]) -> Result<String, Error> {
        let percents: Vec<Points> = rows.iter().filter_map(|row| row.percent).collect();
        let mut spread = [0usize; 10];
        percents.iter().for_each(|percent| spread[(percent.to_f64() as usize / 10).min(9)] += 1);
        let fault = |(check, students): (Check, usize)| json!({"check": check, "meaning": check.meaning(), "students": students});
        let ran = rows.iter().any(|row| row.ran);
        self.render("class.html", json!({
            "title": header.scheme.title,
            "shard": (header.shard != Shard::WHOLE).then(|| header.shard.to_string()),
            "unprotected": if ran { header.protections.missing() } else { Vec::new() },
            "rows": rows,
            "not_graded": Vec::from_iter(header.entries.iter().filter_map(|it| Some((&it.name, it.why_not_graded()?)))),
            "median": summary::median(rows),
            "full_marks": percents.iter().filter(|&&percent| percent == Points::HUNDRED).count(),
            "spread": spread,
            "faults": summary::commonest(rows).into_iter().map(fault).collect::<Vec<_>>(),
        }))
    }

    pub fn student(&self, feedback: &Feedback<'_>) -> Result<String, Error> {
        let marked = feedback.marked;
        let shown =
            |run: &&Run| run.picture.is_some() && !feedback.scheme.hidden.contains(&run.deck);
        let faulty = feedback
            .mistakes
            .iter()
            .filter(|mistake| mistake.finding.is_error())
            .map(|mistake| mistake.run);
        let mut pictured: Vec<&Run> = Vec::new();
        for run in faulty.chain(marked.result.runs.iter().find(shown)).filter(shown) {
            if !pictured.iter().any(|&other| std::ptr::eq(other, run)) {
                pictured.push(run);
            }
        }
        let game = |run: &&Run| {
            let fault = run
                .verdict
                .findings
                .iter()
                .find(|finding| finding.is_error() && finding.check != Check::Format);
            let name = run
                .schedule
                .map_or(run.deck.clone(), |seed| format!("{}, schedule {seed}", run.deck));
            // As text, since a script's numbers cannot hold every card.
            let picture = numbers_as_text(json!(run.picture));
            json!({"name": name, "picture": picture, "winner": run.verdict.winner, "fault": fault.map(|fault| &fault.message)})
        };
        let mistake = |mistake: &FindingGroup<'_>| {
            let finding = mistake.finding;
            json!({
                "check": finding.check, "severity": finding.severity, "message": finding.message, "file": finding.file,
                "labels": finding.labels.iter().map(label).collect::<Vec<_>>(),
                "difference": difference(finding),
                "notes": finding.notes, "help": finding.help, "seen": mistake.seen, "replay": mistake.replay,
                "uncharged": (!mistake.charged && finding.is_error()).then_some(UNCHARGED),
                "game": pictured.iter().position(|&run| std::ptr::eq(run, mistake.run)).filter(|_| finding.is_error() && finding.check != Check::Format),
            })
        };
        self.render("student.html", json!({
            "title": feedback.scheme.title,
            "student": marked.student,
            "score": marked.score, "max_score": marked.max_score, "percent": marked.out_of(Points::HUNDRED),
            "problem": feedback.problem(),
            "provisional": feedback.provisional(),
            "remarks": feedback.remarks,
            "marks": Vec::from_iter(feedback.lines()),
            "meanings": Value::from_iter(marked.checks().map(|mark| (mark.check.name(), mark.check.meaning()))),
            "mistakes": feedback.mistakes.iter().map(mistake).collect::<Vec<_>>(),
            "games": pictured.iter().map(game).collect::<Vec<_>>(),
        }))
    }
}

fn label(label: &Label) -> Value {
    let (text, span) = underlined(label);
    let indent = (text.len() - text.trim_start().len()).min(span.start);
    json!({"file": label.file, "line": label.line, "note": label.note,
           "before": text[indent..span.start], "marked": text[span.clone()], "after": text[span.end..]})
}

fn leaves(value: &mut Value, change: &impl Fn(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, change)),
        leaf => change(leaf),
    }
}

fn make_printable(value: &mut Value) {
    leaves(value, &|leaf| {
        if let Value::String(text) = leaf {
            *text = printable_lines(text);
        }
    });
}

fn numbers_as_text(mut value: Value) -> Value {
    leaves(&mut value, &|leaf| {
        if leaf.as_u64().is_some_and(|number| number >> 53 != 0) {
            *leaf = Value::String(leaf.to_string());
        }
    });
    value
}
