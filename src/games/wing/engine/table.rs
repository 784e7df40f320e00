//! The cards on the table, and the rules for moving them.
//!
//! Building is by suit, so at most one foundation and one occupied wing can take a given card.
//! The table keeps the sets of cards that are wanted and that are exposed up to date, and finding
//! a move is then an intersection of two words in place of a search through 210 pairs of piles.

use super::card::{Card, Cards, PACK};
use super::pile::{Move, Pile, Piles};
use super::redeals::Redeals;
use super::shuffle::shuffled;

const TRUNK: usize = 13;
const WINGS: usize = 8;
const WING_HEIGHT: usize = 3;
const TALON: usize = 30;

/// A pile of at most `N` cards, bottom first.
#[derive(Clone, Copy, Debug)]
struct Stack<const N: usize> {
    cards: [Card; N],
    len: u8,
}

impl<const N: usize> Stack<N> {
    fn cards(&self) -> &[Card] {
        &self.cards[..usize::from(self.len)]
    }

    fn top(&self) -> Option<Card> {
        self.cards.get(usize::from(self.len).wrapping_sub(1)).copied()
    }

    fn push(&mut self, card: Card) {
        self.cards[usize::from(self.len)] = card;
        self.len += 1;
    }

    fn pop(&mut self) -> Option<Card> {
        let top = self.top()?;
        self.len -= 1;
        Some(top)
    }
}

/// A position of the game.
#[derive(Clone, Debug)]
pub struct Table {
    /// Each foundation's top card. They are started from the left.
    foundations: Stack<4>,
    wings: [Stack<WING_HEIGHT>; WINGS],
    trunk: Stack<TRUNK>,
    /// The waste, with the stock further along the same array: a redeal then moves no card.
    waste: Stack<TALON>,
    /// The stock is `waste.cards[stock_top..stock_end]`, top first.
    stock_top: u8,
    stock_end: u8,
    base: Card,
    pub(super) limit: Redeals,
    pub(super) redeals: u32,

    /// The cards on the foundations.
    home: Cards,
    /// The cards that a foundation would take. It may name cards that are home already.
    wanted_home: Cards,
    /// The cards that an occupied wing would take.
    wanted_on_wings: Cards,
    wing_tops: Cards,
    pub(super) empty_wings: Piles,
    /// The wing of each of `wing_tops`. Other entries are stale.
    wing_of: [Pile; PACK],
    /// The foundation of each suit, or for a suit not yet started, the one that it would start.
    foundation_of: [Pile; 4],
}

/// All that tells two positions of one deal apart, but for the order of the wings and how far
/// the stock has been dealt.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Layout {
    home: Cards,
    on_wings: Cards,
    wing_tops: Cards,
    trunk: u8,
}

impl Table {
    /// The deal of a seed, before any move.
    pub fn deal(seed: i64, limit: Redeals) -> Self {
        let pack = shuffled(seed);
        let base = pack[TRUNK + WINGS];
        let mut table = Self {
            foundations: Stack { cards: [base; 4], len: 0 },
            wings: [Stack { cards: [base; WING_HEIGHT], len: 0 }; WINGS],
            trunk: Stack { cards: std::array::from_fn(|at| pack[at]), len: TRUNK as u8 },
            waste: Stack { cards: std::array::from_fn(|at| pack[PACK - TALON + at]), len: 0 },
            stock_top: 0,
            stock_end: TALON as u8,
            base,
            limit,
            redeals: 0,
            home: Cards::NONE,
            wanted_home: Cards::rank_of(base),
            wanted_on_wings: Cards::NONE,
            wing_tops: Cards::NONE,
            empty_wings: Piles::WINGS,
            wing_of: [Pile::wing(0); PACK],
            foundation_of: [Pile::foundation(0); 4],
        };
        for wing in 0..WINGS {
            table.put_on_wing(wing, pack[TRUNK + wing]);
        }
        table.put_home(base);
        table
    }

    /// The cards of a pile, bottom first.
    pub fn cards(&self, pile: Pile) -> Vec<Card> {
        match (pile, pile.as_wing()) {
            (_, Some(wing)) => self.wings[wing].cards().to_vec(),
            (Pile::TRUNK, _) => self.trunk.cards().to_vec(),
            (Pile::WASTE, _) => self.waste.cards().to_vec(),
            (Pile::STOCK, _) => {
                let stock = &self.waste.cards[self.stock_top.into()..self.stock_end.into()];
                stock.iter().rev().copied().collect()
            }
            _ => {
                let top = self.foundations.cards().get(pile.index()).copied();
                let down = |&card: &Card| (!self.has_base_rank(card)).then(|| card.below());
                let mut cards: Vec<Card> = std::iter::successors(top, down).collect();
                cards.reverse();
                cards
            }
        }
    }

    /// How many cards are on the foundations.
    pub fn cards_home(&self) -> usize {
        self.home.len()
    }

    pub fn is_won(&self) -> bool {
        self.cards_home() == PACK
    }

    pub(super) fn without_limit(self) -> Self {
        Self { limit: Redeals::Unlimited, ..self }
    }

    pub(super) fn waste_len(&self) -> u8 {
        self.waste.len
    }

    pub(super) fn has_base_rank(&self, card: Card) -> bool {
        Cards::rank_of(self.base).contains(card)
    }

    pub(super) fn layout(&self) -> Layout {
        let mut on_wings = Cards::NONE;
        self.wings.iter().flat_map(Stack::cards).for_each(|&card| on_wings.insert(card));
        Layout { home: self.home, on_wings, wing_tops: self.wing_tops, trunk: self.trunk.len }
    }

    pub(super) fn can_deal(&self) -> bool {
        self.stock_top < self.stock_end
    }

    pub(super) fn can_redeal(&self) -> bool {
        let allowed = match self.limit {
            Redeals::AtMost(limit) => self.redeals < u32::from(limit),
            Redeals::Unlimited => true,
        };
        !self.can_deal() && self.waste.len > 0 && allowed
    }

    /// The card that may be played from a pile. The trunk gives up only its last.
    #[inline]
    pub(super) fn playable(&self, from: Pile) -> Option<Card> {
        match (from, from.as_wing()) {
            (_, Some(wing)) => self.wings[wing].top(),
            (Pile::WASTE, _) => self.waste.top(),
            (Pile::TRUNK, _) => self.trunk.top().filter(|_| self.trunk.len == 1),
            _ => None,
        }
    }

    /// The piles that have a move to one of `targets`, a wing's to an empty wing aside.
    /// `targets` holds all the foundations or none, and likewise the wings.
    #[inline]
    pub(super) fn sources(&self, targets: Piles) -> Piles {
        let pick = |kind: Piles, cards| {
            if (targets & kind).is_empty() { Cards::NONE } else { cards }
        };
        let wanted =
            pick(Piles::FOUNDATIONS, self.wanted_home) | pick(Piles::WINGS, self.wanted_on_wings);
        let room = !(self.empty_wings & targets).is_empty();
        let fits = |from| self.playable(from).is_some_and(|card| wanted.contains(card) | room);
        let mut sources = Piles::when(fits(Pile::TRUNK), Pile::TRUNK)
            | Piles::when(fits(Pile::WASTE), Pile::WASTE);
        for card in (self.wing_tops & wanted).iter() {
            sources.set(self.wing_of[card.index()], true);
        }
        sources
    }

    /// The piles that the card on `from` may go to, a wing's to an empty wing aside. Of the empty
    /// foundations it gives only the first.
    #[inline]
    pub(super) fn targets(&self, from: Pile) -> Piles {
        let Some(card) = self.playable(from) else {
            return Piles::NONE;
        };
        let empty = if from.as_wing().is_some() { Piles::NONE } else { self.empty_wings };
        empty
            | Piles::when(self.wanted_home.contains(card), self.foundation_of[card.suit()])
            | Piles::when(self.wanted_on_wings.contains(card), self.wing_of[card.above().index()])
    }

    /// Makes a move, which must be legal: one that a style or the solver made in this position.
    #[inline]
    pub fn make(&mut self, step: Move) {
        match step {
            Move::DEAL => {
                self.waste.push(self.waste.cards[usize::from(self.stock_top)]);
                self.stock_top += 1;
            }
            Move::REDEAL => {
                (self.stock_top, self.stock_end) = (0, self.waste.len);
                self.waste.len = 0;
                self.redeals += 1;
            }
            Move { from, to } => self.play_card(from, to),
        }
    }

    fn play_card(&mut self, from: Pile, to: Pile) {
        let card = match from.as_wing() {
            Some(wing) => self.take_from_wing(wing),
            None if from == Pile::WASTE => self.waste.pop(),
            None => self.trunk.pop(),
        };
        let card = card.expect("a legal move starts from a pile that has a card");
        match to.as_wing() {
            Some(wing) => self.put_on_wing(wing, card),
            None => self.put_home(card),
        }
    }

    /// Takes a wing's top card, and refills the wing from the trunk if that empties it.
    fn take_from_wing(&mut self, wing: usize) -> Option<Card> {
        let card = self.wings[wing].pop()?;
        self.cover(card);
        if let Some(under) = self.wings[wing].top() {
            self.expose(wing, under);
        } else if let Some(refill) = self.trunk.pop() {
            self.wings[wing].push(refill);
            self.expose(wing, refill);
        } else {
            self.empty_wings.set(Pile::wing(wing), true);
        }
        Some(card)
    }

    fn put_on_wing(&mut self, wing: usize, card: Card) {
        // If the wing holds any card, its top is the card above this one.
        if self.wings[wing].len > 0 {
            self.cover(card.above());
        }
        self.empty_wings.set(Pile::wing(wing), false);
        self.wings[wing].push(card);
        self.expose(wing, card);
    }

    fn put_home(&mut self, card: Card) {
        if self.has_base_rank(card) {
            self.foundations.push(card);
            let next = usize::from(self.foundations.len);
            for base in Cards::rank_of(card).iter() {
                if base != card && !self.home.contains(base) {
                    self.foundation_of[base.suit()] = Pile::foundation(next);
                }
            }
        } else {
            self.foundations.cards[self.foundation_of[card.suit()].index()] = card;
        }
        self.home.insert(card);
        self.wanted_home.insert(card.above());
    }

    /// Records that `card` has become the top of `wing`.
    fn expose(&mut self, wing: usize, card: Card) {
        self.wing_tops.insert(card);
        self.wing_of[card.index()] = Pile::wing(wing);
        if usize::from(self.wings[wing].len) < WING_HEIGHT {
            self.wanted_on_wings.insert(card.below());
        }
    }

    /// Records that `card` is no longer the top of a wing.
    fn cover(&mut self, card: Card) {
        self.wing_tops.remove(card);
        self.wanted_on_wings.remove(card.below());
    }
}
