//! From the files that one game left behind to a [`Run`].

use std::io;
use std::path::Path;

use super::config::Ring;
use super::judge::{Completeness, Convention, Judge, Judged, Mistake};
use super::rules::{Deck, Seat};
use super::transcript::{Files, Line, Transcript, Values};
use crate::finding::{Check, Doubt, Ending, Finding, Run, Severity, Verdict};
use crate::run::{Doing, Execution, Judgement, Stop};
use crate::util::disk::files_under;

/// A game that was stopped before any player had made this many turns is not shown to be endless.
pub const ENDLESS_TURNS: usize = 400;

/// The name by which findings call a program's standard output.
const CONSOLE: &str = "(standard output)";

const NULL: &str = "NullPointerException";
const CHANGED_WHILE_READ: &str = "ConcurrentModificationException";

/// Where a game's cards came from.
#[derive(Clone, Copy, Debug)]
pub enum Dealt<'a> {
    /// This deck, by a program whose way of setting up may be known.
    From(&'a Deck, Option<Convention>),
    /// The program made its own deck.
    Own { players: usize },
}

/// A game as its files tell it.
struct Reading {
    run: Run,
    /// How many turns each player made.
    turns: Vec<usize>,
    /// Whether any line says who won.
    is_decided: bool,
    /// Whether some player's record stops before its closing lines.
    is_cut_short: bool,
}

/// Judges a finished game whose files the student handed in, anywhere under `folder`.
pub fn judge_files(ring: &Ring, name: &str, dealt: Dealt<'_>, folder: &Path) -> io::Result<Run> {
    let transcript = transcript(ring, folder, "")?;
    Ok(read(ring, name, dealt, &transcript, Completeness::Finished).run)
}

/// Judges a game that we had a program play, and how it ended.
pub fn judge_execution(
    ring: &Ring,
    name: &str,
    dealt: Dealt<'_>,
    execution: &Execution,
) -> io::Result<Judgement> {
    let transcript = transcript(ring, &execution.output, &execution.stdout)?;
    let read = |completeness| read(ring, name, dealt, &transcript, completeness);
    let (mut ending, mut fault) = (execution.ending(), execution.fault(Check::Finishes));
    // A program that writes a whole game and then exits with a status has finished, with a slip.
    let is_whole = |game: &Reading| game.is_decided && !game.run.verdict.fails(Check::Files);
    let as_finished = execution.exit_status().map(|_| read(Completeness::Finished));
    let game = match as_finished.filter(|game| fault.is_none() || is_whole(game)) {
        Some(mut game) => {
            if game.is_cut_short && !game.run.verdict.passes() && transcript.has_turns() {
                blame_the_exit(&mut game.run.verdict, &read(Completeness::CutOff), execution);
            }
            game.run.verdict.findings.extend(silent_console(ring, &game.run.verdict, execution));
            fault.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
            ending = Ending::Finished;
            game
        }
        None if ending == Ending::Endless => read(Completeness::Endless),
        None => read(Completeness::CutOff),
    };
    let doubt = doubt(ring, dealt, execution, &game);
    let Reading { mut run, turns, is_decided, .. } = game;

    let findings = &mut run.verdict.findings;
    if let Some(mut fault) = fault {
        // Only a pile or a hand that is being written out is gone through from end to end.
        if execution.crashes.first().is_some_and(|it| it.class() == CHANGED_WHILE_READ) {
            fault = Mistake::NoJoin.behind(fault);
        }
        let drew_null = transcript.histories.values().any(|it| it.empty_move.is_some());
        let met_null = execution.crashes.first().is_some_and(|it| it.class() == NULL);
        fault.symptom = ending == Ending::Endless && !is_decided || drew_null && met_null;
        // What went wrong in the play came before the end, and may be why it came.
        let is_earlier = |it: &&Finding| fault.severity <= it.severity && it.check != Check::Format;
        findings.insert(findings.iter().take_while(is_earlier).count(), fault);
    } else if let Some(first) = findings.first_mut().filter(|_| !transcript.tells_of_play()) {
        // What it said as it left is the best clue to why there is no game.
        first.notes.extend(execution.tail_note());
    }
    run.verdict.checked.insert(Check::Finishes);
    let actors = turns.iter().filter(|&&turns| turns > 0).count();
    Ok(Judgement { run: Run { ending: Some(ending), doubt, ..run }, actors })
}

/// Marks the errors that come only of the files' stopping short as one mistake.
fn blame_the_exit(verdict: &mut Verdict, so_far: &Reading, execution: &Execution) {
    let exit = execution.threads.iter().find(|thread| thread.doing == Doing::Exiting);
    let mistake = if exit.is_some() { Mistake::NoJoin } else { Mistake::StopsShort };
    let is_a_result = |it: &&mut Finding| it.is_error() && !so_far.run.verdict.fails(it.check);
    for finding in verdict.findings.iter_mut().filter(is_a_result) {
        *finding = mistake.behind(finding.clone());
        if let Some(frame) = exit.and_then(|thread| thread.frame.as_ref()) {
            *finding = frame
                .show(finding.clone(), "the program exits here, before every player has finished")
                .help("join every player before the program exits");
        }
    }
}

/// The warning for a game whose winner is not named on the console, where the handout asks for that.
fn silent_console(ring: &Ring, verdict: &Verdict, execution: &Execution) -> Option<Finding> {
    let winner = verdict.winner.filter(|_| ring.layout.announces_winner)?;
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
/// files, or log a complaint, before they have a deck.
pub fn left_a_game(ring: &Ring, execution: &Execution) -> bool {
    let is_a_record = |file: std::path::PathBuf| {
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        name.iter().any(u8::is_ascii_digit) && file.metadata().is_ok_and(|it| it.len() > 0)
    };
    files_under(&execution.output).any(is_a_record) || on_console(ring, &execution.stdout).is_some()
}

fn doubt(ring: &Ring, dealt: Dealt<'_>, execution: &Execution, game: &Reading) -> Option<Doubt> {
    // A program that holds back its output plays an endless game in silence.
    let played_on = execution.ending() == Ending::Endless
        || execution.crashes.is_empty() && execution.stop == Stop::Spins;
    let is_proved = || matches!(dealt, Dealt::From(deck, _) if ring.always_ends(deck));
    let is_short = game.turns.iter().all(|&turns| turns < ENDLESS_TURNS);
    match execution.stop {
        _ if !played_on => None,
        Stop::OutOfTime if is_short => Some(Doubt::OutOfTime),
        _ => (!game.is_decided && !is_proved()).then_some(Doubt::EndlessDeck),
    }
}

/// The console is the record only of a program that writes no files.
pub fn transcript(ring: &Ring, folder: &Path, console: &str) -> io::Result<Transcript> {
    let files = Transcript::from_folder(folder, &ring.layout)?;
    let console = (!files.has_player_files()).then(|| on_console(ring, console));
    Ok(console.flatten().unwrap_or(files))
}

/// Any program may chatter on the console. Only whole turns make it the record of a game.
fn on_console(ring: &Ring, console: &str) -> Option<Transcript> {
    let console = Files::from([(CONSOLE.to_owned(), console.to_owned())]);
    Some(Transcript::from_files(&console, &ring.layout)).filter(Transcript::has_turns)
}

fn read(
    ring: &Ring,
    name: &str,
    dealt: Dealt<'_>,
    transcript: &Transcript,
    completeness: Completeness,
) -> Reading {
    let judged = judge(ring, dealt, transcript, completeness);
    let (turns, is_decided) = (judged.turns(), judged.is_decided());
    let is_cut_short = judged.is_cut_short();
    let picture = judged.picture().and_then(|picture| serde_json::to_value(picture).ok());
    let mut verdict = judged.verdict;
    transcript.quote(&mut verdict.findings);
    Reading {
        run: Run { picture, ..Run::new(name, None, verdict) },
        turns,
        is_decided,
        is_cut_short,
    }
}

pub fn judge<'a>(
    ring: &'a Ring,
    dealt: Dealt<'_>,
    transcript: &'a Transcript,
    completeness: Completeness,
) -> Judged<'a> {
    match dealt {
        Dealt::From(deck, convention) => {
            Judge { convention, ..ring.referee() }.judge(transcript, deck, completeness)
        }
        Dealt::Own { players } => ring.referee().judge_own_deal(transcript, players, completeness),
    }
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
        let game = generator::game(&ring.rules, &ring.layout, deck, None, 1).unwrap();
        let errors = |console: &str| -> Vec<Check> {
            let transcript = transcript(&ring, folder.path(), console).unwrap();
            let game =
                read(&ring, "deck", Dealt::From(deck, None), &transcript, Completeness::Finished);
            game.run.verdict.errors().map(|finding| finding.check).collect()
        };
        let whole_game: String = game.files.into_values().collect();
        assert_eq!(errors(&whole_game), []);
        assert_eq!(errors("player 1 hand: 1 2 3 4\nplayer 1 took 5 from deck 1\n"), [Check::Files]);
        fs::write(folder.path().join("player1_output.txt"), "").unwrap();
        assert_eq!(errors(&whole_game), [Check::Files]);
    }
}
