//! All the tests that need no driver, as they are run on one program.

use std::cell::Cell;
use std::io;

use super::junit::{Lengths, Test};
use super::linearizable::{Hindrance, Tester};
use super::{Scenario, Subject, Terms};
use crate::finding::{Check, Run, Severity};
use crate::jvm::Harness;
use crate::run::{Case, Execution, Judge, Prober, Scheduled};

#[derive(Clone, Debug, Default)]
pub struct OwnTests {
    pub junit: Vec<Test>,
    pub subject: Option<Subject>,
    /// Each has two calls that must be able to be in progress at once.
    pub overlaps: Vec<Scenario>,
}

impl OwnTests {
    pub fn checks(&self) -> impl Iterator<Item = Check> {
        let of_the_class = self.subject.as_ref().map(|_| Check::Linearizable);
        let overlap = self.overlaps.first().map(|_| Check::Overlap);
        self.junit.iter().map(|it| it.check).chain(of_the_class).chain(overlap)
    }

    /// What starts the work, if there are any such tests. It can start the `driver` too.
    pub fn harness(&self, driver: Option<&String>) -> Option<Harness> {
        self.checks().next()?;
        let subject = self.subject.iter().flat_map(|it| [Some(&it.class), it.model.as_ref()]);
        let class = |test: &Test| test.method.outer().to_owned();
        let mut classes = Vec::from_iter(
            subject.chain([driver]).flatten().cloned().chain(self.junit.iter().map(class)),
        );
        classes.dedup();
        let hidden = self.junit.iter().filter(|it| it.is_hidden).map(class).collect();
        Some(Harness {
            classes,
            hidden,
            runners: self.junit.iter().map(|it| it.method.runner).collect(),
        })
    }
}

pub struct Bench<'a> {
    tests: &'a OwnTests,
    pub(super) terms: &'a Terms,
    pub(super) prober: Prober<'a>,
    /// Of the test that is being examined.
    pub(super) lengths: Cell<Lengths>,
    tester: Option<Tester<'a>>,
}

impl<'a> Bench<'a> {
    pub fn new(prober: Prober<'a>, tests: &'a OwnTests, terms: &'a Terms) -> Self {
        let tester = tests.subject.as_ref().map(|it| Tester::new(prober, it, terms));
        Self { tests, terms, prober, lengths: Cell::default(), tester }
    }

    /// The test of this name, or the scenario that it spells out.
    pub fn case(&self, name: &str) -> Result<Case, Hindrance> {
        match (self.test(name), &self.tester) {
            (Some(test), _) => Ok(self.test_case(test)),
            (None, Some(tester)) => Ok(tester.case(&tester.completed(&name.parse()?)?)),
            (None, None) => Err(format!("there is no test `{name}`").into()),
        }
    }

    fn test(&self, name: &str) -> Option<&Test> {
        self.tests.junit.iter().find(|it| it.check.name() == name)
    }

    /// Runs everything, and tells `each` of one case's runs at a time.
    pub fn examine(
        &self,
        notes: &mut Vec<String>,
        each: &mut impl FnMut(Scheduled),
    ) -> io::Result<()> {
        for test in &self.tests.junit {
            each(self.examine_test(test, notes)?);
        }
        let Some(tester) = &self.tester else { return Ok(()) };
        let mut runs = Vec::new();
        if let Err(hindrance) = tester.examine(notes, each) {
            runs.push(hindrance.run(Check::Linearizable)?);
        }
        for scenario in &self.tests.overlaps {
            runs.push(tester.overlap(scenario).or_else(|it| it.run(Check::Overlap))?);
        }
        each(Scheduled { runs, ..Scheduled::default() });
        Ok(())
    }
}

impl Judge for Bench<'_> {
    fn judge(&self, case: &Case, execution: &Execution) -> io::Result<Run> {
        match self.tester.as_ref().filter(|_| self.test(&case.name).is_none()) {
            Some(tester) => tester.judge(case, execution),
            None => self.judge_test(case, execution),
        }
    }

    fn severity(&self, check: Check) -> Severity {
        self.terms.severity(check)
    }
}
