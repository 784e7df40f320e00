//! From a download to a class: whose each entry is, and which of a student's entries count.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::claim::{Claim, Role};
use super::plain::{self, is_document};
use super::{blackboard, brightspace, canvas, gradescope, moodle};
use crate::submission::{
    Class, Download, Entry, Fate, Identity, Likeness, Student, Time, is_archive, name_of,
    suffix_of, without_archive_suffix,
};
use crate::util::text::InputError;

/// What lies at the top of one project, and not at the top of a class.
const PROJECT_SIGNS: &[&str] = &["src", "pom.xml", "build.gradle", "META-INF"];

/// Picks the attempt that counts from a student's `attempts`. With `None` it is the last.
pub type ChooseAttempt<'a> = &'a dyn Fn(&Identity) -> Option<Time>;

/// Lists a folder or archive that has an entry for each student, or is a platform's bulk download.
/// Nothing under `skip` is taken for work.
pub fn open_class(
    path: &Path,
    skip: &[&Path],
    choose: ChooseAttempt<'_>,
) -> Result<Class, InputError> {
    let error = |cause: &str| InputError::of(path.display(), cause);
    let unreadable = |cause: io::Error| error(&format!("cannot be read: {cause}"));
    let download = Download::open(path, skip).map_err(unreadable)?;
    let (entries, mut account) = top_entries(&download, &name_of(path)).map_err(unreadable)?;
    if let Some(flaw) = download.stray_flaw(&entries) {
        return Err(error(flaw));
    } else if is_one_project(&entries) {
        return Err(error(
            "looks like one student's work and not a class; to grade it, add `--single`",
        ));
    }

    let mut claims =
        platform_of(&entries).map_or(Ok(Vec::new()), |read| read(&download, &entries))?;
    let claimed: BTreeSet<PathBuf> = claims.iter().map(|claim| claim.part.path.clone()).collect();
    let (documents, others): (Vec<PathBuf>, Vec<PathBuf>) =
        entries.into_iter().filter(|it| !claimed.contains(it)).partition(|it| is_document(it));
    account.extend(documents.iter().map(|document| loose(document)));
    claims.extend(plain::claims(&download, &others));
    if claims.is_empty() {
        return Err(error(
            "has no folder or archive for any student; for one student's work, add `--single`",
        ));
    }
    let students =
        by_student(claims).map(|claims| student(&download, claims, choose, &mut account)).collect();
    Ok(Class::new(download, students, account))
}

type ReadClaims = fn(&Download, &[PathBuf]) -> Result<Vec<Claim>, InputError>;

/// The platform whose names explain at least half of the entries that could be work.
fn platform_of(entries: &[PathBuf]) -> Option<ReadClaims> {
    let candidates = entries.iter().filter(|entry| !is_document(entry)).count();
    let platforms: [(usize, ReadClaims); 5] = [
        (moodle::claims(entries).len(), |_, it| Ok(moodle::claims(it))),
        (blackboard::claims(entries).len(), |_, it| Ok(blackboard::claims(it))),
        (brightspace::claims(entries).len(), |_, it| Ok(brightspace::claims(it))),
        (gradescope::count(entries), |_, it| gradescope::claims(it)),
        (canvas::count(entries), |download, it| Ok(canvas::claims(download, it))),
    ];
    platforms.into_iter().find(|&(count, _)| count > 0 && count * 2 >= candidates).map(|it| it.1)
}

fn is_one_project(entries: &[PathBuf]) -> bool {
    let is_a_java_class = |name: &str| {
        ["java", "class"].contains(&suffix_of(name).as_str())
            && name.starts_with(char::is_uppercase)
    };
    let is_a_sign = |name: String| PROJECT_SIGNS.contains(&name.as_str()) || is_a_java_class(&name);
    platform_of(entries).is_none() && entries.iter().map(|entry| name_of(entry)).any(is_a_sign)
}

fn loose(document: &Path) -> Entry {
    let name = name_of(document);
    let fate = if [gradescope::METADATA, brightspace::INDEX].contains(&name.as_str()) {
        Fate::Incidental { why: "it is the platform's index".into() }
    } else {
        Fate::LeftOut { why: "it is a loose document, and its name gives no student".into() }
    };
    Entry { name, fate }
}

/// The entries of the class, inside whatever wraps them, and an account of all else on the way.
fn top_entries(download: &Download, name: &str) -> io::Result<(Vec<PathBuf>, Vec<Entry>)> {
    let (mut entries, mut account) = download.list(download.root())?;
    while platform_of(&entries).is_none() {
        let (documents, others): (Vec<_>, Vec<_>) = entries.iter().partition(|it| is_document(it));
        let Some(only) = others.first().filter(|it| others.len() == 1 && it.is_dir()) else {
            break;
        };
        let (inner, inner_account) = download.list(only)?;
        // In an archive, a lone folder is most often the one that was packed, not a lone student.
        let is_wrapper = download.is_archive()
            && !is_one_project(&inner)
            && (name_of(only) == without_archive_suffix(name)
                || inner.iter().filter(|it| it.is_dir() || is_archive(it)).count() > 1);
        if only.is_symlink() || !is_wrapper && platform_of(&inner).is_none() {
            break;
        }
        account.extend(documents.into_iter().map(|it| loose(it)).chain(inner_account));
        entries = inner;
    }
    Ok((entries, account))
}

/// The claims of each student. Those with one id but different names are different students, and
/// the names are added to their ids.
fn by_student(claims: Vec<Claim>) -> impl Iterator<Item = Vec<Claim>> {
    type Namesakes = BTreeMap<(Option<String>, Option<String>), Vec<Claim>>;
    let mut by_id: BTreeMap<String, Namesakes> = BTreeMap::new();
    for claim in claims {
        let Identity { id, name, platform_id, .. } = claim.identity.clone();
        by_id.entry(id).or_default().entry((name, platform_id)).or_default().push(claim);
    }
    let mut taken: BTreeSet<String> = by_id.keys().cloned().collect();
    let mut students = Vec::new();
    for (id, sharers) in by_id {
        let is_shared = sharers.len() > 1;
        for ((name, _), mut claims) in sharers {
            if is_shared {
                let mut own = format!("{id} {}", name.unwrap_or(name_of(&claims[0].part.path)));
                while !taken.insert(own.clone()) {
                    own.push('+');
                }
                claims.iter_mut().for_each(|claim| claim.identity.id.clone_from(&own));
            }
            students.push(claims);
        }
    }
    students.into_iter()
}

/// Settles which of one student's claims are graded, and adds them all to `account`.
fn student(
    download: &Download,
    mut claims: Vec<Claim>,
    choose: ChooseAttempt<'_>,
    account: &mut Vec<Entry>,
) -> Student {
    claims.sort_by_key(|claim| claim.identity.submitted);
    // An attempt with only a receipt has no work in it, and does not undo one that has.
    let has_work = claims.iter().any(|claim| claim.role != Role::Receipt);
    let attempts = claims.iter().filter(|claim| claim.role != Role::Receipt || !has_work);
    let mut attempts: Vec<Time> = attempts.filter_map(|claim| claim.identity.submitted).collect();
    attempts.dedup();
    let last = &claims[claims.len() - 1];
    let chosen = choose(&Identity { attempts: attempts.clone(), ..last.identity.clone() })
        .or(attempts.last().copied());

    let is_kept = |claim: &&Claim| matches!(claim.role, Role::Work | Role::Upload);
    let counted = claims.iter().filter(|claim| claim.identity.submitted == chosen).filter(is_kept);
    let identity = Identity {
        attempts,
        late: counted.clone().map(|claim| claim.identity.late).max().flatten(),
        ..counted.clone().next_back().unwrap_or(last).identity.clone()
    };
    // Nor does an attempt with only a report in it, which adds to the one before.
    let earlier = claims.iter().filter(|it| it.identity.submitted <= chosen).filter(is_kept);
    let has_several = earlier.clone().any(|claim| claim.identity.submitted < chosen);
    let since = earlier.rev().find(|it| has_several && !download.is_only_for_reading(&it.part));
    let counted = since.map_or(chosen, |claim| claim.identity.submitted)..=chosen;
    let mut student = Student { identity, ..Student::default() };
    for claim in claims.iter().rev() {
        let fate = fate(download, claim, &student, &counted);
        let name = name_of(&claim.part.path);
        if let Role::Rival(graded) = &claim.role {
            student.doubts.push(format!(
                "{name} and {} are two versions of the work, and only the latter was graded",
                name_of(graded)
            ));
        } else if matches!(fate, Fate::Graded { .. }) {
            student.parts.insert(0, claim.part.clone());
        }
        account.push(Entry { name, fate });
    }
    student
}

/// What becomes of a claim, given the later parts that `student` already has, and the times of
/// the attempts that count.
fn fate(
    download: &Download,
    claim: &Claim,
    student: &Student,
    counted: &RangeInclusive<Option<Time>>,
) -> Fate {
    let id = student.identity.id.clone();
    let (time, chosen) = (claim.identity.submitted, student.identity.submitted);
    let is_renewed = || {
        let mut later = student.parts.iter();
        later.any(|later| download.compare(&claim.part, later) != Likeness::Parts)
    };
    let why = match &claim.role {
        Role::Receipt => {
            return Fate::Incidental { why: format!("it is the platform's receipt for {id}") };
        }
        Role::Replaced(why) => why.clone(),
        Role::Rival(graded) => format!("it differs from {}, which was graded", name_of(graded)),
        _ if counted.contains(&time) => return Fate::Graded { student: id },
        Role::Upload if time < chosen && !is_renewed() => return Fate::Graded { student: id },
        _ if time < chosen => "a later attempt counts".to_owned(),
        _ => "an earlier attempt counts, by the deadline's `attempt` setting".to_owned(),
    };
    Fate::Replaced { student: id, why }
}
