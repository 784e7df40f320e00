//! The copy of a program's sources that javac sees, and its errors told on the originals.

use std::fmt::Write as _;
use std::io;
use std::path::{Path, PathBuf};

use super::compiler::Diagnostic;
use super::jdk::joined;
use super::sources::Source;
use super::{Compiler, Sources};
use crate::util::disk::put;
use crate::util::text;

const ERRORS_SHOWN: usize = 5;

/// A program's sources, in the folder of its build.
pub struct WorkingCopy<'a> {
    pub folder: &'a Path,
    pub sources: &'a Sources,
    /// The folder for its classes, then any jars.
    pub class_path: &'a [PathBuf],
}

impl<'a> WorkingCopy<'a> {
    fn root(&self) -> PathBuf {
        self.folder.join("src")
    }

    /// Writes the working copy, without the lines that `left_out` points at, and compiles it.
    pub fn javac(
        &self,
        compiler: &Compiler,
        left_out: &[Diagnostic],
    ) -> io::Result<Vec<Diagnostic>> {
        let (root, mut files) = (self.root(), Vec::new());
        for source in &self.sources.0 {
            let path = root.join(source.proper_path());
            let is_kept = |line| !left_out.iter().any(|it| it.file == path && it.line == line);
            let lines = text::lines(&source.text)
                .zip(1..)
                .map(|(text, line)| if is_kept(line) { text } else { "" });
            put(&path, lines.collect::<Vec<_>>().join("\n"))?;
            // javac finds for itself the files that it needs, but only by their names.
            if files.is_empty() || source.outline.types.len() > 1 {
                files.push(path.display().to_string());
            }
        }
        let (classes, jars) = self.class_path.split_at(1);
        // The working copy holds no classes. It stands first because an empty path means `.`.
        let class_path = joined(&[std::slice::from_ref(&root), jars].concat());
        let options = [
            "-proc:none",
            "-nowarn",
            "-g:source,lines",
            "-XDstringConcat=inline",
            "-Xprefer:source",
            "-d",
            &joined(classes),
            "-sourcepath",
            &root.display().to_string(),
            "-cp",
            &class_path,
        ];
        compiler.javac(self.folder, &options.map(str::to_owned), &files)
    }

    fn source_of(&self, error: &Diagnostic) -> Option<&'a Source> {
        self.sources.at(error.file.strip_prefix(self.root()).ok()?)
    }

    pub fn line_of(&self, error: &Diagnostic) -> Option<&'a str> {
        text::lines(&self.source_of(error)?.text).nth(error.line.checked_sub(1)?)
    }

    pub fn place_of(&self, error: &Diagnostic) -> String {
        self.source_of(error)
            .map_or("javac".to_owned(), |source| format!("{}:{}", source.name, error.line))
    }

    pub fn is_on_an_import(&self, error: &Diagnostic) -> bool {
        let is_one_import =
            |line: &str| line.trim_start().starts_with("import ") && line.matches(';').count() == 1;
        self.line_of(error).is_some_and(is_one_import)
    }

    /// The first few errors, on the student's own files and lines.
    pub fn explain(&self, errors: &[Diagnostic]) -> String {
        let folder = format!("{}/", self.folder.display());
        let mut text = String::new();
        for error in errors.iter().take(ERRORS_SHOWN) {
            let message = error.message.replace(&folder, "").replace('\n', "\n    ");
            let _ = writeln!(text, "{}: {}", self.place_of(error), text::clip(&message, 400));
            if let Some(line) = self.line_of(error) {
                let _ = writeln!(text, "  | {}", text::clip(line.trim(), 160));
            }
        }
        if errors.len() > ERRORS_SHOWN {
            let _ = write!(text, "and {}", text::count(errors.len() - ERRORS_SHOWN, "more error"));
        }
        text.trim_end().to_owned()
    }
}

/// What had to be changed in the working copy before javac would look at it.
pub fn repairs(sources: &Sources) -> Vec<String> {
    let recoded: Vec<&str> =
        sources.0.iter().filter(|it| it.recoded).map(|it| it.name.as_str()).collect();
    let recoded = (!recoded.is_empty())
        .then(|| format!("to compile, {} had to be saved as plain UTF-8", text::list(recoded)));
    let misnamed =
        sources.0.iter().filter(|it| it.outline.public.is_some() && it.stem() != it.proper_stem());
    let renamed = misnamed
        .map(|it| format!("to compile, {} had to be renamed {}.java", it.name, it.proper_stem()));
    recoded.into_iter().chain(renamed).collect()
}
