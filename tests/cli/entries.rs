//! A tired marker's slips, none of which may lose an entry or give it to somebody else.

use std::fs;

use serde_json::{Value, json};

use crate::class::{GRADE, student};
use crate::marking::{REPORT, course};
use crate::support::Desk;

const HEADER: &str = "id,name,Report,adjustment,comment,extension_days,days_late,settled,note";

/// Kay Orr is 7 and Al Poe is 8. Both have 80 points before the report.
fn graded() -> Desk {
    let desk = course(REPORT);
    for who in ["Kay Orr_7", "Al Poe_8"] {
        desk.copy("right", format!("class/{who}_assignsubmission_file"));
    }
    desk.run(GRADE).exits(0);
    desk
}

/// Each student's final score, or null.
fn finals(desk: &Desk) -> Value {
    let students = ["7", "8"].map(|id| student(desk, id));
    json!(students.map(|it| (it["provisional"] == false).then(|| it["score"].clone())))
}

#[test]
fn a_quote_that_takes_in_other_cells_is_refused_at_its_line() {
    let desk = graded();
    for (rows, line) in [
        ("7,,12,,\"Good, but,,,,\n8,,5,,,,,,copied\n", 2),
        ("7,,12,,\"Good, but,,,,\n8,,5,,\"Fair, I think\",,,,\n", 2),
        ("7,,12,,\"Good,,,,\n8,,5,,Fair\",,,,copied\n", 2),
        ("7,,12,,\"Two\nlines\",,,,\n8,,5,,\"Fair,,,,copied", 4),
        ("7,,12,,\"Good,,,,\"copied, I think\"\n", 2),
    ] {
        desk.write("marks/manual.csv", format!("{HEADER}\n{rows}"));
        desk.run("report marks").exits(2).says(&format!("manual.csv:{line}: a quote opens here"));
    }
    let comment = "\"See lines\n8, 9 and 12: a \"\"race\"\"\"";
    desk.write("marks/manual.csv", format!("{HEADER}\n7,,12,,{comment},,,,\n"));
    desk.run("report marks").exits(0);
    assert_eq!(student(&desk, "7")["comment"], "See lines\n8, 9 and 12: a \"race\"");

    let set =
        |id, reason| format!("[[override]]\nstudent = '{id}'\nscore = 1\nreason = {reason}\n");
    desk.write("marks/overrides.toml", set(7, "\"\"\"Late") + &set(8, "Copied\"\"\""));
    desk.run("report marks").exits(2).says("overrides.toml:1: this reason's quotes are not closed");
}

#[test]
fn an_entry_that_may_be_for_somebody_else_is_not_applied_and_holds_their_mark() {
    let desk = graded();
    for (rows, expected) in [
        ("7,\"Orr, Kay\",12\n8,Al J. Poe,5", json!([92, 85])),
        ("7,Kai Orr,12\n8,,5", json!([92, 85])),
        ("7,Al Poe,12\n8,Kay Orr,5", json!([null, null])),
        ("7,Jo Ray,12\n8,Al Poe,5", json!([null, 85])),
        ("7,Kay Orr,12\n8,Al Poe,5\n9,Al Poe,6", json!([92, null])),
    ] {
        desk.write("marks/manual.csv", format!("id,name,Report\n{rows}"));
        let ran = desk.run("report marks").exits(0);
        assert_eq!(finals(&desk), expected, "{rows}");
        assert_eq!(ran.stderr.contains("not applied"), expected != json!([92, 85]), "{ran:?}");
    }
    desk.write("marks/manual.csv", "id,Report\n7,12\n8,5");
    for (typed, expected) in [("07", json!([50, 85])), ("Kay Orr", json!([null, 85]))] {
        let set = format!("[[override]]\nstudent = '{typed}'\nscore = 50\nreason = 'Agreed'");
        desk.write("marks/overrides.toml", set);
        desk.run("report marks").exits(0);
        assert_eq!(finals(&desk), expected, "{typed}");
    }
}

#[test]
fn a_markers_own_columns_and_totals_do_no_harm() {
    let desk = graded();
    for typed in [
        "id,name,Report,Notes\n7,Kay Orr,12,ask Jo\n8,Al Poe,15,\n,Total,27,",
        "ID,Report,Days late,\n7,12,,ask Jo\n8,15,,\nMean,#DIV/0!,,",
    ] {
        desk.write("marks/manual.csv", typed);
        desk.run("report marks").exits(0);
        assert_eq!(finals(&desk), json!([92, 95]), "{typed}");
        assert!(!desk.read("marks/feedback/7.txt").contains("ask Jo"));
    }
    desk.write("marks/manual.csv", "id,Report,Extension\n7,12,2");
    desk.run("report marks").exits(2).says("called `extension_days`");
}

#[test]
fn a_file_that_a_person_edits_is_never_written_over() {
    let desk = graded();
    let stamps = || {
        let stamp = |name| fs::metadata(desk.path("marks").join(name)).unwrap().modified().unwrap();
        ["manual.csv", "overrides.toml"].map(stamp)
    };
    let before = stamps();
    desk.write("sheet.csv", "Identifier,Full name,Grade,Maximum grade\nParticipant 7,Kay Orr,,100");
    desk.run(&format!("{GRADE} --gradebook sheet.csv")).exits(0);
    assert_eq!(stamps(), before);

    desk.edit("marks/gradebook.csv", "Kay Orr,", "Kay Orr,55");
    desk.run("report marks").exits(0).says("gradebook.old-1.csv");
    assert!(desk.read("marks/gradebook.old-1.csv").contains("Kay Orr,55"));
}

#[test]
fn entries_that_were_made_for_older_work_settle_nothing() {
    let desk = graded();
    desk.write("marks/manual.csv", "id,Report,settled\n7,12,yes");
    desk.write("marks/overrides.toml", "[[override]]\nstudent = '8'\nscore = 9\nreason = 'Agreed'");
    desk.run("report marks").exits(0);
    assert_eq!(finals(&desk), json!([92, 9]));
    for who in ["Kay Orr_7", "Al Poe_8"] {
        desk.copy("wrong", format!("class/{who}_assignsubmission_file"));
    }
    desk.run(GRADE).exits(0);
    assert_eq!(finals(&desk), json!([null, null]));
}

#[test]
fn merging_leaves_no_shards_entries_behind() {
    let desk = graded();
    for (part, id) in [(1, 7), (2, 8)] {
        desk.run(&format!("grade class -a work --shard {part}/2 --out s{part}")).exits(0);
        desk.write(format!("s{part}/manual.csv"), format!("id,Report\n{id},12\n"));
    }
    fs::remove_dir_all(desk.path("marks")).unwrap();
    desk.run("report s1 s2 --out marks").exits(2).says("s2: has entries for Al Poe (8)");
    desk.write("marks/manual.csv", desk.read("marks/manual.csv") + "8,12\n");
    desk.run("report s1 s2 --out marks").exits(0);
    assert_eq!(finals(&desk), json!([92, 92]));
}
