//! Grading under the seeded scheduler, and replaying what it finds.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::gallery::{self, EDITIONS, STYLES};
use crate::support::{Desk, Ran, has_jdk};

fn students(results: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let students = results["students"].as_array().unwrap().iter();
    students.map(|student| (student["id"].as_str().unwrap(), student))
}

fn student<'a>(results: &'a Value, id: &str) -> &'a Value {
    students(results).find(|(it, _)| *it == id).unwrap().1
}

fn scheduled(student: &Value) -> impl Iterator<Item = &Value> {
    let runs = student["runs"].as_array().unwrap().iter();
    runs.filter(|run| !run["schedule"].is_null())
}

fn checks(run: &Value) -> impl Iterator<Item = &str> {
    let findings = run["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["check"].as_str().unwrap())
}

fn enrol<'a>(desk: &Desk, edition: &str, names: impl IntoIterator<Item = &'a str>) {
    for name in names {
        gallery::write(&desk.path("class"), edition, name).unwrap();
    }
}

/// Runs a report's command as it stands, in `folder`.
fn replay(desk: &Desk, folder: &str, run: &Value, more: &str) -> Ran {
    let command = run["replay"].as_str().unwrap();
    let arguments = format!("{} {more}", command.strip_prefix("cardring ").unwrap());
    Ran::of(desk.command(&arguments).current_dir(desk.path(folder)))
}

/// A desk with the `classic` assignment in `sheet`, cut down to one of its decks.
fn sheet_with_one_deck(deck: &str) -> Desk {
    let desk = Desk::new();
    desk.run("init sheet").exits(0);
    let manifest = desk.read("sheet/assignment.toml");
    let (settings, _) = manifest.split_once("\n[[deck]]").unwrap();
    desk.write("sheet/assignment.toml", format!("{settings}\n[[deck]]\nname = '{deck}'\n"));
    desk
}

#[test]
#[ignore = "it grades much of the gallery"]
fn each_concurrency_mistake_is_told_on_its_source_with_its_own_severity() {
    if !has_jdk() {
        return;
    }
    let desk = sheet_with_one_deck("standard");
    desk.edit("sheet/assignment.toml", "lock-step = \"warning\"", "lock-step = \"error\"");
    desk.edit("sheet/assignment.toml", "data-race = 5", "data-race = 5, lock-step = 3");
    let expected: [(&str, &[&str], &str); 6] = [
        ("one-lock", &[], "passed"),
        ("plain-flag", &["warning data-race"], "return winner;"),
        ("spin-on-a-plain-flag", &["error data-race", "warning busy-wait"], "closed = true;"),
        ("sleep-for-a-wait", &["error finishes"], "longer than the program's own sleeps"),
        ("time-out-for-a-wake-up", &["warning finishes"], "wait(5_000);"),
        ("barrier-each-turn", &["error lock-step"], "arriveAndAwaitAdvance"),
    ];
    enrol(&desk, "classic", expected.map(|(name, ..)| name));
    desk.run("grade class -a sheet --out marks").exits(0);
    let results = desk.json("marks/results.json");
    for (name, findings, words) in expected {
        let (student, feedback) =
            (student(&results, name), desk.read(format!("marks/feedback/{name}.txt")));
        let found = student["summary"].as_array().unwrap().iter();
        let found: BTreeSet<String> = found
            .map(|it| format!("{} {}", it["severity"], it["check"]).replace('"', ""))
            .collect();
        assert_eq!(Vec::from_iter(found), findings, "{feedback}");
        assert!(feedback.contains(words), "{feedback}");
    }
    let charged = student(&results, "barrier-each-turn");
    assert_eq!(charged["max_score"].as_f64().unwrap() - charged["score"].as_f64().unwrap(), 3.0);
}

#[test]
fn a_race_is_caught_and_told_and_the_unmodelled_is_left_to_native_runs() {
    if !has_jdk() {
        return;
    }
    let desk = sheet_with_one_deck("tie");
    enrol(&desk, "classic", ["monitors", "check-then-set", "locks"]);
    let process = "new ProcessBuilder(); int count";
    desk.edit("class/locks/CardGame.java", "int count", process);

    desk.run("grade class -a sheet --out marks").exits(0);
    let results = desk.json("marks/results.json");
    let right = student(&results, "monitors");
    let seeded = scheduled(right).filter(|run| run["schedule"].as_u64() <= Some(10_000));
    assert_eq!((seeded.count(), &right["score"]), (18, &right["max_score"]));
    assert_eq!(scheduled(right).flat_map(checks).count(), 0);

    let unmodelled = student(&results, "locks");
    assert_eq!(
        (scheduled(unmodelled).count(), &unmodelled["provisional"], &unmodelled["max_score"]),
        (0, &true.into(), &right["max_score"])
    );
    assert!(
        unmodelled["review"]
            .to_string()
            .contains("it uses `new ProcessBuilder` at CardGame.java:11")
    );

    // The output folder is enough by itself.
    std::fs::remove_dir_all(desk.path("class")).unwrap();
    std::fs::remove_dir_all(desk.path("sheet")).unwrap();
    let racy = student(&results, "check-then-set");
    let run = scheduled(racy).find(|run| checks(run).eq(["one-winner"])).unwrap();
    let told = replay(&desk, "marks", run, "").exits(1).stdout;
    let steps = [
        "read `winner` at Table.java:26",
        "was held up as it was about to write `winner` at Table.java:29",
        "wrote `winner` at Table.java:29",
        "went on and wrote `winner` at Table.java:29",
    ];
    let story: Vec<&str> = told.lines().filter(|line| line.contains(". player ")).collect();
    assert!(
        story.len() <= 5
            && story
                .iter()
                .rev()
                .zip(steps.iter().rev())
                .filter(|(line, step)| line.ends_with(*step))
                .count()
                == 4,
        "{told}"
    );

    let refused = |arguments: &str, words: &str| drop(desk.run(arguments).exits(2).says(words));
    refused("replay marks --deck tie --schedule 1", "--student ID");
    refused("replay marks --student nobody --deck tie --schedule 1", "no student `nobody`");
    refused("replay marks --student monitors --deck tie --schedule 1", "was not kept");
    refused("replay marks --student check-then-set --deck draw --schedule 1", "it has `tie`");
    refused("replay --deck tie --schedule 1", "with `-a`");
}

#[test]
#[ignore = "it grades the whole gallery for both editions"]
fn every_planted_race_is_caught_at_the_default_count() {
    for edition in EDITIONS.into_iter().filter(|_| has_jdk()) {
        let (desk, races) = (Desk::new(), gallery::races());
        enrol(&desk, edition, races.keys().map(String::as_str));
        desk.run(&format!("grade class -a {edition} --out marks")).exits(0);
        let results = desk.json("marks/results.json");
        for (name, race) in &races {
            let found: BTreeSet<&str> =
                scheduled(student(&results, name)).flat_map(checks).collect();
            assert!(found.contains(race.check.as_str()), "{edition} {name}: {found:?}");
        }
    }
}

#[test]
#[ignore = "it grades two programs on every deck"]
fn a_race_that_seems_harmless_is_turned_round_and_a_proved_one_needs_no_native_run() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    enrol(&desk, "n-player", ["told-too-late", "monitors"]);
    desk.run("grade class -a n-player --out marks").exits(0);
    let results = desk.json("marks/results.json");
    let mut again = scheduled(student(&results, "told-too-late"))
        .filter(|run| run["schedule"].as_u64() > Some(2_000_000));
    let crashed = again.find(|run| run["ending"] == "crashed").unwrap();
    replay(&desk, "marks", crashed, "").exits(1).says("as it was about to write `isTold`");

    let cross_checks = ["told-too-late", "monitors"].map(|id| {
        let runs = student(&results, id)["runs"].as_array().unwrap();
        runs.iter().filter(|run| run["counts"] == false).count()
    });
    assert_eq!(cross_checks, [0, 1]);
}

#[test]
#[ignore = "it grades a program on every deck, twice"]
fn decks_share_the_seeded_schedules_unless_each_has_marks_and_an_aimed_one_replays() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    desk.run("init sheet -a n-player").exits(0);
    enrol(&desk, "n-player", ["lost-wake-up"]);
    let grade = || {
        desk.run("grade class -a sheet --out marks --schedules 4").exits(0);
        student(&desk.json("marks/results.json"), "lost-wake-up").clone()
    };
    let decks = |it: &Value| {
        [1, 2, 4].map(|number| scheduled(it).filter(|run| run["schedule"] == number).count())
    };
    let shared = grade();
    assert_eq!(decks(&shared), [16, 3, 3]);
    let mut aimed = scheduled(&shared).filter(|run| run["schedule"].as_u64() > Some(1_000_000));
    let stuck = aimed.find(|run| run["ending"] == "stuck").unwrap();
    replay(&desk, "marks", stuck, "").exits(1).says("was held up as it was about to take");
    desk.run("replay marks --student lost-wake-up --deck tie --schedule 1000999")
        .exits(2)
        .says("aimed schedules");

    let refuses = "if (deck.size() != 64) return; int count =";
    desk.edit("class/lost-wake-up/CardGame.java", "int count =", refuses);
    assert_eq!(decks(&grade()), [16, 1, 1], "the one deck that it plays takes every share");
    desk.edit("class/lost-wake-up/CardGame.java", refuses, "int count =");

    desk.edit("sheet/assignment.toml", "per_deck = false", "per_deck = true");
    assert_eq!(decks(&grade()), [16; 3]);
}

#[test]
#[ignore = "it plays 16,000 games"]
fn no_correct_solution_is_faulted_in_a_thousand_schedules() {
    for edition in EDITIONS.into_iter().filter(|_| has_jdk()) {
        let desk = Desk::new();
        enrol(&desk, edition, STYLES);
        desk.run(&format!("grade class -a {edition} --out marks --schedules 300")).exits(0);
        let results = desk.json("marks/results.json");
        assert_eq!(students(&results).count(), STYLES.len());
        for (style, student) in students(&results) {
            assert!(scheduled(student).count() >= 1_000, "{edition} {style}: {}", student["notes"]);
            let found: BTreeSet<&str> = scheduled(student).flat_map(checks).collect();
            let busy_waits = ["polling", "spinning"].contains(&style).then_some("busy-wait");
            assert_eq!(found, BTreeSet::from_iter(busy_waits), "{edition} {style}");
            assert_eq!(student["score"], student["max_score"]);
        }
    }
}

#[test]
#[ignore = "it grades a class twice"]
fn a_regrade_with_more_jobs_than_cores_finds_the_same_and_a_student_can_replay_it() {
    if !has_jdk() {
        return;
    }
    let desk = Desk::new();
    enrol(
        &desk,
        "n-player",
        ["check-then-take", "lock-order", "pile-written-early", "unlocked-list"],
    );
    let [calm, crowded] = [1, 4].map(|jobs| {
        desk.run(&format!("grade class -a n-player --out {jobs} --jobs {jobs} --schedules 6"))
            .exits(0);
        desk.json(format!("{jobs}/results.json"))
    });
    for (id, first) in students(&calm) {
        let second = student(&crowded, id);
        assert_eq!(first["score"], second["score"]);
        assert!(scheduled(first).eq(scheduled(second)), "{id}");
        let run = scheduled(first).find(|run| checks(run).count() > 0).unwrap();
        let again = replay(&desk, &format!("class/{id}"), run, "--json --no-shrink").json();
        assert_eq!(
            (&again["ending"], checks(&again).collect::<Vec<_>>()),
            (&run["ending"], checks(run).collect())
        );
    }
}
