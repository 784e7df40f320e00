//! One run of a program: answering it, and telling early that it will never end.
//!
//! Nothing here is measured on the clock alone, since a loaded machine must give the same answer.
//! Work is counted in processor time, and waiting only while no thread wants a processor.

mod tail;
mod watcher;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::Program;
use super::stage::{Input, Stage};
use crate::jvm::{Exception, ThreadDump};
use crate::sandbox::{End, Limit, Limits, Scratch};
use tail::DumpLog;
use watcher::Watcher;

/// More output than any game needs, on the console or in files.
const FLOOD: u64 = 4 << 20;
/// The most of each console stream that is kept.
const KEPT: usize = 1 << 20;

/// How long a run is given before we say that it will never end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patience {
    /// 1 for a first try, up to [`Self::FULL`] for one that is to cost a mark.
    pub scale: u32,
    /// How long it may wait in all, if that is less than the assignment allows.
    pub cut_short: Option<Duration>,
    /// More turns than any game on its deck takes, over all players.
    pub turns: usize,
}

impl Patience {
    pub const FULL: u32 = 4;
}

/// Why a run is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It ended, or passed a hard limit.
    Ended(End),
    /// It waits for input and has had every answer.
    Asks,
    /// Every thread waits for another.
    Deadlock,
    /// It played far more turns than a game has.
    PlaysOn,
    /// Its threads sleep and wake, and write nothing.
    Polls,
    /// It computes and writes nothing.
    Spins,
    /// It wrote, or computed while writing, far more than a game needs.
    Floods,
    /// It slept or waited for a long time, and wrote nothing.
    Silent,
    /// It is still writing, slowly, and its time is up.
    Slow,
}

impl Stop {
    /// Whether more patience or a quieter machine might have seen the program finish.
    pub fn is_a_time_out(self) -> bool {
        matches!(
            self,
            Self::Polls
                | Self::Spins
                | Self::Floods
                | Self::Ended(End::Exceeded(Limit::Wall | Limit::Output | Limit::Disk))
        )
    }
}

/// What one run left behind. Its files last as long as this value.
#[derive(Debug)]
pub struct Watched {
    pub stop: Stop,
    pub stdout: String,
    pub stderr: String,
    /// The end of its complaints since its last answer or, with none, of its other output.
    pub last_words: String,
    /// Where its threads were when we stopped it.
    pub dump: Option<ThreadDump>,
    /// The folder that holds its files, and nothing of ours.
    pub output: PathBuf,
    pub stage: Stage,
    _root: Scratch,
}

impl Program {
    /// Runs the program once, in a fresh folder. `dozes` is called once it has shown that it spends
    /// its time waiting, and perhaps again.
    pub(super) fn watch(
        &self,
        input: &Input,
        patience: Patience,
        dozes: &mut dyn FnMut(),
    ) -> io::Result<Watched> {
        let (root, logs) = (Scratch::new()?, Scratch::new()?);
        let mut stage = self.lay_out_input(root.path(), input)?;
        let log = logs.path().join("threads");
        // The watcher's own budgets run out first, so that there is time to ask for a thread dump.
        let limits = Limits { cpu: Duration::MAX, output: 8 * FLOOD, ..self.limits() };
        let command = self.command_with(&stage.folder, limits, &ThreadDump::options(&log));
        let command = command.write(root.path()).write(logs.path());
        let mut child = command.args(&stage.arguments).terminal(self.approach.terminal).spawn()?;

        let log = self.java().map(|_| DumpLog::new(log));
        let mut watcher = Watcher::new(&mut child, &mut stage, log, &self.launch, patience);
        let (stop, dump) = watcher.until_over(dozes)?;
        let last_words = watcher.unanswered().into_iter().find(|text| !text.trim().is_empty());

        let folder = format!("{}/", stage.folder.display());
        let scrub =
            |text: &str| text.replace(&folder, "").replace(&*root.path().to_string_lossy(), "..");
        let kept = |bytes: &[u8]| scrub(&String::from_utf8_lossy(&bytes[..bytes.len().min(KEPT)]));
        // However much came before it, a thread's death must be among what is kept.
        let first_death = memchr::memmem::find(child.stderr(), Exception::HEADING.as_bytes());
        Ok(Watched {
            stop,
            stdout: kept(child.stdout()),
            stderr: kept(&child.stderr()[first_death.unwrap_or(0)..]),
            last_words: scrub(&last_words.unwrap_or_default()),
            dump,
            output: stage.output()?.to_owned(),
            stage,
            _root: root,
        })
    }
}
