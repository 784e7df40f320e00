//! What grading costs with the default settings: beside plain runs, and beside the last release.
//!
//! `cargo bench --bench class -- cost single release` runs these parts. The last release is built
//! from the repository's history, unless `CARDRING_BASELINE` names another binary to compare with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::course::{CARDRING, Course, Kind};

const RELEASE: &str = "dd1af18";
const CLASS_SIZE: usize = 40;

/// Runs a shell script in `folder`, and gives the processor seconds of all that it waited for.
fn processor_seconds(script: &str, folder: &Path) -> Result<f64> {
    let script = format!("{{ {script}; }} >/dev/null && times");
    let shell = Command::new("sh").args(["-c", &script, CARDRING]).current_dir(folder).output()?;
    ensure!(shell.status.success(), "{}", String::from_utf8_lossy(&shell.stderr));
    let seconds = |time: &str| -> Result<f64> {
        let (minutes, rest) = time.trim_end_matches('s').split_once('m').context("no `times`")?;
        Ok(60.0 * minutes.parse::<f64>()? + rest.replace(',', ".").parse::<f64>()?)
    };
    // The shell's own two figures come first.
    String::from_utf8(shell.stdout)?.split_whitespace().skip(2).map(seconds).sum()
}

fn wall_seconds(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(started.elapsed().as_secs_f64())
}

fn baseline() -> Result<PathBuf> {
    if let Some(binary) = env::var_os("CARDRING_BASELINE") {
        return Ok(std::path::absolute(binary)?);
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(RELEASE);
    fs::create_dir_all(&folder)?;
    let script =
        r#"git -C "$0" archive "$1" | tar -x && cargo build --release --target-dir target"#;
    let mut build = Command::new("sh");
    build.args(["-c", script, env!("CARGO_MANIFEST_DIR"), RELEASE]).current_dir(&folder);
    ensure!(build.status()?.success(), "the last release could not be built");
    Ok(folder.join("target/release/cardring"))
}

/// A correct student's cost, in plain runs of their program on the standard deck.
pub fn cost() -> Result<bool> {
    const PLAIN_RUNS: usize = 30;
    let course = Course::whole()?;
    course.enrol(&[(Kind::Right, CLASS_SIZE)])?;
    let folder = course.path("");
    processor_seconds("javac -d plain class/000-0/*.java", &folder)?;
    let plain = format!(
        "cd plain && for run in $(seq {PLAIN_RUNS}); do \
         printf '4\\n../assignment/decks/standard.txt\\n' | java CardGame || exit; done"
    );
    // The machine's speed drifts, so plain runs are timed on both sides.
    let before = processor_seconds(&plain, &folder)?;
    let class = processor_seconds(r#""$0" grade class -a assignment --out marks"#, &folder)?;
    let plain = (before + processor_seconds(&plain, &folder)?) / (2 * PLAIN_RUNS) as f64;
    ensure!(failed_checks(&course.path("marks"))?.is_empty(), "a correct student lost marks");
    let (each, ratio) = (class / CLASS_SIZE as f64, class / CLASS_SIZE as f64 / plain);
    println!(
        "cost: {each:.2} s a student and {plain:.3} s a plain run: {ratio:.1} runs (target: 7)"
    );
    Ok(ratio <= 7.0)
}

/// The wait of a correct student who checks their own work.
pub fn single() -> Result<bool> {
    const ROUNDS: usize = 7;
    let (course, baseline) = (Course::whole()?, baseline()?);
    course.enrol(&[(Kind::Right, 1)])?;
    let time = |binary: &Path| {
        let mut grade = Command::new(binary);
        grade.args(["grade", "--single", "class/000-0", "-a", "n-player"]);
        wall_seconds(grade.current_dir(course.path("")))
    };
    let (mut theirs, mut ours) = (0.0, 0.0);
    for _ in 0..ROUNDS {
        theirs += time(&baseline)? / ROUNDS as f64;
        ours += time(CARDRING.as_ref())? / ROUNDS as f64;
    }
    let ratio = ours / theirs;
    println!("single: {ours:.1} s against {theirs:.1} s: {ratio:.2} (target: 0.5)");
    Ok(ratio <= 0.5)
}

/// A class's time beside the baseline's. It also lists each check that only the baseline fails.
pub fn release() -> Result<bool> {
    let (course, baseline) = (Course::whole()?, baseline()?);
    course.enrol(&[(Kind::Right, 17), (Kind::Stuck, 2), (Kind::Endless, 1)])?;
    let class =
        env::var_os("CARDRING_CLASS").map_or(Ok(course.path("class")), std::path::absolute)?;
    let time = |binary: &Path, out: &str| {
        let mut grade = Command::new(binary);
        grade.arg("grade").arg(&class).args(["-a", "n-player", "--out"]).arg(course.path(out));
        Ok::<_, anyhow::Error>((wall_seconds(&mut grade)?, failed_checks(&course.path(out))?))
    };
    let (theirs, failed_there) = time(&baseline, "theirs")?;
    let (ours, failed_here) = time(CARDRING.as_ref(), "ours")?;
    for (student, check) in failed_there.difference(&failed_here) {
        println!("release: {student} fails `{check}` only in the baseline");
    }
    let ratio = ours / theirs;
    println!(
        "release: {ours:.0} s and {} failed checks, against {theirs:.0} s and {}: {ratio:.2} \
         (target: 0.5)",
        failed_here.len(),
        failed_there.len()
    );
    Ok(ratio <= 0.5)
}

/// Each student and check that `results.json` in the folder `marks` gives as failed.
fn failed_checks(marks: &Path) -> Result<BTreeSet<(String, String)>> {
    let results: Value = serde_json::from_slice(&fs::read(marks.join("results.json"))?)?;
    let each = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let mut failed = BTreeSet::new();
    for student in each(&results["students"]) {
        let checks = each(&student["marks"]).into_iter().flat_map(|line| each(&line["checks"]));
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let name = |check: Value| (text(&student["id"]), text(&check["check"]));
        failed.extend(checks.filter(|check| check["result"] == "failed").map(name));
    }
    Ok(failed)
}
