//! Which files in a folder are a game's, and whose each is.

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::layout::{Layout, Template, Values};
use super::source::Source;
use crate::util::disk::name_within;

/// A folder with more entries is refused.
const MAX_ENTRIES: usize = 50_000;

/// Whose a file is, by the number that the student gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Player(u64),
    Pile(u64),
}

impl Role {
    pub fn number(self) -> u64 {
        match self {
            Self::Player(number) | Self::Pile(number) => number,
        }
    }

    /// What the assignment calls such a file.
    pub fn file_name(self, layout: &Layout) -> Option<String> {
        let values = Values { player: self.number(), pile: self.number(), ..Values::default() };
        let template: Option<&Template> = match self {
            Self::Player(_) => Some(&layout.player_file),
            Self::Pile(_) => layout.pile_file.as_ref(),
        };
        template.map(|template| template.fill(values))
    }
}

/// Every regular file under `folder` that could be a program's output. No link is followed.
pub fn sources(folder: &Path, layout: &Layout) -> io::Result<Vec<Source>> {
    let shown = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || !(name.starts_with(b".") || name == b"__MACOSX")
    };
    let mut sources = Vec::new();
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(shown);
    for (seen, entry) in walk.enumerate() {
        let entry = entry?;
        if seen > MAX_ENTRIES {
            let cause = format!("it holds more than the limit of {MAX_ENTRIES} files");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        let name = name_within(folder, entry.path());
        let is_asked_for = || role(&name, layout).is_some_and(|(_, distance)| distance <= 1);
        if entry.file_type().is_file() && (!is_not_output(&name) || is_asked_for()) {
            let size = entry.metadata()?.len();
            sources.push(Source::on_disk(name, entry.into_path(), size));
        }
    }
    Ok(sources)
}

fn is_not_output(name: &str) -> bool {
    const SUFFIXES: &str = "java class jar py pyc c h cc cpp o rs kt sh md pdf doc docx png jpg \
                            zip gz xml html json toml snap iml lck";
    let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
    SUFFIXES.split(' ').any(|known| known.eq_ignore_ascii_case(suffix))
}

/// A file's own name. A backslash separates folders too, as a program for Windows intends.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whose a file is by its path, and how far its name is from the assignment's: 0 for not at all.
pub fn role(path: &str, layout: &Layout) -> Option<(Role, u8)> {
    let name = base_name(path);
    let numbers = |text: &str| -> Vec<u64> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    let roles = numbers(name).into_iter().flat_map(|n| [Role::Player(n), Role::Pile(n)]);
    for role in roles {
        match role.file_name(layout) {
            Some(right) if right == name => return Some((role, 0)),
            Some(right) if right.eq_ignore_ascii_case(name) => return Some((role, 1)),
            _ => {}
        }
    }
    let by_word = |text: &str| {
        let text = text.to_lowercase();
        let after = |word: &str| {
            text.find(word)
                .map(|at| numbers(&text[at..]).first().or(numbers(&text).last()).copied())
        };
        let distance = if text.contains("out") { 2 } else { 3 };
        if ["pack", "input", "players"].iter().any(|word| text.contains(word)) {
            return None;
        }
        let pile = after("deck").or(after("pile")).flatten().map(Role::Pile);
        Some((pile.or(after("player").flatten().map(Role::Player))?, distance))
    };
    // `decks/1.txt` and `player1/log.txt` are told by their folders.
    let folder = base_name(path.strip_suffix(name)?.trim_end_matches(['/', '\\']))
        .replace("players", "player");
    by_word(name).or_else(|| {
        // A name with both words and a number, as `decks/test1.txt`, numbers something else.
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let plain = !stem.contains(char::is_alphabetic) || numbers(name).is_empty();
        by_word(&format!("{folder} {name}")).filter(|_| plain).map(|(role, _)| (role, 4))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ring::Ring;

    #[test]
    fn a_name_tells_whose_a_file_is() {
        let layout = Ring::n_player().layout;
        for (path, whose) in [
            ("player12_output.txt", Some(Role::Player(12))),
            ("2024/Player 3 log", Some(Role::Player(3))),
            (r"out\player_1.txt", Some(Role::Player(1))),
            ("game7_card_deck2.out", Some(Role::Pile(2))),
            ("decks/4.txt", Some(Role::Pile(4))),
            ("player2/log.txt", Some(Role::Player(2))),
            ("4_players.txt", None),
            ("deck.txt", None),
            ("input_deck4.txt", None),
        ] {
            assert_eq!(role(path, &layout).map(|(role, _)| role), whose, "{path}");
        }
    }
}
