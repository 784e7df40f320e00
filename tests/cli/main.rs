//! Tests that run the real binary, as a user would.

// Helpers outside `#[test]` functions may unwrap too.
#![allow(clippy::unwrap_used)]

mod browser;
mod check;
mod chromium;
mod class;
mod corpus;
mod entries;
mod exercise;
mod explore;
mod fixtures;
mod going_out;
mod init;
mod install;
mod lateness;
mod marking;
mod own_tests;
mod platforms;
mod play;
mod running;
mod scheduled;
mod stored;
mod support;
mod team;
mod textbook;

#[path = "../gallery/mod.rs"]
mod gallery;
mod wing;
mod wing_class;
