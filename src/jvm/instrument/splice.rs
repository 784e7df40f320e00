//! Puts new instructions into a method, and moves everything that points into it.
//!
//! The class-file crate counts most positions in instructions, not bytes. The exceptions, and the
//! cases that it writes wrongly, are dealt with here.

use std::io::Cursor;

use ristretto_classfile::attributes::{
    Attribute, ExceptionTableEntry, Instruction, StackFrame, VerificationType,
};

use super::{Error, Result};

const SAME_EXTENDED: u8 = 251;
const ONE_ITEM_EXTENDED: u8 = 247;
const FULL: u8 = 255;

/// What takes the place of one instruction.
#[derive(Debug)]
pub struct Patch {
    /// Jumps to the instruction land on these. None of them may jump.
    pub before: Vec<Instruction>,
    pub instruction: Instruction,
    pub after: Vec<Instruction>,
}

impl Patch {
    pub fn keeping(instruction: &Instruction) -> Self {
        Self { before: Vec::new(), instruction: instruction.clone(), after: Vec::new() }
    }
}

/// The parts of a `Code` attribute that hold positions.
#[derive(Debug)]
pub struct Body<'a> {
    pub code: &'a mut Vec<Instruction>,
    pub handlers: &'a mut Vec<ExceptionTableEntry>,
    pub attributes: &'a mut Vec<Attribute>,
}

impl Body<'_> {
    /// The source line of the instruction at `at`, or 0.
    pub fn line_of(&self, at: usize) -> u16 {
        line_of(self.attributes, at)
    }

    /// Replaces the code with `prologue` and then `patches`, one for each instruction. Gives the
    /// position after the prologue.
    pub fn splice(&mut self, prologue: Vec<Instruction>, patches: Vec<Patch>) -> Result<u16> {
        // The crate misplaces every frame that follows one at position 0.
        let mut code = vec![Instruction::Nop];
        code.extend(prologue);
        let (mut starts, mut places) = (Vec::new(), Vec::new());
        for patch in patches {
            starts.push(u16::try_from(code.len())?);
            code.extend(patch.before);
            places.push(code.len());
            code.push(patch.instruction);
            code.extend(patch.after);
        }
        let moved = |old: usize| starts.get(old).copied().ok_or(Error::TooLarge);
        for (old, &new) in places.iter().enumerate() {
            retarget(&mut code[new], old, new, moved)?;
        }
        for handler in self.handlers.iter_mut() {
            let range = &handler.range_pc;
            handler.range_pc = moved(range.start.into())?..moved(range.end.into())?;
            handler.handler_pc = moved(handler.handler_pc.into())?;
        }
        let (old_bytes, new_bytes) = (byte_offsets(self.code)?, byte_offsets(&code)?);
        let moved_byte = |byte: u16| {
            let old = old_bytes.binary_search(&byte).or(Err(Error::TooLarge))?;
            Ok(new_bytes[places[old]])
        };
        self.attributes.retain(|it| {
            matches!(it, Attribute::LineNumberTable { .. } | Attribute::StackMapTable { .. })
        });
        for attribute in self.attributes.iter_mut() {
            if let Attribute::StackMapTable { frames, .. } = attribute {
                move_frames(frames, moved, moved_byte)?;
            } else if let Attribute::LineNumberTable { line_numbers, .. } = attribute {
                for line in line_numbers.iter_mut().filter(|line| line.start_pc > 0) {
                    line.start_pc = moved(line.start_pc.into())?;
                }
            }
        }
        *self.code = code;
        moved(0)
    }

    /// Makes `cleanup` run when an exception leaves the code from `start` on. `throwable` and
    /// `table_name` are the constants for that class, and for the name `StackMapTable`.
    pub fn finally(
        &mut self,
        start: u16,
        cleanup: Instruction,
        throwable: u16,
        table_name: u16,
    ) -> Result<()> {
        let handler_pc = u16::try_from(self.code.len())?;
        self.code.extend([cleanup, Instruction::Athrow]);
        self.handlers.push(ExceptionTableEntry {
            range_pc: start..handler_pc,
            handler_pc,
            catch_type: 0,
        });
        let is_table = |it: &mut Attribute| matches!(it, Attribute::StackMapTable { .. });
        let mut frames = match self.attributes.extract_if(.., is_table).next() {
            Some(Attribute::StackMapTable { frames, .. }) => frames,
            _ => Vec::new(),
        };
        let covered: u16 = frames.iter().map(|it| it.offset_delta() + 1).sum();
        frames.push(StackFrame::FullFrame {
            frame_type: FULL,
            offset_delta: handler_pc - covered,
            locals: Vec::new(),
            stack: vec![VerificationType::Object { cpool_index: throwable }],
        });
        self.attributes.push(Attribute::StackMapTable { name_index: table_name, frames });
        Ok(())
    }
}

/// The source line of the instruction at `at`, by a `Code` attribute's own attributes, or 0.
pub fn line_of(attributes: &[Attribute], at: usize) -> u16 {
    let lines = attributes.iter().flat_map(|it| match it {
        Attribute::LineNumberTable { line_numbers, .. } => line_numbers.as_slice(),
        _ => &[],
    });
    let begun = lines.filter(|line| usize::from(line.start_pc) <= at);
    begun.max_by_key(|line| line.start_pc).map_or(0, |line| line.line_number)
}

/// Where the instruction at `at` may jump to.
pub fn targets(instruction: &Instruction, at: usize) -> Vec<usize> {
    let mut found = Vec::new();
    let note = |target| {
        found.push(target);
        Ok(0)
    };
    match retarget(&mut instruction.clone(), at, at, note) {
        Ok(()) => found,
        Err(_) => Vec::new(),
    }
}

/// Passes the targets of an instruction that went from `old` to `new` through `moved`.
fn retarget(
    instruction: &mut Instruction,
    old: usize,
    new: usize,
    mut moved: impl FnMut(usize) -> Result<u16>,
) -> Result<()> {
    use Instruction::*;
    let relative: Vec<&mut i32> = match instruction {
        Ifeq(to) | Ifne(to) | Iflt(to) | Ifge(to) | Ifgt(to) | Ifle(to) | If_icmpeq(to)
        | If_icmpne(to) | If_icmplt(to) | If_icmpge(to) | If_icmpgt(to) | If_icmple(to)
        | If_acmpeq(to) | If_acmpne(to) | Goto(to) | Jsr(to) | Ifnull(to) | Ifnonnull(to) => {
            *to = moved(usize::from(*to))?;
            return Ok(());
        }
        Goto_w(to) | Jsr_w(to) => {
            *to = moved(usize::try_from(*to)?)?.into();
            return Ok(());
        }
        Tableswitch(table) => table.offsets.iter_mut().chain([&mut table.default]).collect(),
        Lookupswitch(table) => table.pairs.values_mut().chain([&mut table.default]).collect(),
        _ => return Ok(()),
    };
    for offset in relative {
        let target = usize::try_from(i32::try_from(old)? + *offset)?;
        *offset = i32::from(moved(target)?) - i32::try_from(new)?;
    }
    Ok(())
}

fn byte_offsets(code: &[Instruction]) -> Result<Vec<u16>> {
    let mut bytes = Cursor::new(Vec::new());
    let offset = |instruction: &Instruction| {
        let offset = u16::try_from(bytes.position())?;
        instruction.to_bytes(&mut bytes)?;
        Ok(offset)
    };
    code.iter().map(offset).collect()
}

fn move_frames(
    frames: &mut [StackFrame],
    moved: impl Fn(usize) -> Result<u16>,
    moved_byte: impl Fn(u16) -> Result<u16>,
) -> Result<()> {
    let (mut old_next, mut new_next) = (0, 0);
    for frame in frames {
        let old = old_next + usize::from(frame.offset_delta());
        let new = moved(old)?;
        let types = place_frame(frame, new - new_next);
        // The crate leaves these in bytes.
        for kind in types {
            if let VerificationType::Uninitialized { offset } = kind {
                *offset = moved_byte(*offset)?;
            }
        }
        (old_next, new_next) = (old + 1, new + 1);
    }
    Ok(())
}

/// Sets a frame's distance from the last, and gives its types. The short forms, which cannot hold a
/// long distance, become the long ones.
fn place_frame(frame: &mut StackFrame, distance: u16) -> Vec<&mut VerificationType> {
    match frame {
        StackFrame::SameFrame { .. } => {
            *frame =
                StackFrame::SameFrameExtended { frame_type: SAME_EXTENDED, offset_delta: distance };
            Vec::new()
        }
        StackFrame::SameLocals1StackItemFrame { stack, .. } => {
            *frame = StackFrame::SameLocals1StackItemFrameExtended {
                frame_type: ONE_ITEM_EXTENDED,
                offset_delta: distance,
                stack: std::mem::take(stack),
            };
            place_frame(frame, distance)
        }
        StackFrame::ChopFrame { offset_delta, .. }
        | StackFrame::SameFrameExtended { offset_delta, .. } => {
            *offset_delta = distance;
            Vec::new()
        }
        StackFrame::SameLocals1StackItemFrameExtended { offset_delta, stack: types, .. }
        | StackFrame::AppendFrame { offset_delta, locals: types, .. } => {
            *offset_delta = distance;
            types.iter_mut().collect()
        }
        StackFrame::FullFrame { offset_delta, locals, stack, .. } => {
            *offset_delta = distance;
            locals.iter_mut().chain(stack).collect()
        }
    }
}
