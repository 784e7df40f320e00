//! Games of our own making, each either legal or with one planted fault.
//!
//! They test the judge, fill the demo's class, and pin the feedback for each fault. The reference
//! game makes one legal choice at each point; these players make any, at random, on one thread.

#[cfg(test)]
mod chatter_tests;
mod class;
mod simulation;
#[cfg(test)]
mod tests;

use derive_more::Display;

pub use class::class;

use crate::finding::Check;
use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
use crate::games::ring::rules::Deck;
use crate::games::ring::transcript::Files;

/// A mistake that students make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[display(rename_all = "kebab-case")]
pub enum Fault {
    MissingFile,
    Reworded,
    CardsAsObjects,
    Shuffled,
    DealtInBlocks,
    RingShifted,
    StopsMidTurn,
    PileAsStack,
    SkipsTopCard,
    MisprintedHand,
    DiscardsPreferred,
    Hoards,
    PlaysOnAfterWin,
    ClaimsTooSoon,
    TwoWinners,
    NamesWrongWinner,
    PileWrittenEarly,
    DrawsFromEmptyPile,
    NewsTooSoon,
}

impl Fault {
    /// Every fault, and the one check that should name it.
    pub const ALL: [(Self, Check); 19] = [
        (Self::MissingFile, Check::Files),
        (Self::Reworded, Check::Format),
        (Self::CardsAsObjects, Check::Format),
        (Self::Shuffled, Check::Deal),
        (Self::DealtInBlocks, Check::Deal),
        (Self::RingShifted, Check::Ring),
        (Self::StopsMidTurn, Check::Turn),
        (Self::PileAsStack, Check::DrawOrder),
        (Self::SkipsTopCard, Check::DrawOrder),
        (Self::MisprintedHand, Check::Hand),
        (Self::DiscardsPreferred, Check::Strategy),
        (Self::Hoards, Check::Hoarding),
        (Self::PlaysOnAfterWin, Check::MissedWin),
        (Self::ClaimsTooSoon, Check::FalseWin),
        (Self::TwoWinners, Check::OneWinner),
        (Self::NamesWrongWinner, Check::OneWinner),
        (Self::PileWrittenEarly, Check::FinalPile),
        (Self::DrawsFromEmptyPile, Check::Causality),
        (Self::NewsTooSoon, Check::Causality),
    ];
}

/// One game's files.
#[derive(Clone, Debug)]
pub struct GeneratedGame {
    pub files: Files,
    /// `Endless` for a game that was stopped because nobody had won.
    pub completeness: Completeness,
}

/// Plays `deck` with random legal discards in a random order, which `seed` fixes.
///
/// With a `fault`, it is `None` unless that fault shows, and nothing else does: a hoarder is not
/// found out in a short game, nor can a ring of one be shifted.
pub fn game(ring: &Ring, deck: &Deck, fault: Option<Fault>, seed: u64) -> Option<GeneratedGame> {
    simulation::Simulation::new(ring, deck, fault, seed).run()
}
