//! A game as something to step through: one order of its turns that fits the piles.

use std::collections::VecDeque;

use serde::Serialize;

use super::setup::Setup;
use super::table::Table;
use crate::games::ring::rules::{Card, Seat};

/// Of a longer game, only the last turns are pictured.
const MAX_TURNS: usize = 240;

/// Where every card is. `None` is a card that cannot be known.
#[derive(Clone, Debug, Serialize)]
pub struct Position {
    hands: Vec<Vec<Option<Card>>>,
    /// Top first.
    pub piles: Vec<Vec<Option<Card>>>,
}

/// A turn, or one half of it. Seats are counted from 0.
#[derive(Clone, Copy, Debug)]
pub struct PicturedTurn {
    pub player: usize,
    pub from: usize,
    pub drawn: Option<Card>,
    pub to: usize,
    pub discarded: Option<Card>,
    /// Those of the draw and the discard, in the player's file.
    pub lines: [Option<u32>; 2],
}

impl Serialize for PicturedTurn {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { player, from, drawn, to, discarded, lines: [draw, discard] } = self;
        (player, from, drawn, to, discarded, draw, discard).serialize(serializer)
    }
}

/// The turns that one player has still to make.
pub struct Script<'a> {
    pub next: Option<PicturedTurn>,
    rest: Box<dyn Iterator<Item = PicturedTurn> + 'a>,
    /// Whether the player made no others.
    is_whole: bool,
}

impl<'a> Script<'a> {
    pub fn new(mut turns: impl Iterator<Item = PicturedTurn> + 'a, is_whole: bool) -> Self {
        Self { next: turns.next(), rest: Box::new(turns), is_whole }
    }
}

/// How well a turn suits the cards as they lie, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Right,
    /// It draws from below the top, or discards a card that is not held.
    Wrong,
    /// The card that it draws is not in the pile, though a later discard may bring it.
    Early,
}

impl Position {
    fn fit(&self, turn: &PicturedTurn) -> Match {
        let (pile, hand) = (&self.piles[turn.from], &self.hands[turn.player]);
        let is_top = pile.first().is_some_and(|top| top.is_none() || *top == turn.drawn);
        let is_held = |card| turn.drawn == card || hand.contains(&card) || hand.contains(&None);
        match turn.drawn {
            Some(_) if !is_top && pile.contains(&turn.drawn) => Match::Wrong,
            Some(_) if !is_top => Match::Early,
            _ if turn.discarded.is_some() && !is_held(turn.discarded) => Match::Wrong,
            _ => Match::Right,
        }
    }

    /// `student.js` moves the cards in just this way.
    fn make(&mut self, turn: &PicturedTurn) {
        let (hand, pile) = (&mut self.hands[turn.player], &mut self.piles[turn.from]);
        if turn.drawn.is_some() {
            let place = pile.iter().position(|card| card.is_none() || *card == turn.drawn);
            place.map(|place| pile.remove(place));
            hand.push(turn.drawn);
        }
        if turn.discarded.is_some() {
            let place = |wanted| hand.iter().position(|&card| card == wanted);
            place(turn.discarded).or(place(None)).map(|place| hand.remove(place));
            self.piles[turn.to].push(turn.discarded);
        }
    }
}

/// The table at some point, and the turns from there on.
#[derive(Clone, Debug, Serialize)]
pub struct Playback {
    /// The turns that were made before this point.
    skipped: usize,
    #[serde(flatten)]
    start: Position,
    pub turns: VecDeque<PicturedTurn>,
    /// The table after the last of them.
    #[serde(skip)]
    pub end: Position,
}

impl Playback {
    /// Goes round the table until no script can go on, or that of `last` has run out. A wrong turn
    /// of any other player is put off for as long as it can be.
    pub fn new(
        table: &Table<'_>,
        setup: &Setup,
        scripts: &mut [Script<'_>],
        last: Option<usize>,
    ) -> Self {
        let hand = |hand: &Option<Vec<Card>>| match hand {
            Some(cards) => cards.iter().copied().map(Some).collect(),
            None => vec![None; table.rules.hand_size],
        };
        let start =
            Position { hands: setup.hands.iter().map(hand).collect(), piles: setup.piles.clone() };
        let mut game = Self { skipped: 0, end: start.clone(), start, turns: VecDeque::new() };
        let mut next = 0;
        while last.is_none_or(|last| scripts[last].next.is_some()) {
            let seats = (0..table.size()).map(|step| (next + step) % table.size());
            let ranked = seats.filter_map(|seat| {
                let turn = scripts[seat].next?;
                let feeder = &scripts[table.step(Seat(seat), setup.wiring.feeder()).0];
                let may_be_fed = !feeder.is_whole || feeder.next.is_some();
                let rank = match (game.end.fit(&turn), last == Some(seat)) {
                    (Match::Early, _) if game.end.piles[turn.from].is_empty() && may_be_fed => {
                        return None;
                    }
                    (Match::Right, _) | (Match::Wrong, true) => (Match::Right, false),
                    (fit, is_last) => (fit, !is_last),
                };
                Some((rank, turn))
            });
            let Some((_, turn)) = ranked.min_by_key(|&(rank, _)| rank) else { break };
            scripts[turn.player].next = scripts[turn.player].rest.next();
            game.push(turn);
            next = turn.player + 1;
        }
        game
    }

    pub fn push(&mut self, turn: PicturedTurn) {
        self.end.make(&turn);
        self.turns.push_back(turn);
        if self.turns.len() > MAX_TURNS
            && let Some(first) = self.turns.pop_front()
        {
            self.start.make(&first);
            self.skipped += 1;
        }
    }
}
