//! Reading the files of a program that is still running.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

/// The most that is read of one file at one look.
const MAX_READ: u64 = 4 << 20;

/// How much a program has written to its files so far.
#[derive(Debug, Default)]
pub struct Written {
    pub bytes: u64,
    /// A rough count, good enough to tell a long run from an endless one.
    pub milestones: usize,
    read: BTreeMap<PathBuf, u64>,
}

impl Written {
    pub fn update(&mut self, files: impl Iterator<Item = PathBuf>, milestone_words: &[String]) {
        self.bytes = 0;
        for file in files {
            let size = file.symlink_metadata().map_or(0, |it| it.len());
            self.bytes += size;
            let read = self.read.entry(file.clone()).or_default();
            if size > *read {
                let bytes = read_from(&file, *read).unwrap_or_default();
                *read += bytes.len() as u64;
                self.count_milestones(&String::from_utf8_lossy(&bytes), milestone_words);
            }
        }
    }

    pub fn count_milestones(&mut self, text: &str, milestone_words: &[String]) {
        let is_one = |line: &&str| milestone_words.iter().any(|word| line.contains(word));
        self.milestones += text.lines().filter(is_one).count();
    }

    /// Whether it has made any file, even an empty one.
    pub fn has_files(&self) -> bool {
        !self.read.is_empty()
    }
}

/// Reads on in a file that the program controls, and so might swap for a link or a pipe.
pub fn read_from(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::new();
    file.take(MAX_READ).read_to_end(&mut bytes)?;
    Ok(bytes)
}
