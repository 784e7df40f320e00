//! Who won: the `false-win` and `one-winner` checks, and what `causality` asks of a win.

use super::hands::{COUNTS_TOO_SOON, Played};
use crate::finding::{Check, Finding, Label};
use crate::games::ring::judge::policy::{Leniency, Policy};
use crate::games::ring::judge::setup::convention::Wiring;
use crate::games::ring::judge::table::{Completeness, Player, Table, shown};
use crate::games::ring::rules::Seat;
use crate::games::ring::transcript::{Line, MentionKind, WinMention};
use crate::util::text;

/// Who says what about the win.
pub struct Claims<'a> {
    table: &'a Table<'a>,
    played: &'a [Played],
    /// Each player who claims the win, at its first such line.
    claims: Vec<(&'a Player<'a>, &'a WinMention)>,
    /// Each line that names someone else as the winner.
    notices: Vec<(&'a Player<'a>, &'a WinMention, i128)>,
}

impl<'a> Claims<'a> {
    pub fn new(table: &'a Table<'a>, played: &'a [Played]) -> Self {
        let mut all = Self { table, played, claims: Vec::new(), notices: Vec::new() };
        for player in &table.players {
            let own = player.history.and_then(|history| history.calls_itself);
            let own = i128::from(own.unwrap_or(table.name(player.seat)));
            let told = player.mentions().filter_map(|it| it.winner).any(|it| it.0 != own);
            // Only a plain statement can be a false claim. Anything less is a claim if it is true.
            let is_claim = |mention: &&WinMention| match (mention.kind, mention.winner) {
                (_, Some((number, _))) if number != own => false,
                (MentionKind::Statement, _) => true,
                (MentionKind::Notice, None) => false,
                (MentionKind::Notice | MentionKind::Unclear, _) => {
                    !told && all.deserves(player.seat)
                }
            };
            let (claims, others): (Vec<&WinMention>, _) = player.mentions().partition(is_claim);
            all.claims.extend(claims.first().map(|&it| (player, it)));
            all.notices
                .extend(others.into_iter().filter_map(|it| Some((player, it, it.winner?.0))));
        }
        all
    }

    /// Whether this player can have held a winning hand. If we cannot tell, we assume so.
    fn deserves(&self, seat: Seat) -> bool {
        let played = &self.played[seat.0];
        let printed = played.last_shown.as_ref().map(|(_, cards)| self.table.rules.wins(cards));
        played.held_win || played.hand.is_none() && printed != Some(false)
    }

    pub fn any(&self) -> bool {
        !self.claims.is_empty() || !self.notices.is_empty()
    }

    fn true_claims(&self) -> impl Iterator<Item = &(&'a Player<'a>, &'a WinMention)> {
        self.claims.iter().filter(|(player, _)| self.deserves(player.seat))
    }

    /// The player whom the others name, who holds a winning hand and only fails to say so.
    pub fn silent_winner(&self) -> Option<Seat> {
        let named = self.table.seat(self.notices.first()?.2)?;
        let agreed = self.notices.iter().all(|notice| self.table.seat(notice.2) == Some(named));
        let denies =
            self.table.players[named.0].history.is_some_and(|history| history.lost.is_some());
        (self.claims.is_empty() && agreed && !denies && self.deserves(named)).then_some(named)
    }

    pub fn claimed(&self, seat: Seat) -> bool {
        self.claims.iter().any(|(player, _)| player.seat == seat)
            || self.silent_winner() == Some(seat)
    }

    pub fn winner(&self) -> Option<Seat> {
        let mut claims = self.true_claims();
        match (claims.next(), claims.next()) {
            (Some((player, _)), None) => Some(player.seat),
            _ => self.silent_winner(),
        }
    }

    fn hand_label(&self, seat: Seat, note: &str) -> Option<Label> {
        let (label, _) = self.played[seat.0].last_shown.as_ref()?;
        Some(Label { note: note.to_owned(), ..label.clone() })
    }

    pub fn false_wins(&self) -> impl Iterator<Item = (Seat, Finding)> {
        let false_claims = self.claims.iter().filter(|(player, _)| !self.deserves(player.seat));
        false_claims.filter_map(|(player, mention)| {
            let (played, name) = (&self.played[player.seat.0], self.table.name(player.seat));
            let message =
                format!("player {name} claims the win with {}", shown(played.hand.as_ref()?));
            let help = if played.won_before_discard {
                COUNTS_TOO_SOON
            } else {
                "does the test compare every card, after the discard? \
                 Does a loser who is told to stop take the winner's path?"
            };
            let finding = Finding::error(Check::FalseWin, message)
                .label(player.label_line(mention.line, "the claim"))
                .labels(self.hand_label(player.seat, "these are not all alike"))
                .help(help);
            Some((player.seat, finding))
        })
    }

    pub fn one_winner(&self, policy: &Policy) -> Option<Finding> {
        self.disagreement(policy).or_else(|| self.tie(policy)).or_else(|| self.nobody())
    }

    fn tie(&self, policy: &Policy) -> Option<Finding> {
        self.true_claims().nth(1)?;
        let names = text::list(self.true_claims().map(|(player, _)| self.table.name(player.seat)));
        let claim = |(player, mention): &(&Player<'_>, &WinMention)| {
            player.label_line(mention.line, "claims the win")
        };
        let message = format!("players {names} each win");
        let help = "is the winner tested and set in two steps? \
                    Do both under one lock, and let only the first claim stand.";
        let finding = Finding::new(Check::OneWinner, policy.severity(Leniency::Tie), message);
        Some(finding.labels(self.true_claims().take(3).map(claim)).help(help))
    }

    fn disagreement(&self, policy: &Policy) -> Option<Finding> {
        let (winner, claim) = self.true_claims().next().or(self.claims.first())?;
        let name = self.table.name(winner.seat);
        let claimed = winner.label_line(claim.line, format!("player {name} claims the win"));
        let denial = self.true_claims().find_map(|(player, mention)| {
            Some((player, mention, player.history?.lost.filter(|&lost| lost > mention.line)?))
        });
        if let Some((player, mention, lost)) = denial {
            let name = self.table.name(player.seat);
            let message = format!("player {name} says both that it won and that it lost");
            return Some(
                Finding::error(Check::OneWinner, message)
                    .label(player.label_line(lost, "it lost"))
                    .label(player.label_line(mention.line, "it won"))
                    .help("does the winner go on to the lines that are meant for the losers?"),
            );
        }
        // A loser that seems to name itself, in words of its own, has more likely been misread.
        let is_wrong = |&&(player, _, number): &&(&Player<'_>, &WinMention, i128)| {
            let is_exact =
                player.history.is_some_and(|it| it.facts.exact.contains(&Line::Informed));
            self.table
                .seat(number)
                .is_none_or(|it| !self.claimed(it) && (is_exact || it != player.seat))
        };
        // To hear of a rival who also held a winning hand is what comes of a tie.
        let is_a_rival = |number: i128| {
            let has_won = |it: Seat| self.played[it.0].held_win;
            has_won(winner.seat) && self.table.seat(number).is_some_and(has_won)
        };
        let wrong = self.notices.iter().filter(is_wrong);
        let (player, mention, named) = wrong.min_by_key(|it| is_a_rival(it.2))?;
        let slot = mention.winner.map_or(0, |(_, slot)| slot);
        let message = format!(
            "player {} is told that player {named} won, but player {name} did",
            self.table.name(player.seat)
        );
        let finding = Finding::error(Check::OneWinner, message)
            .label(player.label(mention.line, slot..slot + 1, format!("expected {name}")))
            .label(claimed)
            .help("can the winner's number be read before it is set, or be set twice?");
        Some(match is_a_rival(*named) {
            true => Finding { severity: policy.severity(Leniency::Tie), ..finding }
                .note(format!("players {named} and {name} each held a winning hand")),
            false => finding,
        })
    }

    fn nobody(&self) -> Option<Finding> {
        let all_there = self.table.players.iter().all(|player| player.complete);
        let is_over = all_there && self.table.completeness == Completeness::Finished;
        if !is_over || !self.claims.is_empty() || self.silent_winner().is_some() {
            return None;
        }
        let holder = self.table.players.iter().find(|it| self.played[it.seat.0].held_win);
        let end = |it: &Player<'_>| {
            Some(it.label_line(it.history?.facts.last_line, "the file ends here"))
        };
        let (label, help) = match (self.notices.first(), holder) {
            (Some((player, mention, named)), _) => (
                Some(
                    player.label_line(mention.line, format!("player {named} makes no such claim")),
                ),
                "can the winner's number be read before it is set?",
            ),
            (None, Some(it)) => (
                self.hand_label(it.seat, "this hand wins, but no claim follows")
                    .or_else(|| end(it)),
                "the winner says so in its own file",
            ),
            (None, None) => (
                end(&self.table.players[0]),
                "can a player, or the program, stop before anyone has won?",
            ),
        };
        Some(Finding::error(Check::OneWinner, "nobody wins").labels(label).help(help))
    }

    /// A player who hears of the win before making a turn that the win depends on.
    ///
    /// A player's `k`th draw needs its feeder's turn `k - pile_size`, which needs the next
    /// feeder's turn `k - 2 * pile_size`, and so on round the ring. Since that only ever falls,
    /// paired turns can always be put in some order, and only news of the win can contradict it.
    pub fn news_before_the_win(&self, wiring: Wiring) -> Option<Finding> {
        let [(winner, claim)] = self.claims[..] else {
            return None;
        };
        (1..self.table.size()).find_map(|distance| {
            let needed = claim.draws.checked_sub(distance * self.table.rules.pile_size)?;
            let seat = self.table.step(winner.seat, distance as isize * wiring.feeder());
            let mut early = self.notices.iter().filter(|it| it.1.draws < needed);
            let (player, notice, _) = early.find(|it| it.0.seat == seat)?;
            // A turn may be made just before the news, and logged just after it.
            let turn = player.turns().nth(needed - 1).filter(|_| notice.draws + 1 < needed)?;
            let (name, won) = (self.table.name(seat), self.table.name(winner.seat));
            let message =
                format!("player {name} hears that player {won} has won before that can be so");
            let [heard, takes] = [notice.draws, claim.draws].map(|it| text::count(it, "turn"));
            let later = format!("its turn {needed} comes later, and player {won} needs it");
            let finding = Finding::error(Check::Causality, message)
                .label(player.label_line(notice.line, format!("it hears after {heard}")))
                .label(player.label_line(turn.discard.line, later))
                .label(winner.label_line(claim.line, format!("the win takes {takes}")))
                .help("is each line written when it happens, by its own player's thread?");
            Some(finding)
        })
    }
}
