//! What students' pages must be called for Canvas or Moodle to take them back.

use super::{canvas, moodle};
use crate::submission::{Identity, Owner, ReturnAddress};

/// A platform that takes feedback as a zip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Recipient {
    Canvas,
    Moodle,
}

impl Recipient {
    /// What a student's page must be called, or why the platform could not tell whose it is.
    pub fn page_name(self, student: &Identity) -> Result<String, &'static str> {
        match (self, &student.return_address) {
            (Self::Canvas, _) if matches!(student.owner, Owner::EitherCanvasUser(_)) => {
                Err("its name in the download could be that of either of two users")
            }
            (Self::Canvas, Some(ReturnAddress::Canvas(prefix))) => {
                Ok(canvas::feedback_name(prefix))
            }
            (Self::Moodle, Some(ReturnAddress::Moodle(prefix))) => {
                Ok(moodle::feedback_name(prefix))
            }
            (Self::Canvas, _) => Err("the work did not come as a file in Canvas's download"),
            (Self::Moodle, _) => {
                Err("the work did not come from Moodle's download, or is the default group's")
            }
        }
    }
}
