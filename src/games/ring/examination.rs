//! What one student's program is tried on.

use std::io;
use std::path::Path;

use super::config::Ring;
use super::dealer::Dealer;
use super::decks::Fixture;
use super::judge::Start;
use super::judge_run::{GameRun, left_a_game, transcript};
use super::launch::{LaunchMode, Offer, has_started, try_out, why_not_started};
use super::rules::{Card, Deck};
use super::transcript::drawers;
use super::trials::Bench;
use super::{bad_input, causes, refusal, rigged_deck, threads};
use crate::finding::{
    Cause, Check, Doubt, Evidence, Finding, Outcome, Outcomes, Run, Severity, StudentResult,
};
use crate::games::{Examination, Game};
use crate::run::{Case, Execution, Input, Judge, Prober, Stop, Threading};
use crate::schedule::{Output, Race};

pub struct RingExamination<'a> {
    ring: &'a Ring,
    prober: Prober<'a>,
    mode: LaunchMode<'a>,
    /// The program's first run in that mode.
    probe: Execution,
    /// The deck of that run.
    usual: &'a Fixture,
    plays: Plays<'a>,
    dealer: Dealer<'a>,
    keeps_in_step: bool,
}

/// What a program plays when it is given a deck.
#[derive(Clone, Copy, Debug)]
enum Plays<'a> {
    Nothing,
    /// The deck that it is given. This is one that it is known to accept.
    Ours(&'a Fixture),
    OwnDeck,
}

impl<'a> RingExamination<'a> {
    pub fn begin(ring: &'a Ring, prober: Prober<'a>) -> io::Result<Self> {
        let usual = usual_deck(ring).ok_or_else(|| io::Error::other("there is no deck"))?;
        let (mode, probe) = LaunchMode::find(ring, prober, &usual.deck)?;
        let (plays, dealer, keeps_in_step) = (Plays::Nothing, Dealer::unknown(ring, usual), false);
        let mut this = Self { ring, prober, mode, probe, usual, plays, dealer, keeps_in_step };
        this.plays = match has_started(ring, &this.probe) {
            true if this.ignores(&usual.deck)? => Plays::OwnDeck,
            true => Plays::Ours(usual),
            // Another deck would only set the same flood off again.
            false if this.probe.stop == Stop::Floods => Plays::Nothing,
            false => this.any_deck_played()?.map_or(Plays::Nothing, Plays::Ours),
        };
        let deck = match this.plays {
            Plays::Nothing => return Ok(this),
            Plays::OwnDeck => &usual.deck,
            Plays::Ours(fixture) => {
                this.dealer.survey(prober, &this.mode, &this.probe)?;
                &fixture.deck
            }
        };
        let input = this.mode.input(deck, &deck.into());
        Ok(Self { keeps_in_step: threads::keeps_in_step(ring, prober, &input)?, ..this })
    }

    /// The file that the assignment says to run, if the work lacks it.
    fn missing_file(&self) -> Option<&str> {
        self.prober.native.program.missing_file(&self.probe)
    }

    /// Whether it started no game, for a reason that may be ours.
    fn is_a_mystery(&self) -> bool {
        matches!(self.plays, Plays::Nothing) && self.missing_file().is_none()
    }

    /// The run of a program that we could not start, which is accused of nothing.
    fn not_started(&self) -> Run {
        let (why, fault) = (why_not_started(&self.probe), self.probe.fault(Check::Finishes));
        // How it went on without a file that we kept from it says nothing of the program.
        let fault = fault.filter(|_| self.mode.withheld().is_none()).map(Finding::into_warning);
        let checks = self.ring.checks().into_iter().filter(|&check| check != Check::RiggedDeck);
        let outcomes = Outcomes::new(fault).with(checks, &Outcome::unknown(Doubt::Grave, why));
        Run::new(&self.usual.name, Some(self.probe.ending()), outcomes)
    }

    /// Whether the program deals a deck of its own, as the handout may let it: its game was not dealt
    /// from ours, and it plays just as well when there is no deck at all.
    fn ignores(&self, deck: &Deck) -> io::Result<bool> {
        if !self.ring.handover(&self.prober.native.program.launch).allows_own_deck {
            return Ok(false);
        }
        let Execution { output, stdout, .. } = &self.probe;
        let (transcript, start) = (transcript(self.ring, output, stdout)?, Start::Deck(deck, None));
        let game = self.ring.read(&transcript, start, self.probe.ending().into());
        let outcomes = game.outcomes();
        if outcomes.passes(Check::Deal) && outcomes.passes(Check::Hand) {
            return Ok(false);
        }
        let input = self.mode.input(deck, &Offer { cards: None, ..deck.into() });
        Ok(left_a_game(self.ring, &try_out(self.ring, self.prober, &input)?))
    }

    /// A program that refuses the usual deck may yet play others.
    fn any_deck_played(&self) -> io::Result<Option<&'a Fixture>> {
        let inputs: Vec<Input> = self.decks().into_iter().map(|case| case.input).collect();
        let is_enough = |it: &Execution| it.stop == Stop::Floods || left_a_game(self.ring, it);
        let executions = self.prober.run_all(&Vec::from_iter(&inputs), is_enough)?;
        let played = executions.iter().position(|execution| has_started(self.ring, execution));
        Ok(played.map(|index| &self.ring.fixtures[index]))
    }

    fn decks(&self) -> Vec<Case> {
        let case = |(name, Fixture { deck, hidden, .. }): (String, &Fixture)| Case {
            is_hidden: *hidden,
            name,
            input: self.dealer.input(&self.mode, deck),
            salt: deck.cards().iter().map(|card| card.0).collect(),
        };
        self.named().map(case).collect()
    }

    /// Each fixture, and the name of its case. A program that makes its own deck plays as many
    /// games as any other, each with other random numbers.
    fn named(&self) -> impl Iterator<Item = (String, &'a Fixture)> {
        (1..).zip(&self.ring.fixtures).map(|(number, fixture)| match self.plays {
            Plays::OwnDeck => (format!("own-deck-{number}"), fixture),
            _ => (fixture.name.clone(), fixture),
        })
    }
}

impl Judge for RingExamination<'_> {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        let named = self.named().find(|(name, _)| *name == case.name);
        let (_, fixture) = named.ok_or_else(|| io::Error::other("there is no such deck"))?;
        let deck = &self.dealer.stacked(&fixture.deck);
        let is_unshuffled = case.input.unshuffled.is_some() && execution.threading.is_some();
        let start = match self.plays {
            Plays::OwnDeck => Start::OwnDeal { players: fixture.deck.players() },
            _ => Start::Deck(deck, self.dealer.convention(is_unshuffled)),
        };
        let Self { ring, keeps_in_step, .. } = *self;
        let mut run =
            GameRun { ring, start, meant: &fixture.deck, execution, keeps_in_step, is_unshuffled }
                .judge(&case.name, self)?;
        if let (Plays::Ours(usual), true) = (self.plays, run.outcomes.has_errors())
            && let Some(refused) = refusal::wrong_start(ring, &usual.deck, &fixture.deck, execution)
        {
            run = Run::new(&case.name, run.ending, refused);
        }
        Ok(Run { case: Some(fixture.name.clone()), ..run })
    }

    /// A whole game has far too many orders, and most of its races are at its end. A tie is all end.
    fn searches(&self, case: &Case) -> Option<Output> {
        let (name, _) = self.named().find(|(_, it)| it.is_a_tie)?;
        (name == case.name).then_some(Output::None)
    }

    fn has_like_cases(&self) -> bool {
        true
    }

    fn check_of_ties(&self) -> Option<Check> {
        Some(Check::OneWinner)
    }

    fn can_spoil(&self, race: &Race, check: Check) -> bool {
        causes::can_spoil(race, check)
    }

    fn cause_of_race(&self, threading: &Threading, race: &Race) -> Option<Cause> {
        causes::of_race(self.ring, threading, race)
    }

    fn roles(&self, lines: &[&str]) -> Vec<Option<String>> {
        let drawers = drawers(lines, &self.ring.layout).into_iter();
        drawers.map(|number| Some(format!("player {}", number?))).collect()
    }

    fn severity(&self, check: Check) -> Severity {
        self.ring.policy.severity_of_check(check)
    }
}

impl Examination for RingExamination<'_> {
    fn cases(&self) -> Option<(Vec<Case>, &dyn Judge)> {
        (!self.is_a_mystery()).then(|| (self.decks(), self as &dyn Judge))
    }

    fn conclude(&self, work: &Path, result: &mut StudentResult) -> io::Result<()> {
        result.notes.extend(self.mode.note().map(str::to_owned));
        result.notes.extend(self.mode.withheld());
        result.notes.extend(self.dealer.notes());
        let made = |folder| format!("the folder `{folder}` was made for the program to write in");
        result.notes.extend(self.probe.folders_used.iter().map(made));
        let tries_input = result.evidence.contains(&Evidence::BadInput);
        match self.plays {
            Plays::OwnDeck => {
                result
                    .evidence
                    .retain(|it| ![Evidence::KnownDeck, Evidence::BadInput].contains(it));
                let note = "the program makes its own deck, which the handout allows, so each game \
                            was judged on its own deal";
                result.notes.push(note.to_owned());
            }
            Plays::Ours(Fixture { deck, name: case, .. }) => {
                let Self { ring, prober, ref mode, .. } = *self;
                let bench = Bench { ring, prober, mode, deck, case };
                result.runs.extend(bench.old_output(&self.probe)?);
                if tries_input {
                    result.runs.extend(bad_input::try_all(bench)?);
                    result.runs.extend(bench.edges()?);
                }
            }
            Plays::Nothing => match self.missing_file() {
                Some(file) => {
                    result.notes.push(format!("the work has no `{file}` to run"));
                    result.runs.extend(tries_input.then(bad_input::blocked));
                }
                None => {
                    result.notes.extend((!self.usual.hidden).then(|| why_not_started(&self.probe)));
                    result.runs.push(self.not_started());
                }
            },
        }
        rigged_deck::add_any_in(self.ring, work, result);
        Ok(())
    }
}

/// The deck that any program is likeliest to play: one on which turns are taken, that students may
/// see, and whose cards a strict reader accepts.
fn usual_deck(ring: &Ring) -> Option<&Fixture> {
    let drawbacks = |it: &&Fixture| {
        let is_dealt_a_win = it.deck.deal().hands.iter().any(|hand| ring.rules.wins(hand));
        (is_dealt_a_win, it.hidden, it.deck.cards().contains(&Card(0)))
    };
    ring.fixtures.iter().min_by_key(drawbacks)
}
