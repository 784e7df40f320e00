//! What the rewriter must know of the whole program before it changes any one class.

use std::collections::{HashMap, HashSet};
use std::iter;

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{ClassAccessFlags, ClassFile, Constant, FieldAccessFlags};

use super::Result;
use super::library::{self, OBJECT, THREAD, Use};
use super::pool::{self, Member};

/// The program's classes, and the runtime's models.
#[derive(Debug, Default)]
pub struct Index {
    classes: HashMap<String, Outline>,
    /// The fields that hooks watch.
    variables: HashMap<Member, Variable>,
    /// Whether the program's streams may go parallel.
    pub goes_parallel: bool,
    /// Names of the methods behind lambdas and method references.
    handled: HashSet<String>,
}

/// A field that is not final.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Odd if it is volatile.
    pub number: usize,
    /// Whether only constructors write it.
    pub is_settled: bool,
}

#[derive(Debug)]
struct Outline {
    is_model: bool,
    parent: String,
    interfaces: Vec<String>,
    /// The name and descriptor of each field and method.
    members: HashSet<(String, String)>,
}

/// What to do about one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Treatment {
    pub usage: Use,
    /// The runtime's method to call in its place.
    pub stand_in: Option<Member>,
}

impl Index {
    pub fn new<'a>(
        program: impl Iterator<Item = &'a ClassFile<'static>> + Clone,
        models: &[ClassFile<'static>],
    ) -> Result<Self> {
        let mut index = Self::default();
        for class in models {
            index.outline(class, true)?;
        }
        for class in program.clone() {
            index.outline(class, false)?;
        }
        let (mut written, mut texts) = (HashSet::new(), HashSet::new());
        for class in program.clone() {
            index.survey(class, &mut written, &mut texts)?;
        }
        // A field whose name is in a string may be written through a handle, or by reflection.
        let changes = |field: &Member| written.contains(field) || texts.contains(&field.name);
        for class in program {
            index.number_fields(class, changes)?;
        }
        Ok(index)
    }

    fn outline(&mut self, class: &ClassFile<'_>, is_model: bool) -> Result<()> {
        let pool = &class.constant_pool;
        let fields = class.fields.iter();
        let methods = class.methods.iter();
        let members = fields
            .map(|it| (it.name_index, it.descriptor_index))
            .chain(methods.map(|it| (it.name_index, it.descriptor_index)))
            .map(|(name, descriptor)| Ok((pool::text(pool, name)?, pool::text(pool, descriptor)?)));
        let interfaces = class.interfaces.iter();
        let outline = Outline {
            is_model,
            parent: pool::class_name(pool, class.super_class)?,
            interfaces: interfaces.map(|&it| pool::class_name(pool, it)).collect::<Result<_>>()?,
            members: members.collect::<Result<_>>()?,
        };
        let name = pool::class_name(pool, class.this_class)?;
        self.classes.insert(name, outline);
        Ok(())
    }

    fn number_fields(
        &mut self,
        class: &ClassFile<'_>,
        changes: impl Fn(&Member) -> bool,
    ) -> Result<()> {
        let pool = &class.constant_pool;
        for it in
            class.fields.iter().filter(|it| !it.access_flags.contains(FieldAccessFlags::FINAL))
        {
            let owner = pool::class_name(pool, class.this_class)?;
            let field = Member::of(&owner, pool, it.name_index, it.descriptor_index)?;
            let is_volatile = it.access_flags.contains(FieldAccessFlags::VOLATILE);
            let is_settled = !is_volatile && !changes(&field);
            // The initialisation of a class orders these before their use.
            let is_of_the_class = it.access_flags.contains(FieldAccessFlags::STATIC)
                || class.access_flags.contains(ClassAccessFlags::ENUM);
            if !(is_settled && is_of_the_class) {
                let number = 2 * self.variables.len() + usize::from(is_volatile);
                self.variables.insert(field, Variable { number, is_settled });
            }
        }
        Ok(())
    }

    /// Notes the fields that are written after they have been set up, and the program's strings.
    fn survey(
        &mut self,
        class: &ClassFile<'_>,
        written: &mut HashSet<Member>,
        texts: &mut HashSet<String>,
    ) -> Result<()> {
        let pool = &class.constant_pool;
        let this = pool::class_name(pool, class.this_class)?;
        for method in &class.methods {
            let name = pool::text(pool, method.name_index)?;
            let code = method.attributes.iter().flat_map(|it| match it {
                Attribute::Code { code, .. } => code.as_slice(),
                _ => &[],
            });
            for instruction in code {
                let (field, initialiser) = match *instruction {
                    Instruction::Putfield(field) => (field, "<init>"),
                    Instruction::Putstatic(field) => (field, "<clinit>"),
                    _ => continue,
                };
                let field = self.declared(Member::at(pool, field)?);
                if name != initialiser || field.owner != this {
                    written.insert(field);
                }
            }
        }
        for constant in pool {
            match *constant {
                Constant::MethodHandle { reference_index, .. } => {
                    self.handled.insert(Member::at(pool, reference_index)?.name);
                }
                Constant::String(text) => drop(texts.insert(pool::text(pool, text)?)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the class is one of those being rewritten, and so neither a model nor the JDK's.
    pub fn is_rewritten(&self, class: &str) -> bool {
        self.classes.get(class).is_some_and(|it| !it.is_model)
    }

    /// A class and its superclasses, ending with the first that is the library's.
    fn lineage<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a str> {
        let parent = |class: &&str| Some(self.classes.get(*class)?.parent.as_str());
        iter::successors(Some(class), parent).take(self.classes.len() + 1)
    }

    /// A class and all that it extends or implements, as far as the library.
    fn supertypes<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        let mut found: Vec<&str> = self.lineage(class).collect();
        let mut next = 0;
        while let Some(&class) = found.get(next) {
            for interface in self.classes.get(class).iter().flat_map(|it| &it.interfaces) {
                if !found.contains(&interface.as_str()) {
                    found.push(interface);
                }
            }
            next += 1;
        }
        found
    }

    /// Whether this very class declares a member of that name and descriptor.
    fn has(&self, class: &str, member: &Member) -> bool {
        self.classes.get(class).is_some_and(|it| it.members.contains(&member.signature()))
    }

    fn declarer<'a>(&'a self, member: &'a Member) -> Option<&'a str> {
        let reach = if member.is_constructor() { 1 } else { usize::MAX };
        self.supertypes(&member.owner).into_iter().take(reach).find(|it| self.has(it, member))
    }

    pub fn declares(&self, member: &Member) -> bool {
        self.declarer(member).is_some()
    }

    /// The member, with the class that declares it for its owner.
    pub fn declared(&self, member: Member) -> Member {
        let owner = self.declarer(&member).unwrap_or(&member.owner).to_owned();
        Member { owner, ..member }
    }

    /// A [`declared`](Self::declared) field, if hooks watch it.
    pub fn variable(&self, field: &Member) -> Option<Variable> {
        self.variables.get(field).copied()
    }

    /// A line for each such field, as the runtime's `Layout` reads them.
    pub fn variables(&self) -> String {
        let line = |(field, it): (&Member, &Variable)| {
            format!("{}.{} {}\n", field.owner.replace('/', "."), field.name, it.number)
        };
        self.variables.iter().map(line).collect()
    }

    /// The nearest class of the library's that this one extends.
    pub fn base<'a>(&'a self, class: &'a str) -> &'a str {
        self.lineage(class).last().unwrap_or(class)
    }

    pub fn is_volatile(&self, field: &Member) -> bool {
        self.variable(field).is_some_and(|it| it.number % 2 == 1)
    }

    /// Whether library code could be what calls this method of the program.
    pub fn may_be_called_back(&self, method: &Member) -> bool {
        let is_foreign = |class: &&str| !self.classes.contains_key(*class);
        let supertypes = self.supertypes(&method.owner);
        self.handled.contains(&method.name)
            || ["<clinit>", "toString", "equals", "hashCode"].contains(&method.name.as_str())
            || !method.is_constructor()
                && (supertypes.into_iter().filter(is_foreign)).any(library::calls_back)
    }

    /// A final method of `Thread` that the program can reach through an interface of its own, where
    /// no stand-in can be put.
    pub fn hidden_thread_call(&self) -> Option<&str> {
        let threads = self.classes.keys().filter(|class| {
            !self.classes[*class].is_model && self.lineage(class).last() == Some(THREAD)
        });
        let interfaces = threads.flat_map(|class| {
            let classes = self.lineage(class).count();
            self.supertypes(class).into_iter().skip(classes)
        });
        let members = interfaces.flat_map(|it| self.classes.get(it)).flat_map(|it| &it.members);
        let is_final = |(name, descriptor): &&(String, String)| {
            let method = Member::new(THREAD, name, descriptor);
            descriptor.starts_with('(') && self.of_library(&method, false).stand_in.is_some()
        };
        members.filter(is_final).map(|it| it.0.as_str()).min()
    }

    /// What to do about a call, or `None` if it is to the program's own code.
    pub fn treatment(&self, method: &Member, is_static: bool) -> Option<Treatment> {
        let modelled = |usage| Treatment { usage, stand_in: None };
        if let Some(class) = self.declarer(method) {
            let usage = library::use_of_model(class);
            return self.classes[class].is_model.then(|| modelled(usage));
        }
        let provider =
            if library::is_objects_own(method) { OBJECT } else { self.base(&method.owner) };
        let owner = self.classes.get(&method.owner);
        if owner.is_some() && method.is_constructor() {
            return Some(modelled(Use::Unmodelled));
        }
        if owner.is_some() && provider == OBJECT && !library::is_objects(method) {
            // It is a default method of a library interface, or one that a model lacks.
            let is_model = |class| self.classes.get(class).is_some_and(|it| it.is_model);
            let lacking = self.lineage(&method.owner).any(is_model);
            return lacking.then(|| modelled(Use::Unmodelled));
        }
        let method = Member::new(provider, &method.name, &method.descriptor);
        Some(self.of_library(&method, is_static))
    }

    fn of_library(&self, method: &Member, is_static: bool) -> Treatment {
        let (usage, stand_in) = library::look_up(method, is_static, |it| self.has(&it.owner, it));
        Treatment { usage, stand_in }
    }
}
