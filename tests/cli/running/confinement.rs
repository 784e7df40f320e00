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
    let ran = crate::support::Ran::of(course.command().arg("--accept-unconfined")).exits(0);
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

/// Runs a command on what seems to it a kernel without these system calls.
#[cfg(target_os = "linux")]
fn without(calls: &[libc::c_long], command: &mut std::process::Command) -> crate::support::Ran {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let rules = calls.iter().map(|&call| (call as _, Vec::new())).collect();
    let (absent, arch) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, absent, arch.try_into().unwrap());
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    let run = || {
        seccompiler::apply_filter(&filter).unwrap();
        crate::support::Ran::of(command)
    };
    std::thread::scope(|scope| scope.spawn(run).join().unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn without_landlock_a_class_of_programs_is_refused_and_one_persons_work_is_not() {
    let course = Course::new("dry-pile");
    let run =
        |line: &str| without(&[libc::SYS_landlock_create_ruleset], &mut course.desk.command(line));
    course.desk.write("class/ann/game.sh", "echo hello");
    run("grade class -a sheet --out files").exits(0);
    course.set("arguments = []", "run = 'sh game.sh'");
    run("grade class -a sheet --out marks").exits(2).says("add --accept-unconfined");
    assert!(!course.desk.path("marks").exists());
    run("grade class -a sheet --out marks --accept-unconfined").exits(0).says("no Landlock");
    run("grade --single class/ann -a sheet --out own").exits(1).says("no Landlock");
    run("explore class/ann").says("no Landlock");
}

/// A script that fails at once, with what these commands print.
#[cfg(target_os = "linux")]
fn reporting(commands: &str) -> String {
    format!("echo \"saw: $({{ {commands}; }} 2>/dev/null | tr '\\n' ' ')end\" >&2; exit 3")
}

#[cfg(target_os = "linux")]
#[test]
fn neither_a_tools_folder_nor_a_readable_one_shows_the_course() {
    use std::os::unix::fs::PermissionsExt;

    let course = Course::new("dry-pile");
    let top = course.desk.path("").display().to_string();
    course.desk.write("bin/tool", format!("#!/bin/sh\n. {top}/lib/tool.sh"));
    std::fs::set_permissions(course.desk.path("bin/tool"), PermissionsExt::from_mode(0o755))
        .unwrap();
    course.desk.write("lib/tool.sh", "sh game.sh");
    course.desk.write("notes.txt", "notes\n");
    let files = "notes.txt class/ann/game.sh sheet/decks/dry-pile.txt marks/store/class.json";
    course.desk.write("class/ann/game.sh", reporting(&format!("cd {top}; cat {files}")));
    course.set("arguments = []", "run = 'tool'");
    let grade = || {
        let line = format!("grade {top}/class -a {top}/sheet --out {top}/marks");
        let mut command = course.desk.command(&line);
        crate::support::Ran::of(
            command.current_dir("/").env("PATH", format!("{top}/bin:/usr/bin:/bin")),
        );
        course.marks()
    };
    grade().of("ann").is_told("saw: end");
    course.set("run = 'tool'", &format!("run = 'tool'\nread = ['{top}']"));
    grade().of("ann").is_told("saw: notes end");
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_has_shared_memory_of_its_own_or_else_is_not_charged_for_needing_it() {
    let course = Course::new("dry-pile");
    let ours = tempfile::Builder::new().tempfile_in("/dev/shm").unwrap();
    let uses = reporting("echo sem_open > /dev/shm/sem.pile; ls -A /dev/shm");
    course.desk.write("class/ann/game.sh", uses);
    course.set("arguments = []", "run = 'sh game.sh'");
    without(&[libc::SYS_unshare], &mut course.command()).exits(0);
    course.marks().of("ann").is_provisional(true);
    assert!(course.desk.read("marks/grades.csv").contains("cannot give a program a /dev/shm"));

    let has_namespaces = std::process::Command::new("unshare").args(["-rm", "true"]).status();
    if has_namespaces.is_ok_and(|status| status.success()) {
        course.grade().of("ann").is_told("saw: sem.pile end");
        assert!(!ours.path().with_file_name("sem.pile").exists());
    } else {
        crate::support::skip::<()>("it needs a mount namespace");
    }
}
