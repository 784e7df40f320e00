//! [`Primitives`] for the loom model checker. They work only inside a loom model.

use std::io;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicBool, Ordering};

use loom::{sync, thread};

use super::Primitives;

/// Runs `test` once for each way in which its [`Loom`] threads can interleave.
///
/// It allows five threads, counting the first. For a search that is too large, the environment
/// variable `LOOM_MAX_PREEMPTIONS` bounds the thread switches in each run; 2 or 3 finds most bugs.
///
/// # Panics
///
/// If any interleaving panics or deadlocks.
pub fn model(test: impl Fn() + Send + Sync + 'static) {
    loom::model(test);
}

/// loom's threads, which work only inside [`model`].
///
/// loom has no spurious wake-ups, so `Loom<true>` adds one: the first wait on each condition
/// variable returns at once.
#[derive(Debug)]
pub enum Loom<const SPURIOUS: bool = false> {}

/// loom's condition variable.
#[derive(Debug, Default)]
pub struct Condvar {
    model: sync::Condvar,
    /// Not loom's atomic, since it is no part of the program being checked.
    has_waited: AtomicBool,
}

impl<const SPURIOUS: bool> Primitives for Loom<SPURIOUS> {
    type Mutex<T: Send> = sync::Mutex<T>;
    type Guard<'a, T: Send + 'a> = sync::MutexGuard<'a, T>;
    type Condvar = Condvar;
    type Thread<T> = thread::JoinHandle<T>;

    fn mutex<T: Send>(value: T) -> Self::Mutex<T> {
        sync::Mutex::new(value)
    }

    fn lock<T: Send>(mutex: &Self::Mutex<T>) -> Self::Guard<'_, T> {
        mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a, T: Send>(condvar: &Condvar, guard: Self::Guard<'a, T>) -> Self::Guard<'a, T> {
        if SPURIOUS && !condvar.has_waited.swap(true, Ordering::Relaxed) {
            return guard;
        }
        condvar.model.wait(guard).unwrap_or_else(PoisonError::into_inner)
    }

    fn notify_one(condvar: &Condvar) {
        condvar.model.notify_one();
    }

    fn notify_all(condvar: &Condvar) {
        condvar.model.notify_all();
    }

    fn spawn<T: Send + 'static>(
        name: String,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Self::Thread<T>> {
        thread::Builder::new().name(name).spawn(job)
    }

    fn join<T>(thread: Self::Thread<T>) -> T {
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
