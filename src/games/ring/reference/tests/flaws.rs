//! Proof that the models can fail: a player with one classic mistake, and loom catching it.

use std::collections::BTreeMap;
use std::mem;
use std::ops::ControlFlow;
use std::process::Command;
use std::sync::{Arc, Mutex};

use super::models::{CONTESTED, EMPTY_PILE, Model};
use crate::games::ring::reference::{Game, Player, Table};
use crate::games::ring::rules::{Card, Seat};
use crate::sync::{Loom, Primitives};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    CheckThenSet,
    NoWakeUp,
    StopMidTurn,
    IfForWhile,
    PileWrittenEarly,
}

/// [`Player::play`], but for the flaw.
fn play<P: Primitives>(player: &mut Player, table: &Table<P>, flaw: Option<Flaw>) {
    let seat = player.seat;
    let winner = loop {
        if player.has_won(&table.rules) {
            break claim(seat, table, flaw);
        }
        let drawn = match draw(seat, table, flaw) {
            ControlFlow::Continue(card) => card,
            ControlFlow::Break(winner) => break winner,
        };
        let discard = player.exchange(drawn, &table.rules);
        if flaw == Some(Flaw::StopMidTurn)
            && let Some(winner) = *P::lock(&table.winner)
        {
            break winner;
        }
        table.discard(seat, discard);
    };
    player.winner = Some(winner);
}

fn claim<P: Primitives>(seat: Seat, table: &Table<P>, flaw: Option<Flaw>) -> Seat {
    match flaw {
        Some(Flaw::CheckThenSet) => {
            let earlier = *P::lock(&table.winner);
            earlier.unwrap_or_else(|| {
                *P::lock(&table.winner) = Some(seat);
                table.announce(seat);
                seat
            })
        }
        Some(Flaw::NoWakeUp) => {
            let winner = *P::lock(&table.winner).get_or_insert(seat);
            table.piles.iter().for_each(|pile| P::lock(&pile.state).winner = Some(winner));
            winner
        }
        _ => table.claim(seat),
    }
}

fn draw<P: Primitives>(
    seat: Seat,
    table: &Table<P>,
    flaw: Option<Flaw>,
) -> ControlFlow<Seat, Card> {
    if flaw != Some(Flaw::IfForWhile) {
        return table.draw(seat);
    }
    let pile = &table.piles[seat.0];
    let mut state = P::lock(&pile.state);
    if state.cards.is_empty() && state.winner.is_none() {
        state = P::wait(&pile.changed, state);
    }
    match state.winner {
        Some(winner) => ControlFlow::Break(winner),
        None => ControlFlow::Continue(state.cards.pop_front().expect("drew from an empty pile")),
    }
}

fn check<P: Primitives>(rows: &[&str], flaw: Option<Flaw>) {
    Model::table(rows, Some(2)).judge(move |model| {
        let game = Game::<P>::deal(&model.deck, &model.ring.rules);
        // Only one of loom's threads runs at a time, so this lock is never contended.
        let early = Arc::new(Mutex::new(BTreeMap::new()));
        let piles = Arc::clone(&early);
        let routine = move |player: &mut Player, table: &Table<P>| {
            play(player, table, flaw);
            if flaw == Some(Flaw::PileWrittenEarly) {
                let pile = table.pile(player.seat);
                piles.lock().unwrap().insert(player.seat.0, pile);
            }
        };
        let mut records: Vec<_> = game.on_threads(routine).unwrap().records().collect();
        for (seat, pile) in mem::take(&mut *early.lock().unwrap()) {
            records[seat].pile = pile;
        }
        records
    });
}

/// Asserts that the model passes without the flaw, and with it fails with `complaint`.
///
/// A deadlock under loom aborts the whole process as it unwinds, so the flawed model runs in a
/// child: this same test, told by a variable which half to run.
fn caught<P: Primitives>(rows: &[&str], flaw: Flaw, complaint: &str) {
    const CHILD: &str = "CARDRING_RUN_FLAW";
    if std::env::var_os(CHILD).is_some() {
        std::panic::set_hook(Box::new(|panic| {
            eprintln!("{panic}");
            std::process::exit(1);
        }));
        return check::<P>(rows, Some(flaw));
    }
    check::<P>(rows, None);
    let test = std::thread::current().name().unwrap().to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.args([&test, "--exact", "--nocapture"]).env(CHILD, "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains(complaint), "{said}");
}

#[test]
fn check_then_set_gives_two_winners() {
    caught::<Loom>(&CONTESTED, Flaw::CheckThenSet, "the judge found `one-winner`");
}

#[test]
fn a_win_without_a_wake_up_leaves_a_player_waiting() {
    // Player 2 can use up its pile, and be waiting when player 1 wins.
    caught::<Loom>(&["1 1 1 3 | 1", "4 5 6 7 | 8"], Flaw::NoWakeUp, "deadlock");
}

#[test]
fn stopping_between_draw_and_discard_loses_a_card() {
    caught::<Loom>(&CONTESTED, Flaw::StopMidTurn, "the judge found `final-pile`");
}

#[test]
fn if_for_while_draws_from_an_empty_pile() {
    caught::<Loom<true>>(&EMPTY_PILE, Flaw::IfForWhile, "drew from an empty pile");
}

#[test]
fn a_pile_written_early_misses_a_discard() {
    caught::<Loom>(&CONTESTED, Flaw::PileWrittenEarly, "the judge found `final-pile`");
}
