//! Whether there is a game to judge: the `files` check, and the `format` error for what cannot be
//! read.

use crate::finding::{Check, Finding};
use crate::games::ring::judge::play::Play;
use crate::games::ring::judge::table::{Completeness, Player, Step, Table, same_cards};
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
        let whose: Vec<String> =
            some("player", &self.players).into_iter().chain(some("pile", &piles)).collect();
        let finding = Finding::error(
            Check::Files,
            format!("there is no record of {}", whose.join(", nor of ")),
        );
        Some(match history {
            Some(history) => finding
                .in_file(&history.facts.file)
                .note("this file is empty")
                .help("is every file written, flushed and closed, however the game ends?"),
            None => finding
                .in_file(file)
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

fn unread(facts: &FormatFacts, line: Option<u32>, message: &str, hides_play: bool) -> Unread {
    let finding = Finding::error(Check::Format, message)
        .in_file(&facts.file)
        .labels(line.map(|line| facts.label(line, 0..0, "not understood")));
    // Stored snapshots hold this help, with its name for the handout.
    let finding = finding
        .for_review()
        .help("word each line as the handout does, with each card as its number");
    Unread {
        finding: if hides_play { finding.note("so the play was not judged") } else { finding },
        hides_play,
    }
}

/// Lines that the judge needs and cannot read. No error may rest on a line that was skipped or
/// guessed at, so such a line is reported here whenever `play` has found an error.
pub fn unreadable(table: &Table<'_>, layout: &Layout, play: &Play) -> Option<Unread> {
    let players = || table.players.iter().filter_map(|player| player.history);
    let piles = || table.pile_files.iter().flatten().copied();
    let accuses = |checks: &[Check]| {
        play.findings.iter().any(|finding| {
            finding.is_error() && (checks.is_empty() || checks.contains(&finding.check))
        })
    };

    let garbled = |history: &PlayerHistory, of_player: bool| {
        let (line, message, hides_play) = match history.facts.parse_error? {
            ParseError::Move(line) => {
                (Some(line), "the card in this move is not a number".to_owned(), of_player)
            }
            // A `null` that was drawn goes on to be printed.
            ParseError::Cards(_) if players().any(|it| it.empty_move.is_some()) => return None,
            ParseError::Cards(line) => {
                (Some(line), "the cards on this line are not numbers".to_owned(), false)
            }
            ParseError::LongLine(line) => (
                Some(line),
                format!("this line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20),
                of_player,
            ),
            ParseError::LargeFile => (
                None,
                format!("this file is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30),
                of_player,
            ),
        };
        Some(unread(&history.facts, line, &message, hides_play))
    };
    let lost_moves = |history: &PlayerHistory| {
        let (facts, [draws, discards]) = (
            &history.facts,
            [MoveKind::Draw, MoveKind::Discard].map(|half| history.log.count(half)),
        );
        if !history.tells_of_play() && table.completeness == Completeness::Finished && accuses(&[])
        {
            return Some(unread(
                facts,
                Some(facts.numeric_chatter.or(facts.chatter)?.line),
                "nothing in this file can be read as a player's game",
                true,
            ));
        }
        let unknown = facts
            .numeric_chatter
            .filter(|unknown| draws.min(discards) == 0 && unknown.count >= draws.max(discards));
        // One program words every file alike, so if another's turns can be read, this one's can.
        let any_is_read = table.players.iter().any(Player::has_played);
        let unknown = unknown.filter(|unknown| {
            (draws + discards > 0 || unknown.count > 1) && !any_is_read && accuses(&[])
        });
        let guessed = facts.guess.filter(|_| accuses(&[]));
        let vague = facts
            .deviations
            .get(&Line::Draw)
            .filter(|_| history.log.is_vague() && accuses(&[Check::Turn]));
        let line =
            unknown.map(|unknown| unknown.line).or(guessed).or(vague.map(|slip| slip.first.line))?;
        Some(unread(
            facts,
            Some(line),
            "the moves in this file cannot be read with any certainty",
            true,
        ))
    };
    // Hands that change show that turns were taken, so the lack of moves is no sign of a short game.
    let untold_moves = |player: &Player<'_>| {
        let has_moves = |it: &Player<'_>| it.steps().any(|step| !matches!(step, Step::Shown(..)));
        let hands = player.steps().filter_map(|step| match step {
            Step::Shown(hand, _) => Some((hand.line, Vec::from_iter(hand.cards()))),
            _ => None,
        });
        let hands = Vec::from_iter(hands.take(3));
        let [(_, first), (line, second), rest @ ..] = &hands[..] else { return None };
        let has_played = !same_cards(first, second) || !rest.is_empty();
        if !has_played || !accuses(&[]) || table.players.iter().any(has_moves) {
            return None;
        }
        let facts = &player.history?.facts;
        let mut unread = unread(facts, None, "no line tells of a draw or a discard", true);
        unread.finding = unread.finding.label(facts.label(*line, 0..0, "no move leads to this"));
        Some(unread)
    };
    let lost_claim = |seat: Seat| {
        let (facts, played) = (&table.players[seat.0].history?.facts, &play.played[seat.0]);
        let last_move = table.players[seat.0].turns().last().map_or(0, |turn| turn.draw.line);
        let line = facts.last_chatter.filter(|&line| line > last_move && played.held_win)?;
        Some(unread(
            facts,
            Some(line),
            "no line can be read as a claim, though this player has won",
            true,
        ))
    };
    let lost_pile = |seat: Seat| {
        let facts = &table.pile_files[seat.0]
            .filter(|_| table.listed[seat.0].is_none() && layout.pile_file.is_some())?
            .facts;
        Some(unread(facts, Some(facts.chatter?.line), "this pile's contents cannot be read", false))
    };

    let seats = || table.seats();
    let finished = table.completeness == Completeness::Finished;
    let all = players()
        .filter_map(|history| garbled(history, true))
        .chain(players().filter_map(lost_moves))
        .chain(table.players.iter().filter_map(untold_moves))
        .chain(
            seats()
                .filter(|_| !play.decided && accuses(&[Check::OneWinner]))
                .filter_map(lost_claim),
        )
        .chain(piles().filter_map(|history| garbled(history, false)))
        .chain(seats().filter(|_| finished).filter_map(lost_pile));
    all.min_by_key(|unread| !unread.hides_play)
}
