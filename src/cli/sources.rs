//! `cardring export sources`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::gradebook::write_list;
use crate::grade::{Store, file_stem};
use crate::submission::suffix_of;
use crate::util::disk;
use crate::util::text::count;

#[derive(clap::Args)]
pub struct Sources {
    /// A folder that `grade` wrote
    dir: PathBuf,
    /// A new or empty folder, for a folder of each student's source
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sources {
    pub(super) fn write(&self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = Store::open_whole(&self.dir)?;
        let (header, memo) = (store.header()?, store.memo()?);
        // What is left of an earlier export would be compared too.
        let is_taken = self.out.read_dir().is_ok_and(|mut it| it.next().is_some());
        ensure!(!is_taken, "{}: is not empty; give --out a new folder", self.out.display());
        let (entries, mut seen) = (header.entry_of_each(), BTreeSet::new());
        let (mut folders, mut without) = (0, Vec::new());
        // The members of a group would match each other.
        for id in
            header.students.iter().filter(|id| entries.get(id).is_none_or(|it| seen.insert(it)))
        {
            let shown = memo.pseudonym(id).unwrap_or(id);
            let files = flattened(store.handed_in(id).sources());
            without.extend(files.is_empty().then(|| shown.to_owned()));
            folders += usize::from(!files.is_empty());
            for (name, text) in files {
                disk::write(&self.out.join(file_stem(shown)).join(name), text)?;
            }
        }
        ensure!(
            folders > 0,
            "{}: holds no source. If an earlier cardring graded this work, run `grade` again",
            self.dir.display()
        );
        writeln!(out, "Wrote {}, with {} of source", self.out.display(), count(folders, "folder"))?;
        without.sort();
        write_list("No source of their own", &without, out)
    }
}

/// Each file under a plain name of its own, since MOSS takes no inner folders and no spaces. A
/// copy of a file, such as one in a jar, is left out.
fn flattened(sources: impl Iterator<Item = (String, String)>) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for (path, text) in sources {
        let text = if suffix_of(&path) == "java" { in_ascii(&text) } else { text };
        let name = path.rsplit('/').next().unwrap_or_default();
        let name = name.replace(|c: char| !c.is_alphanumeric() && !".-".contains(c), "_");
        let names = [name.clone()].into_iter().chain((2..).map(|nth| format!("{nth}-{name}")));
        let free = names.into_iter().find(|name| files.get(name).is_none_or(|it| *it == text));
        files.extend(free.map(|name| (name, text)));
    }
    files
}

/// The same Java. JPlag guesses each file's encoding, and drops a student if it guesses wrongly.
fn in_ascii(java: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    java.encode_utf16().map(escape).collect()
}
