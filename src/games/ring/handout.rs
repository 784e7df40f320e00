//! An assignment's rules and wording, as the handout states them.
//!
//! `cardring fixtures` compares this text with instructors' stored handouts, so rewording it
//! would make every one of them stale.

use std::fmt::Write as _;

use super::config::Ring;
use super::rules::{Card, Seat};
use super::transcript::{self, Record, Turn};
use crate::util::text::list;

pub fn rules(ring: &Ring) -> String {
    let (rules, each) = (&ring.rules, ring.rules.cards_each());
    let mut text = match rules.players {
        Some(players) => {
            format!("- There are {players} players, and a deck has {} cards.\n", players * each)
        }
        None => format!("- A deck has {each} cards for each player.\n"),
    };
    let _ = writeln!(
        text,
        "- Deal one card at a time round the players until each has {0}, \
         and then round the piles until\n  \
         each has {1}. A hand of {0} cards of one denomination wins.",
        rules.hand_size, rules.pile_size
    );
    let seats = Seat::all(rules.players.unwrap_or(3));
    let prefers =
        seats.map(|seat| format!("player {seat} prefers {}", list(rules.preferences.of(seat))));
    let _ = writeln!(
        text,
        "- On each turn, a player draws from its own pile and discards to the next. \
         It keeps the cards that\n  \
         it prefers, and holds no other for more than {} turns.\n- At the table, {}{}.",
        rules.hoarding_turns,
        prefers.collect::<Vec<_>>().join("; "),
        if rules.players.is_some() { "" } else { "; and so on" }
    );
    text += "\nName the files and word their lines as in this example, in which player 1 wins.\n";
    for (name, lines) in transcript::write(&ring.layout, &example(ring)) {
        let _ = write!(text, "\n`{name}`\n\n```text\n{lines}```\n");
    }
    text
}

/// Two seats of a game that player 1 wins on its first turn.
fn example(ring: &Ring) -> [Record; 2] {
    let rules = &ring.rules;
    let wanted = rules.preferences.of(Seat(0)).next().unwrap_or(Card(1));
    let others = |from: u64, count: usize| (from..).take(count).map(Card).collect::<Vec<_>>();
    let (spare, hand) = (Card(20), vec![wanted; rules.hand_size]);
    let winner = Record {
        dealt: [&hand[1..], &[spare]].concat(),
        turns: vec![Turn { drawn: wanted, discarded: spare, hand }],
        winner: Some(Seat(0)),
        pile: others(30, rules.pile_size - 1),
    };
    let loser = Record {
        dealt: others(40, rules.hand_size),
        turns: Vec::new(),
        winner: Some(Seat(0)),
        pile: [others(60, rules.pile_size), vec![spare]].concat(),
    };
    [winner, loser]
}
