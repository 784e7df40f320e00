//! The one fold from the outcomes of a program's runs to how each check stands.

use std::collections::BTreeSet;

use super::mistakes::{self, Charge, Mistake, Roots};
use crate::finding::{Check, Doubt, Ending, Finding, Outcome, Run};

/// What a program's runs come to. Their order makes no difference to any check.
pub struct Fold<'a> {
    runs: &'a [Run],
    roots: Roots,
    pub mistakes: Vec<Mistake>,
}

/// What all the runs together show about one check. Of what single runs show, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion<'a> {
    /// No run could have exposed it.
    Untested,
    /// The mistake at this place in the list stopped each run that could have.
    Blocked {
        mistake: usize,
        why: &'a str,
    },
    /// No run passed it, and we could not tell whether some run did.
    Unsettled(&'a str),
    Passed,
    /// A run looks like a failure of it, or two kinds of run disagree.
    Suspect(&'a str),
    Failed,
}

impl<'a> Conclusion<'a> {
    /// Why the check is undecided, if it is.
    pub fn doubt(self) -> Option<&'a str> {
        match self {
            Self::Untested => Some("no run tested it"),
            Self::Unsettled(why) | Self::Suspect(why) => Some(why),
            Self::Blocked { .. } | Self::Passed | Self::Failed => None,
        }
    }
}

impl<'a> Fold<'a> {
    pub fn new(runs: &'a [Run], is_priced: impl Fn(Check) -> bool) -> Self {
        let roots = Roots::of(runs);
        Self { runs, mistakes: mistakes::gather(runs, &roots, is_priced), roots }
    }

    pub fn conclusion(&self, check: Check) -> Conclusion<'a> {
        let shown = |run| self.shown_by(run, check);
        let finished = self.runs.iter().filter(|run| run.ending == Some(Ending::Finished));
        let is_tested =
            self.runs.iter().any(|it| it.outcomes.passes(check) || it.outcomes.fails(check));
        match finished.filter_map(shown).max() {
            // More time would not help the runs that were stopped, if every finished one is blocked.
            Some(blocked @ Conclusion::Blocked { .. }) if !is_tested => blocked,
            _ => self.runs.iter().filter_map(shown).max().unwrap_or(Conclusion::Untested),
        }
    }

    /// On how many cases a run failed `check`, on how many others one passed it, and how many bear
    /// on it at all.
    pub fn cases(&self, check: Check) -> [u64; 3] {
        let names = |wanted: fn(Conclusion<'_>) -> bool| -> BTreeSet<&String> {
            let runs = self.runs.iter().filter(|run| self.shown_by(run, check).is_some_and(wanted));
            runs.map(|run| &run.name).collect()
        };
        let failed = names(|it| it == Conclusion::Failed);
        let passed = &names(|it| it == Conclusion::Passed) - &failed;
        [failed, passed, names(|_| true)].map(|names| names.len() as u64)
    }

    fn shown_by(&self, run: &'a Run, check: Check) -> Option<Conclusion<'a>> {
        let errors_of = |check| run.outcomes.errors().filter(move |it| it.check == check);
        match run.outcomes.of(check)? {
            Outcome::Fail => {
                let shown = errors_of(check).filter_map(|error| {
                    let (mistake, Mistake { charge, finding, .. }) = self.mistake_of(error)?;
                    match *charge {
                        Charge::Disputed(why) if finding.check == check => {
                            Some(Conclusion::Suspect(why))
                        }
                        _ if !run.counts() => None,
                        Charge::Under(charged) if charged == check => Some(Conclusion::Failed),
                        // One race hides no other, so the run shows that there are no more.
                        Charge::Under(_) if check == Check::DataRace => Some(Conclusion::Passed),
                        _ => Some(self.blocked(mistake, "another fault came first")),
                    }
                });
                shown.max()
            }
            _ if !run.counts() => None,
            Outcome::Pass => Some(Conclusion::Passed),
            Outcome::Unknown { doubt: Doubt::Slight, why } => Some(Conclusion::Unsettled(why)),
            Outcome::Unknown { doubt: Doubt::Grave, why } => Some(Conclusion::Suspect(why)),
            Outcome::Blocked { by, why } => Some(match run.outcomes.of(*by) {
                // What stood in the way may be no fault of the program's.
                Some(Outcome::Unknown { why, .. }) => Conclusion::Unsettled(why),
                _ => {
                    let counted = self.runs.iter().filter(|run| run.counts());
                    let elsewhere = counted.flat_map(|it| it.outcomes.errors());
                    let elsewhere = elsewhere.filter(|error| error.check == *by);
                    let mut faults = errors_of(*by).chain(run.outcomes.errors()).chain(elsewhere);
                    let mistake = faults.find_map(|error| self.mistake_of(error));
                    mistake.map_or(Conclusion::Unsettled(why), |(at, _)| self.blocked(at, why))
                }
            }),
        }
    }

    fn mistake_of(&self, error: &Finding) -> Option<(usize, &Mistake)> {
        let cause = self.roots.of_error(error);
        let mut errors = self.mistakes.iter().enumerate();
        errors.find(|(_, it)| it.cause == cause && it.charge != Charge::Warning)
    }

    /// Only a mistake that is proved can cost a check by blocking it.
    fn blocked(&self, mistake: usize, why: &'a str) -> Conclusion<'a> {
        match self.mistakes[mistake].charge {
            Charge::Disputed(why) => Conclusion::Unsettled(why),
            _ => Conclusion::Blocked { mistake, why },
        }
    }
}
