//! Grading a class from source: against a shell loop and the last release, and as the class grows.
//!
//! `cargo bench --bench class` runs every part. Name some after `--` to run only those: `cost`,
//! `single`, `release`, `loop`, `stuck` or `growth`. `CARDRING_CLASS` names a folder of `n-player`
//! solutions for `release` and `loop` to use in place of ours. The shell loop runs them unconfined,
//! so name only code that you trust.

mod course;
mod speed;

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use course::{Course, Kind};

const DECKS: [&str; 5] = ["standard", "rigged-1", "hostage-1", "dealt-win", "dry-pile"];

/// What an assistant would write. It waits between the answers only for a class that may need it.
const SHELL_LOOP: &str = r#"
class=$1; decks=$2; pause=$3; shift 3
for student in "$class"/*/; do
    main=$(grep -rl --include='*.java' 'void main' "$student" | grep -i 'cardgame[a-z]*\.java' | grep -vi 'test[a-z]*\.java' | head -n 1)
    [ -n "$main" ] || continue
    work=$(mktemp -d -p .) && cd "$work"
    package=$(sed -n 's/^package \(.*\);.*/\1./p' "$main")
    root=$(dirname "$main")/$(echo "$package" | sed 's/[^.]*\./..\//g')
    javac -d . -sourcepath "$root" "$main" && for deck; do
        cp "$decks/$deck.txt" pack.txt
        { echo $(($(wc -w < pack.txt) / 8)); sleep "$pause"; echo pack.txt; } |
            timeout 6 java -cp . "$package$(basename "$main" .java)"
    done
    cd .. && rm -rf "$work"
done
"#;

fn against_a_shell_loop() -> Result<bool> {
    let course = Course::native(&DECKS)?;
    let other = std::env::var_os("CARDRING_CLASS").map(std::path::absolute).transpose()?;
    // In public solutions about a tenth of all runs hang, and a twentieth play on for ever.
    course.enrol(&[(Kind::Right, 17), (Kind::Stuck, 2), (Kind::Endless, 1)])?;
    let class: PathBuf = other.clone().unwrap_or_else(|| course.path("class"));

    let started = Instant::now();
    let mut shell = Command::new("sh");
    shell.args(["-c", SHELL_LOOP, "sh"]).args([&class, &course.path("assignment/decks")]);
    shell.arg(if other.is_some() { "0.2" } else { "0" }).args(DECKS).current_dir(course.path(""));
    ensure!(
        shell.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success(),
        "the shell loop failed"
    );
    let theirs = started.elapsed().as_secs_f64();

    let ours = course.grade(&class, &[])?;
    if other.is_none() {
        ensure!(
            ours.runs("finished") == 85 && ours.runs("stuck") == 10,
            "the class did not end as it was written to"
        );
    }
    let ratio = theirs / ours.seconds;
    println!(
        "loop: shell {theirs:.1} s, cardring {:.1} s: {ratio:.1} times as fast (target: 5)",
        ours.seconds
    );
    Ok(ratio >= 5.0)
}

fn a_stuck_run() -> Result<bool> {
    const STUDENTS: usize = 10;
    let course = Course::native(&DECKS[..1])?;
    course.enrol(&[(Kind::Stuck, STUDENTS)])?;
    let graded = course.grade(&course.path("class"), &["--jobs", "1"])?;
    ensure!(graded.runs("stuck") == STUDENTS, "not every run was called stuck");
    let each = graded.seconds / STUDENTS as f64;
    println!("stuck: {each:.2} s a run, one at a time and with its build (target: under 2)");
    Ok(each < 2.0)
}

fn growth() -> Result<bool> {
    let grade = |students: usize| {
        let course = Course::whole()?;
        course.enrol(&[(Kind::Right, students)])?;
        let graded = course.grade(&course.path("class"), &[])?;
        ensure!(graded.runs("finished") > 60 * students, "not every run finished");
        println!(
            "growth: {students} students in {:.1} s, with {:.0} MiB in cardring and {:.0} MiB with its JVMs",
            graded.seconds, graded.own_mebibytes, graded.all_mebibytes
        );
        Ok(graded)
    };
    let (small, large) = (grade(20)?, grade(200)?);
    let (time, memory) = (large.seconds / small.seconds, large.all_mebibytes / small.all_mebibytes);
    let own = large.own_mebibytes / small.own_mebibytes;
    println!(
        "growth: {time:.1} times the time (target: 11), {memory:.2} times the memory \
         and {own:.2} in cardring (target: 1.5)"
    );
    Ok(time <= 11.0 && memory.max(own) <= 1.5)
}

fn main() -> Result<ExitCode> {
    type Part = (&'static str, fn() -> Result<bool>);
    let parts: [Part; 6] = [
        ("cost", speed::cost),
        ("single", speed::single),
        ("release", speed::release),
        ("loop", against_a_shell_loop),
        ("stuck", a_stuck_run),
        ("growth", growth),
    ];
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut has_met_all = true;
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            has_met_all &= part()?;
        }
    }
    Ok(if has_met_all { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
