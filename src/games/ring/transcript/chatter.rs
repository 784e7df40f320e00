//! The lines that may be no part of the game, although the grammar can read them.
//!
//! `player 2 has drawn 5 cards` reads as a draw. No list of words can tell every such line from a
//! real one, but the rest of the files can: a program that already logs its draws in other words
//! has no need of this line. So the judge may have a game read again without it.

use std::collections::{BTreeMap, BTreeSet};

use super::clause::Wording;
use super::layout::Line;

/// What one reading of the files passes over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chatter {
    pub wordings: BTreeSet<Wording>,
    /// A larger number at the end of a line is no card, but a clock or a counter.
    pub numbers_above: Option<u64>,
}

/// How one file words each kind of line. `None` stands for the assignment's own words.
#[derive(Clone, Debug, Default)]
pub struct Wordings {
    counts: BTreeMap<(Option<Wording>, Line), usize>,
    /// The wordings that are doubtful in themselves, such as a claim after which the game goes on.
    unlikely: BTreeSet<Wording>,
    /// How many cards follow each heading that may or may not mean a hand.
    hand_sizes: BTreeMap<Wording, usize>,
}

impl Wordings {
    /// A file of garbage has endlessly many wordings, and must not fill memory.
    const MAX_KEPT: usize = 64;

    pub(super) fn note(&mut self, wording: Option<&Wording>, kind: Line) {
        let key = (wording.cloned(), kind);
        if self.counts.len() < Self::MAX_KEPT || self.counts.contains_key(&key) {
            *self.counts.entry(key).or_default() += 1;
        }
    }

    pub(super) fn doubt(&mut self, wording: &Wording) {
        if self.unlikely.len() < Self::MAX_KEPT {
            self.unlikely.insert(wording.clone());
        }
    }

    pub(super) fn note_hand(&mut self, wording: &Wording, cards: usize) {
        if self.hand_sizes.len() < Self::MAX_KEPT {
            self.hand_sizes.insert(wording.clone(), cards);
        }
    }

    /// Doubts each move that has words which we do not know.
    pub(super) fn doubt_odd_moves(&mut self) {
        let moves = self.counts.keys().filter(|(_, it)| matches!(it, Line::Draw | Line::Discard));
        let wordings = moves.filter_map(|(wording, _)| wording.clone());
        self.unlikely.extend(wordings.filter(|wording| wording.unknown_words > 0));
    }

    /// The kind of line that `wording` mostly gives here.
    fn kind_of(&self, wording: &Wording) -> Option<Line> {
        let its_own = self.counts.iter().filter(|((own, _), _)| own.as_ref() == Some(wording));
        its_own.max_by_key(|&(_, count)| count).map(|(&(_, kind), _)| kind)
    }

    fn of_kind(&self, kind: Line) -> impl Iterator<Item = Option<&Wording>> {
        let all = self.counts.keys().filter(move |(_, other)| *other == kind);
        all.map(|(wording, _)| wording.as_ref())
    }
}

/// The wordings of a whole game.
pub struct Doubts<'a> {
    pub(super) files: Vec<&'a Wordings>,
    pub(super) hand_size: usize,
}

impl Doubts<'_> {
    /// The wordings that the game could do without, the least like the assignment's first.
    pub fn suspects(&self) -> Vec<Wording> {
        let all = self.files.iter().flat_map(|file| file.counts.keys());
        let all: BTreeSet<&Wording> = all.filter_map(|(wording, _)| wording.as_ref()).collect();
        let is_spare = |wording: &&Wording| self.can_spare(wording, &BTreeSet::new());
        all.into_iter().rev().filter(is_spare).cloned().collect()
    }

    fn count(&self, wording: &Wording) -> usize {
        let all = self.files.iter().flat_map(|file| &file.counts);
        all.filter(|((own, _), _)| own.as_ref() == Some(wording)).map(|(_, count)| count).sum()
    }

    /// Whether a likelier line, which is not `passed_over`, says whatever `wording` does. Otherwise
    /// to pass over it would leave something unchecked.
    pub fn can_spare(&self, wording: &Wording, passed_over: &BTreeSet<Wording>) -> bool {
        let is_likelier = |other: &Wording| {
            other.unknown_words < wording.unknown_words || self.count(other) >= self.count(wording)
        };
        let is_rival = |other: Option<&Wording>| {
            other.is_none_or(|it| it != wording && !passed_over.contains(it) && is_likelier(it))
        };
        self.files.iter().any(|file| match file.kind_of(wording) {
            None => false,
            Some(_) if file.unlikely.contains(wording) => true,
            Some(_) if file.hand_sizes.get(wording).is_some_and(|&n| n != self.hand_size) => true,
            // A player may have made no turn, and only one wins.
            Some(kind @ (Line::Draw | Line::Discard | Line::Hand | Line::Wins)) => {
                self.files.iter().flat_map(|file| file.of_kind(kind)).any(is_rival)
            }
            Some(kind) => file.of_kind(kind).any(is_rival),
        })
    }
}
