//! The histories, put in their seats, and each player's events paired into turns.

use std::ops::Range;

use super::setup::convention::Convention;
use crate::finding::{Ending, Label};
use crate::games::ring::rules::{Card, Cards, Deck, Rules, Seat};
use crate::games::ring::transcript::{
    Event, FormatFacts, Listing, Move, MoveKind, PlayerHistory, PrintedHand, Role, Transcript,
    WinMention,
};

/// Whether a game's files should hold all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completeness {
    Finished,
    /// The program crashed or hung. Each file may stop anywhere, even within a line.
    CutOff,
    /// Like `CutOff`, but it was still playing.
    Endless,
}

impl From<Ending> for Completeness {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Finished => Self::Finished,
            Ending::Endless => Self::Endless,
            _ => Self::CutOff,
        }
    }
}

/// What a game should start from.
#[derive(Clone, Copy, Debug)]
pub enum Start<'a> {
    /// This deck, and how the program sets up its games, if that is known.
    Deck(&'a Deck, Option<Convention>),
    /// Any deal at all: the program makes its own deck.
    OwnDeal { players: usize },
}

impl<'a> Start<'a> {
    pub fn deck(self) -> Option<&'a Deck> {
        if let Self::Deck(deck, _) = self { Some(deck) } else { None }
    }

    /// No card is larger. A program's own cards are taken to be Java's `int`s.
    pub fn largest_card(self) -> u64 {
        let largest = self.deck().and_then(|deck| deck.cards().iter().max());
        largest.map_or(i32::MAX as u64, |card| card.0).max(self.players() as u64 + 1)
    }

    pub fn players(self) -> usize {
        match self {
            Self::Deck(deck, _) => deck.players(),
            Self::OwnDeal { players } => players,
        }
    }
}

/// A game as the judge sees it.
pub struct Table<'a> {
    pub rules: &'a Rules,
    pub completeness: Completeness,
    pub players: Vec<Player<'a>>,
    /// Each pile's file, if it has one.
    pub pile_files: Vec<Option<&'a PlayerHistory>>,
    /// Each pile's final contents, if they are listed anywhere.
    pub listed: Vec<Option<Listed<'a>>>,
    /// The number that lines give to player 1.
    pub first_player: u64,
    /// The numbers that file names give to player 1 and to pile 1.
    pub first_files: [u64; 2],
}

/// A pile's final contents, and the file that lists them.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub facts: &'a FormatFacts,
    pub listing: &'a Listing,
}

impl<'a> Listed<'a> {
    pub fn cards(self) -> &'a [Card] {
        &self.listing.cards
    }

    pub fn label(&self, note: impl Into<String>) -> Label {
        self.facts.label(self.listing.line, self.listing.slots.clone(), note)
    }
}

impl<'a> Table<'a> {
    /// Where the files at both ends of the ring are missing, the first is taken to have had the number
    /// `presumed`.
    pub fn new(
        transcript: &'a Transcript,
        start: Start<'_>,
        presumed: u64,
        rules: &'a Rules,
        completeness: Completeness,
    ) -> Self {
        let size = start.players();
        let seated = |role: fn(u64) -> Role| {
            let at = |number: usize| transcript.histories.get(&role(number as u64));
            let used = |number: usize| at(number).is_some_and(|history| !history.facts.is_blank());
            let from_zero =
                used(0) && !used(size) || (at(0).is_some() || presumed == 0) && at(size).is_none();
            let first = usize::from(!from_zero);
            (first as u64, (first..first + size).map(at).collect::<Vec<_>>())
        };
        let ((first_player_file, histories), (first_pile_file, pile_files)) =
            (seated(Role::Player), seated(Role::Pile));

        let first_moves = histories.iter().flatten().filter_map(|history| {
            history.log.events().find_map(|event| {
                if let Event::Move(moved) = event { Some(moved.half) } else { None }
            })
        });
        let pairs_up = |history: &&PlayerHistory| history.log.count(MoveKind::Draw) > 0;
        let discard_first = first_moves.clone().all(|half| half == MoveKind::Discard)
            && histories.iter().flatten().any(pairs_up);
        let lead = if discard_first { MoveKind::Discard } else { MoveKind::Draw };
        let player = |(seat, &history): (Seat, &Option<&'a PlayerHistory>)| {
            let is_finished = completeness == Completeness::Finished;
            let complete =
                history.is_some_and(|it| it.exit.is_some() || is_finished && !it.facts.is_blank());
            Player { seat, history, lead, complete }
        };
        let players = Vec::from_iter(Seat::all(size).zip(&histories).map(player));

        let mut names = players
            .iter()
            .filter_map(|p| Some((p.seat.0 as u64, p.history?.calls_itself?)))
            .peekable();
        let first_player = match names.peek() {
            None => first_player_file,
            Some(_) => u64::from(!names.all(|(index, name)| index == name)),
        };

        let listed = |seat: Seat| {
            let own_number = Some(seat.0 as u64 + first_player);
            [pile_files[seat.0], histories[seat.0]].into_iter().flatten().find_map(|history| {
                let listing = history.listings.get(&None).or(history.listings.get(&own_number))?;
                // An input file can be named like a pile's.
                let is_the_deck = start.deck().is_some_and(|deck| listing.cards == deck.cards());
                (!is_the_deck).then_some(Listed { facts: &history.facts, listing })
            })
        };
        let listed = Seat::all(size).map(listed).collect();
        let first_files = [first_player_file, first_pile_file];
        Self { rules, completeness, players, pile_files, listed, first_player, first_files }
    }

    pub fn size(&self) -> usize {
        self.players.len()
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.size())
    }

    /// The seat that many steps round the table, in the direction of the discards.
    pub fn step(&self, seat: Seat, steps: isize) -> Seat {
        Seat((seat.0 as isize + steps).rem_euclid(self.size() as isize) as usize)
    }

    /// The player to whom lines give this number.
    pub fn seat(&self, number: i128) -> Option<Seat> {
        let index = usize::try_from(number - i128::from(self.first_player)).ok()?;
        (index < self.size()).then_some(Seat(index))
    }

    /// The number that lines give to this player, by which findings call it too.
    pub fn name(&self, seat: Seat) -> u64 {
        seat.0 as u64 + self.first_player
    }

    pub fn pile_name(&self, seat: Seat) -> u64 {
        let first = if self.pile_files.iter().any(Option::is_some) {
            self.first_files[1]
        } else {
            self.first_player
        };
        seat.0 as u64 + first
    }
}

/// One seat's history, under one reading.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub seat: Seat,
    pub history: Option<&'a PlayerHistory>,
    /// Which move its lines put first in each turn.
    pub lead: MoveKind,
    /// Whether the history can be taken to hold every move that was made.
    pub complete: bool,
}

/// A draw and its discard.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub draw: Move,
    pub discard: Move,
}

pub enum Step<'a> {
    Turn(Turn),
    /// A hand, and the half of a turn that was made before it, if it is printed within one.
    Hand(PrintedHand<'a>, Option<Move>),
    /// A move without its other half, and the move that came instead. No step follows it.
    Unpaired(Move, Option<Move>),
}

impl<'a> Player<'a> {
    pub fn label(&self, line: u32, slots: Range<usize>, note: impl Into<String>) -> Label {
        let file = self.history.map_or("", |history| &history.facts.file);
        Label { numbers: slots, ..Label::new(file, line, note) }
    }

    pub fn label_line(&self, line: u32, note: impl Into<String>) -> Label {
        self.label(line, 0..0, note)
    }

    pub fn label_card(&self, moved: &Move, note: impl Into<String>) -> Label {
        self.label(moved.line, moved.card_slot..moved.card_slot + 1, note)
    }

    pub fn label_hand(&self, shown: &PrintedHand<'_>, note: impl Into<String>) -> Label {
        self.label(shown.line, shown.slots.clone(), note)
    }

    /// The lines that say who won.
    pub fn mentions(&self) -> impl Iterator<Item = &'a WinMention> + Clone + use<'a> {
        self.history.into_iter().flat_map(|history| &history.mentions)
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'a>> + use<'a> {
        let Self { lead, complete, .. } = *self;
        let mut events = self.history.map(PlayerHistory::events);
        let mut open: Option<Move> = None;
        std::iter::from_fn(move || {
            let step = loop {
                match (events.as_mut()?.next(), open) {
                    (Some(Event::Hand(shown)), _) => return Some(Step::Hand(shown, open)),
                    (Some(Event::Move(moved)), None) if moved.half == lead => open = Some(moved),
                    (Some(Event::Move(moved)), Some(first)) if moved.half != lead => {
                        open = None;
                        let (draw, discard) =
                            if lead == MoveKind::Draw { (first, moved) } else { (moved, first) };
                        return Some(Step::Turn(Turn { draw, discard }));
                    }
                    (Some(Event::Move(moved)), None) => break Some(Step::Unpaired(moved, None)),
                    (Some(Event::Move(moved)), Some(first)) => {
                        break Some(Step::Unpaired(first, Some(moved)));
                    }
                    (None, _) => {
                        break open.filter(|_| complete).map(|first| Step::Unpaired(first, None));
                    }
                }
            };
            events = None;
            step
        })
    }

    /// Its first draw or discard of `null` or -1, and the line of that.
    pub fn empty_move(&self) -> Option<(MoveKind, u32)> {
        self.history?.empty_move
    }

    /// The hands that it prints between turns.
    pub fn hands(&self) -> impl Iterator<Item = PrintedHand<'a>> + use<'a> {
        self.steps()
            .filter_map(|step| if let Step::Hand(hand, None) = step { Some(hand) } else { None })
    }

    pub fn has_played(&self) -> bool {
        self.turns().next().is_some()
    }

    /// The turns, as far as draws and discards pair up.
    pub fn turns(&self) -> impl Iterator<Item = Turn> + use<'a> {
        self.steps().filter_map(|step| if let Step::Turn(turn) = step { Some(turn) } else { None })
    }
}

/// Cards for a message: a long list is cut short, and an empty one is "nothing".
pub fn shown(cards: &[Card]) -> String {
    const MAX: usize = 24;
    match cards.len() {
        0 => "nothing".to_owned(),
        1..=MAX => Cards(cards).to_string(),
        all => format!("{} and {} more", Cards(&cards[..MAX]), all - MAX),
    }
}

/// Whether `printed` is the hand `held`, in any order, before or after the `half` of a turn that
/// was made. It uses `held` as scratch space.
pub fn is_hand(
    held: &mut Vec<Card>,
    printed: impl Iterator<Item = Card>,
    half: Option<Move>,
) -> bool {
    let mut spare = half.filter(|moved| moved.half == MoveKind::Draw).map(|draw| draw.card);
    for card in printed {
        match held.iter().position(|&other| other == card) {
            Some(place) => drop(held.swap_remove(place)),
            None if spare == Some(card) => spare = None,
            None => return false,
        }
    }
    match (&held[..], half) {
        ([], _) => true,
        // Either the discard has gone, or the drawn card has taken its place and it is yet to be
        // logged.
        (&[left], Some(moved)) => {
            if moved.half == MoveKind::Discard {
                left == moved.card
            } else {
                spare.is_none()
            }
        }
        _ => false,
    }
}
