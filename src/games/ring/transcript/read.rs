//! A file's lines, gathered into histories.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;

use super::clause::{Clause, Meaning, Statement};
use super::find::Role;
use super::history::{ParseError, PlayerHistory};
use super::history_builder::{HistoryBuilder, ParsedLine};
use super::meaning::Interpreter;
use super::source::{MAX_FILE_BYTES, MAX_LINE_BYTES, Source};
use crate::games::ring::rules::MAX_PLAYERS;

/// Reads a file whose name tells whose it is.
pub fn own_file(
    source: &Source,
    role: Role,
    interpreter: &mut Interpreter<'_>,
) -> io::Result<PlayerHistory> {
    let mut builder = HistoryBuilder::new(source, role, interpreter.ignored);
    if source.size > MAX_FILE_BYTES {
        builder.parse_error(ParseError::LargeFile);
        return Ok(builder.finish());
    }
    source.lines(|line| {
        if line.bytes.len() > MAX_LINE_BYTES {
            builder.parse_error(ParseError::LongLine(line.number));
        } else {
            let (meaning, numbers) = interpreter.read(line.bytes);
            let parsed = ParsedLine { line, meaning: &meaning, numbers, is_spliced: false };
            builder.take(&parsed, &meaning.statements);
        }
        ControlFlow::Continue(())
    })?;
    Ok(builder.finish())
}

/// Reads a file of unknown name, giving each statement to the player or pile that it is about. A
/// line that names nobody goes with the one before it.
pub fn any_file(
    source: &Source,
    interpreter: &mut Interpreter<'_>,
) -> io::Result<BTreeMap<Role, PlayerHistory>> {
    let (mut builders, ignored) = (BTreeMap::new(), interpreter.ignored);
    let mut current: Option<Role> = None;
    let mut splices = Splices::default();
    source.lines(|line| {
        if line.bytes.len() > MAX_LINE_BYTES || line.bytes.contains(&0) {
            return ControlFlow::Break(());
        }
        let (meaning, numbers) = interpreter.read(line.bytes);
        let is_spliced = splices.touch(&meaning, numbers);
        let parsed = ParsedLine { line, meaning: &meaning, numbers, is_spliced };
        let owner = |statement: &Statement| match statement.clause {
            Clause::Pile { pile: Some(slot), .. } => Some(Role::Pile(numbers[slot])),
            _ => statement.subject.map(|slot| Role::Player(numbers[slot])),
        };
        let shares = meaning.statements.chunk_by(|a, b| owner(a) == owner(b));
        for share in shares.chain(meaning.statements.is_empty().then_some(&[][..])) {
            let named = share.first().and_then(owner);
            current = named.filter(|role| role.number() <= MAX_PLAYERS as u64).or(current);
            if let Some(role) = current {
                let builder = builders
                    .entry(role)
                    .or_insert_with(|| HistoryBuilder::new(source, role, ignored));
                builder.take(&parsed, share);
            }
        }
        ControlFlow::Continue(())
    })?;
    Ok(builders.into_iter().map(|(role, builder)| (role, builder.finish())).collect())
}

/// Counts the threads that are in the middle of a line, in a file that they share.
///
/// A thread that prints a hand card by card may be cut into by another. Each ends its line once, so
/// as many are unfinished as there have been more beginnings than line breaks.
#[derive(Default)]
struct Splices {
    unfinished: usize,
}

impl Splices {
    /// Whether the next line may hold pieces from more than one thread.
    fn touch(&mut self, meaning: &Meaning, numbers: &[u64]) -> bool {
        let speakers = meaning.subjects.chunk_by(|&a, &b| numbers[a] == numbers[b]).count();
        let is_a_piece = meaning.wording.as_ref().is_some_and(|wording| wording.words.is_empty());
        let writing = self.unfinished + speakers.max(usize::from(!is_a_piece));
        self.unfinished = writing.saturating_sub(1);
        writing > 1 || is_a_piece && writing > 0
    }
}
