//! The `results.json` that Gradescope's autograder leaves.

use serde_json::{Value, json};

use crate::assignment::Points;
use crate::platform::results::{Test, overview, tests};
use crate::report::Feedback;

pub fn results(feedback: &Feedback<'_>) -> Value {
    let test = |test: Test| {
        json!({
            "name": test.name, "name_format": "text",
            "score": test.score, "max_score": test.max,
            "status": if test.score == test.max { "passed" } else { "failed" },
            "output": test.output, "output_format": "text", "visibility": "visible",
        })
    };
    let marked = feedback.marked;
    let score = marked.out_of(Points::HUNDRED);
    let tests: Vec<Value> =
        tests(feedback).into_iter().filter(|_| score.is_some()).map(test).collect();
    // The format has no way to say "no mark", so the text says it.
    json!({
        "score": score.unwrap_or_default(), "tests": tests,
        "output": overview(feedback), "output_format": "text",
        "extra_data": {"status": marked.result.status, "provisional": marked.provisional},
    })
}
