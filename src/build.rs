//! Names this build by its source, so that stored results are not taken for those of another.
//!
//! It also rebuilds the crate when a file joins or leaves an embedded folder, which `include_dir!`
//! alone does not notice.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for part in ["Cargo.toml", "fixtures", "snapshots", "src"] {
        println!("cargo::rerun-if-changed={part}");
        for entry in walkdir::WalkDir::new(part).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                (entry.path(), fs::read(entry.path())?).hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=CARDRING_BUILD={:016x}", hasher.finish());
    Ok(())
}
