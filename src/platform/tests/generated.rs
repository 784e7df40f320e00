//! Generated classes, in which ids of different systems collide and people share names.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::gradebooks::{column, fill};
use crate::platform::open_class;
use crate::submission::Fate;
use crate::submission::samples::{folder, zip};

#[derive(Clone, Debug)]
struct Person {
    first: &'static str,
    last: &'static str,
    /// Each is unique in its own system, and all come from the same few numbers.
    platform_id: usize,
    student_number: usize,
    group_id: usize,
    login: String,
    group: String,
    hands_in: bool,
    is_excused: bool,
    /// Also what their work holds, and so its mark.
    serial: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Canvas,
    CanvasGroups,
    CanvasAnonymous,
    Moodle,
    MoodleGroups,
    Blackboard,
    Brightspace,
    Gradescope,
    ByLogin,
    ByStudentNumber,
    ByName,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Book {
    Canvas,
    Moodle,
    Brightspace,
}

fn people() -> impl Strategy<Value = Vec<Person>> {
    let numbers = || Just(Vec::from_iter(1..=9)).prop_shuffle();
    let names = (select(&["Ann", "Lee", "Zoë"][..]), select(&["Lee", "O'Hara", "Ann", "Wu"][..]));
    let traits = (names, prop::bool::weighted(0.8), prop::bool::weighted(0.1));
    let all = (prop::collection::vec(traits, 2..=8), numbers(), numbers(), numbers());
    all.prop_map(|(traits, platform_ids, student_numbers, group_ids)| {
        let person = |(at, ((first, last), hands_in, is_excused)): (usize, _)| Person {
            first,
            last,
            platform_id: platform_ids[at],
            student_number: student_numbers[at],
            group_id: group_ids[at / 2],
            login: format!("u{at}"),
            group: format!("team_{}", at / 2 + 1),
            hands_in,
            is_excused,
            serial: at + 1,
        };
        traits.into_iter().enumerate().map(person).collect()
    })
}

impl Source {
    fn is_by_group(self) -> bool {
        [Self::CanvasGroups, Self::MoodleGroups].contains(&self)
    }

    /// The paths of one person's files.
    fn files(self, person: &Person) -> Vec<String> {
        let Person { first, last, platform_id: id, login, group, serial, .. } = person;
        let (upload, name) = (500 + serial, format!("{first} {last}").replace('\'', ""));
        let canvas_name = format!("{last}{first}").replace('\'', "").to_lowercase();
        let late = if serial % 3 == 0 { "LATE_" } else { "" };
        // Some files' names start with a number that is somebody's id.
        let file = if serial % 2 == 0 { "3_A.java" } else { "A.java" };
        match self {
            Self::Canvas => vec![format!("{canvas_name}_{late}{id}_{upload}_{file}")],
            Self::CanvasGroups => vec![format!("{group}_{late}{id}_{upload}_{file}")],
            Self::CanvasAnonymous => {
                vec![format!("{late}anon_{}_{upload}_{file}", person.student_number)]
            }
            Self::Moodle => vec![format!("{name}_{id}_assignsubmission_file/{file}")],
            Self::MoodleGroups => {
                let group = group.replace('_', " ");
                vec![format!("{group}_{}_assignsubmission_file_{file}", person.group_id)]
            }
            Self::Blackboard => ["01", "02"]
                .map(|day| format!("CW_{login}_attempt_2026-03-{day}-10-00-00_{file}"))
                .into(),
            Self::Brightspace => vec![format!("{id}-7 - {name} - Mar 3, 2026 908 AM/{file}")],
            Self::Gradescope => vec![format!("submission_{id}/{file}")],
            Self::ByLogin => vec![format!("{login}/{file}")],
            Self::ByStudentNumber => vec![format!("{}/{file}", person.student_number)],
            Self::ByName => vec![format!("{name}/{file}")],
        }
    }

    /// Whether the two share a system of ids, so that nothing may be left unmatched.
    fn is_certain_in(self, book: Book) -> bool {
        matches!(
            (self, book),
            (Self::Canvas, Book::Canvas)
                | (Self::Moodle | Self::MoodleGroups, Book::Moodle)
                | (Self::Gradescope | Self::ByLogin, _)
                | (Self::Blackboard, Book::Canvas | Book::Brightspace)
        )
    }
}

impl Book {
    /// The file, with the marks in column 5. A spreadsheet adds a title and spoils the numbers.
    fn text(self, people: &[Person], is_saved_again: bool) -> String {
        let header = match self {
            Self::Canvas => "Student,ID,SIS User ID,SIS Login ID,Section,CW (1)\nPoints,,,,,100",
            Self::Moodle => {
                "Identifier,Full name,ID number,Email address,Group,Grade,Maximum grade"
            }
            Self::Brightspace => {
                "OrgDefinedId,Username,Last Name,First Name,Teams,\
                 CW Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator"
            }
        };
        let (title, point) = if is_saved_again { ("sep=,\nMarks,,\n", ".0") } else { ("", "") };
        let row = |person: &Person| {
            let Person {
                first, last, platform_id: id, student_number: number, login, group, ..
            } = person;
            let mark = if person.is_excused { "EX" } else { "" };
            match self {
                Self::Canvas => {
                    format!("\"{last}, {first}\",{id}{point},{number}{point},{login},S,{mark}\n")
                }
                Self::Moodle => format!(
                    "Participant {id},{first} {last},{number}{point},\
                     {login}@example.org,{group},{mark},100\n"
                ),
                Self::Brightspace => {
                    format!("#{number},#{login},{last},{first},{group},{mark},#\n")
                }
            }
        };
        format!("{title}{header}\n{}", String::from_iter(people.iter().map(row)))
    }
}

fn check(people: &[Person], source: Source, book: Book, is_saved_again: bool) {
    let submitter = |at: usize| &people[if source.is_by_group() { at / 2 * 2 } else { at }];
    let mut submitters: Vec<&Person> = (0..people.len()).map(submitter).collect();
    submitters.retain(|person| person.hands_in);
    submitters.dedup_by_key(|person| person.serial);
    let mut files: Vec<(String, String)> = vec![("notes.md".into(), String::new())];
    let mut metadata = String::new();
    for person in &submitters {
        files.extend(source.files(person).into_iter().map(|it| (it, person.serial.to_string())));
        let Person { first, last, platform_id: id, student_number: number, .. } = person;
        metadata += &format!("submission_{id}:\n  :submitters:\n  - :name: {first} {last}\n");
        metadata += &format!("    :sid: '{number}'\n");
    }
    if source == Source::Gradescope {
        files.push(("submission_metadata.yml".into(), metadata));
    }
    let top = |path: &str| path.split('/').next().unwrap().to_owned();
    let entries: BTreeSet<String> = files.iter().map(|(path, _)| top(path)).collect();
    // Namesakes cannot both have a folder of that name.
    if submitters.is_empty() || source == Source::ByName && entries.len() <= submitters.len() {
        return;
    }
    let files: Vec<(&str, &[u8])> =
        files.iter().map(|(path, text)| (&**path, text.as_bytes())).collect();

    let packed = folder(&[("class.zip", &zip(&files))]);
    let class = open_class(&packed.path().join("class.zip"), &[], &|_| None).unwrap();
    assert_eq!(BTreeSet::from_iter(class.entries.iter().map(|it| it.name.clone())), entries);
    assert_eq!(class.students.len(), submitters.len());
    let graded = class.entries.iter().filter(|it| matches!(it.fate, Fate::Graded { .. }));
    assert_eq!(graded.count(), submitters.len());

    let filled = fill(&files, &book.text(people, is_saved_again));
    let cells = column(&filled, 5);
    for (at, (person, cell)) in people.iter().zip(&cells[cells.len() - people.len()..]).enumerate()
    {
        let right = submitter(at).hands_in.then(|| submitter(at).serial.to_string());
        if person.is_excused {
            assert_eq!(cell, "EX");
        } else if !cell.is_empty() || source.is_certain_in(book) {
            assert_eq!(*cell, right.unwrap_or_default(), "the row of {person:?}");
        }
    }
    assert_eq!(filled.filled + filled.left.len() + filled.without_work.len(), people.len());
    assert!(filled.filled + filled.left.len() + filled.unmatched.len() >= submitters.len());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_mark_lands_in_a_wrong_row_and_no_entry_goes_unmentioned(
        people in people(),
        source in select(&[
            Source::Canvas, Source::CanvasGroups, Source::CanvasAnonymous, Source::Moodle,
            Source::MoodleGroups, Source::Blackboard, Source::Brightspace, Source::Gradescope,
            Source::ByLogin, Source::ByStudentNumber, Source::ByName,
        ][..]),
        book in select(&[Book::Canvas, Book::Moodle, Book::Brightspace][..]),
        is_saved_again: bool,
    ) {
        check(&people, source, book, is_saved_again);
    }
}
