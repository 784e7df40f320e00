//! `cardring wing`.

mod draw;
mod play;
mod show;
mod solve;

use std::num::NonZeroUsize;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::games::wing::engine::{Redeals, Seeds, Tally};

/// Play, watch and solve Eagle's Wing solitaire
#[derive(clap::Subcommand)]
pub enum WingCommand {
    Play(play::Play),
    Show(show::Show),
    Solve(solve::Solve),
}

/// The options of a run through many seeds.
#[derive(clap::Args)]
struct Batch {
    /// How often the waste may be turned over: a number, or `unlimited`
    #[arg(long, value_name = "N", default_value_t)]
    redeals: Redeals,
    /// How many cores to use, which never changes the result [default: all]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print JSON, with a 95% confidence interval for the share won
    #[arg(long)]
    json: bool,
}

impl Batch {
    /// Runs `games` on the chosen cores, with a progress bar if there are at least `long` seeds.
    fn run(
        &self,
        seeds: Seeds,
        long: u64,
        games: impl FnOnce(&(dyn Fn(u64) + Sync)) -> Tally + Send,
    ) -> anyhow::Result<Tally> {
        let bar =
            if seeds.count >= long { ProgressBar::new(seeds.count) } else { ProgressBar::hidden() };
        bar.set_style(ProgressStyle::with_template(
            "{wide_bar} {human_pos}/{human_len} games, {eta} left",
        )?);
        let cores = self.jobs.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores.min(1024)).build()?;
        let tally = pool.install(|| games(&|done| bar.inc(done)));
        bar.finish_and_clear();
        Ok(tally)
    }

    /// The fields that `play` and `solve` share.
    fn document(&self, seeds: Seeds, tally: Tally) -> Value {
        json!({
            "schema": 1,
            "seed": seeds.first,
            "games": seeds.count,
            "redeals": self.redeals,
            "won": tally.won,
            "lost": tally.lost,
            "share": tally.share(),
            "interval": tally.interval(),
        })
    }
}

/// The seed when none is given: the clock in milliseconds, cut to 32 bits.
fn clock_seed() -> i64 {
    (super::clock_millis() as i32).into()
}
