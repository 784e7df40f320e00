//! What a line says: by the assignment's own wording if it fits, and otherwise by the grammar.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::chatter::Chatter;
use super::clause::{Clause, Meaning, MoveKind, Statement};
use super::grammar;
use super::layout::{Field, Layout, Line, Piece, Template};
use super::shape::{self, Shape, Slot, Token};

/// Reads lines, and remembers each shape.
pub struct Interpreter<'a> {
    layout: &'a Layout,
    chatter: &'a Chatter,
    shape: Shape,
    /// `None` for a shape that must be respelt first.
    known: HashMap<Vec<u8>, Option<Rc<Meaning>>>,
}

impl<'a> Interpreter<'a> {
    /// A file of garbage has endlessly many shapes, and must not fill memory.
    const REMEMBERED: usize = 2048;

    pub fn new(layout: &'a Layout, chatter: &'a Chatter) -> Self {
        Self { layout, chatter, shape: Shape::default(), known: HashMap::default() }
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
        if let Some(largest) = self.chatter.numbers_above {
            self.shape.cut_numbers_above(largest);
        }
        if let Some(meaning) = self.known.get(&self.shape.key) {
            return meaning.clone();
        }
        let meaning = self.interpret(&String::from_utf8_lossy(&self.shape.key)).map(Rc::new);
        if self.known.len() < Self::REMEMBERED && self.shape.key.len() < 512 {
            self.known.insert(self.shape.key.clone(), meaning.clone());
        }
        meaning
    }

    fn interpret(&self, shape: &str) -> Option<Meaning> {
        let exact = by_template(self.layout, shape, false);
        if exact.is_some() || shape::respell(shape).is_some() {
            return exact;
        }
        let meaning =
            by_template(self.layout, shape, true).unwrap_or_else(|| grammar::parse(shape));
        let is_chatter = |wording| self.chatter.wordings.contains(wording);
        Some(if meaning.wording.as_ref().is_some_and(is_chatter) {
            Meaning { statements: Vec::new(), guessed: false, ..meaning }
        } else {
            meaning
        })
    }
}

/// How closely a line must match a template. White space never matters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    /// To the letter.
    Letter,
    /// To the letter, except that it may start with a capital.
    Sentence,
    /// In its words, whatever their case and punctuation.
    Loose,
}

fn by_template(layout: &Layout, shape: &str, loosely: bool) -> Option<Meaning> {
    // Loosely, "draws a -1" would fit as a 1.
    if loosely && shape.contains(['-', '@']) {
        return None;
    }
    let (tokens, mut meaning) = (shape::tokens(shape), Meaning::default());
    for (&line, templates) in &layout.lines {
        let fit = match (loosely, layout.required.contains(&line)) {
            (true, _) => Fit::Loose,
            (false, true) => Fit::Letter,
            (false, false) => Fit::Sentence,
        };
        let Some(mut gaps) = templates.iter().find_map(|template| gaps(template, &tokens, fit))
        else {
            continue;
        };
        for (_, slots) in gaps.iter_mut().filter(|_| loosely) {
            *slots = shape::one_list(shape, slots.clone());
        }
        let clause = clause(line, &gaps)?;
        let subject = gap(&gaps, Field::Player).map(|slots| slots.start);
        let is_hand = |clause: &Clause| matches!(clause, Clause::Hand { .. });
        if !(is_hand(&clause) && meaning.clauses().any(is_hand)) {
            meaning.statements.push(Statement { subject, clause });
        }
        meaning.subjects = Vec::from_iter(subject);
        meaning.exact.extend((!loosely).then_some(line));
    }
    (!meaning.statements.is_empty()).then_some(meaning)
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
