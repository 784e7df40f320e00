//! Classes as they are downloaded, and work as it is handed in.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use super::*;
use crate::disk::{files_under, put};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn zip(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn tar_gz(files: Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, *bytes).unwrap();
    }
    gzip(&tar.into_inner().unwrap())
}

fn folder(files: Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        put(&folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// A line for each student: what is known of them, then each file and its text, or the refusal.
fn listing(path: &Path) -> Vec<String> {
    let class = Class::open(path, &[]).unwrap();
    let describe = |student: &Student| {
        let late = (student.late == Some(true)).then(|| "late".to_owned());
        let facts = [Some(student.id.clone()), student.name.clone(), late, student.attempt.clone()];
        let files = class.unpack(student).map_or_else(
            |refusal| refusal.to_string(),
            |work| {
                let file = |path: PathBuf| {
                    let text = fs::read_to_string(&path).unwrap_or_else(|_| "?".to_owned());
                    format!("{}={text}", path.strip_prefix(work.path()).unwrap().display())
                };
                files_under(work.path())
                    .map(file)
                    .chain(work.notes.clone())
                    .collect::<Vec<_>>()
                    .join(" ")
            },
        );
        format!("{}: {files}", facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    };
    class.students().iter().map(describe).collect()
}

/// The listing of a class, which is the same from a folder, a zip and a tar.gz of it.
fn listed(files: Files) -> Vec<String> {
    let plain = listing(folder(files).path());
    let packed = folder(&[("class.zip", &zip(files)), ("class.tgz", &tar_gz(files))]);
    assert_eq!(listing(&packed.path().join("class.zip")), plain);
    assert_eq!(listing(&packed.path().join("class.tgz")), plain);
    plain
}

#[test]
fn work_is_found_however_it_is_wrapped() {
    let inner =
        zip(&[("src\\A.java", b"1"), ("__MACOSX/src/._A.java", b""), ("src/._A.java", b"")]);
    let class = listed(&[
        ("README.md", b""),
        ("__MACOSX/._ann", b""),
        ("ann/wrap/A.java", b"1"),
        ("ann/.git/config", b""),
        ("bob.ZIP", &zip(&[("hand in/inner.zip", &inner)])),
        ("cy.tar.gz", &inner),
        ("di.zip", &tar_gz(&[("./A.java", b"1")])),
        ("ed.jar", &zip(&[("A.class", b"1")])),
        ("flo/cards.jar", &zip(&[("A.java", b"1")])),
        ("flo/lib/tool.jar", &inner),
        ("flo/report.docx", &inner),
        ("zoë ö.pdf", b"1"),
    ]);
    let expected = [
        "ann: wrap/A.java=1",
        "bob: hand in/inner/src/A.java=1",
        "cy: src/A.java=1",
        "di: A.java=1",
        "ed: ed.jar/A.class=1",
        "flo: cards.jar/A.java=1 lib/tool.jar=? report.docx=?",
        "zoë ö: zoë ö.pdf=1",
    ];
    assert_eq!(class, expected);
}

#[test]
fn a_folder_round_the_class_is_not_a_student_but_a_lone_student_is() {
    let packed = folder(&[("x.zip", &zip(&[("all/ann/A.java", b"1"), ("all/bob/A.java", b"2")]))]);
    assert_eq!(listing(&packed.path().join("x.zip")), ["ann: A.java=1", "bob: A.java=2"]);
    assert_eq!(
        listed(&[("ann/src/A.java", b"1"), ("ann/test/T.java", b"2")]),
        ["ann: src/A.java=1 test/T.java=2"]
    );
}

#[test]
fn canvas() {
    let class = listed(&[
        ("byronada_LATE_101_9001_x.tar-1.gz", &tar_gz(&[("A.java", b"new")])),
        ("byronada_101_900_x.tar.gz", &tar_gz(&[("Old.java", b"old")])),
        ("hopper_102_9002_Card_Game-2.java", b"1"),
        ("hopper_102_9003_deck-1.txt", b"2"),
    ]);
    assert_eq!(
        class,
        ["101, byronada, late: A.java=new", "102, hopper: Card_Game.java=1 deck-1.txt=2"]
    );
}

#[test]
fn moodle() {
    let class = listed(&[
        ("Ada Byron_7_assignsubmission_file_/work.zip", &zip(&[("A.java", b"1")])),
        ("Al T_8_assignsubmission_file/A.java", b"2"),
        ("Émile Borel_9_assignsubmission_file_My_Game.java", b"3"),
    ]);
    assert_eq!(
        class,
        ["7, Ada Byron: A.java=1", "8, Al T: A.java=2", "9, Émile Borel: My_Game.java=3"]
    );
}

#[test]
fn blackboard() {
    let class = listed(&[
        ("CA_1_ab1_attempt_2024-11-02-09-00-00.txt", b"Name: Ada Byron (ab1)\r\nAssignment: CA_1"),
        ("CA_1_ab1_attempt_2024-11-02-09-00-00_A.java", b"new"),
        ("CA_1_ab1_attempt_2024-11-01-09-00-00_Old.java", b"old"),
        ("CA_1_x_ab1_attempt_2024-11-01-10-00-00_A.java", b"1"),
    ]);
    assert_eq!(
        class,
        ["ab1, Ada Byron, 2024-11-02-09-00-00: A.java=new", "x_ab1, 2024-11-01-10-00-00: A.java=1"]
    );
}

#[test]
fn gradescope() {
    let metadata = b"---\nsubmission_11:\n  :submitters:\n  - :name: Pat O'Neil\n    :sid: '042'\n    :email: p@example.org\n  \
        - :name: Al T\n    :sid: \n    :email: a@example.org\n  :created_at: 2024-11-02 09:00:00 Z\n  :history:\n  \
        - :submitters:\n    - :name: Somebody Else\n";
    let class = listed(&[
        ("assignment_5_export/submission_metadata.yml", metadata),
        ("assignment_5_export/submission_11/A.java", b"1"),
        ("assignment_5_export/submission_12/A.java", b"2"),
    ]);
    let expected = [
        "042, Pat O'Neil, 2024-11-02 09:00:00 Z: A.java=1",
        "12: A.java=2",
        "a@example.org, Al T, 2024-11-02 09:00:00 Z: A.java=1",
    ];
    assert_eq!(class, expected);
}

#[test]
fn a_bad_archive_is_refused_and_the_class_goes_on() {
    let bomb = gzip(&[0; 1 << 20]).repeat(257);
    let class = zip(&[
        ("ann/A.java", b"1"),
        ("bob.zip", &zip(&[("A.java", b"1"), ("..\\..\\evil", b"")])),
        ("cy/../../evil", b""),
        ("di.gz", &bomb),
        ("ed.zip", &zip(&[("A.java", b"1")])[..40]),
        ("flo.rar", b"Rar!\x1a\x07"),
        ("gus.zip", &zip(&[])),
    ]);
    let class = listing(&folder(&[("class.zip", &class)]).path().join("class.zip"));
    let expected = [
        "ann: A.java=1",
        "bob: the archive's entry `../../evil` points outside its folder",
        "cy: the archive's entry `cy/../../evil` points outside its folder",
        "di: the work unpacks to more than the limit of 256 MiB",
        "ed: ed.zip could not be opened: ",
        "flo: flo.rar could not be opened: it is a RAR archive",
        "gus: no files were handed in",
    ];
    assert_eq!(class.len(), expected.len());
    for (line, start) in class.iter().zip(expected) {
        assert!(line.starts_with(start), "{line}");
    }
}

#[test]
fn a_link_in_the_work_is_not_followed() {
    let class = folder(&[("ann/A.java", b"1"), ("bob/B.java", b"2")]);
    std::os::unix::fs::symlink("../ann/A.java", class.path().join("bob/A.java")).unwrap();
    assert_eq!(listing(class.path())[1], "bob: B.java=2");
}

#[test]
fn a_fingerprint_follows_the_work_and_not_its_place_or_our_results() {
    let print = |files: Files| {
        let work = folder(files);
        let class = Class::single(work.path(), &[&work.path().join("marks")]).unwrap();
        class.fingerprint(&class.students()[0]).unwrap()
    };
    assert_eq!(print(&[("A.java", b"1")]), print(&[("A.java", b"1"), ("marks/results.json", b"")]));
    assert_ne!(print(&[("A.java", b"1")]), print(&[("A.java", b"2")]));
    assert_ne!(print(&[("A.java", b"1")]), print(&[("B.java", b"1")]));
}

#[test]
fn one_students_work_is_not_taken_for_a_class() {
    for name in ["src/A.java", "CardGame.java", "player1_output.txt"] {
        let error = Class::open(folder(&[(name, b"")]).path(), &[]).unwrap_err();
        assert!(error.cause.ends_with("add `--single`"), "{error}");
    }
}
