//! C and C++ under the scheduler.

use super::Course;
use crate::support::{Desk, has_program, skip};

const RING: &str = include_str!("../../c/ring.c");
/// What some systems' compilers do unasked.
const HARDENED: &str = "-fstack-clash-protection -fcf-protection -D_FORTIFY_SOURCE=2";

fn can_schedule(compiler: &str) -> bool {
    let is_fit = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    (is_fit || skip::<()>("it needs Linux on x86-64").is_some()) && has_program(compiler)
}

/// Grades each `CASE` of `source` as a case of one exercise, and holds it to its comment.
fn conforms(compiler: &str, options: &str, (file, source): (&str, &str)) {
    if !can_schedule(compiler) {
        return;
    }
    let cases = Vec::from_iter(source.lines().filter_map(|line| {
        let (name, rest) = line.strip_prefix("CASE(")?.split_once(')')?;
        Some((name, rest.split_once("// ").and_then(|it| it.1.split_once(": "))))
    }));
    let mut sheet = format!(
        "format = 1\ntitle = 'C'\n[exercise]\n[launch]\nbuild = '{compiler} {options} -O2 -pthread -o it {file}'\n\
         run = './it'\n[[rubric]]\nname = 'All'\npoints = {{ finishes = 1, data-race = 1 }}\n"
    );
    let mut choice = String::new();
    for (name, _) in &cases {
        sheet += &format!("[[case]]\nname = '{name}'\narguments = ['{name}']\n");
        choice += &format!("if (!strcmp(arguments[1], \"{name}\")) body = {name}; ");
    }
    let desk = Desk::new();
    desk.write("sheet/assignment.toml", sheet);
    desk.write(format!("class/ann/{file}"), source.replace("CASES", &choice));
    desk.run("grade class -a sheet --out marks --schedules 10").exits(0);
    let student = &desk.json("marks/store/students/ann.json");
    let text = student.to_string();
    assert!(!text.contains("cannot be scheduled") && !text.contains("/tmp/"), "{student:#}");
    let student = &desk.json("marks/results.json")["students"][0];
    let wrong = Vec::from_iter(cases.into_iter().filter_map(|(name, wanted)| {
        let runs = student["runs"].as_array().unwrap().iter();
        let runs =
            Vec::from_iter(runs.filter(|it| it["deck"] == name && !it["schedule"].is_null()));
        let findings = runs.iter().flat_map(|it| it["findings"].as_array().unwrap());
        let errors = Vec::from_iter(findings.filter(|it| it["severity"] == "error"));
        let is_right = match wanted {
            None => {
                errors.is_empty()
                    && !runs.is_empty()
                    && runs.iter().all(|it| it["ending"] == "finished")
            }
            Some((check, words)) => {
                errors.iter().any(|it| it["check"] == check && it.to_string().contains(words))
            }
        };
        (!is_right).then(|| {
            format!("{name}: {} runs, {:?}", runs.len(), errors.first().map(ToString::to_string))
        })
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "runs dozens of programs under each compiler"]
fn posix_and_c11_are_followed() {
    for compiler in ["cc", "clang"] {
        conforms(compiler, HARDENED, ("posix.c", include_str!("../../c/posix.c")));
    }
}

#[test]
#[ignore = "compiles much of C++'s library"]
fn the_standard_library_of_cpp_is_followed() {
    conforms("c++", "-std=c++20", ("standard.cpp", include_str!("../../c/standard.cpp")));
}

#[test]
#[ignore = "grades three programs"]
fn a_ring_game_is_graded_with_no_commands_and_a_race_replays() {
    if !can_schedule("make") {
        return;
    }
    let course = Course::of("n-player", "tie");
    let makefile = "game: game.o\n\t$(CC) -pthread -o $@ $^\n";
    course.desk.write("class/loose/my game/src/game.c", RING);
    course.desk.write("class/made/game.c", RING);
    course.desk.write("class/made/Makefile", makefile);
    course.desk.write("class/made/game.o", b"\x7fELF from another machine");
    let claim = "    if (!winner) winner = it - players + 1;\n";
    let lock = "    pthread_mutex_lock(&lock);\n";
    let racy = RING.replace(&format!("{lock}{claim}"), &format!("{claim}{lock}"));
    course.desk.write("class/racy/game.c", racy);
    course.desk.write("class/racy/Makefile", makefile);
    let marks = course.grade_scheduled(6);
    marks.of("loose").has_full_marks(100);
    marks.of("made").has_full_marks(100);
    assert_eq!(marks.of("racy").is_told("`winner`").with("failed"), ["data-race"]);
    let replay = "replay -a sheet --student=racy --deck=tie --schedule=1";
    let mut command = course.desk.command(&replay.replace("sheet", "../sheet"));
    crate::support::Ran::of(command.current_dir(course.desk.path("marks")))
        .exits(1)
        .says("game.c:");
}

#[test]
#[ignore = "builds three programs twice"]
fn what_cannot_be_followed_is_undecided_with_its_line() {
    if !can_schedule("cc") {
        return;
    }
    for (statement, why) in [
        ("if (fork() == 0) return 0;", "it uses `fork` at main.c:4"),
        (
            "int a = 0, b = 1; __asm__(\"lock; xadd %0, %1\" : \"+r\"(b), \"+m\"(a));",
            "`asm` at main.c:4",
        ),
    ] {
        let desk = Desk::new();
        desk.write("main.c", format!("#include <unistd.h>\nint main(void) {{\n\n{statement}\n}}"));
        desk.run("explore main.c").exits(3).says(why);
    }
}

#[test]
#[ignore = "grades three programs"]
fn only_calls_of_the_library_are_forbidden_and_only_if_they_were_read() {
    if !can_schedule("make") {
        return;
    }
    let desk = Desk::new();
    let sheet = "format = 1\ntitle = 'C'\n[exercise]\nforbid = ['sem_*']\n[[case]]\nname = 'only'\n\
        [[rubric]]\nname = 'All'\npoints = { forbidden = 1 }\n";
    let uses = "#include <semaphore.h>\nint main(void) { sem_t it; return sem_init(&it, 0, 0); }";
    desk.write("sheet/assignment.toml", sheet);
    desk.write("class/uses/a.c", uses);
    desk.write("class/own/a.c", "int sem_init(void) { return 0; }\nint main(void) { sem_init(); }");
    desk.write("class/unread/a.c", uses);
    desk.write("class/unread/Makefile", "a: a.c\n\t/usr/bin/cc -pthread -o a a.c\n");
    desk.run("grade class -a sheet --out marks").exits(0);
    let marks = super::Marks(desk.json("marks/results.json"));
    marks.of("uses").scores(0, 1).is_provisional(false).is_told("`sem_init`");
    marks.of("own").has_full_marks(1);
    marks.of("unread").scores(0, 1).is_provisional(true);
}
