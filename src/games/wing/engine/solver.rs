//! Whether a deal can be won with every card known: an exhaustive depth-first search.
//!
//! Three facts keep it small, and none of them loses a win.
//!
//! - Dealing changes nothing but the waste's top card, so a step of the search is "deal to some
//!   card, and play it".
//! - Of two positions with one layout, the one that has dealt less can become the other by
//!   dealing. Only the earliest visit to a layout needs to be searched.
//! - A card is of use on the table only to carry the card below it. Once that one is home, sending
//!   the card home too cannot hurt, and no other move need be tried. A card of the base rank is the
//!   exception: the card below it is the last of its suit to go home.

use foldhash::HashMap;

use super::pile::{Move, Pile, Piles};
use super::redeals::Redeals;
use super::table::{Layout, Table};

/// The moves of a win from this position, if there is one. They need not be the fewest.
pub fn solve(start: &Table) -> Option<Vec<Move>> {
    // Without a limit the search is far smaller, and it rules out most of the lost deals.
    let moves = search(&start.clone().without_limit())?;
    let redeals =
        start.redeals as usize + moves.iter().filter(|&&step| step == Move::REDEAL).count();
    match start.limit {
        Redeals::AtMost(limit) if redeals > limit.into() => search(start),
        _ => Some(moves),
    }
}

fn search(start: &Table) -> Option<Vec<Move>> {
    let mut earliest: HashMap<Layout, Dealt> = HashMap::default();
    // `pending` holds the untried steps of every position on `path`, each with that one's depth.
    let mut path: Vec<(Table, Option<Step>)> = vec![(start.clone(), None)];
    let mut pending: Vec<(usize, Step)> = Vec::new();
    let mut steps = Vec::new();
    loop {
        let depth = path.len() - 1;
        let (table, _) = &path[depth];
        if table.is_won() {
            return Some(moves_along(start, path.iter().filter_map(|(_, step)| *step)));
        }
        let best = earliest.entry(table.layout()).or_insert(Dealt::NEVER);
        if Dealt::of(table) < *best {
            *best = Dealt::of(table);
            list_steps(table, &mut steps);
            pending.extend(steps.drain(..).rev().map(|step| (depth, step)));
        }
        let (depth, step) = pending.pop()?;
        path.truncate(depth + 1);
        let mut table = path[depth].0.clone();
        step.take(&mut table, |_| {});
        path.push((table, Some(step)));
    }
}

/// How far the stock has been dealt: the redeals used, then the cards on the waste.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Dealt(u8, u8);

impl Dealt {
    const NEVER: Self = Self(u8::MAX, u8::MAX);

    fn of(table: &Table) -> Self {
        match table.limit {
            Redeals::AtMost(_) => Self(table.redeals as u8, table.waste_len()),
            // Any point of the stock can be reached from any other.
            Redeals::Unlimited => Self(0, 0),
        }
    }
}

/// Some deals and redeals, and then one card played.
#[derive(Clone, Copy)]
struct Step {
    turns: u8,
    play: Move,
}

impl Step {
    fn take(self, table: &mut Table, mut watch: impl FnMut(Move)) {
        for _ in 0..self.turns {
            watch(turn_stock(table).expect("the step was found by turning this stock"));
        }
        table.make(self.play);
        watch(self.play);
    }
}

/// Deals, or else redeals, if either is allowed.
fn turn_stock(table: &mut Table) -> Option<Move> {
    let turn =
        if table.can_deal() { Move::DEAL } else { table.can_redeal().then_some(Move::REDEAL)? };
    table.make(turn);
    Some(turn)
}

/// Fills the empty `steps` with those worth trying, the most promising first.
fn list_steps(table: &Table, steps: &mut Vec<Step>) {
    let is_safe = |table: &Table, play: Move| {
        play.to.is_foundation()
            && table.playable(play.from).is_some_and(|card| !table.has_base_rank(card))
    };
    for play in table.sources(Piles::TARGETS).iter().flat_map(|from| plays(table, from)) {
        if is_safe(table, play) {
            return *steps = vec![Step { turns: 0, play }];
        }
        steps.push(Step { turns: 0, play });
    }

    // Once round the stock is enough: a card met again has only cost a redeal.
    let mut later = table.clone();
    let mut turns = 0;
    while turn_stock(&mut later).is_some() {
        turns += 1;
        if later.waste_len() == table.waste_len() {
            break;
        }
        for play in plays(&later, Pile::WASTE) {
            if table.limit == Redeals::Unlimited && is_safe(&later, play) {
                return *steps = vec![Step { turns, play }];
            }
            steps.push(Step { turns, play });
        }
    }

    // The styles refuse these, and lose some games by it.
    if let Some(to) = table.empty_wings.first() {
        let occupied = Piles::WINGS.iter().filter(|&from| table.playable(from).is_some());
        steps.extend(occupied.map(|from| Step { turns: 0, play: Move { from, to } }));
    }
}

/// The moves from one pile, with one empty wing standing for them all.
fn plays(table: &Table, from: Pile) -> impl Iterator<Item = Move> {
    let empty = table.empty_wings;
    let spare = empty.first().map_or(Piles::NONE, |first| empty.after(first));
    let mut targets = table.targets(from);
    spare.iter().for_each(|wing| targets.set(wing, false));
    targets.iter().map(move |to| Move { from, to })
}

fn moves_along(start: &Table, steps: impl Iterator<Item = Step>) -> Vec<Move> {
    let mut table = start.clone();
    let mut moves = Vec::new();
    steps.for_each(|step| step.take(&mut table, |made| moves.push(made)));
    moves
}
