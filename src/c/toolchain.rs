//! Compiling the runtime, and building a project again with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use include_dir::{Dir, include_dir};

use super::{Project, sites};
use crate::sandbox::{Command, End, Limits, Scratch};
use crate::schedule::{Error, Sites, Unsupported, op_names};
use crate::util::disk::copy_tree;
use crate::util::text;

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/c/runtime");

const COMPILERS: &[&str] = &["cc", "gcc", "clang", "c++", "g++", "clang++"];
const OPTIONS: &str = "-std=gnu11 -O1 -shared -fPIC -fexceptions -fno-builtin \
    -fno-omit-frame-pointer -fno-delete-null-pointer-checks -U_FORTIFY_SOURCE -pthread \
    -Wl,-Bsymbolic,-z,initfirst,-z,now";

/// The compiled runtime, and a stand-in for each compiler. One serves a whole class.
#[derive(Debug)]
pub struct Runtime(Scratch);

/// A program that has been built for the scheduler.
#[derive(Debug)]
pub struct Schedulable<'a> {
    pub sites: Arc<Sites>,
    pub(super) project: &'a Project,
    pub(super) runtime: &'a Path,
    pub(super) built: Scratch,
    /// The sites, as the runtime reads them.
    pub(super) table: Vec<u8>,
}

/// The name may have a release, as `gcc-12` does.
fn is_a_compiler(name: &str) -> bool {
    COMPILERS.contains(&name.trim_end_matches(|it: char| it.is_numeric() || it == '-'))
}

/// Whether a line of shell looks as if it builds C or C++.
pub fn is_built_by(line: &str) -> bool {
    line.split_whitespace().any(|it| is_a_compiler(it) || it.ends_with("make"))
}

impl Runtime {
    pub fn compile() -> io::Result<Self> {
        Self::compile_with("cc -w")
    }

    fn compile_with(compiler: &str) -> io::Result<Self> {
        let folder = Scratch::new()?;
        SOURCES.extract(folder.path())?;
        // As one unit it compiles in half the time.
        let codes = (1..).zip(op_names()).map(|(code, name)| format!("#define {name} {code}\n"));
        let files = SOURCES.files().map(|it| format!("#include \"{}\"\n", it.path().display()));
        fs::write(folder.path().join("all.c"), String::from_iter(codes.chain(files)))?;
        let line = format!("{compiler} {OPTIONS} -o libcardring.so all.c -ldl");
        let ran = Command::shell(&line, folder.path()).run()?;
        if ran.end != End::Exited(0) {
            let said = String::from_utf8_lossy(&ran.stderr);
            let said = text::clip(said.trim(), 2000);
            return Err(io::Error::other(format!("`cc` cannot compile the scheduler: {said}")));
        }
        let tools = env::var_os("PATH").unwrap_or_default();
        for tool in env::split_paths(&tools).flat_map(fs::read_dir).flatten().flatten() {
            let name = tool.file_name().to_string_lossy().into_owned();
            if is_a_compiler(&name) {
                fs::write(folder.path().join(name), include_str!("compiler.sh"))?;
            }
        }
        folder.publish()?;
        Ok(Self(folder))
    }

    /// `command` makes a line of shell ready to build in a folder.
    pub fn prepare<'a>(
        &'a self,
        project: &'a Project,
        command: impl Fn(&str, &Path) -> Command,
    ) -> Result<Schedulable<'a>, Error> {
        if let Some(words) = ["no_sanitize", "GCC optimize"].iter().find(|it| project.mentions(it))
        {
            return Err(Unsupported::because(format!("its source says `{words}`")));
        }
        let (runtime, built) = (self.0.path(), Scratch::new()?);
        copy_tree(project.unbuilt.path(), built.path(), |_| true)?;
        built.publish()?;
        let path = format!("{}:{}", runtime.display(), env::var("PATH").unwrap_or_default());
        let ran = command(&project.build, built.path()).read(runtime).env("PATH", path).run()?;
        if ran.end != End::Exited(0) {
            return Err(Unsupported::because("it does not build unoptimised, with the scheduler"));
        }
        built.publish()?;
        let executable = built.path().join(&project.run[0]);
        let dump = command("objdump -dtCw --no-show-raw-insn \"$1\"", built.path());
        let ran =
            dump.arg(&executable).limits(Limits { output: 1 << 28, ..Limits::default() }).run()?;
        if ran.end == End::Exited(127) {
            return Err(io::Error::other("this machine has no `objdump`; install binutils").into());
        }
        let listing = String::from_utf8_lossy(&ran.stdout);
        let (sites, table) = sites::read(project, built.path(), &listing)?;
        Ok(Schedulable { sites: Arc::new(sites), project, runtime, built, table })
    }
}

impl Schedulable<'_> {
    pub(super) fn executable(&self) -> PathBuf {
        self.built.path().join(&self.project.run[0])
    }
}

#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
#[test]
#[ignore = "compiles the runtime with each compiler"]
fn the_runtime_compiles_with_no_warning() {
    for compiler in
        ["cc", "clang"].into_iter().filter(|it| crate::sandbox::find_on_path(it).is_some())
    {
        Runtime::compile_with(&format!("{compiler} -Wall -Wextra -Werror")).unwrap();
    }
}
