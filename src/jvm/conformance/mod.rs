//! The scheduler against the real JVM, and against programs whose fate is known.

use std::collections::BTreeSet;
use std::fs;
use std::sync::OnceLock;

use super::*;
use crate::sandbox::{Limits, Scratch};
use crate::schedule::*;

const CONFORMANCE: &str = include_str!("Conformance.java");
const TROUBLES: &str = include_str!("Troubles.java");
const HEIR: &str = "class Heir {
    static final ThreadLocal<Integer> GIFT = new InheritableThreadLocal<>();
    public static void main(String[] a) {
        GIFT.set(0);
        new Thread(() -> System.out.println(GIFT.get())).start();
    }
}";

struct Kit {
    runtime: Runtime,
    conformance: Build,
    outcomes: Build,
    sharing: Build,
    troubles: Build,
    /// Programs that leave state behind in their classes or their threads.
    stateful: [Build; 4],
}

fn kit() -> Option<&'static Kit> {
    static KIT: OnceLock<Kit> = OnceLock::new();
    let jdk = Jdk::for_a_test()?;
    Some(KIT.get_or_init(|| {
        let compiler = Compiler::new(jdk);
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
            outcomes: build("Outcomes", include_str!("Outcomes.java")),
            sharing: build("Sharing", include_str!("Sharing.java")),
            troubles: build("Troubles", TROUBLES),
            stateful: [
                build("Heir", HEIR),
                build("Initialising", include_str!("Initialising.java")),
                build(
                    "Suit",
                    &counting_in("enum Suit { HEARTS; int n;", "Suit.valueOf(\"HEARTS\").n"),
                ),
                build("Table", &counting_in("interface Table { int[] N = {0};", "N[0]")),
            ],
        }
    }))
}

/// The type that begins with `head`, with a main method that prints `counter` and adds to it.
fn counting_in(head: &str, counter: &str) -> String {
    format!("{head} public static void main(String[] a) {{ System.out.println({counter}++); }} }}")
}

/// Each way of exploring in turn, with every rare condition but long pauses.
fn plan(seed: u64) -> Plan {
    let styles = [Style::FirstVisit, Style::Sync, Style::Gather, Style::Jitter];
    let spurious_wake_ups = true;
    match styles.get(seed as usize % 6) {
        Some(&style) => {
            Plan::Explore { style, spurious_wake_ups, stall_millis: 20, outlasts_sleeps: false }
        }
        None if seed % 6 == 4 => {
            Plan::Prioritise { priorities: Priorities::Pct, spurious_wake_ups }
        }
        None => Plan::Prioritise { priorities: Priorities::Pos, spurious_wake_ups },
    }
}

/// Runs a program on each of `seeds` in one JVM. Only its first prompt is answered.
fn runs(
    kit: &Kit,
    build: &Build,
    argument: &str,
    seeds: impl IntoIterator<Item = u64>,
) -> Result<Vec<History>, Error> {
    with_session(kit, build, |session| {
        seeds.into_iter().map(|seed| run(session, argument, seed, &plan(seed))).collect()
    })
}

fn with_session<T>(kit: &Kit, build: &Build, act: impl FnOnce(&mut Session) -> T) -> T {
    let (program, stage) = (kit.runtime.prepare(build).unwrap(), Scratch::new().unwrap());
    let folder = stage.path().join("work");
    fs::create_dir(&folder).unwrap();
    act(&mut Session::start(&program, stage.path(), &folder, Limits::default(), &[]).unwrap())
}

fn run(session: &mut Session, argument: &str, seed: u64, plan: &Plan) -> Result<History, Error> {
    let arguments = &[argument.to_owned()];
    session.run(request(arguments, seed, plan), |prompt| {
        (prompt == "name? ").then(|| "Ada".to_owned())
    })
}

fn request<'a>(arguments: &'a [String], seed: u64, plan: &'a Plan) -> RunRequest<'a> {
    RunRequest {
        arguments,
        seed,
        plan,
        traced: false,
        max_output: 1 << 20,
        max_steps: None,
        is_a_test: false,
        ends_input: false,
    }
}

fn native(build: &Build, argument: &str) -> String {
    let folder = Scratch::new().unwrap();
    let command = build.command(folder.path(), Limits::default(), &[]).arg(argument);
    String::from_utf8(command.run().unwrap().stdout).unwrap()
}

fn trouble(kit: &Kit, name: &str) -> Vec<History> {
    runs(kit, &kit.troubles, name, 1..=6).unwrap()
}

/// The line of `Troubles.java` that has this comment.
fn line(comment: &str) -> u32 {
    1 + TROUBLES.lines().position(|it| it.ends_with(comment)).unwrap() as u32
}

#[test]
fn every_primitive_does_what_the_real_one_does() {
    let Some(kit) = kit() else { return };
    let native = native(&kit.conformance, "");
    let hook_lines = 1;
    assert_eq!(native.lines().count(), CONFORMANCE.matches("cases.put(").count() + hook_lines);
    for history in runs(kit, &kit.conformance, "", 1..=24).unwrap() {
        assert_eq!(
            (history.ending, &history.crashes),
            (Ending::Finished, &vec![]),
            "{}",
            history.console
        );
        assert_eq!(history.races, []);
        for (scheduled, native) in history.console.lines().zip(native.lines()) {
            assert_eq!(scheduled, native);
        }
        assert_eq!(history.console.len(), native.len());
    }
}

#[test]
fn every_run_begins_as_it_would_in_a_new_jvm() {
    let Some(kit) = kit() else { return };
    for build in &kit.stateful {
        let native = native(build, "");
        assert!(native.starts_with('0'), "{native}");
        for history in runs(kit, build, "", 1..=3).unwrap() {
            assert_eq!((&history.console, history.crashes), (&native, vec![]));
        }
    }
}

#[test]
fn the_schedules_reach_every_outcome_that_java_allows_and_no_other() {
    let Some(kit) = kit() else { return };
    let cases = |console: &str| -> Vec<[String; 3]> {
        let fields = |line: &str| line.split(':').map(str::to_owned).collect::<Vec<_>>();
        console.lines().map(|line| fields(line).try_into().unwrap()).collect()
    };
    let seen = |console: &str| -> BTreeSet<_> {
        cases(console).into_iter().map(|[name, _, outcome]| (name, outcome)).collect()
    };
    let native = native(&kit.outcomes, "100");
    let mut allowed = BTreeSet::new();
    for [name, outcomes, _] in cases(&native) {
        allowed.extend(outcomes.split(' ').map(|it| (name.clone(), it.to_owned())));
    }
    let histories = runs(kit, &kit.outcomes, "1", 1..=60).unwrap();
    assert!(histories.iter().all(|it| it.ending == Ending::Finished && it.crashes.is_empty()));
    let scheduled = seen(&histories.into_iter().map(|it| it.console).collect::<String>());
    assert!(seen(&native).is_subset(&scheduled), "{:?}", seen(&native));
    assert_eq!(scheduled, allowed);
}

#[test]
fn a_deadlock_names_the_line_and_the_holder() {
    let Some(kit) = kit() else { return };
    for history in trouble(kit, "deadlock") {
        let [main, other] = &history.waiting[..] else { panic!("{history:?}") };
        assert_eq!((history.ending, main.reason), (Ending::Stuck, Some(Reason::Join)));
        assert_eq!((other.reason, other.holder), (Some(Reason::Monitor), Some(0)));
        assert_eq!(other.frames[0].line, line("// wants the lock"));
    }
}

#[test]
fn an_endless_busy_wait_is_told_from_a_long_wait() {
    let Some(kit) = kit() else { return };
    for history in trouble(kit, "busy-waits") {
        assert_eq!(history.ending, Ending::BusyWaiting);
        let sites = kit.runtime.prepare(&kit.troubles).unwrap().sites;
        assert_eq!(sites[history.waiting[1].site.unwrap()].place.line, line("// spins"));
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
fn each_unordered_use_is_a_race_with_the_harm_that_it_can_do() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.sharing, |session| {
        for (name, worst) in [
            ("field", Harm::None),
            ("element", Harm::None),
            ("printed list", Harm::None),
            ("builder", Harm::None),
            ("sleep", Harm::None),
            ("two locks", Harm::None),
            ("map", Harm::None),
            ("list", Harm::Overlap),
            ("flag", Harm::Awaited),
            ("counter", Harm::LostUpdate),
            ("volatile counter", Harm::LostUpdate),
        ] {
            let harm = |seed| {
                let history = run(session, name, seed, &plan(seed)).unwrap();
                history.races.iter().map(|race| race.harm).max()
            };
            let harms: BTreeSet<_> = (1..=48).map(harm).collect();
            assert_eq!(harms.last(), Some(&Some(worst)), "{name}");
            assert_eq!(harms.contains(&None), name == "volatile counter", "{name}");
        }
    });
}

#[test]
fn safe_publication_is_never_a_race() {
    let Some(kit) = kit() else { return };
    for history in runs(kit, &kit.sharing, "safe", 1..=18).unwrap() {
        assert_eq!((history.ending, history.crashes), (Ending::Finished, vec![]));
        assert_eq!(history.races, []);
    }
}

#[test]
fn a_wait_in_the_jdks_own_classes_says_what_it_is_for() {
    let Some(kit) = kit() else { return };
    let [abandons, starves] = ["abandons", "starves"].map(|name| trouble(kit, name).remove(0));
    let Waiting { reason, holder, has_holder_ended, .. } = abandons.waiting[0];
    assert_eq!((reason, holder, has_holder_ended), (Some(Reason::Lock), Some(1), true));
    assert_eq!((starves.ending, starves.waiting[0].reason), (Ending::Stuck, Some(Reason::Element)));
}

#[test]
fn a_time_out_is_reported_only_if_it_ends_a_hang() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        let mut time_out = |name| run(session, name, 1, &Plan::Script(vec![])).unwrap().time_out;
        assert_eq!(time_out("gives up").map(|it| (it.thread, it.millis)), Some((0, 500)));
        assert_eq!(time_out("is patient"), None);
    });
}

#[test]
fn a_loop_that_ends_neither_spins_nor_busy_waits() {
    let Some(kit) = kit() else { return };
    for history in trouble(kit, "ends") {
        assert_eq!((history.ending, history.busy_waits), (Ending::Finished, vec![]));
    }
}

#[test]
fn a_run_that_uses_up_its_steps_says_whether_it_was_getting_anywhere() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        let mut fate = |name: &str| {
            let (arguments, plan) = ([name.to_owned()], plan(1));
            let brief = RunRequest { max_steps: Some(100_000), ..request(&arguments, 1, &plan) };
            let history = session.run(brief, |_| None).unwrap();
            (history.ending, history.lively)
        };
        assert_eq!(fate("counts").0, Ending::Overrun);
        assert_eq!(fate("copies").0, Ending::Overrun);
        assert_eq!(fate("dithers"), (Ending::Livelock, false));
        assert!(fate("dines").1);
    });
}

#[test]
fn assertions_count_only_once_they_are_enabled() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        assert_eq!(run(session, "asserts", 1, &plan(1)).unwrap().crashes, []);
        let (arguments, plan) = (["asserts".to_owned()], plan(1));
        let test = RunRequest { is_a_test: true, ..request(&arguments, 1, &plan) };
        let crashes = session.run(test, |_| None).unwrap().crashes;
        assert_eq!(crashes[0].exception, "java.lang.AssertionError");
    });
}

#[test]
fn a_line_of_output_is_traced_to_the_thread_and_the_source_line_that_made_it() {
    let Some(kit) = kit() else { return };
    let sites = kit.runtime.prepare(&kit.troubles).unwrap().sites;
    let history = trouble(kit, "logs").remove(0);
    let origin = |text| history.origin(text).map(|it| (it.thread, sites[it.site].place.line));
    let origins: Vec<_> = history.console.lines().map(origin).collect();
    assert_eq!(origins, [Some((1, line("// composes"))), Some((0, line("// formats")))]);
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
fn a_jvm_that_will_not_start_is_our_failure() {
    let Some(kit) = kit() else { return };
    let (program, stage) = (kit.runtime.prepare(&kit.troubles).unwrap(), Scratch::new().unwrap());
    let limits = Limits { memory: 1 << 10, ..Limits::default() };
    let error = Session::start(&program, stage.path(), stage.path(), limits, &[]).unwrap_err();
    assert!(error.to_string().starts_with("the scheduler could not start"), "{error}");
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
    assert!(why("parallel").ends_with(&format!("it uses `List.parallelStream` at {place}")));
}
