//! Folders and archives for tests.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

use super::{Class, Student};
use crate::util::disk::{files_under, put};

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn zip(files: Files) -> Vec<u8> {
    zip_by(zip::CompressionMethod::Deflated, files)
}

pub fn zip_by(method: zip::CompressionMethod, files: Files) -> Vec<u8> {
    let options = zip::write::SimpleFileOptions::default().compression_method(method);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

pub fn tar_gz(files: Files) -> Vec<u8> {
    gzip(&tar(files))
}

pub fn tar(files: Files) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, *bytes).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn folder(files: Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        put(&folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// Each file of a student's work with its text, and then what was unread; or else the refusal.
pub fn contents(class: &Class, student: &Student) -> String {
    let work = match class.unpack(student) {
        Ok(work) => work,
        Err(refusal) => return refusal.to_string(),
    };
    let file = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap_or_else(|_| "?".to_owned());
        format!("{}={text}", path.strip_prefix(work.path()).unwrap().display())
    };
    files_under(work.path()).map(file).chain(work.unread.clone()).collect::<Vec<_>>().join(" ")
}
