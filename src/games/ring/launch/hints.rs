//! Students' programs assume the folders of their author's machine. The string literals of a
//! program tell which, so that nobody has to set anything up.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The most folders that are made for one program.
pub const MAX_FOLDERS: usize = 48;

/// A lone word that holds one of these may be a folder's name.
const FOLDER_WORDS: &[&str] = &[
    "data", "decks", "file", "input", "log", "out", "pack", "players", "res", "src", "text", "txt",
];

/// What a program's literals and its project's layout suggest about the files that it expects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PathHints {
    /// Folders that it spells out, such as `out` for `"out/player"`.
    pub folders: BTreeSet<String>,
    /// What it may put before an input file's name, with its separator: `packs/` or `src\`.
    pub prefixes: BTreeSet<String>,
    /// Text files that it names, and so may read whatever it is told.
    pub files: BTreeSet<String>,
}

impl PathHints {
    pub fn of(literals: &[String], folders: &BTreeSet<PathBuf>) -> Self {
        let is_path = |text: &&String| {
            // To other systems a Windows drive is an ordinary name.
            let text = text.strip_prefix("C:").unwrap_or(text);
            text.len() < 160
                && text.matches(' ').count() <= 2 + text.matches(['/', '\\']).count()
                && text.chars().all(|c| c.is_alphanumeric() || "/\\._- %".contains(c))
        };
        let mut hints = Self::default();
        let (mut words, mut guesses) = (BTreeSet::new(), BTreeSet::new());
        for literal in literals.iter().filter(is_path) {
            // A format may begin with the working folder.
            let literal = literal.strip_prefix("%s/").unwrap_or(literal);
            let (prefix, last) =
                literal.split_at(literal.rfind(['/', '\\']).map_or(0, |at| at + 1));
            if prefix.contains(char::is_alphabetic) && !prefix.contains(" /") {
                hints.prefixes.insert(prefix.to_owned());
                hints.folders.extend(prefix.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
            }
            let lower = last.to_lowercase();
            let is_about = |topics: &[&str]| topics.iter().any(|topic| lower.contains(topic));
            if lower.ends_with(".txt") && !is_about(&["output", "%"]) {
                hints.files.insert(literal.to_owned());
            } else if !last.is_empty()
                && !last.contains(['.', ' ', '%'])
                && (!prefix.is_empty() || is_about(FOLDER_WORDS))
            {
                guesses.insert(format!("{literal}/"));
            }
            words.extend(literal.split(['/', '\\']));
        }
        // A path that is put together from its parts shows as a folder of the project.
        for folder in folders.iter().flat_map(|folder| folder.ancestors()).filter_map(Path::to_str)
        {
            let mut parts: Vec<&str> = folder
                .rsplit('/')
                .take_while(|part| !part.is_empty() && words.contains(part))
                .collect();
            parts.reverse();
            guesses.extend((0..parts.len()).map(|skip| parts[skip..].join("/") + "/"));
        }
        hints.prefixes = hints.prefixes.into_iter().chain(guesses).take(MAX_FOLDERS).collect();
        hints
    }

    /// Adds the folders of the files that a program said it could not find, and says whether any
    /// is new. This reaches paths that no one literal spells out, in any language.
    pub fn learn(&mut self, console: &str) -> bool {
        let known = self.folders.len();
        let folders =
            console.lines().filter_map(missing_file).filter_map(|file| file.rsplit_once('/'));
        for (folder, _) in folders
            .filter(|(folder, _)| folder.contains(char::is_alphabetic) && !folder.starts_with('/'))
        {
            if self.folders.len() < MAX_FOLDERS {
                self.folders.insert(folder.to_owned());
                self.prefixes.insert(format!("{folder}/"));
            }
        }
        self.folders.len() > known
    }
}

/// The path in a complaint of a missing file, as Java or Python words it.
fn missing_file(line: &str) -> Option<&str> {
    let java_io =
        line.split_once(" (No such file").and_then(|(before, _)| before.rsplit(": ").next());
    let java_nio = || Some(line.split_once("NoSuchFileException: ")?.1);
    let python = || line.split_once("No such file or directory: '")?.1.split('\'').next();
    java_io.or_else(java_nio).or_else(python)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_tell_the_folders_once() {
        let console = "java.io.FileNotFoundException: My Game/out/p1.txt (No such file or \
                directory)\n\
            java.nio.file.NoSuchFileException: /home/ann/p1.txt\npack.txt (No such file or directory)\n\
            FileNotFoundError: [Errno 2] No such file or directory: 'logs/p1.txt'";
        let mut hints = PathHints::default();
        assert!(hints.learn(console) && !hints.learn(console));
        assert_eq!(Vec::from_iter(hints.folders), ["My Game/out", "logs"]);
    }

    #[test]
    fn literals_tell_the_folders_and_prose_does_not() {
        let literals = [
            "./out/player1.txt",
            "packs\\",
            "main",
            "src",
            "deck.txt",
            "deck%d.txt",
            "%s/logs/%d.txt",
            "C:\\My Work\\",
            "Play again? (y/n)",
            "/",
        ];
        let hints = PathHints::of(&literals.map(str::to_owned), &["game/src/main".into()].into());
        assert_eq!(Vec::from_iter(hints.folders), ["./out", "logs"]);
        assert_eq!(
            Vec::from_iter(hints.prefixes),
            ["./out/", "C:\\My Work\\", "logs/", "main/", "packs\\", "src/", "src/main/"]
        );
        assert_eq!(Vec::from_iter(hints.files), ["./out/player1.txt", "deck.txt"]);
    }
}
