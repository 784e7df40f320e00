//! The checks on how players use their threads: `threads` and `lock-step`.

use std::collections::BTreeMap;
use std::io;

use super::config::Ring;
use super::transcript::drawers;
use crate::finding::{Check, Finding};
use crate::run::{Execution, Input, Prober, Threading};
use crate::schedule::Line;
use crate::util::text::count;

/// How many lines are read for each thread: enough for its first several turns.
const LINES_A_THREAD: usize = 60;
/// One that has taken this many turns more than another cannot have been waiting for it.
const FREE_LEAD: usize = 3;
/// Every player must have taken this many turns before they can be said to keep in step.
const ENOUGH_TURNS: usize = 2;
/// Later turns are not compared, as not every line of a long run is kept.
const MAX_TURNS: usize = 8;

/// The first turns of a run, in order: the player who took each, and the line that tells of it.
fn turns<'a>(ring: &Ring, threading: &'a Threading) -> Vec<(u64, &'a Line)> {
    let lines = Vec::from_iter(threading.lines().iter().take(LINES_A_THREAD * threading.threads()));
    let texts = Vec::from_iter(lines.iter().map(|line| line.text.as_str()));
    let turns = drawers(&texts, &ring.layout).into_iter().zip(lines);
    turns.filter_map(|(player, line)| Some((player?, line))).collect()
}

/// Whether a thread other than the main one made the line for a draw.
pub fn has_turns(ring: &Ring, threading: &Threading) -> bool {
    turns(ring, threading).iter().any(|(_, line)| line.thread > 0)
}

/// The error of `threads` for a game of this many `seats`, in which this many `players` took turns.
///
/// Whoever takes a turn changes something. So if fewer threads changed anything than players took
/// turns, some of those shared a thread.
pub fn shared_thread(
    ring: &Ring,
    execution: &Execution,
    (seats, players): (usize, usize),
) -> Option<Finding> {
    let threading = execution.threading.as_ref()?;
    let (workers, is_alone) = (threading.workers().max(1), threading.threads() == 1 && seats > 1);
    if workers >= players && !is_alone {
        return None;
    }
    let first = turns(ring, threading).first().map(|&(_, line)| line);
    let fact = match is_alone {
        true if first.is_none() && players == 0 => return None,
        true => "the program starts no thread, and the main thread takes the turns".to_owned(),
        false => format!(
            "{players} players took turns, but only {} did any work",
            count(workers, "thread")
        ),
    };
    let mut finding = Finding::error(Check::Threads, "the players are not threads of their own")
        .note(fact)
        .help(match is_alone {
            true => "start a thread for each player; a plain call, even of `run()`, plays on the caller's thread",
            false => "have each player take its turns in its own thread's `run()`",
        });
    // A game that stalls on the main thread shows the call that began it.
    if let Some(call) =
        execution.threads.first().filter(|_| is_alone).and_then(|it| it.frames.last())
    {
        finding = call.show(finding, "the main thread plays from this call");
    }
    if let Some(line) = first {
        let note = format!("{} tells of a turn here", threading.name(line.thread));
        finding = threading.show(finding, line.site, note);
    }
    Some(finding)
}

/// Whether a program's players wait for each other's turns. Sleeps or a fair lock keep them in step
/// too, but not once one of them is held up for long.
pub fn keeps_in_step(ring: &Ring, prober: Prober<'_>, input: &Input) -> io::Result<bool> {
    let mut is_in_step = false;
    for execution in prober.held_up(input) {
        match execution?.threading.map(|threading| pace(&turns(ring, &threading))) {
            Some(Pace::Free) => return Ok(false),
            pace => is_in_step |= pace == Some(Pace::InStep),
        }
    }
    Ok(is_in_step)
}

/// The finding of `lock-step` for a run of a program that [`keeps_in_step`].
pub fn lock_step(ring: &Ring, threading: &Threading) -> Option<Finding> {
    let is_in_step = pace(&turns(ring, threading)) == Pace::InStep;
    let site = threading.commonest_wait().filter(|_| is_in_step)?;
    let severity = ring.policy.severity_of_check(Check::LockStep);
    let finding = Finding::new(Check::LockStep, severity, "the players move in lock-step")
        .note("however long a player was held up, no other got three turns ahead of it")
        .help("let each player go on by itself, and wait only when its pile is empty");
    Some(threading.show(finding, site, "threads wait for each other here, turn after turn"))
}

/// How far apart the players got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pace {
    /// One got well ahead of another.
    Free,
    /// None did, over several rounds.
    InStep,
    /// The run was too short to say.
    Unknown,
}

fn pace(turns: &[(u64, &Line)]) -> Pace {
    let turns = || turns.iter().filter(|(_, line)| line.thread > 0);
    // A turn may be told more than once, so only one site counts for each player.
    let mut counts: BTreeMap<u64, (usize, usize)> = BTreeMap::new();
    for (player, line) in turns() {
        counts.entry(*player).or_insert((line.site, 0));
    }
    let (mut least, mut most) = (0, 0);
    for (player, line) in turns() {
        counts.entry(*player).and_modify(|(site, n)| *n += usize::from(*site == line.site));
        let turns = || counts.values().map(|&(_, turns)| turns);
        (least, most) = (turns().min().unwrap_or(0), turns().max().unwrap_or(0));
        if most >= least + FREE_LEAD {
            return Pace::Free;
        }
        if most == MAX_TURNS {
            break;
        }
    }
    match counts.len() {
        1 if most >= FREE_LEAD => Pace::Free,
        2.. if least >= ENOUGH_TURNS && most >= FREE_LEAD => Pace::InStep,
        _ => Pace::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a turn by that player. A capital tells the same turn again, from another site.
    fn pace_of(order: &str) -> Pace {
        let lines = [0, 1].map(|site| Line { thread: 1, site, text: String::new(), event: 0 });
        let turn = |it: u8| (it.to_ascii_lowercase().into(), &lines[usize::from(it < b'a')]);
        pace(&Vec::from_iter(order.bytes().map(turn)))
    }

    #[test]
    fn players_are_in_step_only_if_none_gets_ahead_over_several_rounds() {
        assert_eq!(pace_of("abcabcabca"), Pace::InStep);
        assert_eq!(pace_of("abccbaacb"), Pace::InStep);
        assert_eq!(pace_of("aAbBaAbBaAbB"), Pace::InStep);
        assert_eq!(pace_of("abababc"), Pace::Free);
        assert_eq!(pace_of("aaa"), Pace::Free);
        assert_eq!(pace_of("abab"), Pace::Unknown);
    }
}
