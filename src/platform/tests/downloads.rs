//! Classes as they are downloaded.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::platform::open_class;
use crate::submission::Student;
use crate::submission::samples::*;

/// A line for each student, with what is known of them and their files. Then a line for each entry
/// that a person is told of.
fn listing(path: &Path) -> Vec<String> {
    let class = open_class(path, &[], &|_| None).unwrap();
    let describe = |student: &Student| {
        let who = student.identity.clone();
        let late = (who.late == Some(true)).then(|| "late".to_owned());
        let doubt = (!student.doubts.is_empty()).then(|| "in doubt".to_owned());
        let facts = [Some(who.id), who.name, late, who.attempt, doubt].into_iter().flatten();
        format!("{}: {}", Vec::from_iter(facts).join(", "), contents(&class, student))
    };
    let told = class.entries.iter();
    let told = told.filter_map(|it| Some(format!("- {}: {}", it.name, it.why_not_graded()?)));
    class.students.iter().map(describe).chain(told).collect()
}

/// The listing of a class, which is the same from a folder, a zip and a tar.gz of it.
fn listed(files: Files) -> Vec<String> {
    let plain = listing(folder(files).path());
    let packed = folder(&[("class.zip", &zip(files)), ("class.tgz", &tar_gz(files))]);
    assert_eq!(listing(&packed.path().join("class.zip")), plain);
    assert_eq!(listing(&packed.path().join("class.tgz")), plain);
    plain
}

#[test]
fn work_is_found_however_it_is_wrapped() {
    let inner =
        zip(&[("src\\A.java", b"1"), ("__MACOSX/src/._A.java", b""), ("src/._A.java", b"")]);
    let class = listed(&[
        ("README.md", b""),
        ("__MACOSX/._ann", b""),
        ("ann/wrap/A.java", b"1"),
        ("ann/.git/config", b""),
        ("bob.ZIP", &zip(&[("hand in/inner.zip", &inner)])),
        ("cy.tar.gz", &inner),
        ("di.zip", &tar_gz(&[("./A.java", b"1")])),
        ("ed.jar", &zip(&[("A.class", b"1")])),
        ("flo/cards.jar", &zip(&[("A.java", b"1")])),
        ("flo/lib/tool.jar", &inner),
        ("flo/report.docx", &inner),
        ("zoë ö.pdf", b"1"),
    ]);
    let expected = [
        "ann: wrap/A.java=1",
        "bob: hand in/inner/src/A.java=1",
        "cy: src/A.java=1",
        "di: A.java=1",
        "ed: ed.jar/A.class=1",
        "flo: cards.jar/A.java=1 lib/tool.jar=? report.docx=?",
        "zoë ö: zoë ö.pdf=1",
        "- README.md: it is a loose document, and its name gives no student",
    ];
    assert_eq!(class, expected);
}

#[test]
fn a_folder_round_the_class_is_not_a_student_but_a_lone_student_is() {
    let packed = folder(&[("x.zip", &zip(&[("all/ann/A.java", b"1"), ("all/bob/A.java", b"2")]))]);
    assert_eq!(listing(&packed.path().join("x.zip")), ["ann: A.java=1", "bob: A.java=2"]);
    assert_eq!(
        listed(&[("ann/src/A.java", b"1"), ("ann/test/T.java", b"2")]),
        ["ann: src/A.java=1 test/T.java=2"]
    );
}

#[test]
fn canvas() {
    let class = listed(&[
        ("byronada_LATE_101_9001_x.tar-1.gz", &tar_gz(&[("A.java", b"new")])),
        ("byronada_101_900_x.tar.gz", &tar_gz(&[("Old.java", b"old")])),
        ("hopper_102_9002_Card_Game-2.java", b"1"),
        ("hopper_102_9003_deck-1.txt", b"2"),
    ]);
    assert_eq!(
        class,
        [
            "101, byronada, late: A.java=new",
            "102, hopper: Card_Game.java=1 deck-1.txt=2",
            "- byronada_101_900_x.tar.gz: it was sent again, as x.tar-1.gz"
        ]
    );
}

#[test]
fn moodle() {
    let class = listed(&[
        ("Ada Byron_7_assignsubmission_file_/work.zip", &zip(&[("A.java", b"1")])),
        ("Al T_8_assignsubmission_file/A.java", b"2"),
        ("Émile Borel_9_assignsubmission_file_My_Game.java", b"3"),
    ]);
    assert_eq!(
        class,
        ["7, Ada Byron: A.java=1", "8, Al T: A.java=2", "9, Émile Borel: My_Game.java=3"]
    );
}

#[test]
fn blackboard() {
    let class = listed(&[
        ("CA_1_ab1_attempt_2024-11-02-09-00-00.txt", b"Name: Ada Byron (ab1)\r\nAssignment: CA_1"),
        ("CA_1_ab1_attempt_2024-11-02-09-00-00_A.java", b"new"),
        ("CA_1_ab1_attempt_2024-11-01-09-00-00_Old.java", b"old"),
        ("CA_1_x_ab1_attempt_2024-11-01-10-00-00_A.java", b"1"),
    ]);
    assert_eq!(
        class,
        [
            "ab1, Ada Byron, 2024-11-02-09-00-00: A.java=new",
            "x_ab1, 2024-11-01-10-00-00: A.java=1",
            "- CA_1_ab1_attempt_2024-11-01-09-00-00_Old.java: a later attempt counts"
        ]
    );
}

#[test]
fn an_attempt_with_only_a_report_adds_to_the_one_before() {
    let class = listed(&[
        ("CW_ab1_attempt_2024-11-01-09-00-00_A.java", b"old"),
        ("CW_ab1_attempt_2024-11-02-09-00-00_A.java", b"new"),
        ("CW_ab1_attempt_2024-11-02-09-00-00_report.pdf", b"old"),
        ("CW_ab1_attempt_2024-11-03-09-00-00_report.pdf", b"new"),
    ]);
    assert_eq!(class[0], "ab1, 2024-11-03-09-00-00: A.java=new report.pdf=new");
}

#[test]
fn gradescope() {
    let metadata = b"---
submission_11:
  :submitters:
  - :name: Pat O'Neil
    :sid: '042'
    :email: p@example.org
  - :name: Al T
    :sid:
    :email: a@example.org
  :created_at: 2024-11-02 09:00:00 Z
  :history:
  - :submitters:
    - :name: Somebody Else
";
    let class = listed(&[
        ("assignment_5_export/submission_metadata.yml", metadata),
        ("assignment_5_export/submission_11/A.java", b"1"),
        ("assignment_5_export/submission_12/A.java", b"2"),
    ]);
    let expected = [
        "042, Pat O'Neil, 2024-11-02 09:00:00 Z: A.java=1",
        "12: A.java=2",
        "a@example.org, Al T, 2024-11-02 09:00:00 Z: A.java=1",
    ];
    assert_eq!(class, expected);
}

#[test]
fn a_bad_archive_is_refused_and_the_class_goes_on() {
    let bomb = gzip(&[0; 1 << 20]).repeat(257);
    let class = zip(&[
        ("ann/A.java", b"1"),
        ("bob.zip", &zip(&[("A.java", b"1"), ("..\\..\\evil", b"")])),
        ("cy/../../evil", b""),
        ("di.gz", &bomb),
        ("ed.zip", &zip(&[("A.java", b"1")])[..40]),
        ("flo.rar", b"Rar!\x1a\x07"),
        ("gus.zip", &zip(&[])),
    ]);
    let class = listing(&folder(&[("class.zip", &class)]).path().join("class.zip"));
    let expected = [
        "ann: A.java=1",
        "bob: the archive's entry `../../evil` points outside its folder",
        "cy: the archive's entry `cy/../../evil` points outside its folder",
        "di: di was left out, as the work is more than the limit of 256 MiB",
        "ed: ed.zip could not be opened: ",
        "flo: flo.rar could not be opened: it is a RAR archive",
        "gus: no files were handed in",
    ];
    assert_eq!(class.len(), expected.len());
    for (line, start) in class.iter().zip(expected) {
        assert!(line.starts_with(start), "{line}");
    }
}

#[test]
fn a_link_in_the_work_is_not_followed() {
    let class = folder(&[("ann/A.java", b"1"), ("bob/B.java", b"2")]);
    std::os::unix::fs::symlink("../ann/A.java", class.path().join("bob/A.java")).unwrap();
    assert_eq!(listing(class.path())[1], "bob: B.java=2");
}

#[test]
fn one_students_work_is_not_taken_for_a_class() {
    for name in ["src/A.java", "CardGame.java", "player1_output.txt"] {
        let error = open_class(folder(&[(name, b"")]).path(), &[], &|_| None).unwrap_err();
        assert!(error.cause.ends_with("add `--single`"), "{error}");
    }
}

#[test]
fn an_anonymous_canvas_download_has_a_student_for_each_id() {
    let class = listed(&[
        ("anon_k9Xw2_70_Game.java", b"1"),
        ("anon_k9Xw2_71_2_Card.java", b"2"),
        ("LATE_anon_K9xW2_72_Game.java", b"3"),
        ("anon_43217_text.html", b"4"),
    ]);
    let expected =
        ["43217: text.html=4", "K9xW2, late: Game.java=3", "k9Xw2: 2_Card.java=2 Game.java=1"];
    assert_eq!(class, expected);
    let named = listed(&[("anon_5_70_A.java", b"1"), ("bell_6_71_A.java", b"2")]);
    assert_eq!(named, ["5, anon: A.java=1", "6, bell: A.java=2"]);
}

#[test]
fn a_number_in_a_canvas_group_or_file_name_is_not_taken_for_the_user() {
    let ids = |names: &[&str]| {
        let files: Vec<(&str, &[u8])> = names.iter().map(|&name| (name, &b""[..])).collect();
        let class = open_class(folder(&files).path(), &[], &|_| None).unwrap();
        Vec::from_iter(class.students.iter().map(|student| student.identity.title()))
    };
    assert_eq!(
        ids(&["pair_3_41_800_a.c", "pair_4_LATE_42_801_a.c"]),
        ["pair_3 (41)", "pair_4 (42)"]
    );
    assert_eq!(ids(&["pair_3_41_800_a.c", "pair_4_42_801_a.c"]), ["pair_3 (41)", "pair_4 (42)"]);
    assert_eq!(ids(&["pair_3_41_800_a.c", "pair_3_41_801_b.c"]), ["pair_3 (41)"]);
    assert_eq!(ids(&["pair_3_41_text.html"]), ["pair_3 (41)"]);
    assert_eq!(ids(&["3_41_800_a.c", "orr_42_801_2026_a.c"]), ["3 (41)", "orr (42)"]);
    assert_eq!(ids(&["kay_41_800_6801_a.c", "orr_42_801_6802_a.c"]), ["kay (41)", "orr (42)"]);
    assert_eq!(ids(&["kay_2026_03_a.c", "orr_2026_03_a.c"]), ["kay_2026_03_a", "orr_2026_03_a"]);
}

#[test]
fn canvas_tells_work_in_two_parts_from_a_file_sent_again() {
    let [old, new] = [b"old", b"new"].map(|text| zip(&[("A.java", text)]));
    let class = listed(&[
        ("kay_1_10_half-1.zip", &new),
        ("kay_1_11_half-2.zip", &zip(&[("B.java", b"2")])),
        ("orr_2_99_game.tar.gz", &tar_gz(&[("Old.java", b"old")])),
        ("orr_2_100_game-1.tar.gz", &new),
        ("poe_3_12_game-1.zip", &old),
        ("poe_3_13_game-2.zip", &new),
        ("ray_4_14_player-1.txt", b"1"),
        ("ray_4_15_player-2.txt", b"2"),
        ("ray_4_16_deck1_output-3.txt", b"3"),
    ]);
    let expected = [
        "1, kay: half-1/A.java=new half-1/B.java=2",
        "2, orr: A.java=new",
        "3, poe: A.java=new",
        "4, ray: deck1_output.txt=3 player-1.txt=1 player-2.txt=2",
        "- orr_2_99_game.tar.gz: it was sent again, as game-1.tar.gz",
        "- poe_3_12_game-1.zip: it was sent again, as game-2.zip",
    ];
    assert_eq!(class, expected);
}

#[test]
fn brightspace_uploads_add_up_until_one_brings_a_new_version() {
    let class = listed(&[
        ("index.html", b""),
        ("51-9 - Kay Orr - Mar 3, 2026 908 AM - A.java", b"old"),
        ("51-9 - Kay Orr - Mar 3, 2026 1201 PM - A.java", b"new"),
        ("51-9 - Kay Orr - Mar 10, 2026 1201 AM - a - b.pdf", b"1"),
        ("52-9 - Pair 2 - Al Poe - 2 March 2026 21_08/A.java", b"2"),
        ("53-9 - Jo Ray - 2 mrt. 2026 2108/A.java", b"3"),
    ]);
    let expected = [
        "51, Kay Orr, Mar 10, 2026 1201 AM: A.java=new a - b.pdf=1",
        "52, Pair 2 - Al Poe, 2 March 2026 21_08: A.java=2",
        "53, Jo Ray, 2 mrt. 2026 2108: A.java=3",
        "- 51-9 - Kay Orr - Mar 3, 2026 908 AM - A.java: a later attempt counts",
    ];
    assert_eq!(class, expected);
}

#[test]
fn gradescopes_yaml_may_be_folded_escaped_or_damaged() {
    let class = |metadata: &[u8]| {
        folder(&[("submission_metadata.yml", metadata), ("submission_1/A.java", b"1")])
    };
    let folded =
        b"submission_1:\n  :submitters:\n  - :name: \"Zo\\xEB\n      Orr\"\n    :sid: 17\n";
    assert_eq!(listing(class(folded).path()), ["17, Zoë Orr: A.java=1"]);
    let damaged = class(b"submission_1:\n  :submitters: 3\n");
    let error = open_class(damaged.path(), &[], &|_| None).unwrap_err();
    assert_eq!((error.file.as_str(), error.line), ("submission_metadata.yml", Some(2)));
}

#[test]
fn two_entries_for_one_student_are_copies_parts_or_a_doubt() {
    let one = zip(&[("A.java", b"1")]);
    let class = listed(&[
        ("ann/A.java", b"1"),
        ("ann.zip", &one),
        ("bob.pdf", b"2"),
        ("bob.zip", &one),
        ("cy.zip", &one),
        ("cy (1).zip", &zip(&[("v2/A.java", b"3")])),
    ]);
    let expected = [
        "ann: A.java=1",
        "bob: bob/A.java=1 bob.pdf=2",
        "cy, in doubt: v2/A.java=3",
        "- ann.zip: it is the same as ann",
        "- cy.zip: it differs from cy (1).zip, which was graded",
    ];
    assert_eq!(class, expected);
}

#[test]
fn two_people_with_one_id_stay_two() {
    let class = listed(&[
        ("Kay Orr_7_assignsubmission_file/A.java", b"1"),
        ("Pair_7_assignsubmission_file/A.java", b"2"),
    ]);
    assert_eq!(class, ["7 Kay Orr, Kay Orr: A.java=1", "7 Pair, Pair: A.java=2"]);
}

#[test]
fn a_student_whose_folder_holds_old_results_is_graded_on_the_rest() {
    let class = listed(&[
        ("ann/A.java", b"1"),
        ("ann/store/class.json", b""),
        ("bob/.project", b""),
        ("old marks/grades.csv", b""),
        ("old marks/store/class.json", b""),
    ]);
    let expected = [
        "ann: A.java=1",
        "bob: no files were handed in",
        "- old marks: it holds cardring's own results",
    ];
    assert_eq!(class, expected);
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in [(&b"\xc0\xee/A.java"[..], b"1"), (b"\xcd\xf5/A.java", b"2")] {
        let mut header = tar::Header::new_gnu();
        header.set_size(1);
        header.set_mode(0o644);
        tar.append_data(&mut header, OsStr::from_bytes(name), &text[..]).unwrap();
    }
    let tar = tar.into_inner().unwrap();
    let packed = folder(&[("class.tar", &tar)]);
    let expected = ["Àî: A.java=1", "Íõ: A.java=2"];
    assert_eq!(listing(&packed.path().join("class.tar")), expected);
    // macOS has no such names.
    if cfg!(target_os = "linux") {
        tar::Archive::new(&tar[..]).unpack(packed.path().join("class")).unwrap();
        assert_eq!(listing(&packed.path().join("class")), expected);
    }
}
