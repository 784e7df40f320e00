//! A deterministic test harness and grader for threaded coursework.
//!
//! Most people want the `cardring` command. This library holds the parts that are of use in Rust:
//!
//! - [`sync`] lets one piece of code run on real threads and under the [loom] model checker.
//! - [`ring`] has the ring game's rules, a threaded game of it, and the judge.
//! - [`Assignment::check`] judges a game's files on disk. Each judge returns a [`Verdict`].
//!
//! # Catching a race
//!
//! Two players each look whether anybody has won, and then claim the win. On real threads this
//! nearly always works. With the `loom` feature, `sync::model` tries every interleaving, and
//! panics on the one in which both look before either claims.
//!
#![cfg_attr(feature = "loom", doc = "```should_panic")]
#![cfg_attr(not(feature = "loom"), doc = "```ignore")]
//! use std::sync::Arc;
//!
//! use cardring::sync::{Loom, Primitives, model};
//!
//! fn claim<P: Primitives>(winner: &P::Mutex<Option<u8>>, player: u8) -> bool {
//!     let is_open = P::lock(winner).is_none();
//!     // The lock has been given up here, so the other player can get in.
//!     if is_open {
//!         *P::lock(winner) = Some(player);
//!     }
//!     is_open
//! }
//!
//! fn game<P: Primitives>() {
//!     let winner = Arc::new(P::mutex(None));
//!     let shared = Arc::clone(&winner);
//!     let second = P::spawn("player 2".into(), move || claim::<P>(&shared, 2)).unwrap();
//!     let first_won = claim::<P>(&winner, 1);
//!     assert_ne!(first_won, P::join(second), "both players won");
//! }
//!
//! model(game::<Loom>);
//! ```
//!
//! [loom]: https://github.com/tokio-rs/loom

mod assignment;
mod c;
pub mod cli;
mod explore;
mod finding;
mod fixtures;
mod games;
mod grade;
mod harness;
mod jvm;
mod marks;
mod platform;
mod report;
mod run;
mod sandbox;
mod schedule;
mod submission;
pub mod sync;
mod util;

pub use assignment::Assignment;
pub use finding::{Blocked, Check, Finding, Label, OwnCheck, Severity, Verdict};
pub use games::ring::public as ring;
pub use util::text::InputError;
