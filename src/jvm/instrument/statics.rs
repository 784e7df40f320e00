//! Takes the initialisation of classes over from the JVM, so that every run can repeat it.
//!
//! A JVM initialises a class once, and loading a program afresh for each run would cost as much as
//! the run. So each class's initialiser becomes an ordinary method, which first clears the static
//! fields. The runtime's `Statics` calls it at the run's first use of the class, as section 5.5 of
//! the JVM specification defines that.

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{
    ClassAccessFlags, ClassFile, ConstantPool, Field, FieldAccessFlags, Method, MethodAccessFlags,
};

use super::index::Index;
use super::library::COPIES;
use super::pool::{self, Adder, Kind, Member};
use super::splice::{Body, Patch};
use super::{Error, Result};

const JVM_INITIALISER: &str = "<clinit>";
/// What `Statics` looks for.
const OUR_INITIALISER: &str = "clinit$";

/// Whether a second run would find the class as the first had left it.
pub fn keeps_state(class: &ClassFile<'_>) -> bool {
    is_left_to_the_jvm(class) && initialiser(class).is_some()
}

/// The JDK remembers an enum's constants, and an interface's fields can be set only by the JVM.
fn is_left_to_the_jvm(class: &ClassFile<'_>) -> bool {
    class.access_flags.intersects(ClassAccessFlags::ENUM | ClassAccessFlags::INTERFACE)
}

fn initialiser(class: &ClassFile<'_>) -> Option<usize> {
    let name = |method: &Method| pool::text(&class.constant_pool, method.name_index).ok();
    class.methods.iter().position(|method| name(method).as_deref() == Some(JVM_INITIALISER))
}

/// Tells the runtime of each use of a class. It comes after all other rewriting, whose hooks may
/// read static fields too.
pub fn take_over(class: &mut ClassFile<'static>, index: &Index) -> Result<()> {
    let is_taken = !is_left_to_the_jvm(class);
    let ours = is_taken.then(|| rename_initialiser(class)).transpose()?;
    let this = pool::class_name(&class.constant_pool, class.this_class)?;
    let parent = pool::class_name(&class.constant_pool, class.super_class)?;
    let mut start = if is_taken { clear_fields(class)? } else { Vec::new() };
    let mut uses = Uses { index, constants: Adder::new(&mut class.constant_pool) };
    start.extend(uses.of(&parent)?);

    for (number, method) in class.methods.iter_mut().enumerate() {
        let name = pool::text(uses.constants.pool, method.name_index)?;
        // A lambda or a method reference gets here with no instruction to put a hook before.
        let is_a_way_in =
            method.access_flags.contains(MethodAccessFlags::STATIC) || name == "<init>";
        let prologue = match is_a_way_in && name != JVM_INITIALISER {
            true if ours == Some(number) => start.clone(),
            true => uses.of(&this)?,
            false => Vec::new(),
        };
        for attribute in &mut method.attributes {
            if let Attribute::Code { max_stack, code, exception_table, attributes, .. } = attribute
            {
                // An object may be handed out while its class is still being initialised.
                let patches = code.iter().map(|it| uses.patch(it, is_a_way_in.then_some(&this)));
                let patches = patches.collect::<Result<_>>()?;
                Body { code, handlers: exception_table, attributes }
                    .splice(prologue.clone(), patches)?;
                *max_stack = max_stack.checked_add(Kind::Long.slots()).ok_or(Error::TooLarge)?;
            }
        }
    }
    Ok(())
}

/// Gives the position of the method. A class that has no initialiser gets an empty one.
fn rename_initialiser(class: &mut ClassFile<'static>) -> Result<usize> {
    let position = initialiser(class).unwrap_or(class.methods.len());
    let pool = &mut class.constant_pool;
    let attributes = match class.methods.get_mut(position) {
        Some(method) => std::mem::take(&mut method.attributes),
        None => vec![Attribute::Code {
            name_index: pool.add_utf8("Code")?,
            max_stack: 0,
            max_locals: 0,
            code: vec![Instruction::Return],
            exception_table: Vec::new(),
            attributes: Vec::new(),
        }],
    };
    let method = Method {
        access_flags: MethodAccessFlags::PRIVATE
            | MethodAccessFlags::STATIC
            | MethodAccessFlags::SYNTHETIC,
        name_index: pool.add_utf8(OUR_INITIALISER)?,
        descriptor_index: pool.add_utf8("()V")?,
        attributes,
    };
    class.methods.splice(position..class.methods.len().min(position + 1), [method]);
    Ok(position)
}

/// Makes the static fields writable, and gives the code that sets them as in a class just loaded.
fn clear_fields(class: &mut ClassFile<'static>) -> Result<Vec<Instruction>> {
    let (pool, mut code) = (&mut class.constant_pool, Vec::new());
    let is_static = |field: &&mut Field| field.access_flags.contains(FieldAccessFlags::STATIC);
    for field in class.fields.iter_mut().filter(is_static) {
        field.access_flags.remove(FieldAccessFlags::FINAL);
        let [name, descriptor] = [field.name_index, field.descriptor_index];
        let (name, descriptor) = (pool::text(pool, name)?, pool::text(pool, descriptor)?);
        let reference = pool.add_field_ref(class.this_class, &name, &descriptor)?;
        code.extend([first_value(field, Kind::of(&descriptor)), Instruction::Putstatic(reference)]);
    }
    Ok(code)
}

fn first_value(field: &Field, kind: Kind) -> Instruction {
    let constant = field.attributes.iter().find_map(|it| match it {
        Attribute::ConstantValue { constant_value_index, .. } => Some(*constant_value_index),
        _ => None,
    });
    match (constant, kind) {
        (Some(constant), Kind::Long | Kind::Double) => Instruction::Ldc2_w(constant),
        (Some(constant), _) => Instruction::Ldc_w(constant),
        (None, Kind::Int) => Instruction::Iconst_0,
        (None, Kind::Long) => Instruction::Lconst_0,
        (None, Kind::Float) => Instruction::Fconst_0,
        (None, Kind::Double) => Instruction::Dconst_0,
        (None, Kind::Reference) => Instruction::Aconst_null,
    }
}

/// Makes the calls that tell the runtime of a use.
struct Uses<'a> {
    index: &'a Index,
    constants: Adder<'a>,
}

impl Uses<'_> {
    fn patch(&mut self, instruction: &Instruction, used: Option<&String>) -> Result<Patch> {
        let mut patch = Patch::keeping(instruction);
        if let Some(class) = used_by(instruction, self.constants.pool, self.index)?
            && Some(&class) != used
        {
            patch.before = self.of(&class)?;
        }
        Ok(patch)
    }

    /// The call for a use of `class`, or nothing if it is one that we have not rewritten.
    fn of(&mut self, class: &str) -> Result<Vec<Instruction>> {
        if !self.index.is_rewritten(class) && !class.starts_with(COPIES) {
            return Ok(Vec::new());
        }
        let name = self.constants.text(&class.replace('/', "."))?;
        let hook = Member::new("cardring/engine/Statics", "use", "(Ljava/lang/String;)V");
        let call = Instruction::Invokestatic(self.constants.method(hook)?);
        Ok(vec![Instruction::Ldc_w(name), call])
    }
}

/// The class that must have been initialised before this instruction, if any.
fn used_by(
    instruction: &Instruction,
    pool: &ConstantPool<'_>,
    index: &Index,
) -> Result<Option<String>> {
    use Instruction::*;
    Ok(match *instruction {
        New(class) => Some(pool::class_name(pool, class)?),
        Getstatic(member) | Putstatic(member) | Invokestatic(member) => {
            Some(index.declared(Member::at(pool, member)?).owner)
        }
        _ => None,
    })
}
