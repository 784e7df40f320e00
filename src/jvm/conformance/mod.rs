//! The scheduler against the real JVM, and against programs whose fate is known.

use std::fs;
use std::sync::OnceLock;

use super::*;
use crate::sandbox::{Limits, Scratch};
use crate::schedule::*;

const CONFORMANCE: &str = include_str!("Conformance.java");
const TROUBLES: &str = include_str!("Troubles.java");

const STYLES: [Style; 4] = [Style::FirstVisit, Style::Sync, Style::Gather, Style::Jitter];

struct Kit {
    runtime: Runtime,
    conformance: Build,
    troubles: Build,
}

fn kit() -> Option<&'static Kit> {
    static KIT: OnceLock<Kit> = OnceLock::new();
    let jdk = Jdk::for_a_test()?;
    Some(KIT.get_or_init(|| {
        let compiler = Compiler::new(jdk).unwrap();
        let build = |main: &str, source: &str| {
            let work = Scratch::new().unwrap();
            fs::write(work.path().join(format!("{main}.java")), source).unwrap();
            let request =
                Request { work: work.path(), supplied: None, usual_main: main, main: None };
            compiler.build(request).unwrap()
        };
        Kit {
            runtime: Runtime::compile_with(
                &compiler,
                &["--release", "11", "-Xlint:all", "-Werror"],
            )
            .unwrap(),
            conformance: build("Conformance", CONFORMANCE),
            troubles: build("Troubles", TROUBLES),
        }
    }))
}

/// Runs a program on each of `seeds` in one JVM. Only its first prompt is answered.
fn runs(
    kit: &Kit,
    build: &Build,
    argument: &str,
    seeds: impl IntoIterator<Item = u64>,
) -> Result<Vec<History>, Error> {
    let program = kit.runtime.prepare(build)?;
    let stage = Scratch::new()?;
    let folder = stage.path().join("work");
    fs::create_dir(&folder)?;
    let mut session = Session::start(&program, stage.path(), &folder, Limits::default(), &[])?;
    let run = |seed| {
        let request = RunRequest {
            arguments: &[argument.to_owned()],
            seed,
            plan: &Plan::Explore {
                style: STYLES[seed as usize % STYLES.len()],
                spurious_wake_ups: true,
                stall_millis: 20,
            },
            traced: false,
            most_output: 1 << 20,
        };
        session.run(request, |prompt| (prompt == "name? ").then(|| "Ada".to_owned()))
    };
    seeds.into_iter().map(run).collect()
}

fn trouble(kit: &Kit, name: &str) -> Vec<History> {
    runs(kit, &kit.troubles, name, 1..=8).unwrap()
}

/// The line of `Troubles.java` that has this comment.
fn line(comment: &str) -> u32 {
    1 + TROUBLES.lines().position(|it| it.ends_with(comment)).unwrap() as u32
}

#[test]
fn every_primitive_does_what_the_real_one_does() {
    let Some(kit) = kit() else { return };
    let folder = Scratch::new().unwrap();
    let native = kit.conformance.command(folder.path(), Limits::default(), &[]).run().unwrap();
    let native = String::from_utf8(native.stdout).unwrap();
    assert_eq!(native.lines().count(), CONFORMANCE.matches("cases.put(").count());
    for outcome in runs(kit, &kit.conformance, "", 1..=24).unwrap() {
        assert_eq!((outcome.ending, &outcome.crashes), (Ending::Finished, &vec![]), "{outcome:?}");
        assert_eq!(outcome.races, []);
        for (scheduled, native) in outcome.console.lines().zip(native.lines()) {
            assert_eq!(scheduled, native);
        }
        assert_eq!(outcome.console.len(), native.len());
    }
}

#[test]
fn a_deadlock_names_the_line_and_the_holder() {
    let Some(kit) = kit() else { return };
    for outcome in trouble(kit, "deadlock") {
        let [main, other] = &outcome.waiting[..] else { panic!("{outcome:?}") };
        assert_eq!((outcome.ending, main.reason), (Ending::Stuck, Some(Reason::Join)));
        assert_eq!((other.reason, other.holder), (Some(Reason::Monitor), Some(0)));
        assert_eq!(other.frames[0].line, line("// wants the lock"));
    }
}

#[test]
fn a_livelock_is_told_from_a_long_wait() {
    let Some(kit) = kit() else { return };
    for outcome in trouble(kit, "livelock") {
        assert_eq!(outcome.ending, Ending::Spinning);
        let sites = kit.runtime.prepare(&kit.troubles).unwrap().sites;
        assert_eq!(sites[outcome.waiting[1].site.unwrap()].place.line, line("// spins"));
    }
    assert!(trouble(kit, "slow").iter().all(|it| it.ending == Ending::Finished));
}

#[test]
fn a_thread_that_catches_everything_does_not_outlive_its_run() {
    let Some(kit) = kit() else { return };
    assert!(trouble(kit, "swallows").iter().all(|it| it.ending == Ending::Finished));
}

#[test]
fn a_crash_in_any_thread_is_reported_with_its_line() {
    let Some(kit) = kit() else { return };
    let crash = &trouble(kit, "crash")[0].crashes[0];
    assert_eq!(
        (crash.thread, crash.exception.as_str()),
        (1, "java.lang.IndexOutOfBoundsException")
    );
    assert_eq!(crash.frames[0].line, line("// throws"));
}

#[test]
fn only_unordered_calls_on_a_collection_race() {
    let Some(kit) = kit() else { return };
    let races = |name| {
        runs(kit, &kit.troubles, name, 1..=40).unwrap().iter().any(|it| !it.races.is_empty())
    };
    assert!(races("race"));
    assert!(!races("ordered"));
}

#[test]
fn a_read_that_gets_no_answer_ends_the_run_as_asking() {
    let Some(kit) = kit() else { return };
    assert!(
        trouble(kit, "asks").iter().all(|it| it.ending == Ending::Asking && it.console == "name? ")
    );
}

#[test]
fn a_program_that_polls_its_input_is_answered() {
    let Some(kit) = kit() else { return };
    assert!(trouble(kit, "polls").iter().all(|it| it.console == "name? Ada"));
}

#[test]
fn the_console_is_kept_whole_until_it_is_endless() {
    let Some(kit) = kit() else { return };
    let run = |name| runs(kit, &kit.troubles, name, [1]).unwrap().remove(0);
    let (wordy, endless) = (run("wordy"), run("babbles"));
    assert_eq!((wordy.ending, wordy.console.lines().count()), (Ending::Finished, 20_000));
    assert_eq!((endless.ending, endless.console.lines().next()), (Ending::Endless, Some("line 0")));
}

#[test]
fn a_seed_gives_the_same_run_whatever_ran_before() {
    let Some(kit) = kit() else { return };
    let first = runs(kit, &kit.troubles, "varies", [1, 2]).unwrap();
    let second = runs(kit, &kit.troubles, "varies", [2, 1]).unwrap();
    assert_eq!((&first[0], &first[1]), (&second[1], &second[0]));
    assert_ne!(first[0].console, first[1].console);
}

#[test]
fn what_cannot_be_vouched_for_gets_no_verdict() {
    let Some(kit) = kit() else { return };
    let why = |name| runs(kit, &kit.troubles, name, [1]).unwrap_err().to_string();
    let place = format!("Troubles.java:{}", line("// is not modelled"));
    assert!(why("timer").ends_with(&format!("it uses `new Timer` at {place}")));
    assert_eq!(runs(kit, &kit.troubles, "counts", [1]).unwrap()[0].ending, Ending::Overrun);
}
