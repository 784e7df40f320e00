//! Tells a run that used up its steps going round in circles from one that is only long.

use foldhash::HashSet;

use super::event::{Mode, Op};
use super::loops::Loops;
use super::{History, Sites, Waiting};

/// Whether the later half of the run only repeated the earlier: each thread that moved stayed in
/// one loop, and nothing that steers a thread took a value that it had not had before.
pub fn is_livelock(
    history: &History,
    sites: &Sites,
    loops: &Loops<'_>,
    waiting: &[Waiting],
) -> bool {
    let half = history.events.len() / 2;
    let mut values = vec![0; history.variables.len()];
    let mut has_moved = vec![false; history.threads.len()];
    // What each site saw last, which saves most of the hashing.
    let (mut seen, mut last) = (HashSet::default(), vec![None; usize::from(u16::MAX) + 1]);
    for (at, event) in history.events.iter().enumerate() {
        has_moved[event.thread()] |= at >= half && event.visits();
        let value = match event.op {
            Op::Output | Op::End if at >= half => return false,
            Op::Lap if at >= half && event.changes() => return false,
            Op::Write(_) => {
                values[event.variable()] = event.value;
                continue;
            }
            Op::Read(_) if sites[event.site()].steers => values[event.variable()],
            Op::Lap | Op::Repeat => event.value,
            _ => continue,
        };
        let is_new =
            last[event.site()].replace(value) != Some(value) && seen.insert((event.site, value));
        if is_new && at >= half {
            return false;
        }
    }
    let circles = |it: &Waiting| match it.reason {
        Some(_) if !has_moved[it.thread] => it.limit.is_none(),
        _ => loops.of(it.thread).iter().any(|it| it.entered < half && it.head > half + half / 2),
    };
    history.threads.len() > 1 && waiting.iter().all(circles)
}

/// Whether, from this position on, the run printed, or moved data through a collection or an array.
pub fn is_lively(history: &History, from: usize) -> bool {
    history.events[from..].iter().any(|event| match event.op {
        Op::Print => true,
        Op::Write(Mode::Structure | Mode::Unchecked) => event.changes(),
        // An array of flags holds no data.
        Op::Write(_) => {
            event.changes()
                && event.value > 1
                && !history.variables[event.variable()].span.is_empty()
        }
        _ => false,
    })
}
