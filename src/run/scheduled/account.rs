//! A scheduled run's history, in the terms of an execution.

use std::io;

use crate::run::execution::{Crash, Doing, Execution, Stop, ThreadState};
use crate::run::program::Program;
use crate::run::work_dir::WorkDir;
use crate::sandbox::End;
use crate::schedule::{self, History, Reason, Sites, Waiting};

/// Moves the console out of `history`.
pub fn execution(
    program: &Program,
    sites: &Sites,
    history: &mut History,
    dir: &WorkDir,
) -> io::Result<Execution> {
    let stdout = dir.scrub(&std::mem::take(&mut history.console));
    let crash = |crash: &schedule::Crash| Crash {
        thread: Some(history.name(crash.thread)),
        is_main: crash.thread == 0,
        class: crash.exception.rsplit('.').next().map(str::to_owned),
        message: crash.message.as_deref().map(|message| dir.scrub(message)),
        frames: crash.frames.iter().take(2).map(|place| program.frame(place)).collect(),
    };
    let mut threads = threads(program, sites, history, &history.waiting);
    threads.extend(history.exit.map(|exit| ThreadState {
        name: history.name(exit.thread),
        doing: Doing::Exiting,
        frame: Some(program.frame(&sites[exit.site].place)),
    }));
    let tail = stdout.lines().rev().take(8).collect::<Vec<_>>().into_iter().rev();
    Ok(Execution {
        stop: stop(history),
        crashes: history.crashes.iter().map(crash).collect(),
        threads,
        tail: tail.collect::<Vec<_>>().join("\n"),
        is_lively: history.lively,
        stdout,
        stderr: String::new(),
        output: dir.output()?.to_owned(),
        folders_used: dir.folders_used(),
        _scratch: None,
    })
}

pub fn threads(
    program: &Program,
    sites: &Sites,
    history: &History,
    waiting: &[Waiting],
) -> Vec<ThreadState> {
    let state = |it: &Waiting| {
        let place = it.site.map(|site| &sites[site].place).or(it.frames.first());
        let frame = place.map(|place| program.frame(place));
        ThreadState { name: history.name(it.thread), doing: doing(history, it), frame }
    };
    waiting.iter().map(state).collect()
}

fn stop(history: &History) -> Stop {
    match history.ending {
        schedule::Ending::Finished => {
            Stop::Ended(End::Exited(history.exit.map_or(0, |it| it.status)))
        }
        schedule::Ending::Stuck => Stop::Deadlock,
        schedule::Ending::BusyWaiting => Stop::BusyWaits,
        schedule::Ending::Livelock => Stop::Spins,
        schedule::Ending::Overrun => Stop::OutOfTime,
        schedule::Ending::Endless => Stop::PlaysOn,
        schedule::Ending::Asking => Stop::Asks,
    }
}

fn doing(history: &History, waiting: &Waiting) -> Doing {
    if let Some(holder) = waiting.holder {
        return match waiting.has_holder_ended {
            true => Doing::LockedOut(history.name(holder)),
            false => Doing::Locking(Some(history.name(holder))),
        };
    }
    match waiting.reason {
        None => Doing::Running,
        Some(Reason::Monitor | Reason::Lock) => Doing::Locking(None),
        Some(Reason::Notify) => Doing::Waiting("to be notified"),
        Some(Reason::Signal) => Doing::Waiting("to be signalled"),
        Some(Reason::Element) => Doing::Waiting("on an empty queue"),
        Some(Reason::Room) => Doing::Waiting("on a full queue"),
        Some(Reason::Permit) => Doing::Waiting("for a permit"),
        Some(Reason::Barrier) => Doing::Waiting("for the others at a barrier"),
        Some(Reason::Latch) => Doing::Waiting("for a latch to open"),
        Some(Reason::Unpark) => Doing::Waiting("to be unparked"),
        Some(Reason::Input) => Doing::Reading,
        Some(Reason::Sleep) => Doing::Sleeping,
        Some(Reason::Task | Reason::Join) => Doing::Joining,
        Some(Reason::Work) => Doing::Pooled,
    }
}
