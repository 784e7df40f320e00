//! `grade` and `report` on handed-in output files.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Desk, Ran};

pub const GRADE: &str = "grade class -a work --out marks";
/// The deck on which `class` plants its fault.
const DECK: &str = "rigged-1";

/// An assignment `work`, and a class in which each of `right` has right work and `early` writes a
/// pile wrongly on one deck.
pub fn class(assignment: &str, right: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("init work -a {assignment}")).exits(0);
    for deck in fs::read_dir(desk.path("work/decks")).unwrap() {
        let deck = deck.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        desk.run(&format!(
            "play -a work --schedule 1 --deck work/decks/{deck}.txt --out class/early/{deck}"
        ))
        .exits(0);
    }
    right.iter().for_each(|student| desk.copy("class/early", format!("class/{student}")));
    let (file, old) =
        if assignment == "classic" { ("player1", "DRAWPILE") } else { ("deck1", "contents:") };
    desk.edit(&format!("class/early/{DECK}/{file}_output.txt"), old, &format!("{old} 77"));
    desk
}

pub fn student(desk: &Desk, id: &str) -> Value {
    let results = desk.json("marks/results.json");
    results["students"]
        .as_array()
        .unwrap()
        .iter()
        .find(|student| student["id"] == id)
        .unwrap()
        .clone()
}

fn lost(desk: &Desk, id: &str) -> f64 {
    let student = student(desk, id);
    student["max_score"].as_f64().unwrap() - student["score"].as_f64().unwrap()
}

#[test]
fn right_work_gets_full_marks_and_a_mistake_costs_its_one_check() {
    for assignment in ["classic", "n-player"] {
        let desk = class(assignment, &["right"]);
        desk.write("class/absent/readme.txt", "sorry");
        desk.run(GRADE).exits(0).says("final-pile").says("3 students");
        assert_eq!((lost(&desk, "right"), lost(&desk, "early")), (0.0, 6.0));
        let (run, absent) = (&student(&desk, "right")["runs"][0], student(&desk, "absent"));
        assert_eq!(
            json!([run["deck"], run["schedule"], run["ending"], run["findings"]]),
            json!(["standard", null, null, []])
        );
        assert_eq!(json!([absent["status"], absent["score"]]), json!(["no-work", 0]));
        assert!(desk.read("marks/feedback/early.txt").contains("error[final-pile]"));
        assert!(
            desk.read("marks/feedback/right.txt")
                .contains("left out: output files cannot show this")
        );
        assert!(desk.read("marks/grades.csv").contains("\nright,,graded,"));
        assert!(!desk.read("marks/results.json").contains(desk.path("").to_str().unwrap()));
        desk.run("grade --single class/right -a work --out one").exits(0).says("100%");
        desk.run("grade --single class/early -a work --out one").exits(1).says("error[final-pile]");
    }
}

#[test]
fn a_missing_game_fails_files_and_is_listed_for_review() {
    let desk = class("n-player", &["right"]);
    fs::rename(desk.path("class/right/tie"), desk.path("class/right/Tie.txt")).unwrap();
    fs::remove_dir_all(desk.path("class/right/standard")).unwrap();
    desk.run(GRADE).exits(0);
    let feedback = desk.read("marks/feedback/right.txt");
    assert!(feedback.contains("a deck's game was not handed in"), "{feedback}");
    assert_eq!(lost(&desk, "right"), 5.0);
    assert!(desk.read("marks/grades.csv").contains("1 game that could have shown faults"));
}

#[test]
fn a_students_own_deck_is_judged_and_a_rigged_one_is_held_to_the_recipe() {
    let desk = class("classic", &["follows", "departs", "cheats"]);
    for (student, kind) in [("follows", "rigged"), ("departs", "standard"), ("cheats", "rigged")] {
        let folder = format!("class/{student}/my-rigged");
        desk.write(
            format!("{folder}/deck.txt"),
            desk.run(&format!("deck new --kind {kind} --seed 99")).stdout,
        );
        desk.run(&format!("play --schedule 1 --deck {folder}/deck.txt --out {folder}")).exits(0);
    }
    desk.edit("class/cheats/my-rigged/player2_output.txt", "HAND", "HAND 77");
    desk.run(GRADE).exits(0);
    assert_eq!(["follows", "departs", "cheats"].map(|id| lost(&desk, id)), [0.0, 5.0, 6.0]);
    assert_eq!(
        (
            student(&desk, "follows")["max_score"].as_u64(),
            student(&desk, "early")["max_score"].as_u64()
        ),
        (Some(85), Some(80))
    );
}

#[test]
fn a_regrade_runs_only_what_changed() {
    let desk = class("n-player", &["right", "other"]);
    assert!(!desk.run(GRADE).exits(0).stderr.contains("kept"));
    let first = desk.read("marks/results.json");
    desk.run(GRADE).says("kept the stored results of 3 students");

    // As a kill leaves it: one student not reached, one half written, and no results.
    fs::remove_file(desk.path("marks/store/students/other.json")).unwrap();
    fs::rename(
        desk.path("marks/store/students/early.json"),
        desk.path("marks/store/students/early.json.part"),
    )
    .unwrap();
    fs::remove_file(desk.path("marks/results.json")).unwrap();
    desk.run("report marks").exits(2).says("`early` is not graded yet");
    desk.run(GRADE).says("kept the stored results of 1 student,");
    assert_eq!(desk.read("marks/results.json"), first);

    desk.edit("class/right/tie/deck1_output.txt", "contents:", "contents: 77");
    desk.edit("work/assignment.toml", "final-pile = 6", "final-pile = 9");
    desk.run(GRADE).says("kept the stored results of 2 students");
    assert_eq!(lost(&desk, "right"), 9.0);
    desk.edit("work/assignment.toml", "hoarding_turns = 100", "hoarding_turns = 90");
    desk.run("report marks")
        .exits(0)
        .says("more than the rubric has changed")
        .says("3 provisional");
    assert!(!desk.run(GRADE).exits(0).stderr.contains("kept"));
}

#[test]
fn after_a_kill_the_same_command_carries_on() {
    let desk = class("n-player", &["a", "b", "c", "d", "f", "g", "h"]);
    let mut grading = desk.command(&format!("{GRADE} -j 1")).stdout(Stdio::null()).spawn().unwrap();
    while !desk.path("marks/store/students/a.json").exists()
        && grading.try_wait().unwrap().is_none()
    {
        std::thread::yield_now();
    }
    grading.kill().and_then(|()| grading.wait()).unwrap();
    desk.run(GRADE).exits(0).says("kept the stored results of");
    desk.run("grade class -a work --out whole").exits(0);
    assert_eq!(desk.read("marks/results.json"), desk.read("whole/results.json"));
}

#[test]
fn report_applies_a_new_rubric_and_overrides_with_the_class_gone() {
    let desk = class("n-player", &["right"]);
    desk.run(GRADE).exits(0);
    let set = "[[override]]\nstudent = \"right\"\nscore = 70\nreason = \"Two days late\"\n";
    desk.write("marks/overrides.toml", desk.read("marks/overrides.toml") + set);
    desk.run(&format!("{GRADE} --fresh")).exits(0).says("overridden");
    assert_eq!(student(&desk, "right")["score"], 70);
    assert!(desk.read("marks/feedback/right.txt").contains("Two days late"));

    fs::remove_dir_all(desk.path("class")).unwrap();
    desk.edit("work/assignment.toml", "final-pile = 6", "final-pile = 13");
    desk.edit("work/assignment.toml", "per_deck = false", "per_deck = true");
    desk.run("report marks").exits(0);
    assert_eq!(lost(&desk, "early"), 1.0);
    fs::remove_dir_all(desk.path("work")).unwrap();
    let set = "student = 'early'\ncheck = 'final-pile'\nscore = 9.5\nreason = 'Agreed'";
    desk.write("marks/overrides.toml", format!("[[override]]\n{set}"));
    desk.run("report marks").exits(0).says("the assignment's folder is gone");
    assert_eq!(lost(&desk, "early"), 3.5);

    desk.edit("marks/overrides.toml", "9.5", "95");
    desk.run("report marks")
        .exits(2)
        .says("overrides.toml:1: this score is above `early`'s maximum of 13");
    desk.edit("marks/overrides.toml", "early", "nobody");
    desk.run("report marks").exits(0).says("the class has no `nobody`");
    desk.edit("marks/overrides.toml", "Agreed", "");
    desk.run("report marks").exits(2).says("needs a reason");
}

#[test]
fn feedback_shows_nothing_of_a_hidden_deck_or_of_another_student() {
    let desk = class("n-player", &["classmate"]);
    desk.run(GRADE).exits(0);
    assert!(desk.read("marks/feedback/early.html").contains(DECK));
    desk.edit(
        "work/assignment.toml",
        &format!("name = \"{DECK}\""),
        &format!("name = \"{DECK}\"\nhidden = true"),
    );
    desk.run("report marks").exits(0);
    for page in ["txt", "html"].map(|suffix| desk.read(format!("marks/feedback/early.{suffix}"))) {
        assert!(page.contains("these checks fail: final-pile"));
        assert!(
            ["deck1_output", DECK, "classmate", "index.html"]
                .iter()
                .all(|secret| !page.contains(secret))
        );
    }
    assert_eq!(student(&desk, "early")["summary"][0]["seen"], format!("the game on {DECK}"));
}

#[test]
fn three_shards_merged_equal_one_whole_run() {
    let desk = class("n-player", &["a", "b", "x", "y"]);
    desk.run(GRADE).exits(0);
    for part in 1..=3 {
        desk.run(&format!("grade class -a work --shard {part}/3 --out s{part} -j {part}")).exits(0);
    }
    desk.run("report s3 s1 --out merged").exits(2).says("these are not given: 2");
    desk.run("report s3 s1 s1 --out merged").exits(2).says("is shard 1/3 again");
    desk.run("report s3 s1 s2 --out merged").exits(0).says("5 students");
    for file in
        ["results.json", "grades.csv", "index.html", "feedback/early.html", "feedback/y.txt"]
    {
        assert_eq!(
            desk.read(format!("merged/{file}")),
            desk.read(format!("marks/{file}")),
            "{file}"
        );
    }
    desk.run("grade class --shard 4/3 --out s4").exits(2).says("K from 1 to N");
}

#[test]
fn students_text_stays_text() {
    let desk = class("n-player", &["=1+1", "<b>x<b>", "Zoë O'Neil", "\u{1b}[2J"]);
    desk.write(
        "class/early/tie/deck1_output.txt",
        b"deck1 contents: 77 </script><b>x\xff\xe0\x00\x1b[2J",
    );
    let mut command = desk.command(&format!("{GRADE} --junit junit.xml"));
    let ran = Ran::of(command.env("LC_ALL", "C").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"))
        .exits(0);
    assert_eq!(lost(&desk, "Zoë O'Neil"), 0.0);
    assert!(desk.read("marks/grades.csv").contains("\n'=1+1,"));
    assert!(!ran.stdout.contains("\u{1b}[2J"));
    assert!(desk.read("marks/feedback/early.html").contains("&lt;b&gt;x"));
    for file in ["marks/index.html", "marks/feedback/early.html", "junit.xml"] {
        let text = desk.read(file);
        assert!(!text.contains("<b>") && !text.contains(['\0', '\u{1b}']), "{file}");
    }
}

#[test]
fn a_folder_that_is_not_ours_is_not_overwritten() {
    let desk = class("n-player", &[]);
    desk.write("marks/grades.csv", "mine");
    desk.run(GRADE).exits(2).says("would be overwritten");
    desk.run("grade class -a work --out class").exits(2).says("is the work itself");
    assert_eq!(desk.read("marks/grades.csv"), "mine");
}

#[test]
fn results_stored_in_format_1_still_open() {
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1"), "");
    desk.run("report marks -a work").exits(0);
    assert_eq!(lost(&desk, "early"), 4.0);
    assert!(desk.read("marks/feedback/early.html").contains("The game, turn by turn"));
    desk.edit("marks/store/class.json", "\"format\":1", "\"format\":99");
    desk.run("report marks").exits(2).says("needs a newer cardring");
}

#[test]
fn the_demo_needs_nothing_installed() {
    let desk = Desk::new();
    desk.demo_without_java().says("error[final-pile]");
    assert_eq!((lost(&desk, "correct"), lost(&desk, "shuffles-the-deck")), (0.0, 7.0));
    assert!(desk.read("marks/index.html").contains("hoards-a-card"));
}

#[test]
#[ignore = "it grades a Java program on every deck"]
fn with_a_jdk_the_demo_opens_on_the_steps_of_a_race() {
    if !crate::support::has_jdk() {
        return;
    }
    let desk = Desk::new();
    let steps = ["error[finishes]", "| while (winner == 0) {", "| winner = id;", "| wait();"];
    let ran = desk.run("demo --out marks").exits(0);
    // Output files are marked out of 77 and a program out of 100, so only percentages compare.
    assert!(!ran.stdout.contains("/ 77") && ran.stdout.contains("100.0  warned: one-winner"));
    for told in [ran.stdout, desk.read("marks/feedback/misses-a-wake-up.txt")] {
        assert!(steps.iter().all(|step| told.contains(step)), "{told}");
    }
    assert!(desk.read("marks/feedback/misses-a-wake-up.html").contains("<th>Step</th><th>player "));
}

#[test]
fn every_command_has_an_example_and_completes() {
    let desk = Desk::new();
    let completions = desk.run("completions bash").exits(0).stdout;
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = desk.run(&format!("{command} --help")).exits(0).stdout;
        let listed = help
            .lines()
            .skip_while(|&line| line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let inner: Vec<&str> = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name))
            .collect();
        assert!(!inner.is_empty() || help.contains(&format!("  cardring{command} ")), "{help}");
        assert!(inner.iter().all(|name| completions.contains(name)));
        commands.extend(inner.iter().map(|name| format!("{command} {name}")));
    }
}
