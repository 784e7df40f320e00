//! Runs scenarios on a class, and holds each run to what the same calls give one at a time.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::{io, slice};

use itertools::Itertools;

use super::scenario::Scenario;
use super::subject::Subject;
use super::{MARK, Terms, full_name, retold};
use crate::finding::{Cause, Check, Doubt, Finding, Outcome, Run, Severity};
use crate::run::{Case, Execution, Input, Judge, Prober, Scheduled, Stop};
use crate::schedule::{Operation, Plan, Rule, is_linearizable};
use crate::util::text;

/// Before a result is called wrong, its serial run is made with this many other random numbers.
const RESEEDINGS: u64 = 12;

/// Why a class could not be tried.
#[derive(Debug, derive_more::Display, derive_more::From)]
pub enum Hindrance {
    Undecided(String),
    Ours(io::Error),
}

impl std::error::Error for Hindrance {}

impl Hindrance {
    /// The run that stands for those which could not be made of `check`.
    pub(super) fn run(self, check: Check) -> io::Result<Run> {
        match self {
            Self::Undecided(why) => Ok(Run::not_made([check], why)),
            Self::Ours(error) => Err(error),
        }
    }
}

/// Tests one program's class.
pub struct Tester<'a> {
    prober: Prober<'a>,
    terms: &'a Terms,
    pub(super) subject: &'a Subject,
    /// The full names of the class, and of the one that makes the serial runs.
    pub(super) class: String,
    pub(super) model: String,
    /// The serial runs so far, by their arguments.
    serials: RefCell<BTreeMap<Vec<String>, Vec<Operation>>>,
}

impl<'a> Tester<'a> {
    pub fn new(prober: Prober<'a>, subject: &'a Subject, terms: &'a Terms) -> Self {
        let class = full_name(&prober, &subject.class);
        let model = full_name(&prober, subject.model.as_ref().unwrap_or(&subject.class));
        Self { prober, terms, subject, class, model, serials: RefCell::default() }
    }

    pub fn case(&self, scenario: &Scenario) -> Case {
        let arguments = scenario.arguments(&self.class, &scenario.numbers(), false);
        Case::named(&scenario.to_string(), Input::test(arguments, Vec::new()))
    }

    /// Tries made-up scenarios until one fails, which is then cut down. `each` is told of every
    /// scenario that stands.
    pub fn examine(
        &self,
        notes: &mut Vec<String>,
        each: &mut impl FnMut(Scheduled),
    ) -> Result<(), Hindrance> {
        let scenarios = self.scenarios(notes)?;
        let is_in_doubt = |run: &Run| {
            let outcome = run.outcomes.of(Check::Linearizable);
            matches!(outcome, Some(Outcome::Unknown { doubt: Doubt::Grave, .. }))
        };
        let mut has_raced = false;
        for scenario in &scenarios {
            let tried = self.schedule(scenario)?;
            let failed =
                [Check::Linearizable, Check::DataRace].into_iter().find(|&it| fails(&tried, it));
            match failed {
                None if tried.runs.iter().any(is_in_doubt) => {
                    each(tried);
                    return Ok(());
                }
                None => each(tried),
                // What comes of a race is worth looking for, where it is to be told by itself.
                Some(Check::DataRace) if self.terms.tells_all => {
                    if !std::mem::replace(&mut has_raced, true) {
                        each(self.shrunk(scenario, tried, Check::DataRace)?);
                    }
                }
                Some(check) => {
                    each(self.shrunk(scenario, tried, check)?);
                    return Ok(());
                }
            }
        }
        let calls =
            scenarios.iter().flat_map(Scenario::calls).filter_map(|it| it.1.split('(').next());
        let methods = text::quoted(BTreeSet::from_iter(calls));
        notes.push(format!("{} called {methods}", text::count(scenarios.len(), "scenario")));
        Ok(())
    }

    /// The runs of the simplest scenario that still fails `check`, as this one did when it was `tried`.
    fn shrunk(&self, scenario: &Scenario, tried: Scheduled, check: Check) -> io::Result<Scheduled> {
        for simpler in scenario.simpler() {
            if let Some(failing) = Some(self.schedule(&simpler)?).filter(|it| fails(it, check)) {
                return self.shrunk(&simpler, failing, check);
            }
        }
        Ok(tried)
    }

    /// The scenario, with a way to make the object, unless the model lacks one of its calls.
    pub fn completed(&self, scenario: &Scenario) -> Result<Scenario, Hindrance> {
        let new = match &scenario.new {
            None => self.constructions()?.into_iter().next(),
            given => given.clone(),
        };
        let scenario = Scenario { new, ..scenario.clone() };
        self.serial(&scenario, &scenario.numbers(), 0)?;
        Ok(scenario)
    }

    fn schedule(&self, scenario: &Scenario) -> io::Result<Scheduled> {
        let Some(stage) = self.prober.stage else { return Ok(Scheduled::default()) };
        let mut all =
            self.prober.scheduler.examine(stage, slice::from_ref(&self.case(scenario)), self)?;
        let why = all.unsupported.take().map(unscheduled);
        all.runs.extend(why.map(|why| Run::not_made([Check::Linearizable], why)));
        Ok(all)
    }

    /// A run that ended, or whose calls wait for ever.
    pub(super) fn probe(
        &self,
        arguments: Vec<String>,
        plan: &Plan,
    ) -> Result<Execution, Hindrance> {
        let stage = self.prober.stage.ok_or("only scheduled runs can show this".to_owned())?;
        let execution = stage.try_briefly(&Input::test(arguments, Vec::new()), plan)?;
        let execution = execution.map_err(unscheduled)?;
        if let Some(crash) = execution.crashes.iter().find(|it| it.is_main) {
            let (class, message) =
                (&self.subject.class, crash.message.as_deref().unwrap_or_default());
            return Err(match &*crash.class() {
                "NoSuchMethodException" => {
                    format!("`{class}` has nothing that can be called as `{message}`")
                }
                thrown => format!("making a `{class}` throws {thrown}"),
            }
            .into());
        }
        match execution.stop {
            Stop::Ended(_) if execution.early_exit().is_none() => Ok(execution),
            Stop::Deadlock | Stop::BusyWaits => Ok(execution),
            stop => Err(format!("with its calls made one at a time, the program {stop}").into()),
        }
    }

    /// Makes these of the scenario's calls one at a time, on the model.
    pub(super) fn serial(
        &self,
        scenario: &Scenario,
        order: &[usize],
        seed: u64,
    ) -> Result<Vec<Operation>, Hindrance> {
        let arguments = scenario.arguments(&self.model, order, true);
        let key = [arguments.clone(), vec![seed.to_string()]].concat();
        if !self.serials.borrow().contains_key(&key) {
            let made = operations(&self.probe(arguments, &Plan::new(seed, Rule::PLAIN))?);
            self.serials.borrow_mut().insert(key.clone(), made);
        }
        let numbers = Vec::from_iter(BTreeSet::from_iter(order));
        let renumbered =
            |it: &Operation| Some(Operation { call: **numbers.get(it.call)?, ..it.clone() });
        Ok(self.serials.borrow()[&key].iter().filter_map(renumbered).collect())
    }

    /// The error of a run that no serial order explains.
    fn violation(
        &self,
        scenario: &Scenario,
        made: &[Operation],
    ) -> Result<Option<Finding>, Hindrance> {
        if is_linearizable(made, |order| self.serial(scenario, order, 0))? {
            return Ok(None);
        }
        let order = made.iter().sorted_by_key(|it| it.ended()).map(|it| it.call).collect_vec();
        let serial = self.serial(scenario, &order, 0)?;
        let difference = |run: &[Operation]| {
            serial.iter().find(|it| {
                run.iter().any(|same| same.call == it.call && same.result() != it.result())
            })
        };
        // Another seed gives other random numbers, and a run with an idle turn has other times.
        let later = [&[usize::MAX][..], &order].concat();
        for seed in 1..=RESEEDINGS {
            if let Some(it) = difference(&self.serial(scenario, &later, seed)?) {
                let call = scenario.call(it.call);
                return Err(format!("`{call}` gives different results even when calls are made one at a time, so leave it out of the calls").into());
            }
        }
        let class = &self.subject.class;
        let (whose, gives) = if self.subject.model.is_some() {
            ("should", "should give")
        } else {
            ("would", "gives")
        };
        let message = match self.subject.model {
            Some(_) if scenario.threads() == 0 => {
                format!("`{class}` gives other results than it should")
            }
            _ => format!("no order of these calls, one at a time, {gives} what `{class}` gave"),
        };
        let instead = difference(made).map(|it| {
            let result = it.result().unwrap_or("waits");
            let (verb, rest) = result.split_at(result.find(' ').unwrap_or(result.len()));
            let result = format!("{}{rest}", verb.trim_end_matches('s'));
            format!(
                "one at a time, in the order in which they end, `{}` {whose} {result}",
                scenario.call(it.call)
            )
        });
        let finding = Finding::error(Check::Linearizable, message);
        Ok(Some(instead.into_iter().fold(finding, Finding::note)))
    }
}

impl Judge for Tester<'_> {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        const CHECK: Check = Check::Linearizable;
        let scenario: Scenario = case.name.parse().map_err(io::Error::other)?;
        let made = operations(execution);
        let table = scenario.table(&self.subject.class, &made);
        let is_stuck = matches!(execution.stop, Stop::Deadlock | Stop::BusyWaits);
        let has_ended = matches!(execution.stop, Stop::Ended(_))
            && made.iter().filter(|it| it.end.is_some()).count() == scenario.calls().count();
        let (mut found, mut fault, mut outcome) = (None, None, Outcome::Pass);
        if execution.crashes.is_empty()
            && (is_stuck && made.iter().any(|it| it.end.is_none()) || has_ended)
        {
            match self.violation(&scenario, &made) {
                Ok(violation) => found = violation,
                Err(Hindrance::Undecided(why)) => outcome = Outcome::unknown(Doubt::Grave, why),
                Err(Hindrance::Ours(error)) => return Err(error),
            }
            // A call that waits for a lock for ever is a deadlock, whatever it should have returned.
            if found.is_some() && is_stuck && execution.has_contention() {
                fault = execution.fault(Check::Finishes);
            }
        } else {
            fault = execution.early_exit().or_else(|| execution.fault(Check::Finishes));
            found = (fault.is_some() && execution.stop != Stop::OutOfTime)
                .then(|| Finding::error(CHECK, "some calls do not return"));
            outcome =
                Outcome::unknown(Doubt::Grave, "its calls could not be followed to their end");
        }
        let found = found.map(|it| match &fault {
            Some(fault) => it.following(fault.cause()),
            None if is_stuck => execution.show_waiting(it),
            None => it,
        });
        let outcomes = self.terms.outcomes((self, execution), CHECK, Vec::from_iter(found), fault);
        let outcomes = retold(&outcomes, |mut it| {
            it.follows.take_if(|cause| self.terms.tells_all && matches!(cause, Cause::Race(_)));
            it.notes.splice(..0, it.is_error().then(|| table.clone()));
            Some(it)
        });
        let outcomes = outcomes.with([CHECK], &outcome).passing([Check::Finishes]);
        Ok(Run::new(&case.name, Some(execution.ending()), outcomes))
    }

    fn severity(&self, check: Check) -> Severity {
        self.terms.severity(check)
    }
}

/// The calls that the harness noted in a run's history, in the order in which they began.
pub(super) fn operations(execution: &Execution) -> Vec<Operation> {
    let Some(threading) = &execution.threading else { return Vec::new() };
    let mut made: Vec<Operation> = Vec::new();
    for line in threading
        .lines()
        .iter()
        .filter(|it| threading.frame(it.site).is_some_and(|it| it.is_supplied))
    {
        let note = line.text.strip_prefix(MARK).and_then(|it| it.split_once(' '));
        let Some((Ok(call), what)) = note.map(|(call, what)| (call.parse(), what)) else {
            continue;
        };
        match made.iter_mut().find(|it| it.call == call) {
            Some(begun) => begun.end = Some((line.event, what.to_owned())),
            None => {
                made.push(Operation { call, thread: line.thread, start: line.event, end: None })
            }
        }
    }
    // Times are doubled, so that an event falls between the notes before and after it.
    for it in &mut made {
        let first = threading.history().first_step(it.thread, it.start..it.ended());
        it.start = first.map_or(2 * it.start, |event| 2 * event + 1);
        it.end.iter_mut().for_each(|(at, _)| *at *= 2);
    }
    made
}

fn unscheduled(why: impl std::fmt::Display) -> String {
    format!("the class cannot be scheduled, because {why}")
}

fn fails(tried: &Scheduled, check: Check) -> bool {
    tried.runs.iter().any(|run| run.outcomes.fails(check))
}
