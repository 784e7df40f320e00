//! The command line: arguments to plain data, one file a command. Nothing else prints.

mod check;
mod completions;
mod deck;
mod demo;
mod explore;
mod export;
mod fixtures;
mod grade;
mod gradebook;
mod init;
mod outputs;
mod play;
mod progress;
mod replay;
mod report;
mod sources;
mod team;
mod wing;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use self::deck::DeckCommand;
use self::wing::WingCommand;
use crate::assignment::Assignment;
use crate::util::text::{InputError, printable_lines};

/// A deterministic test harness and grader for threaded coursework
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Start with `cardring demo`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Demo),
    Grade(grade::Grade),
    Check(check::Check),
    Replay(replay::Replay),
    Explore(explore::Explore),
    Report(report::Report),
    Init(init::Init),
    Play(play::Play),
    Fixtures(fixtures::Fixtures),
    #[command(subcommand)]
    Deck(DeckCommand),
    #[command(subcommand)]
    Wing(WingCommand),
    #[command(subcommand)]
    Export(export::Export),
    Completions(completions::Completions),
}

impl Command {
    fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        match self {
            Self::Demo(command) => command.run(out),
            Self::Grade(command) => command.run(out),
            Self::Report(command) => command.run(out),
            Self::Export(command) => command.run(out),
            Self::Completions(command) => command.run(out),
            Self::Check(command) => command.run(out),
            Self::Explore(command) => command.run(out),
            Self::Init(command) => command.run(out),
            Self::Replay(command) => command.run(out),
            Self::Play(command) => command.run(out),
            Self::Fixtures(command) => command.run(out),
            Self::Deck(DeckCommand::New(command)) => command.run(out),
            Self::Deck(DeckCommand::Inspect(command)) => command.run(out),
            Self::Wing(WingCommand::Play(command)) => command.run(out),
            Self::Wing(WingCommand::Show(command)) => command.run(out),
            Self::Wing(WingCommand::Solve(command)) => command.run(out),
        }
    }
}

/// How a command that did its job ends. One that could not returns an error, and the status is 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    /// The thing judged has errors.
    Faulty = 1,
    Undecided = 3,
}

impl Exit {
    fn passing(passes: bool) -> Self {
        if passes { Self::Clean } else { Self::Faulty }
    }
}

/// The `-a` option.
#[derive(Args)]
struct AssignmentArg {
    /// The assignment: `classic`, `n-player`, `wing`, `buffer`, `bank`, or a folder made by `init`
    #[arg(short, long, value_name = "NAME|DIR", default_value = "classic")]
    assignment: PathBuf,
}

impl AssignmentArg {
    fn open(&self) -> Result<Assignment, InputError> {
        Assignment::open(&self.assignment)
    }
}

/// The time, to serve as a seed when the user gives none.
fn clock_millis() -> u64 {
    let elapsed = std::time::UNIX_EPOCH.elapsed();
    elapsed.map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// Runs the `cardring` command on this process's arguments.
pub fn main() -> ExitCode {
    // This stream drops colours where they are not wanted, so commands may always write them.
    let mut out = anstream::stdout();
    let broken_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
    };
    match Cli::parse().command.run(&mut out) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            if !broken_pipe(&error) {
                let _ = writeln!(io::stderr(), "error: {}", printable_lines(&format!("{error:#}")));
            }
            ExitCode::from(2)
        }
    }
}
