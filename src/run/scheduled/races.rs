//! Data races, told on the student's source.

use std::cmp::Reverse;

use super::stage::Stage;
use crate::finding::{Cause, Check, Finding, Severity};
use crate::run::threading::DataRace;
use crate::schedule::{Access, Action, Harm, History, Race, Sites};

/// The worst races on each variable, the worst first. One that lies wholly in the instructor's code
/// is left out.
pub fn of(stage: &Stage<'_>, history: &History, races: &[Race]) -> Vec<DataRace> {
    let sites = stage.sites();
    let is_own = |it: &Access| !sites[it.site].is_supplied;
    let own = races.iter().filter(|it| it.accesses.iter().any(is_own));
    let mut races = Vec::from_iter(own.map(|race| (variable(race, sites), race)));
    races.sort_by(|(one, a), (other, b)| {
        (Reverse((a.has_struck, a.harm)), one).cmp(&(Reverse((b.has_struck, b.harm)), other))
    });
    let mut worst: Vec<DataRace> = Vec::new();
    for (variable, race) in races {
        let cause = Cause::Race(variable.clone());
        if !worst.iter().any(|it| it.finding.cause() == cause && it.race.harm != Harm::StaleTest) {
            let finding = finding(stage, history, race, &variable).caused_by(cause);
            worst.push(DataRace { finding, race: race.clone() });
        }
    }
    worst
}

/// What is raced on, in words that are the same wherever the race shows.
fn variable(race: &Race, sites: &Sites) -> String {
    let [first, second] = race.accesses;
    let site = &sites[if first.writes { first.site } else { second.site }];
    let class = site.place.class.rsplit(['/', '$']).find(|it| !it.starts_with(char::is_numeric));
    let class = class.unwrap_or_default();
    let frees = |it: &str| it.starts_with('~') || ["free", "realloc", "delete"].contains(&it);
    if is_c(sites) && site.action.method().is_some_and(frees) {
        return format!("what is freed at {}", site.place);
    }
    match (&race.object, field(race, sites)) {
        (Some(object), _) => format!("a shared {object} in `{class}`"),
        (None, Some(field)) => format!("`{field}`"),
        (None, None) if is_c(sites) => format!("shared memory in {class}"),
        (None, None) if site.action.method().is_some_and(|it| it.starts_with("set")) => {
            format!("a variable in `{class}`")
        }
        (None, None) => format!("an array element in `{class}`"),
    }
}

fn is_c(sites: &Sites) -> bool {
    sites.language == crate::c::LANGUAGE
}

fn field<'a>(race: &Race, sites: &'a Sites) -> Option<&'a String> {
    // In C each side may have a name of its own for it, so the writer's always comes first.
    let mut accesses = race.accesses;
    accesses.sort_by_key(|it| !it.writes);
    accesses.iter().find_map(|it| match &sites[it.site].action {
        Action::Read(field) | Action::Write(field) => Some(field),
        Action::Call { owner, .. } if is_c(sites) => owner.as_ref(),
        _ => None,
    })
}

fn finding(stage: &Stage<'_>, history: &History, race: &Race, variable: &str) -> Finding {
    let message = match race.harm {
        Harm::None => format!("two threads use {variable}, and nothing orders them"),
        Harm::StaleTest => {
            format!("a thread tests {variable} and then sets it, when the answer is out of date")
        }
        Harm::Overwrite => {
            format!("two threads write {variable} in no set order, and either value may be left")
        }
        Harm::Update => {
            format!("two threads update {variable} in no set order, so one may be lost")
        }
        Harm::Published => {
            format!("an object is handed over through {variable}, and may be seen half made")
        }
        Harm::Restructured => format!("two threads use {variable} at once, with no lock in common"),
        Harm::Awaited => format!("a loop waits on {variable}, and may never see it change"),
        Harm::LostUpdate => format!("two threads update {variable} at once, and one is lost"),
    };
    let sites = stage.sites();
    let is_harmless = race.harm == Harm::None && !is_c(sites);
    let severity = if is_harmless { Severity::Warning } else { Severity::Error };
    let [first, second] = race.accesses;
    let did = |it: Access, link: &str| {
        (it, format!("{}{link} {}", history.name(it.thread), sites[it.site].action.past()))
    };
    let last = match race.harm {
        Harm::LostUpdate => {
            let name = history.name(second.thread);
            (second, format!("{name} then wrote a value worked out from the old one"))
        }
        _ => did(second, " then"),
    };
    // The read of `count++` is on the line of its write, and needs no label of its own.
    let read = race.stale_read.filter(|it| sites[it.site].place != sites[second.site].place);
    let shown = [did(first, ""), last].into_iter().chain(read.map(|it| did(it, " had already")));
    let mut finding = Finding::new(Check::DataRace, severity, message);
    for (access, note) in shown {
        finding = stage.program.frame(&sites[access.site].place).show(finding, note);
        if let Some(caller) = access.caller.map(|it| &sites[it]).filter(|it| !it.is_supplied) {
            let note = format!("{} {} here", history.name(access.thread), caller.action.past());
            finding = stage.program.frame(&caller.place).show(finding, note);
        }
    }
    match race.stale_read {
        Some(_) => finding,
        None if is_c(sites) => finding.note(
            "no lock, atomic, start or join orders the two, so C and C++ leave the result undefined",
        ),
        None => finding.note("no lock, `volatile` field, `start` or `join` orders the two"),
    }
    .help(help(race, sites))
}

fn help(race: &Race, sites: &Sites) -> &'static str {
    match race.harm {
        Harm::Update | Harm::LostUpdate if is_c(sites) => {
            "read and write it under one lock, or in one atomic operation"
        }
        _ if is_c(sites) => {
            "hold one lock for every use of it, or make it atomic; `volatile` is not enough"
        }
        Harm::LostUpdate if race.object.as_deref() == Some("ConcurrentHashMap") => {
            "each call is atomic, but two together are not; use `merge` or `compute`"
        }
        Harm::Update | Harm::LostUpdate => {
            "read and write it under one lock, or in one call on an atomic; `volatile` is not enough"
        }
        Harm::StaleTest => {
            "test and set it under one lock, or with `compareAndSet`; `volatile` is not enough"
        }
        _ if race.object.is_some() => {
            "hold one lock for every use of it, reading too, or use a thread-safe class"
        }
        Harm::Overwrite => "hold one lock for every use of it, or give each thread its own",
        Harm::Published if field(race, sites).is_some() => {
            "set it before the other thread starts, or make it `volatile`, or hold one lock for every \
             use of it"
        }
        _ if field(race, sites).is_some() => {
            "make it `volatile`, or hold one lock for every use of it; otherwise Java may go on \
             giving a thread the old value"
        }
        _ => "hold one lock for every use of it; `volatile` does not cover an array's elements",
    }
}
