//! From the files that one run left behind to a [`Run`].

use std::io;
use std::path::Path;

use crate::finding::{Check, Finding, Verdict};
use crate::games::ring::Ring;
use crate::games::ring::judge::Completeness;
use crate::games::ring::rules::Deck;
use crate::games::ring::transcript::{Files, Transcript};
use crate::grade::{Ending, Run};

/// The name by which findings call a program's standard output.
const CONSOLE: &str = "(standard output)";

/// A game that is over, one way or another.
pub struct Played<'a> {
    /// Its files are anywhere under here.
    pub folder: &'a Path,
    /// `None` if the student handed the files in.
    pub ending: Option<Ending>,
    pub console: &'a str,
    /// The `finishes` finding that explains the ending, if that needs one.
    pub cause: Option<Finding>,
}

pub struct Examined {
    pub run: Run,
    /// How many turns each player made.
    pub turns: Vec<usize>,
}

/// Judges a game of the deck called `name`, and weighs its ending against what its files show.
pub fn examine(ring: &Ring, name: &str, deck: &Deck, played: Played<'_>) -> io::Result<Examined> {
    let mut transcript = Transcript::from_folder(played.folder, &ring.layout)?;
    if !transcript.has_player_files() && !played.console.is_empty() {
        let console = Files::from([(CONSOLE.to_owned(), played.console.to_owned())]);
        let console = Transcript::from_files(&console, &ring.layout);
        // Any program may chatter there. Only whole turns make it the record of the game.
        if console.has_turns() {
            transcript = console;
        }
    }
    let course = match played.ending {
        None | Some(Ending::Finished) => Completeness::Finished,
        Some(Ending::Endless) => Completeness::Endless,
        Some(_) => Completeness::CutOff,
    };
    let judged = ring.referee().judge(&transcript, deck, course);
    let (turns, picture, decided) = (judged.turns(), judged.picture(), judged.is_decided());
    let mut verdict = judged.verdict;
    transcript.quote(&mut verdict.findings);
    if let Some(ending) = played.ending {
        weigh_ending(&mut verdict, ending, played.cause, decided);
    }
    let run = Run { picture, ..Run::new(name, played.ending, verdict) };
    Ok(Examined { run, turns })
}

/// Makes the `finishes` check. A game that a fault of play kept from ending is charged for that
/// fault, and not again for what had to follow.
fn weigh_ending(verdict: &mut Verdict, ending: Ending, cause: Option<Finding>, decided: bool) {
    let keeps_from_ending = |finding: &&mut Finding| {
        let stalls = [Check::Hoarding, Check::MissedWin, Check::Strategy, Check::Ring, Check::Deal];
        ending == Ending::Endless
            && !decided
            && finding.is_error()
            && stalls.contains(&finding.check)
    };
    if let Some(root) = verdict.findings.iter_mut().find(keeps_from_ending) {
        root.notes.push("the game never ended, and was stopped".to_owned());
        return verdict.block([Check::Finishes], "the game has no ending");
    }
    verdict.checked.insert(Check::Finishes);
    if let Some(cause) = cause {
        // What went wrong in the play came before the end, and may be why it came.
        let earlier = |finding: &Finding| {
            cause.severity <= finding.severity && finding.check != Check::Format
        };
        let place = verdict.findings.iter().take_while(|finding| earlier(finding)).count();
        verdict.findings.insert(place, cause);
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
            let played = Played {
                folder: folder.path(),
                ending: Some(Ending::Finished),
                console,
                cause: None,
            };
            let findings = examine(&ring, "deck", deck, played).unwrap().run.verdict.findings;
            findings
                .iter()
                .filter(|finding| finding.is_error())
                .map(|finding| finding.check)
                .collect()
        };
        let whole_game: String = game.files.into_values().collect();
        assert_eq!(errors(&whole_game), []);
        assert_eq!(errors("player 1 hand: 1 2 3 4\nplayer 1 took 5 from deck 1\n"), [Check::Files]);
        fs::write(folder.path().join("player1_output.txt"), "").unwrap();
        assert_eq!(errors(&whole_game), [Check::Files]);
    }
}
