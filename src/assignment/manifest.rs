//! `assignment.toml` as it is written, and errors that point into it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::decks::{self, DeckEntry, VoidDeck};
use super::ring::{self, FileNames, LinesTable, RulesTable};
use super::rubric::{self, Marking, RubricEntry};
use super::wing::{self, WingTable};
use super::{Assignment, Folder, Game, Launch, MANIFEST, Schedules};
use crate::judge::Policy;
use crate::text::{self, InputError};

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

/// The text of a TOML file, to turn places in it into errors.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))
    }

    /// An error at the line where `span` starts, which it quotes.
    pub fn error(&self, span: Range<usize>, cause: impl Display) -> InputError {
        let line = text::line_at(&self.text, span.start);
        let quote = text::clip(self.text.lines().nth(line - 1).unwrap_or_default(), 120);
        let cause = if span == (0..0) {
            cause.to_string()
        } else {
            format!("{cause}\n{line:>5} | {quote}")
        };
        InputError::at(&self.name, line, cause)
    }

    fn table<T>(&self, name: &str, table: Option<T>) -> Result<T, InputError> {
        table.ok_or_else(|| self.error(0..0, format!("the table `[{name}]` is missing")))
    }
}

fn read(folder: &Folder) -> Result<(Source, Manifest), InputError> {
    let name = folder.path().join(MANIFEST).display().to_string();
    let source = Source { name, text: folder.text(MANIFEST)? };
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
pub fn void_decks(name_or_path: &Path) -> Result<Vec<VoidDeck>, InputError> {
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
