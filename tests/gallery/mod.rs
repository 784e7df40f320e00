//! Puts the gallery's solutions together, for the tests and the benchmark that grade them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

pub const EDITIONS: [&str; 2] = ["classic", "n-player"];

/// The correct solutions. The first is the base alone.
pub const STYLES: [&str; 8] =
    ["monitors", "locks", "queues", "executor", "interrupts", "one-lock", "polling", "spinning"];

/// An entry of `races.toml`.
#[derive(Debug, Deserialize)]
pub struct Race {
    /// The check that must catch it.
    pub check: String,
    style: Option<String>,
    edits: Vec<[String; 3]>,
}

pub fn races() -> BTreeMap<String, Race> {
    toml::from_str(include_str!("races.toml")).expect("races.toml is well formed")
}

/// Writes the style or race called `name` into the folder of that name in `class`.
pub fn write(class: &Path, edition: &str, name: &str) -> io::Result<PathBuf> {
    let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gallery");
    let race = races().remove(name);
    let style = race.as_ref().map_or(Some(name), |race| race.style.as_deref());
    let style = style.filter(|&style| style != STYLES[0]).map(|style| format!("correct/{style}"));
    let folder = class.join(name);
    fs::create_dir_all(&folder)?;
    for layer in ["base".to_owned(), format!("editions/{edition}")].into_iter().chain(style) {
        for file in fs::read_dir(gallery.join(layer))? {
            let file = file?;
            fs::copy(file.path(), folder.join(file.file_name()))?;
        }
    }
    for [file, old, new] in race.iter().flat_map(|race| &race.edits) {
        let source = fs::read_to_string(folder.join(file))?;
        assert_eq!(source.matches(old).count(), 1, "{name} edits one place in {file}");
        fs::write(folder.join(file), source.replace(old, new))?;
    }
    Ok(folder)
}
