//! `[[deck]]`: the decks on which every student is graded, and the recipes that make them anew.

use serde::Deserialize;
use toml::Spanned;

use crate::games::ring::rules::analysis::{self, DealtWin, DeckKind, Recipe};
use crate::games::ring::rules::{Deck, Rules};
use crate::util::folder::Folder;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// A deck on which every student is graded.
#[derive(Clone, Debug)]
pub struct Fixture {
    pub name: String,
    pub deck: Deck,
    /// Whether it was made so that two players can win on their first draw.
    pub is_a_tie: bool,
    /// Whether students' feedback leaves out its games.
    pub hidden: bool,
    /// Whether students who hand in output files need not play it.
    pub programs_only: bool,
}

impl Fixture {
    /// Where a deck of this name is, within the assignment's folder.
    pub fn file(name: &str) -> String {
        format!("decks/{name}.txt")
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeckEntry {
    name: Spanned<String>,
    kind: Option<DeckKind>,
    seed: Option<u64>,
    players: Option<usize>,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    programs_only: bool,
}

impl DeckEntry {
    fn recipe(&self, source: &TomlFile) -> Result<Option<Recipe>, InputError> {
        match (self.kind, self.seed, self.players) {
            (Some(kind), Some(seed), players) => Ok(Some(Recipe { kind, seed, players })),
            (None, None, None) => Ok(None),
            _ => {
                let cause = "a generated deck needs both `kind` and `seed`";
                Err(source.error(self.name.span(), cause))
            }
        }
    }

    fn read(&self, source: &TomlFile, folder: &Folder, rules: &Rules) -> Result<Deck, InputError> {
        let file = Fixture::file(self.name.get_ref());
        let text = folder.text(&file).map_err(|error| source.error(self.name.span(), error))?;
        Deck::parse(&folder.path().join(&file).display().to_string(), &text, rules)
    }
}

fn check_names(source: &TomlFile, entries: &[DeckEntry]) -> Result<(), InputError> {
    source.check_names("deck", entries.iter().map(|entry| &entry.name))?;
    if entries.is_empty() {
        return Err(source.error(0..0, "there is no `[[deck]]` to grade on"));
    }
    Ok(())
}

pub fn fixtures(
    source: &TomlFile,
    folder: &Folder,
    rules: &Rules,
    entries: Vec<DeckEntry>,
) -> Result<Vec<Fixture>, InputError> {
    check_names(source, &entries)?;
    let fixture = |entry: DeckEntry| {
        let recipe = entry.recipe(source)?;
        let deck = entry.read(source, folder, rules).map_err(|mut error| {
            if recipe.is_some() {
                error.cause += "\n`cardring fixtures --update` makes this deck anew";
            }
            error
        })?;
        let DeckEntry { name, kind, hidden, programs_only, .. } = entry;
        let is_a_tie = kind == Some(DeckKind::Tie);
        Ok(Fixture { name: name.into_inner(), deck, is_a_tie, hidden, programs_only })
    };
    entries.into_iter().map(fixture).collect()
}

/// A generated deck that no longer suits the rules.
pub struct StaleDeck {
    pub name: String,
    /// What is wrong with it, to follow its name in a sentence.
    pub why: String,
    /// What its file holds, if that is a deck at all.
    pub old: Option<Deck>,
    /// What its recipe makes now.
    pub anew: Result<Deck, InputError>,
}

/// The generated decks among `entries` that no longer suit `rules`.
pub fn stale(
    source: &TomlFile,
    folder: &Folder,
    rules: &Rules,
    entries: &[DeckEntry],
) -> Result<Vec<StaleDeck>, InputError> {
    check_names(source, entries)?;
    let mut stale = Vec::new();
    for entry in entries {
        let Some(recipe) = entry.recipe(source)? else {
            continue;
        };
        let old = entry.read(source, folder, rules).ok();
        let why = match &old {
            None => "is missing, or is no deck for these rules".to_owned(),
            Some(deck) if recipe.players.is_some_and(|players| players != deck.players()) => {
                "is for another number of players".to_owned()
            }
            Some(deck) if !analysis::always_ends(deck, rules, DealtWin::MayBeMissed) => {
                "is not proved to end under these rules".to_owned()
            }
            Some(deck) if !recipe.kind.describes(deck, rules) => {
                format!("is not a {} deck under these rules", recipe.kind)
            }
            Some(_) => continue,
        };
        let anew = recipe.make(rules).map_err(|cause| {
            let cause = format!("{cause}; change this deck's settings, or remove it");
            source.error(entry.name.span(), cause)
        });
        stale.push(StaleDeck { name: entry.name.get_ref().clone(), why, old, anew });
    }
    Ok(stale)
}
