//! The games that students are asked to program, each in a folder of its own.

pub mod ring;
pub mod wing;
