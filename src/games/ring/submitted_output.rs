//! Work that is handed in as output files: a folder for each of the assignment's decks, and any
//! games on decks of the student's own.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::config::Ring;
use super::decks::Fixture;
use super::judge::{self, Completeness, Convention, Start};
use super::judge_run::judge_files;
use super::rigged_deck;
use super::rules::{Deck, Seat};
use super::survey;
use super::transcript::{self, Role, Transcript};
use crate::finding::{Check, Evidence, Finding, Outcome, Outcomes, Run, Status, StudentResult};
use crate::util::text::{self, InputError};

/// More games than this on a student's own decks are not judged.
const MAX_OWN_GAMES: usize = 20;

pub fn judge<'a>(ring: &'a Ring, work: &Path) -> io::Result<StudentResult> {
    let mut found =
        Found { ring, work, fixtures: BTreeMap::new(), own: Vec::new(), strays: Vec::new() };
    found.search(work)?;
    if let ([only], [stray], true) =
        (&Vec::from_iter(ring.decks_for_files())[..], &found.strays[..], found.fixtures.is_empty())
    {
        found.fixtures.insert(&only.name, stray.clone());
        found.strays.clear();
    }
    let strays = text::quoted(found.strays.iter().map(|folder| found.name(folder)));
    let mut result = StudentResult::default();
    if found.fixtures.is_empty() && found.own.is_empty() {
        let why = "there is no source, and no folder of output files for any deck";
        result = StudentResult::failed(Status::NoWork, why);
    }
    if !found.strays.is_empty() {
        let note = format!(
            "the game in {strays} was not judged, as its folder is not named after a deck and \
             holds no deck file"
        );
        result.notes.push(note.clone());
        result.review.push(note);
    }
    if result.status != Status::Graded {
        return Ok(result);
    }
    let sample = |fixture: &'a Fixture| {
        let transcript = Transcript::from_folder(found.fixtures.get(&*fixture.name)?, &ring.layout);
        Some(transcript.map(|transcript| (&fixture.deck, transcript, Completeness::Finished)))
    };
    let convention = survey::settle(ring, ring.decks_for_files().filter_map(sample))?;
    for Fixture { name, deck, .. } in ring.decks_for_files() {
        result.runs.push(match found.fixtures.get(name.as_str()) {
            Some(folder) => judge_files(ring, name, Start::Deck(deck, convention), folder)?,
            None => unplayed(
                name,
                Finding::error(Check::Files, "a deck's game was not handed in")
                    .help("put each game's files in a folder named after its deck"),
            ),
        });
    }
    if let missing @ 1.. = ring.decks_for_files().count() - found.fixtures.len() {
        let games = text::count(missing, "game");
        result
            .review
            .push(format!("{games} that could have shown faults did not come with the work"));
    }
    if found.own.len() > MAX_OWN_GAMES {
        let note = format!("only the first {MAX_OWN_GAMES} games on your own decks were judged");
        result.notes.push(note);
    }
    for game in found.own.iter().take(MAX_OWN_GAMES) {
        result.runs.push(found.judge_own(game, convention)?);
        if let Some(run) = found.judge_rigging(game) {
            result.evidence.insert(Evidence::RiggedDeck);
            result.runs.push(run);
        }
    }
    Ok(result)
}

fn unplayed(name: &str, finding: Finding) -> Run {
    let blocked = Outcome::blocked(Check::Files, "there is no game to judge");
    Run::new(name, None, Outcomes::new([finding]).with(judge::checks(), &blocked))
}

/// A game on a deck of the student's own.
struct OwnGame {
    folder: PathBuf,
    deck_file: PathBuf,
    deck: Result<Deck, InputError>,
}

/// The games in one student's work.
struct Found<'a> {
    ring: &'a Ring,
    work: &'a Path,
    fixtures: BTreeMap<&'a str, PathBuf>,
    own: Vec<OwnGame>,
    /// Folders with a game whose deck is unknown.
    strays: Vec<PathBuf>,
}

/// A folder's name without what varies between typists: `Rigged_1.txt` is `rigged1`.
fn plain(name: &str) -> String {
    name.to_lowercase().trim_end_matches(".txt").chars().filter(|c| c.is_alphanumeric()).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Found<'_> {
    /// A path as the student knows it.
    fn name(&self, path: &Path) -> String {
        let name = path.strip_prefix(self.work).unwrap_or(path).to_string_lossy();
        if name.is_empty() { ".".to_owned() } else { name.into_owned() }
    }

    fn games(&self) -> usize {
        self.fixtures.len() + self.own.len()
    }

    fn search(&mut self, folder: &Path) -> io::Result<()> {
        let mut entries: Vec<PathBuf> =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        entries.sort();
        let (folders, files): (Vec<PathBuf>, _) =
            entries.into_iter().partition(|path| path.is_dir());
        let (games, strays) = (self.games(), self.strays.len());
        for inner in folders {
            let name = file_name(&inner);
            let named = |loosely: bool| {
                self.ring.decks_for_files().find(|fixture| {
                    fixture.name == name || loosely && plain(&fixture.name) == plain(&name)
                })
            };
            match named(false).or_else(|| named(true)) {
                Some(fixture) if !self.fixtures.contains_key(fixture.name.as_str()) => {
                    drop(self.fixtures.insert(&fixture.name, inner))
                }
                _ => self.search(&inner)?,
            }
        }
        let role = |file: &PathBuf| transcript::role(&file_name(file), &self.ring.layout);
        let has_players = files.iter().any(|file| matches!(role(file), Some((Role::Player(_), _))));
        // A deck beside folders that hold games of their own is only a copy of an input.
        if !has_players && self.games() > games {
            return Ok(());
        }
        let is_input = |file: &&PathBuf| {
            let name = file_name(file).to_lowercase();
            role(file).is_none_or(|(_, distance)| distance > 2)
                && ["deck", "pack", "card", "input", "rig"].iter().any(|word| name.contains(word))
        };
        let decks =
            files.iter().filter(is_input).map(|file| (file, Deck::load(file, &self.ring.rules)));
        let deck = decks
            .filter(|(file, deck)| deck.is_ok() || role(file).is_none())
            .min_by_key(|(_, deck)| deck.is_err());
        let has_game = || {
            Ok::<_, io::Error>(
                has_players || Transcript::from_folder(folder, &self.ring.layout)?.tells_of_play(),
            )
        };
        match deck {
            Some((deck_file, deck)) if has_game()? => {
                self.strays.truncate(strays);
                let fixture =
                    self.ring.decks_for_files().find(|fixture| deck.as_ref() == Ok(&fixture.deck));
                match fixture.filter(|fixture| !self.fixtures.contains_key(fixture.name.as_str())) {
                    Some(fixture) => drop(self.fixtures.insert(&fixture.name, folder.to_owned())),
                    None => self.own.push(OwnGame {
                        folder: folder.to_owned(),
                        deck_file: deck_file.clone(),
                        deck,
                    }),
                }
            }
            None if has_players => self.strays.push(folder.to_owned()),
            _ => {}
        }
        Ok(())
    }

    fn judge_own(&self, game: &OwnGame, convention: Option<Convention>) -> io::Result<Run> {
        let (name, file) =
            (format!("own: {}", self.name(&game.folder)), self.name(&game.deck_file));
        let deck = match &game.deck {
            Ok(deck) => deck,
            Err(error) => {
                let message = format!("this deck cannot be read: {}", error.cause);
                let mut finding = Finding::error(Check::Files, message)
                    .in_file(file)
                    .help("hand in the deck just as your program read it");
                finding.line = error.line.and_then(|line| line.try_into().ok());
                return Ok(unplayed(&name, finding));
            }
        };
        judge_files(self.ring, &name, Start::Deck(deck, convention), &game.folder)
    }

    /// Judges the deck of a game of the student's own, if it is meant to be rigged.
    fn judge_rigging(&self, game: &OwnGame) -> Option<Run> {
        let (ring, file) = (self.ring, self.name(&game.deck_file));
        let deck = game.deck.as_ref().ok().filter(|_| ring.asks_for_rigged_deck)?;
        let unwanted =
            |&card| !Seat::all(deck.players()).any(|seat| ring.rules.prefers(seat, card));
        let is_rigged = file.to_lowercase().contains("rigged") || deck.cards().iter().any(unwanted);
        let outcomes = Outcomes::of_one(Check::RiggedDeck, rigged_deck::check(ring, &file, deck));
        is_rigged.then(|| Run::new(&format!("own: {}", self.name(&game.folder)), None, outcomes))
    }
}
