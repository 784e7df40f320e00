//! The `results.json` of a PrairieLearn external grader.

use serde_json::{Value, json};

use super::results::{Test, overview, tests, without_a_mark};
use crate::assignment::Points;
use crate::finding::Status;
use crate::report::Feedback;

pub fn results(feedback: &Feedback<'_>, percent: Option<Points>) -> Value {
    let marked = feedback.marked;
    let is_gradable = marked.result.status == Status::Graded || marked.total_override().is_some();
    let percent = match percent {
        Some(percent) if is_gradable => percent,
        Some(_) => return not_gradable(&overview(feedback)),
        None => return not_gradable(&without_a_mark(feedback)),
    };
    let test = |test: Test| {
        json!({
            "name": test.name, "points": test.score, "max_points": test.max, "output": test.output,
        })
    };
    json!({
        "gradable": true, "score": percent.to_f64() / 100.0, "output": overview(feedback),
        "tests": Vec::from_iter(tests(feedback).into_iter().map(test)),
    })
}

/// This costs the student no attempt.
pub fn not_gradable(why: &str) -> Value {
    json!({"gradable": false, "format_errors": [why]})
}
