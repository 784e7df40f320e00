//! Cutting a failing schedule down to the delays that the failure needs.

use super::{Delay, Plan, Rule, Target};

/// The run with the fewest of these delays that still `fails`, or `None` if none does. A run whose
/// error `is_aside` is taken not to fail, and any other error ends the search.
pub fn shrink<T: Target>(
    target: &mut T,
    (seed, delays): (u64, Vec<Delay>),
    max_trials: usize,
    fails: impl Fn(&T::Run) -> bool,
    is_aside: impl Fn(&T::Error) -> bool,
) -> Result<Option<T::Run>, T::Error> {
    let mut attempt =
        |delays: &[Delay]| match target.run(&Plan::new(seed, Rule::Script(delays.to_vec()))) {
            Err(error) if is_aside(&error) => Ok(None),
            run => run.map(|run| Some(run).filter(&fails)),
        };
    let needed = reduce(delays, max_trials, |delays| attempt(delays).map(|it| it.is_some()))?;
    attempt(&needed)
}

/// A sublist of `items` that still `fails`, and from which no one item can be left out, unless the
/// trials ran out first. This is Zeller and Hildebrandt's delta debugging.
fn reduce<T: Clone, E>(
    mut items: Vec<T>,
    max_trials: usize,
    mut fails: impl FnMut(&[T]) -> Result<bool, E>,
) -> Result<Vec<T>, E> {
    let (mut size, mut trials) = (items.len(), 0);
    while size > 0 && trials < max_trials {
        let before = items.len();
        // From the end, because leaving out a late delay disturbs nothing before it.
        let mut end = before;
        while end > 0 && trials < max_trials {
            let start = end.saturating_sub(size);
            let rest = [&items[..start], &items[end..]].concat();
            trials += 1;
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
        reduce((0..of).collect(), 600, fails).unwrap()
    }

    #[test]
    fn only_what_the_failure_needs_is_left() {
        assert_eq!(needing(&[3, 170, 299], 300), [3, 170, 299]);
        assert_eq!(needing(&[0], 1), [0]);
        assert_eq!(needing(&[], 40), [0; 0]);
        assert_eq!(needing(&[], 0), [0; 0]);
    }
}
