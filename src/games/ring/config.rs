//! The ring game's part of an assignment: `[rules]`, `[files]` and `[lines]`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;

use super::decks::Fixture;
use super::launch::{Handover, Handovers};
use crate::finding::{Severity, Verdict};
use crate::games::ring::judge::{Completeness, Leniency, Policy, Start};
use crate::games::ring::rules::analysis::{self, DealtWin};
use crate::games::ring::rules::{Card, Deck, MAX_PLAYERS, Preferences, Rules};
use crate::games::ring::transcript::{Field, Layout, Line, Template, Transcript};
use crate::run::Launch;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// The ring game as one assignment sets it.
#[derive(Clone, Debug)]
pub struct Ring {
    pub rules: Rules,
    pub layout: Layout,
    pub policy: Policy,
    pub handovers: Handovers,
    pub fixtures: Vec<Fixture>,
    /// Whether students are to hand in a rigged deck of their own.
    pub asks_for_rigged_deck: bool,
}

impl Ring {
    /// How a program with this `launch` gets its deck.
    pub fn handover(&self, launch: &Launch) -> &Handover {
        &self.handovers[&launch.student]
    }

    /// The decks whose games a student hands in, where the work is output files.
    pub fn decks_for_files(&self) -> impl Iterator<Item = &Fixture> {
        self.fixtures.iter().filter(|fixture| !fixture.programs_only)
    }

    /// Whether every program that would pass is proved to finish a game of `deck`. If overlooking a
    /// dealt win is only a warning, that includes the programs that overlook one.
    pub fn always_ends(&self, deck: &Deck) -> bool {
        let dealt_win = match self.policy.severity(Leniency::DealtWin) {
            Severity::Error => DealtWin::Declared,
            Severity::Warning => DealtWin::MayBeMissed,
        };
        analysis::always_ends(deck, &self.rules, dealt_win)
    }

    /// Judges the game whose files are anywhere under `folder`, on the deck in the file `deck`.
    pub fn judge_folder(
        &self,
        folder: &Path,
        deck: &Path,
        completeness: Completeness,
    ) -> Result<Verdict, InputError> {
        let deck = Deck::load(deck, &self.rules)?;
        if !folder.is_dir() {
            return Err(InputError::of(folder.display(), "is not a folder"));
        }
        let transcript = Transcript::from_folder(folder, &self.layout).map_err(|error| {
            InputError::of(folder.display(), format!("cannot be read: {error}"))
        })?;
        Ok(self.judge(&transcript, &deck, completeness))
    }

    /// Judges one game, and quotes the lines that its findings point at.
    pub fn judge(
        &self,
        transcript: &Transcript,
        deck: &Deck,
        completeness: Completeness,
    ) -> Verdict {
        self.read(transcript, Start::Deck(deck, None), completeness).verdict()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulesTable {
    players: Option<Spanned<usize>>,
    hand_size: Spanned<usize>,
    pile_size: Spanned<usize>,
    prefers: Spanned<Prefers>,
    hoarding_turns: Spanned<usize>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected formulas, as [\"2i-2\", \"2i-1\"], \
                 or a list for each player, as [[0, 1], [2, 3]]"
)]
enum Prefers {
    Formulas(Vec<String>),
    Listed(Vec<Vec<Card>>),
}

pub fn rules(source: &TomlFile, table: RulesTable) -> Result<Rules, InputError> {
    let within = |value: Spanned<usize>, range: RangeInclusive<usize>| {
        let cause = format!("this must be from {} to {}", range.start(), range.end());
        Some(*value.get_ref())
            .filter(|n| range.contains(n))
            .ok_or_else(|| source.error(value.span(), cause))
    };
    let players = table.players.map(|players| within(players, 1..=MAX_PLAYERS)).transpose()?;
    let hand_size = within(table.hand_size, 2..=16)?;
    let span = table.prefers.span();
    let preferences = match table.prefers.into_inner() {
        Prefers::Formulas(texts) if texts.is_empty() => {
            Err("players must prefer something".to_owned())
        }
        Prefers::Formulas(texts) => texts
            .iter()
            .map(|text| text.parse())
            .collect::<Result<_, _>>()
            .map(Preferences::Formulas),
        Prefers::Listed(lists) if Some(lists.len()) == players => Ok(Preferences::Listed(lists)),
        Prefers::Listed(lists) => Err(format!("{0} lists need `players = {0}`", lists.len())),
    };
    Ok(Rules {
        players,
        hand_size,
        pile_size: within(table.pile_size, 1..=16)?,
        preferences: preferences.map_err(|cause| source.error(span, cause))?,
        // Even a player who always discards its oldest card keeps each one for a few turns.
        hoarding_turns: within(table.hoarding_turns, hand_size + 1..=1_000_000)?,
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileNames {
    player: Spanned<String>,
    pile: Option<Spanned<String>>,
    exact_names: bool,
    #[serde(default)]
    announces_winner: bool,
}

/// The wordings of each line, and under `required` the names of some.
pub type LinesTable = BTreeMap<Spanned<String>, Spanned<OneOrMore>>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text in quotes, or a list of such texts")]
pub enum OneOrMore {
    One(String),
    More(Vec<String>),
}

pub fn layout(
    source: &TomlFile,
    names: FileNames,
    table: Spanned<LinesTable>,
) -> Result<Layout, InputError> {
    let file = |name: &Spanned<String>, field: Field| {
        let template = if name.get_ref().contains(['/', '\\']) {
            Err("this must be a file's name, without a folder".to_owned())
        } else {
            Template::parse(name.get_ref(), Some(field), &[])
        };
        template.map_err(|cause| source.error(name.span(), cause))
    };
    let mut layout = Layout {
        player_file: file(&names.player, Field::Player)?,
        pile_file: names.pile.as_ref().map(|name| file(name, Field::Pile)).transpose()?,
        exact_names: names.exact_names,
        announces_winner: names.announces_winner,
        lines: BTreeMap::new(),
        required: Vec::new(),
    };
    let whole = table.span();
    for (key, value) in table.into_inner() {
        let span = value.span();
        let line = |name: &str| {
            Line::deserialize(name.into_deserializer())
                .map_err(|error: serde::de::value::Error| source.error(key.span(), error))
        };
        let texts = match value.into_inner() {
            OneOrMore::One(text) => vec![text],
            OneOrMore::More(texts) => texts,
        };
        if key.get_ref() == "required" {
            layout.required = texts.iter().map(|name| line(name)).collect::<Result<_, _>>()?;
        } else if !texts.is_empty() {
            let line = line(key.get_ref())?;
            let (needed, others) = line.fields();
            let templates = texts.iter().map(|text| Template::parse(text, needed, others));
            let templates = templates.collect::<Result<_, _>>();
            layout.lines.insert(line, templates.map_err(|cause| source.error(span, cause))?);
        }
    }
    let wanted = [&Line::NEEDED[..], &layout.required].concat();
    match wanted.iter().find(|line| !layout.lines.contains_key(line)) {
        Some(line) => Err(source.error(whole, format!("the line `{line}` has no wording"))),
        None => Ok(layout),
    }
}

#[cfg(test)]
impl Ring {
    fn built_in(name: &str) -> Self {
        crate::Assignment::open(name).unwrap().ring().unwrap().clone()
    }

    pub fn classic() -> Self {
        Self::built_in("classic")
    }

    pub fn n_player() -> Self {
        Self::built_in("n-player")
    }
}
