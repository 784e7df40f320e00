//! cardring as users get it: installed, with no checkout anywhere near.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Desk, Ran, has_jdk};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// Cargo, with a build folder that both installs share and later runs can reuse.
fn cargo(desk: &Desk, arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(desk.path(""));
    cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("install"));
    cargo
}

fn try_out(desk: &Desk, root: &str) {
    let elsewhere = Desk::new();
    let run = |arguments: &str| {
        let mut command = Command::new(desk.path(root).join("bin/cardring"));
        command.args(arguments.split(' ')).current_dir(elsewhere.path(""));
        Ran::of(command.env_remove("CARGO_MANIFEST_DIR")).exits(0)
    };
    run("demo").says("10 students");
    for assignment in ["classic", "n-player", "wing"] {
        run(&format!("fixtures -a {assignment}"));
    }
    if has_jdk() {
        elsewhere.copy(format!("{CHECKOUT}/tests/gallery/base"), "work");
        elsewhere.copy(format!("{CHECKOUT}/tests/gallery/editions/classic"), "work");
        run("grade --single work --out marks --schedules 2").says("100 / 100");
    }
}

/// Each install is built from a copy of the source, and every such copy is deleted before the
/// binary runs, so no path that it may have been built with leads anywhere.
#[test]
#[ignore = "builds and installs the crate twice"]
fn it_works_installed_from_its_package_and_from_git() {
    let desk = Desk::new();
    Ran::of(cargo(&desk, "package --locked --allow-dirty --no-verify").current_dir(CHECKOUT))
        .exits(0);
    let name = concat!("cardring-", env!("CARGO_PKG_VERSION"));
    let package =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("install/package/{name}.crate"));
    tar::Archive::new(flate2::read::GzDecoder::new(fs::File::open(package).unwrap()))
        .unpack(desk.path(""))
        .unwrap();
    Ran::of(&mut cargo(&desk, &format!("install --locked --path {name} --root packaged"))).exits(0);
    fs::remove_dir_all(desk.path(name)).unwrap();
    try_out(&desk, "packaged");

    Ran::of(
        Command::new("git")
            .args(["clone", "--quiet", CHECKOUT])
            .arg(desk.path("origin-of-cardring")),
    )
    .exits(0);
    let url = format!("file://{}", desk.path("origin-of-cardring").display());
    Ran::of(cargo(&desk, "install --locked --root cloned --git").arg(url)).exits(0);
    fs::remove_dir_all(desk.path("origin-of-cardring")).unwrap();
    let home = std::env::var_os("CARGO_HOME")
        .map_or_else(|| std::env::home_dir().unwrap().join(".cargo"), Into::into);
    for copy in
        ["git/checkouts", "git/db"].iter().flat_map(|folder| home.join(folder).read_dir().unwrap())
    {
        let copy = copy.unwrap();
        if copy.file_name().to_string_lossy().starts_with("origin-of-cardring-") {
            fs::remove_dir_all(copy.path()).unwrap();
        }
    }
    try_out(&desk, "cloned");
}
