//! What `explore` found, for the terminal.

use std::fmt::{self, Display};

use super::style::{BOLD, DIM, GREEN, RED, YELLOW};
use super::{diagnostic, replay};
use crate::explore::{Answer, Discovery, Exploration};
use crate::run::Order;
use crate::schedule::Coverage;
use crate::util::text::{count, printable};

/// The whole of `cardring explore`'s output, in colour.
pub fn exploration(exploration: &Exploration) -> impl Display {
    let Exploration { verdict, schedules: all, search, orders, findings, undecided, notes } =
        exploration;
    let schedules = count(*all, "schedule");
    fmt::from_fn(move |f| {
        for Discovery { finding, seen_in, counterexample, replay, .. } in findings {
            let seen = format!("seen in {seen_in} of {schedules}; to see it again: {replay}");
            writeln!(f, "{}", diagnostic::finding(&finding.clone().note(seen)))?;
            counterexample.iter().try_for_each(|it| replay::counterexample(f, it))?;
            writeln!(f)?;
        }
        if !orders.is_empty() {
            writeln!(f, "{BOLD}The result depends on the order{BOLD:#}")?;
        }
        for Order { schedule, ending, steps } in orders {
            writeln!(f, "\nSchedule {schedule} {}:", printable(ending))?;
            replay::steps(f, steps)?;
        }
        if !orders.is_empty() {
            writeln!(f, "\nIf only one result is right, `assert` it.\n")?;
        }
        for (kind, lines) in [("note", notes), ("undecided", undecided)] {
            lines
                .iter()
                .try_for_each(|line| writeln!(f, "{BOLD}{kind}{BOLD:#}: {}", printable(line)))?;
        }
        if search.executions > 0 && *verdict == Answer::Pass {
            coverage(f, search, *all)?;
        }
        let (style, word) = match verdict {
            Answer::Pass => (GREEN.bold(), "pass"),
            Answer::Fail => (RED.bold(), "fail"),
            Answer::Undecided => (YELLOW.bold(), "undecided"),
        };
        let errors = findings.iter().filter(|found| found.finding.is_error()).count();
        let warnings = count(findings.len() - errors, "warning");
        writeln!(
            f,
            "{style}{word}{style:#}: {} and {warnings} in {schedules}",
            count(errors, "error")
        )
    })
}

fn coverage(f: &mut fmt::Formatter<'_>, search: &Coverage, schedules: usize) -> fmt::Result {
    write!(f, "{BOLD}search{BOLD:#}: ")?;
    if search.complete {
        write!(f, "every order was tried: {}", search.executions)?;
        if let more @ 1.. = schedules - search.executions {
            write!(f, ", and {} in which waits may end unasked", count(more, "schedule"))?;
        }
    } else if let Some(bound) = search.preemptions {
        let bound = match bound {
            0 => "no preemption".to_owned(),
            _ => format!("up to {}", count(bound as usize, "preemption")),
        };
        write!(f, "every order with {bound} was tried, and {} more", schedules - search.bounded)?;
    } else {
        let why = match search.is_blurred {
            true => "runs are very long, or depend on chance or time as well as on their order",
            false => "there are too many orders",
        };
        return writeln!(f, "this is a sample and no proof, as {why}");
    }
    writeln!(
        f,
        "\n{DIM}        that assumes this input, sequential consistency, each library call taken as one step,\n        and no time limit running out{DIM:#}"
    )
}
