//! `[launch]`: how a student's work is built and started.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use crate::util::folder::Folder;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// How a student's work is built and started. A key that is left out has its default or, in one
/// student's table, the class's value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launch {
    /// Java's main class. For the whole class it is a first guess, and for one student it is final.
    pub main: Option<String>,
    /// The main class for everybody, whatever `main` says: an exercise's driver.
    #[serde(skip)]
    pub entry: Option<String>,
    /// A shell line that builds the work.
    pub build: Option<Spanned<String>>,
    /// A shell line that runs it. Without one, the work is Java.
    pub run: Option<String>,
    arguments: Option<Vec<Pattern>>,
    /// The lines to type, in order, in place of reading the prompts.
    pub answers: Option<Vec<Pattern>>,
    /// Whether the program gets a terminal. Without this we decide.
    pub terminal: Option<bool>,
    bad_input: Option<bool>,
    own_deck: Option<bool>,
    /// A folder of the assignment's, whose files every build gets.
    supplied: Option<Spanned<String>>,
    supplied_is_optional: Option<bool>,
    read: Option<Vec<PathBuf>>,
    cpu_seconds: Option<NonZeroU16>,
    wall_seconds: Option<NonZeroU16>,
    memory_mb: Option<Spanned<u32>>,
    #[serde(default)]
    student: BTreeMap<Spanned<String>, Launch>,
}

/// Text in which `{deck}` stands for the deck's path and `{players}` for the number of players.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl Pattern {
    pub fn fill(&self, players: &str, deck: &str) -> String {
        self.0.replace("{players}", players).replace("{deck}", deck)
    }
}

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let pattern = Self(text);
        if pattern.fill("", "").contains('{') {
            return Err("only `{players}` and `{deck}` mean something here");
        }
        Ok(pattern)
    }
}

impl Launch {
    /// The launch of Java that belongs to no assignment.
    pub fn of_java(main: Option<&str>) -> Self {
        Self { main: Some("Main".to_owned()), entry: main.map(str::to_owned), ..Self::default() }
    }

    /// The launch for one student: their own table, over the class's.
    pub fn of(&self, id: &str) -> Self {
        let (own, class) = (self.student.get(id).cloned().unwrap_or_default(), self);
        // A student's `main` means Java, and their `run` is not served by the class's `build`.
        let commands = if own.main.is_some() || own.run.is_some() { &own } else { class };
        Self {
            build: own.build.clone().or_else(|| commands.build.clone()),
            run: commands.run.clone(),
            main: class.entry.clone().or(own.main),
            entry: class.entry.clone(),
            arguments: own.arguments.or_else(|| class.arguments.clone()),
            answers: own.answers.or_else(|| class.answers.clone()),
            terminal: own.terminal.or(class.terminal),
            bad_input: own.bad_input.or(class.bad_input),
            own_deck: own.own_deck.or(class.own_deck),
            supplied: class.supplied.clone(),
            supplied_is_optional: own.supplied_is_optional.or(class.supplied_is_optional),
            read: own.read.or_else(|| class.read.clone()),
            cpu_seconds: own.cpu_seconds.or(class.cpu_seconds),
            wall_seconds: own.wall_seconds.or(class.wall_seconds),
            memory_mb: own.memory_mb.or_else(|| class.memory_mb.clone()),
            student: BTreeMap::new(),
        }
    }

    /// The ids of the students who have a table of their own.
    pub fn overridden(&self) -> impl Iterator<Item = &str> {
        self.student.keys().map(|id| id.get_ref().as_str())
    }

    /// The program's arguments.
    pub fn arguments(&self) -> &[Pattern] {
        self.arguments.as_deref().unwrap_or_default()
    }

    /// Whether the program is tried on bad input.
    pub fn tries_bad_input(&self) -> bool {
        self.bad_input.unwrap_or(false)
    }

    /// Whether the handout lets a program make its own deck, or read one of its own choosing.
    pub fn allows_own_deck(&self) -> bool {
        self.own_deck.unwrap_or(false)
    }

    /// The assignment's folder of files that every build gets, within the assignment's own.
    pub fn supplied(&self) -> Option<PathBuf> {
        let parts = Path::new(self.supplied.as_ref()?.get_ref()).components();
        Some(parts.filter(|part| *part != Component::CurDir).collect())
    }

    /// Whether Java that does not build with the supplied files may be built without them. A driver
    /// is never left out, since the student's own would take its place.
    pub fn may_leave_out_supplied(&self) -> bool {
        self.supplied_is_optional.unwrap_or(false) && self.entry.is_none()
    }

    /// More paths that builds and runs may read.
    pub fn readable(&self) -> &[PathBuf] {
        self.read.as_deref().unwrap_or_default()
    }

    /// The processor time for one run.
    pub fn cpu(&self) -> Duration {
        Duration::from_secs(self.cpu_seconds.map_or(12, NonZeroU16::get).into())
    }

    /// How long one run may spend asleep or waiting.
    pub fn wall(&self) -> Duration {
        Duration::from_secs(self.wall_seconds.map_or(120, NonZeroU16::get).into())
    }

    /// The memory for one run, in bytes.
    pub fn memory(&self) -> u64 {
        u64::from(self.memory_mb.as_ref().map_or(512, |mb| *mb.get_ref())) << 20
    }

    /// Finds the mistakes that no single key shows.
    pub fn checked(self, source: &TomlFile, folder: &Folder) -> Result<Self, InputError> {
        if let (Some(written), Some(part)) = (&self.supplied, self.supplied()) {
            let is_inside = part.components().all(|it| matches!(it, Component::Normal(_)));
            let files = is_inside.then(|| folder.files_under(&part)).transpose();
            let files = files.map_err(|error| source.error(written.span(), error))?;
            if files.unwrap_or_default().iter().all(|(path, _)| *path == part) {
                let cause = "there is no such folder of files beside this one";
                return Err(source.error(written.span(), cause));
            }
        }
        for (id, own) in &self.student {
            if own.supplied.is_some() || !own.student.is_empty() {
                return Err(
                    source.error(id.span(), "`supplied` and `student` are for the whole class")
                );
            }
        }
        for launch in self.overridden().map(|id| self.of(id)).chain([self.clone()]) {
            if let (Some(build), None) = (&launch.build, &launch.run) {
                return Err(source.error(build.span(), "`build` needs a `run` command too"));
            }
            if let Some(mb) = launch.memory_mb.filter(|mb| *mb.get_ref() < 128) {
                return Err(source.error(mb.span(), "this must be at least 128"));
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_students_table_changes_only_what_it_names() {
        let text = "build = 'make'\nrun = './game'\ncpu_seconds = 3\n[student.ann]\nmain = 'Start'\n[student.bob]\ncpu_seconds = 9";
        let launch: Launch = toml::from_str(text).unwrap();
        let facts = |id| {
            let own = launch.of(id);
            (own.cpu().as_secs(), own.build.is_some(), own.run.is_some(), own.main)
        };
        assert_eq!(facts("ann"), (3, false, false, Some("Start".to_owned())));
        assert_eq!(facts("bob"), (9, true, true, None));
        assert_eq!(facts("cy"), (3, true, true, None));
    }
}
