//! Which checks one game could have failed, and which a fault kept it from showing.

use super::checks::readability::Missing;
use super::play::Play;
use super::table::{Completeness, Table};
use crate::finding::{Check, Doubt, Finding, Outcome};
use crate::games::ring::transcript::{Layout, Line};

/// The checks that only a turn can fail.
pub const OF_TURNS: [Check; 6] = [
    Check::Ring,
    Check::Turn,
    Check::DrawOrder,
    Check::Strategy,
    Check::Hoarding,
    Check::Causality,
];
const OF_HANDS: [Check; 5] =
    [Check::Hand, Check::Strategy, Check::Hoarding, Check::MissedWin, Check::FalseWin];

pub struct Coverage<'a> {
    pub table: &'a Table<'a>,
    pub play: &'a Play,
    pub missing: &'a Missing,
}

impl Coverage<'_> {
    fn most_turns(&self) -> usize {
        self.play.played.iter().map(|played| played.turns).max().unwrap_or(0)
    }

    /// Whether a fault of play ended the game with no winner and no pile listed.
    pub fn stops_dead(&self) -> bool {
        !self.play.decided
            && self.play.errors() > 0
            && self.missing.players.is_empty()
            && self.missing.piles.len() == self.table.size()
    }

    pub fn exposed(&self, layout: &Layout) -> Vec<Check> {
        let (turns, is_decided) = (self.most_turns(), self.play.decided);
        let is_exposed = |check: &Check| match check {
            Check::FinalPile => layout.lines.contains_key(&Line::Pile),
            Check::MissedWin => is_decided || self.play.played.iter().any(|it| it.held_win),
            Check::Hoarding if !is_decided => turns > self.table.rules.hoarding_turns,
            check => turns > 0 || !OF_TURNS.contains(check),
        };
        super::checks().into_iter().filter(is_exposed).collect()
    }

    /// The checks that could not be made, given these `findings`. The first reason for each stands.
    pub fn unmade(&self, findings: &[Finding]) -> Vec<(Vec<Check>, Outcome)> {
        let Self { table, play, missing } = self;
        let is_finished = table.completeness == Completeness::Finished;
        let fails = |check| findings.iter().any(|it| it.is_error() && it.check == check);
        let (mut unmade, no_ending) = (Vec::new(), "the game has no ending");
        if let Some(fault) = play.findings.iter().find(|it| it.is_error() && self.stops_dead()) {
            unmade.push((vec![Check::Files], Outcome::blocked(fault.check, no_ending)));
        }
        // In a game that was cut off, whatever is missing is missing for that reason.
        let mut block = |holds: bool, checks: &[Check], by: Check, why: &str| {
            let by = if is_finished || by == Check::Deal { by } else { Check::Finishes };
            unmade.extend(holds.then(|| (checks.to_vec(), Outcome::blocked(by, why))));
        };
        let is_idle = self.most_turns() == 0;
        let wrote_nothing = missing.players.len() == table.size();
        let lacks_a_player = is_finished && !missing.players.is_empty();
        block(wrote_nothing, &super::checks(), Check::Files, "no player wrote anything");
        block(lacks_a_player, &play_checks(), Check::Files, "a player's record is missing");
        block(is_idle && !play.decided, &play_checks(), Check::OneWinner, "no turn was played");
        block(is_idle && fails(Check::FalseWin), &OF_TURNS, Check::FalseWin, "no turn was played");
        let lacks_a_hand = play.setup.hands.iter().any(Option::is_none);
        block(lacks_a_hand, &OF_HANDS, Check::Deal, "the hands that were dealt cannot be told");
        block(!play.decided, &[Check::FalseWin, Check::OneWinner], Check::OneWinner, no_ending);
        let is_cut_off = !is_finished && !table.players.iter().all(|player| player.complete);
        let of_the_end = [Check::Files, Check::OneWinner, Check::FinalPile];
        block(is_cut_off, &of_the_end, Check::Finishes, "the game was cut off");

        let why = "a pile's final contents are missing";
        let of_piles = [Check::FinalPile, Check::Files];
        let is_unread = findings.iter().any(|it| it.is_error() && it.review);
        let of_piles = &of_piles[..if is_finished { 1 } else { 2 }];
        block(!missing.piles.is_empty() && !is_unread, of_piles, Check::Files, why);
        let unknown = (of_piles.to_vec(), Outcome::unknown(Doubt::Slight, why));
        unmade.extend((!missing.piles.is_empty()).then_some(unknown));
        unmade
    }
}

pub fn play_checks() -> Vec<Check> {
    super::checks().into_iter().filter(|it| !matches!(it, Check::Files | Check::Format)).collect()
}
