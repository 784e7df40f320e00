//! Looking at a running program, many times a second, until there is a reason to stop.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use super::tail::{DumpLog, Written};
use super::{FLOOD, Patience, Stop};
use crate::assignment::Launch;
use crate::jvm::{Thread, ThreadDump, ThreadState};
use crate::run::Stage;
use crate::sandbox::{Activity, Child};

/// How often we look at a program that is owed answers, at one that is playing, and at an old one.
const QUICK_LOOK: Duration = Duration::from_millis(8);
const SLOW_LOOK: Duration = Duration::from_millis(25);
const RARE_LOOK: Duration = Duration::from_millis(250);
/// A program that has waited this long is not one that keeps a processor busy.
const DOZE: Duration = Duration::from_millis(40);
/// How long a program is still before we ask its threads why, and between such questions at first.
const STILL: Duration = Duration::from_millis(100);
/// So many wake-ups of every sleeper, without a byte written, are more than a game has turns.
const NAPS: u64 = 80;
/// So many wake-ups of `main`, while no other thread stirs, show that nobody is playing.
const LONE_NAPS: u64 = 8;
/// How much of the console a prompt is looked for in.
const PROMPT_BYTES: usize = 2048;

pub struct Watcher<'a> {
    child: &'a mut Child,
    stage: &'a mut Stage,
    /// `None` unless the program is a JVM.
    log: Option<DumpLog>,
    launch: &'a Launch,
    patience: Patience,
    /// The lengths of standard error and output at the last answer.
    answered: [usize; 2],
    files: Written,
    /// Bytes on the console and in files, at the last look.
    written: u64,
    /// Time in all during which no thread wanted a processor.
    waited: Duration,
    /// The readings of its processor time and its clock from which its work is counted.
    epoch: (Duration, Duration),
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
    /// How often each thread had woken when it was first seen.
    naps: BTreeMap<u32, u64>,
    /// Whether it asked for input and got none.
    refused: bool,
}

impl<'a> Watcher<'a> {
    pub fn new(
        child: &'a mut Child,
        stage: &'a mut Stage,
        log: Option<DumpLog>,
        launch: &'a Launch,
        patience: Patience,
    ) -> Self {
        Self {
            child,
            stage,
            log,
            launch,
            patience,
            answered: [0; 2],
            files: Written::default(),
            written: 0,
            waited: Duration::ZERO,
            epoch: Default::default(),
            lull: Lull::default(),
        }
    }

    /// Returns once the program is dead: why, and where its threads were if we stopped it.
    pub fn until_over(
        &mut self,
        dozes: &mut dyn FnMut(),
    ) -> io::Result<(Stop, Option<ThreadDump>)> {
        let mut looked = Instant::now();
        loop {
            // A look costs a read for each thread, so a long run is looked at less often.
            let pause = match self.child.wall() {
                age if age.as_secs() < 1 && self.stage.answers.are_owed() => QUICK_LOOK,
                age => (age / 16).clamp(SLOW_LOOK, RARE_LOOK),
            };
            if let Some(end) = self.child.poll(pause.saturating_sub(looked.elapsed()))? {
                return Ok((Stop::Ended(end), None));
            }
            if looked.elapsed() < pause {
                continue;
            }
            // A longer gap is our own delay, and says nothing of what the program did in it.
            let gap = looked.elapsed().min(pause + 3 * SLOW_LOOK);
            looked = Instant::now();
            if let Some(stop) = self.look(gap)? {
                let dump =
                    self.lull.dump.take().map_or_else(|| self.dump(), |dump| Ok(Some(dump)))?;
                // It may have ended by itself while we were making up our mind.
                let ended = self.child.poll(Duration::ZERO)?.map(Stop::Ended);
                self.child.stop()?;
                return Ok(ended.map_or((stop, dump), |ended| (ended, None)));
            }
            if self.waited >= DOZE {
                dozes();
            }
        }
    }

    /// The end of what was printed since the last answer, on standard error and on standard output.
    pub fn unanswered(&self) -> [String; 2] {
        [(self.child.stderr(), self.answered[0]), (self.child.stdout(), self.answered[1])].map(
            |(bytes, from)| {
                let from = from.max(bytes.len().saturating_sub(PROMPT_BYTES));
                String::from_utf8_lossy(&bytes[from..]).into_owned()
            },
        )
    }

    fn look(&mut self, gap: Duration) -> io::Result<Option<Stop>> {
        let activity = self.child.activity();
        // Only now is a prompt that came before the wait sure to have arrived.
        self.child.poll(Duration::ZERO)?;
        if activity != Activity::Busy {
            self.wait(gap);
        }
        self.files.update(self.stage.new_files());
        let written =
            self.files.bytes + (self.child.stdout().len() + self.child.stderr().len()) as u64;
        if written != self.written {
            self.written = written;
            self.begin_lull();
        }
        if !self.lull.refused && self.wants_input(activity) {
            self.answer();
        }
        let stop = match self.spent_budget() {
            None if activity != Activity::Busy => self.why_still()?,
            None if self.is_overworked() => self.why_busy()?,
            stop => stop,
        };
        // Whatever its other threads are doing, a program that waits for input is asking.
        let is_asking = |stop| self.lull.refused && !matches!(stop, Stop::PlaysOn | Stop::Floods);
        Ok(stop.map(|stop| if is_asking(stop) { Stop::Asks } else { stop }))
    }

    fn wait(&mut self, time: Duration) {
        self.waited += time;
        self.lull.waited += time;
    }

    fn begin_lull(&mut self) {
        self.lull = Lull { cpu: self.child.cpu(), ..Lull::default() };
    }

    /// A line is sent only once it is waited for, since many programs open a new reader for each
    /// prompt, and the first would swallow both lines.
    fn wants_input(&self, activity: Activity) -> bool {
        let has_prompted = || !self.unanswered().concat().trim().is_empty();
        match activity {
            Activity::Busy => false,
            // A terminal passes a line on a moment later, so the last one may still be on its way.
            Activity::Reading => has_prompted() || self.lull.waited >= STILL / 2,
            // Some systems do not show a read, but a JVM does.
            _ if self.log.is_some() => {
                self.lull.dump.iter().flat_map(|dump| &dump.threads).any(Thread::reads_input)
            }
            // An event loop waits for input without reading.
            _ => {
                self.stage.answers.are_owed()
                    && self.lull.waited >= if has_prompted() { STILL } else { 10 * STILL }
            }
        }
    }

    fn answer(&mut self) {
        let mut answers = self.stage.answers.clone();
        let Some(line) = answers.next(&self.unanswered().join("\n")) else {
            self.lull.refused = true;
            return;
        };
        self.stage.answers = answers;
        self.answered = [self.child.stderr().len(), self.child.stdout().len()];
        self.child.send(line + "\n");
        self.begin_lull();
    }

    fn spent_budget(&self) -> Option<Stop> {
        let (patience, waiting) = (self.patience, self.launch.wall());
        // A sleepy program would take minutes to play as many turns as a quick one is allowed.
        let turns = patience.turns / if self.waited > waiting / 12 { 3 } else { 1 };
        if self.files.turns > turns {
            Some(Stop::PlaysOn)
        } else if self.written > FLOOD * u64::from(patience.scale) {
            Some(Stop::Floods)
        } else if self.lull.waited > waiting / 2 {
            Some(Stop::Silent)
        } else {
            (self.waited > patience.cut_short.unwrap_or(waiting).min(waiting)).then_some(Stop::Slow)
        }
    }

    /// The processor time that this run may use.
    fn cpu(&self) -> Duration {
        self.launch.cpu() * self.patience.scale / Patience::FULL
    }

    fn is_spinning(&self) -> bool {
        self.child.cpu() - self.lull.cpu > self.cpu() / 3
    }

    fn is_overworked(&self) -> bool {
        self.is_spinning() || self.child.cpu() - self.epoch.0 > self.cpu()
    }

    /// Asks a program that has used up its processor time what for. Threads that spin while a
    /// player sleeps are only waiting, wastefully, so that time is counted as waiting.
    fn why_busy(&mut self) -> io::Result<Option<Stop>> {
        let stop = if self.is_spinning() { Stop::Spins } else { Stop::Floods };
        let Some(dump) = self.dump()? else {
            return Ok(Some(stop));
        };
        let enough = NAPS * u64::from(self.patience.scale);
        let is_asleep = |it: &&Thread| it.state == ThreadState::Sleeping && it.name != "main";
        let naps: Vec<u64> =
            dump.threads.iter().filter(is_asleep).map(|it| self.naps_of(it)).collect();
        if naps.iter().all(|&naps| naps >= enough) {
            self.lull.dump = Some(dump);
            return Ok(Some(stop));
        }
        let passed = self.child.wall() - self.epoch.1;
        self.waited += passed;
        self.lull.waited += if stop == Stop::Spins { passed } else { Duration::ZERO };
        self.epoch = (self.child.cpu(), self.child.wall());
        self.lull.cpu = self.child.cpu();
        Ok(None)
    }

    /// Asks a still program whether anything can wake it. `/proc` cannot tell a sleep from a
    /// deadlock, but a JVM's thread dump can.
    fn why_still(&mut self) -> io::Result<Option<Stop>> {
        let pause = if self.lull.refused && self.lull.dump.is_none() {
            QUICK_LOOK
        } else {
            STILL.max(self.lull.dumped / 3)
        };
        if self.lull.waited < self.lull.dumped + pause {
            return Ok(None);
        }
        self.lull.dumped = self.lull.waited;
        let Some(dump) = self.dump()? else {
            // Other threads may be playing, so a program that reads gets a moment to write or end.
            let is_over =
                self.lull.waited >= 3 * STILL && (self.lull.refused || self.child.is_deadlocked());
            return Ok(is_over.then_some(Stop::Deadlock));
        };
        let stop = if dump.threads.iter().any(Thread::may_go_on) {
            self.polls_in_vain(&dump).then_some(Stop::Polls)
        } else if dump.threads.iter().any(Thread::reads_input) {
            self.lull.refused.then_some(Stop::Asks)
        } else {
            // A thread that has been woken but has not yet run still shows as waiting, so one dump
            // proves nothing.
            let is_settled =
                self.lull.dump.as_ref() == Some(&dump) && self.child.activity() != Activity::Busy;
            (is_settled && !dump.threads.is_empty()).then_some(Stop::Deadlock)
        };
        self.lull.dump = Some(dump);
        Ok(stop)
    }

    /// Whether the sleepers have woken too often, with nothing written, to be playing a slow game.
    fn polls_in_vain(&mut self, dump: &ThreadDump) -> bool {
        let threads = dump.threads.iter().map(|it| (it, self.naps_of(it)));
        let (sleepers, waiters): (Vec<_>, Vec<_>) = threads.partition(|(it, _)| it.may_go_on());
        let only_main_stirs = sleepers.iter().all(|(it, _)| it.name == "main")
            && !waiters.is_empty()
            && waiters.iter().all(|&(_, naps)| naps == 0);
        let scale = self.patience.scale;
        let enough = if only_main_stirs { LONE_NAPS } else { NAPS } * u64::from(scale);
        sleepers.iter().all(|&(_, naps)| naps >= enough) && self.lull.waited >= 8 * STILL * scale
    }

    /// How often a thread has woken since it was first seen in this lull.
    fn naps_of(&mut self, thread: &Thread) -> u64 {
        let now = self.child.wake_ups(thread.id).unwrap_or(0);
        now.saturating_sub(*self.lull.naps.entry(thread.id).or_insert(now))
    }

    fn dump(&mut self) -> io::Result<Option<ThreadDump>> {
        self.log.as_mut().map_or(Ok(None), |log| log.ask(self.child))
    }
}
