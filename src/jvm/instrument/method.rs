//! Chooses the hooks for each instruction of a method.

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{ClassFile, MethodAccessFlags};

use super::index::{Index, Treatment};
use super::library::{self, Use};
use super::loops::{self, Loop};
use super::pool::{self, Adder, Kind, Member};
use super::splice::{Body, Patch};
use super::{Error, Result};
use crate::schedule::{Action, Place, Site, Sites};

const HOOKS: &str = "cardring/engine/Hooks";
/// The most that a hook's arguments add to the stack.
const HOOK_STACK: u16 = 4;

/// Rewrites every method of a class, adding its sites to `sites`.
pub fn instrument_all(
    class: &mut ClassFile<'static>,
    index: &Index,
    sites: &mut Sites,
) -> Result<()> {
    let pool = &mut class.constant_pool;
    let name = pool::class_name(pool, class.this_class)?;
    let parent = pool::class_name(pool, class.super_class)?;
    if let Some(model) = library::subclass_of(&parent) {
        class.super_class = pool.add_class(model)?;
    }
    let file = class.attributes.iter().find_map(|it| match it {
        Attribute::SourceFile { source_file_index, .. } => {
            pool::text(pool, *source_file_index).ok()
        }
        _ => None,
    });
    let mut constants = Adder::new(pool);
    for method in &mut class.methods {
        let member = Member {
            owner: name.clone(),
            name: pool::text(constants.pool, method.name_index)?,
            descriptor: pool::text(constants.pool, method.descriptor_index)?,
        };
        for attribute in &mut method.attributes {
            let Attribute::Code {
                max_stack, max_locals, code, exception_table, attributes, ..
            } = attribute
            else {
                continue;
            };
            let monitor =
                method.access_flags.contains(MethodAccessFlags::SYNCHRONIZED).then(|| {
                    if method.access_flags.contains(MethodAccessFlags::STATIC) {
                        Instruction::Ldc_w(class.this_class)
                    } else {
                        Instruction::Aload_0
                    }
                });
            let mut rewriter = Rewriter {
                index,
                sites,
                constants: &mut constants,
                method: &member,
                parent: &parent,
                place: Place { class: name.clone(), file: file.clone(), line: 0 },
                spare: *max_locals,
                locals: *max_locals,
            };
            rewriter.rewrite(Body { code, handlers: exception_table, attributes }, monitor)?;
            *max_locals = rewriter.locals;
            *max_stack = max_stack.checked_add(HOOK_STACK).ok_or(Error::TooLarge)?;
            method.access_flags.remove(MethodAccessFlags::SYNCHRONIZED);
        }
    }
    Ok(())
}

struct Rewriter<'a, 'pool> {
    index: &'a Index,
    sites: &'a mut Sites,
    constants: &'a mut Adder<'pool>,
    method: &'a Member,
    parent: &'a str,
    /// Of the instruction in hand.
    place: Place,
    /// The first local variable that the method itself does not use.
    spare: u16,
    locals: u16,
}

/// Instructions that move operands into spare locals, to get at what lies under them, and back.
struct Spill {
    stores: Vec<Instruction>,
    loads: Vec<Instruction>,
}

impl Rewriter<'_, '_> {
    /// `monitor` loads the object that the method is synchronized on, if it is.
    fn rewrite(&mut self, mut body: Body<'_>, monitor: Option<Instruction>) -> Result<()> {
        self.place.line = body.line_of(0).into();
        let mut prologue = Vec::new();
        if self.index.may_be_called_back(self.method) {
            prologue.push(self.hook("callback", "()V")?);
        }
        let mut leave = None;
        if let Some(monitor) = monitor {
            prologue.push(monitor);
            prologue.extend(self.hook_at("enterMethod", Action::Lock)?);
            leave = Some(self.hook("exitMethod", "()V")?);
        }
        let mut patches = Vec::new();
        for (at, instruction) in body.code.iter().enumerate() {
            self.place.line = body.line_of(at).into();
            let mut patch = self.patch(instruction)?;
            if let Some((head, kind)) = loops::closed_by(body.code, at, self.constants.pool) {
                self.place.line = body.line_of(head).into();
                let hook = if kind == Loop::Counting { "loop" } else { "lap" };
                patch.before = vec![self.site(Action::Loop)?, self.hook(hook, "(I)V")?];
            }
            if is_return(instruction) {
                patch.before.extend(leave.clone());
            }
            patches.push(patch);
        }
        let start = body.splice(prologue, patches)?;
        if let Some(leave) = leave {
            let throwable = self.constants.pool.add_class("java/lang/Throwable")?;
            body.finally(start, leave, throwable, self.constants.pool.add_utf8("StackMapTable")?)?;
        }
        Ok(())
    }

    fn patch(&mut self, instruction: &Instruction) -> Result<Patch> {
        use Instruction::*;
        let mut patch = Patch::keeping(instruction);
        match *instruction {
            Getfield(field) | Putfield(field) | Getstatic(field) | Putstatic(field) => {
                patch.before = self.field(instruction, field)?;
            }
            Iaload | Laload | Faload | Daload | Aaload | Baload | Caload | Saload => {
                patch.before = vec![Dup2, Pop];
                patch.before.extend(self.hook_at("read", Action::ReadElement)?);
            }
            Iastore | Bastore | Castore | Sastore => patch.before = self.element(Kind::Int)?,
            Lastore => patch.before = self.element(Kind::Long)?,
            Fastore => patch.before = self.element(Kind::Float)?,
            Dastore => patch.before = self.element(Kind::Double)?,
            Aastore => patch.before = self.element(Kind::Reference)?,
            Newarray(_) | Anewarray(_) => patch.after = self.made()?,
            Monitorenter => {
                let [site, enter] = self.hook_at("enter", Action::Lock)?;
                (patch.before, patch.instruction) = (vec![site], enter);
            }
            Monitorexit => patch.instruction = self.hook("exit", "(Ljava/lang/Object;)V")?,
            New(class) => {
                let class = pool::class_name(self.constants.pool, class)?;
                if let Some(model) = library::subclass_of(&class) {
                    patch.instruction = New(self.constants.pool.add_class(model)?);
                }
            }
            Invokevirtual(method)
            | Invokespecial(method)
            | Invokestatic(method)
            | Invokeinterface(method, _) => {
                let method = Member::at(self.constants.pool, method)?;
                let is_static = matches!(instruction, Invokestatic(_));
                if let Some(treatment) = self.index.treatment(&method, is_static) {
                    patch = self.call(patch, &method, treatment)?;
                }
            }
            _ => {}
        }
        Ok(patch)
    }

    fn field(&mut self, instruction: &Instruction, constant: u16) -> Result<Vec<Instruction>> {
        use Instruction::*;
        let named = Member::at(self.constants.pool, constant)?;
        // The object may not be initialised yet, and then it cannot be passed to a hook.
        let is_setting_up = self.method.is_constructor() && named.owner == self.method.owner;
        let field = self.index.declared(named);
        if !self.index.is_variable(&field) || is_setting_up && matches!(instruction, Putfield(_)) {
            return Ok(Vec::new());
        }
        let (owner, old) = match instruction {
            Getfield(_) | Putfield(_) => (Dup, vec![Dup, Getfield(constant)]),
            _ => (Aconst_null, vec![Getstatic(constant)]),
        };
        if matches!(instruction, Getfield(_) | Getstatic(_)) {
            return Ok(
                [vec![owner], self.hook_at("read", Action::Read(field.name))?.into()].concat()
            );
        }
        let kind = Kind::of(&field.descriptor);
        let Spill { stores, loads } = self.spill([kind])?;
        let action = Action::Write(field.name);
        let hook = if kind == Kind::Int {
            let call = vec![self.site(action)?, self.hook("assign", "(Ljava/lang/Object;III)V")?];
            [old, loads.clone(), call].concat()
        } else {
            self.hook_at("write", action)?.into()
        };
        Ok([stores, vec![owner], hook, loads].concat())
    }

    fn element(&mut self, kind: Kind) -> Result<Vec<Instruction>> {
        let Spill { stores, loads } = self.spill([Kind::Int, kind])?;
        let hook = self.hook_at("write", Action::WriteElement)?.into();
        Ok([stores, vec![Instruction::Dup], hook, loads].concat())
    }

    fn call(&mut self, mut patch: Patch, method: &Member, treatment: Treatment) -> Result<Patch> {
        let Treatment { usage, stand_in, provider } = treatment;
        let action = Action::call(&provider, &method.name);
        match usage {
            Use::Pure => {}
            Use::Stateful => patch.before.push(self.hook("markNondeterministic", "()V")?),
            Use::Unmodelled => {
                patch.before = vec![self.site(action)?, self.hook("unmodelled", "(I)V")?]
            }
            Use::Make => {
                if method.descriptor.starts_with("(Ljava/util/") {
                    patch.before = self.before_call("look", &patch, method, action)?;
                }
                // A call to the superclass's constructor leaves nothing on the stack.
                if method.owner != self.parent {
                    patch.after = self.made()?;
                }
            }
            Use::Read => patch.before = self.before_call("read", &patch, method, action)?,
            Use::Write => patch.before = self.before_call("write", &patch, method, action)?,
            Use::Look => patch.before = self.before_call("look", &patch, method, action)?,
            Use::Update => patch.before = self.before_call("update", &patch, method, action)?,
            Use::Reshape => patch.before = self.before_call("reshape", &patch, method, action)?,
            Use::Poll => patch.before = self.before_call("poll", &patch, method, action)?,
            Use::Io => patch.before = self.before_call("io", &patch, method, action)?,
            Use::Sync => patch.before = self.before_call("sync", &patch, method, action)?,
        }
        // The stand-in for hashCode calls it virtually, which from `super.hashCode()` would recur.
        let recurs =
            matches!(patch.instruction, Instruction::Invokespecial(_)) && method.name == "hashCode";
        if let Some(stand_in) = stand_in.filter(|_| !recurs) {
            let constant = self.constants.method(stand_in)?;
            patch.instruction = if method.is_constructor() {
                Instruction::Invokespecial(constant)
            } else {
                Instruction::Invokestatic(constant)
            };
        }
        Ok(patch)
    }

    /// Passes `hook` the receiver of a call or, if it has none, a first argument that is an object.
    fn before_call(
        &mut self,
        hook: &str,
        call: &Patch,
        method: &Member,
        action: Action,
    ) -> Result<Vec<Instruction>> {
        let parameters: Vec<&str> = pool::parameters(&method.descriptor).collect();
        let Spill { mut stores, loads } = self.spill(parameters.iter().map(|it| Kind::of(it)))?;
        let first_object = parameters.first().filter(|it| Kind::of(it) == Kind::Reference);
        let has_receiver =
            !matches!(call.instruction, Instruction::Invokestatic(_)) && !method.is_constructor();
        let is_text = |it: &&str| ["Ljava/lang/String;", "Ljava/lang/CharSequence;"].contains(it);
        if let Some(text) = parameters.iter().position(is_text).filter(|_| hook == "io") {
            stores.extend([loads[text].clone(), self.hook("says", "(Ljava/lang/CharSequence;)V")?]);
        }
        stores.push(match first_object {
            _ if has_receiver => Instruction::Dup,
            // What arraycopy changes is not its first argument.
            Some(_) if method.name == "arraycopy" => loads[2].clone(),
            Some(_) => loads[0].clone(),
            None => Instruction::Aconst_null,
        });
        Ok([stores, self.hook_at(hook, action)?.into(), loads].concat())
    }

    fn made(&mut self) -> Result<Vec<Instruction>> {
        Ok(vec![Instruction::Dup, self.hook("made", "(Ljava/lang/Object;)V")?])
    }

    fn spill(&mut self, operands: impl IntoIterator<Item = Kind>) -> Result<Spill> {
        let (mut stores, mut loads, mut local) = (Vec::new(), Vec::new(), self.spare);
        for kind in operands {
            stores.insert(0, kind.store(local));
            loads.push(kind.load(local));
            local = local.checked_add(kind.slots()).ok_or(Error::TooLarge)?;
        }
        self.locals = self.locals.max(local);
        Ok(Spill { stores, loads })
    }

    /// Calls a hook that takes the object on top of the stack, and a new site.
    fn hook_at(&mut self, name: &str, action: Action) -> Result<[Instruction; 2]> {
        Ok([self.site(action)?, self.hook(name, "(Ljava/lang/Object;I)V")?])
    }

    fn hook(&mut self, name: &str, descriptor: &str) -> Result<Instruction> {
        let constant = self.constants.method(Member::new(HOOKS, name, descriptor))?;
        Ok(Instruction::Invokestatic(constant))
    }

    fn site(&mut self, action: Action) -> Result<Instruction> {
        let place = self.place.clone();
        Ok(Instruction::Sipush(self.sites.add(Site { place, action }).try_into()?))
    }
}

fn is_return(instruction: &Instruction) -> bool {
    use Instruction::*;
    matches!(instruction, Ireturn | Lreturn | Freturn | Dreturn | Areturn | Return)
}
