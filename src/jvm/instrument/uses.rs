//! What a program's code uses from outside itself.

use ristretto_classfile::attributes::{Attribute, Instruction};
use ristretto_classfile::{ClassFile, Constant, MethodAccessFlags};

use super::emit::source_file;
use super::index::Index;
use super::pool::{self, Member};
use super::splice::line_of;
use super::{Classes, Result, parse};
use crate::schedule::Place;

/// The keyword is no member of any class, but an exercise may wish to forbid it.
const SYNCHRONIZED: &str = "synchronized";

/// Each use that the classes which are `is_own` make of another, as in `java.lang.Thread.sleep`.
/// Where they load classes by name, each of their strings counts as one.
pub fn uses(classes: &Classes, is_own: impl Fn(&Place) -> bool) -> Result<Vec<(String, Place)>> {
    let mut own = Vec::new();
    for (name, bytes) in classes {
        let class = parse(bytes)?;
        let file = source_file(&class);
        own.extend(
            Some((class, Place { class: name.clone(), file, line: 0 })).filter(|it| is_own(&it.1)),
        );
    }
    let index = Index::new(own.iter().map(|(class, _)| class), &[])?;
    let (mut uses, mut texts) = (Vec::new(), Vec::new());
    for (class, place) in &own {
        for method in &class.methods {
            for attribute in &method.attributes {
                let Attribute::Code { code, attributes, .. } = attribute else { continue };
                let at = |at| Place { line: line_of(attributes, at).into(), ..place.clone() };
                if method.access_flags.contains(MethodAccessFlags::SYNCHRONIZED) {
                    uses.push((SYNCHRONIZED.to_owned(), at(0)));
                }
                for (nth, instruction) in code.iter().enumerate() {
                    let text = |constant: u16| match class.constant_pool.get(constant)? {
                        Constant::String(it) | Constant::Class(it) => Some((
                            pool::text(&class.constant_pool, *it).ok()?.replace('/', "."),
                            at(nth),
                        )),
                        _ => None,
                    };
                    match *instruction {
                        Instruction::Monitorenter => uses.push((SYNCHRONIZED.to_owned(), at(nth))),
                        Instruction::Ldc(constant) => texts.extend(text(constant.into())),
                        Instruction::Ldc_w(constant) => texts.extend(text(constant)),
                        _ => {
                            let members = constants_of(instruction, class).into_iter();
                            let members =
                                members.flat_map(|it| Member::at(&class.constant_pool, it));
                            uses.extend(
                                members.filter_map(|it| Some((outside(it, &index)?, at(nth)))),
                            );
                        }
                    }
                }
            }
        }
    }
    if uses.iter().any(|(name, _)| {
        name.ends_with("Constructor.newInstance") || name.ends_with("Class.newInstance")
    }) {
        uses.extend(texts.into_iter().filter(|(text, _)| !text.contains(' ')));
    }
    Ok(uses)
}

/// The constants for the members that an instruction uses, itself or by a method reference.
fn constants_of(instruction: &Instruction, class: &ClassFile<'_>) -> Vec<u16> {
    use Instruction::*;
    match *instruction {
        Getfield(it)
        | Putfield(it)
        | Getstatic(it)
        | Putstatic(it)
        | Invokevirtual(it)
        | Invokespecial(it)
        | Invokestatic(it)
        | Invokeinterface(it, _) => vec![it],
        Invokedynamic(it) => {
            let pool = &class.constant_pool;
            let number = pool.try_get_invoke_dynamic(it).map(|(&it, _)| usize::from(it)).ok();
            let bootstrap = class.attributes.iter().find_map(|it| match it {
                Attribute::BootstrapMethods { methods, .. } => methods.get(number?),
                _ => None,
            });
            let handles = bootstrap.into_iter().flat_map(|it| &it.arguments);
            handles.flat_map(|&it| pool.try_get_method_handle(it)).map(|(_, &it)| it).collect()
        }
        _ => Vec::new(),
    }
}

/// The member's full name, unless the program declares it. A constructor goes by its class.
fn outside(member: Member, index: &Index) -> Option<String> {
    let member = Some(member).filter(|it| !index.declares(it))?;
    let class = index.base(&member.owner).replace(['/', '$'], ".");
    Some(if member.is_constructor() { class } else { format!("{class}.{}", member.name) })
}
