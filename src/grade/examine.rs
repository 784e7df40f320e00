//! From the files that one run left behind to a [`Run`].

use std::io;
use std::path::Path;

use super::{Ending, Run};
use crate::assignment::Ring;
use crate::finding::{Check, Finding, Verdict};
use crate::judge::Course;
use crate::rules::Deck;
use crate::transcript::{Files, Transcript};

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
    if !transcript.tells_of_play() && !played.console.is_empty() {
        let console = Files::from([(CONSOLE.to_owned(), played.console.to_owned())]);
        let console = Transcript::from_files(&console, &ring.layout);
        // Any program announces its winner there. Only moves make it the record of the game.
        if console
            .accounts
            .values()
            .any(|account| !account.log.is_empty())
        {
            transcript = console;
        }
    }
    let course = match played.ending {
        None | Some(Ending::Finished) => Course::Finished,
        Some(Ending::Endless) => Course::Endless,
        Some(_) => Course::CutOff,
    };
    let judged = ring.referee().judge(&transcript, deck, course);
    let (turns, picture, decided) = (judged.turns(), judged.picture(), judged.is_decided());
    let mut verdict = judged.verdict;
    transcript.quote(&mut verdict.findings);
    if let Some(ending) = played.ending {
        weigh_ending(&mut verdict, ending, played.cause, decided);
    }
    let run = Run {
        picture,
        ..Run::new(name, played.ending, verdict)
    };
    Ok(Examined { run, turns })
}

/// Makes the `finishes` check. A game that a fault of play kept from ending is charged for that
/// fault, and not again for what had to follow.
fn weigh_ending(verdict: &mut Verdict, ending: Ending, cause: Option<Finding>, decided: bool) {
    let keeps_from_ending = |finding: &&mut Finding| {
        let stalls = [
            Check::Hoarding,
            Check::MissedWin,
            Check::Strategy,
            Check::Ring,
            Check::Deal,
        ];
        ending == Ending::Endless
            && !decided
            && finding.is_error()
            && stalls.contains(&finding.check)
    };
    if let Some(root) = verdict.findings.iter_mut().find(keeps_from_ending) {
        root.notes
            .push("the game never ended, and was stopped".to_owned());
        return verdict.block([Check::Finishes], "the game has no ending");
    }
    verdict.checked.insert(Check::Finishes);
    if let Some(cause) = cause {
        // What went wrong in the play came before the end, and may be why it came.
        let earlier = |finding: &Finding| {
            cause.severity <= finding.severity && finding.check != Check::Format
        };
        let place = verdict
            .findings
            .iter()
            .take_while(|finding| earlier(finding))
            .count();
        verdict.findings.insert(place, cause);
    }
}
