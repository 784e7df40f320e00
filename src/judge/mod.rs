//! Events to findings.

mod policy;

pub use policy::{Case, Policy};
