//! What the autograders' results have in common.
//!
//! Each platform has a fixed total for an assignment, and ours depends on which checks apply, so
//! the marks are scaled to 100. Each is given that `percent` only if it is a mark to give out.

use crate::assignment::Points;
use crate::finding::Check;
use crate::marks::LineMark;
use crate::report::style::plain;
use crate::report::{Feedback, check_line};
use crate::util::text::{clip, printable, printable_lines};

/// Characters of text in all. PrairieLearn takes 1 MiB, and JSON may spend six bytes on one.
const TEXT_BUDGET: usize = 120_000;

/// One line of the rubric, scaled.
pub struct Test {
    pub name: String,
    pub score: Points,
    pub max: Points,
    pub output: String,
}

pub fn tests(feedback: &Feedback<'_>) -> Vec<Test> {
    let marked = feedback.marked;
    let test = |line: &LineMark| {
        let checks: String = line.checks.iter().map(check_line).collect();
        let findings = feedback.findings(|check| is_priced_in(line, check));
        let [score, max] = [line.score, line.max_score]
            .map(|points| points.rescale(marked.max_score, Points::HUNDRED));
        let output = plain(format!("{checks}\n{findings}").trim_end());
        Test {
            name: printable(&line.name).into_owned(),
            score,
            max,
            output: clip(&output, TEXT_BUDGET / (marked.marks.len() + 1)).into_owned(),
        }
    };
    marked.marks.iter().filter(|line| line.max_score > Points::ZERO).map(test).collect()
}

fn is_priced_in(line: &LineMark, check: Check) -> bool {
    line.checks.iter().any(|mark| mark.check == check && mark.max_score > Points::ZERO)
}

/// All of the feedback, for work that has no mark yet.
pub fn without_a_mark(feedback: &Feedback<'_>) -> String {
    let tests = tests(feedback).into_iter().filter(|_| feedback.problem().is_none());
    let lines = tests.map(|test| format!("\n\n{}\n{}", test.name, test.output));
    let notice = "There is no mark yet. Please ask the course staff to look at this work.";
    format!("{notice}\n\n{}{}", overview(feedback), String::from_iter(lines))
}

/// The feedback that belongs under none of the rubric's lines.
pub fn overview(feedback: &Feedback<'_>) -> String {
    let problem = feedback.problem().map(|(heading, details)| format!("{heading}\n{details}"));
    let unpriced = feedback
        .findings(|check| !feedback.marked.marks.iter().any(|line| is_priced_in(line, check)));
    let told: Vec<String> =
        problem.into_iter().chain(feedback.provisional()).chain(feedback.remarks()).collect();
    let text = printable_lines(&told.join("\n")) + "\n" + &plain(&unpriced);
    clip(text.trim(), TEXT_BUDGET / (feedback.marked.marks.len() + 1)).into_owned()
}
