//! The engine on histories that are written by hand.

use std::convert::Infallible;

use super::event::{Event, Mode, Op, Variable};
use super::history::{AppliedDelay, Stop, Thread};
use super::*;

const READ: Op = Op::Read(Mode::Plain);
const WRITE: Op = Op::Write(Mode::Plain);
const READ_VOLATILE: Op = Op::Read(Mode::Volatile);
const WRITE_VOLATILE: Op = Op::Write(Mode::Volatile);
const FOR_EVER: u32 = u32::MAX;

/// Variables. Each is its own object's.
const X: u32 = 1;
const Y: u32 = 2;
const LOCK: u32 = 3;
const OTHER_LOCK: u32 = 4;
const START: u32 = 5;

/// Sites, whose lines are their numbers. All but the tally's steer.
const TEST: u16 = 1;
const TALLY: u16 = 2;
const SET: u16 = 3;
/// Writes that follow from `TEST`.
const ADD: u16 = 4;
const CLAIM: u16 = 5;
const CLOSE: u16 = 6;
/// Loops: one that `TEST` ends, and one that nothing does.
const WHILE: u16 = 7;
const SERVE: u16 = 8;
const TAKE: u16 = 9;
const GIVE: u16 = 10;
/// An update that is made if `TEST` read more than some number.
const SELL: u16 = 11;

fn sites() -> Sites {
    let call = |name: &str| Action::Call { owner: None, name: name.to_owned(), locks: false };
    let (read, write) = (|| Action::Read("x".to_owned()), || Action::Write("x".to_owned()));
    let mut sites = Sites::new("Toy");
    for (line, (action, link)) in (1..).zip([
        (read(), None),
        (read(), None),
        (write(), None),
        (write(), Some(Link::Computed)),
        (write(), Some(Link::Decided)),
        (write(), Some(Link::DecidedAlone)),
        (Action::Loop { is_endless: false }, Some(Link::Decided)),
        (Action::Loop { is_endless: true }, None),
        (call("take"), None),
        (call("give"), None),
        (write(), Some(Link::Compared([false, false, true]))),
    ]) {
        sites.add(Site {
            place: Place { class: "Toy".to_owned(), file: None, line },
            action,
            steers: line != u32::from(TALLY),
            is_tested: line == u32::from(TEST),
            sources: Vec::from_iter(link.map(|link| (TEST.into(), link))),
            ..Site::default()
        });
    }
    sites
}

/// A history in the making, in which main has started threads 1 and 2.
struct Story {
    history: History,
    values: [u32; 8],
}

impl Story {
    fn new() -> Self {
        let variables = (0..8).map(|object| Variable { object, ..Variable::default() }).collect();
        let history =
            History { threads: vec![Thread::default(); 3], variables, ..History::default() };
        let story = Self { history, values: [0; 8] }.on(0, Op::Release, START);
        story.flagged(Event::CHANGES).on(1, Op::Acquire, START).on(2, Op::Acquire, START)
    }

    fn event(mut self, thread: u16, site: u16, op: Op, variable: u32, value: u32) -> Self {
        let mut flags =
            if matches!(op, Op::Read(_) | Op::Write(_) | Op::Call) { Event::VISITS } else { 0 };
        if matches!(op, Op::Write(_))
            && std::mem::replace(&mut self.values[variable as usize], value) != value
        {
            flags |= Event::CHANGES;
        }
        self.history.events.push(Event { thread, site, op, flags, variable, value });
        self
    }

    fn flagged(mut self, flags: u8) -> Self {
        self.history.events.last_mut().unwrap().flags |= flags;
        self
    }

    fn on(self, thread: u16, op: Op, variable: u32) -> Self {
        self.event(thread, 0, op, variable, 0)
    }

    fn test(self, thread: u16, op: Op) -> Self {
        self.event(thread, TEST, op, X, 0)
    }

    fn set(self, thread: u16, site: u16, op: Op, value: u32) -> Self {
        self.event(thread, site, op, X, value)
    }

    fn head(self, thread: u16, site: u16, op: Op) -> Self {
        self.event(thread, site, op, 0, 0)
    }

    fn block(self, thread: u16, reason: Reason, lock: u32, limit: u32) -> Self {
        self.event(thread, TAKE, Op::Block(reason), lock, limit)
    }

    fn end(self, thread: u16) -> Self {
        self.on(thread, Op::End, 0).flagged(Event::CHANGES)
    }

    fn locked(self, thread: u16, lock: u32, body: impl Fn(Self) -> Self) -> Self {
        body(self.on(thread, Op::Lock, lock)).on(thread, Op::Unlock, lock)
    }

    fn times(self, count: u32, lap: impl Fn(Self, u32) -> Self) -> Self {
        (1..=count).fold(self, lap)
    }

    /// Thread 1 goes round `WHILE`, testing `X` and doing this.
    fn polls(self, count: u32, read: Op, body: impl Fn(Self, u32) -> Self) -> Self {
        let lap = |it: Self, lap| body(it.test(1, read), lap).head(1, WHILE, Op::Repeat);
        self.head(1, WHILE, Op::Loop).times(count, lap)
    }

    fn stopped(mut self, stop: Stop) -> Analysis {
        self.history.stop = stop;
        Analysis::of(&self.history, &sites())
    }

    /// The worst harm of any race, and whether that race struck.
    fn harm(self) -> Option<(Harm, bool)> {
        self.stopped(Stop::Finished).races.iter().map(|it| (it.harm, it.has_struck)).max()
    }
}

#[test]
fn accesses_race_unless_a_lock_or_a_volatile_variable_orders_them() {
    let (write, read) = (|it: Story| it.set(1, SET, WRITE, 1), |it: Story| it.test(2, READ));
    assert_eq!(read(write(Story::new())).harm(), Some((Harm::None, false)));
    assert_eq!(write(read(Story::new())).harm(), Some((Harm::None, false)));
    assert_eq!(Story::new().locked(1, LOCK, write).locked(2, LOCK, read).harm(), None);
    assert!(Story::new().locked(1, LOCK, write).locked(2, OTHER_LOCK, read).harm().is_some());
    let published = write(Story::new()).on(1, WRITE_VOLATILE, Y).on(2, READ_VOLATILE, Y);
    assert_eq!(read(published).harm(), None);
    let too_soon = write(Story::new().on(1, WRITE_VOLATILE, Y)).on(2, READ_VOLATILE, Y);
    assert!(read(too_soon).harm().is_some());
    assert_eq!(write(Story::new()).test(2, Op::Read(Mode::Unchecked)).harm(), None);
}

#[test]
fn two_unordered_writes_do_harm_only_if_they_differ() {
    let both = |second| Story::new().set(1, SET, WRITE, 1).set(2, SET, WRITE, second).harm();
    assert_eq!((both(1), both(2)), (Some((Harm::None, false)), Some((Harm::Overwrite, true))));
    let seen_first = Story::new().set(1, SET, WRITE, 1).test(2, READ).set(2, SET, WRITE, 2);
    assert_eq!(seen_first.harm(), Some((Harm::Overwrite, false)));
    let added = Story::new().set(1, SET, WRITE, 1).test(2, READ).set(2, ADD, WRITE, 2);
    assert_eq!(added.harm(), Some((Harm::Update, false)));
}

#[test]
fn an_update_is_lost_only_if_the_write_follows_from_the_overtaken_read() {
    let overtaken = || Story::new().test(1, READ_VOLATILE).set(2, SET, WRITE_VOLATILE, 1);
    assert_eq!(overtaken().set(1, ADD, WRITE_VOLATILE, 1).harm(), Some((Harm::LostUpdate, true)));
    // As Peterson's lock sets `turn`.
    assert_eq!(overtaken().set(1, SET, WRITE_VOLATILE, 0).harm(), None);
    assert_eq!(overtaken().test(1, READ_VOLATILE).set(1, ADD, WRITE_VOLATILE, 2).harm(), None);
}

#[test]
fn a_stale_test_does_harm_if_it_changes_the_value_or_decides_more() {
    let both_passed = |site, value| {
        let tested = Story::new().test(1, READ_VOLATILE).test(2, READ_VOLATILE);
        tested.set(2, site, WRITE_VOLATILE, 1).set(1, site, WRITE_VOLATILE, value)
    };
    assert_eq!(both_passed(CLAIM, 1).harm(), Some((Harm::StaleTest, true)));
    assert_eq!(both_passed(CLOSE, 2).harm(), Some((Harm::StaleTest, true)));
    assert_eq!(both_passed(CLOSE, 1).harm(), None);
    assert_eq!(both_passed(CLAIM, 2).test(1, READ_VOLATILE).harm(), None, "it looks again");
}

#[test]
fn an_atomic_update_does_harm_if_another_thread_has_made_its_test_untrue() {
    let test = |it: Story, thread| {
        it.test(thread, READ_VOLATILE)
            .event(thread, TEST, Op::Bound, 0, 0)
            .flagged(Event::IS_NUMBER)
    };
    let sell = |it: Story, thread, read, left: i32| {
        it.locked(thread, LOCK, |it| {
            let it = it.event(thread, read, READ_VOLATILE, X, 0);
            it.set(thread, SELL, WRITE_VOLATILE, left.cast_unsigned()).flagged(Event::IS_NUMBER)
        })
    };
    let both_passed = |stock: i32, read| {
        let tested = test(test(Story::new().set(0, SET, WRITE_VOLATILE, 9), 1), 2);
        sell(sell(tested, 2, read, stock - 1), 1, read, stock - 2)
    };
    assert_eq!(both_passed(1, TALLY).harm(), Some((Harm::StaleTest, true)));
    assert!(both_passed(1, TALLY).test(1, READ_VOLATILE).harm().is_some(), "it only goes round");
    assert_eq!(both_passed(2, TALLY).harm(), None, "the answer still holds");
    assert_eq!(both_passed(1, TEST).harm(), None, "it tests again under the lock");
}

#[test]
fn a_change_of_structure_harms_any_use_of_a_collection_but_a_glance() {
    let (uses, changes) = (Op::Read(Mode::Structure), Op::Write(Mode::Structure));
    let changed = |it: Story| it.set(1, SET, changes, 1);
    assert_eq!(changed(Story::new()).test(2, uses).harm(), Some((Harm::Restructured, false)));
    assert_eq!(changed(Story::new()).test(2, READ).harm(), Some((Harm::None, false)));
    let glanced_since = Story::new().test(2, uses).event(2, TALLY, READ, X, 0);
    assert_eq!(changed(glanced_since).harm(), Some((Harm::Restructured, false)));
    let checked_first = changed(Story::new().test(2, READ));
    assert_eq!(checked_first.test(2, uses).harm(), Some((Harm::Restructured, true)));
}

#[test]
fn a_racy_reference_does_harm_once_what_it_refers_to_is_used() {
    let made = Story::new().event(1, TALLY, Op::Write(Mode::Initial), Y, 0);
    let seen = || {
        Story { history: made.history.clone(), ..made }
            .set(1, SET, WRITE, Y)
            .flagged(Event::REFERS)
            .test(2, READ)
    };
    assert_eq!(seen().harm(), Some((Harm::None, false)));
    let races = seen().event(2, TALLY, READ, Y, 0).stopped(Stop::Finished).races;
    let [Race { harm: Harm::Published, accesses, .. }] = &races[..] else { panic!("{races:?}") };
    assert_eq!(accesses.map(|it| it.site), [SET, TEST].map(usize::from));
}

#[test]
fn a_run_of_elements_races_with_just_the_elements_in_it() {
    let harm = |element: u32| {
        let mut story = Story::new();
        story.history.variables[1] = Variable { object: 9, span: 0..100, kind: None };
        story.history.variables[2] = Variable { object: 9, span: element..element + 1, kind: None };
        story.set(1, SET, WRITE, 1).event(2, TEST, READ, Y, 0).harm()
    };
    assert_eq!((harm(99), harm(100)), (Some((Harm::None, false)), None));
}

#[test]
fn a_loop_that_only_waits_for_a_plain_variable_may_never_see_it_and_one_that_works_will() {
    let released = |it: Story| {
        it.set(2, SET, WRITE, 1)
            .test(1, READ)
            .event(1, GIVE, Op::Output, 0, 0)
            .flagged(Event::CHANGES)
    };
    let waited = released(Story::new().polls(3, READ, |it, _| it)).stopped(Stop::Finished);
    assert_eq!(waited.races[0].harm, Harm::Awaited);
    assert_eq!(waited.busy_waits, [BusyWait { thread: 1, site: WHILE.into(), sleeps: false }]);
    let turn = |it: Story, lap| it.locked(1, LOCK, |it| it.event(1, SET, WRITE, Y, lap));
    let worked = released(Story::new().polls(3, READ, turn)).stopped(Stop::Finished);
    assert_eq!((worked.races[0].harm, worked.busy_waits), (Harm::None, vec![]));
}

#[test]
fn a_loop_that_ticks_until_it_is_interrupted_waits_for_nothing() {
    let busy_waits = |site| {
        let ticks = Story::new().head(1, site, Op::Loop).times(3, |it, _| {
            it.on(1, Op::Call, 0).block(1, Reason::Sleep, 0, 500).head(1, site, Op::Repeat)
        });
        let called_off = ticks.event(0, GIVE, Op::Interrupt, 0, 1).flagged(Event::CHANGES);
        called_off.on(1, Op::Output, 0).flagged(Event::CHANGES).stopped(Stop::Finished).busy_waits
    };
    assert_eq!((busy_waits(SERVE).len(), busy_waits(WHILE).len()), (0, 1));
}

#[test]
fn a_loop_that_takes_a_lock_which_the_writer_then_gives_up_is_sure_to_see_the_write() {
    let harm = |lock| {
        let polled = Story::new().head(1, WHILE, Op::Loop).times(4, |it, lap| {
            let it = it.locked(1, LOCK, |it| it);
            match lap {
                4 => it.locked(2, lock, |it| it.set(2, SET, WRITE, 1)).test(1, READ),
                _ => it.test(1, READ).head(1, WHILE, Op::Repeat),
            }
        });
        polled.end(1).harm().map(|it| it.0)
    };
    assert_eq!((harm(LOCK), harm(OTHER_LOCK)), (Some(Harm::None), Some(Harm::Awaited)));
}

#[test]
fn a_loop_hangs_though_it_counts_unless_the_count_steers_a_thread() {
    let ending = |site| {
        let count = |it: Story, lap| it.event(1, site, READ, Y, 0).event(1, SET, WRITE, Y, lap);
        let others_are_done = Story::new().end(0).end(2);
        others_are_done.polls(100, READ_VOLATILE, count).stopped(Stop::Spent).fate
    };
    assert_eq!((ending(TALLY), ending(TAKE)), (Fate::Livelock, Fate::Overrun));
}

#[test]
fn a_thread_that_is_still_to_wake_may_end_what_looks_like_a_livelock() {
    let ending = |limit| {
        let flip = |it: Story, lap| it.set(1, SET, WRITE_VOLATILE, lap % 2);
        let story = Story::new().end(2).block(0, Reason::Sleep, 0, limit);
        story.polls(100, READ_VOLATILE, flip).stopped(Stop::Spent).fate
    };
    assert_eq!((ending(FOR_EVER), ending(9_000)), (Fate::Livelock, Fate::Overrun));
}

#[test]
fn threads_that_want_each_others_locks_are_stuck_whatever_the_rest_do() {
    let held = Story::new().on(1, Op::Lock, LOCK).on(2, Op::Lock, OTHER_LOCK);
    let wanted = held.block(1, Reason::Monitor, OTHER_LOCK, FOR_EVER);
    let stuck =
        wanted.block(2, Reason::Monitor, LOCK, FOR_EVER).on(0, Op::Print, 0).stopped(Stop::Endless);
    let holders = Vec::from_iter(stuck.waiting.iter().map(|it| it.holder));
    assert_eq!((stuck.fate, holders), (Fate::Stuck, vec![None, Some(2), Some(1)]));
}

#[test]
fn a_time_out_is_a_hidden_hang_only_if_nothing_else_could_move() {
    let time_out = |other: Reason, limit| {
        let story = Story::new().end(2).block(1, other, 0, limit).block(0, Reason::Join, 0, 500);
        let due = story.event(0, 0, Op::Time, 0, 500).event(0, 0, Op::Expire, 0, 0);
        due.stopped(Stop::Finished).time_out.map(|it| (it.thread, it.millis))
    };
    assert_eq!(time_out(Reason::Notify, FOR_EVER), Some((0, 500)));
    assert_eq!(time_out(Reason::Sleep, 900), None);
}

#[test]
fn to_outlast_a_generous_time_limit_is_told_from_outlasting_a_sleep() {
    let outlasted = |reason, limit| {
        let story = Story::new().block(1, reason, 0, limit).event(0, 0, Op::Outlast, 0, 1);
        let found = story.stopped(Stop::Finished);
        (found.outlasted_sleep, found.outlasted_limit)
    };
    assert_eq!(outlasted(Reason::Sleep, 500), (true, false));
    assert_eq!(outlasted(Reason::Notify, 10), (true, false));
    assert_eq!(outlasted(Reason::Notify, 500), (true, true));
}

#[test]
fn a_time_limit_is_generous_however_many_waits_it_is_spent_in() {
    let wait = |it: Story, ms| it.test(1, READ).block(1, Reason::Notify, 0, ms);
    let outlast = |it: Story| it.event(0, 0, Op::Outlast, 0, 1);
    let is_upset = |it: Story| it.stopped(Stop::Finished).outlasted_limit;
    assert!(is_upset(outlast(wait(wait(Story::new(), 500), 80))));
    assert!(!is_upset(outlast(wait(wait(Story::new(), 500).set(1, SET, WRITE, 1), 80))));
    assert!(is_upset(Story::new().times(5, |it, _| outlast(wait(it, 20)))));

    let polls = |it: Story| it.polls(9, READ, |it, _| outlast(wait(it, 20)));
    assert!(is_upset(polls(Story::new().event(1, 0, Op::Deadline, 0, 0))));
    assert!(!is_upset(polls(Story::new())));
}

#[test]
fn sleeps_are_a_time_limit_if_they_pace_a_counted_poll_or_a_watchdog_or_overtake_a_limit() {
    let nap = |it: Story, ms| it.block(1, Reason::Sleep, 0, ms).event(0, 0, Op::Outlast, 0, 1);
    let is_upset = |mut it: Story, thread, is_daemon| {
        it.history.exit = Some(Exit { thread, status: 1, site: 0 });
        it.history.threads[1].is_daemon = is_daemon;
        it.stopped(Stop::Finished).outlasted_limit
    };
    let counts = |laps| Story::new().times(laps, |it, _| nap(it.test(1, READ), 20));
    assert!(is_upset(counts(5), 1, false) && !is_upset(counts(4), 1, false));
    assert!(!is_upset(Story::new().polls(9, READ, |it, _| nap(it, 20)), 1, false));

    let watches = || nap(Story::new(), 500);
    assert!(is_upset(watches(), 1, true));
    assert!(!is_upset(watches(), 1, false) && !is_upset(watches(), 2, true));
    assert!(!is_upset(nap(Story::new().set(1, SET, WRITE, 1), 500), 1, true));

    let expects = |limit| watches().event(2, TAKE, Op::Limit, 0, limit);
    assert!(is_upset(expects(50), 2, false));
    assert!(!is_upset(expects(900), 2, false) && !is_upset(expects(50), 0, false));
}

#[test]
fn a_daemon_that_ticks_does_not_turn_a_deadlock_into_a_spin() {
    let fate = |is_daemon| {
        let waits = Story::new().end(0).block(1, Reason::Notify, 0, FOR_EVER);
        let mut story = waits.block(2, Reason::Sleep, 0, 1_000);
        story.history.threads[2].is_daemon = is_daemon;
        story.stopped(Stop::Still).fate
    };
    assert_eq!((fate(true), fate(false)), (Fate::Stuck, Fate::BusyWaiting));
}

#[test]
fn a_worker_is_idle_only_if_it_serves_for_ever_and_has_missed_nothing() {
    let is_idle = |site, reason, after: fn(Story) -> Story| {
        let tested = Story::new().end(2).head(1, site, Op::Loop).test(1, READ_VOLATILE);
        let waits = tested.event(1, TAKE, Op::Call, LOCK, 0).block(1, reason, 0, FOR_EVER);
        after(waits).end(0).stopped(Stop::Still).is_idle
    };
    assert!(is_idle(SERVE, Reason::Notify, |it| it) && is_idle(SERVE, Reason::Permit, |it| it));
    assert!(!is_idle(WHILE, Reason::Notify, |it| it), "it waits for something in particular");
    assert!(
        !is_idle(SERVE, Reason::Notify, |it| it.set(0, SET, WRITE_VOLATILE, 1)),
        "nobody woke it"
    );
}

#[test]
fn endless_workers_that_wait_for_each_other_are_not_idle() {
    let worker = |it: Story, thread, gives, takes| {
        let gave = it.head(thread, SERVE, Op::Loop).event(thread, GIVE, Op::Call, gives, 0);
        gave.event(thread, TAKE, Op::Call, takes, 0).block(thread, Reason::Permit, 0, FOR_EVER)
    };
    let is_idle = |second_gives| {
        let first = worker(Story::new().end(0), 1, LOCK, OTHER_LOCK);
        worker(first, 2, second_gives, LOCK).stopped(Stop::Still).is_idle
    };
    assert_eq!((is_idle(Y), is_idle(OTHER_LOCK)), (true, false));
}

/// Thread 1 tests `X` and sets it, and so does thread 2: in between, if thread 1 is paused there.
struct Seat {
    plans: Vec<Plan>,
}

const BEFORE_THE_CLAIM: Delay = Delay {
    kind: DelayKind::Pause,
    thread: 1,
    site: CLAIM as usize,
    visit: 1,
    amount: 50_000,
    millis: 1,
};

impl Target for Seat {
    type Run = History;
    type Error = Infallible;

    fn run(&mut self, plan: &Plan) -> Result<History, Infallible> {
        self.plans.push(plan.clone());
        let mut story = Story::new().test(1, READ_VOLATILE);
        if matches!(&plan.rule, Rule::Script(delays) if delays.contains(&BEFORE_THE_CLAIM)) {
            let event = story.history.events.len();
            story.history.delays.push(AppliedDelay { delay: BEFORE_THE_CLAIM, event });
            story = story.test(2, READ_VOLATILE).set(2, CLAIM, WRITE_VOLATILE, 2);
        }
        Ok(story.set(1, CLAIM, WRITE_VOLATILE, 1).history)
    }
}

#[test]
fn a_thread_is_held_up_at_its_last_use_of_each_thing_that_no_lock_guards() {
    let guarded = |story: Story, thread| {
        let story = story.event(thread, TAKE, Op::Lock, LOCK, 0).flagged(Event::VISITS);
        story.event(thread, ADD, WRITE, Y, thread.into()).on(thread, Op::Unlock, LOCK)
    };
    let story = guarded(Story::new().test(1, READ).test(1, READ), 1);
    let story = guarded(story.event(1, SET, WRITE, 6, 1).test(2, READ), 2);
    let mut history = story.set(2, CLAIM, WRITE, 1).history;
    // Nobody could get by while main is alone.
    let alone = guarded(Story::new(), 0).history.events.split_off(3);
    history.events.splice(..0, alone);
    let pause = |it: &Window| match it.rule(&history.delays, 1) {
        Rule::Script(delays) => (delays[0].thread, delays[0].site as u16, delays[0].visit),
        rule => panic!("{rule:?}"),
    };
    let pauses = Vec::from_iter(history.windows().iter().map(pause));
    assert_eq!(pauses, [(1, TEST, 2), (1, TAKE, 1), (2, CLAIM, 1)]);
}

#[test]
fn a_thread_is_held_up_before_the_lock_of_the_wait_that_ends_last() {
    let waits = |story: Story, thread| {
        let story = story.event(thread, TAKE, Op::Lock, LOCK, 0).flagged(Event::VISITS);
        let story = story.test(thread, READ).on(thread, Op::Unlock, LOCK);
        story.event(thread, TAKE, Op::Block(Reason::Notify), 0, FOR_EVER)
    };
    let story = waits(waits(Story::new(), 1), 2).set(0, SET, WRITE, 1);
    let history = story.on(1, Op::Resume, 0).on(2, Op::Resume, 0).history;
    let windows = history.windows().into_iter().filter(Window::leads_to_a_wait);
    let [Rule::Script(delays)] = &Vec::from_iter(windows.map(|it| it.rule(&history.delays, 1)))[..]
    else {
        panic!("there is not one such window");
    };
    assert_eq!((delays[0].thread, delays[0].site), (2, TAKE.into()));
}

#[test]
fn a_failure_is_shrunk_to_the_delay_that_it_needs_and_told_in_four_steps() {
    let mut seat = Seat { plans: Vec::new() };
    let mut delays = Vec::from_iter((2..20).map(|visit| Delay { visit, ..BEFORE_THE_CLAIM }));
    delays.insert(5, BEFORE_THE_CLAIM);
    let fails = |run: &History| !Analysis::of(run, &sites()).races.is_empty();
    let Ok(simplest) = shrink(&mut seat, (0, delays), 100_000, fails, |_| false);
    assert!(matches!(&seat.plans.last().unwrap().rule, Rule::Script(it) if it.len() == 1));
    assert_eq!(
        Vec::from_iter(explain(&simplest.unwrap(), &sites()).into_iter().map(|it| it.what)),
        [
            "thread 1 read `x`",
            "thread 1 was held up as it was about to write `x`",
            "thread 2 wrote `x`",
            "thread 1 went on and wrote `x`",
        ]
    );
}

#[test]
fn a_log_is_refused_unless_it_is_whole_and_names_only_what_exists() {
    let read = |log: &[u8]| {
        History { threads: vec![Thread::default()], ..History::default() }.with_log(log)
    };
    let code = |op| 1 + Op::all().iter().position(|&it| it == op).unwrap() as u8;
    let (w, expire) = (code(WRITE), code(Op::Expire));
    let log = [0, 0, 0, 7, 2, 3, w, Event::CHANGES, 0, 0x81, 0x01, 1, 5];
    let history = read(&log).unwrap();
    assert_eq!(history.variables[1], Variable { object: 7, span: 2..3, kind: None });
    let write =
        Event { thread: 0, site: 129, op: WRITE, flags: Event::CHANGES, variable: 1, value: 5 };
    assert_eq!(history.events, [write]);
    assert!((7..log.len()).all(|length| read(&log[..length]).is_none()));
    for garbled in
        [[w, 0, 1, 0, 0, 0], [w, 0, 0, 0, 1, 0], [200, 0, 0, 0, 0, 0], [expire, 0, 0, 0, 0, 1]]
    {
        assert_eq!(read(&garbled), None, "{garbled:?}");
    }
}
