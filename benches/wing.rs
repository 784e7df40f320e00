//! `wing play` on one thread, against the Java solution in `tests/wing/standalone` once that has warmed up.
//!
//! Both are timed in processor seconds. Java is spared its start-up, its compiler threads and its
//! first pass; we are spared nothing. It needs a JDK on the `PATH`, and Linux's `/proc`.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

const JAVA_GAMES: u64 = 8_000;
const OUR_GAMES: u64 = 2_000_000;
const TARGET: f64 = 25.0;

struct Measured {
    games_a_second: f64,
    won: u64,
}

fn compile(classes: &Path) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut javac = Command::new("javac");
    javac
        .args(["-Xlint:all", "-Werror", "-d"])
        .arg(classes)
        .arg(root.join("benches/WarmWing.java"));
    for source in fs::read_dir(root.join("tests/wing/standalone"))? {
        javac.arg(source?.path());
    }
    ensure!(javac.status().context("javac")?.success(), "the Java solution does not compile");
    Ok(())
}

fn java(classes: &Path, style: &str) -> Result<Measured> {
    let mut java = Command::new("java");
    java.arg("-cp").arg(classes).args(["WarmWing", style, &JAVA_GAMES.to_string()]);
    let printed = String::from_utf8(java.output()?.stdout)?;
    let (rate, won) = printed.trim().split_once(' ').context("Java gave no result")?;
    Ok(Measured { games_a_second: rate.parse()?, won: won.parse()? })
}

/// The processor time of all the children that have been waited for.
fn children_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks: Result<f64, _> = fields.skip(13).take(2).map(str::parse::<f64>).sum();
    Ok(ticks? / rustix::param::clock_ticks_per_second() as f64)
}

/// Also gives the peak of memory in KiB, as last seen before the process ended.
fn ours(style: &str, games: u64) -> Result<(Measured, u64)> {
    let before = children_seconds()?;
    let mut play = Command::new(env!("CARGO_BIN_EXE_cardring"));
    play.args([
        "wing",
        "play",
        "--jobs",
        "1",
        "--json",
        "-s",
        "1",
        "-p",
        style,
        &games.to_string(),
    ]);
    let mut child = play.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut peak = 0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let seen = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = seen.unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
    let result: serde_json::Value = serde_json::from_slice(&child.wait_with_output()?.stdout)?;
    let measured = Measured {
        games_a_second: games as f64 / (children_seconds()? - before),
        won: result["won"].as_u64().context("cardring gave no result")?,
    };
    Ok((measured, peak))
}

fn main() -> Result<ExitCode> {
    let classes = tempfile::tempdir()?;
    compile(classes.path())?;
    let mut met = true;
    for style in ["random", "biased", "strongBiased"] {
        let theirs = java(classes.path(), style)?;
        ensure!(
            ours(style, JAVA_GAMES)?.0.won == theirs.won,
            "the two do not play the same `{style}` games"
        );
        let ((_, small), (measured, large)) =
            (ours(style, OUR_GAMES / 10)?, ours(style, OUR_GAMES)?);
        let ratio = measured.games_a_second / theirs.games_a_second;
        println!(
            "{style}: Java {:.0} games a second, cardring {:.0}: {ratio:.0} times as many (target: {TARGET}); \
             {small} KiB, and {large} KiB for ten times the games",
            theirs.games_a_second, measured.games_a_second
        );
        met &= ratio >= TARGET && large <= small + small / 5;
    }
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
