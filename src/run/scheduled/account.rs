//! A scheduled run's history, in the terms of an execution.

use std::io;
use std::sync::{Arc, OnceLock};

use super::races;
use super::stage::Stage;
use crate::finding::{Cause, Check, Finding};
use crate::run::execution::{Crash, Doing, Execution, Stop, ThreadState};
use crate::run::fault::show_threads;
use crate::run::threading::Threading;
use crate::run::work_dir::WorkDir;
use crate::sandbox::End;
use crate::schedule::{self, Analysis, BusyWait, History, Reason, Waiting};

pub fn execution(stage: &Stage<'_>, mut history: History, dir: &WorkDir) -> io::Result<Execution> {
    let (program, sites) = (stage.program, stage.sites());
    let analysis = Analysis::of(&history, sites);
    let stdout = dir.scrub(&std::mem::take(&mut history.console));
    let crash = |crash: &schedule::Crash| Crash {
        thread: Some(history.name(crash.thread)),
        is_main: crash.thread == 0,
        is_unseen: crash.is_unseen,
        class: crash.exception.rsplit('.').next().map(str::to_owned),
        message: crash.message.as_deref().map(|message| dir.scrub(message)),
        frames: crash.frames.iter().take(2).map(|place| program.frame(place)).collect(),
    };
    // An assertion that fails has failed, whether or not anyone asks its task how it went.
    let (failed, kept): (Vec<_>, _) =
        history.kept.iter().map(crash).partition(Crash::is_an_assertion);
    let state = |it: &Waiting| {
        // A stack shows a call that blocks, but neither a loop nor a method that is not yet entered.
        let site = it.site.filter(|_| matches!(it.reason, None | Some(Reason::Monitor)));
        let places = site.map(|site| &sites[site].place).into_iter();
        let frames = places.chain(&history.threads[it.thread].frames).map(|it| program.frame(it));
        ThreadState { frames: frames.collect(), ..thread(stage, &history, it) }
    };
    let mut threads = Vec::from_iter(analysis.waiting.iter().map(state));
    threads.extend(history.exit.map(|exit| ThreadState {
        name: history.name(exit.thread),
        doing: Doing::Exiting,
        frames: vec![program.frame(&sites[exit.site].place)],
    }));
    let tail = stdout.lines().rev().take(8).collect::<Vec<_>>().into_iter().rev();
    Ok(Execution {
        stop: stop(&history, &analysis),
        crashes: failed.into_iter().chain(history.crashes.iter().map(crash)).collect(),
        kept,
        threads,
        tail: tail.collect::<Vec<_>>().join("\n"),
        threading: Some(Threading {
            races: races::of(stage, &history, &analysis.races),
            busy_waits: busy_waits(stage, &history, &analysis),
            hidden_hang: hidden_hang(stage, &history, &analysis),
            history,
            analysis,
            sites: Arc::clone(sites),
            deeds: OnceLock::new(),
            frames: Arc::clone(&stage.frames),
        }),
        stdout,
        stderr: String::new(),
        output: dir.output()?.to_owned(),
        folders_used: dir.folders_used(),
        _scratch: None,
    })
}

fn thread(stage: &Stage<'_>, history: &History, it: &Waiting) -> ThreadState {
    let frames = Vec::from_iter(it.site.and_then(|site| stage.frames.get(site)).cloned());
    ThreadState { name: history.name(it.thread), doing: doing(history, it), frames }
}

fn busy_waits(stage: &Stage<'_>, history: &History, analysis: &Analysis) -> Vec<Finding> {
    let finding = |wait: &BusyWait| {
        let frame = stage.frames.get(wait.site).filter(|frame| !frame.is_supplied)?;
        let message = match wait.sleeps {
            true => "a thread waits by sleeping and looking again",
            false => "a thread waits by going round a loop, which keeps a processor busy",
        };
        let name = history.name(wait.thread);
        let note = format!("{name} went round this loop, changing nothing, until another acted");
        let finding = Finding::warning(Check::BusyWait, message)
            .caused_by(Cause::Statement(frame.place.clone()))
            .help("block until there is something to do: wait on a condition, a semaphore or a thread");
        Some(frame.show(finding, note))
    };
    analysis.busy_waits.iter().filter_map(finding).collect()
}

fn hidden_hang(stage: &Stage<'_>, history: &History, analysis: &Analysis) -> Option<Finding> {
    let time_out = analysis.time_out.as_ref()?;
    let threads = Vec::from_iter(time_out.waiting.iter().map(|it| thread(stage, history, it)));
    let finding = Finding::warning(Check::Finishes, "the program hangs until a time-out ends it");
    let (name, millis) = (history.name(time_out.thread), time_out.millis);
    Some(
        show_threads(finding, &threads)
            .note(format!("nothing could happen until {name} gave up waiting, after {millis} ms"))
            .help("when the work is over, wake every thread that waits, and shut pools down"),
    )
}

fn stop(history: &History, analysis: &Analysis) -> Stop {
    match analysis.fate {
        schedule::Fate::Finished => {
            Stop::Ended(End::Exited(history.exit.map_or(0, |it| it.status)))
        }
        schedule::Fate::Stuck => Stop::Deadlock,
        schedule::Fate::BusyWaiting => Stop::BusyWaits,
        schedule::Fate::Livelock => Stop::Spins,
        schedule::Fate::Overrun => Stop::OutOfTime,
        schedule::Fate::Endless => Stop::PlaysOn,
        schedule::Fate::Asking => Stop::Asks,
    }
}

fn doing(history: &History, waiting: &Waiting) -> Doing {
    if let Some(holder) = waiting.holder {
        return match waiting.has_holder_ended {
            _ if waiting.reason == Some(Reason::Initialiser) => {
                Doing::Initialising(history.name(holder))
            }
            true => Doing::LockedOut(history.name(holder)),
            false => Doing::Locking(Some(history.name(holder))),
        };
    }
    match waiting.reason {
        None => Doing::Running,
        Some(Reason::Monitor | Reason::Lock | Reason::Initialiser) => Doing::Locking(None),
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
