//! Finds data races by happens-before, as FastTrack does (Flanagan and Freund, 2009), and says what
//! can come of each.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::clocks::{Clocks, Stamp, acquires, releases};
use super::event::{Event, Mode, Op};
use super::loops::Spin;
use super::{History, Link, Sites};

/// Two accesses by two threads, one a write, that nothing orders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Race {
    /// The name of the library object's class. `None` for a field or an array element.
    pub object: Option<String>,
    /// In the order in which they were made.
    pub accesses: [Access; 2],
    /// The read on which the second access relied, which the first had put out of date.
    pub stale_read: Option<Access>,
    pub harm: Harm,
    /// Whether it changed what this very run did. The rest could in some other order, or on a
    /// processor that lets a thread see an old value.
    pub has_struck: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// Its position among the events.
    pub event: usize,
    pub thread: usize,
    pub site: usize,
    /// If the site is in an accessor, the site from which that was called.
    pub caller: Option<usize>,
    pub writes: bool,
}

/// How a race can change the result, the plainest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    None,
    /// A thread tested the variable and then set it, on an answer that was out of date.
    StaleTest,
    /// The two writes leave different values.
    Overwrite,
    /// The second was computed from the first's value, which it need not have seen.
    Update,
    /// An object was used through a reference that was published with no ordering.
    Published,
    /// A collection's structure changes, unordered with another use of it.
    Restructured,
    /// A loop went round until the read saw the write.
    Awaited,
    /// The second write was computed from a value that the first had replaced.
    LostUpdate,
}

/// A thread's last read of a variable since it last wrote it.
#[derive(Clone, Copy)]
struct Read {
    stamp: Stamp,
    saw: Option<Stamp>,
    /// The last change that another thread has made since, and whether that raced with the read.
    overtaken: Option<(Stamp, bool)>,
}

/// What one thread has done with one variable.
#[derive(Default)]
struct User {
    thread: usize,
    read: Option<Read>,
    /// The last such read that could steer it, as that of `count++` cannot.
    test: Option<Read>,
    /// Its last read of a collection's structure, which a later glance must not hide.
    reliance: Option<Stamp>,
    has_written: bool,
}

#[derive(Default)]
struct Past {
    write: Option<Stamp>,
    users: Vec<User>,
    /// The other variables that share elements with it.
    overlaps: Vec<usize>,
}

/// A race by the positions of its events.
#[derive(Clone, Copy)]
struct Found {
    pair: [usize; 2],
    stale_read: Option<usize>,
    harm: Harm,
    has_struck: bool,
}

struct Detector<'a> {
    history: &'a History,
    sites: &'a Sites,
    /// By thread, in order.
    spins: Vec<Vec<&'a Spin>>,
    clocks: Clocks,
    pasts: Vec<Past>,
    /// For a thread and an object, the racing write and read by which it got the object.
    leaks: BTreeMap<(usize, u32), [Stamp; 2]>,
    /// For each thread, a stale test that it may yet make good, until its next access.
    unconfirmed: Vec<Option<Found>>,
    /// For a thread and a variable, the position of its last release to that.
    releases: OnceCell<BTreeMap<(u16, u32), usize>>,
    /// The worst for each pair of sites.
    found: BTreeMap<[u16; 2], Found>,
}

pub fn find(history: &History, sites: &Sites, spins: &[Spin]) -> Vec<Race> {
    let mut detector = Detector {
        history,
        sites,
        spins: vec![Vec::new(); history.threads.len()],
        clocks: Clocks::new(history),
        pasts: Vec::from_iter(
            history.overlaps().into_iter().map(|overlaps| Past { overlaps, ..Past::default() }),
        ),
        leaks: BTreeMap::new(),
        unconfirmed: vec![None; history.threads.len()],
        releases: OnceCell::new(),
        found: BTreeMap::new(),
    };
    spins.iter().for_each(|spin| detector.spins[spin.wait.thread].push(spin));
    for (at, event) in history.concurrent_events() {
        let stamp = detector.clocks.follow(at, event);
        match event.op {
            Op::Read(Mode::Unchecked) | Op::Write(Mode::Unchecked) => {}
            Op::Read(mode) => detector.read(stamp, event, mode),
            Op::Write(mode) => detector.write(stamp, event, mode),
            _ => {}
        }
    }
    for found in std::mem::take(&mut detector.unconfirmed).into_iter().flatten() {
        detector.keep(found);
    }
    detector.found.values().map(|it| it.race(history, sites)).collect()
}

impl Past {
    fn user(&mut self, thread: usize) -> &mut User {
        let known = self.users.iter().rposition(|it| it.thread == thread).unwrap_or_else(|| {
            self.users.push(User { thread, ..User::default() });
            self.users.len() - 1
        });
        &mut self.users[known]
    }
}

impl Detector<'_> {
    fn read(&mut self, stamp: Stamp, event: &Event, mode: Mode) {
        let past = &mut self.pasts[event.variable()];
        let write = past.write;
        let user = past.user(stamp.thread);
        let before = user.read.replace(Read { stamp, saw: write, overtaken: None });
        let site = &self.sites[event.site()];
        if site.steers || site.is_tested {
            user.test = user.read;
        }
        if mode == Mode::Structure {
            user.reliance = Some(stamp);
        }
        // Lamport's and Fischer's locks test and set, and then look whether their write stands.
        let checks = |it: &Found| {
            let write = self.history.events[it.pair[1]];
            let is_the_test =
                |it: &(usize, Link)| matches!(it, (at, Link::Compared(_)) if *at == event.site());
            (mode == Mode::Volatile || write.variable == event.variable)
                && user.has_written
                && site.is_tested
                && !self.sites[write.site()].sources.iter().any(is_the_test)
        };
        if let Some(found) = self.unconfirmed[stamp.thread].take().filter(|it| !checks(it)) {
            self.keep(found);
        }
        if mode == Mode::Volatile {
            return;
        }
        self.check_overlaps(stamp, event, false);
        let Some(write) = write.filter(|&it| self.clocks.is_unordered(it, stamp.thread)) else {
            return;
        };
        let written = self.history.events[write.at];
        if let Some(object) = written.referent() {
            self.leaks.insert((stamp.thread, object), [write, stamp]);
        }
        let is_structural = (mode, written.op) == (Mode::Structure, Op::Write(Mode::Structure));
        let harm = match before {
            Some(before)
                if before.saw != Some(write)
                    && self.ends_wait(before, stamp)
                    && !self.would_hear(write, before.stamp, stamp) =>
            {
                Harm::Awaited
            }
            _ if is_structural => Harm::Restructured,
            _ => Harm::None,
        };
        // The collection has changed under the thread's feet, between two of its calls.
        let has_struck = is_structural && before.is_some_and(|it| it.overtaken.is_some());
        self.report(write, stamp, harm, has_struck);
    }

    fn write(&mut self, stamp: Stamp, event: &Event, mode: Mode) {
        if let Some(found) = self.unconfirmed[stamp.thread].take() {
            self.keep(found);
        }
        let past = &mut self.pasts[event.variable()];
        let last = past.write.replace(stamp);
        let user = past.user(stamp.thread);
        user.has_written = true;
        let (read, test) = (user.read.take(), user.test.take());
        let link = read.and_then(|it| self.sites[event.site()].link(self.site(it.stamp)));
        let rival = last.filter(|&it| self.clocks.is_unordered(it, stamp.thread));
        if let (Some(read), Some(link), Some(last)) = (read, link, last) {
            self.check_staleness(read, link, last, stamp);
        }
        if let Some(found) = test.and_then(|it| self.outdated(it, last?, stamp)) {
            self.unconfirmed[stamp.thread] = Some(found);
        }
        self.overtake_reads(stamp, event, mode);
        if mode == Mode::Volatile {
            return;
        }
        self.check_overlaps(stamp, event, true);
        let Some(rival) = rival else { return };
        let theirs = self.history.events[rival.at];
        let harm = match (theirs.op, mode) {
            (Op::Write(Mode::Initial), _) | (_, Mode::Initial) => Harm::None,
            (_, Mode::Structure) => Harm::Restructured,
            _ if link == Some(Link::Computed) => Harm::Update,
            _ if theirs.value != event.value => Harm::Overwrite,
            _ => Harm::None,
        };
        // The rival's value is gone, and this thread never saw it.
        let has_struck = matches!(harm, Harm::Overwrite | Harm::Update)
            && read.is_none_or(|it| it.saw != Some(rival));
        self.report(rival, stamp, harm, has_struck);
    }

    /// Looks at the other threads' reads of what is being written.
    fn overtake_reads(&mut self, stamp: Stamp, event: &Event, mode: Mode) {
        let mut races = Vec::new();
        let users = &mut self.pasts[event.variable()].users;
        for user in users.iter_mut().filter(|it| it.thread != stamp.thread) {
            let is_unordered = |it: &Stamp| self.clocks.is_unordered(*it, stamp.thread);
            for read in user.read.iter_mut().chain(&mut user.test).filter(|_| event.changes()) {
                read.overtaken = Some((stamp, is_unordered(&read.stamp)));
            }
            let read = user.read.filter(|it| mode != Mode::Volatile && is_unordered(&it.stamp));
            races.extend(read.map(|it| (it.stamp, Harm::None)));
            let reliance = user.reliance.filter(|it| mode == Mode::Structure && is_unordered(it));
            races.extend(reliance.map(|it| (it, Harm::Restructured)));
        }
        for (read, harm) in races {
            self.report(read, stamp, harm, false);
        }
    }

    /// The write at `stamp` follows from `read`. `last` is the write before it.
    fn check_staleness(&mut self, read: Read, link: Link, last: Stamp, stamp: Stamp) {
        let events = &self.history.events;
        let Some((change, has_raced)) = read.overtaken else { return };
        if read.saw.is_some_and(|it| events[it.at].value == events[last.at].value) {
            return;
        }
        let (event, is_unseen) = (events[stamp.at], self.clocks.is_unordered(change, stamp.thread));
        // A thread that has heard of the change may act on that, unless both passed the same test.
        let is_blind = is_unseen || has_raced && events[change.at].site == event.site;
        let harm = match link {
            Link::Computed if is_unseen || has_raced => Harm::LostUpdate,
            Link::Decided if is_blind => Harm::StaleTest,
            Link::DecidedAlone if is_blind && event.value != events[last.at].value => {
                Harm::StaleTest
            }
            _ => return,
        };
        let found = Found::stale(read, change, stamp, harm);
        if harm == Harm::StaleTest && event.op == Op::Write(Mode::Volatile) {
            self.unconfirmed[stamp.thread] = Some(found);
        } else {
            self.keep(found);
        }
    }

    /// Whether two threads passed one `test`, and the `last` write left a number that would have
    /// failed it. The update at `stamp` is then wrong, even if it is atomic.
    fn outdated(&self, test: Read, last: Stamp, stamp: Stamp) -> Option<Found> {
        let (events, event) = (&self.history.events, self.history.events[stamp.at]);
        let (change, _) = test.overtaken.filter(|it| it.1 && events[it.0.at].site == event.site)?;
        let since = events[test.stamp.at..stamp.at].iter();
        let mut bounds = since.filter(|it| it.op == Op::Bound && it.thread == event.thread);
        let (Some(bound), None) = (bounds.next(), bounds.next()) else { return None };
        let order = (events[last.at].number()?.cmp(&bound.number()?) as i8 + 1) as usize;
        let passes = self.sites[event.site()].sources.iter().filter_map(|it| match *it {
            (read, Link::Compared(passes)) if read == self.site(test.stamp) => Some(passes[order]),
            _ => None,
        });
        (event.changes() && !passes.max()?)
            .then(|| Found::stale(test, change, stamp, Harm::StaleTest))
    }

    /// Looks for races with the variables that share elements with this event's.
    fn check_overlaps(&mut self, stamp: Stamp, event: &Event, writes: bool) {
        if self.pasts[event.variable()].overlaps.is_empty() {
            return;
        }
        let others = self.pasts[event.variable()].overlaps.iter().map(|&it| &self.pasts[it]);
        let accesses = others.flat_map(|past| {
            let reads =
                past.users.iter().filter_map(move |it| Some(it.read.filter(|_| writes)?.stamp));
            past.write.into_iter().chain(reads)
        });
        let rivals: Vec<Stamp> =
            accesses.filter(|&it| self.clocks.is_unordered(it, stamp.thread)).collect();
        rivals.into_iter().for_each(|rival| self.report(rival, stamp, Harm::None, false));
    }

    /// Whether the thread made its earlier read while it spun, and this one let it go on.
    fn ends_wait(&self, before: Read, now: Stamp) -> bool {
        let spins = &self.spins[now.thread];
        spins.get(spins.partition_point(|it| it.ended < now.at)).is_some_and(|spin| {
            let site = self.site(now);
            (spin.began..spin.ended).contains(&before.stamp.at)
                && spin.last_lap < now.at
                && self.site(before.stamp) == site
                && (self.sites[site].is_tested || self.sites[spin.wait.site].link(site).is_some())
        })
    }

    /// Whether a later lap is sure to see the `write`, as the lap between these two reads acquires
    /// something that the writer goes on to release.
    fn would_hear(&self, write: Stamp, before: Stamp, now: Stamp) -> bool {
        let events = &self.history.events;
        let last = self.releases.get_or_init(|| {
            let all = events.iter().enumerate().filter(|(_, it)| releases(it));
            all.map(|(at, it)| ((it.thread, it.variable), at)).collect()
        });
        let mut lap = events[before.at..now.at].iter().filter(|it| it.thread() == now.thread);
        lap.any(|it| {
            acquires(it) && last.get(&(events[write.at].thread, it.variable)) > Some(&write.at)
        })
    }

    /// A race with the setting up of an object is put down to the race that gave the object away.
    fn report(&mut self, first: Stamp, second: Stamp, harm: Harm, has_struck: bool) {
        let event = self.history.events[first.at];
        let object = self.history.variables[event.variable()].object;
        let leak = self.leaks.get(&(second.thread, object)).filter(|[write, _]| {
            matches!(event.op, Op::Write(_)) && write.thread == first.thread && first.at < write.at
        });
        let (pair, harm, has_struck) = match leak {
            Some([write, read]) => ([write.at, read.at], Harm::Published, false),
            None => ([first.at, second.at], harm, has_struck),
        };
        self.keep(Found { pair, stale_read: None, harm, has_struck });
    }

    fn keep(&mut self, found: Found) {
        let [one, other] = found.pair.map(|at| self.history.events[at].site);
        let known = self.found.entry([one.min(other), one.max(other)]).or_insert(found);
        let has_struck = known.has_struck || found.has_struck;
        if found.harm > known.harm {
            *known = found;
        }
        known.has_struck = has_struck;
    }

    fn site(&self, stamp: Stamp) -> usize {
        self.history.events[stamp.at].site()
    }
}

impl Found {
    fn stale(read: Read, change: Stamp, write: Stamp, harm: Harm) -> Self {
        Self {
            pair: [change.at, write.at],
            stale_read: Some(read.stamp.at),
            harm,
            has_struck: true,
        }
    }

    fn race(&self, history: &History, sites: &Sites) -> Race {
        let access = |at: usize| {
            let event = history.events[at];
            // A call that changes a collection reads it first.
            let is_the_call = |it: &&Event| (it.thread, it.site) == (event.thread, event.site);
            let mut call = history.events[at..].iter().take_while(is_the_call);
            let (caller, writes) =
                (history.caller(at, sites), call.any(|it| matches!(it.op, Op::Write(_))));
            Access { event: at, thread: event.thread(), site: event.site(), caller, writes }
        };
        let event = history.events[self.pair[1]];
        let kind = history.variables[event.variable()].kind;
        Race {
            object: kind.and_then(|it| history.kinds.get(it)).cloned(),
            accesses: self.pair.map(access),
            stale_read: self.stale_read.map(access),
            harm: self.harm,
            has_struck: self.has_struck,
        }
    }
}
