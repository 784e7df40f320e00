//! What one student is told, and its plain text.

use std::fmt::Write as _;

use itertools::Itertools;

use super::diagnostic;
use super::mistake::{self, Told, points};
use super::style::{BOLD, DIM, GREEN, RED, YELLOW};
use crate::assignment::{Points, Scheme};
use crate::finding::{Check, Label, Status};
use crate::marks::{self, CheckMark, LineMark, Marked, Override, Shown, Standing};
use crate::util::text::{self, printable, printable_lines};

/// All that a student is told.
pub struct Feedback<'a> {
    pub marked: &'a Shown,
    pub scheme: &'a Scheme,
    pub mistakes: Vec<Told<'a>>,
    /// What a person or the deadline did to the mark, each a sentence.
    pub changes: Vec<String>,
}

impl<'a> Feedback<'a> {
    pub fn new(marked: &'a Shown, scheme: &'a Scheme) -> Self {
        let mistakes = mistake::all(marked, &marked.result.runs);
        Self { marked, scheme, mistakes, changes: changes(marked) }
    }

    /// The changes, the hidden failures and the notes, for plain text.
    pub fn remarks(&self) -> Vec<String> {
        let changes = self.changes.iter().cloned();
        let on_source =
            self.marked.source_comments.iter().map(|Label { file, line, text, note, .. }| {
                format!("from the marker, on {file}:{line}: {note}\n  | {}", text.trim())
            });
        changes
            .chain(on_source)
            .chain(self.hidden_notice())
            .chain(self.marked.result.notes.iter().cloned())
            .collect()
    }

    /// Names the checks that fail only on hidden decks, if any do.
    pub fn hidden_notice(&self) -> Option<String> {
        let (inputs, checks) =
            (marks::inputs(&self.marked.result), text::list(self.marked.hidden_failures()));
        (!checks.is_empty()).then(|| {
            format!("on hidden {inputs}, whose runs are not shown, these checks fail: {checks}")
        })
    }

    /// Why the work was not graded, if it was not: a heading, and the details.
    pub fn problem(&self) -> Option<(&'static str, &'a str)> {
        let heading = match self.marked.result.status {
            Status::Graded => return None,
            Status::NoBuild => "The work does not build.",
            Status::NoWork => "No work was found.",
            Status::GraderError => {
                "cardring could not grade this work. That is not the student's fault, and there is \
                 no mark yet."
            }
        };
        Some((heading, self.marked.result.problem.as_deref().unwrap_or_default()))
    }

    /// The lines of the rubric to show. Of work that was not graded, only a person's marks.
    pub fn lines(&self) -> impl Iterator<Item = &'a LineMark> {
        self.marked.marks.iter().filter(|line| {
            self.problem().is_none() || line.manual.is_some() || line.comment.is_some()
        })
    }

    /// The gist in a few sentences, for a gradebook's comment.
    pub fn comment(&self) -> String {
        let marked = self.marked;
        let lost = self.lines().filter(|line| line.score < line.max_score);
        let lost =
            lost.map(|line| format!("{} ({})", line.name, fraction(line.score, line.max_score)));
        let lost = Some(text::list(lost)).filter(|lost| !lost.is_empty());
        let sentences = [fraction(marked.score, marked.max_score)]
            .into_iter()
            .chain(self.problem().map(|(heading, _)| heading.to_owned()))
            .chain(lost.map(|lost| format!("points were lost in {lost}")))
            .chain(
                self.lines()
                    .filter_map(|it| Some(format!("{}: {}", it.name, it.comment.as_ref()?))),
            )
            .chain(self.changes.iter().cloned());
        printable_lines(&sentences.map(|it| sentence(&it)).join(" "))
    }

    /// The whole feedback, in colour.
    pub fn text(&self) -> String {
        let Marked { student, score, max_score, .. } = &**self.marked;
        let who = student.title();
        let mut text =
            format!("{BOLD}{}{BOLD:#}\n{}\n\n", printable(&self.scheme.title), printable(&who));
        if let Some((heading, details)) = self.problem() {
            let _ = writeln!(text, "{RED}{heading}{RED:#}\n{}\n", printable_lines(details));
        }
        text += &self.findings(|_| true);
        let remarks = self.remarks();
        for remark in &remarks {
            let _ = writeln!(text, "{BOLD}note{BOLD:#}: {}", printable_lines(remark));
        }
        text += if remarks.is_empty() { "" } else { "\n" };
        for line in self.lines() {
            let _ = writeln!(text, "{}", heading(&line.name, fraction(line.score, line.max_score)));
            line.checks.iter().for_each(|mark| text += &check_line(mark));
            text.extend(line.awaits_a_person().then(|| format!("  {}\n", self.unmarked())));
            let comment = line.comment.iter().flat_map(|it| text::lines(it));
            text.extend(comment.map(|it| format!("  {}\n", printable(it))));
        }
        if let Some(percent) = self.marked.out_of(Points::HUNDRED) {
            let _ = writeln!(
                text,
                "\n{}  {percent}%",
                heading("Score", format!("{score} / {max_score}"))
            );
        }
        text.extend(self.provisional().map(|notice| format!("{YELLOW}{notice}{YELLOW:#}\n")));
        text
    }

    /// What is said of a manual line that has no mark.
    pub fn unmarked(&self) -> &'static str {
        if self.marked.provisional { "not marked yet" } else { "not marked" }
    }

    /// What must be said wherever a provisional mark is shown.
    pub fn provisional(&self) -> Option<String> {
        let Marked { provisional, undecided, max_score, .. } = &**self.marked;
        (*provisional && self.marked.result.status != Status::GraderError).then(|| {
            format!(
                "This mark is provisional: {undecided} of its {max_score} points are undecided \
                 until a person has looked at the work."
            )
        })
    }

    /// The mistakes about the checks that are `wanted`, in colour.
    pub fn findings(&self, wanted: impl Fn(Check) -> bool) -> String {
        let draw = |mistake: &Told<'_>| {
            let mut finding = mistake.finding.clone().note(format!("seen in {}", mistake.seen));
            finding.message.extend(mistake.price.iter().map(|price| format!("; this {price}")));
            finding
                .notes
                .extend(mistake.replay.map(|command| format!("to see it again: {command}")));
            diagnostic::finding(&finding) + "\n\n"
        };
        self.mistakes.iter().filter(|mistake| wanted(mistake.under)).map(draw).collect()
    }
}

/// What a person or the deadline did to the mark, and why.
fn changes(marked: &Marked) -> Vec<String> {
    let set = marked.overrides.iter().map(|Override { check, was, score, reason, .. }| {
        let what = check.map_or("the score".to_owned(), |check| format!("`{check}`"));
        format!("the instructor changed {what} from {was} to {score}: {reason}")
    });
    let comment = marked.comment.as_ref().map(|comment| match marked.adjustment {
        Some(by) if by > 0.0 => format!("the marker added {}: {comment}", points(by)),
        Some(by) => format!("the marker took off {}: {comment}", points(-by)),
        None => format!("from the marker: {comment}"),
    });
    let late = marked.lateness.as_ref().map(|late| match late.penalty {
        Points::ZERO => late.reason.clone(),
        penalty => format!("lateness cost {}: {}", points(penalty.to_f64()), late.reason),
    });
    set.chain(comment).chain(late).collect()
}

fn heading(name: &str, points: String) -> String {
    format!("{BOLD}{:<26}{points:>13}{BOLD:#}", printable(name))
}

fn fraction(score: Points, max: Points) -> String {
    if max == Points::ZERO { "-".to_owned() } else { format!("{score} / {max}") }
}

/// `text` with a capital letter and a full stop.
pub fn sentence(text: &str) -> String {
    let (first, rest) = text::split_first(text);
    let stop = if rest.ends_with(['.', '!', '?']) { "" } else { "." };
    format!("{}{rest}{stop}", first.to_uppercase())
}

/// What lies behind a check's points, unless it simply passed.
pub fn remark(mark: &CheckMark) -> Option<String> {
    let why = mark.why.as_deref()?;
    Some(match mark.result {
        Standing::NotApplicable => format!("left out: {why}"),
        Standing::Undecided => format!("undecided: {why}"),
        Standing::Settled => format!("not awarded: {why}"),
        Standing::Overridden => "set by the instructor".to_owned(),
        _ => why.to_owned(),
    })
}

pub fn check_line(mark: &CheckMark) -> String {
    let style = match mark.result {
        Standing::Passed if mark.why.is_none() => GREEN,
        Standing::Failed => RED,
        Standing::NotApplicable => DIM,
        _ => YELLOW,
    };
    let why = printable(remark(mark).as_deref().unwrap_or("passed")).into_owned();
    format!(
        "  {:<24}{:>13}  {style}{why}{style:#}\n",
        mark.check,
        fraction(mark.score, mark.max_score)
    )
}
