//! The judge's promises, as seeded properties on both built-in ring games, with 1 to 50 players.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Fault, GeneratedGame, game};
use crate::finding::{Check, Verdict};
use crate::games::ring::Ring;
use crate::games::ring::judge::{Completeness, Start, checks};
use crate::games::ring::rules::{Card, Deck};
use crate::games::ring::transcript::{Files, Transcript};
use crate::util::random::Random;

/// An assignment, a deck and a seed.
#[derive(Clone, Copy, Debug)]
struct Trial {
    classic: bool,
    players: usize,
    /// About how many of each denomination the deck has. With few, nobody can win.
    copies: usize,
    seed: u64,
}

fn trials() -> impl Strategy<Value = Trial> {
    let players = prop_oneof![12 => 1..=5usize, 3 => 6..=12usize, 1 => 13..=50usize];
    let copies = prop_oneof![1 => Just(2usize), 4 => Just(4usize), 3 => 5..=8usize];
    (any::<bool>(), players, copies, any::<u64>())
        .prop_map(|(classic, players, copies, seed)| Trial { classic, players, copies, seed })
}

/// Runs `property` on the same `cases` trials every time.
pub fn for_all(cases: u32, property: impl Fn(&Ring, &Deck, u64) -> Result<(), TestCaseError>) {
    let rings = [Ring::n_player(), Ring::classic()].map(|mut ring| {
        ring.rules.players = None;
        ring
    });
    let config =
        Config { cases, failure_persistence: None, max_shrink_iters: 8, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&trials(), |trial| {
        let ring = &rings[usize::from(trial.classic)];
        let first = u64::from(!trial.classic);
        let mut cards: Vec<Card> = (0..8 * trial.players)
            .map(|place| Card(first + (place / trial.copies) as u64))
            .collect();
        Random::new(!trial.seed).shuffle(&mut cards);
        property(ring, &Deck::new(cards, &ring.rules).unwrap(), trial.seed)
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn judge(ring: &Ring, deck: &Deck, files: &Files, completeness: Completeness) -> Verdict {
    ring.judge(&Transcript::from_files(files, &ring.layout), deck, completeness)
}

/// The same, for a program that makes its own deck.
fn judge_own(ring: &Ring, deck: &Deck, files: &Files, completeness: Completeness) -> Verdict {
    let transcript = Transcript::from_files(files, &ring.layout);
    ring.read(&transcript, Start::OwnDeal { players: deck.players() }, completeness).verdict()
}

fn named(verdict: &Verdict) -> Vec<Check> {
    verdict.findings.iter().map(|finding| finding.check).collect()
}

/// Legal games, whole and with each file cut off anywhere.
fn legal_games_pass(cases: u32, knows_the_deck: bool) {
    let judge = if knows_the_deck { judge } else { judge_own };
    for_all(cases, |ring, deck, seed| {
        let GeneratedGame { mut files, completeness } = game(ring, deck, None, seed).unwrap();
        let verdict = judge(ring, deck, &files, completeness);
        let finished = completeness == Completeness::Finished;
        prop_assert_eq!(&verdict.findings, &[]);
        prop_assert_eq!(verdict.winner.is_some(), finished);
        prop_assert_eq!(verdict.blocked.is_empty(), finished);
        prop_assert!(knows_the_deck || !verdict.checked.contains(&Check::Deal));
        let is_whole = finished && files.values().any(|file| file.contains(" draws "));
        prop_assert_eq!(verdict.checked.len() == checks().len(), is_whole && knows_the_deck);
        let mut random = Random::new(seed);
        for text in files.values_mut() {
            text.truncate(random.below(text.len() * 3 / 2 + 1));
        }
        prop_assert_eq!(judge(ring, deck, &files, Completeness::CutOff).findings, []);
        Ok(())
    });
}

/// Tries each fault in `cases` games, or until it has shown in `enough` of them.
fn faults_are_named(cases: u32, enough: u32) {
    for (fault, check) in Fault::ALL {
        let shown = std::cell::Cell::new(0);
        for_all(cases, |ring, deck, seed| {
            if shown.get() < enough
                && let Some(generated) = game(ring, deck, Some(fault), seed)
            {
                let verdict = judge(ring, deck, &generated.files, Completeness::Finished);
                prop_assert_eq!(named(&verdict), [check], "{}:\n{}", fault, verdict);
                let excused = matches!(fault, Fault::Reworded | Fault::TwoWinners);
                prop_assert!(excused || !verdict.passes(), "{} passes", fault);
                shown.set(shown.get() + 1);
            }
            Ok(())
        });
        assert!(shown.get() >= 8, "{fault} showed in {} of {cases} games", shown.get());
    }
}

fn own_deals_are_judged(cases: u32) {
    legal_games_pass(4 * cases, false);
    for (fault, check) in Fault::ALL {
        for_all(cases, |ring, deck, seed| {
            let Some(faulty) = game(ring, deck, Some(fault), seed) else {
                return Ok(());
            };
            let verdict = judge_own(ring, deck, &faulty.files, Completeness::Finished);
            let named = named(&verdict);
            // Lines that name no pile make a shifted ring the right ring on another deal.
            let is_a_deal =
                check == Check::Deal || check == Check::Ring && ring.layout.pile_file.is_none();
            let expected = if is_a_deal { vec![] } else { vec![check] };
            // With enough equal cards, some deal explains the draws from a pile that is a stack.
            let only_jumbles = fault == Fault::PileAsStack && named.contains(&Check::FinalPile);
            prop_assert!(named == expected || only_jumbles, "{}: {:?}", fault, verdict.findings);
            Ok(())
        });
    }
}

#[test]
fn a_game_on_an_unknown_deck_is_held_to_every_check_but_the_deal() {
    own_deals_are_judged(4);
}

#[test]
fn piles_written_a_whole_turn_early_are_no_stack_on_an_unknown_deck() {
    let ring = Ring::n_player();
    let turn = |card| format!("player 1 draws a 5\nplayer 1 discards a {card}\n");
    let game = format!("player 1 initial hand 1 5 7 8\n{}{}player 1 exits\n", turn(7), turn(5));
    let files = [("player1_output.txt", &*game), ("deck1_output.txt", "deck1 contents: 5 2 3 7")];
    let files = files.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    let transcript = Transcript::from_files(&files, &ring.layout);
    let verdict =
        ring.read(&transcript, Start::OwnDeal { players: 1 }, Completeness::Finished).verdict();
    let named = named(&verdict);
    assert!(named.contains(&Check::FinalPile) && !named.contains(&Check::DrawOrder), "{verdict:?}");
}

#[test]
fn no_legal_game_has_a_finding_nor_has_any_prefix_of_one() {
    legal_games_pass(150, true);
}

#[test]
fn each_fault_is_named_by_its_own_check_and_no_other() {
    faults_are_named(400, 8);
}

#[test]
#[ignore = "a sweep of 2,250 games"]
fn many_more_legal_games_have_no_finding() {
    legal_games_pass(2250, true);
}

#[test]
#[ignore = "a sweep of 500 games for each fault"]
fn many_more_faults_are_named() {
    faults_are_named(500, 500);
}

#[test]
#[ignore = "a sweep of 100 games for each fault"]
fn many_more_games_on_unknown_decks_are_judged() {
    own_deals_are_judged(100);
}

#[test]
fn every_check_of_files_has_a_fault() {
    let planted: BTreeSet<Check> = Fault::ALL.iter().map(|&(_, check)| check).collect();
    assert_eq!(planted, checks().into_iter().collect());
}

#[test]
fn no_damage_to_a_game_makes_the_judge_panic() {
    const SPLICES: [&str; 9] = [
        "",
        "\n",
        "0",
        " 99999999999999999999999 ",
        " wins\n",
        " exits\n",
        "\u{1b}é",
        " -1",
        "\nplayer 0 draws a 1\n",
    ];
    let caught = std::cell::Cell::new(0);
    for_all(120, |ring, deck, seed| {
        let mut files = game(ring, deck, None, seed).unwrap().files;
        let mut random = Random::new(seed);
        for text in files.values_mut() {
            let start = random.below(text.len() + 1);
            let end = text.len().min(start + random.below(40));
            text.replace_range(start..end, SPLICES[random.below(SPLICES.len())]);
        }
        let verdict = judge(ring, deck, &files, Completeness::Finished);
        prop_assert!(
            !crate::report::verdict(&verdict).contains("\u{1b}é"),
            "an escape got through"
        );
        caught.set(caught.get() + usize::from(!verdict.passes()));
        Ok(())
    });
    assert!(caught.get() > 60, "only {} damaged games failed", caught.get());
}
