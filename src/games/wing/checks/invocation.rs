//! One run of a program, and the counts in what it printed.

use crate::finding::{Check, Ending, Finding, Label, Severity};
use crate::games::wing::engine::Tally;
use crate::run::{Crash, Execution, Stop};
use crate::sandbox::End;
use crate::util::text::clip;

#[derive(Clone, Debug)]
pub struct Invocation {
    /// Separated by spaces.
    pub arguments: String,
    pub stop: Stop,
    pub crash: Option<Crash>,
    pub stdout: String,
    pub stderr: String,
}

/// The line that gives the counts.
#[derive(Clone, Copy)]
pub struct ResultLine<'a> {
    /// From 1.
    number: u32,
    pub text: &'a str,
    pub won: u64,
    pub lost: u64,
}

impl ResultLine<'_> {
    /// The line as it should be written.
    pub fn proper(self) -> String {
        Tally { won: self.won, lost: self.lost, ..Tally::default() }.to_string()
    }
}

impl Invocation {
    pub fn new(arguments: &str, execution: Execution) -> Self {
        let Execution { stop, crashes, stdout, stderr, .. } = execution;
        Self {
            arguments: arguments.to_owned(),
            stop,
            crash: crashes.into_iter().next(),
            stdout,
            stderr,
        }
    }

    pub fn ending(&self) -> Ending {
        self.stop.ending(self.crash.is_some())
    }

    /// Whether the program chose to stop with an error.
    pub fn refused(&self) -> bool {
        self.crash.is_none() && matches!(self.stop, Stop::Ended(End::Exited(1..)))
    }

    /// The last line that gives a number of wins and of losses, however it is worded. If the two
    /// are on lines of their own, it is the later of them.
    pub fn result(&self) -> Option<ResultLine<'_>> {
        let (mut won, mut lost, mut last) = (None, None, None);
        for (number, text) in (1..).zip(self.stdout.lines()) {
            let found = counts(text);
            if found != (None, None) {
                (won, lost, last) = (found.0.or(won), found.1.or(lost), Some((number, text)));
            }
        }
        let (number, text) = last?;
        Some(ResultLine { number, text, won: won?, lost: lost? })
    }

    /// Points at the result, under a name that says which run printed it.
    pub fn label(&self, note: impl Into<String>) -> Option<Label> {
        let line = self.result()?;
        Some(
            Label::new(format!("output of `{}`", self.arguments), line.number, note)
                .quoting(line.text),
        )
    }

    /// A finding that the program `did` something with these arguments, with what it said.
    pub fn blame(&self, check: Check, severity: Severity, did: &str) -> Finding {
        let with = match &self.arguments[..] {
            "" => "no arguments".to_owned(),
            arguments => format!("`{arguments}`"),
        };
        let finding = Finding::new(check, severity, format!("with {with}, the program {did}"));
        let said = [&self.stderr, &self.stdout].into_iter().find(|text| !text.trim().is_empty());
        match (self.crash.as_ref().and_then(|crash| crash.frames.first()), said) {
            (Some(frame), _) => frame.show(finding, "thrown here"),
            (None, Some(said)) => {
                let lines: Vec<_> =
                    said.trim().lines().take(4).map(|line| clip(line, 160)).collect();
                finding.note(format!("it printed:\n{}", lines.join("\n")))
            }
            (None, None) => finding,
        }
    }

    /// An error of `check` for a run that should have finished, unless it did.
    pub fn failure(&self, check: Check) -> Option<Finding> {
        let did = self
            .crash
            .as_ref()
            .map_or_else(|| self.stop.to_string(), |crash| format!("died of {}", crash.class()));
        let finding = self.blame(check, Severity::Error, &did);
        match self.ending() {
            Ending::Finished => None,
            Ending::Spinning => Some(finding.help(
                "can a game go round for ever? Moving a wing's card to an empty wing, or turning \
                 over a stock that gave no move, must not keep it going.",
            )),
            _ => Some(finding.help("run it yourself with these arguments, and see where it stops")),
        }
    }
}

/// The wins and the losses that a line gives, after their words as in `Won: 3`, or else before
/// them as in `3 wins, 2 losses`.
fn counts(line: &str) -> (Option<u64>, Option<u64>) {
    let line = line.to_lowercase();
    let words: Vec<&str> = line
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !["", "game", "games"].contains(word))
        .collect();
    let find = |names: &[&str]| words.iter().position(|word| names.contains(word));
    let places = [find(&["won", "win", "wins"]), find(&["lost", "loss", "losses", "loses"])];
    let number = |place: Option<usize>| words.get(place?)?.parse::<u64>().ok();
    let after = places.map(|place| number(place.map(|place| place + 1)));
    let before = places.map(|place| number(place.and_then(|place| place.checked_sub(1))));
    let is_whole = |numbers: [Option<u64>; 2]| {
        numbers.map(|n| n.is_some()) == places.map(|place| place.is_some())
    };
    [after, before].into_iter().find(|&numbers| is_whole(numbers)).unwrap_or_default().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_however_they_are_worded() {
        for line in [
            "Won:  3 lost: 2",
            "WINS=3, LOSSES=2",
            "3 wins, 2 losses",
            "lost 2 games, won 3",
            "5 games: 3 won, 2 lost",
        ] {
            assert_eq!(counts(line), (Some(3), Some(2)), "{line}");
        }
        assert_eq!(counts("Games won: 3"), (Some(3), None));
        assert_eq!(counts("you won"), (None, None));
        assert_eq!(counts("Won: 99999999999999999999999 lost: 1"), (None, None));
    }
}
