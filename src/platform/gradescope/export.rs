//! Gradescope's export: a folder `submission_number` for each, and a YAML file that says whose.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;

use crate::platform::claim::{Claim, is_number};
use crate::submission::{Identity, Ids, Owner, System, Time, name_of};
use crate::util::text::{self, InputError};

pub const METADATA: &str = "submission_metadata.yml";

/// Ruby writes the keys as symbols.
#[derive(Default, Deserialize)]
struct Submission {
    #[serde(default, rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Default, Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    student_number: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

/// Each submission's folder and number.
fn folders(entries: &[PathBuf]) -> impl Iterator<Item = (&PathBuf, String)> {
    let has_metadata = entries.iter().any(|entry| entry.ends_with(METADATA));
    entries.iter().filter_map(move |entry| {
        let number = name_of(entry).strip_prefix("submission_")?.to_owned();
        let is_exported = has_metadata || name_of(entry.parent()?).ends_with("_export");
        (is_number(&number) && is_exported && entry.is_dir()).then_some((entry, number))
    })
}

pub fn count(entries: &[PathBuf]) -> usize {
    folders(entries).count()
}

fn metadata(path: &Path) -> Result<BTreeMap<String, Submission>, InputError> {
    let text = text::read(path, 256 << 20).map_err(|it| InputError::of(METADATA, it.cause))?;
    // The file holds every result of every attempt, which is more than the default budget allows.
    let options = serde_saphyr::options! { budget: None, with_snippet: false };
    serde_saphyr::from_str_with_options(&text, options).map_err(|error| {
        let line = error.location().map_or(1, |at| at.line() as usize);
        InputError::at(METADATA, line, format!("is damaged: {error}"))
    })
}

/// Each member of a group is graded on the group's work.
pub fn claims(entries: &[PathBuf]) -> Result<Vec<Claim>, InputError> {
    let file = entries.iter().find(|entry| entry.ends_with(METADATA));
    let mut submissions = file.map(|path| metadata(path)).transpose()?.unwrap_or_default();
    let mut claims = Vec::new();
    for (folder, number) in folders(entries) {
        let Submission { mut submitters, created_at } =
            submissions.remove(&name_of(folder)).unwrap_or_default();
        if submitters.is_empty() {
            submitters.push(Submitter::default());
        }
        // YAML has a space before the zone, where RFC 3339 has none.
        let submitted = created_at.as_ref().and_then(|time| {
            let (clock, zone) = time.rsplit_once(' ').unwrap_or((time, ""));
            format!("{clock}{zone}").parse::<Timestamp>().ok().map(Time::Exact)
        });
        for Submitter { name, student_number, email } in submitters {
            let ids = [(System::StudentNumber, student_number), (System::Email, email)];
            let ids = ids.into_iter().filter_map(|(system, id)| Some((system, id?)));
            let ids: Ids = ids.filter(|(_, id)| !id.trim().is_empty()).collect();
            let id = ids.values().next().unwrap_or(&number).clone();
            let identity = Identity {
                attempt: created_at.clone(),
                submitted,
                ..Identity::enrolled(&id, name.as_deref(), Owner::Person(ids))
            };
            claims.push(Claim::new(identity, folder, ""));
        }
    }
    Ok(claims)
}
