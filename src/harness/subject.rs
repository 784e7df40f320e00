//! The class that is tested with no driver, and the scenarios that are made from its methods.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use itertools::{Itertools, iproduct};

use super::MARK;
use super::linearizable::{Hindrance, Tester};
use super::scenario::{Calls, Scenario};
use crate::schedule::{Plan, Rule};
use crate::util::random::Random;
use crate::util::text;

/// How many lists of arguments are tried for a method, and how many of them are used.
const MAX_TRIED: usize = 27;
const MAX_USED: usize = 6;
/// How many calls each thread makes, in the scenarios of each round.
const SHAPES: [&[usize]; 7] = [&[1, 1], &[1, 1], &[1, 2], &[2, 2], &[1, 3], &[1, 1, 1], &[1, 1, 2]];
/// A round has a scenario for each pair of methods, but within these bounds.
const ROUND: [usize; 2] = [16, 60];
/// How many calls look at what the threads have left.
const MAX_AFTER: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub class: String,
    /// The call that makes one, such as `new(2)`. Without it, arguments are made up.
    pub new: Option<String>,
    /// The calls to choose from. Without any, they are made up from its methods.
    pub calls: Vec<String>,
    /// The class that says what results are right, if not the same one.
    pub model: Option<String>,
}

/// Reads `Bank`, or `Bank(2, 10)`.
impl FromStr for Subject {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (class, arguments) = text.split_at(text.find('(').unwrap_or(text.len()));
        let class = class.trim().trim_end_matches(".java");
        let new = (!arguments.is_empty()).then(|| format!("new{arguments}").parse::<Calls>());
        match new.transpose().map(|it| it.and_then(|mut it| it.0.pop())) {
            Ok(new) if !class.is_empty() && !class.contains(' ') => {
                Ok(Self { class: class.to_owned(), new, ..Self::default() })
            }
            _ => Err("write a class's name, as in `Bank`, or how to make one, as in `Bank(2, 10)`"
                .into()),
        }
    }
}

/// A constructor's or a method's name, and the values to try for each of its arguments.
type Member = (String, Vec<Vec<String>>);

/// The calls of one method that are worth making.
struct Method {
    calls: Vec<String>,
    /// Whether one thread can get it to return. A hand-off or a barrier takes two.
    returns_alone: bool,
    /// Whether it returns at once on a new object, and whether with a result.
    is_prompt: bool,
    tells: bool,
}

impl Tester<'_> {
    /// The ways to make the object: as it was given, or the simplest with each size that works.
    pub(super) fn constructions(&self) -> Result<Vec<String>, Hindrance> {
        if let Some(new) = &self.subject.new {
            return Ok(vec![new.clone()]);
        }
        let class = &self.subject.class;
        let mut why = format!("there are no arguments to make a `{class}` with");
        for (_, values) in self.members()?.into_iter().filter(|(name, _)| name == "new") {
            let mut made = Vec::new();
            for nth in [1, 0] {
                let words = values.iter().map(|it| it.get(nth).or(it.first()).map(String::as_str));
                let Some(words) = words.collect::<Option<Vec<_>>>() else { continue };
                let new = format!("new({})", words.join(", "));
                match self.alone(&new, &[]) {
                    Ok(_) => made.push(new),
                    Err(Hindrance::Undecided(failure)) => why = failure,
                    Err(ours) => return Err(ours),
                }
            }
            made.dedup();
            if !made.is_empty() {
                return Ok(made);
            }
        }
        Err(format!("{why}; its constructor's arguments can be given, as in `{class}(4)`").into())
    }

    /// Scenarios from small to large, the same each time. Methods that are left out are noted.
    pub(super) fn scenarios(&self, notes: &mut Vec<String>) -> Result<Vec<Scenario>, Hindrance> {
        let method = |call: &String| call.split('(').next().unwrap_or(call).to_owned();
        let mut offered =
            BTreeMap::from_iter(self.subject.calls.iter().cloned().into_group_map_by(method));
        if offered.is_empty() {
            let mut left_out = BTreeSet::new();
            for (name, values) in self.members()?.into_iter().filter(|(name, _)| name != "new") {
                match calls_of(&name, &values) {
                    calls if calls.is_empty() => drop(left_out.insert(format!("`{name}`"))),
                    calls => drop(offered.insert(format!("{name}/{}", values.len()), calls)),
                }
            }
            let why = "only numbers, booleans, strings and enums can be made up as arguments";
            notes.extend(
                (!left_out.is_empty())
                    .then(|| format!("{why}, so this leaves out {}", text::list(left_out))),
            );
        }
        if offered.is_empty() {
            let class = &self.subject.class;
            return Err(format!("`{class}` has no method of its own that can be called").into());
        }
        let mut kinds = Vec::new();
        for new in self.constructions()? {
            let methods = offered.values().map(|calls| self.method(&new, calls, &offered));
            kinds.push((methods.collect::<Result<Vec<_>, _>>()?, new));
        }
        let mut random = Random::new(0);
        let mut pairs =
            Vec::from_iter((0..offered.len()).flat_map(|a| (0..=a).map(move |b| [a, b])));
        random.shuffle(&mut pairs);
        let round = pairs.len().clamp(ROUND[0], ROUND[1]);
        let mut pairs = pairs.into_iter().cycle();
        let (mut scenarios, mut seen) = (Vec::new(), BTreeSet::new());
        for shape in SHAPES {
            for pair in pairs.by_ref().take(round) {
                let (methods, new) = &kinds[random.below(kinds.len())];
                let parts = parts(methods, pair, shape, &mut random);
                let scenario = parts.map(|parts| Scenario { new: Some(new.clone()), parts });
                scenarios.extend(scenario.filter(|it| seen.insert(it.clone())));
            }
        }
        let mut crowds =
            Vec::from_iter(kinds.iter().flat_map(|(methods, new)| crowds(methods, new)));
        random.shuffle(&mut crowds);
        scenarios.extend(crowds.into_iter().filter(|it| seen.insert(it.clone())).take(round));
        Ok(scenarios)
    }

    fn members(&self) -> Result<Vec<Member>, Hindrance> {
        let arguments = vec!["members".to_owned(), self.model.clone()];
        let listing = self.probe(arguments, &Plan::new(0, Rule::PLAIN))?.stdout;
        let member = |line: &str| {
            let mut fields = line.strip_prefix(MARK)?.split('\t');
            let values = |field: &str| field.split_whitespace().map(str::to_owned).collect();
            Some((fields.next()?.to_owned(), fields.map(values).collect()))
        };
        Ok(listing.lines().filter_map(member).collect())
    }

    /// Finds out by trying. Made-up arguments that a new object refuses are dropped, if any are left.
    fn method(
        &self,
        new: &str,
        calls: &[String],
        all: &BTreeMap<String, Vec<String>>,
    ) -> Result<Method, Hindrance> {
        let results = calls.iter().map(|call| Ok((call.clone(), self.alone(new, &[call])?)));
        let mut results = results.collect::<Result<Vec<_>, Hindrance>>()?;
        let throws =
            |result: &Option<String>| result.as_ref().is_some_and(|it| it.starts_with("throws"));
        if self.subject.calls.is_empty() {
            let is_always_refused = results.iter().all(|(_, it)| throws(it));
            results.retain(|(_, it)| is_always_refused || !throws(it));
            results.truncate(MAX_USED);
        }
        let mut returns_alone = results.iter().any(|(_, it)| it.is_some());
        for first in all.values().flat_map(|calls| calls.iter().take(2)) {
            returns_alone = returns_alone || self.alone(new, &[first, &results[0].0])?.is_some();
        }
        Ok(Method {
            returns_alone,
            is_prompt: results.iter().all(|(_, it)| it.is_some()),
            tells: results.iter().any(|(_, it)| it.as_deref() != Some("returns")),
            calls: results.into_iter().map(|(call, _)| call).collect(),
        })
    }

    /// What the last of these calls gives on one thread, if it returns.
    fn alone(&self, new: &str, calls: &[&String]) -> Result<Option<String>, Hindrance> {
        let parts = vec![calls.iter().map(|&it| it.clone()).collect(), Vec::new()];
        let order = Vec::from_iter(0..calls.len());
        let made = self.serial(&Scenario { new: Some(new.to_owned()), parts }, &order, 0)?;
        Ok(made.get(calls.len().saturating_sub(1)).and_then(|it| it.result()).map(str::to_owned))
    }
}

/// The calls with every mix of these values. Those whose first two arguments differ come first, and
/// then those with no 0, since moving nothing, or from a place to itself, shows little.
fn calls_of(name: &str, values: &[Vec<String>]) -> Vec<String> {
    // The first argument is the one to change fastest.
    let mixes = values.iter().rev().multi_cartesian_product().take(MAX_TRIED);
    let mut lists =
        mixes.map(|it| it.into_iter().rev().map(String::as_str).collect_vec()).collect_vec();
    lists.sort_by_key(|it| {
        (it.len() > 1 && it[0] == it[1], it.iter().filter(|&&it| it == "0").count(), it.clone())
    });
    lists.iter().map(|it| format!("{name}({})", it.join(", "))).collect()
}

/// A scenario's parts, in which the first two threads begin with this `pair` of methods.
fn parts(
    methods: &[Method],
    pair: [usize; 2],
    shape: &[usize],
    random: &mut Random,
) -> Option<Vec<Vec<String>>> {
    // Calls must often have the same arguments, or they would seldom meet.
    let call = |method: &Method, random: &mut Random| {
        let among = [1, 2, MAX_USED.max(method.calls.len())][random.below(3)];
        method.calls[random.below(among.min(method.calls.len()))].clone()
    };
    let prompt = Vec::from_iter(methods.iter().filter(|it| it.is_prompt));
    let mut parts = vec![Vec::new()];
    for _ in 0..random.below(3).min(2 * prompt.len()) {
        parts[0].push(call(prompt[random.below(prompt.len())], random));
    }
    for (thread, &length) in shape.iter().enumerate() {
        let mut calls = Vec::new();
        for nth in 0..length {
            let given = pair.get(thread).filter(|_| nth == 0).copied();
            let method = &methods[given.unwrap_or_else(|| random.below(methods.len()))];
            // Serial orders explain at most one call that is waiting to be met.
            calls.push(call(
                Some(method).filter(|it| it.returns_alone || shape.len() == 2)?,
                random,
            ));
        }
        parts.push(calls);
    }
    let mut tellers = Vec::from_iter(methods.iter().filter(|it| it.tells && it.returns_alone));
    random.shuffle(&mut tellers);
    tellers.truncate(MAX_AFTER);
    tellers.sort_by_key(|it| !it.is_prompt);
    let after = tellers.iter().cycle().take(MAX_AFTER.min(3 * tellers.len()));
    parts.push(after.map(|method| call(method, random)).collect());
    Some(parts)
}

/// The scenarios in which two threads wait, and a third makes a call twice that may wake them. A
/// wake-up that goes to the wrong thread shows in no smaller one.
fn crowds(methods: &[Method], new: &str) -> Vec<Scenario> {
    let waiters = methods.iter().filter(|it| !it.is_prompt && it.returns_alone);
    let wakers = methods.iter().filter(|it| it.is_prompt).flat_map(|it| it.calls.iter().take(2));
    let crowd = |(waiter, waker): (&Method, &String)| {
        let waits = |nth: usize| vec![waiter.calls[nth % waiter.calls.len()].clone()];
        let parts = vec![Vec::new(), waits(0), waits(1), vec![waker.clone(); 2], Vec::new()];
        Scenario { new: Some(new.to_owned()), parts }
    };
    iproduct!(waiters, wakers).map(crowd).collect()
}
