//! `forbid`: what a student's built code may not use.

use std::collections::BTreeSet;
use std::io;

use regex_lite::Regex;

use crate::finding::{Check, Finding, Outcomes, Run};
use crate::run::Program;

/// The most uses that are shown.
const MAX_SHOWN: usize = 5;

/// A package, a class, a method or a function, in which `*` stands for any characters. It covers all
/// that is within what it names, and a name may leave out its package.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        const WRONG: &str =
            "this is not a name, such as `java.util.concurrent.*` or `Thread.sleep`";
        let name = name.trim().trim_end_matches("()").replace('$', ".");
        let is_a_part = |it: &str| {
            !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || "_*".contains(c))
        };
        let pattern = format!(r"(^|\.){}($|\.)", name.replace('.', r"\.").replace('*', ".*?"));
        Regex::new(&pattern).ok().filter(|_| name.split('.').all(is_a_part)).map(Self).ok_or(WRONG)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ban {
    pub forbid: Vec<Pattern>,
    /// The exceptions.
    pub allow: Vec<Pattern>,
}

impl Ban {
    fn covers(&self, name: &str) -> bool {
        let any = |patterns: &[Pattern]| patterns.iter().any(|it| it.0.is_match(name));
        any(&self.forbid) && !any(&self.allow)
    }

    pub fn judge(&self, program: &Program) -> io::Result<Run> {
        let Some(mut uses) = program.uses()? else {
            let why = "cardring cannot read what this program uses";
            return Ok(Run::not_made([Check::Forbidden], why));
        };
        let mut places = BTreeSet::new();
        uses.retain(|(name, frame)| self.covers(name) && places.insert(frame.place.clone()));
        // A jar may be the student's own code, or a library that they are free to use.
        let packed = program.java().map(|it| it.uses(true)).transpose()?.unwrap_or_default();
        if let Some((name, place)) = packed.iter().find(|it| uses.is_empty() && self.covers(&it.0))
        {
            let why =
                format!("the work relies on a jar of its own, which uses `{name}` at {place}");
            return Ok(Run::not_made([Check::Forbidden], why));
        }
        let found = uses.first().map(|(name, _)| {
            let message = format!("the work uses `{name}`, which the assignment forbids");
            let shown = uses.iter().take(MAX_SHOWN);
            let finding = Finding::error(Check::Forbidden, message)
                .help("write that part yourself, from what the handout allows");
            shown.fold(finding, |finding, (name, frame)| {
                frame.show(finding, format!("this uses `{name}`"))
            })
        });
        Ok(Run::new("the built code", None, Outcomes::of_one(Check::Forbidden, found)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_whole_names_and_what_is_within_them() {
        let patterns =
            |all: &[&str]| all.iter().map(|&it| it.to_owned().try_into().unwrap()).collect();
        let ban = Ban {
            forbid: patterns(&["java.util.concurrent.*", "Thread.sleep()", "Vector", "sem_*"]),
            allow: patterns(&["java.util.concurrent.locks"]),
        };
        for name in [
            "java.util.concurrent.atomic.AtomicLong.get",
            "java.lang.Thread.sleep",
            "java.util.Vector",
            "sem_wait",
        ] {
            assert!(ban.covers(name), "{name}");
        }
        for name in [
            "java.util.concurrent.locks.Lock.lock",
            "java.lang.Thread.start",
            "my.BitVector.set",
            "my_sem_wait",
        ] {
            assert!(!ban.covers(name), "{name}");
        }
        for wrong in ["", "import java.util.*;", "java..util", "a, b"] {
            assert!(Pattern::try_from(wrong.to_owned()).is_err(), "{wrong}");
        }
    }
}
