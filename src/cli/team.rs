//! The options for marking by a team: markers' sheets, and anonymity.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::ensure;

use crate::grade::{Header, Shard, Store};
use crate::marks::{self, Entries};
use crate::submission::Fate;
use crate::util::text::count;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Marking by a team")]
pub struct Team {
    /// Deal the students who have no marker yet among these, in a sheet for each under markers/
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = marker)]
    markers: Vec<String>,
    /// Give each student two markers
    #[arg(long, requires = "markers")]
    double: bool,
    /// Show a pseudonym in place of each student's name and id, until --reveal
    #[arg(long)]
    pub(super) anonymous: bool,
    /// End anonymous marking. What was entered under a pseudonym stays with its student
    #[arg(long, conflicts_with = "anonymous")]
    reveal: bool,
}

/// A marker's name is also their sheet's.
fn marker(name: &str) -> Result<String, &'static str> {
    let name = name.trim();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_'".contains(c));
    let is_fit = is_plain && name.starts_with(char::is_alphanumeric);
    is_fit
        .then(|| name.to_owned())
        .ok_or("a marker's name has only letters, digits, spaces and `-`")
}

impl Team {
    pub(super) fn check(&self) -> anyhow::Result<()> {
        let names = BTreeSet::from_iter(self.markers.iter().map(|name| name.to_lowercase()));
        ensure!(names.len() == self.markers.len(), "--markers names somebody twice");
        ensure!(!self.double || names.len() > 1, "--double needs at least two markers");
        Ok(())
    }

    /// Hides or reveals the names, and deals the students out. It tells of each new sheet.
    pub(super) fn prepare(
        &self,
        dir: &Path,
        store: &Store,
        header: &Header,
    ) -> anyhow::Result<Vec<String>> {
        let mut memo = store.memo()?;
        if self.anonymous || memo.is_anonymous {
            memo.invent_pseudonyms(&header.students);
            memo.is_anonymous = !self.reveal;
            store.save_memo(&memo)?;
        }
        if self.markers.is_empty() {
            return Ok(Vec::new());
        }
        ensure!(
            header.is_a_class() && header.shard == Shard::WHOLE,
            "--markers is for a whole class; give it to the `report` that merges any shards"
        );
        let (class, each) = (store.class(header), 1 + usize::from(self.double));
        let sheets = marks::deal(dir, (&header.scheme.rubric, &class), &self.markers, each)?;
        let told = sheets
            .iter()
            .map(|(at, size)| format!("{}: {}", at.display(), count(*size, "student")));
        Ok(told.collect())
    }
}

/// Takes the names out of the download's entries, and out of the order of the students.
pub(super) fn disguise(header: &mut Header, store: &Store, entries: &Entries) {
    let class = store.class(header).into_iter();
    let class =
        BTreeMap::from_iter(class.filter_map(|it| Some((it.id.clone(), entries.disguise(&it)?))));
    header.students.sort_by_key(|id| entries.memo.pseudonym(id));
    header.entries.retain_mut(|entry| match &mut entry.fate {
        Fate::Replaced { student, why } => class.get(student).is_some_and(|disguise| {
            entry.name = format!("an entry of {}", disguise.pseudonym);
            (*student, *why) = (disguise.pseudonym.clone(), disguise.text(why));
            true
        }),
        fate => matches!(fate, Fate::LeftOut { .. }),
    });
    header.entries.sort_by(|one, other| one.name.cmp(&other.name));
}
