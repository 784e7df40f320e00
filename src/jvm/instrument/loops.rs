//! Finds a method's loops, and the local variables that each carries from one lap to the next.
//!
//! The runtime takes a lap that leaves those variables and all else as they were for a busy-wait.

use std::collections::{BTreeMap, BTreeSet};

use ristretto_classfile::ConstantPool;
use ristretto_classfile::attributes::Instruction;

use super::emit::is_return;
use super::pool::{Kind, Member};
use super::splice::{Body, targets};

#[derive(Debug, PartialEq, Eq)]
pub struct Loop {
    pub head: usize,
    pub ends: Vec<End>,
    /// The locals that a lap may change and the next may read, leaving out mere tallies.
    pub carried: Vec<(u16, Kind)>,
}

/// A jump back to a loop's head.
#[derive(Debug, PartialEq, Eq)]
pub struct End {
    pub at: usize,
    /// Whether each lap that ends here has plainly moved a counter or an iterator on.
    pub counts: bool,
}

pub fn find(body: &Body<'_>, pool: &ConstantPool<'_>) -> Vec<Loop> {
    let code = &body.code[..];
    let mut ends: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (at, instruction) in code.iter().enumerate() {
        if let Some(head) = targets(instruction, at).into_iter().filter(|&to| to <= at).min() {
            ends.entry(head).or_default().push(at);
        }
    }
    let survey = |(head, ends): (usize, Vec<usize>)| {
        let lap = &code[head..=ends.last().copied().unwrap_or(head)];
        let changes = lap.iter().filter_map(local_of).filter(|it| !matches!(it.1, Touch::Load(_)));
        let changed: BTreeSet<u16> = changes.map(|(local, _)| local).collect();
        let carried: Vec<(u16, Kind)> = (changed.into_iter())
            .filter(|&local| !is_tally(lap, local))
            .filter_map(|local| Some((local, first_read(body, head, local)?)))
            .collect();
        let steps_counter = |at: usize| {
            matches!(code[head..at].last().and_then(local_of),
                Some((local, Touch::Increment)) if carried.contains(&(local, Kind::Int)))
        };
        let iterates = is_for_each(code, head + FOR_EACH_NEXT, pool);
        let end = |at| End { at, counts: iterates || steps_counter(at) };
        Loop { head, ends: ends.into_iter().map(end).collect(), carried }
    };
    ends.into_iter().map(survey).collect()
}

/// How far the call of `next` is from the head of a for-each loop.
const FOR_EACH_NEXT: usize = 4;

/// Whether the instruction at `at` is the call of `next` that begins a lap of a for-each loop.
pub fn is_for_each(code: &[Instruction], at: usize, pool: &ConstantPool<'_>) -> bool {
    use Instruction::*;
    let is = |method: &u16, name| Member::at(pool, *method).is_ok_and(|it| it.name == name);
    matches!(code.get(at.saturating_sub(FOR_EACH_NEXT)..=at),
        Some([_, Invokeinterface(test, _), Ifeq(_), _, Invokeinterface(step, _)])
            if is(test, "hasNext") && is(step, "next"))
}

/// Whether a lap only ever adds to the local, which then cannot steer it.
fn is_tally(lap: &[Instruction], local: u16) -> bool {
    use Instruction::*;
    let loads =
        |at: &usize| matches!(local_of(&lap[*at]), Some((it, Touch::Load(_))) if it == local);
    (0..lap.len()).filter(loads).all(|at| {
        matches!(&lap[at..], [_, Iconst_1 | Lconst_1, Iadd | Ladd, store, ..]
            if local_of(store) == Some((local, Touch::Store)))
    })
}

/// The kind of value in the local, if some path from `start` reads it before writing it. The
/// verifier then vouches that it holds such a value at `start`.
fn first_read(body: &Body<'_>, start: usize, local: u16) -> Option<Kind> {
    use Instruction::*;
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(at) = pending.pop() {
        let Some(instruction) = body.code.get(at).filter(|_| seen.insert(at)) else { continue };
        let covers = |range: &std::ops::Range<u16>| {
            (usize::from(range.start)..usize::from(range.end)).contains(&at)
        };
        let handlers = body.handlers.iter().filter(|it| covers(&it.range_pc));
        pending.extend(handlers.map(|it| usize::from(it.handler_pc)));
        match local_of(instruction).filter(|it| it.0 == local) {
            Some((_, Touch::Store)) => continue,
            Some((_, Touch::Load(kind))) => return Some(kind),
            Some((_, Touch::Increment)) => return Some(Kind::Int),
            None => pending.extend(targets(instruction, at)),
        }
        let jumps =
            matches!(instruction, Goto(_) | Goto_w(_) | Tableswitch(_) | Lookupswitch(_) | Athrow);
        if !jumps && !is_return(instruction) {
            pending.push(at + 1);
        }
    }
    None
}

/// What an instruction does with a local variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Load(Kind),
    Store,
    Increment,
}

fn local_of(instruction: &Instruction) -> Option<(u16, Touch)> {
    use Instruction::*;
    use Kind::*;
    // The short forms come in runs of four opcodes, one run for each kind.
    let short = |first: Instruction| {
        let offset = instruction.code().checked_sub(first.code())?;
        let kind = *[Int, Long, Float, Double, Reference].get(usize::from(offset / 4))?;
        Some((u16::from(offset % 4), kind))
    };
    let (local, kind) = match *instruction {
        Iload(n) => (n.into(), Int),
        Lload(n) => (n.into(), Long),
        Fload(n) => (n.into(), Float),
        Dload(n) => (n.into(), Double),
        Aload(n) => (n.into(), Reference),
        Iload_w(n) => (n, Int),
        Lload_w(n) => (n, Long),
        Fload_w(n) => (n, Float),
        Dload_w(n) => (n, Double),
        Aload_w(n) => (n, Reference),
        Istore(n) | Lstore(n) | Fstore(n) | Dstore(n) | Astore(n) => {
            return Some((n.into(), Touch::Store));
        }
        Istore_w(n) | Lstore_w(n) | Fstore_w(n) | Dstore_w(n) | Astore_w(n) => {
            return Some((n, Touch::Store));
        }
        Iinc(n, _) => return Some((n.into(), Touch::Increment)),
        Iinc_w(n, _) => return Some((n, Touch::Increment)),
        _ => match short(Istore_0) {
            Some((local, _)) => return Some((local, Touch::Store)),
            None => short(Iload_0)?,
        },
    };
    Some((local, Touch::Load(kind)))
}

#[cfg(test)]
mod tests {
    use super::Instruction::*;
    use super::*;

    /// Whether the outermost loop counts, and what it carries.
    fn survey(code: &[Instruction]) -> (bool, Vec<(u16, Kind)>) {
        let body =
            Body { code: &mut code.to_vec(), handlers: &mut vec![], attributes: &mut vec![] };
        let outermost = find(&body, &ConstantPool::new()).remove(0);
        (outermost.ends[0].counts, outermost.carried)
    }

    #[test]
    fn a_tested_counter_counts_and_a_tally_is_ignored() {
        assert!(survey(&[Iload_1, Ifeq(4), Iinc(1, -1), Goto(0), Return]).0);
        let tally = [Getstatic(1), Ifeq(4), Iinc(1, 1), Goto(0), Iload_1, Ireturn];
        assert_eq!(survey(&tally), (false, vec![]));
    }

    #[test]
    fn a_local_is_carried_only_if_the_next_lap_can_read_it() {
        let two_cursors =
            [Lload_1, L2i, Istore_3, Iload_3, I2l, Lstore_1, Iload_3, Ifne(0), Return];
        assert_eq!(survey(&two_cursors), (false, vec![(1, Kind::Long)]));
        let polled = [Aload_1, Ifnonnull(5), Invokestatic(1), Astore_1, Goto(0), Return];
        assert_eq!(survey(&polled), (false, vec![(1, Kind::Reference)]));
        let inner_counter = [Iconst_0, Istore_1, Iinc(1, 1), Iload_1, Ifeq(2), Goto(0)];
        assert_eq!(survey(&inner_counter), (false, vec![]));
    }
}
