//! Whose a piece of work is, and when it came, as far as a download says.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A way of numbering people or groups. Equal ids of two systems have nothing to do with each
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    Canvas,
    /// What stands for a student in one anonymously graded Canvas assignment.
    CanvasAnonymous,
    /// A participant's number in one Moodle assignment. For a group, it is the group's number.
    Moodle,
    Brightspace,
    /// The institution's own number for a student.
    StudentNumber,
    /// The number that a further system of the institution's has for a student.
    Integration,
    Login,
    Email,
}

pub type Ids = BTreeMap<System, String>;

/// Who handed a piece of work in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Owner {
    Person(Ids),
    /// A group that has only a name.
    Group,
    /// Moodle and Brightspace write the two alike, and only a gradebook tells which this is.
    PersonOrGroup(Ids),
    /// The Canvas name `team_7_101_900_a.zip` is user 7's file `900_a.zip`, or else user 101's,
    /// of the group `team_7`. These are the two users, in that order.
    EitherCanvasUser([String; 2]),
    /// There is only a label, such as a folder's name, which may be a name or an id of any system.
    #[default]
    Label,
}

/// When work was handed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Time {
    Exact(Timestamp),
    /// On the course's clocks, whose zone the download leaves unsaid.
    Local(DateTime),
}

/// How a platform's re-upload knows whom a file is for: the start of the file's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReturnAddress {
    Canvas(String),
    Moodle(String),
}

/// One student, or one group, of a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// Unique in the class: the platform's id or, in a plain folder, the entry's name without an
    /// archive suffix. Like the name it is anybody's text, and is not fit for use as a path.
    pub id: String,
    pub name: Option<String>,
    /// The id as the platform gives it. Only `owner` says of which system it is.
    pub platform_id: Option<String>,
    pub owner: Owner,
    /// Whether the platform calls the work late.
    pub late: Option<bool>,
    /// The time of the attempt that counts, in the platform's words.
    pub attempt: Option<String>,
    /// The time of the attempt that counts.
    pub submitted: Option<Time>,
    /// The time of every attempt in the download, earliest first.
    pub attempts: Vec<Time>,
    pub return_address: Option<ReturnAddress>,
}

impl Identity {
    pub fn labelled(label: &str) -> Self {
        Self { id: label.to_owned(), ..Self::default() }
    }

    /// Somebody whom a platform knows as `id`.
    pub fn enrolled(id: &str, name: Option<&str>, owner: Owner) -> Self {
        let name = name.map(str::to_owned);
        Self { name, platform_id: Some(id.to_owned()), owner, ..Self::labelled(id) }
    }

    /// How well a name that somebody typed fits this student.
    pub fn fit(&self, typed: &str) -> Fit {
        let (typed, own) = (name_words(typed), name_words(self.name.as_ref().unwrap_or(&self.id)));
        // Canvas runs the words together, surname first.
        let whole = own.concat();
        let mut orders = (0..typed.len()).map(|at| typed[at..].concat() + &typed[..at].concat());
        let is_near = |order: String| similar::TextDiff::from_chars(&order, &whole).ratio() >= 0.8;
        if typed.is_empty() || own.is_empty() {
            Fit::Not
        } else if orders.clone().any(|order| order == whole) || typed == name_words(&self.id) {
            Fit::Wholly
        } else if typed.iter().all(|word| whole.contains(word))
            || own.iter().all(|word| typed.contains(word))
            || orders.any(is_near)
        {
            Fit::Partly
        } else {
            Fit::Not
        }
    }

    /// "Ada Byron (101)", or the id alone.
    pub fn title(&self) -> String {
        match &self.name {
            Some(name) if !self.id.contains(name.as_str()) => format!("{name} ({})", self.id),
            _ => self.id.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Not,
    /// It has words more or fewer, or a slip in its spelling.
    Partly,
    Wholly,
}

/// A name's words as they stand, in lower case and without accents or punctuation.
pub fn name_words(name: &str) -> Vec<String> {
    let fold = |word: &str| word.nfd().filter(|c| c.is_alphanumeric()).collect::<String>();
    let words = name.split(|c: char| c.is_whitespace() || ",_-.".contains(c));
    words.map(|word| fold(word).to_lowercase()).filter(|word| !word.is_empty()).collect()
}
