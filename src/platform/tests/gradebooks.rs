//! Whose row each mark lands in.

use crate::assignment::Points;
use crate::platform::gradebook::Filled;
use crate::platform::{Gradebook, Mark, open_class};
use crate::submission::Identity;
use crate::submission::samples::*;

/// Fills `book` with a mark for each student, which is the number in their last file.
pub fn fill(download: Files, book: &str) -> Filled {
    let download = folder(download);
    let class = open_class(download.path(), &[], &|_| None).unwrap();
    let marks = class.students.iter().map(|student| {
        let score = contents(&class, student).rsplit('=').next().unwrap().parse().unwrap();
        (&student.identity, score)
    });
    fill_with(&Vec::from_iter(marks), book)
}

fn fill_with(marks: &[(&Identity, f64)], book: &str) -> Filled {
    let marks = marks.iter().map(|&(student, score)| Mark {
        student,
        score: Ok((score.try_into().unwrap(), Points::HUNDRED)),
        comment: "a < b",
    });
    let file = folder(&[("book.csv", book.as_bytes())]);
    let book = Gradebook::load(&file.path().join("book.csv"), None).unwrap();
    book.fill(&Vec::from_iter(marks))
}

/// The cells under the header, in one column.
pub fn column(filled: &Filled, at: usize) -> Vec<String> {
    let rows = csv::Reader::from_reader(&filled.csv[..]).into_records();
    rows.map(|row| row.unwrap()[at].to_owned()).collect()
}

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Ring (5)
    Points Possible,,,,,100.00
\"Orr, Kay\",41,7001,ko1,S,
\"Poe, Al\",42,7002,ap2,S,EX
\"Ray, Jo\",3,7003,jr3,S,
\"Sim, Di\",7001,,ds4,S,
";

#[test]
fn a_moodle_groups_mark_goes_to_each_member_in_any_language() {
    let download: Files = &[
        ("R amp; D_2_assignsubmission_file/a", b"10"),
        ("Pair 1_1_assignsubmission_file/a", b"20"),
        ("Default group_assignsubmission_file/a", b"30"),
    ];
    let body = "Participant 1,Kay Orr,ok,R & D,,100.00,-\n\
                Participant 2,Al Poe,ok,Pair_1,,100.00,-\n\
                Participant 3,Jo Ray,ok,R & D,,100.00,-\n\
                Participant 4,Di Sim,ok,Default group,,100.00,-\n\
                Participant 5,Ed Tor,ok,Pair 11,,100.00,-";
    for header in
        ["Identifier,Full name,Status,Group,Grade,Maximum grade,Modified", "ID,N,S,G,B,M,Z"]
    {
        let filled = fill(download, &format!("{header}\n{body}"));
        assert_eq!(column(&filled, 4), ["10", "20", "10", "30", ""]);
        assert_eq!(filled.without_work, ["Ed Tor (5)"]);
    }
}

#[test]
fn a_moodle_number_needs_the_name_to_agree_unless_marking_is_blind() {
    let book = "Identifier,Full name,Grade,Maximum grade\nParticipant 1,Kay O'Orr,,100";
    let mark = |entry: &str| fill(&[(&format!("{entry}_assignsubmission_file/a"), b"9")], book);
    assert_eq!(column(&mark("Kay OOrr_1"), 2), ["9"]);
    assert_eq!(column(&mark("Participant_1"), 2), ["9"]);
    assert_eq!(
        mark("Owls_1").unmatched,
        ["Owls (1): in the gradebook, their id belongs to Kay O'Orr"]
    );
}

#[test]
fn moodles_comments_keep_the_teachers_words_and_replace_ours() {
    let book = "Identifier,Full name,Grade,Maximum grade,Feedback comments\n\
                Participant 1,Kay Orr,,100,Well done. Marked with cardring: old";
    let filled = fill(&[("Kay Orr_1_assignsubmission_file/a", b"9")], book);
    assert_eq!(column(&filled, 4), ["Well done. Marked with cardring: a &lt; b"]);
}

#[test]
fn a_canvas_groups_mark_goes_to_its_user_and_an_excused_cell_stays() {
    let filled = fill(&[("pair_3_41_800_a", b"10"), ("pair_4_LATE_42_801_a", b"20")], CANVAS);
    assert_eq!(column(&filled, 5), ["100.00", "10", "EX", "", ""]);
    assert_eq!(filled.left, ["Poe, Al (42): the cell says EX"]);
}

#[test]
fn a_canvas_name_with_two_readings_is_settled_by_the_gradebook_or_listed() {
    let marks = |entry: &str| column(&fill(&[(entry, b"10")], CANVAS), 5)[1..].join(",");
    assert_eq!(marks("pair_9_41_800_a"), "10,EX,,");
    assert_eq!(marks("rayjo_3_41_2026_a"), ",EX,10,");
    assert_eq!(marks("pair_3_41_800_a"), ",EX,,");
    assert_eq!(marks("anon_41_800_a"), ",EX,,");
}

#[test]
fn an_id_is_matched_only_within_its_own_system() {
    let people = b"submission_1:\n  :submitters:\n  - {':name': Kay Orr, ':sid': '7001'}\n  \
                   - {':name': Di Sim, ':email': ds4@example.org}\n  \
                   - {':name': Ed Tor, ':sid': '3', ':email': jr3@example.org}";
    let filled = fill(&[("submission_metadata.yml", people), ("submission_1/a", b"10")], CANVAS);
    assert_eq!(column(&filled, 5), ["100.00", "10", "EX", "", "10"]);
    assert_eq!(filled.unmatched, ["Ed Tor (3): no row has their id"]);
}

#[test]
fn a_folders_name_must_be_a_whole_name_or_an_id_that_fits_one_row() {
    let download: Files = &[
        ("7001/a", b"1"),
        ("Kay/a", b"2"),
        ("jo_ray/a", b"3"),
        ("DS4/a", b"4"),
        ("Di Sim/a", b"5"),
    ];
    let filled = fill(download, CANVAS);
    assert_eq!(column(&filled, 5), ["100.00", "", "EX", "3", ""]);
    let expected = [
        "7001: the rows of Orr, Kay (41) and Sim, Di (7001) all match",
        "DS4: other work also matches the row of Sim, Di (7001)",
        "Di Sim: other work also matches the row of Sim, Di (7001)",
        "Kay: this is only part of a name",
    ];
    assert_eq!(filled.unmatched, expected);
}

#[test]
fn results_stored_without_an_owner_are_matched_with_care() {
    let stored = |json: &str| serde_json::from_str::<Identity>(json).unwrap();
    let person = stored(r#"{"id": "41", "name": "orrkay", "platform_id": "41"}"#);
    let group = stored(r#"{"id": "3", "name": "Owls", "platform_id": "3"}"#);
    let filled = fill_with(&[(&person, 1.0), (&group, 2.0)], CANVAS);
    assert_eq!(column(&filled, 5), ["100.00", "1", "EX", "", ""]);
}

#[test]
fn brightspace_is_matched_by_whole_name_or_by_group() {
    let book = "OrgDefinedId,Last Name,First Name,Pairs,\
                Ring Points Grade <Numeric MaxPoints:50 Weight:5>,\
                End-of-Line Indicator\n#1,Orr,Kay,,,#\n#2,Poe,Al,P 1,,#\n#3,Ray,Jo,P 1,,#\n\
                #4,Sim,Di,,,#\n#5,Sim,Di,,,#";
    let download: Files = &[
        ("2-9 - Kay Orr - Mar 3, 2026 908 AM/a", b"10"),
        ("1-9 - P 1 - Jo Ray - Mar 3, 2026 908 AM/a", b"20"),
        ("4-9 - Di Sim - Mar 3, 2026 908 AM/a", b"30"),
    ];
    assert_eq!(column(&fill(download, book), 4), ["5", "10", "10", "", ""]);
}

#[test]
fn a_gradebook_that_a_spreadsheet_saved_gives_the_same_result() {
    let download: Files = &[("orrkay_41_800_a", b"10")];
    let clean = fill(download, CANVAS).csv;
    for saved in [
        format!("sep=,\n{CANVAS}"),
        format!("Marks, spring term,,,,\n,,,,,\n{CANVAS},,,,,\n"),
        CANVAS.replace(",41,7001,", ",41.0,7001.0,"),
        CANVAS.replace('\n', ",,\r\n"),
        CANVAS.replace("ko1,S,", "ko1,S,1.5E+01"),
    ] {
        assert_eq!(str::from_utf8(&fill(download, &saved).csv), str::from_utf8(&clean), "{saved}");
    }
    let marked = fill(download, &format!("\u{feff}{CANVAS}")).csv;
    assert_eq!(marked.strip_prefix("\u{feff}".as_bytes()), Some(&clean[..]));
}

#[test]
fn a_row_whose_cells_have_shifted_is_refused_at_its_line() {
    let book = format!("Title\r\n\r\n{CANVAS}\nTor, Ed,45,7005,et5,S,12\n");
    let file = folder(&[("book.csv", book.as_bytes())]);
    let error = Gradebook::load(&file.path().join("book.csv"), None).err().unwrap();
    assert_eq!(error.line, Some(10), "{error}");
}

#[test]
fn a_maximum_with_thousands_is_read_and_written_plainly() {
    for (maximum, plain) in [
        ("1,500", ["1500", "157.5"]),
        ("1,500.00", ["1500", "157.5"]),
        ("1.500,00", ["1500", "157,5"]),
        ("1\u{a0}500,00", ["1500", "157,5"]),
        ("100.000", ["100.000", "10.5"]),
    ] {
        let book = CANVAS.replace("100.00", &format!("\"{maximum}\""));
        assert_eq!(column(&fill(&[("orrkay_41_800_a", b"10.5")], &book), 5)[..2], plain);
    }
    let file = folder(&[("book.csv", CANVAS.replace("100.00", "\"100,000\"").as_bytes())]);
    let error = Gradebook::load(&file.path().join("book.csv"), None).err().unwrap();
    assert!(error.cause.contains("`100,000`, which is not plainly one number"), "{error}");
}

#[test]
fn brightspace_gets_back_no_other_grade_item() {
    let book = "Username,Last Name,First Name,Quiz Text Grade <Text>,\
                Ring Points Grade <Numeric MaxPoints:50>,Adjusted Final Grade Numerator,\
                End-of-Line Indicator\n#ko1,Orr,Kay,Good,,3,#";
    let filled = String::from_utf8(fill(&[("ko1/a", b"10")], book).csv).unwrap();
    assert_eq!(filled.lines().nth(1), Some("#ko1,Orr,Kay,5,#"));
    let saved = fill(&[("ko1/a", b"10")], &(book.to_uppercase() + "\nTotal,,,,5,,"));
    assert_eq!((column(&saved, 3), saved.without_work.len()), (vec!["5".to_owned(); 2], 0));
}
