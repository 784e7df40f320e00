//! A line's *shape*: its text with every number masked.
//!
//! A million lines have only a handful of shapes, so each shape is parsed once and cached. The
//! result refers to a line's numbers by their position.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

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

    /// Ends the line before the numbers at its end that are above `largest`.
    pub fn cut_numbers_above(&mut self, largest: u64) {
        while self.numbers.pop_if(|number| *number > largest).is_some() {
            self.key.truncate(memchr::memrchr(b'0', &self.key).unwrap_or(0));
        }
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

/// Whether only spaces, a comma or one tight mark part the number at `slot` from the one before.
pub fn is_in_a_list(shape: &str, slot: Slot) -> bool {
    let is_tight = |parting: &str| parting.len() == 1 && !parting.contains(['(', '[']);
    let parting = shape.split('0').nth(slot);
    parting.is_some_and(|parting| matches!(parting.trim(), "" | ",") || is_tight(parting))
}

/// As many of the numbers at `slots` as make one list. Its items are parted alike, or by any mix of
/// spaces, commas and "and", so the counter in `1 2 3 4 (17)` or `1 2 3 4, 17 turns` is none of them.
pub fn one_list(shape: &str, slots: Range<Slot>) -> Range<Slot> {
    let texts: Vec<String> =
        shape.split('0').map(|it| it.replace(char::is_whitespace, "")).collect();
    let text = |at: Slot| texts.get(at).map_or("", String::as_str);
    let goes_on = |&slot: &Slot| {
        let (parting, first) = (text(slot), text(slots.start + 1));
        let opens = parting.contains(['(', '[']) && !parting.contains([')', ']']);
        let is_prose = parting.chars().all(char::is_alphabetic)
            && !["", "card"].contains(&parting.to_lowercase().as_str());
        let is_plain = |parting: &str| matches!(parting, "" | "," | ";" | "&");
        let counts = text(slot + 1).starts_with(char::is_alphabetic) && text(slot + 1) != "and";
        parting.contains("and")
            || parting == first && !opens && !is_prose
            || is_plain(parting) && is_plain(first) && !counts
    };
    slots.start..(slots.start + 1..slots.end).find(|slot| !goes_on(slot)).unwrap_or(slots.end)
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

/// A duration, or a time of day with any date before it. Hours and minutes alone must follow a
/// number, a mark or "at", since `deck 1:3` is no time.
static TIME_STAMP: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(\d+[-/]\d+[-/]\d+[T_, ]+)?";
    let with_seconds = r"\d+:\d+:\d+([.,:]\d+)?";
    let without = r"(?<before>(^|\d\s|\bat|[^\w\s])\s*)\d+:\d+(?<after>$|[^:\d])";
    let duration = r"\d+(\.\d+)? ?[mun]s\b";
    let any = format!("{date}{with_seconds}|{without}|{duration}");
    Regex::new(&any).expect("the pattern is valid")
});

/// `line` without colour codes or time stamps, and with digits for cards written as words, if that
/// changes it.
pub fn respell(line: &str) -> Option<String> {
    const NAMES: [&str; 14] = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
        "jack", "queen", "king",
    ];
    let plain = anstream::adapter::strip_str(line).to_string();
    let plain = TIME_STAMP.replace_all(&plain, "${before}~${after}");
    let mut spelt = String::with_capacity(plain.len());
    let mut rest = &*plain;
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
