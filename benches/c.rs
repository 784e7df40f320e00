//! How many schedules of a C program are run in the time that ThreadSanitizer takes for one run.
//!
//! It fails if that is fewer than five. The time to build is left out on both sides.

use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// Two producers and two consumers, which have too many orders to be searched to the end.
const BUFFER: &str = include_str!("buffer.c");
const PLAIN_RUNS: u32 = 200;
const TARGET: f64 = 5.0;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("buffer.c");
    fs::write(&source, BUFFER)?;
    let explore = |schedules: &str| -> Result<(f64, f64)> {
        let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_cardring")), Instant::now());
        let ran = command.arg("explore").arg(&source).args(["--json", "--schedules", schedules]);
        let found: serde_json::Value = serde_json::from_slice(&ran.output()?.stdout)?;
        ensure!(found["verdict"] == "pass", "{found:#}");
        Ok((found["schedules"].as_f64().context("no count")?, start.elapsed().as_secs_f64()))
    };
    let (few, many) = (explore("1")?, explore("400")?);
    let ours = (many.0 - few.0) / (many.1 - few.1);

    let checked = folder.path().join("checked");
    let mut build = Command::new("cc");
    build.args(["-g", "-fsanitize=thread", "-pthread", "-o"]).args([&checked, &source]);
    ensure!(build.status()?.success(), "`cc` cannot build with ThreadSanitizer");
    let start = Instant::now();
    for _ in 0..PLAIN_RUNS {
        ensure!(Command::new(&checked).output()?.status.success(), "a plain run failed");
    }
    let theirs = f64::from(PLAIN_RUNS) / start.elapsed().as_secs_f64();

    println!("{ours:.0} schedules a second, and {theirs:.0} runs of ThreadSanitizer");
    ensure!(ours >= TARGET * theirs, "that is only {:.1} times as many", ours / theirs);
    Ok(())
}
