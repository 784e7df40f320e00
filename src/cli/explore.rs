//! `cardring explore`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::Exit;
use crate::explore::{Answer, Request, WHOLE, explore};
use crate::harness::{Calls, Subject};
use crate::report;
use crate::run::MAX_TYPED_LINES;
use crate::schedule::{Schedule, Schedules};
use crate::util::text::{self, shell_word};

/// Look for deadlocks, races and crashes in any program, by trying the orders of its threads
#[derive(clap::Args)]
#[command(after_help = "A schedule is one numbered, repeatable order of the program's threads. \
The exit status is 1 if any schedule shows an error, and 3 if cardring cannot tell.

Examples:
  cardring explore Dining.java
  cardring explore src --class BoundedBuffer
  cardring explore src --main Barber --schedules 1000 -- 3 chairs")]
pub struct Explore {
    /// A source file, or a folder or archive that holds the program
    path: PathBuf,
    /// The main class or C file, if there are several. Without this, any JUnit tests are run instead
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Make calls on this class from several threads, and check that some order of them, one at a
    /// time, gives the same results. Its constructor's arguments may follow, as in 'Bank(2, 10)'
    #[arg(long, value_name = "CLASS", conflicts_with_all = ["main", "input", "arguments"])]
    class: Option<Subject>,
    /// The calls to choose from, as in 'put(1) put(2) take()' [default: made up from its methods]
    #[arg(long, value_name = "CALLS", requires = "class")]
    calls: Option<Calls>,
    /// Run only this JUnit test or, with --class, this scenario, as in 'put(1); take() | take()'
    #[arg(long, value_name = "NAME", conflicts_with_all = ["main", "input", "arguments", "calls"])]
    case: Option<String>,
    /// A file to give as standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// How hard to look: the search's budget, and the seeded schedules to run if it cannot finish
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Schedules::MAX)))]
    schedules: u32,
    /// Run only schedule K
    #[arg(long, value_name = "K", conflicts_with = "schedules")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    schedule: Option<u64>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

impl Explore {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let calls = self.calls.clone().unwrap_or_default().0;
        let request = Request {
            path: &self.path,
            main: self.main.as_deref(),
            class: self.class.clone().map(|it| Subject { calls, ..it }),
            case: self.case.as_deref(),
            arguments: &self.arguments,
            input: self.input.as_deref().map(input).transpose()?,
            schedules: self.schedules,
            only: self.schedule.map(Schedule),
        };
        super::outputs::warn_if_unconfined();
        let mut exploration = explore(&request)?;
        for found in &mut exploration.findings {
            found.replay = self.command(&found.case, found.schedule);
        }
        if self.json {
            writeln!(out, "{}", report::json(&exploration)?)?;
        } else {
            write!(out, "{}", report::exploration(&exploration))?;
        }
        Ok(match exploration.verdict {
            Answer::Pass => Exit::Clean,
            Answer::Fail => Exit::Faulty,
            Answer::Undecided => Exit::Undecided,
        })
    }

    /// This command, for one schedule of one case alone. A run on real threads has no number.
    fn command(&self, case: &str, schedule: u64) -> String {
        let path = |path: &Path| shell_word(&path.to_string_lossy());
        let mut words = vec![path(&self.path)];
        words.extend(self.main.as_ref().map(|main| format!("--main={}", shell_word(main))));
        words.extend(self.input.as_ref().map(|input| format!("--input={}", path(input))));
        words.extend(self.class.as_ref().map(|it| format!("--class={}", shell_word(&it.class))));
        words.extend((case != WHOLE).then(|| format!("--case={}", shell_word(case))));
        words.extend((schedule > 0).then(|| format!("--schedule={schedule}")));
        words.extend((!self.arguments.is_empty()).then(|| "--".to_owned()));
        words.extend(self.arguments.iter().map(|word| shell_word(word)));
        format!("cardring explore {}", words.join(" "))
    }
}

fn input(file: &Path) -> anyhow::Result<Vec<String>> {
    let lines = Vec::from_iter(text::lines(&text::read(file, 1 << 20)?).map(str::to_owned));
    let file = file.display();
    ensure!(lines.len() <= MAX_TYPED_LINES, "{file}: has more than {MAX_TYPED_LINES} lines");
    Ok(lines)
}
