//! One file of a game, as numbered lines, in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::rc::Rc;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::util::text;

/// A longer line is reported and not read.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// A larger file is reported and not read.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A file that may be part of a game.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its path within the game's folder.
    pub name: String,
    pub size: u64,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Disk(PathBuf),
    Memory(Rc<str>),
}

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub struct RawLine<'a> {
    pub number: u32,
    /// In UTF-8. Cut just past [`MAX_LINE_BYTES`].
    pub bytes: &'a [u8],
    /// False for a last line that no line break ends.
    pub ended: bool,
}

impl Source {
    pub fn on_disk(name: String, path: PathBuf, size: u64) -> Self {
        Self { name, size, content: Content::Disk(path) }
    }

    pub fn in_memory(name: &str, text: &str) -> Self {
        Self { name: name.into(), size: text.len() as u64, content: Content::Memory(text.into()) }
    }

    /// Visits each line, whether LF, CRLF or CR ends it, until `visit` breaks off.
    pub fn lines(&self, visit: impl FnMut(RawLine<'_>) -> ControlFlow<()>) -> io::Result<()> {
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", self.name));
        match &self.content {
            Content::Memory(text) => split(&mut text.as_bytes(), visit),
            Content::Disk(path) => {
                let file = File::open(path).map_err(named)?.take(MAX_FILE_BYTES);
                let mut file = BufReader::with_capacity(1 << 16, file);
                let encoding = text::encoding(file.fill_buf().map_err(named)?, false);
                let decoded = DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding).filter(|&it| it != UTF_8))
                    .bom_override(true)
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(file);
                split(&mut BufReader::with_capacity(1 << 16, decoded), visit).map_err(named)
            }
        }
    }
}

fn split(
    reader: &mut dyn BufRead,
    mut visit: impl FnMut(RawLine<'_>) -> ControlFlow<()>,
) -> io::Result<()> {
    // The start of a line that runs on into the next buffer.
    let mut carried: Vec<u8> = Vec::new();
    let carry = |carried: &mut Vec<u8>, more: &[u8]| {
        carried.extend_from_slice(&more[..more.len().min(MAX_LINE_BYTES + 1 - carried.len())]);
    };
    let (mut number, mut after_return) = (1, false);
    loop {
        let buffer = reader.fill_buf()?;
        if buffer.is_empty() {
            if !carried.is_empty() {
                let _ = visit(RawLine { number, bytes: &carried, ended: false });
            }
            return Ok(());
        }
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', buffer) {
            let mut bytes = &buffer[start..end];
            if !carried.is_empty() {
                carry(&mut carried, bytes);
                bytes = &carried;
            }
            let rest_of_crlf = after_return && bytes.is_empty() && buffer[end] == b'\n';
            if !rest_of_crlf {
                if visit(RawLine { number, bytes, ended: true }).is_break() {
                    return Ok(());
                }
                number += 1;
            }
            carried.clear();
            (start, after_return) = (end + 1, buffer[end] == b'\r');
        }
        carry(&mut carried, &buffer[start..]);
        let length = buffer.len();
        reader.consume(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_wherever_a_buffer_ends() {
        for capacity in 3..12 {
            let mut reader = BufReader::with_capacity(capacity, "ab\r\n\r\ncd\ref\ng".as_bytes());
            let mut lines = Vec::new();
            let keep = |line: RawLine<'_>| {
                lines.push(format!("{}{}{}", line.number, line.bytes.escape_ascii(), line.ended));
                ControlFlow::Continue(())
            };
            split(&mut reader, keep).unwrap();
            assert_eq!(lines, ["1abtrue", "2true", "3cdtrue", "4eftrue", "5gfalse"]);
        }
    }
}
