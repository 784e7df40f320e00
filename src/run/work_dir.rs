//! What a program is given for one run, and the fresh folder in which it gets it.

use std::fmt::Debug;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use super::program::Program;
use crate::util::disk::{files_under, put};

/// The name of the program's working folder. It may write beside it too: `../logs` lands there,
/// and so does a Windows path, as in `work\out.txt`.
pub const WORK: &str = "work";
/// In an argument or an answer, this stands for the working folder's absolute path.
pub const FOLDER: &str = "{folder}";

/// Each line is typed when the program waits for it, which takes a moment. More belongs in a file.
pub const MAX_TYPED_LINES: usize = 200;

/// What is still to be typed for a program.
pub trait Answers: Debug + Send + Sync {
    /// Whether there is something that the program has not yet been told.
    fn are_owed(&self) -> bool;

    /// The line to type, now that the program waits after printing `console` since the last answer,
    /// and what is left after it. `None` means that it has had every answer and asks on.
    fn next(&self, console: &str) -> Option<(String, Arc<dyn Answers>)>;
}

/// Lines that are typed in order, whatever is asked.
impl Answers for Vec<String> {
    fn are_owed(&self) -> bool {
        !self.is_empty()
    }

    fn next(&self, _: &str) -> Option<(String, Arc<dyn Answers>)> {
        Some((self.first()?.clone(), Arc::new(self[1..].to_vec())))
    }
}

/// All that a program is given for one run. Paths are relative to its working folder.
#[derive(Clone, Debug)]
pub struct Input {
    pub arguments: Vec<String>,
    pub answers: Arc<dyn Answers>,
    /// Folders to make for it to write in.
    pub folders: Vec<String>,
    /// Files and their text. One without text is left out, though its folder is made.
    pub files: Vec<(String, Option<String>)>,
    pub length: Length,
    /// Whether `assert` statements count, and standard error is kept apart from standard output.
    pub is_a_test: bool,
    /// Whether standard input ends after the last answer. Otherwise a further read waits for ever.
    pub ends: bool,
    /// Under the scheduler, the library's `shuffle` leaves a list of this length as it is.
    pub unshuffled: Option<usize>,
}

impl Input {
    /// A test on these arguments and these lines of input, which may be of any length.
    pub fn test(arguments: Vec<String>, lines: Vec<String>) -> Self {
        let length = Length {
            milestone_words: Vec::new(),
            milestones: usize::MAX,
            bytes: 4 << 20,
            wordy_below: 0,
            sample_steps: None,
        };
        let (answers, folders, files) = (Arc::new(lines), Vec::new(), Vec::new());
        Self {
            arguments,
            answers,
            folders,
            files,
            length,
            is_a_test: true,
            ends: true,
            unshuffled: None,
        }
    }
}

/// How far a run on some input may go before it is taken to be endless.
#[derive(Clone, Debug)]
pub struct Length {
    /// A line of output that holds any of these is a *milestone*: one step of the real work.
    pub milestone_words: Vec<String>,
    /// More milestones than any run takes.
    pub milestones: usize,
    /// More output than most runs write. A wordy program is given more.
    pub bytes: u64,
    /// If a run writes `bytes` in fewer milestones than this, it may only be wordy.
    pub wordy_below: usize,
    /// For a program that may rightly run for ever, how many steps of each schedule are looked at.
    pub sample_steps: Option<u64>,
}

/// A folder that is ready for one run.
#[derive(Debug)]
pub struct WorkDir {
    /// The program's working folder, inside `root`.
    pub folder: PathBuf,
    pub arguments: Vec<String>,
    pub answers: Arc<dyn Answers>,
    /// The files that we put there, as they were.
    given: Vec<(PathBuf, Option<Stamp>)>,
    /// The folders that we made, by their names in the program.
    made: Vec<String>,
    root: PathBuf,
}

impl WorkDir {
    /// Fills the empty folder `root`, all of which the program must be able to write.
    pub fn new(
        root: &Path,
        program: &Program,
        input: &Input,
        is_scheduled: bool,
    ) -> io::Result<Self> {
        let folder = root.join(WORK);
        fs::create_dir_all(&folder)?;
        let mut given = program.install(&folder, is_scheduled)?;
        // A name that cannot be made is no loss: at worst the program does not find its input.
        let place = |name: &str| within(root, &format!("{WORK}/{name}"));
        let make = |name: &&String| {
            place(name).is_some_and(|path| !path.exists() && fs::create_dir_all(path).is_ok())
        };
        let made = input.folders.iter().filter(make).cloned().collect();
        for (path, text) in input.files.iter().filter_map(|(name, it)| Some((place(name)?, it))) {
            match text {
                Some(text) if put(&path, text).is_ok() => given.push(path),
                Some(_) => {}
                None => {
                    let _ = (fs::remove_file(&path), path.parent().map(fs::create_dir_all));
                }
            }
        }
        let here = folder.to_string_lossy();
        Ok(Self {
            arguments: input.arguments.iter().map(|it| it.replace(FOLDER, &here)).collect(),
            answers: input.answers.clone(),
            given: given.into_iter().map(|path| (path.clone(), stamp(&path))).collect(),
            made,
            root: root.to_owned(),
            folder,
        })
    }

    /// The line to type after `prompt`, unless the program has had every answer.
    pub fn answer(&mut self, prompt: &str) -> Option<String> {
        let line;
        (line, self.answers) = self.answers.next(prompt)?;
        Some(line.replace(FOLDER, &self.folder.to_string_lossy()))
    }

    /// `text` without the paths of this machine, so that it reads the same wherever it was run.
    pub fn scrub(&self, text: &str) -> String {
        let inside = text.replace(&format!("{}/", self.folder.display()), "");
        inside.replace(&*self.root.to_string_lossy(), "..")
    }

    /// The files that the program has made so far.
    pub fn new_files(&self) -> impl Iterator<Item = PathBuf> {
        files_under(&self.root).filter(|file| self.given.iter().all(|(path, _)| path != file))
    }

    /// Once the program has stopped, removes what we gave it and it left alone, and returns the
    /// folder that holds all its output.
    pub fn output(&self) -> io::Result<&Path> {
        let mut is_all_inside = true;
        for file in files_under(&self.root) {
            if self.given.iter().any(|(path, given)| *path == file && *given == stamp(path)) {
                fs::remove_file(file)?;
            } else {
                is_all_inside &= file.starts_with(&self.folder);
            }
        }
        // The program may have put a link in the place of its folder.
        let is_a_folder = self.folder.symlink_metadata().is_ok_and(|it| it.is_dir());
        Ok(if is_all_inside && is_a_folder { &self.folder } else { &self.root })
    }

    /// The folders that we made and the program then wrote in. Call [`output`](Self::output) first.
    pub fn folders_used(&self) -> Vec<String> {
        let is_used = |name: &&String| {
            within(&self.root, &format!("{WORK}/{name}"))
                .is_some_and(|it| files_under(&it).next().is_some())
        };
        let is_innermost = move |name: &&String| {
            !self.made.iter().any(|other| other.starts_with(&format!("{name}/")) && is_used(&other))
        };
        self.made
            .iter()
            .filter(is_used)
            .filter(is_innermost)
            .map(|name| name.trim_start_matches("./").trim_start_matches('/').to_owned())
            .collect()
    }
}

/// When a file was last changed, and its length. A run can be over within one tick of a file
/// system's clock.
type Stamp = (SystemTime, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    path.symlink_metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}

/// `name` under `root`, unless it climbs out.
fn within(root: &Path, name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => path.pop().then_some(())?,
            _ => {}
        }
    }
    Some(root.join(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_literal_reaches_outside_the_root() {
        let root = Path::new("/stage");
        assert_eq!(within(root, "work/../logs"), Some("/stage/logs".into()));
        assert_eq!(within(root, "work//etc/x"), Some("/stage/work/etc/x".into()));
        assert_eq!(within(root, "work/../../x"), None);
    }
}
