//! A program's runs on real threads: finding how it takes its deck, then a game on each.

use std::collections::BTreeSet;
use std::io;

use super::build::{lacks_its_tool, ours};
use super::session::{Purpose, Session};
use super::stage::{Allowance, Input};
use super::watchdog::{Stop, Watched};
use super::{Program, Runner};
use crate::disk::files_under;
use crate::finding::{Check, Finding, Severity};
use crate::games::ring::judge_run::{Played, examine};
use crate::games::ring::rules::Card;
use crate::games::ring::{Fixture, Ring};
use crate::grade::{Ending, Outcome, Run};
use crate::jvm::Exception;
use crate::sandbox::End;
use crate::text;

/// The checks that can be made without knowing the deck.
const DECKLESS: [Check; 5] =
    [Check::Files, Check::Format, Check::Ring, Check::Turn, Check::Finishes];

/// How often a program is run again because it named a folder that it missed.
const MAX_LESSONS: usize = 2;

impl Runner<'_> {
    /// Runs the program on every deck, and on bad input. On the way it learns how the program
    /// takes its deck, which [`Program::lay_out`] then follows.
    pub fn play(&self, ring: &Ring, program: &mut Program, purpose: Purpose) -> Outcome {
        self.try_to_play(ring, program, purpose).unwrap_or_else(ours)
    }

    /// Learns only how the program takes its deck, as [`play`](Self::play) would.
    pub fn rehearse(&self, ring: &Ring, program: &mut Program) -> io::Result<()> {
        let usual = Input::from(&ring.fixtures[usual_deck(ring)].deck);
        self.find_approach(ring, program, Purpose::CrossCheck, &[usual]).map(drop)
    }

    fn try_to_play(
        &self,
        ring: &Ring,
        program: &mut Program,
        purpose: Purpose,
    ) -> io::Result<Outcome> {
        let mut fixtures: Vec<&Fixture> = ring.fixtures.iter().collect();
        let usual = usual_deck(ring);
        fixtures[..=usual].rotate_right(1);
        let inputs: Vec<Input> =
            fixtures.iter().map(|fixture| Input::from(&fixture.deck)).collect();
        let mut games = self.find_approach(ring, program, purpose, &inputs)?;
        program.has_played = games.iter().any(has_started);

        let session = Session { runner: self, ring, program, purpose };
        session.confirm(&inputs, &mut games, |_| true)?;
        let runs = fixtures.iter().zip(&games).map(|(fixture, game)| session.judge(fixture, game));
        let mut outcome = Outcome {
            runs: runs.collect::<io::Result<_>>()?,
            notes: allowances(program, &games),
            ..Outcome::default()
        };
        if session.plays_its_own_deck(&inputs[0], &outcome)? {
            excuse_own_deck(&mut outcome);
            program.has_played = false;
            return Ok(outcome);
        }
        outcome.runs[..=usual].rotate_left(1);
        if program.launch.tries_bad_input() {
            let played = fixtures.iter().zip(&games).find(|(_, game)| has_started(game));
            let session = Session { purpose: Purpose::BadInput, ..session };
            outcome.runs.extend(session.try_bad_input(played.map(|(fixture, _)| &fixture.deck))?);
        }
        if !program.has_played {
            outcome.review.push("the program never started a game; it may need a launch of its own, in `[launch.student.ID]`".to_owned());
        }
        Ok(outcome)
    }

    /// Plays every input, with the first allowance that starts a game. If none does, the plain runs
    /// stand.
    fn find_approach(
        &self,
        ring: &Ring,
        program: &mut Program,
        purpose: Purpose,
        inputs: &[Input],
    ) -> io::Result<Vec<Watched>> {
        let attempt = |program: &mut Program, allowance, promising| {
            program.approach.allowance = allowance;
            Session { runner: self, ring, program, purpose }.watch_all(inputs, promising)
        };
        for allowance in Allowance::ALL {
            let mut games = attempt(program, allowance, has_started as fn(&Watched) -> bool)?;
            for _ in 0..MAX_LESSONS {
                if program.expects.learn(&games[0].stderr) | program.expects.learn(&games[0].stdout)
                {
                    games = attempt(program, allowance, has_started)?;
                }
            }
            let first = &games[0];
            if let (Some(line), Stop::Ended(end)) = (&program.launch.run, first.stop)
                && lacks_its_tool(line, end)
            {
                let said = text::clip(first.stderr.trim(), 200);
                return Err(io::Error::other(format!("this machine cannot run `{line}`: {said}")));
            }
            if games.iter().any(has_started) {
                let session = Session { runner: self, ring, program, purpose };
                games.extend(session.watch_all(&inputs[games.len()..], |_| true)?);
                return Ok(games);
            }
            // Trying everything on a program that floods each time would take long and find nothing.
            if first.stop.is_a_time_out() && allowance != Allowance::None {
                break;
            }
        }
        attempt(program, Allowance::None, |_| true)
    }
}

impl Session<'_> {
    fn judge(&self, fixture: &Fixture, game: &Watched) -> io::Result<Run> {
        let examine = |ending, cause| {
            let played =
                Played { folder: &game.output, ending: Some(ending), console: &game.stdout, cause };
            Ok::<_, io::Error>(examine(self.ring, &fixture.name, &fixture.deck, played)?.run)
        };
        let (ending, cause) = self.program.ending(game, Check::Finishes);
        let warning = cause.clone().map(|cause| Finding { severity: Severity::Warning, ..cause });
        let doubt = |help: &str| warning.clone().map(|it| it.for_review().help(help));
        // Some endings are no fault in themselves, so only a fault in the play makes them count.
        let excused = match (ending, game.stop) {
            // `System.exit(1)` after a whole, right game is a slip and not a crash.
            (_, Stop::Ended(End::Exited(1..))) if game.stderr.is_empty() => {
                examine(Ending::Finished, warning)?
            }
            (Ending::Endless, Stop::Slow) => {
                let doubt = doubt("`wall_seconds` in `[launch]` gives it longer")
                    .filter(|_| self.purpose == Purpose::Marks);
                let run = examine(ending, doubt)?;
                return Ok(Run { counts: !run.verdict.passes(), ..run });
            }
            (Ending::Endless | Ending::Spinning, _) if !self.ring.always_ends(&fixture.deck) => {
                let doubt = doubt("this deck is not proved to end, so the fault may be the deck's");
                Run { counts: false, ..examine(ending, doubt)? }
            }
            (Ending::Finished, _) if !left_a_game(game) => {
                // What it said as it left is the best clue to why there are no files.
                let mut run = examine(ending, cause)?;
                let findings = &mut run.verdict.findings;
                findings
                    .first_mut()
                    .into_iter()
                    .for_each(|first| first.notes.extend(game.parting_words()));
                return Ok(run);
            }
            _ => return examine(ending, cause),
        };
        if excused.verdict.passes() { Ok(excused) } else { examine(ending, cause) }
    }

    /// Whether the program ignores our deck, as the sheet lets it: no game fits its deck, and it
    /// plays just as well when there is no deck at all.
    fn plays_its_own_deck(&self, input: &Input, outcome: &Outcome) -> io::Result<bool> {
        let misfits = |run: &Run| {
            run.verdict.findings.iter().any(|it| it.is_error() && !DECKLESS.contains(&it.check))
        };
        let without_a_deck = [Input { cards: None, ..input.clone() }];
        Ok(self.program.launch.allows_own_deck()
            && 2 * outcome.runs.iter().filter(|run| misfits(run)).count() > outcome.runs.len()
            && self.watch_all(&without_a_deck, |_| true)?.iter().all(left_a_game))
    }
}

/// What the student is told about how their program was built and started.
fn allowances(program: &Program, games: &[Watched]) -> Vec<String> {
    let mut notes = program.notes.clone();
    notes.extend(program.approach.allowance.note().map(str::to_owned));
    if program.approach.terminal && program.java().is_some() {
        notes.push(
            "the program was given a terminal, without which `System.console()` is null".to_owned(),
        );
    }
    let folders: BTreeSet<&str> = games.iter().flat_map(|game| game.stage.folders_used()).collect();
    notes.extend(
        folders
            .iter()
            .map(|folder| format!("the folder `{folder}` was made for the program to write in")),
    );
    notes
}

/// Keeps one run of a program that dealt its own deck, and of that only what needs no deck.
fn excuse_own_deck(outcome: &mut Outcome) {
    outcome.runs.truncate(1);
    for run in &mut outcome.runs {
        // Its own deck may be one that no legal play ends.
        let is_kept = |check: &Check| {
            DECKLESS.contains(check)
                && (*check != Check::Finishes || run.ending != Some(Ending::Endless))
        };
        run.verdict.findings.retain(|finding| is_kept(&finding.check));
        run.verdict.checked.retain(is_kept);
        run.verdict.blocked.clear();
        run.deck = "its own deck".to_owned();
    }
    outcome.notes.push("the program makes its own deck, which the sheet allows, so its play could not be checked against ours".to_owned());
    outcome.review.push("the program makes its own deck: only its files and its ending are marked, so its play needs a look".to_owned());
}

/// The index of the deck that any program is likeliest to play: one on which turns are taken, that
/// students may see, and whose cards a strict reader accepts.
fn usual_deck(ring: &Ring) -> usize {
    let drawbacks = |(_, it): &(usize, &Fixture)| {
        let is_dealt_a_win = it.deck.deal().hands.iter().any(|hand| ring.rules.wins(hand));
        (is_dealt_a_win, it.hidden, it.deck.cards().contains(&Card(0)))
    };
    ring.fixtures.iter().enumerate().min_by_key(drawbacks).map_or(0, |(index, _)| index)
}

/// Whether a run wrote something that looks like a game's record. Some programs create their
/// files, or log a complaint, before they have a deck.
fn left_a_game(run: &Watched) -> bool {
    let is_numbered =
        |name: &std::ffi::OsStr| name.as_encoded_bytes().iter().any(u8::is_ascii_digit);
    files_under(&run.output).any(|file| {
        file.file_name().is_some_and(is_numbered) && file.metadata().is_ok_and(|it| it.len() > 0)
    }) || run.stdout.contains(" draws ") && run.stdout.contains("WIN")
}

/// Whether a run got past its input. One that hangs, fills its heap or loses a player did, even if
/// it flushed no file.
fn has_started(run: &Watched) -> bool {
    left_a_game(run)
        || Exception::first_in(&run.stderr)
            .is_some_and(|(it, _)| it.thread != "main" || it.class() == "OutOfMemoryError")
        || !matches!(
            run.stop,
            Stop::Ended(End::Exited(_) | End::Signalled(_)) | Stop::Asks | Stop::Floods
        )
}
