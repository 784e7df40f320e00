//! A class that comes from no platform: a folder or a file for each student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::claim::{Claim, Role, is_number};
use crate::submission::{
    Download, Identity, Likeness, is_archive, name_of, without_archive_suffix,
};
use crate::util::disk::has_suffix;

const DOCUMENT_EXTENSIONS: &[&str] =
    &["csv", "html", "json", "log", "md", "sh", "toml", "txt", "xlsx", "xml", "yaml", "yml"];

/// Whether this is a loose file of the kind that an instructor keeps beside a class.
pub fn is_document(entry: &Path) -> bool {
    entry.is_file() && has_suffix(entry, DOCUMENT_EXTENSIONS) && !is_archive(entry)
}

/// The entry's name without its suffix.
fn label(entry: &Path) -> String {
    let name = name_of(entry);
    match without_archive_suffix(&name) {
        _ if entry.is_dir() => &name,
        stem if stem != name => stem,
        _ => name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem),
    }
    .to_owned()
}

/// `ann` for `ann (2)`, which is what a browser calls a second download of one name.
fn first_download(label: &str) -> Option<&str> {
    let (first, count) = label.strip_suffix(')')?.rsplit_once('(')?;
    (is_number(count) && count.len() <= 2).then(|| first.trim_end())
}

/// Entries with one label, such as `ann/` and `ann.zip`, are one student's.
pub fn claims(download: &Download, entries: &[PathBuf]) -> Vec<Claim> {
    let labels: Vec<String> = entries.iter().map(|entry| label(entry)).collect();
    let mut students: BTreeMap<&str, Vec<Claim>> = BTreeMap::new();
    for (entry, label) in entries.iter().zip(&labels) {
        let first = first_download(label).filter(|first| labels.iter().any(|it| it == first));
        let id = first.unwrap_or(label);
        let claim = Claim::new(Identity::labelled(id), entry, &name_of(entry));
        students.entry(id).or_default().push(claim);
    }
    for claims in students.values_mut() {
        // The likeliest to be meant comes first: a later download, then a folder before its
        // archive.
        claims.sort_by_key(|claim| (label(&claim.part.path), claim.part.path.is_dir()));
        claims.reverse();
        for at in 1..claims.len() {
            let kept = claims[..at].iter().filter(|kept| kept.role == Role::Work);
            let role = kept.map(|kept| &kept.part).find_map(|kept| {
                match download.compare(kept, &claims[at].part) {
                    Likeness::Copies => {
                        Some(Role::Replaced(format!("it is the same as {}", name_of(&kept.path))))
                    }
                    Likeness::Versions => Some(Role::Rival(kept.path.clone())),
                    Likeness::Parts => None,
                }
            });
            claims[at].role = role.unwrap_or(Role::Work);
        }
        claims.reverse();
    }
    students.into_values().flatten().collect()
}
