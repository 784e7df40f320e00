//! `cardring check`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::{AssignmentArg, Exit};
use crate::finding::Verdict;
use crate::games::ring::judge::Completeness;
use crate::report;

/// Check the output files of one ring game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cardring check out --deck pack.txt -a n-player")]
pub struct Check {
    /// The folder with the game's files, at any depth
    dir: PathBuf,
    /// The deck that was played
    #[arg(long, value_name = "FILE")]
    deck: PathBuf,
    /// The program was stopped, so judge the game only as far as its files go
    #[arg(long)]
    cut_off: bool,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    assignment: AssignmentArg,
}

#[derive(Serialize)]
struct Document<'a> {
    verdict: &'static str,
    #[serde(flatten)]
    details: &'a Verdict,
}

impl Check {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Exit> {
        let completeness =
            if self.cut_off { Completeness::Endless } else { Completeness::Finished };
        let verdict =
            self.assignment.open()?.ring()?.judge_folder(&self.dir, &self.deck, completeness)?;
        if self.json {
            let word = if verdict.passes() { "pass" } else { "fail" };
            let document = Document { verdict: word, details: &verdict };
            writeln!(out, "{}", report::json(&document)?)?;
        } else {
            write!(out, "{}", report::verdict(&verdict))?;
        }
        Ok(Exit::passing(verdict.passes()))
    }
}
