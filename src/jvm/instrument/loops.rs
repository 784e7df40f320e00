//! Finds a method's loops, and the local variables that steer each from one lap to the next.

use std::collections::BTreeSet;

use ristretto_classfile::ConstantPool;
use ristretto_classfile::attributes::Instruction;

use super::code::{self, Local, local_of};
use super::emit::is_return;
use super::flow::{Flow, Id};
use super::pool::{Kind, Member};
use super::splice::Body;

#[derive(Debug, PartialEq, Eq)]
pub struct Loop {
    pub head: usize,
    pub ends: Vec<End>,
    /// The locals that a lap may change and the next may be steered by.
    pub carried: Vec<(u16, Kind)>,
    /// All from which its end may follow, or `None` if it is not meant to end.
    pub conditions: Option<BTreeSet<Id>>,
}

/// A jump back to a loop's head.
#[derive(Debug, PartialEq, Eq)]
pub struct End {
    pub at: usize,
    /// Whether each lap that ends here has plainly moved a counter or an iterator on.
    pub counts: bool,
}

/// `start` is the place in `flow` of the method's first instruction.
pub fn find(body: &Body<'_>, pool: &ConstantPool<'_>, flow: &Flow, start: Id) -> Vec<Loop> {
    let code = &body.code[..];
    let survey = |(head, ends): (usize, Vec<usize>)| {
        let lap = code::lap(head, &ends);
        let in_flow = start + head..=start + lap.end();
        let touches = || lap.clone().filter_map(|at| Some((at, local_of(&code[at])?)));
        let steers = |&local: &u16| {
            let loads = touches().filter(|(_, it)| it.0 == local && matches!(it.1, Local::Load(_)));
            loads.into_iter().any(|(at, _)| flow.steers(start + at, Some(&in_flow)))
        };
        let changes = touches().filter(|(_, it)| !matches!(it.1, Local::Load(_)));
        let changed: BTreeSet<u16> = changes.map(|(_, (local, _))| local).collect();
        let carried: Vec<(u16, Kind)> = (changed.into_iter().filter(steers))
            .filter_map(|local| Some((local, first_read(body, head, local)?)))
            .collect();
        let leaves = |&at: &usize| {
            is_return(&code[at]) || code::successors(code, at).iter().any(|to| !lap.contains(to))
        };
        let exits: Vec<Id> = lap.clone().filter(leaves).map(|at| start + at).collect();
        let conditions = flow.conditions(&in_flow, &exits);
        // A counter that no test of the loop looks at brings its end no nearer.
        let is_tested =
            |at: usize| conditions.as_ref().is_some_and(|it| it.contains(&(start + at)));
        let steps_counter = |at: usize| {
            matches!(code[head..at].last().and_then(local_of),
                Some((local, Local::Increment)) if carried.contains(&(local, Kind::Int)))
                && is_tested(at - 1)
        };
        let iterates = is_for_each(code, head + FOR_EACH_NEXT, pool);
        let ends =
            ends.iter().map(|&at| End { at, counts: iterates || steps_counter(at) }).collect();
        Loop { head, ends, carried, conditions }
    };
    code::loops(code).into_iter().map(survey).collect()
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

/// The kind of value in the local, if some path from `start` reads it before writing it. The
/// verifier then vouches that it holds such a value at `start`.
fn first_read(body: &Body<'_>, start: usize, local: u16) -> Option<Kind> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(at) = pending.pop() {
        let Some(instruction) = body.code.get(at).filter(|_| seen.insert(at)) else { continue };
        let covers = |range: &std::ops::Range<u16>| {
            (usize::from(range.start)..usize::from(range.end)).contains(&at)
        };
        let handlers = body.handlers.iter().filter(|it| covers(&it.range_pc));
        pending.extend(handlers.map(|it| usize::from(it.handler_pc)));
        match local_of(instruction).filter(|it| it.0 == local) {
            Some((_, Local::Store(_))) => {}
            Some((_, Local::Load(kind))) => return Some(kind),
            Some((_, Local::Increment)) => return Some(Kind::Int),
            None => pending.extend(code::successors(body.code, at)),
        }
    }
    None
}
