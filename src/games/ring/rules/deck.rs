//! Deck files, and the deal.

use std::fmt::{self, Display};
use std::path::Path;

use super::{Card, MAX_PLAYERS, Rules};
use crate::util::text::{self, InputError, clip, count};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// A deck, top card first, of a size that its rules can deal. It shows as one card a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck {
    cards: Vec<Card>,
    players: usize,
    hand_size: usize,
}

/// The table before the first turn. A hand is in the order dealt, and a pile is top first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deal {
    /// Each player's hand.
    pub hands: Vec<Vec<Card>>,
    /// The pile that each player draws from.
    pub piles: Vec<Vec<Card>>,
}

impl Deck {
    /// Fails, with the reason, unless `rules` can deal that many cards.
    pub fn new(cards: Vec<Card>, rules: &Rules) -> Result<Self, String> {
        let (each, held) = (rules.cards_each(), count(cards.len(), "card"));
        let players = rules.players.unwrap_or(cards.len() / each);
        if cards.is_empty() {
            Err("the deck has no cards".to_owned())
        } else if players > MAX_PLAYERS {
            Err(format!("the deck has {held}, for more than the limit of {MAX_PLAYERS} players"))
        } else if cards.len() == players * each {
            Ok(Self { cards, players, hand_size: rules.hand_size })
        } else if rules.players.is_some() {
            Err(format!("the deck has {held}, but this game needs {}", players * each))
        } else {
            Err(format!("the deck has {held}, but needs {each} for each player"))
        }
    }

    pub(crate) fn load(path: &Path, rules: &Rules) -> Result<Self, InputError> {
        Self::parse(&path.display().to_string(), &text::read(path, MAX_FILE_BYTES)?, rules)
    }

    /// Reads whole numbers parted by line breaks, spaces, commas or semicolons. Errors name `file`.
    pub(crate) fn parse(file: &str, text: &str, rules: &Rules) -> Result<Self, InputError> {
        let parts = |c: char| c.is_whitespace() || ",;|[]{}\"'\u{feff}\u{200b}\u{1a}".contains(c);
        let mut cards = Vec::new();
        let mut rows = Vec::new();
        for (line, row) in (1..).zip(text::lines(text)) {
            let before = cards.len();
            for word in row.split(parts).filter(|word| !word.is_empty()) {
                cards.push(card(word).map_err(|cause| InputError::at(file, line, cause))?);
            }
            rows.push(cards.len() - before);
        }
        Self::new(cards, rules).map_err(|cause| {
            let (line, hint) = suspect_row(&rows);
            InputError::at(file, line, cause + &hint)
        })
    }

    /// Top first.
    pub fn cards(&self) -> &[Card] {
        &self.cards
    }

    /// How many players it is for.
    pub fn players(&self) -> usize {
        self.players
    }

    /// Deals one card at a time round the players, then round the piles.
    pub fn deal(&self) -> Deal {
        let (hands, piles) = self.cards.split_at(self.players * self.hand_size);
        let round_robin = |cards: &[Card]| {
            let share = |seat| cards.iter().skip(seat).step_by(self.players).copied().collect();
            (0..self.players).map(share).collect()
        };
        Deal { hands: round_robin(hands), piles: round_robin(piles) }
    }
}

impl Display for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cards.iter().try_for_each(|card| writeln!(f, "{card}"))
    }
}

fn card(word: &str) -> Result<Card, String> {
    let digits = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    word.parse().map(Card).map_err(|_| {
        let fault = match word.strip_prefix(['-', '−']) {
            Some(rest) if digits(rest) => "is negative, and a card is 0 or more".to_owned(),
            _ if digits(word) => format!("is above the largest card, {}", u64::MAX),
            _ => "is not a whole number".to_owned(),
        };
        format!("`{}` {fault}", clip(word, 40))
    })
}

/// Where a deck of the wrong size most likely went wrong, given the cards on each row: at the first
/// row that is unlike most, or else at its end.
fn suspect_row(rows: &[usize]) -> (usize, String) {
    let start = rows.iter().position(|&cards| cards > 0).unwrap_or(0);
    let end = rows.iter().rposition(|&cards| cards > 0).map_or(0, |last| last + 1);
    let mut sorted = rows[start..end].to_vec();
    sorted.sort_unstable();
    let usual = sorted.get(sorted.len() / 2).copied().unwrap_or(0);
    match (start..end).find(|&row| rows[row] != usual) {
        Some(row) if rows[row] == 0 => (row + 1, "; this line is empty".to_owned()),
        Some(row) => (row + 1, format!("; this line has {}", count(rows[row], "card"))),
        None => (end.max(1), String::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ring::Ring;

    fn parse(text: &str) -> Result<Deck, String> {
        Deck::parse("deck.txt", text, &Ring::n_player().rules).map_err(|error| error.to_string())
    }

    #[test]
    fn layout_does_not_matter() {
        let plain = parse("1\n2\n3\n4\n5\n6\n7\n8\n").unwrap();
        for text in [
            "1 2 3 4 5 6 7 8",
            "1,2,3,4\r\n5,6,7,8\r\n",
            "\n 1 \n\n2\t3;4\r5\u{a0}6\n07\n\"8\"\n\n",
            "[1, 2, 3, 4, 5, 6, 7, 8]",
        ] {
            assert_eq!(parse(text).as_ref(), Ok(&plain), "{text:?}");
        }
    }

    #[test]
    fn deals_round_the_players_then_the_piles() {
        let deal = parse("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16").unwrap().deal();
        assert_eq!(deal.hands, [[1, 3, 5, 7].map(Card), [2, 4, 6, 8].map(Card)]);
        assert_eq!(deal.piles, [[9, 11, 13, 15].map(Card), [10, 12, 14, 16].map(Card)]);
    }

    #[test]
    fn a_refusal_gives_the_line_and_the_cause() {
        for (text, message) in [
            ("", "deck.txt:1: the deck has no cards"),
            ("1\n-3", "deck.txt:2: `-3` is negative, and a card is 0 or more"),
            ("1\n2\n4.3", "deck.txt:3: `4.3` is not a whole number"),
            ("1\n\x1bc", r"deck.txt:2: `\u{1b}c` is not a whole number"),
            (
                "99999999999999999999",
                "deck.txt:1: `99999999999999999999` is above the largest card, \
                 18446744073709551615",
            ),
            (
                "1\n2\n\n4\n5\n6\n7\n8",
                "deck.txt:3: the deck has 7 cards, but needs 8 for each player; this line is empty",
            ),
            (
                "1\n2 3\n3\n4\n5\n6\n7\n8",
                "deck.txt:2: the deck has 9 cards, but needs 8 for each player; this line \
                 has 2 cards",
            ),
        ] {
            assert_eq!(parse(text).unwrap_err(), message);
        }
    }
}
