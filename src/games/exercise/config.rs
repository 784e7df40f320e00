//! `[exercise]` and `[[case]]`: what makes an assignment an exercise of the instructor's own.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::forbid::{Ban, Pattern};
use super::own_tests;
use crate::finding::{Check, Evidence};
use crate::harness::{OwnTests, Terms};
use crate::jvm::Source;
use crate::run::{Launch, MAX_TYPED_LINES};
use crate::util::folder::{Folder, inside};
use crate::util::text::{self, InputError};
use crate::util::toml_file::TomlFile;

/// Where tests are looked for, if `[launch]` does not say.
const SUPPLIED: &str = "supplied";

#[derive(Clone, Debug)]
pub struct Exercise {
    /// The supplied class that is run in place of the student's main class.
    pub driver: Option<String>,
    /// The shell line that judges an execution.
    pub checker: Option<String>,
    /// The checks that the driver and the checker make.
    pub checks: Vec<Check>,
    pub cases: Vec<CaseSettings>,
    pub own: OwnTests,
    pub ban: Option<Ban>,
    pub terms: Terms,
    /// The files that students must not be given, by their paths within the assignment's folder.
    pub secrets: Vec<PathBuf>,
    /// The checker's files, by their paths within the assignment's folder.
    pub checker_files: Vec<(PathBuf, Vec<u8>)>,
}

#[derive(Clone, Debug)]
pub struct CaseSettings {
    pub name: String,
    pub arguments: Vec<String>,
    /// The lines of standard input.
    pub input: Vec<String>,
    /// The path of each file within the assignment's folder, and its text.
    pub files: Vec<(PathBuf, String)>,
    /// Those of the exercise's own checks that this case tests.
    pub checks: Vec<Check>,
    /// Whether students' feedback leaves out its runs.
    pub hidden: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExerciseTable {
    driver: Option<Spanned<String>>,
    checker: Option<Spanned<String>>,
    checks: Vec<Spanned<Check>>,
    pub(super) junit: Vec<Spanned<String>>,
    pub(super) hidden: Vec<Spanned<String>>,
    pub(super) class: Option<Spanned<String>>,
    pub(super) model: Option<Spanned<String>>,
    pub(super) calls: Vec<Spanned<String>>,
    pub(super) overlap: Vec<Spanned<String>>,
    forbid: Vec<Pattern>,
    allow: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseEntry {
    name: Spanned<String>,
    #[serde(default)]
    arguments: Vec<String>,
    input: Option<Spanned<String>>,
    #[serde(default)]
    files: Vec<Spanned<String>>,
    checks: Option<Vec<Spanned<Check>>>,
    #[serde(default)]
    hidden: bool,
}

impl Exercise {
    /// Reads the tables, and sets `launch` to start the work as they say.
    pub fn new(
        source: &TomlFile,
        folder: &Folder,
        launch: &mut Launch,
        table: Spanned<ExerciseTable>,
        entries: Vec<CaseEntry>,
        terms: Terms,
    ) -> Result<Self, InputError> {
        let (whole, table) = (table.span(), table.into_inner());
        let ExerciseTable { driver, checker, checks, .. } = &table;
        let error = |cause: &dyn Display| source.error(whole.clone(), cause);
        if launch.supplied.is_none()
            && table.junit.iter().chain(&table.hidden).chain(&table.model).next().is_some()
        {
            launch.supplied = Some(SUPPLIED.into());
        }
        let (supplied, data) = supplied(folder, launch).map_err(|it| error(&it))?;
        let names = entries.iter().map(|entry| Check::named(entry.name.get_ref().clone()));
        let taken = Vec::from_iter(checks.iter().map(|it| *it.get_ref()).chain(names));
        let own = own_tests::read(source, &table, &supplied, &taken)?;
        let driver_name = driver.as_ref().map(Spanned::get_ref);
        launch.harness = own.harness(driver_name);
        if launch.harness.is_some() {
            launch.drive_with(None);
            if launch.run.is_some() {
                return Err(error(
                    &"`junit` and `class` are for Java, so `[launch]` can have no `run`",
                ));
            } else if let (Some(case), None) = (entries.first(), driver) {
                let cause = "beside `junit` or `class`, a case needs a `driver` to run it";
                return Err(source.error(case.name.span(), cause));
            }
        } else if entries.is_empty() {
            return Err(error(&"there is no `[[case]]`, `junit` or `class` to grade on"));
        }
        if let (Some(check), None, None) = (checks.first(), driver, checker) {
            return Err(source.error(check.span(), "this check needs a `driver` or a `checker`"));
        } else if let Some(check) = checks.iter().find(|it| is_ours(*it.get_ref())) {
            let cause = "this is one of cardring's own checks, so leave it out of this list";
            return Err(source.error(check.span(), cause));
        }
        if let Some(driver) = driver {
            if launch.supplied.is_none() || launch.run.is_some() {
                let cause =
                    "a driver is for Java, and needs `supplied` in `[launch]` to name its folder";
                return Err(source.error(driver.span(), cause));
            }
            own_tests::find(source, &supplied, driver)?;
            launch.drive_with(Some(driver.get_ref()));
        }
        let checker_files = checker.as_ref().map(|line| {
            named_files(line.get_ref(), folder).map_err(|error| source.error(line.span(), error))
        });
        let checks: Vec<Check> = checks.iter().map(|it| *it.get_ref()).collect();
        source.check_names("case", entries.iter().map(|entry| &entry.name))?;
        let cases = entries.into_iter().map(|entry| entry.read(source, folder, &checks));
        let cases: Vec<CaseSettings> = cases.collect::<Result<_, _>>()?;
        if let Some(check) = checks.iter().find(|&it| !cases.iter().any(|c| c.checks.contains(it)))
        {
            return Err(error(&format!("no case tests the check `{check}`")));
        }
        let files = |is_hidden| {
            let cases = cases.iter().filter(move |case| case.hidden == is_hidden);
            cases.flat_map(|case| &case.files).map(|(path, _)| path.clone())
        };
        let mut secrets = own_tests::secrets(&own, (&supplied, data), driver_name);
        secrets.extend(files(true).filter(|secret| !files(false).any(|it| it == *secret)));
        Ok(Self {
            checker_files: checker_files.transpose()?.unwrap_or_default(),
            driver: driver_name.cloned(),
            checker: table.checker.map(Spanned::into_inner),
            ban: (!table.forbid.is_empty())
                .then_some(Ban { forbid: table.forbid, allow: table.allow }),
            checks,
            cases,
            own,
            terms,
            secrets,
        })
    }

    /// The checks that this exercise adds to those that cardring makes of any threaded program.
    pub fn own_checks(&self) -> impl Iterator<Item = Check> {
        let forbidden = self.ban.as_ref().map(|_| Check::Forbidden);
        self.checks.iter().copied().chain(self.own.checks()).chain(forbidden)
    }

    /// The names of the cases and the tests that students are not shown.
    pub fn hidden(&self) -> impl Iterator<Item = &str> {
        let tests = self.own.junit.iter().filter(|it| it.is_hidden).map(|it| it.check.name());
        self.cases.iter().filter(|it| it.hidden).map(|it| it.name.as_str()).chain(tests)
    }

    /// The checks that only those test.
    pub fn hidden_checks(&self) -> impl Iterator<Item = Check> {
        let is_hidden =
            |check: &Check| self.cases.iter().all(|it| it.hidden || !it.checks.contains(check));
        let tests = self.own.junit.iter().filter(|it| it.is_hidden).map(|it| it.check);
        self.checks.iter().copied().filter(is_hidden).chain(tests)
    }

    /// The files that it names, by their paths within the assignment's folder.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        let of_cases = self.cases.iter().flat_map(|case| &case.files);
        let of_cases = of_cases.map(|(path, text)| (path.as_path(), text.as_bytes()));
        self.checker_files.iter().map(|(path, bytes)| (path.as_path(), &bytes[..])).chain(of_cases)
    }
}

impl CaseEntry {
    fn read(
        self,
        source: &TomlFile,
        folder: &Folder,
        all: &[Check],
    ) -> Result<CaseSettings, InputError> {
        let lines = self.input.iter().flat_map(|input| text::lines(input.get_ref()));
        let lines: Vec<String> = lines.map(str::to_owned).collect();
        if let Some(input) = self.input.filter(|_| lines.len() > MAX_TYPED_LINES) {
            let cause = format!("this has more than {MAX_TYPED_LINES} lines; give it as a file");
            return Err(source.error(input.span(), cause));
        }
        let mut named = self.checks.iter().flatten();
        if let Some(check) = named.find(|check| !all.contains(check.get_ref())) {
            let cause = "this is not among the `checks` of `[exercise]`";
            return Err(source.error(check.span(), cause));
        }
        let file = |name: &Spanned<String>| {
            let path = inside(name.get_ref()).ok_or_else(|| {
                source.error(name.span(), "this must be inside the assignment's folder")
            })?;
            Ok((path, folder.text(name.get_ref()).map_err(|it| source.error(name.span(), it))?))
        };
        Ok(CaseSettings {
            name: self.name.into_inner(),
            arguments: self.arguments,
            input: lines,
            files: self.files.iter().map(file).collect::<Result<_, InputError>>()?,
            checks: self
                .checks
                .map_or(all.to_vec(), |it| it.into_iter().map(Spanned::into_inner).collect()),
            hidden: self.hidden,
        })
    }
}

fn is_ours(check: Check) -> bool {
    check == Check::Finishes || check.row().needs == Evidence::Schedules
}

/// The supplied Java, and the files that are no code, by their paths within the assignment's folder.
fn supplied(folder: &Folder, launch: &Launch) -> io::Result<(Vec<Source>, Vec<PathBuf>)> {
    let (mut java, mut data) = (Vec::new(), Vec::new());
    for (path, bytes) in
        launch.supplied.as_ref().map_or(Ok(Vec::new()), |it| folder.files_under(it))?
    {
        match path.extension().and_then(|it| it.to_str()) {
            Some("java") => java.push(Source::new(path.display().to_string(), &bytes, true)),
            Some("jar") => {}
            _ => data.push(path),
        }
    }
    Ok((java, data))
}

/// The files that a shell line names, each with the whole of the folder that it is in.
fn named_files(line: &str, folder: &Folder) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let words = line.split(|c: char| c.is_whitespace() || ";&|()<>'\"=".contains(c));
    let mut files = Vec::new();
    for top in words.filter_map(|word| Some(inside(word)?.iter().next()?.to_owned())) {
        files.extend(folder.files_under(Path::new(&top))?);
    }
    Ok(files.into_iter().sorted().dedup().collect())
}
