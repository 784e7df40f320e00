//! The files that came with a program and that it may read, such as a banner or its resources.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::util::disk::{files_under, has_suffix, within};
use crate::util::text;

/// They are written for each of hundreds of runs, so only so much is taken.
const MAX_FILES: usize = 32;
const MAX_BYTES: u64 = 256 << 10;

/// One file of the work, and the names by which the program may look for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataFile {
    /// Where it is, within the work.
    pub path: PathBuf,
    pub text: String,
    /// Paths from the program's working folder, which is on its class path too.
    pub places: BTreeSet<String>,
}

impl DataFile {
    /// Each of its places with its text, as an input's files.
    pub fn copies(&self) -> impl Iterator<Item = (String, Option<String>)> {
        self.places.iter().map(|place| (place.clone(), Some(self.text.clone())))
    }

    /// Each text file of the folder that holds some tests, which often put a file's name together.
    pub fn beside_tests(folder: &Path) -> Vec<Self> {
        let name = |file: PathBuf| Some(file.file_name()?.to_str()?.to_owned());
        Self::all_in(folder, &Vec::from_iter(files_under(folder).filter_map(name)))
    }

    /// Each text file of `work` that is in a `resources` folder, or that one of `literals` names.
    pub fn all_in(work: &Path, literals: &[String]) -> Vec<Self> {
        let literals: Vec<String> = literals.iter().map(|it| it.replace('\\', "/")).collect();
        let is_small = |file: &PathBuf| file.metadata().is_ok_and(|it| it.len() <= MAX_BYTES);
        let read = |file: PathBuf| {
            let path = within(work, &file).to_owned();
            let places = Some(places(&path, &literals)).filter(|places| !places.is_empty())?;
            let text = text::decode(&fs::read(&file).ok()?).into_owned();
            (!text.contains('\0')).then_some(Self { path, text, places })
        };
        files_under(work).filter(is_small).filter_map(read).take(MAX_FILES).collect()
    }
}

fn places(path: &Path, literals: &[String]) -> BTreeSet<String> {
    let parts: Vec<&str> = path.iter().filter_map(|part| part.to_str()).collect();
    let name = parts.last().copied().unwrap_or_default();
    if has_suffix(path, &["java", "class", "jar"]) {
        return BTreeSet::new();
    }
    let resources = parts.iter().rposition(|&part| part == "resources");
    let resources = resources.filter(|&at| !parts[..at].ends_with(&["test"]));
    let mut places = BTreeSet::from_iter(resources.map(|at| parts[at + 1..].join("/")));

    let names_it = |literal: &&String| literal.rsplit('/').next() == Some(name);
    // A resource bundle is named without its suffix, and with dots for its folders.
    let is_its_bundle = |it: &String| it.rsplit('.').next() == name.strip_suffix(".properties");
    places.extend(literals.iter().filter(names_it).cloned());
    if literals.iter().any(|literal| names_it(&literal) || is_its_bundle(literal)) {
        // Its author may have started the program in any of the folders above it.
        places.extend((0..parts.len()).map(|skipped| parts[skipped..].join("/")));
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_put_wherever_its_program_may_look() {
        let literals = ["./art/banner.txt", "app.words", "Card.java"].map(str::to_owned);
        let places = |path: &str| Vec::from_iter(places(Path::new(path), &literals));
        assert_eq!(places("art/banner.txt"), ["./art/banner.txt", "art/banner.txt", "banner.txt"]);
        assert_eq!(places("app/words.properties"), ["app/words.properties", "words.properties"]);
        assert_eq!(places("src/main/resources/help/rules.md"), ["help/rules.md"]);
        for unused in ["src/test/resources/four.txt", "notes.txt", "src/Card.java"] {
            assert_eq!(places(unused), [""; 0]);
        }
    }
}
