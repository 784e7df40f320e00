//! One native run: starting the program, sampling it for the watchdog, and doing as that says.

use std::io;
use std::time::{Duration, Instant};

use super::stacks::{self, DumpLog, Thread};
use super::watchdog::{Budget, Inspection, MAX_OUTPUT, Sample, Watchdog, Watched};
use super::{Native, Patience};
use crate::run::execution::{Doing, Execution, Stop};
use crate::run::program::{Language, Program};
use crate::run::shell;
use crate::run::tail::Written;
use crate::run::work_dir::{Input, Length, WorkDir};
use crate::sandbox::{self, Activity, Child, End, Limits, Scratch};
use crate::util::text;

/// How often we look at a program that is owed answers, at one that is running, and at an old one.
const QUICK_LOOK: Duration = Duration::from_millis(8);
const SLOW_LOOK: Duration = Duration::from_millis(25);
const RARE_LOOK: Duration = Duration::from_millis(250);
/// How long a run may sleep that need not reach its end.
const BRIEF: Duration = Duration::from_secs(3);
/// How much of the console a prompt is looked for in.
const PROMPT_BYTES: usize = 2048;
/// The most that is kept of standard error, and of any flood.
const MAX_EXCERPT: usize = 1 << 20;

/// How the `java` launcher says that it never reached the program.
const LAUNCH_FAILURES: [&str; 3] = [
    "Error: Could not create the Java Virtual Machine",
    "Error occurred during initialization of VM",
    "Error: Could not find or load main class",
];

impl Native<'_> {
    /// Runs the program once, in a fresh folder, with this `scale` of budget. `held` is dropped once
    /// the program has shown that it spends its time waiting.
    pub(super) fn run_holding(
        &self,
        held: impl Sized,
        input: &Input,
        patience: Patience,
        scale: u32,
    ) -> io::Result<Execution> {
        let (program, root, logs) = (self.program, Scratch::new()?, Scratch::new()?);
        let dir = WorkDir::new(root.path(), program, input, false)?;
        let log = DumpLog(logs.path().join("threads"), 0);
        // The watchdog's budgets run out first, so that there is time to ask for a thread dump.
        let limits = Limits { cpu: Duration::MAX, output: 8 * MAX_OUTPUT, ..program.limits() };
        let mut options = log.options();
        options.extend(input.is_a_test.then(|| "-enableassertions".to_owned()));
        let command = program.command(&dir.folder, limits, &options);
        let command = command.write(root.path()).write(logs.path()).args(&dir.arguments);
        let mut process = Process {
            program,
            child: command.terminal(program.needs_terminal()).spawn()?,
            dir,
            log,
            threads: Vec::new(),
            answered: [0; 2],
            ends_input: input.ends,
            files: Written::default(),
        };
        let (cpu, wall, milestones) =
            (program.launch.cpu, program.launch.wall, input.length.milestones);
        let cut_short = (patience == Patience::Brief).then_some(BRIEF * scale);
        let watchdog = Watchdog::new(Budget { scale, cpu, wall, cut_short, milestones });
        let stop = process.watch(watchdog, &input.length, Some(held))?;
        let tail = process.unanswered().into_iter().find(|text| !text.trim().is_empty());
        let Process { child, dir, threads, .. } = process;
        Ok(Execution {
            tail: dir.scrub(&tail.unwrap_or_default()),
            threads: threads.into_iter().map(|it| it.state).collect(),
            ..account(program, stop, [child.stdout(), child.stderr()], &dir, root)?
        })
    }

    /// Runs the program to its end or to a hard limit, with nothing to read and no watchdog. This
    /// suits a program that computes for long in silence.
    pub fn run_unattended(&self, arguments: &[&str]) -> io::Result<Execution> {
        let (program, root) = (self.program, Scratch::new()?);
        let dir = WorkDir::new(root.path(), program, &Input::test(Vec::new(), Vec::new()), false)?;
        let ran = program.command(&dir.folder, program.limits(), &[]).args(arguments).run()?;
        account(program, Stop::Ended(ran.end), [&ran.stdout, &ran.stderr], &dir, root)
    }
}

/// What a run that is over did, unless this machine is to blame for it.
fn account(
    program: &Program,
    stop: Stop,
    [stdout, stderr]: [&[u8]; 2],
    dir: &WorkDir,
    root: Scratch,
) -> io::Result<Execution> {
    sandbox::check_room()?;
    // However much came before it, a thread's death must be among what is kept.
    let stderr = &stderr[memchr::memmem::find(stderr, stacks::DEATH.as_bytes()).unwrap_or(0)..];
    let excerpt =
        |bytes: &[u8]| dir.scrub(&String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_EXCERPT)]));
    // Standard output may be the record of a game, and is then wanted whole.
    let is_a_flood = stdout.len() as u64 > MAX_OUTPUT && stop != Stop::Ended(End::Exited(0));
    let stdout =
        if is_a_flood { excerpt(stdout) } else { dir.scrub(&String::from_utf8_lossy(stdout)) };
    let stderr = excerpt(stderr);
    let has_failed = matches!(stop, Stop::Ended(end) if end != End::Exited(0));
    let mut lines = stdout.lines().take(4).chain(stderr.lines().take(4));
    let complaint = lines.find(|line| LAUNCH_FAILURES.iter().any(|it| line.starts_with(it)));
    match (&program.language, stop, complaint) {
        (Language::Shell { line, .. }, Stop::Ended(end @ End::Exited(126 | 127)), _) => {
            shell::rule_out_machine(line, end)?;
        }
        (Language::Java(_), _, Some(said)) if has_failed => {
            let said = text::clip(said, 200);
            return Err(io::Error::other(format!("Java does not start on this machine: {said}")));
        }
        _ => {}
    }
    let exception =
        program.java().and_then(|_| stacks::exception(&stderr, &|it| program.frame(it)));
    Ok(Execution {
        stop,
        crashes: Vec::from_iter(exception.or_else(|| stacks::death(&stderr, has_failed))),
        threads: Vec::new(),
        tail: String::new(),
        kept: Vec::new(),
        threading: None,
        stdout,
        stderr,
        output: dir.output()?.to_owned(),
        folders_used: dir.folders_used(),
        _scratch: Some(root),
    })
}

/// A program that is running.
struct Process<'a> {
    program: &'a Program,
    child: Child,
    dir: WorkDir,
    log: DumpLog,
    /// Where a JVM's threads were when they were last inspected.
    threads: Vec<Thread>,
    /// The lengths of standard error and output at the last answer.
    answered: [usize; 2],
    /// Whether its input is still to be closed, once it has had every answer.
    ends_input: bool,
    files: Written,
}

impl Process<'_> {
    /// Returns once the program is dead.
    fn watch(
        &mut self,
        mut watchdog: Watchdog,
        length: &Length,
        mut held: Option<impl Sized>,
    ) -> io::Result<Stop> {
        let mut looked = Instant::now();
        loop {
            // A look costs a read for each thread, so a long run is looked at less often.
            let pause = match self.child.wall() {
                age if age.as_secs() < 1 && self.dir.answers.are_owed() => QUICK_LOOK,
                age => (age / 16).clamp(SLOW_LOOK, RARE_LOOK),
            };
            if let Some(end) = self.child.poll(pause.saturating_sub(looked.elapsed()))? {
                self.threads.clear();
                return Ok(Stop::Ended(end));
            }
            if looked.elapsed() < pause {
                continue;
            }
            // A longer gap is our own delay, and says nothing of what the program did in it.
            let gap = looked.elapsed().min(pause + 3 * SLOW_LOOK);
            looked = Instant::now();
            let sample = self.sample(gap, length)?;
            let stop = watchdog.look(&sample, self)?;
            // It may have ended by itself while we were making up our mind.
            if let (Some(stop), None) = (stop, self.child.poll(Duration::ZERO)?) {
                self.child.stop()?;
                return Ok(stop);
            }
            held.take_if(|_| watchdog.has_idled());
        }
    }

    fn sample(&mut self, gap: Duration, length: &Length) -> io::Result<Sample> {
        let activity = self.child.meter.activity();
        // Only now is a prompt that came before the wait sure to have arrived.
        self.child.poll(Duration::ZERO)?;
        self.files.update(self.dir.new_files(), &length.milestone_words);
        let console = self.child.stdout().len() + self.child.stderr().len();
        Ok(Sample {
            gap,
            activity,
            cpu: self.child.cpu(),
            wall: self.child.wall(),
            written: self.files.bytes + console as u64,
            milestones: self.files.milestones,
            has_files: self.files.has_files(),
            has_prompted: self.unanswered().iter().any(|text| !text.trim().is_empty()),
            is_owed_answers: self.dir.answers.are_owed(),
            shows_threads: self.program.java().is_some(),
        })
    }

    /// The end of what was printed since the last answer, on standard error and on standard output.
    fn unanswered(&self) -> [String; 2] {
        let since = |bytes: &[u8], from: usize| {
            String::from_utf8_lossy(&bytes[from.max(bytes.len().saturating_sub(PROMPT_BYTES))..])
                .into_owned()
        };
        [since(self.child.stderr(), self.answered[0]), since(self.child.stdout(), self.answered[1])]
    }
}

impl Watched for Process<'_> {
    fn inspect(&mut self) -> io::Result<Inspection> {
        let Self { program, child, log, .. } = self;
        let dump = program.java().map(|_| log.ask(child, &|it| program.frame(it))).transpose()?;
        let Some(threads) = dump.flatten() else {
            return Ok(Inspection {
                is_stuck: child.meter.is_deadlocked(),
                ..Inspection::default()
            });
        };
        let reads_input = threads.iter().any(|it| it.state.doing == Doing::Reading);
        let has_sleeper = threads.iter().any(|it| it.is_timed && !it.is_main);
        let may_go_on = threads.iter().any(|it| it.is_timed || it.state.doing == Doing::Running);
        let is_unchanged = self.threads == threads && child.meter.activity() != Activity::Busy;
        let is_stuck = !threads.is_empty() && !may_go_on && (reads_input || is_unchanged);
        self.threads = threads;
        Ok(Inspection { reads_input, is_stuck, has_sleeper })
    }

    fn answer(&mut self) -> bool {
        let Some(line) = self.dir.answer(&self.unanswered().join("\n")) else {
            let ends = std::mem::take(&mut self.ends_input);
            if ends {
                self.child.close_input();
            }
            return ends;
        };
        self.answered = [self.child.stderr().len(), self.child.stdout().len()];
        self.child.send(line + "\n");
        true
    }
}
