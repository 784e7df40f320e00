//! The turns that a run's threads took, as the game reads them from its output.

use std::collections::{BTreeMap, BTreeSet};

use crate::run::case::Judge;
use crate::schedule::{History, Line};

/// How many lines are read for each thread: enough for its first several turns.
const LINES_A_THREAD: usize = 60;
/// One that has taken this many turns more than another cannot have been waiting for it.
const FREE_LEAD: usize = 3;
/// Every actor must have taken this many turns before they can be said to keep in step.
const ENOUGH_TURNS: usize = 2;
/// Later turns are not compared, as not every line of a long run is kept.
const MAX_TURNS: usize = 8;

/// The first turns of a run, in order: who took each, and the line that tells of it.
pub struct Turns(Vec<(String, Line)>);

/// How far apart the actors got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// One got well ahead of another.
    Free,
    /// None did, over several rounds.
    InStep,
    /// The run was too short to say.
    Unknown,
}

impl Turns {
    pub fn of(history: &History, judge: &dyn Judge) -> Self {
        let lines = history.lines.iter().filter(|line| line.thread > 0);
        let lines: Vec<&Line> = lines.take(LINES_A_THREAD * history.threads.len()).collect();
        let actors = judge.turn_takers(&Vec::from_iter(lines.iter().map(|it| it.text.as_str())));
        let turns = actors.into_iter().zip(lines);
        Self(turns.filter_map(|(actor, line)| Some((actor?, line.clone()))).collect())
    }

    /// Gives each thread that took only one actor's turns that actor's name.
    pub fn name_threads(&self, history: &mut History) {
        let mut actors: BTreeMap<usize, BTreeSet<&String>> = BTreeMap::new();
        for (actor, line) in &self.0 {
            actors.entry(line.thread).or_default().insert(actor);
        }
        for (thread, actors) in actors.into_iter().filter(|(_, actors)| actors.len() == 1) {
            if let Some(thread) = history.threads.get_mut(thread) {
                thread.role = actors.into_iter().next().cloned();
            }
        }
    }

    pub fn pace(&self) -> Pace {
        // A turn may be told more than once, so only one site counts for each actor.
        let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for (actor, line) in &self.0 {
            counts.entry(actor).or_insert((line.site, 0));
        }
        let (mut least, mut most) = (0, 0);
        for (actor, line) in &self.0 {
            counts.entry(actor).and_modify(|(site, n)| *n += usize::from(*site == line.site));
            let turns = || counts.values().map(|&(_, turns)| turns);
            (least, most) = (turns().min().unwrap_or(0), turns().max().unwrap_or(0));
            if most >= least + FREE_LEAD {
                return Pace::Free;
            }
            if most == MAX_TURNS {
                break;
            }
        }
        match counts.len() {
            1 if most >= FREE_LEAD => Pace::Free,
            2.. if least >= ENOUGH_TURNS && most >= FREE_LEAD => Pace::InStep,
            _ => Pace::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a turn by that actor. A capital tells the same turn again, from another site.
    fn pace(order: &str) -> Pace {
        let turn = |actor: char| {
            let line = Line { thread: 1, site: actor.is_uppercase().into(), text: String::new() };
            (actor.to_lowercase().to_string(), line)
        };
        Turns(order.chars().map(turn).collect()).pace()
    }

    #[test]
    fn actors_are_in_step_only_if_none_gets_ahead_over_several_rounds() {
        assert_eq!(pace("abcabcabca"), Pace::InStep);
        assert_eq!(pace("abccbaacb"), Pace::InStep);
        assert_eq!(pace("aAbBaAbBaAbB"), Pace::InStep);
        assert_eq!(pace("abababc"), Pace::Free);
        assert_eq!(pace("aaa"), Pace::Free);
        assert_eq!(pace("abab"), Pace::Unknown);
    }
}
