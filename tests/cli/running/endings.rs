//! Each way in which a run can end, and where in the source it is shown.

use super::{Course, FINISH, NEVER_WOKEN};
use crate::support::has_jdk;

const TAKE: &str = "Integer drawn = left.take();";

#[test]
fn crashes_and_deadlocks_are_shown_on_the_students_lines() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("dry-pile");
    course.enrol(
        "crashes",
        &[(
            "Player",
            "claimIfWon();\n            }",
            "claimIfWon();\n            }\nif (number == 2) hand.cards().get(9);",
        )],
    );
    course.enrol("stuck", &[NEVER_WOKEN]);
    course.enrol(
        "pool",
        &[(
            "CardGame",
            FINISH,
            &format!(
                "{FINISH} java.util.concurrent.Executors.newFixedThreadPool(1).submit(() -> 1);"
            ),
        )],
    );
    course.enrol("asks", &[("Edition", "8 * players ||", "9 * players ||")]);
    course.enrol(
        "status",
        &[(
            "CardGame",
            "player.report();\n        }",
            "player.report();\n        } System.exit(1);",
        )],
    );
    course.enrol("broken", &[("Hand", "int discard()", "int discard(")]);
    let marks = course.grade();
    marks
        .of("crashes")
        .ends("crashed", "finishes")
        .is_shown("src/Player.java", "get(9)")
        .is_told("IndexOutOfBoundsException");
    marks
        .of("stuck")
        .ends("stuck", "finishes")
        .is_shown("src/Pile.java", "wait();")
        .is_told("waiting to be woken");
    marks.of("pool").ends("stuck", "finishes").is_told("call `shutdown()`");
    marks.of("asks").ends("asking", "finishes").is_told("Invalid pack");
    marks.of("status").has_full_marks(85).is_told("exited with status 1");
    marks.of("broken").has_status("no-build").is_told("src/Hand.java:");
}

#[test]
fn a_hoarder_is_told_so_and_not_just_that_it_never_ends() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("hostage-1");
    course.enrol(
        "hoards",
        &[("Hand", "int i = 0; i < cards.size(); i++", "int i = cards.size() - 1; i >= 0; i--")],
    );
    course.grade().of("hoards").ends("endless", "hoarding");
}

#[test]
fn a_slow_program_is_not_a_stuck_one() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("tie");
    let unflushed = ("Player", r#"_output.txt"), true"#, r#"_output.txt"), false"#);
    course.enrol("sleeps", &[unflushed, ("Player", TAKE, &format!("Thread.sleep(1000); {TAKE}"))]);
    course.enrol_doing("timer", "var done = new java.util.concurrent.CountDownLatch(1); new java.util.Timer(true).schedule(\
        new java.util.TimerTask() { public void run() { done.countDown(); } }, 1000); done.await();");
    let marks = course.grade();
    marks.of("sleeps").has_full_marks(85);
    marks.of("timer").has_full_marks(85);
}

#[test]
#[ignore = "waits out time-outs"]
fn time_outs_are_told_apart_and_repeated_before_they_cost_a_mark() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("dry-pile");
    course.set("wall_seconds = 120", "wall_seconds = 20");
    course.enrol_doing("spins", "while (deck.size() > 0) { }");
    course.enrol_doing(
        "polls",
        "new Thread(() -> java.util.concurrent.locks.LockSupport.park()).start(); \
        while (deck.size() > 0) { Thread.sleep(2); }",
    );
    course.enrol_doing("silent", "Thread.sleep(1000000);");
    course.enrol_doing(
        "thinks",
        "var clock = java.lang.management.ManagementFactory.getThreadMXBean(); \
        while (clock.getCurrentThreadCpuTime() < 2_000_000_000L) { }",
    );
    course.enrol(
        "wasteful",
        &[
            ("Player", r#"_output.txt"), true"#, r#"_output.txt"), false"#),
            ("Player", TAKE, &format!("Thread.sleep(150); {TAKE}")),
            ("Crew", "thread.join();", "while (thread.isAlive()) { }"),
        ],
    );
    course.enrol("crawls", &[("Player", TAKE, &format!("Thread.sleep(2500); {TAKE}"))]);
    let marks = course.grade();
    marks.of("spins").ends("spinning", "finishes").is_shown("src/CardGame.java", "deck.size() > 0");
    marks.of("polls").ends("stuck", "finishes").is_told("is asleep");
    marks.of("silent").ends("stuck", "finishes").is_told("is asleep");
    marks.of("thinks").has_full_marks(85);
    marks.of("wasteful").has_full_marks(85);
    let crawls = marks.of("crawls").ends("endless", "finishes").is_provisional(true);
    assert!(crawls.with("failed").is_empty() && crawls.with("undecided").contains(&"finishes"));
}
