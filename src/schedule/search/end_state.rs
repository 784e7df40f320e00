//! What a run leaves in its shared variables, to tell whether that depends on the order.

use std::collections::BTreeMap;

use super::footprint::exact_phase;
use crate::schedule::event::{Event, Mode, Op};
use crate::schedule::history::Stop;
use crate::schedule::{History, Sites, TraceStep};
use crate::util::text::{clip, list};

/// Of the writes that lead to a value, only the last few are told.
const MAX_STEPS: usize = 8;

/// A variable is known across runs only by its name, so those of one name go together.
#[derive(Debug, Default)]
pub struct EndState {
    variables: BTreeMap<String, Named>,
    /// The last line of the console, if the main thread printed it when the others had ended.
    result: Option<String>,
}

#[derive(Debug, Default)]
struct Named {
    /// The digest of each one's last value, and the number that it is, if it is one.
    values: Vec<(u32, Option<i32>)>,
    writes: Vec<TraceStep>,
}

impl EndState {
    /// `None` unless the run finished, and only its order decided how.
    pub fn of(history: &History, sites: &Sites, console: &str) -> Option<Self> {
        if history.stop != Stop::Finished || !exact_phase(history).1 {
            return None;
        }
        let (mut state, mut last) = (Self::default(), BTreeMap::new());
        let is_a_write = |it: &&Event| matches!(it.op, Op::Write(mode) if mode != Mode::Initial);
        for write in history.events.iter().filter(is_a_write) {
            let (site, thread) = (&sites[write.site()], history.name(write.thread()));
            let kind =
                history.variables[write.variable()].kind.and_then(|it| history.kinds.get(it));
            let name = kind.map_or_else(|| site.action.subject(), |it| format!("the `{it}`"));
            // An object's number differs from run to run, and a collection's contents are not seen.
            let is_a_value = match kind {
                Some(_) => write.op == Op::Write(Mode::Volatile) && write.number().is_some(),
                None => write.referent().is_none(),
            };
            let value = is_a_value.then(|| (write.value, write.number()));
            last.insert(write.variable(), (name.clone(), value));
            if write.thread() > 0 {
                let what = format!("{thread} {}", site.action.past());
                let step =
                    TraceStep { thread, what, conflicts: false, place: Some(site.place.clone()) };
                state.variables.entry(name).or_default().writes.push(step);
            }
        }
        for (name, value) in last.into_values() {
            state.variables.entry(name).or_default().values.extend(value);
        }
        state.variables.values_mut().for_each(|it| it.values.sort_unstable());
        let mut alone = history.events.iter().rev().take_while(|it| it.thread() == 0);
        let line = console.lines().next_back().filter(|_| alone.any(|it| it.op == Op::Print));
        Some(Self { result: line.map(|it| clip(it, 60).to_string()), ..state })
    }

    /// If the two differ: how this one ends, and the steps that lead to that.
    pub fn unlike(&self, other: &Self) -> Option<(String, &[TraceStep])> {
        let pairs = self.variables.iter().filter_map(|(name, own)| {
            Some((name, own, other.variables.get(name).filter(|it| it.writes != own.writes)?))
        });
        let differs = |(_, own, theirs): &(_, &Named, &Named)| {
            own.values.len() == theirs.values.len() && own.values != theirs.values
        };
        let (ending, own) = match pairs.clone().find(differs) {
            Some((name, own, _)) => {
                let numbers: Option<Vec<i32>> = own.values.iter().map(|it| it.1).collect();
                let numbers = numbers.filter(|it| it.len() <= MAX_STEPS);
                let value = numbers.map(|it| list(it.iter().map(i32::to_string)));
                (
                    format!(
                        "leaves {name} with {}",
                        value.as_deref().unwrap_or("a value of its own")
                    ),
                    own,
                )
            }
            None => {
                let line = self
                    .result
                    .as_ref()
                    .filter(|&it| other.result.as_ref().is_some_and(|theirs| theirs != it))?;
                (format!("prints `{line}` last"), pairs.clone().next()?.1)
            }
        };
        Some((ending, &own.writes[own.writes.len().saturating_sub(MAX_STEPS)..]))
    }
}
