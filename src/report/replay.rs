//! A replayed run for the terminal: its findings, and the steps that lead to each.

use std::fmt::{self, Display};

use super::diagnostic::verdict;
use super::style::{BOLD, DIM};
use crate::finding::{Counterexample, Label, Run, Step, Verdict};
use crate::util::text::{count, printable};

/// Of a longer counterexample, only the last steps are shown.
const MAX_STEPS: usize = 16;

/// The whole of `cardring replay`'s output, in colour.
pub fn replay(run: &Run, told: &Verdict, counterexamples: &[Counterexample]) -> impl Display {
    fmt::from_fn(move |f| {
        let (case, number) = (printable(&run.name), run.schedule().unwrap_or_default());
        write!(f, "{BOLD}{case}, schedule {number}{BOLD:#}")?;
        run.ending.iter().try_for_each(|ending| write!(f, ": {ending}"))?;
        write!(f, "\n\n{}", verdict(told))?;
        counterexamples.iter().try_for_each(|it| counterexample(f, it))
    })
}

pub fn counterexample(f: &mut fmt::Formatter<'_>, counterexample: &Counterexample) -> fmt::Result {
    let Counterexample { check, forced, needed, steps, result } = counterexample;
    write!(f, "\n{BOLD}How `{check}` comes about{BOLD:#}")?;
    if *needed == 0 {
        let how = "the threads simply take turns, each running until it has to wait";
        return writeln!(f, "\nNo thread has to be held up. The fault shows when {how}.");
    }
    writeln!(f, " (it needs {needed} of the schedule's {})", count(*forced, "delay"))?;
    if needed < forced {
        writeln!(f, "This is a simpler run with the same fault, so its details may differ.")?;
    }
    writeln!(f)?;
    self::steps(f, steps)?;
    writeln!(f, "  {BOLD}so:{BOLD:#} {}", printable(&result.message))?;
    for Label { file, line, note, .. } in &result.labels {
        writeln!(f, "       {}:{line}: {}", printable(file), printable(note))?;
    }
    Ok(())
}

pub fn steps(f: &mut fmt::Formatter<'_>, steps: &[Step]) -> fmt::Result {
    let skipped = steps.len().saturating_sub(MAX_STEPS);
    if skipped > 0 {
        writeln!(f, "     {DIM}({} left out){DIM:#}", count(skipped, "earlier step"))?;
    }
    for (number, step) in (1..).zip(steps).skip(skipped) {
        write!(f, "{number:>3}. {}", printable(&step.what))?;
        step.place.iter().try_for_each(|place| write!(f, " at {}", printable(place)))?;
        writeln!(f)?;
        if let Some(source) = &step.source {
            writeln!(f, "       {DIM}| {}{DIM:#}", printable(source))?;
        }
    }
    Ok(())
}
