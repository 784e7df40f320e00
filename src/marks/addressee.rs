//! Which student an entry is for. One that could be meant for another is not applied.

use crate::submission::{Fit, Identity, name_words};
use crate::util::sheet::{cell, id_key};
use crate::util::text::{self, InputError};

/// Something that a person entered, and that counts for nothing as it stands.
pub struct Unapplied {
    pub why: InputError,
    /// The ids of those whom it may be for. Their marks wait until it is put right.
    pub students: Vec<String>,
}

/// Whether `typed` is `id`, whatever a spreadsheet has done to it.
pub fn could_be(typed: &str, id: &str) -> bool {
    typed == cell(id).trim() || id_key(typed) == id_key(id)
}

/// The student with this id, if the name beside it agrees. Otherwise why there is none, and the
/// ids of those who may be meant.
pub fn addressee<'a>(
    id: &str,
    name: &str,
    class: &'a [Identity],
) -> Result<&'a Identity, (String, Vec<String>)> {
    let all = |fits: &dyn Fn(&Identity) -> bool| Vec::from_iter(class.iter().filter(|it| fits(it)));
    let titles = |students: &[&Identity]| text::list(students.iter().map(|it| it.title()));
    let exact = all(&|it| it.id == id);
    let owners = if exact.is_empty() { all(&|it| could_be(id, &it.id)) } else { exact };
    let (why, named) = match owners[..] {
        [] => {
            let named = all(&|it| [id, name].iter().any(|typed| it.fit(typed) == Fit::Wholly));
            match id {
                "" => ("there is no id here".to_owned(), named),
                _ => (format!("the class has no `{id}`"), named),
            }
        }
        [owner] => {
            let fit = owner.fit(name);
            if fit == Fit::Wholly || name_words(name).is_empty() {
                return Ok(owner);
            }
            let named = all(&|other| other.fit(name) > fit);
            if named.is_empty() && (fit == Fit::Partly || owner.name.is_none()) {
                return Ok(owner);
            }
            (format!("the id is that of {}, and the name is `{name}`", owner.title()), named)
        }
        _ => (format!("`{id}` could be {}", titles(&owners)), Vec::new()),
    };
    let hint =
        if named.is_empty() { String::new() } else { format!("; is it for {}?", titles(&named)) };
    let students = owners.iter().chain(&named).map(|it| it.id.clone()).collect();
    Err((format!("{why}, so this is not applied{hint}"), students))
}
