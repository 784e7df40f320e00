//! The instructor's sources and jars. No class of a student's takes the place of one of theirs.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::classes::{classes_in, jars_under};
use super::sources::Source;

#[derive(Clone, Debug, Default)]
pub struct Supplied {
    pub sources: Vec<Source>,
    pub jars: Vec<PathBuf>,
    /// The full names of the classes in the jars.
    packed: BTreeSet<String>,
}

impl Supplied {
    pub fn under(folder: &Path) -> io::Result<Self> {
        let mut supplied = Self { sources: Source::all_under(folder, true)?, ..Self::default() };
        supplied.add_jars(jars_under(folder));
        Ok(supplied)
    }

    pub fn add_jars(&mut self, jars: impl IntoIterator<Item = PathBuf>) {
        for jar in jars {
            self.packed.extend(classes_in(&jar));
            self.jars.push(jar);
        }
    }

    /// The source that declares the class of this full name, or the class that it is nested in.
    pub fn source_of(&self, class: &str) -> Option<&Source> {
        let outer = class.split('$').next().unwrap_or(class);
        self.sources.iter().find(|it| it.outline.types().any(|name| it.qualify(name) == outer))
    }

    pub fn has(&self, class: &str) -> bool {
        self.packed.contains(class) || self.source_of(class).is_some()
    }

    /// The student's `own` sources without the classes that are supplied, and then these.
    pub fn over(&self, own: &[Source]) -> Vec<Source> {
        let yielding = |source: &Source| {
            let taken =
                source.outline.classes.iter().filter(|it| self.has(&source.qualify(&it.name)));
            source.edited(taken.filter_map(|it| it.span.clone()), "")
        };
        own.iter().map(yielding).chain(self.sources.iter().cloned()).collect()
    }

    /// The same files, with those of the `driver`'s package put where they see the student's classes
    /// that they name, and the packages of those. `None` if they see them already.
    pub fn following<'a>(
        &self,
        driver: &Source,
        own: &'a [Source],
    ) -> Option<(Self, BTreeSet<&'a str>)> {
        let home = driver.outline.package.as_str();
        let beside = || self.sources.iter().filter(|it| it.outline.package == home);
        let is_wanted = |name: &str| {
            beside().any(|it| it.outline.words.contains(name)) && !self.has(&driver.qualify(name))
        };
        let wanted = own.iter().filter(|it| it.outline.types().any(is_wanted));
        let packages: BTreeSet<&str> = wanted.map(|it| it.outline.package.as_str()).collect();
        packages.iter().find(|&&it| it != home)?;
        // Nothing can be imported from the unnamed package, which sorts first.
        let statement = |(nth, package): (usize, &&str)| match nth {
            0 if package.is_empty() => String::new(),
            0 => format!("package {package}; "),
            _ => format!("import {package}.*; "),
        };
        let heading: String = packages.iter().enumerate().map(statement).collect();
        let mut moved = self.clone();
        for source in moved.sources.iter_mut().filter(|it| it.outline.package == home) {
            *source = source.edited([source.outline.package_span.clone()].into_iter(), &heading);
        }
        Some((moved, packages))
    }
}
