//! What one method's instructions do to the stack, the local variables and the flow of control.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ristretto_classfile::ConstantPool;
use ristretto_classfile::attributes::{ExceptionTableEntry, Instruction};

use super::Result;
use super::emit::is_return;
use super::pool::{self, Kind, Member};
use super::splice::targets;

/// The positions of the instructions that may have made a value.
pub type Makers = Vec<usize>;

/// For each instruction, the makers of each slot that it takes from the stack, the deepest first.
/// javac leaves nothing on the stack that a jump backwards could change, so one pass is enough.
pub fn operands(code: &[Instruction], pool: &ConstantPool<'_>) -> Result<Vec<Vec<Makers>>> {
    let mut arriving: BTreeMap<usize, Vec<Makers>> = BTreeMap::new();
    let (mut stack, mut all) = (Vec::<Makers>::new(), Vec::new());
    for (at, instruction) in code.iter().enumerate() {
        if let Some(other) = arriving.remove(&at) {
            merge(&mut stack, &other);
        }
        let (takes, gives) = effect(instruction, pool)?;
        // A handler begins with an exception that no instruction made.
        let mut taken = vec![Makers::new(); takes.saturating_sub(stack.len())];
        taken.extend(stack.drain(stack.len().saturating_sub(takes)..));
        match shuffle(instruction) {
            Some(order) => {
                stack.extend(order.iter().map(|&slot| taken[slot].clone()));
                taken.clear();
            }
            None => stack.extend(vec![vec![at]; gives]),
        }
        all.push(taken);
        for target in targets(instruction, at).into_iter().filter(|&to| to > at) {
            merge(arriving.entry(target).or_default(), &stack);
        }
        if !goes_on(instruction) {
            stack.clear();
        }
    }
    Ok(all)
}

fn merge(into: &mut Vec<Makers>, other: &[Makers]) {
    into.resize(into.len().max(other.len()), Makers::new());
    for (mine, theirs) in into.iter_mut().zip(other) {
        mine.extend(theirs);
        mine.sort_unstable();
        mine.dedup();
    }
}

/// Which of the slots that it takes an instruction puts back, if it only moves them about.
fn shuffle(instruction: &Instruction) -> Option<&'static [usize]> {
    use Instruction::*;
    Some(match instruction {
        Pop | Pop2 => &[],
        Dup => &[0, 0],
        Dup_x1 => &[1, 0, 1],
        Dup_x2 => &[2, 0, 1, 2],
        Dup2 => &[0, 1, 0, 1],
        Dup2_x1 => &[1, 2, 0, 1, 2],
        Dup2_x2 => &[2, 3, 0, 1, 2, 3],
        Swap => &[1, 0],
        _ => return None,
    })
}

/// How many slots an instruction takes from the stack, and how many new ones it gives.
#[rustfmt::skip]
fn effect(instruction: &Instruction, pool: &ConstantPool<'_>) -> Result<(usize, usize)> {
    use Instruction::*;
    let slots = |descriptor: &str| usize::from(Kind::of(descriptor).slots());
    let call = |method: Member, receivers: usize| {
        let result = Some(method.result()).filter(|&it| it != "V").map_or(0, slots);
        (receivers + pool::parameters(&method.descriptor).map(slots).sum::<usize>(), result)
    };
    Ok(match *instruction {
        Getstatic(it) => (0, slots(&Member::at(pool, it)?.descriptor)),
        Getfield(it) => (1, slots(&Member::at(pool, it)?.descriptor)),
        Putstatic(it) => (slots(&Member::at(pool, it)?.descriptor), 0),
        Putfield(it) => (1 + slots(&Member::at(pool, it)?.descriptor), 0),
        Invokevirtual(it) | Invokespecial(it) | Invokeinterface(it, _) => {
            call(Member::at(pool, it)?, 1)
        }
        Invokestatic(it) => call(Member::at(pool, it)?, 0),
        Invokedynamic(it) => call(Member::dynamic(pool, it)?, 0),
        Multianewarray(_, dimensions) => (dimensions.into(), 1),
        Aconst_null | Iconst_m1 | Iconst_0 | Iconst_1 | Iconst_2 | Iconst_3 | Iconst_4 | Iconst_5
        | Fconst_0 | Fconst_1 | Fconst_2 | Bipush(_) | Sipush(_) | Ldc(_) | Ldc_w(_)
        | New(_) => (0, 1),
        Lconst_0 | Lconst_1 | Dconst_0 | Dconst_1 | Ldc2_w(_) => (0, 2),
        Pop | Dup | Ifeq(_) | Ifne(_) | Iflt(_) | Ifge(_) | Ifgt(_) | Ifle(_) | Ifnull(_)
        | Ifnonnull(_) | Tableswitch(_) | Lookupswitch(_) | Ireturn | Freturn | Areturn | Athrow
        | Monitorenter | Monitorexit => (1, 0),
        Ineg | Fneg | I2f | F2i | I2b | I2c | I2s | Newarray(_) | Anewarray(_) | Arraylength
        | Checkcast(_) | Instanceof(_) => (1, 1),
        I2l | I2d | F2l | F2d => (1, 2),
        Pop2 | Dup_x1 | Dup2 | Swap | If_icmpeq(_) | If_icmpne(_) | If_icmplt(_) | If_icmpge(_)
        | If_icmpgt(_) | If_icmple(_) | If_acmpeq(_) | If_acmpne(_) | Lreturn | Dreturn => (2, 0),
        Iaload | Faload | Aaload | Baload | Caload | Saload | Iadd | Isub | Imul | Idiv | Irem
        | Fadd | Fsub | Fmul | Fdiv | Frem | Ishl | Ishr | Iushr | Iand | Ior | Ixor | L2i | L2f
        | D2i | D2f | Fcmpl | Fcmpg => (2, 1),
        Laload | Daload | Lneg | Dneg | L2d | D2l => (2, 2),
        Iastore | Fastore | Aastore | Bastore | Castore | Sastore | Dup_x2 | Dup2_x1 => (3, 0),
        Lshl | Lshr | Lushr => (3, 2),
        Lastore | Dastore | Dup2_x2 => (4, 0),
        Lcmp | Dcmpl | Dcmpg => (4, 1),
        Ladd | Lsub | Lmul | Ldiv | Lrem | Dadd | Dsub | Dmul | Ddiv | Drem | Land | Lor
        | Lxor => (4, 2),
        _ => match local_of(instruction) {
            Some((_, Local::Load(kind))) => (0, kind.slots().into()),
            Some((_, Local::Store(kind))) => (kind.slots().into(), 0),
            _ => (0, 0),
        },
    })
}

/// Whether the next instruction may follow this one.
fn goes_on(instruction: &Instruction) -> bool {
    use Instruction::*;
    !is_return(instruction)
        && !matches!(instruction, Goto(_) | Goto_w(_) | Tableswitch(_) | Lookupswitch(_) | Athrow)
}

/// The instructions that may follow the one at `at`, unless it throws.
pub fn successors(code: &[Instruction], at: usize) -> Vec<usize> {
    let mut all = targets(&code[at], at);
    all.extend((goes_on(&code[at]) && at + 1 < code.len()).then_some(at + 1));
    all
}

/// For each instruction, those that may come just before it.
pub fn predecessors(code: &[Instruction], handlers: &[ExceptionTableEntry]) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new(); code.len()];
    let jumps =
        (0..code.len()).flat_map(|at| successors(code, at).into_iter().map(move |to| (at, to)));
    let throws = handlers
        .iter()
        .flat_map(|it| it.range_pc.clone().map(|at| (usize::from(at), usize::from(it.handler_pc))));
    for (from, to) in jumps.chain(throws).filter(|&(from, to)| from.max(to) < code.len()) {
        all[to].push(from);
    }
    all
}

/// The stores whose value the local may have at `at`, and whether it may still be a parameter.
pub fn stores_before(
    code: &[Instruction],
    predecessors: &[Vec<usize>],
    at: usize,
    local: u16,
) -> (Makers, bool) {
    let (mut stores, mut is_a_parameter) = (Makers::new(), false);
    let (mut seen, mut pending) = (vec![false; code.len()], vec![at]);
    while let Some(at) = pending.pop() {
        is_a_parameter |= at == 0;
        for &before in &predecessors[at] {
            match local_of(&code[before]) {
                _ if std::mem::replace(&mut seen[before], true) => {}
                Some((it, Local::Store(_) | Local::Increment)) if it == local => {
                    stores.push(before)
                }
                _ => pending.push(before),
            }
        }
    }
    (stores, is_a_parameter)
}

/// The head of each loop, with the jumps back to it.
pub fn loops(code: &[Instruction]) -> BTreeMap<usize, Vec<usize>> {
    let mut ends: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (at, instruction) in code.iter().enumerate() {
        if let Some(head) = targets(instruction, at).into_iter().filter(|&to| to <= at).min() {
            ends.entry(head).or_default().push(at);
        }
    }
    ends
}

/// The instructions of a loop.
pub fn lap(head: usize, ends: &[usize]) -> RangeInclusive<usize> {
    head..=ends.last().copied().unwrap_or(head)
}

/// For each instruction, the branches that directly decide whether it runs (Ferrante, Ottenstein
/// and Warren, 1987). A jump back is taken to leave its loop, so that every edge goes forwards.
pub fn guards(code: &[Instruction]) -> Vec<Vec<usize>> {
    let (loops, end) = (loops(code), code.len());
    let onward = |at: usize| {
        let past = |to: usize| loops.get(&to).map_or(end, |ends| at.max(*lap(to, ends).end()) + 1);
        Vec::from_iter(
            successors(code, at).into_iter().map(|to| if to > at { to } else { past(to) }),
        )
    };
    // The nearest instruction that every path from each one goes through.
    let mut meeting = vec![end; end + 1];
    let mut guards = vec![Vec::new(); end];
    for at in (0..end).rev() {
        let meet = |mut one: usize, mut other: usize| {
            while one != other {
                (one, other) = (meeting[one.min(other)], one.max(other));
            }
            one
        };
        let next = onward(at);
        meeting[at] = next.iter().copied().reduce(meet).unwrap_or(end);
        for mut guarded in next {
            while guarded < meeting[at] {
                guards[guarded].push(at);
                guarded = meeting[guarded];
            }
        }
    }
    guards
}

/// What an instruction does with a local variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Local {
    Load(Kind),
    Store(Kind),
    Increment,
}

pub fn local_of(instruction: &Instruction) -> Option<(u16, Local)> {
    use Instruction::*;
    const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
    // The opcodes come in runs: one for each kind, and in the short forms four for each.
    let offset = |first: Instruction| usize::from(instruction.code() - first.code());
    let short = |first: Instruction| {
        let offset = instruction.code().checked_sub(first.code())?;
        Some((u16::from(offset % 4), *KINDS.get(usize::from(offset / 4))?))
    };
    Some(match *instruction {
        Iload(n) | Lload(n) | Fload(n) | Dload(n) | Aload(n) => {
            (n.into(), Local::Load(KINDS[offset(Iload(0))]))
        }
        Istore(n) | Lstore(n) | Fstore(n) | Dstore(n) | Astore(n) => {
            (n.into(), Local::Store(KINDS[offset(Istore(0))]))
        }
        Iload_w(n) => (n, Local::Load(Kind::Int)),
        Lload_w(n) => (n, Local::Load(Kind::Long)),
        Fload_w(n) => (n, Local::Load(Kind::Float)),
        Dload_w(n) => (n, Local::Load(Kind::Double)),
        Aload_w(n) => (n, Local::Load(Kind::Reference)),
        Lstore_w(n) | Dstore_w(n) => (n, Local::Store(Kind::Long)),
        Istore_w(n) | Fstore_w(n) | Astore_w(n) => (n, Local::Store(Kind::Int)),
        Iinc(n, _) => (n.into(), Local::Increment),
        Iinc_w(n, _) => (n, Local::Increment),
        _ => match short(Istore_0) {
            Some((local, kind)) => (local, Local::Store(kind)),
            None => short(Iload_0).map(|(local, kind)| (local, Local::Load(kind)))?,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::Instruction::*;
    use super::*;

    #[test]
    fn a_value_is_traced_through_copies_and_both_arms_of_a_choice() {
        let code = [Iload_0, Ifeq(4), Iconst_1, Goto(5), Iconst_2, Dup, Iadd, Ireturn];
        let operands = operands(&code, &ConstantPool::new()).unwrap();
        assert_eq!(operands[6], [[2, 4], [2, 4]]);
    }

    #[test]
    fn a_branch_guards_its_arms_and_not_what_follows_a_loop_in_them() {
        let code = [Iload_0, Ifeq(6), Iload_1, Ifeq(6), Iinc(1, -1), Goto(2), Return];
        assert_eq!(guards(&code), [&[][..], &[], &[1], &[1], &[3], &[3], &[]]);
    }
}
