//! Grading a student's program: build it once, then run it on each deck as its author would.
//!
//! | File | Job |
//! |---|---|
//! | `build` | work to a [`Program`], in any language |
//! | `expectations` | the folders and files that its literals name |
//! | `stage` | a fresh folder with the deck where the program will look |
//! | `answers` | what to type at a prompt |
//! | `watch` | one run, and telling early that it will never end |
//! | `endings` | how a run ended, as a finding on the student's source |
//! | `session` | many runs side by side, and a time-out repeated alone |
//! | `native` | the runs on every deck, judged |
//! | `bad_input` | the runs on input that must be refused |

mod answers;
mod bad_input;
mod build;
mod endings;
mod expectations;
mod native;
pub mod scheduled;
mod session;
mod stage;
mod watchdog;

use std::sync::{OnceLock, RwLock};

pub use answers::Answers;
pub use build::{Program, lacks_its_tool};
pub use session::Purpose;
pub use stage::Stage;

use crate::assignment::Assignment;
use crate::jvm::Compiler;
use crate::sandbox::Scratch;

/// Builds and runs the programs of one class. Many threads may share it, a student to each.
#[derive(Debug)]
pub struct Runner<'a> {
    assignment: &'a Assignment,
    /// Started for the first Java program, so that other classes need no JDK.
    compiler: OnceLock<Result<Compiler, String>>,
    /// The instructor's files for every build, if there are any.
    supplied: OnceLock<Result<Option<Scratch>, String>>,
    /// Held shared by each run while it is awake, and exclusively by one that is repeated alone.
    machine: RwLock<()>,
}

impl<'a> Runner<'a> {
    pub fn new(assignment: &'a Assignment) -> Self {
        Self {
            assignment,
            compiler: OnceLock::new(),
            supplied: OnceLock::new(),
            machine: RwLock::new(()),
        }
    }
}
