//! The marks that moved between two reports, and why. Both are read from `results.json`, which
//! every release has written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use crate::assignment::Points;
use crate::grade::Memo;
use crate::submission::Identity;

#[derive(Deserialize)]
pub struct Marks {
    fingerprint: Option<String>,
    students: Vec<Student>,
}

#[derive(Deserialize)]
struct Student {
    id: String,
    name: Option<String>,
    work: Option<String>,
    score: Points,
    max_score: Points,
    marks: Vec<Part>,
    #[serde(default)]
    adjustment: f64,
    lateness: Option<Part>,
    #[serde(default)]
    overrides: Vec<Part>,
}

/// A line of the rubric, a check, an override or a late penalty.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    #[serde(alias = "check")]
    name: Option<String>,
    #[serde(alias = "penalty")]
    score: Points,
    max_score: Points,
    #[serde(alias = "manual")]
    result: String,
    checks: Vec<Part>,
}

pub struct Move {
    pub student: Identity,
    /// The mark before and after, such as "74 / 80".
    pub marks: [String; 2],
    pub why: String,
}

impl Marks {
    pub fn read(out: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(File::open(out.join("results.json")).ok()?)).ok()
    }

    /// A mark that only gained the points for which it was waiting has not moved.
    pub fn since(&self, before: &Self, memo: &Memo) -> Vec<Move> {
        let old = BTreeMap::from_iter(before.students.iter().map(|it| (memo.owner_of(&it.id), it)));
        let has_new_rules = differ(&before.fingerprint, &self.fingerprint);
        let moved = self.students.iter().filter_map(|new| {
            let old = *old.get(memo.owner_of(&new.id))?;
            let marks = [old, new].map(|it| format!("{} / {}", it.score, it.max_score));
            let student = Identity { name: new.name.clone(), ..Identity::labelled(&new.id) };
            let why = why(old, new, has_new_rules).filter(|_| marks[0] != marks[1])?;
            Some(Move { student, marks, why })
        });
        moved.collect()
    }
}

fn differ(old: &Option<String>, new: &Option<String>) -> bool {
    old.is_some() && new.is_some() && old != new
}

impl Student {
    /// The checks and the manual lines, by name.
    fn parts(&self) -> BTreeMap<&str, &Part> {
        let manual = self.marks.iter().filter(|line| line.checks.is_empty());
        let parts = self.marks.iter().flat_map(|line| &line.checks).chain(manual);
        parts.filter_map(|part| Some((part.name.as_deref()?, part))).collect()
    }
}

fn why(old: &Student, new: &Student, has_new_rules: bool) -> Option<String> {
    let (was, now, absent) = (old.parts(), new.parts(), Part::default());
    let (mut changes, mut is_judged_anew, mut is_repriced) = (Vec::new(), false, false);
    for name in was.keys().chain(now.keys().filter(|name| !was.contains_key(*name))) {
        let [old, new] = [&was, &now].map(|parts| parts.get(name).copied().unwrap_or(&absent));
        if old.max_score == new.max_score && (old.score == new.score || old.result == "awaited") {
            continue;
        }
        let is_ours = |it: &Part| !["", "awaited", "entered", "overridden"].contains(&&*it.result);
        let is_judged = is_ours(old) && is_ours(new) && old.result != new.result;
        is_judged_anew |= is_judged;
        is_repriced |= !is_judged && old.max_score != new.max_score;
        let [old, new] = [old, new].map(|it| match &*it.result {
            "" => "nothing".to_owned(),
            result => format!("{} / {} ({result})", it.score, it.max_score),
        });
        changes.push(format!("`{name}` went from {old} to {new}"));
    }
    let was_marked = was.values().all(|it| it.result != "awaited");
    let others = [old, new].map(|it| {
        let whole = it.overrides.iter().find(|set| set.name.is_none());
        [
            ("the adjustment", Some(it.adjustment).filter(|&it| was_marked && it != 0.0)),
            ("the late penalty", it.lateness.as_ref().map(|late| late.score.to_f64())),
            ("the override of the whole mark", whole.map(|set| set.score.to_f64())),
        ]
    });
    for ((what, old), (_, new)) in others[0].into_iter().zip(others[1]).filter(|(a, b)| a != b) {
        let [old, new] = [old, new].map(|it| it.map_or("nothing".to_owned(), |it| it.to_string()));
        changes.push(format!("{what} went from {old} to {new}"));
    }
    let has_new_work = differ(&old.work, &new.work);
    let causes = [
        (has_new_work, "the work has changed"),
        (is_judged_anew && has_new_rules, "the assignment's rules or inputs have changed"),
        (is_judged_anew && !has_new_work && !has_new_rules, "the work was judged again"),
        (is_repriced, "the rubric has changed"),
    ];
    let causes = causes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
    (!changes.is_empty()).then(|| Vec::from_iter(causes.chain(changes)).join("; "))
}
