//! Grading from source on real threads: launching, endings, confinement, and hostile work.

mod c;
mod confinement;
mod endings;
mod fairness;
mod faults;
mod hidden;
mod languages;
mod launch;
mod machine;
mod marks;
mod mistakes;

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Desk, Ran};

/// One change to a correct solution: the file, the text to find, and what to put there.
type Change<'a> = (&'a str, &'a str, &'a str);

/// Where `main` begins, and where it has stopped every player.
const START: &str = "List<Integer> deck = Edition.readDeck(args);";
const FINISH: &str = "Crew.runAll(players);";

/// After the game, `main` waits for a card that never comes.
const NEVER_WOKEN: Change = ("CardGame", FINISH, "Crew.runAll(players); new Pile().take();");

/// A desk with a class in `class` and an assignment of one deck in `sheet`.
struct Course {
    desk: Desk,
    edition: &'static str,
}

impl Course {
    /// The `n-player` edition, without its slow trials of bad input.
    fn new(deck: &str) -> Self {
        let course = Self::of("n-player", deck);
        course.set("bad_input = true", "bad_input = false");
        course
    }

    fn of(edition: &'static str, deck: &str) -> Self {
        let desk = Desk::new();
        desk.run(&format!("init sheet -a {edition}")).exits(0);
        let text = desk.read("sheet/assignment.toml");
        let (settings, _) = text.split_once("\n[[deck]]").unwrap();
        desk.write("sheet/assignment.toml", format!("{settings}\n[[deck]]\nname = \"{deck}\"\n"));
        Self { desk, edition }
    }

    fn set(&self, old: &str, new: &str) {
        self.desk.edit("sheet/assignment.toml", old, new);
    }

    fn add_deck(&self, name: &str, cards: &str) {
        self.desk.write(format!("sheet/decks/{name}.txt"), cards);
        self.use_decks(&[name]);
    }

    /// Lists decks whose files the assignment has, each before all the rest.
    fn use_decks(&self, names: &[&str]) {
        for name in names {
            self.set("\n[[deck]]", &format!("\n[[deck]]\nname = '{name}'\n\n[[deck]]"));
        }
    }

    /// The files of the gallery's correct solution, with `changes`.
    fn solution(&self, changes: &[Change]) -> Vec<(String, String)> {
        let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gallery");
        let folders = [gallery.join("base"), gallery.join("editions").join(self.edition)];
        let entries =
            folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(Result::unwrap);
        let mut files: Vec<(String, String)> = entries
            .map(|it| {
                (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap())
            })
            .collect();
        for (class, old, new) in changes {
            let (_, text) =
                files.iter_mut().find(|(name, _)| *name == format!("{class}.java")).unwrap();
            assert!(text.contains(old), "{old:?} is not in {class}");
            *text = text.replace(old, new);
        }
        files
    }

    fn enrol(&self, id: &str, changes: &[Change]) {
        for (name, text) in self.solution(changes) {
            self.desk.write(format!("class/{id}/src/{name}"), text);
        }
    }

    /// Enrols a correct solution that first runs these statements.
    fn enrol_doing(&self, id: &str, statements: &str) {
        self.enrol(id, &[("CardGame", START, &format!("{START} if (true) {{ {statements} }}"))]);
    }

    fn command(&self) -> std::process::Command {
        self.desk.command("grade class -a sheet --out marks --schedules 0")
    }

    fn grade(&self) -> Marks {
        Ran::of(&mut self.command()).exits(0);
        self.marks()
    }

    fn grade_scheduled(&self, schedules: u32) -> Marks {
        self.desk
            .run(&format!("grade class -a sheet --out marks --schedules {schedules}"))
            .exits(0);
        self.marks()
    }

    fn marks(&self) -> Marks {
        Marks(self.desk.json("marks/results.json"))
    }
}

/// `results.json`.
struct Marks(Value);

impl Marks {
    #[track_caller]
    fn of(&self, id: &str) -> Student<'_> {
        Student(self.0["students"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap())
    }
}

#[derive(Clone, Copy)]
struct Student<'a>(&'a Value);

impl<'a> Student<'a> {
    #[track_caller]
    fn has_full_marks(self, max_score: u32) -> Self {
        self.scores(max_score, max_score).is_provisional(false)
    }

    #[track_caller]
    fn scores(self, score: u32, max_score: u32) -> Self {
        assert_eq!([&self.0["score"], &self.0["max_score"]], [score, max_score], "{:#}", self.0);
        self.has_status("graded")
    }

    #[track_caller]
    fn is_provisional(self, is_so: bool) -> Self {
        assert_eq!(self.0["provisional"], is_so, "{:#}", self.0);
        self
    }

    /// The checks that have this standing.
    fn with(self, standing: &str) -> Vec<&'a str> {
        let lines = self.0["marks"].as_array().unwrap().iter();
        let checks = lines.flat_map(|line| line["checks"].as_array().unwrap());
        checks
            .filter(|it| it["result"] == standing)
            .map(|it| it["check"].as_str().unwrap())
            .collect()
    }

    #[track_caller]
    fn has_status(self, status: &str) -> Self {
        assert_eq!(self.0["status"], status, "{:#}", self.0);
        self
    }

    /// Asserts how the first run ended, and the check of its first finding.
    #[track_caller]
    fn ends(self, ending: &str, check: &str) -> Self {
        let run = &self.0["runs"][0];
        assert_eq!([&run["ending"], &run["findings"][0]["check"]], [ending, check], "{:#}", self.0);
        self
    }

    /// Asserts that `words` are in what the student is told: a problem, a note or a finding.
    #[track_caller]
    fn is_told(self, words: &str) -> Self {
        let told = ["problem", "notes", "summary"].map(|part| self.0[part].to_string()).concat();
        assert!(
            told.replace("\\\"", "\"").contains(words),
            "{words:?} is not told in {:#}",
            self.0
        );
        self
    }

    /// Asserts that the first finding points first at a line of `file` that holds `code`.
    #[track_caller]
    fn is_shown(self, file: &str, code: &str) -> Self {
        let label = &self.0["runs"][0]["findings"][0]["labels"][0];
        assert!(
            label["file"] == file && label["text"].as_str().unwrap().contains(code),
            "{:#}",
            self.0
        );
        self
    }

    fn share(self) -> f64 {
        self.0["score"].as_f64().unwrap() / self.0["max_score"].as_f64().unwrap()
    }
}

/// Waits for something that is sure to happen soon.
#[track_caller]
fn eventually(mut has_happened: impl FnMut() -> bool) {
    let waited = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        has_happened()
    });
    assert!(waited, "it did not happen");
}

/// A command that sleeps for long, unlike any other on this machine, and a test for its being alive.
fn sleeper(test: u32) -> (String, impl Fn() -> bool) {
    let line = format!("sleep {test}{:07}", std::process::id());
    let wanted = line.clone();
    let is_alive = move || {
        let all = std::process::Command::new("ps").args(["-A", "-o", "args="]).output().unwrap();
        String::from_utf8_lossy(&all.stdout).lines().any(|it| it.trim() == wanted)
    };
    (line, is_alive)
}
