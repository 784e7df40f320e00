//! What a line says: by the assignment's own wording if it fits, and otherwise by the grammar.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::clause::{Clause, Ignored, Meaning, MoveKind, Statement, Suspect};
use super::grammar;
use super::layout::{Field, Layout, Line, Piece, Template, Values};
use super::shape::{self, Shape, Slot, Token};
use crate::util::text::split_first;

/// A file of garbage has endlessly many shapes, and must not fill memory.
const MAX_SHAPES: usize = 2048;
const MAX_SHAPE_BYTES: usize = 512;

/// What each shape means. `None` for one that must be respelt first.
type Known = HashMap<Vec<u8>, Option<Rc<Meaning>>>;

thread_local! {
    /// A program writes the same few shapes in each of its hundreds of runs.
    static LAST: Cell<Option<(Layout, Known)>> = const { Cell::new(None) };
}

/// Reads lines, and remembers each shape.
pub struct Interpreter<'a> {
    pub ignored: &'a Ignored,
    shape: Shape,
    layout: Layout,
    known: Known,
}

impl<'a> Interpreter<'a> {
    /// Does `work` with an interpreter that knows what the last one on this thread did.
    pub fn with<T>(layout: &Layout, ignored: &'a Ignored, work: impl FnOnce(&mut Self) -> T) -> T {
        let last = LAST.take().filter(|(last, known)| last == layout && known.len() < MAX_SHAPES);
        let (layout, known) = last.unwrap_or_else(|| (layout.clone(), Known::default()));
        let mut this = Self { ignored, shape: Shape::default(), layout, known };
        let done = work(&mut this);
        LAST.set(Some((this.layout, this.known)));
        done
    }

    /// The line's meaning, and the numbers to which that refers.
    pub fn read(&mut self, line: &[u8]) -> (Rc<Meaning>, &[u64]) {
        let meaning = self.look_up(line).or_else(|| {
            let respelt = shape::respell(&String::from_utf8_lossy(line))?;
            self.look_up(respelt.as_bytes())
        });
        let mut meaning = meaning.unwrap_or_default();
        if let Some(wording) = meaning.wording.as_ref().filter(|_| !self.ignored.is_empty())
            && self.ignored.contains(&Suspect::Wording(wording.clone()))
        {
            let chatter = Rc::make_mut(&mut meaning);
            (chatter.statements, chatter.guessed) = Default::default();
        }
        (meaning, &self.shape.numbers)
    }

    fn look_up(&mut self, line: &[u8]) -> Option<Rc<Meaning>> {
        self.shape.scan(line);
        for suspect in self.ignored {
            if let Suspect::NumberAbove(largest) = *suspect {
                self.shape.cut_numbers_above(largest);
            }
        }
        if let Some(meaning) = self.known.get(&self.shape.key) {
            return meaning.clone();
        }
        let meaning = self.interpret(&String::from_utf8_lossy(&self.shape.key)).map(Rc::new);
        if self.known.len() < MAX_SHAPES && self.shape.key.len() < MAX_SHAPE_BYTES {
            self.known.insert(self.shape.key.clone(), meaning.clone());
        }
        meaning
    }

    fn interpret(&self, shape: &str) -> Option<Meaning> {
        let loosely =
            || by_template(&self.layout, shape, true).unwrap_or_else(|| grammar::parse(shape));
        by_template(&self.layout, shape, false)
            .or_else(|| shape::respell(shape).is_none().then(loosely))
    }
}

/// For each line, the number of the player whose draw it tells, if it surely tells one.
pub fn drawers(lines: &[&str], layout: &Layout) -> Vec<Option<u64>> {
    let draws = |it: &&Statement| matches!(it.clause, Clause::Move { half: MoveKind::Draw, .. });
    Interpreter::with(layout, &Ignored::new(), |interpreter| {
        let drawer = |line: &&str| {
            let (meaning, numbers) = interpreter.read(line.as_bytes());
            let draw = meaning.statements.iter().find(draws).filter(|_| !meaning.guessed)?;
            numbers.get(draw.subject?).copied()
        };
        lines.iter().map(drawer).collect()
    })
}

/// White space never matters. A line that is not required may start with a capital. To fit
/// `loosely`, a line needs only the words, whatever their case and punctuation.
fn by_template(layout: &Layout, shape: &str, loosely: bool) -> Option<Meaning> {
    // Loosely, "draws a -1" would fit as a 1.
    if loosely && shape.contains(['-', '@']) {
        return None;
    }
    let spell = |text: &str, line: Line| match split_first(text.trim_start()) {
        _ if loosely => text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "),
        (first, rest) if !layout.required.contains(&line) => first.to_lowercase() + rest,
        _ => text.to_owned(),
    };
    let (lower, mut meaning) = (shape.to_lowercase(), Meaning::default());
    for (&line, templates) in &layout.lines {
        let fits = |template: &Template| {
            let (example, gaps) = template.with_numbers(shape.matches('0').count())?;
            (shape::tokens(&spell(&example, line)) == shape::tokens(&spell(shape, line)))
                .then_some(gaps)
        };
        let Some(mut gaps) = templates.iter().filter(|it| it.may_fit(&lower)).find_map(fits) else {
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

impl Template {
    /// A quick test: whether a line, in `lower` case, has every word of it.
    fn may_fit(&self, lower: &str) -> bool {
        let has =
            |text: &str| text.split(|c: char| !c.is_alphabetic()).all(|it| lower.contains(it));
        self.0.iter().all(|it| !matches!(it, Piece::Text(text) if !has(&text.to_lowercase())))
    }

    /// A line of it with this many `numbers`, and those that fill each of its gaps.
    fn with_numbers(&self, numbers: usize) -> Option<(String, Gaps)> {
        let count = |text: &str| {
            shape::tokens(text).iter().filter(|it| matches!(it, Token::Number(_))).count()
        };
        let (mut text, mut gaps) = (String::new(), Gaps::new());
        let others = count(&self.fill(Values::default()))
            + usize::from(self.0.contains(&Piece::Field(Field::Card)));
        for piece in &self.0 {
            match piece {
                Piece::Text(words) => text += words,
                Piece::Field(field) => {
                    let size =
                        if *field == Field::Cards { numbers.checked_sub(others)? } else { 1 };
                    gaps.push((*field, count(&text)..count(&text) + size));
                    text += &" 0 ".repeat(size);
                }
            }
        }
        Some((text, gaps))
    }
}

fn clause(line: Line, gaps: &Gaps) -> Option<Clause> {
    let one = |field: Field| gap(gaps, field).map(|slots| slots.start);
    let pile = one(Field::Pile);
    let moved = |half| Some(Clause::Move { half, card: one(Field::Card)?, pile, is_vague: false });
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
        Line::Pile => Clause::Pile { pile, cards: gap(gaps, Field::Cards)? },
    })
}
