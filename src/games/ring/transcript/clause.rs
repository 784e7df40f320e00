//! What a line can say.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::layout::Line;
use super::shape::Slot;

/// The two halves of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    Draw,
    Discard,
}

impl MoveKind {
    pub fn line(self) -> Line {
        if self == Self::Draw { Line::Draw } else { Line::Discard }
    }
}

/// One thing that a line says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    /// A vague verb, such as "takes", may tell of something else.
    Move {
        half: MoveKind,
        card: Slot,
        pile: Option<Slot>,
        is_vague: bool,
    },
    /// With no cards, they may follow on the next lines.
    Hand {
        cards: Range<Slot>,
        opening: bool,
    },
    /// A claim, or a notice if it names another player.
    Wins {
        winner: Option<Slot>,
    },
    /// Like `WIN yes` or `WIN no`.
    Outcome {
        won: bool,
    },
    Informed {
        winner: Option<Slot>,
    },
    Exits,
    Pile {
        pile: Option<Slot>,
        cards: Range<Slot>,
    },
    /// Numbers and no words.
    Bare(Range<Slot>),
    /// Numbers after a heading that we do not know.
    Headed(Range<Slot>),
    /// A move of `null` or -1, which is what a program gets when there is no card.
    EmptyMove(MoveKind),
    /// A move whose card is not a number.
    GarbledMove(MoveKind),
    /// A hand or a pile whose cards are not numbers.
    GarbledCards,
}

/// A clause, and the player whom it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub subject: Option<Slot>,
    pub clause: Clause,
}

/// The words of a line that is not the assignment's, without its numbers and marks. Lines that have
/// the same words most likely come from one statement in the program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wording {
    /// How many of the words the grammar cannot be sure of.
    pub unknown_words: usize,
    pub words: Rc<str>,
}

/// Something in the files that may be no part of the game, although it can be read. Those that
/// touch the most lines are the greatest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspect {
    /// `player 2 draws so far: 5` reads as a draw, and no list of words can tell every such line.
    Wording(Wording),
    /// A last line that no line break ends, and so may be half a line or half a number.
    TornLine,
    /// A turn that is logged after an exit, and may have been made after the piles were written.
    LateTurn,
    /// A larger number than this at the end of a line, as of a clock or a counter.
    NumberAbove(u64),
    /// A move of this kind whose verb is vague, as in "draws a 5 and adds 5 to its hand".
    Vague(MoveKind),
}

/// What one reading of the files passes over.
pub type Ignored = BTreeSet<Suspect>;

/// What the lines of one shape say. With no statement, they are chatter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meaning {
    /// Each player whom the line begins to speak of, whether or not a statement follows.
    pub subjects: Vec<Slot>,
    pub statements: Vec<Statement>,
    /// The assignment's lines whose wording it has to the letter.
    pub exact: Vec<Line>,
    /// `None` if it has the assignment's words, whatever its case and punctuation.
    pub wording: Option<Wording>,
    /// Whether the grammar had to guess at a move, so that no accusation may rest on it.
    pub guessed: bool,
    pub blank: bool,
}

impl Meaning {
    pub fn clauses(&self) -> impl DoubleEndedIterator<Item = &Clause> + Clone {
        self.statements.iter().map(|statement| &statement.clause)
    }
}
