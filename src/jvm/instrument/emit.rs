//! Walks a class's methods, and makes the instructions that call hooks.

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{ClassAccessFlags, ClassFile, ConstantPool, MethodAccessFlags};

use super::library;
use super::pool::{self, Adder, Kind, Member};
use super::shelf::Shelf;
use super::splice::{Body, Patch};
use super::{Error, Result};

pub const HOOKS: &str = "cardring/engine/Hooks";
pub const TAKES_OBJECT: &str = "(Ljava/lang/Object;)V";
pub const TAKES_TWO_OBJECTS: &str = "(Ljava/lang/Object;Ljava/lang/Object;)V";

/// The most that a hook's arguments add to the stack.
const HOOK_STACK: u16 = 8;

/// A method that is being rewritten.
pub struct Method<'a> {
    pub member: Member,
    pub file: Option<&'a str>,
    pub body: Body<'a>,
    /// Loads the object that it is synchronized on, if it is.
    pub monitor: Option<Instruction>,
}

/// The new code of a method. If it is synchronized, the prologue takes the monitor.
pub struct Rewrite {
    pub prologue: Vec<Instruction>,
    /// One for each instruction.
    pub patches: Vec<Patch>,
}

/// Instructions that move operands into spare locals, to get at what lies under them, and back.
pub struct Spill {
    pub stores: Vec<Instruction>,
    pub loads: Vec<Instruction>,
}

pub struct Emitter<'a, 'pool> {
    constants: &'a mut Adder<'pool>,
    /// The first local variable that the method itself does not use.
    spare: u16,
    locals: u16,
}

/// Rewrites each method as `choose` says. What every rewritten class needs is added here: a model
/// for a superclass, the release of a method's monitor, and a look at what is caught.
pub fn rewrite_methods(
    class: &mut ClassFile<'static>,
    mut choose: impl FnMut(&Method<'_>, &mut Emitter<'_, '_>) -> Result<Rewrite>,
) -> Result<()> {
    let file = source_file(class);
    let pool = &mut class.constant_pool;
    let name = pool::class_name(pool, class.this_class)?;
    let parent = pool::class_name(pool, class.super_class)?;
    if let Some(model) = library::subclass_of(&parent)
        && !class.access_flags.contains(ClassAccessFlags::INTERFACE)
    {
        class.super_class = pool.add_class(model)?;
    }
    let mut constants = Adder::new(pool);
    for method in &mut class.methods {
        let flags = method.access_flags;
        let Some(Attribute::Code {
            max_stack, max_locals, code, exception_table, attributes, ..
        }) = method.attributes.iter_mut().find(|it| matches!(it, Attribute::Code { .. }))
        else {
            continue;
        };
        let monitor = match flags.contains(MethodAccessFlags::STATIC) {
            true => Instruction::Ldc_w(class.this_class),
            false => Instruction::Aload_0,
        };
        let subject = Method {
            member: Member::of(&name, constants.pool, method.name_index, method.descriptor_index)?,
            file: file.as_deref(),
            body: Body { code, handlers: exception_table, attributes },
            monitor: flags.contains(MethodAccessFlags::SYNCHRONIZED).then_some(monitor),
        };
        let mut emitter =
            Emitter { constants: &mut constants, spare: *max_locals, locals: *max_locals };
        let rewrite = choose(&subject, &mut emitter)?;
        emitter.apply(subject, rewrite)?;
        *max_locals = emitter.locals;
        *max_stack = max_stack.checked_add(HOOK_STACK).ok_or(Error::TooLarge)?;
        method.access_flags.remove(MethodAccessFlags::SYNCHRONIZED);
    }
    Ok(())
}

pub fn source_file(class: &ClassFile<'_>) -> Option<String> {
    class.attributes.iter().find_map(|it| match it {
        Attribute::SourceFile { source_file_index, .. } => {
            pool::text(&class.constant_pool, *source_file_index).ok()
        }
        _ => None,
    })
}

impl Emitter<'_, '_> {
    fn apply(&mut self, mut method: Method<'_>, mut rewrite: Rewrite) -> Result<()> {
        for handler in method.body.handlers.iter().filter(|it| it.catch_type != 0) {
            let caught = pool::class_name(self.pool(), handler.catch_type)?;
            if let Some(patch) = rewrite.patches.get_mut(usize::from(handler.handler_pc))
                && library::may_catch_ours(&caught)
            {
                let look = [Instruction::Dup, self.call(HOOKS, "caught", CAUGHT)?];
                patch.before.splice(..0, look);
            }
        }
        let leave = method.monitor.map(|_| self.call(HOOKS, "exitMethod", "()V")).transpose()?;
        for patch in rewrite.patches.iter_mut().filter(|it| is_return(&it.instruction)) {
            patch.before.extend(leave.clone());
        }
        let start = method.body.splice(rewrite.prologue, rewrite.patches)?;
        if let Some(leave) = leave {
            let pool = &mut *self.constants.pool;
            let throwable = pool.add_class("java/lang/Throwable")?;
            method.body.finally(start, leave, throwable, pool.add_utf8("StackMapTable")?)?;
        }
        Ok(())
    }

    pub fn pool(&self) -> &ConstantPool<'static> {
        self.constants.pool
    }

    /// A call to a static method of the runtime.
    pub fn call(&mut self, class: &str, name: &str, descriptor: &str) -> Result<Instruction> {
        let constant = self.constants.method(Member::new(class, name, descriptor))?;
        Ok(Instruction::Invokestatic(constant))
    }

    pub fn text(&mut self, text: &str) -> Result<Instruction> {
        Ok(Instruction::Ldc_w(self.constants.text(text)?))
    }

    pub fn largest_int(&mut self) -> Result<Instruction> {
        Ok(Instruction::Ldc_w(self.constants.pool.add_integer(i32::MAX)?))
    }

    /// Moves the stream on the stack, which is of this class, onto the copy of the JDK's streams.
    pub fn adopt(&mut self, stream: &str) -> Result<[Instruction; 2]> {
        let descriptor = "(Ljava/util/stream/BaseStream;)Ljava/util/stream/BaseStream;";
        let adopt = self.call(Shelf::Streams.model(), "adopt", descriptor)?;
        Ok([adopt, Instruction::Checkcast(self.constants.pool.add_class(stream)?)])
    }

    /// A call to a model's method or constructor, in place of one to the library's.
    pub fn stand_in(&mut self, stand_in: Member) -> Result<Instruction> {
        let is_constructor = stand_in.is_constructor();
        let constant = self.constants.method(stand_in)?;
        Ok(match is_constructor {
            true => Instruction::Invokespecial(constant),
            false => Instruction::Invokestatic(constant),
        })
    }

    /// Makes an object of the class that this constant names, or of its model.
    pub fn new_object(&mut self, class: u16) -> Result<Instruction> {
        let model = library::subclass_of(&pool::class_name(self.pool(), class)?);
        let model = model.map(|it| self.constants.pool.add_class(it)).transpose()?;
        Ok(Instruction::New(model.unwrap_or(class)))
    }

    pub fn spill(&mut self, operands: impl IntoIterator<Item = Kind>) -> Result<Spill> {
        let (mut stores, mut loads, mut local) = (Vec::new(), Vec::new(), self.spare);
        for kind in operands {
            stores.insert(0, kind.store(local));
            loads.push(kind.load(local));
            local = local.checked_add(kind.slots()).ok_or(Error::TooLarge)?;
        }
        self.locals = self.locals.max(local);
        Ok(Spill { stores, loads })
    }

    /// Replaces this many objects on the stack with an array of them.
    pub fn pack(&mut self, count: usize) -> Result<Vec<Instruction>> {
        use Instruction::*;
        let Spill { mut stores, loads } = self.spill(vec![Kind::Reference; count])?;
        let object = self.constants.pool.add_class(library::OBJECT)?;
        stores.extend([Sipush(count.try_into()?), Anewarray(object)]);
        for (index, load) in (0..).zip(loads) {
            stores.extend([Dup, Sipush(index), load, Aastore]);
        }
        Ok(stores)
    }
}

const CAUGHT: &str = "(Ljava/lang/Throwable;)V";

pub fn is_return(instruction: &Instruction) -> bool {
    use Instruction::*;
    matches!(instruction, Ireturn | Lreturn | Freturn | Dreturn | Areturn | Return)
}
