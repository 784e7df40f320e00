//! Tells workers that wait for more work, as a sleeping barber does, from a hang with work undone.

use std::collections::{BTreeMap, BTreeSet};

use super::event::{Op, Reason};
use super::loops::{Loop, Loops};
use super::{Action, History, Sites, Waiting};

/// What one of the threads that are left has done.
#[derive(Default)]
struct Worker {
    /// The variables that steered it to its present wait, each with the position of the read.
    tests: BTreeMap<usize, usize>,
    /// Each site at which it read, with the variable.
    reads: BTreeSet<(usize, usize)>,
    /// Each synchroniser that it called on, with the site; and the last of them.
    calls: BTreeSet<(usize, usize)>,
    awaited: usize,
}

/// Whether each of these threads is in a loop that was never going to end, has missed nothing, and
/// is not waiting for one that waits for it.
pub fn are_idle(history: &History, sites: &Sites, loops: &Loops<'_>, left: &[&Waiting]) -> bool {
    let mut workers: BTreeMap<usize, Worker> =
        left.iter().map(|it| (it.thread, Worker::default())).collect();
    // The position and the thread of each variable's last change.
    let mut changes = vec![None; history.variables.len()];
    for (at, event) in history.concurrent_events() {
        let (variable, site) = (event.variable(), event.site());
        if event.changes() {
            changes[variable] = Some((at, event.thread()));
        }
        match (event.op, workers.get_mut(&event.thread())) {
            (Op::Read(_), Some(worker)) if sites[site].steers => {
                worker.tests.insert(variable, at);
                worker.reads.insert((site, variable));
            }
            (Op::Call, Some(worker)) if variable > 0 => {
                worker.calls.insert((variable, site));
                worker.awaited = variable;
            }
            (Op::Loop | Op::Lap | Op::Repeat, Some(worker)) => worker.tests.clear(),
            _ => {}
        }
    }
    let all_loops = || left.iter().flat_map(|it| loops.of(it.thread));
    let has_worked = |site: usize| all_loops().any(|it| it.site == site && it.has_worked);
    let serves = |it: &Waiting| {
        let worker = &workers[&it.thread];
        let is_constant = |site: usize| {
            let mut read = worker.reads.range((site, 0)..(site + 1, 0));
            matches!(sites[site].action, Action::Read(_)) && read.all(|it| changes[it.1].is_none())
        };
        let is_for_ever = |it: &Loop| {
            let site = &sites[it.site];
            site.action == Action::Loop { is_endless: true }
                || has_worked(it.site)
                    && !it.has_moved
                    && site.sources.iter().all(|it| is_constant(it.0))
        };
        let is_missed = |(&variable, &read): (&usize, &usize)| {
            changes[variable].is_some_and(|(at, thread)| at > read && thread != it.thread)
        };
        loops.of(it.thread).iter().any(is_for_ever)
            && match it.reason {
                None | Some(Reason::Element | Reason::Permit) => true,
                Some(Reason::Notify | Reason::Signal | Reason::Unpark) => {
                    !worker.tests.is_empty() && !worker.tests.iter().any(is_missed)
                }
                _ => false,
            }
    };
    // Workers that wait at one place on one condition may wake each other, but feed nothing.
    let feeds = |feeder: &Waiting, it: &Waiting| {
        let awaited = workers[&it.thread].awaited;
        let mut calls = workers[&feeder.thread].calls.range((awaited, 0)..(awaited + 1, 0));
        let could_wake = calls.any(|&(_, site)| Some(site) != it.site);
        match it.reason {
            Some(Reason::Permit) => could_wake,
            Some(Reason::Notify | Reason::Signal) => could_wake && feeder.site != it.site,
            _ => false,
        }
    };
    let mut unexplained: Vec<&Waiting> =
        left.iter().copied().filter(|it| it.reason != Some(Reason::Work)).collect();
    if !unexplained.iter().all(|it| serves(it)) {
        return false;
    }
    while let Some(unfed) =
        unexplained.iter().position(|it| !unexplained.iter().any(|other| feeds(other, it)))
    {
        unexplained.swap_remove(unfed);
    }
    unexplained.is_empty()
}
