//! The job of marking a class: deadlines, marks given by a person, and handing back.

use std::fs::{self, File};
use std::io::{Read, Write};

use serde_json::json;

use crate::class::{GRADE, class, student};
use crate::support::Desk;

pub const DEADLINE: &str = r#"
[deadline]
due = "2026-03-02 17:00"
zone = "Europe/London"
penalty = 10
"#;
pub const REPORT: &str = "\n[[rubric]]\nname = \"Report\"\nmanual = 20\n";

/// A class with no students yet. `right` and `wrong` are work for them to hand in, worth 80 and 74
/// of 80 points.
pub fn course(settings: &str) -> Desk {
    let desk = class("classic", &["right"]);
    fs::rename(desk.path("class/right"), desk.path("right")).unwrap();
    fs::rename(desk.path("class/early"), desk.path("wrong")).unwrap();
    // These decks are only for programs, and a game on one would be listed for review.
    for deck in ["drawn-win", "hostage-pair", "large-cards"] {
        for work in ["right", "wrong"] {
            fs::remove_dir_all(desk.path(work).join(deck)).unwrap();
        }
    }
    desk.write("work/assignment.toml", desk.read("work/assignment.toml") + settings);
    desk
}

pub fn pack(desk: &Desk, folder: &str, to: &str) {
    let mut zip = zip::ZipWriter::new(File::create(desk.path(to)).unwrap());
    for entry in walkdir::WalkDir::new(desk.path(folder)).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.relative_path().to_str().unwrap();
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    zip.finish().unwrap();
}

/// The name and text of each file in a zip.
pub fn unpacked(desk: &Desk, zip: &str) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(File::open(desk.path(zip)).unwrap()).unwrap();
    let all = 0..zip.len();
    let read = |at| {
        let (mut file, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    all.map(read).collect()
}

/// One column of the filled gradebook.
pub fn filled(desk: &Desk, column: usize) -> Vec<String> {
    let rows = csv::Reader::from_path(desk.path("marks/gradebook.csv")).unwrap().into_records();
    rows.map(|row| row.unwrap()[column].to_owned()).collect()
}

/// The walk of docs/instructors.md.
#[test]
fn the_whole_job_of_marking_a_class_of_pairs() {
    let desk = course(&format!("{DEADLINE}{REPORT}"));
    let folder = |group: &str| format!("download/{group}_assignsubmission_file");
    desk.copy("right", folder("Owls_2"));
    desk.copy("wrong", folder("Wrens_1"));
    desk.copy("wrong", folder("Larks_3"));
    desk.write(folder("Larks_3") + "/more.rar", b"Rar!\x1a\x07");
    pack(&desk, "download", "class.zip");
    let worksheet = |wrens: &str| {
        let (on_time, late) = ("Monday, 2 March 2026, 4:59 PM", "Wednesday, 4 March 2026, 9:00 AM");
        let people = [
            ("Kay Orr", "Owls", late),
            ("Al Poe", "Wrens", wrens),
            ("Jo Ray", "Owls", late),
            ("Di Sim", "Wrens", wrens),
            ("Ed Tor", "Larks", on_time),
        ];
        let mut csv = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission),\
                         Last modified (grade),Feedback comments\n"
            .to_owned();
        for (number, (name, group, time)) in (1..).zip(people) {
            csv += &format!("Participant {number},{name},{group},,100.00,\"{time}\",-,\n");
        }
        desk.write("worksheet.csv", csv);
    };
    worksheet("Sunday, 1 March 2026, 8:00 PM");
    let grade = "grade class.zip -a work --out marks --gradebook worksheet.csv";
    let report = "report marks --gradebook worksheet.csv";

    desk.run(grade).exits(0).says("Owls (2)").says("lacks marks for Wrens (1), Owls (2) and Larks");
    assert_eq!(filled(&desk, 3), [""; 5]);
    let review = student(&desk, "3")["review"].to_string();
    assert!(review.contains("it is a RAR archive"), "{review}");

    desk.edit("marks/manual.csv", "1,Wrens,,,", "1,Wrens,12,-2,No tests <at all>");
    desk.edit("marks/manual.csv", "2,Owls,", "2,Owls,17.5");
    desk.edit("marks/manual.csv", "3,Larks,", "3,Larks,10");
    desk.run(report).exits(0).says("Ed Tor (5): the mark is provisional");
    assert_eq!(filled(&desk, 3), ["77.5", "84", "77.5", "84", ""]);
    let told = desk.read("marks/feedback/2.txt");
    let why = "lateness cost 20 points: the work was due on 2 March 2026 at 17:00 GMT. It was \
               handed in 1 day and 16 hours late, on 4 March 2026 at 09:00 GMT.";
    assert!(told.contains(why), "{told}");

    desk.edit("marks/manual.csv", "3,Larks,10,,,,,", "3,Larks,10,,,,,yes");
    desk.edit("marks/manual.csv", "2,Owls,17.5,,,", "2,Owls,17.5,,,1");
    desk.run(report).exits(0);
    assert_eq!(filled(&desk, 3), ["87.5", "84", "87.5", "84", "84"]);

    desk.copy("right", folder("Wrens_1"));
    pack(&desk, "download", "class.zip");
    worksheet("Monday, 2 March 2026, 11:00 AM");
    let changed = "the work of Wrens (1) has changed since marks were entered";
    desk.run(grade).exits(0).says("kept the stored results of 2 students").says(changed);
    assert_eq!(filled(&desk, 3), ["87.5", "", "87.5", "", "84"]);
    desk.edit("marks/manual.csv", "<at all>,,,,", "<at all>,,,,read again");
    assert_eq!(desk.run(report).exits(0).stderr, "");
    assert_eq!(filled(&desk, 3), ["87.5", "90", "87.5", "90", "84"]);
    let comment = "Marked with cardring: 90 / 100. Points were lost in Report (12 / 20). \
                   The marker took off 2 points: No tests &lt;at all&gt;.";
    assert_eq!(filled(&desk, 7)[1], comment);

    desk.run("export feedback marks --for canvas --out back.zip")
        .exits(2)
        .says("Canvas's download");
    let export = "export feedback marks --for moodle --out back.zip";
    desk.run(export).exits(2).says("Wrens (1) is left out: Moodle 4.1.2 would give it to Kay Orr");
    desk.run(&format!("{export} --groups")).exits(0).says("3 pages");
    let pages = unpacked(&desk, "back.zip");
    for ((name, page), (group, id)) in pages.iter().zip([("Wrens", 1), ("Owls", 2), ("Larks", 3)]) {
        assert_eq!(*name, format!("{group}_{id}_assignsubmission_file_/feedback.html"));
        let named = ["Wrens", "Owls", "Larks"].into_iter().filter(|group| page.contains(group));
        assert_eq!(Vec::from_iter(named), [group]);
    }
    assert!(pages[0].1.contains("No tests &lt;at all&gt;") && pages[1].1.contains("the extension"));
}

#[test]
fn the_deadlines_policy_picks_the_attempt_and_an_extension_can_change_it() {
    let desk = course(&format!("{DEADLINE}attempt = 'last-on-time'"));
    pack(&desk, "right", "class/CW_ko1_attempt_2026-03-01-18-00-00_a.zip");
    pack(&desk, "wrong", "class/CW_ko1_attempt_2026-03-04-03-00-00_a.zip");
    let facts = || ["score", "late", "provisional"].map(|key| student(&desk, "ko1")[key].clone());
    desk.run(GRADE).exits(0).says("04-03-00-00_a.zip: an earlier attempt counts");
    assert_eq!(json!(facts()), json!([80, false, false]));

    desk.write("marks/manual.csv", "id,extension_days\nko1,2");
    desk.run("report marks").exits(0);
    assert_eq!(json!(facts()), json!([80, false, true]));
    desk.run(GRADE).exits(0);
    assert_eq!(json!(facts()), json!([74, false, false]));

    desk.write("marks/manual.csv", "id");
    desk.edit("work/assignment.toml", "last-on-time", "last");
    desk.run(GRADE).exits(0).says("kept the stored results of 1 student");
    assert_eq!(json!(facts()), json!([58, true, false]));
}

#[test]
fn work_that_canvas_calls_late_is_provisional_until_a_person_says_how_late() {
    let desk = course(DEADLINE);
    pack(&desk, "right", "class/orrkay_LATE_41_800_a.zip");
    pack(&desk, "right", "class/poeal_42_801_a.zip");
    desk.write("class/rayjo_43_link.html", "");
    let facts = |id| json!(["score", "provisional"].map(|key| student(&desk, id)[key].clone()));
    desk.run(GRADE).exits(0);
    assert_eq!([facts("41"), facts("42")], [json!([72, true]), json!([80, false])]);
    desk.write("marks/manual.csv", "sep=;\nSpring term;\nID;Days_late\n41,0;2,5\n");
    desk.run("report marks").exits(0);
    assert_eq!(facts("41"), json!([56, false]));

    desk.run("export feedback marks --for canvas --out back.zip")
        .exits(0)
        .says("rayjo (43) is left");
    let names = Vec::from_iter(unpacked(&desk, "back.zip").into_iter().map(|(name, _)| name));
    assert_eq!(names, ["orrkay_LATE_41_800_feedback.html", "poeal_42_801_feedback.html"]);
}

#[test]
fn a_slip_in_the_manual_marks_is_named_at_its_line() {
    let desk = course(REPORT);
    desk.copy("right", "class/042");
    desk.run(GRADE).exits(0);
    for (typed, complaint) in [
        ("id,Report\n042,21", "manual.csv:2: `Report` is `21`, and must be a number from 0 to 20"),
        ("id,Reprot\n042,2", "manual.csv:1: `Reprot` is not a heading"),
        ("id,adjustment\n042,-2", "manual.csv:2: an adjustment needs a comment"),
        ("id,Report\n042,2\n\n042,3", "manual.csv:4: line 2 has entries for `042` too"),
        ("id,extension_days\n042,3/4/2026", "`extension_days` is `3/4/2026`"),
    ] {
        desk.write("marks/manual.csv", typed);
        desk.run("report marks").exits(2).says(complaint);
        assert_eq!(desk.read("marks/manual.csv"), typed);
    }
    desk.write("marks/manual.csv", "id,Report\n42,15\n43,1");
    desk.run("report marks").exits(0).says("manual.csv:3: the class has no `43`");
    assert_eq!(student(&desk, "042")["score"], 95);
    desk.run("grade --single right -a work --out own").exits(0).says("80 / 80");
}

#[test]
fn work_that_is_unread_or_in_two_versions_loses_nothing_until_a_person_has_looked() {
    let desk = course("");
    desk.write("class/locked.rar", b"Rar!\x1a\x07");
    desk.copy("wrong", "class/twice");
    pack(&desk, "right", "class/twice.zip");
    desk.write("class/notes.txt", "");
    desk.run(GRADE).exits(0).says("notes.txt: it is a loose document").says("2 provisional");
    assert_eq!(student(&desk, "twice")["undecided"], 6);
    let entries = desk.json("marks/results.json")["entries"].as_array().unwrap().clone();
    let fates = Vec::from_iter(entries.iter().map(|entry| entry["fate"].clone()));
    assert_eq!(fates, ["graded", "left-out", "graded", "replaced"]);
    assert!(desk.read("marks/index.html").contains("twice.zip"));
}

#[test]
fn nothing_is_overwritten_and_no_page_is_left_behind() {
    let desk = course("");
    desk.copy("right", "class/stays");
    desk.copy("right", "class/leaves");
    for foreign in ["feedback/stays.txt", "store/prices.json", "gradebook.csv"] {
        desk.write(format!("marks/{foreign}"), "mine");
        desk.run(GRADE).exits(2).says("is not cardring's");
        assert_eq!(desk.read(format!("marks/{foreign}")), "mine");
        fs::remove_dir_all(desk.path("marks")).unwrap();
    }
    desk.run(GRADE).exits(0);
    desk.write("marks/feedback/letter.txt", "mine");
    fs::remove_dir_all(desk.path("class/leaves")).unwrap();
    desk.run(GRADE).exits(0);
    let pages = ["leaves.html", "leaves.txt", "stays.html", "letter.txt"];
    let exists = pages.map(|page| desk.path("marks/feedback").join(page).exists());
    assert_eq!(exists, [false, false, true, true]);

    let results = desk.read("marks/results.json");
    desk.run("grade --single wrong -a work --out marks").exits(2).says("holds a class's results");
    assert_eq!(desk.read("marks/results.json"), results);
}

#[test]
fn an_autograder_holds_only_what_the_assignment_names() {
    let desk = course("");
    desk.copy("right", "work/class/ann");
    desk.run("grade work/class -a work --out work/marks").exits(0);
    desk.write("binary", [b"\x7fELF".as_slice(), &[0; 14], &[0x3e, 0]].concat());
    desk.run("export gradescope -a work --binary binary --out work/a.zip").exits(0);
    let mut names = Vec::from_iter(unpacked(&desk, "work/a.zip").into_iter().map(|(name, _)| name));
    names.retain(|name| !name.starts_with("assignment/decks/"));
    assert_eq!(names, ["setup.sh", "run_autograder", "cardring", "assignment/assignment.toml"]);
}

#[test]
fn an_empty_shard_is_no_error_but_shards_from_two_jdks_are() {
    let desk = course("");
    desk.copy("right", "class/ann");
    for part in 1..=2 {
        desk.run(&format!("grade class -a work --shard {part}/2 --out s{part}")).exits(0);
    }
    desk.run("report s1 s2 --out marks").exits(0).says("1 student");
    for (shard, jdk) in [("s1", 17), ("s2", 21)] {
        let mut header = desk.json(format!("{shard}/store/class.json"));
        assert!(header.get("jdk").is_some());
        header["jdk"] = json!(jdk);
        desk.write(format!("{shard}/store/class.json"), header.to_string());
    }
    desk.run("report s1 s2 --out marks")
        .exits(2)
        .says("s2: was graded with JDK 21, and s1 with JDK 17");
}

#[test]
fn a_page_tells_of_a_hidden_failure_and_of_what_an_override_changed() {
    let desk = course("");
    desk.copy("wrong", "class/ann");
    desk.edit("work/assignment.toml", "name = \"rigged-1\"", "name = \"rigged-1\"\nhidden = true");
    let set =
        "[[override]]\nstudent = 'ann'\ncheck = 'final-pile'\nscore = 2\nreason = 'So agreed'";
    desk.write("marks/overrides.toml", set);
    desk.run(GRADE).exits(0);
    let page = desk.read("marks/feedback/ann.html");
    assert!(page.contains("On hidden decks") && !page.contains("No findings"));
    assert!(page.contains("<strong>95%</strong>"));
    let page = page.replace("<code>", "`").replace("</code>", "`");
    for told in [page, desk.read("marks/feedback/ann.txt")] {
        assert!(told.contains("changed `final-pile` from 0 to 2: So agreed"), "{told}");
        assert_eq!(told.matches("So agreed").count(), 1);
    }
}
