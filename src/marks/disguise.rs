//! Anonymous marking: a student's results under a pseudonym, with their name blotted out wherever
//! their own work has it.

use serde_json::Value;

use crate::finding::StudentResult;
use crate::submission::{Identity, name_words};
use crate::util::text::{each_leaf, shell_word};

pub struct Disguise {
    pub pseudonym: String,
    id: String,
    /// Each way of running the student's name or id together.
    spellings: Vec<Vec<char>>,
}

fn letters(text: &str) -> Vec<char> {
    name_words(text).concat().chars().collect()
}

impl Disguise {
    pub fn new(student: &Identity, pseudonym: &str) -> Self {
        // Canvas puts the surname first, and does not show where it ends.
        let name = letters(student.name.as_deref().unwrap_or_default());
        let orders = (0..name.len()).map(|at| [&name[at..], &name[..at]].concat());
        // A short number is more often a card or a line than anybody's id.
        let is_telling =
            |it: &Vec<char>| it.len() >= if it.iter().all(char::is_ascii_digit) { 5 } else { 3 };
        let spellings = orders.chain([letters(&student.id)]).filter(is_telling).collect();
        Self { pseudonym: pseudonym.to_owned(), id: student.id.clone(), spellings }
    }

    pub fn identity(&self, student: &Identity) -> Identity {
        Identity { late: student.late, ..Identity::labelled(&self.pseudonym) }
    }

    /// `text` with an `x` for each byte of the name, so that spans in it stay right.
    pub fn text(&self, text: &str) -> String {
        let all = Vec::from_iter(text.char_indices());
        let is_a_break = |at: usize| match (at.checked_sub(1).map(|it| all[it].1), all.get(at)) {
            (Some(one), Some(&(_, next))) if one.is_alphanumeric() && next.is_alphanumeric() => {
                !one.is_uppercase() && next.is_uppercase() || one.is_numeric() != next.is_numeric()
            }
            _ => true,
        };
        let fold = |c: char| match c.is_ascii() {
            true => Some(c.to_ascii_lowercase()).filter(char::is_ascii_alphanumeric),
            false => letters(&c.to_string()).first().copied(),
        };
        let folded = all.iter().enumerate().filter_map(|(at, &(_, c))| Some((at, fold(c)?)));
        let (places, folded): (Vec<usize>, Vec<char>) = folded.unzip();
        let mut blotted = text.to_owned();
        for start in (0..folded.len()).filter(|&start| is_a_break(places[start])) {
            for spelling in self.spellings.iter().filter(|it| folded[start..].starts_with(it)) {
                let name = &places[start..start + spelling.len()];
                let is_whole = name.last().is_some_and(|last| is_a_break(last + 1));
                for (byte, c) in name.iter().filter(|_| is_whole).map(|&at| all[at]) {
                    blotted.replace_range(byte..byte + c.len_utf8(), &"x".repeat(c.len_utf8()));
                }
            }
        }
        blotted
    }

    pub fn result(&self, result: &StudentResult) -> serde_json::Result<StudentResult> {
        let mut value = serde_json::to_value(result)?;
        each_leaf(&mut value, &|leaf| match leaf {
            // A single word, such as the name of a check, is ours and not the student's.
            Value::String(text) if text.contains([' ', '.', '/']) => *text = self.text(text),
            _ => {}
        });
        let mut blotted: StudentResult = serde_json::from_value(value)?;
        let [own, other] =
            [&self.id, &self.pseudonym].map(|id| format!("--student={} ", shell_word(id)));
        for (run, real) in blotted.runs.iter_mut().zip(&result.runs) {
            run.replay = real.replay.as_ref().map(|command| command.replace(&own, &other));
            run.case.clone_from(&real.case);
        }
        Ok(blotted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::Owner;

    #[test]
    fn the_whole_name_goes_however_it_is_joined_and_nothing_else_does() {
        let disguise =
            Disguise::new(&Identity::enrolled("41023", Some("nunezzoe"), Owner::Label), "");
        for (text, expected) in [
            ("@author Zoë Núñez, 41023", "@author xxxx xxxxxxx, xxxxx"),
            ("NunezZoeCA1/zoe_nunez.pdf", "xxxxxxxxCA1/xxx_xxxxx.pdf"),
            ("zoe draws 410235 from nunezzoes", "zoe draws 410235 from nunezzoes"),
        ] {
            assert_eq!(disguise.text(text), expected);
        }
    }
}
