//! Whether two calls can be in progress at once, which one lock round everything prevents.
//!
//! One call is held up at each of its steps in turn. They overlap if the other can finish while the
//! first is at work on its data, or wherever the first is held.

use super::linearizable::{Hindrance, Tester, operations};
use super::scenario::Scenario;
use crate::finding::{Check, Ending, Finding, Outcomes, Run};
use crate::schedule::{Operation, Plan, Rule};

/// A call with more steps than this is held up only at its first ones.
const MAX_HOLDS: usize = 200;

impl Tester<'_> {
    /// `scenario` has two threads, with one call each.
    pub fn overlap(&self, scenario: &Scenario) -> Result<Run, Hindrance> {
        let mut swapped = self.completed(scenario)?;
        let mut found = self.exclusion(&swapped)?;
        swapped.parts.swap(1, 2);
        if found.is_some() && self.exclusion(&swapped)?.is_none() {
            found = None;
        }
        Ok(Run::new(
            &scenario.to_string(),
            Some(Ending::Finished),
            Outcomes::of_one(Check::Overlap, found),
        ))
    }

    /// The proof that the first thread's call keeps the second's out, if it does.
    fn exclusion(&self, scenario: &Scenario) -> Result<Option<Finding>, Hindrance> {
        let (first, second) = (&scenario.parts[1][0], &scenario.parts[2][0]);
        let run = |delays| {
            self.probe(self.case(scenario).input.arguments, &Plan::new(0, Rule::Script(delays)))
        };
        let plain = run(Vec::new())?;
        let made = operations(&plain);
        let returned =
            made.iter().filter_map(Operation::result).filter(|it| it.starts_with("returns"));
        if returned.count() < scenario.calls().count() {
            let message = format!("`{first}` and `{second}` do not both return");
            let table = scenario.table(&self.subject.class, &made);
            return Ok(Some(Finding::error(Check::Overlap, message).note(table)));
        }
        let mut proof = None;
        for hold in plain.threading.iter().flat_map(|it| it.holds(1)).take(MAX_HOLDS) {
            let held = run(vec![hold.delay])?;
            let Some(threading) = &held.threading else { continue };
            let Some(hold) = threading.holds(1).into_iter().find(|it| it.delay == hold.delay)
            else {
                continue;
            };
            let other = operations(&held).into_iter().find(|it| it.thread == 2);
            if other.is_some_and(|it| it.ended() <= 2 * hold.event) {
                match hold.is_at_work {
                    true => return Ok(None),
                    false => continue,
                }
            }
            let message = format!(
                "`{second}` has to wait for `{first}`, and the two must be able to run at once"
            );
            let help = "do the two calls need the same lock? Give what they do not share locks of its own.";
            let mut finding = Finding::error(Check::Overlap, message).help(help);
            let waits = threading.history().last_site(2, hold.event);
            let places = [
                (waits, format!("`{second}` waits here")),
                (Some(hold.delay.site), format!("while `{first}` is here")),
            ];
            for (frame, note) in
                places.into_iter().filter_map(|it| Some((threading.frame(it.0?)?, it.1)))
            {
                finding = frame.show(finding, note);
            }
            proof.get_or_insert(finding);
        }
        Ok(proof)
    }
}
