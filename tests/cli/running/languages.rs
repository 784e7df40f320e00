//! Languages other than Java, through `build` and `run`.

use super::{Course, Marks};
use crate::support::{Desk, Ran, has_program};

#[test]
fn python_is_graded_as_java_is() {
    if !has_program("python3") {
        return;
    }
    let game = include_str!("../../programs/game.py");
    let course = Course::of("n-player", "standard");
    course.set("arguments = []", "run = 'python3 game.py'");
    course.desk.write("class/right/wrapper/game.py", game);
    course.desk.write("class/right/wrapper/player9_output.txt", "player 9 wins");
    course.desk.write("class/dies/game.py", game.replace("(i + 1) % self.count", "(i + 1) % 0"));
    let marks = course.grade();
    marks.of("right").has_full_marks(90);
    marks.of("dies").ends("crashed", "finishes").is_told("ZeroDivisionError");
}

#[test]
fn c_is_built_and_its_endings_are_told() {
    if !has_program("cc") {
        return;
    }
    let course = Course::new("standard");
    course.set("arguments = []", "build = 'cc -pthread -o game *.c'\nrun = './game'");
    course.set("wall_seconds = 120", "wall_seconds = 4");
    let program = |body: &str| {
        format!("#include <pthread.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}")
    };
    let lock = "pthread_mutex_lock(&lock);";
    course.desk.write(
        "class/stuck/a.c",
        program(&format!("pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; {lock} {lock}")),
    );
    course.desk.write("class/aborts/a.c", program("abort();"));
    course.desk.write("class/broken/a.c", program("int"));
    let marks = course.grade();
    marks.of("stuck").ends("stuck", "finishes");
    marks.of("aborts").ends("crashed", "finishes").is_told("SIGABRT");
    marks.of("broken").has_status("no-build").is_told("a.c:3");
}

#[test]
fn a_tool_that_this_machine_lacks_is_our_problem() {
    for launch in ["run = 'no-such-tool game'", "build = 'no-such-tool'\nrun = './game'"] {
        let course = Course::new("standard");
        course.set("arguments = []", launch);
        course.desk.write("class/ann/game", "");
        Ran::of(&mut course.command());
        course.marks().of("ann").has_status("grader-error").is_told("no-such-tool");
    }
}

#[test]
#[ignore = "runs a program several times"]
fn a_language_that_cannot_be_scheduled_is_run_again_and_again() {
    let desk = Desk::new();
    let sheet = "format = 1\ntitle = 'Luck'\n[exercise]\n[launch]\nrun = 'sh run.sh'\n\
        [schedules]\ncount = 24\n[[case]]\nname = 'only'\n\
        [[rubric]]\nname = 'All'\npoints = { finishes = 3, data-race = 2 }\n";
    desk.write("sheet/assignment.toml", sheet);
    desk.write("class/steady/run.sh", "true");
    desk.write("class/lucky/run.sh", "exit $(($(od -An -N1 -tu1 /dev/urandom) % 2))");
    desk.run("grade class -a sheet --out marks").exits(0);
    let marks = Marks(desk.json("marks/results.json"));
    let steady = marks.of("steady").has_full_marks(3).is_told("data races were not looked for");
    assert_eq!(steady.0["runs"].as_array().unwrap().len(), 24);
    assert!(marks.of("lucky").scores(0, 3).0["review"].to_string().contains("disagree"));
    assert!(desk.read("marks/index.html").contains("2 of these programs ran on real threads only"));
}
