//! `cardring wing solve`.

use std::io::Write;

use super::{Batch, clock_seed, draw};
use crate::cli::Exit;
use crate::games::wing::engine::{self, Move, Seeds, Table};

/// Find a win with every card known, or count how many deals can be won
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cardring wing solve -s 1\n  cardring wing solve -s 1 1000")]
pub struct Solve {
    /// The first deal's seed [default: the clock]
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<i64>,
    /// How many deals to try. Without it, one deal is solved and its moves are listed
    count: Option<u64>,
    #[command(flatten)]
    batch: Batch,
}

impl Solve {
    pub(in crate::cli) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let first = self.seed.unwrap_or_else(clock_seed);
        match self.count {
            Some(count) => self.count_wins(out, Seeds { first, count })?,
            None => self.list_moves(out, first)?,
        }
        Ok(Exit::Clean)
    }

    fn count_wins(&self, out: &mut impl Write, seeds: Seeds) -> anyhow::Result<()> {
        let tally =
            self.batch.run(seeds, 100, |progress| seeds.solve(self.batch.redeals, progress))?;
        if self.batch.json {
            return Ok(writeln!(out, "{}", self.batch.document(seeds, tally))?);
        }
        write!(out, "Winnable: {} of {}", tally.won, seeds.count)?;
        if let Some((share, [low, high])) = tally.share().zip(tally.interval()) {
            let [share, low, high] = [share, low, high].map(|part| part * 100.0);
            write!(
                out,
                " ({share:.1}%, and of all deals {low:.1}% to {high:.1}% with 95% confidence)"
            )?;
        }
        Ok(writeln!(out)?)
    }

    fn list_moves(&self, out: &mut impl Write, seed: i64) -> std::io::Result<()> {
        let mut table = Table::deal(seed, self.batch.redeals);
        let moves = engine::solve(&table);
        if self.batch.json {
            let document = serde_json::json!({
                "schema": 1,
                "seed": seed,
                "redeals": self.batch.redeals,
                "winnable": moves.is_some(),
                "moves": moves,
            });
            return writeln!(out, "{document}");
        }
        let Some(moves) = moves else {
            return writeln!(out, "Seed {seed} cannot be won.");
        };
        writeln!(out, "Seed {seed} can be won, in these {} moves:", moves.len())?;
        (1..).zip(moves).try_for_each(|(number, step): (usize, Move)| {
            let words = draw::describe(&table, step);
            table.make(step);
            writeln!(out, "{number:>4}. {words}")
        })
    }
}
