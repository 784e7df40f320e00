//! Telling early that a native run will never end. It has no clock, and goes by samples.
//!
//! Nothing is measured on the clock alone, since a loaded machine must give the same answer. Work
//! is counted in processor time, and waiting only while no thread wants a processor. A program whose
//! threads sleep may yet get on, so only its limits stop it.

#[cfg(test)]
mod tests;

use std::io;
use std::time::Duration;

use crate::run::execution::Stop;
use crate::sandbox::Activity;

/// More output than any run needs, on the console and in files.
pub const MAX_OUTPUT: u64 = 4 << 20;
/// A program that has waited this long in all is not one that keeps a processor busy.
const IDLE_THRESHOLD: Duration = Duration::from_millis(40);
/// How long a program is still before we ask its threads why, and between such questions at first.
const STILL: Duration = Duration::from_millis(100);

/// How much a run is given before we say that it will never end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// 1 for a first try, up to [`Self::FULL_SCALE`] for one that is to cost a mark.
    pub scale: u32,
    /// The processor time and the waiting that the assignment allows.
    pub cpu: Duration,
    pub wall: Duration,
    /// How long it may wait once it has begun its job, if that is less.
    pub cut_short: Option<Duration>,
    pub milestones: usize,
}

impl Budget {
    pub const FULL_SCALE: u32 = 4;
}

/// One look at a running program.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The time since the last look.
    pub gap: Duration,
    pub activity: Activity,
    /// Its processor time and its age.
    pub cpu: Duration,
    pub wall: Duration,
    /// Bytes on the console and in files.
    pub written: u64,
    pub milestones: usize,
    pub has_files: bool,
    /// Whether it has printed anything since its last answer.
    pub has_prompted: bool,
    pub is_owed_answers: bool,
    /// Whether an inspection shows each of its threads.
    pub shows_threads: bool,
}

/// A closer and costlier look, at what its threads are doing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inspection {
    pub reads_input: bool,
    /// Whether no thread can get further without help, and none has moved since the last look.
    pub is_stuck: bool,
    /// Whether a thread other than the main one is asleep.
    pub has_sleeper: bool,
}

/// A program that is being watched.
pub trait Watched {
    /// Types the next line, and says whether there was one.
    fn answer(&mut self) -> bool;

    fn inspect(&mut self) -> io::Result<Inspection>;
}

#[derive(Debug)]
pub struct Watchdog {
    budget: Budget,
    /// Time in all during which no thread wanted a processor.
    waited: Duration,
    /// The part of `waited` before its last answer.
    waited_to_start: Duration,
    /// The readings of its processor time and its age from which its work is counted.
    epoch: (Duration, Duration),
    idle: IdlePeriod,
}

/// The time since the program last wrote anything or was answered.
#[derive(Clone, Copy, Debug, Default)]
struct IdlePeriod {
    /// Its processor time when this began.
    cpu: Duration,
    /// How much it had written by then.
    written: u64,
    /// How long it has waited since.
    waited: Duration,
    /// The value of `waited` at the last inspection, if there was one.
    inspected: Option<Duration>,
    /// Whether an inspection showed that it reads its input.
    reads_input: bool,
    /// Whether it asked for input and got none.
    refused: bool,
}

impl Watchdog {
    pub fn new(budget: Budget) -> Self {
        let (waited, epoch, idle) = Default::default();
        Self { budget, waited, waited_to_start: waited, epoch, idle }
    }

    /// Whether the program has shown that it spends its time waiting.
    pub fn has_idled(&self) -> bool {
        self.waited >= IDLE_THRESHOLD
    }

    /// Takes in a sample, and says why the program must be stopped, if it must.
    pub fn look(
        &mut self,
        sample: &Sample,
        program: &mut impl Watched,
    ) -> io::Result<Option<Stop>> {
        let afresh =
            IdlePeriod { cpu: sample.cpu, written: sample.written, ..IdlePeriod::default() };
        let is_busy = sample.activity == Activity::Busy;
        if !is_busy {
            self.waited += sample.gap;
            self.idle.waited += sample.gap;
        }
        if self.idle.written != sample.written {
            self.idle = afresh;
        }
        if !self.idle.refused && self.wants_input(sample) {
            match program.answer() {
                true => (self.idle, self.waited_to_start) = (afresh, self.waited),
                false => (self.idle.refused, self.idle.inspected) = (true, None),
            }
            return Ok(None);
        }
        let is_due = match self.idle.inspected {
            _ if is_busy => self.is_spinning(sample) || sample.cpu - self.epoch.0 > self.cpu(),
            None => self.idle.refused || self.idle.waited >= STILL,
            Some(then) => self.idle.waited >= then + STILL.max(then / 3),
        };
        let stop = match self.spent_budget(sample) {
            Some(stop) => program.inspect().map(|_| Some(stop))?,
            None if !is_due => None,
            None if is_busy => self.why_busy(sample, program.inspect()?),
            None => self.why_still(sample, program.inspect()?),
        };
        // Whatever its other threads are doing, a program that waits for input is asking.
        let asks = |stop| self.idle.refused && !matches!(stop, Stop::PlaysOn | Stop::Floods);
        Ok(stop.map(|stop| if asks(stop) { Stop::Asks } else { stop }))
    }

    /// A line is sent only once it is waited for, since many programs open a new reader for each
    /// prompt, and the first would swallow both lines.
    fn wants_input(&self, sample: &Sample) -> bool {
        match sample.activity {
            Activity::Busy => is_prompting(sample) && self.is_spinning(sample),
            // A terminal passes a line on a moment later, so the last one may still be on its way.
            Activity::Reading => sample.has_prompted || self.idle.waited >= STILL / 2,
            // A JVM that does not read may be asleep before it asks, or may poll for its input.
            _ if sample.shows_threads => {
                self.idle.reads_input || is_prompting(sample) && self.idle.waited >= 30 * STILL
            }
            // An event loop waits for input without reading.
            _ => {
                let enough = if sample.has_prompted { STILL } else { 10 * STILL };
                sample.is_owed_answers && self.idle.waited >= enough
            }
        }
    }

    fn spent_budget(&self, sample: &Sample) -> Option<Stop> {
        let Budget { scale, wall, cut_short, milestones, .. } = self.budget;
        // A sleepy program would take minutes to pass as many milestones as a quick one is allowed.
        let milestones = milestones / if self.waited > wall / 12 { 3 } else { 1 };
        let has_begun = sample.has_files || !sample.is_owed_answers;
        let is_cut_short =
            has_begun && cut_short.is_some_and(|it| self.waited - self.waited_to_start > it);
        if sample.milestones > milestones {
            Some(Stop::PlaysOn)
        } else if sample.written > MAX_OUTPUT * u64::from(scale) {
            Some(Stop::Floods)
        } else if self.idle.waited > wall / 2 {
            Some(Stop::Silent)
        } else {
            (is_cut_short || self.waited > wall).then_some(Stop::OutOfTime)
        }
    }

    /// The processor time that this run may use.
    fn cpu(&self) -> Duration {
        self.budget.cpu * self.budget.scale / Budget::FULL_SCALE
    }

    fn is_spinning(&self, sample: &Sample) -> bool {
        sample.cpu - self.idle.cpu > self.cpu() / 3
    }

    /// Asks a program that has used up its processor time what for. Threads that spin while another
    /// sleeps are only waiting, wastefully, so that time is counted as waiting.
    fn why_busy(&mut self, sample: &Sample, inspection: Inspection) -> Option<Stop> {
        let stop = if self.is_spinning(sample) { Stop::Spins } else { Stop::Floods };
        if !inspection.has_sleeper {
            return Some(stop);
        }
        let passed = sample.wall - self.epoch.1;
        self.waited += passed;
        self.idle.waited += if stop == Stop::Spins { passed } else { Duration::ZERO };
        self.epoch = (sample.cpu, sample.wall);
        self.idle.cpu = sample.cpu;
        None
    }

    /// Asks a still program whether anything can wake it. The system cannot tell a sleep from a
    /// deadlock, but a JVM's thread dump can.
    fn why_still(&mut self, sample: &Sample, inspection: Inspection) -> Option<Stop> {
        let was_inspected = self.idle.inspected.replace(self.idle.waited).is_some();
        let Inspection { reads_input, is_stuck, .. } = inspection;
        self.idle.reads_input = reads_input;
        let is_over = match (sample.shows_threads, reads_input) {
            (true, true) => is_stuck && self.idle.refused,
            // A thread that has been woken but has not yet run still shows as waiting, so one
            // inspection proves nothing.
            (true, false) => is_stuck && was_inspected,
            // Other threads may be at work, so a program that reads gets a moment to write or end.
            (false, _) => self.idle.waited >= 3 * STILL && (self.idle.refused || is_stuck),
        };
        is_over.then_some(Stop::Deadlock)
    }
}

/// Whether it has printed what may be a prompt, and there is something to tell it.
fn is_prompting(sample: &Sample) -> bool {
    sample.has_prompted && sample.is_owed_answers && !sample.has_files
}
