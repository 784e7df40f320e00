//! One player's events, packed to a few bytes each.
//!
//! The judge passes over a game several times, and tries other readings of it, so the events are
//! kept. Packed, they take about a fifth of the room of their text.

use std::ops::Range;

use super::clause::MoveKind;
use super::shape::Slot;
use crate::games::ring::rules::Card;

/// A card drawn or discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub half: MoveKind,
    pub line: u32,
    pub card: Card,
    pub card_slot: Slot,
    /// The pile's number as written, and where.
    pub pile: Option<(u64, Slot)>,
}

/// A printed hand.
#[derive(Clone, Debug)]
pub struct PrintedHand<'a> {
    pub line: u32,
    pub slots: Range<Slot>,
    packed: Unpacker<'a>,
}

impl PrintedHand<'_> {
    pub fn cards(&self) -> impl Iterator<Item = Card> {
        let mut packed = self.packed.clone();
        std::iter::from_fn(move || (!packed.0.is_empty()).then(|| Card(packed.number())))
    }
}

#[derive(Clone, Debug)]
pub enum Event<'a> {
    Move(Move),
    Hand(PrintedHand<'a>),
}

impl Event<'_> {
    pub fn line(&self) -> u32 {
        match self {
            Self::Move(Move { line, .. }) | Self::Hand(PrintedHand { line, .. }) => *line,
        }
    }
}

/// The bits of the byte that starts each event.
const SHOWN: u8 = 1;
const DISCARD: u8 = 2;
const NAMES_PILE: u8 = 4;

/// Moves and printed hands, in the order of their lines.
#[derive(Clone, Debug, Default)]
pub struct Log {
    bytes: Vec<u8>,
    last_line: u32,
    /// How many draws there are, and how many discards.
    moves: [usize; 2],
}

impl Log {
    pub(super) fn push_move(&mut self, moved: Move) {
        let bit = |set: bool, bit: u8| if set { bit } else { 0 };
        let tag =
            bit(moved.half == MoveKind::Discard, DISCARD) | bit(moved.pile.is_some(), NAMES_PILE);
        self.start(tag, moved.line, moved.card_slot);
        self.pack(moved.card.0);
        if let Some((pile, slot)) = moved.pile {
            self.pack(pile);
            self.pack(slot as u64);
        }
        self.moves[moved.half as usize] += 1;
    }

    /// `slots` is empty for cards that are spread over several lines.
    pub(super) fn push_shown(&mut self, line: u32, slots: Range<Slot>, cards: &[u64]) {
        self.start(SHOWN, line, slots.start);
        self.pack(slots.len() as u64);
        self.pack(cards.iter().map(|card| u64::from(card.max(&1).ilog2() / 7 + 1)).sum());
        cards.iter().for_each(|&card| self.pack(card));
    }

    fn start(&mut self, tag: u8, line: u32, slot: Slot) {
        self.bytes.push(tag);
        self.pack((line - self.last_line).into());
        self.pack(slot as u64);
        self.last_line = line;
    }

    /// LEB128: seven bits a byte, lowest first.
    fn pack(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// How many draws or discards there are.
    pub fn count(&self, half: MoveKind) -> usize {
        self.moves[half as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn events(&self) -> impl Iterator<Item = Event<'_>> + Clone {
        let (mut packed, mut line) = (Unpacker(&self.bytes), 0);
        std::iter::from_fn(move || {
            let tag = (!packed.0.is_empty()).then(|| packed.number() as u8)?;
            line += packed.number() as u32;
            let slot = packed.number() as Slot;
            if tag & SHOWN != 0 {
                let slots = slot..slot + packed.number() as Slot;
                let length = packed.number() as usize;
                let cards;
                (cards, packed.0) = packed.0.split_at(length);
                return Some(Event::Hand(PrintedHand { line, slots, packed: Unpacker(cards) }));
            }
            let half = if tag & DISCARD == 0 { MoveKind::Draw } else { MoveKind::Discard };
            let card = Card(packed.number());
            let pile = (tag & NAMES_PILE != 0).then(|| (packed.number(), packed.number() as Slot));
            Some(Event::Move(Move { half, line, card, card_slot: slot, pile }))
        })
    }
}

#[derive(Clone, Debug)]
struct Unpacker<'a>(&'a [u8]);

impl Unpacker<'_> {
    fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let [byte, rest @ ..] = self.0 {
            self.0 = rest;
            number |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                break;
            }
            shift += 7;
        }
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_unpack_as_they_were_packed() {
        let cards = [0, 127, 128, 16_384, u64::MAX];
        let moved = Move {
            half: MoveKind::Discard,
            line: 70_000,
            card: Card(300),
            card_slot: 1,
            pile: Some((2, 200)),
        };
        let mut log = Log::default();
        log.push_shown(3, 1..6, &cards);
        log.push_move(moved);
        let events: Vec<Event<'_>> = log.events().collect();
        let [Event::Hand(shown), Event::Move(unpacked)] = &events[..] else { panic!("{events:?}") };
        assert!(shown.cards().eq(cards.map(Card)));
        assert_eq!((shown.line, shown.slots.clone(), *unpacked), (3, 1..6, moved));
    }
}
