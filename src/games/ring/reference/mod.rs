//! The reference game: a thread for each player, piles that block, and one winner.
//!
//! A game yields a [`Record`] for each seat, and `transcript` writes those out as files.
//! Real threads, a seeded schedule and loom's models all run the one [`Player::step`].

mod player;
mod table;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::Arc;

use crate::games::ring::rules::{Deck, Rules, Seat, analysis};
use crate::games::ring::transcript::Record;
use crate::sync::{Primitives, Std};
use crate::util::random::Random;
use player::Player;
use table::Table;

/// Who decides which player moves next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// The operating system, among real threads.
    Threads,
    /// A seed, which gives the same game on any machine.
    Seeded(u64),
}

/// Why a game was not played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unplayable {
    /// Nobody would ever win, for the reason given.
    #[error("a game of this deck would never end. {0}")]
    Endless(String),
    /// The system has no thread to spare.
    #[error("a player's thread could not be started: {0}")]
    NoThread(#[from] io::Error),
}

/// Plays one game, and returns what happened at each seat.
pub fn play(deck: &Deck, rules: &Rules, schedule: Schedule) -> Result<Vec<Record>, Unplayable> {
    Ok(play_seat_by_seat(deck, rules, schedule)?.collect())
}

/// The same, but each record is made only when it is asked for. Those of a thousand players may not
/// fit in memory together.
pub fn play_seat_by_seat(
    deck: &Deck,
    rules: &Rules,
    schedule: Schedule,
) -> Result<impl Iterator<Item = Record>, Unplayable> {
    let game = Game::<Std>::if_it_ends(deck, rules)?;
    let game = match schedule {
        Schedule::Threads => game.on_threads(Player::play)?,
        Schedule::Seeded(seed) => game.in_order(Random::new(seed)),
    };
    Ok(game.records())
}

/// Plays one game with a thread of `P`'s for each player, as under a model checker.
pub fn play_on<P: Primitives>(deck: &Deck, rules: &Rules) -> Result<Vec<Record>, Unplayable> {
    Ok(Game::<P>::if_it_ends(deck, rules)?.on_threads(Player::play)?.records().collect())
}

struct Game<P: Primitives> {
    table: Arc<Table<P>>,
    players: Vec<Player>,
}

impl<P: Primitives> Game<P> {
    fn if_it_ends(deck: &Deck, rules: &Rules) -> Result<Self, Unplayable> {
        // Timing decides who wins but not what anyone draws, so if one game ends, they all do.
        analysis::oldest_first_ends(deck, rules).map_err(Unplayable::Endless)?;
        Ok(Self::deal(deck, rules))
    }

    fn deal(deck: &Deck, rules: &Rules) -> Self {
        let deal = deck.deal();
        let players = Seat::all(deck.players()).zip(deal.hands);
        Self {
            table: Arc::new(Table::new(deal.piles, rules)),
            players: players.map(|(seat, hand)| Player::new(seat, hand)).collect(),
        }
    }

    /// Hands over the players in the two groups that play one after the other. Those who were dealt
    /// a win go first, so that it is declared before any card is drawn.
    fn groups(&mut self) -> [Vec<Player>; 2] {
        let (dealt_win, others) =
            self.players.drain(..).partition(|player| player.has_won(&self.table.rules));
        [dealt_win, others]
    }

    /// Gives each player a thread that runs `routine`, and waits for them all.
    fn on_threads(
        mut self,
        routine: impl Fn(&mut Player, &Table<P>) + Clone + Send + 'static,
    ) -> io::Result<Self> {
        for group in self.groups() {
            let mut threads = Vec::new();
            let started = group.into_iter().try_for_each(|mut player| {
                let (seat, table, routine) =
                    (player.seat, Arc::clone(&self.table), routine.clone());
                let thread = P::spawn(format!("player {seat}"), move || {
                    routine(&mut player, &table);
                    player
                });
                // Those already playing would wait for the missing player for ever.
                threads.push(thread.inspect_err(|_| _ = self.table.claim(seat))?);
                io::Result::Ok(())
            });
            self.players.extend(threads.into_iter().map(P::join));
            started?;
        }
        Ok(self)
    }

    /// Runs the players' steps on this thread, picking at random among those who need not wait.
    fn in_order(mut self, mut random: Random) -> Self {
        for mut group in self.groups() {
            while !group.is_empty() {
                let pick = random.below(group.len());
                let player = &mut group[pick];
                if player.has_won(&self.table.rules) || !self.table.would_wait(player.seat) {
                    player.step(&self.table);
                }
                if player.winner.is_some() {
                    self.players.push(group.swap_remove(pick));
                }
            }
        }
        self
    }

    /// Reads the piles, now that nobody can add to them.
    fn records(mut self) -> impl Iterator<Item = Record> {
        self.players.sort_by_key(|player| player.seat);
        self.players.into_iter().map(move |player| {
            let pile = self.table.pile(player.seat);
            player.record(pile, &self.table.rules)
        })
    }
}
