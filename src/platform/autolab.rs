//! Autolab, which takes a score for each problem from the last line of a job's output.

use serde_json::{Map, Value, json};

use crate::assignment::Points;
use crate::report::Feedback;
use crate::util::text::printable;

/// Shares `total` out in proportion to `weights`, losing nothing to rounding.
fn share_out(total: Points, weights: &[Points]) -> Vec<Points> {
    let up_to = |end: usize| weights[..end].iter().copied().sum::<Points>();
    let part = |end: usize| up_to(end).rescale(up_to(weights.len()), total);
    (0..weights.len()).map(|at| part(at + 1).less(part(at))).collect()
}

/// The last lines of the output. Work that has no mark yet has none, which Autolab shows as a
/// failure of the autograder.
///
/// Each line of the rubric is a problem, whose maximum follows from the rubric alone. Autolab adds
/// the problems up itself, so their scores must sum to the student's percentage. Any difference,
/// such as an override of the whole score, is shared among them all.
pub fn last_lines(feedback: &Feedback<'_>, percent: Points) -> String {
    let marked = feedback.marked;
    let priced = Vec::from_iter(feedback.scheme.rubric.lines.iter().map(|line| line.total()));
    let maxima = share_out(Points::HUNDRED, &priced);
    let lost = marked.marks.iter().map(|line| line.max_score.less(line.score));
    let kept = maxima.iter().zip(lost);
    let kept: Vec<Points> =
        kept.map(|(max, lost)| max.less(lost.rescale(marked.max_score, Points::HUNDRED))).collect();
    let sum: Points = kept.iter().copied().sum();
    let scores = if sum >= percent {
        share_out(percent, &kept)
    } else {
        let room = Vec::from_iter(maxima.iter().zip(&kept).map(|(max, &kept)| max.less(kept)));
        let more = share_out(percent.less(sum), &room);
        kept.iter().zip(more).map(|(&kept, more)| kept + more).collect()
    };

    let (mut problems, mut listed) = (Map::new(), Vec::new());
    for ((line, max), score) in marked.marks.iter().zip(maxima).zip(scores) {
        // A colon in a name breaks Autolab's parser.
        let name = printable(&line.name).replace(':', " ");
        if max > Points::ZERO {
            listed.push(format!("{name} {max}"));
            problems.insert(name, json!(score));
        }
    }
    let scores = json!({"scores": Value::Object(problems)});
    format!("Autolab's problems and their maxima: {}\n{scores}", listed.join(", "))
}
