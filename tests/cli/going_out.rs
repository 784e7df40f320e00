//! Nothing undecided, stale or mismatched reaches a gradebook, a platform or a student.

use std::fs::{self, File};

use serde_json::json;

use crate::class::{GRADE, student};
use crate::marking::{REPORT, course, filled, pack, unpacked};

#[test]
fn a_link_or_a_text_entry_is_never_a_zero() {
    let desk = course("");
    let receipt = "Name: Kay Orr (7)\nSubmission Field:\nIt is in my repository.";
    let entries = [
        "orrkay_7_link.html",
        "orrkay_7_text.html",
        "Kay Orr_7_assignsubmission_onlinetext/onlinetext.html",
        "CW_7_attempt_2026-03-01-09-00-00.txt",
        "7-9 - Kay Orr - Mar 3, 2026 908 AM/repository.url",
        "7/game.py",
    ];
    for (at, entry) in entries.iter().enumerate() {
        desk.write(format!("class{at}/{entry}"), receipt);
        desk.run(&format!("grade class{at} -a work --out marks")).exits(0);
        let kay = student(&desk, "7");
        assert_eq!(json!([kay["status"], kay["provisional"]]), json!(["no-work", true]), "{entry}");
    }
    desk.write("marks/manual.csv", "id,settled\n7,yes");
    desk.run("report marks").exits(0);
    assert_eq!(student(&desk, "7")["provisional"], false);
}

#[test]
fn work_is_graded_without_a_file_that_is_too_large() {
    let desk = course("");
    for (id, work) in [("ann", "right"), ("bob", "wrong")] {
        desk.copy(work, format!("class/{id}"));
        File::create(desk.path(format!("class/{id}/demo.mp4")))
            .unwrap()
            .set_len(257 << 20)
            .unwrap();
    }
    let mut tar = tar::Builder::new(File::create(desk.path("class/cy.tar")).unwrap());
    tar.sparse(false);
    tar.append_dir_all("", desk.path("class/ann")).and_then(|()| tar.finish()).unwrap();
    desk.run(GRADE).exits(0);
    let facts = |id| json!(["score", "provisional"].map(|key| student(&desk, id)[key].clone()));
    assert_eq!(
        json!(["ann", "bob", "cy"].map(facts)),
        json!([[80, false], [74, true], [80, false]])
    );
    assert!(desk.read("marks/feedback/cy.txt").contains("demo.mp4 was left out"));
}

#[test]
fn undecided_work_reaches_no_platform_as_a_score_or_a_failed_test() {
    let desk = course("");
    desk.write("wrong/more.rar", b"Rar!\x1a\x07");
    desk.write("link/link.html", "It is in my repository.");
    let formats = "-a work --junit junit.xml --gradescope gs.json --prairielearn pl.json --autolab";
    for work in ["link", "wrong"] {
        let ran = desk.run(&format!("grade --single {work} {formats}")).exits(1);
        let (gradescope, junit) = (desk.json("gs.json"), desk.read("junit.xml"));
        assert!(gradescope.get("score").is_none() && gradescope.get("tests").is_none());
        assert!(gradescope["output"].as_str().unwrap().starts_with("There is no mark yet"));
        assert_eq!(desk.json("pl.json")["gradable"], false);
        assert!(!ran.stdout.contains("\"scores\""));
        assert!(
            junit.contains("<skipped") && !junit.contains("<failure") && !junit.contains("<error")
        );
    }
    desk.run(&format!("grade --single wrong {formats} --accept-provisional")).says("\"scores\"");
    assert_eq!(desk.json("gs.json")["score"], 92.5);
}

#[test]
fn only_pages_that_are_final_and_up_to_date_are_packed() {
    let desk = course(REPORT);
    pack(&desk, "right", "class/team_7_41_800_a.zip");
    pack(&desk, "right", "class/team_8_42_801_a.zip");
    desk.write("book.csv", "Student,ID,Section,Ring (5)\nPoints Possible,,,100\nKay Orr,41,S,");
    desk.write("marks/manual.csv", "id,Report\n41,17");
    desk.run(&format!("{GRADE} --gradebook book.csv")).exits(0);
    let export = "export feedback marks --for canvas --out back.zip";
    for (file, old, new, mark) in [
        ("marks/manual.csv", "17", "7", "87"),
        ("work/assignment.toml", "manual = 20", "manual = 40", "72.5"),
    ] {
        desk.edit(file, old, new);
        desk.run(export).exits(2).says("run `cardring report marks` first");
        desk.run("report marks").exits(0);
        assert_eq!(filled(&desk, 3)[1], mark);
        desk.run(export).exits(0).says("team_8 (42) is left out: the mark is provisional");
        let pages = unpacked(&desk, "back.zip");
        assert_eq!((pages.len(), &*pages[0].0), (1, "team_no7_41_800_feedback.html"));
        assert!(pages[0].1.contains(&format!("{mark}%")));
    }
    desk.run(&format!("{export} --accept-provisional")).exits(0).says("2 pages");
}

#[test]
fn a_folder_is_graded_again_with_its_own_assignment() {
    let desk = course(REPORT);
    desk.copy("right", "class/ann");
    desk.run(GRADE).exits(0);
    desk.run("grade class --out marks").exits(0).says("kept the stored results");
    assert_eq!(student(&desk, "ann")["max_score"], 100);
    fs::rename(desk.path("work"), desk.path("moved")).unwrap();
    desk.run("grade class --out marks").exits(2).says("give -a");
}

#[test]
fn a_regrade_that_was_cut_short_gives_no_marks() {
    let desk = course("");
    desk.copy("right", "class/ann");
    desk.copy("right", "class/bob");
    desk.run(GRADE).exits(0);
    desk.copy("wrong", "class/bob");
    // The regrade fails as it comes to store Ann, and leaves everybody with a result.
    let ann = desk.read("marks/store/students/ann.json");
    fs::create_dir(desk.path("marks/store/students/ann.json.part")).unwrap();
    desk.run(&format!("{GRADE} --fresh -j 1")).exits(2);
    fs::remove_dir(desk.path("marks/store/students/ann.json.part")).unwrap();
    desk.write("marks/store/students/ann.json", ann);
    for command in
        ["report marks", "report marks --out copy", "export feedback marks --for moodle --out a"]
    {
        desk.run(command).exits(2).says("did not finish");
    }
    desk.run(GRADE).exits(0);
    assert_eq!(student(&desk, "bob")["score"], 74);
}
