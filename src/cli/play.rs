//! `cardring play`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::{AssignmentArg, Exit};
use crate::games::ring::reference::{self, Schedule};
use crate::games::ring::rules::analysis::{DeckKind, Recipe};
use crate::games::ring::rules::{Deck, Seat};
use crate::games::ring::transcript::{self, Line, Values};
use crate::util::disk;

/// Play cardring's own solution to the ring game, and write its output files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring play --schedule 7 --out game\n  \
                        cardring check game --deck game/cards.txt")]
pub struct Play {
    /// The deck to deal [default: a shuffled standard deck, saved as DIR/cards.txt]
    #[arg(long, value_name = "FILE")]
    deck: Option<PathBuf>,
    /// The number of players, if neither a deck nor the assignment fixes it [default: 4]
    #[arg(long, value_name = "N", conflicts_with = "deck")]
    players: Option<usize>,
    /// Take turns in an order that this seed fixes, and not on real threads
    #[arg(long, value_name = "SEED")]
    schedule: Option<u64>,
    /// The folder for the game's files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    assignment: AssignmentArg,
}

impl Play {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let assignment = self.assignment.open()?;
        let ring = assignment.ring()?;
        let deck = match &self.deck {
            Some(path) => Deck::load(path, &ring.rules)?,
            None => {
                let seed = self.schedule.unwrap_or_else(super::clock_millis);
                let recipe = Recipe { kind: DeckKind::Standard, seed, players: self.players };
                recipe.make(&ring.rules).map_err(anyhow::Error::msg)?
            }
        };
        let schedule = self.schedule.map_or(Schedule::Threads, Schedule::Seeded);
        let records =
            reference::play_seat_by_seat(&deck, &ring.rules, schedule).with_context(|| {
                self.deck.as_ref().map_or("the deck".to_owned(), |path| path.display().to_string())
            })?;

        if self.deck.is_none() {
            disk::write(&self.out.join("cards.txt"), deck.to_string())?;
        }
        let mut winner = None;
        for (seat, record) in Seat::all(deck.players()).zip(records) {
            for (name, text) in transcript::write_seat(&ring.layout, seat, deck.players(), &record)
            {
                disk::write(&self.out.join(name), text)?;
            }
            winner = record.winner;
        }
        // A larger game's files would be taken for part of this one.
        let extra = self.out.join(ring.layout.player_file(Seat(deck.players())));
        if extra.exists() {
            writeln!(io::stderr(), "warning: {} is left from another game", extra.display())?;
        }
        let wins = winner.and_then(|winner| ring.layout.line(Line::Wins, Values::of(winner)));
        writeln!(out, "{}", wins.unwrap_or_default())?;
        Ok(Exit::Clean)
    }
}
