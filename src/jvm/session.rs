//! One confined JVM that runs a program many times, and the talk with its `Host`.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde::Deserialize;

use super::Schedulable;
use crate::sandbox::{Child, Command, Limits, Scratch};
use crate::schedule::{Chance, Delay, Error, History, Odds, Rule, RunRequest, Sites, Unsupported};
use crate::util::text;

/// What sets the host's lines apart from the JVM's own.
const MARK: &str = "cardring:";

const LOG: &str = "history";

const OPTIONS: &[&str] = &[
    "-XX:+IgnoreUnrecognizedVMOptions",
    // One identity hash for every object, so that the order of a hash table is the same each run.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=2",
    // An exception must read the same in the fortieth run as in the first.
    "-XX:-OmitStackTraceInFastThrow",
    "-Duser.timezone=UTC",
    // A run leaves little behind, and touching fresh memory costs more than collecting.
    "-Xmn16m",
];

/// The JDK's private packages that the copies of its classes use. Not every release has them all.
const EXPORTS: &[&str] = &["misc", "access", "invoke", "ref", "util"];

/// The threads that a JVM needs beside the program's.
const JVM_THREADS: u64 = 32;

/// A request in the lines that the host's `Request` reads.
fn lines(request: RunRequest<'_>, sites: &Sites) -> impl Display {
    fmt::from_fn(move |f| {
        for argument in request.arguments {
            writeln!(f, "argument {}", argument.replace(['\n', '\r'], " "))?;
        }
        if let Rule::Script(delays) = &request.plan.rule {
            for &Delay { kind, thread, site, visit, amount, millis } in delays {
                writeln!(f, "delay {kind} {thread} {site} {visit} {amount} {millis}")?;
            }
        } else {
            let Odds { chances, timing, pauses, kind, millis, shuffled_wakes, wakes_spuriously } =
                Odds::of(request.plan, sites);
            let timing = timing as u8;
            writeln!(
                f,
                "odds {kind} {timing} {millis} {pauses} {shuffled_wakes} {wakes_spuriously}"
            )?;
            for (site, Chance { one_in, visits, pauses, steps }) in
                chances.iter().enumerate().filter(|(_, it)| it.pauses > 0)
            {
                writeln!(
                    f,
                    "chance {site} {one_in} {visits} {pauses} {} {}",
                    steps.start, steps.end
                )?;
            }
        }
        if let Some(prefix) = &request.plan.prefix {
            write!(f, "prefix")?;
            prefix.iter().try_for_each(|thread| write!(f, " {thread}"))?;
            writeln!(f)?;
        }
        if let Some(length) = request.unshuffled {
            writeln!(f, "unshuffled {length}")?;
        }
        if request.is_a_test {
            writeln!(f, "test")?;
        }
        writeln!(f, "run {} {} {}", request.plan.seed, request.max_output, request.steps())
    })
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    /// The JVM has started, and has run none of the program yet.
    Ready,
    /// The program reads a line, having printed this.
    Ask(String),
    Ran {
        history: Box<History>,
        /// Whether all of the run's threads have ended.
        clean: bool,
    },
    Unsupported {
        /// `None` if it is the use of what the site names.
        why: Option<String>,
        site: usize,
    },
}

/// A JVM that is ready for a run. After an error, or once its [`Schedulable`] has been dropped, it
/// is of no further use.
#[derive(Debug)]
pub struct Session {
    pub(super) sites: Arc<Sites>,
    command: Command,
    jvm: Child,
    stage: PathBuf,
    /// Holds the log of the last run's events, which is too large for a pipe.
    logs: Scratch,
}

impl Session {
    /// The program works in `folder`, and may write anywhere in its parent `stage`. Between runs,
    /// everything in them may be replaced, but not the two folders themselves.
    pub fn start(
        program: &Schedulable<'_>,
        stage: &Path,
        folder: &Path,
        limits: Limits,
        readable: &[PathBuf],
    ) -> io::Result<Self> {
        let (build, runtime) = (program.build, program.runtime.class_path());
        let logs = Scratch::for_churn()?;
        let java = build.java(folder, limits).write(stage).write(logs.path());
        let exports = if program.borrows { EXPORTS } else { &[] };
        let export = |it| format!("--add-exports=java.base/jdk.internal.{it}=ALL-UNNAMED");
        let command = (build.class_path.iter().chain(readable))
            .fold(java, Command::read)
            .read(runtime)
            .read(program.bundle())
            .args(OPTIONS)
            .args(exports.iter().map(export))
            .arg("-cp")
            .arg(runtime)
            .arg("cardring.host.Host")
            .arg(program.bundle())
            .arg(logs.path().join(LOG))
            .arg(limits.threads.saturating_sub(JVM_THREADS).max(1).to_string())
            .arg(program.keeps_state.to_string())
            .arg(&build.main_class)
            .args(&build.class_path)
            .arg(folder);
        let jvm = start_jvm(&command)?;
        Ok(Self { sites: Arc::clone(&program.sites), command, jvm, stage: stage.to_owned(), logs })
    }

    /// Makes one run, in which the program may write all that is now in its stage. When it reads a
    /// line, `answer` gets what it has printed since the last, and gives the line or refuses.
    pub fn run(
        &mut self,
        request: RunRequest<'_>,
        mut answer: impl FnMut(&str) -> Option<String>,
    ) -> Result<History, Error> {
        self.jvm.hand_over(&self.stage)?;
        self.jvm.renew();
        self.jvm.send(lines(request, &self.sites).to_string());
        let mut printed = String::new();
        loop {
            match reply(&mut self.jvm)? {
                Reply::Ready => {}
                Reply::Ask(prompt) => {
                    self.jvm.send(match answer(&prompt) {
                        Some(line) => format!("line {}\n", line.replace(['\n', '\r'], " ")),
                        None if request.ends_input => "end\n".to_owned(),
                        None => "silence\n".to_owned(),
                    });
                    printed.push_str(&prompt);
                }
                Reply::Ran { mut history, clean } => {
                    if !clean {
                        // Threads that will never end must not count against a later run.
                        self.jvm.stop()?;
                        self.jvm = start_jvm(&self.command)?;
                    }
                    history.console.insert_str(0, &printed);
                    // The program could have put a link in its place.
                    let path = Some(self.logs.path().join(LOG)).filter(|it| !it.is_symlink());
                    let log = path.and_then(|path| fs::read(path).ok());
                    return log.and_then(|log| history.with_log(&log)).ok_or_else(garbled);
                }
                Reply::Unsupported { why, site } => {
                    return Err(Unsupported::at(&self.sites, site, why));
                }
            }
        }
    }
}

/// Until a JVM says that it is ready, whatever goes wrong with it is our failure.
fn start_jvm(command: &Command) -> io::Result<Child> {
    let mut jvm = command.spawn()?;
    match reply(&mut jvm) {
        Ok(_) => Ok(jvm),
        Err(Error::Io(error)) => Err(error),
        Err(Error::Unsupported(end)) => {
            let said = String::from_utf8_lossy(jvm.stderr());
            let said = said.lines().rfind(|line| !line.starts_with(char::is_whitespace));
            let cause = said.map_or(String::new(), |line| format!(": {}", text::clip(line, 200)));
            Err(io::Error::other(format!("the scheduler could not start, as {end}{cause}")))
        }
    }
}

fn garbled() -> Error {
    Unsupported::because("its JVM's report was garbled")
}

fn reply(jvm: &mut Child) -> Result<Reply, Error> {
    loop {
        let line = jvm.read_line()?;
        let line = line.map_err(|end| Unsupported::because(format!("its JVM {end}")))?;
        if let Some(json) = line.strip_prefix(MARK) {
            return serde_json::from_str(json).map_err(|_| garbled());
        }
    }
}
