//! What a mark means, whichever back end it comes from.

use std::fs;
use std::process::Stdio;

use super::{Course, FINISH, NEVER_WOKEN, START};
use crate::support::{Ran, has_jdk};

const HOARDS: super::Change =
    ("Hand", "int i = 0; i < cards.size(); i++", "int i = cards.size() - 1; i >= 0; i--");

#[test]
#[ignore = "it grades each program twice"]
fn native_and_scheduled_runs_agree_on_the_same_programs() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("hostage-1");
    let last = "player.report();\n        }";
    course.enrol("right", &[]);
    course.enrol("stuck", &[NEVER_WOKEN]);
    course.enrol("hoards", &[HOARDS]);
    course.enrol("crashes", &[("CardGame", FINISH, &format!("{FINISH} deck.get(99);"))]);
    course.enrol(
        "status",
        &[("CardGame", last, &format!("{last} System.err.println(\"bye\"); System.exit(1);"))],
    );
    let (native, scheduled) = (course.grade(), course.grade_scheduled(2));
    for (id, ending, failed) in [
        ("right", "finished", &[][..]),
        ("stuck", "stuck", &["finishes"]),
        ("hoards", "endless", &["hoarding"]),
        ("crashes", "crashed", &["finishes"]),
        ("status", "finished", &[]),
    ] {
        let [native, scheduled] = [native.of(id), scheduled.of(id)];
        assert!(
            native.0["runs"][0]["schedule"].is_null() && scheduled.0["runs"][0]["schedule"] == 1
        );
        for student in [native, scheduled] {
            assert_eq!(student.0["runs"][0]["ending"], ending, "{id}");
            assert_eq!(student.with("failed"), failed, "{id}");
        }
        assert_eq!(native.with("blocked"), scheduled.with("blocked"), "{id}");
    }
}

#[test]
#[ignore = "it follows games that never end"]
fn a_deck_that_cannot_end_is_nobodys_fault_in_either_back_end() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("dry-pile");
    course.add_deck("endless", &(1..=16).map(|card| format!("{card}\n")).collect::<String>());
    course.enrol("right", &[]);
    course.grade().of("right").has_full_marks(85);
    course.grade_scheduled(1).of("right").has_full_marks(95);
}

#[test]
fn nothing_is_credited_that_no_run_exercised() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("dry-pile");
    course.enrol_doing("hangs", "new Pile().take();");
    course.enrol_doing("escapes", "new ProcessBuilder(\"true\").start().waitFor();");
    course
        .enrol("dialog", &[("CardGame", START, &format!("System.out.println(args[3]); {START}"))]);
    let marks = course.grade_scheduled(2);
    let hangs = marks.of("hangs").scores(0, 95).is_provisional(false);
    assert_eq!((hangs.with("failed"), hangs.with("passed")), (vec!["finishes"], vec![]));
    marks.of("escapes").scores(49, 95).is_provisional(true);
    assert!(course.desk.read("marks/feedback/escapes.txt").contains("cannot be scheduled"));
    let unstarted = marks.of("dialog").scores(0, 95).is_provisional(true);
    assert_eq!(unstarted.with("undecided").len(), 17);
}

#[test]
fn a_provisional_mark_says_so_everywhere_and_fills_no_cell_until_it_is_accepted() {
    let course = Course::new("dry-pile");
    course.set("arguments = []", "run = 'sh game.sh'");
    course.set("wall_seconds = 120", "wall_seconds = 2");
    course.desk.write("class/ann/game.sh", "while :; do echo thinking; sleep 0.2; done");
    course.desk.write("canvas.csv", "Student,ID,SIS User ID,SIS Login ID,Section,Ring (1)\nPoints Possible,,,,,100\nAnn,7,,ann,A,\n");
    let grade =
        "grade --single class/ann -a sheet --out marks --gradescope g.json --prairielearn p.json";
    course.desk.run(grade).exits(1).says("This mark is provisional");
    course.marks().of("ann").scores(0, 85).is_provisional(true);
    for file in ["g.json", "p.json", "marks/index.html", "marks/feedback/ann.html"] {
        assert!(course.desk.read(file).contains("provisional"), "{file}");
    }
    assert_eq!(course.desk.json("g.json").get("score"), None);
    assert!(course.desk.read("marks/grades.csv").trim_end().ends_with(",yes"));

    let report = "report marks --gradebook canvas.csv";
    course.desk.run(report).exits(0).says("(provisional; needs review)").says("0 marks filled in");
    course.desk.run(&format!("{report} --accept-provisional")).exits(0).says("1 mark filled in");
    course.desk.write(
        "marks/overrides.toml",
        "[[override]]\nstudent = 'ann'\nscore = 9\nreason = 'Read.'",
    );
    course.desk.run(report).exits(0).says("1 mark filled in");
    course.marks().of("ann").scores(9, 85).is_provisional(false);
}

#[test]
fn a_program_that_makes_its_own_deck_is_judged_on_its_own_deal() {
    if !has_jdk() {
        return;
    }
    let course = Course::of("classic", "standard");
    let own = |deck: &str| format!("List<Integer> deck = new ArrayList<>(List.of({deck}));");
    let cards = |name: &str| course.desk.read(format!("sheet/decks/{name}.txt"));
    let right = own(&cards("rigged-1").split_whitespace().collect::<Vec<_>>().join(", "));
    let endless = own(&(10..42).map(|card| card.to_string()).collect::<Vec<_>>().join(", "));
    course.enrol("right", &[("CardGame", START, &right)]);
    course
        .enrol("hasty", &[("CardGame", START, &right), ("Player", "hand.wins()", "(number == 2)")]);
    course.enrol("endless", &[("CardGame", START, &endless)]);
    course.desk.write("class/right/rigged.txt", cards("rigged-2"));
    course.desk.write("class/hasty/rigged.txt", "1\n".repeat(32));
    let marks = course.grade_scheduled(2);
    let right = marks.of("right").has_full_marks(97);
    assert_eq!(right.with("left-out"), ["deal"]);
    assert_eq!(marks.of("hasty").with("failed"), ["false-win", "rigged-deck"]);
    assert!(!marks.of("hasty").with("passed").contains(&"strategy"));
    let endless = marks.of("endless").is_provisional(true);
    assert!(endless.with("failed").is_empty() && endless.with("undecided").contains(&"finishes"));

    let command = marks.of("hasty").0["summary"][0]["replay"].as_str().unwrap();
    let mut replay = course.desk.command(&format!("{} --no-shrink", &command["cardring ".len()..]));
    Ran::of(replay.current_dir(course.desk.path("marks"))).exits(1).says("error[false-win]");
}

#[test]
#[ignore = "it grades on every built-in deck"]
fn a_hoarder_loses_hoarding_alone_and_refusing_most_decks_costs_one_check() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.enrol("hoards", &[HOARDS]);
    course.enrol_doing("refuses", "if (deck.size() != 32) return;");
    course.desk.run("grade class -a n-player --out marks --schedules 4").exits(0);
    let marks = course.marks();
    assert_eq!(marks.of("hoards").scores(94, 100).with("failed"), ["hoarding"]);
    assert_eq!(marks.of("refuses").scores(92, 100).with("failed"), ["finishes"]);
}

#[test]
#[ignore = "one program sleeps for three seconds"]
fn a_finished_students_feedback_can_be_read_while_the_next_is_graded() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.enrol("early", &[]);
    course.enrol_doing("late", "Thread.sleep(3000);");
    let early = course.desk.path("marks/so-far/early.txt");
    let mut command = course.command();
    let mut grader = command.args(["--jobs", "1"]).stdout(Stdio::null()).spawn().unwrap();
    let mut read = None;
    while grader.try_wait().unwrap().is_none() {
        read = read.or_else(|| fs::read_to_string(&early).ok());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert_eq!(read, Some(course.desk.read("marks/feedback/early.txt")));
    assert!(!course.desk.path("marks/so-far").exists());
}
