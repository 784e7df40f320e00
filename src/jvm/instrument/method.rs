//! Chooses the hooks for each instruction of a program's method.

use std::iter;

use ristretto_classfile::ClassFile;
use ristretto_classfile::attributes::Instruction;

use super::Result;
use super::emit::{self, Emitter, HOOKS, Method, Rewrite, Spill, TAKES_OBJECT};
use super::index::{Index, Treatment};
use super::library::{self, MODELS, OBJECT, Use};
use super::loops;
use super::pool::{self, Kind, Member};
use super::splice::Patch;
use crate::schedule::{Action, Place, Site, Sites};

const CALLS: &str = "cardring/engine/Calls";
const TAKES_OBJECT_AND_SITE: &str = "(Ljava/lang/Object;I)V";

/// Rewrites every method of a class, adding its sites to `sites`.
pub fn instrument(class: &mut ClassFile<'static>, index: &Index, sites: &mut Sites) -> Result<()> {
    emit::rewrite_methods(class, |method, emitter| {
        Rewriter { index, sites, emitter, method, at: 0 }.rewrite()
    })
}

struct Rewriter<'a, 'e, 'pool> {
    index: &'a Index,
    sites: &'a mut Sites,
    emitter: &'a mut Emitter<'e, 'pool>,
    method: &'a Method<'a>,
    /// The position of the instruction in hand.
    at: usize,
}

impl Rewriter<'_, '_, '_> {
    fn rewrite(mut self) -> Result<Rewrite> {
        let mut prologue = Vec::new();
        if self.index.may_be_called_back(&self.method.member) {
            prologue.push(self.hook("callback", "()V")?);
        }
        if let Some(monitor) = self.method.monitor.clone() {
            prologue.push(monitor);
            prologue.extend(self.hook_at(HOOKS, "enterMethod", Action::Lock)?);
        }
        let mut patches = Vec::new();
        for (at, instruction) in self.method.body.code.iter().enumerate() {
            self.at = at;
            patches.push(self.patch(instruction)?);
        }
        for it in loops::find(&self.method.body, self.emitter.pool()) {
            self.mark_loop(&it, &mut patches)?;
        }
        Ok(Rewrite { prologue, patches })
    }

    fn mark_loop(&mut self, it: &loops::Loop, patches: &mut [Patch]) -> Result<()> {
        self.at = it.head;
        let site = self.site(Action::Loop)?;
        for end in &it.ends {
            let hook = self.hook(if end.counts { "count" } else { "close" }, "(I)V")?;
            patches[end.at].before.extend([site.clone(), hook]);
        }
        if it.ends.iter().all(|end| end.counts) {
            return Ok(());
        }
        let mut head = Vec::new();
        for &(local, kind) in &it.carried {
            let (widen, descriptor) = match kind {
                Kind::Int => (Some(Instruction::I2l), "(J)V"),
                Kind::Long => (None, "(J)V"),
                Kind::Float => (Some(Instruction::F2d), "(D)V"),
                Kind::Double => (None, "(D)V"),
                Kind::Reference => (None, TAKES_OBJECT),
            };
            head.extend(iter::once(kind.load(local)).chain(widen));
            head.push(self.hook("carry", descriptor)?);
        }
        head.extend([site, self.hook("head", "(I)V")?]);
        patches[it.head].before.splice(..0, head);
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
                let site = self.site(Action::ReadElement)?;
                patch.before = vec![Dup2, site, self.hook("readElement", READ)?];
            }
            Iastore | Bastore | Castore | Sastore => patch.before = self.element(Kind::Int)?,
            Lastore => patch.before = self.element(Kind::Long)?,
            Fastore => patch.before = self.element(Kind::Float)?,
            Dastore => patch.before = self.element(Kind::Double)?,
            Aastore => patch.before = self.element(Kind::Reference)?,
            Newarray(_) | Anewarray(_) => patch.after = self.made()?,
            Monitorenter => {
                let [site, enter] = self.hook_at(HOOKS, "enter", Action::Lock)?;
                (patch.before, patch.instruction) = (vec![site], enter);
            }
            Monitorexit => patch.instruction = self.hook("exit", TAKES_OBJECT)?,
            New(class) => patch.instruction = self.emitter.new_object(class)?,
            Return if self.method.member.name == "<clinit>" => {
                patch.before = vec![self.hook("initialised", "()V")?];
            }
            Invokevirtual(method)
            | Invokespecial(method)
            | Invokestatic(method)
            | Invokeinterface(method, _) => {
                let method = Member::at(self.emitter.pool(), method)?;
                let is_static = matches!(instruction, Invokestatic(_));
                if let Some(treatment) = self.index.treatment(&method, is_static) {
                    self.call(&mut patch, &method, treatment)?;
                }
            }
            Invokedynamic(constant) => {
                let method = Member::dynamic(self.emitter.pool(), constant)?;
                if method.name.starts_with("makeConcat") {
                    let action = Action::call("String", "concat");
                    patch.before = self.arguments(&method, &action)?;
                    patch.after = self.composed(Dup, action)?;
                }
            }
            _ => {}
        }
        Ok(patch)
    }

    fn field(&mut self, instruction: &Instruction, constant: u16) -> Result<Vec<Instruction>> {
        use Instruction::*;
        let named = Member::at(self.emitter.pool(), constant)?;
        let member = &self.method.member;
        // The object may not be initialised yet, and then it cannot be passed to a hook.
        let is_setting_up = matches!(instruction, Putfield(_))
            && member.is_constructor()
            && named.owner == member.owner;
        let field = self.index.declared(named);
        let Some(number) = self.index.variable(&field) else { return Ok(Vec::new()) };
        let number = Sipush(number.try_into()?);
        let (owner, old) = match instruction {
            Getfield(_) | Putfield(_) => (Dup, vec![Dup, Getfield(constant)]),
            _ => (Aconst_null, vec![Getstatic(constant)]),
        };
        if matches!(instruction, Getfield(_) | Getstatic(_)) {
            let site = self.site(Action::Read(field.name))?;
            return Ok(vec![owner, number, site, self.hook("read", READ)?]);
        }
        let kind = Kind::of(&field.descriptor);
        let Spill { stores, loads } = self.emitter.spill([kind])?;
        let hook = if !is_setting_up {
            let descriptor = match kind {
                Kind::Reference => "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;II)V",
                _ => "(Ljava/lang/Object;JJII)V",
            };
            let bits = self.as_long(kind)?;
            let site = self.site(Action::Write(field.name))?;
            let call = vec![number, site, self.hook("write", descriptor)?];
            [self.computed()?, vec![owner], old, bits.clone(), loads.clone(), bits, call].concat()
        } else if self.index.is_volatile(&field) {
            vec![owner, number, self.hook("initialise", TAKES_OBJECT_AND_SITE)?]
        } else {
            return Ok(Vec::new());
        };
        Ok([stores, hook, loads].concat())
    }

    fn element(&mut self, kind: Kind) -> Result<Vec<Instruction>> {
        let Spill { stores, loads } = self.emitter.spill([Kind::Int, kind])?;
        let operands = match kind {
            Kind::Reference => vec![loads[0].clone(), Instruction::Lconst_0],
            _ => [loads.clone(), self.as_long(kind)?].concat(),
        };
        let site = self.site(Action::WriteElement)?;
        let call = vec![site, self.hook("writeElement", "(Ljava/lang/Object;IJI)V")?];
        Ok([stores, self.computed()?, vec![Instruction::Dup], operands, call, loads].concat())
    }

    /// Turns any number into a `long` that tells it from others. An object stays as it is.
    fn as_long(&mut self, kind: Kind) -> Result<Vec<Instruction>> {
        let mut bits = || self.emitter.call("java/lang/Double", "doubleToLongBits", "(D)J");
        Ok(match kind {
            Kind::Int => vec![Instruction::I2l],
            Kind::Float => vec![Instruction::F2d, bits()?],
            Kind::Double => vec![bits()?],
            Kind::Long | Kind::Reference => Vec::new(),
        })
    }

    /// The hook that marks a write of what has just been added or subtracted, if this is one.
    fn computed(&mut self) -> Result<Vec<Instruction>> {
        use Instruction::*;
        let mut before = self.method.body.code[..self.at].iter().rev();
        let source = before.find(|it| {
            !matches!(it, Dup | Dup_x1 | Dup_x2 | Dup2 | Dup2_x1 | Dup2_x2 | I2b | I2s | I2c)
        });
        match source {
            Some(Iadd | Isub | Ladd | Lsub | Fadd | Fsub | Dadd | Dsub) => {
                Ok(vec![self.hook("computed", "()V")?])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn call(&mut self, patch: &mut Patch, method: &Member, treatment: Treatment) -> Result<()> {
        let Treatment { usage, stand_in, provider } = treatment;
        let action = Action::call(&provider, &method.name);
        let is_for_each = loops::is_for_each(self.method.body.code, self.at, self.emitter.pool());
        match usage {
            Use::Pure => {}
            Use::Stateful => {
                patch.before.push(self.emitter.call(CALLS, "markNondeterministic", "()V")?);
            }
            Use::Next if !is_for_each => self.around(patch, "next", method, &action)?,
            Use::Unmodelled => {
                let hook = self.emitter.call(CALLS, "unmodelled", "(I)V")?;
                patch.before = vec![self.site(action)?, hook];
                return Ok(());
            }
            Use::Make => {
                if method.descriptor.starts_with("(Ljava/util/") {
                    self.around(patch, "look", method, &action)?;
                }
                // A call to the superclass's constructor leaves nothing on the stack.
                if method.owner != self.method.parent {
                    patch.after = self.made()?;
                }
            }
            Use::Read | Use::Next => self.around(patch, "read", method, &action)?,
            Use::Write => self.around(patch, "write", method, &action)?,
            Use::Look => self.around(patch, "look", method, &action)?,
            Use::Update => self.around(patch, "update", method, &action)?,
            Use::Reshape => self.around(patch, "reshape", method, &action)?,
            Use::Poll => self.around(patch, "poll", method, &action)?,
            Use::Consult => self.around(patch, "consult", method, &action)?,
            Use::Alter => self.around(patch, "alter", method, &action)?,
            Use::Io => self.around(patch, "io", method, &action)?,
            Use::Sync => self.around(patch, "sync", method, &action)?,
            Use::Take => self.around(patch, "take", method, &action)?,
            Use::Signal => self.around(patch, "signal", method, &action)?,
        }
        if !matches!(usage, Use::Make | Use::Write) {
            patch.before.extend(self.arguments(method, &action)?);
        }
        if usage == Use::Io && stand_in.is_none() {
            patch.before.extend(self.text_argument(method, action)?);
        } else if library::composes(method) {
            patch.after.extend(self.composed(Instruction::Dup, action)?);
        }
        stand_in.map_or(Ok(()), |stand_in| self.substitute(patch, method, stand_in))
    }

    fn substitute(&mut self, patch: &mut Patch, method: &Member, stand_in: Member) -> Result<()> {
        let is_super = matches!(patch.instruction, Instruction::Invokespecial(_));
        if is_super && method.name == "hashCode" {
            // The usual stand-in calls it virtually, which from `super.hashCode()` would recur.
            if self.method.parent == OBJECT {
                let platform = format!("{MODELS}Platform");
                patch.instruction =
                    self.emitter.call(&platform, "identityHashCode", &stand_in.descriptor)?;
            }
            return Ok(());
        }
        if library::packs(method, &stand_in) {
            patch.before.extend(self.emitter.pack(pool::parameters(&method.descriptor).count())?);
        }
        patch.instruction = self.emitter.stand_in(stand_in)?;
        Ok(())
    }

    /// Passes `hook` the receiver of a call or, if it has none, a first argument that is an object.
    fn around(
        &mut self,
        patch: &mut Patch,
        hook: &str,
        method: &Member,
        action: &Action,
    ) -> Result<()> {
        let kinds: Vec<Kind> = pool::parameters(&method.descriptor).map(Kind::of).collect();
        let Spill { mut stores, mut loads } =
            self.emitter.spill(kinds.iter().copied().chain([Kind::Reference]))?;
        // One more local holds what the hook gives, for the hook that follows the call.
        let (keep, kept) = (stores.remove(0), loads.remove(kinds.len()));
        let has_receiver =
            !matches!(patch.instruction, Instruction::Invokestatic(_)) && !method.is_constructor();
        stores.push(match kinds.first() {
            _ if has_receiver => Instruction::Dup,
            // What arraycopy changes is not its first argument.
            Some(Kind::Reference) if method.name == "arraycopy" => loads[2].clone(),
            Some(Kind::Reference) => loads[0].clone(),
            _ => Instruction::Aconst_null,
        });
        if ["write", "update", "reshape", "poll"].contains(&hook) {
            let call = self.emitter.call(CALLS, hook, "(Ljava/lang/Object;I)Ljava/lang/Object;")?;
            stores.extend([self.site(action.clone())?, call, keep]);
            patch.after = vec![kept, self.emitter.call(CALLS, "returned", TAKES_OBJECT)?];
        } else {
            stores.extend(self.hook_at(CALLS, hook, action.clone())?);
        }
        patch.before.extend([stores, loads].concat());
        Ok(())
    }

    /// Shows the race detector each collection that a call reads through its arguments.
    fn arguments(&mut self, method: &Member, action: &Action) -> Result<Vec<Instruction>> {
        let parameters: Vec<&str> = pool::parameters(&method.descriptor).collect();
        let is_read = |parameter: &str| library::reads_argument(method, parameter);
        if !parameters.iter().copied().any(is_read) {
            return Ok(Vec::new());
        }
        let Spill { mut stores, loads } =
            self.emitter.spill(parameters.iter().copied().map(Kind::of))?;
        for (load, _) in loads.iter().zip(parameters).filter(|(_, it)| is_read(it)) {
            stores.push(load.clone());
            stores.extend(self.hook_at(CALLS, "pass", action.clone())?);
        }
        Ok([stores, loads].concat())
    }

    /// Notes the text that a call is about to write, if it is given any.
    fn text_argument(&mut self, method: &Member, action: Action) -> Result<Vec<Instruction>> {
        let parameters: Vec<&str> = pool::parameters(&method.descriptor).collect();
        let is_text = |it: &&str| ["Ljava/lang/String;", "Ljava/lang/CharSequence;"].contains(it);
        let Some(text) = parameters.iter().position(is_text) else { return Ok(Vec::new()) };
        let Spill { stores, loads } = self.emitter.spill(parameters.into_iter().map(Kind::of))?;
        Ok([stores, self.composed(loads[text].clone(), action)?, loads].concat())
    }

    fn composed(&mut self, text: Instruction, action: Action) -> Result<Vec<Instruction>> {
        Ok(iter::once(text).chain(self.hook_at(HOOKS, "composed", action)?).collect())
    }

    fn made(&mut self) -> Result<Vec<Instruction>> {
        Ok(vec![Instruction::Dup, self.hook("made", TAKES_OBJECT)?])
    }

    /// Calls a hook that takes the object on top of the stack, and a new site.
    fn hook_at(&mut self, class: &str, name: &str, action: Action) -> Result<[Instruction; 2]> {
        Ok([self.site(action)?, self.emitter.call(class, name, TAKES_OBJECT_AND_SITE)?])
    }

    fn hook(&mut self, name: &str, descriptor: &str) -> Result<Instruction> {
        self.emitter.call(HOOKS, name, descriptor)
    }

    fn site(&mut self, action: Action) -> Result<Instruction> {
        let place = Place {
            class: self.method.member.owner.clone(),
            file: self.method.file.map(str::to_owned),
            line: self.method.body.line_of(self.at).into(),
        };
        Ok(Instruction::Sipush(self.sites.add(Site { place, action }).try_into()?))
    }
}

const READ: &str = "(Ljava/lang/Object;II)V";
