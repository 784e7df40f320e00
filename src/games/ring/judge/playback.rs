//! A game as something to step through: one order of its turns, up to what went wrong.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::setup::fit::Setup;
use super::table::{Table, Turn};
use crate::finding::Finding;
use crate::games::ring::rules::{Card, Seat};

/// Of a longer game, only the last turns are pictured.
const MAX_TURNS: usize = 240;
/// A larger ring cannot be drawn.
const MAX_PLAYERS: usize = 12;

/// The table at some point, and the turns from there on. `None` is a card that cannot be known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Playback {
    /// The turns that were made before this point.
    pub skipped: usize,
    pub hands: Vec<Vec<Option<Card>>>,
    /// Top first.
    pub piles: Vec<Vec<Option<Card>>>,
    pub turns: VecDeque<PlaybackTurn>,
    /// Whether the last turn is the one at fault, and not just the end of the game.
    pub stops_at_fault: bool,
}

/// One turn, with seats counted from 0: the player, the pile and card drawn, the pile and card
/// discarded, and the line in the player's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaybackTurn(usize, usize, Card, usize, Card, u32);

impl Playback {
    /// Makes the first turn part of the starting point.
    fn skip(&mut self) {
        let take = |cards: &mut Vec<Option<Card>>, card: Card| {
            let place = cards.iter().position(|&held| held == Some(card));
            let place = place.or_else(|| cards.iter().position(Option::is_none));
            place.map(|place| cards.remove(place))
        };
        if let Some(PlaybackTurn(player, from, drawn, to, discarded, _)) = self.turns.pop_front() {
            take(&mut self.piles[from], drawn);
            self.hands[player].push(Some(drawn));
            take(&mut self.hands[player], discarded);
            self.piles[to].push(Some(discarded));
            self.skipped += 1;
        }
    }
}

/// Goes round the table, letting each player move whose pile has a card.
pub fn draw(table: &Table<'_>, setup: &Setup, fault: Option<&Finding>) -> Option<Playback> {
    let size = table.size();
    if size > MAX_PLAYERS || table.players.iter().all(|player| player.history.is_none()) {
        return None;
    }
    let hand = |hand: &Option<Vec<Card>>| match hand {
        Some(cards) => cards.iter().copied().map(Some).collect(),
        None => vec![None; table.rules.hand_size],
    };
    let mut playback = Playback {
        skipped: 0,
        hands: setup.hands.iter().map(hand).collect(),
        piles: setup.piles.clone(),
        turns: VecDeque::new(),
        stops_at_fault: false,
    };
    // A hand is printed on the line after its turn, and a fault there is the turn's.
    let at_fault = |seat: Seat, turn: &Turn| {
        let file = table.players[seat.0].history.map(|history| &history.facts.file);
        let lines =
            turn.draw.line.min(turn.discard.line)..=turn.draw.line.max(turn.discard.line) + 1;
        fault.is_some_and(|fault| {
            fault.file.as_ref() == file && fault.line.is_some_and(|line| lines.contains(&line))
        })
    };
    let mut heights: Vec<usize> = playback.piles.iter().map(Vec::len).collect();
    let mut turns: Vec<_> = table.players.iter().map(|player| player.turns()).collect();
    let mut moved = true;
    while std::mem::take(&mut moved) {
        for seat in Seat::all(size) {
            let [from, to] =
                [setup.wiring.draws, setup.wiring.discards].map(|by| table.step(seat, by).0);
            let Some(turn) = (heights[from] > 0).then(|| turns[seat.0].next()).flatten() else {
                continue;
            };
            heights[from] -= 1;
            heights[to] += 1;
            playback.turns.push_back(PlaybackTurn(
                seat.0,
                from,
                turn.draw.card,
                to,
                turn.discard.card,
                turn.draw.line,
            ));
            if playback.turns.len() > MAX_TURNS {
                playback.skip();
            }
            if at_fault(seat, &turn) {
                return Some(Playback { stops_at_fault: true, ..playback });
            }
            moved = true;
        }
    }
    Some(playback)
}
