//! Checks of how a program behaves: its arguments, its ending and its line of output.

use super::examiner::{Examiner, Found};
use crate::finding::{Check, Ending, Finding, Severity};
use crate::run::Stop;
use crate::sandbox::End;

impl Examiner<'_> {
    pub fn zero_games(&mut self) -> Found {
        let earlier = self.play(self.short())?;
        let ran = (self.run)("0")?;
        let failure = ran
            .failure(Check::ZeroGames)
            .filter(|_| ran.stop != earlier.ran.stop || earlier.ran.ending() == Ending::Finished);
        let finding = match (failure, ran.result()) {
            (Some(failure), _) => failure,
            (None, Some(line)) if (line.won, line.lost) == (0, 0) => return Ok(None),
            _ => ran.blame(
                Check::ZeroGames,
                Severity::Error,
                "does not report 0 games won and 0 lost",
            ),
        };
        self.charge(finding.help("a count of 0 is valid, and so is leaving out the seed"), &[])
    }

    pub fn bad_arguments(&mut self) -> Found {
        // A program that refuses everything has not shown that it tells good from bad.
        self.play(self.short())?;
        let mut warnings = Vec::new();
        for arguments in ["", "-s 1 2 3", "-s 1 -3", "-s 1 many", "-s 1 -p clever 2"] {
            let ran = (self.run)(arguments)?;
            let blame = |severity, did: &str| ran.blame(Check::BadArguments, severity, did);
            let error = if ran.result().is_some() {
                blame(Severity::Error, "reports a result")
            } else if !ran.refused() {
                ran.failure(Check::BadArguments)
                    .unwrap_or_else(|| blame(Severity::Error, "exited with status 0"))
            } else if ran.stderr.trim().is_empty() && ran.stdout.trim().is_empty() {
                blame(Severity::Error, "stops without saying why")
            } else {
                if ran.stop != Stop::Ended(End::Exited(1)) {
                    warnings.push(blame(Severity::Warning, &format!("{}, and not 1", ran.stop)));
                } else if ran.stderr.trim().is_empty() {
                    let did = "complains on standard output, and not on standard error";
                    warnings.push(blame(Severity::Warning, did));
                }
                continue;
            };
            return Ok(Some(
                error.help(
                    "bad arguments should get a message on standard error, and exit status 1",
                ),
            ));
        }
        Ok(warnings.into_iter().next())
    }

    pub fn completes(&mut self) -> Found {
        Ok(self.invocations().find_map(|ran| ran.failure(Check::Completes)))
    }

    pub fn result_line(&mut self) -> Found {
        let mut warning = None;
        for ran in self.invocations() {
            let Some(line) = ran.result() else {
                if ran.ending() != Ending::Finished {
                    continue;
                }
                let finding = ran.blame(
                    Check::ResultLine,
                    Severity::Error,
                    "does not say how many games it won and lost",
                );
                return Ok(Some(
                    finding.help("print one line on standard output, such as `Won:  3 lost: 1`"),
                ));
            };
            let slip = |severity, message| {
                Finding::new(Check::ResultLine, severity, message)
                    .labels(ran.label(""))
                    .expected(line.proper())
            };
            if line.text.split_whitespace().ne(line.proper().split_whitespace()) {
                return Ok(Some(slip(
                    Severity::Error,
                    "the result is not worded as the handout has it",
                )));
            } else if line.text.trim_end() != line.proper() {
                warning.get_or_insert_with(|| {
                    slip(Severity::Warning, "the result is not spaced as the handout has it")
                });
            } else if ran.stdout.trim().lines().count() > 1 {
                warning.get_or_insert_with(|| {
                    ran.blame(Check::ResultLine, Severity::Warning, "prints more than its result")
                });
            }
        }
        self.play(self.short()).map(|_| warning)
    }

    pub fn totals(&mut self) -> Found {
        self.play(self.short()).map(|_| self.miscount())
    }

    pub fn miscount(&self) -> Option<Finding> {
        self.played.iter().find_map(|(call, ran)| {
            let (line, games) = (ran.result()?, call.seeds.count);
            let sum = line.won.saturating_add(line.lost);
            let message =
                format!("the games won and lost add up to {sum}, but {games} were asked for");
            (sum != games).then(|| {
                Finding::error(Check::Totals, message)
                    .labels(ran.label(format!("should add up to {games}")))
                    .help("count each game once, as either won or lost")
            })
        })
    }
}
