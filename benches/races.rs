//! How often each of the gallery's races shows, under the scheduler and on real threads.
//!
//! It prints a Markdown table, and fails if the default schedules miss a race.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[path = "../tests/gallery/mod.rs"]
mod gallery;

/// How often the class is graded on real threads alone.
const NATIVE_ROUNDS: usize = 8;

#[derive(Deserialize)]
struct Results {
    students: Vec<Student>,
}

#[derive(Deserialize)]
struct Student {
    id: String,
    runs: Vec<Run>,
}

#[derive(Deserialize)]
struct Run {
    deck: String,
    schedule: Option<u64>,
    findings: Vec<cardring::Finding>,
}

fn grade(folder: &Path, assignment: &str, options: &[&str]) -> Result<Vec<Student>> {
    let mut grade = Command::new(env!("CARGO_BIN_EXE_cardring"));
    grade.args(["grade", "class", "--out", "marks", "--fresh", "-a", assignment]).args(options);
    let status = grade.current_dir(folder).stdout(Stdio::null()).status()?;
    ensure!(status.success(), "`cardring grade` failed");
    let results: Results = serde_json::from_slice(&fs::read(folder.join("marks/results.json"))?)?;
    Ok(results.students)
}

fn games<'a>(students: &'a [Student], id: &'a str) -> impl Iterator<Item = &'a Run> {
    let runs = students.iter().filter(move |student| student.id == id).flat_map(|it| &it.runs);
    runs.filter(|run| !run.deck.starts_with("bad input"))
}

/// A warning counts: a tie is only that in `n-player`, but it is the race all the same.
fn shows(run: &Run, check: &str) -> bool {
    run.findings.iter().any(|finding| finding.check.name() == check)
}

fn rate<'a>(runs: impl Iterator<Item = &'a Run>, check: &str) -> String {
    let (hits, misses): (Vec<_>, Vec<_>) = runs.partition(|run| shows(run, check));
    format!("{} of {}", hits.len(), hits.len() + misses.len())
}

fn main() -> Result<()> {
    println!("| Assignment | Race | Scheduled | Smallest N | Native |\n|---|---|---|---|---|");
    for assignment in gallery::EDITIONS {
        let folder = tempfile::tempdir()?;
        let (folder, races) = (folder.path(), gallery::races());
        for name in races.keys() {
            gallery::write(&folder.join("class"), assignment, name)?;
        }
        let by_default = grade(folder, assignment, &[])?;
        let mut natively = Vec::new();
        for _ in 0..NATIVE_ROUNDS {
            natively.extend(grade(folder, assignment, &["--schedules", "0"])?);
        }
        for (name, gallery::Race { check, .. }) in &races {
            let scheduled = || games(&by_default, name).filter(|run| run.schedule.is_some());
            let first = scheduled().filter(|run| shows(run, check)).filter_map(|it| it.schedule);
            let first = first.min().with_context(|| format!("`{name}` was missed"))?;
            let (scheduled, native) =
                (rate(scheduled(), check), rate(games(&natively, name), check));
            println!("| `{assignment}` | {name} | {scheduled} | {first} | {native} |");
        }
    }
    Ok(())
}
