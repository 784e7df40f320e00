//! The reference game, judged by code that knows nothing of it.

#[cfg(feature = "loom")]
mod flaws;
#[cfg(feature = "loom")]
mod models;
mod search;

use std::collections::BTreeSet;

use super::*;
use crate::finding::Check;
use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
use crate::games::ring::rules::analysis::{DeckKind, Recipe};
use crate::games::ring::transcript::{self, Line, Transcript};

/// Writes the game's files, reads them back, and panics on any finding, even a warning.
#[track_caller]
fn assert_faultless(ring: &Ring, deck: &Deck, records: &[Record]) {
    let files = transcript::write(&ring.layout, records);
    let verdict =
        ring.judge(&Transcript::from_files(&files, &ring.layout), deck, Completeness::Finished);
    if let Some(finding) = verdict.findings.first() {
        panic!("the judge found `{}`: {}\n{files:#?}", finding.check, finding.message);
    }
    assert_eq!(verdict.winner, records[0].winner.map(Seat::number));
}

fn deck(ring: &Ring, cards: &str) -> Deck {
    Deck::parse("deck", cards, &ring.rules).unwrap()
}

#[test]
fn a_thousand_games_on_real_threads_pass_the_judge() {
    let rings = [Ring::classic(), Ring::n_player()];
    for (seed, ring) in (0..1000).zip(rings.iter().cycle()) {
        let players = ring.rules.players.or(Some(1 + seed as usize / 4 % 12));
        let shuffled =
            Recipe { kind: DeckKind::Standard, seed, players }.make(&ring.rules).unwrap();
        // Half the games are on the fixtures, with their ties and their long waits.
        let fixture = &ring.fixtures[seed as usize / 4 % ring.fixtures.len()].deck;
        let deck = if seed % 4 < 2 { &shuffled } else { fixture };
        assert_faultless(ring, deck, &play(deck, &ring.rules, Schedule::Threads).unwrap());
    }
}

#[test]
fn seeded_games_repeat_and_reach_every_legal_ending() {
    let ring = Ring::n_player();
    let deck = deck(&ring, "1 2 1 2 1 2 3 4  5 6 1 2 7 8 9 9");
    let game = |seed| play(&deck, &ring.rules, Schedule::Seeded(seed)).unwrap();
    assert_eq!(game(7), game(7));
    let endings: BTreeSet<_> = (0..200).map(|seed| search::Ending::of(&game(seed))).collect();
    assert_eq!(endings, search::endings(&deck, &ring.rules));
}

#[test]
fn a_dealt_win_is_declared_before_any_card_is_drawn() {
    let ring = Ring::n_player();
    // Player 1 would win on its first draw.
    let deck = deck(&ring, "1 7 1 7 1 7 3 7  1 6 5 2 4 8 9 9");
    for schedule in (0..20).flat_map(|seed| [Schedule::Seeded(seed), Schedule::Threads]) {
        let records = play(&deck, &ring.rules, schedule).unwrap();
        assert!(
            records.iter().all(|record| record.winner == Some(Seat(1)) && record.turns.is_empty())
        );
    }
}

#[test]
fn a_file_may_be_empty_only_if_its_player_had_nothing_to_write() {
    let mut terse = Ring::n_player();
    terse.layout.lines.retain(|line, _| Line::NEEDED.contains(line) || *line == Line::Pile);
    for (fixture, seed) in terse.fixtures.iter().zip(0..) {
        let records = play(&fixture.deck, &terse.rules, Schedule::Seeded(seed)).unwrap();
        assert_faultless(&terse, &fixture.deck, &records);
    }
    // In the first game the loser has a hand to log, and in the second it must take a turn.
    for (ring, cards) in [
        (&Ring::n_player(), "1 2 1 3 1 4 1 5  6 6 7 7 8 8 9 9"),
        (&terse, "1 1 1 5 1 4 3 5  6 6 7 7 8 8 9 9"),
    ] {
        let deck = deck(ring, cards);
        let records = play(&deck, &ring.rules, Schedule::Seeded(1)).unwrap();
        let mut files = transcript::write(&ring.layout, &records);
        files.insert("player2_output.txt".to_owned(), String::new());
        let transcript = Transcript::from_files(&files, &ring.layout);
        let findings = ring.judge(&transcript, &deck, Completeness::Finished).findings;
        assert!(findings.iter().any(|it| it.is_error() && it.check == Check::Files));
    }
}

#[test]
fn the_dry_pile_fixtures_need_a_card_from_every_pile() {
    for ring in [Ring::classic(), Ring::n_player()] {
        let deck = &ring.fixtures.iter().find(|fixture| fixture.name == "dry-pile").unwrap().deck;
        let records = play(deck, &ring.rules, Schedule::Seeded(1)).unwrap();
        let winner = &records[records[0].winner.unwrap().0];
        assert!(winner.turns.len() >= deck.players() * ring.rules.pile_size);
    }
}
