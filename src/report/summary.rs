//! The class at a glance: a short row for each student, as a table and as `grades.csv`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write as _;

use anstyle::Style;
use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::feedback::Feedback;
use super::style::{BOLD, GREEN, RED, YELLOW};
use crate::assignment::{Points, Scheme};
use crate::finding::{Check, Evidence, Status};
use crate::grade::file_stem;
use crate::marks::{LineMark, Marked, Opinion, Standing};
use crate::submission::{Entry, Identity};
use crate::util::sheet::{self, cell};
use crate::util::text::{self, clip, count, printable};

/// What is kept of a student once their own pages are written.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub student: Identity,
    /// The name of their feedback files.
    pub stem: String,
    pub status: Status,
    pub score: Points,
    pub max_score: Points,
    /// The mark to give out. There is none for work that we failed to grade, nor for a provisional
    /// mark that has not been accepted.
    pub percent: Option<Points>,
    /// The points earned so far, as a percentage, if the mark is provisional.
    pub provisional: Option<Points>,
    /// The score for each line of the rubric that applies and has been marked.
    pub lines: Vec<Option<Points>>,
    pub failed: Vec<Check>,
    /// The checks that have a finding and did not fail.
    pub warned: BTreeSet<Check>,
    pub aliases: Vec<String>,
    pub markers: Vec<Opinion>,
    pub disputed: Vec<String>,
    /// Why a person should review the work.
    pub review: Vec<String>,
    pub overridden: bool,
    /// Whether points were lost on a check that could not be made.
    pub is_blocked: bool,
    /// Whether we ran their program.
    pub ran: bool,
    /// Whether it has threads to be checked, and was run only on real ones.
    pub is_unscheduled: bool,
    /// What lateness cost.
    pub penalty: Points,
    /// Whether the mark waits for a person to mark a line of the rubric.
    pub awaits_a_person: bool,
    /// Whether the mark waits for word of when the work was handed in.
    pub is_undated: bool,
    /// Whether the work has changed since a person entered marks for it.
    pub is_stale: bool,
    /// For a gradebook.
    pub comment: String,
}

impl Row {
    pub fn new(marked: &Marked, feedback: &Feedback<'_>, accepts_provisional: bool) -> Self {
        let (percent, result) = (marked.out_of(Points::HUNDRED), &marked.result);
        let score_of = |line: &LineMark| {
            let is_marked = line.max_score > Points::ZERO && !line.awaits_a_person();
            (percent.is_some() && is_marked).then_some(line.score)
        };
        let is_awaited =
            |line: &LineMark| line.awaits_a_person() && !marked.disputed.contains(&line.name);
        Self {
            student: marked.student.clone(),
            stem: file_stem(&marked.student.id),
            status: result.status,
            score: marked.score,
            max_score: marked.max_score,
            percent: percent.filter(|_| accepts_provisional || !marked.provisional),
            provisional: percent.filter(|_| marked.provisional),
            lines: marked.marks.iter().map(score_of).collect(),
            failed: marked.failed().collect(),
            warned: (marked.mistakes.iter().filter(|it| !it.finding.is_error()))
                .map(|it| it.finding.check)
                .filter(|&check| marked.failed().all(|failed| failed != check))
                .collect(),
            aliases: marked.aliases.clone(),
            markers: marked.markers.clone(),
            disputed: marked.disputed.clone(),
            is_blocked: marked.checks().any(|it| {
                matches!(it.result, Standing::Blocked | Standing::Settled)
                    && it.score < it.max_score
            }),
            review: result.review.iter().map(|reason| clip(reason, 300).into_owned()).collect(),
            overridden: !marked.overrides.is_empty() || marked.adjustment.is_some(),
            penalty: marked.lateness.as_ref().map_or(Points::ZERO, |late| late.penalty),
            awaits_a_person: marked.provisional && marked.marks.iter().any(is_awaited),
            is_undated: marked.is_undated,
            is_stale: marked.is_stale,
            comment: feedback.comment(),
            is_unscheduled: result.status == Status::Graded
                && result.evidence.contains(&Evidence::Runs)
                && !result.evidence.contains(&Evidence::Schedules),
            ran: result.runs.iter().any(|run| run.ending.is_some()),
        }
    }

    /// What is wrong with the work, in a few words.
    fn faults(&self) -> (Style, String) {
        let is_full = self.score == self.max_score;
        match self.status {
            Status::Graded if !self.failed.is_empty() => (RED, self.failed.iter().join(", ")),
            Status::Graded if !self.warned.is_empty() => {
                (YELLOW, format!("warned: {}", self.warned.iter().join(", ")))
            }
            Status::Graded if is_full => (GREEN, "none".into()),
            Status::Graded if self.provisional.is_some() => (YELLOW, "none so far".into()),
            Status::Graded if self.overridden => (YELLOW, "overridden".into()),
            Status::Graded if self.is_blocked => (YELLOW, "some checks could not be made".into()),
            Status::Graded => (GREEN, "none".into()),
            status => (YELLOW, status.to_string()),
        }
    }
}

/// Each check that anyone fails, and how many do, commonest first.
pub fn commonest(rows: &[Row]) -> Vec<(Check, usize)> {
    let tally = rows.iter().flat_map(|row| row.failed.iter().copied()).counts();
    tally.into_iter().sorted_by_key(|&(check, students)| (Reverse(students), check)).collect()
}

pub fn median(rows: &[Row]) -> Option<Points> {
    let marks = rows.iter().filter_map(|row| row.percent).sorted().collect_vec();
    let middle = [marks.get(marks.len().checked_sub(1)? / 2)?, marks.get(marks.len() / 2)?];
    Some(middle.into_iter().copied().sum::<Points>().share(1, 2))
}

/// The table for a terminal, in colour, and the entries of the download that were not graded.
pub fn table(rows: &[Row], entries: &[Entry]) -> String {
    let name = |row: &Row| printable(&clip(&row.student.title(), 48)).into_owned();
    let width = rows.iter().map(|row| name(row).width()).fold("student".len(), usize::max);
    // Points are of no use for comparing marks that are out of different maxima.
    let is_alike = rows.iter().all(|row| row.max_score == rows[0].max_score);
    let points = |text: &str| if is_alike { format!("  {text:>11}") } else { String::new() };
    let mut table =
        format!("{BOLD}{:<width$}{}  {:>7}  faults{BOLD:#}\n", "student", points("score"), "%");
    for row in rows {
        let (style, faults) = row.faults();
        let (score, percent) =
            row.percent.or(row.provisional).map_or(("-".to_owned(), "-".to_owned()), |percent| {
                (format!("{} / {}", row.score, row.max_score), format!("{:.1}", percent.to_f64()))
            });
        let tags = [
            (row.student.late == Some(true), "late"),
            (row.provisional.is_some(), "provisional"),
            (!row.review.is_empty(), "needs review"),
        ];
        let tags = tags.into_iter().filter(|tag| tag.0).map(|tag| tag.1).join("; ");
        let tags = if tags.is_empty() { tags } else { format!(" ({tags})") };
        let name = name(row);
        let padding = " ".repeat(width - name.width());
        let _ = writeln!(
            table,
            "{name}{padding}{}  {percent:>7}  {style}{faults}{style:#}{tags}",
            points(&score)
        );
    }
    let _ = write!(table, "\n{}", count(rows.len(), "student"));
    table.extend(median(rows).map(|median| format!(", median {:.1}%", median.to_f64())));
    let mut tell = |is_so: fn(&Row) -> bool, what: &str| {
        let students = rows.iter().filter(|row| is_so(row)).count();
        table.extend((students > 0).then(|| format!(", {students} {what}")));
    };
    tell(|row| row.provisional.is_some(), "provisional");
    tell(|row| !row.review.is_empty(), "to review");
    tell(|row| row.awaits_a_person, "to mark");
    let commonest = commonest(rows)
        .into_iter()
        .take(3)
        .map(|(check, students)| format!("{check} ({students})"));
    let commonest = text::list(commonest);
    table.extend((!commonest.is_empty()).then(|| format!(". Commonest faults: {commonest}")));
    table += ".\n";
    let not_graded = entries.iter().filter_map(|it| Some((&it.name, it.why_not_graded()?)));
    for (at, (name, why)) in not_graded.enumerate() {
        table += if at == 0 { "\nIn the download, but not graded:\n" } else { "" };
        let _ = writeln!(table, "  {}: {}", printable(name), printable(why));
    }
    table
}

pub fn csv(rows: &[Row], scheme: &Scheme) -> Vec<u8> {
    let columns = ["id", "name", "status", "score", "max_score", "percent", "late"].into_iter();
    let lines = scheme.rubric.lines.iter().map(|line| line.name.as_str());
    let header = columns.chain(lines).chain(["failed", "review", "late_penalty", "provisional"]);
    let number = |points: Option<Points>| points.map(|it| it.to_string()).unwrap_or_default();
    let yes_or_no = |is_so| if is_so { "yes" } else { "no" }.to_owned();
    let cells = |row: &Row| {
        let Identity { id, name, late, .. } = &row.student;
        let mut cells =
            vec![cell(id), cell(name.as_deref().unwrap_or_default()), row.status.to_string()];
        let score = row.percent.or(row.provisional).and(Some(row.score));
        cells.extend([score, Some(row.max_score), row.percent].map(number));
        cells.push(late.map(yes_or_no).unwrap_or_default());
        cells.extend(row.lines.iter().copied().map(number));
        cells.push(row.failed.iter().join(" "));
        cells.extend([cell(&row.review.join("; ")), row.penalty.to_string()]);
        cells.push(yes_or_no(row.provisional.is_some()));
        cells
    };
    let header: Vec<String> = header.map(cell).collect();
    sheet::to_csv([header].into_iter().chain(rows.iter().map(cells)), b',', false)
}
