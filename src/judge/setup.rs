//! How the game was really set up: the `deal` check, and the ring by the flow of its cards.
//!
//! A wrong deal or a wrong ring spoils every later line. So the judge first looks for a set-up that
//! explains the files, charges that once, and then judges the play under it.

use std::collections::HashSet;

use super::Policy;
use super::dealing::Dealing;
use super::opening;
use super::piles::{Flow, ORDERS, Pile};
use super::table::{Listed, Table, same_cards, shown};
use crate::finding::{Check, Finding, Label};
use crate::rules::{Card, Deal, Deck, Seat};

/// Which pile each player uses, as steps round the table from its own seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wiring {
    pub draws: isize,
    pub discards: isize,
    /// Where the pile that it draws from is listed at the end.
    listed: isize,
}

impl Wiring {
    pub const RIGHT: Self = Self {
        draws: 0,
        discards: 1,
        listed: 0,
    };

    /// The ring shifted either way or run backwards, or no ring at all.
    fn wrong() -> impl Iterator<Item = Self> {
        let steps = [(-1, 0), (1, 2), (0, -1), (1, 0), (-1, -2), (0, 0)].into_iter();
        steps.flat_map(|(draws, discards)| {
            [draws, 0].map(|listed| Self {
                draws,
                discards,
                listed,
            })
        })
    }
}

pub fn step(seat: Seat, by: isize, players: usize) -> Seat {
    Seat((seat.0 as isize + by).rem_euclid(players as isize) as usize)
}

/// A set-up under which to judge the play. Where the deal is wrong, parts of it may be unknown.
#[derive(Clone)]
pub struct Setup {
    /// `None` for a deal that follows no pattern that we know.
    dealing: Option<Dealing>,
    pub hands: Vec<Option<Vec<Card>>>,
    pub piles: Vec<Vec<Option<Card>>>,
    pub wiring: Wiring,
}

/// How well a set-up explains the piles. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// Exact, if the final piles are listed in another order.
    Reordered,
    /// Every draw is right, but some final listing is not.
    Draws,
    None,
}

impl Setup {
    fn of(dealing: Dealing, deal: Deal) -> Self {
        let piles = deal
            .piles
            .into_iter()
            .map(|pile| pile.into_iter().map(Some).collect())
            .collect();
        Self {
            dealing: Some(dealing),
            hands: deal.hands.into_iter().map(Some).collect(),
            piles,
            wiring: Wiring::RIGHT,
        }
    }

    /// The pile that `drawer` draws from, its seat, and its final listing.
    pub fn pile<'a>(
        &'a self,
        table: &'a Table<'a>,
        drawer: Seat,
    ) -> (Pile<'a>, Seat, Option<Listed<'a>>) {
        let Wiring {
            draws,
            discards,
            listed,
        } = self.wiring;
        let at = |by: isize| step(drawer, by, table.size());
        let pile = Pile {
            dealt: &self.piles[at(draws).0],
            drawer: &table.players[drawer.0],
            feeder: &table.players[at(draws - discards).0],
        };
        (pile, at(draws), table.listed[at(listed).0])
    }

    pub fn flows(&self, table: &Table<'_>) -> Vec<Flow> {
        Seat::all(table.size())
            .map(|seat| self.pile(table, seat).0.flow())
            .collect()
    }

    fn fit_of(
        &self,
        table: &Table<'_>,
        flows: impl Iterator<Item = impl std::borrow::Borrow<Flow>>,
    ) -> Fit {
        let mut orders = ORDERS.to_vec();
        for (seat, flow) in Seat::all(table.size()).zip(flows) {
            match (flow.borrow(), self.pile(table, seat).2) {
                (Flow::WrongCard { .. }, _) => return Fit::None,
                (Flow::Overdrawn { .. }, _) => orders.clear(),
                (Flow::InOrder(Some(rest)), Some(listed)) => {
                    orders.retain(|&order| rest.is_listed_as(&listed.listing.cards, order))
                }
                (Flow::InOrder(_), _) => {}
            }
        }
        match orders.first() {
            Some(None) => Fit::Exact,
            Some(_) => Fit::Reordered,
            None => Fit::Draws,
        }
    }

    /// A wrong set-up is given up at its first wrong draw, so trying many costs little.
    fn fit(&self, table: &Table<'_>) -> Fit {
        self.fit_of(
            table,
            Seat::all(table.size()).map(|seat| self.pile(table, seat).0.flow()),
        )
    }

    /// The players whose files cannot start from their hands.
    fn misfits<'a>(&'a self, table: &'a Table<'a>) -> impl Iterator<Item = Seat> + 'a {
        let misfit = |seat: &Seat| {
            self.hands[seat.0]
                .as_ref()
                .is_some_and(|hand| !opening::agrees(&table.players[seat.0], hand, 0..1))
        };
        Seat::all(table.size()).filter(misfit)
    }
}

/// The set-up that best explains the files, and the flow through each player's pile under it.
pub fn find(table: &Table<'_>, deck: &Deck) -> (Setup, Vec<Flow>) {
    let right = Setup::of(Dealing::RIGHT, deck.deal());
    let flows = right.flows(table);
    let misfits: Vec<Seat> = right.misfits(table).collect();
    let fit = right.fit_of(table, flows.iter());
    if misfits.is_empty() && fit <= Fit::Reordered {
        return (right, flows);
    }
    // One pile can go wrong by chance in a way that another set-up half explains. Most cannot.
    let wrong = flows
        .iter()
        .filter(|flow| matches!(flow, Flow::WrongCard { .. }))
        .count();
    let drawing = table
        .players
        .iter()
        .filter(|player| player.turns().next().is_some())
        .count();
    let widespread = wrong >= 2 && 2 * wrong >= drawing || misfits.len() >= 2;
    let enough = if widespread {
        Fit::Draws
    } else {
        Fit::Reordered
    };

    let mut seen = HashSet::new();
    let deals = Dealing::all().map(|dealing| (dealing, dealing.deal(deck, table.rules)));
    let known: Vec<Setup> = deals
        .filter(|(_, deal)| seen.insert(deal.clone()))
        .map(|(dealing, deal)| Setup::of(dealing, deal))
        .filter(|setup| setup.misfits(table).next().is_none())
        .collect();
    let found = best(table, &known, enough)
        .or_else(|| unknown_deal(table, deck, &right, &misfits, wrong, known.first()));
    match found {
        Some(setup) => {
            let flows = setup.flows(table);
            (setup, flows)
        }
        None => (right, flows),
    }
}

/// Of these deals under every wiring, the least wrong that fits best, if any fits well enough.
fn best(table: &Table<'_>, deals: &[Setup], enough: Fit) -> Option<Setup> {
    let wired = |setup: &Setup, wiring: Wiring| Setup {
        wiring,
        ..setup.clone()
    };
    let (fair, mistaken): (Vec<&Setup>, _) = deals
        .iter()
        .partition(|setup| setup.dealing.is_some_and(|d| d.mistake().is_none()));
    let group = |deals: Vec<&Setup>| {
        let rewired: Vec<Setup> = deals
            .iter()
            .flat_map(|setup| Wiring::wrong().map(|wiring| wired(setup, wiring)))
            .collect();
        deals
            .into_iter()
            .cloned()
            .chain(rewired)
            .collect::<Vec<_>>()
    };
    // For its first few draws, a pile that is used as a stack is just like one dealt face down.
    let long = table
        .players
        .iter()
        .any(|player| player.turns().nth(table.rules.pile_size).is_some());
    let mut found: Option<(Fit, Setup)> = None;
    for setup in group(fair).into_iter().chain(group(mistaken)) {
        let fit = setup.fit(table);
        let doubtful =
            fit == Fit::Draws && !long && setup.dealing.is_some_and(|dealing| dealing.face_down);
        if fit <= enough && !doubtful && found.as_ref().is_none_or(|(best, _)| fit < *best) {
            // A fair reading that fits is not given up for a mistake that fits better.
            let fair = setup.wiring == Wiring::RIGHT
                && setup
                    .dealing
                    .is_some_and(|dealing| dealing.mistake().is_none());
            if fit == Fit::Exact || fit == Fit::Reordered && fair {
                return Some(setup);
            }
            found = Some((fit, setup));
        }
    }
    found.map(|(_, setup)| setup)
}

/// The deal as the files tell it, if that explains them where the deck's own deal does not.
fn unknown_deal(
    table: &Table<'_>,
    deck: &Deck,
    right: &Setup,
    misfits: &[Seat],
    wrong_piles: usize,
    named: Option<&Setup>,
) -> Option<Setup> {
    let (hand_size, pile_size) = (table.rules.hand_size, table.rules.pile_size);
    let mut told = Setup {
        dealing: None,
        piles: vec![vec![None; pile_size]; table.size()],
        ..right.clone()
    };
    let (mut stated, mut explained) = (false, true);
    for &seat in misfits {
        let player = &table.players[seat.0];
        let own = opening::worked_back(player, hand_size);
        explained &= own.as_ref().map_or(!opening::shows_a_hand(player), |own| {
            opening::agrees(player, own, 0..2)
        });
        // An opening line is only misprinted if the rest of the file follows from the right hand.
        let misprinted = right.hands[seat.0]
            .as_ref()
            .is_some_and(|hand| opening::agrees(player, hand, 1..2))
            && player.steps().nth(1).is_some()
            && own
                .as_ref()
                .is_none_or(|own| !opening::agrees(player, own, 1..2));
        stated |= opening::stated(player).is_some()
            && own.is_some()
            && !misprinted
            && (player.steps().nth(1).is_some() || misfits.len() > 1);
        told.hands[seat.0] = own;
    }
    let tops: Vec<Vec<Card>> = Seat::all(table.size())
        .map(|seat| told_pile(table, seat))
        .collect();
    let cards: Vec<Card> = told
        .hands
        .iter()
        .flatten()
        .chain(&tops)
        .flatten()
        .copied()
        .collect();
    let moved = |(top, dealt): (&Vec<Card>, &Vec<Option<Card>>)| {
        !same_cards(top, &dealt.iter().flatten().copied().collect::<Vec<_>>())
    };
    let rearranged = same_cards(&cards, deck.cards())
        && (!misfits.is_empty()
            || tops.iter().zip(&right.piles).any(moved) && told.fit(table) == Fit::Exact);
    let most = 2 * misfits.len() > table.size() && wrong_piles > 0;
    if !(stated || explained && (rearranged || most)) {
        return None;
    }
    // The hands may follow a pattern though the piles are spoilt by something else.
    told.dealing = named
        .filter(|_| misfits.len() > 1)
        .and_then(|setup| setup.dealing)
        .filter(|dealing| dealing.mistake().is_some());
    if let Some(named) = named.filter(|_| misfits.len() > 1 && told.dealing.is_none()) {
        return Some(named.clone());
    }
    Some(best(table, std::slice::from_ref(&told), Fit::Draws).unwrap_or(told))
}

/// The cards that a pile must have been dealt, by its player's draws and its final listing.
fn told_pile(table: &Table<'_>, seat: Seat) -> Vec<Card> {
    let draws = table.players[seat.0].turns().map(|turn| turn.draw.card);
    let left = table.listed[seat.0]
        .into_iter()
        .flat_map(|listed| listed.listing.cards.iter().copied());
    draws.chain(left).take(table.rules.pile_size).collect()
}

/// The `deal` findings for a game that was set up as `setup`.
pub fn judge(table: &Table<'_>, deck: &Deck, policy: &Policy, setup: &Setup) -> Vec<Finding> {
    if setup.dealing == Some(Dealing::RIGHT) {
        return Vec::new();
    }
    let right = Setup::of(Dealing::RIGHT, deck.deal());
    let hand = right
        .misfits(table)
        .next()
        .and_then(|seat| wrong_hand(table, &right, setup, seat));
    let pile = || {
        wrong_pile(
            table,
            &Setup {
                wiring: setup.wiring,
                ..right.clone()
            },
        )
    };
    let top = format!(
        "the deck begins {}, top card first",
        shown(&deck.cards()[..deck.cards().len().min(12)])
    );
    let rule = "deal the file as it is: one card at a time round the players, then round the piles";
    let Some(dealing) = setup.dealing else {
        let held: Vec<Card> = setup.hands.iter().flatten().flatten().copied().collect();
        let copies =
            |cards: &[Card], card: &Card| cards.iter().filter(|&other| other == card).count();
        let cause = match held
            .iter()
            .all(|card| copies(&held, card) <= copies(deck.cards(), card))
        {
            true => "is the deck shuffled?",
            false => "is this game played on another deck?",
        };
        let finding = Finding::error(Check::Deal, "the game does not start from the deck's deal");
        return vec![
            finding
                .labels(hand.or_else(pile))
                .note(top)
                .help(format!("{cause} Deal the file as it is, with no shuffle.")),
        ];
    };
    if let Some(mistake) = dealing.mistake() {
        return vec![
            Finding::error(Check::Deal, mistake)
                .labels(hand.or_else(pile))
                .note(top)
                .help(rule),
        ];
    }
    let finding = |(case, message)| {
        Finding::new(Check::Deal, policy.severity(case), message)
            .labels(hand.clone().or_else(pile))
            .note("the rest of the game is judged on that reading")
            .help("the first card in the file is the first dealt, and the first on a pile is the first drawn")
    };
    dealing.readings().map(finding).collect()
}

fn wrong_hand(table: &Table<'_>, right: &Setup, setup: &Setup, seat: Seat) -> Option<Label> {
    let (player, name) = (&table.players[seat.0], table.name(seat));
    let gives = format!(
        "the deck gives player {name} {}",
        shown(right.hands[seat.0].as_ref()?)
    );
    if let Some(hand) = opening::stated(player) {
        return Some(player.label_hand(&hand, gives));
    }
    let starts = setup.hands[seat.0]
        .as_ref()
        .map_or("another hand".to_owned(), |hand| shown(hand));
    Some(player.label(
        player.turns().next()?.draw.line,
        0..0,
        format!("these turns start from {starts}, but {gives}"),
    ))
}

fn wrong_pile(table: &Table<'_>, right: &Setup) -> Option<Label> {
    Seat::all(table.size()).find_map(|seat| {
        let (pile, at, listed) = right.pile(table, seat);
        let dealt: Vec<Card> = pile.dealt.iter().flatten().copied().collect();
        let gives = format!(
            "the deck gives pile {} {}",
            table.pile_name(at),
            shown(&dealt)
        );
        match (pile.flow(), listed) {
            (Flow::WrongCard { draw, .. }, _) => Some(pile.drawer.label_card(&draw, gives)),
            (Flow::InOrder(Some(rest)), Some(listed))
                if !rest.is_listed_as(&listed.listing.cards, None) =>
            {
                Some(listed.label(gives))
            }
            _ => None,
        }
    })
}
