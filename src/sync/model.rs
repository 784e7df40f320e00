//! loom's side of the seam. It works only inside a loom model.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use loom::{sync, thread};

use super::Primitives;

/// loom's threads. It models no spurious wake-up, so with `SPURIOUS` we add one: the first wait on
/// each condition variable returns at once.
pub enum Loom<const SPURIOUS: bool = false> {}

#[derive(Default)]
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
        mutex.lock().unwrap()
    }

    fn wait<'a, T: Send>(condvar: &Condvar, guard: Self::Guard<'a, T>) -> Self::Guard<'a, T> {
        if SPURIOUS && !condvar.has_waited.swap(true, Ordering::Relaxed) {
            return guard;
        }
        condvar.model.wait(guard).unwrap()
    }

    fn notify_one(condvar: &Condvar) {
        condvar.model.notify_one();
    }

    fn spawn<T: Send + 'static>(
        name: String,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Self::Thread<T>> {
        thread::Builder::new().name(name).spawn(job)
    }

    fn join<T>(thread: Self::Thread<T>) -> T {
        thread.join().unwrap()
    }
}
