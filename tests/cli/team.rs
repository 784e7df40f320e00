//! Marking by a team: several markers, anonymity, regrades, and looking for copied work.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::class::{GRADE, student};
use crate::marking::{DEADLINE, REPORT, course, filled, pack, unpacked};
use crate::support::Desk;

fn ids(desk: &Desk, sheet: &str) -> Vec<String> {
    let sheet = desk.read(format!("marks/markers/{sheet}.csv"));
    sheet.lines().skip(1).map(|row| row.split(',').next().unwrap().to_owned()).collect()
}

/// A student's final score, or null.
fn final_score(desk: &Desk, id: &str) -> Value {
    let student = student(desk, id);
    json!((student["provisional"] == false).then(|| &student["score"]))
}

/// Every file's name and text under a folder, but for the store.
fn everything(desk: &Desk, folder: &str) -> String {
    let entries = walkdir::WalkDir::new(desk.path(folder)).into_iter();
    let entries = entries.filter_entry(|it| it.file_name() != "store").map(Result::unwrap);
    let told = |it: walkdir::DirEntry| {
        format!("{:?}\n{}", it.relative_path(), fs::read_to_string(it.path()).unwrap_or_default())
    };
    entries.map(told).collect()
}

#[test]
#[ignore = "it grades a class of 30, twice"]
fn three_markers_mark_a_canvas_class_anonymously_through_to_the_gradebook() {
    // Canvas hides the names, or else we do.
    for canvas_hides in [true, false] {
        let desk = course(REPORT);
        let mut book = "Student,ID,Section,Ring (5)\nPoints Possible,,,100\n".to_owned();
        for n in 0..30 {
            let name = format!("quill{}{}", (b'a' + n / 6) as char, (b'a' + n % 6) as char);
            desk.copy("right", "one");
            desk.write("one/report.md", format!("{name} earns {}", n % 20));
            desk.write(
                format!("one/{name}.py"),
                format!("# by {name}, {}\n", 70100 + u32::from(n)),
            );
            let (user, upload) = (70100 + u32::from(n), 9000 + u32::from(n));
            desk.write("hidden/.keep", "");
            desk.write("named/.keep", "");
            pack(&desk, "one", &format!("hidden/anon_Q{}x_{upload}_work.zip", 99 - n));
            fs::copy(
                desk.path(format!("hidden/anon_Q{}x_{upload}_work.zip", 99 - n)),
                desk.path(format!("named/{name}_{user}_{upload}_work.zip")),
            )
            .unwrap();
            fs::remove_dir_all(desk.path("one")).unwrap();
            book += &format!("{name},{user},A,\n");
        }
        desk.write("book.csv", book);
        let (download, hide) = if canvas_hides {
            ("hidden", "")
        } else {
            ("named", "--anonymous --gradebook book.csv")
        };
        let ran = desk
            .run(&format!("grade {download} -a work --out marks --markers ann,bo,cy {hide}"))
            .exits(0);
        for marker in ["ann", "bo", "cy"] {
            let ids = ids(&desk, marker);
            assert_eq!(ids.len(), 10);
            for id in ids {
                let report = desk.read(format!("marks/handed-in/{id}.files/1.txt"));
                let sheet = format!("marks/markers/{marker}.csv");
                desk.edit(
                    &sheet,
                    &format!("{id},,,,"),
                    &format!("{id},,{},,From {marker}", report.rsplit(' ').next().unwrap()),
                );
            }
        }
        desk.run("report marks").exits(0).says("30 students, median");
        let export = "export feedback marks --for canvas --out feedback.zip";
        if canvas_hides {
            desk.run("grade named --out marks --gradebook book.csv").exits(0);
        } else {
            let seen = everything(&desk, "marks") + &ran.stdout + &ran.stderr;
            assert!(!seen.contains("quill") && !seen.contains(", 701") && !seen.contains("_701"));
            desk.run(export).exits(2).says("--reveal");
            desk.run("report marks --reveal").exits(0);
        }
        let expected = Vec::from_iter((0..30).map(|n| (80 + n % 20).to_string()));
        assert_eq!(filled(&desk, 3)[1..], expected);
        desk.run(export).exits(0).says("30 pages");
        let (name, page) = &unpacked(&desk, "feedback.zip")[7];
        assert!(name == "quillbb_70107_9007_feedback.html" && page.contains("87 / 100"), "{name}");
        assert!(page.contains("From the marker: From "));
        assert_eq!(desk.path("marks/feedback").read_dir().unwrap().count(), 60);
    }
}

#[test]
fn two_marks_stay_provisional_until_they_agree_or_are_settled() {
    let desk = course(REPORT);
    desk.copy("right", "class/kay");
    desk.run(&format!("{GRADE} --markers ann,bo --double")).exits(0);
    for (ann, bo, own, expected) in [
        ("12", "", "", json!(null)),
        ("12", "15", "", json!(null)),
        ("12", "12.0", "", json!(92)),
        ("12", "15", "14", json!(94)),
        ("12", "", "14", json!(94)),
        ("12,-2,No tests", "12", "", json!(null)),
        ("12,-2,No tests", "12", ",0", json!(92)),
        ("12,,,yes", "15,,,yes", ",,,yes", json!(null)),
    ] {
        for (sheet, cells) in [("markers/ann", ann), ("markers/bo", bo), ("manual", own)] {
            let typed = format!("id,Report,adjustment,comment,settled\nkay,{cells}");
            desk.write(format!("marks/{sheet}.csv"), typed);
        }
        desk.run("report marks").exits(0);
        assert_eq!(final_score(&desk, "kay"), expected, "{ann} and {bo}, then {own}");
    }
    assert!(!desk.read("marks/feedback/kay.html").contains("disagree"));
}

#[test]
fn dealing_again_changes_no_sheet_and_evens_the_loads() {
    let desk = course(REPORT);
    let enrol =
        |ids: &str| ids.chars().for_each(|id| desk.write(format!("class/{id}/a.pdf"), [id as u8]));
    enrol("abcd");
    desk.run(&format!("{GRADE} --markers ann,bo")).exits(0);
    desk.edit("marks/markers/ann.csv", "a,,", "a,,12");
    enrol("efg");
    desk.run(&format!("{GRADE} --markers ann,bo,cy")).exits(0);
    let sheets = ["ann", "bo", "ann (2)", "cy"].map(|sheet| ids(&desk, sheet).concat());
    assert_eq!(sheets, ["ac", "bd", "g", "ef"]);
    assert_eq!(student(&desk, "a")["score"], 12);
    desk.run("report marks --markers ann,Ann").exits(2).says("twice");
    desk.run("report marks --markers ../ann").exits(2).says("only letters");
}

#[test]
fn a_comment_on_source_finds_its_line_or_holds_the_mark() {
    let desk = course("");
    desk.copy("right", "class/kay");
    desk.write("class/kay/src/pile.py", "import queue\npile = []\n");
    desk.run(GRADE).exits(0);
    for (typed, status, said) in [
        ("Pile.py line 2: no lock", 0, "100.0  none"),
        ("pile.py:3: no lock", 0, "`pile.py` has no line 3"),
        ("deck.py:1: no lock", 0, "no source file `deck.py`"),
        ("no lock", 2, "manual.csv:2: `source_comments` is `no lock`"),
    ] {
        desk.write("marks/manual.csv", format!("id,source_comments\nkay,{typed}"));
        desk.run("report marks").exits(status).says(said);
        let is_told =
            desk.read("marks/feedback/kay.txt").contains("src/pile.py:2: no lock\n  | pile = []");
        assert_eq!(
            [is_told, final_score(&desk, "kay") == 80],
            [said.contains("none"); 2],
            "{typed}"
        );
    }
}

#[test]
fn entries_follow_a_moodle_participant_whose_name_is_revealed_but_not_new_work() {
    let desk = course(REPORT);
    desk.copy("right", "hidden/Participant_7_assignsubmission_file");
    desk.copy("right", "hidden/Participant_8_assignsubmission_file");
    desk.run("grade hidden -a work --out marks").exits(0);
    desk.write("marks/manual.csv", "id,name,Report\n7,Participant,12\n8,Participant,5");
    desk.copy("right", "class/Kay Orr_7_assignsubmission_file");
    desk.copy("wrong", "class/Al Poe_8_assignsubmission_file");
    desk.run(GRADE).exits(0);
    assert_eq!([final_score(&desk, "7"), final_score(&desk, "8")], [json!(92), json!(null)]);
}

#[test]
fn a_regrade_lists_the_marks_that_moved_and_why() {
    let desk = course(&format!("{DEADLINE}{REPORT}"));
    desk.copy("right", "class/kay");
    desk.copy("wrong", "class/al");
    let moved = |command: &str| {
        let said = desk.run(command).exits(0).stdout;
        let listed = said.lines().skip_while(|line| !line.starts_with("Marks that moved")).skip(1);
        Vec::from_iter(listed.map(str::trim)).join("\n")
    };
    assert_eq!(moved(GRADE), "");
    desk.write("marks/manual.csv", "id,Report,days_late\nkay,12,0\nal,10,0");
    assert_eq!(moved("report marks"), "");
    desk.copy("right", "class/al");
    assert_eq!(
        moved(GRADE),
        "al: from 84 of 100 to 90 of 100: the work has changed; `final-pile` went from 0 / 6 (failed) to 6 / 6 (passed)"
    );
    desk.write("marks/manual.csv", "id,Report,days_late\nkay,12,1\nal,10,0");
    let late = "the late penalty went from nothing to 10";
    assert_eq!(moved("report marks"), format!("kay: from 92 of 100 to 82 of 100: {late}"));
    assert_eq!(moved("report marks"), "");
    assert!(desk.read("marks/moved.csv").ends_with(&format!("kay,,92 of 100,82 of 100,{late}\n")));
    desk.edit("work/assignment.toml", "manual = 20", "manual = 25");
    assert_eq!(moved("report marks").matches("the rubric has changed; `Report` went").count(), 2);
}

#[test]
fn sources_are_exported_without_supplied_code_and_the_same_work_is_listed() {
    let desk = course("");
    desk.edit("work/assignment.toml", "[launch]", "[launch]\nsupplied = 'given'");
    desk.write("work/given/deck.py", "given");
    for (file, text) in [
        ("ann/a/my pile.py", "one"),
        ("ann/b/my pile.py", "two"),
        ("ann/deck.py", "given"),
        ("bo/x.py", "two"),
        ("bo/y.py", "one"),
        ("bo/report.md", "mine"),
        ("cy/x.py", "three"),
        ("cy/old/x.py", "three"),
        ("di/deck.py", "given"),
    ] {
        desk.write(format!("class/{file}"), text);
        desk.copy("right", format!("class/{}", file.split('/').next().unwrap()));
    }
    desk.run(GRADE).exits(0);
    let same = "the work is byte for byte the same as that of";
    let review = ["ann", "bo", "cy"].map(|id| student(&desk, id)["review"].clone());
    assert_eq!(json!(review), json!([[format!("{same} bo")], [format!("{same} ann")], null]));
    assert_eq!(final_score(&desk, "ann"), 80);

    desk.run("export sources marks --out sources").exits(0).says("3 folders").says("own:\n  di");
    let files = walkdir::WalkDir::new(desk.path("sources")).min_depth(2).into_iter();
    let files =
        BTreeSet::from_iter(files.map(|it| it.unwrap().relative_path().display().to_string()));
    assert_eq!(
        Vec::from_iter(files),
        ["ann/2-my_pile.py", "ann/my_pile.py", "bo/x.py", "bo/y.py", "cy/x.py"]
    );
    desk.run("export sources marks --out sources").exits(2).says("is not empty");
}

#[test]
fn java_is_exported_in_ascii_even_if_a_supplied_class_of_another_package_has_its_name() {
    let desk = course("");
    desk.edit("work/assignment.toml", "[launch]", "[launch]\nsupplied = 'given'");
    desk.write("work/given/api/Card.java", "package api;");
    desk.write("class/ann/Card.java", "// é🂡");
    desk.write("class/bo/Card.java", b"// caf\xe9");
    desk.run(GRADE);
    desk.run("export sources marks --out sources").exits(0);
    let exported = ["ann", "bo"].map(|id| desk.read(format!("sources/{id}/Card.java")));
    assert_eq!(exported, [r"// \u00e9\ud83c\udca1", r"// caf\u00e9"]);
}
