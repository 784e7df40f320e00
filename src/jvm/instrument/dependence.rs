//! What the [`Flow`] of a program says of its reads, its writes and its loops.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::flow::{Family, Flow, Form, Id, Node, Role};
use crate::schedule::Link;

/// How many calls up a write's test is looked for, as in `if (seat.isFree()) seat.take()`.
const MAX_CALLS: usize = 2;

/// The `if`s that directly decide whether a write is made. A loop's own test is no such `if`.
struct Test {
    /// The write, or the call that leads to it.
    guarded: Id,
    /// The last branch of each, in order; and all of their branches.
    branches: Vec<Id>,
    parts: BTreeSet<Id>,
}

/// A comparison of a variable with a number, which alone decides whether that variable is updated.
pub struct Bound {
    pub comparison: Id,
    /// Which operand the number is. The second of a branch that takes only one is 0.
    pub operand: usize,
    pub reads: Vec<(Id, Link)>,
}

impl Flow {
    /// Whether the value that `id` gives can decide what its thread does, other than what it prints
    /// and what it writes back to the variable that the value came from. If a `lap` is given, the
    /// rest of its method is left out.
    pub fn steers(&self, id: Id, lap: Option<&RangeInclusive<Id>>) -> bool {
        let origin = &self.nodes[id];
        let writes_another = |it: &Node| it.writes.is_some() && it.writes != origin.reads;
        let acts = |it: &Node| {
            matches!(it.role, Role::Effect | Role::Sync | Role::Return) || writes_another(it)
        };
        let is_outside = |it: Id| {
            lap.is_some_and(|lap| self.nodes[it].method == origin.method && !lap.contains(&it))
        };
        let steered = |it: Id| {
            let node = &self.nodes[it];
            let carries =
                |it: &Id| matches!(self.nodes[*it].role, Role::Store | Role::Branch { .. });
            let next =
                node.outputs.iter().copied().chain(node.guarded.iter().copied().filter(carries));
            next.filter(|&it| !is_outside(it)).collect()
        };
        reach([id], steered).into_iter().map(|it| &self.nodes[it]).any(|node| {
            node.escapes
                || writes_another(node)
                || matches!(node.role, Role::Branch { leaves_loop: true, .. })
                || node.guarded.iter().any(|&it| acts(&self.nodes[it]))
        })
    }

    /// Whether the value that `id` gives goes straight into a test.
    pub fn is_tested(&self, id: Id) -> bool {
        let onward = |it: Id| match &self.nodes[it] {
            node if node.escapes => Vec::new(),
            node => node.outputs.clone(),
        };
        reach([id], onward).into_iter().any(|it| matches!(self.nodes[it].role, Role::Branch { .. }))
    }

    /// The reads of the same family from which the write at `id` may follow. One that reads the
    /// variable itself does so atomically, and follows from nothing older.
    pub fn sources(&self, id: Id) -> Vec<(Id, Link)> {
        let write = &self.nodes[id];
        let Some(family) = write.writes.as_ref().filter(|_| write.reads.is_none()) else {
            return Vec::new();
        };
        let is_a_read = |it: &Id| self.nodes[*it].reads.as_ref() == Some(family);
        let value = self.value(id);
        let mut sources =
            Vec::from_iter(value.iter().copied().filter(is_a_read).map(|it| (it, Link::Computed)));
        if *family == Family::Entries {
            return sources;
        }
        for test in self.guarded(id, MAX_CALLS).into_iter().filter_map(|it| self.test(it)) {
            let does_more = self.does_more(&test, &value, is_a_read);
            if !does_more {
                // A value that has been found equal to another says no more than that other does.
                let is_on_equal_side =
                    |it: &Id| self.passes(*it, test.guarded) == Some([false, true, false]);
                let known = self.origins(test.parts.iter().copied().filter(is_on_equal_side));
                sources.retain(|it| it.1 != Link::Computed || !known.contains(&it.0));
                let is_a_key = |it: &Id| value.contains(it) && !is_a_read(it);
                if !known.iter().any(is_a_key) && self.looks_up(&test, is_a_key, is_a_read) {
                    continue;
                }
            }
            let link = if does_more { Link::Decided } else { Link::DecidedAlone };
            let reads = test.parts.iter().flat_map(|&it| self.makers(it)).filter(is_a_read);
            sources.extend(reads.map(|it| (it, link)));
        }
        let awaited = self.wait_before(id).into_iter().flat_map(|it| self.makers(it));
        sources.extend(awaited.filter(is_a_read).map(|it| (it, Link::Decided)));
        sources
    }

    /// The bounds that are tested before the write at `id`, if that updates its variable.
    pub fn bounds(&self, id: Id) -> Vec<Bound> {
        let family = &self.nodes[id].writes;
        let is_a_read = |it: &Id| self.nodes[*it].reads == *family;
        if matches!(family, None | Some(Family::Entries))
            || !is_a_read(&id) && !self.value(id).iter().any(is_a_read)
        {
            return Vec::new();
        }
        let bound = |guarded: Id| {
            let [branch] = self.nodes[guarded].guards[..] else { return None };
            let comparison = branch - usize::from(self.nodes[branch - 1].form == Form::Compare);
            let inputs = &self.nodes[comparison].inputs;
            let [left, right] = [inputs.first()?, inputs.last()?].map(|&it| self.originals([it]));
            let mut passes = self.passes(branch, guarded)?;
            let is_read = |it: &BTreeSet<Id>| it.iter().all(is_a_read);
            let (operand, reads) = match (is_read(&left), inputs.len() > 1 && is_read(&right)) {
                (true, false) => (1, left),
                (false, true) => (0, right),
                _ => return None,
            };
            if operand == 0 {
                passes.reverse();
            }
            let reads = reads.iter().map(|&it| (it, Link::Compared(passes))).collect();
            Some(Bound { comparison, operand, reads })
        };
        self.guarded(id, MAX_CALLS).into_iter().filter_map(bound).collect()
    }

    /// All that goes into what is written at `id`. What a recursive call gives is left out, as that is
    /// made from other elements.
    fn value(&self, id: Id) -> BTreeSet<Id> {
        let own = &self.methods[self.nodes[id].method].returns;
        let inputs =
            |it: Id| if own.contains(&it) { Vec::new() } else { self.nodes[it].inputs.clone() };
        reach(self.nodes[id].inputs.iter().copied(), inputs)
    }

    /// Whether the test decides more than that the `value` is worked out and written.
    fn does_more(
        &self,
        test: &Test,
        value: &BTreeSet<Id>,
        is_a_read: impl Fn(&Id) -> bool,
    ) -> bool {
        let within = test.branches[0] + 1..test.guarded;
        let behind = |it: Id| {
            let node = &self.nodes[it];
            let all = node.inputs.iter().chain(&node.guards).copied();
            all.filter(|it| within.contains(it) && !test.parts.contains(it)).collect()
        };
        let working = reach(value.iter().copied().filter(|it| within.contains(it)), behind);
        let arms = test.branches.iter().flat_map(|&branch| {
            let is_taken = move |it: Id| self.is_on_one_side(branch, it, test.guarded);
            self.nodes[branch].guarded.iter().map(move |&it| (it, is_taken(it)))
        });
        // If both ways give back what the variable then holds, the caller cannot tell them apart.
        let gives_the_value = |is_taken: bool| {
            let gives =
                |it: Id| self.makers(it).iter().any(|it| is_a_read(it) || working.contains(it));
            arms.clone()
                .any(|it| it.1 == is_taken && self.nodes[it.0].role == Role::Return && gives(it.0))
        };
        let acts = |node: &Node| match node.role {
            Role::Return => {
                !(node.inputs.is_empty() || gives_the_value(true) && gives_the_value(false))
            }
            Role::Store => {
                !node.outputs.is_empty() && !node.inputs.iter().all(|it| working.contains(it))
            }
            Role::Effect | Role::Print => true,
            _ => node.writes.is_some(),
        };
        let is_other =
            |it: Id| it != test.guarded && !value.contains(&it) && !working.contains(&it);
        arms.clone().any(|(it, is_taken)| is_taken && is_other(it) && acts(&self.nodes[it]))
    }

    /// Whether the test only asks if the variable already has a key from which the new value is made,
    /// as that of a cache does. Whatever another thread writes, to go ahead is then as good as to
    /// test again.
    fn looks_up(
        &self,
        test: &Test,
        is_a_key: impl Fn(&Id) -> bool,
        is_a_read: impl Fn(&Id) -> bool,
    ) -> bool {
        let behind = |it: Id| {
            let node = &self.nodes[it];
            let guards = node.guards.iter().filter(|_| node.role == Role::Return);
            node.inputs.iter().chain(guards).copied().collect()
        };
        let mut branches = reach(test.parts.iter().copied(), behind);
        branches.retain(|&it| {
            matches!(self.nodes[it].role, Role::Branch { .. })
                && self.makers(it).iter().any(&is_a_read)
        });
        let compared = self.origins(branches.iter().copied());
        let calls = compared.iter().copied().filter(|&it| self.nodes[it].form == Form::Equals);
        let is_an_equality =
            |it: &Id| matches!(self.nodes[*it].form, Form::Jump([less, _, more]) if less == more);
        branches.iter().all(is_an_equality)
            && self.origins(calls).iter().chain(&compared).any(is_a_key)
    }

    /// The tests of a loop that ends straight into `id`, as in `while (locked); locked = true`.
    fn wait_before(&self, id: Id) -> Vec<Id> {
        let start = self.methods[self.nodes[id].method].code.start;
        let is_quiet =
            |it: &Id| self.nodes[*it].role == Role::Quiet && self.nodes[*it].writes.is_none();
        let after_loop = (start..id).rev().take_while(is_quiet).last().unwrap_or(id)..=id;
        let leads_here = |it: &Id| match self.nodes[*it].role {
            Role::Branch { target, leaves_loop } => leaves_loop && after_loop.contains(&target),
            _ => false,
        };
        (start..id).filter(leads_here).collect()
    }

    /// All from which the end of this loop may follow, or `None` if only an exception or an
    /// interrupt can end it.
    pub fn conditions(&self, lap: &RangeInclusive<Id>, exits: &[Id]) -> Option<BTreeSet<Id>> {
        let method = self.nodes[*lap.start()].method;
        let is_inside = |it: &Id| self.nodes[*it].method != method || lap.contains(it);
        let guards = |it: Id| self.nodes[it].guards.iter().copied().filter(is_inside).collect();
        let mut branches = reach(exits.iter().copied(), guards);
        branches.retain(|&it| matches!(self.nodes[it].role, Role::Branch { .. }));
        let is_interrupt = |it: &Id| self.nodes[*it].role == Role::Interrupted;
        if branches.iter().all(|&it| self.nodes[it].inputs.iter().all(is_interrupt)) {
            return None;
        }
        let lambdas = self.methods.iter().filter(|it| it.is_called_back).flat_map(|it| &it.returns);
        let behind = |it: Id| {
            let node = &self.nodes[it];
            let is_chosen = matches!(node.role, Role::Store | Role::Return | Role::Branch { .. });
            let guards = node.guards.iter().filter(|_| is_chosen);
            let lambdas = lambdas.clone().take(if node.may_call_lambda { usize::MAX } else { 0 });
            let all = node.inputs.iter().chain(guards).chain(lambdas).copied();
            all.filter(|it| is_inside(it) && !is_interrupt(it)).collect()
        };
        Some(reach(branches, behind))
    }

    /// All that goes into the value of `id`.
    fn makers(&self, id: Id) -> BTreeSet<Id> {
        reach(self.nodes[id].inputs.iter().copied(), |it| self.nodes[it].inputs.clone())
    }

    /// All that the inputs of these are mere copies of.
    fn origins(&self, users: impl Iterator<Item = Id>) -> BTreeSet<Id> {
        let copied = |it: Id| match &self.nodes[it] {
            node if matches!(node.form, Form::Copy | Form::Compare) => node.inputs.clone(),
            _ => Vec::new(),
        };
        reach(users.flat_map(|it| self.nodes[it].inputs.clone()), copied)
    }

    /// What first made these values, which may since have been copied and returned.
    fn originals(&self, values: impl IntoIterator<Item = Id>) -> BTreeSet<Id> {
        let copied = |it: Id| {
            let (node, returns) = (&self.nodes[it], |it: &Id| self.nodes[*it].role == Role::Return);
            let copies = node.form == Form::Copy || returns(&it) || node.inputs.iter().all(returns);
            if copies { node.inputs.clone() } else { Vec::new() }
        };
        reach(values, copied).into_iter().filter(|&it| copied(it).is_empty()).collect()
    }

    /// `id` itself or, if its method always runs it, the calls that lead to it.
    fn guarded(&self, id: Id, calls: usize) -> Vec<Id> {
        let node = &self.nodes[id];
        if !node.guards.is_empty() || calls == 0 {
            return vec![id];
        }
        let callers = self.methods[node.method].callers.iter();
        callers.flat_map(|&call| self.guarded(call, calls - 1)).collect()
    }

    fn test(&self, guarded: Id) -> Option<Test> {
        let is_an_if =
            |it: &Id| matches!(self.nodes[*it].role, Role::Branch { leaves_loop: false, .. });
        // The parts of `a && b` jump to one place, with nothing done between them.
        let parts = |it: Id| {
            let is_a_part = |other: &Id| {
                let does_nothing = |it: &Node| it.writes.is_none() && it.role != Role::Store;
                self.nodes[*other].role == self.nodes[it].role
                    && self.nodes[*other..it].iter().all(does_nothing)
            };
            self.nodes[it].guards.iter().copied().filter(is_a_part).collect()
        };
        let mut branches =
            Vec::from_iter(self.nodes[guarded].guards.iter().copied().filter(is_an_if));
        branches.sort_unstable();
        (!branches.is_empty()).then(|| Test {
            guarded,
            parts: reach(branches.clone(), parts),
            branches,
        })
    }

    /// Whether the branch leads to `guarded` if its first operand is less, equal and greater.
    fn passes(&self, branch: Id, guarded: Id) -> Option<[bool; 3]> {
        let Form::Jump(jumps) = self.nodes[branch].form else { return None };
        Some(jumps.map(|it| it != self.is_on_one_side(branch, branch, guarded)))
    }

    fn is_on_one_side(&self, branch: Id, one: Id, other: Id) -> bool {
        let Role::Branch { target, .. } = self.nodes[branch].role else { return false };
        (one < target) == (other < target)
    }
}

/// All that can be reached from `starts`, and those themselves.
fn reach(starts: impl IntoIterator<Item = Id>, next: impl Fn(Id) -> Vec<Id>) -> BTreeSet<Id> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(next(id));
        }
    }
    reached
}
