//! One student's results, in the formats of Gradescope, PrairieLearn and Autolab.
//!
//! Each platform has a fixed total for an assignment, and ours depends on which checks apply, so
//! the marks are scaled to 100.

use serde_json::{Map, Value, json};

use crate::assignment::Points;
use crate::marks::LineMark;
use crate::report::style::plain;
use crate::report::{Feedback, check_line};
use crate::result::Status;
use crate::text::{clip, printable};

/// Characters of text in all. PrairieLearn takes 1 MiB, and JSON may spend six bytes on one.
const TEXT_BUDGET: usize = 120_000;

/// One line of the rubric, scaled.
struct Test {
    name: String,
    score: Points,
    max: Points,
    output: String,
}

fn tests(feedback: &Feedback<'_>) -> Vec<Test> {
    let marked = feedback.marked;
    let test = |line: &LineMark| {
        let checks: String = line.checks.iter().map(check_line).collect();
        let findings =
            feedback.findings(|check| line.checks.iter().any(|mark| mark.check == check));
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

/// What belongs to no one line of the rubric.
fn overview(feedback: &Feedback<'_>) -> String {
    let problem = feedback.problem().map(|(heading, details)| format!("{heading}\n{details}"));
    let unpriced = feedback.findings(|check| {
        feedback.marked.checks().all(|mark| mark.check != check || mark.max_score == Points::ZERO)
    });
    let told: Vec<String> = problem
        .into_iter()
        .chain(feedback.provisional())
        .chain(feedback.remarks.iter().cloned())
        .collect();
    let text = crate::text::printable_lines(&told.join("\n")) + "\n" + &plain(&unpriced);
    clip(text.trim(), TEXT_BUDGET / (feedback.marked.marks.len() + 1)).into_owned()
}

pub fn gradescope(feedback: &Feedback<'_>) -> Value {
    let test = |test: Test| {
        let status = if test.score == test.max { "passed" } else { "failed" };
        json!({"name": test.name, "name_format": "text", "score": test.score, "max_score": test.max, "status": status,
               "output": test.output, "output_format": "text", "visibility": "visible"})
    };
    let score = feedback.marked.out_of(Points::HUNDRED);
    let tests: Vec<Value> =
        tests(feedback).into_iter().filter(|_| score.is_some()).map(test).collect();
    // The format has no way to say "no mark", so the text says it.
    json!({"score": score.unwrap_or_default(), "output": overview(feedback), "output_format": "text", "tests": tests,
           "extra_data": {"status": feedback.marked.result.status,
                          "provisional": feedback.marked.provisional}})
}

pub fn prairielearn(feedback: &Feedback<'_>) -> Value {
    // Work that is not gradable costs the student no attempt.
    let marked = feedback.marked;
    let gradable = marked.result.status == Status::Graded || marked.total_override().is_some();
    let Some(percent) = marked.out_of(Points::HUNDRED).filter(|_| gradable) else {
        return json!({"gradable": false, "format_errors": [overview(feedback)]});
    };
    let test = |test: Test| json!({"name": test.name, "points": test.score, "max_points": test.max, "output": test.output});
    let tests: Vec<Value> = tests(feedback).into_iter().map(test).collect();
    json!({"gradable": true, "score": percent.to_f64() / 100.0, "output": overview(feedback), "tests": tests})
}

/// The line that must end the output. Work that we failed to grade has none, which Autolab shows
/// as a failure of the autograder.
pub fn autolab(feedback: &Feedback<'_>) -> Option<Value> {
    let percent = feedback.marked.out_of(Points::HUNDRED)?;
    let problem = |test: Test| {
        // Autolab adds the problems up itself, so a total that was set is shared among them.
        let score = match feedback.marked.total_override() {
            Some(_) => percent.rescale(Points::HUNDRED, test.max),
            None => test.score,
        };
        // A colon in a name breaks Autolab's parser.
        (test.name.replace(':', " "), json!(score))
    };
    let scores: Map<String, Value> = tests(feedback).into_iter().map(problem).collect();
    Some(json!({"scores": scores}))
}
