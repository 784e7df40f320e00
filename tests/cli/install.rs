//! cardring as users get it: installed, with no checkout anywhere near.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

use crate::support::{Desk, Ran, has_jdk};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// What the installs share, and later runs reuse: a build folder, and a `CARGO_HOME`.
fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("install").join(name)
}

/// Gives our `CARGO_HOME` the settings of the real one, its index, and the crates that we depend
/// on, so that nothing is downloaded again. The real one is only read.
fn stock_cargo_home() {
    let real = env::var_os("CARGO_HOME")
        .map_or_else(|| env::home_dir().unwrap().join(".cargo"), Into::into);
    let lock: toml::Table = include_str!("../../Cargo.lock").parse().unwrap();
    let file_name = |package: &toml::Value| {
        let [name, version] = ["name", "version"].map(|key| package[key].as_str().unwrap());
        format!("{name}-{version}.crate")
    };
    let crates: Vec<String> = lock["package"].as_array().unwrap().iter().map(file_name).collect();
    let places = ["config", "config.toml", "registry/index", "registry/cache"];
    let entries = places.iter().flat_map(|place| WalkDir::new(real.join(place))).flatten();
    for entry in entries.filter(|entry| entry.path().is_file()) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.ends_with(".crate") || crates.contains(&name) {
            let copy = shared("home").join(entry.path().strip_prefix(&real).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            // Not `fs::copy`: a git index's files are read-only, and could not be copied over.
            fs::write(copy, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

fn cargo(desk: &Desk, arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(desk.path(""));
    cargo.env("CARGO_TARGET_DIR", shared("target")).env("CARGO_HOME", shared("home"));
    cargo
}

fn git(folder: impl AsRef<Path>, arguments: &str) -> Ran {
    Ran::of(Command::new("git").args(arguments.split(' ')).current_dir(folder)).exits(0)
}

fn try_out(desk: &Desk, root: &str) {
    let elsewhere = Desk::new();
    let run = |arguments: &str| {
        let mut command = Command::new(desk.path(root).join("bin/cardring"));
        command.args(arguments.split(' ')).current_dir(elsewhere.path(""));
        Ran::of(command.env_remove("CARGO_MANIFEST_DIR")).exits(0)
    };
    run("demo").says("hoards-a-card");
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
    stock_cargo_home();
    Ran::of(cargo(&desk, "package --locked --allow-dirty --no-verify").current_dir(CHECKOUT))
        .exits(0);
    let name = concat!("cardring-", env!("CARGO_PKG_VERSION"));
    let package = shared(&format!("target/package/{name}.crate"));
    tar::Archive::new(flate2::read::GzDecoder::new(fs::File::open(package).unwrap()))
        .unpack(desk.path(""))
        .unwrap();
    Ran::of(&mut cargo(&desk, &format!("install --locked --path {name} --root packaged"))).exits(0);
    fs::remove_dir_all(desk.path(name)).unwrap();
    try_out(&desk, "packaged");

    // The repository is made from the working tree, so that uncommitted changes are tested too.
    let files = git(CHECKOUT, "ls-files -z --cached --others --exclude-standard").stdout;
    for file in files.split_terminator('\0') {
        if let Ok(bytes) = fs::read(Path::new(CHECKOUT).join(file)) {
            desk.write(format!("origin/{file}"), bytes);
        }
    }
    let commit = "-c user.name=test -c user.email=test@example.org commit --no-gpg-sign -m test";
    for arguments in ["init", "add .", commit] {
        git(desk.path("origin"), arguments);
    }
    let url = format!("file://{}", desk.path("origin").display());
    Ran::of(cargo(&desk, "install --locked --root cloned --git").arg(url)).exits(0);
    fs::remove_dir_all(desk.path("origin")).unwrap();
    fs::remove_dir_all(shared("home/git")).unwrap();
    try_out(&desk, "cloned");
}
