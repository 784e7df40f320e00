//! A short game, read in the light of the same program's other games.
//!
//! A program deals and seats its players in the same way every time. A long game shows how, and the
//! judge then follows the play on that set-up. In a game of a few turns, a wrong set-up looks just
//! like a wrong draw, and among hundreds of schedules some game is that short.

use crate::finding::Check;
use crate::result::Run;

/// How many games must show a set-up for each one that is put down to it. A real fault in drawing
/// shows in most games, so it is never outnumbered like this.
const ODDS: usize = 4;

/// The checks whose findings are only as good as the set-up that the judge took.
const RESTING_ON_THE_SET_UP: [Check; 8] = [
    Check::DrawOrder,
    Check::Hand,
    Check::Causality,
    Check::Strategy,
    Check::MissedWin,
    Check::FalseWin,
    Check::Hoarding,
    Check::FinalPile,
];

/// Leaves out the play of each game whose wrong draw the program's known set-up accounts for.
pub fn excuse(runs: &mut [Run]) {
    let counted = || runs.iter().filter(|run| run.counts);
    let doubtful = counted().filter(|run| is_doubtful(run)).count();
    let telling = counted().filter(|run| !is_doubtful(run) && shows_a_set_up(run)).count();
    if telling < ODDS * doubtful.max(1) {
        return;
    }
    for run in runs.iter_mut().filter(|run| is_doubtful(run)) {
        run.verdict.findings.retain(|finding| !RESTING_ON_THE_SET_UP.contains(&finding.check));
        run.verdict.checked.retain(|check| !RESTING_ON_THE_SET_UP.contains(check));
        run.picture = None;
    }
}

fn is_doubtful(run: &Run) -> bool {
    run.verdict.findings.iter().any(|finding| finding.may_be_the_set_up)
}

fn shows_a_set_up(run: &Run) -> bool {
    run.verdict.findings.iter().any(|finding| matches!(finding.check, Check::Deal | Check::Ring))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::{Finding, Verdict};

    fn runs(count: usize, finding: &Finding) -> Vec<Run> {
        let mut verdict = Verdict::default();
        verdict.record(finding.check, [finding.clone()]);
        vec![Run::new("deck", None, verdict); count]
    }

    /// How many runs still fail `draw-order`, of so many that misdeal and so many that misdraw.
    fn misdraws(misdeals: Vec<Run>, count: usize, may_be_the_set_up: bool) -> usize {
        let misdraw = Finding { may_be_the_set_up, ..Finding::error(Check::DrawOrder, "") };
        let mut all = [misdeals, runs(count, &misdraw)].concat();
        excuse(&mut all);
        all.iter().flat_map(|run| &run.verdict.findings).filter(|it| **it == misdraw).count()
    }

    #[test]
    fn only_a_rare_wrong_draw_of_a_dealt_card_is_put_down_to_the_deal() {
        let misdeals = |count| runs(count, &Finding::error(Check::Deal, ""));
        assert_eq!(misdraws(misdeals(12), 1, true), 0);
        assert_eq!(misdraws(misdeals(12), 1, false), 1, "the card was not a dealt one");
        assert_eq!(misdraws(misdeals(7), 6, true), 6, "it is no rarity");
        assert_eq!(misdraws(misdeals(0), 1, true), 1);
        let native = misdeals(12).into_iter().map(|run| Run { counts: false, ..run });
        assert_eq!(misdraws(native.collect(), 1, true), 1, "marks would rest on luck");
    }
}
