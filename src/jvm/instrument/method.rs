//! Chooses the hooks for each instruction of a program's method. `calls` has those for its calls.

use std::collections::BTreeMap;
use std::iter;

use ristretto_classfile::ClassFile;
use ristretto_classfile::attributes::Instruction;

use super::emit::{self, Emitter, HOOKS, Method, Rewrite, Spill, TAKES_OBJECT};
use super::flow::{self, Flow, Id};
use super::index::Index;
use super::library::{self, Use};
use super::loops;
use super::pool::{Kind, Member};
use super::splice::Patch;
use super::{Error, Result};
use crate::schedule::{Action, Link, Place, Site, Sites};

const TAKES_VARIABLE: &str = "(Ljava/lang/Object;II)V";
pub const LOCK: Action = Action::Lock("a `synchronized` lock");

/// A program's sites, as they are made.
pub struct Table<'a> {
    sites: Sites,
    flow: &'a Flow,
    /// The site of each instruction that has one.
    numbers: BTreeMap<Id, usize>,
    /// What each site follows from, some of which may have no site yet.
    sources: Vec<(usize, Vec<(Id, Link)>)>,
    /// The comparisons that decide an update, and which operand of each is the bound.
    bounds: BTreeMap<Id, usize>,
    /// For each such update, the reads that are compared.
    compared: BTreeMap<Id, Vec<(Id, Link)>>,
}

impl<'a> Table<'a> {
    pub fn new(flow: &'a Flow) -> Self {
        let (mut bounds, mut compared) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for update in 0..flow.nodes.len() {
            for bound in flow.bounds(update) {
                bounds.insert(bound.comparison, bound.operand);
                compared.entry(update).or_default().extend(bound.reads);
            }
        }
        let (numbers, sources) = Default::default();
        Self { sites: Sites::new("Java"), flow, numbers, sources, bounds, compared }
    }

    pub fn finish(mut self) -> Sites {
        for (site, sources) in self.sources {
            let known =
                sources.iter().filter_map(|(id, link)| Some((*self.numbers.get(id)?, *link)));
            self.sites[site].sources = known.collect();
        }
        self.sites
    }
}

/// Rewrites every method of a class, adding its sites to `table`.
pub fn instrument(
    class: &mut ClassFile<'static>,
    index: &Index,
    table: &mut Table<'_>,
) -> Result<()> {
    emit::rewrite_methods(class, |method, emitter| {
        let in_flow = table.flow.method(&method.member).ok_or(Error::TooLarge)?;
        let (built, action) = (construction(method, emitter), Action::Begin);
        Rewriter { index, table, emitter, method, in_flow, built, at: 0, action }.rewrite()
    })
}

/// Where a constructor calls another on its own object. Until then no hook may be given that.
fn construction(method: &Method<'_>, emitter: &Emitter<'_, '_>) -> Option<usize> {
    let mut unbuilt = 0;
    let is_it = |instruction: &Instruction| {
        match *instruction {
            Instruction::New(_) => unbuilt += 1,
            Instruction::Invokespecial(it) => {
                unbuilt -=
                    i32::from(Member::at(emitter.pool(), it).is_ok_and(|it| it.is_constructor()));
            }
            _ => {}
        }
        unbuilt < 0
    };
    method.member.is_constructor().then(|| method.body.code.iter().position(is_it))?
}

pub(super) struct Rewriter<'a, 'e, 'pool, 'flow> {
    pub index: &'a Index,
    pub emitter: &'a mut Emitter<'e, 'pool>,
    pub method: &'a Method<'a>,
    /// The position of the instruction in hand, and what it does.
    pub at: usize,
    action: Action,
    table: &'a mut Table<'flow>,
    in_flow: &'flow flow::Method,
    built: Option<usize>,
}

impl Rewriter<'_, '_, '_, '_> {
    fn rewrite(mut self) -> Result<Rewrite> {
        let mut prologue = Vec::new();
        if self.index.may_be_called_back(&self.method.member) {
            prologue.push(self.hook("callback", "()V")?);
        }
        if let Some(monitor) = self.method.monitor.clone() {
            let site = Instruction::Sipush(self.add_site(LOCK).try_into()?);
            prologue.extend([monitor, site, self.hook("enterMethod", "(Ljava/lang/Object;I)V")?]);
        }
        let mut patches = Vec::new();
        for (at, instruction) in self.method.body.code.iter().enumerate() {
            self.at = at;
            patches.push(self.patch(instruction)?);
        }
        let start = self.in_flow.code.start;
        for it in loops::find(&self.method.body, self.emitter.pool(), self.table.flow, start) {
            self.mark_loop(it, &mut patches)?;
        }
        Ok(Rewrite { prologue, patches })
    }

    fn mark_loop(&mut self, it: loops::Loop, patches: &mut [Patch]) -> Result<()> {
        self.at = it.head;
        let number = self.add_site(Action::Loop { is_endless: it.conditions.is_none() });
        let conditions = it.conditions.into_iter().flatten().map(|it| (it, Link::Decided));
        self.table.sources.push((number, conditions.collect()));
        let site = Instruction::Sipush(number.try_into()?);
        for end in &it.ends {
            let hook = self.hook(if end.counts { "count" } else { "close" }, "(I)V")?;
            patches[end.at].before.extend([site.clone(), hook]);
        }
        if it.ends.iter().all(|end| end.counts) {
            return Ok(());
        }
        let mut head = Vec::new();
        for &(local, kind) in &it.carried {
            head.extend(iter::once(kind.load(local)).chain(self.as_long(kind)?));
            head.push(
                self.hook("carry", if kind == Kind::Reference { TAKES_OBJECT } else { "(J)V" })?,
            );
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
                self.action = Action::ReadElement;
                patch.before = vec![Dup2, self.site()?, self.hook("readElement", TAKES_VARIABLE)?];
            }
            Iastore | Bastore | Castore | Sastore => patch.before = self.element(Kind::Int)?,
            Lastore => patch.before = self.element(Kind::Long)?,
            Fastore => patch.before = self.element(Kind::Float)?,
            Dastore => patch.before = self.element(Kind::Double)?,
            Aastore => patch.before = self.element(Kind::Reference)?,
            Newarray(_) | Anewarray(_) => patch.after = self.made()?,
            Monitorenter => {
                self.action = LOCK;
                let [site, enter] = self.hook_at(HOOKS, "enter")?;
                (patch.before, patch.instruction) = (vec![site], enter);
            }
            Monitorexit => patch.instruction = self.hook("exit", TAKES_OBJECT)?,
            New(class) => patch.instruction = self.emitter.new_object(class)?,
            Invokevirtual(method)
            | Invokespecial(method)
            | Invokestatic(method)
            | Invokeinterface(method, _) => {
                let method = Member::at(self.emitter.pool(), method)?;
                let is_static = matches!(instruction, Invokestatic(_));
                self.action = library::action(&method);
                if let Some(treatment) = self.index.treatment(&method, is_static) {
                    self.call(&mut patch, &method, treatment)?;
                } else if self.table.flow.calls_accessor(&method) && !method.is_constructor() {
                    patch.before = vec![self.site()?, self.hook("callAccessor", "(I)V")?];
                }
            }
            Invokedynamic(constant) => {
                let method = Member::dynamic(self.emitter.pool(), constant)?;
                if method.name.starts_with("makeConcat") {
                    self.action = library::action(&Member::new("String", "concat", ""));
                    self.around(&mut patch, &method, Use::Pure, false)?;
                    patch.after = self.composed(Dup)?;
                }
            }
            _ => patch.before = self.comparison(instruction)?,
        }
        Ok(patch)
    }

    fn comparison(&mut self, instruction: &Instruction) -> Result<Vec<Instruction>> {
        use Instruction::*;
        let Some(&operand) = self.table.bounds.get(&(self.in_flow.code.start + self.at)) else {
            return Ok(Vec::new());
        };
        let kinds = match instruction {
            Ifnull(_) | Ifnonnull(_) | If_acmpeq(_) | If_acmpne(_) => return Ok(Vec::new()),
            Ifeq(_) | Ifne(_) | Iflt(_) | Ifle(_) | Ifge(_) | Ifgt(_) => vec![Kind::Int],
            Lcmp => vec![Kind::Long; 2],
            Fcmpl | Fcmpg => vec![Kind::Float; 2],
            Dcmpl | Dcmpg => vec![Kind::Double; 2],
            _ => vec![Kind::Int; 2],
        };
        let bits = self.as_long(kinds[0])?;
        let Spill { stores, loads } = self.emitter.spill(kinds)?;
        let bound = vec![loads.get(operand).cloned().unwrap_or(Iconst_0)];
        Ok([stores, bound, bits, vec![self.hook("compare", "(J)V")?], loads].concat())
    }

    fn field(&mut self, instruction: &Instruction, constant: u16) -> Result<Vec<Instruction>> {
        use Instruction::*;
        let named = Member::at(self.emitter.pool(), constant)?;
        let is_own = matches!(instruction, Putfield(_)) && named.owner == self.method.member.owner;
        let built = self.built.filter(|_| is_own);
        let field = self.index.declared(named);
        let variable = self.index.variable(&field);
        let Some(variable) = variable.filter(|_| built.is_none_or(|it| it < self.at)) else {
            return Ok(Vec::new());
        };
        let number = Sipush(variable.number.try_into()?);
        let (owner, old) = match instruction {
            Getfield(_) | Putfield(_) => (Dup, vec![Dup, Getfield(constant)]),
            _ => (Aconst_null, vec![Getstatic(constant)]),
        };
        if matches!(instruction, Getfield(_) | Getstatic(_)) {
            self.action = Action::Read(field.name);
            let hook = if variable.is_settled { "readSettled" } else { "read" };
            return Ok(vec![owner, number, self.site()?, self.hook(hook, TAKES_VARIABLE)?]);
        }
        self.action = Action::Write(field.name);
        let kind = Kind::of(&field.descriptor);
        let Spill { stores, loads } = self.emitter.spill([kind])?;
        let hook = if built.is_some() {
            vec![owner, number, self.site()?, self.hook("initialise", TAKES_VARIABLE)?]
        } else {
            let descriptor = match kind {
                Kind::Reference => "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;II)V",
                _ => "(Ljava/lang/Object;JJII)V",
            };
            let bits = self.as_long(kind)?;
            let call = vec![number, self.site()?, self.hook("write", descriptor)?];
            [vec![owner], old, bits.clone(), loads.clone(), bits, call].concat()
        };
        Ok([stores, hook, loads].concat())
    }

    fn element(&mut self, kind: Kind) -> Result<Vec<Instruction>> {
        self.action = Action::WriteElement;
        let Spill { stores, loads } = self.emitter.spill([Kind::Int, kind])?;
        let descriptor = match kind {
            Kind::Reference => "(Ljava/lang/Object;ILjava/lang/Object;I)V",
            _ => "(Ljava/lang/Object;IJI)V",
        };
        let call = vec![self.site()?, self.hook("writeElement", descriptor)?];
        Ok([stores, vec![Instruction::Dup], loads.clone(), self.as_long(kind)?, call, loads]
            .concat())
    }

    /// Turns any number into a `long` that tells it from others. An object stays as it is.
    fn as_long(&mut self, kind: Kind) -> Result<Vec<Instruction>> {
        let mut bits = || self.hook("bits", "(D)J");
        Ok(match kind {
            Kind::Int => vec![Instruction::I2l],
            Kind::Float => vec![Instruction::F2d, bits()?],
            Kind::Double => vec![bits()?],
            Kind::Long | Kind::Reference => Vec::new(),
        })
    }

    /// Whether the instruction in hand is a constructor's call to another on its own object.
    pub fn is_own_construction(&self) -> bool {
        self.built == Some(self.at)
    }

    /// Whether what the instruction in hand gives goes straight into a test.
    pub fn is_tested(&self) -> bool {
        self.table.flow.is_tested(self.in_flow.code.start + self.at)
    }

    pub fn composed(&mut self, text: Instruction) -> Result<Vec<Instruction>> {
        Ok(iter::once(text).chain(self.hook_at(HOOKS, "composed")?).collect())
    }

    pub fn made(&mut self) -> Result<Vec<Instruction>> {
        Ok(vec![Instruction::Dup, self.hook("made", TAKES_OBJECT)?])
    }

    /// Calls a hook that takes the object on top of the stack, and the site.
    pub fn hook_at(&mut self, class: &str, name: &str) -> Result<[Instruction; 2]> {
        Ok([self.site()?, self.emitter.call(class, name, "(Ljava/lang/Object;I)V")?])
    }

    fn hook(&mut self, name: &str, descriptor: &str) -> Result<Instruction> {
        self.emitter.call(HOOKS, name, descriptor)
    }

    /// Loads the site of the instruction in hand.
    pub fn site(&mut self) -> Result<Instruction> {
        let id = self.in_flow.code.start + self.at;
        if !self.table.numbers.contains_key(&id) {
            let number = self.add_site(self.action.clone());
            let Table { sites, flow, numbers, sources, compared, .. } = &mut *self.table;
            sites[number].steers = flow.steers(id, None);
            sites[number].is_tested = flow.is_tested(id);
            let compared = compared.remove(&id).unwrap_or_default();
            sources.push((number, [flow.sources(id), compared].concat()));
            numbers.insert(id, number);
        }
        Ok(Instruction::Sipush(self.table.numbers[&id].try_into()?))
    }

    fn add_site(&mut self, action: Action) -> usize {
        let place = Place {
            class: self.method.member.owner.clone(),
            file: self.method.file.map(str::to_owned),
            line: self.method.body.line_of(self.at).into(),
        };
        let is_in_accessor = self.in_flow.is_accessor;
        self.table.sites.add(Site { place, action, is_in_accessor, ..Site::default() })
    }
}
