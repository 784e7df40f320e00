//! Rebuilds the crate when a file joins or leaves an embedded folder, which `include_dir!` alone
//! does not notice.

fn main() {
    for folder in ["fixtures", "snapshots", "src/jvm/runtime"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
