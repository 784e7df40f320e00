//! What this machine's confinement means for a piece of work, found without running it.

use crate::assignment::Assignment;
use crate::sandbox::hindrances;
use crate::submission::{Class, Student};
use crate::util::disk::files_under;
use crate::util::text;
use crate::{c, jvm};

/// Whether grading may run something of the student's, and not only read their output files.
pub fn may_run(assignment: &Assignment, class: &Class, student: &Student) -> bool {
    assignment.launch.of(&student.identity.id).run.is_some()
        || class
            .unpack(student)
            .is_ok_and(|work| jvm::Build::is_possible(work.path()) || c::has_sources(work.path()))
}

/// Why points that the work loses may be this machine's doing.
pub fn doubts(assignment: &Assignment, class: &Class, student: &Student) -> Vec<String> {
    let hindrances = hindrances(assignment.launch.of(&student.identity.id).run.is_some());
    let work = (!hindrances.is_empty()).then(|| class.unpack(student).ok()).flatten();
    let files = work.iter().flat_map(|work| files_under(work.path()));
    let texts: Vec<String> = files.filter_map(|file| text::read(&file, 1 << 18).ok()).collect();
    let is_used = |word: &&str| texts.iter().any(|text| text.contains(word));
    let met = hindrances.into_iter().filter(|(words, _)| words.iter().any(is_used));
    met.map(|(_, why)| why.to_owned()).collect()
}
