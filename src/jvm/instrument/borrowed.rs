//! Chooses the hooks for the JDK's own locks, queues and pools.
//!
//! A program is given copies of these classes, so they behave just as its JDK's do. The copies
//! park, start threads and tell the time through the models, and put each volatile or atomic
//! access into the history. The scheduler is not let in between those accesses.

use ristretto_classfile::ClassFile;
use ristretto_classfile::attributes::Instruction;

use super::Result;
use super::emit::{self, Emitter, HOOKS, Rewrite, Spill, TAKES_OBJECT, TAKES_TWO_OBJECTS};
use super::index::Index;
use super::library::MODELS;
use super::pool::{self, Kind, Member};
use super::splice::Patch;

const BORROWED: &str = "cardring/engine/Borrowed";

/// The models whose stand-ins the JDK's classes get. The others are for programs.
const STAND_INS: &[&str] = &["Threads", "ManagedThread", "Identified", "Monitors", "Clocks"];

/// The methods for which `Internals` stands in, with the descriptor that each has there.
const INTERNALS: &[(&str, &str, &str)] = &[
    ("/Unsafe", "park", "(Ljava/lang/Object;ZJ)V"),
    ("/Unsafe", "unpark", TAKES_TWO_OBJECTS),
    ("/System", "nanoTime", "()J"),
    ("/JavaLangAccess", "currentCarrierThread", "(Ljava/lang/Object;)Ljava/lang/Thread;"),
    ("/SharedSecrets", "setJavaUtilConcurrentFJPAccess", TAKES_OBJECT),
    ("/ThreadLocalRandom", "eraseThreadLocals", TAKES_OBJECT),
    ("/ThreadLocalRandom", "setInheritedAccessControlContext", TAKES_TWO_OBJECTS),
];

pub fn instrument(class: &mut ClassFile<'static>, index: &Index) -> Result<()> {
    emit::rewrite_methods(class, |method, emitter| {
        let mut prologue = Vec::new();
        if let Some(monitor) = method.monitor.clone() {
            prologue = vec![monitor, emitter.call(BORROWED, "enterMethod", TAKES_OBJECT)?];
        }
        let is_a_task = method.member.owner.ends_with("/FutureTask");
        if ["setException", "completeThrowable"].contains(&method.member.name.as_str()) {
            // Only a plain future has one way to give its exception out.
            let future = if is_a_task { Instruction::Aload_0 } else { Instruction::Aconst_null };
            let kept = emitter.call(BORROWED, "kept", TAKES_TWO_OBJECTS)?;
            prologue.extend([future, Instruction::Aload_1, kept]);
        }
        if is_a_task && ["report", "exceptionNow"].contains(&method.member.name.as_str()) {
            prologue.extend([Instruction::Aload_0, emitter.call(BORROWED, "asked", TAKES_OBJECT)?]);
        }
        if method.member.name == "doExec" {
            prologue.extend([Instruction::Aload_0, emitter.call(BORROWED, "begin", TAKES_OBJECT)?]);
        }
        // A pool's queues order a task's fork before its start by fences, which are not followed.
        if method.member.owner.ends_with("$WorkQueue") && method.member.name.ends_with("ush") {
            prologue
                .extend([Instruction::Aload_1, emitter.call(BORROWED, "release", TAKES_OBJECT)?]);
        }
        let patches = method.body.code.iter().map(|it| patch(it, index, emitter));
        Ok(Rewrite { prologue, patches: patches.collect::<Result<_>>()? })
    })
}

fn patch(instruction: &Instruction, index: &Index, emitter: &mut Emitter<'_, '_>) -> Result<Patch> {
    use Instruction::*;
    let mut patch = Patch::keeping(instruction);
    match *instruction {
        Getfield(field) | Putfield(field) => {
            let field = index.declared(Member::at(emitter.pool(), field)?);
            if index.is_volatile(&field) {
                let (hook, value) = match instruction {
                    Getfield(_) => ("acquire", None),
                    _ => ("release", Some(Kind::of(&field.descriptor))),
                };
                let Spill { stores, loads } = emitter.spill(value)?;
                let hook = vec![Dup, emitter.call(BORROWED, hook, TAKES_OBJECT)?];
                patch.before = [stores, hook, loads].concat();
            }
        }
        Monitorenter => patch.instruction = emitter.call(BORROWED, "enter", TAKES_OBJECT)?,
        Monitorexit => patch.instruction = emitter.call(HOOKS, "exit", TAKES_OBJECT)?,
        New(class) => patch.instruction = emitter.new_object(class)?,
        Invokevirtual(method)
        | Invokespecial(method)
        | Invokestatic(method)
        | Invokeinterface(method, _) => {
            let method = Member::at(emitter.pool(), method)?;
            let is_it =
                |it: &&(&str, &str, &str)| method.owner.ends_with(it.0) && method.name == it.1;
            if let Some((_, name, descriptor)) = INTERNALS.iter().find(is_it) {
                patch.instruction =
                    emitter.call(&format!("{MODELS}Internals"), name, descriptor)?;
                return Ok(patch);
            }
            let treatment = index.treatment(&method, matches!(instruction, Invokestatic(_)));
            let is_wanted = |it: &Member| {
                it.owner.strip_prefix(MODELS).is_some_and(|model| STAND_INS.contains(&model))
            };
            if let Some(stand_in) = treatment.and_then(|it| it.stand_in).filter(is_wanted) {
                patch.instruction = emitter.stand_in(stand_in)?;
            } else if matches!(instruction, Invokevirtual(_)) {
                patch.before = exchange(&method, emitter)?;
            }
        }
        _ => {}
    }
    Ok(patch)
}

/// The hook for a call that accesses some object atomically, or nothing for any other call.
fn exchange(method: &Member, emitter: &mut Emitter<'_, '_>) -> Result<Vec<Instruction>> {
    let kinds: Vec<Kind> = pool::parameters(&method.descriptor).map(Kind::of).collect();
    let is_on_receiver = method.owner.starts_with("java/util/concurrent/atomic/");
    let is_on_argument = kinds.first() == Some(&Kind::Reference)
        && ["java/lang/invoke/VarHandle", "jdk/internal/misc/Unsafe"].contains(&&*method.owner);
    if !is_on_receiver && !is_on_argument {
        return Ok(Vec::new());
    }
    let Spill { stores, loads } = emitter.spill(kinds)?;
    let object = if is_on_receiver { Instruction::Dup } else { loads[0].clone() };
    let only_reads = method.name.starts_with("get") && !method.name.starts_with("getAnd");
    let hook = if only_reads { "acquire" } else { "exchange" };
    let hook = vec![object, emitter.call(BORROWED, hook, TAKES_OBJECT)?];
    Ok([stores, hook, loads].concat())
}
