//! The ring game's snapshots: a seeded game on each deck, and the feedback for each fault.
//!
//! Instructors store these and compare them word for word. So rewording a finding that a planted
//! fault can give makes `cardring fixtures` fail for them, although their rules have not changed.

use std::collections::BTreeSet;

use crate::finding::{Check, Verdict};
use crate::games::FixtureRun;
use crate::games::ring::generator::{self, Fault};
use crate::games::ring::judge::Completeness;
use crate::games::ring::reference::{self, Schedule};
use crate::games::ring::rules::analysis::{self, Ends};
use crate::games::ring::rules::{Cards, Deck};
use crate::games::ring::transcript::{self, Files, Transcript};
use crate::games::ring::{Fixture, Ring};
use crate::util::text::{count, list};

/// The schedule of the game that is kept.
const SEED: u64 = 1;
/// The games on real threads, for each deck.
const THREADED_GAMES: usize = 10;
/// The games of each deck in which a fault is given the chance to show.
const CHANCES: u64 = 12;

pub fn play_all(ring: &Ring) -> FixtureRun {
    let mut played = FixtureRun::default();
    let mut sound = Vec::new();
    for fixture in &ring.fixtures {
        let name = &fixture.name;
        if !ring.always_ends(&fixture.deck) {
            let analysis = analysis::inspect(&fixture.deck, &ring.rules);
            if matches!(analysis.ends, Ends::Sometimes | Ends::Never) {
                let fault = format!("deck `{name}` can keep a correct program playing for ever");
                played.faults.push(format!("{fault}. {}", analysis.why));
                continue;
            }
            played.warnings.push(format!("deck `{name}` is not proved to end. {}", analysis.why));
        }
        match play(ring, &fixture.deck) {
            Ok(text) => {
                played.record(format!("deck-{name}"), &text);
                sound.push(fixture);
            }
            Err(fault) => played.faults.push(format!("on deck `{name}`, {fault}")),
        }
    }

    let mut unexposed: BTreeSet<Check> = Fault::ALL.into_iter().map(|(_, check)| check).collect();
    for (fault, check) in Fault::ALL {
        if let Some(text) = sound.iter().find_map(|fixture| expose(ring, fixture, fault, check)) {
            played.record(format!("fault-{fault}"), &text);
            unexposed.remove(&check);
        }
    }
    let shown = played.snapshots.len() - sound.len();
    if !unexposed.is_empty() && sound.len() == ring.fixtures.len() {
        let checks = list(unexposed.iter().map(|check| format!("`{check}`")));
        played.warnings.push(format!("no deck was seen to catch a program that fails {checks}"));
    }
    played.summary = format!(
        "{} played on a seeded schedule and on real threads, {} planted",
        count(sound.len(), "deck"),
        count(shown, "fault")
    );
    played
}

/// Plays and judges the reference game, and writes down the seeded one.
fn play(ring: &Ring, deck: &Deck) -> Result<String, String> {
    let game = |schedule: Schedule| {
        let records =
            reference::play(deck, &ring.rules, schedule).map_err(|error| error.to_string())?;
        let files = transcript::write(&ring.layout, &records);
        let verdict = judge(ring, &files, deck, Completeness::Finished);
        if !verdict.findings.is_empty() {
            return Err(format!(
                "the reference game itself gets a finding:\n\n{}",
                verdict.to_string().trim_end()
            ));
        }
        Ok((files, verdict))
    };
    let (files, verdict) = game(Schedule::Seeded(SEED))?;
    (0..THREADED_GAMES).try_for_each(|_| game(Schedule::Threads).map(drop))?;

    let mut text = format!("deck: {}\nschedule: {SEED}\n{}", Cards(deck.cards()), verdict);
    for (name, lines) in files {
        text += &format!("\n[{name}]\n{lines}");
    }
    Ok(text)
}

/// The feedback on the first game of this deck in which `check` catches `fault`.
fn expose(ring: &Ring, fixture: &Fixture, fault: Fault, check: Check) -> Option<String> {
    (0..CHANCES).find_map(|seed| {
        let game = generator::game(ring, &fixture.deck, Some(fault), seed)?;
        let verdict = judge(ring, &game.files, &fixture.deck, game.completeness);
        let caught = verdict.findings.iter().any(|finding| finding.check == check);
        caught.then(|| format!("deck: {}\n\n{}", fixture.name, verdict))
    })
}

fn judge(ring: &Ring, files: &Files, deck: &Deck, completeness: Completeness) -> Verdict {
    ring.judge(&Transcript::from_files(files, &ring.layout), deck, completeness)
}
