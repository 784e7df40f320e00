//! Eagle's Wing's snapshots: each style's results on the assignment's seeds, and the solver's.

use crate::games::FixtureRun;
use crate::games::wing::Wing;
use crate::games::wing::engine::{Seeds, Style, Tally};

/// The deals whose results are listed one by one.
const LISTED: u64 = 12;

pub fn play_all(wing: &Wing) -> FixtureRun {
    let Wing { games, seed, redeals, .. } = *wing;
    let singles = || (seed..).take(LISTED as usize).map(|first| Seeds { first, count: 1 });

    let mut played = FixtureRun::default();
    let winnable: Vec<i64> =
        singles().filter(|one| one.solve(redeals, |_| {}).won == 1).map(|one| one.first).collect();
    let listed = winnable.iter().map(|seed| format!(" {seed}")).collect::<String>();
    played.record(
        "solver".to_owned(),
        &format!("{LISTED} deals from seed {seed}, redeals: {redeals}\nwinnable:{listed}"),
    );

    for style in Style::ALL {
        let tally = Seeds { first: seed, count: games }.play(style, redeals, |_| {});
        let mut text = format!("{games} games from seed {seed}, redeals: {redeals}\n{tally}\n");
        text += &format!("{} moves, {} cards home\n\n", tally.moves, tally.cards);
        for one in singles() {
            let Tally { won, moves, cards, .. } = one.play(style, redeals, |_| {});
            let (seed, result) = (one.first, if won == 1 { "won" } else { "lost" });
            if won == 1 && !winnable.contains(&seed) {
                played
                    .faults
                    .push(format!("`{style}` wins seed {seed}, which the solver calls lost"));
            }
            text += &format!("seed {seed}: {result} in {moves} moves, {cards} cards home\n");
        }
        played.record(format!("style-{style}"), &text);
    }
    played.summary = format!("{games} games played in each style, {LISTED} deals solved");
    played
}
