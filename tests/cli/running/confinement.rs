//! The promises of confinement as a student's program meets them, against folders and a listener
//! that the test makes. Each wall is also tested alone, in `process`.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::{Course, eventually, sleeper};

#[cfg(target_os = "linux")]
#[test]
fn a_program_reaches_neither_the_class_nor_the_results_nor_the_network() {
    use std::os::unix::fs::PermissionsExt;

    if !crate::support::has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    course.desk.write("class/other/secret.txt", "");
    course.desk.write("open/old.txt", "");
    // Any user may do all of this, so only our walls stand in the way.
    for folder in ["", "open"] {
        std::fs::set_permissions(course.desk.path(folder), std::fs::Permissions::from_mode(0o777))
            .unwrap();
    }
    let file = |name: &str| format!("{:?}", course.desk.path(name));
    let attempts = [
        format!("new java.io.FileInputStream({})", file("class/other/secret.txt")),
        format!("java.nio.file.Files.list(java.nio.file.Path.of({}))", file("marks")),
        format!("new java.io.FileOutputStream({})", file("open/new.txt")),
        format!("new java.net.Socket(\"127.0.0.1\", {})", listener.local_addr().unwrap().port()),
    ];
    let attempts = attempts.map(|it| {
        format!("try {{ {it}; throw new Error(\"it worked\"); }} catch (IOException refused) {{ }}")
    });
    course.enrol_doing("pries", &attempts.concat());
    let ran = crate::support::Ran::of(&mut course.command()).exits(0);
    if ran.stderr.contains("this system has no") {
        assert!(std::env::var_os("CI").is_none(), "CI must have every protection");
        crate::support::skip::<()>("this system lacks a protection, and says so");
        return;
    }
    course.marks().of("pries").has_full_marks(85);
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && !course.desk.path("open/new.txt").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn threads_are_capped() {
    if !crate::support::has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.enrol_doing("breeds", "while (deck != null) { new Thread(java.util.concurrent.locks.LockSupport::park).start(); Thread.sleep(1); }");
    course.grade().of("breeds").ends("crashed", "finishes").is_told("started too many threads");
}

#[test]
fn nothing_outlives_a_grader_that_is_killed_with_its_whole_group() {
    // Ctrl-C too goes to the group, but a test run in the background inherits it as ignored.
    for (test, signal) in [(1, "KILL"), (2, "TERM")] {
        let (sleep, is_alive) = sleeper(test);
        let course = Course::new("standard");
        course.set("arguments = []", "run = 'sh game.sh'");
        course.desk.write("class/ann/game.sh", format!("({sleep} &); {sleep}"));
        let temporary = course.desk.path("tmp");
        std::fs::create_dir(&temporary).unwrap();
        let mut grader = course
            .command()
            .env("TMPDIR", &temporary)
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually(&is_alive);
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -s {signal} -- -{}", grader.id())])
            .status()
            .unwrap();
        grader.wait().unwrap();
        eventually(|| !is_alive() && temporary.read_dir().unwrap().next().is_none());
    }
}
