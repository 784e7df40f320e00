//! What one student is told, and its plain text.

use std::fmt::Write as _;

use super::diagnostic;
use super::group::{self, FindingGroup};
use super::style::{BOLD, DIM, GREEN, RED, YELLOW};
use crate::assignment::Points;
use crate::finding::Check;
use crate::grade::Status;
use crate::marks::{CheckMark, Marked, Scheme, Standing};
use crate::text::{self, printable, printable_lines};

/// All that a student may see. Hidden decks' games are already left out.
pub struct Feedback<'a> {
    pub marked: &'a Marked,
    pub scheme: &'a Scheme,
    pub complaints: Vec<FindingGroup<'a>>,
    /// Allowances, overrides and hidden failures, each a sentence.
    pub remarks: Vec<String>,
}

impl<'a> Feedback<'a> {
    pub fn new(marked: &'a Marked, scheme: &'a Scheme) -> Self {
        let mut remarks: Vec<String> = marked
            .total_override()
            .into_iter()
            .map(|set| format!("the instructor set the score to {}: {}", set.score, set.reason))
            .collect();
        let hidden = group::hidden_failures(&marked.outcome, &scheme.hidden);
        if !hidden.is_empty() {
            remarks.push(format!(
                "on decks whose games are not shown, these checks fail: {}",
                text::list(hidden)
            ));
        }
        remarks.extend(marked.outcome.notes.iter().cloned());
        Self {
            marked,
            scheme,
            complaints: group::complaints(&marked.outcome, &scheme.hidden),
            remarks,
        }
    }

    /// Why the work was not graded, if it was not: a heading, and the details.
    pub fn problem(&self) -> Option<(&'static str, &'a str)> {
        let heading = match self.marked.outcome.status {
            Status::Graded => return None,
            Status::NoBuild => "The work does not build.",
            Status::NoWork => "No work was found.",
            Status::GraderError => {
                "cardring could not grade this work. That is not the student's fault, and there is no mark yet."
            }
        };
        Some((heading, self.marked.outcome.problem.as_deref().unwrap_or_default()))
    }

    /// The whole feedback, in colour.
    pub fn text(&self) -> String {
        let Marked { student, score, max_score, marks, .. } = self.marked;
        let who = student
            .name
            .as_ref()
            .map_or(student.id.clone(), |name| format!("{name} ({})", student.id));
        let mut text =
            format!("{BOLD}{}{BOLD:#}\n{}\n\n", printable(&self.scheme.title), printable(&who));
        if let Some((heading, details)) = self.problem() {
            let _ = writeln!(text, "{RED}{heading}{RED:#}\n{}\n", printable_lines(details));
        }
        text += &self.findings(|_| true);
        for remark in &self.remarks {
            let _ = writeln!(text, "{BOLD}note{BOLD:#}: {}", printable_lines(remark));
        }
        text += if self.remarks.is_empty() { "" } else { "\n" };
        for line in marks.iter().filter(|_| self.problem().is_none()) {
            let _ = writeln!(
                text,
                "{BOLD}{:<26}{:>13}{BOLD:#}",
                printable(&line.name),
                fraction(line.score, line.max_score)
            );
            line.checks.iter().for_each(|mark| text += &check_line(mark));
        }
        if let Some(percent) = self.marked.out_of(Points::HUNDRED) {
            let _ = writeln!(
                text,
                "\n{BOLD}{:<26}{:>13}{BOLD:#}  {percent}%",
                "Score",
                format!("{score} / {max_score}")
            );
        }
        text
    }

    /// The complaints about the checks that are `wanted`, in colour.
    pub fn findings(&self, wanted: impl Fn(Check) -> bool) -> String {
        let draw = |complaint: &FindingGroup<'_>| {
            let mut finding = complaint.finding.clone().note(format!("seen in {}", complaint.seen));
            finding
                .notes
                .extend((!complaint.charged && finding.is_error()).then(|| UNCHARGED.to_owned()));
            finding
                .notes
                .extend(complaint.replay.map(|command| format!("to see it again: {command}")));
            diagnostic::finding(&finding) + "\n\n"
        };
        self.complaints
            .iter()
            .filter(|complaint| wanted(complaint.finding.check))
            .map(draw)
            .collect()
    }
}

pub const UNCHARGED: &str = "this costs no marks, since no run that counts shows it";

fn fraction(score: Points, max: Points) -> String {
    if max == Points::ZERO { "-".to_owned() } else { format!("{score} / {max}") }
}

pub fn check_line(mark: &CheckMark) -> String {
    let style = match mark.result {
        Standing::Passed => GREEN,
        Standing::Failed => RED,
        Standing::Blocked | Standing::Overridden => YELLOW,
        Standing::LeftOut => DIM,
    };
    let why = match (mark.result, mark.why.as_deref().map(printable)) {
        (Standing::LeftOut, Some(why)) => format!("left out: {why}"),
        (Standing::Overridden, Some(why)) => format!("set by the instructor: {why}"),
        (_, why) => why.map_or("passed".to_owned(), Into::into),
    };
    format!(
        "  {:<24}{:>13}  {style}{why}{style:#}\n",
        mark.check,
        fraction(mark.score, mark.max_score)
    )
}
