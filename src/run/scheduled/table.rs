//! One student's program in one JVM, playing game after game.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::findings::Witness;
use crate::finding::{Check, Finding, Severity};
use crate::games::ring::Fixture;
use crate::games::ring::Ring;
use crate::games::ring::judge_run::{Examined, Played, examine};
use crate::grade::{Ending, Run};
use crate::jvm::{Error, RunRequest, Schedulable, Session, Unsupported};
use crate::run::Program;
use crate::sandbox::Scratch;
use crate::schedule::Schedule;
use crate::schedule::Schedules;
use crate::schedule::{self, History, Plan};

/// A player who has written this much has usually made a thousand turns, where a game takes dozens.
const BYTES_A_PLAYER: u64 = 96 << 10;
/// A game that was stopped after fewer turns than this is not shown to be endless.
const ENDLESS_TURNS: usize = 400;
/// The room that a program gets if it may only be wordy.
const WORDY_BYTES: u64 = 8 << 20;

/// One numbered schedule on one deck.
#[derive(Clone, Copy, Debug)]
pub struct DeckSchedule<'a> {
    pub fixture: &'a Fixture,
    pub number: u64,
}

/// One game to play.
#[derive(Clone, Copy, Debug)]
pub struct Game<'a> {
    pub schedule: DeckSchedule<'a>,
    pub plan: &'a Plan,
    pub traced: bool,
}

/// A game that has been played and judged.
#[derive(Debug)]
pub struct Judged {
    pub run: Run,
    pub outcome: History,
    /// Its files are here until the next game.
    pub folder: PathBuf,
}

#[derive(Debug)]
pub struct Table<'a> {
    ring: &'a Ring,
    program: &'a Program,
    schedulable: &'a Schedulable<'a>,
    /// Started for the first game. It comes before `stage` so that it is stopped first.
    session: Option<Session<'a>>,
    stage: Scratch,
}

impl<'a> Table<'a> {
    pub fn new(
        ring: &'a Ring,
        program: &'a Program,
        schedulable: &'a Schedulable<'a>,
    ) -> io::Result<Self> {
        Ok(Self { ring, program, schedulable, session: None, stage: Scratch::new()? })
    }

    /// Plays a numbered schedule. `before` is the outcome of its forerunner, if it has one.
    pub fn play_schedule(
        &mut self,
        schedule: DeckSchedule<'_>,
        settings: &Schedules,
        before: Option<&History>,
    ) -> Result<Judged, Error> {
        let plan = &Schedule(schedule.number).plan(settings, before);
        self.play(Game { schedule, plan, traced: false })
    }

    pub fn play(&mut self, game: Game<'_>) -> Result<Judged, Error> {
        let room = BYTES_A_PLAYER * game.schedule.fixture.deck.players() as u64;
        let (mut judged, mut turns) = self.play_within(game, room)?;
        if judged.outcome.ending == schedule::Ending::Endless && turns < ENDLESS_TURNS {
            (judged, turns) = self.play_within(game, WORDY_BYTES.max(room))?;
        }
        let is_unexplained = turns < ENDLESS_TURNS && judged.outcome.crashes.is_empty();
        if judged.outcome.ending == schedule::Ending::Overrun && is_unexplained {
            return Err(Unsupported::because("it takes too many steps"));
        }
        Ok(judged)
    }

    /// Also gives the most turns that any player made.
    fn play_within(&mut self, game: Game<'_>, most_output: u64) -> Result<(Judged, usize), Error> {
        let (root, fixture) = (self.stage.path(), game.schedule.fixture);
        clear(root, self.session.as_ref().map(Session::folder))?;
        let mut stage = self.program.lay_out(root, &fixture.deck)?;
        // Out of its slot, a session that fails is dropped and not used again.
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                let readable = self.program.launch.readable();
                Session::start(
                    self.schedulable,
                    root,
                    &stage.folder,
                    self.program.limits(),
                    readable,
                )?
            }
        };
        session.hand_over(root)?;
        let request = RunRequest {
            arguments: &stage.arguments,
            seed: Schedule(game.schedule.number)
                .seed(fixture.deck.cards().iter().map(|card| card.0)),
            plan: game.plan,
            traced: game.traced,
            most_output,
        };
        let mut outcome = session.run(request, |prompt| stage.answers.next(prompt))?;
        self.session = Some(session);
        forget_path(&mut outcome, root);

        let witness = Witness { program: self.schedulable, outcome: &outcome };
        let (ending, cause) = witness.ending();
        let folder = stage.output()?.to_owned();
        let judge = |ending, cause| {
            let played =
                Played { folder: &folder, ending: Some(ending), console: &outcome.console, cause };
            examine(self.ring, &fixture.name, &fixture.deck, played)
        };
        // As in a native run, `System.exit(1)` after a whole, right game is a slip and not a crash.
        let slip = cause.clone().filter(|_| outcome.exit.is_some() && outcome.crashes.is_empty());
        let slip = slip.map(|cause| {
            judge(Ending::Finished, Some(Finding { severity: Severity::Warning, ..cause }))
        });
        let Examined { mut run, turns } = match slip.transpose()? {
            Some(examined) if examined.run.verdict.passes() => examined,
            _ => judge(ending, cause)?,
        };
        run.schedule = Some(game.schedule.number);
        run.verdict.record(Check::DataRace, witness.data_race());
        run.verdict.record(Check::Threads, witness.shared_threads(&turns));
        Ok((Judged { run, outcome, folder }, turns.into_iter().max().unwrap_or(0)))
    }
}

/// Empties `folder`. A JVM cannot change its working folder, so that one is only emptied in turn.
fn clear(folder: &Path, working: Option<&Path>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match (entry.path(), entry.file_type()?.is_dir()) {
            (path, false) => fs::remove_file(path)?,
            (path, true) if Some(path.as_path()) == working => clear(&path, None)?,
            (path, true) => fs::remove_dir_all(path)?,
        }
    }
    Ok(())
}

/// Findings must read the same wherever the program ran.
fn forget_path(outcome: &mut History, root: &Path) {
    let root = root.to_string_lossy();
    let messages = outcome.crashes.iter_mut().filter_map(|crash| crash.message.as_mut());
    for text in messages.chain([&mut outcome.console]) {
        *text = text.replace(root.as_ref(), "");
    }
}
