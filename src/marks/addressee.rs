//! Which student an entry is for. One that could be meant for another is not applied.

use std::path::Path;

use crate::grade::Memo;
use crate::submission::{Fit, Identity, name_of, name_words};
use crate::util::sheet::{cell, id_key};
use crate::util::text::{self, InputError};

/// Something that a person entered, and that counts for nothing as it stands.
pub struct Unapplied {
    pub why: InputError,
    /// The ids of those whom it may be for. Their marks wait until it is put right.
    pub students: Vec<String>,
}

impl Unapplied {
    /// The complaint on one line, with no path of this machine.
    pub fn reason(&self) -> String {
        let file = name_of(Path::new(&self.why.file));
        InputError { file, ..self.why.clone() }.to_string().replace('\n', " ")
    }
}

/// Whether `typed` is `id`, whatever a spreadsheet has done to it.
pub fn could_be(typed: &str, id: &str) -> bool {
    typed == cell(id).trim() || id_key(typed) == id_key(id)
}

/// What messages call a student.
pub fn title(student: &Identity, memo: &Memo) -> String {
    memo.pseudonym(&student.id).map_or_else(|| student.title(), str::to_owned)
}

/// Those who have or had the id that was `typed`.
pub fn owners<'a>(typed: &str, (class, memo): (&'a [Identity], &Memo)) -> Vec<&'a Identity> {
    let all = |fits: fn(&str, &str) -> bool| {
        let is_alias = |id| memo.aliases_of(id).iter().any(|it| fits(typed, &it.id));
        Vec::from_iter(class.iter().filter(|it| fits(typed, &it.id) || is_alias(&it.id)))
    };
    Some(all(|typed, id| typed == id)).filter(|it| !it.is_empty()).unwrap_or_else(|| all(could_be))
}

/// The student who has or had this id, if the name beside it agrees. Otherwise why there is none, and the
/// ids of those who may be meant.
pub fn addressee<'a>(
    id: &str,
    name: &str,
    (class, memo): (&'a [Identity], &Memo),
) -> Result<&'a Identity, (String, Vec<String>)> {
    let all = |fits: &dyn Fn(&Identity) -> bool| Vec::from_iter(class.iter().filter(|it| fits(it)));
    let titles = |students: &[&Identity]| text::list(students.iter().map(|it| title(it, memo)));
    let owners = owners(id, (class, memo));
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
            let mut former = memo.aliases_of(&owner.id).iter().flat_map(|it| &it.name);
            let words = name_words(name);
            if fit == Fit::Wholly || words.is_empty() || former.any(|it| name_words(it) == words) {
                return Ok(owner);
            }
            let named = all(&|other| other.fit(name) > fit);
            if named.is_empty() && (fit == Fit::Partly || owner.name.is_none()) {
                return Ok(owner);
            }
            (format!("the id is that of {}, and the name is `{name}`", title(owner, memo)), named)
        }
        _ => (format!("`{id}` could be {}", titles(&owners)), Vec::new()),
    };
    let hint =
        if named.is_empty() { String::new() } else { format!("; is it for {}?", titles(&named)) };
    let students = owners.iter().chain(&named).map(|it| it.id.clone()).collect();
    Err((format!("{why}, so this is not applied{hint}"), students))
}
