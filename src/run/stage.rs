//! Setting the stage for one run: a fresh folder, with the deck wherever the program will look.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::expectations::MAX_FOLDERS;
use super::{Answers, Program};
use crate::assignment::Pattern;
use crate::disk::{files_under, put};
use crate::games::ring::rules::Deck;

/// What the deck's file is called.
const DECK: &str = "pack.txt";
/// The program works in this folder of the stage, and may write beside it too: `../logs` lands
/// there, and so does a Windows path, as in `work\out.txt`.
const WORK: &str = "work";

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
        Self { terminal, allowance: Allowance::None }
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
            .take(MAX_FOLDERS)
            .filter(|_| allowance != Allowance::NoFolders)
        {
            let path = within(root, &format!("{WORK}/{name}")).filter(|path| !path.exists());
            made.extend(path.and_then(|path| fs::create_dir_all(path).ok()).map(|()| name.clone()));
        }
        // Some Java readers take a final newline for an empty card; elsewhere it is the custom.
        let newline =
            if self.java().is_some() == (allowance == Allowance::FinalNewline) { "\n" } else { "" };
        for path in self.deck_places(&input.players).iter().filter_map(|place| within(root, place))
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
        let fill = |patterns: &[Pattern]| {
            patterns.iter().map(|it| it.fill(&input.players, &deck)).collect()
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
        let given = given.into_iter().map(|path| (path.clone(), modified(&path))).collect();
        Ok(Stage { folder, arguments, answers, given, made, root: root.to_owned() })
    }

    /// Where the deck is written, relative to the stage.
    fn deck_places(&self, players: &str) -> BTreeSet<String> {
        let mut places = BTreeSet::from([format!("{WORK}/{DECK}")]);
        if matches!(self.approach.allowance, Allowance::Copies | Allowance::NoSuffix) {
            // A resource is looked for in the main class's package.
            let package = self.java().and_then(|build| {
                Some(build.main_class.rsplit_once('.')?.0.replace('.', "/") + "/")
            });
            for prefix in
                self.expects.prefixes.iter().chain(&package).map(String::as_str).chain(["\\"])
            {
                // Some programs pick their own file by the number of players.
                places.extend(
                    [DECK, &format!("{players}.txt")].map(|name| format!("{WORK}/{prefix}{name}")),
                );
                places.extend(prefix.starts_with('\\').then(|| format!("{WORK}{prefix}{DECK}")));
            }
            if self.launch.allows_own_deck() {
                places.extend(
                    self.expects
                        .decks
                        .iter()
                        .take(MAX_FOLDERS)
                        .map(|name| format!("{WORK}/{name}")),
                );
            }
        }
        places
    }
}

impl Stage {
    /// The files that the program has made so far.
    pub(super) fn new_files(&self) -> impl Iterator<Item = PathBuf> {
        files_under(&self.root).filter(|file| self.given.iter().all(|(path, _)| path != file))
    }

    /// Once the program has stopped, removes what we gave it and it left alone, and returns the
    /// folder that holds all its output.
    pub fn output(&self) -> io::Result<&Path> {
        let mut is_all_inside = true;
        for file in files_under(&self.root) {
            if self.given.iter().any(|(path, time)| *path == file && *time == modified(path)) {
                fs::remove_file(file)?;
            } else {
                is_all_inside &= file.starts_with(&self.folder);
            }
        }
        // The program may have put a link in the place of its folder.
        let is_a_folder = self.folder.symlink_metadata().is_ok_and(|it| it.is_dir());
        Ok(if is_all_inside && is_a_folder { &self.folder } else { &self.root })
    }

    /// The folders that we made and the program then wrote in. Call [`output`](Self::output) first.
    pub(super) fn folders_used(&self) -> impl Iterator<Item = &str> {
        let is_used = |name: &&String| {
            within(&self.root, &format!("{WORK}/{name}"))
                .is_some_and(|it| files_under(&it).next().is_some())
        };
        let is_innermost = move |name: &&String| {
            !self.made.iter().any(|other| other.starts_with(&format!("{name}/")) && is_used(&other))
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
    fn no_literal_reaches_outside_the_stage() {
        let root = Path::new("/stage");
        assert_eq!(within(root, "work/../logs"), Some("/stage/logs".into()));
        assert_eq!(within(root, "work//etc/x"), Some("/stage/work/etc/x".into()));
        assert_eq!(within(root, "work/../../x"), None);
    }
}
