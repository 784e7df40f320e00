//! `[[answer]]`: solutions whose marks are known, by which an assignment is tested.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::Rubric;
use crate::finding::Check;
use crate::util::folder::inside;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

#[derive(Clone, Debug)]
pub struct Answer {
    /// Within the assignment's own. Only `fixtures` needs it to be there.
    pub folder: PathBuf,
    /// The checks on which it must lose points. It must lose none on any other.
    pub loses: BTreeSet<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AnswerEntry {
    folder: Spanned<String>,
    #[serde(default)]
    loses: Vec<Spanned<Check>>,
}

impl Answer {
    /// The name of its snapshot.
    pub fn name(&self) -> String {
        let parts = self.folder.iter().map(|it| it.to_string_lossy());
        let parts = Vec::from_iter(parts.skip_while(|it| it == "answers"));
        format!("answer-{}", parts.join("-"))
    }
}

pub(super) fn answers(
    source: &TomlFile,
    entries: Vec<AnswerEntry>,
    rubric: &Rubric,
) -> Result<Vec<Answer>, InputError> {
    let mut answers: Vec<Answer> = Vec::new();
    for AnswerEntry { folder, loses } in entries {
        if let Some(check) = loses.iter().find(|it| !rubric.prices(*it.get_ref())) {
            let cause = format!("`{}` has no points to lose", check.get_ref());
            return Err(source.error(check.span(), cause));
        }
        let error = |cause| source.error(folder.span(), cause);
        let path = inside(folder.get_ref()).filter(|it| it.file_name().is_some());
        let answer = Answer {
            folder: path.ok_or_else(|| error("this must be inside the assignment's folder"))?,
            loses: loses.into_iter().map(Spanned::into_inner).collect(),
        };
        if answers.iter().any(|it| it.name() == answer.name()) {
            return Err(error("an earlier answer has this name"));
        }
        answers.push(answer);
    }
    Ok(answers)
}
