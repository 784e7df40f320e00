//! The `cardring` command.

fn main() {}
