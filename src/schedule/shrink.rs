//! Cutting a failing schedule down to the delays that the failure needs.

use std::cell::Cell;

use super::{Delay, Plan, Rule, Target};

/// The run with the fewest of these delays that still `fails`, or `None` if none does. Its trials
/// may have this many events between them. A run whose error `is_aside` is taken not to fail, and
/// any other error ends the search.
pub fn shrink<T: Target>(
    target: &mut T,
    (seed, delays): (u64, Vec<Delay>),
    budget: usize,
    fails: impl Fn(&T::Run) -> bool,
    is_aside: impl Fn(&T::Error) -> bool,
) -> Result<Option<T::Run>, T::Error> {
    let left = Cell::new(budget);
    let mut attempt = |delays: &[Delay]| {
        let run = match target.run(&Plan::new(seed, Rule::Script(delays.to_vec()))) {
            Err(error) if is_aside(&error) => None,
            run => Some(run?),
        };
        // A run that is set aside has taken its process with it.
        let cost = run.as_ref().map_or(budget.div_ceil(3), |it| it.as_ref().cost());
        left.set(left.get().saturating_sub(cost));
        Ok(run.filter(&fails))
    };
    let may_go_on = || left.get() > 0;
    let needed = reduce(delays, may_go_on, |delays| attempt(delays).map(|it| it.is_some()))?;
    attempt(&needed)
}

/// A sublist of `items` that still `fails`, and from which no one item can be left out, unless the
/// trials ran out first. This is Zeller and Hildebrandt's delta debugging.
fn reduce<T: Clone, E>(
    mut items: Vec<T>,
    may_go_on: impl Fn() -> bool,
    mut fails: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    let mut size = items.len();
    while size > 0 && may_go_on() {
        let before = items.len();
        // From the end, because leaving out a late delay disturbs nothing before it.
        let mut end = before;
        while end > 0 && may_go_on() {
            let start = end.saturating_sub(size);
            let rest = [&items[..start], &items[end..]].concat();
            if fails(&rest)? {
                items = rest;
            }
            end = start;
        }
        size = match size {
            1 => usize::from(items.len() < before),
            _ => size.min(items.len()).div_ceil(2),
        };
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    fn needing(needed: &[u32], of: u32) -> Vec<u32> {
        let fails = |items: &[u32]| Ok::<_, Infallible>(needed.iter().all(|it| items.contains(it)));
        reduce((0..of).collect(), || true, fails).unwrap()
    }

    #[test]
    fn only_what_the_failure_needs_is_left() {
        assert_eq!(needing(&[3, 170, 299], 300), [3, 170, 299]);
        assert_eq!(needing(&[0], 1), [0]);
        assert_eq!(needing(&[], 40), [0; 0]);
        assert_eq!(needing(&[], 0), [0; 0]);
    }
}
