//! Finding the JDK, and starting a JVM from it.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use crate::sandbox::{Command, Limits, find_on_path};

/// The first release that runs a source file directly, as our compile server needs.
const OLDEST: u32 = 11;

/// Why there is no JDK to use. It is the grader's problem, never a student's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoJdk {
    #[error(
        "grading Java needs a JDK, and there is no `javac` on the PATH or under JAVA_HOME; \
         install JDK {OLDEST} or later"
    )]
    Missing,
    #[error(
        "grading Java needs JDK {OLDEST} or later, and the one found is {0}; \
         point JAVA_HOME at a newer one"
    )]
    TooOld(u32),
}

/// An installed JDK.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    home: PathBuf,
    version: u32,
}

impl Jdk {
    /// The JDK in `JAVA_HOME`, or else the one on the `PATH`.
    pub fn find() -> Result<Self, NoJdk> {
        let named = env::var_os("JAVA_HOME").and_then(|home| Self::at(Path::new(&home)));
        named.or_else(Self::on_path).ok_or(NoJdk::Missing)?.new_enough()
    }

    /// The newest JDK that is installed beside this one or in a usual place, if that is newer.
    pub fn newer(&self) -> Option<Self> {
        let at_home =
            [".sdkman/candidates/java", ".jdks"].map(|it| Some(env::home_dir()?.join(it)));
        let system = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"].map(PathBuf::from);
        let beside = self.home.parent().map(Path::to_owned);
        self.newer_in(beside.into_iter().chain(system).chain(at_home.into_iter().flatten()))
    }

    fn newer_in(&self, folders: impl Iterator<Item = PathBuf>) -> Option<Self> {
        let entries = folders.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let homes = entries.flat_map(|entry| [entry.path(), entry.path().join("Contents/Home")]);
        let jdks =
            homes.filter(|home| home.join("release").is_file()).filter_map(|it| Self::at(&it));
        jdks.filter(|jdk| jdk.version > self.version).max_by_key(|it| (it.version, it.home.clone()))
    }

    fn new_enough(self) -> Result<Self, NoJdk> {
        if self.version < OLDEST { Err(NoJdk::TooOld(self.version)) } else { Ok(self) }
    }

    fn at(home: &Path) -> Option<Self> {
        let home = home.canonicalize().ok().filter(|home| home.join("bin/javac").is_file())?;
        let release = fs::read_to_string(home.join("release")).ok();
        let version = release.and_then(|release| feature_release(value(&release, "JAVA_VERSION")?));
        let version = version
            .or_else(|| feature_release(&property(&home.join("bin/java"), "java.version")?))?;
        Some(Self { home, version })
    }

    fn on_path() -> Option<Self> {
        let javac = find_on_path("javac")?;
        // macOS and version managers put a stand-in on the PATH, which has to be asked.
        Self::at(javac.canonicalize().ok()?.parent()?.parent()?)
            .filter(|jdk| jdk.home.join("release").exists())
            .or_else(|| {
                let home = PathBuf::from(property(&javac.with_file_name("java"), "java.home")?);
                Self::at(&home).or_else(|| Self::at(home.parent()?))
            })
    }

    /// The feature release, such as 17.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// A confined JVM that works in `folder`, awaiting its class path and main class.
    ///
    /// It is set up alike on every machine, and for a short life. Half of its memory is heap, so
    /// that a program which fills it gets an `OutOfMemoryError`, with a line, and is not just
    /// killed.
    pub fn java(&self, folder: &Path, limits: Limits) -> Command {
        Command::new(self.home.join("bin/java"), folder)
            .read(&self.home)
            .limits(limits)
            .args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:CICompilerCount=1"])
            .arg("-XX:-UsePerfData")
            .args(["-Dfile.encoding=UTF-8", "-Duser.language=en", "-Djava.awt.headless=true"])
            // A pool that is sized by the cores must have as many threads on every machine.
            .arg("-XX:ActiveProcessorCount=16")
            .arg(format!("-Xmx{}k", limits.memory / 2048))
            .arg(format!("-Djava.io.tmpdir={}", folder.display()))
            .arg(format!("-Duser.home={}", folder.display()))
    }
}

/// `paths` as a class path.
pub fn joined(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(":")
}

fn property(java: &Path, name: &str) -> Option<String> {
    let mut ask = std::process::Command::new(java);
    let said =
        ask.args(["-XshowSettings:properties", "-version"]).stdin(Stdio::null()).output().ok()?;
    value(&String::from_utf8_lossy(&said.stderr), name).map(str::to_owned)
}

/// The value in a line `name = value`, without quotes.
fn value<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().trim_matches('"'))
}

/// 17 for `17.0.2`, and 8 for `1.8.0_402`.
fn feature_release(version: &str) -> Option<u32> {
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
impl Jdk {
    /// Without a JDK a test says that it skips, and in CI it fails.
    pub fn for_a_test() -> Option<Self> {
        let jdk = Self::find().ok();
        if jdk.is_none() {
            assert!(env::var_os("CI").is_none(), "CI needs a JDK");
            // Written past the harness, which would swallow a passing test's `eprintln!`.
            std::io::Write::write_all(&mut std::io::stderr(), b"skipped a test: it needs a JDK\n")
                .unwrap();
        }
        jdk
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed(version: &str) -> Result<u32, NoJdk> {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("release"), format!("JAVA_VERSION=\"{version}\"\n")).unwrap();
        assert_eq!(Jdk::at(home.path()), None, "a runtime alone is no JDK");
        fs::create_dir(home.path().join("bin")).unwrap();
        fs::write(home.path().join("bin/javac"), "").unwrap();
        Jdk::at(home.path()).unwrap().new_enough().map(|jdk| jdk.version())
    }

    #[test]
    fn the_newest_of_the_other_jdks_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let install = |home: &str, version: u32| {
            let home = folder.path().join(home);
            crate::util::disk::put(&home.join("bin/javac"), "").unwrap();
            fs::write(home.join("release"), format!("JAVA_VERSION=\"{version}\"")).unwrap();
            Jdk::at(&home).unwrap()
        };
        let jdks = [install("a", 17), install("b/Contents/Home", 25), install("c", 21)];
        let newer = |jdk: &Jdk| jdk.newer_in([folder.path().to_owned()].into_iter());
        assert_eq!(newer(&jdks[0]).as_ref(), Some(&jdks[1]));
        assert_eq!(newer(&jdks[1]), None);
    }

    #[test]
    fn the_version_is_read_in_each_style_and_an_old_one_is_refused() {
        assert_eq!(installed("17.0.15"), Ok(17));
        assert_eq!(installed("26-ea"), Ok(26));
        assert_eq!(installed("1.8.0_402"), Err(NoJdk::TooOld(8)));
    }
}
