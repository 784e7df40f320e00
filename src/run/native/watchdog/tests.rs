//! The watchdog on made-up programs, with no process and no clock.

use super::*;

const GAP: Duration = Duration::from_millis(25);
const BUDGET: Budget = Budget {
    scale: 1,
    cpu: Duration::from_secs(12),
    wall: Duration::from_secs(120),
    cut_short: None,
    milestones: 1000,
};

/// A JVM that has had its answers and made its files, and is waiting.
const WAITING: Sample = Sample {
    gap: GAP,
    activity: Activity::Idle,
    cpu: Duration::ZERO,
    wall: Duration::ZERO,
    written: 0,
    milestones: 0,
    has_files: true,
    has_prompted: false,
    is_owed_answers: false,
    shows_threads: true,
};
const STARTING: Sample = Sample { has_files: false, is_owed_answers: true, ..WAITING };

#[derive(Debug, PartialEq)]
enum Action {
    Answer,
    Stop(Stop),
}

/// What every inspection finds, and whether an answer was called for. There is none to give.
struct Threads(Inspection, bool);

impl Watched for Threads {
    fn answer(&mut self) -> bool {
        self.1 = true;
        false
    }

    fn inspect(&mut self) -> io::Result<Inspection> {
        Ok(self.0)
    }
}

/// What the watchdog first does besides looking, and after how many whole seconds. `program` gives
/// the sample of each look.
fn first_action(
    budget: Budget,
    threads: Inspection,
    program: impl Fn(u32) -> Sample,
) -> (Action, u64) {
    let (mut watchdog, mut threads) = (Watchdog::new(budget), Threads(threads, false));
    let act = |look: u32| {
        let stop = watchdog.look(&Sample { wall: GAP * look, ..program(look) }, &mut threads);
        let action = stop.unwrap().map(Action::Stop).or(threads.1.then_some(Action::Answer))?;
        Some((action, (GAP * look).as_secs()))
    };
    (1..10_000).find_map(act).expect("every run is stopped in the end")
}

fn busy(look: u32) -> Sample {
    Sample { activity: Activity::Busy, cpu: GAP * look, ..WAITING }
}

const RUNNING: Inspection = Inspection { reads_input: false, is_stuck: false, has_sleeper: false };
const SLEEPING: Inspection = Inspection { has_sleeper: true, ..RUNNING };
const STUCK: Inspection = Inspection { is_stuck: true, ..RUNNING };

#[test]
fn a_deadlock_is_told_at_once_and_sleepers_are_waited_for() {
    assert_eq!(first_action(BUDGET, STUCK, |_| WAITING), (Action::Stop(Stop::Deadlock), 0));
    assert_eq!(first_action(BUDGET, SLEEPING, |_| WAITING), (Action::Stop(Stop::Silent), 60));
    assert_eq!(first_action(BUDGET, SLEEPING, busy), (Action::Stop(Stop::Silent), 60));
}

#[test]
fn a_sleepy_game_gets_all_its_time_unless_that_is_cut_short() {
    let sleepy = |look: u32| Sample { written: (look / 40).into(), ..WAITING };
    let stop = |budget| first_action(budget, SLEEPING, sleepy);
    assert_eq!(stop(BUDGET), (Action::Stop(Stop::OutOfTime), 120));
    let brief = Budget { cut_short: Some(Duration::from_secs(3)), ..BUDGET };
    assert_eq!(stop(brief), (Action::Stop(Stop::OutOfTime), 3));
}

#[test]
fn a_slow_start_is_no_hang() {
    let brief = Budget { cut_short: Some(Duration::from_secs(3)), ..BUDGET };
    let late = |look| match look {
        0..800 => STARTING,
        _ => Sample { activity: Activity::Reading, has_prompted: true, ..STARTING },
    };
    assert_eq!(first_action(brief, RUNNING, late), (Action::Answer, 20));
}

#[test]
fn a_program_that_polls_for_input_is_answered() {
    let prompted = Sample { has_prompted: true, ..STARTING };
    assert_eq!(first_action(BUDGET, RUNNING, |_| prompted), (Action::Answer, 3));
    let spinning = |look| Sample { activity: Activity::Busy, cpu: GAP * look, ..prompted };
    assert_eq!(first_action(BUDGET, RUNNING, spinning), (Action::Answer, 1));
}

#[test]
fn spinning_is_counted_in_processor_time_whatever_the_load() {
    assert_eq!(first_action(BUDGET, RUNNING, busy), (Action::Stop(Stop::Spins), 1));
    let starved = |look| busy(look / 50);
    assert_eq!(first_action(BUDGET, RUNNING, starved), (Action::Stop(Stop::Spins), 51));
    let full = Budget { scale: Budget::FULL_SCALE, ..BUDGET };
    assert_eq!(first_action(full, RUNNING, busy), (Action::Stop(Stop::Spins), 4));
}

#[test]
fn too_many_milestones_or_bytes_end_a_run() {
    let stop = |program: fn(u32) -> Sample| first_action(BUDGET, RUNNING, program).0;
    let playing =
        |look| Sample { written: look as u64, milestones: 100 * look as usize, ..busy(look) };
    assert_eq!(stop(playing), Action::Stop(Stop::PlaysOn));
    assert_eq!(
        stop(|look| Sample { written: (look as u64) << 20, ..busy(look) }),
        Action::Stop(Stop::Floods)
    );
}

#[test]
fn a_program_that_asks_on_after_its_answers_is_asking() {
    let mut watchdog = Watchdog::new(BUDGET);
    let reading = Sample { activity: Activity::Reading, has_prompted: true, ..WAITING };
    let mut threads = Threads(Inspection { reads_input: true, ..STUCK }, false);
    let looks = [(); 2].map(|()| watchdog.look(&reading, &mut threads).unwrap());
    assert_eq!((looks, threads.1), ([None, Some(Stop::Asks)], true));
}
