//! Tells loops that count from loops that may be busy-waits.

use std::collections::HashSet;

use ristretto_classfile::ConstantPool;
use ristretto_classfile::attributes::Instruction;

use super::pool::Member;
use super::splice::targets;

/// What a jump backwards closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loop {
    /// Each lap moves a local variable or an iterator on.
    Counting,
    /// Each lap starts afresh, so only a change elsewhere can make it end.
    Repeating,
}

/// Where the loop that the instruction at `at` closes begins, and its kind, if it closes one.
///
/// This reads the code straight through, so it can take an unusual counting loop for a repeating
/// one. The runtime allows for that: it gives up on a loop only after many idle laps.
pub fn closed_by(
    code: &[Instruction],
    at: usize,
    pool: &ConstantPool<'_>,
) -> Option<(usize, Loop)> {
    let head = targets(&code[at], at).into_iter().filter(|&to| to <= at).min()?;
    let body = &code[head..=at];
    let counts = is_iteration(body, pool) || carries_a_local(body);
    Some((head, if counts { Loop::Counting } else { Loop::Repeating }))
}

fn is_iteration(body: &[Instruction], pool: &ConstantPool<'_>) -> bool {
    matches!(body, [_, Instruction::Invokeinterface(method, _), ..]
        if Member::at(pool, *method).is_ok_and(|it| it.name == "hasNext"))
}

/// Whether some local's new value comes from the one that it had on the last lap.
fn carries_a_local(body: &[Instruction]) -> bool {
    let mut initialised = HashSet::new();
    let mut operands = HashSet::new();
    for instruction in body {
        match local_of(instruction) {
            Some((local, Touch::Load)) => {
                operands.insert(local);
            }
            Some((local, touch)) => {
                let is_derived = touch == Touch::Increment || operands.contains(&local);
                if initialised.insert(local) && is_derived {
                    return true;
                }
                operands.clear();
            }
            None if !targets(instruction, 0).is_empty() => operands.clear(),
            None => {}
        }
    }
    false
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Load,
    Store,
    Increment,
}

#[rustfmt::skip]
fn local_of(instruction: &Instruction) -> Option<(u16, Touch)> {
    use Instruction::*;
    Some(match *instruction {
        Iload_0 | Lload_0 | Fload_0 | Dload_0 | Aload_0 => (0, Touch::Load),
        Iload_1 | Lload_1 | Fload_1 | Dload_1 | Aload_1 => (1, Touch::Load),
        Iload_2 | Lload_2 | Fload_2 | Dload_2 | Aload_2 => (2, Touch::Load),
        Iload_3 | Lload_3 | Fload_3 | Dload_3 | Aload_3 => (3, Touch::Load),
        Iload(n) | Lload(n) | Fload(n) | Dload(n) | Aload(n) => (n.into(), Touch::Load),
        Iload_w(n) | Lload_w(n) | Fload_w(n) | Dload_w(n) | Aload_w(n) => (n, Touch::Load),
        Istore_0 | Lstore_0 | Fstore_0 | Dstore_0 | Astore_0 => (0, Touch::Store),
        Istore_1 | Lstore_1 | Fstore_1 | Dstore_1 | Astore_1 => (1, Touch::Store),
        Istore_2 | Lstore_2 | Fstore_2 | Dstore_2 | Astore_2 => (2, Touch::Store),
        Istore_3 | Lstore_3 | Fstore_3 | Dstore_3 | Astore_3 => (3, Touch::Store),
        Istore(n) | Lstore(n) | Fstore(n) | Dstore(n) | Astore(n) => (n.into(), Touch::Store),
        Istore_w(n) | Lstore_w(n) | Fstore_w(n) | Dstore_w(n) | Astore_w(n) => (n, Touch::Store),
        Iinc(n, _) => (n.into(), Touch::Increment),
        Iinc_w(n, _) => (n, Touch::Increment),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Instruction::*;
    use super::*;

    fn last(code: &[Instruction]) -> Option<Loop> {
        closed_by(code, code.len() - 1, &ConstantPool::new()).map(|(_, kind)| kind)
    }

    #[test]
    fn a_counter_or_a_cursor_makes_a_loop_count() {
        let counter = [Iload_1, Ifeq(4), Iinc(1, -1), Goto(0)];
        let cursor = [Aload_1, Ifnull(6), Aload_1, Getfield(1), Astore_1, Goto(0)];
        assert_eq!(last(&counter), Some(Loop::Counting));
        assert_eq!(last(&cursor), Some(Loop::Counting));
    }

    #[test]
    fn a_polled_local_or_an_inner_counter_does_not() {
        let polled = [Aload_1, Ifnonnull(5), Invokestatic(1), Astore_1, Goto(0)];
        let nested = [Iconst_0, Istore_1, Iinc(1, 1), Iload_1, Ifeq(2), Goto(0)];
        assert_eq!(last(&polled), Some(Loop::Repeating));
        assert_eq!(last(&nested), Some(Loop::Repeating));
        assert_eq!(last(&[Nop, Goto(2)]), None);
    }
}
