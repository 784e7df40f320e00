//! The judge against real students' games, which the project does not hold.
//!
//! `CARDRING_CORPUS` names a folder with `labels.tsv` (case, verdict, checks) and `games/` or
//! `games.tar.gz`, in which each case has `deck.txt` and `out/`. It may also have `decks/`, whose
//! `index.tsv` (name, players, valid) says which are valid by the handout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use cardring::{Assignment, Check};

use crate::support::{Desk, Ran, skip};

fn corpus() -> Option<PathBuf> {
    let corpus =
        std::env::var_os("CARDRING_CORPUS").map(|path| Path::new(&path).canonicalize().unwrap());
    corpus.or_else(|| skip("CARDRING_CORPUS is not set"))
}

fn rows(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
fn sound_games_pass_and_faulty_ones_fail_for_the_right_reason() {
    let Some(corpus) = corpus() else { return };
    let (desk, mut games) = (Desk::new(), corpus.join("games"));
    if let Ok(archive) = File::open(corpus.join("games.tar.gz")) {
        tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(desk.path("")).unwrap();
        games = desk.path("games");
    }
    let assignment = Assignment::open("n-player").unwrap();
    let (mut sound, mut faulty, mut named) = (0, 0, 0);
    for row in rows(&corpus.join("labels.tsv")) {
        let (case, game) = (&row[0], games.join(&row[0]));
        let verdict = assignment.check(game.join("out"), game.join("deck.txt")).unwrap();
        let errors: Vec<Check> =
            verdict.findings.iter().filter(|f| f.is_error()).map(|f| f.check).collect();
        if row[1] == "sound" {
            assert_eq!(errors, [], "{case} is accused");
            sound += 1;
        } else if row[1] == "faulty" {
            assert!(!errors.is_empty(), "{case} passes");
            faulty += 1;
            named += usize::from(row[2].split(',').any(|check| check == errors[0].name()));
        }
    }
    println!("none of {sound} sound games has an error");
    println!("{named} of {faulty} faulty games have a labelled check first");
    assert!(sound > 0 && faulty > 0);
    assert_eq!(named, faulty);
}

#[test]
fn each_deck_is_read_or_refused_with_its_line() {
    let Some(decks) = corpus().map(|corpus| corpus.join("decks")).filter(|decks| decks.is_dir())
    else {
        return;
    };
    let desk = Desk::new();
    for row in rows(&decks.join("index.tsv")) {
        let ran = Ran::of(desk.command("check . -a n-player --deck").arg(decks.join(&row[0])));
        let line = ran
            .stderr
            .split_once(&format!("{}:", row[0]))
            .and_then(|(_, rest)| rest.split_once(": "));
        let refused = ran.status == 2 && line.is_some_and(|(line, _)| line.parse::<u32>().is_ok());
        // The folder is empty, so a deck that is read gives a failing verdict.
        let is_read = ran.status == 1;
        // The handout wants a card on each row, where we take any layout.
        let text = fs::read_to_string(decks.join(&row[0])).unwrap();
        let words = text.split([' ', ',', '\r', '\n']).filter(|word| !word.is_empty());
        let cards: Result<Vec<u64>, _> = words.map(str::parse).collect();
        let is_a_deck = cards.is_ok_and(|cards| !cards.is_empty() && cards.len() % 8 == 0);
        assert!(if row[2] != "no" || is_a_deck { is_read } else { refused }, "{row:?}: {ran:?}");
    }
}
