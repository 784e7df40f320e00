//! Whether there is a game to judge: the `files` check, and the `format` error for what cannot be
//! read.

use crate::finding::{Cause, Check, Finding};
use crate::games::ring::judge::play::Play;
use crate::games::ring::judge::table::{Completeness, Player, Step, Table, is_hand};
use crate::games::ring::rules::Seat;
use crate::games::ring::transcript::{
    FormatFacts, Layout, Line, MAX_FILE_BYTES, MAX_LINE_BYTES, MoveKind, ParseError, PlayerHistory,
};
use crate::util::text;

/// The players and piles of which there is no record.
pub struct Missing {
    pub players: Vec<Seat>,
    pub piles: Vec<Seat>,
}

impl Missing {
    pub fn new(table: &Table<'_>, layout: &Layout, play: &Play) -> Self {
        let seats = || table.seats();
        let blank = |history: Option<&PlayerHistory>| {
            history.is_none_or(|history| history.facts.is_blank())
        };
        let unlisted = |seat: &Seat| {
            // A bare list of no cards is a blank file.
            let empty = table.pile_files[seat.0].is_some_and(|file| file.facts.is_blank())
                && play.emptied.contains(seat);
            layout.lines.contains_key(&Line::Pile) && table.listed[seat.0].is_none() && !empty
        };
        Self {
            players: seats().filter(|seat| blank(table.players[seat.0].history)).collect(),
            piles: seats().filter(unlisted).collect(),
        }
    }

    pub fn finding(&self, table: &Table<'_>, layout: &Layout) -> Option<Finding> {
        let fileless = |seat: &&Seat| {
            layout.pile_file.is_some()
                && table.pile_files[seat.0].is_none_or(|file| file.facts.is_blank())
        };
        let piles: Vec<Seat> = self.piles.iter().filter(fileless).copied().collect();
        let (file, history) = match (self.players.first(), piles.first()) {
            _ if table.completeness != Completeness::Finished => return None,
            (Some(&seat), _) => (layout.player_file(seat), table.players[seat.0].history),
            (_, Some(&seat)) => (layout.pile_file(seat), table.pile_files[seat.0]),
            _ => return None,
        };
        let some = |noun: &str, seats: &[Seat]| match seats.len() {
            0 => None,
            1 => Some(format!("{noun} {}", seats[0])),
            n if n == table.size() => Some(format!("any {noun}")),
            _ => Some(format!("{noun}s {}", text::list(seats))),
        };
        let whose = [some("player", &self.players), some("pile", &piles)].into_iter().flatten();
        let message = format!("there is no record of {}", Vec::from_iter(whose).join(", nor of "));
        let mut finding = Finding::error(Check::Files, message)
            .kind(if self.players.is_empty() { "no pile" } else { "no player" })
            .in_file(history.map_or(&file, |it| &it.facts.file));
        // The players played, and a pile's file was begun.
        finding.follows = (self.players.is_empty() && history.is_some()).then_some(Cause::CutShort);
        Some(match history {
            Some(_) => finding
                .note("this file is empty")
                .help("is every file written, flushed and closed, however the game ends?"),
            None if self.players.is_empty() => finding
                .note("this file is missing")
                .help("write a file for every pile, even an empty one, however the game ends"),
            None => finding
                .note("this file is missing")
                .help("write every file, even for a player who takes no turn"),
        })
    }
}

/// What could not be read, and whether the play can be judged all the same.
pub struct Unread {
    pub finding: Finding,
    pub hides_play: bool,
}

/// Lines that the judge needs and cannot read. No error may rest on a line that was skipped or
/// guessed at, so such a line is reported here whenever `play` has found an error.
pub fn unreadable(table: &Table<'_>, layout: &Layout, play: &Play) -> Option<Unread> {
    let accuses = |check| play.findings.iter().any(|it| it.is_error() && it.check == check);
    let is_finished = table.completeness == Completeness::Finished;
    // One program words every file alike, so if another's turns can be read, this one's can.
    let any_is_read = table.players.iter().any(Player::has_played);
    let doubt = |player: &Player<'_>| {
        let history @ PlayerHistory { facts, log, .. } =
            player.history.filter(|_| play.errors() > 0)?;
        let [draws, discards] = [MoveKind::Draw, MoveKind::Discard].map(|half| log.count(half));
        let lost_moves = facts.numeric_chatter.filter(|it| {
            !any_is_read && it.count >= (draws + discards).max(1) && it.count + draws + discards > 1
        });
        let unsure = lost_moves
            .map(|it| it.line)
            .or(facts.guess)
            .or(facts.vague_move.map(|it| it.1).filter(|_| accuses(Check::Turn)));
        let last_move = player.turns().last().map_or(0, |turn| turn.draw.line);
        let has_won =
            !play.decided && accuses(Check::OneWinner) && play.played[player.seat.0].held_win;
        let doubts = [
            (
                facts
                    .numeric_chatter
                    .or(facts.chatter)
                    .map(|it| it.line)
                    .filter(|_| is_finished && !history.tells_of_play()),
                "nothing in this file can be read as a player's game",
            ),
            (unsure, "the moves in this file cannot be read with any certainty"),
            (changed_hand(table, player), "no line tells of a draw or a discard"),
            (
                facts.chatter.map(|it| it.last).filter(|&line| has_won && line > last_move),
                "no line can be read as a claim, though this player has won",
            ),
        ];
        doubts
            .into_iter()
            .find_map(|(line, message)| Some(unread(facts, Some(line?), message, true)))
    };
    let lost_pile = |seat: Seat| {
        let is_lost = is_finished && table.listed[seat.0].is_none() && layout.pile_file.is_some();
        let facts = &table.pile_files[seat.0].filter(|_| is_lost)?.facts;
        Some(unread(facts, Some(facts.chatter?.line), "this pile's contents cannot be read", false))
    };
    let all = (table.players.iter().filter_map(|it| garbled(table, &it.history?.facts, true)))
        .chain(table.players.iter().filter_map(doubt))
        .chain(table.pile_files.iter().flatten().filter_map(|it| garbled(table, &it.facts, false)))
        .chain(table.seats().filter_map(lost_pile));
    all.min_by_key(|unread| !unread.hides_play)
}

fn unread(facts: &FormatFacts, line: Option<u32>, message: &str, hides_play: bool) -> Unread {
    // Stored snapshots hold this help, with its name for the handout.
    let mut finding = Finding::error(Check::Format, message)
        .in_file(&facts.file)
        .labels(line.map(|line| facts.label(line, 0..0, "not understood")))
        .for_review()
        .help("word each line as the handout does, with each card as its number");
    finding.notes.extend(hides_play.then(|| "so the play was not judged".to_owned()));
    Unread { finding, hides_play }
}

fn garbled(table: &Table<'_>, facts: &FormatFacts, of_player: bool) -> Option<Unread> {
    let (mib, gib) = (MAX_LINE_BYTES >> 20, MAX_FILE_BYTES >> 30);
    let (line, message) = match facts.parse_error? {
        // A `null` that was drawn goes on to be printed.
        ParseError::Cards(_) if table.players.iter().any(|it| it.empty_move().is_some()) => {
            return None;
        }
        ParseError::Cards(line) => {
            return Some(unread(
                facts,
                Some(line),
                "the cards on this line are not numbers",
                false,
            ));
        }
        ParseError::Move(line) => (Some(line), "the card in this move is not a number".to_owned()),
        ParseError::LongLine(line) => {
            (Some(line), format!("this line is longer than the limit of {mib} MiB"))
        }
        ParseError::LargeFile => (None, format!("this file is larger than the limit of {gib} GiB")),
    };
    Some(unread(facts, line, &message, of_player))
}

/// The line of a hand that shows that turns were taken, in a game of which no move is told.
fn changed_hand(table: &Table<'_>, player: &Player<'_>) -> Option<u32> {
    let mut hands = player.hands().map(|hand| (hand.line, Vec::from_iter(hand.cards())));
    let (_, first) = hands.next()?;
    let (line, _) = hands.find(|(_, it)| !is_hand(&mut first.clone(), it.iter().copied(), None))?;
    let has_moves = |it: &Player<'_>| it.steps().any(|step| !matches!(step, Step::Hand(..)));
    (!table.players.iter().any(has_moves)).then_some(line)
}
