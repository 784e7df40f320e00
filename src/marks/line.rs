//! The marks for one line of the rubric.

use serde::Serialize;

use super::standing::CheckMark;
use crate::assignment::Points;

#[derive(Clone, Debug, Serialize)]
pub struct LineMark {
    pub name: String,
    pub score: Points,
    pub max_score: Points,
    pub checks: Vec<CheckMark>,
    /// For a line that a person marks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manual: Option<Progress>,
    /// What a marker wrote about it, for the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    Awaited,
    Entered,
}

impl LineMark {
    pub(super) fn of_checks(name: &str, checks: Vec<CheckMark>) -> Self {
        let score = checks.iter().map(|mark| mark.score).sum();
        let max_score = checks.iter().map(|mark| mark.max_score).sum();
        Self { name: name.to_owned(), score, max_score, checks, manual: None, comment: None }
    }

    pub(super) fn by_a_person(name: &str, score: Option<Points>, max_score: Points) -> Self {
        let manual = Some(if score.is_some() { Progress::Entered } else { Progress::Awaited });
        let score = score.unwrap_or_default();
        Self { name: name.to_owned(), score, max_score, checks: Vec::new(), manual, comment: None }
    }

    pub fn awaits_a_person(&self) -> bool {
        self.manual == Some(Progress::Awaited)
    }
}
