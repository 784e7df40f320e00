//! A student's page, and in a real browser the picture of each planted fault.

// The tests of the binary use the rest of it.
#[allow(dead_code)]
#[path = "../../../tests/cli/chromium.rs"]
mod chromium;

use std::io::{self, Write};
use std::process::Command;

use serde_json::{Value, json};

use self::chromium::Tab;
use super::{Pages, prose};
use crate::assignment::Assignment;
use crate::finding::{Check, Ending, Finding, Label, Outcomes, Run, StudentResult};
use crate::games::ring::generator::{self, Fault};
use crate::games::ring::transcript::Files;
use crate::games::ring::{Fixture, Ring};
use crate::games::{Game, Work};
use crate::marks::{Marked, Shown};
use crate::report::Feedback;
use crate::util::disk;

/// The page for `result`, and its findings in the page's order.
fn page(assignment: &Assignment, result: StudentResult) -> (String, Vec<Finding>) {
    let scheme = assignment.scheme();
    let marked = Shown::new(&Marked::alone(result, &scheme).unwrap(), &scheme);
    let feedback = Feedback::new(&marked, &scheme);
    let findings = feedback.mistakes.iter().map(|it| it.finding.clone()).collect();
    (Pages::new().unwrap().student(&feedback).unwrap(), findings)
}

/// The first game in which `check` catches `fault`, judged as files that were handed in.
fn planted(ring: &Ring, fault: Fault, check: Check) -> Option<(Files, StudentResult)> {
    let judge = |fixture: &Fixture, seed: u64| {
        let game = generator::game(ring, &fixture.deck, Some(fault), seed)?;
        let work = tempfile::tempdir().unwrap();
        for (name, text) in &game.files {
            disk::write(&work.path().join(&fixture.name).join(name), text).unwrap();
        }
        let ring = Ring { fixtures: vec![fixture.clone()], ..ring.clone() };
        let mut result = ring.judge_files(work.path()).unwrap();
        result.evidence.extend(ring.evidence(Work::Files));
        let is_caught = result
            .runs
            .iter()
            .flat_map(|run| run.outcomes.findings())
            .any(|finding| finding.check == check);
        is_caught.then_some((game.files, result))
    };
    ring.decks_for_files().find_map(|fixture| (0..12).find_map(|seed| judge(fixture, seed)))
}

#[test]
fn words_in_backticks_are_set_as_code_and_all_of_it_stays_text() {
    assert_eq!(prose("<a> `<b>` `<c>").to_string(), "&lt;a&gt; <code>&lt;b&gt;</code> `&lt;c&gt;");
}

#[test]
fn a_check_that_an_exercise_names_is_given_no_meaning() {
    let own: Check = serde_json::from_value(json!("fifo")).unwrap();
    let outcomes = Outcomes::new([Finding::error(own, "the items came out of order")]);
    let runs = vec![Run::new("pair", Some(Ending::Finished), outcomes)];
    let result = StudentResult { runs, ..StudentResult::default() };
    let (html, _) = page(&Assignment::open("buffer").unwrap(), result);
    assert!(html.contains("<small><code>fifo</code></small>"), "{html}");
}

#[test]
fn a_game_whose_moves_could_not_be_read_has_no_picture() {
    let assignment = Assignment::open("n-player").unwrap();
    let pictured = [Fault::Reworded, Fault::CardsAsObjects].map(|fault| {
        let (_, result) = planted(assignment.ring().unwrap(), fault, Check::Format).unwrap();
        page(&assignment, result).0.contains("The game, turn by turn")
    });
    assert_eq!(pictured, [true, false]);
}

/// The titles of the picture's boxes that have this class, such as "player 2".
fn marked(tab: &mut Tab, class: &str) -> Value {
    let titles = format!("[...document.querySelectorAll('#ring .{class} .title')]");
    tab.eval(&format!("{titles}.map(it => it.textContent.split(':')[0])"))
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}

/// The hand that the first `count` lines of a player's file leave, sorted, going by that file alone.
fn hand_after(file: &str, count: usize) -> Vec<u64> {
    let lines = Vec::from_iter(file.lines());
    let shown = lines.iter().position(|it| it.to_lowercase().contains("hand")).unwrap();
    let mut hand = Vec::from_iter(numbers(lines[shown]).into_iter().rev().take(4));
    let cards = |verb: &str, count: usize| {
        let moves = lines.iter().take(count).filter(|line| line.contains(verb));
        Vec::from_iter(moves.map(|line| numbers(line)[1]))
    };
    hand.extend([cards(" discards ", shown), cards(" draws ", count)].concat());
    for gone in [cards(" draws ", shown), cards(" discards ", count)].concat() {
        hand.remove(hand.iter().position(|&card| card == gone).unwrap());
    }
    hand.sort_unstable();
    hand
}

#[test]
#[ignore = "needs Chromium"]
fn each_planted_fault_is_pictured_just_as_the_judge_saw_it() {
    if Command::new("chromium").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI needs chromium");
        return io::stderr()
            .write_all(b"skipped a test of the picture: it needs chromium\n")
            .unwrap();
    }
    let (folder, mut tab) = (tempfile::tempdir().unwrap(), Tab::new());
    let path = folder.path().join("page.html");
    // In `classic` nobody is told who has won, so two of the faults cannot be made.
    for (name, faults) in [("n-player", 16), ("classic", 14)] {
        let (assignment, mut opened) = (Assignment::open(name).unwrap(), 0);
        // A missing file and a line's wording belong to no moment of a game.
        let of_play = |(_, check): &(Fault, Check)| ![Check::Files, Check::Format].contains(check);
        for (fault, check) in Fault::ALL.into_iter().filter(of_play) {
            let Some((files, result)) = planted(assignment.ring().unwrap(), fault, check) else {
                continue;
            };
            let (html, findings) = page(&assignment, result);
            let [finding] = &findings[..] else { panic!("{name}, {fault}: {findings:?}") };
            disk::write(&path, html).unwrap();
            tab.open(&path);
            tab.press("#turn", "Home", 36);
            tab.press("[data-game]", "Enter", 13);

            let (case, label) = (format!("{name}, {fault}"), &finding.labels[0]);
            let caption = tab.eval("document.getElementById('caption').textContent");
            let (caption, Label { file, line, note, .. }) = (caption.as_str().unwrap(), label);
            let place = format!("{} ({file}, line {line}).", &finding.message[1..]);
            assert!(caption.contains(&place), "{case}: {caption}");
            let is_a_move = [" draws a ", " discards a "].iter().any(|it| label.text.contains(it))
                && check != Check::Deal;
            let last_move = caption.split_once(". ").unwrap().0;
            assert!(!is_a_move || last_move.ends_with(&format!("(line {line})")), "{case}");
            let red =
                tab.eval("[...document.querySelectorAll('.misplayed')].map(it => +it.textContent)");
            let card = is_a_move.then(|| numbers(&label.text)[1]);
            assert_eq!(red, Value::from_iter(card), "{case}");

            let (seat, is_a_pile) = (numbers(file)[0] as usize - 1, check == Check::FinalPile);
            let culprit = format!("{} {}", if is_a_pile { "pile" } else { "player" }, seat + 1);
            assert_eq!(marked(&mut tab, "wrong"), json!([culprit]), "{case}");
            let table = tab.eval("tableAfter(games[0].scene, Infinity)");
            match check {
                Check::FinalPile => {
                    assert_eq!(table["piles"][seat], json!(numbers(note)), "{case}")
                }
                Check::DrawOrder => assert_eq!(table["piles"][seat][0], numbers(note)[0], "{case}"),
                _ if fault == Fault::DrawsFromEmptyPile => {
                    assert_eq!(table["piles"][seat], json!([]))
                }
                _ => {}
            }
            let hands = "[...document.querySelectorAll('#ring .hand')].map(hand => \
                         [...hand.querySelectorAll('.card')].map(it => +it.textContent).sort((a, b) => a - b))";
            let hands = tab.eval(hands);
            if !is_a_pile {
                let held =
                    hand_after(&files[file], if check == Check::Deal { 0 } else { *line as usize });
                assert_eq!(hands[seat], json!(held), "{case}");
            }
            if caption.contains("The game ends") {
                let players = files.iter().filter(|(file, _)| file.starts_with("player"));
                let held = players.clone().map(|(_, text)| hand_after(text, usize::MAX));
                assert_eq!(hands, Value::from_iter(held), "{case}");
                let claims = players.filter(|(_, text)| text.contains(" wins\n"));
                let claims = claims.map(|(file, _)| format!("player {}", numbers(file)[0]));
                assert_eq!(marked(&mut tab, "winner"), Value::from_iter(claims), "{case}");
            }
            opened += 1;
        }
        assert_eq!(opened, faults, "{name}");
    }
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}
