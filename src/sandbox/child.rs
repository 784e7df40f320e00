//! A running program: talking to it, and holding it to its limits.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, mem, process};

use derive_more::Display;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::low_level::signal_name;

use super::command::{Command, Limits};
use super::confine::Confinement;
use super::reaper::{self, Group};
use super::scratch::bytes_under;
use super::streams::Streams;
use super::usage::{self, HAS_PROC, Meter};

/// How often the limits are checked.
const TICK: Duration = Duration::from_millis(25);
/// The most that passes on a child's clock between two checks. A longer gap means that cardring
/// was suspended or was not watching, which is not the program's doing.
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// One of the [`Limits`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum Limit {
    #[display("used too much processor time")]
    Cpu,
    #[display("ran out of time")]
    Wall,
    #[display("used too much memory")]
    Memory,
    #[display("started too many threads")]
    Threads,
    #[display("printed too much")]
    Output,
    #[display("wrote too much to its files")]
    Disk,
}

/// How a program ended. It completes the sentence "the program …".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum End {
    #[display("exited with status {_0}")]
    Exited(i32),
    #[display("was killed by {}", signal_name(*_0).map_or(format!("signal {_0}"), str::to_owned))]
    Signalled(i32),
    #[display("{_0} and was stopped")]
    Exceeded(Limit),
}

/// All that is left of a program once it has ended.
#[derive(Debug, Clone)]
pub struct Output {
    pub end: End,
    /// Its standard output, but for what was taken while it ran.
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// A confined program and all that it has started. Dropping it kills them.
///
/// Output is collected, and limits are enforced, only inside [`poll`](Self::poll) and the methods
/// that wait.
#[derive(Debug)]
pub struct Child {
    main: process::Child,
    group: Group,
    pub meter: Meter,
    confinement: Confinement,
    streams: Streams,
    limits: Limits,
    is_shell: bool,
    checked: Instant,
    wall: Duration,
    cpu: Duration,
    /// Whether it had used no processor time between the last two checks.
    is_resting: bool,
    /// Whether it does one job after another, as only our own runtimes do.
    is_a_server: bool,
    /// Processor time and output from before the last [`renew`](Self::renew).
    forgiven: (Duration, u64),
    end: Option<End>,
}

impl Command {
    /// Starts the program, with its standard input open.
    pub fn spawn(&self) -> io::Result<Child> {
        Child::start(self).map_err(|error| {
            let program = self.program.display();
            io::Error::new(error.kind(), format!("cannot start {program}: {error}"))
        })
    }

    /// Runs the program to its end, or to a limit, with nothing on its standard input.
    pub fn run(&self) -> io::Result<Output> {
        let mut child = self.spawn()?;
        child.close_input();
        child.wait()
    }
}

impl Child {
    fn start(command: &Command) -> io::Result<Self> {
        let group = Group::new()?;
        let (streams, [input, output, errors]) = Streams::open(command.terminal)?;
        let mut process = process::Command::new(&command.program);
        process
            .args(&command.args)
            .env_clear()
            .envs(command.env.iter().cloned())
            .current_dir(&command.folder)
            .process_group(group.id().as_raw_nonzero().get())
            .stdin(input)
            .stdout(output)
            .stderr(errors);
        let confinement = Confinement::impose(command, &mut process)?;
        Ok(Self {
            main: reaper::spawn(&mut process)?,
            meter: Meter::new(group.id()),
            group,
            confinement,
            streams,
            limits: command.limits,
            is_shell: command.is_shell,
            checked: Instant::now(),
            wall: Duration::ZERO,
            cpu: Duration::ZERO,
            is_resting: false,
            is_a_server: false,
            forgiven: (Duration::ZERO, 0),
            end: None,
        })
    }

    /// Queues bytes for standard input. It never blocks, and the program need not read them.
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.streams.send(bytes.as_ref());
    }

    /// Ends standard input, after what has been sent.
    pub fn close_input(&mut self) {
        self.streams.close_input();
    }

    /// Waits a moment, at most `timeout`, for output or for the end, and enforces the limits.
    pub fn poll(&mut self, timeout: Duration) -> io::Result<Option<End>> {
        if self.end.is_none() {
            self.streams.pump(timeout.min(TICK))?;
            if let Some(status) = self.main.try_wait()? {
                self.stop()?;
                // A write past the size limit fails, and many programs then exit as if all were well.
                let overrun = self.overrun_of_output().or_else(|| self.overrun_of_disk());
                self.end = Some(match (overrun, status.code()) {
                    (Some(limit), _) => End::Exceeded(limit),
                    // A shell reports its command's death by a signal as a status.
                    (None, Some(code @ 129..160)) if self.is_shell => End::Signalled(code - 128),
                    (None, Some(code)) => End::Exited(code),
                    (None, None) => End::Signalled(status.signal().unwrap_or(0)),
                });
            } else if let Some(limit) = self.overrun_of_output().or_else(|| self.overrun_of_usage())
            {
                self.stop()?;
                self.end = Some(End::Exceeded(limit));
            }
        }
        Ok(self.end)
    }

    /// Takes the next whole line of standard output, without its line end, waiting as long as the
    /// limits allow. The inner error is the program's end, if that comes first.
    pub fn read_line(&mut self) -> io::Result<Result<String, End>> {
        loop {
            let bytes = &mut self.streams.stdout.bytes;
            if let Some(length) = memchr::memchr(b'\n', bytes) {
                let line = String::from_utf8_lossy(&bytes[..length]).into_owned();
                bytes.drain(..=length);
                return Ok(Ok(line));
            }
            if let Some(end) = self.end {
                return Ok(Err(end));
            }
            self.poll(TICK)?;
        }
    }

    /// Waits for the program to end or to pass a limit.
    pub fn wait(mut self) -> io::Result<Output> {
        loop {
            if let Some(end) = self.poll(TICK)? {
                let stdout = mem::take(&mut self.streams.stdout.bytes);
                let stderr = mem::take(&mut self.streams.stderr.bytes);
                return Ok(Output { end, stdout, stderr });
            }
        }
    }

    /// Kills the program and all that it started, and collects their last output.
    pub fn stop(&mut self) -> io::Result<()> {
        /// Enough to empty the pipes, yet finite if a writer has escaped the group.
        const LAST_READS: usize = 64;
        self.group.kill();
        self.main.kill()?;
        self.main.wait()?;
        self.end.get_or_insert(End::Signalled(libc::SIGKILL));
        for _ in 0..LAST_READS {
            if !self.streams.pump(Duration::ZERO)? {
                break;
            }
        }
        Ok(())
    }

    /// The standard output that has arrived and has not been taken.
    pub fn stdout(&self) -> &[u8] {
        &self.streams.stdout.bytes
    }

    /// The standard error that has arrived.
    pub fn stderr(&self) -> &[u8] {
        &self.streams.stderr.bytes
    }

    /// Processor time spent, as of the last check.
    pub fn cpu(&self) -> Duration {
        self.cpu.saturating_sub(self.forgiven.0)
    }

    /// Time on the clock, as of the last check.
    pub fn wall(&self) -> Duration {
        self.wall
    }

    /// Sends `SIGQUIT` to the first process, which makes a JVM describe its threads, and says
    /// whether it did. A process that has no handler yet is spared, since it would die.
    pub fn send_quit(&self) -> bool {
        // Until it has ended it is unreaped, so the number is still its own.
        self.end.is_none()
            && usage::handles(self.main.id(), libc::SIGQUIT).unwrap_or(true)
            && kill_process(Pid::from_child(&self.main), Signal::QUIT).is_ok()
    }

    /// Gives a long-lived program its time and output afresh for its next job, and forgets its
    /// standard error. What it has spent since the last check, a moment ago, counts as the job's.
    pub fn renew(&mut self) {
        self.forgiven = (self.cpu, self.streams.stdout.total + self.streams.stderr.total);
        self.streams.stderr.bytes.clear();
        (self.wall, self.is_a_server) = (Duration::ZERO, true);
    }

    /// Lets the program write what was put in one of its writable folders after it started. Under
    /// root it runs as another user, who must own the files.
    pub fn hand_over(&self, path: &Path) -> io::Result<()> {
        self.confinement.hand_over(path)
    }

    fn overrun_of_output(&self) -> Option<Limit> {
        let printed = self.streams.stdout.total + self.streams.stderr.total - self.forgiven.1;
        (printed > self.limits.output).then_some(Limit::Output)
    }

    fn overrun_of_disk(&self) -> Option<Limit> {
        let written: u64 = self.confinement.writable.iter().map(|it| bytes_under(it)).sum();
        (written >= self.limits.disk).then_some(Limit::Disk)
    }

    fn overrun_of_usage(&mut self) -> Option<Limit> {
        let gap = self.checked.elapsed();
        // Starting `ps` costs far more than reading `/proc`. A program at rest grows little, and a
        // server lives so long that the checks add up.
        if gap < TICK * if *HAS_PROC && !self.is_resting && !self.is_a_server { 1 } else { 4 } {
            return None;
        }
        self.checked = Instant::now();
        let quarter_before = self.wall.as_millis() / 250;
        self.wall += gap.min(LONGEST_GAP);
        let usage = self.meter.usage();
        self.is_resting = usage.cpu <= self.cpu && self.wall > LONGEST_GAP;
        self.cpu = self.cpu.max(usage.cpu);
        let limits = &self.limits;
        let overruns = [
            (Limit::Memory, usage.memory > limits.memory),
            (Limit::Threads, usage.threads > limits.threads),
            (Limit::Cpu, self.cpu() > limits.cpu),
            (Limit::Wall, self.wall > limits.wall),
        ];
        let overrun = overruns.into_iter().find_map(|(limit, over)| over.then_some(limit));
        let disk_is_due = self.wall.as_millis() / 250 > quarter_before;
        overrun.or_else(|| disk_is_due.then(|| self.overrun_of_disk()).flatten())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
