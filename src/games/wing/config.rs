//! `[wing]`: what makes an assignment Eagle's Wing.

use serde::Deserialize;
use toml::Spanned;

use super::library::Library;
use crate::games::wing::engine::Redeals;
use crate::util::text::InputError;
use crate::util::toml_file::TomlFile;

/// An assignment to program the three styles of Eagle's Wing.
#[derive(Clone, Debug)]
pub struct Wing {
    /// How many games each comparison plays.
    pub games: u64,
    /// The first of their seeds.
    pub seed: i64,
    /// Whether students share our rules and shuffle, and so must get our counts.
    pub exact: bool,
    pub redeals: Redeals,
    /// Students who use it share our rules and shuffle, whatever `exact` says.
    pub library: Option<Library>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WingTable {
    games: Spanned<u64>,
    seed: Spanned<i64>,
    #[serde(default)]
    exact: bool,
    redeals: Option<Spanned<toml::Value>>,
}

pub fn wing(
    source: &TomlFile,
    table: WingTable,
    library: Option<Library>,
) -> Result<Wing, InputError> {
    let (games, seed) = (*table.games.get_ref(), *table.seed.get_ref());
    // With fewer, two right styles could well win equally often.
    if !(100..=1_000_000).contains(&games) {
        return Err(source.error(table.games.span(), "this must be from 100 to 1000000"));
    }
    // Every seed that we pass must fit the 32 bits that programs read.
    if !(0..=1_000_000_000).contains(&seed) {
        return Err(source.error(table.seed.span(), "this must be from 0 to 1000000000"));
    }
    let redeals = table.redeals.map(|value| {
        let written =
            value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
        written.parse().map_err(|cause| source.error(value.span(), cause))
    });
    Ok(Wing {
        library,
        games,
        seed,
        exact: table.exact,
        redeals: redeals.transpose()?.unwrap_or_default(),
    })
}
