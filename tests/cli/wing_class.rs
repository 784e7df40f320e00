//! Grading Eagle's Wing: the Java solutions in `tests/wing`, as they are and with one wrong line.

use std::path::Path;

use serde_json::Value;

use crate::support::{Desk, has_jdk};

/// The check that should fail, its points, and the edit to `Main.java` that makes it fail.
const WRONG: [(&str, u64, &str, &str); 8] = [
    ("completes", 15, "(count - won));", "(count - won));\nif (count == 1) throw new Error();"),
    ("result-line", 10, "\"Won:  \"", "\"Wins = \""),
    ("totals", 10, "(count - won)", "count"),
    ("zero-games", 5, "count < 0", "count <= 0"),
    (
        "repeatable",
        15,
        "System.out.",
        "if (seed < 0) won = new java.util.Random().nextInt(count + 1);\nSystem.out.",
    ),
    ("seed-sequence", 10, "seed + game", "seed + 2 * game"),
    ("styles", 25, "style = style(args[++i]);", "style(args[++i]);"),
    ("bad-arguments", 10, "number(counts.get(0))", "Integer.parseInt(counts.get(0))"),
];

fn hand_in(desk: &Desk, student: &str) {
    hand_in_from(desk, "standalone", student);
}

fn hand_in_from(desk: &Desk, solution: &str, student: &str) {
    let solutions = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wing");
    desk.copy(solutions.join(solution), Path::new("class").join(student));
}

/// A student's score, the most that they could have had, and the checks of their findings.
fn marks(results: &Value, id: &str) -> (u64, u64, Vec<String>) {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let student =
        list(&results["students"]).into_iter().find(|student| student["id"] == id).unwrap();
    let findings = list(&student["runs"]).into_iter().flat_map(|run| list(&run["findings"]));
    let checks = findings.map(|finding| finding["check"].as_str().unwrap().to_owned());
    (student["score"].as_u64().unwrap(), student["max_score"].as_u64().unwrap(), checks.collect())
}

#[test]
fn a_right_solution_gets_full_marks_even_on_exact_counts() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.run("init work -a wing").exits(0);
    desk.edit("work/assignment.toml", "exact = false", "exact = true");
    hand_in(&desk, "right");
    desk.run("grade class -a work --out marks").exits(0);
    assert_eq!(marks(&desk.json("marks/results.json"), "right"), (125, 125, Vec::new()));
}

#[test]
#[ignore = "starts Java some 150 times"]
fn the_library_holds_a_program_to_our_counts_and_a_tossed_coin_never_gets_full_marks() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    let coin = "new java.util.SplittableRandom(seed).nextInt(100) < 52 + 4 * style.ordinal()";
    for student in ["right", "coin"] {
        hand_in_from(&desk, "with-library", student);
    }
    desk.edit("class/coin/player/Main.java", "style.play(seed)", coin);
    hand_in(&desk, "own-coin");
    desk.edit(
        "class/own-coin/Main.java",
        "style.play(seed + game)",
        &coin.replace("seed", "seed + game"),
    );
    desk.run("grade class -a wing --out marks").exits(0);
    let results = desk.json("marks/results.json");
    assert_eq!(marks(&results, "right"), (125, 125, Vec::new()));
    assert_eq!(marks(&results, "coin"), (100, 125, vec!["exact-counts".to_owned()]));
    assert_eq!(marks(&results, "own-coin"), (75, 100, Vec::new()));
    let feedback = desk.read("marks/feedback/own-coin.txt");
    assert!(feedback.contains("could not be checked") && feedback.contains("provisional"));

    // A change of rules reaches the library, which then agrees with the reference again.
    desk.run("init work -a wing").exits(0);
    desk.edit("work/assignment.toml", "redeals = 2", "redeals = 'unlimited'");
    desk.run("fixtures -a work --update")
        .exits(0)
        .says("rewrote  supplied/playerAPI/EaglesWing.java");
    desk.run("grade --single class/right -a work --out again").exits(0).says("125 / 125");
}

#[test]
#[ignore = "starts Java some 300 times"]
fn each_wrong_solution_loses_just_its_own_check() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    for (check, _, old, new) in WRONG {
        hand_in(&desk, check);
        desk.edit(&format!("class/{check}/Main.java"), old, new);
    }
    hand_in(&desk, "other-rules");
    desk.edit("class/other-rules/Game.java", "redealsLeft = 2", "redealsLeft = 1");
    desk.run("grade class -a wing --out marks").exits(0);
    let results = desk.json("marks/results.json");
    for (check, points, ..) in WRONG {
        assert_eq!(marks(&results, check), (100 - points, 100, vec![check.to_owned()]));
    }

    // Other rules are a fault only where the instructor has laid ours down.
    assert_eq!(marks(&results, "other-rules"), (75, 100, Vec::new()));
    assert!(
        desk.read("marks/feedback/other-rules.txt").contains("25 of its 100 points are undecided")
    );
    desk.run("init work -a wing").exits(0);
    desk.edit("work/assignment.toml", "exact = false", "exact = true");
    desk.run("grade --single class/other-rules -a work --out exact").exits(1);
    assert_eq!(
        marks(&desk.json("exact/results.json"), "other-rules"),
        (100, 125, vec!["exact-counts".to_owned()])
    );
}

#[test]
fn a_mistake_in_the_wing_table_is_shown_on_its_line() {
    for (old, new, cause) in [
        ("games = 200", "games = 3", "from 100 to"),
        ("seed = 1", "seed = -1", "from 0 to"),
        ("redeals = 2", "redeals = \"many\"", "or `unlimited`"),
        ("exact = false", "exakt = false", "unknown field"),
    ] {
        let desk = Desk::new();
        desk.run("init work -a wing").exits(0);
        desk.edit("work/assignment.toml", old, new);
        desk.run("fixtures -a work").exits(2).says("assignment.toml:").says(cause).says(new);
    }
    Desk::new()
        .run("deck new --kind tie -a wing")
        .exits(2)
        .says("this command is for the ring game");
}
