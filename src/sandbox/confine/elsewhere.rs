//! Systems other than Linux, where the kernel enforces nothing for us, and the probes say so.

use std::io;
use std::path::PathBuf;

use super::Protections;

pub struct Sandbox;

impl Sandbox {
    pub fn new(_: &[PathBuf], _: &[PathBuf], _: Protections) -> io::Result<Self> {
        Ok(Self)
    }
}

pub fn probe_file_rules() -> (bool, bool) {
    (false, false)
}

pub fn probe_call_filter() -> bool {
    false
}

pub fn forbids_renames() -> bool {
    false
}

#[derive(Debug)]
pub enum Lease {}

pub fn lease(_: &str) -> io::Result<Lease> {
    Err(io::ErrorKind::Unsupported.into())
}
