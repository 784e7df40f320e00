//! The checks, on stand-ins for programs: our own engine, and that with one thing wrong.

use std::cell::Cell;

use super::examiner::examine;
use super::invocation::Invocation;
use crate::games::wing::Wing;
use crate::games::wing::engine::{Redeals, Seeds, Style};
use crate::run::{Crash, Stop};
use crate::sandbox::{End, Limit};

/// What a right program does.
fn right(arguments: &str) -> Invocation {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let (seed, style, count) = match words[..] {
        ["-s", seed, "-p", style, count] => (seed, style, count),
        ["-s", seed, count] => (seed, "random", count),
        [count] => ("0", "random", count),
        _ => ("", "", ""),
    };
    let (status, stdout, stderr) = match (seed.parse(), style.parse::<Style>(), count.parse()) {
        (Ok(first), Ok(style), Ok(count)) => {
            let tally = Seeds { first, count }.play(style, Redeals::default(), |_| {});
            (0, format!("{tally}\n"), "")
        }
        _ => (1, String::new(), "usage\n"),
    };
    Invocation {
        arguments: arguments.to_owned(),
        stop: Stop::Ended(End::Exited(status)),
        crash: None,
        stdout,
        stderr: stderr.to_owned(),
    }
}

/// Each finding as `severity[check]`, and then each blocked check in brackets.
fn verdict(exact: bool, program: impl Fn(&str) -> Invocation) -> String {
    let wing = Wing { games: 100, seed: 1, exact, library: None, redeals: Redeals::default() };
    let run =
        |arguments: &str| Ok(Invocation { arguments: arguments.to_owned(), ..program(arguments) });
    let runs = examine(&wing, run).unwrap();
    assert_eq!(runs.len(), 8 + usize::from(exact));
    let findings = runs
        .iter()
        .flat_map(|run| run.outcomes.findings())
        .map(|found| format!("{}[{}]", found.severity, found.check));
    let blocked = runs
        .iter()
        .flat_map(|run| run.verdict().blocked)
        .flat_map(|blocked| blocked.checks)
        .map(|check| format!("({check})"));
    findings.chain(blocked).collect::<Vec<_>>().join(" ")
}

fn reworded(old: &str, new: &str) -> String {
    verdict(true, |arguments| {
        let ran = right(arguments);
        Invocation { stdout: ran.stdout.replace(old, new), ..ran }
    })
}

#[test]
fn a_right_program_has_no_finding() {
    assert_eq!(verdict(true, right), "");
}

#[test]
fn wording_costs_only_its_own_check() {
    assert_eq!(reworded("Won: ", "wins ="), "error[result-line]");
    assert_eq!(reworded(" lost", "\nlost"), "error[result-line]");
    assert_eq!(reworded("Won:  ", "Won: "), "warning[result-line]");
    assert_eq!(reworded("Won", "Playing...\nWon"), "warning[result-line]");
    assert_eq!(reworded("\n", "\r\n"), "");
}

#[test]
fn a_program_that_ignores_its_seed_is_charged_once() {
    let clock = Cell::new(0);
    let unseeded = |arguments: &str| {
        right(&arguments.replace("-s ", &format!("-s {}", clock.replace(clock.get() + 7) + 7)))
    };
    assert_eq!(
        verdict(true, unseeded),
        "error[repeatable] (seed-sequence) (styles) (exact-counts)"
    );
}

#[test]
fn a_program_that_plays_nothing_earns_nothing_for_its_seeds() {
    let idle = |arguments: &str| match right(arguments) {
        ran if ran.refused() => ran,
        ran => Invocation {
            stdout: format!("Won:  0 lost: {}", arguments.rsplit(' ').next().unwrap()),
            ..ran
        },
    };
    assert_eq!(verdict(false, idle), "error[styles] (repeatable) (seed-sequence)");
}

#[test]
fn an_ignored_or_refused_style_is_a_fault_of_styles() {
    let ignored = |arguments: &str| {
        right(&arguments.replace("strongBiased", "random").replace("biased", "random"))
    };
    assert_eq!(verdict(true, ignored), "error[styles] (exact-counts)");
    let refused = |arguments: &str| right(&arguments.replace("strongBiased", "strong"));
    assert_eq!(verdict(true, refused), "error[styles] (exact-counts)");
}

#[test]
fn a_hang_is_waited_for_once() {
    let hangs = Cell::new(0);
    let program = |arguments: &str| match right(arguments) {
        ran if arguments.ends_with("100") => {
            hangs.set(hangs.get() + 1);
            Invocation {
                stop: Stop::Ended(End::Exceeded(Limit::Cpu)),
                stdout: String::new(),
                ..ran
            }
        }
        ran => ran,
    };
    assert_eq!(verdict(false, program), "error[completes] (repeatable) (seed-sequence) (styles)");
    assert_eq!(hangs.get(), 1);
}

#[test]
fn a_crash_is_not_a_refusal() {
    let crash =
        || Some(Crash { class: Some("NumberFormatException".to_owned()), ..Crash::default() });
    let careless = |arguments: &str| Invocation {
        crash: crash().filter(|_| arguments.ends_with("many")),
        ..right(arguments)
    };
    assert_eq!(verdict(false, careless), "error[bad-arguments]");
    let broken = verdict(false, |_| Invocation { crash: crash(), ..right("") });
    assert!(
        broken.starts_with("error[completes] (") && broken.matches('(').count() == 7,
        "{broken}"
    );
}
