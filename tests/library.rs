//! The public library as another crate sees it, model-checking code of its own.

#![cfg(feature = "loom")]

use std::collections::VecDeque;
use std::sync::Arc;

use cardring::ring::{Edition, play_on};
use cardring::sync::{Loom, Primitives, Std, model};

/// A queue that two threads take from. With `if` in place of `while`, it is wrong.
struct Queue<P: Primitives, const CHECKS_AGAIN: bool> {
    items: P::Mutex<VecDeque<u8>>,
    filled: P::Condvar,
}

impl<P: Primitives, const CHECKS_AGAIN: bool> Queue<P, CHECKS_AGAIN> {
    fn take(&self) -> u8 {
        let mut items = P::lock(&self.items);
        while items.is_empty() {
            items = P::wait(&self.filled, items);
            if !CHECKS_AGAIN {
                break;
            }
        }
        items.pop_front().expect("took from an empty queue")
    }

    fn exercise() {
        let queue = Arc::new(Self { items: P::mutex(VecDeque::new()), filled: Default::default() });
        let other = Arc::clone(&queue);
        let taker = P::spawn("taker".to_owned(), move || other.take()).expect("a thread starts");
        let put = |item| {
            P::lock(&queue.items).push_back(item);
            P::notify_all(&queue.filled);
        };
        put(1);
        let stolen = P::lock(&queue.items).pop_front();
        put(2);
        assert_eq!(P::join(taker), stolen.map_or(1, |_| 2));
    }
}

#[test]
fn right_code_passes_on_real_threads_and_in_every_interleaving() {
    Queue::<Std, true>::exercise();
    model(Queue::<Loom, true>::exercise);
}

#[test]
#[should_panic = "took from an empty queue"]
fn a_wait_that_does_not_check_again_is_caught() {
    model(Queue::<Loom, false>::exercise);
}

#[test]
fn the_threaded_game_passes_the_judge_in_every_interleaving() {
    let game = Edition::open("n-player").unwrap();
    let deck = game.deck("1 2 1 2 1 2 3 4  1 2 5 6 7 8 9 9").unwrap();
    model(move || {
        let records = play_on::<Loom>(&deck, game.rules()).unwrap();
        let verdict = game.judge(&game.write(&records), &deck);
        assert!(verdict.findings.is_empty(), "{verdict}");
    });
}
