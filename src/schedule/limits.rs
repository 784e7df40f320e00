//! Tells whether a hold-up upset a generous time limit of the program's own. A fault of such a run
//! may need a slower machine than there is.

use super::event::{Event, Op, Reason};
use super::{History, Sites};

/// A time limit of this many milliseconds is more than any machine should need.
pub const GENEROUS: u32 = 100;

/// What one thread has done with time. All times are in milliseconds.
#[derive(Clone, Default)]
struct Timing {
    /// Its latest wait, and the time limit of which that is all or the rest.
    wait: Option<(Reason, u32)>,
    /// The site and the length of that wait, until it changes something.
    countdown: Option<(usize, u32)>,
    /// Whether it has read the clock to decide what to do.
    keeps_a_deadline: bool,
    slept: u32,
    has_changed: bool,
    /// Whether it has tested something since it last waited.
    has_looked: bool,
    /// How long it has waited during hold-ups, in a loop that counts its polls or keeps a deadline.
    polled: u32,
    /// Whether a long sleep of its ran out before it had done anything.
    is_watching: bool,
    /// Whether the program interrupts it, or it is a daemon that interrupts another.
    is_called_off: bool,
    /// Whether it loops or takes locks, which is more than to raise an alarm.
    works: bool,
}

impl Timing {
    /// A thread that is woken too soon waits again at the same place, for the time that is left.
    fn begin_wait(&mut self, reason: Reason, block: &Event) {
        let (site, millis) = (block.site(), block.value);
        let earlier = self.countdown.replace((site, millis));
        if reason == Reason::Sleep {
            self.slept = self.slept.saturating_add(millis);
        } else if earlier.is_some_and(|it| it.0 == site && it.1 > millis) {
            return;
        }
        self.wait = Some((reason, millis));
        self.polled *= u32::from(std::mem::take(&mut self.has_looked));
    }
}

pub fn is_upset(history: &History, sites: &Sites) -> bool {
    let fails = |thread: usize| {
        history.crashes.iter().any(|it| it.thread == thread)
            || history.exit.is_some_and(|it| it.thread == thread && it.status != 0)
    };
    let mut threads = vec![Timing::default(); history.threads.len()];
    // The limits that a failing thread set, and each outlasted sleep with its thread's total so far.
    let (mut limits, mut sleeps) = (Vec::new(), Vec::new());
    for event in &history.events {
        let (thread, site) = (event.thread(), &sites[event.site()]);
        let me = &mut threads[if event.op == Op::Outlast { event.value as usize } else { thread }];
        match (event.op, me.wait) {
            (Op::Block(reason), _) if event.limit().is_some() => me.begin_wait(reason, event),
            (Op::Outlast, Some((reason, millis))) => {
                let is_the_limit = me.polled > 0 || reason != Reason::Sleep;
                me.polled = me.polled.saturating_add(millis);
                if is_the_limit && me.polled >= GENEROUS {
                    return true;
                } else if reason == Reason::Sleep {
                    me.is_watching |= millis >= GENEROUS && !me.has_changed;
                    sleeps.push((millis, me.slept));
                }
            }
            (Op::Read(_) | Op::Call, _) => me.has_looked |= site.steers,
            (Op::Deadline, _) => {
                me.keeps_a_deadline = true;
                // How far off it is cannot be seen.
                limits.extend(fails(thread).then_some(0));
            }
            // Any other loop that does not count would poll for ever.
            (Op::Repeat, _) if !me.keeps_a_deadline => me.polled = 0,
            (Op::Loop | Op::Lock, _) => me.works |= event.site() > 0,
            (Op::Limit, _) if fails(thread) => limits.push(event.value),
            (Op::Interrupt, _) if site.action.method() == Some("interrupt") => {
                me.is_called_off |= history.threads[thread].is_daemon;
                if let Some(other) = threads.get_mut(event.value as usize) {
                    other.is_called_off = true;
                }
            }
            _ if event.changes() => (me.has_changed, me.polled, me.countdown) = (true, 0, None),
            _ => {}
        }
    }
    // The program does not mean to wait for a watchdog's sleep.
    let is_a_watchdog = |(thread, it): (usize, &Timing)| {
        let is_a_daemon = history.threads[thread].is_daemon;
        it.is_watching
            && (it.is_called_off && !it.works || (it.is_called_off || is_a_daemon) && fails(thread))
    };
    // The limit was meant to run out first.
    let is_overtaken = |limit: u32| {
        sleeps.iter().any(|&(millis, slept)| slept > limit && millis.max(limit) >= GENEROUS)
    };
    threads.iter().enumerate().any(is_a_watchdog) || limits.into_iter().any(is_overtaken)
}
