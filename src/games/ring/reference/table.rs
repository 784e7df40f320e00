//! All that the players share: the piles, and who won.
//!
//! No thread ever holds two locks, so there is no order to get wrong. A player waits in one place
//! only, on its own pile, and news of the win is delivered there too, so it cannot be missed.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use crate::games::ring::rules::{Card, Rules, Seat};
use crate::sync::Primitives;

pub struct Table<P: Primitives> {
    pub rules: Rules,
    pub(super) piles: Vec<Pile<P>>,
    pub(super) winner: P::Mutex<Option<Seat>>,
}

/// A queue with one producer and one consumer.
pub(super) struct Pile<P: Primitives> {
    pub state: P::Mutex<PileState>,
    /// Signalled when a card or the news arrives.
    pub changed: P::Condvar,
}

pub(super) struct PileState {
    /// Top first.
    pub cards: VecDeque<Card>,
    /// Once this is set, nothing more is drawn. A turn already begun may still add its discard.
    pub winner: Option<Seat>,
}

impl PileState {
    fn must_wait(&self) -> bool {
        self.cards.is_empty() && self.winner.is_none()
    }
}

impl<P: Primitives> Table<P> {
    pub fn new(piles: Vec<Vec<Card>>, rules: &Rules) -> Self {
        let pile = |cards: Vec<Card>| Pile {
            state: P::mutex(PileState { cards: cards.into(), winner: None }),
            changed: P::Condvar::default(),
        };
        Self {
            rules: rules.clone(),
            piles: piles.into_iter().map(pile).collect(),
            winner: P::mutex(None),
        }
    }

    /// Waits for the top card of `player`'s pile, or for the news of who won.
    pub fn draw(&self, player: Seat) -> ControlFlow<Seat, Card> {
        let pile = &self.piles[player.0];
        let mut state = P::lock(&pile.state);
        loop {
            if let Some(winner) = state.winner {
                return ControlFlow::Break(winner);
            }
            if let Some(card) = state.cards.pop_front() {
                return ControlFlow::Continue(card);
            }
            state = P::wait(&pile.changed, state);
        }
    }

    /// Whether [`draw`](Self::draw) would wait, as things stand.
    pub fn would_wait(&self, player: Seat) -> bool {
        P::lock(&self.piles[player.0].state).must_wait()
    }

    pub fn discard(&self, player: Seat, card: Card) {
        let pile = &self.piles[player.next(self.piles.len()).0];
        let mut state = P::lock(&pile.state);
        // Only a pile with nothing to give can have a player waiting on it.
        if state.must_wait() {
            P::notify_one(&pile.changed);
        }
        state.cards.push_back(card);
    }

    /// Claims the win for `player`, and returns whose claim came first.
    pub fn claim(&self, player: Seat) -> Seat {
        let winner = *P::lock(&self.winner).get_or_insert(player);
        if winner == player {
            self.announce(winner);
        }
        winner
    }

    pub(super) fn announce(&self, winner: Seat) {
        for (_, pile) in
            Seat::all(self.piles.len()).zip(&self.piles).filter(|&(seat, _)| seat != winner)
        {
            let mut state = P::lock(&pile.state);
            if state.must_wait() {
                P::notify_one(&pile.changed);
            }
            state.winner = Some(winner);
        }
    }

    /// The cards on a pile, top first. They are final only once every player has stopped.
    pub fn pile(&self, seat: Seat) -> Vec<Card> {
        P::lock(&self.piles[seat.0].state).cards.iter().copied().collect()
    }
}
