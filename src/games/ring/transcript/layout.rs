//! What an assignment's files are called and what its lines say.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::games::ring::rules::{Card, Cards, Seat};
use crate::util::text::list;

/// The kinds of line in a game's files, in the order in which they are written.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display,
)]
#[serde(rename_all = "snake_case")]
#[display(rename_all = "snake_case")]
pub enum Line {
    InitialHand,
    Draw,
    Discard,
    Hand,
    Wins,
    Informed,
    Exits,
    Won,
    Lost,
    WinnerHand,
    LoserHand,
    Pile,
}

impl Line {
    /// The lines without which a game cannot be judged.
    pub const NEEDED: [Self; 3] = [Self::Draw, Self::Discard, Self::Wins];

    /// The field that such a line must have, and the others that it may.
    pub fn fields(self) -> (Option<Field>, &'static [Field]) {
        match self {
            Self::Draw | Self::Discard => (Some(Field::Card), &[Field::Player, Field::Pile]),
            Self::InitialHand | Self::Hand | Self::WinnerHand | Self::LoserHand => {
                (Some(Field::Cards), &[Field::Player])
            }
            Self::Pile => (Some(Field::Cards), &[Field::Player, Field::Pile]),
            Self::Informed => (Some(Field::Winner), &[Field::Player]),
            Self::Wins | Self::Exits | Self::Won | Self::Lost => (None, &[Field::Player]),
        }
    }
}

/// A `{name}` in a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[display(rename_all = "lowercase")]
pub enum Field {
    Player,
    Winner,
    Pile,
    Card,
    Cards,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Text(String),
    Field(Field),
}

/// A line or a file name with gaps, such as `player {player} draws a {card}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template(pub(super) Vec<Piece>);

/// What fills a template's gaps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Values<'a> {
    pub player: u64,
    pub winner: u64,
    pub pile: u64,
    /// The hand, the pile's contents, or the one card that moved.
    pub cards: &'a [Card],
}

impl Values<'_> {
    /// The values for a line about `seat`'s own player and pile.
    pub fn of(seat: Seat) -> Self {
        let number = seat.number() as u64;
        Self { player: number, pile: number, ..Self::default() }
    }
}

impl Template {
    /// Parses a template that must have the field `needed` and may have those in `others`.
    pub fn parse(text: &str, needed: Option<Field>, others: &[Field]) -> Result<Self, String> {
        let known: Vec<Field> = needed.into_iter().chain(others.iter().copied()).collect();
        if text.trim().is_empty() || text.contains(char::is_control) {
            return Err("this must be one line of text".to_owned());
        }
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{') {
            let (name, after) = after.split_once('}').ok_or("a `{` is never closed")?;
            let field = known.iter().find(|field| field.to_string() == name).ok_or_else(|| {
                let names = list(known.iter().map(|field| format!("`{{{field}}}`")));
                format!("`{{{name}}}` means nothing here; there is {names}")
            })?;
            let digit = |c: char| c.is_ascii_digit();
            if before.ends_with(digit) || after.starts_with(digit) || after.starts_with('{') {
                return Err(format!("`{{{name}}}` would run into the number beside it"));
            }
            pieces.extend([Piece::Text(before.to_owned()), Piece::Field(*field)]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        match needed {
            Some(field) if !pieces.contains(&Piece::Field(field)) => {
                Err(format!("this needs `{{{field}}}` in it"))
            }
            _ => Ok(Self(pieces)),
        }
    }

    pub fn fill(&self, values: Values<'_>) -> String {
        let mut text = String::new();
        for piece in &self.0 {
            let _ = match piece {
                Piece::Text(words) => write!(text, "{words}"),
                Piece::Field(Field::Player) => write!(text, "{}", values.player),
                Piece::Field(Field::Winner) => write!(text, "{}", values.winner),
                Piece::Field(Field::Pile) => write!(text, "{}", values.pile),
                Piece::Field(Field::Card | Field::Cards) => write!(text, "{}", Cards(values.cards)),
            };
        }
        text.truncate(text.trim_end().len());
        text
    }
}

/// An assignment's file names and wording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub player_file: Template,
    /// Without one, a pile's line closes the file of the player who draws from it.
    pub pile_file: Option<Template>,
    /// Whether the handout lays the names down.
    pub exact_names: bool,
    /// Whether the winner's line goes to the console too.
    pub announces_winner: bool,
    /// The right wordings of each line that the assignment has. We write the first.
    pub lines: BTreeMap<Line, Vec<Template>>,
    /// The lines that must be there, and to the letter.
    pub required: Vec<Line>,
}

impl Layout {
    /// A line as we write it, if the assignment has it.
    pub fn line(&self, line: Line, values: Values<'_>) -> Option<String> {
        Some(self.lines.get(&line)?.first()?.fill(values))
    }

    /// Whether a loser who takes no turn has any line to write in its file.
    pub fn has_lines_for_an_idle_loser(&self) -> bool {
        let own = [Line::InitialHand, Line::Informed, Line::Exits, Line::Lost, Line::LoserHand];
        let pile = self.pile_file.is_none().then_some(Line::Pile);
        own.into_iter().chain(pile).any(|line| self.lines.contains_key(&line))
    }

    pub fn player_file(&self, player: Seat) -> String {
        self.player_file.fill(Values::of(player))
    }

    /// The file that records `pile`, which may be its player's.
    pub fn pile_file(&self, pile: Seat) -> String {
        self.pile_file.as_ref().unwrap_or(&self.player_file).fill(Values::of(pile))
    }
}
