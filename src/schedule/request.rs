//! What a runtime of any language is asked for, and how it may fail to give it.

use std::fmt::{self, Display};
use std::io;

use super::{Place, Plan, Sites};

/// How many steps a run may take, unless it is told otherwise.
const MAX_STEPS: u64 = 3_000_000;

/// The program does something that the scheduler cannot vouch for. It is no fault of the program's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// A clause that begins with "it" or "its".
    pub why: String,
    pub place: Option<Place>,
}

impl Unsupported {
    pub fn because(why: impl Display) -> Error {
        let why = why.to_string();
        Error::Unsupported(Self { why, place: None })
    }

    /// For a runtime's refusal at a site. With no `why`, it is of the use of what the site names.
    pub fn at(sites: &Sites, site: usize, why: Option<String>) -> Error {
        let why = why.unwrap_or_else(|| format!("it uses {}", sites[site].action.subject()));
        Error::Unsupported(Self { why, place: (site > 0).then(|| sites[site].place.clone()) })
    }
}

impl Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.why)?;
        self.place.iter().try_for_each(|place| write!(f, " at {place}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the program cannot be scheduled, because {0}")]
    Unsupported(Unsupported),
    /// Our own failure.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// One run to make.
#[derive(Clone, Copy, Debug)]
pub struct RunRequest<'a> {
    pub arguments: &'a [String],
    pub plan: &'a Plan,
    /// A program whose files grow by more bytes than this is endless, and so is one that prints
    /// more and writes no file.
    pub max_output: u64,
    /// After how many steps it is ended, if that is sooner than the usual three million.
    pub max_steps: Option<u64>,
    /// Whether `assert` statements count, and standard error is left out of the console.
    pub is_a_test: bool,
    /// Whether a read that gets no answer finds the end of the input, and does not wait.
    pub ends_input: bool,
    /// The length of the lists that the library's `shuffle` is to leave as they are.
    pub unshuffled: Option<usize>,
}

impl RunRequest<'_> {
    pub fn steps(&self) -> u64 {
        self.max_steps.map_or(MAX_STEPS, |it| it.min(MAX_STEPS))
    }
}
