//! `[launch]`, which says how work is built and started, and how the ring game hands over a deck.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use crate::games::ring::launch::{Handover, Handovers, Pattern};
use crate::run::Launch;
use crate::util::folder::{Folder, inside};
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// A key that is left out has its default or, in one student's table, the class's value.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaunchTable {
    main: Option<String>,
    build: Option<Spanned<String>>,
    run: Option<String>,
    arguments: Option<Vec<Pattern>>,
    answers: Option<Vec<Pattern>>,
    terminal: Option<bool>,
    bad_input: Option<bool>,
    own_deck: Option<bool>,
    supplied: Option<Spanned<String>>,
    supplied_is_optional: Option<bool>,
    read: Option<Vec<PathBuf>>,
    cpu_seconds: Option<NonZeroU16>,
    wall_seconds: Option<NonZeroU16>,
    memory_mb: Option<Spanned<u32>>,
    #[serde(default)]
    student: BTreeMap<Spanned<String>, LaunchTable>,
}

impl LaunchTable {
    pub fn read(
        self,
        source: &TomlFile,
        folder: &Folder,
    ) -> Result<(Launch, Handovers), InputError> {
        let supplied = self.supplied.as_ref().map(|it| supplied(it, source, folder)).transpose()?;
        let defaults = Launch { supplied, usual_main: self.main.clone(), ..Launch::of_java(None) };
        let class = Launch { main: None, ..self.over(&defaults, source)? };
        let usual = self.handover(&Handover::default());
        let (mut students, mut handovers) = (BTreeMap::new(), Handovers::new());
        for (id, own) in &self.student {
            if own.supplied.is_some() || !own.student.is_empty() {
                let cause = "`supplied` and `student` are for the whole class";
                return Err(source.error(id.span(), cause));
            }
            let student = Some(id.get_ref().clone());
            handovers.insert(student.clone(), own.handover(&usual));
            students.insert(id.get_ref().clone(), Launch { student, ..own.over(&class, source)? });
        }
        handovers.insert(None, usual);
        Ok((Launch { students, ..class }, handovers))
    }

    fn over(&self, base: &Launch, source: &TomlFile) -> Result<Launch, InputError> {
        // A student's `main` means Java, and their `run` is not served by the class's `build`.
        let (build, run) = match (&self.main, &self.run) {
            (None, None) => (base.build.clone(), base.run.clone()),
            _ => (None, self.run.clone()),
        };
        if let (Some(build), None) = (&self.build, &run) {
            return Err(source.error(build.span(), "`build` needs a `run` command too"));
        }
        if let Some(mb) = self.memory_mb.as_ref().filter(|mb| *mb.get_ref() < 128) {
            return Err(source.error(mb.span(), "this must be at least 128"));
        }
        let seconds = |n: NonZeroU16| Duration::from_secs(n.get().into());
        Ok(Launch {
            main: self.main.clone(),
            build: self.build.as_ref().map(|line| line.get_ref().clone()).or(build),
            run,
            terminal: self.terminal.or(base.terminal),
            supplied_is_optional: self.supplied_is_optional.unwrap_or(base.supplied_is_optional),
            readable: self.read.as_ref().unwrap_or(&base.readable).clone(),
            cpu: self.cpu_seconds.map_or(base.cpu, seconds),
            wall: self.wall_seconds.map_or(base.wall, seconds),
            memory: self
                .memory_mb
                .as_ref()
                .map_or(base.memory, |mb| u64::from(*mb.get_ref()) << 20),
            ..base.clone()
        })
    }

    fn handover(&self, base: &Handover) -> Handover {
        Handover {
            arguments: self.arguments.as_ref().unwrap_or(&base.arguments).clone(),
            answers: self.answers.as_ref().or(base.answers.as_ref()).cloned(),
            tries_bad_input: self.bad_input.unwrap_or(base.tries_bad_input),
            allows_own_deck: self.own_deck.unwrap_or(base.allows_own_deck),
        }
    }
}

fn supplied(
    name: &Spanned<String>,
    source: &TomlFile,
    folder: &Folder,
) -> Result<PathBuf, InputError> {
    let missing = || source.error(name.span(), "there is no such folder of files beside this one");
    let part = inside(name.get_ref()).ok_or_else(missing)?;
    let files = folder.files_under(&part).map_err(|error| source.error(name.span(), error))?;
    files.iter().find(|(path, _)| *path != part).ok_or_else(missing)?;
    Ok(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_students_table_changes_only_what_it_names() {
        let text = "build = 'make'\nrun = './game'\ncpu_seconds = 3\n[student.ann]\nmain = 'Start'\n[student.bob]\ncpu_seconds = 9";
        let source = TomlFile { name: String::new(), text: text.to_owned() };
        let table: LaunchTable = source.parse().unwrap();
        let (launch, _) = table.read(&source, &Folder::OnDisk(PathBuf::new())).unwrap();
        let facts = |id| {
            let own = launch.of(id);
            (own.cpu.as_secs(), own.build.is_some(), own.run.is_some(), own.main.as_deref())
        };
        assert_eq!(facts("ann"), (3, false, false, Some("Start")));
        assert_eq!(facts("bob"), (9, true, true, None));
        assert_eq!(facts("cy"), (3, true, true, None));
    }
}
