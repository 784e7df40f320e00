//! Gathers the findings of all a program's runs into mistakes, each of which is charged once.
//!
//! A judge says of each error what it follows from in its own run, if anything. A fault that never
//! shows but as the result of another is a part of that other, so following these links leads from
//! any error to the one cause that is charged for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use crate::assignment::Points;
use crate::finding::{Cause, Check, Finding, Origin, Outcome, Run};

/// One thing that is wrong with a program, however many runs and checks show it.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub cause: Cause,
    /// The finding that shows it best, with what follows from it listed in its notes.
    pub finding: Finding,
    /// The place among the runs of that finding's run, and of each run that has such a finding.
    pub run: usize,
    pub seen_in: Vec<usize>,
    pub charge: Charge,
    /// The points that its check loses, unless an earlier mistake has lost them already.
    pub cost: Points,
    /// The points of the checks that it kept every run from testing.
    pub blocks: Points,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charge {
    /// It fails this check.
    Under(Check),
    /// Scheduled and native runs disagree about it, so its check is undecided.
    Disputed(&'static str),
    /// Only a native run shows it, and a race that the schedules have proved may explain that.
    Excused,
    Warning,
}

/// The cause that each error of the runs that count leads back to.
pub struct Roots(BTreeMap<Cause, Option<Cause>>);

impl Roots {
    pub fn of(runs: &[Run]) -> Self {
        let mut leads: BTreeMap<Cause, Option<Cause>> = BTreeMap::new();
        let errors = || runs.iter().filter(|it| it.counts()).flat_map(|it| it.outcomes.errors());
        let outcomes = runs.iter().filter(|it| it.counts()).flat_map(|it| it.outcomes.all());
        let passed =
            BTreeSet::from_iter(outcomes.filter(|it| it.1 == Outcome::Pass).map(|it| it.0));
        for error in errors() {
            // What a race spoils comes and goes, so it is not why a check never passes.
            let is_credible =
                |it: &Cause| !matches!(it, Cause::Race(_)) || passed.contains(&error.check);
            let follows = error.follows.clone().filter(is_credible);
            // `None` is least, so a fault that ever shows by itself leads nowhere.
            let lead = leads.entry(error.cause()).or_insert_with(|| follows.clone());
            *lead = lead.take().min(follows);
        }
        let is_shown = |cause: &Cause| errors().any(|it| it.follows.as_ref() == Some(cause));
        if let Some(why) =
            [Cause::Unjoined, Cause::breach_of(Check::Files)].into_iter().find(is_shown)
        {
            leads.insert(Cause::CutShort, Some(why));
        }
        // What comes and goes under one check is one mistake, though only some runs show its cause.
        let traced = errors().filter(|it| passed.contains(&it.check)).filter_map(|error| {
            let is_a_root = |it: &Cause| leads.get(it).is_none_or(Option::is_none);
            let is_its_cause = |it: &Cause| it.check() == Some(error.check) && *it != error.cause();
            let cause = error.follows.clone().filter(|it| is_its_cause(it) && is_a_root(it))?;
            is_a_root(&error.cause()).then(|| (error.cause(), Some(cause)))
        });
        let traced = BTreeSet::from_iter(traced);
        leads.extend(traced);
        Self(leads)
    }

    /// Whether some run shows this fault with nothing that it follows from.
    fn stands_alone(&self, error: &Finding) -> bool {
        self.0.get(&error.cause()) == Some(&None)
    }

    pub fn of_error(&self, error: &Finding) -> Cause {
        // One statement's failure is one mistake, whatever came before it in each run.
        let first = match (error.cause(), &error.follows) {
            (own @ Cause::Statement(_), _) if self.0.contains_key(&own) => own,
            (own, follows) => follows.clone().unwrap_or(own),
        };
        let chain = iter::successors(Some(&first), |cause| self.0.get(cause)?.as_ref());
        let root = chain.take(self.0.len() + 1).last().unwrap_or(&first);
        // What shows by itself elsewhere is a mistake of its own, whatever came before it here.
        let is_its_own = self.stands_alone(error) && root.check() != Some(error.check);
        if is_its_own { error.cause() } else { root.clone() }
    }
}

/// A finding, and the place of its run.
type Showing<'a> = (usize, &'a Finding);

/// The mistakes in `runs`: those that are charged first, and warnings last. A mistake whose own
/// check `is_priced` at nothing is charged under a check that its results fail.
pub fn gather(runs: &[Run], roots: &Roots, is_priced: impl Fn(Check) -> bool) -> Vec<Mistake> {
    let mut groups: BTreeMap<(bool, Cause), Vec<Showing<'_>>> = BTreeMap::new();
    let counted = || runs.iter().filter(|run| run.counts()).flat_map(|run| run.outcomes.errors());
    let failed = BTreeSet::from_iter(counted().map(|error| error.check));
    let alone = BTreeSet::from_iter(counted().filter(|it| it.follows.is_none()).map(|it| it.check));
    let told = BTreeSet::from_iter(counted().flat_map(|it| [it.cause(), roots.of_error(it)]));
    for (place, run) in runs.iter().enumerate() {
        for finding in run.outcomes.findings() {
            // Neither a warning nor a native run has anything to add to an error that is proved.
            let cause = if finding.is_error() { roots.of_error(finding) } else { finding.cause() };
            let is_told = [Some(&cause), finding.follows.as_ref()]
                .iter()
                .flatten()
                .any(|it| told.contains(it));
            let is_new = match (finding.is_error(), run.counts()) {
                (true, true) => true,
                (true, false) => !is_told && !failed.contains(&finding.check),
                (false, counts) => counts && !is_told,
            };
            if is_new {
                groups.entry((finding.is_error(), cause)).or_default().push((place, finding));
            }
        }
    }
    let (has_a_race, is_hang_disputed) = (runs.iter().any(Run::shows_a_race), disputes_hangs(runs));
    let mistake = |((is_error, cause), group): ((bool, Cause), Vec<Showing<'_>>)| {
        let counts = group.iter().any(|&(run, _)| runs[run].counts());
        let distance = |it: &Finding| {
            (it.cause() != cause && Some(it.check) != cause.check(), it.check.row().rank, it.check)
        };
        let findings = || group.iter().map(|&(_, finding)| finding);
        let named = findings().min_by_key(|it| distance(it))?.check;
        let priced = findings().min_by_key(|it| (!is_priced(it.check), distance(it)))?.check;
        let charge = match (is_error, counts) {
            (false, _) => Charge::Warning,
            (true, false) if has_a_race => Charge::Excused,
            (true, false) => Charge::Disputed("a native run fails it and no schedule does"),
            (true, true) if named == Check::Finishes && is_hang_disputed => {
                Charge::Disputed("every schedule hangs where a run on real threads finishes")
            }
            // A final pile that is wrong for no reason that we saw may well come of the same join.
            (true, true) => Charge::Under(
                cause
                    .check()
                    .filter(|&it| cause == Cause::Unjoined && alone.contains(&it) && is_priced(it))
                    .unwrap_or(priced),
            ),
        };
        let (own, results): (Vec<Showing<'_>>, Vec<_>) =
            group.iter().partition(|it| it.1.check == named);
        tell(runs, cause, charge, &own, &results)
    };
    let mut mistakes: Vec<Mistake> = groups.into_iter().filter_map(mistake).collect();
    mistakes.sort_by_key(|it| {
        let is_charged = matches!(it.charge, Charge::Under(_));
        (!it.finding.is_error(), !is_charged, it.seen_in[0], it.finding.check.row().rank)
    });
    mistakes
}

/// Whether the scheduler may be at fault: the program fails to finish only by hanging under every
/// schedule of a case, and on real threads it finishes such a case.
fn disputes_hangs(runs: &[Run]) -> bool {
    let finished = |origin: fn(Origin) -> bool| -> BTreeSet<&String> {
        let runs =
            runs.iter().filter(|it| origin(it.origin) && it.outcomes.passes(Check::Finishes));
        runs.map(|run| &run.name).collect()
    };
    let scheduled = finished(|origin| matches!(origin, Origin::Scheduled(_)));
    let natively = finished(|origin| !matches!(origin, Origin::Scheduled(_)));
    let failing = || runs.iter().filter(|run| run.fails_to_finish());
    failing().all(|it| it.schedule().is_some() && it.hangs() && !scheduled.contains(&it.name))
        && failing().any(|run| natively.contains(&run.name))
}

/// A mistake as the student is told it, from its `own` findings and those that are its `results`.
fn tell(
    runs: &[Run],
    cause: Cause,
    charge: Charge,
    own: &[Showing<'_>],
    results: &[Showing<'_>],
) -> Option<Mistake> {
    let harmed = BTreeSet::from_iter(results.iter().map(|&(run, _)| run));
    let &(run, finding) = own.iter().min_by_key(|&&(run, it)| {
        (
            it.cause() != cause,
            it.follows.as_ref().is_some_and(|it| *it != cause),
            it.steps.is_empty(),
            Reverse(it.labels.len()),
            runs[run].picture.is_none(),
            !harmed.contains(&run),
        )
    })?;
    let mut finding = finding.clone();
    // One result for each check, from the same run if that has it.
    let mut listed: BTreeMap<_, Showing<'_>> = BTreeMap::new();
    for &(place, result) in results {
        let shown =
            listed.entry((result.check.row().rank, result.check)).or_insert((place, result));
        if place == run {
            *shown = (place, result);
        }
    }
    finding.notes.extend(listed.into_values().map(|(place, result)| {
        let when = if place == run { "" } else { "in some runs " };
        format!("as a result, {when}{}", result.message)
    }));
    let is_a_habit = matches!(finding.check, Check::BusyWait | Check::LockStep);
    let mut always = runs[run].rare.iter().filter(|_| !is_a_habit);
    if let Some(condition) =
        always.find(|it| own.iter().all(|&(run, _)| runs[run].rare.contains(it)))
    {
        finding = finding.note(format!("this showed only where {condition}"));
    }
    if let (Charge::Disputed(why), true) = (charge, runs[run].counts()) {
        finding = finding.into_warning().note(format!("this is not charged, as {why}"));
        finding.help = None;
    }
    let mut seen_in = Vec::from_iter(own.iter().map(|&(run, _)| run));
    seen_in.dedup();
    Some(Mistake { cause, finding, run, seen_in, charge, cost: Points::ZERO, blocks: Points::ZERO })
}
