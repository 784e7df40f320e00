//! One student's work, as it is handed in.

use std::io::{Cursor, Write};

use zip::CompressionMethod;

use super::samples::*;
use super::{Class, Refusal};

const TWO: Files = &[("A.java", b"1"), ("B.java", b"2")];

fn single(files: Files) -> String {
    let work = folder(files);
    let class = Class::single(work.path(), &[]).unwrap();
    contents(&class, &class.students[0])
}

/// Changes a 16-bit field of the `nth` member, at these offsets in its two headers.
fn patched(mut zip: Vec<u8>, nth: usize, offsets: [usize; 2], value: u16) -> Vec<u8> {
    for (signature, offset) in [b"PK\x03\x04", b"PK\x01\x02"].into_iter().zip(offsets) {
        let at = memchr::memmem::find_iter(&zip, signature).nth(nth).unwrap() + offset;
        zip[at..at + 2].copy_from_slice(&value.to_le_bytes());
    }
    zip
}

const FLAGS: [usize; 2] = [6, 8];
const METHOD: [usize; 2] = [8, 10];

#[test]
fn every_common_kind_of_compression_is_read() {
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(&tar(TWO)).unwrap();
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    xz.write_all(&tar(TWO)).unwrap();
    let mut seven = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in TWO {
        seven.push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(*bytes)).unwrap();
    }
    for (kind, archive) in [
        // Deflate64 writes a byte as Deflate does.
        ("Deflate64", patched(zip(TWO), 0, METHOD, 9)),
        ("bzip2 in a zip", zip_by(CompressionMethod::Bzip2, TWO)),
        ("xz in a zip", zip_by(CompressionMethod::Xz, TWO)),
        ("tar.bz2", bzip2.finish().unwrap()),
        ("tar.xz", xz.finish().unwrap()),
        ("7z", seven.finish().unwrap().into_inner()),
    ] {
        assert_eq!(single(&[("work.zip", &archive)]), "A.java=1 B.java=2", "{kind}");
    }
}

#[test]
fn a_member_that_cannot_be_read_is_named_and_those_after_it_are_read() {
    let unknown = single(&[("w.zip", &patched(zip(TWO), 0, METHOD, 77))]);
    assert!(
        unknown.starts_with("A.java= B.java=2 A.java could not be unpacked from w.zip: "),
        "{unknown}"
    );
    let wrong_checksum = single(&[("w.zip", &patched(zip(TWO), 0, [14, 16], 0))]);
    assert!(wrong_checksum.starts_with("A.java= B.java=2 A.java could not"), "{wrong_checksum}");
    let cut_short = single(&[("w.tar", &tar(TWO)[..1100])]);
    assert!(cut_short.starts_with("A.java=1 w.tar could not be opened: "), "{cut_short}");
}

#[test]
fn a_password_is_named_as_the_cause() {
    let work = folder(&[("w.zip", &patched(patched(zip(TWO), 0, FLAGS, 1), 1, FLAGS, 1))]);
    let class = Class::single(work.path(), &[]).unwrap();
    let Err(Refusal::OutOfReach(why)) = class.unpack(&class.students[0]) else { panic!() };
    assert_eq!(
        why,
        "A.java and B.java could not be unpacked from w.zip: it is locked with a password"
    );
}

#[test]
fn numbered_archives_are_joined_unless_they_clash() {
    let [a, b] = [zip(&TWO[..1]), zip(&TWO[1..])];
    assert_eq!(single(&[("p1.zip", &a), ("p2.zip", &b)]), "p1/A.java=1 p1/B.java=2");
    assert_eq!(single(&[("p1.zip", &a), ("p2.zip", &a)]), "p1/A.java=1 p2/A.java=1");
    assert_eq!(single(&[("src.zip", &a), ("tie.zip", &b)]), "src/A.java=1 tie/B.java=2");
}

#[test]
fn the_results_of_a_students_own_check_are_not_work() {
    let files: Files =
        &[("A.java", b"new"), ("store/class.json", b""), ("store/kept/A.java", b"old")];
    assert_eq!(single(files), "A.java=new");
    assert_eq!(single(&[("w.zip", &zip(files))]), "A.java=new");
    assert_eq!(single(&[("store/Pile.java", b"1")]), "store/Pile.java=1");
}

#[test]
fn a_fingerprint_follows_the_work_and_not_its_place_or_our_results() {
    let print = |files: Files| {
        let work = folder(files);
        let class = Class::single(work.path(), &[&work.path().join("marks")]).unwrap();
        class.fingerprint(&class.students[0]).unwrap()
    };
    assert_eq!(print(&[("A.java", b"1")]), print(&[("A.java", b"1"), ("marks/results.json", b"")]));
    assert_ne!(print(&[("A.java", b"1")]), print(&[("A.java", b"2")]));
    assert_ne!(print(&[("A.java", b"1")]), print(&[("B.java", b"1")]));
}
