//! Setting the stage for one run: a fresh folder, with the deck wherever the program will look.
//!
//! Students' programs assume the folders of their author's machine. The string literals of a
//! program tell which, so those are made, and nobody has to set anything up.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::{Answers, Program};
use crate::process::{files_under, put};
use crate::rules::Deck;

/// What the deck's file is called.
const DECK: &str = "pack.txt";
/// The program works in this folder of the stage, and may write beside it too: `../logs` lands
/// there, and so does a Windows path, as in `work\out.txt`.
const WORK: &str = "work";
/// The most folders that are made for one program.
const MOST_FOLDERS: usize = 48;

/// What a program's literals and its project's layout suggest about the files that it expects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expectations {
    /// Folders that it spells out, such as `out` for `"out/player"`.
    folders: BTreeSet<String>,
    /// What it may put before the deck's name, with its separator: `packs/` or `src\`.
    prefixes: BTreeSet<String>,
    /// Files that it may read its deck from, whatever it is told.
    decks: BTreeSet<String>,
}

impl Expectations {
    pub fn of(literals: &[String], work: &Path) -> Self {
        let is_path = |text: &&String| {
            text.len() < 100
                && text.matches(' ').count() < 3
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || "/\\._- %".contains(c))
        };
        let mut expects = Self::default();
        let (mut words, mut guesses) = (BTreeSet::new(), BTreeSet::new());
        for literal in literals.iter().filter(is_path) {
            let (prefix, last) =
                literal.split_at(literal.rfind(['/', '\\']).map_or(0, |at| at + 1));
            if prefix.contains(char::is_alphabetic) && !prefix.contains(" /") {
                expects.prefixes.insert(prefix.to_owned());
                expects
                    .folders
                    .extend(prefix.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
            }
            let lower = last.to_lowercase();
            let is_about = |topics: &[&str]| topics.iter().any(|topic| lower.contains(topic));
            if lower.ends_with(".txt")
                && is_about(&["pack", "deck", "card", "input"])
                && !is_about(&["output", "%"])
            {
                expects.decks.insert(literal.clone());
            } else if !last.contains(['.', ' ', '%'])
                && is_about(&[
                    "out", "log", "pack", "res", "src", "data", "file", "txt", "text", "decks",
                    "players", "input",
                ])
            {
                guesses.insert(format!("{literal}/"));
            }
            words.extend(literal.split(['/', '\\']));
        }
        // A path that is put together from its parts shows as a folder of the project.
        let folders: BTreeSet<PathBuf> = files_under(work)
            .filter_map(|file| Some(file.parent()?.strip_prefix(work).ok()?.to_owned()))
            .collect();
        for folder in folders
            .iter()
            .flat_map(|folder| folder.ancestors())
            .filter_map(Path::to_str)
        {
            let mut parts: Vec<&str> = folder
                .rsplit('/')
                .take_while(|part| !part.is_empty() && words.contains(part))
                .collect();
            parts.reverse();
            guesses.extend((0..parts.len()).map(|skip| parts[skip..].join("/") + "/"));
        }
        expects.prefixes = expects
            .prefixes
            .into_iter()
            .chain(guesses)
            .take(MOST_FOLDERS)
            .collect();
        expects
    }
}

/// One way of giving a program its deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Approach {
    pub terminal: bool,
    pub allowance: Allowance,
}

/// A departure from the sheet that a program may need before it plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    None,
    Copies,
    NoSuffix,
    WholePath,
    FinalNewline,
    DeckFirst,
    Arguments,
    NoFolders,
}

impl Allowance {
    /// In the order in which they are tried.
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::Copies,
        Self::NoSuffix,
        Self::WholePath,
        Self::FinalNewline,
        Self::DeckFirst,
        Self::Arguments,
        Self::NoFolders,
    ];

    /// What the student is told.
    pub fn note(self) -> Option<&'static str> {
        Some(match self {
            Self::None => return None,
            Self::Copies => {
                "the program did not play until the folders that its source names were made, each with a copy of the deck"
            }
            Self::NoSuffix => "the deck's name had to be given without `.txt`",
            Self::WholePath => "the deck had to be given by its absolute path",
            Self::FinalNewline => "the deck's last line had to be ended differently",
            Self::DeckFirst => "the deck had to be given before the number of players",
            Self::Arguments => "the number of players and the deck had to be given as arguments",
            Self::NoFolders => "the program had to be left to make its own folders",
        })
    }
}

impl Approach {
    pub fn plain(terminal: bool) -> Self {
        Self {
            terminal,
            allowance: Allowance::None,
        }
    }
}

/// What a program is given: a player count and a deck file, either of which may be bad.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub players: String,
    /// The file's lines, or `None` for a file that is missing.
    pub cards: Option<Vec<String>>,
}

impl From<&Deck> for Input {
    fn from(deck: &Deck) -> Self {
        Self {
            players: deck.players().to_string(),
            cards: Some(deck.cards().iter().map(ToString::to_string).collect()),
        }
    }
}

/// A folder that is ready for one run.
#[derive(Debug)]
pub struct Stage {
    /// The program's working folder, inside the one that was laid out.
    pub folder: PathBuf,
    pub arguments: Vec<String>,
    pub answers: Answers,
    /// The files that we put there, as they were.
    given: Vec<(PathBuf, Option<SystemTime>)>,
    /// The folders that we made, by their names in the program.
    made: Vec<String>,
    root: PathBuf,
}

impl Program {
    /// Prepares the empty folder `root`, all of which the program must be able to write, for a
    /// game on `deck`.
    pub fn lay_out(&self, root: &Path, deck: &Deck) -> io::Result<Stage> {
        self.lay_out_input(root, &deck.into())
    }

    pub(super) fn lay_out_input(&self, root: &Path, input: &Input) -> io::Result<Stage> {
        let (folder, allowance) = (root.join(WORK), self.approach.allowance);
        fs::create_dir_all(&folder)?;
        let mut given = self.install(&folder)?;
        // A name that cannot be made is no loss: at worst the program does not find its deck.
        let mut made = Vec::new();
        for name in self
            .expects
            .folders
            .iter()
            .take(MOST_FOLDERS)
            .filter(|_| allowance != Allowance::NoFolders)
        {
            let path = within(root, &format!("{WORK}/{name}")).filter(|path| !path.exists());
            made.extend(
                path.and_then(|path| fs::create_dir_all(path).ok())
                    .map(|()| name.clone()),
            );
        }
        // Some Java readers take a final newline for an empty card; elsewhere it is the custom.
        let newline = if self.java().is_some() == (allowance == Allowance::FinalNewline) {
            "\n"
        } else {
            ""
        };
        for path in self
            .deck_places(&input.players)
            .iter()
            .filter_map(|place| within(root, place))
        {
            match &input.cards {
                Some(cards) if put(&path, cards.join("\n") + newline).is_ok() => given.push(path),
                _ => drop(path.parent().map(fs::create_dir_all)),
            }
        }
        let deck = match allowance {
            Allowance::NoSuffix => DECK.replace(".txt", ""),
            Allowance::WholePath => folder.join(DECK).display().to_string(),
            _ => DECK.to_owned(),
        };
        let fill = |patterns: &[crate::assignment::Pattern]| {
            patterns
                .iter()
                .map(|it| it.fill(&input.players, &deck))
                .collect()
        };
        let arguments = match allowance {
            Allowance::Arguments => vec![input.players.clone(), deck.clone()],
            _ => fill(self.launch.arguments()),
        };
        let answers = match &self.launch.answers {
            Some(script) => Answers::scripted(fill(script)),
            None => Answers::new(
                &input.players,
                &deck,
                allowance == Allowance::DeckFirst || self.launch.allows_own_deck(),
            ),
        };
        let given = given
            .into_iter()
            .map(|path| (path.clone(), modified(&path)))
            .collect();
        Ok(Stage {
            folder,
            arguments,
            answers,
            given,
            made,
            root: root.to_owned(),
        })
    }

    /// Where the deck is written, relative to the stage.
    fn deck_places(&self, players: &str) -> BTreeSet<String> {
        let mut places = BTreeSet::from([format!("{WORK}/{DECK}")]);
        if matches!(
            self.approach.allowance,
            Allowance::Copies | Allowance::NoSuffix
        ) {
            // A resource is looked for in the main class's package.
            let package = self.java().and_then(|build| {
                Some(build.main_class.rsplit_once('.')?.0.replace('.', "/") + "/")
            });
            for prefix in self
                .expects
                .prefixes
                .iter()
                .chain(&package)
                .map(String::as_str)
                .chain(["\\"])
            {
                // Some programs pick their own file by the number of players.
                places.extend(
                    [DECK, &format!("{players}.txt")].map(|name| format!("{WORK}/{prefix}{name}")),
                );
                places.extend(
                    prefix
                        .starts_with('\\')
                        .then(|| format!("{WORK}{prefix}{DECK}")),
                );
            }
            if self.launch.allows_own_deck() {
                places.extend(
                    self.expects
                        .decks
                        .iter()
                        .take(MOST_FOLDERS)
                        .map(|name| format!("{WORK}/{name}")),
                );
            }
        }
        places
    }
}

impl Stage {
    /// Whether we put this file there. It may since have been changed.
    pub(super) fn was_given(&self, file: &Path) -> bool {
        self.given.iter().any(|(path, _)| path == file)
    }

    /// Once the program has stopped, removes what we gave it and it left alone, and returns the
    /// folder that holds all its output.
    pub fn output(&self) -> io::Result<&Path> {
        let mut is_all_inside = true;
        for file in files_under(&self.root) {
            if self
                .given
                .iter()
                .any(|(path, time)| *path == file && *time == modified(path))
            {
                fs::remove_file(file)?;
            } else {
                is_all_inside &= file.starts_with(&self.folder);
            }
        }
        // The program may have put a link in the place of its folder.
        let is_a_folder = self.folder.symlink_metadata().is_ok_and(|it| it.is_dir());
        Ok(if is_all_inside && is_a_folder {
            &self.folder
        } else {
            &self.root
        })
    }

    /// The folders that we made and the program then wrote in. Call [`output`](Self::output) first.
    pub(super) fn folders_used(&self) -> impl Iterator<Item = &str> {
        let is_used = |name: &&String| {
            within(&self.root, &format!("{WORK}/{name}"))
                .is_some_and(|it| files_under(&it).next().is_some())
        };
        let is_innermost = |name: &&String| {
            !self
                .made
                .iter()
                .any(|other| other.starts_with(&format!("{name}/")) && is_used(&other))
        };
        self.made
            .iter()
            .filter(is_used)
            .filter(is_innermost)
            .map(|name| name.trim_start_matches("./").trim_start_matches('/'))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|it| it.modified()).ok()
}

/// `name` under `root`, unless it climbs out.
fn within(root: &Path, name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => path.pop().then_some(())?,
            _ => {}
        }
    }
    Some(root.join(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_tell_the_folders_and_prose_does_not() {
        let work = tempfile::tempdir().unwrap();
        put(&work.path().join("game/src/main/four.txt"), "").unwrap();
        let literals = [
            "./out/player",
            "packs\\",
            "main",
            "src",
            "deck.txt",
            "deck%d.txt",
            "Play again? (y/n)",
            "/",
        ];
        let expects = Expectations::of(&literals.map(str::to_owned), work.path());
        assert_eq!(Vec::from_iter(expects.folders), ["./out"]);
        assert_eq!(
            Vec::from_iter(expects.prefixes),
            ["./out/", "main/", "packs\\", "src/", "src/main/"]
        );
        assert_eq!(Vec::from_iter(expects.decks), ["deck.txt"]);
    }

    #[test]
    fn no_literal_reaches_outside_the_stage() {
        let root = Path::new("/stage");
        assert_eq!(within(root, "work/../logs"), Some("/stage/logs".into()));
        assert_eq!(
            within(root, "work//etc/x"),
            Some("/stage/work/etc/x".into())
        );
        assert_eq!(within(root, "work/../../x"), None);
    }
}
