//! The places in a program where the scheduler gets a say. The runtime knows them only by number.

use std::fmt::{self, Display};
use std::ops::Index;

use serde::Deserialize;

/// A line of a program's source, as far as its class files record it.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Begin,
    /// Reads or writes the field of this name.
    Read(String),
    Write(String),
    ReadElement,
    WriteElement,
    /// Enters a synchronized method or block.
    Lock,
    /// Calls into the library. The class's name is its simple one.
    Call {
        class: String,
        method: String,
    },
    Loop,
}

impl Action {
    pub fn call(class: &str, method: &str) -> Self {
        Self::Call {
            class: class.rsplit(['/', '$']).next().unwrap_or(class).to_owned(),
            method: method.to_owned(),
        }
    }

    /// The method that is called, if one is.
    pub fn method(&self) -> Option<&str> {
        match self {
            Self::Call { method, .. } => Some(method),
            _ => None,
        }
    }

    /// What is used, such as ``"`Thread.sleep`"``.
    pub fn subject(&self) -> String {
        match self {
            Self::Begin => "running".to_owned(),
            Self::Read(field) | Self::Write(field) => format!("`{field}`"),
            Self::ReadElement | Self::WriteElement => "an array element".to_owned(),
            Self::Lock => "a `synchronized` lock".to_owned(),
            Self::Call { class, method } if method == "<init>" => format!("`new {class}`"),
            Self::Call { class, method } if class == "Object" => format!("`{method}`"),
            Self::Call { class, method } => format!("`{class}.{method}`"),
            Self::Loop => "round a loop".to_owned(),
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
            Self::Read(_) | Self::ReadElement => ("read", "read"),
            Self::Write(_) | Self::WriteElement => ("write", "wrote"),
            Self::Lock => ("take", "took"),
            Self::Call { .. } => ("call", "called"),
            Self::Loop => ("go", "went"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub place: Place,
    pub action: Action,
}

/// Every site of one program. Number 0 is where each thread begins.
#[derive(Clone, Debug)]
pub struct Sites(Vec<Site>);

impl Default for Sites {
    fn default() -> Self {
        Self(vec![Site { place: Place::default(), action: Action::Begin }])
    }
}

impl Sites {
    pub fn add(&mut self, site: Site) -> usize {
        self.0.push(site);
        self.0.len() - 1
    }

    /// Class files put a synchronized method's lock on its first statement. This moves each lock up
    /// to the nearest line that `is_synchronized`.
    pub fn place_locks(&mut self, is_synchronized: impl Fn(&Place) -> bool) {
        const REACH: u32 = 12;
        for Site { place, .. } in self.0.iter_mut().filter(|it| it.action == Action::Lock) {
            let lines = (place.line.saturating_sub(REACH)..=place.line).rev();
            let mut above = lines.map(|line| Place { line, ..place.clone() });
            if let Some(found) = above.find(&is_synchronized) {
                *place = found;
            }
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// The numbers come from the program's JVM, so one that is out of range gives site 0, not a panic.
impl Index<usize> for Sites {
    type Output = Site;

    fn index(&self, number: usize) -> &Site {
        self.0.get(number).unwrap_or(&self.0[0])
    }
}
