//! Decides which findings cost no marks: those that follow from another mistake, those that may
//! not be the program's fault, and those on which the scheduled and native runs disagree.

use std::collections::{BTreeMap, BTreeSet};

use crate::finding::{
    Check, Doubt, Ending, Finding, Gap, RareCondition, Run, Severity, StudentResult,
};

/// The checks that cannot be passed on the runs that there are, and why.
pub type Disputes = BTreeMap<Check, String>;

/// Edits the findings to what the student is told, and says which checks are left in dispute.
pub fn apply(result: &mut StudentResult) -> Disputes {
    result.runs.iter_mut().for_each(fold_symptoms);
    trace_races_to_mistakes(&mut result.runs);
    charge_each_mistake_once(&mut result.runs);
    let mut disputes = hangs_only_when_scheduled(&mut result.runs);
    result.runs.iter_mut().for_each(soften_doubted_ending);
    let charged = charged_without_long_pauses(&result.runs);
    result.runs.iter_mut().for_each(|run| soften_long_pause(run, &charged));
    drop_warnings_of_harmful_races(&mut result.runs);
    if let Some(Gap::NotStarted(_)) = result.gap {
        // It may be our way of starting it that is wrong.
        let findings = result.runs.iter_mut().filter(|run| run.ending.is_some());
        findings
            .flat_map(|run| &mut run.verdict.findings)
            .for_each(|it| it.severity = Severity::Warning);
    }
    disputes.extend(fails_only_natively(&result.runs));
    note_rare_conditions(&mut result.runs);
    disputes
}

/// The parts of [`apply`] that need only one run.
pub fn apply_to_run(run: &mut Run) {
    fold_symptoms(run);
    soften_doubted_ending(run);
    soften_long_pause(run, &BTreeSet::new());
}

/// Lists each symptom under the error that accounts for it. Its own check is then only blocked.
fn fold_symptoms(run: &mut Run) {
    let verdict = &mut run.verdict;
    // The latest symptom goes first, so that a chain of them ends up under its root.
    let find = |findings: &[Finding]| {
        (0..findings.len()).rev().find_map(|symptom| {
            Some((findings.iter().position(|it| it.accounts_for(&findings[symptom]))?, symptom))
        })
    };
    while let Some((cause, symptom)) = find(&verdict.findings) {
        let Finding { check, message, notes, .. } = verdict.findings[symptom].clone();
        let cause = &mut verdict.findings[cause];
        cause.notes.push(format!("{RESULT}{message}"));
        cause.notes.extend(notes.into_iter().filter(|note| note.starts_with(RESULT)));
        let why = format!("the fault in `{}` came first", cause.check);
        verdict.findings.remove(symptom);
        verdict.block([check], why);
        if check == Check::Finishes {
            run.doubt = None;
        }
    }
}

/// Counts a data race as part of a known mistake if the two are on the same line of source.
fn trace_races_to_mistakes(runs: &mut [Run]) {
    let mut mistakes = BTreeMap::new();
    for finding in runs.iter().flat_map(|run| run.verdict.errors()) {
        let Some(mistake) = &finding.mistake else { continue };
        let lines = finding.labels.iter().map(|label| (label.file.clone(), label.line));
        mistakes.extend(lines.map(|line| (line, mistake.clone())));
    }
    let findings = runs.iter_mut().flat_map(|run| &mut run.verdict.findings);
    for race in findings.filter(|finding| finding.check == Check::DataRace) {
        let mut lines = race.labels.iter().map(|label| (label.file.clone(), label.line));
        race.mistake = lines.find_map(|line| mistakes.get(&line).cloned());
    }
}

/// Where the runs of a program show one mistake under several checks, the likeliest cause is
/// charged, and lists the others. Those were made and found nothing else, so they pass.
fn charge_each_mistake_once(runs: &mut [Run]) {
    let mut shows: BTreeMap<String, BTreeMap<(u8, Check), String>> = BTreeMap::new();
    let of_a_program = runs.iter().filter(|run| run.counts && run.ending.is_some());
    for Finding { check, message, mistake, .. } in of_a_program.flat_map(|it| it.verdict.errors()) {
        if let Some(mistake) = mistake {
            let checks = shows.entry(mistake.clone()).or_default();
            checks.entry((check.row().rank, *check)).or_insert_with(|| message.clone());
        }
    }
    for (mistake, mut results) in shows {
        let Some(((_, cause), _)) = results.pop_first() else { continue };
        for run in runs.iter_mut() {
            let is_its = |it: &Finding| it.is_error() && it.mistake.as_ref() == Some(&mistake);
            run.verdict.findings.retain(|it| !is_its(it) || it.check == cause);
            for finding in run.verdict.findings.iter_mut().filter(|it| is_its(it)) {
                let told = results.values().map(|result| format!("{RESULT}in some games {result}"));
                finding.notes.extend(told);
            }
        }
    }
}

const RESULT: &str = "as a result, ";

/// Whether `check` is the one that a run's ending fails.
pub fn is_of_the_ending(check: Check) -> bool {
    matches!(check, Check::Finishes | Check::BadInput)
}

/// An ending that may not be the program's fault is a warning, and neither passes nor fails.
fn soften_doubted_ending(run: &mut Run) {
    let Some(doubt) = run.doubt else {
        return;
    };
    let verdict = &mut run.verdict;
    // A native cross-check gets little time, so running out of it shows nothing.
    if !run.counts && doubt == Doubt::OutOfTime {
        verdict.findings.retain(|finding| !is_of_the_ending(finding.check));
    }
    for finding in verdict.findings.iter_mut().filter(|it| is_of_the_ending(it.check)) {
        // The instructor chose a deck that may not end, so there is nothing to review.
        (finding.severity, finding.review) = (Severity::Warning, doubt != Doubt::EndlessDeck);
        finding.notes.push(format!("this is not charged, as {doubt}"));
        finding.help = None;
    }
}

type Identity = (Check, Severity, String);

fn charged_without_long_pauses(runs: &[Run]) -> BTreeSet<Identity> {
    let ordinary =
        runs.iter().filter(|it| it.counts && !it.rare.contains(&RareCondition::LongPause));
    ordinary.flat_map(|run| run.verdict.errors()).map(Finding::identity).collect()
}

/// Whether `check` is about how the program is written, so that no rare condition can cause it.
fn is_of_a_habit(check: Check) -> bool {
    matches!(check, Check::BusyWait | Check::LockStep)
}

/// What shows only if a thread is held up through the program's sleeps is a warning.
fn soften_long_pause(run: &mut Run, charged: &BTreeSet<Identity>) {
    if run.rare.contains(&RareCondition::LongPause) {
        let is_excused =
            |it: &&mut Finding| !charged.contains(&it.identity()) && !is_of_a_habit(it.check);
        let excused = run.verdict.findings.iter_mut().filter(is_excused);
        excused.for_each(|finding| finding.severity = Severity::Warning);
    }
}

/// A data race is a warning in every run, and an error in the runs where it does harm. That is
/// one mistake, so the warnings are dropped.
fn drop_warnings_of_harmful_races(runs: &mut [Run]) {
    let errors = runs.iter().flat_map(|run| run.verdict.errors());
    let harmful: BTreeSet<_> =
        errors.filter(|it| it.check == Check::DataRace).map(|it| it.kind.clone()).collect();
    for run in runs {
        let is_repeated = |it: &Finding| it.check == Check::DataRace && harmful.contains(&it.kind);
        run.verdict.findings.retain(|it| it.is_error() || !is_repeated(it));
    }
}

/// Where every schedule of a case hangs and its native run finishes, the scheduler may be at fault.
/// It is believed if the program fails to finish elsewhere too.
fn hangs_only_when_scheduled(runs: &mut [Run]) -> Disputes {
    let is_charged =
        |run: &Run| run.counts && run.doubt.is_none() && run.verdict.fails(Check::Finishes);
    let hangs = |run: &Run| is_charged(run) && run.ending.is_some_and(Ending::is_a_hang);
    let finished =
        runs.iter().filter(|run| run.schedule.is_none() && run.ending == Some(Ending::Finished));
    let mut disputed: BTreeSet<String> = finished.map(|run| run.deck.clone()).collect();
    for run in runs.iter().filter(|run| run.schedule.is_some() && !hangs(run)) {
        disputed.remove(&run.deck);
    }
    let is_disputed = |run: &Run| run.schedule.is_some() && disputed.contains(&run.deck);
    if !runs.iter().any(is_disputed) || runs.iter().any(|run| is_charged(run) && !is_disputed(run))
    {
        return Disputes::new();
    }
    for run in runs.iter_mut().filter(|run| is_disputed(run)) {
        run.doubt = Some(Doubt::FinishesNatively);
    }
    [(Check::Finishes, Doubt::FinishesNatively.to_string())].into()
}

/// An error that only the cross-check shows is luck, and is not charged. Nor can its check pass,
/// unless the schedules have proved a race, after which real threads may do anything.
fn fails_only_natively(runs: &[Run]) -> Disputes {
    let errors = |counts: bool| {
        runs.iter().filter(move |run| run.counts == counts).flat_map(|run| run.verdict.errors())
    };
    let has_a_race = errors(true).any(|finding| finding.check.row().racy);
    let why = "a native run fails it and no schedule does";
    errors(false).filter(|_| !has_a_race).map(|it| (it.check, why.to_owned())).collect()
}

/// Adds a note to each mistake that showed only under some rare condition.
fn note_rare_conditions(runs: &mut [Run]) {
    let mut always: BTreeMap<_, BTreeSet<RareCondition>> = BTreeMap::new();
    for run in runs.iter().filter(|run| run.counts) {
        for finding in &run.verdict.findings {
            let conditions = always.entry(finding.identity()).or_insert_with(|| run.rare.clone());
            conditions.retain(|condition| run.rare.contains(condition));
        }
    }
    let counted = runs.iter_mut().filter(|run| run.counts && !run.rare.is_empty());
    let findings = counted.flat_map(|run| &mut run.verdict.findings);
    for finding in findings.filter(|it| !is_of_a_habit(it.check)) {
        let condition = always.get(&finding.identity()).and_then(BTreeSet::first);
        finding.notes.extend(condition.map(|it| format!("this showed only where {it}")));
    }
}
