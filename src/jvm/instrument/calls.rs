//! Chooses the hooks for a program's calls into the library.

use ristretto_classfile::attributes::Instruction;

use super::Result;
use super::emit::{HOOKS, Spill, TAKES_OBJECT, TAKES_TWO_OBJECTS};
use super::index::Treatment;
use super::library::{self, MODELS, Span, Use};
use super::loops;
use super::method::Rewriter;
use super::pool::{self, Kind, Member};
use super::rules::{Access, Handling};
use super::splice::Patch;

const CALLS: &str = "cardring/engine/Calls";
const CONTAINERS: &str = "cardring/engine/Containers";
const HANDLES: &str = "cardring/engine/Handles";

/// A call whose arguments have been moved into spare locals, with its receiver left on the stack.
struct Call<'a> {
    method: &'a Member,
    parameters: Vec<&'a str>,
    arguments: Vec<Instruction>,
    has_receiver: bool,
    /// Whether it is the superclass's method that is called.
    is_super: bool,
    /// Store and load one more local, for what a hook gives to the one that follows the call.
    token: [Instruction; 2],
    before: Vec<Instruction>,
    after: Vec<Instruction>,
}

impl Call<'_> {
    /// Loads the receiver or, if there is none, a first argument that is an object.
    fn subject(&self) -> Instruction {
        if self.has_receiver { Instruction::Dup } else { self.argument(0, Kind::Reference) }
    }

    /// Loads this argument if it is of this kind, and otherwise null or 0.
    fn argument(&self, number: usize, kind: Kind) -> Instruction {
        match self.parameters.get(number).map(|&it| Kind::of(it)) {
            Some(it) if it == kind => self.arguments[number].clone(),
            _ if kind == Kind::Int => Instruction::Iconst_0,
            _ => Instruction::Aconst_null,
        }
    }
}

impl Rewriter<'_, '_, '_, '_> {
    pub(super) fn call(
        &mut self,
        patch: &mut Patch,
        method: &Member,
        treatment: Treatment,
    ) -> Result<()> {
        let Treatment { usage, stand_in } = treatment;
        let is_super = matches!(patch.instruction, Instruction::Invokespecial(_));
        if self.index.goes_parallel
            && let Some(stream) = library::stream_made_by(method)
        {
            patch.after.extend(self.emitter.adopt(stream)?);
        }
        if library::reads_the_clock(method) && self.is_tested() {
            patch.before.push(self.emitter.call(CALLS, "deadline", "()V")?);
        }
        self.around(patch, method, usage, stand_in.is_some())?;
        if library::composes(method) {
            patch.after.extend(self.composed(Instruction::Dup)?);
        }
        let Some(stand_in) = stand_in else { return Ok(()) };
        if is_super && method.name == "hashCode" {
            // The usual stand-in calls it virtually, which from `super.hashCode()` would recur.
            return Ok(());
        }
        if let Some(supplier) = library::supplier(method) {
            patch.before.push(self.emitter.stand_in(supplier)?);
        } else if library::packs(method, &stand_in) {
            patch.before.extend(self.emitter.pack(pool::parameters(&method.descriptor).count())?);
        }
        patch.instruction = self.emitter.stand_in(stand_in)?;
        Ok(())
    }

    /// Puts the hooks for this use before and after the call.
    pub(super) fn around(
        &mut self,
        patch: &mut Patch,
        method: &Member,
        usage: Use,
        has_stand_in: bool,
    ) -> Result<()> {
        use Instruction::*;
        let parameters: Vec<&str> = pool::parameters(&method.descriptor).collect();
        let kinds = parameters.iter().copied().map(Kind::of).chain([Kind::Reference]);
        let Spill { mut stores, mut loads } = self.emitter.spill(kinds)?;
        let mut call = Call {
            token: [stores.remove(0), loads.remove(parameters.len())],
            has_receiver: !matches!(patch.instruction, Invokestatic(_) | Invokedynamic(_))
                && !method.is_constructor(),
            is_super: matches!(patch.instruction, Invokespecial(_)),
            arguments: loads,
            method,
            parameters,
            before: Vec::new(),
            after: Vec::new(),
        };
        self.hook_use(&mut call, usage)?;
        self.hook_arguments(&mut call, usage)?;
        if usage != Use::Pure && library::takes_a_limit(method) {
            call.before.extend_from_slice(&call.arguments[call.arguments.len() - 2..]);
            let descriptor = "(JLjava/util/concurrent/TimeUnit;)V";
            call.before.push(self.emitter.call(CALLS, "limit", descriptor)?);
        }
        let text = call.parameters.iter().position(|it| library::is_text(it));
        if let Some(text) = text.filter(|_| usage == Use::Io && !has_stand_in) {
            call.before.extend(self.composed(call.arguments[text].clone())?);
        }
        if !call.before.is_empty() || !call.after.is_empty() {
            patch.before.extend([stores, call.before, call.arguments].concat());
        }
        patch.after.extend(call.after);
        Ok(())
    }

    fn hook_use(&mut self, call: &mut Call<'_>, usage: Use) -> Result<()> {
        use Instruction::*;
        let (class, hook) = match usage {
            Use::Pure if call.has_receiver && library::is_a_stream(&call.method.owner) => {
                if library::stream_made_by(call.method).is_none() {
                    (CONTAINERS, "drain")
                } else {
                    let [keep, kept] = call.token.clone();
                    call.before.extend([Dup, keep]);
                    let piped = self.emitter.call(CONTAINERS, "piped", TAKES_TWO_OBJECTS)?;
                    call.after.extend([Dup, kept, piped]);
                    return Ok(());
                }
            }
            Use::Pure => return Ok(()),
            Use::Stateful => {
                let object = if call.has_receiver { Dup } else { Aconst_null };
                call.before.extend([object, self.emitter.call(CALLS, "stateful", TAKES_OBJECT)?]);
                return Ok(());
            }
            Use::Unmodelled => {
                call.before.extend([self.site()?, self.emitter.call(CALLS, "unmodelled", "(I)V")?]);
                return Ok(());
            }
            Use::Make => {
                if call.method.descriptor.starts_with("(Ljava/util/") {
                    self.container(call, Handling::Look)?;
                }
                // A call to the superclass's constructor leaves nothing on the stack.
                if !self.is_own_construction() {
                    call.after.extend(self.made()?);
                }
                if library::may_order_by_access(call.method) {
                    let map = if self.is_own_construction() { Aload_0 } else { Dup };
                    let hook =
                        self.emitter.call(CONTAINERS, "ordered", "(Ljava/lang/Object;Z)V")?;
                    call.after.extend([map, call.arguments[2].clone(), hook]);
                }
                return Ok(());
            }
            Use::Container(handling) => return self.container(call, handling),
            Use::Atomic(access) | Use::Handle(access) => return self.variable(call, usage, access),
            Use::Wrap => {
                let wrapped = self.emitter.call(CONTAINERS, "wrapped", TAKES_TWO_OBJECTS)?;
                call.after.extend([Dup, call.subject(), wrapped]);
                return Ok(());
            }
            Use::Name => {
                let name = call.parameters.iter().position(|it| library::is_text(it)).unwrap_or(0);
                let descriptor = "(Ljava/lang/Object;Ljava/lang/Class;Ljava/lang/String;)V";
                call.after.push(Dup);
                call.after.extend([0, name].map(|it| call.argument(it, Kind::Reference)));
                call.after.push(self.emitter.call(HANDLES, "named", descriptor)?);
                return Ok(());
            }
            Use::Reflect => {
                let descriptor = "(Ljava/lang/Object;Ljava/lang/Object;I)V";
                let check =
                    self.emitter.call(&format!("{MODELS}Reflection"), "check", descriptor)?;
                call.before.extend([Dup, call.argument(0, Kind::Reference), self.site()?, check]);
                return Ok(());
            }
            Use::Consult => (CONTAINERS, "consult"),
            Use::Alter => (CONTAINERS, "alter"),
            Use::Io => (CALLS, "io"),
            Use::Sync => (CALLS, "sync"),
            Use::Take => (CALLS, "take"),
            Use::Lock => (CALLS, "lock"),
            Use::Peek => (CALLS, "peek"),
            Use::Signal => (CALLS, "signal"),
            Use::Speculate => (CALLS, "speculate"),
        };
        call.before.push(call.subject());
        call.before.extend(self.hook_at(class, hook)?);
        Ok(())
    }

    fn container(&mut self, call: &mut Call<'_>, handling: Handling) -> Result<()> {
        use Instruction::*;
        let is_for_each = loops::is_for_each(self.method.body.code, self.at, self.emitter.pool());
        let handling = if is_for_each { Handling::Look } else { handling };
        call.before.push(call.subject());
        match call.parameters.first().filter(|_| library::takes_a_key(call.method)) {
            Some(&"I") => call.before.extend([
                call.arguments[0].clone(),
                self.emitter.call("java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;")?,
            ]),
            Some(_) => call.before.push(call.argument(0, Kind::Reference)),
            None => call.before.push(Aconst_null),
        }
        let name = match call.has_receiver {
            true if call.is_super => Aconst_null,
            true => self.emitter.text(&call.method.name)?,
            false => self.emitter.text("")?,
        };
        let descriptor =
            "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/String;II)Ljava/lang/Object;";
        let [keep, kept] = call.token.clone();
        call.before.extend([name, Bipush(handling as i8), self.site()?]);
        call.before.extend([self.emitter.call(CONTAINERS, "use", descriptor)?, keep]);
        call.after = match handling == Handling::View && call.method.result().starts_with('L') {
            true => vec![Dup, kept, self.emitter.call(CONTAINERS, "viewed", TAKES_TWO_OBJECTS)?],
            false => vec![kept, self.emitter.call(CALLS, "returned", TAKES_OBJECT)?],
        };
        Ok(())
    }

    fn variable(&mut self, call: &mut Call<'_>, usage: Use, access: Access) -> Result<()> {
        use Instruction::*;
        const PLAIN: i8 = 4;
        let mode = access as i8 | if library::is_plain(call.method) { PLAIN } else { 0 };
        let (operands, hook, descriptor) = match usage {
            Use::Atomic(_) => {
                let index = call.argument(0, Kind::Int);
                (vec![Dup, index], "atomic", "(Ljava/lang/Object;III)Ljava/lang/Object;")
            }
            _ => (
                vec![Dup, call.argument(0, Kind::Reference), call.argument(1, Kind::Int)],
                "through",
                "(Ljava/lang/Object;Ljava/lang/Object;III)Ljava/lang/Object;",
            ),
        };
        let [keep, kept] = call.token.clone();
        call.before.extend(operands);
        call.before.extend([
            Bipush(mode),
            self.site()?,
            self.emitter.call(HANDLES, hook, descriptor)?,
            keep,
        ]);
        call.after.extend([kept, self.emitter.call(CALLS, "returned", TAKES_OBJECT)?]);
        Ok(())
    }

    /// Shows each array and collection that a call reads or writes through its arguments.
    fn hook_arguments(&mut self, call: &mut Call<'_>, usage: Use) -> Result<()> {
        use Instruction::*;
        if call.method.owner.starts_with('[') && call.method.name == "clone" {
            let whole = vec![Dup, Iconst_0, self.emitter.largest_int()?];
            call.before.extend(self.elements(whole, "readElements")?);
        }
        let is_the_subject = !call.has_receiver && matches!(usage, Use::Container(_) | Use::Make);
        for (number, argument) in call.arguments.clone().into_iter().enumerate() {
            if let Some((span, writes)) =
                library::elements_used(call.method, &call.parameters, number)
            {
                let int = |number: usize| call.arguments[number].clone();
                let bounds = match span {
                    Span::Whole => vec![Iconst_0, self.emitter.largest_int()?],
                    Span::First(count) => vec![Iconst_0, int(count)],
                    Span::Between(from, to) => vec![int(from), int(to)],
                    Span::Counted(from, count) => vec![int(from), Dup, int(count), Iadd],
                };
                let operands = [vec![argument], bounds].concat();
                if writes {
                    call.after.extend(self.elements(operands.clone(), "wroteElements")?);
                }
                let hook = if writes { "approachElements" } else { "readElements" };
                call.before.extend(self.elements(operands, hook)?);
            } else if library::reads_argument(call.method, call.parameters[number])
                && !(is_the_subject && number == 0)
            {
                call.before.push(argument);
                call.before.extend(self.hook_at(CONTAINERS, "pass")?);
            }
        }
        Ok(())
    }

    fn elements(&mut self, mut operands: Vec<Instruction>, hook: &str) -> Result<Vec<Instruction>> {
        let hook = self.emitter.call(HOOKS, hook, "(Ljava/lang/Object;III)V")?;
        operands.extend([self.site()?, hook]);
        Ok(operands)
    }
}
