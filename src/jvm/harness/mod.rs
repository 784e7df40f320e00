//! The Java that starts work which has no main class: JUnit's tests, or calls on one class.
//!
//! It is compiled with the work, against the same jars. JUnit and all of the harness but `Main` are
//! a library to the scheduler: loaded once, never rewritten, and no part of any history.

mod discovery;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, io};

use self::discovery::Runner;
pub use self::discovery::{Test, tests_in};
use super::classes::classes_in;
use super::sources::Source;
use crate::util::disk::put;

pub const MAIN: &str = "cardring.harness.Main";

/// Where Debian and its kin keep JUnit.
const INSTALLED: &str = "/usr/share/java";
/// The jar there that has all of JUnit 4 and 5.
const STANDALONE: &str = "junit-platform-console-standalone.jar";

/// The classes that the harness is to reach, with or without their packages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Harness {
    pub classes: Vec<String>,
    pub runners: BTreeSet<Runner>,
    /// Those of the classes whose lines a student must not be shown.
    pub hidden: Vec<String>,
}

macro_rules! source {
    ($file:literal) => {
        Source::new(concat!("cardring/", $file).to_owned(), include_bytes!($file), true)
    };
}

/// Whether the file is a part of the harness.
pub fn is_ours(source: &Source) -> bool {
    source.supplied && source.name.starts_with("cardring/")
}

impl Harness {
    pub(super) fn sources(&self) -> Vec<Source> {
        let of_runners = self.runners.iter().flat_map(|runner| match runner {
            Runner::Vintage => vec![source!("Vintage.java"), source!("FailOnTimeout.java")],
            Runner::Jupiter => vec![source!("Jupiter.java")],
        });
        let always = [source!("Main.java"), source!("Subject.java"), source!("Tests.java")];
        always.into_iter().chain(of_runners).collect()
    }

    /// Tells JUnit 5 of our extension, in a folder of the class path.
    pub(super) fn register(classes: &Path) -> io::Result<()> {
        let service = "META-INF/services/org.junit.jupiter.api.extension.Extension";
        put(&classes.join(service), "cardring.library.Jupiter$Referee")
    }

    /// The jars that the tests need for the classes that no other `has`: from among `near`, from
    /// `CLASSPATH`, or as they are installed.
    pub fn jars(&self, has: impl Fn(&str) -> bool, near: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
        let named = Vec::from_iter(env::split_paths(&env::var_os("CLASSPATH").unwrap_or_default()));
        let mut found: Vec<(PathBuf, Vec<String>)> = Vec::new();
        for runner in self.runners.iter().rev() {
            let (classes, installed, remedy) = runner.needs();
            let installed = installed.iter().map(|it| Path::new(INSTALLED).join(it));
            let places = near.iter().chain(&named).cloned().chain(installed);
            let jars = Vec::from_iter(places.map(|jar| (jar.clone(), classes_in(&jar))));
            for class in classes.iter().filter(|class| !has(class)) {
                let has_it = |(_, all): &&(PathBuf, Vec<String>)| all.iter().any(|it| it == class);
                if !found.iter().any(|it| has_it(&it)) {
                    found.push(jars.iter().find(has_it).cloned().ok_or_else(|| {
                        io::Error::other(format!("no jar has the class `{class}`; {remedy}"))
                    })?);
                }
            }
        }
        Ok(found.into_iter().map(|(jar, _)| jar).collect())
    }
}

impl Runner {
    /// A class from each jar that it needs, the jars that may be installed, and what to do if not.
    fn needs(self) -> (&'static [&'static str], &'static [&'static str], &'static str) {
        match self {
            Self::Vintage => (
                &["org.junit.runner.Request", "org.hamcrest.Matcher"],
                &[STANDALONE, "junit4.jar", "hamcrest.jar"],
                "put the jars of JUnit 4 and Hamcrest beside the tests, or install the package \
                 `junit4`",
            ),
            Self::Jupiter => (
                &[
                    "org.junit.jupiter.engine.JupiterTestEngine",
                    "org.junit.jupiter.api.Test",
                    "org.junit.platform.launcher.Launcher",
                    "org.junit.platform.engine.TestEngine",
                    "org.junit.platform.commons.support.AnnotationSupport",
                    "org.opentest4j.AssertionFailedError",
                ],
                &[STANDALONE],
                "put the jar of `junit-platform-console-standalone` beside the tests, or install \
                 the package `junit5`",
            ),
        }
    }
}
