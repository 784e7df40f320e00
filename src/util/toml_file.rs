//! A TOML file that somebody typed, and errors that point into it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::util::text::{self, InputError};

/// The text of a TOML file, to turn places in it into errors.
#[derive(Default)]
pub struct TomlFile {
    pub name: String,
    pub text: String,
}

impl TomlFile {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))
    }

    /// An error at the line where `span` starts, which it quotes.
    pub fn error(&self, span: Range<usize>, cause: impl Display) -> InputError {
        let line = text::line_at(&self.text, span.start);
        let quote = text::clip(self.text.lines().nth(line - 1).unwrap_or_default(), 120);
        let cause = if span == (0..0) {
            cause.to_string()
        } else {
            format!("{cause}\n{line:>5} | {quote}")
        };
        InputError::at(&self.name, line, cause)
    }

    /// Fails unless each `noun` has a name of its own that can stand in a command and a path.
    pub fn check_names<'a>(
        &self,
        noun: &str,
        names: impl IntoIterator<Item = &'a Spanned<String>>,
    ) -> Result<(), InputError> {
        let mut seen = BTreeSet::new();
        for (span, name) in names.into_iter().map(|name| (name.span(), name.get_ref())) {
            let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
            if name.is_empty() || !name.chars().all(plain) {
                return Err(self.error(
                    span,
                    format!("a {noun}'s name has only letters, digits, `-` and `_`"),
                ));
            } else if !seen.insert(name.to_lowercase()) {
                return Err(self.error(span, format!("there is already a {noun} called `{name}`")));
            }
        }
        Ok(())
    }

    pub fn check_format(&self, format: &Spanned<u32>) -> Result<(), InputError> {
        let cause = "this cardring reads format 1; a later one needs a newer cardring";
        if *format.get_ref() == 1 { Ok(()) } else { Err(self.error(format.span(), cause)) }
    }

    pub fn table<T>(&self, name: &str, table: Option<T>) -> Result<T, InputError> {
        table.ok_or_else(|| self.error(0..0, format!("the table `[{name}]` is missing")))
    }
}
