//! What one student's program is tried on.

use std::io;
use std::path::Path;

use super::config::Ring;
use super::decks::Fixture;
use super::judge::{Completeness, Convention};
use super::judge_run::{Dealt, judge_execution, left_a_game, transcript};
use super::launch::{LaunchMode, Offer, has_started, try_out, why_not_started};
use super::rules::{Card, Deck};
use super::survey::{self, Sample};
use super::transcript::drawers;
use super::trials::Bench;
use super::{bad_input, mistakes, rigged_deck};
use crate::finding::{Check, Ending, Evidence, Run, Severity, StudentResult};
use crate::games::Examination;
use crate::run::{Case, Execution, Input, Judge, Judgement, Prober};

/// The most runs that are made to see how a program sets up its games.
const SURVEY_RUNS: usize = 3;

pub struct RingExamination<'a> {
    ring: &'a Ring,
    prober: Prober<'a>,
    mode: LaunchMode<'a>,
    /// The program's first run in that mode.
    probe: Execution,
    plays: Plays<'a>,
    convention: Option<Convention>,
}

/// What a program plays when it is given a deck.
#[derive(Clone, Copy, Debug)]
enum Plays<'a> {
    Nothing,
    /// The deck that it is given. This is one that it is known to accept.
    Ours(&'a Deck),
    OwnDeck,
}

impl<'a> RingExamination<'a> {
    pub fn begin(ring: &'a Ring, prober: Prober<'a>) -> io::Result<Self> {
        let usual = usual_deck(ring).ok_or_else(|| io::Error::other("there is no deck"))?;
        let (mode, probe) = LaunchMode::find(ring, prober, usual)?;
        let mut this = Self { ring, prober, mode, probe, plays: Plays::Nothing, convention: None };
        this.plays = match has_started(ring, &this.probe) {
            true if this.ignores(usual)? => Plays::OwnDeck,
            true => Plays::Ours(usual),
            false => this.any_deck_played()?.map_or(Plays::Nothing, Plays::Ours),
        };
        if let Plays::Ours(_) = this.plays {
            this.convention = this.survey(usual)?;
        }
        Ok(this)
    }

    /// How the program sets up its games, as the probe and a few more runs show it.
    fn survey(&self, usual: &'a Deck) -> io::Result<Option<Convention>> {
        let sample = |deck, execution: &Execution| {
            let is_whole = execution.ending() == Ending::Finished;
            let completeness = if is_whole { Completeness::Finished } else { Completeness::CutOff };
            let transcript = transcript(self.ring, &execution.output, &execution.stdout)?;
            Ok(Sample { deck, transcript, completeness })
        };
        // With two players, a ring that runs backwards is the same ring.
        let decks = self.ring.fixtures.iter().map(|fixture| &fixture.deck);
        let others = decks.filter(|&deck| deck != usual && deck.players() > 2).take(SURVEY_RUNS);
        let run = |deck: &'a Deck| {
            sample(deck, &self.prober.run(&self.mode.input(deck, &deck.into()), |_| true)?)
        };
        survey::settle(self.ring, [sample(usual, &self.probe)].into_iter().chain(others.map(run)))
    }

    /// Whether the program deals a deck of its own, as the handout may let it: its game was not dealt
    /// from ours, and it plays just as well when there is no deck at all.
    fn ignores(&self, deck: &Deck) -> io::Result<bool> {
        if !self.prober.native.program.launch.allows_own_deck() {
            return Ok(false);
        }
        let verdict =
            judge_execution(self.ring, "", Dealt::From(deck, None), &self.probe)?.run.verdict;
        let is_sound = |check| verdict.checked.contains(&check) && !verdict.fails(check);
        if is_sound(Check::Deal) && is_sound(Check::Hand) {
            return Ok(false);
        }
        let input = self.mode.input(deck, &Offer { cards: None, ..deck.into() });
        Ok(left_a_game(self.ring, &try_out(self.ring, self.prober, &input)?))
    }

    /// A program that refuses the usual deck may yet play others.
    fn any_deck_played(&self) -> io::Result<Option<&'a Deck>> {
        let inputs: Vec<Input> = self.decks().into_iter().map(|case| case.input).collect();
        let is_started = |it: &Execution| left_a_game(self.ring, it);
        let executions = self.prober.run_all(&Vec::from_iter(&inputs), is_started)?;
        let played = executions.iter().position(|execution| has_started(self.ring, execution));
        Ok(played.map(|index| &self.ring.fixtures[index].deck))
    }

    fn decks(&self) -> Vec<Case> {
        let case = |(name, Fixture { deck, hidden, .. }): (String, &Fixture)| Case {
            is_hidden: *hidden,
            name,
            input: self.mode.input(deck, &deck.into()),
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
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Judgement> {
        let named = self.named().find(|(name, _)| *name == case.name);
        let (_, fixture) = named.ok_or_else(|| io::Error::other("there is no such deck"))?;
        let dealt = match self.plays {
            Plays::OwnDeck => Dealt::Own { players: fixture.deck.players() },
            _ => Dealt::From(&fixture.deck, self.convention),
        };
        let mut judgement = judge_execution(self.ring, &case.name, dealt, execution)?;
        let Judgement { run, actors } = &mut judgement;
        if let (Plays::Ours(usual), false) = (self.plays, run.verdict.passes())
            && let Some(verdict) = mistakes::wrong_start(self.ring, usual, &fixture.deck, execution)
        {
            *run = Run::new(&case.name, run.ending, verdict);
        } else if run.verdict.fails(Check::Finishes) {
            mistakes::run_for_start(self.prober.native.program, *actors, &mut run.verdict);
        }
        Ok(judgement)
    }

    fn turn_takers(&self, lines: &[&str]) -> Vec<Option<String>> {
        let drawers = drawers(lines, &self.ring.layout).into_iter();
        drawers.map(|number| Some(format!("player {}", number?))).collect()
    }

    fn severity(&self, check: Check) -> Severity {
        self.ring.policy.severity_of_check(check)
    }
}

impl Examination for RingExamination<'_> {
    fn cases(&self) -> Option<(Vec<Case>, &dyn Judge)> {
        Some((self.decks(), self))
    }

    fn not_started(&self) -> Option<String> {
        // The assignment says what the program's file is called, so its absence is no mystery.
        let is_explained = self.prober.native.program.missing_file(&self.probe).is_some();
        (matches!(self.plays, Plays::Nothing) && !is_explained)
            .then(|| why_not_started(&self.probe))
    }

    fn conclude(&self, work: &Path, result: &mut StudentResult) -> io::Result<()> {
        mistakes::show_idle_threads(self.prober.native.program, &mut result.runs);
        result.notes.extend(self.mode.note().map(str::to_owned));
        let made = |folder| format!("the folder `{folder}` was made for the program to write in");
        result.notes.extend(self.probe.folders_used.iter().map(made));
        let missing = self.prober.native.program.missing_file(&self.probe);
        let missing = missing.filter(|_| matches!(self.plays, Plays::Nothing));
        result.notes.extend(missing.map(|file| format!("the work has no `{file}` to run")));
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
            Plays::Ours(deck) => {
                let bench = Bench { ring: self.ring, prober: self.prober, mode: &self.mode, deck };
                result.runs.extend(bench.old_output(&self.probe)?);
                if tries_input {
                    result.runs.extend(bad_input::try_all(bench)?);
                    result.runs.extend(bench.edges()?);
                }
            }
            Plays::Nothing => result.runs.extend(tries_input.then(bad_input::blocked)),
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
