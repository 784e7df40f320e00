//! The `rigged-deck` check: a test deck that the student made must follow the handout's recipe.

use std::path::Path;

use super::config::Ring;
use super::rules::Deck;
use super::rules::analysis::rigged_recipe;
use crate::finding::{Check, Evidence, Finding, Outcomes, Run, StudentResult};
use crate::util::disk::files_under;

/// What is wrong with the rigged deck in `file`, if anything is.
pub fn check(ring: &Ring, file: &str, deck: &Deck) -> Option<Finding> {
    let departures = rigged_recipe(deck, &ring.rules).err()?;
    let message = "this rigged deck does not follow the handout's recipe";
    let finding = Finding::error(Check::RiggedDeck, message)
        .in_file(file)
        .help("count the cards of each denomination against the handout");
    Some(departures.into_iter().fold(finding, Finding::note))
}

/// Judges a rigged deck that lies beside a program's source. Any deck that follows the recipe will
/// do, and only one whose name says that it is rigged can fail.
pub fn add_any_in(ring: &Ring, work: &Path, result: &mut StudentResult) {
    let is_text = |file: &Path| file.extension().is_none_or(|it| it.eq_ignore_ascii_case("txt"));
    let files = files_under(work).filter(|file| ring.asks_for_rigged_deck && is_text(file));
    let judged = files.filter_map(|file| {
        let deck = Deck::load(&file, &ring.rules).ok()?;
        let name = file.strip_prefix(work).ok()?.to_string_lossy().into_owned();
        let finding = check(ring, &name, &deck);
        let is_ours = ring.fixtures.iter().any(|fixture| fixture.deck == deck);
        let is_offered = finding.is_none() || name.to_lowercase().contains("rigged");
        (is_offered && !is_ours).then_some((name, finding))
    });
    if let Some((name, finding)) = judged.min_by_key(|(_, finding)| finding.is_some()) {
        let outcomes = Outcomes::of_one(Check::RiggedDeck, finding);
        result.runs.push(Run::new(&format!("own: {name}"), None, outcomes));
        result.evidence.insert(Evidence::RiggedDeck);
    }
}
