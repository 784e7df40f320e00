//! Reading what a JVM says about its threads: stack traces and thread dumps.

/// One frame of a stack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    /// The full name of the class.
    pub class: String,
    pub method: String,
    /// The source file's name and line, if the class records them.
    pub place: Option<(String, u32)>,
}

impl Frame {
    /// Reads `at a.B.c(B.java:7)`, where the class or the file may follow a module and a slash.
    fn parse(line: &str) -> Option<Self> {
        let (call, place) = line.trim().strip_prefix("at ")?.strip_suffix(')')?.split_once('(')?;
        let call = call.strip_prefix("java.base/").unwrap_or(call);
        let (class, method) = call.rsplit_once('.')?;
        let place = place.rsplit('/').next()?.split_once(':');
        let place = place.and_then(|(file, line)| Some((file.to_owned(), line.parse().ok()?)));
        Some(Self { class: class.to_owned(), method: method.to_owned(), place })
    }

    /// Whether the code is the JDK's and not the program's.
    pub fn is_jdk(&self) -> bool {
        ["java.", "javax.", "jdk.", "sun.", "com.sun."]
            .iter()
            .any(|prefix| self.class.starts_with(prefix))
    }

    /// Whether this is a call of `method` in a class whose name ends with `class`.
    pub fn is(&self, class: &str, method: &str) -> bool {
        self.class.ends_with(class) && self.method.starts_with(method)
    }
}

/// An exception that ended a thread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    pub thread: String,
    /// Its class and message.
    pub what: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

impl Exception {
    /// How the JVM begins its report of one.
    pub const HEADING: &str = "Exception in thread \"";

    /// The first uncaught exception on a JVM's standard error.
    ///
    /// The JVM prints the heading apart from the trace, so when threads die together their
    /// headings share a line and their traces follow in any order.
    pub fn first_in(stderr: &str) -> Option<Self> {
        let (thread, mut rest) = stderr.split_once(Self::HEADING)?.1.split_once("\" ")?;
        while let Some(other) = rest.strip_prefix(Self::HEADING) {
            rest = other.split_once("\" ")?.1;
        }
        let mut lines = rest.lines().take(200).peekable();
        let what = lines.next().unwrap_or_default().to_owned();
        // A message may run over a few lines.
        for _ in 0..4 {
            lines.next_if(|line| Frame::parse(line).is_none() && !line.contains(Self::HEADING));
        }
        let frames = lines.map_while(Frame::parse).collect();
        Some(Self { thread: thread.to_owned(), what, frames })
    }

    /// The name of its class, without the package.
    pub fn class(&self) -> &str {
        let class = self.what.split(':').next().unwrap_or_default();
        class.rsplit('.').next().unwrap_or(class)
    }
}

/// What a thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadState {
    Running,
    /// It waits to enter a monitor.
    Blocked,
    /// It waits, with no time limit, for another thread to act.
    Waiting,
    /// It sleeps, or waits with a time limit.
    Sleeping,
}

/// One of the program's threads in a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thread {
    pub name: String,
    pub state: ThreadState,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

/// The program's threads at one instant, without the JVM's own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ThreadDump {
    pub threads: Vec<Thread>,
}

impl ThreadDump {
    /// The JVM options that send a dump to `log`, and keep it out of the program's own output.
    pub fn options(log: &std::path::Path) -> Vec<String> {
        let options =
            ["-XX:+UnlockDiagnosticVMOptions", "-XX:+LogVMOutput", "-XX:-DisplayVMOutput"];
        options
            .map(str::to_owned)
            .into_iter()
            .chain([format!("-XX:LogFile={}", log.display())])
            .collect()
    }

    /// Reads the first dump in a piece of such a log, once it is whole.
    pub fn parse(log: &str) -> Option<Self> {
        let dump = log.split_once("Full thread dump")?.1.split_once("JNI global ref")?.0;
        // The log is XML.
        let entities =
            [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&apos;", "'"), ("&amp;", "&")];
        let dump = entities.iter().fold(dump.to_owned(), |text, (from, to)| text.replace(from, to));
        Some(Self { threads: dump.split("\n\"").skip(1).filter_map(Thread::parse).collect() })
    }
}

impl Thread {
    /// Whether it is inside a read that, in a thread which is not running, must be of the console.
    pub fn reads_input(&self) -> bool {
        self.frames.first().is_some_and(|frame| frame.is("java.io.FileInputStream", "read"))
    }

    /// Whether it can get further with no help from another thread or from the keyboard.
    pub fn may_go_on(&self) -> bool {
        matches!(self.state, ThreadState::Running | ThreadState::Sleeping) && !self.reads_input()
    }

    fn parse(entry: &str) -> Option<Self> {
        let (name, details) = entry.lines().next()?.rsplit_once("\" #")?;
        let state = match entry.split_once("Thread.State: ")?.1.split_whitespace().next()? {
            "BLOCKED" => ThreadState::Blocked,
            "WAITING" => ThreadState::Waiting,
            "TIMED_WAITING" => ThreadState::Sleeping,
            _ => ThreadState::Running,
        };
        let frames: Vec<Frame> = entry.lines().filter_map(Frame::parse).collect();
        let is_the_programs = if details.contains(" daemon ") {
            // A timer that is counting down may yet wake the program.
            let is_a_timer =
                |frame: &Frame| ["Timer", "Schedul"].iter().any(|word| frame.class.contains(word));
            frames
                .iter()
                .any(|frame| !frame.is_jdk() || state == ThreadState::Sleeping && is_a_timer(frame))
        } else {
            !frames.is_empty()
        };
        is_the_programs.then(|| Self { name: name.to_owned(), state, frames })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_die_together_give_one_exception() {
        let stderr = "Exception in thread \"a\" Exception in thread \"b\" java.lang.IllegalStateException: no\n\
            more\n\tat java.base/java.util.ArrayDeque.pop(ArrayDeque.java:5)\n\tat cards.Pile$1.take(Pile.java:12)\n\
            java.lang.IllegalStateException: no\n\tat cards.Other.take(Other.java:3)\n";
        let exception = Exception::first_in(stderr).unwrap();
        assert_eq!(exception.class(), "IllegalStateException");
        let frames: Vec<_> =
            exception.frames.iter().map(|it| (it.is_jdk(), it.place.clone().unwrap().1)).collect();
        assert_eq!(frames, [(true, 5), (false, 12)]);
    }

    #[test]
    fn a_trace_that_the_program_caught_and_printed_is_no_crash() {
        assert_eq!(
            Exception::first_in("java.lang.InterruptedException\n\tat A.b(A.java:1)\n"),
            None
        );
    }

    #[test]
    fn a_dump_holds_only_the_programs_threads_and_only_once_it_is_whole() {
        let log = "Full thread dump:\n\n&quot;Finalizer&quot; #3 daemon nid=0x9\n   java.lang.Thread.State: WAITING\n\
            \tat java.lang.Object.wait(java.base@17.0.1/Native Method)\n\n\
            &quot;one&quot; #12 nid=0x1f\n   java.lang.Thread.State: BLOCKED (on object monitor)\n\tat P.&lt;init&gt;(P.java:4)\n\n\
            &quot;DestroyJavaVM&quot; #13 nid=32\n   java.lang.Thread.State: RUNNABLE\n\n";
        assert_eq!(ThreadDump::parse(log), None);
        let frame =
            Frame { class: "P".into(), method: "<init>".into(), place: Some(("P.java".into(), 4)) };
        let thread =
            Thread { name: "one".into(), state: ThreadState::Blocked, frames: vec![frame] };
        assert_eq!(
            ThreadDump::parse(&format!("{log}JNI global refs: 6")).unwrap().threads,
            [thread]
        );
    }
}
