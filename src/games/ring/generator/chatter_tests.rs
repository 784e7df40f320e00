//! What programs write besides the game accuses nobody, and hides no fault.

use proptest::prelude::*;

use super::tests::{for_all, judge};
use super::{Fault, game};
use crate::finding::{Check, Verdict};
use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
use crate::games::ring::transcript::Files;
use crate::util::random::Random;

/// Debug lines. `@` stands for the file's own number, and each `#` for any small one.
const REMARKS: [&str; 30] = [
    "player @ win condition not met",
    "player @ win check failed",
    "player @ winner flag is #",
    "player @ could win with a #",
    "player @ needs # more to win",
    "Winner so far: #",
    "won = false",
    "player @ has drawn # cards",
    "player @ draws so far: #",
    "player @ discards # card each turn",
    "player @ discarded # in all",
    "player @ takes lock #",
    "player @ puts # aside",
    "player # discards a # for me",
    "player @ holds # preferred cards",
    "player @ hand before discarding: # # # # #",
    "player @ sorted hand # # # #",
    "player @ unwanted cards: # #",
    "player @ starts turn #",
    "player @ starting with card #",
    "player @ stops waiting",
    "player @ leaves the critical section",
    "player @ lost the race for the lock",
    "player @ notifies player #",
    "deck # exists",
    "deck # contains # cards",
    "deck @ size: #",
    "DEBUG java.lang.Object@1b6d# holds the lock",
    "--- turn # ---",
    "#",
];

/// What a logger puts round a line, which `{}` stands for.
const STAMPS: [&str; 8] = [
    "[12:0#:5#] {}",
    "2025-03-0# 09:15:0#,12# INFO {}",
    "[Thread-#] {}",
    "170000000000# {}",
    "{} (12:0#:0#)",
    "{} 170000000000#",
    "{} [# ms]",
    "{} at 9:1#",
];

fn fill(pattern: &str, random: &mut Random) -> String {
    let digit = |c: char| if c == '#' { char::from(b'0' + random.below(10) as u8) } else { c };
    pattern.chars().map(digit).collect()
}

/// Adds up to three kinds of remark, each in a few places of any file.
fn add_remarks(files: &mut Files, random: &mut Random) {
    let kinds: Vec<&str> =
        (0..=random.below(3)).map(|_| REMARKS[random.below(REMARKS.len())]).collect();
    for (name, text) in files {
        let own: String = name.chars().filter(char::is_ascii_digit).collect();
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        for _ in 0..random.below(5) {
            let remark = kinds[random.below(kinds.len())].replace(" @", &format!(" {own}"));
            lines.insert(random.below(lines.len() + 1), fill(&remark, random));
        }
        *text = lines.iter().map(|line| format!("{line}\n")).collect();
    }
}

/// The findings in the checks of play, and any error that kept them from being made.
fn charges(verdict: &Verdict) -> Vec<Check> {
    let findings = verdict.findings.iter();
    let charges = findings.filter(|it| it.check != Check::Format || it.is_error() && it.review);
    charges.map(|finding| finding.check).collect()
}

fn shown(verdict: &Verdict, files: &Files) -> String {
    crate::report::verdict(verdict) + &files.values().cloned().collect::<String>()
}

fn chatter_accuses_nobody(cases: u32, add: impl Fn(&mut Files, &mut Random)) {
    for_all(cases, |ring, deck, seed| {
        let mut legal = game(ring, deck, None, seed).unwrap();
        add(&mut legal.files, &mut Random::new(seed));
        let mut verdict = judge(ring, deck, &legal.files, legal.completeness);
        verdict.findings.retain(|finding| finding.check != Check::Format || finding.review);
        prop_assert_eq!(charges(&verdict), [], "{}", shown(&verdict, &legal.files));
        prop_assert!(verdict.winner.is_some() || legal.completeness == Completeness::Endless);
        Ok(())
    });
}

#[test]
fn remarks_anywhere_in_a_legal_game_accuse_nobody() {
    chatter_accuses_nobody(200, add_remarks);
}

#[test]
fn stamps_on_every_line_accuse_nobody() {
    chatter_accuses_nobody(100, |files, random| {
        let stamp = STAMPS[random.below(STAMPS.len())];
        for text in files.values_mut() {
            let stamped = |line| fill(stamp, random).replace("{}", line) + "\n";
            *text = text.lines().map(stamped).collect();
        }
    });
}

/// Puts every player's lines on one console, where a hand is printed card by card.
fn share_a_console(files: &mut Files, random: &mut Random) {
    let pieces = |line: &str| -> Vec<String> {
        let first_card = line.trim_end_matches(|c: char| c == ' ' || c.is_ascii_digit()).len();
        let cut = if line.contains(" hand") { first_card } else { line.len() };
        let cards = line[cut..].split_whitespace().map(|card| format!("{card} "));
        let head = format!("{} ", &line[..cut]);
        if cut == line.len() {
            return vec![format!("{line}\n")];
        }
        [head].into_iter().chain(cards).chain(["\n".to_owned()]).collect()
    };
    let (players, piles): (Files, Files) =
        std::mem::take(files).into_iter().partition(|(name, _)| name.starts_with("player"));
    let mut threads: Vec<_> =
        players.values().map(|text| text.lines().flat_map(pieces).peekable()).collect();
    let (mut console, mut running) = (String::new(), 0);
    while !threads.is_empty() {
        if random.below(12) == 0 || running >= threads.len() {
            running = random.below(threads.len());
        }
        match threads[running].next() {
            Some(piece) => console += &piece,
            None => drop(threads.remove(running)),
        }
    }
    console.extend(piles.into_values());
    files.insert("console".to_owned(), console);
}

#[test]
fn lines_that_threads_splice_together_accuse_nobody() {
    chatter_accuses_nobody(100, |files, random| {
        // The closing lines of `classic` name no player, so they cannot be shared.
        if files.keys().any(|name| name.starts_with("deck")) {
            share_a_console(files, random);
        }
    });
}

#[test]
fn remarks_hide_no_fault_and_add_none() {
    let faults = [
        (Fault::SkipsTopCard, Check::DrawOrder),
        (Fault::MisprintedHand, Check::Hand),
        (Fault::ClaimsTooSoon, Check::FalseWin),
        (Fault::StopsMidTurn, Check::Turn),
        (Fault::PileWrittenEarly, Check::FinalPile),
    ];
    for (fault, check) in faults {
        for_all(30, |ring, deck, seed| {
            if let Some(mut faulty) = game(ring, deck, Some(fault), seed) {
                add_remarks(&mut faulty.files, &mut Random::new(seed));
                let verdict = judge(ring, deck, &faulty.files, Completeness::Finished);
                // With hardly a turn to go by, a remark may leave the game to a person.
                let is_named = charges(&verdict) == [check] || charges(&verdict) == [Check::Format];
                prop_assert!(is_named, "{}", shown(&verdict, &faulty.files));
            }
            Ok(())
        });
    }
}

#[test]
fn a_fault_in_the_only_line_of_its_kind_is_charged_in_any_words() {
    let ring = Ring::n_player();
    let deck = &ring.fixtures.iter().find(|it| it.name == "standard").unwrap().deck;
    for (fault, check, from, to) in [
        (Fault::MisprintedHand, Check::Hand, "current hand is", "updated hand:"),
        (Fault::ClaimsTooSoon, Check::FalseWin, " wins", " wins the match"),
    ] {
        let mut games = (0..).filter_map(|n| game(&ring, deck, Some(fault), n));
        let mut files = games.next().unwrap().files;
        files.values_mut().for_each(|text| *text = text.replace(from, to));
        assert_eq!(charges(&judge(&ring, deck, &files, Completeness::Finished)), [check]);
    }
}
