//! Marking by a team: who marks whom, and what several rows for one student come to.
//!
//! A cell of `manual.csv` has the last word. Without one, the markers must agree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use jiff::SignedDuration;
use serde::Serialize;

use super::entries::Entries;
use super::manual::{self, Entered, Manual};
use crate::assignment::{DAY, Points, Rubric};
use crate::submission::{Identity, MARKERS};
use crate::util::text::InputError;

/// What people have entered for one student.
#[derive(Clone, Debug, Default)]
pub struct ManualEntry {
    pub judgement: Judgement,
    pub extension: SignedDuration,
    /// How long after the class's deadline the work came, in place of what the download says.
    pub delay: Option<SignedDuration>,
    pub opinions: Vec<Opinion>,
    /// The columns in which the rows disagree. None of their numbers is applied.
    pub disputed: Vec<String>,
}

/// The part of an entry that was made by looking at the work. Stores hold a digest of its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Judgement {
    /// The score for each manual line that has one, by the line's name.
    lines: Vec<(String, Points)>,
    /// Points to add, or to take off.
    pub adjustment: Option<f64>,
    /// For the student.
    pub comment: Option<String>,
    /// Whether a provisional mark is to stand as it is.
    pub settled: bool,
    /// For the staff.
    note: String,
    /// For the student, by the name of a rubric's line.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub on_lines: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_source: Option<String>,
}

impl Judgement {
    pub fn score(&self, line: &str) -> Option<Points> {
        self.lines.iter().find(|(name, _)| name == line).map(|&(_, score)| score)
    }
}

/// One marker's row for one student.
#[derive(Clone, Debug, Serialize)]
pub struct Opinion {
    pub marker: String,
    #[serde(flatten)]
    pub entered: Entered,
    /// The manual lines that the marker's sheet has a column for, and that still wait for them.
    pub awaited: Vec<String>,
}

/// `own` are the student's rows in `manual.csv`.
pub fn merge(rubric: &Rubric, own: &[&Entered], mut opinions: Vec<Opinion>) -> ManualEntry {
    // A sheet that has come back may lie beside the blank one that went out.
    let begun = opinions.iter().filter(|it| !it.entered.is_blank());
    let begun = BTreeSet::from_iter(begun.map(|it| it.marker.clone()));
    opinions.retain(|it| !it.entered.is_blank() || !begun.contains(&it.marker));
    for opinion in &mut opinions {
        opinion.awaited.retain(|line| own.iter().all(|it| !it.numbers.contains_key(line)));
    }
    let theirs = Vec::from_iter(opinions.iter().map(|it| &it.entered).filter(|it| !it.is_blank()));

    let mut disputed = Vec::new();
    let mut number = |heading: &str| {
        let mut given = Vec::from_iter(own.iter().filter_map(|it| it.numbers.get(heading)));
        if given.is_empty() {
            // To make no adjustment is to disagree with a marker who makes one.
            let blank = (heading == "adjustment").then_some(&0.0);
            given.extend(theirs.iter().filter_map(|it| it.numbers.get(heading).or(blank)));
        }
        given.dedup();
        disputed.extend((given.len() > 1).then(|| heading.to_owned()));
        let is_awaited = opinions.iter().any(|it| it.awaited.iter().any(|line| line == heading));
        given.first().map(|&&it| it).filter(|_| given.len() == 1 && !is_awaited)
    };
    let text = |heading: &str| {
        let joined = |rows: &[&Entered]| {
            rows.iter().filter_map(|it| it.texts.get(heading)).dedup().join("\n")
        };
        [own, &theirs].into_iter().map(joined).find(|text| !text.is_empty())
    };
    let score = |(name, _): (&str, _)| Some((name.to_owned(), number(name)?.try_into().ok()?));
    let on_lines = rubric.lines.iter().map(|line| &line.name);
    let judgement = Judgement {
        lines: rubric.manual_lines().filter_map(score).collect(),
        adjustment: number("adjustment").filter(|&points| points != 0.0),
        comment: text("comment"),
        settled: text("settled").is_some(),
        note: text("note").unwrap_or_default(),
        on_lines: on_lines
            .filter_map(|it| Some((it.clone(), text(&manual::on_line(it))?)))
            .collect(),
        on_source: text(manual::ON_SOURCE),
    };
    let [extension, delay] =
        ["extension_days", "days_late"].map(|it| Some(DAY.mul_f64(number(it)?)));
    ManualEntry { judgement, extension: extension.unwrap_or_default(), delay, opinions, disputed }
}

/// Deals out the students who have fewer than `each` markers, so that the loads of `markers` are
/// even. Each gets a new sheet in `out`. It gives those sheets, and how many students each has.
pub fn deal(
    out: &Path,
    (rubric, class): (&Rubric, &[Identity]),
    markers: &[String],
    each: usize,
) -> Result<Vec<(PathBuf, usize)>, InputError> {
    let mut entries = Entries::load(out, rubric)?;
    entries.assign(class)?;
    let mut class = Vec::from_iter(class.iter().map(|it| {
        let opinions = entries.manual.of(&it.id).into_iter().flat_map(|it| &it.opinions);
        let shown = entries.disguise(it).map_or(it.clone(), |disguise| disguise.identity(it));
        (shown, BTreeSet::from_iter(opinions.map(|it| &it.marker)))
    }));
    class.sort_by(|one, other| one.0.id.cmp(&other.0.id));
    let load = |marker| class.iter().filter(|(_, has)| has.contains(marker)).count();
    let mut hands = Vec::from_iter(markers.iter().map(|it| (it, load(it), Vec::new())));
    for (student, has) in &class {
        let free = hands.iter_mut().filter(|hand| !has.contains(hand.0));
        let free = free.sorted_by_key(|(_, load, dealt)| load + dealt.len());
        free.take(each.saturating_sub(has.len())).for_each(|hand| hand.2.push(student));
    }
    let write = |(marker, _, dealt): (&String, usize, Vec<&Identity>)| {
        let later = (2..).map(|nth| format!("{marker} ({nth}).csv"));
        let mut paths = [format!("{marker}.csv")]
            .into_iter()
            .chain(later)
            .map(|name| out.join(MARKERS).join(name));
        let path = paths.find(|it| !it.exists()).unwrap_or_default();
        Manual::offer(&path, rubric, dealt.iter().copied()).map(|()| (path, dealt.len()))
    };
    hands.into_iter().filter(|hand| !hand.2.is_empty()).map(write).collect()
}
