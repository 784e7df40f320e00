//! The one seam through which the reference game meets threads, locks and waiting.
//!
//! It is a trait and not a `cfg` alias, so that the same build holds both: `play` runs the game on
//! [`Std`], and the models run the very same code on loom's stand-ins.

#[cfg(test)]
#[cfg(feature = "loom")]
mod model;

use std::io;
use std::ops::DerefMut;
use std::sync::{self, PoisonError};
use std::thread;

#[cfg(test)]
#[cfg(feature = "loom")]
pub use model::Loom;

/// Threads, mutexes and condition variables, with the standard library's meaning.
pub trait Primitives: 'static {
    type Mutex<T: Send>: Send + Sync;
    type Guard<'a, T: Send + 'a>: DerefMut<Target = T>;
    type Condvar: Default + Send + Sync;
    type Thread<T>;

    fn mutex<T: Send>(value: T) -> Self::Mutex<T>;
    fn lock<T: Send>(mutex: &Self::Mutex<T>) -> Self::Guard<'_, T>;
    /// May return without having been woken.
    fn wait<'a, T: Send>(condvar: &Self::Condvar, guard: Self::Guard<'a, T>) -> Self::Guard<'a, T>;
    fn notify_one(condvar: &Self::Condvar);
    fn spawn<T: Send + 'static>(
        name: String,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Self::Thread<T>>;
    /// Passes on the thread's panic, if it had one.
    fn join<T>(thread: Self::Thread<T>) -> T;
}

/// The operating system's threads. Poisoning is ignored, since `join` reports the panic itself.
pub enum Std {}

impl Primitives for Std {
    type Mutex<T: Send> = sync::Mutex<T>;
    type Guard<'a, T: Send + 'a> = sync::MutexGuard<'a, T>;
    type Condvar = sync::Condvar;
    type Thread<T> = thread::JoinHandle<T>;

    fn mutex<T: Send>(value: T) -> Self::Mutex<T> {
        sync::Mutex::new(value)
    }

    fn lock<T: Send>(mutex: &Self::Mutex<T>) -> Self::Guard<'_, T> {
        mutex.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a, T: Send>(condvar: &Self::Condvar, guard: Self::Guard<'a, T>) -> Self::Guard<'a, T> {
        condvar.wait(guard).unwrap_or_else(PoisonError::into_inner)
    }

    fn notify_one(condvar: &Self::Condvar) {
        condvar.notify_one();
    }

    fn spawn<T: Send + 'static>(
        name: String,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Self::Thread<T>> {
        // A thousand default stacks would reserve 2 GiB of address space.
        thread::Builder::new().name(name).stack_size(256 << 10).spawn(job)
    }

    fn join<T>(thread: Self::Thread<T>) -> T {
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
