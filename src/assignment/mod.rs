//! An assignment: a folder with an `assignment.toml` and the files that it names.
//!
//! The built-in assignments are such folders too, embedded in the binary. Every difference between
//! editions is data in them.

mod fingerprint;
mod folder;
mod launch;
mod manifest;
mod rubric;

pub use fingerprint::Fingerprint;
pub use folder::Folder;
pub use launch::{Launch, Pattern};
pub use manifest::stale_decks;
pub use rubric::{Points, Rubric};

use std::path::Path;

use crate::finding::Verdict;
use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
use crate::games::ring::rules::Deck;
use crate::games::ring::transcript::Transcript;
use crate::games::wing::Wing;
use crate::schedule::Schedules;
use crate::text::InputError;

/// The file that describes an assignment.
pub const MANIFEST: &str = "assignment.toml";

/// The rules, wording, decks, launch and rubric that work is held to.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub(crate) title: String,
    pub(crate) folder: Folder,
    pub(crate) game: Game,
    pub(crate) launch: Launch,
    pub(crate) schedules: Schedules,
    pub(crate) rubric: Rubric,
}

/// What students are asked to program.
#[derive(Clone, Debug)]
pub enum Game {
    Ring(Ring),
    Wing(Wing),
}

impl Assignment {
    /// Opens a built-in assignment by its name, or else the folder at that path.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        manifest::load(Folder::find(name_or_path.as_ref())?)
    }

    /// Judges the finished game whose files are anywhere under `folder`, as `cardring check` does.
    pub fn check(
        &self,
        folder: impl AsRef<Path>,
        deck: impl AsRef<Path>,
    ) -> Result<Verdict, InputError> {
        self.judge(folder.as_ref(), deck.as_ref(), Completeness::Finished)
    }

    pub(crate) fn judge(
        &self,
        folder: &Path,
        deck: &Path,
        course: Completeness,
    ) -> Result<Verdict, InputError> {
        let ring = self.ring()?;
        let deck = Deck::load(deck, &ring.rules)?;
        if !folder.is_dir() {
            return Err(InputError::of(folder.display(), "is not a folder"));
        }
        let transcript = Transcript::from_folder(folder, &ring.layout).map_err(|error| {
            InputError::of(folder.display(), format!("cannot be read: {error}"))
        })?;
        Ok(ring.judge(&transcript, &deck, course))
    }

    /// The ring game, for commands that make sense for no other.
    pub(crate) fn ring(&self) -> Result<&Ring, InputError> {
        match &self.game {
            Game::Ring(ring) => Ok(ring),
            Game::Wing(_) => Err(InputError::of(
                self.folder.path().display(),
                "is Eagle's Wing, and this command is for the ring game; see `cardring wing`",
            )),
        }
    }
}
