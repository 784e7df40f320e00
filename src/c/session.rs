//! One confined process that forks a run of the program for each request.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::Schedulable;
use crate::sandbox::{Child, Command, Limits, Scratch};
use crate::schedule::{
    AppliedDelay, Crash, Error, Exit, History, Line, Odds, Rule, RunRequest, Sites, Stop, Thread,
    Unsupported,
};

/// The threads that the process needs beside the program's live ones.
const SPARE_THREADS: u64 = 32;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Ready,
    Ask,
    Ran(Report),
    /// With no `why`, it is the use of what the site names.
    Unsupported {
        why: Option<String>,
        site: usize,
    },
}

#[derive(Deserialize)]
struct Report {
    stop: Stop,
    /// The length of the log of events.
    log: u32,
    /// Where each thread was at the end.
    sites: Vec<usize>,
    delays: Vec<AppliedDelay>,
    lines: Vec<Line>,
    exit: Option<Exit>,
    crash: Option<Death>,
}

#[derive(Deserialize)]
struct Death {
    thread: usize,
    of: String,
    message: Option<String>,
    /// Innermost first.
    sites: Vec<usize>,
    /// The site that freed the memory in question, or 0.
    related: usize,
}

/// A process that is ready for a run. After an error it is of no further use.
#[derive(Debug)]
pub struct Session {
    sites: Arc<Sites>,
    /// The words of the line that runs the program.
    run: Vec<String>,
    max_threads: u64,
    server: Child,
    stage: PathBuf,
    /// They stay open, since the program could put links in their places.
    console: File,
    log: File,
    _shared: Scratch,
}

impl Session {
    /// The program works in `folder`, and may write anywhere in its parent `stage`.
    pub fn start(
        program: &Schedulable<'_>,
        stage: &Path,
        folder: &Path,
        limits: Limits,
        readable: &[PathBuf],
    ) -> Result<Self, Error> {
        let shared = Scratch::for_churn()?;
        fs::write(shared.path().join("sites"), &program.table)?;
        let create = |name| File::create_new(shared.path().join(name));
        let (console, log) = (create("console")?, create("history")?);
        let command = Command::new(program.executable(), folder).read(program.runtime);
        let command =
            readable.iter().fold(command, Command::read).write(stage).write(shared.path());
        let command =
            command.env("CARDRING", shared.path()).env("LD_BIND_NOW", "1").env("TZ", "UTC");
        let mut server = command.limits(limits).spawn()?;
        reply(&mut server)?;
        let (sites, run) = (Arc::clone(&program.sites), program.project.run.clone());
        let max_threads = limits.threads.saturating_sub(SPARE_THREADS);
        Ok(Self {
            sites,
            run,
            max_threads,
            server,
            stage: stage.to_owned(),
            console,
            log,
            _shared: shared,
        })
    }

    /// Makes one run, in which the program may write all that is now in its stage. When it reads a
    /// line, `answer` gets what it has printed since the last, and gives the line or refuses.
    pub fn run(
        &mut self,
        request: RunRequest<'_>,
        mut answer: impl FnMut(&str) -> Option<String>,
    ) -> Result<History, Error> {
        self.console.set_len(0)?;
        self.server.hand_over(&self.stage)?;
        self.server.renew();
        self.server.send(self.encode(request));
        let mut console = String::new();
        io::Seek::rewind(&mut self.console)?;
        loop {
            let (reply, mut printed) = (reply(&mut self.server)?, Vec::new());
            self.console.read_to_end(&mut printed)?;
            let printed = String::from_utf8_lossy(&printed);
            console.push_str(&printed);
            match reply {
                Reply::Ready => {}
                Reply::Ask => self.server.send(text(&match answer(&printed) {
                    Some(line) => format!("L{line}\n"),
                    None => if request.ends_input { "E" } else { "S" }.to_owned(),
                })),
                Reply::Ran(report) => return self.history(report, console).ok_or_else(garbled),
                Reply::Unsupported { why, site } => {
                    return Err(Unsupported::at(&self.sites, site, why));
                }
            }
        }
    }

    /// The request as the runtime's `Plan` has it, and then each list that this counts.
    fn encode(&self, request: RunRequest<'_>) -> Vec<u8> {
        let (plan, given) = (request.plan, request.arguments);
        let words = self
            .run
            .iter()
            .flat_map(|it| if it == "$@" { given } else { std::slice::from_ref(it) });
        let (words, odds) = (Vec::from_iter(words), Odds::of(plan, &self.sites));
        let script = if let Rule::Script(delays) = &plan.rule { &delays[..] } else { &[] };
        let prefix = plan.prefix.as_deref().unwrap_or_default();
        let limits = [request.max_output, request.steps(), self.max_threads];
        let mut numbers = vec![plan.seed as u32, (plan.seed >> 32) as u32];
        numbers.extend(limits.map(|it| it.try_into().unwrap_or(u32::MAX)));
        numbers.extend([request.is_a_test, plan.prefix.is_some()].map(u32::from));
        numbers.extend([
            odds.kind as u32,
            odds.timing as u32,
            odds.millis,
            odds.pauses,
            odds.wakes_spuriously.into(),
            odds.shuffled_wakes,
        ]);
        numbers.extend(
            [odds.chances.len(), script.len(), prefix.len(), words.len()].map(|it| it as u32),
        );
        numbers.extend(
            odds.chances
                .iter()
                .flat_map(|it| [it.one_in, it.visits, it.pauses, it.steps.start, it.steps.end]),
        );
        for it in script {
            numbers.extend([
                it.kind as u32,
                it.thread as u32,
                it.site as u32,
                it.visit,
                it.amount,
                it.millis,
            ]);
        }
        numbers.extend(prefix.iter().map(|&it| u32::from(it)));
        let numbers = numbers.into_iter().flat_map(u32::to_ne_bytes);
        numbers.chain(words.into_iter().flat_map(|it| text(it))).collect()
    }

    fn history(&self, report: Report, console: String) -> Option<History> {
        let Report { stop, log, sites, delays, lines, exit, crash } = report;
        let place = |site: &usize| (*site > 0).then(|| self.sites[*site].place.clone());
        let thread = |site| Thread { frames: Vec::from_iter(place(site)), ..Thread::default() };
        let crash = crash.map(|it| Crash {
            is_unseen: false,
            thread: it.thread,
            exception: it.of,
            message: place(&it.related).map(|it| format!("it was freed at {it}")).or(it.message),
            frames: it.sites.iter().filter_map(place).collect(),
        });
        let (threads, crashes) = (sites.iter().map(thread).collect(), Vec::from_iter(crash));
        let mut log = vec![0; u64::from(log).min(self.log.metadata().ok()?.len()) as usize];
        self.log.read_exact_at(&mut log, 0).ok()?;
        History { stop, threads, crashes, exit, delays, lines, console, ..History::default() }
            .with_log(&log)
    }
}

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_ne_bytes(), text.as_bytes()].concat()
}

fn garbled() -> Error {
    Unsupported::because("its report was garbled")
}

fn reply(server: &mut Child) -> Result<Reply, Error> {
    let line =
        server.read_line()?.map_err(|end| Unsupported::because(format!("its process {end}")))?;
    serde_json::from_str(&line).map_err(|_| garbled())
}
