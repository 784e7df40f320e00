//! Results that were stored in formats 1 and 2, brought up to date as they are read.
//!
//! Those formats spread what counts over flags on runs and findings. Each flag becomes the outcome
//! or the cause that it stood for.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use crate::finding::{
    Blocked, Cause, Check, Doubt, Ending, Evidence, Finding, Origin, Outcome, Outcomes, Picture,
    RareCondition, Run, Status, StudentResult,
};

#[derive(Deserialize)]
struct OldResult {
    gap: Option<Gap>,
    runs: Vec<OldRun>,
    #[serde(flatten)]
    rest: StudentResult,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Gap {
    NotStarted(String),
    Unscheduled(String),
}

#[derive(Deserialize)]
struct OldRun {
    deck: String,
    schedule: Option<u64>,
    ending: Option<Ending>,
    winner: Option<usize>,
    findings: Vec<OldFinding>,
    checked: BTreeSet<Check>,
    #[serde(default)]
    blocked: Vec<Blocked>,
    counts: bool,
    doubt: Option<String>,
    #[serde(default)]
    rare: BTreeSet<RareCondition>,
    #[serde(default)]
    undecided: BTreeMap<Check, String>,
    replay: Option<String>,
    picture: Option<Picture>,
}

#[derive(Deserialize)]
struct OldFinding {
    #[serde(default)]
    symptom: bool,
    kind: Option<String>,
    mistake: Option<String>,
    #[serde(flatten)]
    finding: Finding,
}

pub fn result(stored: Value, format: u32) -> serde_json::Result<StudentResult> {
    let mut old = OldResult::deserialize(stored)?;
    if format == 1 {
        old.complete_format_1();
    }
    let OldResult { gap, runs, rest: mut result } = old;
    let is_unproved = matches!(gap, Some(Gap::NotStarted(_)));
    let failed = runs.iter().flat_map(|run| &run.findings).find(|it| it.finding.is_error());
    let first = failed.map_or(Check::Finishes, |it| it.finding.check);
    result.runs.extend(runs.into_iter().map(|run| run.migrate(first, is_unproved)));
    let (why, is_open): (_, fn(&Check) -> bool) = match gap {
        None => return Ok(result),
        Some(Gap::NotStarted(why)) => (why, |&check| check != Check::RiggedDeck),
        Some(Gap::Unscheduled(why)) => {
            (format!("the program cannot be scheduled, because {why}"), |check| check.row().racy)
        }
    };
    let own = result.runs.iter().flat_map(|run| run.outcomes.all()).map(|&(check, _)| check);
    let checks = BTreeSet::from_iter(Check::all().chain(own).filter(is_open));
    result.runs.push(Run::not_made(checks, &why));
    if !result.notes.iter().any(|note| note.starts_with(&why)) {
        result.notes.push(why);
    }
    Ok(result)
}

impl OldResult {
    /// Format 1 did not say which checks apply, nor why a run does not count. Both can be told from
    /// what it does say.
    fn complete_format_1(&mut self) {
        let Self { gap, runs, rest: result } = self;
        let was_scheduled = runs.iter().any(|run| run.schedule.is_some());
        for run in runs.iter_mut().filter(|run| !run.counts) {
            run.doubt = run.ending.is_some_and(Ending::is_a_hang).then(|| "unconfirmed".into());
            run.counts = !was_scheduled;
        }
        let blocked = runs.iter().flat_map(|run| &run.blocked).flat_map(|it| &it.checks);
        let named = blocked.chain(runs.iter().flat_map(|run| &run.checked));
        result.evidence = named.map(|check| check.row().needs).collect();
        let has_run = runs.iter().any(|run| run.ending.is_some());
        if has_run && result.evidence.contains(&Evidence::Transcript) {
            result.evidence.insert(Evidence::Runs);
        }
        if result.status != Status::Graded {
            result.evidence = Check::all().map(|check| check.row().needs).collect();
            result.evidence.remove(&Evidence::RiggedDeck);
        }
        let unscheduled = result.notes.iter().find_map(|note| {
            note.strip_prefix("the program cannot be scheduled, because ")?.split("; so ").next()
        });
        *gap = unscheduled.map(|why| Gap::Unscheduled(why.to_owned()));
        result.evidence.extend(gap.as_ref().map(|_| Evidence::Schedules));
    }
}

impl OldRun {
    /// What it left unchecked is put down to its own first error, or else to the work's `first`.
    fn migrate(self, first: Check, is_unproved: bool) -> Run {
        let mut findings =
            Vec::from_iter(self.findings.iter().map(|it| it.migrate(&self.findings)));
        let is_of_the_ending = |check| matches!(check, Check::Finishes | Check::BadInput);
        let doubt = self.doubt.as_deref().filter(|_| {
            !findings.iter().any(|it| it.check == Check::Finishes && it.follows.is_some())
        });
        // What was not charged when the marks were given out is not charged now.
        let is_excused =
            self.ending.is_some() && is_unproved || self.rare.contains(&RareCondition::LongPause);
        for finding in &mut findings {
            if is_excused || doubt.is_some() && is_of_the_ending(finding.check) {
                *finding = finding.clone().into_warning();
            }
        }
        let mut outcomes = Outcomes::new(findings);
        if let Some(doubt) = doubt {
            let why = match doubt {
                "endless-deck" => "the deck is not proved to end, so legal play may go on for ever",
                _ => "the program was stopped, and may only be slow",
            };
            let ending = [Check::Finishes].into_iter().chain(self.checked.iter().copied());
            let ending = ending.filter(|&it| is_of_the_ending(it)).max();
            let is_grave = doubt == "out-of-time";
            let doubt = if is_grave { Doubt::Grave } else { Doubt::Slight };
            outcomes = outcomes.with(ending, &Outcome::unknown(doubt, why));
        }
        for (check, why) in self.undecided {
            outcomes = outcomes.with([check], &Outcome::unknown(Doubt::Grave, why));
        }
        let is_cut_off = self.ending.is_some_and(|ending| ending != Ending::Finished);
        let by = outcomes.errors().next().map_or(first, |error| error.check);
        let by = if is_cut_off && self.checked.contains(&Check::Finishes) {
            Check::Finishes
        } else {
            by
        };
        let is_unread = outcomes.errors().any(|error| error.review);
        for Blocked { checks, why } in self.blocked {
            let unknown = is_unread.then(|| Outcome::unknown(Doubt::Slight, &why));
            outcomes = outcomes.with(checks, &unknown.unwrap_or_else(|| Outcome::blocked(by, why)));
        }
        let run = Run::new(&self.deck, self.ending, outcomes.passing(self.checked));
        let origin = self.schedule.map_or(run.origin, Origin::Scheduled);
        Run {
            // The name of such a run does not say which deck the program was offered.
            case: run.case.filter(|name| !name.starts_with("own-deck-")),
            origin: if self.counts { origin } else { Origin::CrossCheck },
            winner: self.winner,
            rare: self.rare,
            replay: self.replay,
            picture: self.picture,
            ..run
        }
    }
}

impl OldFinding {
    fn named(&self) -> Finding {
        let finding = self.finding.clone();
        match (self.kind.clone(), finding.check) {
            (Some(variable), Check::DataRace) => finding.caused_by(Cause::Race(variable)),
            (Some(kind), _) => finding.kind(kind),
            (None, _) => finding,
        }
    }

    /// The finding, given `all` those of its run.
    fn migrate(&self, all: &[Self]) -> Finding {
        let mut errors = all.iter().map(Self::named).filter(Finding::is_error);
        let check = self.finding.check;
        let follows = match self.mistake.as_deref() {
            _ if self.symptom => {
                let cause = errors.find(|it| it.check.row().stalls && check == Check::Finishes);
                cause.map(|it| it.cause())
            }
            Some("pile-order") => {
                (check != Check::DrawOrder).then(|| Cause::breach_of(Check::DrawOrder))
            }
            mistake => mistake.map(|_| Cause::Unjoined),
        };
        Finding { follows, ..self.named() }
    }
}
