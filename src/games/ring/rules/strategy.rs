//! Which denominations each player collects.

use std::str::FromStr;

use super::{Card, Seat};

/// The denominations that each player prefers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Preferences {
    /// The same formulas for every player, however many there are.
    Formulas(Vec<Formula>),
    /// A list for each player in turn.
    Listed(Vec<Vec<Card>>),
}

impl Preferences {
    pub fn of(&self, player: Seat) -> impl Iterator<Item = Card> + '_ {
        let (formulas, listed): (&[Formula], &[Card]) = match self {
            Self::Formulas(formulas) => (formulas, &[]),
            Self::Listed(lists) => (&[], lists.get(player.0).map_or(&[], Vec::as_slice)),
        };
        let computed = formulas.iter().map(move |formula| formula.at(player));
        computed.chain(listed.iter().copied())
    }
}

/// A denomination in terms of the player's number `i`, such as `2i-1`. It is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formula {
    /// Player 1's denomination.
    first: u64,
    step: u64,
}

impl Formula {
    fn at(self, player: Seat) -> Card {
        Card(self.first + self.step * player.0 as u64)
    }
}

impl FromStr for Formula {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable = || format!("`{text}` is not a formula like `i`, `i+4` or `2i-1`");
        let tight = text.replace([' ', '*'], "");
        let (step, offset) = tight.split_once('i').ok_or_else(unreadable)?;
        let step: u32 =
            if step.is_empty() { Ok(1) } else { step.parse() }.map_err(|_| unreadable())?;
        let offset: i32 = match offset.chars().next() {
            None => 0,
            Some('+' | '-') => offset.parse().map_err(|_| unreadable())?,
            Some(_) => return Err(unreadable()),
        };
        let first = u64::from(step).checked_add_signed(offset.into());
        let first = first.ok_or_else(|| format!("`{text}` is negative for player 1"))?;
        Ok(Self { first, step: step.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_count_players_from_one() {
        let third = |text: &str| text.parse::<Formula>().map(|formula| formula.at(Seat(2)).0);
        assert_eq!(third("i"), Ok(3));
        assert_eq!(third("2i-2"), Ok(4));
        assert_eq!(third("2 * i + 10"), Ok(16));
        assert_eq!(third("i-2"), Err("`i-2` is negative for player 1".into()));
        assert!(third("i2").is_err() && third("j").is_err());
    }
}
