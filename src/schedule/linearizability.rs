//! Whether calls that overlapped could have been made one at a time (Herlihy and Wing, 1990).
//!
//! As in Lincheck, the specification is an implementation, which makes the calls *serially*: each
//! begins only when the one before has returned or is waiting. Scenarios are small, so every order
//! that real time allows is tried.
//!
//! A serial call may be left waiting, since a hand-off or a barrier needs that. Two rules keep the
//! specification from excusing its own faults of waiting. No order counts in which two calls that
//! return are waiting at once, and a call that never returns must also wait if it is made last.

/// One call, as a run made it. Its times need only be in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// The number that the call has in every run.
    pub call: usize,
    pub thread: usize,
    pub start: usize,
    /// When it returned, and with what. `None` if it never will.
    pub end: Option<(usize, String)>,
}

impl Operation {
    pub fn result(&self) -> Option<&str> {
        self.end.as_ref().map(|(_, result)| result.as_str())
    }

    pub fn ended(&self) -> usize {
        self.end.as_ref().map_or(usize::MAX, |&(at, _)| at)
    }

    fn precedes(&self, other: &Self) -> bool {
        self.ended() < other.start || self.thread == other.thread && self.call < other.call
    }
}

/// Whether some order explains `history`. `serial` makes the calls of these numbers in this order.
pub fn is_linearizable<E>(
    history: &[Operation],
    mut serial: impl FnMut(&[usize]) -> Result<Vec<Operation>, E>,
) -> Result<bool, E> {
    let mut left = Vec::from_iter(history);
    // The order in which they returned is the likeliest.
    left.sort_by_key(|it| it.ended());
    any_order(&mut Vec::new(), &left, &mut |order| explains(order, history, &mut serial))
}

fn any_order<E>(
    order: &mut Vec<usize>,
    left: &[&Operation],
    holds: &mut impl FnMut(&[usize]) -> Result<bool, E>,
) -> Result<bool, E> {
    if left.is_empty() {
        return holds(order);
    }
    for (at, next) in left.iter().enumerate() {
        if !left.iter().any(|other| other.precedes(next)) {
            order.push(next.call);
            if any_order(order, &[&left[..at], &left[at + 1..]].concat(), holds)? {
                return Ok(true);
            }
            order.pop();
        }
    }
    Ok(false)
}

fn explains<E>(
    order: &[usize],
    history: &[Operation],
    serial: &mut impl FnMut(&[usize]) -> Result<Vec<Operation>, E>,
) -> Result<bool, E> {
    let agrees = |made: &[Operation], it: &Operation| {
        made.iter().any(|same| same.call == it.call && same.result() == it.result())
    };
    let made = serial(order)?;
    let waiting_at = |time: usize| {
        made.iter().filter(|it| it.end.is_some() && it.start < time && time < it.ended()).count()
    };
    if !history.iter().all(|it| agrees(&made, it)) || made.iter().any(|it| waiting_at(it.start) > 1)
    {
        return Ok(false);
    }
    for stuck in history.iter().filter(|it| it.end.is_none()) {
        let others = order.iter().copied().filter(|&call| call != stuck.call);
        if serial(&Vec::from_iter(others.chain([stuck.call])))?
            .iter()
            .any(|it| it.call == stuck.call && it.end.is_some())
        {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::convert::Infallible;

    use super::*;

    /// How a queue treats those who wait to take from it.
    #[derive(Clone, Copy, PartialEq)]
    enum Wakes {
        One,
        Nobody,
        /// And each takes, whether or not an item is left.
        All,
    }

    /// Its name, when it began, and when it returned what. Each has a thread of its own.
    type Call<'a> = (&'a str, usize, Option<(usize, &'a str)>);

    fn holds(wakes: Wakes, calls: &[Call<'_>]) -> bool {
        let operation = |call, start, end: Option<(usize, &str)>| Operation {
            call,
            thread: call,
            start,
            end: end.map(|(at, result)| (at, result.to_owned())),
        };
        let queue = |order: &[usize]| {
            let (mut items, mut made) = (VecDeque::new(), Vec::<Operation>::new());
            for (now, &call) in (0..).step_by(2).zip(order) {
                let result = match calls[call].0 {
                    "take" => items.pop_front(),
                    "poll" => items.pop_front().or(Some("null")),
                    item => {
                        items.push_back(item);
                        let woken = [1, 0, usize::MAX][wakes as usize];
                        for taker in made.iter_mut().filter(|it| it.end.is_none()).take(woken) {
                            taker.end = Some((now + 1, items.pop_front().unwrap_or("null").into()));
                        }
                        Some("")
                    }
                };
                made.push(operation(call, now, result.map(|it| (now + 1, it))));
            }
            Ok::<_, Infallible>(made)
        };
        let history = calls.iter().enumerate().map(|(call, it)| operation(call, it.1, it.2));
        is_linearizable(&Vec::from_iter(history), queue).unwrap()
    }

    #[test]
    fn calls_that_overlap_may_take_effect_in_either_order() {
        for first in ["x", "y"] {
            let puts = [("x", 0, Some((3, ""))), ("y", 1, Some((2, "")))];
            assert!(holds(Wakes::One, &[puts[0], puts[1], ("poll", 4, Some((5, first)))]));
        }
    }

    #[test]
    fn a_call_that_has_returned_has_taken_effect() {
        assert!(holds(Wakes::One, &[("x", 0, Some((2, ""))), ("poll", 1, Some((3, "null")))]));
        assert!(!holds(Wakes::One, &[("x", 0, Some((1, ""))), ("poll", 2, Some((3, "null")))]));
    }

    #[test]
    fn one_item_cannot_be_taken_twice() {
        let twice =
            [("x", 0, Some((1, ""))), ("poll", 2, Some((5, "x"))), ("poll", 3, Some((4, "x")))];
        assert!(!holds(Wakes::One, &twice));
    }

    #[test]
    fn a_call_may_wait_for_ever_only_if_it_has_reason_to() {
        let (put, stuck) = (("x", 2, Some((3, ""))), ("take", 0, None));
        assert!(holds(Wakes::One, &[stuck, ("take", 1, Some((4, "x"))), put]));
        assert!(!holds(Wakes::Nobody, &[stuck, put]));
    }

    #[test]
    fn waking_two_for_one_item_is_not_excused_by_doing_so_every_time() {
        let takes = [("take", 0, Some((4, "x"))), ("take", 1, Some((5, "null")))];
        assert!(!holds(Wakes::All, &[takes[0], takes[1], ("x", 2, Some((3, "")))]));
    }
}
