//! Rewrites a program's class files so that the runtime decides when each thread moves.
//!
//! A call to the runtime's hooks goes before each instruction that another thread could notice.
//! What would block or vary is replaced by a model, or by a copy of the JDK's class that has been
//! rewritten to use the models. Nothing inserted branches, so the stack map frames stay true and
//! need only be moved. Last, `statics` lets every run initialise the classes afresh.

mod borrowed;
mod emit;
mod index;
mod library;
mod loops;
mod method;
mod pool;
mod references;
mod rules;
mod splice;
mod statics;

use std::collections::{BTreeMap, BTreeSet};

use ristretto_classfile::{ClassFile, Constant};

use self::index::Index;
pub use self::library::{MODELS, borrowed_classes};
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
}

impl From<std::num::TryFromIntError> for Error {
    fn from(_: std::num::TryFromIntError) -> Self {
        Self::TooLarge
    }
}

type Result<T> = std::result::Result<T, Error>;

/// A program that is ready for the runtime.
#[derive(Debug, Default)]
pub struct Rewritten {
    pub classes: Classes,
    pub sites: Sites,
    /// Whether it needs the classes that [`borrow`] gives.
    pub borrows: bool,
    /// Whether each run needs newly loaded classes and new threads, to begin as the first did.
    pub keeps_state: bool,
}

/// Rewrites those of `classes` that `main` can reach. `models` are the runtime's compiled models.
pub fn rewrite(classes: &Classes, main: &str, models: &Classes) -> Result<Rewritten> {
    let mut program = reached_from(main, classes)?;
    let index = replace_types(&mut program, models)?;
    if let Some(method) = index.hidden_thread_call() {
        return Err(Error::HiddenThreadCall(method.to_owned()));
    }
    let mut rewritten = Rewritten::default();
    for (name, mut class) in program {
        references::bridge(&mut class, &index)?;
        method::instrument(&mut class, &index, &mut rewritten.sites)?;
        statics::take_over(&mut class, &index)?;
        let bytes = write(&class, &classes[name])?;
        let names = |name: &str| memchr::memmem::find(&bytes, name.as_bytes()).is_some();
        rewritten.borrows |= names(library::COPIES);
        // A thread inherits such a variable only as it is made.
        rewritten.keeps_state |=
            statics::keeps_state(&class) || names("java/lang/InheritableThreadLocal");
        rewritten.classes.insert(name.to_owned(), bytes);
    }
    Ok(rewritten)
}

/// The copies that programs are given of `originals`, the JDK's [`borrowed_classes`].
pub fn borrow(originals: &Classes, models: &Classes) -> Result<Classes> {
    let parsed = originals.iter().map(|(name, bytes)| Ok((name.as_str(), parse(bytes)?)));
    let mut copies = parsed.collect::<Result<_>>()?;
    let index = replace_types(&mut copies, models)?;
    let copy = |(name, mut class): (&str, ClassFile<'static>)| {
        borrowed::instrument(&mut class, &index)?;
        statics::take_over(&mut class, &index)?;
        let copy_name = pool::class_name(&class.constant_pool, class.this_class)?;
        Ok((copy_name, write(&class, &originals[name])?))
    };
    copies.into_iter().map(copy).collect()
}

/// Puts models and copies in place of the library's types, and indexes the result.
fn replace_types(
    classes: &mut BTreeMap<&str, ClassFile<'static>>,
    models: &Classes,
) -> Result<Index> {
    for class in classes.values_mut() {
        pool::replace_texts(&mut class.constant_pool, library::replace_types)?;
    }
    let models = models.values().map(|bytes| parse(bytes));
    Index::new(classes.values(), &models.collect::<Result<Vec<_>>>()?)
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

/// `main` and every class that it names, directly or not. Test libraries are left behind.
fn reached_from<'a>(
    main: &str,
    classes: &'a Classes,
) -> Result<BTreeMap<&'a str, ClassFile<'static>>> {
    let mut reached = BTreeMap::new();
    let mut wanted = BTreeSet::from([main.replace('.', "/")]);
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
                wanted.extend(pool::class_names_in(&text.to_str_lossy()).map(str::to_owned));
            }
        }
        reached.insert(name.as_str(), class);
    }
    Ok(reached)
}
