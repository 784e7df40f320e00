//! Every check of play, under one reading, with each consequence folded into its cause.

use super::checks::deal;
use super::checks::final_pile::{self, LastState};
use super::checks::hands::{self, Misplay, Played};
use super::checks::ring;
use super::checks::winner::Claims;
use super::piles::{Flow, Pile};
use super::policy::{Leniency, Policy};
use super::setup::{Setup, initial_hand, search};
use super::table::{Completeness, Start, Table};
use crate::finding::{Check, Finding};
use crate::games::ring::rules::Seat;
use crate::util::text;

/// What the play shows.
pub struct Play {
    pub findings: Vec<Finding>,
    pub setup: Setup,
    pub played: Vec<Played>,
    pub winner: Option<Seat>,
    /// Whether each player is, or says that it is, a winner.
    pub claimed: Vec<bool>,
    /// Whether any line says who won.
    pub decided: bool,
    /// Whether lines number the piles from 0.
    pub piles_from_zero: bool,
    /// The piles that the moves leave empty, or that cannot be followed to the end.
    pub emptied: Vec<Seat>,
}

impl Play {
    pub fn judge(table: &Table<'_>, start: Start<'_>, policy: &Policy) -> Self {
        let deck = start.deck();
        let (setup, flows) = search::find(table, start);
        let follow = |seat: Seat| {
            hands::follow(table, policy, &table.players[seat.0], setup.hands[seat.0].as_deref())
        };
        let played: Vec<Played> = table.seats().map(follow).collect();
        let piles = setup.all_piles(table).collect();
        let accounts = Accounts { table, piles, flows: &flows, played: &played };
        let claims = Claims::new(table, &played);
        let (decided, ends) = (claims.any(), accounts.ends());
        let order = final_pile::order(&ends);

        let mut faults = Vec::new();
        let at_once = |owner: u64, finding| (owner, Misplay { turn: 0, finding });
        for player in &table.players {
            let name = table.name(player.seat);
            faults.extend(accounts.faults_of(player.seat).map(|fault| (name, fault)));
            let impossible = deck.is_none().then(|| initial_hand::impossible(table, player));
            faults.extend(impossible.flatten().map(|it| at_once(name, it)));
        }
        let false_wins = claims.false_wins().filter(|&(seat, _)| accounts.knows_hand(seat));
        faults.extend(false_wins.map(|(seat, it)| at_once(table.name(seat), it)));
        for end in ends.iter().filter(|end| !end.is_right(order)) {
            faults.push(
                match end.pile.stacked_draw().filter(|_| end.moves_since(order).is_none()) {
                    Some(finding) => at_once(end.pile.users()[0], finding),
                    None => at_once(end.pile.name(), end.finding(order)),
                },
            );
        }

        let (ring, piles_from_zero) = ring::judge(table, setup.wiring);
        let mut findings =
            deck.map(|deck| deal::judge(table, deck, policy, &setup)).unwrap_or_default();
        findings.extend(ring);
        findings.extend(order.and_then(|order| final_pile::reading(&ends, order, policy)));
        findings.extend(first_of_each_kind(faults));
        if played.iter().all(|played| played.paired) {
            findings.extend(claims.news_before_the_win(setup.wiring));
        }
        // A handout may say only that an unwanted card must go eventually. So hoarding is proved
        // only by a game that has no end.
        if table.completeness == Completeness::CutOff
            || table.completeness == Completeness::Finished && decided
        {
            let hoards = findings.iter_mut().filter(|finding| finding.check == Check::Hoarding);
            hoards.for_each(|finding| finding.severity = policy.severity(Leniency::SlowDiscard));
        }
        let prevents_a_win = |finding: &Finding| {
            finding.is_error() && matches!(finding.check, Check::Hoarding | Check::MissedWin)
        };
        if decided || !findings.iter().any(prevents_a_win) {
            findings.extend(claims.one_winner(policy));
        }

        let (winner, emptied) = (claims.winner(), accounts.emptied());
        let claimed = table.seats().map(|seat| claims.claimed(seat)).collect();
        Self { findings, setup, played, winner, claimed, decided, piles_from_zero, emptied }
    }

    pub fn errors(&self) -> usize {
        self.findings.iter().filter(|finding| finding.is_error()).count()
    }
}

/// What each player's hand and the pile that it draws from show, by seat.
///
/// One wrong line looks like two faults: a misprinted draw also breaks its player's hand, and a
/// misprinted discard also breaks the next player's draws. Each is reported where it comes first.
struct Accounts<'a> {
    table: &'a Table<'a>,
    piles: Vec<Pile<'a>>,
    flows: &'a [Flow],
    played: &'a [Played],
}

impl<'a> Accounts<'a> {
    /// The turn of this player's first wrong draw.
    fn misdraw(&self, seat: Seat) -> Option<usize> {
        if let Flow::WrongCard { turn, .. } = self.flows[seat.0] { Some(turn) } else { None }
    }

    /// Whether its hand rests on no wrong draw, or else is borne out by the hands that it prints.
    fn knows_hand(&self, seat: Seat) -> bool {
        let played = &self.played[seat.0];
        self.misdraw(seat).is_none() || played.last_shown.is_some() && played.hand.is_some()
    }

    /// The turn in which this pile's feeder may have logged one card and discarded another.
    fn misreported(&self, pile: &Pile<'_>) -> Option<usize> {
        self.played[pile.feeder.seat.0].fault(Check::Hand).map(|fault| fault.turn)
    }

    fn faults_of(&self, seat: Seat) -> impl Iterator<Item = Misplay> {
        let stands = move |fault: &&Misplay| {
            fault.finding.check == Check::Turn
                || self.knows_hand(seat)
                || Some(fault.turn) < self.misdraw(seat)
        };
        self.played[seat.0].faults.iter().filter(stands).cloned().chain(self.draw_fault(seat))
    }

    fn draw_fault(&self, seat: Seat) -> Option<Misplay> {
        let pile = &self.piles[seat.0];
        match &self.flows[seat.0] {
            Flow::InOrder(_) => None,
            Flow::WrongCard { top, .. }
                if top.discard.is_some_and(|(turn, _)| self.misreported(pile) == Some(turn)) =>
            {
                None
            }
            Flow::WrongCard { turn, draw, top } => {
                Some(Misplay { turn: *turn, finding: pile.wrong_card(draw, *top) })
            }
            Flow::Overdrawn { turn, draw } => {
                Some(Misplay { turn: *turn, finding: pile.overdrawn(*turn, draw) })
            }
        }
    }

    /// The piles whose listings can be judged, without those that another fault accounts for.
    fn ends(&self) -> Vec<LastState<'a>> {
        let all = || self.piles.iter().zip(self.flows);
        let any_misdrawn =
            all().any(|(pile, flow)| flow.is_misdrawn() || pile.stacked_draw().is_some());
        let short: Vec<Seat> = all()
            .filter(|(_, flow)| matches!(flow, Flow::Overdrawn { .. }))
            .map(|(pile, _)| pile.feeder.seat)
            .collect();
        let is_accounted_for = |LastState { pile, remainder, listed }: &LastState<'_>| {
            let undrawn =
                |turn: usize| turn + pile.dealt.len() >= self.played[pile.drawer.seat.0].turns;
            let is_misreported = self.misreported(pile).is_some_and(undrawn);
            // A file that stops short hides draws as well as discards.
            short.contains(&pile.drawer.seat)
                || is_misreported && remainder.differs_by_one(listed.cards())
                // Drawing from the wrong place also jumbles a pile whose draws were right by luck.
                || any_misdrawn && remainder.has_cards(listed.cards())
        };
        let end = |(&pile, flow): (&Pile<'a>, &'a Flow)| match flow {
            Flow::InOrder(Some(remainder)) => {
                Some(LastState { pile, remainder, listed: pile.listed? })
            }
            _ => None,
        };
        all().filter_map(end).filter(|end| !is_accounted_for(end)).collect()
    }

    fn emptied(&self) -> Vec<Seat> {
        let is_empty = |seat: &Seat| match &self.flows[seat.0] {
            Flow::InOrder(Some(remainder)) => remainder.cards.is_empty(),
            _ => true,
        };
        self.table.seats().filter(is_empty).map(|seat| self.piles[seat.0].seat).collect()
    }
}

/// One finding for each check: the gravest and earliest, with a note of where else it fails. Each
/// fault comes with the number of the player or pile that has it.
fn first_of_each_kind(mut faults: Vec<(u64, Misplay)>) -> Vec<Finding> {
    faults.sort_by_key(|(owner, it)| (it.finding.check, !it.finding.is_error(), it.turn, *owner));
    let complaint = |kind: &[(u64, Misplay)]| {
        let finding = kind[0].1.finding.clone();
        let noun = if finding.check == Check::FinalPile { "pile" } else { "player" };
        let mut others: Vec<u64> = kind[1..].iter().map(|&(owner, _)| owner).collect();
        others.sort_unstable();
        match others[..] {
            [] => finding,
            [other] => finding.note(format!("{noun} {other} fails this check too")),
            _ => finding.note(format!("{noun}s {} fail this check too", text::list(others))),
        }
    };
    faults.chunk_by(|(_, a), (_, b)| a.finding.check == b.finding.check).map(complaint).collect()
}
