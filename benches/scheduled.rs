//! What a scheduled run costs beside a native one, in processor time. It must be a tenth or less.
//!
//! The gallery's correct solutions are graded three times: natively on one deck, natively on every
//! deck, and as by default. The differences leave out the builds. The scheduled figure includes
//! compiling the runtime, rewriting each program and starting its JVM, and both include judging.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

#[expect(dead_code, reason = "the races and the other edition are for the tests")]
#[path = "../tests/gallery/mod.rs"]
mod gallery;

const CARDRING: &str = env!("CARGO_BIN_EXE_cardring");
const TARGET: f64 = 0.1;

/// What one `cardring grade` took.
struct Cost {
    seconds: f64,
    runs: usize,
}

impl Cost {
    /// Seconds for each run that this made and `less` did not.
    fn per_run_beyond(&self, less: &Self) -> f64 {
        (self.seconds - less.seconds) / (self.runs - less.runs) as f64
    }
}

fn grade(folder: &Path, options: &str) -> Result<Cost> {
    // The shell's `times` gives its own time, and then that of all that it has waited for.
    let script = format!("\"$0\" grade class --out marks --fresh {options} >/dev/null && times");
    let shell = Command::new("sh").args(["-c", &script, CARDRING]).current_dir(folder).output()?;
    ensure!(shell.status.success(), "{}", String::from_utf8_lossy(&shell.stderr));
    let mut seconds = 0.0;
    for time in String::from_utf8(shell.stdout)?.split_whitespace().skip(2) {
        let (minutes, rest) =
            time.trim_end_matches('s').split_once('m').context("`times` is garbled")?;
        seconds += 60.0 * minutes.parse::<f64>()? + rest.replace(',', ".").parse::<f64>()?;
    }
    let results: Value = serde_json::from_slice(&fs::read(folder.join("marks/results.json"))?)?;
    let mut runs = 0;
    for student in results["students"].as_array().context("there are no students")? {
        ensure!(student["score"] == student["max_score"], "{} lost marks", student["id"]);
        runs += student["runs"].as_array().map_or(0, Vec::len);
    }
    Ok(Cost { seconds, runs })
}

fn main() -> Result<ExitCode> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    for style in gallery::STYLES {
        gallery::write(&folder.join("class"), "n-player", style)?;
    }
    let init = Command::new(CARDRING)
        .args(["init", "-a", "n-player", "one-deck"])
        .current_dir(folder)
        .output()?;
    ensure!(init.status.success(), "`cardring init` failed");
    let manifest = folder.join("one-deck/assignment.toml");
    let text = fs::read_to_string(&manifest)?;
    let (settings, _) = text.split_once("\n[[deck]]").context("the assignment has no deck")?;
    fs::write(manifest, format!("{settings}\n[[deck]]\nname = 'standard'\n"))?;

    let one_deck = grade(folder, "-a one-deck --schedules 0")?;
    let every_deck = grade(folder, "-a n-player --schedules 0")?;
    let by_default = grade(folder, "-a n-player")?;
    let (native, scheduled) =
        (every_deck.per_run_beyond(&one_deck), by_default.per_run_beyond(&every_deck));
    println!(
        "native:    {:6.1} ms a run, over {} runs",
        1e3 * native,
        every_deck.runs - one_deck.runs
    );
    println!(
        "scheduled: {:6.1} ms a run, over {} runs",
        1e3 * scheduled,
        by_default.runs - every_deck.runs
    );
    println!("ratio:     {:6.3} (at most {TARGET})", scheduled / native);
    Ok(if scheduled / native <= TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
