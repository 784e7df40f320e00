//! Small helpers that know nothing of games, programs or marks.

pub mod cache;
pub mod disk;
pub mod folder;
pub mod random;
pub mod sheet;
pub mod text;
pub mod toml_file;
