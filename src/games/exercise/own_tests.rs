//! The keys of `[exercise]` that need no driver: JUnit's tests, and a class to try calls on.

use std::path::PathBuf;

use toml::Spanned;

use super::config::ExerciseTable;
use crate::finding::Check;
use crate::harness::{Calls, OwnTests, Scenario, Subject, Test};
use crate::jvm::{self, Source, Sources};
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// `supplied` is the instructor's Java, and `taken` has the names that are not free for tests.
pub fn read(
    source: &TomlFile,
    table: &ExerciseTable,
    supplied: &[Source],
    taken: &[Check],
) -> Result<OwnTests, InputError> {
    let find = |name| find(source, supplied, name);
    let (all, mut methods) = (jvm::tests_in(supplied), Vec::new());
    for name in table.junit.iter().chain(&table.hidden) {
        let class = find(name)?;
        if !all.iter().any(|it| it.outer() == class) {
            return Err(source.error(
                name.span(),
                format!("`{class}` has no JUnit test of its own that is enabled"),
            ));
        }
        let new = all.iter().filter(|it| it.outer() == class && !methods.contains(*it));
        methods.extend(new.cloned().collect::<Vec<_>>());
    }
    let hidden = table.hidden.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let mut junit = Test::named(&methods, taken);
    for test in &mut junit {
        test.is_hidden = hidden.iter().any(|class| class == test.method.outer());
    }

    let Some(class) = &table.class else {
        return match table.model.iter().chain(&table.calls).chain(&table.overlap).next() {
            Some(key) => {
                Err(source.error(key.span(), "this needs `class` to name the class to test"))
            }
            None => Ok(OwnTests { junit, ..OwnTests::default() }),
        };
    };
    let mut subject: Subject = parse(source, class)?;
    subject.model = table.model.as_ref().map(find).transpose()?;
    if supplied.iter().any(|it| it.declaring(&subject.class).is_some()) {
        let cause =
            "a class in `supplied` has this name, and would be tested in place of each student's";
        return Err(source.error(class.span(), cause));
    }
    for calls in &table.calls {
        subject.calls.extend(parse::<Calls>(source, calls)?.0);
    }
    let overlap = |text: &Spanned<String>| {
        let scenario: Scenario = parse(source, text)?;
        let is_a_pair = matches!(&scenario.parts[1..], [a, b, _] if a.len() == 1 && b.len() == 1);
        let wrong = || source.error(text.span(), "write two calls, as in `get(1) | get(2)`");
        is_a_pair.then_some(scenario).ok_or_else(wrong)
    };
    let overlaps = table.overlap.iter().map(overlap).collect::<Result<_, _>>()?;
    Ok(OwnTests { junit, subject: Some(subject), overlaps })
}

/// The `supplied` files that only the hidden tests and the model use. Beside hidden tests, a file of
/// `data` is taken for theirs unless an open test names it.
pub fn secrets(
    own: &OwnTests,
    (supplied, data): (&[Source], Vec<PathBuf>),
    driver: Option<&String>,
) -> Vec<PathBuf> {
    let reached = |classes: Vec<&str>| {
        let is_a_root = |it: &&Source| classes.iter().any(|class| it.declaring(class).is_some());
        Sources::reached_from(&Vec::from_iter(supplied.iter().filter(is_a_root)), supplied)
    };
    let tests = |is_hidden| own.junit.iter().filter(move |it| it.is_hidden == is_hidden);
    let model = own.subject.as_ref().and_then(|it| it.model.as_deref());
    let secret: Vec<&str> = tests(true).map(|it| it.method.outer()).chain(model).collect();
    let open = reached(
        tests(false).map(|it| it.method.outer()).chain(driver.map(String::as_str)).collect(),
    );
    let is_named = |it: &Source| secret.iter().any(|class| it.declaring(class).is_some());
    let used = reached(secret.clone());
    let secrets = supplied
        .iter()
        .filter(|it| is_named(it) || used.has_file(&it.name) && !open.has_file(&it.name));
    let is_open = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        tests(true).next().is_none()
            || supplied.iter().any(|it| open.has_file(&it.name) && it.text.contains(&*name))
    };
    secrets
        .map(|it| PathBuf::from(&it.name))
        .chain(data.into_iter().filter(|it| !is_open(it)))
        .collect()
}

/// The full name of a supplied class. One that is missing would fail every student's build.
pub fn find(
    source: &TomlFile,
    supplied: &[Source],
    name: &Spanned<String>,
) -> Result<String, InputError> {
    let class = name.get_ref().trim().trim_end_matches(".java");
    let missing =
        || source.error(name.span(), format!("no file in `supplied` has a class `{class}`"));
    let bare = || supplied.iter().find(|it| it.stem() == class).map(|it| it.qualify(""));
    supplied.iter().find_map(|it| it.declaring(class)).or_else(bare).ok_or_else(missing)
}

fn parse<T: std::str::FromStr<Err = String>>(
    source: &TomlFile,
    text: &Spanned<String>,
) -> Result<T, InputError> {
    text.get_ref().parse().map_err(|why| source.error(text.span(), why))
}
