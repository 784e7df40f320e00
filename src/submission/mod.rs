//! Unpacking students' work. The originals are only ever read.
//!
//! A [`Download`] is a folder or archive of entries. `platform` says whose each one is, and the
//! result is a [`Class`]: a list of students and of where their files are, which costs little to
//! hold. One student's work is copied out when it is wanted, with every archive in it opened.

mod archive;
mod class;
mod download;
mod entry;
mod identity;
mod names;
mod work;

#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;

pub use archive::is_archive;
pub use class::{Class, Student};
pub use download::{Download, Likeness, Part};
pub use entry::{Entry, Fate};
pub use identity::{Fit, Identity, Ids, Owner, ReturnAddress, System, Time, name_words};
pub use names::{
    FILLED_GRADEBOOK, HANDED_IN, MANUAL_MARKS, MARKERS, MOVED, OVERRIDES, is_for_reading,
    is_source, name_of, suffix_of, without_archive_suffix,
};
pub use work::Refusal;
