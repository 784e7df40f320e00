//! A graph of where each value of a whole program comes from, and what decides whether each
//! instruction runs. It follows calls of the program's own methods by name and descriptor.

use std::collections::HashMap;
use std::ops::Range;

use ristretto_classfile::attributes::{Attribute, ExceptionTableEntry, Instruction};
use ristretto_classfile::{ClassFile, ConstantPool, MethodAccessFlags};

use super::Result;
use super::code::{self, Local, Makers};
use super::emit::is_return;
use super::index::Index;
use super::library::{self, Use};
use super::pool::{self, Kind, Member};
use super::rules::{Access, Handling};

/// The place of an instruction, or of a parameter, in the graph.
pub type Id = usize;

/// The variables that an instruction may use. Two that use the same one have the same family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Family {
    Field(Member),
    Elements,
    Atomics,
    Entries,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It only gives a value, or does what no thread can notice, as printing and sleeping do.
    #[default]
    Quiet,
    /// It stores into a local variable.
    Store,
    Branch {
        /// Where it jumps to.
        target: Id,
        leaves_loop: bool,
    },
    Return,
    /// It asks whether the thread has been interrupted.
    Interrupted,
    Print,
    /// It calls on a thread or a synchroniser.
    Sync,
    /// It does anything else.
    Effect,
}

/// What an instruction does with its inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Other,
    /// It passes them on as they are.
    Copy,
    /// It compares two numbers, for the branch that follows it.
    Compare,
    /// It is a call of `equals`.
    Equals,
    /// It is a branch, which jumps if one is less than, equal to or greater than another, 0 or null.
    Jump([bool; 3]),
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub role: Role,
    pub form: Form,
    pub reads: Option<Family>,
    pub writes: Option<Family>,
    /// What its value, or the value that it writes, is made from; and what is made from it.
    pub inputs: Vec<Id>,
    pub outputs: Vec<Id>,
    /// The branches that decide whether it runs; and, for a branch, what it so decides.
    pub guards: Vec<Id>,
    pub guarded: Vec<Id>,
    /// Whether its value goes where the graph cannot follow it.
    pub escapes: bool,
    /// Whether it is a call through an interface, which may be to any lambda.
    pub may_call_lambda: bool,
    pub method: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Method {
    /// Its instructions. A node for each slot of its parameters follows them.
    pub code: Range<Id>,
    pub returns: Vec<Id>,
    pub callers: Vec<Id>,
    /// Whether the library may call it.
    pub is_called_back: bool,
    /// Whether all that it does is to answer a question, or to use one variable.
    pub is_accessor: bool,
}

#[derive(Debug, Default)]
pub struct Flow {
    pub nodes: Vec<Node>,
    pub methods: Vec<Method>,
    numbers: HashMap<Member, usize>,
    /// The methods of each name and descriptor.
    namesakes: HashMap<(String, String), Vec<usize>>,
}

/// One method's code, while it is being added.
struct Source<'a> {
    code: &'a [Instruction],
    handlers: &'a [ExceptionTableEntry],
    pool: &'a ConstantPool<'static>,
    parameters: usize,
}

impl Flow {
    pub fn of<'a>(
        classes: impl Iterator<Item = &'a ClassFile<'static>>,
        index: &Index,
    ) -> Result<Self> {
        let mut flow = Self::default();
        let mut sources = Vec::new();
        for class in classes {
            flow.lay_out(class, index, &mut sources)?;
        }
        for (number, source) in sources.iter().enumerate() {
            flow.connect(number, source, index)?;
        }
        for method in &flow.methods {
            for &it in &method.returns {
                flow.nodes[it].escapes = method.is_called_back;
                method.callers.iter().for_each(|&call| flow.nodes[call].inputs.push(it));
            }
        }
        for id in 0..flow.nodes.len() {
            for input in flow.nodes[id].inputs.clone() {
                flow.nodes[input].outputs.push(id);
            }
            for guard in flow.nodes[id].guards.clone() {
                flow.nodes[guard].guarded.push(id);
            }
        }
        Ok(flow)
    }

    pub fn method(&self, member: &Member) -> Option<&Method> {
        Some(&self.methods[*self.numbers.get(member)?])
    }

    /// Whether every method that this call could reach is an accessor.
    pub fn calls_accessor(&self, call: &Member) -> bool {
        let callees = self.namesakes.get(&call.signature());
        callees.is_some_and(|all| all.iter().all(|&it| self.methods[it].is_accessor))
    }

    fn lay_out<'a>(
        &mut self,
        class: &'a ClassFile<'static>,
        index: &Index,
        sources: &mut Vec<Source<'a>>,
    ) -> Result<()> {
        let pool = &class.constant_pool;
        let owner = pool::class_name(pool, class.this_class)?;
        for method in &class.methods {
            let Some((code, handlers)) = method.attributes.iter().find_map(|it| match it {
                Attribute::Code { code, exception_table, .. } => Some((code, exception_table)),
                _ => None,
            }) else {
                continue;
            };
            let member = Member::of(&owner, pool, method.name_index, method.descriptor_index)?;
            let slots = pool::parameters(&member.descriptor).map(|it| Kind::of(it).slots());
            let has_receiver = !method.access_flags.contains(MethodAccessFlags::STATIC);
            let parameters = usize::from(slots.sum::<u16>()) + usize::from(has_receiver);
            let (number, start) = (self.methods.len(), self.nodes.len());
            self.nodes.resize(
                start + code.len() + parameters,
                Node { method: number, ..Node::default() },
            );
            self.nodes[start + code.len()..].iter_mut().for_each(|it| it.form = Form::Copy);
            let is_called_back = index.may_be_called_back(&member);
            let code_range = start..start + code.len();
            self.methods.push(Method { code: code_range, is_called_back, ..Method::default() });
            self.namesakes.entry(member.signature()).or_default().push(number);
            self.numbers.insert(member, number);
            sources.push(Source { code, handlers, pool, parameters });
        }
        Ok(())
    }

    fn connect(&mut self, number: usize, source: &Source<'_>, index: &Index) -> Result<()> {
        let Source { code, handlers, pool, parameters } = *source;
        let Range { start, end } = self.methods[number].code;
        let (predecessors, guards) = (code::predecessors(code, handlers), code::guards(code));
        let laps =
            Vec::from_iter(code::loops(code).iter().map(|(&head, ends)| code::lap(head, ends)));
        for (at, operands) in code::operands(code, pool)?.into_iter().enumerate() {
            // A value that one of several arms made follows also from the branch that chose.
            let place = |makers: Makers| -> Makers {
                let choosers =
                    makers.iter().filter(|_| makers.len() > 1).flat_map(|&it| &guards[it]);
                makers.iter().chain(choosers).map(|it| start + it).collect()
            };
            let (id, operands) = (start + at, Vec::from_iter(operands.into_iter().map(place)));
            self.nodes[id].guards = guards[at].iter().map(|it| start + it).collect();
            self.nodes[id].form = form(&code[at]);
            let next = code::successors(code, at);
            let mut within = laps.iter().filter(|lap| lap.contains(&at));
            let leaves_loop = within.any(|lap| next.iter().any(|to| !lap.contains(to)));
            if let Some((local, local_use)) = code::local_of(&code[at]) {
                let node = &mut self.nodes[id];
                node.inputs.extend(operands.concat());
                if !matches!(local_use, Local::Load(_)) {
                    node.role = Role::Store;
                }
                if !matches!(local_use, Local::Store(_)) {
                    let (stores, is_a_parameter) =
                        code::stores_before(code, &predecessors, at, local);
                    let parameter = is_a_parameter && usize::from(local) < parameters;
                    node.inputs.extend(stores.iter().map(|it| start + it));
                    node.inputs.extend(parameter.then_some(end + usize::from(local)));
                }
            } else if let [target, _, ..] = next[..] {
                self.nodes[id].role = Role::Branch { target: start + target, leaves_loop };
                self.nodes[id].inputs.extend(operands.concat());
            } else if leaves_loop && operands.is_empty() {
                self.nodes[id].role = Role::Effect;
            } else {
                self.connect_other(id, source, &operands, index)?;
            }
        }
        let nodes = &self.nodes[start..end];
        let accesses = nodes.iter().filter(|it| it.reads.is_some() || it.writes.is_some());
        let is_a_query = nodes.iter().all(|it| it.writes.is_none())
            && nodes.iter().any(|it| it.role == Role::Return && !it.inputs.is_empty());
        let has_no_effect = nodes.iter().all(|it| it.role != Role::Effect || it.reads.is_some());
        self.methods[number].is_accessor =
            laps.is_empty() && (is_a_query || accesses.count() == 1 && has_no_effect);
        Ok(())
    }

    fn connect_other(
        &mut self,
        id: Id,
        source: &Source<'_>,
        operands: &[Makers],
        index: &Index,
    ) -> Result<()> {
        use Instruction::*;
        let start = self.methods[self.nodes[id].method].code.start;
        let instruction = &source.code[id - start];
        let field = |constant| -> Result<_> {
            let field = index.declared(Member::at(source.pool, constant)?);
            let changes = index.variable(&field).is_some_and(|it| !it.is_settled);
            Ok(changes.then_some(Family::Field(field)))
        };
        // How many of its operands say where, and not what.
        let mut addresses = 0;
        match *instruction {
            // What can make an instruction throw can end a loop.
            Getstatic(it) | Getfield(it) => {
                self.nodes[id].reads = field(it)?;
                self.escape(operands);
            }
            Idiv | Irem | Ldiv | Lrem => self.escape(&operands[operands.len() - 1..]),
            Putstatic(it) | Putfield(it) => {
                addresses = usize::from(matches!(instruction, Putfield(_)));
                self.nodes[id].writes = field(it)?;
                if self.nodes[id].writes.is_none() {
                    (self.nodes[id].role, addresses) = (Role::Effect, operands.len());
                }
            }
            Iaload | Laload | Faload | Daload | Aaload | Baload | Caload | Saload => {
                self.nodes[id].reads = Some(Family::Elements);
                self.escape(operands);
            }
            Iastore | Lastore | Fastore | Dastore | Aastore | Bastore | Castore | Sastore => {
                // An array that is being filled in as it is made is just a value.
                if let [array] = operands[0][..]
                    && matches!(source.code[array - start], Anewarray(_) | Newarray(_))
                {
                    self.nodes[array].inputs.extend(&operands[2]);
                    return Ok(());
                }
                (self.nodes[id].writes, addresses) = (Some(Family::Elements), 2);
            }
            Athrow | Monitorenter => (self.nodes[id].role, addresses) = (Role::Effect, 1),
            Invokedynamic(it)
                if !Member::dynamic(source.pool, it)?.name.starts_with("makeConcat") =>
            {
                self.escape(operands);
            }
            Invokevirtual(it) | Invokespecial(it) | Invokestatic(it) | Invokeinterface(it, _) => {
                let call = Member::at(source.pool, it)?;
                let is_new = |&it: &Id| {
                    matches!(source.code[it - start], New(_) | Invokevirtual(_))
                        && self.nodes[it].role == Role::Quiet
                };
                // Text that is joined in one expression is just a value.
                if library::joins_text(&call) && operands[0].iter().all(is_new) {
                    self.nodes[id].inputs.extend(operands.concat());
                } else {
                    self.connect_call(id, instruction, &call, operands, index);
                }
                return Ok(());
            }
            _ if is_return(instruction) => {
                let Node { role, method, .. } = &mut self.nodes[id];
                *role = Role::Return;
                self.methods[*method].returns.push(id);
            }
            _ => {}
        }
        self.escape(&operands[..addresses]);
        self.nodes[id].inputs.extend(operands[addresses..].concat());
        Ok(())
    }

    fn connect_call(
        &mut self,
        id: Id,
        instruction: &Instruction,
        call: &Member,
        operands: &[Makers],
        index: &Index,
    ) {
        let is_static = matches!(instruction, Instruction::Invokestatic(_));
        let is_interface = matches!(instruction, Instruction::Invokeinterface(..));
        let (receiver, arguments) = operands.split_at(usize::from(!is_static));
        if call.is_constructor() {
            for &object in receiver.iter().flatten() {
                self.nodes[object].inputs.extend(arguments.concat().into_iter().chain([id]));
            }
        }
        let usage = index.treatment(call, is_static).map(|it| it.usage);
        let node = &mut self.nodes[id];
        node.role = Role::Effect;
        if call.name == "equals" {
            node.form = Form::Equals;
        }
        node.may_call_lambda = is_interface && usage.is_none_or(|it| it == Use::Pure);
        let Some(usage) = usage else {
            self.escape(if is_interface { operands } else { receiver });
            for &callee in self.namesakes.get(&call.signature()).into_iter().flatten() {
                let method = &mut self.methods[callee];
                method.callers.push(id);
                let parameters = self.nodes[method.code.end..].iter_mut();
                for (parameter, makers) in
                    parameters.take_while(|it| it.method == callee).zip(operands)
                {
                    parameter.inputs.extend(makers);
                }
            }
            return;
        };
        node.inputs.extend(arguments.concat());
        match usage {
            _ if library::asks_if_interrupted(call) => node.role = Role::Interrupted,
            _ if library::prints(call) => node.role = Role::Print,
            _ if library::only_passes_time(call) => node.role = Role::Quiet,
            Use::Pure if !is_interface && call.result() != "V" && library::is_on_values(call) => {
                node.role = Role::Quiet;
                node.inputs.extend(receiver.concat());
            }
            Use::Atomic(access) | Use::Handle(access) => {
                node.role = Role::Quiet;
                node.reads = (access != Access::Set).then_some(Family::Atomics);
                node.writes = (access != Access::Get).then_some(Family::Atomics);
                self.escape(receiver);
            }
            _ => {
                node.inputs.extend(receiver.concat());
                match usage {
                    Use::Container(Handling::Replace) => node.writes = Some(Family::Entries),
                    Use::Container(_) => node.reads = Some(Family::Entries),
                    Use::Sync | Use::Take | Use::Lock | Use::Peek | Use::Signal => {
                        node.role = Role::Sync
                    }
                    _ => {}
                }
                self.escape(operands);
            }
        }
    }

    fn escape(&mut self, operands: &[Makers]) {
        operands.iter().flatten().for_each(|&it| self.nodes[it].escapes = true);
    }
}

fn form(instruction: &Instruction) -> Form {
    use Instruction::*;
    match instruction {
        Ifeq(_) | Ifnull(_) | If_icmpeq(_) | If_acmpeq(_) => Form::Jump([false, true, false]),
        Ifne(_) | Ifnonnull(_) | If_icmpne(_) | If_acmpne(_) => Form::Jump([true, false, true]),
        Iflt(_) | If_icmplt(_) => Form::Jump([true, false, false]),
        Ifle(_) | If_icmple(_) => Form::Jump([true, true, false]),
        Ifge(_) | If_icmpge(_) => Form::Jump([false, true, true]),
        Ifgt(_) | If_icmpgt(_) => Form::Jump([false, false, true]),
        Lcmp | Fcmpl | Fcmpg | Dcmpl | Dcmpg => Form::Compare,
        Checkcast(_) | I2l | I2d => Form::Copy,
        _ if code::local_of(instruction).is_some_and(|it| it.1 != Local::Increment) => Form::Copy,
        _ => Form::Other,
    }
}
