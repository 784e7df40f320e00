//! A line, parted into its numbers and all the rest.
//!
//! A million lines have only a handful of shapes, so the grammar runs once a shape, and what it
//! finds refers to numbers by their position.

use std::ops::Range;

/// The position of a number among those of its line.
pub type Slot = usize;

/// The buffers for one line at a time.
#[derive(Default)]
pub struct Shape {
    /// The line with a `0` for each run of digits.
    pub key: Vec<u8>,
    /// One too large for a card is held as `u64::MAX`.
    pub numbers: Vec<u64>,
}

impl Shape {
    pub fn scan(&mut self, line: &[u8]) {
        self.key.clear();
        self.numbers.clear();
        let mut rest = line;
        while let Some(start) = rest.iter().position(u8::is_ascii_digit) {
            self.key.extend_from_slice(&rest[..start]);
            self.key.push(b'0');
            rest = &rest[start..];
            let mut number = 0u64;
            while let [digit @ b'0'..=b'9', after @ ..] = rest {
                number = number.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
                rest = after;
            }
            self.numbers.push(number);
        }
        self.key.extend_from_slice(rest);
    }
}

/// The bytes of `line` from the first of those numbers to the last.
pub fn span(line: &str, slots: &Range<Slot>) -> Option<Range<usize>> {
    let digit = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let mut starts = (0..line.len()).filter(|&at| digit(at) && (at == 0 || !digit(at - 1)));
    let mut ends = (1..=line.len()).filter(|&at| digit(at - 1) && !digit(at));
    if slots.is_empty() {
        return None;
    }
    Some(starts.nth(slots.start)?..ends.nth(slots.end - 1)?)
}

/// A piece of a shape. White space only parts one piece from the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    Number(Slot),
    Mark(char),
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut rest, mut slot) = (text, 0);
    while let Some(first) = rest.chars().next() {
        let run = |inside: fn(char) -> bool| rest.find(|c| !inside(c)).unwrap_or(rest.len());
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            length = run(|c| c.is_ascii_digit());
            tokens.push(Token::Number(slot));
            slot += 1;
        } else if first.is_alphabetic() {
            length = run(char::is_alphabetic);
            tokens.push(Token::Word(&rest[..length]));
        } else if !first.is_whitespace() && !matches!(first, '\u{feff}' | '\u{200b}') {
            tokens.push(Token::Mark(first));
        }
        rest = &rest[length..];
    }
    tokens
}

/// `line` without colour codes and with digits for cards written as words, if that changes it.
pub fn respell(line: &str) -> Option<String> {
    const NAMES: [&str; 14] = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
        "jack", "queen", "king",
    ];
    let plain = anstream::adapter::strip_str(line).to_string();
    let mut spelt = String::with_capacity(plain.len());
    let mut rest = plain.as_str();
    while let Some(start) = rest.find(char::is_alphabetic) {
        let end =
            rest[start..].find(|c: char| !c.is_alphabetic()).map_or(rest.len(), |n| start + n);
        let word = rest[start..end].to_lowercase();
        let value = NAMES.iter().position(|&name| name == word).or((word == "ace").then_some(1));
        let counts = [" of a kind", " cards"].iter().any(|after| rest[end..].starts_with(after))
            || rest[start..].starts_with("one card");
        match value {
            Some(value) if !counts => spelt += &format!("{}{value}", &rest[..start]),
            _ => spelt += &rest[..end],
        }
        rest = &rest[end..];
    }
    spelt += rest;
    (spelt != line).then_some(spelt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_covers_the_numbers_asked_for() {
        let line = "deck3 contents: 15 8 1";
        assert_eq!(&line[span(line, &(1..4)).unwrap()], "15 8 1");
        assert_eq!(span(line, &(1..5)), None);
    }

    #[test]
    fn cards_may_be_words() {
        assert_eq!(respell("hand: ACE, two, JACK").as_deref(), Some("hand: 1, 2, 11"));
        assert_eq!(respell("\x1b[32mplayer 1 wins\x1b[0m").as_deref(), Some("player 1 wins"));
        assert_eq!(respell("player 1 has four of a kind"), None);
    }
}
