//! Writes marked results as terminal text, HTML, CSV, JSON and JUnit XML. Nothing here judges or
//! runs anything, and a student's text is escaped wherever it is shown.

mod diagnostic;
mod exploration;
mod feedback;
mod folder;
mod html;
mod junit;
mod mistake;
mod moved;
mod replay;
mod results;
pub mod style;
mod summary;

pub use diagnostic::{finding, verdict};
pub use exploration::exploration;
pub use feedback::{Feedback, check_line};
pub use folder::{pages, write};
pub use junit::Junit;
pub use moved::Marks;
pub use replay::replay;
pub use results::RunJson;
pub use summary::{Row, table};

/// `body` and the version of its schema, as indented JSON that is safe to show on a terminal.
pub fn json(body: impl serde::Serialize) -> serde_json::Result<String> {
    #[derive(serde::Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    // serde_json escapes only the first 32 control characters, and the others can steer one too.
    let escape = |c: char| match c {
        '\u{7f}'..='\u{9f}' => format!("\\u{:04x}", u32::from(c)),
        c => c.into(),
    };
    Ok(serde_json::to_string_pretty(&Document { schema: 1, body })?.chars().map(escape).collect())
}
