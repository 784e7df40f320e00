//! What a natively run program says of its threads: stack traces, and a JVM's thread dumps.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::run::execution::{Crash, Doing, Frame, ThreadState};
use crate::run::tail::read_from;
use crate::sandbox::Child;
use crate::schedule::Place;
use crate::util::text;

/// How a JVM begins its report of a thread's death.
pub const DEATH: &str = "Exception in thread \"";

/// Finds a place in the program's source.
type Locate<'a> = &'a dyn Fn(&Place) -> Frame;

/// A line such as `at a.B.c(B.java:7)`, where the class or the file may follow a module and a slash.
struct Call<'a> {
    class: &'a str,
    method: &'a str,
    place: Option<(&'a str, &'a str)>,
}

impl<'a> Call<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (call, place) = line.trim().strip_prefix("at ")?.strip_suffix(')')?.split_once('(')?;
        let (class, method) = call.trim_start_matches("java.base/").rsplit_once('.')?;
        Some(Self { class, method, place: place.rsplit('/').next()?.split_once(':') })
    }

    fn is_jdk(&self) -> bool {
        ["java.", "javax.", "jdk.", "sun.", "com.sun."].iter().any(|it| self.class.starts_with(it))
    }
}

/// The innermost two of the program's own calls.
fn frames(calls: &[Call<'_>], locate: Locate<'_>) -> Vec<Frame> {
    let frame = |call: &Call<'_>| {
        let (file, line) = call.place.unzip();
        let line = line.and_then(|it| it.parse().ok()).unwrap_or(0);
        locate(&Place { class: call.class.to_owned(), file: file.map(str::to_owned), line })
    };
    calls.iter().filter(|it| !it.is_jdk()).take(2).map(frame).collect()
}

fn title(thread: &str) -> String {
    match thread {
        "main" => "the main thread".to_owned(),
        name => format!("thread `{}`", text::clip(name, 40)),
    }
}

/// The first uncaught exception on a JVM's standard error.
///
/// The JVM prints the heading apart from the trace, so when threads die together their headings
/// share a line and their traces follow in any order.
pub fn exception(stderr: &str, locate: Locate<'_>) -> Option<Crash> {
    let (thread, mut rest) = stderr.split_once(DEATH)?.1.split_once("\" ")?;
    while let Some(other) = rest.strip_prefix(DEATH) {
        rest = other.split_once("\" ")?.1;
    }
    let mut lines = rest.lines().take(200).peekable();
    let what = lines.next().unwrap_or_default();
    // A message may run over a few lines.
    for _ in 0..4 {
        lines.next_if(|line| Call::parse(line).is_none() && !line.contains(DEATH));
    }
    Some(Crash {
        is_unseen: false,
        thread: Some(title(thread)),
        is_main: thread == "main",
        class: what.split(':').next()?.rsplit('.').next().map(str::to_owned),
        message: what.split_once(": ").map(|(_, message)| message.to_owned()),
        frames: frames(&Vec::from_iter(lines.map_while(Call::parse)), locate),
    })
}

/// A thread's death as Python or Rust announces it. Python also prints a traceback for an error that
/// it caught and logged, so that counts only if the program `has_failed`.
pub fn death(stderr: &str, has_failed: bool) -> Option<Crash> {
    let words = ["Exception in thread ", "' panicked at ", ") panicked at "];
    let has_died = words.iter().any(|it| stderr.contains(it))
        || has_failed && stderr.contains("Traceback (most recent call last)");
    has_died.then(|| Crash { is_main: has_failed, ..Crash::default() })
}

/// One of the program's threads in a dump.
#[derive(Debug, PartialEq, Eq)]
pub struct Thread {
    pub state: ThreadState,
    pub is_main: bool,
    /// Whether it sleeps, or waits with a time limit.
    pub is_timed: bool,
}

impl Thread {
    /// `None` for one of the JVM's own.
    fn parse(entry: &str, locate: Locate<'_>) -> Option<Self> {
        let (name, details) = entry.lines().next()?.rsplit_once("\" #")?;
        let state = entry.split_once("Thread.State: ")?.1.split_whitespace().next()?;
        let calls = Vec::from_iter(entry.lines().filter_map(Call::parse));
        let is_in = |class: &str, method: &str| {
            let mut innermost = calls.iter().take_while(|it| it.is_jdk());
            innermost.any(|it| it.class.ends_with(class) && it.method.starts_with(method))
        };
        let joins = [("Thread", "join"), ("Executor", "awaitTermination"), ("FutureTask", "get")];
        let doing = match state {
            // A read that a thread is found in must be of the console.
            _ if is_in("java.io.FileInputStream", "read") => Doing::Reading,
            "BLOCKED" => Doing::Locking(None),
            _ if !state.ends_with("WAITING") => Doing::Running,
            _ if is_in("Executor", "getTask") => Doing::Pooled,
            _ if joins.iter().any(|(class, method)| is_in(class, method)) => Doing::Joining,
            _ if is_in("Lock", "lock") => Doing::Locking(None),
            _ if is_in("Queue", "take") || is_in("Deque", "take") => {
                Doing::Waiting("on an empty queue")
            }
            _ if is_in("Thread", "sleep") => Doing::Sleeping,
            _ => Doing::Waiting("to be woken"),
        };
        let (is_timed, is_daemon) = (state == "TIMED_WAITING", details.contains(" daemon "));
        // A timer that is counting down may yet wake the program.
        let is_a_timer = |it: &Call<'_>| it.class.contains("Timer") || it.class.contains("Schedul");
        calls.iter().find(|it| !is_daemon || !it.is_jdk() || is_timed && is_a_timer(it))?;
        let state = ThreadState { name: title(name), doing, frames: frames(&calls, locate) };
        Some(Self { state, is_main: name == "main", is_timed })
    }
}

/// The file to which a JVM adds its thread dumps, and how much of it has been read.
pub struct DumpLog(pub PathBuf, pub u64);

impl DumpLog {
    /// The JVM options that send a dump here, and keep it out of the program's own output.
    pub fn options(&self) -> Vec<String> {
        let file = format!("LogFile={}", self.0.display());
        let options = ["+UnlockDiagnosticVMOptions", "+LogVMOutput", "-DisplayVMOutput", &file];
        options.map(|it| format!("-XX:{it}")).into()
    }

    /// Asks the JVM where its threads are now. `None` if it ends first, or does not say.
    pub fn ask(&mut self, jvm: &mut Child, locate: Locate<'_>) -> io::Result<Option<Vec<Thread>>> {
        const LONGEST: Duration = Duration::from_secs(5);
        const PAUSE: Duration = Duration::from_millis(2);
        let (asked, was_sent) = (Instant::now(), jvm.send_quit());
        while was_sent && asked.elapsed() < LONGEST && jvm.poll(PAUSE)?.is_none() {
            let bytes = read_from(&self.0, self.1).unwrap_or_default();
            if let Some(threads) = dump(&String::from_utf8_lossy(&bytes), locate) {
                self.1 += bytes.len() as u64;
                return Ok(Some(threads));
            }
        }
        Ok(None)
    }
}

/// The first dump in a piece of the log, which is XML, once it is whole.
fn dump(log: &str, locate: Locate<'_>) -> Option<Vec<Thread>> {
    let dump = log.split_once("Full thread dump")?.1.split_once("JNI global ref")?.0;
    let entities =
        [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&apos;", "'"), ("&amp;", "&")];
    let dump = entities.iter().fold(dump.to_owned(), |text, (from, to)| text.replace(from, to));
    Some(dump.split("\n\"").skip(1).filter_map(|it| Thread::parse(it, locate)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn locate(place: &Place) -> Frame {
        Frame { place: place.to_string(), label: None, is_supplied: false }
    }

    #[test]
    fn threads_that_die_together_give_one_exception() {
        let stderr = "Exception in thread \"a\" Exception in thread \"b\" java.lang.IllegalStateException: no\n\
            more\n\tat java.base/java.util.ArrayDeque.pop(ArrayDeque.java:5)\n\tat cards.Pile$1.take(Pile.java:12)\n\
            java.lang.IllegalStateException: no\n\tat cards.Other.take(Other.java:3)\n";
        let crash = exception(stderr, &locate).unwrap();
        assert_eq!(crash.class(), "IllegalStateException");
        assert_eq!(Vec::from_iter(crash.frames.iter().map(|it| &it.place)), ["Pile.java:12"]);
    }

    #[test]
    fn a_trace_that_the_program_caught_and_printed_is_no_crash() {
        let stderr = "java.lang.InterruptedException\n\tat A.b(A.java:1)\n";
        assert_eq!(exception(stderr, &locate).or(death(stderr, true)), None);
    }

    #[test]
    fn a_dump_holds_only_the_programs_threads_and_only_once_it_is_whole() {
        let log = "Full thread dump:\n\n&quot;Finalizer&quot; #3 daemon nid=0x9\n   java.lang.Thread.State: WAITING\n\
            \tat java.lang.Object.wait(java.base@17.0.1/Native Method)\n\n\
            &quot;&lt;1&gt;&quot; #12 nid=0x1f\n   java.lang.Thread.State: BLOCKED (on object monitor)\n\tat P.&lt;init&gt;(P.java:4)\n\n\
            &quot;DestroyJavaVM&quot; #13 nid=32\n   java.lang.Thread.State: RUNNABLE\n\n";
        assert_eq!(dump(log, &locate), None);
        let threads = dump(&format!("{log}JNI global refs: 6"), &locate).unwrap();
        let [Thread { state: ThreadState { name, doing, frames }, .. }] = &threads[..] else {
            panic!()
        };
        assert_eq!(
            (&**name, doing, &*frames[0].place),
            ("thread `<1>`", &Doing::Locking(None), "P.java:4")
        );
    }
}
