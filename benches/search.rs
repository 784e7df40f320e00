//! The systematic search beside loom, and `explore` beside `java Models.java`.
//!
//! `cargo bench --bench search --features loom` fails if the search needs more executions than
//! loom on any model, or if `explore` takes too long.

use std::process::{Command, ExitCode, Output};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use loom::sync::atomic::AtomicUsize;
use loom::sync::{Condvar, Mutex, MutexGuard};
use serde_json::Value;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/Models.java");
const ROUNDS: u32 = 3;

/// Runs the jobs on threads of their own, and gives back what they shared.
fn together<T: Send + Sync + 'static>(shared: T, jobs: &[fn(&T)]) -> Arc<T> {
    let shared = Arc::new(shared);
    let start = |&job: &fn(&T)| {
        let shared = Arc::clone(&shared);
        loom::thread::spawn(move || job(&shared))
    };
    for thread in Vec::from_iter(jobs.iter().map(start)) {
        thread.join().expect("no job panics");
    }
    shared
}

fn lock(cell: &Mutex<i32>) -> MutexGuard<'_, i32> {
    cell.lock().expect("no job panics")
}

fn counter() {
    let add: fn(&Mutex<i32>) = |count| (0..2).for_each(|_| *lock(count) += 1);
    assert_eq!(*lock(&together(Mutex::new(0), &[add; 3])), 6);
}

fn compare_and_set() {
    let add: fn(&AtomicUsize) = |count| {
        loop {
            let seen = count.load(SeqCst);
            if count.compare_exchange(seen, seen + 1, SeqCst, SeqCst).is_ok() {
                break;
            }
        }
    };
    assert_eq!(together(AtomicUsize::new(0), &[add; 2]).load(SeqCst), 2);
}

fn buffer() {
    fn swap((slot, changed): &(Mutex<i32>, Condvar), from: i32, to: i32) {
        let mut value = lock(slot);
        while *value != from {
            value = changed.wait(value).expect("no job panics");
        }
        *value = to;
        changed.notify_all();
    }
    together(
        (Mutex::new(0), Condvar::new()),
        &[|it| swap(it, 0, 1), |it| swap(it, 0, 1), |it| (0..2).for_each(|_| swap(it, 1, 0))],
    );
}

fn shift(from: &Mutex<i32>, to: &Mutex<i32>, amount: i32) {
    let (mut from, mut to) = (lock(from), lock(to));
    *from -= amount;
    *to += amount;
}

fn philosophers() {
    together(
        [0; 3].map(Mutex::new),
        &[|[a, b, _]| shift(a, b, 0), |[_, b, c]| shift(b, c, 0), |[a, _, c]| shift(a, c, 0)],
    );
}

fn bank() {
    let audit = |[a, b]: &[Mutex<i32>; 2]| assert_eq!(*lock(a) + *lock(b), 0);
    together([0; 2].map(Mutex::new), &[|[a, b]| shift(a, b, 1), |[a, b]| shift(a, b, -2), audit]);
}

/// The command's last output, and its mean time in seconds.
fn time(command: &mut Command) -> Result<(Output, f64)> {
    let started = Instant::now();
    let output = (0..ROUNDS).map(|_| command.output()).reduce(Result::and).context("no run")??;
    Ok((output, started.elapsed().as_secs_f64() / f64::from(ROUNDS)))
}

fn explore(model: &str) -> Result<(Value, f64)> {
    let mut explore = Command::new(env!("CARGO_BIN_EXE_cardring"));
    let (output, seconds) = time(explore.args(["explore", MODELS, "--json", "--", model]))?;
    Ok((serde_json::from_slice(&output.stdout)?, seconds))
}

fn main() -> Result<ExitCode> {
    let models: [(&str, fn()); 5] = [
        ("counter", counter),
        ("compare-and-set", compare_and_set),
        ("buffer", buffer),
        ("philosophers", philosophers),
        ("bank", bank),
    ];
    let mut has_met_all = true;
    for (name, model) in models {
        let (executions, started) = (Arc::new(AtomicU64::new(0)), Instant::now());
        let counted = Arc::clone(&executions);
        loom::model(move || {
            counted.fetch_add(1, SeqCst);
            model();
        });
        let (theirs, their_time) = (executions.load(SeqCst), started.elapsed().as_secs_f64());
        let (found, seconds) = explore(name)?;
        ensure!(found["verdict"] == "pass" && found["search"]["complete"] == true, "{found}");
        let ours = found["search"]["executions"].as_u64().context("no executions")?;
        println!("{name}: {ours} executions in {seconds:.2} s; loom {theirs} in {their_time:.3} s");
        has_met_all &= ours <= theirs;
    }
    // Real threads may never come out of the deadlock, so its plain run is of the mended model.
    for (name, plain, verdict, target) in [
        ("counter", "counter", "pass", 3.0),
        ("deadlock", "philosophers", "fail", 3.0),
        ("large", "large", "pass", 15.0),
    ] {
        let (_, once) = time(Command::new("java").args([MODELS, plain]))?;
        let (found, seconds) = explore(name)?;
        ensure!(found["verdict"] == verdict, "{found}");
        let ratio = seconds / once;
        println!("{name}: {seconds:.2} s, {ratio:.1} times `java Models.java` (target: {target})");
        has_met_all &= ratio <= target;
    }
    Ok(if has_met_all { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
