//! `overrides.toml`: the marks that an instructor has set, each with its reason.
//!
//! It lives in the output folder, and nothing but a person ever changes it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::addressee::{Unapplied, addressee};
use crate::assignment::{Points, Rubric};
use crate::finding::Check;
use crate::grade::Memo;
use crate::submission::{Identity, OVERRIDES};
use crate::util::disk;
use crate::util::text::{self, InputError};
use crate::util::toml_file::TomlFile;

const TEMPLATE: &str = r#"# An override replaces the points of one check, or the whole score.
# Run `cardring report` to apply it. It is kept when you grade again, and the student sees the
# reason.
format = 1

# [[override]]
# student = "ab123"
# check = "final-pile"   # leave this out to set the whole score
# score = 6
# reason = "The piles are right; they were written in a layout that we agreed."
"#;

/// One mark that an instructor has set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    #[serde(skip_serializing)]
    student: String,
    /// `None` for the whole score.
    pub check: Option<Check>,
    pub score: Points,
    pub reason: String,
    /// The score that it replaces, once that is known.
    #[serde(skip_deserializing)]
    pub was: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: Option<Spanned<u32>>,
    #[serde(default, rename = "override")]
    entries: Vec<Spanned<Override>>,
}

#[derive(Default)]
pub struct Overrides {
    source: TomlFile,
    entries: Vec<Spanned<Override>>,
}

impl Overrides {
    /// Reads the file in `out`, if there is one.
    pub fn load(out: &Path, rubric: &Rubric) -> Result<Self, InputError> {
        let path = out.join(OVERRIDES);
        let text = if path.exists() { text::read(&path, 4 << 20)? } else { String::new() };
        let source = TomlFile { name: path.display().to_string(), text };
        let File { format, entries } = source.parse()?;
        format.iter().try_for_each(|it| source.check_format(it))?;
        for entry in &entries {
            let Override { check, reason, .. } = entry.get_ref();
            let cause = match check {
                _ if reason.trim().is_empty() => "this override needs a reason".to_owned(),
                _ if reason.contains("[[override]]") => {
                    "this reason's quotes are not closed before the next override".to_owned()
                }
                Some(check) if !rubric.prices(*check) => {
                    format!("the rubric has no check `{check}`")
                }
                _ => continue,
            };
            return Err(source.error(entry.span(), cause));
        }
        Ok(Self { source, entries })
    }

    /// Leaves a file to fill in, unless there is one.
    pub fn offer(out: &Path) -> Result<(), InputError> {
        disk::offer(&out.join(OVERRIDES), TEMPLATE)
    }

    /// The override of one check, or of the whole score, which `was` so much and may not be above `max`.
    pub fn of(
        &self,
        id: &str,
        check: Option<Check>,
        was: Points,
        max: Points,
    ) -> Result<Option<Override>, InputError> {
        let is_it = |set: &Override| set.student == id && set.check == check;
        match self.entries.iter().find(|entry| is_it(entry.get_ref())) {
            Some(entry) if entry.get_ref().score > max => {
                let cause = format!("this score is above `{id}`'s maximum of {max}");
                Err(self.source.error(entry.span(), cause))
            }
            entry => Ok(entry.map(|it| Override { was, ..it.get_ref().clone() })),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn all_of(&self, id: &str) -> Vec<Override> {
        self.entries.iter().map(Spanned::get_ref).filter(|set| set.student == id).cloned().collect()
    }

    /// Gives each override the id that its student has in the class, and tells of the rest.
    pub fn assign(&mut self, class: (&[Identity], &Memo)) -> Result<Vec<Unapplied>, InputError> {
        let (mut unapplied, mut set) = (Vec::new(), BTreeSet::new());
        for entry in &mut self.entries {
            let (span, Override { student, check, .. }) = (entry.span(), entry.get_mut());
            match addressee(student, "", class) {
                Ok(found) if set.insert((&found.id, *check)) => student.clone_from(&found.id),
                Ok(_) => {
                    let cause = format!("an earlier override sets the same mark of `{student}`");
                    return Err(self.source.error(span, cause));
                }
                Err((why, students)) => {
                    unapplied.push(Unapplied { why: self.source.error(span, why), students });
                }
            }
        }
        Ok(unapplied)
    }
}
