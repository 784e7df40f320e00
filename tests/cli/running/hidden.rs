//! Nothing of a hidden deck or case reaches anything that a student is given.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::mistakes::MISTAKES;
use super::{Course, FINISH, START};
use crate::gallery::{self, STYLES};
use crate::support::{Desk, Ran, has_jdk};

/// Every value that is planted begins so.
const MARK: &str = "7717";

fn planted(random: &mut TestRng) -> String {
    format!("{MARK}{:04}", random.next_u32() % 10_000)
}

/// Hides a copy of one of the built-in decks, with a planted value for each card that nobody prefers.
fn hide(course: &Course, deck: &str, random: &mut TestRng) {
    let cards = course.desk.read(format!("sheet/decks/{deck}.txt"));
    let players = cards.split_whitespace().count() / 8;
    let values = Vec::from_iter((0..64).map(|_| planted(random)));
    let plant = |card: &str| match card.parse::<usize>().unwrap() {
        preferred if preferred <= players => format!("{card}\n"),
        other => format!("{}\n", values[other % 64]),
    };
    let name = format!("secret-{deck}");
    course.add_deck(&name, &String::from_iter(cards.split_whitespace().map(plant)));
    course.set(&format!("name = '{name}'"), &format!("name = '{name}'\nhidden = true"));
}

/// Asserts that the staff can see the planted values, and that nothing for students has any.
fn assert_nothing_leaks(desk: &Desk, printed: &Ran) {
    assert!(desk.read("marks/results.json").contains(MARK), "no run met a planted value");
    assert!(!printed.stdout.contains(MARK) && !printed.stderr.contains(MARK), "{printed:?}");
    for folder in ["marks/feedback", "marks/store/kept", "out"] {
        for file in walkdir::WalkDir::new(desk.path(folder)).into_iter().flatten() {
            let text = std::fs::read_to_string(file.path()).unwrap_or_default();
            assert!(!text.contains(MARK) && !text.contains("secret-"), "{file:?}:\n{text}");
        }
    }
}

#[test]
#[ignore = "it grades the whole gallery"]
fn the_gallery_is_told_nothing_of_a_hidden_deck() {
    if !has_jdk() {
        return;
    }
    let (course, random) =
        (Course::new("tie"), &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    for deck in ["standard", "hostage-1"] {
        hide(&course, deck, random);
    }
    for name in STYLES.into_iter().chain(gallery::races().keys().map(String::as_str)) {
        course.enrol_from_gallery(name, name, &[]);
    }
    for (check, _, changes) in MISTAKES {
        course.enrol_from_gallery(check, STYLES[0], changes);
    }
    let ran =
        course.desk.run("grade class -a sheet --out marks --schedules 4 --junit out/junit.xml");
    assert_nothing_leaks(&course.desk, &ran.exits(0));
}

#[test]
fn trials_and_own_deals_that_are_made_from_a_hidden_deck_stay_hidden_when_it_no_longer_is() {
    if !has_jdk() {
        return;
    }
    let (course, random) = (
        Course::of("n-player", "dealt-win"),
        &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha),
    );
    // As the other deck is won on the deal, this is the one from which trials are made.
    hide(&course, "standard", random);
    course.set("arguments = []", "own_deck = true");
    let tells = r#"throw new IllegalStateException("" + deck);"#;
    course.enrol(
        "bad-input",
        &[("Edition", "throw new Illegal", &format!("if (true) {tells} throw new Illegal"))],
    );
    let own = "List<Integer> deck = new ArrayList<>(Edition.readDeck(args)); java.util.Collections.rotate(deck, 1);";
    let falls_back = (
        "Edition",
        "System.out.println(\"Invalid pack: \" + problem.getMessage());",
        "return java.util.Collections.nCopies(8 * players, 1);",
    );
    course.enrol(
        "own-deck",
        &[
            ("CardGame", START, own),
            falls_back,
            ("CardGame", FINISH, &format!("{FINISH} if (true) {tells}")),
        ],
    );
    let ran = course.desk.run("grade class -a sheet --out marks --schedules 1").exits(0);
    assert_nothing_leaks(&course.desk, &ran);
    course.set("hidden = true", "");
    assert_nothing_leaks(&course.desk, &course.desk.run("report marks").exits(0));
}

#[test]
fn no_word_of_a_checker_on_a_hidden_case_reaches_the_student() {
    let random = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    // Each checker passes the open case, and does this with the value that the hidden one holds.
    for fails in [
        r#"echo "$v" >&2; exit 1"#,
        r#"echo "{\"findings\": $v}""#,
        r#"echo "{\"findings\": [{\"check\": \"$v\", \"message\": \"\"}]}""#,
        r#"echo "{\"findings\": [{\"check\": \"sum\", \"message\": \"$v\", \"help\": \"$v\"}]}""#,
        r#"echo "{\"findings\": [], \"undecided\": {\"sum\": \"$v\"}}""#,
    ] {
        let desk = Desk::new();
        desk.write(
            "work/assignment.toml",
            format!(
                r#"format = 1
                title = "Any program"
                exercise = {{ checker = "sh check.sh", checks = ["sum"] }}
                launch = {{ run = "sh main.sh" }}
                case = [{{ name = "open" }}, {{ name = "secret-one", arguments = ["{}"], hidden = true }}]
                rubric = [{{ name = "All", points = {{ sum = 1, finishes = 1 }} }}]"#,
                planted(random)
            ),
        );
        let passes = r#"echo '{"findings": []}'"#;
        let checker = format!(
            "v=$(grep -o '77[0-9]*' | head -1); if [ -n \"$v\" ]; then {fails}; else {passes}; fi"
        );
        desk.write("work/check.sh", checker);
        desk.write("ann/main.sh", "echo \"$1\"\n");
        let formats =
            "--junit out/j.xml --gradescope out/g.json --prairielearn out/p.json --autolab";
        assert_nothing_leaks(
            &desk,
            &desk.run(&format!("grade --single ann -a work --out marks {formats}")),
        );
    }
}
