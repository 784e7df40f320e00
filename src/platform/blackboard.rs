//! Blackboard's download: `title_user_attempt_time_file`, and for each attempt the receipt
//! `title_user_attempt_time.txt`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;

use super::claim::{Claim, Role};
use super::roster::login_system;
use crate::submission::{Identity, Ids, Owner, Time, name_of};
use crate::util::text;

/// What follows the time in the name of a receipt.
const RECEIPT: &str = ".txt";

struct Named<'a> {
    entry: &'a Path,
    title_and_user: String,
    time: (String, DateTime),
    file: String,
}

fn split(entry: &Path) -> Option<Named<'_>> {
    let whole = name_of(entry);
    let (who, rest) = whole.split_once("_attempt_")?;
    let (time, file) = rest.split_at_checked("2024-01-31-23-59-59".len())?;
    let time = (time.to_owned(), DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?);
    Some(Named { entry, title_and_user: who.to_owned(), time, file: file.to_owned() })
}

pub fn claims(entries: &[PathBuf]) -> Vec<Claim> {
    let named: Vec<Named<'_>> = entries.iter().filter_map(|entry| split(entry)).collect();
    // A title and a user may both hold `_`. The receipt says where one ends; failing that, the
    // title is the words that all entries share.
    let receipts: BTreeMap<&str, (String, String)> = named
        .iter()
        .filter(|it| it.file == RECEIPT)
        .filter_map(|it| Some((it.title_and_user.as_str(), receipt(it.entry)?)))
        .collect();
    let first = named.first().map_or("", |it| &it.title_and_user);
    let mut titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let title = titles
        .find(|title| named.iter().all(|it| it.title_and_user.starts_with(title)))
        .unwrap_or_default();
    let claim = |it: &Named<'_>| {
        let (name, user) = match receipts.get(it.title_and_user.as_str()) {
            Some((name, user)) => (Some(name.as_str()), user.as_str()),
            None => (None, &it.title_and_user[title.len()..]),
        };
        let owner = Owner::Person(Ids::from([(login_system(user), user.to_owned())]));
        let identity = Identity {
            attempt: Some(it.time.0.clone()),
            submitted: Some(Time::Local(it.time.1)),
            ..Identity::enrolled(user, name, owner)
        };
        let role = if it.file == RECEIPT { Role::Receipt } else { Role::Work };
        Claim { role, ..Claim::new(identity, it.entry, &it.file) }
    };
    named.iter().map(claim).collect()
}

/// The name and user in a line `Name: Ada Byron (ab123)`.
fn receipt(path: &Path) -> Option<(String, String)> {
    let text = text::read(path, 1 << 20).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("Name:"))?;
    let (name, user) = line.trim().strip_suffix(')')?.rsplit_once(" (")?;
    Some((name.to_owned(), user.to_owned()))
}
