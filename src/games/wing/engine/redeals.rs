//! The one rule on which accounts of the game differ.

use std::str::FromStr;

use serde::{Serialize, Serializer};

/// How often the waste may be turned over to make a new stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Redeals {
    AtMost(u8),
    #[display("unlimited")]
    Unlimited,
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

impl Serialize for Redeals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::AtMost(limit) => serializer.serialize_u8(limit),
            Self::Unlimited => serializer.collect_str(self),
        }
    }
}
