//! The table and its moves, for a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::games::wing::engine::{Card, Move, Pile, Table};
use crate::report::style::DIM;

/// A move in words, given the table before it.
pub fn describe(table: &Table, step: Move) -> String {
    let source = table.cards(step.from);
    let card = source.last().map(|&card| face(card, false)).unwrap_or_default();
    let refill = table
        .cards(Pile::TRUNK)
        .pop()
        .filter(|_| source.len() == 1 && step.from.as_wing().is_some());
    match (step, refill) {
        (Move::DEAL, _) => format!("deal {card}"),
        (Move::REDEAL, _) => "turn the waste over".to_owned(),
        (Move { from, to }, None) => format!("{card} from {from} to {to}"),
        (Move { from, to }, Some(refill)) => {
            format!(
                "{card} from {from} to {to}, and the trunk refills {from} with {}",
                face(refill, false)
            )
        }
    }
}

/// Draws the table, with the top card of `moved_to` picked out.
pub fn table(out: &mut impl Write, table: &Table, moved_to: Option<Pile>) -> io::Result<()> {
    // Every cell is four columns wide.
    let name = |pile: Pile| format!("{DIM} {:<3}{DIM:#}", pile.to_string());
    let cell = |pile: Pile, depth: Option<usize>| {
        let cards = table.cards(pile);
        let top = cards.len().saturating_sub(1);
        let at = depth.unwrap_or(top);
        match cards.get(at) {
            Some(_) if pile == Pile::STOCK || (pile == Pile::TRUNK && top > 0) => "[##]".to_owned(),
            Some(&card) => format!("[{}]", face(card, moved_to == Some(pile) && at == top)),
            None if at == 0 => format!("{DIM}[  ]{DIM:#}"),
            None => " ".repeat(4),
        }
    };
    let size = |pile: Pile| format!("{DIM} {:<3}{DIM:#}", table.cards(pile).len());
    let gap = || " ".repeat(4);

    let [f0, f1, f2, f3] = [0, 1, 2, 3].map(|n| Some(Pile::foundation(n)));
    let upper = [Some(Pile::STOCK), Some(Pile::WASTE), None, None, None, f0, f1, f2, f3];
    let [w0, w1, w2, w3, w4, w5, w6, w7] = [0, 1, 2, 3, 4, 5, 6, 7].map(Pile::wing);
    let lower = [w0, w1, w2, w3, Pile::TRUNK, w4, w5, w6, w7];

    let mut rows = vec![
        upper.map(|pile| pile.map_or_else(gap, name)),
        upper.map(|pile| pile.map_or_else(gap, |pile| cell(pile, None))),
        upper.map(|pile| pile.map_or_else(gap, size)),
        lower.map(name),
    ];
    rows.extend((0..3).map(|depth| {
        lower.map(|pile| match (pile, depth) {
            (Pile::TRUNK, 0) => cell(pile, None),
            (Pile::TRUNK, 1) => size(pile),
            (Pile::TRUNK, _) => gap(),
            _ => cell(pile, Some(depth)),
        })
    }));
    for row in rows.iter().map(|row| row.join(" ")).filter(|row| !row.trim().is_empty()) {
        writeln!(out, "    {}", row.trim_end())?;
    }
    writeln!(out)
}

fn face(card: Card, picked_out: bool) -> String {
    let style = Style::new().fg_color(card.is_red().then_some(AnsiColor::Red.into()));
    let style = if picked_out { style.bold().invert() } else { style };
    format!("{style}{card}{style:#}")
}
