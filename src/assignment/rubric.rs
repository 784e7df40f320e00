//! `[[rubric]]` and `[marking]`: what each check is worth.

use std::collections::{BTreeMap, BTreeSet};

use derive_more::{Add, Display, Sum};
use serde::{Deserialize, Serialize, Serializer};
use toml::Spanned;

use crate::finding::Check;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// In a rubric line, this stands for all the tests that have no price of their own.
const SHARED: &str = "tests";

/// Marks, in exact hundredths, so that sums are the same on every machine.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Add, Sum, Display, Deserialize,
)]
#[display("{}", self.to_f64().to_string())]
#[serde(try_from = "f64")]
pub struct Points(u64);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const HUNDRED: Self = Self(10_000);

    /// These points times `part / whole`, to the nearest hundredth. It is 0 if `whole` is 0.
    pub fn share(self, part: u64, whole: u64) -> Self {
        Self((self.0 * part + whole / 2).checked_div(whole).unwrap_or(0))
    }

    /// These points, earned out of `max`, on a scale that runs to `top`.
    pub fn rescale(self, max: Self, top: Self) -> Self {
        top.share(self.0, max.0)
    }

    /// These points minus `other`, but not below 0.
    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// These points with some added or taken off, but not below 0.
    pub fn adjusted(self, by: f64) -> Self {
        Self(self.0.saturating_add_signed((by * 100.0).round() as i64))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl TryFrom<f64> for Points {
    type Error = String;

    fn try_from(points: f64) -> Result<Self, String> {
        if (0.0..=1e6).contains(&points) {
            Ok(Self((points * 100.0).round() as u64))
        } else {
            Err(format!("points run from 0 to a million, and this is {points}"))
        }
    }
}

impl Serialize for Points {
    /// Whole marks are whole numbers.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_multiple_of(100) {
            serializer.serialize_u64(self.0 / 100)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

/// How checks turn into marks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rubric {
    pub lines: Vec<RubricLine>,
    /// Whether a failed check keeps the share of its points for the decks on which it passed.
    pub per_deck: bool,
}

impl Rubric {
    pub fn prices(&self, check: Check) -> bool {
        self.lines.iter().any(|line| line.points.contains_key(&check))
    }

    /// The name and the points of each line that a person marks.
    pub fn manual_lines(&self) -> impl Iterator<Item = (&str, Points)> {
        self.lines.iter().filter_map(|line| Some((line.name.as_str(), line.manual?)))
    }
}

/// A heading of the feedback, and the points for each check under it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RubricLine {
    pub name: String,
    pub points: BTreeMap<Check, Points>,
    /// The points that a person gives, in a line that has no checks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manual: Option<Points>,
}

impl RubricLine {
    pub fn total(&self) -> Points {
        self.points.values().copied().chain(self.manual).sum()
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Marking {
    per_deck: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RubricEntry {
    name: Spanned<String>,
    points: Option<Spanned<BTreeMap<Check, Points>>>,
    manual: Option<Points>,
}

impl RubricEntry {
    pub(super) fn prices(&self, check: Check) -> bool {
        self.points.as_ref().is_some_and(|points| points.get_ref().contains_key(&check))
    }
}

/// The rubric for a game that has these `checks`. Those among `sharing` that no line prices share the
/// points of [`SHARED`], or else what the lines leave of 100.
pub(super) fn rubric(
    source: &TomlFile,
    marking: Marking,
    entries: Option<Spanned<Vec<RubricEntry>>>,
    checks: &[Check],
    mut sharing: Vec<Check>,
) -> Result<Rubric, InputError> {
    let (whole, entries) = entries.map_or((0..0, Vec::new()), |it| (it.span(), it.into_inner()));
    sharing.retain(|&check| !entries.iter().any(|line| line.prices(check)));
    let shared = Some(Check::named(SHARED.to_owned()))
        .filter(|it| !sharing.is_empty() && !checks.contains(it));
    let checks = Vec::from_iter(checks.iter().copied().chain(shared));
    let mut priced = BTreeSet::new();
    let mut lines: Vec<RubricLine> = Vec::new();
    for RubricEntry { name, points, manual } in entries {
        if points.is_some() == manual.is_some() {
            let cause = "a rubric line has either `points` for checks or `manual` for a person";
            return Err(source.error(name.span(), cause));
        }
        let points = points.unwrap_or(Spanned::new(name.span(), BTreeMap::new()));
        if lines.iter().any(|line| line.name == *name.get_ref()) {
            return Err(source.error(name.span(), "an earlier rubric line has this name"));
        }
        if let Some(check) = points.get_ref().keys().find(|check| !checks.contains(check)) {
            let known = checks.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
            let cause = format!("`{check}` is not a check of this assignment, which has {known}");
            return Err(source.error(points.span(), cause));
        }
        if let Some(check) = points.get_ref().keys().find(|&&check| !priced.insert(check)) {
            let cause =
                format!("`{check}` is in an earlier rubric line, and would be charged twice");
            return Err(source.error(points.span(), cause));
        }
        lines.push(RubricLine { name: name.into_inner(), points: points.into_inner(), manual });
    }
    if !sharing.is_empty() {
        let left = Points::HUNDRED.less(lines.iter().map(RubricLine::total).sum());
        let given = lines
            .iter_mut()
            .enumerate()
            .find_map(|(at, line)| Some((at, line.points.remove(&shared?)?)));
        if given.is_none() && left == Points::ZERO {
            let cause = format!(
                "this leaves none of 100 points for the test `{}`; give the tests some to share, as in `{SHARED} = 50`",
                sharing[0]
            );
            return Err(source.error(whole, cause));
        }
        let (at, pool) = given.unwrap_or_else(|| {
            let at = lines.iter().position(|it| it.name == "Tests" && it.manual.is_none());
            let new =
                RubricLine { name: "Tests".to_owned(), points: BTreeMap::new(), manual: None };
            lines.splice(..0, at.is_none().then_some(new));
            (at.unwrap_or(0), left)
        });
        let up_to = |nth| pool.share(nth, sharing.len() as u64);
        lines[at]
            .points
            .extend((0..).zip(&sharing).map(|(nth, &it)| (it, up_to(nth + 1).less(up_to(nth)))));
    }
    if lines.iter().flat_map(|line| line.points.values()).all(|&points| points == Points::ZERO) {
        return Err(source.error(whole, "no `[[rubric]]` gives any points"));
    }
    Ok(Rubric { lines, per_deck: marking.per_deck })
}
