//! The search beside brute force, on small random programs that a toy runtime plays.

use std::collections::{BTreeMap, BTreeSet};

use super::{Output, Search};
use crate::schedule::event::{Event, Mode, Op, Reason, Variable};
use crate::schedule::history::{Exit, Stop, Thread};
use crate::schedule::{Action, Analysis, History, Place, Site, Sites};
use crate::util::random::Random;

/// The variables are two of data, two locks, one wait set, and a life for each thread.
const LOCKS: u32 = 3;
const WAIT_SET: u32 = 5;
const LIVES: u32 = 6;

#[derive(Clone, Copy, Debug)]
enum Do {
    Read(u32),
    /// Writes what it last read, plus this.
    Write(u32, u32),
    /// Reads the one, and in the same step writes the other unless that gave 0.
    Copy(u32, u32),
    /// Leaves out the next instruction if it last read 0.
    Test,
    Lock(u32),
    Unlock(u32),
    /// Gives up the first lock, and waits.
    Wait,
    NotifyAll,
    Start(usize),
    Join(usize),
    Exit,
}

type Program = Vec<Vec<Do>>;
/// How far each thread got, and for each use of a variable its site and those of earlier writes.
type Conflicts = (Vec<usize>, BTreeSet<(u16, u32, Vec<u16>)>);

#[derive(Clone)]
struct Toy<'a> {
    program: &'a Program,
    next: Vec<usize>,
    read: Vec<u32>,
    is_enabled: Vec<bool>,
    waiters: Vec<usize>,
    /// Of a lock, 1 while it is held. Of a life, 1 once it is over.
    values: [u32; 12],
    history: History,
}

impl<'a> Toy<'a> {
    fn new(program: &'a Program) -> Self {
        let count = program.len();
        let variables = (0..12).map(|object| Variable { object, ..Variable::default() }).collect();
        let threads = vec![Thread::default(); count];
        Self {
            program,
            next: vec![0; count],
            read: vec![0; count],
            is_enabled: (0..count).map(|it| it == 0).collect(),
            waiters: Vec::new(),
            values: [0; 12],
            history: History { threads, variables, ..History::default() },
        }
    }

    fn can_move(&self, thread: usize) -> bool {
        let is_free = match self.program.get(thread).and_then(|it| it.get(self.next[thread])) {
            Some(&Do::Lock(lock)) => self.values[lock as usize] == 0,
            Some(&Do::Join(other)) => self.values[LIVES as usize + other] == 1,
            _ => true,
        };
        is_free && self.is_enabled.get(thread) == Some(&true) && self.history.exit.is_none()
    }

    fn movers(&self) -> Vec<usize> {
        (0..self.program.len()).filter(|&it| self.can_move(it)).collect()
    }

    fn add(&mut self, thread: usize, op: Op, variable: u32, value: u32, flags: u8) {
        let (site, thread) = ((1 + 16 * thread + self.next[thread]) as u16, thread as u16);
        self.history.events.push(Event { thread, site, op, flags, variable, value });
    }

    fn set(&mut self, thread: usize, op: Op, variable: u32, value: u32) {
        self.values[variable as usize] = value;
        self.add(thread, op, variable, value, Event::CHANGES);
    }

    fn enable(&mut self, thread: usize, other: usize, is_enabled: bool) {
        self.is_enabled[other] = is_enabled;
        self.add(thread, if is_enabled { Op::Enable } else { Op::Disable }, 0, other as u32, 0);
    }

    fn step(&mut self, me: usize) {
        const WRITE: Op = Op::Write(Mode::Plain);
        self.add(me, Op::Step, 0, 0, Event::BEGINS);
        if self.next[me] == 0 {
            self.add(me, Op::Acquire, LIVES + me as u32, 0, 0);
        }
        let Some(&instruction) = self.program[me].get(self.next[me]) else {
            self.add(me, Op::Release, LIVES + me as u32, 0, 0);
            self.is_enabled[me] = false;
            return self.set(me, Op::End, LIVES + me as u32, 1);
        };
        if let Do::Read(from) | Do::Copy(from, _) = instruction {
            self.read[me] = self.values[from as usize];
            self.add(me, Op::Read(Mode::Plain), from, 0, 0);
        }
        match instruction {
            Do::Write(to, more) => self.set(me, WRITE, to, self.read[me] + more),
            Do::Copy(_, to) if self.read[me] > 0 => self.set(me, WRITE, to, 7),
            Do::Read(_) | Do::Copy(..) => {}
            Do::Test => self.next[me] += usize::from(self.read[me] == 0),
            Do::Lock(lock) => self.set(me, Op::Lock, lock, 1),
            Do::Unlock(lock) => self.set(me, Op::Unlock, lock, 0),
            Do::Wait => {
                self.set(me, Op::Unlock, LOCKS, 0);
                self.add(me, Op::Affect, WAIT_SET, 0, 0);
                self.waiters.push(me);
                self.enable(me, me, false);
            }
            Do::NotifyAll => {
                self.add(me, Op::Affect, WAIT_SET, 0, 0);
                std::mem::take(&mut self.waiters)
                    .into_iter()
                    .for_each(|it| self.enable(me, it, true));
            }
            Do::Start(other) => {
                self.add(me, Op::Release, LIVES + other as u32, 0, Event::CHANGES);
                self.enable(me, other, true);
            }
            Do::Join(other) => self.add(me, Op::Acquire, LIVES + other as u32, 0, 0),
            Do::Exit => self.history.exit = Some(Exit { thread: me, status: 0, site: 0 }),
        }
        self.next[me] += 1;
        let (reason, variable) = match self.program[me].get(self.next[me]) {
            Some(&Do::Lock(lock)) => (Reason::Monitor, lock),
            Some(&Do::Join(other)) => (Reason::Join, LIVES + other as u32),
            _ => return,
        };
        self.add(me, Op::Block(reason), variable, u32::MAX, Event::GUARDS);
    }

    fn run(program: &'a Program, prefix: &[u8]) -> Self {
        let (mut toy, mut prefix, mut last) = (Self::new(program), prefix.iter(), 0);
        while let Some(&first) = toy.movers().first() {
            let named = prefix.by_ref().map(|&it| usize::from(it)).find(|&it| toy.can_move(it));
            last = named.unwrap_or(if toy.can_move(last) { last } else { first });
            toy.step(last);
        }
        toy.ended()
    }

    fn ended(mut self) -> Self {
        let lives = &self.values[LIVES as usize..][..self.program.len()];
        if lives.contains(&0) && self.history.exit.is_none() {
            self.add(0, Op::Cut, 0, 0, 0);
            self.history.stop = Stop::Still;
        }
        self
    }

    /// Where each thread got to, what it last read, and every variable.
    fn end_state(&self) -> String {
        format!("{:?}", (&self.next, &self.read, self.values, self.history.stop))
    }

    /// What tells its trace from any other.
    fn conflicts(&self) -> Conflicts {
        let mut writes: BTreeMap<u32, Vec<u16>> = BTreeMap::new();
        let uses = self.history.events.iter().filter(|it| it.variable > 0 && !it.is_a_guard());
        let uses = uses.map(|it| {
            let before = writes.entry(it.variable).or_default();
            let seen = (it.site, it.variable, before.clone());
            before.extend((!matches!(it.op, Op::Read(_) | Op::Acquire)).then_some(it.site));
            seen
        });
        (self.next.clone(), uses.collect())
    }

    fn races(&self, sites: &Sites) -> Vec<(usize, usize)> {
        let races = Analysis::of(&self.history, sites).races;
        races.iter().map(|it| (it.accesses[0].site, it.accesses[1].site)).collect()
    }
}

/// Calls `found` with each interleaving's end and its preemptions. It skips only what has the same
/// conflicts so far, and no fewer preemptions, as something that it has been through.
fn brute_force<'a>(program: &'a Program, mut found: impl FnMut(Toy<'a>, u32)) {
    let (mut stack, mut fewest) = (vec![(Toy::new(program), 0, 0)], BTreeMap::new());
    while let Some((toy, last, preemptions)) = stack.pop() {
        let known = fewest.entry((toy.conflicts(), last)).or_insert(u32::MAX);
        if preemptions >= *known {
            continue;
        }
        *known = preemptions;
        let movers = toy.movers();
        for &thread in &movers {
            let mut next = toy.clone();
            next.step(thread);
            stack.push((
                next,
                thread,
                preemptions + u32::from(thread != last && toy.can_move(last)),
            ));
        }
        if movers.is_empty() {
            found(toy.ended(), preemptions);
        }
    }
}

fn random_program(seed: u64) -> Program {
    let random = &mut Random::new(seed);
    let workers = 2 + random.below(2);
    let mut main = Vec::from_iter((1..=workers).map(Do::Start));
    main.extend((1..=workers).filter(|_| random.below(3) > 0).map(Do::Join));
    main.push([Do::Read(1), Do::Read(2), Do::Read(1), Do::Exit][random.below(4)]);
    let mut piece = || {
        let (one, other) = [(1, 2), (2, 1), (1, 2)][random.below(3)];
        let access = [Do::Read(one), Do::Write(one, 1), Do::Copy(one, other)][random.below(3)];
        let locked = |lock, body: &[Do]| [&[Do::Lock(lock)], body, &[Do::Unlock(lock)]].concat();
        match random.below(8) {
            0 => locked(LOCKS + one - 1, &[access]),
            1 => locked(LOCKS + one - 1, &locked(LOCKS + other - 1, &[])),
            2 => locked(LOCKS, &[Do::Wait, Do::Lock(LOCKS)]),
            3 => locked(LOCKS, &[Do::NotifyAll]),
            4 => vec![Do::Read(other), Do::Test, access],
            _ => vec![access],
        }
    };
    // A thread's first step cannot have a guard.
    let mut worker = |pieces| {
        [Do::Test, Do::Test].into_iter().chain((0..pieces).flat_map(|_| piece())).collect()
    };
    [main]
        .into_iter()
        .chain((0..workers).map(|it| worker(if it < workers - 2 { 1 } else { 4 - workers })))
        .collect()
}

fn sites() -> Sites {
    let mut sites = Sites::new("Toy");
    for line in 1..100 {
        let place = Place { line, ..Place::default() };
        sites.add(Site { place, action: Action::Write("x".to_owned()), ..Site::default() });
    }
    sites
}

fn compare_with_brute_force(seeds: std::ops::Range<u64>) {
    let (sites, mut deadlocks, mut bounds) = (sites(), 0, 0);
    for seed in seeds {
        let program = random_program(seed);
        let (mut traces, mut states, mut races) =
            (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
        brute_force(&program, |toy, preemptions| {
            let fewest = traces.entry(toy.conflicts()).or_insert(preemptions);
            *fewest = preemptions.min(*fewest);
            states.insert(toy.end_state());
            races.extend(toy.races(&sites).into_iter().map(|(a, b)| (a.min(b), a.max(b))));
        });
        let (mut search, mut runs) = (Search::new(Output::All, usize::MAX), Vec::<Toy<'_>>::new());
        let (mut ran, mut predictions) = (BTreeSet::new(), 0);
        while let Some(prefix) = search.next_prefix() {
            if let Some(bound) = search.coverage().preemptions {
                let is_missed =
                    |(trace, &fewest): (_, &u32)| fewest <= bound && !ran.contains(trace);
                assert!(!traces.iter().any(is_missed), "{seed}: {bound}: {program:?}");
                bounds += 1;
            }
            predictions += usize::from(matches!(search.aim, super::Aim::Other));
            let toy = Toy::run(&program, &prefix);
            search.learn(&toy.history);
            ran.insert(toy.conflicts());
            runs.push(toy);
        }
        assert!(search.coverage().complete, "{seed}: {program:?}");
        assert_eq!(BTreeSet::from_iter(runs.iter().map(Toy::end_state)), states, "{seed}");
        let found = runs.iter().flat_map(|it| it.races(&sites)).map(|(a, b)| (a.min(b), a.max(b)));
        assert_eq!(BTreeSet::from_iter(found), races, "{seed}: {program:?}");
        assert!(traces.keys().eq(&ran), "{seed}: {program:?}");
        assert!(runs.len() < traces.len() + predictions, "{seed}: {program:?}");
        deadlocks += usize::from(runs.iter().any(|it| it.history.stop == Stop::Still));
    }
    assert!(deadlocks > 0 && bounds > 0);
}

#[test]
fn each_trace_that_brute_force_finds_is_run_once_and_each_bound_holds() {
    compare_with_brute_force(0..12);
}

#[test]
#[ignore = "a sweep of some hundreds of programs"]
fn that_holds_of_many_more_programs() {
    compare_with_brute_force(12..400);
}

#[test]
fn a_cycle_of_five_locks_is_confirmed_by_the_second_run() {
    let mut program = vec![Vec::from_iter((1..=5).map(Do::Start))];
    for own in 1..=5 {
        let job = [Do::Lock(own), Do::Lock(own % 5 + 1), Do::Unlock(own % 5 + 1), Do::Unlock(own)];
        program.push([&[Do::Test, Do::Test][..], &job, &job, &job].concat());
    }
    let mut search = Search::new(Output::All, usize::MAX);
    let stops = [(); 2].map(|()| {
        let history = Toy::run(&program, &search.next_prefix().unwrap()).history;
        search.learn(&history);
        history.stop
    });
    assert_eq!(stops, [Stop::Finished, Stop::Still]);
}

#[test]
fn chance_or_a_spent_budget_leaves_it_incomplete() {
    let writer = vec![Do::Write(1, 1), Do::Write(1, 2)];
    let program = vec![vec![Do::Start(1), Do::Start(2)], writer.clone(), writer];
    let coverage = |budget, is_chancy| {
        let mut search = Search::new(Output::All, budget);
        while let Some(prefix) = search.next_prefix() {
            let mut toy = Toy::run(&program, &prefix);
            toy.add(0, if is_chancy { Op::Blur } else { Op::Step }, 0, 0, 0);
            search.learn(&toy.history);
        }
        let it = search.coverage();
        (it.complete, it.executions, it.preemptions)
    };
    assert_eq!(coverage(usize::MAX, false), (true, 6, None));
    assert_eq!(coverage(usize::MAX, true), (false, 6, None));
    assert_eq!(coverage(2_500, false), (false, 5, Some(1)));
}
