//! Threads, locks and waiting, for code that runs both for real and under a model checker.
//!
//! Write the code for any `P:` [`Primitives`]. Ship it with [`Std`]. In a test, with the `loom`
//! feature, pass it to `model` with `Loom`, which runs it in every interleaving.
//!
//! It is a trait and not a `cfg` alias, so that one build holds both, and the code that is checked
//! is the very code that runs.

#[cfg(feature = "loom")]
mod model;

use std::io;
use std::ops::DerefMut;
use std::sync::{self, PoisonError};
use std::thread;

#[cfg(feature = "loom")]
pub use model::{Loom, model};

/// Threads, mutexes and condition variables, with the standard library's meaning.
pub trait Primitives: 'static {
    /// A value that one thread at a time may use.
    type Mutex<T: Send>: Send + Sync;
    /// The right to use a mutex's value, until it is dropped.
    type Guard<'a, T: Send + 'a>: DerefMut<Target = T>;
    /// Where threads wait for a change.
    type Condvar: Default + Send + Sync;
    /// A thread that will return a `T`.
    type Thread<T>;

    /// Puts `value` in a mutex.
    fn mutex<T: Send>(value: T) -> Self::Mutex<T>;
    /// Waits until no other thread holds the mutex, and takes it.
    fn lock<T: Send>(mutex: &Self::Mutex<T>) -> Self::Guard<'_, T>;
    /// Gives up the mutex, waits to be woken, and takes it again. It may return unwoken.
    fn wait<'a, T: Send>(condvar: &Self::Condvar, guard: Self::Guard<'a, T>) -> Self::Guard<'a, T>;
    /// Wakes one waiting thread, if there is one.
    fn notify_one(condvar: &Self::Condvar);
    /// Wakes every waiting thread.
    fn notify_all(condvar: &Self::Condvar);
    /// Starts a thread that does `job`.
    fn spawn<T: Send + 'static>(
        name: String,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<Self::Thread<T>>;
    /// Waits for a thread's result. It passes on the thread's panic, if it had one.
    fn join<T>(thread: Self::Thread<T>) -> T;
}

/// The operating system's threads, each with a stack of 256 KiB. Poisoning is ignored, since `join`
/// reports the panic itself.
#[derive(Debug)]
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

    fn notify_all(condvar: &Self::Condvar) {
        condvar.notify_all();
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
