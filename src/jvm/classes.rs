//! Work that came as compiled classes: finding its main class, and its string literals.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::sources::{has_suffix, name_within};
use crate::disk::files_under;

/// What we read of one class file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassFile {
    /// Its path within the work.
    pub file: String,
    /// Its full name, with dots.
    pub name: String,
    /// The first JDK that can run it.
    pub release: u32,
    pub literals: Vec<String>,
    /// Every text of its constant pool, which takes in the names that it declares and uses.
    texts: Vec<String>,
}

impl ClassFile {
    /// Every class under `folder` that can be read.
    pub fn all_under(folder: &Path) -> io::Result<Vec<Self>> {
        let mut classes = Vec::new();
        for path in files_under(folder).filter(|path| has_suffix(path, "class")) {
            classes.extend(Self::parse(name_within(folder, &path), &fs::read(&path)?));
        }
        Ok(classes)
    }

    /// Reads as far as the class's name (JVM Specification, 4.1 and 4.4).
    fn parse(file: String, bytes: &[u8]) -> Option<Self> {
        const TEXT: u8 = 1;
        const CLASS: u8 = 7;
        const STRING: u8 = 8;
        fn number(bytes: &mut &[u8]) -> Option<usize> {
            Some(u16::from_be_bytes(bytes.split_off(..2)?.try_into().ok()?).into())
        }

        let rest = &mut bytes.strip_prefix(b"\xCA\xFE\xBA\xBE")?;
        let (_minor, major, count) = (number(rest)?, number(rest)?, number(rest)?);
        let mut pool: Vec<(u8, &[u8])> = vec![(0, &[])];
        while pool.len() < count {
            let tag = *rest.split_off_first()?;
            let (size, slots) = match tag {
                TEXT => (number(rest)?, 1),
                CLASS | STRING | 16 | 19 | 20 => (2, 1),
                15 => (3, 1),
                5 | 6 => (8, 2),
                _ => (4, 1),
            };
            pool.extend(std::iter::repeat_n((tag, rest.split_off(..size)?), slots));
        }
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let follow = |mut index: &[u8]| Some(lossy(pool.get(number(&mut index)?)?.1));
        let tagged = |tag| pool.iter().filter(move |entry| entry.0 == tag).map(|entry| entry.1);
        let (_flags, this) = (number(rest)?, number(rest)?);
        // A concatenation is one literal, with \u{1} in the place of each value.
        let pieces =
            |literal: String| literal.split('\u{1}').map(str::to_owned).collect::<Vec<_>>();
        Some(Self {
            file,
            name: follow(pool.get(this)?.1)?.replace('/', "."),
            release: u32::try_from(major).ok()?.saturating_sub(44),
            literals: tagged(STRING).filter_map(follow).flat_map(pieces).collect(),
            texts: tagged(TEXT).map(lossy).collect(),
        })
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.texts.iter().any(|it| it == text)
    }

    pub fn has_main(&self) -> bool {
        self.mentions("main") && self.mentions("([Ljava/lang/String;)V")
    }

    /// Where a class loader looks for it. The name's dots all part folders, so it cannot climb.
    pub fn proper_path(&self) -> PathBuf {
        self.name.split('.').collect::<PathBuf>().with_added_extension("class")
    }
}

/// The `Main-Class` of each jar manifest under `folder`.
pub fn declared_mains(folder: &Path) -> Vec<String> {
    let manifests = files_under(folder).filter(|path| path.ends_with("META-INF/MANIFEST.MF"));
    let main = |manifest: String| {
        let unfolded = manifest.replace('\r', "").replace("\n ", "");
        unfolded
            .lines()
            .find_map(|line| Some(line.strip_prefix("Main-Class:")?.trim().replace('/', ".")))
    };
    manifests.filter_map(|path| main(fs::read_to_string(path).ok()?)).collect()
}
