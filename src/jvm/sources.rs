//! A submission's source files: which is the program, and which of them it reaches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::outline::Outline;
use crate::finding::Label;
use crate::schedule::Place;
use crate::util::disk::{files_under, has_suffix, name_within};
use crate::util::text;

/// A larger file is data, not something that a student wrote.
const MAX_BYTES: u64 = 1 << 20;

/// Words in the path of a copy that its author has set aside, or that a tool has made.
const ASIDES: &[&str] =
    &["archive", "backup", "bin", "build", "copy", "draft", "old", "out", "target", "temp", "tmp"];

/// One source file, decoded.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its path within the work, as the student knows it.
    pub name: String,
    pub text: String,
    pub outline: Outline,
    /// Whether it had to be decoded before javac would take it.
    pub recoded: bool,
    /// Whether the instructor supplied it.
    pub supplied: bool,
    /// Whether the compiler's errors may not quote it.
    pub is_hidden: bool,
}

impl Source {
    pub fn new(name: String, bytes: &[u8], supplied: bool) -> Self {
        let text = text::decode(bytes).into_owned();
        Self {
            name,
            outline: Outline::of(&text),
            recoded: text.as_bytes() != bytes,
            text,
            supplied,
            is_hidden: false,
        }
    }

    /// Every source file under `folder`.
    pub fn all_under(folder: &Path, supplied: bool) -> io::Result<Vec<Self>> {
        let mut sources = Vec::new();
        for path in files_under(folder).filter(|path| has_suffix(path, &["java"])) {
            if path.metadata()?.len() <= MAX_BYTES {
                sources.push(Self::new(name_within(folder, &path), &fs::read(&path)?, supplied));
            }
        }
        Ok(sources)
    }

    /// The same file with each of these spans replaced. Every other line keeps its number.
    pub fn edited(&self, spans: impl DoubleEndedIterator<Item = Range<usize>>, new: &str) -> Self {
        let mut text = self.text.clone();
        for span in spans.rev() {
            let breaks = text[span.clone()].replace(|c| c != '\n' && c != '\r', " ");
            text.replace_range(span, &format!("{new}{}", breaks.trim_matches(' ')));
        }
        let outline = if text == self.text { self.outline.clone() } else { Outline::of(&text) };
        Self { outline, text, ..self.clone() }
    }

    /// The file's name without folder or suffix.
    pub fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// The stem that javac wants it to have.
    pub fn proper_stem(&self) -> &str {
        let outline = &self.outline;
        let is_fine =
            outline.types().any(|it| it == self.stem()) || outline.mains.contains(&String::new());
        outline.public().or(outline.types().next().filter(|_| !is_fine)).unwrap_or(self.stem())
    }

    /// Where javac wants it, within the working copy.
    pub fn proper_path(&self) -> PathBuf {
        let folder: PathBuf = self.outline.package.split('.').collect();
        folder.join(format!("{}.java", self.proper_stem()))
    }

    /// The full name of one of its types.
    pub fn qualify(&self, name: &str) -> String {
        let name = if name.is_empty() { self.stem() } else { name };
        match self.outline.package.as_str() {
            "" => name.to_owned(),
            package => format!("{package}.{name}"),
        }
    }

    /// The full name of its top-level type that is called `class`, with or without the package.
    pub fn declaring(&self, class: &str) -> Option<String> {
        self.outline.types().map(|it| self.qualify(it)).find(|it| is_called(it, class))
    }

    /// Whether code in this file can name the types of `other` by their simple names.
    fn sees(&self, other: &Self) -> bool {
        let package = &other.outline.package;
        *package == self.outline.package
            || package.split('.').all(|part| self.outline.words.contains(part))
    }
}

/// Whether the class of this `full` name is called `name`, with or without its package.
pub fn is_called(full: &str, name: &str) -> bool {
    full.strip_suffix(name).is_some_and(|package| package.is_empty() || package.ends_with('.'))
}

/// The name without its package.
pub fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// How many leading folders two names share.
pub fn nearness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

/// How likely the class `class`, from the file `name`, is to be the program: greater is likelier.
pub fn main_class_rank(
    class: &str,
    name: &str,
    usual_name: &str,
    starts_threads: bool,
) -> impl Ord + use<> {
    let simple = class.rsplit(['.', '$']).next().unwrap_or(class).to_lowercase();
    let name = name.to_lowercase();
    let words = || name.split(|c: char| !c.is_alphabetic());
    let usual_noun = usual_name[usual_name.rfind(char::is_uppercase).unwrap_or(0)..].to_lowercase();
    let is_aside = words().any(|word| ASIDES.contains(&word));
    (
        !simple.contains("test"),
        simple.eq_ignore_ascii_case(usual_name),
        starts_threads,
        [&usual_noun, "main", "app"].iter().any(|word| simple.contains(word)),
        !is_aside,
        !name.contains("test"),
        !name.contains(".jar/"),
        Reverse(name.matches('/').count()),
    )
}

/// The files that one program is built from, to quote its lines.
#[derive(Clone, Debug, Default)]
pub struct Sources(pub(super) Vec<Source>);

impl Sources {
    /// The `roots` and, after them, the files that they may reach.
    ///
    /// Of several files that declare one type, the one nearest to the first root is taken, so that
    /// a second copy of the project is never mixed in.
    pub fn reached_from(roots: &[&Source], all: &[Source]) -> Self {
        let first = roots.first().map_or("", |it| &it.name);
        let mut declared: BTreeMap<&str, BTreeMap<&str, &Source>> = BTreeMap::new();
        let mut ranked: Vec<&Source> = all.iter().collect();
        ranked.sort_by_cached_key(|it| {
            let is_named_right = it.stem() == it.proper_stem();
            (nearness(&it.name, first), is_named_right, Reverse(it.name.len()))
        });
        for source in ranked {
            for name in source.outline.types() {
                declared.entry(name).or_default().insert(&source.outline.package, source);
            }
        }
        let (mut reached, mut seen) = (roots.to_vec(), BTreeSet::new());
        reached.retain(|it| seen.insert(it.proper_path()));
        let mut next = 0;
        while let Some(&user) = reached.get(next) {
            let foreign =
                user.outline.words.iter().filter(|word| user.outline.types().all(|it| it != *word));
            let used =
                foreign.filter_map(|word| declared.get(word.as_str())).flat_map(BTreeMap::values);
            reached.extend(used.filter(|it| user.sees(it) && seen.insert(it.proper_path())));
            next += 1;
        }
        Self(reached.into_iter().cloned().collect())
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.0.iter().any(|source| source.name == name)
    }

    /// Whether any of the files has this identifier.
    pub fn mention(&self, word: &str) -> bool {
        self.0.iter().any(|source| source.outline.words.contains(word))
    }

    /// A quoted line of the student's source, for a stack frame in `class` (a full name, with dots
    /// or slashes) that gives this `file` and `line`. `None` if the frame is not in these sources.
    pub fn label(
        &self,
        class: &str,
        file: &str,
        line: u32,
        note: impl Into<String>,
    ) -> Option<Label> {
        let source = self.holding(class, file)?;
        let quoted = text::lines(&source.text).nth((line as usize).checked_sub(1)?)?;
        Some(Label::new(&source.name, line, note).quoting(quoted))
    }

    /// Whether `place` is in a file that the instructor supplied, or in JUnit.
    pub fn is_supplied(&self, place: &Place) -> bool {
        let source = place.file.as_ref().and_then(|file| self.holding(&place.class, file));
        source.map_or(place.class.replace('/', ".").starts_with("org.junit."), |it| it.supplied)
    }

    fn holding(&self, class: &str, file: &str) -> Option<&Source> {
        self.at(&class.split(['.', '/']).collect::<PathBuf>().with_file_name(file))
    }

    /// The file at this path of the working copy.
    pub(super) fn at(&self, path: &Path) -> Option<&Source> {
        self.0.iter().find(|source| source.proper_path() == path)
    }
}
