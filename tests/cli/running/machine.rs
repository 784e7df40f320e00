//! Trouble with the machine or the assignment, none of which may become a student's mark.

use std::process::Command;

use super::Course;
use crate::support::{Ran, has_jdk, has_program, skip};

const GAME: &str = include_str!("../../programs/game.py");

/// Grades the class from a shell, after `setting_up` there.
fn grade_after(course: &Course, wrapper: &[&str], setting_up: &str) -> Ran {
    let line =
        format!("{setting_up} && exec \"$0\" grade class -a sheet --out marks --schedules 1");
    let mut command = Command::new("env");
    command.args(wrapper).args(["sh", "-c", &line, env!("CARGO_BIN_EXE_cardring")]);
    Ran::of(command.current_dir(course.desk.path("")))
}

#[test]
fn a_private_umask_changes_nothing_and_a_colon_is_our_problem() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("dry-pile");
    course.enrol("ann", &[]);
    grade_after(&course, &[], "mkdir a:b && export TMPDIR=$PWD/a:b").exits(2).says("has a `:`");
    course.marks().of("ann").has_status("grader-error");
    grade_after(&course, &[], "umask 077").exits(0);
    course.marks().of("ann").has_full_marks(95);
}

#[test]
fn a_full_or_noexec_scratch_folder_is_our_problem() {
    let course = Course::new("dry-pile");
    course.set("arguments = []", "run = './game'");
    course.desk.write("class/ann/game", "#!/bin/sh\necho hello\n");
    let mount = |options: &str| {
        format!("mkdir -p t && mount -t tmpfs -o {options} none t && export TMPDIR=$PWD/t")
    };
    let mut probe = Command::new("unshare");
    probe.args(["-rm", "sh", "-c", &mount("size=1m")]).current_dir(course.desk.path(""));
    if !probe.output().is_ok_and(|it| it.status.success()) {
        skip::<()>("it needs a mount namespace");
        return;
    }
    for (options, cause) in [("size=1m", "is full"), ("noexec", "is mounted `noexec`")] {
        grade_after(&course, &["unshare", "-rm"], &mount(options)).exits(2).says(cause);
        course.marks().of("ann").has_status("grader-error");
    }
}

#[test]
fn a_deck_with_too_many_players_is_refused_before_anybody_is_graded() {
    let course = Course::new("dry-pile");
    course.add_deck("crowd", &"1\n".repeat(8 * 300));
    course.enrol("ann", &[]);
    Ran::of(&mut course.command()).exits(2).says("crowd.txt: is for 300 players");
    assert!(!course.desk.path("marks").exists());
}

#[test]
fn results_are_kept_only_while_all_that_steers_a_run_stays_the_same() {
    let course = Course::new("dry-pile");
    course.desk.write("class/ann/notes.txt", "");
    let is_kept = || Ran::of(&mut course.command()).exits(0).stderr.contains("kept the stored");
    assert!(!is_kept() && is_kept());
    for (old, new) in [
        ("per_deck = false", "per_deck = true"),
        ("\"dry-pile\"\n", "\"dry-pile\"\nhidden = true\n"),
    ] {
        course.set(old, new);
        assert!(!is_kept() && is_kept(), "{new}");
    }
    course.desk.write("marks/store/class.json", "{\"form");
    Ran::of(&mut course.command()).exits(2).says("class.json:1: is damaged").says("--fresh");
    Ran::of(course.command().arg("--fresh")).exits(0);
    assert!(is_kept());
}

#[test]
fn an_empty_shard_is_no_error() {
    let course = Course::new("dry-pile");
    course.desk.write("class/ann/notes.txt", "");
    Ran::of(course.command().args(["--shard", "2/2"])).exits(0).says("0 students");
}

#[test]
fn a_students_missing_file_or_segfault_is_their_own() {
    if !has_program("python3") {
        return;
    }
    let course = Course::of("n-player", "dry-pile");
    course.set("arguments = []", "run = '(cd . && python3 game.py)'");
    course.desk.write("class/misnamed/Game.py", GAME);
    let segfault = "import builtins, os\ndef ask(prompt='', read=input):\n    line = read(prompt)\n    \
        return os.kill(os.getpid(), 11) if line == 'many' else line\nbuiltins.input = ask\n";
    course.desk.write("class/segfaults/game.py", format!("{segfault}{GAME}"));
    let marks = course.grade();
    marks.of("misnamed").scores(0, 90).is_provisional(false).is_told("no `game.py` to run");
    assert_eq!(marks.of("segfaults").is_told("SIGSEGV").with("failed"), ["bad-input"]);
}

#[test]
fn a_project_is_built_at_its_top_even_if_only_a_text_file_marks_it() {
    if !has_program("python3") {
        return;
    }
    let course = Course::new("dry-pile");
    let launch =
        "build = 'cp $(cat CMakeLists.txt) lib.txt .'\nrun = 'python3 game.py'\nsupplied = './lib'";
    course.set("arguments = []", &launch.replace(" lib.txt", " given/lib.txt"));
    course.desk.write("sheet/lib/given/lib.txt", "");
    course.desk.write("class/ann/CMakeLists.txt", "src/game.py");
    course.desk.write("class/ann/src/game.py", GAME);
    course.grade().of("ann").has_full_marks(85);
}

#[test]
fn settings_of_another_game_are_refused() {
    let course = Course::new("dry-pile");
    course.set("bad-input = 5", "bad-arguments = 5");
    Ran::of(&mut course.command())
        .exits(2)
        .says("`bad-arguments` is not a check of this assignment");
    course.desk.run("init wing -a wing").exits(0);
    let manifest = course.desk.read("wing/assignment.toml");
    course.desk.write("wing/assignment.toml", manifest + "\n[[deck]]\nname = 'tie'\n");
    course.desk.run("fixtures -a ./wing").exits(2).says("`[wing]` or `[[deck]]`, not both");
}
