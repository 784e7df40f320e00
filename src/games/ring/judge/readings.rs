//! The search for the kindest reading of files that hold more than the game.
//!
//! Lines with the same words come from one statement in the program, so they are all part of the
//! game or all *chatter*: debug output that only looks like it. A wording can be chatter only if the
//! game is as fully told without it.

use super::Reading;
use super::table::Completeness;
use crate::games::ring::transcript::{
    Ignored, Layout, Line, MoveKind, PlayerHistory, Suspect, Wording,
};

/// Each reading takes a pass over the files, so only this many suspects are tried one by one.
const MAX_TRIED: usize = 12;

/// The least harsh of the readings that `read` gives, if any is less harsh than the `first`. Of two
/// that are alike, it is the one that ignores less.
///
/// Two debug lines may each spoil the same check, and then ignoring just one gains nothing. So the
/// search first ignores all that the game can spare, and then reconsiders each suspect in turn.
pub fn kindest<'a>(
    first: &Reading<'_>,
    layout: &Layout,
    largest_card: u64,
    read: impl Fn(&Ignored) -> Option<Reading<'a>>,
) -> Option<Reading<'a>> {
    let files = || first.transcript.histories.values();
    let mut suspects = Ignored::new();
    for PlayerHistory { facts, late_move, .. } in files() {
        suspects.extend(late_move.map(|_| Suspect::LateTurn));
        suspects.extend(facts.vague_move.map(|(half, _)| Suspect::Vague(half)));
        let is_stamped = facts.largest_last_number > largest_card;
        suspects.extend(is_stamped.then_some(Suspect::NumberAbove(largest_card)));
        suspects.extend(facts.wordings.iter().filter_map(|it| it.1.clone().map(Suspect::Wording)));
    }
    let can_spare = |ignored: &Ignored| {
        ignored.iter().all(|suspect| match suspect {
            Suspect::Wording(it) => files().any(|file| is_spare(first, layout, file, it, ignored)),
            _ => true,
        })
    };
    let toggled = |ignored: &Ignored, suspect: &Suspect| {
        Some(ignored ^ &Ignored::from([suspect.clone()])).filter(can_spare)
    };
    suspects.retain(|it| toggled(&Ignored::new(), it).is_some());
    // Of the wordings, those least like the assignment's come first.
    let all =
        suspects.iter().rev().fold(Ignored::new(), |all, it| toggled(&all, it).unwrap_or(all));
    let (mut best, mut lowest, mut kindest) = (Ignored::new(), first.harshness(), None);
    let one_by_one = suspects.iter().rev().take(MAX_TRIED).filter(|_| suspects.len() > 1);
    for suspect in (!all.is_empty()).then_some(None).into_iter().chain(one_by_one.map(Some)) {
        if let Some(ignored) = suspect.map_or(Some(all.clone()), |it| toggled(&best, it))
            && let Some(reading) = read(&ignored)
            && (&reading.harshness(), ignored.len()) < (&lowest, best.len())
        {
            (best, lowest, kindest) = (ignored, reading.harshness(), Some(reading));
        }
    }
    kindest
}

/// Whether `file` has `wording`, and no check needs what it says there, or another line says that.
fn is_spare(
    game: &Reading<'_>,
    layout: &Layout,
    file: &PlayerHistory,
    wording: &Wording,
    ignored: &Ignored,
) -> bool {
    let (is_odd, is_finished) =
        (wording.unknown_words > 0, game.completeness == Completeness::Finished);
    let all = || game.transcript.histories.values().flat_map(|it| &it.facts.wordings);
    // One last turn may be logged after the closing lines, but no more.
    let later_draws = file
        .mentions
        .first()
        .map_or(0, |it| file.log.count(MoveKind::Draw).saturating_sub(it.draws));
    let is_needed = |kind: Line| match kind {
        Line::Exits | Line::Lost => false,
        // The closing lines will show whether such moves were made.
        Line::Draw | Line::Discard => !(is_odd && is_finished),
        Line::Hand => game.play.played.iter().any(|it| it.turns > 0),
        _ if is_odd && !layout.lines.contains_key(&kind) => false,
        Line::Informed if game.play.played.len() == 1 => false,
        Line::Wins | Line::Won | Line::Informed if later_draws > usize::from(!is_odd) => false,
        _ => is_finished || !is_odd,
    };
    let is_told = |kind: Line| {
        let tells = |(told, other): &(Line, Option<Wording>)| {
            *told == kind && other.clone().is_none_or(|it| !ignored.contains(&Suspect::Wording(it)))
        };
        // A player may have made no turn and only one wins, but each has a first and a last hand.
        match kind {
            Line::InitialHand | Line::LoserHand => file.facts.wordings.iter().any(tells),
            _ => all().any(tells),
        }
    };
    let mut kinds =
        file.facts.wordings.iter().filter(|it| it.1.as_ref() == Some(wording)).peekable();
    kinds.peek().is_some() && kinds.all(|&(kind, _)| !is_needed(kind) || is_told(kind))
}
