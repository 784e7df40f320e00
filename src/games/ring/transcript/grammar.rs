//! What a line says when it is not in the assignment's wording.
//!
//! Its gloss is cut at the cues, and each cue takes the numbers that follow it. Whatever is unclear
//! is left as chatter or marked as a guess, since a misreading could accuse a correct student.

use std::ops::Range;

use super::clause::{Clause, Meaning, MoveKind, Statement, Wording};
use super::lexicon;
use super::shape::{self, Slot};

pub fn parse(shape: &str) -> Meaning {
    let gloss = lexicon::gloss(shape);
    let words = Vec::from_iter(gloss.split_whitespace());
    let own = Vec::from_iter(shape.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()));
    let unknown_words =
        words.iter().filter(|it| ["?", "not", "TAKES", "GIVES"].contains(it)).count();
    let wording = Some(Wording { unknown_words, words: own.join(" ").into() });
    let mut meaning = Meaning { blank: shape.trim().is_empty(), wording, ..Meaning::default() };
    let is_a_cue = |word: &&str| word.starts_with(char::is_uppercase);
    let between = Vec::from_iter(words.split(is_a_cue));
    for (at, cue) in words.iter().copied().filter(is_a_cue).enumerate() {
        let (before, after) = (between[at], between[at + 1]);
        Phrase { shape, before, after, is_last: at + 2 == between.len() }.read(cue, &mut meaning);
    }
    if meaning.subjects.is_empty() {
        meaning.subjects.extend(words.iter().find_map(player));
    }
    if between.len() == 1 {
        let clause = without_a_cue(shape, &words, own.is_empty());
        meaning.statements.extend(clause.map(|clause| Statement { subject: None, clause }));
    }
    for statement in &mut meaning.statements {
        statement.subject = statement.subject.or(meaning.subjects.first().copied());
    }
    meaning
}

/// The words round one cue, as far as its neighbours.
struct Phrase<'a> {
    shape: &'a str,
    before: &'a [&'a str],
    after: &'a [&'a str],
    is_last: bool,
}

impl Phrase<'_> {
    fn read(&self, cue: &str, meaning: &mut Meaning) {
        let Self { before, after, .. } = *self;
        let is_an_object = |at| matches!(before[..at], [.., "from" | "to" | "with" | "by"]);
        let named = (0..before.len()).filter(|&at| !is_an_object(at));
        let mut named = named.filter_map(|at| player(&before[at]));
        // In "player 1 sees that player 3 has won", and "player 1 exits, as player 3 has won", the
        // line is player 1's.
        let subject = match (cue, meaning.clauses().next_back()) {
            ("WINS", None) => named.next(),
            ("WINS" | "NOTHING", Some(Clause::Exits | Clause::Informed { .. })) => None,
            _ => named.next_back(),
        };
        let someone = |word| number(word).or(player(word));
        let round = || before.iter().chain(after);
        let of_a_pile = |cards| Clause::Pile { pile: round().find_map(pile), cards };
        let clause = match cue {
            "DRAWS" | "TAKES" => self.moved(MoveKind::Draw, cue == "TAKES", meaning),
            "DISCARDS" | "GIVES" => self.moved(MoveKind::Discard, cue == "GIVES", meaning),
            "CONTENTS" => self.listed(of_a_pile),
            "HAND" if meaning.statements.is_empty() && round().any(|it| it.starts_with("pile")) => {
                self.listed(of_a_pile)
            }
            "HAND" => {
                // In "holds 2 preferred cards" they are no whole hand.
                let is_odd = meaning.wording.as_ref().is_some_and(|it| it.unknown_words > 0);
                let hand = self
                    .listed(|cards| Clause::Hand { cards, opening: before.contains(&"initial") });
                hand.filter(|it| !matches!(it, Clause::Hand { cards, .. } if is_odd && matches!(cards.len(), 1 | 2)))
            }
            "WINS" => Some(match before.last().and_then(someone) {
                None if before.contains(&"player") => Clause::Informed { winner: None },
                winner => Clause::Wins { winner },
            }),
            "HEARS" => Some(Clause::Informed { winner: after.iter().rev().find_map(someone) }),
            "WON" | "LOST" | "LOSES" => Some(Clause::Outcome { won: cue == "WON" }),
            "EXITS" => Some(Clause::Exits),
            _ => None,
        };
        meaning.subjects.extend(subject);
        let subject = meaning.subjects.last().copied();
        meaning.statements.extend(clause.map(|clause| Statement { subject, clause }));
    }

    fn moved(&self, half: MoveKind, is_vague: bool, meaning: &mut Meaning) -> Option<Clause> {
        let Self { shape, before, after, .. } = *self;
        let first = after.iter().find(|it| number(it).is_some() || is_not_a_card(it));
        let card = match (first, before) {
            (Some(&"null"), _) => return (!is_vague).then_some(Clause::EmptyMove(half)),
            (Some(&"@"), _) => return (!is_vague).then_some(Clause::GarbledMove(half)),
            // "card 4 was drawn".
            (None, [.., card, "been"] | [.., card]) if !is_vague => number(card),
            _ => first.and_then(number),
        };
        // Of several numbers, the last is as likely the card as any.
        let goes_on = |slot: &Slot| {
            shape::is_in_a_list(shape, *slot) && after.iter().any(|it| number(it) == Some(*slot))
        };
        let last = card.and_then(|card| (card + 1..).take_while(goes_on).last());
        // Another thread's line may have cut this one short, or begun inside it.
        let is_interrupted = card.is_none() && after.last().and_then(player).is_some()
            || before.iter().rev().map_while(player).count() > 1;
        meaning.guessed |= (is_interrupted || last.is_some()) && !is_vague;
        Some(Clause::Move {
            half,
            card: last.or(card)?,
            pile: after.iter().find_map(pile),
            is_vague,
        })
    }

    /// The clause for the cards that follow the cue. None at all heads a list or is an empty one.
    fn listed(&self, clause: impl FnOnce(Range<Slot>) -> Clause) -> Option<Clause> {
        if self.after.iter().any(is_not_a_card) {
            return Some(Clause::GarbledCards);
        }
        // In "hand after turn 5: 1 1 2 3", all before the colon is a heading.
        let colon = self.after.iter().position(|&it| it == ":");
        let colon = colon.filter(|&at| self.after[..at].iter().filter_map(number).count() < 2);
        let headed = colon.and_then(|at| run(&self.after[at + 1..])).filter(|it| it.len() > 1);
        let start =
            self.after.iter().position(|it| number(it).is_some() || matches!(*it, "?" | "not"));
        let Some(start) = start else { return self.is_last.then(|| clause(0..0)) };
        Some(clause(shape::one_list(self.shape, headed.or_else(|| run(&self.after[start..]))?)))
    }
}

/// `1 3 3 7`, `[]`, `(empty)`, `deck 2: 1 3 3 7`, `player 2 deck is empty`, `Left over: 1 3 3 7`.
fn without_a_cue(shape: &str, words: &[&str], is_bare: bool) -> Option<Clause> {
    let numbers = words.iter().filter_map(number).count();
    match Vec::from_iter(words.split(|it| it.starts_with("pile")))[..] {
        _ if is_bare && words.iter().any(is_not_a_card) => Some(Clause::GarbledCards),
        _ if is_bare => (numbers > 0 || shape.contains('[') && !shape.contains('~'))
            .then_some(Clause::Bare(0..numbers)),
        [["none"]] => Some(Clause::Bare(0..0)),
        [before, after] if !before.iter().any(|it| matches!(*it, "not" | "from" | "to")) => {
            after
                .iter()
                .find(|it| number(it).is_some() || matches!(**it, "none" | ":" | "@" | "null"))?;
            let of_the_pile = |cards| Clause::Pile { pile: words.iter().find_map(pile), cards };
            Phrase { shape, before, after, is_last: true }.listed(of_the_pile)
        }
        _ => {
            let list = &words[words.iter().position(|&it| it == ":")? + 1..];
            run(list).filter(|cards| cards.len() == list.len()).map(Clause::Headed)
        }
    }
}

fn number(word: &&str) -> Option<Slot> {
    word.parse().ok()
}

fn player(word: &&str) -> Option<Slot> {
    number(&word.strip_prefix("player")?)
}

fn pile(word: &&str) -> Option<Slot> {
    number(&word.strip_prefix("pile")?)
}

/// `null`, -1, or an object that was printed without a `toString`.
fn is_not_a_card(word: &&str) -> bool {
    matches!(*word, "null" | "@")
}

/// The numbers with which `words` start.
fn run(words: &[&str]) -> Option<Range<Slot>> {
    let last = words.iter().filter(|&&it| it != ":").map_while(number).last()?;
    Some(number(words.first()?)?..last + 1)
}
