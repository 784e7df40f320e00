//! What the names of files and folders tell.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::WINDOWS_1252;

/// All that cardring keeps at the top of an output folder.
pub const RESULT_FILES: &[&str] = &[
    "store",
    "feedback",
    "index.html",
    "results.json",
    "grades.csv",
    FILLED_GRADEBOOK,
    OVERRIDES,
    MANUAL_MARKS,
    MARKERS,
    HANDED_IN,
    MOVED,
];
pub const FILLED_GRADEBOOK: &str = "gradebook.csv";
pub const OVERRIDES: &str = "overrides.toml";
pub const MANUAL_MARKS: &str = "manual.csv";
pub const MARKERS: &str = "markers";
pub const HANDED_IN: &str = "handed-in";
pub const MOVED: &str = "moved.csv";

/// Whether a file or folder of this name was left by a tool, and is nobody's work.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Whether a file of this name is meant for a person to read or watch.
pub fn is_for_reading(name: &str) -> bool {
    const SUFFIXES: &[&str] = &[
        "pdf", "doc", "docx", "odt", "rtf", "md", "html", "pptx", "png", "jpg", "jpeg", "mp4",
        "mov",
    ];
    SUFFIXES.contains(&suffix_of(name).as_str()) || name.eq_ignore_ascii_case("readme.txt")
}

/// Whether a file of this name is a program's source.
pub fn is_source(name: &str) -> bool {
    const SUFFIXES: &[&str] = &[
        "java", "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "py", "rs", "go", "kt", "scala", "cs",
        "swift", "rb", "hs", "ml", "erl", "ex", "ts", "js",
    ];
    SUFFIXES.contains(&suffix_of(name).as_str())
}

/// Whether cardring wrote this when it graded into the folder round it.
pub fn is_result(path: &Path) -> bool {
    RESULT_FILES.contains(&name_of(path).as_str())
        && path.with_file_name("store").join("class.json").is_file()
}

/// A name as text. Windows-1252 has a character for every byte, so names in an encoding that we
/// cannot know stay apart.
pub fn decode(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(name).0, Cow::from)
}

pub fn name_of(path: &Path) -> String {
    decode(path.file_name().unwrap_or_default().as_encoded_bytes()).into_owned()
}

/// The name's last suffix, in lower case.
pub fn suffix_of(name: &str) -> String {
    name.rsplit_once('.').map_or(String::new(), |(_, suffix)| suffix.to_ascii_lowercase())
}

/// `name` without `.zip`, `.tar.gz` and the like, in any case.
pub fn without_archive_suffix(mut name: &str) -> &str {
    const SUFFIXES: &[&str] =
        &["zip", "jar", "tar", "gz", "tgz", "rar", "7z", "xz", "txz", "bz2", "tbz2", "zst"];
    while let Some((stem, suffix)) = name.rsplit_once('.')
        && !stem.is_empty()
        && SUFFIXES.contains(&&*suffix.to_ascii_lowercase())
    {
        name = stem;
    }
    name
}
