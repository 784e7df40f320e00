//! The faults that users of other graders report, each from the class to the files that we write.

use std::io::{Cursor, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use super::{Course, FINISH, NEVER_WOKEN, eventually, sleeper};
use crate::support::{Ran, has_jdk};

fn zip<'a>(files: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The name and text of every file that `grade` wrote for people or platforms.
fn reports(course: &Course) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(course.desk.path("marks"))
        .into_iter()
        .filter_entry(|it| it.file_name() != "store");
    let files = entries.map(Result::unwrap).filter(|it| it.file_type().is_file());
    files
        .map(|it| {
            (it.file_name().to_string_lossy().into_owned(), fs::read_to_string(it.path()).unwrap())
        })
        .collect()
}

#[test]
#[ignore = "it reads megabytes of output"]
fn endless_printing_and_a_full_heap_end_and_earn_nothing_unchecked() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");

    course.enrol_doing(
        "prints",
        r#"while (deck != null) System.out.println("again ".repeat(2000));"#,
    );
    course.enrol_doing(
        "fills",
        "var all = new ArrayList<long[]>(); while (deck != null) all.add(new long[1 << 20]);",
    );
    let marks = course.grade();
    assert_eq!(
        marks.of("prints").ends("endless", "finishes").is_told("writing without end").share(),
        0.0
    );
    assert_eq!(
        marks.of("fills").ends("crashed", "finishes").is_told("OutOfMemoryError").share(),
        0.0
    );
}

#[test]
fn a_child_that_holds_the_output_delays_nothing_and_is_gone() {
    if !has_jdk() {
        return;
    }
    let (sleep, is_alive) = sleeper(3);
    let course = Course::new("standard");
    course.enrol_doing(
        "leaves",
        &format!(r#"new ProcessBuilder("{sleep}".split(" ")).inheritIO().start();"#),
    );
    course.grade().of("leaves").has_full_marks(85);
    eventually(|| !is_alive());
}

#[test]
fn endless_traces_and_wild_bytes_make_short_valid_reports() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    course.enrol_doing(
        "traces",
        r#"for (int i = 0; i < 8; i++) new Thread(() -> { while (true) new Error("x".repeat(9000)).printStackTrace(); }).start();"#,
    );
    let wild = r#"byte[] wild = {-1, (byte) 0xE0, 0, 0x1B, '[', '2', 'J', '\n'}; System.out.write(wild);
        java.nio.file.Files.write(java.nio.file.Path.of("player1_output.txt"), wild); throw new Error(new String(wild));"#;
    course.enrol_doing("wild", wild);
    let class = Ran::of(course.command().args(["--junit", "marks/junit.xml"])).exits(0);
    let single = course
        .desk
        .run("grade --single class/wild -a sheet --out one --schedules 0 --gradescope marks/gradescope.json")
        .exits(1)
        .says(r"\u{1b}[2J");

    course.marks().of("traces").ends("endless", "finishes");
    let shown = [single.stdout, single.stderr, class.stdout, class.stderr]
        .map(|text| ("the terminal".to_owned(), text));
    let reports = reports(&course);
    for suffix in [".json", ".xml", ".html"] {
        assert!(reports.iter().any(|(name, _)| name.ends_with(suffix)), "no {suffix} was written");
    }
    for (name, text) in reports.into_iter().chain(shown) {
        assert!(
            !text.contains(|c: char| c.is_control() && !c.is_whitespace()),
            "{name} holds a control code"
        );
        assert!(text.len() < 200_000, "{name} has {} bytes", text.len());
    }
}

#[test]
fn work_is_graded_alike_however_it_is_saved_packed_or_named() {
    if !has_jdk() {
        return;
    }
    let course = Course::new("standard");
    let wide = |text: &str| {
        format!("\u{feff}{text}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    course
        .desk
        .write("sheet/decks/standard.txt", wide(&course.desk.read("sheet/decks/standard.txt")));
    let files = course.solution(&[(
        "Player",
        r#"_output.txt")"#,
        r#"_output.txt", java.nio.charset.StandardCharsets.UTF_16)"#,
    )]);
    for (name, text) in &files {
        course.desk.write(format!("class/Zoë Ångström/mon projet é/{name}"), wide(text));
        course
            .desk
            .write(format!("class/=1+1/{name}"), format!("\u{feff}{text}").replace('\n', "\r\n"));
    }
    let litter = ["__MACOSX/src/._CardGame.java", "src/._CardGame.java"]
        .map(|name| (name.to_owned(), &b"\0\x05\x16\x07"[..]));
    let inner = zip(files
        .iter()
        .map(|(name, text)| (format!("wrap\\src\\{name}"), text.as_bytes()))
        .chain(litter));
    course.desk.write("class/<b>x.TAR.GZ", zip([("final/work.ZIP".to_owned(), &inner[..])]));
    course.desk.write("class/climbs.zip", zip([("../CardGame.java".to_owned(), &b""[..])]));
    fs::File::create(course.desk.path("class/huge.zip")).unwrap().set_len(257 << 20).unwrap();

    Ran::of(course.command().env("LC_ALL", "C")).exits(0);
    let marks = course.marks();
    for id in ["Zoë Ångström", "=1+1", "<b>x"] {
        marks.of(id).has_full_marks(85);
    }
    marks.of("climbs").has_status("no-work").is_told("points outside its folder");
    marks.of("huge").has_status("no-work").is_provisional(true).is_told("more than the limit");
    for (name, text) in reports(&course) {
        assert!(
            !(name.ends_with(".html") && text.contains("<b>x")),
            "{name} holds a student's markup"
        );
        assert!(
            !(name.ends_with(".csv")
                && text.split([',', '\n', '"']).any(|cell| cell.starts_with('='))),
            "{name} holds a formula"
        );
    }
}

#[test]
#[ignore = "loads every core for a while"]
fn a_class_gets_the_same_grades_idle_and_under_load() {
    if !has_jdk() {
        return;
    }
    let course = Course::of("n-player", "dry-pile");
    course.enrol("right", &[]);
    course.enrol(
        "sleeps",
        &[(
            "Player",
            "claimIfWon();\n            }",
            "claimIfWon(); Thread.sleep(20);\n            }",
        )],
    );
    course.enrol("busy", &[("Pile", "synchronized Integer take", "Integer take"), ("Pile", "while (cards.isEmpty() && !closed) {\n            wait();\n        }\n        return closed ? null : cards.removeFirst();", "while (contents().isEmpty() && !closed) { }\n synchronized (this) { return closed ? null : cards.removeFirst(); }")]);
    course.enrol("stuck", &[NEVER_WOKEN]);
    course.enrol("spins", &[("CardGame", FINISH, &format!("{FINISH} while (deck != null) {{ }}"))]);
    let idle = course.grade();
    for id in ["right", "sleeps", "busy"] {
        idle.of(id).has_full_marks(90);
    }
    fs::remove_dir_all(course.desk.path("marks")).unwrap();

    let done = AtomicBool::new(false);
    let ran = thread::scope(|scope| {
        for _ in 0..3 * thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let ran = course.command().output();
        done.store(true, Ordering::Relaxed);
        ran
    });
    assert!(ran.unwrap().status.success());
    let loaded = course.marks();
    for id in ["right", "sleeps", "busy", "stuck", "spins"] {
        let [idle, loaded] = [&idle, &loaded]
            .map(|marks| (marks.of(id).share(), marks.of(id).0["runs"][0]["ending"].clone()));
        assert_eq!(idle, loaded, "{id}");
    }
}
