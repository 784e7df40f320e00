//! The compile errors that may be this machine's and not the student's.

use super::Sources;
use super::compiler::Diagnostic;

/// The newest Java that we know of. A JDK as new as this has the last word on any work.
const NEWEST: u32 = 25;

/// The release that added some syntax, and what a line that uses it holds. An older javac sees only
/// a syntax error.
const SYNTAX: &[(u32, &[&str])] = &[
    (15, &[r#"""""#]),
    (16, &["record ", "("]),
    (17, &["sealed "]),
    (21, &[" instanceof "]),
    (21, &["case ", "->"]),
    (25, &["import module "]),
];

/// javac's own keys for syntax that it knows to be newer, or that a later release allows.
const NEWER_SYNTAX: &[&str] = &[
    "feature.not.supported.in.source",
    "underscore.as.identifier",
    "call.must.be.first.stmt.in.ctor",
];

/// The types that recent releases have added to the packages which students import whole.
const NEWER_TYPES: &[&str] =
    &["IO", "ScopedValue", "SequencedCollection", "SequencedMap", "SequencedSet", "Gatherers"];

/// The methods that recent releases have added to the classes which students extend.
const INHERITED: &[&str] = &[
    "addFirst",
    "addLast",
    "getFirst",
    "getLast",
    "removeFirst",
    "removeLast",
    "reversed",
    "threadId",
];

/// One of javac's errors, and the source line that it is on.
pub struct Rejection<'a> {
    pub error: &'a Diagnostic,
    pub line: &'a str,
}

/// Whether a JDK newer than `version` might accept the sources that gave these errors.
///
/// Newer syntax throws javac off for the rest of a file, so one sign of it is enough. A name that a
/// JDK class lacks may as well be a slip, so it counts only if nothing else is wrong.
pub fn may_be_newer_java(rejections: &[Rejection<'_>], sources: &Sources, version: u32) -> bool {
    let is_implicit_class = sources.0.iter().any(|it| it.outline.mains.contains(&String::new()));
    rejections.iter().any(|it| it.error.message.contains("class file has wrong version"))
        || version < NEWEST
            && (is_implicit_class
                || rejections.iter().any(|it| it.is_newer_syntax(version))
                || rejections.iter().all(|it| it.is_lacking_in_the_jdk(sources)))
}

/// The first library that the sources import and that came with neither them nor the JDK.
pub fn missing_library(rejections: &[Rejection<'_>], sources: &Sources) -> Option<String> {
    let root = |package: &str| package.split('.').take(2).collect::<Vec<_>>().join(".");
    let is_own = |package: &str| {
        let mut own = sources.0.iter().map(|source| &source.outline.package);
        own.any(|own| root(own) == root(package) || package.starts_with(&format!("{own}.")))
    };
    let imports = rejections.iter().filter(|it| it.line.trim_start().starts_with("import "));
    let missing = imports.filter_map(|it| {
        it.error.message.strip_prefix("package ")?.strip_suffix(" does not exist")
    });
    // A package of one word is the student's own.
    let mut libraries = missing.filter(|it| it.contains('.') && !it.starts_with("java."));
    libraries.find(|package| !is_own(package)).map(str::to_owned)
}

impl Rejection<'_> {
    /// String templates were withdrawn, so a later javac sees in one only a syntax error.
    pub fn is_of_a_preview(&self) -> bool {
        self.error.code.contains("preview") || self.line.contains("STR.\"")
    }

    fn is_newer_syntax(&self, version: u32) -> bool {
        let is = |code: &&str| self.error.code.contains(code);
        let shows = |&(release, signs): &(u32, &[&str])| {
            release > version && signs.iter().all(|sign| self.line.contains(sign))
        };
        NEWER_SYNTAX.iter().any(is)
            || ["err.expected", "err.illegal.start", "err.unclosed"].iter().any(is)
                && SYNTAX.iter().any(shows)
    }

    /// Whether it asks a type of the JDK's for something that it does not have.
    fn is_lacking_in_the_jdk(&self, sources: &Sources) -> bool {
        let Diagnostic { code, message, .. } = self.error;
        // As in "symbol: method getFirst()" and "location: variable hand of type java.util.List".
        let field = |name: &str| {
            let value = message.lines().find_map(|line| line.strip_prefix(name))?;
            value.split(['<', '(']).next()?.split(' ').next_back()
        };
        match (field("symbol:"), field("location:")) {
            (Some(symbol), _) if NEWER_TYPES.contains(&symbol) => true,
            (Some(_), Some(location)) if location.starts_with("java.") => true,
            // A thread's or a list's methods are also those of a class that extends it.
            (Some(symbol), location) if message.contains("method ") => {
                INHERITED.contains(&symbol)
                    && location.is_none_or(|class| sources.extends_a_library_type(class))
            }
            (Some(_), _) => false,
            (None, _) if code.contains("cant.apply.symbol") => {
                message.contains(" in class java.")
                    || message.contains(" in interface java.")
                    || message.lines().any(|line| line.starts_with("method java."))
            }
            (None, _) => message.contains("ExecutorService cannot be converted to java.lang.Auto"),
        }
    }
}
