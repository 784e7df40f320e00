//! The copy of a program's sources that javac sees, and its errors told on the originals.

use std::fmt::Write as _;
use std::io;
use std::path::{Path, PathBuf};

use super::compiler::Diagnostic;
use super::jdk::joined;
use super::sources::Source;
use super::{Build, Compiler, Sources};
use crate::util::disk::put;
use crate::util::text;

/// Where the sources go, within the folder of a build.
const ROOT: &str = "src";
const ERRORS_SHOWN: usize = 5;

impl Build {
    /// Writes the working copy, without the imports that `left_out` points at, and compiles it.
    pub(super) fn javac(
        &self,
        compiler: &Compiler,
        left_out: &[Diagnostic],
    ) -> io::Result<Vec<Diagnostic>> {
        let (folder, root, mut files) = (self.folder.path(), Path::new(ROOT), Vec::new());
        for source in &self.sources.0 {
            let path = root.join(source.proper_path());
            let is_kept = |line| !left_out.iter().any(|it| it.file == path && it.line == line);
            let lines = text::lines(&source.text).zip(1..).map(|(text, line)| {
                if is_kept(line) { text } else { before_import(text).unwrap_or("") }
            });
            put(&folder.join(&path), lines.collect::<Vec<_>>().join("\n"))?;
            // javac finds for itself the files that it needs, but only by their names.
            if files.is_empty() || source.supplied || source.outline.types().count() > 1 {
                files.push(path.display().to_string());
            }
        }
        let within = self.class_path.iter().flat_map(|path| path.strip_prefix(folder));
        let class_path: Vec<PathBuf> = within.map(Path::to_owned).collect();
        let (classes, class_path) = (joined(&class_path[..1]), joined(&class_path));
        let release = self.jdk.version().to_string();
        let mut options =
            vec!["-proc:none", "-nowarn", "-g:source,lines", "-XDstringConcat=inline"];
        options.extend(["-Xprefer:source", "-sourcepath", ROOT]);
        options.extend(["-d", &classes, "-cp", &class_path]);
        if self.uses_preview {
            options.extend(["--enable-preview", "-source", &release]);
        }
        compiler.javac(folder, &Vec::from_iter(options.into_iter().map(str::to_owned)), &files)
    }

    pub(super) fn source_of(&self, error: &Diagnostic) -> Option<&Source> {
        self.sources.at(error.file.strip_prefix(ROOT).ok()?)
    }

    pub(super) fn line_of(&self, error: &Diagnostic) -> Option<&str> {
        text::lines(&self.source_of(error)?.text).nth(error.line.checked_sub(1)?)
    }

    pub(super) fn place_of(&self, error: &Diagnostic) -> String {
        self.source_of(error)
            .map_or("javac".to_owned(), |source| format!("{}:{}", source.name, error.line))
    }

    pub(super) fn is_on_an_import(&self, error: &Diagnostic) -> bool {
        self.line_of(error).and_then(before_import).is_some()
    }

    /// The first few errors, on the student's own files and lines.
    pub(super) fn explain(&self, errors: &[Diagnostic]) -> String {
        let mut text = String::new();
        for error in errors.iter().take(ERRORS_SHOWN) {
            let message = error.message.replace('\n', "\n    ");
            let _ = writeln!(text, "{}: {}", self.place_of(error), text::clip(&message, 400));
            let is_shown = self.source_of(error).is_some_and(|it| !it.is_hidden);
            if let Some(line) = self.line_of(error).filter(|_| is_shown) {
                let _ = writeln!(text, "  | {}", text::clip(line.trim(), 160));
            }
        }
        if errors.len() > ERRORS_SHOWN {
            let _ = write!(text, "and {}", text::count(errors.len() - ERRORS_SHOWN, "more error"));
        }
        text.trim_end().to_owned()
    }
}

/// What comes before the import that ends `line`, if one does.
fn before_import(line: &str) -> Option<&str> {
    let (before, import) = line.rsplit_once("import ")?;
    let is_a_statement = before.trim().is_empty() || before.trim_end().ends_with(';');
    (is_a_statement && import.matches(';').count() == 1).then_some(before)
}

/// What had to be changed in the working copy before javac would look at it.
pub fn repairs(sources: &Sources) -> Vec<String> {
    let recoded: Vec<&str> =
        sources.0.iter().filter(|it| it.recoded).map(|it| it.name.as_str()).collect();
    let recoded = (!recoded.is_empty())
        .then(|| format!("to compile, {} had to be saved as plain UTF-8", text::list(recoded)));
    let misnamed = sources
        .0
        .iter()
        .filter(|it| it.outline.public().is_some() && it.stem() != it.proper_stem());
    let renamed = misnamed
        .map(|it| format!("to compile, {} had to be renamed {}.java", it.name, it.proper_stem()));
    recoded.into_iter().chain(renamed).collect()
}
