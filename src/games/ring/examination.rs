//! What one student's program is tried on.

use std::io;
use std::path::Path;

use super::config::Ring;
use super::decks::Fixture;
use super::judge_run::{Dealt, judge_execution, left_a_game};
use super::launch::{LaunchMode, Offer, has_started};
use super::rules::{Card, Deck};
use super::{bad_input, habits, rigged_deck};
use crate::check::{Check, Evidence};
use crate::games::Examination;
use crate::result::StudentResult;
use crate::run::{Case, Execution, Input, Judge, Judgement, Native, Patience};

pub struct RingExamination<'a> {
    ring: &'a Ring,
    native: Native<'a>,
    mode: LaunchMode<'a>,
    /// Its first run in that mode.
    probe: Execution,
    plays: Plays<'a>,
}

/// What a program plays when it is given a deck.
#[derive(Clone, Copy, Debug)]
enum Plays<'a> {
    Nothing,
    /// This deck, if no other.
    Ours(&'a Deck),
    OwnDeck,
}

impl<'a> RingExamination<'a> {
    pub fn begin(ring: &'a Ring, native: Native<'a>) -> io::Result<Self> {
        let usual = usual_deck(ring).ok_or_else(|| io::Error::other("there is no deck"))?;
        let (mode, probe) = LaunchMode::find(ring, native, usual)?;
        let mut this = Self { ring, native, mode, probe, plays: Plays::Nothing };
        this.plays = match has_started(ring, &this.probe) {
            true if this.ignores(usual)? => Plays::OwnDeck,
            true => Plays::Ours(usual),
            false => this.any_deck_played()?.map_or(Plays::Nothing, Plays::Ours),
        };
        Ok(this)
    }

    /// Whether the program deals a deck of its own, as the sheet may let it: its game was not dealt
    /// from ours, and it plays just as well when there is no deck at all.
    fn ignores(&self, deck: &Deck) -> io::Result<bool> {
        if !self.native.program.launch.allows_own_deck() {
            return Ok(false);
        }
        let verdict = judge_execution(self.ring, "", Dealt::From(deck), &self.probe)?.run.verdict;
        let is_sound = |check| verdict.checked.contains(&check) && !verdict.fails(check);
        if is_sound(Check::Deal) && is_sound(Check::Hand) {
            return Ok(false);
        }
        let input = self.mode.input(deck, &Offer { cards: None, ..deck.into() });
        Ok(left_a_game(self.ring, &self.native.run(&input, Patience::Brief)?))
    }

    /// A program that refuses the usual deck may yet play others.
    fn any_deck_played(&self) -> io::Result<Option<&'a Deck>> {
        let inputs: Vec<Input> = self.decks().into_iter().map(|case| case.input).collect();
        let executions = self.native.run_all(&Vec::from_iter(&inputs), Patience::Brief)?;
        let played = executions.iter().position(|execution| has_started(self.ring, execution));
        Ok(played.map(|index| &self.ring.fixtures[index].deck))
    }

    fn decks(&self) -> Vec<Case> {
        let case = |(name, Fixture { deck, .. }): (String, &Fixture)| Case {
            name,
            input: self.mode.input(deck, &deck.into()),
            salt: deck.cards().iter().map(|card| card.0).collect(),
        };
        self.named().map(case).collect()
    }

    /// Each fixture, and the name of its case. A program that makes its own deck plays as many games
    /// as any other, each with other random numbers.
    fn named(&self) -> impl Iterator<Item = (String, &'a Fixture)> {
        (1..).zip(&self.ring.fixtures).map(|(number, fixture)| match self.plays {
            Plays::OwnDeck => (format!("own-deck-{number}"), fixture),
            _ => (fixture.name.clone(), fixture),
        })
    }
}

impl Judge for RingExamination<'_> {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Judgement> {
        let named = self.named().find(|(name, _)| *name == case.name);
        let (_, fixture) = named.ok_or_else(|| io::Error::other("there is no such deck"))?;
        let dealt = match self.plays {
            Plays::OwnDeck => Dealt::Own { players: fixture.deck.players() },
            _ => Dealt::From(&fixture.deck),
        };
        judge_execution(self.ring, &case.name, dealt, execution)
    }
}

impl Examination for RingExamination<'_> {
    fn cases(&self) -> Option<(Vec<Case>, &dyn Judge)> {
        Some((self.decks(), self))
    }

    fn not_started(&self) -> Option<String> {
        // The assignment says what the program's file is called, so its absence is no mystery.
        let is_explained = self.native.program.missing_file(&self.probe).is_some();
        (matches!(self.plays, Plays::Nothing) && !is_explained)
            .then(|| "the program never started a game".to_owned())
    }

    fn conclude(&self, work: &Path, result: &mut StudentResult) -> io::Result<()> {
        habits::excuse(&mut result.runs);
        result.notes.extend(self.mode.note().map(str::to_owned));
        let made = |folder| format!("the folder `{folder}` was made for the program to write in");
        result.notes.extend(self.probe.folders_used.iter().map(made));
        let missing = self.native.program.missing_file(&self.probe);
        let missing = missing.filter(|_| matches!(self.plays, Plays::Nothing));
        result.notes.extend(missing.map(|file| format!("the work has no `{file}` to run")));
        match self.plays {
            Plays::OwnDeck => {
                result
                    .evidence
                    .retain(|it| ![Evidence::KnownDeck, Evidence::BadInput].contains(it));
                let note = "the program makes its own deck, which the sheet allows, so each game \
                            was judged on its own deal";
                result.notes.push(note.to_owned());
            }
            _ if !result.evidence.contains(&Evidence::BadInput) => {}
            Plays::Ours(deck) => {
                result.runs.extend(bad_input::try_all(self.ring, self.native, &self.mode, deck)?);
            }
            Plays::Nothing => result.runs.push(bad_input::blocked()),
        }
        rigged_deck::add_any_in(self.ring, work, result);
        Ok(())
    }
}

/// The deck that any program is likeliest to play: one on which turns are taken, that students may
/// see, and whose cards a strict reader accepts.
fn usual_deck(ring: &Ring) -> Option<&Deck> {
    let drawbacks = |it: &&Fixture| {
        let is_dealt_a_win = it.deck.deal().hands.iter().any(|hand| ring.rules.wins(hand));
        (is_dealt_a_win, it.hidden, it.deck.cards().contains(&Card(0)))
    };
    ring.fixtures.iter().min_by_key(drawbacks).map(|fixture| &fixture.deck)
}
