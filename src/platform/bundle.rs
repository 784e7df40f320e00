//! Zips for platforms to take.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

/// A zip in memory. Its bytes depend only on what is added.
pub struct Zip(ZipWriter<Cursor<Vec<u8>>>);

impl Zip {
    pub fn new() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    pub fn add(&mut self, name: &str, mode: u32, bytes: &[u8]) -> ZipResult<()> {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        self.0.start_file(name, options.unix_permissions(mode))?;
        Ok(self.0.write_all(bytes)?)
    }

    pub fn finish(self) -> ZipResult<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }
}
