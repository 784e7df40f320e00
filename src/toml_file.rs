//! A TOML file that somebody typed, and errors that point into it.

use std::fmt::Display;
use std::ops::Range;

use serde::de::DeserializeOwned;

use crate::text::{self, InputError};

/// The text of a TOML file, to turn places in it into errors.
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

    pub fn table<T>(&self, name: &str, table: Option<T>) -> Result<T, InputError> {
        table.ok_or_else(|| self.error(0..0, format!("the table `[{name}]` is missing")))
    }
}
