//! Reading and adding to a class's constant pool.

use std::collections::HashMap;
use std::iter;

use ristretto_classfile::attributes::Instruction;
use ristretto_classfile::{Constant, ConstantPool, Error, JavaString};

use super::Result;

/// A field or method, as an instruction names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

impl Member {
    pub fn new(owner: &str, name: &str, descriptor: &str) -> Self {
        Self { owner: owner.to_owned(), name: name.to_owned(), descriptor: descriptor.to_owned() }
    }

    /// The member of `owner` whose name and descriptor are these constants.
    pub fn of(owner: &str, pool: &ConstantPool<'_>, name: u16, descriptor: u16) -> Result<Self> {
        Ok(Self::new(owner, &text(pool, name)?, &text(pool, descriptor)?))
    }

    /// The member that the constant at `index` refers to.
    pub fn at(pool: &ConstantPool<'_>, index: u16) -> Result<Self> {
        let (Constant::FieldRef { class_index, name_and_type_index }
        | Constant::MethodRef { class_index, name_and_type_index }
        | Constant::InterfaceMethodRef { class_index, name_and_type_index }) =
            pool.try_get(index)?
        else {
            return Err(Error::InvalidConstantPoolIndexType(index).into());
        };
        let (&name, &descriptor) = pool.try_get_name_and_type(*name_and_type_index)?;
        Self::of(&class_name(pool, *class_index)?, pool, name, descriptor)
    }

    /// The name and descriptor of an `invokedynamic`, which has no owner.
    pub fn dynamic(pool: &ConstantPool<'_>, index: u16) -> Result<Self> {
        let (_, &name_and_type) = pool.try_get_invoke_dynamic(index)?;
        let (&name, &descriptor) = pool.try_get_name_and_type(name_and_type)?;
        Self::of("", pool, name, descriptor)
    }

    pub fn signature(&self) -> (String, String) {
        (self.name.clone(), self.descriptor.clone())
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    /// The descriptor of a method's result.
    pub fn result(&self) -> &str {
        self.descriptor.rsplit(')').next().unwrap_or_default()
    }
}

pub fn text(pool: &ConstantPool<'_>, index: u16) -> Result<String> {
    Ok(pool.try_get_utf8(index)?.to_rust_string())
}

pub fn class_name(pool: &ConstantPool<'_>, index: u16) -> Result<String> {
    Ok(pool.try_get_class(index)?.to_rust_string())
}

/// The descriptor of each parameter in a method's descriptor.
pub fn parameters(descriptor: &str) -> impl Iterator<Item = &str> {
    let mut rest = descriptor.trim_start_matches('(');
    iter::from_fn(move || {
        let element = rest.trim_start_matches('[');
        let length = match element.chars().next()? {
            ')' => return None,
            'L' => element.find(';')? + 1,
            letter => letter.len_utf8(),
        };
        let (parameter, after) = rest.split_at(rest.len() - element.len() + length);
        rest = after;
        Some(parameter)
    })
}

/// The descriptor of a static method that takes an instance method's receiver first.
pub fn with_receiver(receiver: &str, descriptor: &str) -> String {
    format!("({receiver}{}", descriptor.trim_start_matches('('))
}

/// The classes that a constant might name, alone or within a descriptor.
pub fn class_names_in(constant: &str) -> impl Iterator<Item = &str> {
    let within = constant.split(';').filter_map(|part| part.split_once('L'));
    iter::once(constant).chain(within.map(|(_, name)| name))
}

/// Changes each text in the pool for which `replace` has another.
pub fn replace_texts(
    pool: &mut ConstantPool<'static>,
    replace: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    for index in 1..=u16::try_from(pool.len())? {
        if let Some(Constant::Utf8(constant)) = pool.get(index)
            && let Some(replaced) = constant.as_str().and_then(&replace)
        {
            pool.set(index, Constant::Utf8(JavaString::from(replaced).into()))?;
        }
    }
    Ok(())
}

/// Adds constants to a pool, each only once.
#[derive(Debug)]
pub struct Adder<'a> {
    pub pool: &'a mut ConstantPool<'static>,
    methods: HashMap<Member, u16>,
    texts: HashMap<String, u16>,
}

impl<'a> Adder<'a> {
    pub fn new(pool: &'a mut ConstantPool<'static>) -> Self {
        Self { pool, methods: HashMap::new(), texts: HashMap::new() }
    }

    pub fn text(&mut self, text: &str) -> Result<u16> {
        if !self.texts.contains_key(text) {
            self.texts.insert(text.to_owned(), self.pool.add_string(text)?);
        }
        Ok(self.texts[text])
    }

    pub fn method(&mut self, method: Member) -> Result<u16> {
        if let Some(&index) = self.methods.get(&method) {
            return Ok(index);
        }
        let class = self.pool.add_class(&method.owner)?;
        let index = self.pool.add_method_ref(class, &method.name, &method.descriptor)?;
        self.methods.insert(method, index);
        Ok(index)
    }
}

/// The JVM's kinds of value, each with its own instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    pub fn of(descriptor: &str) -> Self {
        match descriptor {
            "Z" | "B" | "C" | "S" | "I" => Self::Int,
            "J" => Self::Long,
            "F" => Self::Float,
            "D" => Self::Double,
            _ => Self::Reference,
        }
    }

    pub fn slots(self) -> u16 {
        1 + u16::from(matches!(self, Self::Long | Self::Double))
    }

    pub fn load(self, local: u16) -> Instruction {
        match self {
            Self::Int => Instruction::Iload_w(local),
            Self::Long => Instruction::Lload_w(local),
            Self::Float => Instruction::Fload_w(local),
            Self::Double => Instruction::Dload_w(local),
            Self::Reference => Instruction::Aload_w(local),
        }
    }

    pub fn store(self, local: u16) -> Instruction {
        match self {
            Self::Int => Instruction::Istore_w(local),
            Self::Long => Instruction::Lstore_w(local),
            Self::Float => Instruction::Fstore_w(local),
            Self::Double => Instruction::Dstore_w(local),
            Self::Reference => Instruction::Astore_w(local),
        }
    }

    pub fn give_back(self) -> Instruction {
        match self {
            Self::Int => Instruction::Ireturn,
            Self::Long => Instruction::Lreturn,
            Self::Float => Instruction::Freturn,
            Self::Double => Instruction::Dreturn,
            Self::Reference => Instruction::Areturn,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_is_split_into_its_parameters() {
        let found: Vec<_> = parameters("(I[[Ljava/util/List;J[BLLock;)V").collect();
        assert_eq!(found, ["I", "[[Ljava/util/List;", "J", "[B", "LLock;"]);
        assert_eq!(parameters("()I").count(), 0);
    }

    #[test]
    fn classes_are_found_inside_descriptors() {
        let found: Vec<_> = class_names_in("(IJLLog;[Lcards/Card;)V").skip(1).collect();
        assert_eq!(found, ["Log", "cards/Card"]);
    }
}
