//! Other people's text: decoding it, pointing into it, and showing it safely.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use itertools::Itertools;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// A mistake in a file that someone gave us: where it is, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    /// The file, as its owner would name it.
    pub file: String,
    /// The line, from 1, unless the file as a whole is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl InputError {
    pub(crate) fn at(file: impl Display, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::of(file, cause) }
    }

    pub(crate) fn of(file: impl Display, cause: impl Display) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.to_string() }
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", printable_lines(&self.cause))
    }
}

/// Reads and decodes a file of at most `limit` bytes. A longer one is refused.
pub fn read(path: &Path, limit: u64) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| super::disk::unreadable(path, &error))?;
    if bytes.len() as u64 > limit {
        let cause = format!("is larger than the limit of {} KiB", limit / 1024);
        return Err(InputError::of(path.display(), cause));
    }
    Ok(decode(&bytes).into_owned())
}

/// The text of a file that was handed in, whether in UTF-8, marked with a byte order, or in a
/// Windows code page. What a process prints is UTF-8, and needs no such guess.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    encoding(file, true).decode(file).0
}

/// The encoding of a file that begins with these bytes, or `is_whole` with them.
pub fn encoding(bytes: &[u8], is_whole: bool) -> &'static encoding_rs::Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    detector.guess(None, Utf8Detection::Allow)
}

/// The lines of `text`, whether they end in LF, CRLF or a lone CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// `text` on one line, with each character that could control a terminal or break XML written as
/// an escape, such as `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
            || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            c if steers(c) => shown.extend(c.escape_unicode()),
            c => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// Like [`printable`], but line breaks stay.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).join("\n")
}

/// Changes each text, number and the like in some JSON.
pub fn each_leaf(value: &mut Value, change: &impl Fn(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_leaf(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| each_leaf(field, change)),
        leaf => change(leaf),
    }
}

/// At most the first `most` characters of `text`, with an ellipsis if that cut it.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// The first character, and the rest.
pub fn split_first(text: &str) -> (&str, &str) {
    text.split_at(text.ceil_char_boundary(1))
}

/// `word` as one argument of a POSIX shell command.
pub fn shell_word(word: &str) -> String {
    // Quoting fails only on a NUL, which is allowed here.
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

/// Bytes as hexadecimal digits.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// "1 card", "2 cards".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// "1", "1 and 2", "1, 2 and 3". A long list ends in "and 44 more".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN - 2).len();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// A [`list`] of names, each in backticks.
pub fn quoted<T: Display>(names: impl IntoIterator<Item = T>) -> String {
    list(names.into_iter().map(|name| format!("`{name}`")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let wide = |swap: fn(u16) -> [u8; 2], text: &str| -> Vec<u8> {
            text.encode_utf16().flat_map(swap).collect()
        };
        for bytes in [
            b"caf\xc3\xa9 1".to_vec(),
            b"\xef\xbb\xbfcaf\xc3\xa9 1".to_vec(),
            b"caf\xe9 1".to_vec(),
            wide(u16::to_le_bytes, "\u{feff}café 1"),
            wide(u16::to_be_bytes, "\u{feff}café 1"),
        ] {
            assert_eq!(decode(&bytes), "café 1", "{bytes:?}");
        }
        assert_eq!(decode(b"\xe8\xe3\xf0\xee\xea 1 \xe1\xe5\xf0\xb8\xf2"), "игрок 1 берёт");
    }

    #[test]
    fn nothing_that_steers_a_terminal_is_printable() {
        assert_eq!(printable("a\x1b[2J\u{202e}\0\té"), r"a\u{1b}[2J\u{202e}\u{0} é");
    }

    #[test]
    fn a_shell_word_stays_one_word() {
        assert_eq!(shell_word("rigged-1"), "rigged-1");
        let word = "o'neil; $(x)";
        assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
    }

    #[test]
    fn lists_read_as_english() {
        assert_eq!(list([1]), "1");
        assert_eq!(list([1, 2, 3]), "1, 2 and 3");
        assert_eq!(list(1..=50), "1, 2, 3, 4, 5, 6 and 44 more");
    }
}
