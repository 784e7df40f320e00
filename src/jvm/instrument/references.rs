//! Turns method references into the library, such as `Thread::start`, into ordinary calls.
//!
//! A reference is a constant, with no instruction to put a hook before. Each one that matters is
//! pointed at a new method that makes the call, and that method is then rewritten like any other.

use std::collections::BTreeMap;

use ristretto_classfile::attributes::{Attribute, Instruction, LineNumber};
use ristretto_classfile::{
    ClassAccessFlags, ClassFile, Constant, ConstantPool, Method, MethodAccessFlags, ReferenceKind,
};

use super::index::{Index, Treatment};
use super::library::{self, Use};
use super::pool::{self, Kind, Member};
use super::{Result, splice};

/// Which of `LambdaMetafactory`'s arguments is the method.
const IMPLEMENTATION: usize = 1;

/// An `invokedynamic` instruction.
struct Capture {
    descriptor: String,
    line: u16,
}

pub fn bridge(class: &mut ClassFile<'static>, index: &Index) -> Result<()> {
    let captures = captures(class)?;
    let is_interface = class.access_flags.contains(ClassAccessFlags::INTERFACE);
    let pool = &mut class.constant_pool;
    let bootstraps = class.attributes.iter_mut().flat_map(|it| match it {
        Attribute::BootstrapMethods { methods, .. } => methods.as_mut_slice(),
        _ => &mut [],
    });
    for (number, bootstrap) in bootstraps.enumerate() {
        let (_, &factory) = pool.try_get_method_handle(bootstrap.bootstrap_method_ref)?;
        let is_lambda = Member::at(pool, factory)?.owner == "java/lang/invoke/LambdaMetafactory";
        let handle = bootstrap.arguments.get_mut(IMPLEMENTATION);
        let (true, Some(handle), Some(capture)) = (is_lambda, handle, captures.get(&number)) else {
            continue;
        };
        let (kind, &target) = pool.try_get_method_handle(*handle)?;
        let kind = kind.clone();
        let is_static = kind == ReferenceKind::InvokeStatic;
        let member = Member::at(pool, target)?;
        let needs_hooks = member.descriptor.contains('[')
            || index.goes_parallel && library::stream_made_by(&member).is_some();
        let is_inert =
            |it: Treatment| it.usage == Use::Pure && it.stand_in.is_none() && !needs_hooks;
        if index.treatment(&member, is_static).is_none_or(is_inert) {
            continue;
        }
        let method = caller(pool, &format!("reference${number}"), kind, target, capture)?;
        let class_index = class.this_class;
        let name_and_type_index = pool.add(Constant::NameAndType {
            name_index: method.name_index,
            descriptor_index: method.descriptor_index,
        })?;
        let reference_index = pool.add(if is_interface {
            Constant::InterfaceMethodRef { class_index, name_and_type_index }
        } else {
            Constant::MethodRef { class_index, name_and_type_index }
        })?;
        *handle = pool.add_method_handle(ReferenceKind::InvokeStatic, reference_index)?;
        class.methods.push(method);
    }
    Ok(())
}

/// The first use of each bootstrap method, by its number.
fn captures(class: &ClassFile<'_>) -> Result<BTreeMap<usize, Capture>> {
    let pool = &class.constant_pool;
    let mut captures = BTreeMap::new();
    for attribute in class.methods.iter().flat_map(|it| &it.attributes) {
        let Attribute::Code { code, attributes, .. } = attribute else {
            continue;
        };
        for (at, instruction) in code.iter().enumerate() {
            if let Instruction::Invokedynamic(constant) = *instruction {
                let (&bootstrap, &name_and_type) = pool.try_get_invoke_dynamic(constant)?;
                let (_, &descriptor) = pool.try_get_name_and_type(name_and_type)?;
                captures.entry(bootstrap.into()).or_insert(Capture {
                    descriptor: pool::text(pool, descriptor)?,
                    line: splice::line_of(attributes, at),
                });
            }
        }
    }
    Ok(captures)
}

/// A static method that does what the handle for `target` would.
fn caller(
    pool: &mut ConstantPool<'static>,
    name: &str,
    kind: ReferenceKind,
    target: u16,
    capture: &Capture,
) -> Result<Method> {
    let member = Member::at(pool, target)?;
    let owner = format!("L{};", member.owner);
    let mut code = Vec::new();
    let descriptor = match kind {
        ReferenceKind::InvokeStatic => member.descriptor,
        ReferenceKind::NewInvokeSpecial => {
            code.extend([Instruction::New(pool.add_class(&member.owner)?), Instruction::Dup]);
            format!("{}{owner}", member.descriptor.trim_end_matches('V'))
        }
        // A captured receiver must have exactly the type that it was captured with.
        _ => {
            let receiver = pool::parameters(&capture.descriptor).next();
            pool::with_receiver(receiver.unwrap_or(&owner), &member.descriptor)
        }
    };
    let mut slots = 0;
    for parameter in pool::parameters(&descriptor).map(Kind::of) {
        code.push(parameter.load(slots));
        slots += parameter.slots();
    }
    code.push(match kind {
        ReferenceKind::InvokeStatic => Instruction::Invokestatic(target),
        ReferenceKind::InvokeInterface => Instruction::Invokeinterface(target, slots.try_into()?),
        ReferenceKind::NewInvokeSpecial => Instruction::Invokespecial(target),
        _ => Instruction::Invokevirtual(target),
    });
    code.push(match descriptor.rsplit(')').next() {
        Some("V") | None => Instruction::Return,
        Some(result) => Kind::of(result).give_back(),
    });
    let lines = Attribute::LineNumberTable {
        name_index: pool.add_utf8("LineNumberTable")?,
        line_numbers: vec![LineNumber { start_pc: 0, line_number: capture.line }],
    };
    Ok(Method {
        access_flags: MethodAccessFlags::PRIVATE
            | MethodAccessFlags::STATIC
            | MethodAccessFlags::SYNTHETIC,
        name_index: pool.add_utf8(name)?,
        descriptor_index: pool.add_utf8(&descriptor)?,
        attributes: vec![Attribute::Code {
            name_index: pool.add_utf8("Code")?,
            max_stack: slots + 2,
            max_locals: slots,
            code,
            exception_table: Vec::new(),
            attributes: vec![lines],
        }],
    })
}
