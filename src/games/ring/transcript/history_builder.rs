//! Builds one player's or pile's history from the meaning of each line in turn.

use std::ops::Range;

use super::clause::{Clause, Ignored, Meaning, MoveKind, Statement, Suspect};
use super::find::Role;
use super::history::{
    Deviation, FormatFacts, Listing, MentionKind, ParseError, PlayerHistory, WinMention, count_in,
};
use super::layout::Line;
use super::log::Move;
use super::shape::{self, Slot};
use super::source::{RawLine, Source};
use crate::games::ring::rules::{Card, MAX_PLAYERS};

/// A line and what it says.
pub struct ParsedLine<'a> {
    pub line: RawLine<'a>,
    pub meaning: &'a Meaning,
    pub numbers: &'a [u64],
    /// Whether another thread was in the middle of a line when this one was written.
    pub is_spliced: bool,
}

impl ParsedLine<'_> {
    /// A player's number, with its sign. Only `player -1` is negative: other dashes are
    /// punctuation.
    fn player(&self, slot: Slot) -> (i128, Slot) {
        let line = String::from_utf8_lossy(self.line.bytes).to_ascii_lowercase();
        let is_negative = shape::span(&line, &(slot..slot + 1))
            .is_some_and(|span| line[..span.start].ends_with("player -"));
        (i128::from(self.numbers[slot]) * if is_negative { -1 } else { 1 }, slot)
    }
}

/// A hand or a pile whose cards may go on, on lines of their own.
struct Open {
    kind: Line,
    line: u32,
    pile: Option<u64>,
    cards: Vec<u64>,
    goes_on: bool,
}

pub struct HistoryBuilder<'a> {
    role: Role,
    history: PlayerHistory,
    open: Option<Open>,
    ignored: &'a Ignored,
}

impl<'a> HistoryBuilder<'a> {
    /// More would tell the judge nothing, and a file may hold millions.
    const MAX_KEPT: usize = 8 * MAX_PLAYERS * 4;
    const MAX_MENTIONS: usize = 16;
    const MAX_WORDINGS: usize = 64;

    pub fn new(source: &Source, role: Role, ignored: &'a Ignored) -> Self {
        let mut history = PlayerHistory::default();
        history.facts.file.clone_from(&source.name);
        Self { role, history, open: None, ignored }
    }

    pub fn finish(mut self) -> PlayerHistory {
        self.close_list();
        self.history
    }

    /// Takes those `statements` of a line that are this history's.
    pub fn take(&mut self, said: &ParsedLine<'_>, statements: &[Statement]) {
        if said.meaning.blank || !said.line.ended && self.ignored.contains(&Suspect::TornLine) {
            return;
        }
        if !matches!(statements, [Statement { clause: Clause::Bare(_), .. }]) {
            self.close_list();
        }
        let mut understood = false;
        for statement in statements {
            understood |= match self.role {
                Role::Player(_) => self.of_player(statement, said),
                Role::Pile(_) => self.of_pile(&statement.clause, said),
            };
        }
        let (facts, line) = (&mut self.history.facts, said.line.number);
        (facts.last_line, facts.is_torn) = (line, !said.line.ended);
        if said.meaning.guessed {
            facts.guess.get_or_insert(line);
        }
        if understood {
            let last = said.numbers.last().copied().unwrap_or(0);
            facts.largest_last_number = facts.largest_last_number.max(last);
        } else {
            count_in(&mut facts.chatter, line);
            if said.numbers.len() > said.meaning.subjects.len().min(1) {
                count_in(&mut facts.numeric_chatter, line);
            }
        }
    }

    fn of_pile(&mut self, clause: &Clause, said: &ParsedLine<'_>) -> bool {
        match clause {
            Clause::Pile { cards, .. } | Clause::Hand { cards, .. } => self.list(None, cards, said),
            Clause::Headed(cards) if !self.history.facts.exact.contains(&Line::Pile) => {
                self.list(None, cards, said)
            }
            // Several numbers on each of several lines are the pile at different times.
            Clause::Bare(cards) if self.open.is_none() || cards.len() > 1 => {
                self.history.facts.is_bare_list |= self.history.listings.is_empty();
                self.list(None, cards, said)
            }
            Clause::Bare(cards) => return self.continue_list(cards, said),
            Clause::GarbledCards => self.garbled(Line::Pile, ParseError::Cards, said),
            _ => return false,
        }
        true
    }

    fn of_player(&mut self, statement: &Statement, said: &ParsedLine<'_>) -> bool {
        let line = said.line.number;
        match statement.clause {
            Clause::Move { .. } | Clause::Hand { .. } | Clause::Exits
                if !self.is_own(statement, said) =>
            {
                return false;
            }
            Clause::Move { half, is_vague: true, .. }
                if self.ignored.contains(&Suspect::Vague(half)) =>
            {
                return false;
            }
            Clause::Move { half, card, pile, is_vague } => {
                let (card_slot, card, pile) =
                    (card, Card(said.numbers[card]), pile.map(|it| (said.numbers[it], it)));
                let facts = &mut self.history.facts;
                facts.vague_move = facts.vague_move.or(is_vague.then_some((half, line)));
                if self.history.exit.is_some() {
                    self.history.late_move.get_or_insert(line);
                } else if !self.history.listings.is_empty() || self.history.lost.is_some() {
                    // The game goes on, so those lines were only reports along the way.
                    (self.history.listings, self.history.lost) = Default::default();
                }
                if self.is_in_time() {
                    self.history.log.push_move(Move { half, line, card, card_slot, pile });
                }
                self.worded(half.line(), said, &[card.0]);
            }
            Clause::Hand { ref cards, opening } => self.hand(cards, opening, said),
            Clause::Wins { winner } => {
                let is_clear = winner.is_some() || !said.meaning.exact.is_empty();
                let own = self.history.calls_itself.unwrap_or(self.role.number());
                let is_own = winner.is_none_or(|slot| said.numbers[slot] == own);
                // A win that comes of a turn which is left out goes with it.
                if is_own && !self.is_in_time() {
                    return true;
                }
                let kind = if is_clear { MentionKind::Statement } else { MentionKind::Unclear };
                self.mention(if is_own { Line::Wins } else { Line::Informed }, kind, winner, said);
            }
            Clause::Informed { winner } => {
                self.mention(Line::Informed, MentionKind::Notice, winner, said)
            }
            Clause::Outcome { won: true } => {
                self.mention(Line::Won, MentionKind::Statement, None, said)
            }
            Clause::Outcome { won: false } => {
                self.history.lost = Some(line);
                self.worded(Line::Lost, said, &[]);
            }
            Clause::Exits => {
                self.history.exit.get_or_insert(line);
                self.worded(Line::Exits, said, &[]);
            }
            Clause::Pile { pile, ref cards } => {
                self.list(pile.map(|it| said.numbers[it]), cards, said)
            }
            Clause::Bare(ref cards) => return self.continue_list(cards, said),
            Clause::Headed(_) => return false,
            Clause::EmptyMove(half) => {
                // In plain words, it is the program's own line for a move, and no remark.
                if said.meaning.wording.as_ref().is_some_and(|it| it.unknown_words > 0) {
                    self.note_wording(half.line(), said);
                }
                self.history.empty_move.get_or_insert((half, line));
            }
            Clause::GarbledMove(half) => self.garbled(half.line(), ParseError::Move, said),
            Clause::GarbledCards => self.garbled(self.next_hand(), ParseError::Cards, said),
        }
        true
    }

    fn is_in_time(&self) -> bool {
        self.history.late_move.is_none() || !self.ignored.contains(&Suspect::LateTurn)
    }

    /// Whether a line is this player's own, and not news of the winner's hand or exit.
    fn is_own(&mut self, statement: &Statement, said: &ParsedLine<'_>) -> bool {
        let subject = statement.subject.map(|slot| said.numbers[slot]);
        let Some(subject) = subject.filter(|&it| Some(it) != self.history.calls_itself) else {
            return true;
        };
        let mut winners = self.history.mentions.iter().filter_map(|it| it.winner);
        let is_news = !matches!(statement.clause, Clause::Move { .. })
            && subject != self.role.number()
            && winners.any(|(winner, _)| winner == subject.into());
        if !is_news && *self.history.calls_itself.get_or_insert(subject) != subject {
            self.history.facts.guess.get_or_insert(said.line.number);
        }
        !is_news
    }

    fn has_moved(&self) -> bool {
        [MoveKind::Draw, MoveKind::Discard].iter().any(|&half| self.history.log.count(half) > 0)
    }

    /// The kind of line that a hand would be, if one came now.
    fn next_hand(&self) -> Line {
        match (self.history.is_closed(), self.has_moved()) {
            (true, _) => Line::LoserHand,
            (_, true) => Line::Hand,
            (_, false) => Line::InitialHand,
        }
    }

    fn hand(&mut self, slots: &Range<Slot>, opening: bool, said: &ParsedLine<'_>) {
        let line = said.line.number;
        if opening && self.history.is_closed() && self.history.facts.has(Line::InitialHand) {
            // The program appended to the file of an earlier game.
            let FormatFacts { file, wordings, .. } = std::mem::take(&mut self.history).facts;
            let restart = Some(line);
            self.history.facts = FormatFacts { file, wordings, restart, ..FormatFacts::default() };
        }
        let kind = if opening { Line::InitialHand } else { self.next_hand() };
        let cards = &said.numbers[slots.clone()];
        if cards.is_empty() {
            self.note_wording(kind, said);
            self.open = (!said.is_spliced).then(|| Open {
                kind,
                line,
                pile: None,
                cards: Vec::new(),
                goes_on: false,
            });
            return;
        }
        // The winner's thread may write its notice into the middle of this line.
        let mut later = said.meaning.clauses().skip_while(|it| !matches!(it, Clause::Hand { .. }));
        let is_spliced = said.is_spliced || later.any(|it| matches!(it, Clause::Informed { .. }));
        // An initial hand that another thread logs late says nothing of the hand now.
        if self.is_in_time() && !(is_spliced || opening && self.has_moved()) {
            self.history.log.push_shown(line, slots.clone(), cards);
        }
        self.worded(kind, said, cards);
    }

    fn list(&mut self, pile: Option<u64>, slots: &Range<Slot>, said: &ParsedLine<'_>) {
        let numbers = &said.numbers[slots.clone()];
        let cards = numbers.iter().copied().map(Card).collect();
        if self.history.listings.len() < MAX_PLAYERS {
            let (line, slots, is_spliced) = (said.line.number, slots.clone(), said.is_spliced);
            self.history.listings.insert(pile, Listing { line, slots, cards, is_spliced });
        }
        let may_go_on = numbers.is_empty() || matches!(self.role, Role::Pile(_));
        let (kind, line) = (Line::Pile, said.line.number);
        self.open =
            may_go_on.then(|| Open { kind, line, pile, cards: numbers.to_vec(), goes_on: false });
        self.worded(Line::Pile, said, numbers);
    }

    fn continue_list(&mut self, slots: &Range<Slot>, said: &ParsedLine<'_>) -> bool {
        let Some(Open { kind, cards, goes_on, .. }) = &mut self.open else { return false };
        cards.extend(
            said.numbers[slots.clone()].iter().take(Self::MAX_KEPT.saturating_sub(cards.len())),
        );
        *goes_on = true;
        if *kind == Line::Pile {
            self.note_wording(Line::Pile, said);
        }
        true
    }

    fn close_list(&mut self) {
        let Some(Open { kind, line, pile, cards, goes_on: true }) = self.open.take() else {
            return;
        };
        if kind != Line::Pile {
            self.history.log.push_shown(line, 0..0, &cards);
        } else if let Some(listing) = self.history.listings.get_mut(&pile) {
            (listing.slots, listing.cards) = (0..0, cards.iter().copied().map(Card).collect());
            self.history.facts.exact.remove(&kind);
            self.history.facts.deviations.remove(&kind);
        }
        self.slip(kind, line, &cards);
    }

    fn mention(
        &mut self,
        of: Line,
        kind: MentionKind,
        winner: Option<Slot>,
        said: &ParsedLine<'_>,
    ) {
        let PlayerHistory { mentions, log, .. } = &mut self.history;
        let (line, winner) = (said.line.number, winner.map(|slot| said.player(slot)));
        let is_new = !mentions.iter().any(|it| (it.winner, it.kind) == (winner, kind));
        if is_new && mentions.len() < Self::MAX_MENTIONS {
            mentions.push(WinMention { line, winner, kind, draws: log.count(MoveKind::Draw) });
        }
        self.worded(of, said, &[]);
    }

    fn garbled(&mut self, kind: Line, error: fn(u32) -> ParseError, said: &ParsedLine<'_>) {
        self.note_wording(kind, said);
        self.parse_error(error(said.line.number));
    }

    /// Keeps the first parse error, unless this one loses moves and that one lost only a hand.
    pub fn parse_error(&mut self, parse_error: ParseError) {
        let mild = |parse_error: &ParseError| matches!(parse_error, ParseError::Cards(_));
        let known = self.history.facts.parse_error;
        self.history.facts.parse_error = known.into_iter().chain([parse_error]).min_by_key(mild);
    }

    fn note_wording(&mut self, kind: Line, said: &ParsedLine<'_>) {
        let wordings = &mut self.history.facts.wordings;
        if wordings.len() < Self::MAX_WORDINGS {
            wordings.insert((kind, said.meaning.wording.clone()));
        }
    }

    /// Notes how a line of this kind was worded.
    fn worded(&mut self, kind: Line, said: &ParsedLine<'_>, cards: &[u64]) {
        self.note_wording(kind, said);
        // `player 2 wins` is to the letter, but is no notice in player 1's file.
        let misplaced = kind == Line::Informed && !said.meaning.exact.contains(&kind);
        if said.meaning.exact.is_empty() || misplaced {
            self.slip(kind, said.line.number, cards);
        } else {
            self.history.facts.exact.extend(&said.meaning.exact);
        }
    }

    fn slip(&mut self, kind: Line, line: u32, cards: &[u64]) {
        let first =
            || Deviation { line, count: 0, cards: cards.iter().copied().map(Card).collect() };
        self.history.facts.deviations.entry(kind).or_insert_with(first).count += 1;
    }
}
