//! A played game, as files in an assignment's exact wording.

use std::collections::BTreeMap;

use super::layout::{Layout, Line, Values};
use crate::games::ring::rules::{Card, Seat};

/// A game's files: the text under each name.
pub type Files = BTreeMap<String, String>;

/// One draw and its discard.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn {
    /// The card taken from the player's own pile.
    pub drawn: Card,
    /// The card put on the next pile.
    pub discarded: Card,
    /// The hand afterwards.
    pub hand: Vec<Card>,
}

/// What happened at one seat.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Record {
    /// The first hand.
    pub dealt: Vec<Card>,
    /// In the order played.
    pub turns: Vec<Turn>,
    /// Who won, as this player believes. `None` if it was cut off: then it has no closing lines.
    pub winner: Option<Seat>,
    /// What was left in the pile that this player draws from, top first.
    pub pile: Vec<Card>,
}

impl Record {
    /// The hand after the last turn.
    pub fn final_hand(&self) -> &[Card] {
        self.turns.last().map_or(&self.dealt, |turn| &turn.hand)
    }
}

/// Writes a game from the record of each seat in turn.
pub fn write(layout: &Layout, records: &[Record]) -> Files {
    let seats = Seat::all(records.len()).zip(records);
    seats.flat_map(|(seat, record)| write_seat(layout, seat, records.len(), record)).collect()
}

/// The files of one seat among so many `players`: its player's, and its pile's.
pub fn write_seat(layout: &Layout, seat: Seat, players: usize, record: &Record) -> Files {
    let own = Values::of(seat);
    let next = seat.next(players).number() as u64;
    let mut text = String::new();
    let mut say = |line: Line, values: Values<'_>| {
        text.extend(layout.line(line, values).map(|words| words + "\n"));
    };
    say(Line::InitialHand, Values { cards: &record.dealt, ..own });
    for turn in &record.turns {
        say(Line::Draw, Values { cards: &[turn.drawn], ..own });
        say(Line::Discard, Values { cards: &[turn.discarded], pile: next, ..own });
        say(Line::Hand, Values { cards: &turn.hand, ..own });
    }
    if let Some(winner) = record.winner {
        let closing = if winner == seat {
            [Line::Wins, Line::Exits, Line::Won, Line::WinnerHand]
        } else {
            [Line::Informed, Line::Exits, Line::Lost, Line::LoserHand]
        };
        let winner = winner.number() as u64;
        for line in closing {
            say(line, Values { cards: record.final_hand(), winner, ..own });
        }
    }
    let mut files = Files::from([(layout.player_file(seat), text)]);
    let pile = layout.line(Line::Pile, Values { cards: &record.pile, ..own });
    if let (Some(_), Some(pile)) = (record.winner, pile) {
        files.entry(layout.pile_file(seat)).or_default().push_str(&(pile + "\n"));
    }
    files
}
