//! loom runs the shipped game in every interleaving, or in every one with few preemptions, and the
//! judge reads each game that comes of it. `docs/proofs.md` lists these models.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::search::{self, Ending};
use super::{assert_faultless, deck};
use crate::games::ring::Ring;
use crate::games::ring::reference::{Game, Player};
use crate::games::ring::rules::Deck;
use crate::games::ring::transcript::Record;
use crate::sync::{Loom, Primitives};

/// A deck, and the most preemptions to explore in one execution of it.
#[derive(Clone)]
pub struct Model {
    pub ring: Ring,
    pub deck: Deck,
    pub preemptions: Option<usize>,
}

/// What a search came to: its executions, the endings that they reached, and all the legal ones.
#[derive(Debug, PartialEq, Eq)]
struct Explored(usize, usize, usize);

impl Model {
    /// An `n-player` table. Each row is a player's hand, a bar, and its pile.
    pub fn table(rows: &[&str], preemptions: Option<usize>) -> Self {
        let rows: Vec<Vec<&str>> =
            rows.iter().map(|row| row.split(' ').filter(|&word| word != "|").collect()).collect();
        let mut ring = Ring::n_player();
        ring.rules.pile_size = rows[0].len() - ring.rules.hand_size;
        let cards: Vec<&str> =
            (0..rows[0].len()).flat_map(|nth| rows.iter().map(move |row| row[nth])).collect();
        Self { deck: deck(&ring, &cards.join(" ")), ring, preemptions }
    }

    fn classic(fixture: &str, preemptions: usize) -> Self {
        let ring = Ring::classic();
        let deck = ring.fixtures.iter().find(|each| each.name == fixture).unwrap().deck.clone();
        Self { ring, deck, preemptions: Some(preemptions) }
    }

    /// Runs `game` under loom, and judges all that it gives. Returns the number of executions, and
    /// the distinct games.
    pub fn judge(
        &self,
        game: impl Fn(&Self) -> Vec<Record> + Send + Sync + 'static,
    ) -> (usize, BTreeSet<Vec<Record>>) {
        let mut builder = loom::model::Builder::new();
        builder.preemption_bound = self.preemptions;
        builder.max_branches = 10_000;
        // The environment can set these, and loom passes in silence when it stops at one.
        (builder.max_duration, builder.max_permutations, builder.checkpoint_file) =
            (None, None, None);

        let found = Arc::new(Mutex::new((0, BTreeSet::new())));
        let (model, tally) = (self.clone(), Arc::clone(&found));
        builder.check(move || {
            let records = game(&model);
            let (executions, games) = &mut *tally.lock().unwrap();
            *executions += 1;
            games.insert(records);
        });
        // The judge is a pure function, so executions that give the same game need it only once.
        let (executions, games) = std::mem::take(&mut *found.lock().unwrap());
        games.iter().for_each(|records| assert_faultless(&self.ring, &self.deck, records));
        (executions, games)
    }

    /// Each test pins the count of executions, so a search that stopped early would fail it.
    fn explore<P: Primitives>(self) -> Explored {
        let (executions, games) = self.judge(|model| {
            let game = Game::<P>::deal(&model.deck, &model.ring.rules);
            game.on_threads(Player::play).unwrap().records().collect()
        });
        let reached: BTreeSet<Ending> = games.iter().map(|records| Ending::of(records)).collect();
        let legal = search::endings(&self.deck, &self.ring.rules);
        if self.preemptions.is_none() {
            assert_eq!(reached, legal);
        }
        assert!(reached.is_subset(&legal));
        Explored(executions, reached.len(), legal.len())
    }
}

/// Both players win on their second turn.
pub const CONTESTED: [&str; 2] = ["1 1 3 4 | 1 1 5 6", "2 2 7 8 | 2 2 9 10"];

/// Player 1 empties its pile, and must wait for the card that player 2 holds.
pub const EMPTY_PILE: [&str; 2] = ["1 1 1 3 | 4", "1 5 6 7 | 8"];

#[test]
fn two_players_contest_a_win() {
    assert_eq!(Model::table(&CONTESTED, None).explore::<Loom>(), Explored(1083, 6, 6));
}

#[test]
fn two_players_wait_on_an_empty_pile() {
    assert_eq!(Model::table(&EMPTY_PILE, None).explore::<Loom>(), Explored(5592, 3, 3));
}

#[test]
fn two_players_wake_without_cause() {
    assert_eq!(Model::table(&EMPTY_PILE, None).explore::<Loom<true>>(), Explored(5592, 3, 3));
}

#[test]
fn two_players_are_both_dealt_a_win() {
    let rows = ["1 1 1 1 | 3 4 5 6", "9 9 9 9 | 2 2 7 8"];
    assert_eq!(Model::table(&rows, None).explore::<Loom>(), Explored(9, 2, 2));
}

#[test]
fn three_players_contest_a_win() {
    let rows = ["1 1 1 4 | 1 7 7 7", "2 2 2 5 | 2 8 8 8", "3 3 3 6 | 3 9 9 9"];
    assert_eq!(Model::table(&rows, Some(3)).explore::<Loom>(), Explored(1384, 12, 12));
}

#[test]
fn three_players_wait_on_empty_piles() {
    let rows = ["1 1 1 4 | 5", "6 7 8 9 | 10", "1 11 12 13 | 14"];
    assert_eq!(Model::table(&rows, Some(3)).explore::<Loom>(), Explored(26966, 10, 10));
}

#[test]
fn four_players_contest_a_win() {
    let rows = ["1 1 1 5 | 1", "2 2 2 6 | 2", "3 3 3 7 | 3", "4 4 4 8 | 4"];
    assert_eq!(Model::table(&rows, Some(3)).explore::<Loom>(), Explored(13808, 32, 32));
}

#[test]
fn four_players_hear_of_a_dealt_win() {
    let model = Model { preemptions: None, ..Model::classic("dealt-win", 0) };
    assert_eq!(model.explore::<Loom>(), Explored(26, 1, 1));
}

#[test]
fn four_players_hear_of_two_dealt_wins() {
    let rows = ["1 1 1 5 | 1", "2 2 2 2 | 6", "3 3 3 7 | 3", "9 9 9 9 | 4"];
    assert_eq!(Model::table(&rows, None).explore::<Loom>(), Explored(27, 2, 2));
}

#[test]
fn four_players_play_a_rigged_deck() {
    assert_eq!(Model::classic("rigged-2", 1).explore::<Loom>(), Explored(18086, 154, 969));
}

#[test]
fn four_players_play_a_shuffled_deck() {
    assert_eq!(Model::classic("standard", 1).explore::<Loom>(), Explored(5534, 139, 1112));
}
