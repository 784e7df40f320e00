//! Many games at once: the same totals on any number of cores, in constant memory.

use std::ops::Add;

use derive_more::{Add, Display};
use rayon::prelude::*;

use super::redeals::Redeals;
use super::solver::solve;
use super::style::Style;
use super::table::Table;

/// `count` consecutive seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeds {
    pub first: i64,
    pub count: u64,
}

impl Seeds {
    /// Adds up `game` over the seeds on rayon's current pool, in batches of `batch` games, and
    /// tells `progress` the size of each batch that is done.
    fn sum(
        self,
        batch: u64,
        game: impl Fn(i64) -> Tally + Sync,
        progress: impl Fn(u64) + Sync,
    ) -> Tally {
        let batches = (0..self.count.div_ceil(batch)).into_par_iter().map(|number| {
            let start = number * batch;
            let size = batch.min(self.count - start);
            let seeds =
                (start..start + size).map(|offset| self.first.wrapping_add_unsigned(offset));
            let tally = seeds.map(&game).fold(Tally::default(), Tally::add);
            progress(size);
            tally
        });
        batches.reduce(Tally::default, Tally::add)
    }

    /// Plays each seed's deal in one style.
    pub fn play(self, style: Style, redeals: Redeals, progress: impl Fn(u64) + Sync) -> Tally {
        let game = |seed| {
            let mut table = Table::deal(seed, redeals);
            let mut moves = 0;
            style.play(&mut table, |_| moves += 1);
            Tally::of(&table, moves)
        };
        self.sum(4096, game, progress)
    }

    /// Solves each seed's deal. One that cannot be won counts as lost without a move.
    pub fn solve(self, redeals: Redeals, progress: impl Fn(u64) + Sync) -> Tally {
        let game = |seed| {
            let mut table = Table::deal(seed, redeals);
            let moves = solve(&table).unwrap_or_default();
            moves.iter().for_each(|&step| table.make(step));
            Tally::of(&table, moves.len() as u64)
        };
        self.sum(1, game, progress)
    }
}

/// Totals over some games. They display as the assignment's line of output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, Display)]
#[display("Won:  {won} lost: {lost}")]
pub struct Tally {
    pub won: u64,
    pub lost: u64,
    pub moves: u64,
    /// Cards on the foundations at the end.
    pub cards: u64,
}

impl Tally {
    fn of(end: &Table, moves: u64) -> Self {
        let won = u64::from(end.is_won());
        Self { won, lost: 1 - won, moves, cards: end.cards_home() as u64 }
    }

    pub fn games(self) -> u64 {
        self.won + self.lost
    }

    /// The share of games won, if any were played.
    pub fn share(self) -> Option<f64> {
        (self.games() > 0).then(|| self.won as f64 / self.games() as f64)
    }

    /// Wilson's 95% confidence interval for the share of all deals that would be won. Unlike the
    /// normal approximation it stays honest for a few games, and when all or none were won.
    pub fn interval(self) -> Option<[f64; 2]> {
        const Z: f64 = 1.959_963_984_540_054;
        let (share, games) = (self.share()?, self.games() as f64);
        let pull = Z * Z / games;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let reach = Z * ((share * (1.0 - share) + pull / 4.0) / games).sqrt() / (1.0 + pull);
        Some([(centre - reach).clamp(0.0, share), (centre + reach).clamp(share, 1.0)])
    }
}
