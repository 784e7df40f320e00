//! The words that students use, sorted by what they do in a line.

use super::clause::MoveKind;
use super::shape::{self, Slot, Token};

/// A word, a number or a mark, by its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// A number that may be a card.
    Number(Slot),
    /// "player", with its number if one follows.
    Player(Option<Slot>),
    /// "deck" or "pile", with its number if one follows.
    Pile(Option<Slot>),
    Verb {
        half: MoveKind,
        vague: bool,
    },
    Hand,
    Cards,
    Opening,
    Contents,
    Win,
    Lose,
    Inform,
    Exit,
    Yes,
    No,
    /// Says that the thing has not happened: "cannot", "waiting", "will".
    Unreal,
    Empty,
    /// Stands for no card: `null`, `-1`.
    NoCard,
    /// An object that was printed without a `toString`: `Card@1b6d3586`.
    Object,
    From,
    To,
    With,
    By,
    Been,
    That,
    Colon,
    /// May stand between a cue and its cards, or among them.
    Filler,
    Other,
}

impl Term {
    /// Whether it may change what a line means, for all that we can tell.
    pub fn is_unclear(&self) -> bool {
        matches!(self, Self::Other | Self::Unreal | Self::Verb { vague: true, .. })
    }

    /// Whether it stands where a card should, and is none.
    pub fn is_not_a_card(&self) -> bool {
        matches!(self, Self::NoCard | Self::Object)
    }
}

const DRAW: Term = Term::Verb { half: MoveKind::Draw, vague: false };
const DISCARD: Term = Term::Verb { half: MoveKind::Discard, vague: false };
const TAKE: Term = Term::Verb { half: MoveKind::Draw, vague: true };
const GIVE: Term = Term::Verb { half: MoveKind::Discard, vague: true };

const WORDS: &[(Term, &str)] = &[
    (Term::Player(None), "player players p"),
    (Term::Pile(None), "deck decks pile piles"),
    (DRAW, "draws drew drawn"),
    (DISCARD, "discards discarded"),
    (
        TAKE,
        "draw drawing picks picked pick picking takes took taken take taking gets got pulls pulled \
         receives received grabs",
    ),
    (
        GIVE,
        "discard discarding drops dropped puts put places placed passes passed throws threw gives \
         gave sends sent disposes deposits removes removed adds added",
    ),
    (Term::Hand, "hand hands holds holding"),
    (Term::Cards, "cards"),
    (Term::Opening, "initial starting starts start first opening dealt original"),
    (Term::Contents, "contents content contains contain containing drawpile drawdeck"),
    (Term::Win, "wins win won winner victory victorious"),
    (Term::Lose, "loses lost lose loser"),
    (
        Term::Inform,
        "informed informs inform informing told tells notified notifies notifying know announces \
         announced",
    ),
    (
        Term::Exit,
        "exits exit exited exiting leaves leaving stops stopped stopping quits terminates \
         terminated",
    ),
    (Term::Yes, "yes true y"),
    (Term::No, "no false n"),
    (
        Term::Unreal,
        "not cannot cant t unable failed fails waiting waits wait trying tries tried attempts \
         attempting attempted will about wants needs checks checking skips if yet chooses chose \
         decides selects selected next",
    ),
    (Term::Empty, "empty none nothing"),
    (Term::NoCard, "null"),
    (Term::From, "from off"),
    (Term::To, "to into onto on in"),
    (Term::With, "with"),
    (Term::By, "by for"),
    (Term::Been, "been was"),
    (Term::That, "that"),
    (
        Term::Filler,
        "a an the is are now of and card value values valued denomination number face up s has \
         have currently current final new as follows their its his her bottom top left right \
         remaining after before turn move end game at",
    ),
];

/// A typo is forgiven only in a word this long, which one typo cannot turn into another word.
const LONG_WORD: usize = 7;

fn word(text: &str) -> Term {
    let known = |matches: &dyn Fn(&str) -> bool| {
        WORDS.iter().find(|(_, words)| words.split(' ').any(matches)).map(|&(term, _)| term)
    };
    let misspelt = |known: &str| {
        known.len() >= LONG_WORD
            && known.len().abs_diff(text.len()) <= 1
            && strsim::osa_distance(known, text) <= 1
    };
    known(&|known| known == text)
        .or_else(|| text.starts_with("draw").then_some(TAKE))
        .or_else(|| known(&misspelt).filter(|term| !matches!(term, Term::Player(_))))
        .unwrap_or(Term::Other)
}

/// Parts `currentHand`, and the `exitsplayer` of two lines glued together.
fn part_words(text: &str) -> String {
    let mut parted = String::with_capacity(text.len());
    let mut before = ' ';
    for c in text.chars() {
        if before.is_lowercase() && c.is_uppercase() {
            parted.push(' ');
        }
        // A minus sign starts a number, and an object's `@` follows the name of its class.
        let is_punctuation = match c {
            '-' => !matches!(before, ' ' | '[' | ','),
            '@' => !(before.is_alphabetic() || before == ';'),
            _ => false,
        };
        parted.extend(if is_punctuation { ' ' } else { c }.to_lowercase());
        before = c;
    }
    parted.replace("player", " player").replace("-0", " null 0")
}

/// The terms of a shape, with each player's and pile's number attached to it.
pub fn terms(text: &str) -> Vec<Term> {
    let parted = part_words(text);
    let mut terms: Vec<Term> = Vec::new();
    for token in shape::tokens(&parted) {
        let term = match token {
            // Beside a player's name, a thread's is only a logger's tag.
            Token::Word("thread") if !parted.contains("player") => Term::Player(None),
            Token::Word(text) => word(text),
            Token::Number(slot) => Term::Number(slot),
            Token::Mark(':' | '=') => Term::Colon,
            Token::Mark('@') => Term::Object,
            Token::Mark(_) => continue,
        };
        let (replaced, term) = match (terms.as_slice(), term) {
            ([.., Term::Player(None)], Term::Number(slot)) => (1, Term::Player(Some(slot))),
            ([.., Term::Player(None), Term::Colon], Term::Number(slot)) => {
                (2, Term::Player(Some(slot)))
            }
            ([.., Term::Pile(None)], Term::Number(slot)) => (1, Term::Pile(Some(slot))),
            (
                [
                    ..,
                    Term::From | Term::To,
                    Term::Pile(None),
                    Term::Colon | Term::Filler | Term::No,
                ],
                Term::Number(slot),
            ) => (2, Term::Pile(Some(slot))),
            // In "to the discard pile" nothing is discarded, and "draw pile" alone heads a list.
            (
                [.., Term::From | Term::To, TAKE | GIVE]
                | [.., Term::From | Term::To, Term::Filler, TAKE | GIVE],
                Term::Pile(None),
            ) => (1, term),
            ([.., TAKE], Term::Pile(None)) => (1, Term::Contents),
            ([.., GIVE], Term::Pile(None)) => (1, Term::Unreal),
            ([.., Term::Player(None)], Term::NoCard) => (1, Term::Player(None)),
            _ => (0, term),
        };
        terms.truncate(terms.len() - replaced);
        terms.push(term);
    }
    terms
}
