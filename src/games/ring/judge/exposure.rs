//! Which checks one game could have failed, and which a fault kept it from showing.

use super::checks::readability::Missing;
use super::play::Play;
use super::table::{Completeness, Start, Table};
use crate::finding::{Check, Doubt, Finding, Outcome, Outcomes};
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

pub struct Exposure<'a> {
    pub table: &'a Table<'a>,
    pub play: &'a Play,
    pub missing: &'a Missing,
}

impl Exposure<'_> {
    /// Whether a fault of play ended the game with no winner and no pile listed.
    pub fn stops_dead(&self) -> bool {
        self.has_no_ending() && self.play.errors() > 0 && !self.lacks_only_its_ending()
    }

    /// Whether the game was played to a winning hand, and its files say no more.
    pub fn lacks_only_its_ending(&self) -> bool {
        let mut errors = self.play.findings.iter().filter(|it| it.is_error());
        self.has_no_ending()
            && self.play.played.iter().any(|it| it.held_win)
            && !errors.any(|it| matches!(it.check, Check::MissedWin | Check::Turn))
    }

    fn has_no_ending(&self) -> bool {
        !self.play.decided
            && self.missing.players.is_empty()
            && self.missing.piles.len() == self.table.size()
    }

    /// What the game shows of the checks that its `findings` leave. The first reason for each stands.
    pub fn outcomes(&self, layout: &Layout, start: Start<'_>, findings: &[Finding]) -> Outcomes {
        let Self { table, play, missing } = self;
        let is_finished = table.completeness == Completeness::Finished;
        let fails = |check| findings.iter().any(|it| it.is_error() && it.check == check);
        let (mut unmade, no_ending) = (Outcomes::default(), "the game has no ending");
        if let Some(fault) = play.findings.iter().find(|it| it.is_error() && self.stops_dead()) {
            unmade = unmade.with([Check::Files], &Outcome::blocked(fault.check, no_ending));
        }
        // In a game that was cut off, whatever is missing is missing for that reason.
        let mut block = |holds: bool, checks: &[Check], by: Check, why: &str| {
            let by = if is_finished || by == Check::Deal { by } else { Check::Finishes };
            if holds {
                unmade =
                    std::mem::take(&mut unmade).with(checks.to_vec(), &Outcome::blocked(by, why));
            }
        };
        let turns = play.played.iter().map(|played| played.turns).max().unwrap_or(0);
        let (is_idle, all, of_play) = (turns == 0, checks(start), play_checks(start));
        let wrote_nothing = missing.players.len() == table.size();
        let lacks_a_player = is_finished && !missing.players.is_empty();
        block(wrote_nothing, &all, Check::Files, "no player wrote anything");
        block(lacks_a_player, &of_play, Check::Files, "a player's record is missing");
        block(is_idle && !play.decided, &of_play, Check::OneWinner, "no turn was played");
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
        let unlisted = of_piles.iter().copied().filter(|_| !missing.piles.is_empty());
        let is_exposed = |check: &Check| match check {
            Check::FinalPile => layout.lines.contains_key(&Line::Pile),
            Check::MissedWin => play.decided || play.played.iter().any(|it| it.held_win),
            Check::Hoarding if !play.decided => turns > table.rules.hoarding_turns,
            check => turns > 0 || !OF_TURNS.contains(check),
        };
        unmade
            .with(unlisted, &Outcome::unknown(Doubt::Slight, why))
            .passing(all.into_iter().filter(is_exposed))
    }
}

/// A program that makes its own deck cannot deal it wrongly.
fn checks(start: Start<'_>) -> Vec<Check> {
    super::checks().into_iter().filter(|&it| it != Check::Deal || start.deck().is_some()).collect()
}

pub fn play_checks(start: Start<'_>) -> Vec<Check> {
    checks(start).into_iter().filter(|it| !matches!(it, Check::Files | Check::Format)).collect()
}
