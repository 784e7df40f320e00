//! What a line says when it is not in the assignment's wording.
//!
//! A line is cut at its cues (the words for drawing, discarding, a hand, a win, an exit and a
//! pile's contents), and each cue takes the numbers that follow it. Whatever is unclear is left as
//! chatter or marked as a guess, since a misreading could accuse a correct student.

use std::ops::Range;

use super::clause::{Clause, Meaning, MoveKind, Statement, Wording};
use super::lexicon::{self, Term};
use super::shape::{self, Slot};

pub fn parse(shape: &str) -> Meaning {
    let terms = lexicon::terms(shape);
    let words: Vec<&str> =
        shape.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let wording = Wording {
        unknown_words: terms.iter().filter(|term| term.is_unclear()).count(),
        words: words.join(" ").into(),
    };
    let mut meaning =
        Meaning { blank: shape.trim().is_empty(), wording: Some(wording), ..Meaning::default() };
    let cues: Vec<usize> = (0..terms.len()).filter(|&at| is_cue(&terms, at)).collect();
    for (index, &at) in cues.iter().enumerate() {
        let start = index.checked_sub(1).map_or(0, |before| cues[before] + 1);
        let end = cues.get(index + 1).copied().unwrap_or(terms.len());
        let (before, after) = (&terms[start..at], &terms[at + 1..end]);
        Phrase { shape, before, after, last: end == terms.len() }.read(terms[at], &mut meaning);
    }
    if meaning.subjects.is_empty() {
        meaning.subjects.extend(players(&terms).next());
    }
    if meaning.statements.is_empty() {
        let clause = if words.is_empty() {
            bare_list(shape, &terms)
        } else {
            pile_without_cue(shape, &terms).or_else(|| headed_list(&terms))
        };
        meaning.statements.extend(clause.map(|clause| Statement { subject: None, clause }));
    }
    for statement in &mut meaning.statements {
        statement.subject = statement.subject.or(meaning.subjects.first().copied());
    }
    meaning
}

fn is_cue(terms: &[Term], at: usize) -> bool {
    let before = &terms[at.saturating_sub(2)..at];
    match terms[at] {
        // Not in "from their hand".
        Term::Hand => {
            !matches!(before, [.., Term::From | Term::To] | [Term::From | Term::To, Term::Filler])
        }
        // Not in "has 4 cards".
        Term::Cards => !matches!(before, [.., Term::Number(_)]),
        Term::Opening => {
            terms.get(at + 1) == Some(&Term::With)
                || matches!(terms.get(at + 1), Some(Term::Number(_)))
        }
        Term::Verb { .. } | Term::Contents | Term::Win | Term::Lose | Term::Inform | Term::Exit => {
            true
        }
        _ => false,
    }
}

/// The terms round one cue, as far as its neighbours.
struct Phrase<'a> {
    shape: &'a str,
    before: &'a [Term],
    after: &'a [Term],
    /// Whether it ends the line.
    last: bool,
}

impl Phrase<'_> {
    fn read(&self, cue: Term, meaning: &mut Meaning) {
        let informing = matches!(meaning.clauses().next_back(), Some(Clause::Informed { .. }));
        // A plain verb after a player's name starts afresh, as when two lines are glued together.
        let afresh = |term: &&Term| {
            matches!((cue, term), (Term::Verb { vague: false, .. }, Term::Player(_)))
        };
        let unreal = self
            .before
            .iter()
            .rev()
            .take_while(|term| !afresh(term))
            .any(|&term| term == Term::Unreal);
        let mut subject = self.subject(cue, meaning);
        let clause = match cue {
            Term::Verb { .. } | Term::Inform | Term::Exit | Term::Lose if unreal => None,
            Term::Verb { half, vague } => self.moved(half, vague, meaning),
            Term::Inform => {
                let (winner, loser) = self.informed();
                subject = loser;
                Some(Clause::Informed { winner })
            }
            Term::Win if informing => {
                // In "told player 1 of their victory", the winner is not the player named last.
                let named_anew = self
                    .before
                    .iter()
                    .skip_while(|&&term| term != Term::That)
                    .any(|term| number(term).is_some())
                    || self.before.iter().filter_map(number).count() != 1;
                let winner = self.winner().filter(|_| named_anew);
                if let (Some(Clause::Informed { winner: named }), Some(_)) =
                    (meaning.statements.last_mut().map(|last| &mut last.clause), winner)
                {
                    *named = winner;
                }
                None
            }
            Term::Win => self.won(unreal),
            Term::Lose => Some(Clause::Outcome { won: false }),
            Term::Exit => Some(Clause::Exits),
            Term::Contents => self.listed(|cards| Clause::Pile {
                pile: pile(self.before).or(pile(self.after)),
                cards,
            }),
            // "... that player 3 has won with hand 3 3 3 3" is not this player's hand.
            _ if informing && players(self.before).next().is_none() => None,
            _ if meaning.statements.is_empty() && self.names_a_pile() => self.listed(|cards| {
                Clause::Pile { pile: pile(self.before).or(pile(self.after)), cards }
            }),
            _ => {
                let opening = cue == Term::Opening || self.before.contains(&Term::Opening);
                self.listed(|cards| Clause::Hand { cards, opening }).filter(|clause| {
                    cue != Term::Opening
                        || !matches!(clause, Clause::Hand { cards, .. } if cards.len() < 2)
                })
            }
        };
        meaning.subjects.extend(subject);
        let subject = meaning.subjects.last().copied();
        meaning.statements.extend(clause.map(|clause| Statement { subject, clause }));
    }

    /// The player whom the cue is about, if that is said anew.
    fn subject(&self, cue: Term, meaning: &Meaning) -> Option<Slot> {
        let is_object = |at: usize| {
            matches!(self.before[..at], [.., Term::From | Term::To | Term::With | Term::By])
        };
        let named = (0..self.before.len()).filter(|&at| !is_object(at));
        let mut named = named.filter_map(|at| players(&self.before[at..=at]).next());
        match (cue, meaning.clauses().next_back()) {
            // In "player 1 sees that player 3 has won", and "player 1 exits, as player 3 has won",
            // the line is player 1's.
            (Term::Win, None) => named.next(),
            (Term::Win, Some(Clause::Move { .. } | Clause::Hand { .. })) => named.next_back(),
            (Term::Win, Some(_)) => None,
            _ => named.next_back(),
        }
    }

    fn names_a_pile(&self) -> bool {
        self.before.iter().chain(self.after).any(|term| matches!(term, Term::Pile(_)))
    }

    fn moved(&self, half: MoveKind, vague: bool, meaning: &mut Meaning) -> Option<Clause> {
        let way = if half == MoveKind::Draw { Term::From } else { Term::To };
        let mut pile = pile(self.after);
        let mut cards: Vec<Slot> = Vec::new();
        let mut previous = Term::Other;
        for &term in self.after {
            match term {
                Term::NoCard if cards.is_empty() => {
                    return (!vague).then_some(Clause::EmptyMove(half));
                }
                Term::Object if cards.is_empty() => {
                    return (!vague).then_some(Clause::GarbledMove(half));
                }
                // In "has drawn 5 cards", the number is a count.
                Term::Cards if matches!(previous, Term::Number(_)) => return None,
                Term::Number(slot) if previous == way => pile = pile.or(Some(slot)),
                Term::Number(slot)
                    if cards.is_empty()
                        || matches!(previous, Term::Number(_))
                            && shape::is_in_a_list(self.shape, slot)
                            && cards.last() == Some(&(slot - 1)) =>
                {
                    cards.push(slot);
                }
                _ => {}
            }
            previous = term;
        }
        // "card 4 was drawn".
        if let (
            true,
            [.., Term::Number(slot)] | [.., Term::Number(slot), Term::Been | Term::Filler],
        ) = (cards.is_empty() && !vague, self.before)
        {
            cards.push(*slot);
        }
        // Another thread's line may have cut this one short, or begun inside it.
        let is_interrupted = cards.is_empty() && matches!(self.after, [.., Term::Player(Some(_))])
            || matches!(self.before, [.., Term::Player(Some(_)), Term::Player(Some(_))]);
        // Of several numbers, the last is as likely the card as any.
        meaning.guessed |= (is_interrupted || cards.len() > 1) && !vague;
        Some(Clause::Move { half, card: *cards.last()?, pile, vague })
    }

    /// Who has won, and who is told so.
    fn informed(&self) -> (Option<Slot>, Option<Slot>) {
        // "Player 3 has let player 1 know" names both before its cue.
        let mut before = players(self.before);
        let (first, second) = (before.next(), before.last().or(self.after.iter().find_map(number)));
        let passive = self.before.contains(&Term::Been)
            || players(self.before).count() < 2
                && matches!(self.after.first(), Some(Term::By | Term::That));
        if passive { (second, first) } else { (first, second) }
    }

    /// The player named just before a word for winning, or just after it.
    fn winner(&self) -> Option<Slot> {
        let skipped =
            |term: &&Term| matches!(term, Term::Filler | Term::Been | Term::By | Term::Colon);
        let named = |term: Option<&Term>| {
            term.filter(|term| matches!(term, Term::Player(_))).and_then(number)
        };
        let before = self.before.iter().rev().find(|term| !skipped(term));
        let after = self.after.iter().find(|term| !skipped(term));
        match (before, self.after.first()) {
            (_, Some(Term::By | Term::Colon)) if named(after).is_some() => named(after),
            (Some(Term::Player(slot)), _) => *slot,
            (Some(Term::Number(slot)), _) => Some(*slot),
            _ if self.last => after.and_then(number),
            _ => None,
        }
    }

    fn won(&self, unreal: bool) -> Option<Clause> {
        match self.after.iter().find(|&&term| term != Term::Colon) {
            Some(Term::Yes) => Some(Clause::Outcome { won: true }),
            Some(Term::No) => Some(Clause::Outcome { won: false }),
            _ if unreal || self.before.contains(&Term::No) => None,
            _ => Some(match self.winner() {
                None if self.before.contains(&Term::Player(None)) => {
                    Clause::Informed { winner: None }
                }
                winner => Clause::Wins { winner },
            }),
        }
    }

    /// The clause for the cards that follow the cue. None at all heads a list or is an empty one.
    fn listed(&self, clause: impl FnOnce(Range<Slot>) -> Clause) -> Option<Clause> {
        if self.after.iter().any(Term::is_not_a_card) {
            return Some(Clause::GarbledCards);
        }
        // In "hand after turn 5: 1 1 2 3", all before the colon is a heading.
        if let Some(colon) = self.after.iter().position(|&term| term == Term::Colon)
            && let Some(cards) = run(&self.after[colon + 1..]).filter(|cards| cards.len() > 1)
            && self.after[..colon].iter().filter(|term| matches!(term, Term::Number(_))).count() < 2
        {
            return Some(clause(shape::one_list(self.shape, cards)));
        }
        let leads = |term: &Term| !matches!(term, Term::Number(_) | Term::Other | Term::Unreal);
        match self.after.iter().position(|term| !leads(term)) {
            Some(at) => {
                run(&self.after[at..]).map(|cards| clause(shape::one_list(self.shape, cards)))
            }
            None => self.last.then(|| clause(0..0)),
        }
    }
}

fn number(term: &Term) -> Option<Slot> {
    match *term {
        Term::Number(slot) | Term::Player(Some(slot)) => Some(slot),
        _ => None,
    }
}

fn players(terms: &[Term]) -> impl Iterator<Item = Slot> {
    terms.iter().filter(|term| matches!(term, Term::Player(_))).filter_map(number)
}

fn pile(terms: &[Term]) -> Option<Slot> {
    terms.iter().find_map(|term| if let Term::Pile(slot) = term { *slot } else { None })
}

/// The numbers with which `terms` start, which only fillers may part.
fn run(terms: &[Term]) -> Option<Range<Slot>> {
    let Term::Number(first) = *terms.first()? else {
        return None;
    };
    let inside = |term: &&Term| matches!(term, Term::Number(_) | Term::Filler | Term::Colon);
    let last = terms.iter().take_while(inside).filter_map(number).last()?;
    Some(first..last + 1)
}

/// `1 3 3 7`, `[]`.
fn bare_list(shape: &str, terms: &[Term]) -> Option<Clause> {
    if terms.iter().any(Term::is_not_a_card) {
        return Some(Clause::GarbledCards);
    }
    let numbers = terms.iter().filter_map(number).count();
    (numbers > 0 || shape.contains('[') && !shape.contains('~')).then_some(Clause::Bare(0..numbers))
}

/// `deck 2: 1 3 3 7`, `player 2 deck is empty`.
fn pile_without_cue(shape: &str, terms: &[Term]) -> Option<Clause> {
    let mut piles = (0..terms.len()).filter(|&at| matches!(terms[at], Term::Pile(_)));
    let (at, None) = (piles.next()?, piles.next()) else {
        return None;
    };
    let after = &terms[at + 1..];
    let counts = matches!(
        after,
        [.., Term::Number(_), Term::Cards] | [.., Term::Number(_), Term::Cards, Term::Filler]
    );
    let says = after.iter().any(|term| {
        matches!(term, Term::Number(_) | Term::Empty | Term::Colon) || term.is_not_a_card()
    });
    let plain = !terms[..at]
        .iter()
        .any(|term| matches!(term, Term::Verb { .. } | Term::Unreal | Term::From | Term::To));
    let phrase = Phrase { shape, before: &terms[..=at], after, last: true };
    (says && plain && !counts)
        .then(|| phrase.listed(|cards| Clause::Pile { pile: pile(terms), cards }))?
}

/// `Left over: 1 3 3 7`, `(empty)`.
fn headed_list(terms: &[Term]) -> Option<Clause> {
    if terms.iter().all(|term| matches!(term, Term::Empty | Term::Filler))
        && terms.contains(&Term::Empty)
    {
        return Some(Clause::Bare(0..0));
    }
    let (heading, list) = terms.split_at(terms.iter().position(|&term| term == Term::Colon)? + 1);
    let plain = heading.iter().all(|term| !matches!(term, Term::Verb { .. } | Term::Hand));
    let cards = run(list).filter(|cards| plain && cards.len() == list.len())?;
    Some(Clause::Headed(cards))
}
