//! The search for the kindest reading of files that hold more than the game.

use crate::games::ring::transcript::{Chatter, Doubts};

/// Each reading takes a pass over the files, so only this many wordings are tried one by one.
const MAX_TRIED: usize = 12;

/// The reading to which `judge` gives the lowest cost, if any costs less than `as_read`.
///
/// Two debug lines may each spoil the same check, and then ignoring just one gains nothing. So the
/// search first ignores every wording that the game can spare, and then reconsiders each in turn.
pub fn kindest<Cost: Ord, Reading>(
    doubts: &Doubts<'_>,
    numbers_above: Option<u64>,
    as_read: Cost,
    judge: impl Fn(&Chatter) -> Option<(Cost, Reading)>,
) -> Option<Reading> {
    let suspects = doubts.suspects();
    let (mut best, mut lowest, mut kindest) = (Chatter::default(), as_read, None);
    let mut consider = |chatter: Chatter, best: &mut Chatter| {
        let mut wordings = chatter.wordings.iter();
        if chatter != *best
            && wordings.all(|wording| doubts.can_spare(wording, &chatter.wordings))
            && let Some((cost, reading)) = judge(&chatter).filter(|(cost, _)| *cost < lowest)
        {
            (*best, lowest, kindest) = (chatter, cost, Some(reading));
        }
    };

    let mut all = Chatter { numbers_above, ..Chatter::default() };
    consider(all.clone(), &mut best);
    for wording in &suspects {
        if doubts.can_spare(wording, &all.wordings) {
            all.wordings.insert(wording.clone());
        }
    }
    if !all.wordings.is_empty() {
        consider(Chatter { numbers_above: None, ..all.clone() }, &mut best);
        if numbers_above.is_some() {
            consider(all, &mut best);
        }
    }
    for wording in suspects.iter().take(MAX_TRIED).filter(|_| suspects.len() > 1) {
        let mut other = best.clone();
        if !other.wordings.remove(wording) {
            other.wordings.insert(wording.clone());
        }
        consider(other, &mut best);
    }
    kindest
}
