//! Telling whose each entry is, from the names that platforms give them in a bulk download.
//!
//! | Platform | Entries |
//! |---|---|
//! | Canvas | `name[_LATE]_user_attachment_file` |
//! | Moodle | `Name_participant_assignsubmission_file_`, a folder, or joined to each file's name |
//! | Blackboard | `title_user_attempt_time_file`, and the receipt `title_user_attempt_time.txt` |
//! | Gradescope | `submission_number` folders, and `submission_metadata.yml` |

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::archive::{Kind, without_suffix};
use super::{Part, Student, name_of, suffix_of};
use crate::text;

/// Loose files with these suffixes are the instructor's papers, not a student's entry.
const PAPERS: &[&str] =
    &["csv", "html", "json", "log", "md", "sh", "toml", "txt", "xlsx", "xml", "yaml", "yml"];

/// Reads the entries that are one platform's, each as a student with one part, or with none.
type Reader = fn(&[PathBuf]) -> Vec<(&PathBuf, Student)>;

/// The students, in order of id, each with the parts of their last attempt.
pub fn students(entries: &[PathBuf]) -> Vec<Student> {
    let mut claims = download(entries).unwrap_or_default();
    let claimed: std::collections::BTreeSet<&PathBuf> =
        claims.iter().map(|(entry, _)| *entry).collect();
    let others = entries.iter().filter(|entry| !claimed.contains(entry));
    claims.extend(others.filter_map(|entry| Some((entry, plain(entry)?))));

    let mut students: BTreeMap<String, Student> = BTreeMap::new();
    for (_, claim) in claims {
        match students.get_mut(&claim.id) {
            Some(student) if student.attempt > claim.attempt => {}
            Some(student) if student.attempt == claim.attempt => {
                student.late = student.late.max(claim.late);
                student.parts.extend(claim.parts);
            }
            _ => drop(students.insert(claim.id.clone(), claim)),
        }
    }
    students.into_values().collect()
}

/// Whether these are the entries of some platform's bulk download.
pub fn is_download(entries: &[PathBuf]) -> bool {
    download(entries).is_some()
}

/// What the platform that explains at least half of the entries makes of them.
fn download(entries: &[PathBuf]) -> Option<Vec<(&PathBuf, Student)>> {
    let readers: [Reader; 4] = [moodle, blackboard, gradescope, canvas];
    readers
        .iter()
        .map(|read| read(entries))
        .find(|claims| !claims.is_empty() && claims.len() * 2 >= entries.len())
}

fn plain(entry: &Path) -> Option<Student> {
    let name = name_of(entry);
    let id = match (entry.is_dir(), without_suffix(&name)) {
        (true, _) => &name,
        (false, stem) if stem != name => stem,
        _ if PAPERS.contains(&suffix_of(&name).as_str()) && Kind::of(entry).is_none() => {
            return None;
        }
        _ => name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem),
    };
    Some(Student { id: id.to_owned(), parts: vec![Part::new(entry, &name)], ..Student::default() })
}

fn enrolled(id: &str, name: Option<&str>, part: Option<Part>) -> Student {
    Student {
        id: id.to_owned(),
        name: name.map(str::to_owned),
        platform_id: Some(id.to_owned()),
        parts: part.into_iter().collect(),
        ..Student::default()
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A name that is safe to give a file, whatever was left once a platform's prefix was cut off.
fn file_name(rest: &str) -> &str {
    Some(rest.trim_start_matches(['.', '_'])).filter(|name| !name.is_empty()).unwrap_or("file")
}

fn canvas(entries: &[PathBuf]) -> Vec<(&PathBuf, Student)> {
    let read = |entry: &PathBuf| {
        let whole = name_of(entry);
        let words: Vec<&str> = whole.split('_').collect();
        // A text entry has a word where the attachment's number would be.
        let is_attachment =
            |word: &str| is_number(word) || ["text.html", "link.html"].contains(&word);
        let at = 1 + words[1..]
            .windows(2)
            .position(|pair| is_number(pair[0]) && is_attachment(pair[1]))?;
        let late = words[at - 1].eq_ignore_ascii_case("late") && at > 1;
        let name = words[..at - usize::from(late)].join("_");
        let part = Part::new(entry, &first_name(file_name(&words[at + 2..].join("_"))));
        let student = Student { late: Some(late), ..enrolled(words[at], Some(&name), Some(part)) };
        entry.is_file().then(|| (words[at + 1].parse::<u64>().unwrap_or(0), student))
    };
    let mut claims: Vec<_> =
        entries.iter().filter_map(|entry| Some((entry, read(entry)?))).collect();
    // Of two files with one name the later upload is copied last, and so is the one that counts.
    claims.sort_by_key(|(_, (attachment, _))| *attachment);
    claims.into_iter().map(|(entry, (_, student))| (entry, student)).collect()
}

/// A source file's or an archive's name without the `-1` that Canvas adds when it is sent again.
fn first_name(name: &str) -> String {
    let again =
        name.rsplit_once('.').and_then(|(stem, suffix)| Some((stem.rsplit_once('-')?, suffix)));
    match again {
        Some(((stem, count), suffix)) if is_number(count) && suffix_of(name) != "txt" => {
            format!("{stem}.{suffix}")
        }
        _ => name.to_owned(),
    }
}

fn moodle(entries: &[PathBuf]) -> Vec<(&PathBuf, Student)> {
    let read = |entry: &PathBuf| {
        let whole = name_of(entry);
        let (who, rest) = whole.split_once("_assignsubmission_")?;
        let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let file = rest.split_once('_').map_or(rest, |(_plugin, file)| file);
        Some(enrolled(id, Some(name), Some(Part::new(entry, file_name(file)))))
    };
    entries.iter().filter_map(|entry| Some((entry, read(entry)?))).collect()
}

fn blackboard(entries: &[PathBuf]) -> Vec<(&PathBuf, Student)> {
    const TIME: usize = "2024-01-31-23-59-59".len();
    let split = |entry: &PathBuf| {
        let whole = name_of(entry);
        let (who, rest) = whole.split_once("_attempt_")?;
        let (time, file) =
            rest.split_at_checked(TIME).filter(|(time, _)| time.split('-').all(is_number))?;
        Some([who, time, file].map(str::to_owned))
    };
    let named: Vec<(&PathBuf, [String; 3])> =
        entries.iter().filter_map(|entry| Some((entry, split(entry)?))).collect();
    // A title and a user may both hold `_`. The receipt says where one ends; failing that, the
    // title is the words that all entries share.
    let receipts: BTreeMap<&str, (String, String)> = named
        .iter()
        .filter(|(_, [_, _, file])| file == ".txt")
        .filter_map(|(entry, [who, ..])| Some((who.as_str(), receipt(entry)?)))
        .collect();
    let first = named.first().map_or("", |(_, [who, ..])| who);
    let mut titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    let title = titles
        .find(|title| named.iter().all(|(_, [who, ..])| who.starts_with(title)))
        .unwrap_or_default();
    let claims = named.iter().map(|(entry, [who, time, file])| {
        let (name, user) = receipts
            .get(who.as_str())
            .map_or((None, &who[title.len()..]), |(name, user)| (Some(&**name), user));
        let part = (file != ".txt").then(|| Part::new(entry, file_name(file)));
        (*entry, Student { attempt: Some(time.clone()), ..enrolled(user, name, part) })
    });
    claims.collect()
}

/// The name and user in a line `Name: Ada Byron (ab123)`.
fn receipt(path: &Path) -> Option<(String, String)> {
    let text = text::read(path, 1 << 20).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("Name:"))?;
    let (name, user) = line.trim().strip_suffix(')')?.rsplit_once(" (")?;
    Some((name.to_owned(), user.to_owned()))
}

fn gradescope(entries: &[PathBuf]) -> Vec<(&PathBuf, Student)> {
    let metadata = entries.iter().find(|entry| entry.ends_with("submission_metadata.yml"));
    let mut submitters = metadata.and_then(|path| submitters(path)).unwrap_or_default();
    let mut claims = Vec::new();
    for entry in entries.iter().filter(|entry| entry.is_dir()) {
        let folder = name_of(entry);
        if let Some(number) = folder.strip_prefix("submission_").filter(|number| is_number(number))
            && (metadata.is_some()
                || entry.parent().is_some_and(|up| name_of(up).ends_with("_export")))
        {
            // Each member of a group is graded on the group's work.
            let group = submitters
                .remove(&folder)
                .filter(|group| !group.is_empty())
                .unwrap_or_else(|| vec![BTreeMap::new()]);
            claims.extend(group.iter().map(|facts| {
                let fact = |key: &str| facts.get(key).map(String::as_str);
                let student = enrolled(
                    fact("sid").or(fact("email")).unwrap_or(number),
                    fact("name"),
                    Some(Part::new(entry, "")),
                );
                (entry, Student { attempt: fact("created_at").map(str::to_owned), ..student })
            }));
        }
    }
    claims
}

type Facts = BTreeMap<String, String>;

/// The facts about each submitter of each submission. The file is YAML as Ruby writes it, and
/// mostly test results, so only the few lines that are needed are picked out, by their indentation.
fn submitters(path: &Path) -> Option<BTreeMap<String, Vec<Facts>>> {
    let text = text::read(path, 256 << 20).ok()?;
    let mut groups: BTreeMap<String, Vec<Facts>> = BTreeMap::new();
    let (mut submission, mut in_submitters) = ("", false);
    for line in text.lines() {
        let content = line.trim_start_matches([' ', '-']);
        let Some((key, value)) = content.trim_start_matches(':').split_once(':') else {
            continue;
        };
        let value = value.trim().trim_matches(['\'', '"']).replace("''", "'");
        let group = groups.entry(submission.to_owned()).or_default();
        match line.len() - content.len() {
            0 => submission = key,
            2 => {
                in_submitters = key == "submitters";
                if key == "created_at" {
                    group
                        .iter_mut()
                        .for_each(|facts| drop(facts.insert(key.to_owned(), value.clone())));
                }
            }
            _ if in_submitters => {
                if line.trim_start().starts_with('-') {
                    group.push(Facts::new());
                }
                if let Some(facts) = group.last_mut().filter(|_| !value.is_empty()) {
                    facts.insert(key.to_owned(), value);
                }
            }
            _ => {}
        }
    }
    Some(groups)
}
