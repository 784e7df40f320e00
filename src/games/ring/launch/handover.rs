//! How the handout says that a program gets its deck.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The main class of an assignment that names none.
pub const USUAL_MAIN: &str = "CardGame";

/// The class's handover under `None`, and that of each student who has a launch of their own.
pub type Handovers = BTreeMap<Option<String>, Handover>;

#[derive(Clone, Debug, Default)]
pub struct Handover {
    pub arguments: Vec<Pattern>,
    /// The lines to type, in order, in place of reading the prompts.
    pub answers: Option<Vec<Pattern>>,
    pub tries_bad_input: bool,
    /// Whether a program may make its own deck, or read one of its own choosing.
    pub allows_own_deck: bool,
}

/// Text in which `{deck}` stands for the deck's path and `{players}` for the number of players.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub(super) String);

pub(super) fn fill(pattern: &str, players: &str, deck: &str) -> String {
    pattern.replace("{players}", players).replace("{deck}", deck)
}

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_sound = !fill(&text, "", "").contains('{');
        is_sound.then_some(Self(text)).ok_or("only `{players}` and `{deck}` mean something here")
    }
}
