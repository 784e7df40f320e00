//! Rewrites a program's class files so that the runtime decides when each thread moves.
//!
//! A call to the runtime's hooks goes before each instruction that another thread could notice.
//! What would block or vary is replaced by a model, or by a copy of the JDK's class that has been
//! rewritten to use the models. Nothing inserted branches, so the stack map frames stay true and
//! need only be moved. Last, `statics` lets every run initialise the classes afresh.
//!
//! Before any of that, `flow` and `dependence` work out which reads steer a thread, and which reads
//! each write and each loop follows from. The engine gets that with the sites.

mod borrowed;
mod calls;
mod code;
mod dependence;
mod emit;
mod flow;
mod index;
mod library;
mod loops;
mod method;
mod pool;
mod references;
mod rules;
mod shelf;
mod splice;
mod statics;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use ristretto_classfile::{ClassFile, Constant, MethodAccessFlags};

use self::flow::Flow;
use self::index::Index;
pub use self::library::{MODELS, TEST_LIBRARIES, is_reserved};
pub use self::method::LOCK;
use self::pool::Member;
pub use self::shelf::Shelf;
pub use self::uses::uses;
use crate::schedule::Sites;

/// Class files by internal name, such as `cards/Player`.
pub type Classes = BTreeMap<String, Vec<u8>>;

/// Why a program cannot be rewritten. Each completes the sentence "it cannot be scheduled because".
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("one of its class files could not be rewritten ({0})")]
    ClassFile(#[from] ristretto_classfile::Error),
    #[error("it is too large")]
    TooLarge,
    #[error("it calls Thread.{0} through an interface of its own")]
    HiddenThreadCall(String),
    #[error("its subtasks may inherit scoped values")]
    ScopedValues,
}

impl From<std::num::TryFromIntError> for Error {
    fn from(_: std::num::TryFromIntError) -> Self {
        Self::TooLarge
    }
}

type Result<T> = std::result::Result<T, Error>;

/// A program that is ready for the runtime.
#[derive(Debug)]
pub struct Rewritten {
    pub classes: Classes,
    pub sites: Sites,
    /// The numbers of its fields.
    pub fields: String,
    /// What it needs [`borrow`] to give.
    pub shelves: Vec<Shelf>,
    /// Whether each run needs newly loaded classes and new threads, to begin as the first did.
    pub keeps_state: bool,
}

/// Rewrites those of `classes` that the `roots` can reach. `models` are the runtime's compiled models.
pub fn rewrite(classes: &Classes, roots: &[&String], models: &Classes) -> Result<Rewritten> {
    let mut program = reached_from(roots, classes)?;
    let members = Vec::from_iter(program.values().flat_map(|class| {
        let pool = &class.constant_pool;
        (1..=u16::MAX).take(pool.len()).filter_map(|it| Member::at(pool, it).ok())
    }));
    let uses = |class: &str| members.iter().any(|it| it.owner.starts_with(class));
    if uses("java/lang/ScopedValue") && uses("java/util/concurrent/StructuredTaskScope") {
        return Err(Error::ScopedValues);
    }
    let goes_parallel = members.iter().any(library::goes_parallel);
    let shelf = if goes_parallel { Shelf::Streams } else { Shelf::Concurrent };
    let mut index = replace_types(&mut program, models, shelf)?;
    index.goes_parallel = goes_parallel;
    if let Some(method) = index.hidden_thread_call() {
        return Err(Error::HiddenThreadCall(method.to_owned()));
    }
    for (name, class) in &mut program {
        references::bridge(class, &index)?;
        show_library_locks(class, index.base(name))?;
    }
    let flow = Flow::of(program.values(), &index)?;
    let mut table = method::Table::new(&flow);
    let (mut rewritten, mut borrows, mut keeps_state) = (Classes::new(), goes_parallel, false);
    for (name, mut class) in program {
        method::instrument(&mut class, &index, &mut table)?;
        statics::take_over(&mut class, &index)?;
        let bytes = write(&class, &classes[name])?;
        let names = |name: &str| memchr::memmem::find(&bytes, name.as_bytes()).is_some();
        borrows |= names(library::COPIES) || names(Shelf::Concurrent.model());
        // A thread inherits such a variable only as it is made.
        keeps_state |= statics::keeps_state(&class) || names("java/lang/InheritableThreadLocal");
        rewritten.insert(name.to_owned(), bytes);
    }
    let shelves = [(borrows, Shelf::Concurrent), (goes_parallel, Shelf::Streams)];
    Ok(Rewritten {
        classes: rewritten,
        sites: table.finish(),
        fields: index.variables(),
        shelves: shelves
            .into_iter()
            .filter_map(|(is_needed, it)| is_needed.then_some(it))
            .collect(),
        keeps_state,
    })
}

/// The copies that programs are given of `originals`, the JDK's classes of this shelf.
pub fn borrow(shelf: Shelf, mut originals: Classes, models: &Classes) -> Result<Classes> {
    originals.retain(|name, _| shelf.replace_types(name).is_some());
    originals.extend(models.get_key_value(shelf.model()).map(|(a, b)| (a.clone(), b.clone())));
    let parsed = originals.iter().map(|(name, bytes)| Ok((name.as_str(), parse(bytes)?)));
    let mut copies = parsed.collect::<Result<_>>()?;
    let index = replace_types(&mut copies, models, shelf)?;
    let copy = |(name, mut class): (&str, ClassFile<'static>)| {
        borrowed::instrument(&mut class, &index)?;
        statics::take_over(&mut class, &index)?;
        let copy_name = pool::class_name(&class.constant_pool, class.this_class)?;
        Ok((copy_name, write(&class, &originals[name])?))
    };
    copies.into_iter().map(copy).collect()
}

/// Says whether a program may call the method of this class, name and descriptor.
#[cfg(test)]
pub fn lets_through(models: &Classes) -> impl Fn([&str; 3], bool) -> bool + use<> {
    let index = replace_types(&mut BTreeMap::new(), models, Shelf::Streams).unwrap();
    move |member, is_static| {
        let [owner, name, descriptor] =
            member.map(|it| Shelf::Streams.replace_types(it).unwrap_or_else(|| it.to_owned()));
        let treatment = index.treatment(&Member { owner, name, descriptor }, is_static);
        treatment.is_some_and(|it| it.usage != library::Use::Unmodelled)
    }
}

/// Puts models and copies in place of the library's types, and indexes the result.
fn replace_types(
    classes: &mut BTreeMap<&str, ClassFile<'static>>,
    models: &Classes,
    shelf: Shelf,
) -> Result<Index> {
    for class in classes.values_mut() {
        pool::replace_texts(&mut class.constant_pool, |text| shelf.replace_types(text))?;
    }
    let models = models.values().map(|bytes| parse(bytes));
    Index::new(classes.values(), &models.collect::<Result<Vec<_>>>()?)
}

/// Marks as synchronized the methods that the library calls only under a lock of its own.
fn show_library_locks(class: &mut ClassFile<'static>, base: &str) -> Result<()> {
    for method in &mut class.methods {
        let member = Member::new(base, &pool::text(&class.constant_pool, method.name_index)?, "");
        let flags = &mut method.access_flags;
        if library::is_called_under_a_lock(base, &member)
            && !flags.intersects(MethodAccessFlags::STATIC | MethodAccessFlags::ABSTRACT)
        {
            flags.insert(MethodAccessFlags::SYNCHRONIZED);
        }
    }
    Ok(())
}

/// The class's bytes, with the version that its `original` has.
fn write(class: &ClassFile<'_>, original: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    class.to_bytes(&mut bytes)?;
    bytes[VERSION].copy_from_slice(&original[VERSION]);
    Ok(bytes)
}

/// Where a class file keeps its version.
const VERSION: std::ops::Range<usize> = 4..8;

/// The parser refuses versions that it has not heard of, though the format seldom changes. So it is
/// shown Java 21's number, and fails only on something that really is new.
fn parse(bytes: &[u8]) -> Result<ClassFile<'static>> {
    let mut bytes = bytes.to_vec();
    if let Some(version) = bytes.get_mut(VERSION) {
        version.copy_from_slice(&[0, 0, 0, 65]);
    }
    Ok(ClassFile::from_bytes(&bytes)?)
}

/// The `roots` and every class that they name, directly or not. Test libraries are left behind.
fn reached_from<'a>(
    roots: &[&String],
    classes: &'a Classes,
) -> Result<BTreeMap<&'a str, ClassFile<'static>>> {
    let mut reached = BTreeMap::new();
    let mut wanted = BTreeSet::from_iter(roots.iter().map(|it| it.replace('.', "/")));
    while let Some(name) = wanted.pop_first() {
        let Some((name, bytes)) = classes.get_key_value(&name) else {
            continue;
        };
        if reached.contains_key(name.as_str()) || library::is_reserved(name) {
            continue;
        }
        let class = parse(bytes)?;
        for constant in &class.constant_pool {
            if let Constant::Utf8(text) = constant {
                // A name with dots may be meant for `Class.forName`.
                wanted.extend(
                    pool::class_names_in(&text.to_str_lossy()).map(|it| it.replace('.', "/")),
                );
            }
        }
        reached.insert(name.as_str(), class);
    }
    Ok(reached)
}
