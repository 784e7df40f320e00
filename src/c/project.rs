//! A folder of C or C++: how it is built if nobody says, and what is needed to build it again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use regex_lite::Regex;

use crate::finding::Label;
use crate::sandbox::Scratch;
use crate::schedule::Place;
use crate::util::disk::{copy_tree, files_under, has_suffix, name_within};
use crate::util::text::{self, shell_word};

const SOURCES: &[&str] = &["c", "cc", "cpp", "cxx"];
const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "tpp"];

#[derive(Debug)]
pub struct Project {
    /// The work and the supplied files, with nothing that was built from the work.
    pub(super) unbuilt: Scratch,
    /// What was built and is not code, which the program may read.
    data: Scratch,
    pub(super) build: String,
    /// The words of the line that runs it. The first is the executable.
    pub(super) run: Vec<String>,
    /// The text of each source, by its path, and whether it is the instructor's.
    pub(super) sources: BTreeMap<String, (String, bool)>,
    /// Each call of a library in the student's own source, once it has been built for the scheduler.
    pub uses: OnceLock<Vec<(String, Place)>>,
}

impl Project {
    /// `None` unless `run` does no more than to start an executable that was `built` from C or C++.
    pub fn new(
        (top, supplied): (&Path, Option<&Path>),
        built: &Path,
        (build, run): (&str, &str),
    ) -> io::Result<Option<Self>> {
        let is_plain = !run.replace("\"$@\"", "").contains(|c| ";&|<>()`*?$\n".contains(c));
        let starts_it = |it: &Vec<String>| it.first().is_some_and(|it| is_binary(&built.join(it)));
        let Some(run) =
            shlex::split(run).filter(|it| is_plain && starts_it(it) && has_sources(top))
        else {
            return Ok(None);
        };
        let (unbuilt, mut sources) = (Scratch::new()?, BTreeMap::new());
        for (folder, is_supplied) in [(top, false)].into_iter().chain(supplied.zip(Some(true))) {
            for file in copy_tree(folder, unbuilt.path(), |it| is_supplied || !is_binary(it))? {
                let text = is_source(&file).then(|| text::read(&file, 1 << 20).ok()).flatten();
                sources
                    .extend(text.map(|it| (name_within(unbuilt.path(), &file), (it, is_supplied))));
            }
        }
        let data = Scratch::new()?;
        copy_tree(built, data.path(), |it| !(is_source(it) || is_binary(it) || is_a_makefile(it)))?;
        let (build, uses) = (build.to_owned(), OnceLock::new());
        Ok(Some(Self { unbuilt, data, build, run, sources, uses }))
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    pub(super) fn line(&self, place: &Place) -> Option<&str> {
        let (text, _) = self.sources.get(place.file.as_ref()?)?;
        text::lines(text).nth((place.line as usize).checked_sub(1)?)
    }

    pub fn label(&self, place: &Place) -> Option<Label> {
        Some(Label::new(place.file.as_ref()?, place.line, "").quoting(self.line(place)?))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.sources.values().any(|it| it.0.contains(word))
    }

    pub fn is_supplied(&self, place: &Place) -> bool {
        place.file.as_ref().and_then(|it| self.sources.get(it)).is_some_and(|it| it.1)
    }
}

fn is_source(file: &Path) -> bool {
    has_suffix(file, SOURCES) || has_suffix(file, HEADERS)
}

pub fn has_sources(work: &Path) -> bool {
    files_under(work).any(|it| has_suffix(&it, SOURCES))
}

/// Whether it is an executable, an object file or a library.
pub fn is_binary(file: &Path) -> bool {
    let mut magic = [0; 4];
    let is_read =
        file.is_file() && File::open(file).and_then(|mut it| it.read_exact(&mut magic)).is_ok();
    is_read && [b"\x7fELF", b"!<ar", b"\xcf\xfa\xed\xfe"].contains(&&magic)
}

/// The lines that may build what is in `folder`, the likeliest first: its Makefile, and then one
/// call of the compiler. Of several sources with a `main`, that takes the one named `main`, or else
/// the first.
pub fn commands(folder: &Path, main: &str) -> Vec<String> {
    let files = Vec::from_iter(files_under(folder));
    let word = |it: &Path| shell_word(&format!("./{}", name_within(folder, it)));
    let makefiles = files.iter().filter(|it| is_a_makefile(it));
    let top = makefiles.filter_map(|it| it.parent()).min_by_key(|it| it.components().count());
    let make = top.map(|it| format!("make -s -C {}", word(it)));

    let defines_main = Regex::new(r"(?m)^[\w \t]*\bmain\s*\(").expect("the pattern is valid");
    let has_main =
        |it: &&PathBuf| text::read(it, 1 << 20).is_ok_and(|it| defines_main.is_match(&it));
    let (mains, mut sources): (Vec<_>, Vec<_>) =
        files.iter().filter(|it| has_suffix(it, SOURCES)).partition(has_main);
    sources.extend(mains.iter().min_by_key(|it| !is_called(it, main)));
    let headers = files.iter().filter(|it| has_suffix(it, HEADERS)).filter_map(|it| it.parent());
    let mut words = Vec::from_iter(headers.map(|it| format!("-iquote {}", word(it))));
    words.dedup();
    words.extend(sources.iter().map(|it| word(it)));
    let is_c = sources.iter().all(|it| it.extension().is_some_and(|it| it == "c"));
    let compiler = if is_c { "cc -fcommon" } else { "c++ -std=gnu++2a" };
    let direct = format!("{compiler} -w -pthread -o program {} -lm", words.join(" "));
    make.into_iter().chain([direct]).collect()
}

/// The line that runs what was built in `folder`: the executable called `main`, or else the first.
pub fn executable(folder: &Path, main: &str) -> Option<String> {
    let built =
        files_under(folder).filter(|it| is_binary(it) && !has_suffix(it, &["o", "a", "so"]));
    let chosen = built.min_by_key(|it| !is_called(it, main))?;
    Some(shell_word(&format!("./{}", name_within(folder, &chosen))))
}

fn is_a_makefile(file: &Path) -> bool {
    ["Makefile", "makefile", "GNUmakefile"].iter().any(|it| file.ends_with(it))
}

fn is_called(file: &Path, name: &str) -> bool {
    file.file_stem()
        .zip(Path::new(name).file_stem())
        .is_some_and(|it| it.0.eq_ignore_ascii_case(it.1))
}
