//! The one rule on which accounts of the game differ.

use std::str::FromStr;

/// How often the waste may be turned over to make a new stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Redeals {
    #[display("unlimited")]
    Unlimited,
    #[serde(untagged)]
    AtMost(u8),
}

impl Default for Redeals {
    /// The rule books' two.
    fn default() -> Self {
        Self::AtMost(2)
    }
}

impl FromStr for Redeals {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "unlimited" => Ok(Self::Unlimited),
            _ => text
                .parse()
                .map(Self::AtMost)
                .map_err(|_| "expected a number from 0 to 255, or `unlimited`"),
        }
    }
}
