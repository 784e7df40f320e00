//! The words for one mistake: how often it was seen, what it costs, and how to see it again.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::assignment::Points;
use crate::finding::{Check, Finding, Origin, Run};
use crate::marks::{self, Charge, Marked, Mistake};
use crate::util::text;

/// One mistake, as it is told.
#[derive(Serialize)]
pub struct Told<'a> {
    #[serde(flatten)]
    pub finding: &'a Finding,
    /// Such as "7 of 40 schedules on rigged-1, and also on tie".
    pub seen: String,
    /// False if it shows only in native runs that cross-check the schedules, and so costs nothing.
    pub charged: bool,
    pub cost: Points,
    pub replay: Option<&'a str>,
    /// The check whose points it bears on.
    #[serde(skip)]
    pub under: Check,
    /// For an error, such as "costs 8 points".
    #[serde(skip)]
    pub price: Option<String>,
    #[serde(skip)]
    pub run: &'a Run,
}

/// The mistakes of `marked`, whose runs these are.
pub fn all<'a>(marked: &'a Marked, runs: &'a [Run]) -> Vec<Told<'a>> {
    let tell = |mistake: &'a Mistake| {
        let (finding, run) = (&mistake.finding, &runs[mistake.run]);
        let under = if let Charge::Under(check) = mistake.charge { check } else { finding.check };
        Told {
            finding,
            seen: seen(mistake, runs, marks::inputs(&marked.result)),
            charged: run.counts(),
            cost: mistake.cost,
            replay: run.replay.as_deref().filter(|_| finding.is_error() || under != Check::Format),
            under,
            price: finding.is_error().then(|| price(marked, mistake, under)),
            run,
        }
    };
    marked.mistakes.iter().map(tell).collect()
}

pub fn points(points: f64) -> String {
    format!("{points} point{}", if points == 1.0 { "" } else { "s" })
}

fn price(marked: &Marked, mistake: &Mistake, under: Check) -> String {
    let is_lost = marked.checks().any(|mark| mark.check == under && mark.score < mark.max_score);
    let own = match (mistake.charge, mistake.cost) {
        (Charge::Under(_), Points::ZERO) if is_lost => {
            format!("costs no more, as `{under}` is lost")
        }
        (Charge::Under(_), Points::ZERO) => "costs nothing".to_owned(),
        (Charge::Under(_), cost) if under == mistake.finding.check => {
            format!("costs {}", points(cost.to_f64()))
        }
        (Charge::Under(_), cost) => format!("costs {} of `{under}`", points(cost.to_f64())),
        _ => "costs nothing, as only a native run shows it".to_owned(),
    };
    match mistake.blocks {
        Points::ZERO => own,
        more => format!("{own}, and leaves {} untested", points(more.to_f64())),
    }
}

fn seen(mistake: &Mistake, runs: &[Run], inputs: &str) -> String {
    let shown = &runs[mistake.run];
    let showing = || mistake.seen_in.iter().map(|&run| &runs[run]);
    let mut listed = BTreeSet::from([&shown.name]);
    let others = Vec::from_iter(showing().map(|run| &run.name).filter(|&it| listed.insert(it)));
    let is_a_sibling = |run: &&Run| run.name == shown.name && run.schedule().is_some();
    let here = match shown.origin {
        Origin::Scheduled(_) => {
            let all = text::count(runs.iter().filter(is_a_sibling).count(), "schedule");
            format!("{} of {all} on {}", showing().filter(is_a_sibling).count(), shown.name)
        }
        Origin::Native => format!("a run on {}", shown.name),
        Origin::CrossCheck => format!("a native run on {}", shown.name),
        Origin::Files if inputs == "cases" => shown.name.clone(),
        Origin::Files => format!("the game on {}", shown.name),
    };
    // A trial's name is a whole phrase, and several of those make no list.
    let is_a_case = shown.case.as_ref() == Some(&shown.name);
    let (inputs, most_listed) = if is_a_case { (inputs, 4) } else { ("inputs", 1) };
    match others.len() {
        0 => here,
        few if few <= most_listed => format!("{here}, and also on {}", text::list(others)),
        more => format!("{here}, and also on {more} other {inputs}"),
    }
}
