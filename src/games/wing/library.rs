//! `playerAPI`, the library that an assignment may supply so that students share our rules.

use std::path::Path;

use super::engine::Redeals;
use crate::games::StaleFile;
use crate::run::Program;
use crate::util::folder::Folder;

/// The class that holds the rules, without its suffix.
const RULES: &str = "playerAPI/EaglesWing";
/// The text on each side of the number of redeals, in that class's source.
const REDEALS: [&str; 2] = ["int REDEALS = ", ";"];

/// The library, as an assignment supplies it.
#[derive(Clone, Debug)]
pub struct Library {
    /// The source of its rules, within the assignment's folder.
    file: String,
    /// The redeals that it allows, and so that every program which uses it makes.
    pub redeals: Redeals,
}

impl Library {
    /// The library among the assignment's `supplied` files, if it is there.
    pub fn find(folder: &Folder, supplied: &Path) -> Option<Self> {
        let file = format!("{}/{RULES}.java", supplied.to_str()?);
        let source = folder.text(&file).ok()?;
        let (redeals, _) = source.split_once(REDEALS[0])?.1.split_once(REDEALS[1])?;
        Some(Self { redeals: redeals.trim().to_lowercase().parse().ok()?, file })
    }

    /// Only the classes that a program's main class reaches are built, so the library's class file
    /// is there only if the program uses it.
    pub fn is_used_by(program: &Program) -> bool {
        let mut class_path = program.java().into_iter().flat_map(|build| &build.class_path);
        class_path.any(|folder| folder.join(RULES).with_extension("class").is_file())
    }

    /// Its source, if that does not allow these `redeals`.
    pub fn stale(&self, folder: &Folder, redeals: Redeals) -> Option<StaleFile> {
        StaleFile::between(folder, &self.file, REDEALS, &redeals.to_string().to_uppercase())
    }
}
