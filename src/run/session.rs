//! Sharing the machine between runs, and being sure of a time-out before it costs a mark.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, mpsc};
use std::time::Duration;
use std::{io, panic, thread};

use super::stage::Input;
use super::watchdog::{Patience, Watched};
use super::{Program, Runner};
use crate::finding::Check;
use crate::games::ring::Ring;
use crate::grade::Ending;

/// The most runs of one program that may be asleep at once.
const MAX_AT_ONCE: usize = 16;
/// How long a run may sleep that need not reach the end of a game.
const BRIEF: Duration = Duration::from_secs(3);

/// What a program's runs are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Marks come from them, so they get all the time that the assignment allows.
    Marks,
    /// They only check other runs, so a sleepy program is not waited for and nothing is repeated.
    CrossCheck,
    /// They only need to show whether a game starts.
    BadInput,
}

/// One program, and all that its runs need.
#[derive(Clone, Copy)]
pub(super) struct Session<'a> {
    pub runner: &'a Runner<'a>,
    pub ring: &'a Ring,
    pub program: &'a Program,
    pub purpose: Purpose,
}

impl Session<'_> {
    /// Runs the program on each input, beside other students' programs. If the first run is not
    /// `promising`, the rest may be left out.
    ///
    /// The next run starts when the last ends or dozes, so a program that sleeps on every turn
    /// takes as long as its longest game and not as long as all of them.
    pub fn watch_all(
        &self,
        inputs: &[Input],
        promising: fn(&Watched) -> bool,
    ) -> io::Result<Vec<Watched>> {
        let (mut all, gave_up) = (Vec::new(), &AtomicBool::new(false));
        for batch in inputs.chunks(MAX_AT_ONCE) {
            let done = all.len();
            all.extend(thread::scope(|scope| {
                let mut runs = Vec::new();
                for input in batch.iter().take_while(|_| !gave_up.load(Ordering::Relaxed)) {
                    let (is_first, (awake, dozed)) =
                        (done + runs.len() == 0, mpsc::channel::<()>());
                    runs.push(scope.spawn(move || {
                        let shared =
                            self.runner.machine.read().unwrap_or_else(PoisonError::into_inner);
                        let mut turn = Some((shared, awake));
                        let watched =
                            self.program.watch(input, self.patience(input, 1), &mut || turn = None);
                        gave_up.fetch_or(
                            is_first && !watched.as_ref().is_ok_and(promising),
                            Ordering::Relaxed,
                        );
                        watched
                    }));
                    // Nothing is sent: this returns when the run lets go of its turn.
                    let _ = dozed.recv();
                }
                let join = |run: thread::ScopedJoinHandle<_>| {
                    run.join().unwrap_or_else(|it| panic::resume_unwind(it))
                };
                runs.into_iter().map(join).collect::<io::Result<Vec<_>>>()
            })?);
        }
        Ok(all)
    }

    /// Repeats each run that timed out and `would_cost` a mark, alone and with all our patience.
    /// Once a hang is proved the mark is lost, and further ones stand as they are.
    pub fn confirm(
        &self,
        inputs: &[Input],
        runs: &mut [Watched],
        would_cost: impl Fn(&Watched) -> bool,
    ) -> io::Result<()> {
        let is_in_doubt = |run: &Watched| {
            run.stop.is_a_time_out()
                && self.program.ending(run, Check::Finishes).0 != Ending::Crashed
                && would_cost(run)
        };
        for (input, run) in inputs
            .iter()
            .zip(runs)
            .filter(|(_, run)| self.purpose != Purpose::CrossCheck && is_in_doubt(run))
        {
            let mut alone =
                Some(self.runner.machine.write().unwrap_or_else(PoisonError::into_inner));
            *run = self
                .program
                .watch(input, self.patience(input, Patience::FULL), &mut || drop(alone.take()))?;
            // Where each deck has its own share of the marks, each hang must be proved.
            if run.stop.is_a_time_out() && !self.runner.assignment.rubric.per_deck {
                break;
            }
        }
        Ok(())
    }

    fn patience(&self, input: &Input, scale: u32) -> Patience {
        let rules = &self.ring.rules;
        let cards = input.cards.as_ref().map_or(0, Vec::len);
        // A card goes round the ring in about as many turns as the deck has cards.
        let longest_game = rules.hoarding_turns.max(100).max(2 * cards);
        let turns = 10 * longest_game * cards.div_ceil(rules.cards_each()).max(1);
        let (cut_short, turns) = match self.purpose {
            Purpose::Marks => (None, turns),
            Purpose::CrossCheck => (Some(BRIEF), turns),
            Purpose::BadInput => (Some(BRIEF * scale), cards),
        };
        Patience { scale, cut_short, turns }
    }
}
