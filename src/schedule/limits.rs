//! Tells whether a hold-up upset a generous time limit of the program's own. A fault of such a run
//! may need a slower machine than there is.

use super::event::{Op, Reason};
use super::{History, Sites};

/// A time limit of this many milliseconds is more than any machine should need.
pub const GENEROUS: u32 = 100;

/// What one thread has done with time. All times are in milliseconds.
#[derive(Clone, Default)]
struct Timing {
    /// Its latest wait, and how long that may last.
    wait: Option<(Reason, u32)>,
    slept: u32,
    has_changed: bool,
    /// Whether it has tested something since it last slept.
    has_looked: bool,
    /// How long it has slept during hold-ups, in a loop that counts its polls.
    polled: u32,
    /// Whether a long sleep of its ran out before it had done anything.
    is_watching: bool,
    /// Whether the program interrupts it, or it is a daemon that interrupts another.
    is_called_off: bool,
    /// Whether it loops or takes locks, which is more than to raise an alarm.
    works: bool,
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
            (Op::Block(reason), _) => {
                me.wait = event.limit().map(|it| (reason, it));
                if reason == Reason::Sleep {
                    me.slept = me.slept.saturating_add(event.value);
                    me.polled *= u32::from(std::mem::take(&mut me.has_looked));
                }
            }
            (Op::Outlast, Some((Reason::Sleep, millis))) => {
                let is_a_later_poll = me.polled > 0;
                me.polled = me.polled.saturating_add(millis);
                if is_a_later_poll && me.polled >= GENEROUS {
                    return true;
                }
                me.is_watching |= millis >= GENEROUS && !me.has_changed;
                sleeps.push((millis, me.slept));
            }
            (Op::Outlast, Some((_, GENEROUS..))) => return true,
            (Op::Read(_) | Op::Call, _) => me.has_looked |= site.steers,
            // A loop that does not count would poll for ever.
            (Op::Repeat, _) => me.polled = 0,
            (Op::Loop | Op::Lock, _) => me.works |= event.site() > 0,
            (Op::Limit, _) if fails(thread) => limits.push(event.value),
            (Op::Interrupt, _) if site.action.method() == Some("interrupt") => {
                me.is_called_off |= history.threads[thread].is_daemon;
                if let Some(other) = threads.get_mut(event.value as usize) {
                    other.is_called_off = true;
                }
            }
            _ if event.changes() => (me.has_changed, me.polled) = (true, 0),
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
