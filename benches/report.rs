//! The report for 1,000 students against that for 100: writing it again, and opening it in Chromium.

// A benchmark that cannot set itself up has nothing better to do than stop.
#![allow(clippy::unwrap_used)]

// Shared with the browser test, which uses the rest of it.
#[expect(dead_code)]
#[path = "../tests/cli/chromium.rs"]
mod chromium;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::{Value, json};

fn cardring(command: &str, folder: &Path) {
    let mut cardring = Command::new(env!("CARGO_BIN_EXE_cardring"));
    let ran = cardring.args(command.split(' ')).arg(folder).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
}

/// Grades the demo's class, and stores copies of its students until there are `size`.
fn store_class(out: &Path, size: usize) {
    cardring("demo --out", out);
    let read = |name: &str| -> Value {
        serde_json::from_slice(&fs::read(out.join("store").join(name)).unwrap()).unwrap()
    };
    let mut header = read("class.json");
    let originals = header["students"].as_array().unwrap().iter();
    let records: Vec<Value> =
        originals.map(|id| read(&format!("students/{}.json", id.as_str().unwrap()))).collect();
    let ids: Vec<String> = (0..size).map(|number| format!("student-{number:04}")).collect();
    for (id, mut record) in ids.iter().zip(records.into_iter().cycle()) {
        record["student"]["id"] = json!(id);
        fs::write(out.join(format!("store/students/{id}.json")), record.to_string()).unwrap();
    }
    header["students"] = json!(ids);
    fs::write(out.join("store/class.json"), header.to_string()).unwrap();
}

fn best_of_five(mut work: impl FnMut()) -> f64 {
    let mut time = || {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..5).map(|_| time()).fold(f64::MAX, f64::min)
}

fn main() -> ExitCode {
    let mut tab = chromium::Tab::new();
    let [small, large] = [100, 1000].map(|size| {
        let out = tempfile::tempdir().unwrap();
        store_class(out.path(), size);
        let writing = best_of_five(|| cardring("report", out.path()));
        let opening = best_of_five(|| {
            tab.open(&out.path().join("index.html"));
            // Asking where the last row is makes the browser lay the whole table out.
            let rows = "[...document.querySelectorAll('#class tbody tr')].filter(row => row.offsetTop).length";
            assert_eq!(tab.eval(rows), size);
        });
        println!("{size} students: `report` takes {writing:.2} s, and the page opens in {opening:.2} s");
        [writing, opening]
    });
    let [writing, opening] = [0, 1].map(|which| large[which] / small[which]);
    println!(
        "ten times the class costs {writing:.1} times to write and {opening:.1} to open (at most 12)"
    );
    if writing.max(opening) <= 12.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
