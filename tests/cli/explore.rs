//! `cardring explore`, on programs with no assignment.

use serde_json::{Value, json};

use crate::support::{Desk, has_jdk};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exercises/explore"), "");
    desk
}

/// Each error as `check at file:line`.
fn errors(document: &Value) -> Vec<String> {
    let errors =
        document["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
    let told = errors
        .map(|it| format!("{} at {}:{}", it["check"], it["file"], it["line"]).replace('"', ""));
    told.collect()
}

#[test]
#[ignore = "it follows programs that never end"]
fn the_philosophers_deadlock_is_found_and_replayed_and_dining_for_ever_is_no_fault() {
    if !has_jdk() {
        return;
    }
    let desk = desk();
    let found = desk.run("explore Dining.java --schedules 12 --json").exits(1).json();
    assert_eq!(
        (&found["verdict"], errors(&found)),
        (&"fail".into(), vec!["finishes at Dining.java:8".into()])
    );
    let replay = found["findings"][0]["replay"].as_str().unwrap();
    desk.run(&replay["cardring ".len()..]).exits(1).says("is stuck").says("was held up");

    desk.edit(
        "Dining.java",
        "forks[left], forks[right]",
        "forks[Math.min(left, right)], forks[Math.max(left, right)]",
    );
    desk.run("explore Dining.java --schedules 12").exits(0).says("pass: 0 errors and 0 warnings");

    // Nor is it stuck when all who are not waiting for a fork are asleep with one.
    let nap =
        "try { Thread.sleep((long) (5000 * Math.random())); } catch (InterruptedException e) { }";
    desk.edit("Dining.java", "System.out", &format!("{nap} System.out"));
    desk.run("explore Dining.java --schedules 3").exits(0).says("pass: 0 errors");
}

#[test]
fn a_lost_update_fails_its_assertion_until_it_is_mended() {
    if !has_jdk() {
        return;
    }
    let desk = desk();
    let found = desk.run("explore . --main Counter --schedules 20 --json -- 2").exits(1).json();
    assert_eq!(errors(&found), ["data-race at Counter.java:8"]);
    let race = &found["findings"][0];
    assert_eq!(race["notes"], json!(["as a result, a thread died of AssertionError"]));
    assert_eq!(race["message"], "two threads update `count` at once, and one is lost");
    assert_eq!(race["counterexample"]["result"]["message"], race["message"]);

    desk.edit("Counter.java", "static void add", "static synchronized void add");
    let mended = desk.run("explore Counter.java --schedules 20 --json -- 2").exits(0).json();
    assert_eq!((&mended["verdict"], &mended["schedules"]), (&"pass".into(), &2.into()));
    assert_eq!(mended["search"], json!({"complete": true, "executions": 2, "preemptions": null}));
}

#[test]
#[ignore = "it explores many programs, some to the end of their time"]
fn what_cannot_be_told_is_undecided_and_says_why() {
    if !has_jdk() {
        return;
    }
    let desk = desk();
    desk.edit("Counter.java", "static void add", "static synchronized void add");
    desk.run("explore Counter.java --schedules 1").exits(3).says("arguments, which go after `--`");
    let source = desk.read("Counter.java");
    let reads = |what: &str| {
        let reading = format!(
            "other.start(); try {{ new java.util.Scanner({what}).nextLine(); }} \
            catch (java.io.IOException | RuntimeException e) {{ throw new IllegalStateException(e); }}"
        );
        desk.write("Counter.java", source.replace("other.start();", &reading));
    };
    reads("new java.io.File(\"data.txt\")");
    desk.run("explore Counter.java --schedules 1 -- 2").exits(3).says("a file that is not there");
    desk.write("data.txt", "words\n");
    desk.run("explore . --main Counter --schedules 1 -- 2").exits(0);
    desk.write("Main.java", "class Main { public static void main(String[] args) { } }");
    desk.run("explore . --schedules 1").exits(3).says("`--main` chooses: `Counter` and `Dining`");

    desk.write("Counter.java", source);
    desk.edit("Counter.java", "other.start();", "other.run();");
    desk.run("explore Counter.java --schedules 2 -- 2")
        .exits(3)
        .says("undecided: the program started no thread");
    desk.edit("Counter.java", "other.run();", "new ProcessBuilder().environment(); other.run();");
    desk.run("explore Counter.java --schedules 2 -- 2")
        .exits(3)
        .says("undecided: the program cannot be scheduled");
    desk.edit("Counter.java", "count++;", "count++");
    desk.run("explore Counter.java").exits(2).says("cannot be built").says("Counter.java:8");
}

/// Two threads each add their letter this many times, and main then runs `check`.
fn letters(times: usize, check: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "Main.java",
        format!(
            "class Main {{
                static final StringBuilder TEXT = new StringBuilder();
                static int last;
                static synchronized void add(char it) {{ TEXT.append(it); last = it - 'a'; }}
                static void addAll(char it) {{ for (int i = 0; i < {times}; i++) add(it); }}
                public static void main(String[] args) throws InterruptedException {{
                    Thread one = new Thread(() -> addAll('a')), other = new Thread(() -> addAll('b'));
                    one.start(); other.start(); one.join(); other.join();
                    {check}
                }}
            }}"
        ),
    );
    desk
}

#[test]
#[ignore = "it searches hundreds of orders, twice"]
fn the_one_bad_order_is_found_and_replays() {
    if !has_jdk() {
        return;
    }
    let desk = letters(5, r#"assert !TEXT.toString().equals("abbabaabba");"#);
    let found = desk.run("explore Main.java --json").exits(1).json();
    let (finding, schedule) = (&found["findings"][0], &found["findings"][0]["schedule"]);
    assert_eq!((&finding["seen_in"], &finding["counterexample"]["needed"]), (&1.into(), &5.into()));
    let again =
        desk.run(&format!("explore Main.java --json --schedule {schedule}")).exits(1).json();
    assert_eq!(again["findings"][0]["counterexample"], finding["counterexample"]);
    desk.run("explore Main.java --schedule 10253").exits(2).says("has 252 searched schedules");
}

#[test]
#[ignore = "it explores three programs"]
fn a_pass_says_what_was_shown_and_that_the_result_depends_on_the_order() {
    if !has_jdk() {
        return;
    }
    letters(1, "")
        .run("explore Main.java")
        .exits(0)
        .says("every order was tried: 2")
        .says("leaves `last` with 0")
        .says("leaves `last` with 1");
    let asserted = letters(2, "assert TEXT.length() == 4;").run("explore Main.java --json").json();
    assert_eq!((&asserted["search"]["executions"], &asserted["orders"]), (&6.into(), &json!([])));
    let large = letters(12, "").run("explore Main.java --json --schedules 20").exits(0).json();
    assert_eq!(
        (&large["search"]["complete"], &large["search"]["preemptions"]),
        (&false.into(), &2.into())
    );
}

#[test]
#[ignore = "it explores a program"]
fn the_steps_show_the_line_that_asked_a_question_under_a_lock() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "Main.java",
        "class Main {
            static final int[] SEATS = {1};
            static int left() { synchronized (SEATS) { return SEATS[0]; } }
            static void book() {
                if (left() == 0) return;
                synchronized (SEATS) { SEATS[0]--; }
            }
            public static void main(String[] args) throws InterruptedException {
                Thread other = new Thread(Main::book);
                other.start(); book(); other.join();
                assert left() == 0;
            }
        }",
    );
    desk.run("explore Main.java").exits(1).says("called `Main.left` at Main.java:5");
}
