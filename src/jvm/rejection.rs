//! Whose fault javac's errors are.

use std::io;

use super::compiler::Diagnostic;
use super::outline::{Class, says};
use super::{Build, harness};
use crate::submission::Refusal;

/// The newest Java that we know of. A JDK as new as this has the last word on any work.
const NEWEST: u32 = 25;

/// The parts of the language that still grow. In a newer form of one, javac sees only a syntax error.
const GROWING: &[&str] =
    &[r#"""""#, "record ", "sealed ", " instanceof ", "case ", "import module "];

impl Build {
    pub(super) fn refusal(&self, errors: &[Diagnostic]) -> Refusal {
        let (version, said) = (self.jdk.version(), self.explain(errors));
        let any = |is: &dyn Fn(&Diagnostic, &str) -> bool| {
            errors.iter().any(|it| is(it, self.line_of(it).unwrap_or_default()))
        };
        // Newer syntax throws javac off for the rest of a file, so one sign of it is enough. A name
        // that the JDK lacks may as well be a slip, so it counts only if nothing else is wrong.
        let may_be_newer =
            self.sources.0.iter().any(|it| it.outline.mains.contains(&String::new()))
                || any(&is_newer_syntax)
                || errors.iter().all(|it| self.may_be_lacking_in_the_jdk(it));
        if errors.iter().all(|it| self.source_of(it).is_some_and(harness::is_ours)) {
            let why = "cardring cannot use this release of JUnit; it needs 4.11, or 5.6 or later";
            io::Error::other(format!("{why}\n{said}")).into()
        } else if self.sources.mention("lombok") {
            // Lombok writes code while javac runs, and we let no code of a student's run there.
            let why =
                "this work needs Lombok, which cardring does not run; build and mark it by hand";
            Refusal::OutOfReach(why.to_owned())
        } else if let Some(library) = errors.iter().find_map(|it| self.missing_library(it)) {
            Refusal::OutOfReach(format!(
                "this work needs the library `{library}`, which did not come with it; put its jar \
                 in the assignment's `supplied` folder, or build and mark the work by hand"
            ))
        } else if any(&|error, line| error.code.contains("preview") || line.contains("STR.\"")) {
            // String templates were withdrawn, so a later javac sees in one only a syntax error.
            needs_preview(version, &said)
        } else if version < NEWEST && may_be_newer
            || any(&|error, _| error.message.contains("class file has wrong version"))
        {
            needs_newer_jdk(version, &said)
        } else {
            Refusal::Rejected(said)
        }
    }

    /// The package that an import names, if that came with neither the work nor the JDK.
    fn missing_library<'a>(&self, error: &'a Diagnostic) -> Option<&'a str> {
        let package = error.message.strip_prefix("package ")?.strip_suffix(" does not exist")?;
        let is_own = self.sources.0.iter().map(|it| &it.outline.package).any(|own| {
            own.split('.').take(2).eq(package.split('.').take(2))
                || package.starts_with(&format!("{own}."))
        });
        // A package of one word is the student's own.
        let is_a_library = package.contains('.') && !package.starts_with("java.") && !is_own;
        (is_a_library && self.is_on_an_import(error)).then_some(package)
    }

    /// Whether javac misses a class, or misses something in a class that is not wholly the work's.
    fn may_be_lacking_in_the_jdk(&self, Diagnostic { code, message, .. }: &Diagnostic) -> bool {
        // As in "symbol: method getFirst()" and "location: variable hand of type java.util.List".
        let field = |name: &str| {
            let value = message.lines().find_map(|line| line.strip_prefix(name))?;
            value.split(['<', '(']).next()?.split(' ').next_back()
        };
        let classes = || self.sources.0.iter().flat_map(|it| &it.outline.classes);
        let extends_the_jdk = |class: &Class| {
            let mut parents = class.heading.iter().skip_while(|it| *it != "extends").skip(1);
            parents.next().is_some_and(|parent| classes().all(|it| it.heading[0] != *parent))
        };
        match (field("symbol:"), field("location:")) {
            (Some(_), Some(location)) if location.starts_with("java.") => true,
            (Some(_), location) if message.contains("method ") => location.is_none_or(|name| {
                let name = super::sources::simple(name);
                classes().any(|it| says(&it.heading[..1], &[name]) && extends_the_jdk(it))
            }),
            (Some(symbol), _) => symbol.starts_with(char::is_uppercase),
            (None, _) if code.contains("cant.apply.symbol") => {
                [" in class java.", " in interface java.", "\nmethod java."]
                    .iter()
                    .any(|it| message.contains(it))
            }
            (None, _) => message.contains("cannot be converted to java.lang.AutoCloseable"),
        }
    }
}

fn is_newer_syntax(error: &Diagnostic, line: &str) -> bool {
    let is = |codes: [&str; 3]| codes.iter().any(|it| error.code.contains(it));
    is(["not.supported.in.source", "underscore.as.identifier", "call.must.be.first.stmt"])
        || is(["err.expected", "err.illegal.start", "err.unclosed"])
            && GROWING.iter().any(|it| line.contains(it))
}

pub fn needs_newer_jdk(version: u32, why: &str) -> Refusal {
    Refusal::OutOfReach(format!(
        "this work may need a newer JDK than {version}; install one, and grade again\n{why}"
    ))
}

/// A preview feature changes from one release to the next, so the work may be right on another.
pub fn needs_preview(version: u32, why: &str) -> Refusal {
    Refusal::OutOfReach(format!(
        "this work uses a preview feature of Java, and JDK {version} does not accept it; set \
         JAVA_HOME to the release that it was written for, and grade again\n{why}"
    ))
}
