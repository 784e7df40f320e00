//! What a natively run program says of its threads, in the terms of an execution.

use crate::jvm::{self, Exception, Thread, ThreadDump};
use crate::run::execution::{Crash, Doing, Frame, ThreadState};
use crate::run::program::Program;
use crate::schedule::Place;
use crate::util::text;

/// How the runtimes of Java, Python and Rust announce on standard error that a thread has died.
const THREAD_DEATHS: [&str; 3] = ["Exception in thread ", "' panicked at ", ") panicked at "];
/// Python prints this for an error that it caught and logged too, so it takes a failure as well.
const TRACEBACK: &str = "Traceback (most recent call last)";

/// The first error that nothing caught, in a program that `has_failed` as a whole or has not.
pub fn crash(program: &Program, stderr: &str, has_failed: bool) -> Option<Crash> {
    let Some(exception) = program.java().and_then(|_| Exception::first_in(stderr)) else {
        let thread_died = THREAD_DEATHS.iter().any(|words| stderr.contains(words));
        let is_main = has_failed && (thread_died || stderr.contains(TRACEBACK));
        return (thread_died || is_main).then(|| Crash { is_main, ..Crash::default() });
    };
    Some(Crash {
        thread: Some(name(&exception.thread)),
        is_main: exception.thread == "main",
        class: Some(exception.class().to_owned()),
        message: exception.what.split_once(": ").map(|(_, message)| message.to_owned()),
        frames: own_frames(program, &exception.frames).take(2).collect(),
    })
}

pub fn threads(program: &Program, dump: &ThreadDump) -> Vec<ThreadState> {
    let state = |thread: &Thread| ThreadState {
        name: name(&thread.name),
        doing: doing(thread),
        frames: own_frames(program, &thread.frames).take(1).collect(),
    };
    dump.threads.iter().map(state).collect()
}

fn name(thread: &str) -> String {
    match thread {
        "main" => "the main thread".to_owned(),
        name => format!("thread `{}`", text::clip(name, 40)),
    }
}

fn own_frames(program: &Program, frames: &[jvm::Frame]) -> impl Iterator<Item = Frame> {
    frames.iter().filter(|frame| !frame.is_jdk()).map(|frame| {
        let (file, line) = frame.place.clone().unzip();
        program.frame(&Place { class: frame.class.clone(), file, line: line.unwrap_or(0) })
    })
}

fn doing(thread: &Thread) -> Doing {
    let calls = |class: &str, method: &str| {
        thread.frames.iter().take_while(|it| it.is_jdk()).any(|it| it.is(class, method))
    };
    let joins = [("Thread", "join"), ("Executor", "awaitTermination"), ("FutureTask", "get")];
    match thread.state {
        _ if thread.reads_input() => Doing::Reading,
        jvm::ThreadState::Running => Doing::Running,
        jvm::ThreadState::Blocked => Doing::Locking(None),
        _ if calls("Executor", "getTask") => Doing::Pooled,
        _ if joins.iter().any(|(class, method)| calls(class, method)) => Doing::Joining,
        _ if calls("Lock", "lock") => Doing::Locking(None),
        _ if calls("Queue", "take") || calls("Deque", "take") => {
            Doing::Waiting("on an empty queue")
        }
        _ if calls("Thread", "sleep") => Doing::Sleeping,
        _ => Doing::Waiting("to be woken"),
    }
}
