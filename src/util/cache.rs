//! Keeping what takes long to make, from one command to the next.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// What another build of cardring kept is of no use.
const BUILD: &[u8] = env!("CARDRING_BUILD").as_bytes();

/// Fills `folder` as `make` does, or as it did for an earlier command. A cache that cannot be read
/// or written only costs time.
pub fn fill(name: &str, folder: &Path, make: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    match dirs::cache_dir() {
        Some(cache) => fill_from(&cache.join("cardring").join(name), folder, make),
        None => make(),
    }
}

fn fill_from(file: &Path, folder: &Path, make: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let kept = fs::read(file).unwrap_or_default();
    if kept.strip_prefix(BUILD).is_none_or(|it| tar::Archive::new(it).unpack(folder).is_err()) {
        make()?;
        let _ = keep(folder, file);
    }
    Ok(())
}

/// Another command may be reading the file, so it is replaced whole.
fn keep(folder: &Path, file: &Path) -> io::Result<()> {
    let mut archive = tar::Builder::new(BUILD.to_vec());
    archive.append_dir_all("", folder)?;
    let cache = file.parent().unwrap_or(file);
    fs::create_dir_all(cache)?;
    let mut draft = tempfile::NamedTempFile::new_in(cache)?;
    draft.write_all(&archive.into_inner()?)?;
    draft.as_file().sync_all()?;
    draft.persist(file).map(drop).map_err(|it| it.error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::disk::put;

    /// What a folder holds once it has been filled, where making it would write `text`.
    fn filled(file: &Path, text: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let made = folder.path().join("a/b");
        fill_from(file, folder.path(), || put(&made, text)).unwrap();
        fs::read_to_string(made).unwrap()
    }

    #[test]
    fn only_a_whole_copy_from_this_build_is_used_again() {
        let cache = tempfile::tempdir().unwrap();
        let file = cache.path().join("cardring/kept");
        assert_eq!([filled(&file, "first"), filled(&file, "second")], ["first", "first"]);
        let mut kept = fs::read(&file).unwrap();
        fs::write(&file, &kept[..BUILD.len() + 700]).unwrap();
        assert_eq!(filled(&file, "third"), "third");
        kept[0] = b'?';
        fs::write(&file, kept).unwrap();
        assert_eq!(filled(&file, "fourth"), "fourth");
        assert_eq!(filled(&file.join("cannot be made"), "fifth"), "fifth");
    }
}
