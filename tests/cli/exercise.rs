//! Exercises of an instructor's own: the built-in `buffer`, and a new game with a checker.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, has_jdk, has_program};

const EXERCISES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exercises");

/// A student's score, and the checks that they fail.
fn mark(results: &Value, id: &str) -> (f64, Vec<String>) {
    let student = results["students"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
    assert_eq!(student["provisional"], false, "{student:#}");
    let checks =
        student["marks"].as_array().unwrap().iter().flat_map(|it| it["checks"].as_array().unwrap());
    let failed =
        checks.filter(|it| it["result"] == "failed").map(|it| it["check"].as_str().unwrap().into());
    (student["score"].as_f64().unwrap(), failed.collect())
}

#[test]
#[ignore = "it grades four programs"]
fn buffer_passes_other_styles_and_names_other_faults_than_its_answers_have() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.copy(format!("{EXERCISES}/buffer"), "class");
    let wrong = [
        (
            "if",
            "while (items.isEmpty())",
            "if (items.isEmpty())",
            "finishes",
            85.0,
            "NoSuchElementException",
        ),
        (
            "exits",
            "items.addLast(item);",
            "System.exit(0);",
            "finishes",
            30.0,
            "before its tests are over",
        ),
    ];
    let right = include_str!("../../fixtures/buffer/answers/right/BoundedBuffer.java");
    for (id, old, new, ..) in wrong {
        desk.write(format!("class/{id}/BoundedBuffer.java"), right.replace(old, new));
    }
    desk.run("grade class -a buffer --out marks").exits(0);
    let results = desk.json("marks/results.json");
    for id in ["conditions", "semaphores"] {
        assert_eq!(mark(&results, id), (100.0, vec![]), "{id}");
    }
    for (id, _, _, check, score, words) in wrong {
        assert_eq!(mark(&results, id), (score, vec![check.to_owned()]), "{id}");
        assert!(desk.read(format!("marks/feedback/{id}.txt")).contains(words), "{id}");
    }
}

#[test]
fn a_counter_is_charged_for_its_own_mistake_and_never_for_the_drivers() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "work/assignment.toml",
        r#"format = 1
           title = "A shared counter"
           exercise = { driver = "Driver", checks = ["total"] }
           launch = { supplied = "supplied" }
           case = [{ name = "only" }]
           rubric = [{ name = "All", points = { total = 8, finishes = 4, data-race = 2, busy-wait = 1 } }]"#,
    );
    // It polls, and trusts a sleep to give its thread time.
    desk.write(
        "work/supplied/Driver.java",
        r#"public class Driver { public static void main(String[] args) throws Exception {
            Counter counter = new Counter();
            Thread other = new Thread(counter::add);
            other.start();
            counter.add();
            Thread.sleep(200);
            assert counter.value() > 1 || !other.isAlive() : "total: too slow";
            while (other.isAlive()) Thread.sleep(1);
            assert counter.value() == 2 : "total: it is " + counter.value();
        } }"#,
    );
    let counters = [
        ("right", "synchronized void add() { n++; }", 15.0, None),
        ("two", "synchronized void add() { n += 2; }", 7.0, Some("total")),
        ("unlocked", "void add() { n++; }", 13.0, Some("data-race")),
    ];
    for (id, add, ..) in counters {
        let class =
            format!("class Counter {{ int n; {add} synchronized int value() {{ return n; }} }}");
        desk.write(format!("class/{id}/Counter.java"), class);
    }
    desk.run("grade class -a work --out marks").exits(0);
    let results = desk.json("marks/results.json");
    for (id, _, score, failed) in counters {
        assert_eq!(mark(&results, id), (score, Vec::from_iter(failed.map(String::from))), "{id}");
    }
}

#[test]
fn a_race_that_cannot_change_the_result_costs_marks_only_if_the_assignment_says_so() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    let manifest = "format = 1\ntitle = 'A gauge'\nexercise = { driver = 'Driver' }\n\
        launch = { supplied = 'supplied' }\nschedules = { count = 2 }\ncase = [{ name = 'only' }]\n\
        rubric = [{ name = 'All', points = { finishes = 4, data-race = 2 } }]\n";
    desk.write(
        "work/supplied/Driver.java",
        "class Driver { public static void main(String[] a) { new Thread(Gauge::set).start(); Gauge.show(); } }",
    );
    desk.write(
        "class/ada/Gauge.java",
        "class Gauge { static int n; static void set() { n = 1; } static void show() { System.out.println(n); } }",
    );
    for (severity, score) in [("warning", 6.0), ("error", 4.0)] {
        desk.write(
            "work/assignment.toml",
            format!("{manifest}[severity]\ndata-race = '{severity}'"),
        );
        desk.run("grade class -a work --out marks").exits(0);
        assert_eq!(mark(&desk.json("marks/results.json"), "ada").0, score);
    }
    desk.edit("work/assignment.toml", "data-race = 'error'", "tie = 'error'");
    desk.run("grade class -a work --out marks").exits(2).says("[severity]");
}

fn grab() -> Option<Desk> {
    let desk = Desk::new();
    desk.copy(format!("{EXERCISES}/grab"), "work");
    desk.copy("work/solution", "class/right");
    (has_jdk() && has_program("python3")).then_some(desk)
}

#[test]
#[ignore = "it starts a checker for each schedule"]
fn a_new_game_is_graded_by_its_own_checker_and_replayed_as_printed() {
    let Some(desk) = grab() else { return };
    desk.copy("class/right", "class/racy");
    desk.edit("class/racy/Grab.java", "synchronized ", "");
    desk.run("grade class -a work --out marks").exits(0);
    let results = desk.json("marks/results.json");
    assert_eq!(mark(&results, "right"), (10.0, vec![]));
    assert_eq!(mark(&results, "racy"), (5.0, vec!["one-each".to_owned()]));
    let feedback = desk.read("marks/feedback/racy.txt");
    assert!(feedback.contains("is taken twice"), "{feedback}");
    assert!(feedback.contains("next = mine + 1;") && feedback.contains("5 points of `one-each`"));
    assert!(!feedback.contains("secret"), "{feedback}");

    let command = feedback.lines().find_map(|line| line.split_once("again: cardring ")).unwrap().1;
    for folder in ["marks", "class/racy"] {
        let mut replay = desk.command(&format!("{command} --no-shrink"));
        Ran::of(replay.current_dir(desk.path(folder))).exits(1).says("is taken twice");
    }
}

#[test]
#[ignore = "it waits out a time-out"]
fn a_checker_that_fails_gives_no_mark() {
    let Some(desk) = grab() else { return };
    let fails = |checker: &str, cause: &str| {
        desk.write("work/checker/check.py", checker);
        desk.run("grade class -a work --out marks --schedules 0").exits(2).says(cause);
        assert_eq!(desk.json("marks/results.json")["students"][0]["status"], "grader-error");
    };
    fails("1 / 0", "exited with status 1 (ZeroDivisionError");
    fails("print('fine')", "did not print findings as JSON");
    fails(r#"print('{"findings": [{"check": "style", "message": ""}]}')"#, "names `style`");
    desk.edit("work/assignment.toml", "[schedules]", "[launch]\nwall_seconds = 3\n[schedules]");
    fails("import time; time.sleep(999)", "ran out of time");
}

#[test]
fn a_flood_of_findings_from_a_checker_hides_no_error() {
    let desk = Desk::new();
    desk.write(
        "work/assignment.toml",
        r#"format = 1
           title = "Any program"
           exercise = { checker = "cat found.json", checks = ["noisy", "quiet"] }
           launch = { run = "sh main.sh" }
           case = [{ name = "only" }]
           rubric = [{ name = "All", points = { noisy = 1, quiet = 2, finishes = 4 } }]"#,
    );
    let finding = |check, severity| json!({"check": check, "severity": severity, "message": "no"});
    let mut findings = vec![finding("noisy", "warning"); 60];
    findings.extend([finding("noisy", "error"), finding("quiet", "error")]);
    desk.write("work/found.json", json!({"findings": findings}).to_string());
    desk.write("class/ann/main.sh", "echo done\n");
    desk.run("grade class -a work --out marks").exits(0);
    let failed = vec!["noisy".to_owned(), "quiet".to_owned()];
    assert_eq!(mark(&desk.json("marks/results.json"), "ann"), (4.0, failed));
}

#[test]
fn a_mistake_in_an_exercise_is_shown_on_its_line() {
    for (old, new, cause) in [
        ("\"BufferDriver\"", "\"Driver\"", "no file in `supplied` has a class `Driver`"),
        ("checks = [\"order\"]", "checks = [\"oder\"]", "not among the `checks`"),
        ("order = 15", "oder = 15", "`oder` is not a check of this assignment"),
        ("\"order\", \"capacity\"", "\"Order!\", \"capacity\"", "only letters"),
        ("name = \"crowd\"", "name = \"one-slot\"", "already a case called"),
        ("name = \"crowd\"", "name = 'crowd'\nfiles = ['../x']", "inside the assignment's folder"),
    ] {
        let desk = Desk::new();
        desk.run("init work -a buffer").exits(0);
        desk.edit("work/assignment.toml", old, new);
        desk.run("fixtures -a work").exits(2).says("assignment.toml:").says(cause);
    }
}

#[test]
fn the_java_that_students_are_given_passes_every_lint() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for folder in [
        "fixtures/wing",
        "fixtures/buffer/supplied",
        "fixtures/buffer/answers/right",
        "src/cli/demo",
    ] {
        desk.copy(root.join(folder), "src");
    }
    let files =
        walkdir::WalkDir::new(desk.path("src")).into_iter().map(|it| it.unwrap().into_path());
    let sources = files.filter(|path| path.extension().is_some_and(|it| it == "java"));
    Ran::of(Command::new("javac").args(["-Xlint:all", "-Werror"]).args(sources)).exits(0);
}
