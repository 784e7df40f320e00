//! The order of the checks, and the runs that they share.
//!
//! One mistake is charged once: where a check fails only because something more basic did, it is
//! blocked by that fault and gets no finding of its own.

use std::io;

use super::invocation::Invocation;
use crate::finding::{Check, Doubt, Ending, Finding, Outcome, Outcomes, Run};
use crate::games::wing::Wing;
use crate::games::wing::engine::{Seeds, Style};
use crate::run::Stop;
use crate::sandbox::End;

/// How many games are played one at a time.
pub const SINGLES: u64 = 4;

/// Runs every check on the program that `run` starts, and gives a [`Run`] for each.
pub fn examine(wing: &Wing, run: impl Fn(&str) -> io::Result<Invocation>) -> io::Result<Vec<Run>> {
    let mut examiner = Examiner { wing, run: &run, played: Vec::new(), runs: Vec::new() };
    // A short run first, so that a program that hangs in a long one still shows its result line.
    if let Err(Halt::Ours(error)) = examiner.play(examiner.short()) {
        return Err(error);
    }
    examiner.settle(Check::Repeatable, Examiner::repeatable)?;
    examiner.settle(Check::SeedSequence, Examiner::seed_sequence)?;
    examiner.settle(Check::Styles, Examiner::styles)?;
    if wing.exact {
        examiner.settle(Check::ExactCounts, Examiner::exact_counts)?;
    }
    examiner.settle(Check::ZeroGames, Examiner::zero_games)?;
    examiner.settle(Check::BadArguments, Examiner::bad_arguments)?;

    // These look over all the runs above, and are the root of most else, so they are told first.
    let later = examiner.runs.len();
    examiner.settle(Check::Completes, Examiner::completes)?;
    examiner.settle(Check::ResultLine, Examiner::result_line)?;
    examiner.settle(Check::Totals, Examiner::totals)?;
    examiner.runs.rotate_left(later);
    Ok(examiner.runs)
}

/// What a report calls the runs on which a check is made.
fn run_name(check: Check) -> &'static str {
    match check {
        Check::ResultLine => "valid arguments, read for wording",
        Check::Totals => "valid arguments, read for totals",
        Check::ZeroGames => "a count of 0",
        Check::Repeatable => "repeated seeds",
        Check::SeedSequence => "seeds played together and apart",
        Check::Styles => "each style",
        Check::ExactCounts => "the reference's seeds",
        Check::BadArguments => "bad arguments",
        _ => "valid arguments",
    }
}

/// Valid arguments.
#[derive(Clone, Copy, PartialEq)]
pub struct Call {
    pub seeds: Seeds,
    style: Option<Style>,
}

impl Call {
    pub fn of(first: i64, count: u64) -> Self {
        Self { seeds: Seeds { first, count }, style: None }
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style: Some(style), ..self }
    }

    pub fn arguments(self) -> String {
        let style = self.style.map(|style| format!("-p {style} ")).unwrap_or_default();
        format!("-s {} {style}{}", self.seeds.first, self.seeds.count)
    }
}

/// A run that gave a result.
pub struct Played {
    pub ran: Invocation,
    pub won: u64,
}

/// Why a check stopped short.
#[derive(derive_more::From)]
pub enum Halt {
    Fails(Box<Finding>),
    /// The fault in this check came first.
    Blocked(Check, String),
    Undecided(&'static str),
    #[from]
    Ours(io::Error),
}

pub type Found = Result<Option<Finding>, Halt>;

pub struct Examiner<'a> {
    pub wing: &'a Wing,
    pub run: &'a dyn Fn(&str) -> io::Result<Invocation>,
    /// Each run on valid arguments, but for those whose failure another check has charged.
    pub played: Vec<(Call, Invocation)>,
    runs: Vec<Run>,
}

impl Examiner<'_> {
    fn settle(&mut self, check: Check, make: impl FnOnce(&mut Self) -> Found) -> io::Result<()> {
        let unmade = |outcome| Outcomes::default().with([check], &outcome);
        let outcomes = match make(self) {
            Ok(finding) => Outcomes::of_one(check, finding),
            Err(Halt::Fails(finding)) => Outcomes::new([*finding]),
            Err(Halt::Blocked(by, why)) => unmade(Outcome::blocked(by, why)),
            Err(Halt::Undecided(why)) => unmade(Outcome::unknown(Doubt::Grave, why)),
            Err(Halt::Ours(error)) => return Err(error),
        };
        let unfinished =
            self.invocations().map(Invocation::ending).find(|&ending| ending != Ending::Finished);
        let ending = unfinished.filter(|_| check == Check::Completes).unwrap_or(Ending::Finished);
        self.runs.push(Run::new(run_name(check), Some(ending), outcomes));
        Ok(())
    }

    pub fn invocations(&self) -> impl Iterator<Item = &Invocation> {
        self.played.iter().map(|(_, ran)| ran)
    }

    pub fn short(&self) -> Call {
        Call::of(self.wing.seed, SINGLES)
    }

    pub fn long(&self) -> Call {
        Call::of(self.wing.seed, self.wing.games)
    }

    /// The result of a call, which is run unless it already has been.
    pub fn play(&mut self, call: Call) -> Result<Played, Halt> {
        match self.played.iter().find(|(earlier, _)| *earlier == call) {
            Some((_, ran)) => read(ran),
            None => self.play_again(call),
        }
    }

    pub fn play_again(&mut self, call: Call) -> Result<Played, Halt> {
        // Each run that has to be stopped takes the whole time limit, so one is enough.
        let stopped =
            self.invocations().find(|ran| matches!(ran.stop, Stop::Ended(End::Exceeded(_))));
        if let Some(ran) = stopped {
            let Invocation { arguments, stop, .. } = ran;
            let why = format!("with `{arguments}`, the program {stop}");
            return Err(Halt::Blocked(Check::Completes, why));
        }
        let ran = (self.run)(&call.arguments())?;
        let played = read(&ran);
        self.played.push((call, ran));
        played
    }

    /// Like [`play`](Self::play), for a call that adds one feature to a call that has worked. If
    /// the program refuses it, that is an error of `check`.
    pub fn offer(&mut self, call: Call, check: Check) -> Result<Played, Halt> {
        self.play(call).map_err(|stop| {
            let refusal = self.played.pop_if(|(last, ran)| *last == call && ran.refused());
            refusal
                .and_then(|(_, ran)| ran.failure(check))
                .map_or(stop, |finding| Halt::Fails(finding.into()))
        })
    }

    /// `finding`, unless it may follow from a miscount, or from a failure of one of `causes`.
    pub fn charge(&self, finding: Finding, causes: &[Check]) -> Found {
        let mut failed = self.runs.iter().flat_map(|run| run.outcomes.errors());
        let cause =
            failed.find(|found| causes.contains(&found.check)).cloned().or_else(|| self.miscount());
        cause.map_or(Ok(Some(finding)), |cause| Err(Halt::Blocked(cause.check, cause.message)))
    }
}

fn read(ran: &Invocation) -> Result<Played, Halt> {
    let won = ran.result().map(|line| line.won);
    let by = if ran.ending() == Ending::Finished { Check::ResultLine } else { Check::Completes };
    let unread =
        || Halt::Blocked(by, format!("with `{}`, the program gave no result", ran.arguments));
    Ok(Played { won: won.ok_or_else(unread)?, ran: ran.clone() })
}
