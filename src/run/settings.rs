//! How a student's work is built and started.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::jvm::Harness;

/// How a class's work is built and started, or one student's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The name that Java's main class usually has.
    pub usual_main: Option<String>,
    /// The main class, if it is not to be guessed.
    pub main: Option<String>,
    /// What every student's Java is started by, if not by a main class.
    pub harness: Option<Harness>,
    /// A shell line that builds the work.
    pub build: Option<String>,
    /// A shell line that runs it. Without one, the work is Java.
    pub run: Option<String>,
    /// Whether the program gets a terminal. Without this we decide.
    pub terminal: Option<bool>,
    /// The folder of files that every build gets, within the assignment's own.
    pub supplied: Option<PathBuf>,
    /// Whether Java that does not build with those files may be built without them.
    pub supplied_is_optional: bool,
    /// More paths that builds and runs may read.
    pub readable: Vec<PathBuf>,
    /// One run's processor time, its time asleep or waiting, and its memory in bytes.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The id of the student whose own launch this is.
    pub student: Option<String>,
    /// The launches of the students who have their own.
    pub students: BTreeMap<String, Launch>,
}

impl Launch {
    /// The launch of Java that belongs to no assignment.
    pub fn of_java(main: Option<&str>) -> Self {
        Self {
            usual_main: None,
            main: main.map(str::to_owned),
            harness: None,
            build: None,
            run: None,
            terminal: None,
            supplied: None,
            supplied_is_optional: false,
            readable: Vec::new(),
            cpu: Duration::from_secs(12),
            wall: Duration::from_secs(120),
            memory: 512 << 20,
            student: None,
            students: BTreeMap::new(),
        }
    }

    /// The launch for one student.
    pub fn of(&self, id: &str) -> &Self {
        self.students.get(id).unwrap_or(self)
    }

    /// Has everybody's work started by supplied code: by the class `driver`, or else by the harness.
    /// That code is never left out, since a student's own would take its place.
    pub fn drive_with(&mut self, driver: Option<&String>) {
        (self.main, self.supplied_is_optional) = (driver.cloned(), false);
        self.students.values_mut().for_each(|own| own.drive_with(driver));
    }
}
