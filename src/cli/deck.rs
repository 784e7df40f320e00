//! `cardring deck`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use super::{AssignmentArg, Exit};
use crate::games::ring::rules::analysis::{self, Analysis, DeckKind, Ends, Recipe};
use crate::games::ring::rules::{Cards, Deck, Seat};
use crate::util::text::{count, list};

/// Make a deck, or find out whether its games end
#[derive(clap::Subcommand)]
pub enum DeckCommand {
    New(New),
    Inspect(Inspect),
}

/// Print a new deck, on which every correct program is proved to finish
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring deck new --kind rigged --seed 3 > rigged-3.txt")]
pub struct New {
    /// What the deck is to test
    #[arg(long)]
    kind: DeckKind,
    /// Picks the shuffle, and the player whom the deck favours: 1 for player 1, and so on
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The number of players, if the assignment does not fix it [default: 4]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    #[command(flatten)]
    assignment: AssignmentArg,
}

impl New {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let recipe = Recipe { kind: self.kind, seed: self.seed, players: self.players };
        let deck =
            recipe.make(&self.assignment.open()?.ring()?.rules).map_err(anyhow::Error::msg)?;
        write!(out, "{deck}")?;
        Ok(Exit::Clean)
    }
}

/// Say what kind of deck this is, who can win, and whether every correct program finishes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring deck inspect my-deck.txt -a n-player")]
pub struct Inspect {
    /// The deck, top card first
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    assignment: AssignmentArg,
}

impl Inspect {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let assignment = self.assignment.open()?;
        let rules = &assignment.ring()?.rules;
        let deck = Deck::load(&self.file, rules)?;
        let kind = DeckKind::of(&deck, rules).map_or("other".to_owned(), |kind| kind.to_string());
        let analysis = analysis::inspect(&deck, rules);
        if self.json {
            let numbers =
                |seats: &BTreeSet<Seat>| Vec::from_iter(seats.iter().map(|it| it.number()));
            let document = json!({
                "schema": 1,
                "kind": kind,
                "players": deck.players(),
                "ends": analysis.ends,
                "why": analysis.why,
                "winners": numbers(&analysis.winners),
                "undecided": numbers(&analysis.undecided),
                "trap": analysis.trap,
            });
            writeln!(out, "{document}")?;
        } else {
            write_text(out, &deck, &kind, &analysis)?;
        }
        Ok(Exit::Clean)
    }
}

fn write_text(
    out: &mut impl Write,
    deck: &Deck,
    kind: &str,
    analysis: &Analysis,
) -> std::io::Result<()> {
    let players = |seats: &BTreeSet<Seat>| match seats.len() {
        0 if analysis.undecided.is_empty() => "nobody".to_owned(),
        0 => "nobody in the games tried".to_owned(),
        1 => format!("player {}", list(seats)),
        _ => format!("players {}", list(seats)),
    };
    let colour = match analysis.ends {
        Ends::Always => AnsiColor::Green,
        Ends::Unknown => AnsiColor::Yellow,
        Ends::Sometimes | Ends::Never => AnsiColor::Red,
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    writeln!(out, "kind:    {kind}, for {}", count(deck.players(), "player"))?;
    write!(out, "can win: {}", players(&analysis.winners))?;
    if !analysis.undecided.is_empty() {
        write!(out, " (not ruled out: {})", players(&analysis.undecided))?;
    }
    writeln!(out, "\nends:    {style}{}{style:#}\n\n{}", analysis.ends, analysis.why)?;
    let steered = analysis
        .trap
        .as_ref()
        .filter(|trap| analysis.ends != Ends::Never && !trap.discards[0].is_empty());
    if let Some(trap) = steered {
        writeln!(out, "\nAfter these discards, each player discards the oldest card that it may:")?;
        for (seat, discards) in Seat::all(deck.players()).zip(&trap.discards) {
            writeln!(out, "  player {seat}: {}", Cards(discards))?;
        }
    }
    Ok(())
}
