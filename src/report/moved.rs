//! The marks that moved between two reports, and why. Both are read from `results.json`, which
//! every release has written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use crate::assignment::Points;
use crate::grade::Memo;
use crate::submission::{Identity, MOVED};
use crate::util::text::InputError;
use crate::util::{disk, sheet};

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

impl Marks {
    pub fn read(out: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(File::open(out.join("results.json")).ok()?)).ok()
    }

    /// Tells of each mark that has moved from these to the report that is now in `out`, and leaves
    /// the list there. Points that wait for a marker, or did so, are no move.
    pub fn record_moves(&self, out: &Path, memo: &Memo) -> Result<Vec<String>, InputError> {
        let Some(now) = Self::read(out) else { return Ok(Vec::new()) };
        let old = BTreeMap::from_iter(self.students.iter().map(|it| (memo.owner_of(&it.id), it)));
        let has_new_rules = differ(&self.fingerprint, &now.fingerprint);
        let mut rows = vec![["id", "name", "before", "now", "why"].map(String::from)];
        let mut told = Vec::new();
        for new @ Student { id, name, .. } in &now.students {
            let Some(&old) = old.get(memo.owner_of(id)) else { continue };
            // A spreadsheet would take `4 / 20` for a date.
            let [from, to] = [old, new].map(|it| format!("{} of {}", it.score, it.max_score));
            let Some(why) = why(old, new, has_new_rules).filter(|_| from != to) else { continue };
            let title = Identity { name: name.clone(), ..Identity::labelled(id) }.title();
            told.push(format!("{title}: from {from} to {to}: {why}"));
            rows.push([id, name.as_deref().unwrap_or_default(), &from, &to, &why].map(sheet::cell));
        }
        if !told.is_empty() {
            disk::write(&out.join(MOVED), sheet::to_csv(rows, b',', true))?;
        }
        Ok(told)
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
    let awaits = |part: &Part| part.result == "awaited";
    let (mut changes, mut is_judged_anew, mut is_repriced) = (Vec::new(), false, false);
    for name in was.keys().chain(now.keys().filter(|name| !was.contains_key(*name))) {
        let [old, new] = [&was, &now].map(|parts| parts.get(name).copied().unwrap_or(&absent));
        if old.max_score == new.max_score && (old.score == new.score || awaits(old) || awaits(new))
        {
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
    let is_marked = !was.values().chain(now.values()).any(|part| awaits(part));
    let others = [old, new].map(|it| {
        let whole = it.overrides.iter().find(|set| set.name.is_none());
        [
            ("the adjustment", Some(it.adjustment).filter(|&it| is_marked && it != 0.0)),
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
