//! The things that the handout allows or implies but many programs overlook. Each is tried once, and
//! is only a warning.

use std::{fs, io};

use super::config::Ring;
use super::judge_run::transcript;
use super::launch::{LaunchMode, Offer, has_started};
use super::rules::analysis::{DeckKind, Recipe};
use super::rules::{Card, Deck};
use crate::finding::{Check, Finding, Outcomes, Run};
use crate::run::{Execution, Input, Prober};
use crate::util::disk::files_under;

/// What stands in the files of a game that was played before.
const OLD_LINE: &str = "this is left from an earlier game\n";

/// A program, and a deck that it is known to play.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub ring: &'a Ring,
    pub prober: Prober<'a>,
    pub mode: &'a LaunchMode<'a>,
    pub deck: &'a Deck,
    /// That deck's name.
    pub case: &'a str,
}

impl Bench<'_> {
    /// The input that makes `offer`, for a run that is stopped once it is clearly under way.
    pub fn input(&self, offer: &Offer) -> Input {
        let mut input = self.mode.input(self.deck, offer);
        input.length.milestones = self.deck.cards().len();
        input
    }

    /// A run on some input that was made from the deck.
    pub fn run(&self, name: &str, execution: &Execution, outcomes: Outcomes) -> Run {
        let run = Run::new(name, Some(execution.ending()), outcomes);
        Run { case: Some(self.case.to_owned()), ..run }
    }

    fn warn(&self, what: &str, execution: &Execution, finding: Finding) -> Run {
        self.run(&format!("trial: {what}"), execution, Outcomes::new([finding]))
    }

    pub fn has_turns(&self, execution: &Execution) -> bool {
        transcript(self.ring, &execution.output, &execution.stdout).is_ok_and(|it| it.has_turns())
    }

    /// The warning for a program that does not start a game of this valid `deck`.
    fn refusal(&self, what: &str, deck: &Deck) -> io::Result<Option<Run>> {
        let execution = self.prober.run(&self.input(&deck.into()), |_| true)?;
        let verb = if execution.crashes.is_empty() { "refuses" } else { "crashes on" };
        let message = format!("the program {verb} {what}, which the handout allows");
        let mut finding = Finding::warning(Check::BadInput, message);
        finding.notes.extend(execution.tail_note());
        Ok((!has_started(self.ring, &execution)).then(|| self.warn(what, &execution, finding)))
    }

    /// A run for each edge of the valid input that the program refuses.
    pub fn edges(&self) -> io::Result<Vec<Run>> {
        let rules = &self.ring.rules;
        let largest = self.deck.cards().iter().max();
        let zeroed =
            self.deck.cards().iter().map(|it| if Some(it) == largest { Card(0) } else { *it });
        let alone = Recipe { kind: DeckKind::Standard, seed: 1, players: Some(1) }.make(rules);
        let edges =
            [("the card 0", Deck::new(zeroed.collect(), rules)), ("a single player", alone)];
        let tried = edges.iter().filter_map(|(what, deck)| Some((what, deck.as_ref().ok()?)));
        tried.filter_map(|(what, deck)| self.refusal(what, deck).transpose()).collect()
    }

    /// The run of a program that adds to the files of its `earlier` game, if it does.
    pub fn old_output(&self, earlier: &Execution) -> io::Result<Option<Run>> {
        let names = files_under(&earlier.output).filter_map(|file| {
            let name = file.strip_prefix(&earlier.output).ok()?.to_str()?.to_owned();
            super::transcript::role(&name, &self.ring.layout).map(|_| name)
        });
        let names: Vec<String> = names.collect();
        if names.is_empty() {
            return Ok(None);
        }
        let mut input = self.mode.input(self.deck, &self.deck.into());
        input.files.extend(names.iter().map(|name| (name.clone(), Some(OLD_LINE.to_owned()))));
        let execution = self.prober.run(&input, |_| true)?;
        let is_added_to = |name: &&String| {
            fs::read(execution.output.join(name))
                .is_ok_and(|it| it.starts_with(OLD_LINE.as_bytes()))
        };
        Ok(names.iter().find(is_added_to).map(|name| {
            let message = "the program appends to the output of an earlier game";
            let finding = Finding::warning(Check::Format, message).in_file(name);
            self.warn("old output", &execution, finding.help("empty each file when a game starts"))
        }))
    }
}
