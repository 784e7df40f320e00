//! What the files say about one player or one pile.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::clause::{MoveKind, Wording};
use super::layout::Line;
use super::log::{Event, Log};
use super::shape::Slot;
use crate::finding::Label;
use crate::games::ring::rules::Card;

/// A kind of line: where it first stands, where it last does, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrences {
    pub line: u32,
    pub last: u32,
    pub count: usize,
}

pub(super) fn count_in(seen: &mut Option<Occurrences>, last: u32) {
    let (line, count) = seen.map_or((last, 1), |it| (it.line, it.count + 1));
    *seen = Some(Occurrences { line, last, count });
}

/// A line that can be read but is not in the assignment's wording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deviation {
    pub line: u32,
    pub count: usize,
    /// What the first such line says, to word it anew.
    pub cards: Vec<Card>,
}

/// How a line speaks of the win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionKind {
    /// It states who won: the player itself, if it names nobody.
    Statement,
    /// It is news from another player.
    Notice,
    /// It only mentions a win, as "victory!" or "winner found" do.
    Unclear,
}

/// A line that says who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WinMention {
    pub line: u32,
    /// The winner's number as written, and where. Many programs start it at -1.
    pub winner: Option<(i128, Slot)>,
    pub kind: MentionKind,
    /// The draws before it.
    pub draws: usize,
}

/// What could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseError {
    Move(u32),
    Cards(u32),
    LongLine(u32),
    LargeFile,
}

/// How a file is written, as opposed to what happens in its game: its wording, its stray lines,
/// and whatever in it could not be read.
#[derive(Clone, Debug, Default)]
pub struct FormatFacts {
    /// Its path within the game's folder.
    pub file: String,
    /// The assignment's lines that it has to the letter.
    pub exact: BTreeSet<Line>,
    pub deviations: BTreeMap<Line, Deviation>,
    /// Each way in which it words each kind of line. `None` stands for the assignment's own words.
    pub wordings: BTreeSet<(Line, Option<Wording>)>,
    /// The largest number that ends a line of the game. One above every card may be a time stamp.
    pub largest_last_number: u64,
    /// Lines that say nothing that we know.
    pub chatter: Option<Occurrences>,
    /// Those of them that hold a number besides a player's, and so might have been moves.
    pub numeric_chatter: Option<Occurrences>,
    pub parse_error: Option<ParseError>,
    /// A line whose reading is a guess.
    pub guess: Option<u32>,
    /// The first move whose verb is vague, and its line.
    pub vague_move: Option<(MoveKind, u32)>,
    /// Where the game starts, in a file that holds an older one first.
    pub restart: Option<u32>,
    /// The last line that is not blank.
    pub last_line: u32,
    /// Whether no line break ends that line.
    pub is_torn: bool,
    /// Whether it lists a pile with no words, so that a pile with no cards would leave it blank.
    pub is_bare_list: bool,
    /// Whether the file is empty, and is taken to be that of a player who had nothing to write.
    pub is_idle: bool,
}

impl FormatFacts {
    pub fn label(&self, line: u32, slots: Range<Slot>, note: impl Into<String>) -> Label {
        Label { numbers: slots, ..Label::new(&self.file, line, note) }
    }

    pub fn has(&self, line: Line) -> bool {
        self.exact.contains(&line) || self.deviations.contains_key(&line)
    }

    pub fn is_blank(&self) -> bool {
        self.last_line == 0 && self.parse_error.is_none() && !self.is_idle
    }
}

/// A pile's final contents, as listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub line: u32,
    pub slots: Range<Slot>,
    pub cards: Vec<Card>,
    /// Whether another thread's line is mixed into it, so that its cards prove nothing.
    pub is_spliced: bool,
}

/// One player's file, or its share of a file that all players wrote. For a pile's file, only
/// `facts` and `listings` hold anything.
#[derive(Clone, Debug, Default)]
pub struct PlayerHistory {
    pub facts: FormatFacts,
    pub log: Log,
    /// The number by which its lines call it.
    pub calls_itself: Option<u64>,
    /// The first few lines that say who won.
    pub mentions: Vec<WinMention>,
    /// The line on which it says that it lost.
    pub lost: Option<u32>,
    /// The line on which it exits.
    pub exit: Option<u32>,
    /// The first move after that.
    pub late_move: Option<u32>,
    /// The first move of `null` or -1, and its line. The log leaves such moves out.
    pub empty_move: Option<(MoveKind, u32)>,
    /// The last listing of each pile, by the number that it gives, if any.
    pub listings: BTreeMap<Option<u64>, Listing>,
}

impl PlayerHistory {
    /// Its log, but for a closing hand that may or may not show a turn that is logged after it.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let closes = self.mentions.first().map(|it| it.line).into_iter().chain(self.exit).min();
        let unsure = closes.unwrap_or(0)..=self.late_move.unwrap_or(0);
        self.log
            .events()
            .filter(move |it| !matches!(it, Event::Hand(it) if unsure.contains(&it.line)))
    }

    /// Whether it has any of the lines that close a game.
    pub fn is_closed(&self) -> bool {
        self.exit.is_some() || self.lost.is_some() || !self.mentions.is_empty()
    }

    /// Whether it tells anything of a player's game.
    pub fn tells_of_play(&self) -> bool {
        self.is_closed() || !self.log.is_empty() || self.empty_move.is_some()
    }
}
