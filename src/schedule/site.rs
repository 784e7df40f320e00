//! The places in a program where the scheduler gets a say. The runtime knows them only by number.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use serde::Deserialize;

/// A line of a program's source, as far as its build records it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Place {
    /// The class's full name, with dots or slashes.
    pub class: String,
    pub file: Option<String>,
    /// From 1, or 0 if unknown.
    pub line: u32,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), 1..) => write!(f, "{file}:{}", self.line),
            _ => f.write_str(&self.class),
        }
    }
}

/// What a thread does at a site.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Begin,
    /// Reads or writes the field of this name.
    Read(String),
    Write(String),
    ReadElement,
    WriteElement,
    /// Reads or writes something that has no name.
    ReadMemory,
    WriteMemory,
    /// Takes a lock of the language's own, which these words describe.
    Lock(&'static str),
    Call {
        /// The simple name of the class, where that says anything.
        owner: Option<String>,
        name: String,
        /// Whether all that it does is to take a lock or give one up.
        locks: bool,
    },
    Loop {
        /// Whether only an exception or an interrupt can end it.
        is_endless: bool,
    },
}

impl Action {
    /// The method that is called, if one is.
    pub fn method(&self) -> Option<&str> {
        match self {
            Self::Call { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn reads(&self) -> bool {
        matches!(self, Self::Read(_) | Self::ReadElement | Self::ReadMemory)
    }

    pub fn writes(&self) -> bool {
        matches!(self, Self::Write(_) | Self::WriteElement | Self::WriteMemory)
    }

    /// What is used, such as ``"`Thread.sleep`"``.
    pub fn subject(&self) -> String {
        match self {
            Self::Begin => "running".to_owned(),
            Self::Call { owner: Some(owner), name, .. } => format!("`{owner}.{name}`"),
            Self::Read(name) | Self::Write(name) | Self::Call { name, .. } => {
                format!("`{name}`")
            }
            Self::ReadElement | Self::WriteElement => "an array element".to_owned(),
            Self::ReadMemory | Self::WriteMemory => "memory".to_owned(),
            Self::Lock(words) => (*words).to_owned(),
            Self::Loop { .. } => "round a loop".to_owned(),
        }
    }

    /// Such as ``"write `winner`"``.
    pub fn infinitive(&self) -> String {
        format!("{} {}", self.verb().0, self.subject())
    }

    /// Such as ``"wrote `winner`"``.
    pub fn past(&self) -> String {
        format!("{} {}", self.verb().1, self.subject())
    }

    fn verb(&self) -> (&'static str, &'static str) {
        match self {
            Self::Begin => ("begin", "began"),
            Self::Read(_) | Self::ReadElement | Self::ReadMemory => ("read", "read"),
            Self::Write(_) | Self::WriteElement | Self::WriteMemory => ("write", "wrote"),
            Self::Lock(_) => ("take", "took"),
            Self::Call { .. } => ("call", "called"),
            Self::Loop { .. } => ("go", "went"),
        }
    }
}

/// How a write, or the end of a loop, follows from a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// What is written is worked out from what was read.
    Computed,
    /// What was read decides whether it happens, and whether something else does.
    Decided,
    /// What was read decides that and nothing more.
    DecidedAlone,
    /// It is an update, made if what was read is less than, equal to or greater than some number.
    Compared([bool; 3]),
}

/// A place, and what a target can tell of it without running the program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    pub place: Place,
    pub action: Action,
    /// Whether what is read here can decide what the thread does. A mere tally cannot.
    pub steers: bool,
    /// Whether it goes straight into a test.
    pub is_tested: bool,
    /// For a write, the reads of the same variable from which it may follow. For a loop, all from
    /// which its end may.
    pub sources: Vec<(usize, Link)>,
    /// Whether it is in a getter or a setter, so that the line which called that says more.
    pub is_in_accessor: bool,
    /// Whether it is in the instructor's code.
    pub is_supplied: bool,
}

impl Site {
    pub(super) fn link(&self, read: usize) -> Option<Link> {
        self.sources.iter().filter(|it| it.0 == read).map(|it| it.1).min()
    }
}

/// Every site of one program. Number 0 is where each thread begins.
#[derive(Clone, Debug)]
pub struct Sites {
    all: Vec<Site>,
    /// The name of the program's language.
    pub language: &'static str,
}

impl Sites {
    pub fn new(language: &'static str) -> Self {
        Self { all: vec![Site::default()], language }
    }

    pub fn add(&mut self, site: Site) -> usize {
        self.all.push(site);
        self.all.len() - 1
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }
}

/// The numbers come from the program's own process, so one that is out of range gives site 0.
impl Index<usize> for Sites {
    type Output = Site;

    fn index(&self, number: usize) -> &Site {
        if number < self.all.len() { &self.all[number] } else { &self.all[0] }
    }
}

impl IndexMut<usize> for Sites {
    fn index_mut(&mut self, number: usize) -> &mut Site {
        &mut self.all[number]
    }
}
