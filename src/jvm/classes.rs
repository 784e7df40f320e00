//! Compiled classes: which has a main method, what they mention, and what they use.

use std::path::{Path, PathBuf};
use std::{fs, io};

use ristretto_classfile::{ClassFile as Parsed, Constant, Method, MethodAccessFlags};

use super::Build;
use super::instrument::{self, Classes};
use super::runtime::read_classes;
use crate::schedule::Place;
use crate::util::disk::{files_under, has_suffix, name_within};
use crate::util::text;

/// The class file version of Java 25, from which `main` need not be static or take arguments.
const INSTANCE_MAIN: u16 = 69;

/// What we read of one class file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassFile {
    /// Its path within the work.
    pub file: String,
    /// Its full name, with dots.
    pub name: String,
    /// The first JDK that can run it.
    pub release: u32,
    /// Whether it uses the preview features of that release, and so runs on no other.
    pub is_preview: bool,
    /// Whether it declares a method that the launcher would start.
    pub has_main: bool,
    pub literals: Vec<String>,
    /// Every text of its constant pool, which takes in the names that it declares and uses.
    texts: Vec<String>,
}

impl ClassFile {
    /// Every class under `folder` that can be read.
    pub fn all_under(folder: &Path) -> io::Result<Vec<Self>> {
        let mut classes = Vec::new();
        for path in files_under(folder).filter(|path| has_suffix(path, &["class"])) {
            classes.extend(Self::parse(name_within(folder, &path), &fs::read(&path)?));
        }
        Ok(classes)
    }

    pub(super) fn parse(file: String, bytes: &[u8]) -> Option<Self> {
        // The parser refuses a version that it has not heard of, so it is shown Java 21's.
        let (head, rest) = bytes.split_first_chunk::<8>()?;
        let major = u16::from_be_bytes([head[6], head[7]]);
        let is_preview = head[4..6] == [0xff; 2];
        let class = Parsed::from_bytes(&[&head[..4], &[0, 0, 0, 65], rest].concat()).ok()?;
        let pool = &class.constant_pool;
        let text = |index: u16| Some(pool.try_get_utf8(index).ok()?.to_rust_string());
        let is_main = |method: &Method| {
            let is_static = method.access_flags.contains(MethodAccessFlags::STATIC);
            let takes = |descriptor| text(method.descriptor_index).as_deref() == Some(descriptor);
            text(method.name_index).as_deref() == Some("main")
                && (is_static && takes("([Ljava/lang/String;)V")
                    || (major >= INSTANCE_MAIN || is_preview)
                        && (takes("([Ljava/lang/String;)V") || takes("()V")))
        };
        let (mut literals, mut texts) = (Vec::new(), Vec::new());
        for constant in pool {
            match constant {
                // A concatenation is one literal, with \u{1} in the place of each value.
                Constant::String(index) => {
                    literals.extend(text(*index)?.split('\u{1}').map(str::to_owned));
                }
                Constant::Utf8(text) => texts.push(text.to_rust_string()),
                _ => {}
            }
        }
        Some(Self {
            file,
            name: class.class_name().ok()?.to_rust_string().replace('/', "."),
            release: u32::from(major).saturating_sub(44),
            is_preview,
            has_main: class.methods.iter().any(is_main),
            literals,
            texts,
        })
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.texts.iter().any(|it| it == text)
    }

    /// Where a class loader looks for it. The name's dots all part folders, so it cannot climb.
    pub fn proper_path(&self) -> PathBuf {
        self.name.split('.').collect::<PathBuf>().with_added_extension("class")
    }
}

impl Build {
    /// Each use that the student's classes make of any other, as in `java.lang.Thread.sleep`. With
    /// `in_jars`, those of the classes that they reach in the jars that came with the work.
    pub fn uses(&self, in_jars: bool) -> io::Result<Vec<(String, Place)>> {
        let (mut classes, mut packed) = (Classes::new(), Classes::new());
        read_classes(&self.class_path[0], &mut classes)?;
        if in_jars {
            let mut jars = self.class_path[self.class_path.len() - self.own_jars..].iter();
            jars.try_for_each(|jar| read_classes(jar, &mut packed))?;
            let mut users = Vec::from_iter(std::mem::take(&mut classes).into_values());
            while let Some(user) = users.pop() {
                let names =
                    ClassFile::parse(String::new(), &user).into_iter().flat_map(|it| it.texts);
                for (name, bytes) in names.filter_map(|name| packed.remove_entry(&name)) {
                    users.push(bytes.clone());
                    classes.insert(name, bytes);
                }
            }
        }
        instrument::uses(&classes, |it| !self.sources.is_supplied(it)).map_err(io::Error::other)
    }
}

/// The `Main-Class` of each jar manifest under `folder`.
pub fn declared_mains(folder: &Path) -> Vec<String> {
    let manifests = files_under(folder).filter(|path| path.ends_with("META-INF/MANIFEST.MF"));
    let main = |manifest: &str| {
        let unfolded = manifest.replace('\r', "").replace("\n ", "");
        unfolded
            .lines()
            .find_map(|line| Some(line.strip_prefix("Main-Class:")?.trim().replace('/', ".")))
    };
    manifests.filter_map(|path| main(&text::decode(&fs::read(path).ok()?))).collect()
}

pub fn jars_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_under(folder).filter(|path| has_suffix(path, &["jar"]))
}

/// The full names of the classes in `jar`, if it can be read.
pub fn classes_in(jar: &Path) -> Vec<String> {
    let Ok(Ok(jar)) = fs::File::open(jar).map(zip::ZipArchive::new) else {
        return Vec::new();
    };
    let names = jar.file_names().flatten();
    names.filter_map(|name| Some(name.strip_suffix(".class")?.replace('/', "."))).collect()
}
