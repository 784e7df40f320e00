//! The `ring` check: the piles that lines name, and the piles that the cards really pass through.

use crate::finding::{Check, Finding};
use crate::games::ring::judge::setup::convention::Wiring;
use crate::games::ring::judge::table::{Player, Table};
use crate::games::ring::transcript::{Move, MoveKind};

/// The finding, if any, and whether the lines number the piles from 0.
pub fn judge(table: &Table<'_>, wiring: Wiring) -> (Option<Finding>, bool) {
    let is_right = |first: u64| misnamed(table, first).next().is_none();
    let names = |pile: u64| {
        let turns = table.players.iter().filter_map(|player| player.turns().next());
        turns.flat_map(|it| [it.draw, it.discard]).any(|it| it.pile.is_some_and(|it| it.0 == pile))
    };
    // Piles that are numbered from 0 look just like a ring shifted by one, except for pile 0. Only
    // the first and the last player name it, so if they are idle the cards must decide.
    let from_zero = !is_right(1)
        && (table.first_player == 0
            || names(0) && !names(table.size() as u64)
            || is_right(0) && (table.first_files[1] == 0 || wiring == Wiring::RIGHT));
    let finding = match misnamed(table, u64::from(!from_zero)).next() {
        Some((player, moved, right)) => Some(by_name(table, player, &moved, right, wiring)),
        None => by_flow(table, wiring),
    };
    (finding, from_zero)
}

/// The first move of each player that names the wrong pile, if piles are numbered from `first`.
pub fn misnamed<'a>(
    table: &'a Table<'a>,
    first: u64,
) -> impl Iterator<Item = (&'a Player<'a>, Move, u64)> {
    table.players.iter().filter_map(move |player| {
        let (own, next) =
            (player.seat.0 as u64 + first, player.seat.next(table.size()).0 as u64 + first);
        let mut moves = player.turns().flat_map(|turn| [(turn.draw, own), (turn.discard, next)]);
        let (moved, right) =
            moves.find(|(moved, right)| moved.pile.is_some_and(|(named, _)| named != *right))?;
        Some((player, moved, right))
    })
}

const RULE: &str = "each player draws from the pile of its own number and discards to the next; \
                    the last discards to the first";

fn by_name(
    table: &Table<'_>,
    player: &Player<'_>,
    moved: &Move,
    right: u64,
    wiring: Wiring,
) -> Finding {
    let (named, slot) = moved.pile.unwrap_or_default();
    let verb = if moved.half == MoveKind::Draw { "draws from" } else { "discards to" };
    let message =
        format!("player {} {verb} pile {named}, not pile {right}", table.name(player.seat));
    let label = player.label(moved.line, slot..slot + 1, format!("expected {right}"));
    let finding = Finding::error(Check::Ring, message).label(label);
    match cause(wiring) {
        Some(cause) => finding.note(cause).help(RULE),
        None if named == table.size() as u64 + 1 => finding.help(format!(
            "there is no pile {named}: the ring closes, \
             so the last player discards to the first pile"
        )),
        None => finding.help(RULE),
    }
}

fn cause(wiring: Wiring) -> Option<&'static str> {
    match wiring.discards - wiring.draws {
        _ if wiring == Wiring::RIGHT => None,
        1 => Some("the whole ring is shifted by one"),
        0 => Some("each player discards to the pile that it draws from"),
        -1 => Some("the cards go round the ring backwards"),
        _ => {
            Some("each player uses the piles on both sides of its own, so the cards skip a player")
        }
    }
}

/// For lines that name no pile, or name the right one and use another.
fn by_flow(table: &Table<'_>, wiring: Wiring) -> Option<Finding> {
    let finding = Finding::error(Check::Ring, cause(wiring)?).help(RULE);
    let first = table.players.iter().find_map(|player| Some((player, player.turns().next()?)));
    Some(finding.labels(first.map(|(player, turn)| {
        let [own, next, from, to] = [0, 1, wiring.draws, wiring.discards]
            .map(|by| table.pile_name(table.step(player.seat, by)));
        match wiring.draws {
            0 => player
                .label_card(&turn.discard, format!("this card goes to pile {to}, not pile {next}")),
            _ => player.label_card(
                &turn.draw,
                format!("this is the top of pile {from}, not of pile {own}"),
            ),
        }
    })))
}
