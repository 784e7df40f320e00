//! The demo's class: a few students' output files, each named for what its program does.

use super::{Fault, game};
use crate::games::ring::judge::Completeness;
use crate::games::ring::transcript::Files;
use crate::games::ring::{Fixture, Ring};

/// Each student, and the faults that take turns over the decks.
const STUDENTS: [(&str, &[Fault]); 10] = [
    ("correct", &[]),
    ("correct-in-own-words", &[Fault::Reworded]),
    ("hoards-a-card", &[Fault::Hoards]),
    ("pile-is-a-stack", &[Fault::PileAsStack]),
    ("prints-objects", &[Fault::CardsAsObjects]),
    ("racy-ending", &[Fault::StopsMidTurn, Fault::PileWrittenEarly, Fault::NamesWrongWinner]),
    ("ring-shifted", &[Fault::RingShifted]),
    ("shuffles-the-deck", &[Fault::Shuffled]),
    ("two-winners", &[Fault::TwoWinners]),
    ("writes-piles-early", &[Fault::PileWrittenEarly]),
];

/// A fault that shows in none of this many games of a deck is taken not to show on that deck.
const TRIES: u64 = 6;

/// Every file of the class, under `student/deck/`.
pub fn class(ring: &Ring) -> Files {
    let mut files = Files::new();
    for (first_seed, (student, faults)) in (0..).step_by(100).zip(STUDENTS) {
        for (index, Fixture { name, deck, .. }) in ring.decks_for_files().enumerate() {
            let play = |fault: Option<Fault>| {
                (first_seed..first_seed + TRIES)
                    .filter_map(move |seed| game(ring, deck, fault, seed))
            };
            let faulty =
                faults.iter().cycle().nth(index).and_then(|&fault| play(Some(fault)).next());
            let generated =
                faulty.or_else(|| play(None).find(|it| it.completeness == Completeness::Finished));
            let written = generated.into_iter().flat_map(|generated| generated.files);
            files.extend(written.map(|(file, text)| (format!("{student}/{name}/{file}"), text)));
        }
    }
    files
}
