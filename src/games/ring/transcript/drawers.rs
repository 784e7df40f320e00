//! Telling from a single line of output which player is drawing, so that a thread can be named
//! after its player.

use super::chatter::Chatter;
use super::clause::{Clause, MoveKind, Statement};
use super::layout::Layout;
use super::meaning::Interpreter;

/// For each line, the number of the player whose draw it tells, if it surely tells one.
pub fn drawers(lines: &[&str], layout: &Layout) -> Vec<Option<u64>> {
    let chatter = Chatter::default();
    let mut interpreter = Interpreter::new(layout, &chatter);
    let draws = |it: &&Statement| matches!(it.clause, Clause::Move { half: MoveKind::Draw, .. });
    let drawer = |line: &&str| {
        let (meaning, numbers) = interpreter.read(line.as_bytes());
        let subject = meaning.statements.iter().find(draws).filter(|_| !meaning.guessed)?.subject?;
        numbers.get(subject).copied()
    };
    lines.iter().map(drawer).collect()
}
