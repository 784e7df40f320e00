//! Reading a game's files into events that know their lines, and writing a played game as files.
//!
//! Reading goes from [`source`] (lines) through [`shape`] and [`meaning`] (clauses) to a
//! [`PlayerHistory`] for each player and pile. It judges nothing: it only keeps what a line says
//! apart from how it says it, so that a slip of wording is never taken for a fault of play.

mod clause;
mod find;
mod grammar;
mod history;
mod history_builder;
mod layout;
mod lexicon;
mod log;
mod meaning;
mod read;
mod shape;
mod source;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

pub use clause::{Ignored, MoveKind, Suspect, Wording};
pub use find::{Role, base_name, role};
pub use history::{FormatFacts, Listing, MentionKind, ParseError, PlayerHistory, WinMention};
pub use layout::{Field, Layout, Line, Template, Values};
pub use log::{Event, Move, PrintedHand};
pub use meaning::drawers;
pub use source::{MAX_FILE_BYTES, MAX_LINE_BYTES};
pub use write::{Files, Record, Turn, write, write_seat};

use crate::finding::{Finding, Label};
use meaning::Interpreter;
use source::Source;

/// All that one game's files say.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub histories: BTreeMap<Role, PlayerHistory>,
    /// A file that was not read, because another with as good a name has the same role.
    pub passed_over: Option<String>,
    sources: Vec<Source>,
}

impl Transcript {
    /// Reads the game whose files are anywhere under `folder`.
    pub fn from_folder(folder: &Path, layout: &Layout) -> io::Result<Self> {
        Self::read(find::sources(folder, layout)?, layout, &Ignored::new())
    }

    pub fn from_files(files: &Files, layout: &Layout) -> Self {
        let sources = files.iter().map(|(name, text)| Source::in_memory(name, text)).collect();
        // Text in memory cannot fail to be read.
        Self::read(sources, layout, &Ignored::new()).unwrap_or_default()
    }

    /// The same files, read again without what is `ignored`.
    pub fn without(&self, ignored: &Ignored, layout: &Layout) -> io::Result<Self> {
        Self::read(self.sources.clone(), layout, ignored)
    }

    fn read(sources: Vec<Source>, layout: &Layout, ignored: &Ignored) -> io::Result<Self> {
        Interpreter::with(layout, ignored, |interpreter| Self::gather(sources, layout, interpreter))
    }

    fn gather(
        sources: Vec<Source>,
        layout: &Layout,
        interpreter: &mut Interpreter<'_>,
    ) -> io::Result<Self> {
        let mut named = Vec::new();
        let mut others = Vec::new();
        for source in &sources {
            match find::role(&source.name, layout) {
                Some((role, distance)) => named.push((role, (source.size == 0, distance), source)),
                None => others.push(source),
            }
        }
        // Ties are broken alike for every role, so that two games are not mixed.
        named.sort_by_key(|&(role, rank, source)| (role, rank, source.name.matches('/').count()));
        let mut transcript = Self::default();
        for rivals in named.chunk_by(|a, b| a.0 == b.0) {
            let (role, rank, source) = rivals[0];
            transcript.histories.insert(role, read::own_file(source, role, interpreter)?);
            if let Some(&(_, _, rival)) =
                rivals.get(1).filter(|rival| rival.1 == rank && source.size > 0)
            {
                transcript.passed_over.get_or_insert_with(|| rival.name.clone());
            }
        }
        // A blank file may be all that there was to write.
        let lacks_players = !transcript.tells_of_play();
        let are_piles_bare = transcript.histories.values().any(|it| it.facts.is_bare_list);
        for (role, blank) in transcript.histories.iter_mut().filter(|it| it.1.facts.is_blank()) {
            if let Role::Player(_) = role {
                blank.facts.is_idle = !lacks_players && !layout.has_lines_for_an_idle_loser();
            } else if are_piles_bare {
                blank.listings.insert(None, Listing { line: 1, ..Listing::default() });
            }
        }
        let lacks_piles = transcript.histories.values().all(|history| history.listings.is_empty());
        for source in others.into_iter().filter(|_| lacks_players || lacks_piles) {
            for (role, history) in read::any_file(source, interpreter)? {
                let wanted = if let Role::Player(_) = role { lacks_players } else { lacks_piles };
                // A player's own file has more of its lines than one that only mentions it.
                let fuller = |known: &PlayerHistory| {
                    known.log.events().count() < history.log.events().count()
                };
                if wanted && transcript.histories.get(&role).is_none_or(fuller) {
                    transcript.histories.insert(role, history);
                }
            }
        }
        Ok(Self { sources, ..transcript })
    }

    /// Whether any file tells of any player's game.
    pub fn tells_of_play(&self) -> bool {
        self.histories.values().any(PlayerHistory::tells_of_play)
    }

    /// Whether any player has a file, even an empty one.
    pub fn has_player_files(&self) -> bool {
        self.histories.keys().any(|role| matches!(role, Role::Player(_)))
    }

    /// Whether some player both draws and discards.
    pub fn has_turns(&self) -> bool {
        let plays = |history: &PlayerHistory| {
            [MoveKind::Draw, MoveKind::Discard].iter().all(|&half| history.log.count(half) > 0)
        };
        self.histories.values().any(plays)
    }

    /// Fetches the text of each line that `findings` point at. One that has gone stays blank.
    pub fn quote(&self, findings: &mut [Finding]) {
        let mut labels: Vec<&mut Label> = findings.iter_mut().flat_map(|f| &mut f.labels).collect();
        labels.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        for labels in labels.chunk_by_mut(|a, b| a.file == b.file) {
            let Some(source) = self.sources.iter().find(|source| source.name == labels[0].file)
            else {
                continue;
            };
            let mut labels = labels.iter_mut().peekable();
            let _ = source.lines(|line| {
                while let Some(label) = labels.next_if(|label| label.line <= line.number) {
                    let text = String::from_utf8_lossy(line.bytes);
                    **label = label.clone().quoting(&text);
                    // In a respelt line, the numbers are not where the judge counted them.
                    let in_place = shape::respell(&label.text).is_none();
                    label.span = shape::span(&label.text, &label.numbers).filter(|_| in_place);
                }
                labels.peek().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            });
        }
    }
}
