//! Builds one player's or pile's history from the meaning of each line in turn.

use std::ops::Range;

use super::clause::{Clause, Meaning, MoveKind, Statement, Wording};
use super::find::Role;
use super::history::{
    Deviation, FormatFacts, Listing, MentionKind, Occurrences, ParseError, PlayerHistory,
    WinMention, count_in,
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
    fn number(&self, slot: Option<Slot>) -> Option<(u64, Slot)> {
        slot.map(|slot| (self.numbers[slot], slot))
    }

    /// A player's number, with its sign. Only `player -1` is negative: other dashes are
    /// punctuation.
    fn player(&self, slot: Option<Slot>) -> Option<(i128, Slot)> {
        let (number, slot) = self.number(slot)?;
        let line = String::from_utf8_lossy(self.line.bytes).to_ascii_lowercase();
        let is_negative = shape::span(&line, &(slot..slot + 1))
            .is_some_and(|span| line[..span.start].ends_with("player -"));
        Some((if is_negative { -i128::from(number) } else { number.into() }, slot))
    }
}

/// A heading whose cards follow on lines of their own.
enum Open {
    Hand { line: u32, kind: Line, cards: Vec<u64> },
    Pile(Option<u64>),
}

pub struct HistoryBuilder {
    role: Role,
    history: PlayerHistory,
    open: Option<Open>,
    /// The wordings that have spoken of a win so far, each with the draws that came before it.
    mentions: Vec<(Wording, usize)>,
}

impl HistoryBuilder {
    /// More would tell the judge nothing, and a file may hold millions.
    const MAX_KEPT: usize = 8 * MAX_PLAYERS * 4;
    const MAX_MENTIONS: usize = 16;

    pub fn new(source: &Source, role: Role) -> Self {
        let mut history = PlayerHistory::default();
        history.facts.file.clone_from(&source.name);
        Self { role, history, open: None, mentions: Vec::new() }
    }

    pub fn finish(mut self) -> PlayerHistory {
        self.close_list();
        // The closing lines will show whether those moves were made.
        if self.history.is_closed() {
            self.history.facts.wordings.doubt_odd_moves();
        }
        let PlayerHistory { facts, log, exit, .. } = &mut self.history;
        for (wording, draws_before) in &self.mentions {
            // One last turn may be logged after the closing lines, but no more.
            let later_draws = log.count(MoveKind::Draw).saturating_sub(*draws_before);
            if later_draws > 1 || wording.unknown_words > 0 && (later_draws > 0 || exit.is_none()) {
                facts.wordings.doubt(wording);
            }
        }
        self.history
    }

    /// Takes those `statements` of a line that are this history's.
    pub fn take(&mut self, said: &ParsedLine<'_>, statements: &[Statement]) {
        if said.meaning.blank {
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
        (facts.last_line, facts.torn) = (line, !said.line.ended);
        if said.meaning.guessed {
            facts.guess.get_or_insert(line);
        }
        if understood {
            let last = said.numbers.last().copied().unwrap_or(0);
            facts.largest_last_number = facts.largest_last_number.max(last);
        } else {
            facts.last_chatter = Some(line);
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
            Clause::GarbledCards => {
                self.note_wording(Line::Pile, said);
                self.parse_error(ParseError::Cards(said.line.number));
            }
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
            Clause::Move { half, card, pile, vague } => {
                let (card_slot, card) = (card, Card(said.numbers[card]));
                let pile = said.number(pile);
                if vague && self.history.log.count(half) > 0 && !self.history.log.is_vague() {
                    return false;
                }
                self.history.log.push_move(Move { half, line, card, card_slot, pile }, vague);
                if self.history.exit.is_some() {
                    self.history.late_move.get_or_insert(line);
                } else if !self.history.listings.is_empty() || self.history.lost.is_some() {
                    // The game goes on, so those lines were only reports along the way.
                    (self.history.listings, self.history.lost) = Default::default();
                }
                self.worded(half.line(), said, &[card.0], pile.map(|(pile, _)| pile));
            }
            Clause::Hand { ref cards, opening } => self.hand(cards, opening, said),
            Clause::Wins { winner } => {
                let (named, winner) = (said.player(winner), said.number(winner));
                let clear = winner.is_some() || !said.meaning.exact.is_empty();
                self.mention(
                    line,
                    named,
                    if clear { MentionKind::Statement } else { MentionKind::Unclear },
                );
                let own = winner.is_none_or(|(number, _)| self.answers_to(number));
                let kind = if own { Line::Wins } else { Line::Informed };
                self.worded(kind, said, &[], winner.map(|(number, _)| number));
            }
            Clause::Informed { winner } => {
                self.mention(line, said.player(winner), MentionKind::Notice);
                self.worded(Line::Informed, said, &[], winner.map(|slot| said.numbers[slot]));
            }
            Clause::Outcome { won: true } => {
                self.mention(line, None, MentionKind::Statement);
                self.worded(Line::Won, said, &[], None);
            }
            Clause::Outcome { won: false } => {
                self.history.lost = Some(line);
                self.worded(Line::Lost, said, &[], None);
            }
            Clause::Exits => {
                self.history.exit.get_or_insert(line);
                self.worded(Line::Exits, said, &[], None);
            }
            Clause::Pile { pile, ref cards } => {
                self.list(said.number(pile).map(|(pile, _)| pile), cards, said)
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
            Clause::GarbledMove(half) => {
                self.note_wording(half.line(), said);
                self.parse_error(ParseError::Move(line));
            }
            Clause::GarbledCards => {
                self.note_wording(self.next_hand(), said);
                self.parse_error(ParseError::Cards(line));
            }
        }
        true
    }

    fn answers_to(&self, number: u64) -> bool {
        self.history.calls_itself.unwrap_or(self.role.number()) == number
    }

    /// Whether a line is this player's own, and not news of the winner's hand or exit.
    fn is_own(&mut self, statement: &Statement, said: &ParsedLine<'_>) -> bool {
        let Some((subject, _)) = said.number(statement.subject) else {
            return true;
        };
        if self.history.calls_itself == Some(subject) {
            return true;
        }
        let winner = |mention: &WinMention| {
            mention.winner.is_some_and(|(number, _)| number == subject.into())
        };
        if !matches!(statement.clause, Clause::Move { .. })
            && subject != self.role.number()
            && self.history.mentions.iter().any(winner)
        {
            return false;
        }
        if *self.history.calls_itself.get_or_insert(subject) != subject {
            self.history.facts.guess.get_or_insert(said.line.number);
        }
        true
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
            self.open = (!said.is_spliced).then(|| Open::Hand { line, kind, cards: Vec::new() });
            return;
        }
        // The winner's thread may write its notice into the middle of this line.
        let mut later = said.meaning.clauses().skip_while(|it| !matches!(it, Clause::Hand { .. }));
        let is_spliced = said.is_spliced || later.any(|it| matches!(it, Clause::Informed { .. }));
        // An initial hand that another thread logs late says nothing of the hand now.
        if !(is_spliced || opening && self.has_moved()) {
            self.history.log.push_shown(line, slots.clone(), cards);
        }
        if let Some(wording) = said.meaning.wording.as_ref().filter(|it| it.unknown_words > 0) {
            let wordings = &mut self.history.facts.wordings;
            wordings.note_hand(wording, cards.len());
            // The hands that follow tell how the game began.
            if kind == Line::InitialHand && !opening {
                wordings.doubt(wording);
            }
        }
        self.worded(kind, said, cards, None);
    }

    fn list(&mut self, pile: Option<u64>, slots: &Range<Slot>, said: &ParsedLine<'_>) {
        let numbers = &said.numbers[slots.clone()];
        let cards = numbers.iter().copied().map(Card).collect();
        if self.history.listings.len() < MAX_PLAYERS {
            let (line, slots, is_spliced) = (said.line.number, slots.clone(), said.is_spliced);
            self.history.listings.insert(pile, Listing { line, slots, cards, is_spliced });
        }
        self.open =
            (numbers.is_empty() || matches!(self.role, Role::Pile(_))).then_some(Open::Pile(pile));
        self.worded(Line::Pile, said, numbers, None);
    }

    fn continue_list(&mut self, slots: &Range<Slot>, said: &ParsedLine<'_>) -> bool {
        let more = said.numbers[slots.clone()].iter().copied();
        let room = |held: usize| Self::MAX_KEPT.saturating_sub(held);
        match &mut self.open {
            Some(Open::Hand { cards, .. }) => cards.extend(more.take(room(cards.len()))),
            Some(Open::Pile(pile)) => {
                let Some(listing) = self.history.listings.get_mut(pile) else {
                    return false;
                };
                listing.cards.extend(more.take(room(listing.cards.len())).map(Card));
                listing.slots = 0..0;
                let first = Occurrences { line: listing.line, count: 1 };
                self.history.facts.exact.remove(&Line::Pile);
                self.history
                    .facts
                    .deviations
                    .insert(Line::Pile, Deviation { first, cards: Vec::new(), number: None });
            }
            None => return false,
        }
        if let Some(Open::Pile(_)) = self.open {
            self.note_wording(Line::Pile, said);
        }
        true
    }

    fn close_list(&mut self) {
        if let Some(Open::Hand { line, kind, cards }) = self.open.take()
            && !cards.is_empty()
        {
            self.history.log.push_shown(line, 0..0, &cards);
            self.slip(kind, line, &cards, None);
        }
    }

    fn mention(&mut self, line: u32, winner: Option<(i128, Slot)>, kind: MentionKind) {
        let PlayerHistory { mentions, log, .. } = &mut self.history;
        if mentions.len() < Self::MAX_MENTIONS
            && !mentions.iter().any(|mention| (mention.winner, mention.kind) == (winner, kind))
        {
            mentions.push(WinMention { line, winner, kind, draws: log.count(MoveKind::Draw) });
        }
    }

    /// Keeps the first parse error, unless this one loses moves and that one lost only a hand.
    pub fn parse_error(&mut self, parse_error: ParseError) {
        let mild = |parse_error: &ParseError| matches!(parse_error, ParseError::Cards(_));
        let known = self.history.facts.parse_error;
        self.history.facts.parse_error = known.into_iter().chain([parse_error]).min_by_key(mild);
    }

    fn note_wording(&mut self, kind: Line, said: &ParsedLine<'_>) {
        let wording = said.meaning.wording.as_ref();
        self.history.facts.wordings.note(wording, kind);
        match (wording, kind) {
            // No check of play needs these lines.
            (Some(wording), Line::Exits | Line::Lost) => self.history.facts.wordings.doubt(wording),
            (Some(wording), Line::Wins | Line::Informed | Line::Won)
                if self.mentions.len() < Self::MAX_MENTIONS =>
            {
                self.mentions.push((wording.clone(), self.history.log.count(MoveKind::Draw)));
            }
            _ => {}
        }
    }

    /// Notes how a line of this kind was worded.
    fn worded(&mut self, kind: Line, said: &ParsedLine<'_>, cards: &[u64], number: Option<u64>) {
        self.note_wording(kind, said);
        // `player 2 wins` is to the letter, but is no notice in player 1's file.
        let misplaced = kind == Line::Informed && !said.meaning.exact.contains(&kind);
        if said.meaning.exact.is_empty() || misplaced {
            self.slip(kind, said.line.number, cards, number);
        } else {
            self.history.facts.exact.extend(&said.meaning.exact);
        }
    }

    fn slip(&mut self, kind: Line, line: u32, cards: &[u64], number: Option<u64>) {
        let first = || Deviation {
            first: Occurrences { line, count: 0 },
            cards: cards.iter().copied().map(Card).collect(),
            number,
        };
        self.history.facts.deviations.entry(kind).or_insert_with(first).first.count += 1;
    }
}
