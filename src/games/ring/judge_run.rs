//! From the files that one game left behind to a [`Run`].

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::config::Ring;
use super::judge::{Completeness, OF_TURNS, Picture, Reading, Start};
use super::rules::{Deck, Seat};
use super::transcript::{Files, Line, Transcript, Values};
use super::{causes, culprit, standstill, threads};
use crate::finding::{self, Cause, Check, Doubt, Ending, Finding, Outcome, Run};
use crate::run::{Execution, Judge, Stop, Threading};
use crate::util::disk::files_under;

/// A game that was stopped before any player had made this many turns is not shown to be endless.
pub const ENDLESS_TURNS: usize = 400;

/// The name by which findings call a program's standard output.
const CONSOLE: &str = "(standard output)";

/// Judges a finished game whose files the student handed in, anywhere under `folder`.
pub fn judge_files(ring: &Ring, name: &str, start: Start<'_>, folder: &Path) -> io::Result<Run> {
    let transcript = transcript(ring, folder, "")?;
    let game = ring.read(&transcript, start, Completeness::Finished);
    Ok(run_of(Run::new(name, None, game.outcomes()), &game, game.picture()))
}

/// One game that we had a program play.
pub struct GameRun<'a> {
    pub ring: &'a Ring,
    pub start: Start<'a>,
    /// The assignment's deck whose game this was meant to be.
    pub meant: &'a Deck,
    pub execution: &'a Execution,
    /// Whether the program's players are known to wait for each other's turns.
    pub keeps_in_step: bool,
    /// Whether its shuffle was left out.
    pub is_unshuffled: bool,
}

impl GameRun<'_> {
    /// Judges what the program wrote, how it ended, and how it used its threads.
    pub fn judge(&self, name: &str, judge: &dyn Judge) -> io::Result<Run> {
        let Self { ring, execution, .. } = *self;
        let transcript = transcript(ring, &execution.output, &execution.stdout)?;
        let (game, ending) = self.game(&transcript);
        let mut found = game.findings.clone();
        let turns = game.turns();
        let players = (turns.len(), turns.iter().filter(|&&turns| turns > 0).count());
        found.extend(threads::shared_thread(ring, execution, players));
        let mut fault = self.fault(&game, ending, &found, &transcript);
        if execution.ending() == Ending::Finished && !transcript.tells_of_play() {
            // What it said as it left is the best clue to why there is no game.
            found.iter_mut().take(1).for_each(|it| it.notes.extend(execution.tail_note()));
        }
        if let Some(threading) = &execution.threading {
            let mut all = Vec::from_iter(found.iter_mut().chain(&mut fault));
            causes::trace_to_the_join(ring, threading, (&game, ending), &mut all);
            found = found.into_iter().map(|it| culprit::show(threading, &game, it)).collect();
            found.extend(self.keeps_in_step.then(|| threads::lock_step(ring, threading)).flatten());
        }

        let is_excused =
            fault.as_ref().is_some_and(|it| it.follows.is_none()) && self.may_not_end(&game);
        let fault = fault.map(|fault| match is_excused {
            true => Finding { help: None, ..fault.into_warning() }
                .note(format!("this is not charged, as {ENDLESS_DECK}")),
            false => fault,
        });
        let mut picture = game.picture();
        if let Some((picture, fault)) = picture.as_mut().zip(fault.as_ref())
            && ending != Ending::Finished
            && let Some(scene) = standstill::scene(ring, self.start, execution, &game)
        {
            picture.add(fault, scene);
        }
        let outcomes = execution.outcomes(judge, found, fault).with(
            is_excused.then_some(Check::Finishes),
            &Outcome::unknown(Doubt::Slight, ENDLESS_DECK),
        );
        let helped = Outcome::blocked(Check::Deal, "the program's shuffle was left out");
        let outcomes = outcomes.with(self.is_unshuffled.then_some(Check::Deal), &helped);
        let mut outcomes = game.complete(outcomes.passing([Check::Finishes]));
        if ending != Ending::Finished {
            let blocked = Outcome::blocked(Check::Finishes, "the game was cut off");
            outcomes = outcomes.with(OF_TURNS.into_iter().chain([Check::MissedWin]), &blocked);
        }
        let of_threads = [Check::Threads, Check::LockStep];
        let outcomes = match execution.kept_threads_idle(&outcomes) {
            Some(blocked) => outcomes.with(of_threads, &blocked),
            None if execution.threading.as_ref().is_some_and(|it| it.threads() > 1) => {
                outcomes.passing(of_threads)
            }
            None => outcomes,
        };
        Ok(run_of(Run::new(name, Some(ending), outcomes), &game, picture))
    }

    /// The game as far as it went. A program that writes a whole game and then exits with a status
    /// has finished, with a slip.
    fn game<'t>(&'t self, transcript: &'t Transcript) -> (Reading<'t>, Ending) {
        let Self { ring, start, execution, .. } = *self;
        let read = |completeness| ring.read(transcript, start, completeness);
        let is_whole = |game: &Reading<'_>| game.is_decided() && !fails(game, Check::Files);
        let ending = execution.ending();
        let as_finished = execution.exit_status().map(|_| read(Completeness::Finished));
        match as_finished.filter(|game| ending == Ending::Finished || is_whole(game)) {
            Some(mut game) => {
                let has_errors = game.findings.iter().any(Finding::is_error);
                if game.is_cut_short() && has_errors && transcript.tells_of_play() {
                    blame_the_ending(&mut game, &read(Completeness::CutOff), execution);
                }
                game.findings.extend(silent_console(ring, game.winner(), execution));
                (game, Ending::Finished)
            }
            None => (read(ending.into()), ending),
        }
    }

    /// The finding of `finishes`, with the earlier fault that it follows from.
    fn fault(
        &self,
        game: &Reading<'_>,
        ending: Ending,
        found: &[Finding],
        transcript: &Transcript,
    ) -> Option<Finding> {
        let fault = self.execution.fault(Check::Finishes)?;
        let is_alone = found.iter().any(|it| it.check == Check::Threads);
        let follows = match (ending, self.execution.crashes.first()) {
            (Ending::Finished, _) => return Some(fault.into_warning()),
            // A main thread that dies once the game is won may have begun the ending too soon.
            (_, Some(crash)) => causes::of_crash(crash, transcript)
                .or((crash.is_main && game.is_decided()).then_some(Cause::CutShort))
                .or_else(|| self.has_broken_a_turn(game).then(|| Cause::breach_of(Check::Turn))),
            _ if !game.is_decided() && (ending == Ending::Endless || is_alone) => {
                causes::of_no_ending(found)
            }
            _ => None,
        };
        Some(Finding { follows, ..fault })
    }

    /// Whether half a turn was left out, so that a hand has the wrong number of cards. A program that
    /// crashes may not have flushed the lines that show it.
    fn has_broken_a_turn(&self, written: &Reading<'_>) -> bool {
        let made = self.execution.threading.as_ref().and_then(|it| as_made(self.ring, it));
        let is_broken =
            |it| fails(&self.ring.read(it, self.start, Completeness::CutOff), Check::Turn);
        fails(written, Check::Turn) || made.as_ref().is_some_and(is_broken)
    }

    /// Whether the program was stopped in a game that legal play need never end.
    fn may_not_end(&self, game: &Reading<'_>) -> bool {
        // A program that holds back its output plays an endless game in silence.
        let Execution { stop, crashes, .. } = self.execution;
        let plays_on = self.execution.ending() == Ending::Endless
            || crashes.is_empty() && *stop == Stop::Spins;
        let is_proved =
            || matches!(self.start, Start::Deck(..)) && self.ring.always_ends(self.meant);
        plays_on && !game.is_decided() && !is_proved()
    }
}

const ENDLESS_DECK: &str = "the deck is not proved to end, so legal play may go on for ever";

fn fails(game: &Reading<'_>, check: Check) -> bool {
    game.findings.iter().any(|it| it.is_error() && it.check == check)
}

/// Traces the errors that come only of the files' stopping short to what stopped them.
fn blame_the_ending(game: &mut Reading<'_>, so_far: &Reading<'_>, execution: &Execution) {
    let threading = execution.threading.as_ref();
    let cause = causes::of_a_short_record(threading, game.winner());
    let has_company = threading.is_none_or(|it| it.ended_before(None).count() + 1 < it.threads());
    for finding in game.findings.iter_mut().filter(|it| it.is_error() && !fails(so_far, it.check)) {
        let short = finding.clone().following(cause.clone());
        *finding = match (execution.exit_frame().filter(|_| has_company), execution.kept.first()) {
            (Some(exit), _) => exit
                .show(short, "the program exits here, before every player has finished")
                .help("join every player before the program exits")
                .following(Cause::Unjoined),
            (None, Some(kept)) => {
                let died = format!("a task died of {}, which its `Future` kept", kept.class());
                kept.frames.iter().take(1).fold(short, |it, frame| frame.show(it, &died))
            }
            (None, None) => short,
        };
    }
}

/// The warning for a game whose winner is not named on the console, where the handout asks for that.
fn silent_console(ring: &Ring, winner: Option<usize>, execution: &Execution) -> Option<Finding> {
    let winner = winner.filter(|_| ring.layout.announces_winner)?;
    let line = ring.layout.line(Line::Wins, Values::of(Seat(winner - 1)))?;
    let is_said = speaks_of_a_win(&execution.stdout) || execution.stdout.contains(&line);
    let finding = Finding::warning(Check::Format, "the winner is not named on the console");
    (!is_said).then(|| finding.help(format!("print a line like `{line}` to standard output")))
}

pub fn speaks_of_a_win(console: &str) -> bool {
    let console = console.to_lowercase();
    ["win", "won", "victor"].iter().any(|word| console.contains(word))
}

/// Whether a run wrote something that looks like a game's record. Some programs create their
/// files, log a complaint, or write out a deck of bare numbers, before they have ours.
pub fn left_a_game(ring: &Ring, execution: &Execution) -> bool {
    let is_a_record = |file: std::path::PathBuf| {
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        let has_words =
            |file| BufReader::new(file).bytes().map_while(Result::ok).any(|it| it >= b'A');
        name.iter().any(u8::is_ascii_digit) && File::open(&file).is_ok_and(has_words)
    };
    files_under(&execution.output).any(is_a_record) || on_console(ring, &execution.stdout).is_some()
}

/// The console is the record only of a program that writes no files.
pub fn transcript(ring: &Ring, folder: &Path, console: &str) -> io::Result<Transcript> {
    let files = Transcript::from_folder(folder, &ring.layout)?;
    let console = (!files.has_player_files()).then(|| on_console(ring, console));
    Ok(console.flatten().unwrap_or(files))
}

/// The game in the lines that the threads made, whether or not those reached a file.
pub fn as_made(ring: &Ring, threading: &Threading) -> Option<Transcript> {
    // A line is seen where it is put together, and may be seen again where it is written.
    let (lines, mut sites) = (threading.every_line()?.iter(), BTreeMap::new());
    let made = lines.filter(|it| *sites.entry(&it.text).or_insert(it.site) == it.site);
    let made = made.flat_map(|line| [line.text.as_str(), "\n"]).collect();
    Some(Transcript::from_files(&Files::from([("lines".into(), made)]), &ring.layout))
}

/// Any program may chatter on the console. Only whole turns make it the record of a game.
fn on_console(ring: &Ring, console: &str) -> Option<Transcript> {
    let console = Files::from([(CONSOLE.to_owned(), console.to_owned())]);
    Some(Transcript::from_files(&console, &ring.layout)).filter(Transcript::has_turns)
}

fn run_of(run: Run, game: &Reading<'_>, picture: Option<Picture>) -> Run {
    let picture = picture.and_then(|picture| finding::Picture::of(&picture));
    Run { picture, winner: game.winner(), ..run }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::games::ring::generator;

    #[test]
    fn standard_output_is_the_record_only_of_a_program_that_writes_no_files() {
        let (ring, folder) = (Ring::classic(), tempfile::tempdir().unwrap());
        let deck = &ring.fixtures[0].deck;
        let game = generator::game(&ring, deck, None, 1).unwrap();
        let errors = |console: &str| -> Vec<Check> {
            let transcript = transcript(&ring, folder.path(), console).unwrap();
            let game = ring.read(&transcript, Start::Deck(deck, None), Completeness::Finished);
            game.findings.iter().filter(|it| it.is_error()).map(|finding| finding.check).collect()
        };
        let whole_game: String = game.files.into_values().collect();
        assert_eq!(errors(&whole_game), []);
        assert_eq!(errors("player 1 hand: 1 2 3 4\nplayer 1 took 5 from deck 1\n"), [Check::Files]);
        fs::write(folder.path().join("player1_output.txt"), "").unwrap();
        assert_eq!(errors(&whole_game), [Check::Files]);
    }
}
