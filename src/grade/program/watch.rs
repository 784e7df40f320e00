//! One run of a program: answering it, and telling early that it will never end.
//!
//! Nothing here is measured on the clock alone, since a loaded machine must give the same answer.
//! Work is counted in processor time, and waiting only while no thread wants a processor.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Program;
use super::stage::{Input, Stage};
use crate::java::{Thread, ThreadDump};
use crate::process::{Activity, Child, End, Limit, Limits, Scratch, files_under};
use crate::text;

/// How often we look at a program that is owed answers, and at one that is playing.
const QUICK_LOOK: Duration = Duration::from_millis(4);
const SLOW_LOOK: Duration = Duration::from_millis(25);
/// How long a program is still before we ask its threads why, and between such questions at first.
const STILL: Duration = Duration::from_millis(100);
/// A program that has waited this long is not one that keeps a processor busy.
const DOZE: Duration = Duration::from_millis(40);
/// More output than any game needs, on the console or in files.
const FLOOD: u64 = 4 << 20;
/// So many wake-ups of every sleeper, without a byte written, are more than a game has turns.
const NAPS: u64 = 80;
/// So many wake-ups of `main`, while no other thread stirs, show that nobody is playing.
const LONE_NAPS: u64 = 8;
/// The most of each console stream that is kept.
const KEPT: usize = 1 << 20;

/// How long a run is given before we say that it will never end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patience {
    /// 1 for a first try, up to [`Self::FULL`] for one that is to cost a mark.
    pub scale: u32,
    /// How long it may wait in all, if that is less than the assignment allows.
    pub cut_short: Option<Duration>,
    /// More turns than any game on its deck takes, over all players.
    pub turns: usize,
}

impl Patience {
    pub const FULL: u32 = 4;
}

/// Why a run is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It ended, or passed a hard limit.
    Ended(End),
    /// It waits for input and has had every answer.
    Asks,
    /// Every thread waits for another.
    Deadlock,
    /// It played far more turns than a game has.
    PlaysOn,
    /// Its threads sleep and wake, and write nothing.
    Polls,
    /// It computes and writes nothing.
    Spins,
    /// It wrote, or computed while writing, far more than a game needs.
    Floods,
    /// It slept or waited for a long time, and wrote nothing.
    Silent,
    /// It is still writing, slowly, and its time is up.
    Slow,
}

impl Stop {
    /// Whether more patience or a quieter machine might have seen the program finish.
    pub fn is_a_time_out(self) -> bool {
        matches!(
            self,
            Self::Polls
                | Self::Spins
                | Self::Floods
                | Self::Ended(End::Exceeded(
                    Limit::Cpu | Limit::Wall | Limit::Output | Limit::Disk
                ))
        )
    }
}

/// What one run left behind. Its files last as long as this value.
#[derive(Debug)]
pub struct Watched {
    pub stop: Stop,
    pub stdout: String,
    pub stderr: String,
    /// What it printed after its last answer.
    pub last_words: String,
    /// Where its threads were when we stopped it.
    pub dump: Option<ThreadDump>,
    /// The folder that holds its files, and nothing of ours.
    pub output: PathBuf,
    pub stage: Stage,
    _root: Scratch,
}

impl Program {
    /// Runs the program once, in a fresh folder. `dozes` is called once it has shown that it spends
    /// its time waiting, and perhaps again.
    pub(super) fn watch(
        &self,
        input: &Input,
        patience: Patience,
        dozes: &mut dyn FnMut(),
    ) -> io::Result<Watched> {
        let (root, logs) = (Scratch::new()?, Scratch::new()?);
        let mut stage = self.lay_out_input(root.path(), input)?;
        let log = logs.path().join("threads");
        // Our own budgets run out first, so that there is time to ask for a thread dump.
        let limits = Limits {
            cpu: 2 * self.launch.cpu(),
            output: 8 * FLOOD,
            ..self.limits()
        };
        let command = self.command_with(&stage.folder, limits, &ThreadDump::options(&log));
        let command = command
            .write(root.path())
            .write(logs.path())
            .args(&stage.arguments);
        let child = command.terminal(self.approach.terminal).spawn()?;

        let mut watch = Watch {
            child,
            stage: &mut stage,
            root: root.path(),
            patience,
            cpu: self.launch.cpu() * patience.scale / Patience::FULL,
            waiting: self.launch.wall(),
            log: self.java().map(|_| (log.as_path(), 0)),
            answered: (0, 0),
            written: 0,
            turns: Turns::default(),
            waited: Duration::ZERO,
            lull: Lull::default(),
        };
        let stop = watch.until_over(dozes)?;
        let dump = if matches!(stop, Stop::Ended(_)) {
            None
        } else {
            watch
                .lull
                .dump
                .take()
                .map_or_else(|| watch.dump(), |dump| Ok(Some(dump)))?
        };
        watch.child.stop()?;

        let scrub = |text: &str| {
            text.replace(&format!("{}/", watch.stage.folder.display()), "")
                .replace(&*root.path().to_string_lossy(), "..")
        };
        let console =
            |bytes: &[u8]| scrub(&String::from_utf8_lossy(&bytes[..bytes.len().min(KEPT)]));
        let (stdout, stderr, last_words) = (
            console(watch.child.stdout()),
            console(watch.child.stderr()),
            scrub(&watch.unanswered()),
        );
        Ok(Watched {
            stop,
            stdout,
            stderr,
            last_words,
            dump,
            output: stage.output()?.to_owned(),
            stage,
            _root: root,
        })
    }
}

struct Watch<'a> {
    child: Child,
    stage: &'a mut Stage,
    root: &'a Path,
    patience: Patience,
    /// The processor time that this run may use.
    cpu: Duration,
    /// How long it may wait in all.
    waiting: Duration,
    /// Where a JVM writes its dumps, and how much of that has been read.
    log: Option<(&'a Path, u64)>,
    /// The lengths of standard output and error at the last answer.
    answered: (usize, usize),
    /// Bytes on the console and in files, at the last look.
    written: u64,
    turns: Turns,
    /// Time in all during which no thread wanted a processor.
    waited: Duration,
    lull: Lull,
}

/// The time since the program last wrote anything or was answered.
#[derive(Default)]
struct Lull {
    /// Its processor time when the lull began.
    cpu: Duration,
    /// How long it has waited since.
    waited: Duration,
    /// The value of `waited` at the last dump.
    dumped: Duration,
    dump: Option<ThreadDump>,
    /// How often each thread had woken when it was first seen asleep.
    naps: BTreeMap<u32, u64>,
    /// Whether it asked for input and got none.
    refused: bool,
}

impl Watch<'_> {
    fn until_over(&mut self, dozes: &mut dyn FnMut()) -> io::Result<Stop> {
        let mut looked = Instant::now();
        loop {
            let pause = if self.stage.answers.are_owed() && self.child.wall().as_secs() < 1 {
                QUICK_LOOK
            } else {
                SLOW_LOOK
            };
            if let Some(end) = self.child.poll(pause.saturating_sub(looked.elapsed()))? {
                return Ok(Stop::Ended(end));
            }
            if looked.elapsed() >= pause {
                // A longer gap is our own delay, and says nothing of what the program did in it.
                let gap = looked.elapsed().min(4 * SLOW_LOOK);
                looked = Instant::now();
                if let Some(stop) = self.look(gap)? {
                    // It may have ended by itself while we were making up our mind.
                    return Ok(self.child.poll(Duration::ZERO)?.map_or(stop, Stop::Ended));
                }
                if self.waited >= DOZE {
                    dozes();
                }
            }
        }
    }

    fn look(&mut self, gap: Duration) -> io::Result<Option<Stop>> {
        let activity = self.child.activity();
        // Only now is a prompt that came before the wait sure to have arrived.
        self.child.poll(Duration::ZERO)?;
        let files: Vec<(PathBuf, u64)> = files_under(self.root)
            .filter(|file| !self.stage.was_given(file))
            .filter_map(|file| file.metadata().ok().map(|it| (file, it.len())))
            .collect();
        let written = (self.child.stdout().len() + self.child.stderr().len()) as u64
            + files.iter().map(|(_, size)| size).sum::<u64>();
        if written != self.written {
            self.written = written;
            self.begin_lull();
            self.turns.count(&files);
        } else if activity != Activity::Busy {
            self.lull.waited += gap;
        }
        if activity != Activity::Busy {
            self.waited += gap;
        }
        if self.wants_input(activity) {
            match self.stage.answers.clone().next(&self.unanswered()) {
                Some(_) => self.answer(),
                None => self.lull.refused = true,
            }
        }
        match self.over_budget() {
            None if activity != Activity::Busy => self.why_still(),
            stop => Ok(stop),
        }
    }

    fn begin_lull(&mut self) {
        self.lull = Lull {
            cpu: self.child.cpu(),
            ..Lull::default()
        };
    }

    /// A line is sent only once it is waited for, since many programs open a new reader for each
    /// prompt, and the first would swallow both lines.
    fn wants_input(&self, activity: Activity) -> bool {
        let has_prompted = !self.unanswered().trim().is_empty();
        let is_owed = self.stage.answers.are_owed();
        match activity {
            // A terminal passes a line on a moment later, so the last one may still be on its way.
            Activity::Reading => has_prompted || self.lull.waited >= STILL / 2,
            Activity::Busy => false,
            // An event loop waits for input without reading, and some systems do not show a read.
            Activity::Waiting if self.log.is_some() => false,
            Activity::Waiting | Activity::Idle => match &self.lull.dump {
                Some(dump) => dump.threads.iter().any(|thread| thread.reads_input()),
                None => {
                    self.log.is_none()
                        && is_owed
                        && self.lull.waited >= if has_prompted { STILL } else { 10 * STILL }
                }
            },
        }
    }

    /// The end of what was printed since the last answer.
    fn unanswered(&self) -> String {
        const MOST: usize = 2048;
        let tail = |bytes: &[u8], from: usize| {
            String::from_utf8_lossy(&bytes[from.max(bytes.len().saturating_sub(MOST))..])
                .into_owned()
        };
        [
            tail(self.child.stderr(), self.answered.1),
            tail(self.child.stdout(), self.answered.0),
        ]
        .join("\n")
    }

    fn answer(&mut self) {
        if let Some(line) = self.stage.answers.next(&self.unanswered()) {
            self.answered = (self.child.stdout().len(), self.child.stderr().len());
            self.child.send(line + "\n");
            self.begin_lull();
        }
    }

    fn over_budget(&self) -> Option<Stop> {
        let (
            Patience {
                scale,
                cut_short,
                turns,
            },
            waiting,
        ) = (self.patience, self.waiting);
        // A sleepy program would take minutes to play as many turns as a quick one is allowed.
        let turns = if self.waited > waiting / 12 {
            turns / 3
        } else {
            turns
        };
        let budgets = [
            (Stop::PlaysOn, self.turns.total > turns),
            (
                Stop::Spins,
                self.child.cpu() - self.lull.cpu > self.cpu / 3
                    && self.lull.waited < self.child.cpu() - self.lull.cpu,
            ),
            (
                Stop::Floods,
                self.written > FLOOD * u64::from(scale) || self.child.cpu() > self.cpu,
            ),
            (Stop::Silent, self.lull.waited > waiting / 2),
            (
                Stop::Slow,
                self.waited > cut_short.unwrap_or(waiting).min(waiting),
            ),
        ];
        budgets
            .into_iter()
            .find_map(|(stop, is_spent)| is_spent.then_some(stop))
    }

    /// Asks a still program whether anything can wake it. `/proc` cannot tell a sleep from a
    /// deadlock, but a JVM's thread dump can.
    fn why_still(&mut self) -> io::Result<Option<Stop>> {
        // Other threads may be playing, so a program that reads gets a moment to write or end.
        if self.lull.refused && self.log.is_none() {
            return Ok((self.lull.waited >= 3 * STILL).then_some(Stop::Asks));
        }
        let pause = if self.lull.refused {
            SLOW_LOOK
        } else {
            STILL.max(self.lull.dumped / 3)
        };
        if self.lull.waited < self.lull.dumped + pause {
            return Ok(None);
        }
        self.lull.dumped = self.lull.waited;
        let Some(dump) = self.dump()? else {
            let is_dead = self.lull.waited >= 5 * STILL && self.child.is_deadlocked();
            return Ok(is_dead.then_some(Stop::Deadlock));
        };
        let stop = if dump.threads.iter().any(Thread::may_go_on) {
            self.polls_in_vain(&dump).then_some(Stop::Polls)
        } else if self.lull.refused {
            Some(Stop::Asks)
        } else {
            // A thread that has been woken but has not yet run still shows as waiting, so one dump
            // proves nothing.
            let is_settled =
                self.lull.dump.as_ref() == Some(&dump) && self.child.activity() != Activity::Busy;
            (is_settled
                && !dump.threads.is_empty()
                && !dump.threads.iter().any(|it| it.reads_input()))
            .then_some(Stop::Deadlock)
        };
        self.lull.dump = Some(dump);
        Ok(stop)
    }

    /// Whether the sleepers have woken too often, with nothing written, to be playing a slow game.
    fn polls_in_vain(&mut self, dump: &ThreadDump) -> bool {
        let mut naps = |thread: &Thread| {
            let now = self.child.wake_ups(thread.id).unwrap_or(0);
            now.saturating_sub(*self.lull.naps.entry(thread.id).or_insert(now))
        };
        let (sleepers, waiters): (Vec<_>, Vec<_>) = dump
            .threads
            .iter()
            .map(|it| (it, naps(it)))
            .partition(|(it, _)| it.may_go_on());
        let only_main_stirs = sleepers.iter().all(|(it, _)| it.name == "main")
            && !waiters.is_empty()
            && waiters.iter().all(|&(_, naps)| naps == 0);
        let scale = self.patience.scale;
        let enough = if only_main_stirs { LONE_NAPS } else { NAPS } * u64::from(scale);
        sleepers.iter().all(|&(_, naps)| naps >= enough) && self.lull.waited >= 8 * STILL * scale
    }

    /// Where a JVM's threads are now. `None` for any other program, or if it does not say.
    fn dump(&mut self) -> io::Result<Option<ThreadDump>> {
        const LOOKS: usize = 1000;
        let Some((log, read)) = &mut self.log else {
            return Ok(None);
        };
        if !self.child.send_quit() {
            return Ok(None);
        }
        let asked = Instant::now();
        while asked.elapsed() < QUICK_LOOK * LOOKS as u32 && self.child.poll(QUICK_LOOK)?.is_none()
        {
            let bytes = read_from(log, *read).unwrap_or_default();
            if let Some(dump) = ThreadDump::parse(&String::from_utf8_lossy(&bytes)) {
                *read += bytes.len() as u64;
                return Ok(Some(dump));
            }
        }
        Ok(None)
    }
}

/// A running count of the turns in a program's files, good enough to tell a game from an endless
/// one. Lines about waiting, of which there may be any number, do not count.
#[derive(Default)]
struct Turns {
    total: usize,
    read: BTreeMap<PathBuf, u64>,
}

impl Turns {
    fn count(&mut self, files: &[(PathBuf, u64)]) {
        for (file, size) in files {
            let read = self.read.entry(file.clone()).or_default();
            if *size > *read {
                let bytes = read_from(file, *read).unwrap_or_default();
                *read += bytes.len() as u64;
                let is_a_turn = |line: &&str| {
                    ["discards", "discarded"]
                        .iter()
                        .any(|word| line.contains(word))
                };
                self.total += text::decode(&bytes).lines().filter(is_a_turn).count();
            }
        }
    }
}

/// Reads on in a file that a running program controls, and so might swap for a link or a pipe.
fn read_from(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = Vec::new();
    file.take(FLOOD).read_to_end(&mut bytes)?;
    Ok(bytes)
}
