//! `cardring wing play`, which stands in for the program that students write.

use std::io::{self, Write};

use super::{Batch, clock_seed};
use crate::cli::Exit;
use crate::games::wing::engine::{Seeds, Style};
use crate::util::text::printable;

/// Play many games, and count the wins
#[derive(clap::Args)]
#[command(
    override_usage = "cardring wing play [OPTIONS] <COUNT>",
    after_help = "Example:\n  cardring wing play -s 1 -p strongBiased 1000",
    args_override_self = true
)]
pub struct Play {
    // These three are read by hand: the assignment wants status 1 for a bad one, and clap gives 2.
    /// The first game's seed, a 32-bit integer. Each later game takes the next [default: the clock]
    #[arg(short, long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// `random`, `biased` or `strongBiased`
    #[arg(short = 'p', long, default_value = "random")]
    style: String,
    /// How many games to play
    #[arg(allow_negative_numbers = true)]
    count: Vec<String>,
    #[command(flatten)]
    batch: Batch,
}

impl Play {
    pub(in crate::cli) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let (seeds, style) = match self.read() {
            Ok(games) => games,
            Err(cause) => {
                writeln!(io::stderr(), "error: {}", printable(&cause))?;
                return Ok(Exit::Faulty);
            }
        };
        let redeals = self.batch.redeals;
        let tally =
            self.batch.run(seeds, 1_000_000, |progress| seeds.play(style, redeals, progress))?;
        if self.batch.json {
            let mut document = self.batch.document(seeds, tally);
            document["style"] = style.to_string().into();
            document["moves"] = tally.moves.into();
            document["cards"] = tally.cards.into();
            writeln!(out, "{document}")?;
        } else {
            writeln!(out, "{tally}")?;
        }
        Ok(Exit::Clean)
    }

    fn read(&self) -> Result<(Seeds, Style), String> {
        let [count] = &self.count[..] else {
            return Err(format!(
                "expected one argument, the number of games, but got {}",
                self.count.len()
            ));
        };
        let count = count.parse().map_err(|_| {
            format!("the number of games must be a non-negative integer, not `{count}`")
        })?;
        let first = self.seed.as_ref().map_or(Ok(clock_seed()), |seed| {
            let (min, max) = (i32::MIN, i32::MAX);
            let cause =
                |_| format!("the seed must be an integer from {min} to {max}, not `{seed}`");
            seed.parse::<i32>().map(i64::from).map_err(cause)
        })?;
        let style = self
            .style
            .parse()
            .map_err(|styles| format!("`{}` is not a style; {styles}", self.style))?;
        Ok((Seeds { first, count }, style))
    }
}
