//! Runs other people's programs, confined.
//!
//! A [`Command`] says what a program may read, write and spend. [`Command::run`] takes it to its
//! end; [`Command::spawn`] gives a [`Child`] to talk to. Either way the program and everything it
//! started are dead when the handle is dropped, or when cardring itself dies by any signal.
//!
//! The aim is to contain mistakes and casual cheating without root or containers. What a system
//! cannot enforce is found out once, by [`Protections::here`], so that it can be said plainly.
//! This module knows nothing of games or of Java.

mod child;
mod command;
mod confine;
mod grants;
mod reaper;
mod scratch;
mod streams;
mod usage;

#[cfg(test)]
mod tests;

pub use child::{Child, End, Limit};
pub use command::{Command, Limits, find_on_path};
pub use confine::{Protections, hindrances};
pub use grants::keep_private;
pub use scratch::{Scratch, check_executable, check_listable, check_room};
pub use usage::Activity;
