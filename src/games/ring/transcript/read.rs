//! A file's lines, gathered into accounts.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;

use super::find::Role;
use super::history::{ParseError, PlayerHistory};
use super::history_builder::{HistoryBuilder, ParsedLine};
use super::layout::Layout;
use super::meaning::{Clause, Interpreter};
use super::source::{MAX_FILE_BYTES, MAX_LINE_BYTES, Source};
use crate::games::ring::rules::MAX_PLAYERS;

/// Reads a file whose name tells whose it is.
pub fn own_file(source: &Source, role: Role, layout: &Layout) -> io::Result<PlayerHistory> {
    let mut scribe = HistoryBuilder::new(source, role);
    if source.size > MAX_FILE_BYTES {
        scribe.garble(ParseError::LargeFile);
        return Ok(scribe.finish());
    }
    let mut interpreter = Interpreter::new(layout);
    source.lines(|line| {
        if line.bytes.len() > MAX_LINE_BYTES {
            scribe.garble(ParseError::LongLine(line.number));
        } else {
            let (meaning, numbers) = interpreter.read(line.bytes);
            scribe.take(&ParsedLine { line, meaning: &meaning, numbers });
        }
        ControlFlow::Continue(())
    })?;
    Ok(scribe.finish())
}

/// Reads a file of unknown name, giving each line to the player or pile that it is about. A line
/// that names nobody goes with the one before it.
pub fn any_file(source: &Source, layout: &Layout) -> io::Result<BTreeMap<Role, PlayerHistory>> {
    let mut scribes: BTreeMap<Role, HistoryBuilder> = BTreeMap::new();
    let mut interpreter = Interpreter::new(layout);
    let mut current: Option<Role> = None;
    source.lines(|line| {
        if line.bytes.len() > MAX_LINE_BYTES || line.bytes.contains(&0) {
            return ControlFlow::Break(());
        }
        let (meaning, numbers) = interpreter.read(line.bytes);
        let named = match (&meaning.clauses[..], meaning.subject) {
            ([], _) => None,
            (&[Clause::Pile { pile: Some(slot), .. }], _) => Some(Role::Pile(numbers[slot])),
            (_, subject) => subject.map(|slot| Role::Player(numbers[slot])),
        };
        current = named.filter(|role| role.number() <= MAX_PLAYERS as u64).or(current);
        if let Some(role) = current {
            let scribe = scribes.entry(role).or_insert_with(|| HistoryBuilder::new(source, role));
            scribe.take(&ParsedLine { line, meaning: &meaning, numbers });
        }
        ControlFlow::Continue(())
    })?;
    Ok(scribes.into_iter().map(|(role, scribe)| (role, scribe.finish())).collect())
}
