//! Folders that earlier releases wrote, kept as they wrote them.

use serde_json::Value;

use crate::support::{Desk, Ran, has_jdk};

fn course() -> Desk {
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1/course"), "");
    desk
}

/// Asserts that every field of `old` is in `new`, with the same type.
fn assert_fields_stay(old: &Value, new: &Value, path: &str) {
    assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{path}");
    for (key, value) in old.as_object().into_iter().flatten() {
        assert_fields_stay(value, &new[key], &format!("{path}.{key}"));
    }
    for (index, item) in old.as_array().into_iter().flatten().enumerate() {
        assert_fields_stay(item, &new[index], &format!("{path}[{index}]"));
    }
}

#[test]
fn a_marks_folder_opens_with_its_overrides_and_keeps_every_field() {
    let desk = course();
    let old = desk.json("marks/results.json");
    let ran = desk.run("report marks -a sheet").exits(0);
    assert_eq!(ran.stderr, "");
    ran.says("unscheduled: from 90 of 90 to 54 of 100: ");
    let new = desk.json("marks/results.json");
    assert_fields_stay(&old, &new, "");
    let mark = |it: &Value| {
        format!("{} {}/{} {}", it["id"], it["score"], it["max_score"], it["provisional"])
    };
    let marks: Vec<String> = new["students"].as_array().unwrap().iter().map(mark).collect();
    // The last was once given 90 out of 90, for checks that nobody had made.
    let expected = [
        r#""broken" 40/100 false"#,
        r#""racy" 95/100 false"#,
        r#""right" 100/100 false"#,
        r#""unscheduled" 54/100 true"#,
    ];
    assert_eq!(marks, expected);
}

#[test]
fn its_replay_commands_run() {
    if !has_jdk() {
        return;
    }
    let desk = course();
    let results = desk.json("marks/results.json");
    let command = results["students"][1]["summary"][0]["replay"].as_str().unwrap();
    let arguments = command.strip_prefix("cardring ").unwrap();
    Ran::of(desk.command(arguments).current_dir(desk.path("marks")))
        .exits(1)
        .says("error[one-winner]");
}

#[test]
fn an_assignment_folder_still_matches_its_game() {
    let ran = course().run("fixtures -a sheet");
    assert!(!ran.stdout.contains("deck-tie") && ran.stdout.contains("fault-shuffled"), "{ran:?}");
}

#[test]
fn a_folder_of_format_2_opens_with_its_entries_and_keeps_its_hidden_deck_hidden() {
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-2"), "");
    let old = desk.json("marks/results.json");
    let entered = desk.json("marks/store/memo.json")["memo"]["entered"].clone();
    desk.edit("sheet/assignment.toml", "hidden = true", "");
    desk.run("report marks -a sheet").exits(0);
    let new = desk.json("marks/results.json");
    let marks = |results: &Value| {
        let students = results["students"].as_array().unwrap().iter();
        let fields = ["id", "score", "max_score", "provisional", "comment", "overrides"];
        Vec::from_iter(students.map(|it| fields.map(|field| it[field].clone())))
    };
    // Its one missing join had cost `hand` as well as `final-pile`.
    let mut expected = marks(&old);
    expected.iter_mut().find(|it| it[0] == "no-join").unwrap()[1] = 87.into();
    assert_eq!(marks(&new), expected);
    // Its entries are still tied to the work that they were given to.
    assert_eq!(desk.json("marks/store/memo.json")["memo"]["entered"], entered);
    let feedback = desk.read("marks/feedback/hoards.txt");
    assert!(feedback.contains("on hidden decks") && !feedback.contains("hostage"), "{feedback}");
}
