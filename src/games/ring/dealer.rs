//! Getting the games that the decks were made for out of a program that deals them wrongly.

use std::io;

use super::config::Ring;
use super::decks::Fixture;
use super::judge::Convention;
use super::judge_run::transcript;
use super::launch::LaunchMode;
use super::rules::Deck;
use super::survey;
use crate::run::{Execution, Input, Prober};

/// The most runs on other decks that are made to see how a program sets up its games.
const SURVEY_RUNS: usize = 3;

/// How one program deals.
pub struct Dealer<'a> {
    ring: &'a Ring,
    /// This deck is left alone, to show the wrong deal on cards that the student has.
    usual: &'a Fixture,
    convention: Option<Convention>,
    /// The convention without its shuffle, if that is all that hides its way of dealing.
    unshuffled: Option<Convention>,
}

impl<'a> Dealer<'a> {
    pub fn unknown(ring: &'a Ring, usual: &'a Fixture) -> Self {
        Self { ring, usual, convention: None, unshuffled: None }
    }

    /// Learns from the `probe`, which was on the usual deck, and from a few more runs.
    pub fn survey(
        &mut self,
        prober: Prober<'_>,
        mode: &LaunchMode<'_>,
        probe: &Execution,
    ) -> io::Result<()> {
        let (ring, usual) = (self.ring, &self.usual.deck);
        let sample = |deck, it: &Execution| {
            Ok((deck, transcript(ring, &it.output, &it.stdout)?, it.ending().into()))
        };
        let run = |deck, skips| sample(deck, &prober.run(&input(mode, deck, skips), |_| true)?);
        let decks = ring.fixtures.iter().map(|fixture| &fixture.deck);
        let others = decks.filter(|&deck| deck != usual && deck.players() > 2).take(SURVEY_RUNS);
        let played = others.clone().map(|it| run(it, false));
        self.convention = survey::settle(ring, [sample(usual, probe)].into_iter().chain(played))?;
        if self.convention.is_some_and(|it| it.dealing.is_none()) && prober.stage.is_some() {
            let played = [usual].into_iter().chain(others).map(|it| run(it, true));
            self.unshuffled = survey::settle(ring, played)?.filter(|it| it.dealing.is_some());
        }
        Ok(())
    }

    pub fn convention(&self, is_unshuffled: bool) -> Option<Convention> {
        if is_unshuffled { self.unshuffled } else { self.convention }
    }

    /// `deck`, in the order from which this way of dealing gives the game that it was made for.
    pub fn stacked(&self, deck: &Deck) -> Deck {
        let convention = self.unshuffled.or(self.convention).filter(|_| *deck != self.usual.deck);
        convention.and_then(|it| it.dealing?.stack(deck, &self.ring.rules)).unwrap_or(deck.clone())
    }

    pub fn input(&self, mode: &LaunchMode<'_>, deck: &Deck) -> Input {
        input(mode, &self.stacked(deck), self.unshuffled.is_some() && *deck != self.usual.deck)
    }

    /// What the student is told of all this.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let is_stacked = self.ring.fixtures.iter().any(|it| self.stacked(&it.deck) != it.deck);
        let stacked =
            is_stacked.then_some("put in the order that suits the program's way of dealing");
        let unshuffled = self.unshuffled.map(|_| "played with the program's shuffle left out");
        let usual = &self.usual.name;
        unshuffled.into_iter().chain(stacked).map(move |how| {
            format!("every deck but `{usual}` was {how}, so that it tests what it was made to")
        })
    }
}

fn input(mode: &LaunchMode<'_>, deck: &Deck, skips_shuffle: bool) -> Input {
    let unshuffled = skips_shuffle.then_some(deck.cards().len());
    Input { unshuffled, ..mode.input(deck, &deck.into()) }
}
