//! When work came, by Moodle's worksheet. It is due at 17:00 on 2 March 2026.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::class::{GRADE, student};
use crate::marking::{DEADLINE, course, pack};
use crate::support::{Desk, Ran};

const KAY: &str = "class/Kay Orr_7_assignsubmission_file";

fn class() -> Desk {
    let desk = course(DEADLINE);
    desk.copy("right", KAY);
    desk
}

/// Runs a command with a worksheet that gives these times for Kay, and for somebody else.
fn with_times(desk: &Desk, command: &str, kay: &str, other: &str) -> Ran {
    let header = "Identifier,Full name,Grade,Maximum grade,Last modified (submission)";
    let rows =
        format!("Participant 7,Kay Orr,,100,\"{kay}\"\nParticipant 8,Al Poe,,100,\"{other}\"");
    desk.write("sheet.csv", format!("{header}\n{rows}"));
    desk.run(&format!("{command} --gradebook sheet.csv")).exits(0)
}

/// Kay's final score, or null.
fn mark(desk: &Desk) -> Value {
    let kay = student(desk, "7");
    json!((kay["provisional"] == false).then(|| kay["score"].clone()))
}

#[test]
fn a_date_is_read_however_it_is_spelt_or_else_the_mark_is_provisional() {
    let desk = class();
    desk.run(GRADE).exits(0).says("it is not known when Kay Orr (7) handed in");
    assert_eq!(mark(&desk), Value::Null);
    for (kay, other, expected) in [
        ("Wednesday, 4 March 2026, 9:10\u{202f}AM", "-", json!(64)),
        ("Wednesday, March 4, 2026, 09:10", "-", json!(64)),
        ("2026-03-04 09:10", "-", json!(64)),
        ("2026-03-04T18:10:00+09:00", "-", json!(64)),
        ("2026/3/4 9:10:00", "-", json!(64)),
        ("46085.38194", "-", json!(64)),
        ("04.03.2026 09:10", "-", json!(64)),
        ("4/03/26, 09:10", "27/02/26, 09:10", json!(64)),
        ("3/4/2026 9:10 AM", "2/27/2026 9:10 AM", json!(64)),
        ("1/2/2026 9:10", "-", json!(80)),
        ("3/4/2026 9:10", "-", Value::Null),
        ("Mittwoch, 4. März 2026, 09:10", "-", Value::Null),
    ] {
        let _ = fs::remove_file(desk.path("marks/store/memo.json"));
        with_times(&desk, "report marks", kay, other);
        assert_eq!(mark(&desk), expected, "{kay}");
    }
    desk.run("grade --single right -a work").exits(0).says("80 / 80");
}

#[test]
fn a_worksheet_of_another_day_does_not_date_this_work() {
    let desk = class();
    with_times(&desk, GRADE, "2026-03-02 16:10", "-");
    with_times(&desk, "report marks", "2026-03-06 16:10", "-")
        .says("Kay Orr (7) has handed in again");
    assert_eq!(mark(&desk), 80);

    desk.copy("wrong", KAY);
    with_times(&desk, GRADE, "2026-03-02 16:10", "-");
    assert_eq!(mark(&desk), Value::Null);
    assert!(!with_times(&desk, GRADE, "2026-03-06 16:10", "-").stdout.contains("again"));
    assert_eq!(mark(&desk), 42);
    with_times(&desk, GRADE, "2026-03-02 16:10", "-");
    assert_eq!(mark(&desk), Value::Null);
}

#[test]
fn no_work_came_after_its_download_was_saved() {
    let desk = class();
    pack(&desk, "class", "class.zip");
    let saved: jiff::Timestamp = "2026-03-03T09:00Z".parse().unwrap();
    File::open(desk.path("class.zip")).unwrap().set_modified(saved.try_into().unwrap()).unwrap();
    let grade = "grade class.zip -a work --out marks";
    with_times(&desk, grade, "2026-03-06 16:10", "-").says("Kay Orr (7) has handed in again");
    assert_eq!(mark(&desk), Value::Null);
}

#[test]
fn an_extension_does_not_say_how_late_canvas_work_was() {
    let desk = course(DEADLINE);
    pack(&desk, "right", "class/orrkay_LATE_7_800_a.zip");
    for (typed, expected) in [("7,1,", Value::Null), ("7,1,1", json!(80)), ("7,1,2", json!(72))] {
        desk.write("marks/manual.csv", format!("id,extension_days,days_late\n{typed}"));
        desk.run(GRADE).exits(0);
        assert_eq!(mark(&desk), expected, "{typed}");
    }
}
