//! Systems other than Linux, where the kernel enforces nothing for us, and the probes say so.

use std::io;

use super::{Command, Protections};

pub struct Sandbox;

impl Sandbox {
    pub fn new(_: &Command, _: Protections) -> io::Result<Self> {
        Ok(Self)
    }
}

pub fn probe_file_rules() -> (bool, bool) {
    (false, false)
}

pub fn probe_call_filter() -> bool {
    false
}
