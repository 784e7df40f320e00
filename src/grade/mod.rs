//! A class, through building and running, to stored results. It does not know which game is played.

mod aliases;
mod class;
mod cross_check;
mod handed_in;
mod memo;
mod migrate;
mod out_folder;
mod replay_bundle;
mod screening;
mod shard;
mod store;
mod student;

#[cfg(test)]
mod tests;

pub use class::{Options, grade_class};
pub use memo::{Dated, Filling, Memo};
pub use replay_bundle::ReplayBundle;
pub use screening::may_run;
pub use shard::Shard;
pub use store::{Cover, Header, Record, Store, file_stem};
pub use student::Grader;
