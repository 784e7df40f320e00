//! Exercises with no driver: JUnit's tests, calls on one class, what is forbidden, known answers, and
//! the copy for students.

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Desk, Ran, has_jdk, skip};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exercises");

fn has_junit() -> bool {
    let jars = ["junit4.jar", "junit-platform-console-standalone.jar"];
    let found = jars.iter().all(|jar| Path::new("/usr/share/java").join(jar).exists());
    assert!(found || std::env::var_os("CI").is_none(), "CI needs JUnit 4 and 5");
    has_jdk() && (found || skip::<()>("it needs the packages junit4 and junit5").is_some())
}

/// An assignment in `work`, with these keys in `[exercise]`.
fn exercise(keys: &str) -> Desk {
    let desk = Desk::new();
    desk.write("work/assignment.toml", format!("format = 1\ntitle = 'Own'\n[exercise]\n{keys}\n"));
    desk
}

/// How each of a student's checks stands, after the class is graded.
fn standings(desk: &Desk, id: &str) -> BTreeMap<String, String> {
    let results = desk.json("marks/results.json");
    let student = results["students"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
    let lines = student["marks"].as_array().unwrap().iter();
    let checks = lines.flat_map(|it| it["checks"].as_array().unwrap());
    checks
        .map(|it| [&it["check"], &it["result"]].map(|it| it.as_str().unwrap().into()).into())
        .collect()
}

#[test]
#[ignore = "it grades fourteen programs"]
fn the_built_in_answers_lose_what_they_should_away_from_a_checkout() {
    if has_junit() {
        Desk::new()
            .run("fixtures --all")
            .exits(0)
            .says("8 answers graded")
            .says("6 answers graded");
    }
}

/// The name of each test says how it must stand.
#[test]
#[ignore = "it runs thirty tests"]
fn junit_3_4_and_5_give_their_own_verdicts() {
    if !has_junit() {
        return;
    }
    let desk = exercise("junit = ['Three', 'Four', 'Rows', 'Five']\n[schedules]\ncount = 8");
    desk.copy(format!("{PROGRAMS}/junit"), "work/supplied");
    // The tests are in no package, and follow the work into its own.
    let tally = "package mine; public class Tally { int n; synchronized int add(int more) {
        if (more < 0) throw new IllegalArgumentException(); return n += more; } }";
    desk.write("class/ada/Tally.java", tally);
    desk.run("grade class -a work --out marks").exits(0);
    let standings = standings(&desk, "ada");
    assert_eq!(standings.len(), 29, "{standings:#?}");
    for (check, standing) in standings {
        let name = check.rsplit('.').next().unwrap().trim_start_matches("test").to_lowercase();
        assert!(name.starts_with(&standing), "`{check}` is {standing}");
    }
    let feedback = desk.read("marks/feedback/ada.txt");
    for words in [
        "(adding 2 gives 5) fails: expected: <5> but was: <2>",
        "it waits for 300 ms, and its time limit is 100 ms",
        "this assertion failed, in thread `other`",
        "waiting for a latch to open",
    ] {
        assert!(feedback.contains(words), "{words:?} is not in:\n{feedback}");
    }
}

#[test]
#[ignore = "it builds a program"]
fn work_that_a_hidden_test_cannot_be_built_with_is_not_shown_its_lines() {
    if !has_junit() {
        return;
    }
    let desk = exercise("hidden = ['Secret']");
    let test = "public class Secret { @org.junit.Test public void a() { new Tally().add(1234); } }";
    desk.write("work/supplied/Secret.java", test);
    desk.write("ada/Tally.java", "class Tally {}");
    let ran = desk.run("grade --single ada -a work --out marks").exits(1).says("method add(int)");
    assert!(!ran.stdout.contains("1234"), "{}", ran.stdout);
}

#[test]
#[ignore = "it explores a project three times"]
fn explore_runs_the_tests_of_a_project_and_replays_one() {
    if !has_junit() {
        return;
    }
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/bank/supplied"), "src/test");
    let bank = include_str!("../../fixtures/bank/answers/checks-then-locks/Bank.java");
    desk.write("src/main/Bank.java", bank);
    let found = desk.run("explore src --json").exits(1).json();
    let [finding] = &found["findings"].as_array().unwrap()[..] else { panic!("{found:#}") };
    assert_eq!(finding["check"], "neverOverdraws");
    let replay = &finding["replay"].as_str().unwrap()["cardring ".len()..];
    desk.run(replay).exits(1).says("expected: <2> but was: <-6>").says("Bank.java:");
    desk.run("explore src --case movesMoney").exits(0);
}

fn explore_class(members: &str) -> Ran {
    let desk = Desk::new();
    let imports = "import java.util.*; import java.util.concurrent.*;";
    desk.write("Shared.java", format!("{imports}\npublic class Shared {{\n{members}\n}}"));
    desk.run("explore Shared.java --class Shared --schedules 50")
}

#[test]
#[ignore = "it explores six classes"]
fn a_wrapper_is_linearizable_if_what_it_wraps_is_thread_safe() {
    let queue = "public boolean offer(int x) { return it.offer(x); }
                 public Integer poll() { return it.poll(); }";
    let waits = format!("{queue} public int take() throws Exception {{ return it.take(); }}");
    let map = "public Object put(int k, int v) { return it.put(k, v); }
               public Object remove(int k) { return it.remove(k); }";
    for (class, methods, status) in [
        ("ConcurrentLinkedQueue<Integer>", queue, 0),
        ("LinkedBlockingQueue<Integer>", &waits, 0),
        ("SynchronousQueue<Integer>", &waits, 0),
        ("ConcurrentHashMap<Integer, Integer>", map, 0),
        ("ArrayDeque<Integer>", queue, 1),
        ("HashMap<Integer, Integer>", map, 1),
    ] {
        if has_jdk() {
            explore_class(&format!("final {class} it = new {class}(); {methods}")).exits(status);
        }
    }
}

#[test]
#[ignore = "it explores four classes"]
fn a_wrong_result_is_shown_in_its_smallest_scenario_and_chance_is_not_accused() {
    if !has_jdk() {
        return;
    }
    let counts = "final Map<Integer, Integer> all = new ConcurrentHashMap<>();
        public int bump(int k) { int n = all.getOrDefault(k, 0) + 1; all.put(k, n); return n; }";
    explore_class(counts).exits(1).says("error[linearizable]").says("'new(); bump(1) | bump(1)'");
    let slot = "boolean full;
        public synchronized void put() throws Exception { while (full) wait(); full = true; notifyAll(); }
        public synchronized void take() throws Exception { while (!full) wait(); full = false; notifyAll(); }";
    explore_class(slot).exits(0);
    explore_class(&slot.replace("notifyAll", "notify"))
        .exits(1)
        .says("never returns")
        .says("thread C");
    let die = "public synchronized int roll() { return ThreadLocalRandom.current().nextInt(2); }";
    explore_class(die).exits(3).says("`roll()` gives different results");
}

#[test]
#[ignore = "it grades five classes"]
fn a_class_is_held_to_its_model_to_overlapping_and_to_what_is_forbidden() {
    if !has_jdk() {
        return;
    }
    let desk = exercise(
        "class = 'Cells'\nmodel = 'Model'\ncalls = ['add(0)', 'add(1)']\noverlap = ['add(0) | add(1)']
         forbid = ['java.util.concurrent.atomic', 'Thread.sleep']\n[schedules]\ncount = 2",
    );
    let class = |name: &str, body: &str| {
        format!("class {name} extends Thread {{ final int[] n = new int[2]; {body} }}")
    };
    desk.write("work/supplied/Model.java", class("Model", "int add(int i) { return ++n[i]; }"));
    let each = "final Object[] locks = {new Object(), new Object()};
                int add(int i) { synchronized (locks[i]) { return ++n[i]; } }";
    let gate = "final java.util.concurrent.Semaphore gate = new java.util.concurrent.Semaphore(1);
                int add(int i) { gate.acquireUninterruptibly(); int k = ++n[i]; gate.release(); return k; }";
    let atomic = "final java.util.concurrent.atomic.AtomicIntegerArray a = make(java.util.concurrent.atomic.AtomicIntegerArray::new);
                  static <T> T make(java.util.function.IntFunction<T> f) { return f.apply(2); }
                  int add(int i) { return a.incrementAndGet(i); }";
    let students = [
        (
            "right",
            format!("{each} String s = \"java.util.concurrent.atomic\"; // Thread.sleep\n"),
            None,
        ),
        ("off-by-one", each.replace("++n[i]", "n[i]++"), Some("linearizable")),
        ("one-gate", gate.to_owned(), Some("overlap")),
        ("atomic", atomic.to_owned(), Some("forbidden")),
        (
            "sleeps",
            format!("{each} void rest() throws Exception {{ sleep(1); }}"),
            Some("forbidden"),
        ),
    ];
    for (id, body, _) in &students {
        desk.write(format!("class/{id}/Cells.java"), class("Cells", body));
    }
    desk.write("Rest.java", "package my; public class Rest { public static void go() throws Exception { Thread.sleep(1); } }");
    desk.write(
        "class/packs/Cells.java",
        class("Cells", &format!("{each} void rest() throws Exception {{ my.Rest.go(); }}")),
    );
    let mut pack = std::process::Command::new("sh");
    pack.args([
        "-c",
        "javac -d . Rest.java && mkdir class/packs/lib && jar cf class/packs/lib/my.jar my",
    ]);
    assert!(pack.current_dir(desk.path("")).status().unwrap().success());
    desk.run("grade class -a work --out marks").exits(0);
    assert_eq!(standings(&desk, "packs")["forbidden"], "undecided");
    for (id, _, lost) in students {
        let not_passed = standings(&desk, id).into_iter().filter(|(_, it)| it != "passed");
        let lost = lost.map(|it| (it.to_owned(), "failed".to_owned()));
        assert_eq!(Vec::from_iter(not_passed), Vec::from_iter(lost), "{id}");
    }
}

#[test]
#[ignore = "it grades two programs"]
fn an_answer_that_loses_other_checks_than_it_should_fails_the_fixtures() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.run("init work -a buffer").exits(0);
    let manifest = desk.read("work/assignment.toml");
    let (rules, _) = manifest.split_once("[[answer]]").unwrap();
    let answers = "[[answer]]\nfolder = 'answers/stack'\n[[answer]]\nfolder = 'answers/right'\nloses = ['order']";
    desk.write("work/assignment.toml", rules.replace("count = 30", "count = 2") + answers);
    desk.run("fixtures -a work --update")
        .exits(1)
        .says("answers/stack loses `order`, and should not")
        .says("answers/right should lose `order`, and does not")
        .says("no `[[answer]]` loses `capacity`, `delivery` and `forbidden`");
}

#[test]
#[ignore = "it starts the compiler"]
fn the_harness_and_the_bank_pass_every_lint() {
    if !has_junit() {
        return;
    }
    let desk = Desk::new();
    let files = ["src/jvm/harness", "fixtures/bank/supplied", "fixtures/bank/answers/right"];
    let files = files
        .iter()
        .flat_map(|it| Path::new(env!("CARGO_MANIFEST_DIR")).join(it).read_dir().unwrap());
    let sources = files.map(|it| it.unwrap().path()).filter(|it| it.extension().unwrap() == "java");
    let mut javac = std::process::Command::new("javac");
    javac.args(["--release", "11", "-Xlint:all", "-Werror", "-d"]).arg(desk.path(""));
    Ran::of(
        javac.args(["-cp", "/usr/share/java/junit-platform-console-standalone.jar"]).args(sources),
    )
    .exits(0);
}

const OPEN: &str =
    "import org.junit.*; public class Open { @Test public void a() {} @Test public void b() {} }";

#[test]
fn students_are_given_nothing_hidden_and_the_same_points_for_the_rest() {
    let desk = exercise(
        "junit = ['Open', 'Secret']\nhidden = ['Secret'] # secret comment\nclass = 'Cells'\nmodel = 'SecretModel'
         driver = 'Driver'\nchecks = ['seen', 'secret']
         [launch.student.secret-name]\ncpu_seconds = 9
         [[case]]\nname = 'open'\nchecks = ['seen']
         [[case]]\nname = 'secret-case'\nhidden = true\nfiles = ['secret.txt']
         [[rubric]]\nname = 'All'\npoints = { seen = 5, secret = 5 }
         [[rubric]]\nname = 'Style'\nmanual = 0.5
         [[answer]]\nfolder = 'secret-answer'",
    );
    desk.write("work/supplied/Open.java", OPEN);
    desk.write("work/supplied/Driver.java", "class Driver {}");
    let secret = "import org.junit.*; public class Secret { @Test public void secretTest() { new SecretAid(); } }";
    desk.write("work/supplied/Secret.java", secret);
    for file in [
        "supplied/SecretAid.java",
        "supplied/SecretModel.java",
        "secret.txt",
        "supplied/secret-rows.csv",
        "secret-answer/Cells.java",
    ] {
        let class = Path::new(file).file_stem().unwrap().display();
        desk.write(format!("work/{file}"), format!("class {class} {{}}"));
    }
    let listed =
        desk.run("export student -a work --out copy").exits(0).says("supplied/Open.java").stdout;
    let manifest = desk.read("copy/assignment.toml");
    assert!(!(listed + &manifest).to_lowercase().contains("secret"), "{manifest}");
    assert!(manifest.contains("a = 29.83") && manifest.contains("b = 29.84"), "{manifest}");
    desk.run("export student -a work --out copy").exits(2).says("is not empty");

    desk.run("init ring -a n-player").exits(0);
    desk.edit("ring/assignment.toml", "name = \"tie\"", "name = \"tie\"\nhidden = true");
    desk.run("export student -a ring --out ring-copy").exits(0).says("decks/standard.txt");
    assert!(!desk.path("ring-copy/decks/tie.txt").exists());
    assert!(!desk.read("ring-copy/assignment.toml").contains("\"tie\""));
}

#[test]
fn a_mistake_in_these_keys_is_shown_on_its_line() {
    for (keys, cause) in [
        ("junit = ['Opne']", "no file in `supplied` has a class `Opne`"),
        ("junit = ['Aid']", "`Aid` has no JUnit test"),
        ("junit = ['Open']\ncalls = ['a()']", "needs `class`"),
        ("class = 'Cells(1'", "as in `Bank(2, 10)`"),
        ("class = 'Cells'\ncalls = ['add']", "`add` is not a call"),
        ("class = 'Cells'\noverlap = ['add(1)']", "write two calls"),
        ("class = 'Aid'\njunit = ['Open']", "in place of each student's"),
        ("class = 'Cells'\nforbid = ['import java.util.*;']", "this is not a name"),
        (
            "junit = ['Open']\n[[rubric]]\nname = 'All'\npoints = { a = 100 }",
            "none of 100 points for the test `b`",
        ),
        ("junit = ['Open']\n[[answer]]\nfolder = 'x'\nloses = ['c']", "`c` has no points to lose"),
        ("junit = ['Open']\n[[answer]]\nfolder = '../x'", "inside the assignment's folder"),
    ] {
        let desk = exercise(keys);
        desk.write("work/supplied/Open.java", OPEN);
        desk.write("work/supplied/Aid.java", "class Aid {}");
        desk.run("fixtures -a work").exits(2).says("assignment.toml:").says(cause);
    }
}
