//! The piles that lines name, against those that the ring gives each player.

use crate::games::ring::judge::table::{Player, Table};
use crate::games::ring::transcript::Move;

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

/// Whether some line names the wrong pile, however the piles are numbered.
pub fn is_misnamed(table: &Table<'_>) -> bool {
    [0, 1].iter().all(|&first| misnamed(table, first).next().is_some())
}
