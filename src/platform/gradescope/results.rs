//! The `results.json` that Gradescope's autograder leaves.

use serde_json::{Value, json};

use crate::assignment::Points;
use crate::platform::results::{Test, overview, tests, without_a_mark};
use crate::report::Feedback;

pub fn results(feedback: &Feedback<'_>, percent: Option<Points>) -> Value {
    let test = |test: Test| {
        json!({
            "name": test.name, "name_format": "text",
            "score": test.score, "max_score": test.max,
            "status": if test.score == test.max { "passed" } else { "failed" },
            "output": test.output, "output_format": "text", "visibility": "visible",
        })
    };
    let marked = feedback.marked;
    let extra = json!({"status": marked.result.status, "provisional": marked.provisional});
    // The format has no word for "no mark", so such results have no score and no tests.
    let Some(score) = percent else {
        let output = without_a_mark(feedback);
        return json!({"output": output, "output_format": "text", "extra_data": extra});
    };
    json!({
        "score": score, "tests": Vec::from_iter(tests(feedback).into_iter().map(test)),
        "output": overview(feedback), "output_format": "text", "extra_data": extra,
    })
}
