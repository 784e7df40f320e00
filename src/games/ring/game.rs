//! The ring game as a [`Game`].

use std::io;
use std::path::Path;

use super::config::Ring;
use super::examination::RingExamination;
use super::transcript::Line;
use super::{handout, snapshots, submitted_output};
use crate::finding::{Check, Evidence, StudentResult};
use crate::games::{Examination, FixtureRun, Game, StaleFile, Work};
use crate::run::Prober;
use crate::util::folder::Folder;

impl Game for Ring {
    fn checks(&self) -> Vec<Check> {
        use Evidence::{
            BadInput, KnownDeck, PileListings, RiggedDeck, Runs, Schedules, Transcript,
        };
        Check::made_from(&[
            Transcript,
            PileListings,
            KnownDeck,
            RiggedDeck,
            Runs,
            BadInput,
            Schedules,
        ])
    }

    fn case_noun(&self) -> &'static str {
        "deck"
    }

    fn evidence(&self, work: Work<'_>) -> Vec<Evidence> {
        let mut evidence = vec![Evidence::Transcript, Evidence::KnownDeck];
        evidence
            .extend(self.layout.lines.contains_key(&Line::Pile).then_some(Evidence::PileListings));
        if let Work::Program { launch, is_scheduled } = work {
            evidence.push(Evidence::Runs);
            evidence.extend(self.handover(launch).tries_bad_input.then_some(Evidence::BadInput));
            evidence.extend(is_scheduled.then_some(Evidence::Schedules));
        }
        evidence
    }

    fn judge_files(&self, work: &Path) -> io::Result<StudentResult> {
        submitted_output::judge(self, work)
    }

    fn begin<'a>(&'a self, prober: Prober<'a>) -> io::Result<Box<dyn Examination + 'a>> {
        Ok(Box::new(RingExamination::begin(self, prober)?))
    }

    fn stale_files(&self, folder: &Folder) -> Vec<StaleFile> {
        StaleFile::handout(folder, &handout::rules(self)).into_iter().collect()
    }

    fn snapshots(&self) -> FixtureRun {
        snapshots::play_all(self)
    }
}
