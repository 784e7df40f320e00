//! The ring game: its rules, a threaded game of it, and the judge.
//!
//! ```
//! use cardring::ring::{Edition, Schedule, play};
//!
//! let game = Edition::open("n-player")?;
//! let deck = game.deck("1 2 1 2 1 2 3 4  5 6 1 2 7 8 9 9")?;
//! let records = play(&deck, game.rules(), Schedule::Threads)?;
//! let mut files = game.write(&records);
//! assert!(game.judge(&files, &deck).passes());
//!
//! files.insert("deck1_output.txt".into(), "deck1 contents: 5 5 5".into());
//! assert!(game.judge(&files, &deck).to_string().starts_with("error[final-pile]"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::Path;

use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
pub use crate::games::ring::reference::{Schedule, Unplayable, play, play_on};
pub use crate::games::ring::rules::{Card, Deal, Deck, Rules, Seat};
use crate::games::ring::transcript::{self, Transcript};
pub use crate::games::ring::transcript::{Files, Record, Turn};
use crate::{Assignment, InputError, Verdict};

/// The ring game as one assignment sets it: its rules, and the wording of its files.
#[derive(Clone, Debug)]
pub struct Edition(Ring);

impl Edition {
    /// Opens `classic`, `n-player`, or the assignment in the folder at that path.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, InputError> {
        Assignment::open(name_or_path)?.ring().cloned().map(Self)
    }

    /// What makes a move legal.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Reads a deck from whole numbers, top card first, with spaces, commas or line breaks between.
    pub fn deck(&self, cards: &str) -> Result<Deck, InputError> {
        Deck::parse("deck", cards, self.rules())
    }

    /// Writes a game's files, from the record of each seat in turn.
    pub fn write(&self, records: &[Record]) -> Files {
        transcript::write(&self.0.layout, records)
    }

    /// Judges whether `files` could have come from some interleaving of legal players on `deck`.
    pub fn judge(&self, files: &Files, deck: &Deck) -> Verdict {
        self.0.judge(&Transcript::from_files(files, &self.0.layout), deck, Completeness::Finished)
    }
}
