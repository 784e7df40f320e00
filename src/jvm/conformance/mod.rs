//! The scheduler against the real JVM, and against programs whose fate is known.

mod orders;
mod sweep;

use std::collections::BTreeSet;
use std::fs;
use std::sync::OnceLock;

use super::*;
use crate::sandbox::{Limits, Scratch};
use crate::schedule::*;

const CONFORMANCE: &str = include_str!("../../../tests/conformance/Conformance.java");
const TROUBLES: &str = include_str!("../../../tests/conformance/Troubles.java");
const HEIR: &str = "class Heir {
    static final ThreadLocal<Integer> GIFT = new InheritableThreadLocal<>();
    public static void main(String[] a) {
        GIFT.set(0);
        Thread heir = new Thread(() -> System.out.println(GIFT.get()));
        GIFT.set(1);
        heir.start();
    }
}";

/// A run, and what the engine makes of it.
#[derive(Debug, PartialEq)]
struct Ran {
    history: History,
    found: Analysis,
}

struct Kit {
    compiler: Compiler,
    runtime: Runtime,
    conformance: Build,
    outcomes: Build,
    sharing: Build,
    troubles: Build,
    /// It needs JDK 21 or later.
    newer: Option<Build>,
    /// Programs that leave state behind in their classes or their threads.
    stateful: [Build; 4],
}

fn kit() -> Option<&'static Kit> {
    static KIT: OnceLock<Kit> = OnceLock::new();
    let jdk = Jdk::for_a_test()?;
    Some(KIT.get_or_init(|| {
        let version = jdk.version();
        let compiler = Compiler::new(jdk);
        let build = |main: &str, source: &str| build(&compiler, &[(main, source)]);
        Kit {
            runtime: Runtime::compile(&compiler).unwrap(),
            conformance: build("Conformance", CONFORMANCE),
            outcomes: build("Outcomes", include_str!("../../../tests/conformance/Outcomes.java")),
            sharing: build("Sharing", include_str!("../../../tests/conformance/Sharing.java")),
            troubles: build("Troubles", TROUBLES),
            newer: (version >= 21)
                .then(|| build("Newer", include_str!("../../../tests/conformance/Newer.java"))),
            stateful: [
                build("Heir", HEIR),
                build("Initialising", include_str!("../../../tests/conformance/Initialising.java")),
                build(
                    "Suit",
                    &counting_in("enum Suit { HEARTS; int n;", "Suit.valueOf(\"HEARTS\").n"),
                ),
                build("Table", &counting_in("interface Table { int[] N = {0};", "N[0]")),
            ],
            compiler,
        }
    }))
}

/// Builds these classes, of which the first is the main one.
fn build(compiler: &Compiler, sources: &[(&str, &str)]) -> Build {
    let work = Scratch::new().unwrap();
    for (class, source) in sources {
        fs::write(work.path().join(format!("{class}.java")), source).unwrap();
    }
    let request = Request {
        work: work.path(),
        supplied: None,
        usual_main: sources[0].0,
        main: None,
        harness: None,
    };
    compiler.build(request).unwrap()
}

/// The type that begins with `head`, with a main method that prints `counter` and adds to it.
fn counting_in(head: &str, counter: &str) -> String {
    format!("{head} public static void main(String[] a) {{ System.out.println({counter}++); }} }}")
}

/// Each way of exploring in turn, with every rare condition now and then, but no long pauses.
fn plan(seed: u64) -> Plan {
    use Style::*;
    let style = [FirstVisit, Sync, Gather, Jitter, Starve, Shuffle][seed as usize % 6];
    let spurious_wake_ups = seed % 5 < 2;
    Plan::new(
        seed,
        Rule::Explore { style, spurious_wake_ups, stall_millis: 20, outlasts_sleeps: false },
    )
}

/// Runs a program on each of `seeds` in one JVM. Only its first prompt is answered.
fn runs(
    kit: &Kit,
    build: &Build,
    argument: &str,
    seeds: impl IntoIterator<Item = u64>,
) -> Result<Vec<Ran>, Error> {
    with_session(kit, build, |session| {
        seeds.into_iter().map(|seed| run(session, argument, &plan(seed))).collect()
    })
}

fn with_session<T>(kit: &Kit, build: &Build, act: impl FnOnce(&mut Session) -> T) -> T {
    let (program, stage) = (kit.runtime.prepare(build).unwrap(), Scratch::new().unwrap());
    let folder = stage.path().join("work");
    fs::create_dir(&folder).unwrap();
    act(&mut Session::start(&program, stage.path(), &folder, Limits::default(), &[]).unwrap())
}

fn run(session: &mut Session, argument: &str, plan: &Plan) -> Result<Ran, Error> {
    make(session, request(&[argument.to_owned()], plan))
}

fn make(session: &mut Session, request: RunRequest<'_>) -> Result<Ran, Error> {
    let history = session.run(request, |prompt| (prompt == "name? ").then(|| "Ada".to_owned()))?;
    Ok(Ran { found: Analysis::of(&history, &session.sites), history })
}

fn request<'a>(arguments: &'a [String], plan: &'a Plan) -> RunRequest<'a> {
    RunRequest {
        arguments,
        plan,
        max_output: 1 << 20,
        max_steps: None,
        is_a_test: false,
        unshuffled: None,
        ends_input: false,
    }
}

fn native(build: &Build, argument: &str) -> String {
    let folder = Scratch::new().unwrap();
    let command = build.command(folder.path(), Limits::default(), &[]).arg(argument);
    String::from_utf8(command.run().unwrap().stdout).unwrap()
}

fn trouble(kit: &Kit, name: &str) -> Vec<Ran> {
    runs(kit, &kit.troubles, name, 1..=6).unwrap()
}

fn run_plainly(kit: &Kit, name: &str) -> Ran {
    with_session(kit, &kit.troubles, |session| run(session, name, &Plan::new(1, Rule::PLAIN)))
        .unwrap()
}

/// The line of `Troubles.java` that has this comment.
fn line(comment: &str) -> u32 {
    1 + TROUBLES.lines().position(|it| it.ends_with(comment)).unwrap() as u32
}

#[test]
fn the_runtime_compiles_for_the_oldest_jdk_with_no_warning() {
    let Some(kit) = kit() else { return };
    let strictly = ["--release", "11", "-Xlint:all", "-Werror"];
    runtime::compile_into(Scratch::new().unwrap().path(), &kit.compiler, &strictly).unwrap();
}

#[test]
fn every_primitive_does_what_the_real_one_does() {
    let Some(kit) = kit() else { return };
    let native = native(&kit.conformance, "");
    let hook_lines = 1;
    assert_eq!(native.lines().count(), CONFORMANCE.matches("cases.put(").count() + hook_lines);
    for ran in runs(kit, &kit.conformance, "", 1..=24).unwrap() {
        assert_eq!(
            (ran.found.fate, &ran.history.crashes),
            (Fate::Finished, &vec![]),
            "{}",
            ran.history.console
        );
        assert_eq!(ran.found.races, []);
        for (scheduled, native) in ran.history.console.lines().zip(native.lines()) {
            assert_eq!(scheduled, native);
        }
        assert_eq!(ran.history.console.len(), native.len());
    }
}

#[test]
fn every_run_begins_as_it_would_in_a_new_jvm() {
    let Some(kit) = kit() else { return };
    for build in &kit.stateful {
        let native = native(build, "");
        assert!(native.starts_with('0'), "{native}");
        for ran in runs(kit, build, "", 1..=3).unwrap() {
            assert_eq!((&ran.history.console, ran.history.crashes), (&native, vec![]));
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
    let all = runs(kit, &kit.outcomes, "1", 1..=60).unwrap();
    assert!(all.iter().all(|it| it.found.fate == Fate::Finished && it.history.crashes.is_empty()));
    let scheduled = seen(&all.into_iter().map(|it| it.history.console).collect::<String>());
    assert_eq!(scheduled, allowed);
    assert!(seen(&native).is_subset(&scheduled), "{:?}", seen(&native));
}

#[test]
fn a_deadlock_names_the_line_and_the_holder() {
    let Some(kit) = kit() else { return };
    for ran in trouble(kit, "deadlock") {
        let [main, other] = &ran.found.waiting[..] else { panic!("{ran:?}") };
        assert_eq!((ran.found.fate, main.reason), (Fate::Stuck, Some(Reason::Join)));
        assert_eq!((other.reason, other.holder), (Some(Reason::Monitor), Some(0)));
        assert_eq!(ran.history.threads[1].frames[0].line, line("// wants the lock"));
    }
}

#[test]
fn an_endless_busy_wait_is_told_from_a_long_wait() {
    let Some(kit) = kit() else { return };
    for ran in trouble(kit, "busy-waits") {
        assert_eq!(ran.found.fate, Fate::BusyWaiting);
        let sites = kit.runtime.prepare(&kit.troubles).unwrap().sites;
        assert_eq!(sites[ran.found.waiting[1].site.unwrap()].place.line, line("// spins"));
    }
    assert!(trouble(kit, "slow").iter().all(|it| it.found.fate == Fate::Finished));
}

#[test]
fn a_thread_that_catches_everything_does_not_outlive_its_run() {
    let Some(kit) = kit() else { return };
    assert!(trouble(kit, "swallows").iter().all(|it| it.found.fate == Fate::Finished));
}

#[test]
fn a_crash_in_any_thread_is_reported_with_its_line() {
    let Some(kit) = kit() else { return };
    let crash = &trouble(kit, "crash")[0].history.crashes[0];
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
            ("element", Harm::Overwrite),
            ("same value", Harm::None),
            ("copied array", Harm::None),
            ("size", Harm::None),
            ("builder", Harm::Overwrite),
            ("sleep", Harm::Overwrite),
            ("two locks", Harm::Overwrite),
            ("filled array", Harm::Overwrite),
            ("published array", Harm::Published),
            ("made by a callback", Harm::Restructured),
            ("ordered by access", Harm::Restructured),
            ("volatile lock", Harm::StaleTest),
            ("entry", Harm::Overwrite),
            ("entry of an object", Harm::Overwrite),
            ("date", Harm::Overwrite),
            ("statistics", Harm::Overwrite),
            ("published", Harm::Published),
            ("printed list", Harm::Restructured),
            ("map", Harm::Restructured),
            ("view", Harm::Restructured),
            ("subclass", Harm::Restructured),
            ("list", Harm::Restructured),
            ("parallel", Harm::Restructured),
            ("volatile seat", Harm::StaleTest),
            ("enum", Harm::Awaited),
            ("listener", Harm::LostUpdate),
            ("accessors", Harm::LostUpdate),
            ("volatile atomic", Harm::LostUpdate),
            ("flag", Harm::Awaited),
            ("counter", Harm::LostUpdate),
            ("volatile counter", Harm::LostUpdate),
            ("volatile entry", Harm::LostUpdate),
            ("volatile record", Harm::StaleTest),
            ("volatile stock", Harm::StaleTest),
            ("overdraft", Harm::StaleTest),
            ("funds", Harm::None),
            ("hash", Harm::None),
            ("late stream", Harm::Restructured),
            ("synchronized stream", Harm::Restructured),
            ("matcher", Harm::Overwrite),
            ("buffer", Harm::Overwrite),
        ] {
            let harm = |seed| {
                let ran = run(session, name, &plan(seed)).unwrap();
                ran.found.races.iter().map(|race| race.harm).max()
            };
            let harms: BTreeSet<_> = (1..=48).map(harm).collect();
            assert_eq!(harms.last(), Some(&Some(worst)), "{name}");
            assert_eq!(harms.contains(&None), name.starts_with("volatile"), "{name}");
        }
    });
}

#[test]
fn a_job_half_done_is_seen_however_many_threads_do_it() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.sharing, |session| {
        for (name, style) in [("half done", Style::AfterWrite), ("two stages", Style::AfterUnlock)]
        {
            let rule = Rule::Explore {
                style,
                spurious_wake_ups: false,
                stall_millis: 0,
                outlasts_sleeps: false,
            };
            let mut seen = |rule| run(session, name, &Plan::new(1, rule)).unwrap().history.console;
            assert_eq!([seen(Rule::PLAIN), seen(rule)], ["true\n", "false\n"], "{name}");
        }
    });
}

#[test]
fn safe_publication_is_never_a_race() {
    let Some(kit) = kit() else { return };
    let all =
        ["safe", "caches", "tested again"].map(|it| runs(kit, &kit.sharing, it, 1..=18).unwrap());
    for ran in all.into_iter().flatten() {
        assert_eq!((ran.found.fate, ran.history.crashes), (Fate::Finished, vec![]));
        assert_eq!(ran.found.races, []);
    }
}

#[test]
fn a_wait_in_the_jdks_own_classes_says_what_it_is_for() {
    let Some(kit) = kit() else { return };
    let [abandons, starves] = ["abandons", "starves"].map(|name| trouble(kit, name).remove(0));
    let Waiting { reason, holder, has_holder_ended, .. } = abandons.found.waiting[0];
    assert_eq!((reason, holder, has_holder_ended), (Some(Reason::Lock), Some(1), true));
    assert_eq!(
        (starves.found.fate, starves.found.waiting[0].reason),
        (Fate::Stuck, Some(Reason::Element))
    );
}

#[test]
fn a_time_out_is_reported_only_if_it_ends_a_hang() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        let mut time_out =
            |name| run(session, name, &Plan::new(1, Rule::PLAIN)).unwrap().found.time_out;
        for name in ["gives up", "gives up on a task"] {
            assert_eq!(time_out(name).map(|it| (it.thread, it.millis)), Some((0, 500)), "{name}");
        }
        assert_eq!(time_out("is patient"), None);
    });
}

#[test]
fn a_loop_that_ends_neither_spins_nor_busy_waits() {
    let Some(kit) = kit() else { return };
    for ran in trouble(kit, "ends") {
        assert_eq!((ran.found.fate, ran.found.busy_waits), (Fate::Finished, vec![]));
    }
}

#[test]
fn a_run_that_uses_up_its_steps_says_whether_it_was_getting_anywhere() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        let mut fate = |name: &str| {
            let (arguments, plan) = ([name.to_owned()], plan(1));
            let brief = RunRequest { max_steps: Some(100_000), ..request(&arguments, &plan) };
            let ran = make(session, brief).unwrap();
            (ran.found.fate, ran.found.is_lively)
        };
        assert_eq!(fate("counts").0, Fate::Overrun);
        assert_eq!(fate("copies").0, Fate::Overrun);
        assert_eq!(fate("dithers"), (Fate::Livelock, false));
        assert!(fate("dines").1);
        assert_eq!(fate("tallies").0, Fate::BusyWaiting);
        assert_eq!(fate("computes").0, Fate::Finished);
    });
}

#[test]
fn assertions_count_only_once_they_are_enabled() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        assert_eq!(run(session, "asserts", &plan(1)).unwrap().history.crashes, []);
        let (arguments, plan) = (["asserts".to_owned()], plan(1));
        let test = RunRequest { is_a_test: true, ..request(&arguments, &plan) };
        let crashes = session.run(test, |_| None).unwrap().crashes;
        assert_eq!(crashes[0].exception, "java.lang.AssertionError");
    });
}

#[test]
fn a_line_of_output_is_traced_to_the_thread_and_the_source_line_that_made_it() {
    let Some(kit) = kit() else { return };
    let sites = kit.runtime.prepare(&kit.troubles).unwrap().sites;
    let ran = trouble(kit, "logs").remove(0);
    let origin = |text| ran.history.origin(text).map(|it| (it.thread, sites[it.site].place.line));
    let origins: Vec<_> = ran.history.console.lines().map(origin).collect();
    assert_eq!(origins, [Some((1, line("// composes"))), Some((0, line("// formats")))]);
}

#[test]
fn a_read_that_gets_no_answer_ends_the_run_as_asking() {
    let Some(kit) = kit() else { return };
    assert!(
        trouble(kit, "asks")
            .iter()
            .all(|it| it.found.fate == Fate::Asking && it.history.console == "name? ")
    );
}

#[test]
fn a_program_that_polls_its_input_is_answered() {
    let Some(kit) = kit() else { return };
    assert!(trouble(kit, "polls").iter().all(|it| it.history.console == "name? Ada"));
}

#[test]
fn the_console_is_kept_whole_until_it_is_endless() {
    let Some(kit) = kit() else { return };
    let run = |name| runs(kit, &kit.troubles, name, [1]).unwrap().remove(0);
    let (wordy, endless) = (run("wordy"), run("babbles"));
    assert_eq!((wordy.found.fate, wordy.history.console.lines().count()), (Fate::Finished, 20_000));
    assert_eq!(
        (endless.found.fate, endless.history.console.lines().next()),
        (Fate::Endless, Some("line 0"))
    );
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
    assert_ne!(first[0].history.console, first[1].history.console);
}

#[test]
fn what_cannot_be_vouched_for_gets_no_verdict() {
    let Some(kit) = kit() else { return };
    let why = |name| runs(kit, &kit.troubles, name, [1]).unwrap_err().to_string();
    let place = format!("Troubles.java:{}", line("// is not modelled"));
    assert!(why("bulk").ends_with(&format!("it uses `ConcurrentHashMap.forEach` at {place}")));
    assert!(why("reflects").contains("it calls the library by reflection at Troubles.java:"));
}

#[test]
fn no_thread_is_held_up_past_a_limit_that_a_timer_or_the_clock_keeps() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.troubles, |session| {
        for (seed, rule) in (1..=40).zip(Rule::long_pauses().into_iter().cycle()) {
            let ran = run(session, "keeps limits", &Plan::new(seed, rule)).unwrap();
            assert_eq!(ran.history.crashes, []);
        }
    });
}

#[test]
fn a_task_that_is_scheduled_for_much_later_is_waited_for() {
    let Some(kit) = kit() else { return };
    assert!(trouble(kit, "reminders").iter().all(|it| it.found.fate == Fate::Finished));
}

#[test]
fn a_tasks_exception_is_unseen_unless_its_future_is_asked() {
    let Some(kit) = kit() else { return };
    let kept = run_plainly(kit, "futures").history.kept;
    let kept = Vec::from_iter(kept.iter().map(|it| (it.message.as_deref(), it.is_unseen)));
    assert_eq!(kept, [(Some("unseen"), true), (Some("seen"), false)]);
}

#[test]
fn a_loop_that_is_roused_again_and_again_costs_the_search_the_same_each_time() {
    let Some(kit) = kit() else { return };
    let plan = Plan { prefix: Some(Vec::new()), ..Plan::new(1, Rule::PLAIN) };
    let ran = with_session(kit, &kit.troubles, |it| run(it, "roused often", &plan)).unwrap();
    assert_eq!(ran.found.fate, Fate::Finished);
    assert!(ran.history.events.len() < 2_000, "{}", ran.history.events.len());
}

#[test]
fn initialisers_that_need_each_other_deadlock() {
    let Some(kit) = kit() else { return };
    let stuck = run_plainly(kit, "initialisers").found;
    let holders = Vec::from_iter(stuck.waiting.iter().map(|it| (it.reason, it.holder)));
    assert_eq!(holders, [1, 0].map(|it| (Some(Reason::Initialiser), Some(it))));
}

#[test]
fn a_worker_that_waits_for_more_is_idle_and_one_that_missed_some_is_not() {
    let Some(kit) = kit() else { return };
    let is_idle = |name| run_plainly(kit, name).found.is_idle;
    assert_eq!((is_idle("serves"), is_idle("is not woken")), (true, false));
}

#[test]
fn more_threads_than_the_sandbox_has_room_for_may_come_and_go() {
    let Some(kit) = kit() else { return };
    let ran = run_plainly(kit, "crowd");
    assert_eq!((ran.found.fate, ran.history.threads.len()), (Fate::Finished, 601));
}

#[test]
fn a_race_in_a_getter_names_the_line_that_called_it() {
    let Some(kit) = kit() else { return };
    with_session(kit, &kit.sharing, |session| {
        let races = run(session, "accessors", &Plan::new(1, Rule::PLAIN)).unwrap().found.races;
        let called = |it: &Access| session.sites[it.caller.unwrap()].action.subject();
        let called = BTreeSet::from_iter(races.iter().flat_map(|it| &it.accesses).map(called));
        assert_eq!(Vec::from_iter(called), ["`Box.get`", "`Box.set`"]);
    });
}

#[test]
fn what_newer_releases_add_does_what_it_does_on_real_threads() {
    let Some((kit, build)) = kit().and_then(|kit| Some((kit, kit.newer.as_ref()?))) else { return };
    let native = native(build, "");
    assert!(native.ends_with("done\n"), "{native}");
    for ran in runs(kit, build, "", 1..=12).unwrap() {
        assert_eq!((&ran.history.console, ran.found.races), (&native, vec![]));
    }
}
