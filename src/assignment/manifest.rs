//! `assignment.toml` as it is written, and errors that point into it.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::rubric::{self, Marking, RubricEntry};
use super::{Assignment, Folder, Game, Launch, MANIFEST};
use crate::games::ring::config::{self as ring, FileNames, LinesTable, RulesTable};
use crate::games::ring::decks::{self, DeckEntry, StaleDeck};
use crate::games::ring::judge::Policy;
use crate::games::wing::config::{self as wing, WingTable};
use crate::schedule::Schedules;
use crate::text::InputError;
use crate::toml_file::TomlFile;

/// The newest version of the file's format.
const FORMAT: u32 = 1;

/// Read first and alone, so that a newer file is told apart from a wrong one.
#[derive(Deserialize)]
struct Version {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    title: String,
    wing: Option<Spanned<WingTable>>,
    rules: Option<RulesTable>,
    files: Option<FileNames>,
    lines: Option<Spanned<LinesTable>>,
    #[serde(default)]
    severity: Policy,
    #[serde(default)]
    deck: Vec<DeckEntry>,
    #[serde(default)]
    launch: Launch,
    #[serde(default)]
    schedules: Schedules,
    #[serde(default)]
    marking: Marking,
    rubric: Spanned<Vec<RubricEntry>>,
}

fn read(folder: &Folder) -> Result<(TomlFile, Manifest), InputError> {
    let name = folder.path().join(MANIFEST).display().to_string();
    let source = TomlFile { name, text: folder.text(MANIFEST)? };
    let Version { format } = source.parse()?;
    if *format.get_ref() != FORMAT {
        let cause =
            format!("this cardring reads format {FORMAT}; a later one needs a newer cardring");
        return Err(source.error(format.span(), cause));
    }
    let manifest = source.parse()?;
    Ok((source, manifest))
}

/// The decks of an assignment that its rules have spoilt. Unlike opening it, this works even when
/// they are missing or of the wrong size.
pub fn stale_decks(name_or_path: &Path) -> Result<Vec<StaleDeck>, InputError> {
    let folder = Folder::find(name_or_path)?;
    let (source, manifest) = read(&folder)?;
    match manifest.rules {
        Some(table) => decks::void(&source, &folder, &ring::rules(&source, table)?, &manifest.deck),
        None => Ok(Vec::new()),
    }
}

pub(super) fn load(folder: Folder) -> Result<Assignment, InputError> {
    let (source, manifest) = read(&folder)?;
    let game = match manifest.wing {
        Some(table) if manifest.rules.is_some() => {
            return Err(
                source.error(table.span(), "an assignment has `[wing]` or `[rules]`, not both")
            );
        }
        Some(table) => Game::Wing(wing::wing(&source, table.into_inner())?),
        None => {
            let rules = ring::rules(&source, source.table("rules", manifest.rules)?)?;
            let files = source.table("files", manifest.files)?;
            let lines = source.table("lines", manifest.lines)?;
            Game::Ring(ring::Ring {
                layout: ring::layout(&source, files, lines)?,
                policy: manifest.severity,
                fixtures: decks::fixtures(&source, &folder, &rules, manifest.deck)?,
                rules,
            })
        }
    };
    Ok(Assignment {
        title: manifest.title,
        game,
        launch: manifest.launch.checked(&source, &folder)?,
        schedules: manifest.schedules,
        rubric: rubric::rubric(&source, manifest.marking, manifest.rubric)?,
        folder,
    })
}
