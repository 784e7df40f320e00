//! A class made from the gallery's solution, and the cost of grading it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

pub const CARDRING: &str = env!("CARGO_BIN_EXE_cardring");

/// What a student's program does.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Right,
    /// It waits for a wake-up that never comes.
    Stuck,
    /// Nobody ever wins.
    Endless,
}

impl Kind {
    /// The text to replace in the right solution, and its replacement.
    fn change(self) -> (&'static str, &'static str) {
        match self {
            Self::Right => ("Crew.runAll(players);", "Crew.runAll(players);"),
            Self::Stuck => ("Crew.runAll(players);", "Crew.runAll(players); new Pile().take();"),
            Self::Endless => ("copies(0) == 4", "copies(0) == 5"),
        }
    }
}

/// A folder with an assignment in `assignment` and a class in `class`.
pub struct Course(TempDir);

/// What one `cardring grade` cost, and what it found.
pub struct Graded {
    pub seconds: f64,
    /// The peak resident memory of cardring itself.
    pub own_mebibytes: f64,
    /// The same, with its compiler and the students' programs.
    pub all_mebibytes: f64,
    results: Value,
}

impl Graded {
    /// How many runs had this ending.
    pub fn runs(&self, ending: &str) -> usize {
        let students = self.results["students"].as_array().into_iter().flatten();
        let runs = students.filter_map(|student| student["runs"].as_array()).flatten();
        runs.filter(|run| run["ending"] == ending).count()
    }
}

impl Course {
    /// The `n-player` assignment, as it is built in.
    pub fn whole() -> Result<Self> {
        let course = Self(TempDir::new()?);
        let init = Command::new(CARDRING)
            .args(["init", "-a", "n-player"])
            .arg(course.path("assignment"))
            .output()?;
        ensure!(init.status.success(), "`cardring init` failed");
        Ok(course)
    }

    /// The same with only these decks, no bad input and no schedules, as a shell loop would run it.
    pub fn native(decks: &[&str]) -> Result<Self> {
        let course = Self::whole()?;
        let path = course.path("assignment/assignment.toml");
        let text = fs::read_to_string(&path)?.replace("bad_input = true", "bad_input = false");
        ensure!(text.contains("count = 18"), "the assignment does not count its schedules");
        let text = text.replace("count = 18", "count = 0");
        let (settings, _) = text.split_once("\n[[deck]]").context("the assignment has no deck")?;
        let decks: Vec<String> =
            decks.iter().map(|name| format!("\n[[deck]]\nname = '{name}'")).collect();
        fs::write(path, settings.to_owned() + &decks.concat())?;
        Ok(course)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Adds so many students of each kind. No two hand in the same bytes.
    pub fn enrol(&self, counts: &[(Kind, usize)]) -> Result<()> {
        let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gallery");
        let kinds = counts.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count));
        for (number, kind) in kinds.enumerate() {
            let folder = self.path(&format!("class/{:03}-{number}", number * 7 % 20));
            fs::create_dir_all(&folder)?;
            for file in fs::read_dir(gallery.join("base"))?
                .chain(fs::read_dir(gallery.join("editions/n-player"))?)
            {
                let (file, (old, new)) = (file?, kind.change());
                let text = fs::read_to_string(file.path())?.replace(old, new);
                fs::write(folder.join(file.file_name()), format!("{text}// {number}\n"))?;
            }
        }
        Ok(())
    }

    pub fn grade(&self, class: &Path, options: &[&str]) -> Result<Graded> {
        let started = Instant::now();
        let mut grade = Command::new(CARDRING);
        grade.arg("grade").arg(class).args(["-a", "assignment", "--out", "marks"]).args(options);
        let mut grader =
            grade.current_dir(self.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let (mut own_mebibytes, mut all_mebibytes) = (0.0_f64, 0.0_f64);
        while grader.try_wait()?.is_none() {
            let (own, all) = resident(grader.id())?;
            (own_mebibytes, all_mebibytes) = (own_mebibytes.max(own), all_mebibytes.max(all));
            std::thread::sleep(Duration::from_millis(100));
        }
        let seconds = started.elapsed().as_secs_f64();
        ensure!(grader.wait()?.success(), "`cardring grade` failed");
        let results = serde_json::from_slice(&fs::read(self.path("marks/results.json"))?)?;
        Ok(Graded { seconds, own_mebibytes, all_mebibytes, results })
    }
}

/// The resident mebibytes of a process, at its peak, and of it with its children now.
fn resident(process: u32) -> Result<(f64, f64)> {
    let (mut own, mut all) = (0.0, 0.0);
    for entry in fs::read_dir("/proc").context("measuring memory needs Linux")?.flatten() {
        let status = fs::read_to_string(entry.path().join("status")).unwrap_or_default();
        let field = |key: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(key));
            line.and_then(|it| it.split_whitespace().next()?.parse::<f64>().ok()).unwrap_or(0.0)
        };
        if field("Pid:") == f64::from(process) {
            own = field("VmHWM:") / 1024.0;
        }
        if [field("Pid:"), field("PPid:")].contains(&f64::from(process)) {
            all += field("VmRSS:") / 1024.0;
        }
    }
    Ok((own, all))
}
