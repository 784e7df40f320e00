//! Zips for platforms to take.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

/// A zip of these files, each with its name and its mode. Its bytes depend on nothing else.
pub fn zip(files: &[(String, u32, impl AsRef<[u8]>)]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, mode, bytes) in files {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name, options.unix_permissions(*mode))?;
        zip.write_all(bytes.as_ref())?;
    }
    Ok(zip.finish()?.into_inner())
}
