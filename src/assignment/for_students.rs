//! The copy of an assignment that students may have.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Assignment;
use crate::games::HANDOUT;
use crate::games::ring::Fixture;
use crate::util::folder::MANIFEST;

impl Assignment {
    /// The files, by their paths within the folder, with nothing hidden, no answer and no student's
    /// name. The manifest is written anew, since its comments could tell of any of those.
    pub(crate) fn files_for_students(&self) -> anyhow::Result<Vec<(PathBuf, Vec<u8>)>> {
        let mut table: Table = self.folder.text(MANIFEST)?.parse()?;
        table.remove("answer");
        table.get_mut("launch").and_then(|it| it.as_table_mut()?.remove("student"));
        for list in ["deck", "case"] {
            retain(&mut table, list, |it| it.get("hidden") != Some(&Value::Boolean(true)));
        }
        let decks = self.fixtures().iter().filter(|it| it.hidden);
        let mut secrets = Vec::from_iter(decks.map(|it| PathBuf::from(Fixture::file(&it.name))));
        secrets.extend(self.answers.iter().map(|it| it.folder.clone()));
        let mut untested = BTreeSet::new();
        if let (Some(exercise), Some(Value::Table(keys))) =
            (self.exercise(), table.get_mut("exercise"))
        {
            secrets.extend(exercise.secrets.iter().cloned());
            untested.extend(exercise.hidden_checks().map(|it| it.name()));
            let hidden =
                keys.remove("hidden").and_then(|it| it.as_array().cloned()).unwrap_or_default();
            keys.remove("model");
            retain(keys, "junit", |class| !hidden.contains(class));
            retain(keys, "checks", |check| !check.as_str().is_some_and(|it| untested.contains(it)));
        }
        // Every line is spelt out, so that each check is worth what it will be when it is graded.
        let lines = self.rubric.lines.iter().filter_map(|line| {
            let mut line = line.clone();
            line.points.retain(|check, _| !untested.contains(check.name()));
            let mut entry = Table::try_from(&line).ok()?;
            entry.retain(|key, _| key != "points" || line.manual.is_none());
            (line.manual.is_some() || !line.points.is_empty()).then_some(Value::Table(entry))
        });
        table.insert("rubric".to_owned(), Value::Array(lines.collect()));

        let mut files =
            [self.portable_files()?, self.folder.files_under(Path::new(HANDOUT))?].concat();
        files.retain(|(path, _)| {
            path != Path::new(MANIFEST) && !secrets.iter().any(|it| path.starts_with(it))
        });
        files.push((MANIFEST.into(), table.to_string().into()));
        files.sort();
        Ok(files)
    }
}

/// Keeps those of a list's items that `is_kept`, and the list itself only if any is left.
fn retain(table: &mut Table, list: &str, is_kept: impl FnMut(&Value) -> bool) {
    if let Some(Value::Array(items)) = table.get_mut(list) {
        items.retain(is_kept);
        if items.is_empty() {
            table.remove(list);
        }
    }
}
