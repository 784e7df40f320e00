//! Data races, told on the student's source.

use std::cmp::Reverse;

use crate::finding::{Cause, Check, Finding, Severity};
use crate::run::program::Program;
use crate::run::threading::{DataRace, Moment};
use crate::schedule::{Access, Action, Harm, History, Race, Sites};

/// The most variables that one run reports. Mending these usually mends the rest.
const MAX_VARIABLES: usize = 4;

/// Calls whose racy answer is merely stale. A program that looks again under a lock is sound.
const GLANCES: &[&str] = &["size", "isEmpty"];

/// The worst race on each variable, the worst variable first. One that lies wholly in the
/// instructor's code is left out.
pub fn of(program: &Program, sites: &Sites, history: &History) -> Vec<DataRace> {
    let mut races: Vec<Told<'_>> = history.races.iter().map(|it| Told::new(it, sites)).collect();
    races.sort_by_cached_key(|it| (Reverse((it.has_struck(), it.harm)), it.variable()));
    let is_supplied = |it: &Access| program.frame(&sites[it.site].place).is_supplied;
    let mut worst: Vec<DataRace> = Vec::new();
    for told in races {
        let (cause, Race { accesses, lines, .. }) = (Cause::Race(told.variable()), told.race);
        let is_new = worst.iter().all(|it| it.finding.cause() != cause);
        if worst.len() < MAX_VARIABLES && is_new && !accesses.iter().all(is_supplied) {
            let reader = accesses.iter().find(|it| !it.writes && told.harm == Harm::Overlap);
            worst.push(DataRace {
                finding: told.finding(program, history).caused_by(cause),
                has_struck: told.has_struck(),
                read: reader.map(|it| Moment { thread: it.thread, lines: *lines }),
            });
        }
    }
    worst
}

struct Told<'a> {
    race: &'a Race,
    sites: &'a Sites,
    harm: Harm,
}

impl<'a> Told<'a> {
    fn new(race: &'a Race, sites: &'a Sites) -> Self {
        let is_a_glance =
            |it: &Access| sites[it.site].action.method().is_some_and(|it| GLANCES.contains(&it));
        let is_harmless = race.harm == Harm::Overlap && race.accesses.iter().any(is_a_glance);
        Self { race, sites, harm: if is_harmless { Harm::None } else { race.harm } }
    }

    /// A loop that waits on a field sees its change here, whatever a real machine may do.
    fn has_struck(&self) -> bool {
        matches!(self.harm, Harm::Overlap | Harm::LostUpdate)
    }

    /// What is raced on, in words that are the same wherever the race shows.
    fn variable(&self) -> String {
        let [first, second] = self.race.accesses;
        let site = &self.sites[if first.writes { first.site } else { second.site }];
        let class =
            site.place.class.rsplit(['/', '$']).find(|it| !it.starts_with(char::is_numeric));
        let class = class.unwrap_or_default();
        match (&self.race.object, &site.action) {
            (Some(object), _) => format!("a shared {object} in `{class}`"),
            (None, Action::Read(field) | Action::Write(field)) => format!("`{field}`"),
            (None, _) => format!("an array element in `{class}`"),
        }
    }

    fn finding(&self, program: &Program, history: &History) -> Finding {
        let variable = self.variable();
        let message = match self.harm {
            Harm::None => format!("two threads use {variable}, and nothing orders them"),
            Harm::Overlap => format!("two threads use {variable} at once, with no lock in common"),
            Harm::Awaited => format!("a loop waits on {variable}, and may never see it change"),
            Harm::LostUpdate => format!("two threads update {variable} at once, and one is lost"),
        };
        let severity = if self.harm == Harm::None { Severity::Warning } else { Severity::Error };
        let finding = Finding::new(Check::DataRace, severity, message);
        let [first, second] = self.race.accesses.map(|it| (it.thread, &self.sites[it.site]));
        let (earlier, later) = (history.name(first.0), history.name(second.0));
        let (one, other) = (&first.1.action, &second.1.action);
        let notes = match self.race.harm {
            Harm::Overlap => [
                format!("{earlier} is about to {}", one.infinitive()),
                format!("at the same moment, {later} is about to {}", other.infinitive()),
            ],
            Harm::LostUpdate => [
                format!("{earlier} {}", one.past()),
                format!("{later} then wrote a value worked out from the old one"),
            ],
            Harm::None | Harm::Awaited => {
                [format!("{earlier} {}", one.past()), format!("{later} then {}", other.past())]
            }
        };
        let shown = [first.1, second.1].into_iter().zip(notes);
        let finding =
            shown.fold(finding, |it, (site, note)| program.frame(&site.place).show(it, note));
        match self.harm {
            Harm::LostUpdate => finding,
            _ => finding.note("no lock, `volatile` field, `start` or `join` orders the two"),
        }
        .help(self.help())
    }

    fn help(&self) -> &'static str {
        let is_a_field = matches!(
            self.sites[self.race.accesses[0].site].action,
            Action::Read(_) | Action::Write(_)
        );
        match self.harm {
            Harm::LostUpdate => {
                "read and write it under one lock, or use an atomic; `volatile` is not enough"
            }
            _ if self.race.object.is_some() => {
                "hold one lock for every use of it, reading too, or use a thread-safe class"
            }
            _ if is_a_field => {
                "make it `volatile`, or hold one lock for every use of it; otherwise Java may go \
                 on giving a thread the old value"
            }
            _ => "hold one lock for every use of it; `volatile` does not cover an array's elements",
        }
    }
}
