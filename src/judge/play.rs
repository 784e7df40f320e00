//! Every check of play, under one reading, with each consequence folded into its cause.

use super::hands::{self, Fault, Played};
use super::piles::{Flow, ORDERS};
use super::setup::{self, Setup};
use super::table::{Table, same_cards, shown};
use super::winner::Claims;
use super::{Case, Course, Policy, ring};
use crate::finding::{Check, Finding};
use crate::rules::{Deck, Seat};
use crate::text;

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
    /// The piles that the moves leave empty.
    pub emptied: Vec<Seat>,
}

impl Play {
    pub fn errors(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.is_error())
            .count()
    }
}

/// A fault, and the number of the player or pile that has it.
struct Owned {
    owner: u64,
    fault: Fault,
}

pub fn judge(table: &Table<'_>, deck: &Deck, policy: &Policy) -> Play {
    let (setup, flows) = setup::find(table, deck);
    let played: Vec<Played> = table
        .players
        .iter()
        .zip(&setup.hands)
        .map(|(player, hand)| hands::follow(table, policy, player, hand.as_deref()))
        .collect();
    let (ring, piles_from_zero) = ring::judge(table, setup.wiring);
    let claims = Claims::new(table, &played);

    let mut faults = Vec::new();
    let mut spoilt = Vec::new();
    for (seat, flow) in Seat::all(table.size()).zip(&flows) {
        // A wrong draw may be only a wrong line, and then the hand cannot be followed from there.
        let sound = if let Flow::WrongCard { turn, .. } = flow {
            *turn
        } else {
            usize::MAX
        };
        let own = played[seat.0].faults.iter().filter(|fault| {
            fault.turn < sound
                || fault.finding.check == Check::Turn
                || is_confirmed(fault, &played[seat.0])
        });
        faults.extend(own.map(|fault| Owned {
            owner: table.name(seat),
            fault: fault.clone(),
        }));
        faults.extend(draws(table, &setup, &played, seat, flow));
        spoilt.push(sound < usize::MAX && played[seat.0].last_shown.is_none());
    }
    let false_wins = claims.false_wins().filter(|(seat, _)| !spoilt[seat.0]);
    faults.extend(false_wins.map(|(seat, finding)| Owned {
        owner: table.name(seat),
        fault: Fault { turn: 0, finding },
    }));

    let mut findings = setup::judge(table, deck, policy, &setup);
    findings.extend(ring);
    findings.extend(final_piles(
        table,
        policy,
        &setup,
        &played,
        &flows,
        &mut faults,
    ));
    findings.extend(first_of_each_kind(faults));
    findings.extend(
        claims
            .news_before_the_win(setup.wiring)
            .filter(|_| played.iter().all(|played| played.paired)),
    );

    let decided = claims.any();
    let endless = table.course == Course::Endless || table.course == Course::Finished && !decided;
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.check == Check::Hoarding && !endless)
    {
        finding.severity = policy.severity(Case::SlowDiscard);
    }
    let stalls = |finding: &Finding| {
        finding.is_error() && matches!(finding.check, Check::Hoarding | Check::MissedWin)
    };
    if decided || !findings.iter().any(stalls) {
        findings.extend(claims.one_winner(policy));
    }

    let emptied = Seat::all(table.size()).zip(&flows).filter(
        |(_, flow)| matches!(flow, Flow::InOrder(Some(rest)) if rest.is_listed_as(&[], None)),
    );
    Play {
        emptied: emptied.map(|(seat, _)| setup.pile(table, seat).1).collect(),
        winner: claims.winner(),
        claimed: Seat::all(table.size())
            .map(|seat| claims.claimed(seat))
            .collect(),
        findings,
        decided,
        piles_from_zero,
        setup,
        played,
    }
}

/// Whether printed hands bear a fault out, so that it stands though an earlier draw was wrong.
fn is_confirmed(fault: &Fault, played: &Played) -> bool {
    fault.finding.check != Check::Hand && played.last_shown.is_some() && played.hand.is_some()
}

/// Whether the feeder's discard on this turn may be only a wrong line, which is already reported.
fn is_misreported(feeder: &Played, turn: usize) -> bool {
    feeder
        .fault(Check::Hand)
        .is_some_and(|fault| fault.turn == turn)
}

fn draws(
    table: &Table<'_>,
    setup: &Setup,
    played: &[Played],
    seat: Seat,
    flow: &Flow,
) -> Option<Owned> {
    let (pile, at, _) = setup.pile(table, seat);
    let name = table.pile_name(at);
    let feeder = &played[pile.feeder.seat.0];
    let (turn, finding) = match *flow {
        Flow::InOrder(_) => return None,
        Flow::WrongCard { top, .. }
            if top
                .discard
                .is_some_and(|(turn, _)| is_misreported(feeder, turn)) =>
        {
            return None;
        }
        Flow::WrongCard {
            turn,
            ref draw,
            top,
        } => (turn, pile.wrong_card(table, name, draw, top)),
        Flow::Overdrawn { turn, ref draw } => {
            match pile.feeder.account.filter(|account| !account.is_closed()) {
                Some(account) => {
                    let finding = Finding::error(
                        Check::Files,
                        format!(
                            "player {}'s file stops before its game does",
                            table.name(pile.feeder.seat)
                        ),
                    )
                    .label(
                        pile.feeder
                            .label(account.form.last_line, 0..0, "the file ends here"),
                    )
                    .label(
                        pile.drawer
                            .label_card(draw, "this card was discarded later"),
                    )
                    .help("is the file flushed and closed before the program exits?");
                    (turn, finding)
                }
                None => (turn, pile.overdrawn(table, name, turn, draw)),
            }
        }
    };
    Some(Owned {
        owner: table.name(seat),
        fault: Fault { turn, finding },
    })
}

/// Adds each wrong listing to `faults`, and names the order of listing if that is not top first.
fn final_piles(
    table: &Table<'_>,
    policy: &Policy,
    setup: &Setup,
    played: &[Played],
    flows: &[Flow],
    faults: &mut Vec<Owned>,
) -> Option<Finding> {
    // A file that stops short hides moves from both of its piles.
    let stops_short = |seat: Seat| {
        let fed =
            Seat::all(table.size()).find(|&drawer| setup.pile(table, drawer).0.feeder.seat == seat);
        fed.is_some_and(|drawer| matches!(flows[drawer.0], Flow::Overdrawn { .. }))
    };
    let any_misdrawn = flows
        .iter()
        .any(|flow| matches!(flow, Flow::WrongCard { .. }));
    let any_overdrawn = flows
        .iter()
        .any(|flow| matches!(flow, Flow::Overdrawn { .. }));
    let ends = Seat::all(table.size())
        .zip(flows)
        .filter_map(|(seat, flow)| {
            let (pile, at, listed) = setup.pile(table, seat);
            let Flow::InOrder(Some(rest)) = flow else {
                return None;
            };
            let feeder = &played[pile.feeder.seat.0];
            let unsure = feeder.fault(Check::Hand).is_some_and(|fault| {
                fault.turn + pile.dealt.len() >= played[seat.0].turns && feeder.turns > 0
            }) && listed
                .is_some_and(|listed| rest.differs_by_one(&listed.listing.cards));
            // Drawing from the wrong place also jumbles a pile whose draws happened to be right.
            let jumbled = any_misdrawn
                && listed.is_some_and(|listed| same_cards(&rest.known(), &listed.listing.cards));
            let folded = unsure || jumbled || any_overdrawn && stops_short(seat);
            (!folded).then_some((pile, table.pile_name(at), rest, listed?))
        });
    let ends: Vec<_> = ends.collect();
    let wrong = |order: Option<Case>| {
        ends.iter()
            .filter(move |(_, _, rest, listed)| !rest.is_listed_as(&listed.listing.cards, order))
    };
    // Another order is believed if it explains every pile, or at least two that top first does not.
    let believed = |order: &Option<Case>| {
        [0, wrong(None).count().saturating_sub(2)]
            .iter()
            .any(|&most| wrong(*order).count() <= most)
    };
    let order = ORDERS
        .into_iter()
        .filter(believed)
        .min_by_key(|&order| wrong(order).count())
        .flatten();
    for (pile, name, rest, listed) in wrong(order) {
        faults.push(Owned {
            owner: *name,
            fault: Fault {
                turn: 0,
                finding: pile.wrong_rest(table, *name, rest, *listed),
            },
        });
    }
    let (_, _, rest, listed) = wrong(None).next()?;
    let how = if order? == Case::PilesSorted {
        "in sorted order"
    } else {
        "bottom first"
    };
    let finding = Finding::new(
        Check::FinalPile,
        policy.severity(order?),
        format!("the piles are listed {how}"),
    )
    .label(listed.label(format!("top first, this is {}", shown(&rest.known()))))
    .note("the rest of the game is judged on that reading");
    Some(finding)
}

/// One mistake gives one complaint: its gravest and earliest showing, and where else it shows.
fn first_of_each_kind(mut faults: Vec<Owned>) -> Vec<Finding> {
    faults.sort_by_key(|Owned { owner, fault }| {
        (
            fault.finding.check,
            !fault.finding.is_error(),
            fault.turn,
            *owner,
        )
    });
    let kinds = faults.chunk_by(|a, b| a.fault.finding.check == b.fault.finding.check);
    let first = |kind: &[Owned]| {
        let finding = kind[0].fault.finding.clone();
        let mut others: Vec<u64> = kind[1..].iter().map(|other| other.owner).collect();
        others.sort_unstable();
        let noun = if finding.check == Check::FinalPile {
            "pile"
        } else {
            "player"
        };
        match others.len() {
            0 => finding,
            1 => finding.note(format!("{noun} {} fails this check too", others[0])),
            _ => finding.note(format!(
                "{noun}s {} fail this check too",
                text::list(others)
            )),
        }
    };
    kinds.map(first).collect()
}
