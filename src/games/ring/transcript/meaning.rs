//! What a line says: by the edition's own wording if it fits, and otherwise by the grammar.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::grammar;
use super::layout::{Field, Layout, Line, Piece, Template};
use super::shape::{self, Shape, Slot, Token};

/// The two halves of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Draw,
    Discard,
}

/// One statement in a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    /// A `vague` verb, such as "takes", is a move only in a file that has no plainer one.
    Move {
        half: MoveKind,
        card: Slot,
        pile: Option<Slot>,
        vague: bool,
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
    /// A move whose card is not a number.
    GarbledMove,
    /// A hand or a pile whose cards are not numbers.
    GarbledCards,
}

/// What the lines of one shape say. With no clause, they are chatter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meaning {
    /// The player whom the line is about.
    pub subject: Option<Slot>,
    pub clauses: Vec<Clause>,
    /// The edition's lines whose wording it has to the letter.
    pub exact: Vec<Line>,
    /// Whether the grammar had to guess, so that no accusation may rest on it.
    pub guessed: bool,
    pub blank: bool,
}

/// Reads lines, and remembers each shape.
pub struct Interpreter<'a> {
    layout: &'a Layout,
    shape: Shape,
    /// `None` for a shape that must be respelt first.
    known: HashMap<Vec<u8>, Option<Rc<Meaning>>>,
}

impl<'a> Interpreter<'a> {
    /// Garbage has no end of shapes, and must not fill memory.
    const REMEMBERED: usize = 2048;

    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, shape: Shape::default(), known: HashMap::default() }
    }

    /// The line's meaning, and the numbers to which that refers.
    pub fn read(&mut self, line: &[u8]) -> (Rc<Meaning>, &[u64]) {
        let meaning = self.look_up(line).or_else(|| {
            let respelt = shape::respell(&String::from_utf8_lossy(line))?;
            self.look_up(respelt.as_bytes())
        });
        (meaning.unwrap_or_default(), &self.shape.numbers)
    }

    fn look_up(&mut self, line: &[u8]) -> Option<Rc<Meaning>> {
        self.shape.scan(line);
        if let Some(meaning) = self.known.get(&self.shape.key) {
            return meaning.clone();
        }
        let text = String::from_utf8_lossy(&self.shape.key);
        let tokens = shape::tokens(&text);
        let meaning = by_template(self.layout, &tokens)
            .or_else(|| shape::respell(&text).is_none().then(|| grammar::parse(&text)))
            .map(Rc::new);
        if self.known.len() < Self::REMEMBERED && self.shape.key.len() < 512 {
            self.known.insert(self.shape.key.clone(), meaning.clone());
        }
        meaning
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    /// But for white space.
    Letter,
    /// And but for a capital to start with.
    Sentence,
    /// But for case and punctuation.
    Loose,
}

fn by_template(layout: &Layout, tokens: &[Token<'_>]) -> Option<Meaning> {
    let fitting = |loosely: bool| {
        let mut meaning = Meaning::default();
        for (&line, templates) in &layout.lines {
            let fit = match (loosely, layout.required.contains(&line)) {
                (true, _) => Fit::Loose,
                (false, true) => Fit::Letter,
                (false, false) => Fit::Sentence,
            };
            let Some(gaps) = templates.iter().find_map(|template| gaps(template, tokens, fit))
            else {
                continue;
            };
            let clause = clause(line, &gaps)?;
            let repeats = |other: &Clause| {
                matches!((other, &clause), (Clause::Hand { .. }, Clause::Hand { .. }))
            };
            if !meaning.clauses.iter().any(repeats) {
                meaning.clauses.push(clause);
            }
            meaning.subject = gap(&gaps, Field::Player).map(|slots| slots.start);
            meaning.exact.extend((!loosely).then_some(line));
        }
        (!meaning.clauses.is_empty()).then_some(meaning)
    };
    // Loosely, "draws a -1" would fit as a 1.
    let signed = tokens.contains(&Token::Mark('-')) || tokens.contains(&Token::Mark('@'));
    fitting(false).or_else(|| if signed { None } else { fitting(true) })
}

type Gaps = Vec<(Field, Range<Slot>)>;

fn gap(gaps: &Gaps, field: Field) -> Option<Range<Slot>> {
    gaps.iter().find(|(found, _)| *found == field).map(|(_, slots)| slots.clone())
}

/// The numbers that fill each of `template`'s gaps, if `tokens` fit it.
fn gaps(template: &Template, tokens: &[Token<'_>], fit: Fit) -> Option<Gaps> {
    let matters = |token: &Token<'_>| fit != Fit::Loose || !matches!(token, Token::Mark(_));
    let mut rest = tokens.iter().filter(|token| matters(token)).enumerate().peekable();
    let mut gaps = Gaps::new();
    for piece in &template.0 {
        match piece {
            Piece::Text(text) => {
                for wanted in shape::tokens(text).into_iter().filter(matters) {
                    let fits = match (wanted, rest.next()?) {
                        (Token::Word(wanted), (at, &Token::Word(found))) => match fit {
                            Fit::Loose => wanted.to_lowercase() == found.to_lowercase(),
                            Fit::Sentence if at == 0 => same_but_for_a_capital(wanted, found),
                            _ => wanted == found,
                        },
                        (Token::Number(_), (_, Token::Number(_))) => true,
                        (wanted, (_, found)) => wanted == *found,
                    };
                    fits.then_some(())?;
                }
            }
            Piece::Field(field) => {
                let mut slots: Option<Range<Slot>> = None;
                while let Some(&(_, &Token::Number(slot))) = rest.peek()
                    && (slots.is_none() || *field == Field::Cards)
                {
                    slots = Some(slots.map_or(slot, |slots| slots.start)..slot + 1);
                    rest.next();
                }
                gaps.push((*field, slots.or((*field == Field::Cards).then_some(0..0))?));
            }
        }
    }
    rest.next().is_none().then_some(gaps)
}

fn same_but_for_a_capital(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase() && one.chars().skip(1).eq(other.chars().skip(1))
}

fn clause(line: Line, gaps: &Gaps) -> Option<Clause> {
    let one = |field: Field| gap(gaps, field).map(|slots| slots.start);
    let moved = |half| {
        Some(Clause::Move { half, card: one(Field::Card)?, pile: one(Field::Pile), vague: false })
    };
    Some(match line {
        Line::Draw => moved(MoveKind::Draw)?,
        Line::Discard => moved(MoveKind::Discard)?,
        Line::InitialHand | Line::Hand | Line::WinnerHand | Line::LoserHand => {
            Clause::Hand { cards: gap(gaps, Field::Cards)?, opening: line == Line::InitialHand }
        }
        Line::Wins => Clause::Wins { winner: one(Field::Player) },
        Line::Informed => Clause::Informed { winner: one(Field::Winner) },
        Line::Exits => Clause::Exits,
        Line::Won | Line::Lost => Clause::Outcome { won: line == Line::Won },
        Line::Pile => Clause::Pile { pile: one(Field::Pile), cards: gap(gaps, Field::Cards)? },
    })
}
