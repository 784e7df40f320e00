//! A student's page, and in a real browser the picture of each planted fault.

// The tests of the binary use the rest of it.
#[allow(dead_code)]
#[path = "../../../tests/cli/chromium.rs"]
mod chromium;

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use self::chromium::Tab;
use super::{Pages, prose};
use crate::assignment::Assignment;
use crate::finding::{Check, Ending, Finding, Outcomes, Run, StudentResult};
use crate::games::ring::generator::{self, Fault};
use crate::games::ring::transcript::Files;
use crate::games::ring::{Fixture, Ring};
use crate::games::{Game, Work};
use crate::grade::Record;
use crate::marks::{Entries, Marked, Shown};
use crate::report::Feedback;
use crate::submission::Identity;
use crate::util::disk;

/// The page for `result`, and its findings in the page's order.
fn page(assignment: &Assignment, result: StudentResult) -> (String, Vec<Finding>) {
    let scheme = assignment.scheme();
    let entries = Entries::load(Path::new("no such folder"), &scheme.rubric).unwrap();
    let record = Record::new(Identity::default(), None, result);
    let marked = Shown::new(&Marked::new(record, &scheme, &entries).unwrap(), &scheme);
    let feedback = Feedback::new(&marked, &scheme);
    let findings = feedback.mistakes.iter().map(|it| it.finding.clone()).collect();
    (Pages::new().unwrap().student(&feedback).unwrap(), findings)
}

/// The first game in which `check` catches `fault`, judged as files that were handed in.
fn planted(ring: &Ring, fault: Fault, check: Check) -> Option<(Files, StudentResult)> {
    let judge = |fixture: &Fixture, seed: u64| {
        let game = generator::game(&ring.rules, &ring.layout, &fixture.deck, Some(fault), seed)?;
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

/// What the caption must say of a fault at this line of a file, going by the file alone.
fn moment(fault: Fault, file: &str, line: usize) -> Vec<String> {
    let lines = Vec::from_iter(file.lines().take(line));
    let draw = lines.iter().rposition(|it| it.contains(" draws a "));
    match (fault, draw) {
        (Fault::DrawsFromEmptyPile, _) => vec![format!("comes to line {line}.")],
        (
            Fault::ClaimsTooSoon
            | Fault::TwoWinners
            | Fault::NamesWrongWinner
            | Fault::PileWrittenEarly,
            _,
        ) => vec!["The game ends".to_owned()],
        (_, Some(at)) => {
            let player_and_card = lines[at].split(" from ").next().unwrap();
            vec![format!(": {player_and_card} from pile"), format!("(line {}).", at + 1)]
        }
        (_, None) => vec!["The deal.".to_owned()],
    }
}

#[test]
#[ignore = "needs Chromium"]
fn each_planted_fault_opens_on_its_own_move_with_the_culprit_and_the_winners_marked() {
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

            let caption = tab.eval("document.getElementById('caption').textContent");
            let (caption, file) = (caption.as_str().unwrap(), finding.file.as_ref().unwrap());
            let wanted = moment(fault, &files[file], finding.line.unwrap() as usize);
            let says = |words: &str| assert!(caption.contains(words), "{name}, {fault}: {caption}");
            wanted.iter().for_each(|words| says(words));
            says(&finding.message[1..]);
            let number = |file: &str| file.replace(|c: char| !c.is_ascii_digit(), "");
            let kind = if check == Check::FinalPile { "pile" } else { "player" };
            let culprit = json!([format!("{kind} {}", number(file))]);
            assert_eq!(marked(&mut tab, "wrong"), culprit, "{name}, {fault}");
            if caption.starts_with("The game ends") {
                let claims = files.iter().filter(|(_, text)| text.contains(" wins\n"));
                let claims = claims.map(|(file, _)| format!("player {}", number(file)));
                assert_eq!(marked(&mut tab, "winner"), Value::from_iter(claims), "{name}, {fault}");
            }
            opened += 1;
        }
        assert_eq!(opened, faults, "{name}");
    }
    assert_eq!(tab.complaints(), Vec::<&Value>::new());
}
