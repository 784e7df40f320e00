//! Grading a class in parts.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::submission::{Class, Student};

/// Part `K` of `N` of a class: every `N`th student, in order of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{part}/{of}")]
pub struct Shard {
    pub part: usize,
    pub of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { part: 1, of: 1 };

    pub fn students(self, class: &Class) -> impl Iterator<Item = &Student> {
        class.students.iter().skip(self.part - 1).step_by(self.of)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
        let shard = numbers.map(|(part, of)| Self { part, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.part))
            .ok_or("expected K/N, with K from 1 to N, as 2/3")
    }
}
