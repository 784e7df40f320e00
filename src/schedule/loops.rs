//! Follows each thread round its loops, to tell one that waits from one that works.
//!
//! A change counts if a read that steers some thread had seen the old value. Any other is a
//! *tally*. A thread *spins* when it comes back to the head of a loop with the same local
//! variables, having changed nothing that counts. It *polls* if no other thread did either.

use super::event::{Event, Mode, Op, Reason};
use super::{Action, History, Sites};

/// A loop that consults chance is taken to wait once it has gone round in vain this often.
const CHANCY_LAPS: usize = 200;
/// A loop that has spun this many separate times does so by habit, and not just when we hold the
/// other threads up.
const HABITUAL: usize = 3;

/// A thread went round a loop, changing nothing, until another thread let it go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusyWait {
    pub thread: usize,
    pub site: usize,
    /// Whether it slept in each lap.
    pub sleeps: bool,
}

/// One spell of spinning. Its numbers are positions among the events.
#[derive(Clone, Copy, Debug)]
pub struct Spin {
    pub wait: BusyWait,
    /// Where its first lap began, where its last ended, and where the thread got on with something.
    pub began: usize,
    pub last_lap: usize,
    pub ended: usize,
    tallies: bool,
    is_sure: bool,
}

/// One loop of one thread. Its first two numbers are positions among the events.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loop {
    pub site: usize,
    pub entered: usize,
    pub head: usize,
    /// Whether any lap has changed or printed something, and whether any has changed its locals.
    pub has_worked: bool,
    pub has_moved: bool,
    quiet_laps: usize,
    spins: usize,
}

/// Where among the events a thread last did each thing.
#[derive(Clone, Copy, Debug, Default)]
struct Deeds {
    change: usize,
    tally: usize,
    look: usize,
    lock: usize,
    print: usize,
    wait: usize,
    sleep: usize,
    chance: usize,
}

#[derive(Clone, Debug, Default)]
struct Thread {
    loops: Vec<Loop>,
    last: Deeds,
    spin: Option<Spin>,
    /// The loop that it last went round in vain, where that lap ended, and whether it took chances.
    poll: Option<(usize, usize, bool)>,
    is_held: bool,
}

pub struct Loops<'a> {
    sites: &'a Sites,
    threads: Vec<Thread>,
    /// For each variable, whether a read that steers has seen its present value.
    is_watched: Vec<bool>,
    /// Whether a plan has put one thread before another that could run.
    has_switched: bool,
    /// The position of the last change that counts.
    pub changed: usize,
    /// The spells that have ended, in that order.
    pub spins: Vec<Spin>,
    /// One for each loop.
    pub busy_waits: Vec<BusyWait>,
}

impl<'a> Loops<'a> {
    pub fn new(history: &History, sites: &'a Sites) -> Self {
        Self {
            sites,
            threads: vec![Thread::default(); history.threads.len()],
            is_watched: vec![false; history.variables.len()],
            has_switched: false,
            changed: 0,
            spins: Vec::new(),
            busy_waits: Vec::new(),
        }
    }

    /// Notes that the plan holds a thread up, until its next event or, by a switch, at will.
    pub fn hold(&mut self, thread: usize, is_a_switch: bool) {
        self.threads[thread].is_held = true;
        self.has_switched |= is_a_switch;
    }

    pub fn follow(&mut self, at: usize, event: &Event) {
        let me = &mut self.threads[event.thread()];
        me.is_held &= !event.visits();
        let mut counts = event.changes();
        match event.op {
            Op::Read(_) => {
                me.last.look = at;
                self.is_watched[event.variable()] |= self.sites[event.site()].steers;
            }
            Op::Write(Mode::Plain | Mode::Volatile) if counts => {
                counts = std::mem::take(&mut self.is_watched[event.variable()]);
                me.last.tally = at;
            }
            Op::Call => me.last.look = at,
            Op::Lock => me.last.lock = at,
            Op::Print => me.last.print = at,
            Op::Chance => me.last.chance = at,
            Op::Block(Reason::Sleep) => me.last.sleep = at,
            Op::Block(reason) if !reason.is_for_a_lock() || event.limit().is_some() => {
                (me.last.wait, me.spin) = (at, None);
            }
            Op::Choose if event.value > 0 => (me.last.wait, me.spin) = (at, None),
            // A loop that ticks until it is called off was waiting for nothing.
            Op::Interrupt => {
                let endless = Action::Loop { is_endless: true };
                if let Some(other) = self.threads.get_mut(event.value as usize) {
                    other.spin.take_if(|it| self.sites[it.wait.site].action == endless);
                }
            }
            _ => {}
        }
        if counts {
            self.threads[event.thread()].last.change = at;
            self.end_spin(event.thread(), at, event.op != Op::End);
            self.changed = at;
        }
        if matches!(event.op, Op::Loop | Op::Lap | Op::Repeat) {
            self.reach_head(at, event);
        }
    }

    /// Ends the spell of the thread whose exit ended the run.
    pub fn exit(&mut self, thread: usize, at: usize) {
        if thread < self.threads.len() {
            self.end_spin(thread, at, false);
        }
    }

    pub fn of(&self, thread: usize) -> &[Loop] {
        &self.threads[thread].loops
    }

    /// The loop in which the thread polls, and whether chance might yet end it.
    pub fn poll(&self, thread: usize) -> Option<(usize, bool)> {
        let (site, at, is_chancy) = self.threads[thread].poll?;
        (self.changed < at).then_some((site, is_chancy))
    }

    fn reach_head(&mut self, at: usize, event: &Event) {
        let (site, me) = (event.site(), &mut self.threads[event.thread()]);
        let known = me.loops.iter().position(|it| it.site == site).unwrap_or_else(|| {
            me.loops.push(Loop { site, ..Loop::default() });
            me.loops.len() - 1
        });
        let (it, last) = (&mut me.loops[known], me.last);
        let began = std::mem::replace(&mut it.head, at);
        let is_quiet = event.op == Op::Repeat && self.changed < began;
        it.quiet_laps = if is_quiet { it.quiet_laps + 1 } else { 0 };
        me.poll.take_if(|poll| poll.0 == site);
        if event.op == Op::Loop {
            it.entered = at;
            return;
        }
        it.has_worked |= last.change.max(last.tally).max(last.print) > began;
        it.has_moved |= event.op == Op::Lap && !event.changes();
        // A short loop inside the one that polls may go round in vain too.
        let is_inner = me.poll.is_some_and(|poll| self.changed < poll.1 && poll.1 < it.entered);
        if is_quiet && !is_inner {
            me.poll = Some((site, at, last.chance > began));
        }
        let is_settled = is_quiet && (last.chance < began || it.quiet_laps >= CHANCY_LAPS);
        let (sleeps, tallies) = (last.sleep > began, last.tally > began);
        // To count under a lock, or aloud, is to work.
        let works = last.change > began || tallies && last.lock.max(last.print) > began;
        // A lap that others disturbed may be a retry, as after a failed compare-and-set.
        let is_waiting = last.look > began && last.wait < began && (sleeps || is_settled);
        if event.op == Op::Repeat && is_waiting && !works {
            let wait = BusyWait { thread: event.thread(), site, sleeps };
            let lap = Spin { wait, began, last_lap: at, ended: at, tallies, is_sure: is_quiet };
            self.spin(lap, known);
        }
    }

    /// One lap is proof of a wait if nothing at all changed during it. Otherwise it takes two.
    fn spin(&mut self, lap: Spin, known: usize) {
        let thread = lap.wait.thread;
        let earlier = self.threads[thread].spin.filter(|it| it.wait.site == lap.wait.site);
        if earlier.is_none() {
            self.end_spin(thread, lap.last_lap, true);
            self.threads[thread].loops[known].spins += 1;
        }
        let is_usual = self.threads[thread].loops[known].spins >= HABITUAL
            || !self.has_switched && self.threads.iter().all(|it| !it.is_held);
        self.threads[thread].spin = Some(match earlier {
            Some(it) => Spin { last_lap: lap.last_lap, is_sure: it.is_sure || is_usual, ..it },
            None => Spin { is_sure: lap.is_sure && is_usual, ..lap },
        });
    }

    fn end_spin(&mut self, thread: usize, ended: usize, goes_on: bool) {
        let Some(spin) = self.threads[thread].spin.take() else { return };
        self.spins.push(Spin { ended, ..spin });
        let is_proved = goes_on && spin.is_sure && !spin.tallies && self.changed > spin.began;
        if is_proved && self.busy_waits.iter().all(|it| it.site != spin.wait.site) {
            self.busy_waits.push(spin.wait);
        }
    }
}
