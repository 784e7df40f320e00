//! `cardring wing show`.

use std::io::Write;

use super::{clock_seed, draw};
use crate::cli::Exit;
use crate::games::wing::engine::{self, Redeals, Style, Table};

/// Show one game, move by move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring wing show -s 2 -p biased | less -R")]
pub struct Show {
    /// The deal's seed [default: the clock]
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<i64>,
    /// `random`, `biased` or `strongBiased`
    #[arg(short = 'p', long, default_value_t)]
    style: Style,
    /// Show how the solver wins the deal, in place of how a style plays it
    #[arg(long, conflicts_with = "style")]
    solved: bool,
    /// How often the waste may be turned over: a number, or `unlimited`
    #[arg(long, value_name = "N", default_value_t)]
    redeals: Redeals,
}

impl Show {
    pub(in crate::cli) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let seed = self.seed.unwrap_or_else(clock_seed);
        let mut table = Table::deal(seed, self.redeals);
        let mut moves = Vec::new();
        if self.solved {
            writeln!(out, "Seed {seed}, solved\n")?;
            moves.extend(engine::solve(&table).into_iter().flatten());
        } else {
            writeln!(out, "Seed {seed}, played {}\n", self.style)?;
            self.style.play(&mut table.clone(), |step| moves.push(step));
        }
        draw::table(out, &table, None)?;
        for (number, &step) in (1..).zip(&moves) {
            writeln!(out, "{number}. {}", draw::describe(&table, step))?;
            table.make(step);
            // A deal changes one card, which its own line names.
            if step != engine::Move::DEAL {
                writeln!(out)?;
                draw::table(out, &table, Some(step.to))?;
            }
        }
        let (moves, home) = (moves.len(), table.cards_home());
        match (table.is_won(), self.solved) {
            (true, _) => writeln!(out, "Won in {moves} moves.")?,
            (false, true) => writeln!(out, "No play wins this deal.")?,
            (false, false) => writeln!(
                out,
                "Lost after {moves} moves, with {home} of 52 cards on the foundations."
            )?,
        }
        Ok(Exit::Clean)
    }
}
