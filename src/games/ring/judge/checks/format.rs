//! The `format` check: lines and file names that can be read, but differ from the handout. Each
//! kind of difference is reported once for the whole game.

use crate::finding::{Cause, Check, Finding, Severity};
use crate::games::ring::judge::play::Play;
use crate::games::ring::judge::policy::{Leniency, Policy, READING};
use crate::games::ring::judge::table::{Completeness, Player, Table};
use crate::games::ring::rules::Seat;
use crate::games::ring::transcript::{
    FormatFacts, Layout, Line, MoveKind, PlayerHistory, Values, base_name,
};
use crate::util::text::count;

pub struct Format<'a> {
    pub table: &'a Table<'a>,
    pub layout: &'a Layout,
    pub policy: &'a Policy,
    pub play: &'a Play,
}

fn describe(line: Line) -> &'static str {
    match line {
        Line::InitialHand => "the initial hand",
        Line::Draw => "a draw",
        Line::Discard => "a discard",
        Line::Hand => "the hand after a turn",
        Line::Wins => "the claim of the win",
        Line::Informed => "the notice of the win",
        Line::Exits => "the exit",
        Line::Won | Line::Lost => "whether the player won",
        Line::WinnerHand | Line::LoserHand => "the final hand",
        Line::Pile => "a pile's contents",
    }
}

fn also(mut finding: Finding, more: usize, noun: &str) -> Finding {
    finding.notes.extend((more > 0).then(|| format!("the same goes for {}", count(more, noun))));
    finding
}

impl<'a> Format<'a> {
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for &line in self.layout.lines.keys() {
            let found = self.reworded(line).or_else(|| self.missing(line));
            findings
                .extend(found.filter(|new| findings.iter().all(|old| old.message != new.message)));
        }
        let others = [self.chatter(), self.file_name(), self.shared_file(), self.appended()];
        findings.extend(others.into_iter().flatten());
        findings.extend(self.readings());
        findings
    }

    fn slip(&self, case: Leniency, message: impl Into<String>) -> Finding {
        Finding::new(Check::Format, self.policy.severity(case), message)
    }

    fn severity(&self, line: Line) -> Severity {
        if self.layout.required.contains(&line) {
            Severity::Error
        } else {
            self.policy.severity(Leniency::Wording)
        }
    }

    fn histories(&self) -> impl Iterator<Item = (Seat, &'a PlayerHistory)> + Clone + use<'a> {
        let players =
            self.table.players.iter().filter_map(|player| Some((player.seat, player.history?)));
        let piles = self.table.seats().zip(&self.table.pile_files);
        players.chain(piles.filter_map(|(seat, history)| Some((seat, (*history)?))))
    }

    /// The key under which this seat's file records a reworded `line`. The files are read before
    /// the winner is known, so every final hand is recorded as a loser's.
    fn slip_key(&self, seat: Seat, line: Line) -> Option<Line> {
        match (line, self.play.claimed[seat.0]) {
            (Line::WinnerHand, true) | (Line::LoserHand, false) => Some(Line::LoserHand),
            (Line::WinnerHand | Line::LoserHand, _) => None,
            _ => Some(line),
        }
    }

    fn values(&self, seat: Seat, line: Line) -> Values<'a> {
        let pile = if line == Line::Discard { seat.next(self.table.size()) } else { seat };
        let winner = self.play.winner.unwrap_or(seat.next(self.table.size())).number() as u64;
        Values { pile: pile.number() as u64, winner, ..Values::of(seat) }
    }

    fn reworded(&self, line: Line) -> Option<Finding> {
        let mut deviations = self.histories().filter_map(|(seat, history)| {
            let slip = history.facts.deviations.get(&self.slip_key(seat, line)?)?;
            // With the required line there to the letter, another that says the same does no harm.
            let redundant =
                self.layout.required.contains(&line) && history.facts.exact.contains(&line);
            (!redundant).then_some((seat, &history.facts, slip))
        });
        let (seat, facts, slip) = deviations.next()?;
        let more = slip.count - 1 + deviations.map(|(_, _, slip)| slip.count).sum::<usize>();
        let listed = self.table.listed[seat.0]
            .filter(|_| line == Line::Pile)
            .map(|listed| &listed.listing.cards);
        let values = self.values(seat, line);
        // A notice keeps the winner that it names, counted from 1 like the rest of the line.
        let notice = self.table.players[seat.0].mentions().find(|it| it.line == slip.line);
        let named = notice.and_then(|it| self.table.seat(it.winner?.0));
        let winner = named.map_or(values.winner, |it| it.number() as u64);
        let expected = self
            .layout
            .line(line, Values { cards: listed.unwrap_or(&slip.cards), winner, ..values })?;
        // Stored snapshots hold this message, with its name for the handout.
        let message = format!("the line for {} is not worded as in the handout", describe(line));
        let finding = Finding::new(Check::Format, self.severity(line), message);
        Some(also(
            finding.label(facts.label(slip.line, 0..0, "")).expected(expected),
            more,
            "more line",
        ))
    }

    /// Whether this player's file should have such a line and has none.
    fn lacks(&self, player: &Player<'_>, facts: &FormatFacts, line: Line) -> bool {
        let (won, played) = (self.play.claimed[player.seat.0], &self.play.played[player.seat.0]);
        let closes = self.table.completeness == Completeness::Finished && self.play.decided;
        let is_legible = facts.parse_error.is_none();
        let (is_due, twin) = match line {
            Line::InitialHand => (player.complete, line),
            Line::Draw | Line::Discard => (false, line),
            Line::Hand => (played.turns > usize::from(!player.complete) && is_legible, line),
            Line::Wins => (closes && won, line),
            Line::Informed => (closes && !won, line),
            Line::Exits => (closes, line),
            Line::Won => (closes && won, Line::Lost),
            Line::Lost => (closes && !won, Line::Won),
            Line::WinnerHand => (closes && won && is_legible, Line::LoserHand),
            Line::LoserHand => (closes && !won && is_legible, Line::WinnerHand),
            Line::Pile => (closes && self.layout.pile_file.is_none() && is_legible, line),
        };
        is_due && !facts.has(line) && !facts.has(twin)
    }

    fn missing(&self, line: Line) -> Option<Finding> {
        let mut lacking = self.table.players.iter().filter_map(|player| {
            let facts = &player.history.filter(|history| !history.facts.is_blank())?.facts;
            self.lacks(player, facts, line).then_some((player, facts))
        });
        let (player, facts) = lacking.next()?;
        let (seat, played) = (player.seat, &self.play.played[player.seat.0]);
        let cards = match line {
            Line::InitialHand => self.play.setup.hands[seat.0].as_deref(),
            Line::Pile => None,
            _ => played.hand.as_deref(),
        };
        let example = self
            .layout
            .line(line, Values { cards: cards.unwrap_or_default(), ..self.values(seat, line) })?;
        let (at, note) = match (line, player.turns().next()) {
            (Line::InitialHand, Some(turn)) => {
                (turn.draw.line.min(turn.discard.line), "it belongs before this line")
            }
            (Line::Hand, Some(turn)) => {
                (turn.draw.line.max(turn.discard.line), "it belongs after this line")
            }
            _ => (facts.last_line, "the file ends here"),
        };
        let message = format!("there is no line for {}", describe(line));
        let finding = Finding::new(Check::Format, self.severity(line), message)
            .label(facts.label(at, 0..0, note))
            .help(format!("write a line like `{example}`"));
        Some(also(finding, lacking.count(), "more player"))
    }

    fn chatter(&self) -> Option<Finding> {
        let mut all = self
            .histories()
            .filter_map(|(_, history)| Some((&history.facts, history.facts.chatter?)));
        let (facts, first) = all.next()?;
        let lines = first.count + all.map(|(_, seen)| seen.count).sum::<usize>();
        let extra =
            if lines == 1 { "this line".to_owned() } else { format!("{lines} of the lines") };
        let finding = self.slip(Leniency::Wording, format!("the handout does not ask for {extra}"));
        Some(finding.label(facts.label(first.line, 0..0, "this line was ignored")))
    }

    fn file_name(&self) -> Option<Finding> {
        let Self { table, layout, .. } = *self;
        let players = table.players.iter().map(|it| (it.history, layout.player_file(it.seat)));
        let piles = table.seats().map(|seat| (table.pile_files[seat.0], layout.pile_file(seat)));
        let names =
            players.chain(piles).filter(|_| layout.exact_names && table.first_files == [1, 1]);
        let mut names = names.filter_map(|(history, right)| Some((&history?.facts.file, right)));
        let (file, right) = names.find(|(file, right)| base_name(file) != right)?;
        let message = format!("this file should be called `{right}`");
        Some(self.slip(Leniency::FileName, message).in_file(file))
    }

    fn shared_file(&self) -> Option<Finding> {
        let [first, second, ..] = &self.table.players[..] else {
            return None;
        };
        let file = &first.history?.facts.file;
        let finding =
            self.slip(Leniency::FileName, "the players write to one place, not to a file each");
        (*file == second.history?.facts.file).then(|| finding.in_file(file))
    }

    fn appended(&self) -> Option<Finding> {
        let (facts, line) = self
            .histories()
            .find_map(|(_, history)| Some((&history.facts, history.facts.restart?)))?;
        let finding = self
            .slip(Leniency::Wording, "this file holds more than one game")
            .label(facts.label(line, 0..0, "only the last is judged"));
        Some(finding.help("empty each file when a game starts, and do not append to it"))
    }

    /// The other readings of the handout that show in the lines themselves.
    fn readings(&self) -> Vec<Finding> {
        let table = self.table;
        let reading = |check: Check, case: Leniency, message: &str| {
            Finding::new(check, self.policy.severity(case), message).note(READING)
        };
        let first_turn =
            table.players.iter().find_map(|player| Some((player, player.turns().next()?)));
        let mut findings = Vec::new();
        let players_from_zero = table.first_player == 0 || table.first_files[0] == 0;
        if players_from_zero || table.first_files[1] == 0 || self.play.piles_from_zero {
            let noun = if players_from_zero { "players" } else { "piles" };
            let message = format!("the {noun} are numbered from 0");
            let label = first_turn
                .map(|(it, turn)| it.label_line(turn.draw.line, "the handout counts from 1"));
            findings
                .push(reading(Check::Format, Leniency::NumberedFromZero, &message).labels(label));
        }
        if let Some((player, turn)) = first_turn.filter(|it| it.0.lead == MoveKind::Discard) {
            let message = "each discard is logged before its draw";
            let finding = reading(Check::Turn, Leniency::DiscardFirst, message)
                .label(player.label_line(turn.discard.line, "this comes first"));
            findings.push(finding.label(player.label_line(turn.draw.line, "and this second")));
        }
        let late = table
            .players
            .iter()
            .find_map(|player| Some((player, player.history?.late_move?, player.history?.exit?)));
        if let Some((player, line, exit)) = late {
            let message = "a last turn is logged after the closing lines";
            let help = "does another thread write these closing lines? \
                        Let each player write its own, once it has stopped.";
            let finding = reading(Check::Turn, Leniency::TurnAfterExit, message)
                .label(player.label_line(line, "this move"))
                .label(player.label_line(exit, "follows this exit"))
                .following(Cause::Unjoined)
                .help(help);
            findings.push(finding);
        }
        findings
    }
}
