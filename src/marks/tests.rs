//! Each standing, from made-up facts.

use std::path::Path;

use super::*;
use crate::assignment::Assignment;
use crate::finding::{Doubt, Ending, Evidence, Finding, Gap, RareCondition, Run, Verdict};

use Check::{DataRace, Deal, FinalPile, Finishes, Hoarding, OneWinner, Threads};
use Standing::{Blocked, Failed, NotApplicable, Passed, Undecided};

const OF_A_GAME: [Evidence; 5] = [
    Evidence::Transcript,
    Evidence::PileListings,
    Evidence::KnownDeck,
    Evidence::Runs,
    Evidence::Schedules,
];

/// A scheduled run on `deck` that passes every check of a game.
fn sound(deck: &str) -> Run {
    let checked = Check::made_from(&OF_A_GAME).into_iter().collect();
    let verdict = Verdict { checked, ..Verdict::default() };
    Run { schedule: Some(1), ..Run::new(deck, Some(Ending::Finished), verdict) }
}

fn failing(check: Check, mut run: Run) -> Run {
    run.verdict.record(check, [Finding::error(check, "it fails")]);
    run
}

/// A run that was stopped with no winner.
fn stopped(deck: &str, ending: Ending) -> Run {
    let mut run = Run { ending: Some(ending), ..sound(deck) };
    let symptom = ending == Ending::Endless;
    run.verdict.findings.push(Finding { symptom, ..Finding::error(Finishes, "it never ends") });
    run.verdict.block([OneWinner, FinalPile], "the game has no ending");
    run
}

fn doubted(doubt: Doubt, deck: &str) -> Run {
    Run { doubt: Some(doubt), ..stopped(deck, Ending::Endless) }
}

fn cross_check(run: Run) -> Run {
    Run { schedule: None, counts: false, ..run }
}

fn of(runs: impl Into<Vec<Run>>) -> StudentResult {
    StudentResult { evidence: OF_A_GAME.into(), runs: runs.into(), ..StudentResult::default() }
}

/// The marks under the `n-player` rubric, which gives the checks of a game 95 points.
fn mark(result: StudentResult) -> Marked {
    let scheme = Assignment::open("n-player").unwrap().scheme();
    let entries = Entries::load(Path::new("no such folder"), &scheme.rubric).unwrap();
    Marked::new(Record::new(Identity::default(), None, result), &scheme, &entries).unwrap()
}

impl Marked {
    /// The score, the undecided points and the maximum.
    fn sums(&self) -> [f64; 3] {
        assert_eq!(self.provisional, self.undecided > Points::ZERO);
        [self.score, self.undecided, self.max_score].map(Points::to_f64)
    }

    fn of(&self, check: Check) -> (Standing, f64) {
        let mark = self.checks().find(|mark| mark.check == check).unwrap();
        (mark.result, mark.score.to_f64())
    }
}

#[test]
fn a_check_passes_only_if_a_run_exercised_it() {
    let marked = mark(of([sound("a")]));
    assert_eq!((marked.sums(), marked.of(Threads)), ([95.0, 0.0, 95.0], (Passed, 5.0)));
    assert!(marked.passes() && marked.result.review.is_empty());

    let mut unexercised = sound("a");
    unexercised.verdict.checked.remove(&Threads);
    let marked = mark(of([unexercised]));
    assert_eq!((marked.sums(), marked.of(Threads)), ([90.0, 5.0, 95.0], (Undecided, 0.0)));
    assert!(!marked.passes());
}

#[test]
fn one_error_fails_a_check_on_every_deck() {
    let marked = mark(of([sound("a"), sound("b"), failing(Deal, sound("b"))]));
    assert_eq!((marked.sums(), marked.of(Deal)), ([88.0, 0.0, 95.0], (Failed, 0.0)));
}

#[test]
fn the_maximum_follows_from_the_kind_of_work_alone() {
    let mut own_deck = of([sound("a")]);
    own_deck.evidence.remove(&Evidence::KnownDeck);
    let marked = mark(own_deck);
    assert_eq!((marked.sums(), marked.of(Deal)), ([88.0, 0.0, 88.0], (NotApplicable, 0.0)));
    assert_eq!(mark(of([])).sums(), [0.0, 95.0, 95.0]);
    assert_eq!(mark(StudentResult { status: Status::NoBuild, ..of([]) }).sums(), [0.0, 0.0, 95.0]);
    let ours = mark(StudentResult { status: Status::GraderError, ..of([]) });
    assert_eq!((ours.sums(), ours.out_of(Points::HUNDRED)), ([0.0, 95.0, 95.0], None));
}

#[test]
fn a_blocked_check_earns_its_points_only_if_a_fair_part_of_the_decks_showed_it() {
    let stuck = |deck| stopped(deck, Ending::Stuck);
    assert_eq!(mark(of([sound("a"), stuck("b")])).of(OneWinner), (Blocked, 8.0));
    let mostly_stuck = of([sound("a"), stuck("b"), stuck("c"), stuck("d")]);
    assert_eq!(mark(mostly_stuck).of(OneWinner), (Blocked, 2.0));
    assert_eq!(mark(of([stuck("a")])).of(OneWinner), (Blocked, 0.0));
    assert_eq!(mark(of([sound("a"), stuck("a")])).of(OneWinner), (Passed, 8.0));
}

#[test]
fn a_symptom_is_listed_under_its_cause_and_not_charged() {
    let marked = mark(of([sound("a"), failing(Hoarding, stopped("b", Ending::Endless))]));
    assert_eq!((marked.failed().collect(), marked.sums()), (vec![Hoarding], [89.0, 0.0, 95.0]));
    assert_eq!(marked.result.findings().next().unwrap().notes, ["as a result, it never ends"]);
    let deadlock = mark(of([failing(Hoarding, stopped("b", Ending::Stuck))]));
    assert_eq!(Vec::from_iter(deadlock.failed()), [Hoarding, Finishes]);
}

#[test]
fn a_deck_that_may_not_end_excuses_an_endless_game() {
    let endless = |deck| doubted(Doubt::EndlessDeck, deck);
    let marked = mark(of([sound("a"), endless("b"), endless("c")]));
    assert!(marked.passes() && marked.sums() == [95.0, 0.0, 95.0]);
    let marked = mark(of([endless("a")]));
    assert_eq!((marked.sums(), marked.of(Finishes)), ([73.0, 22.0, 95.0], (Undecided, 0.0)));
}

#[test]
fn a_program_that_we_mostly_could_not_wait_for_is_undecided() {
    let slow = |deck| doubted(Doubt::OutOfTime, deck);
    let marked = mark(of([sound("a"), slow("b"), slow("c")]));
    assert_eq!((marked.of(Finishes), marked.failed().count()), ((Undecided, 0.0), 0));
    assert!(mark(of([sound("a"), cross_check(slow("a"))])).result.review.is_empty());
}

#[test]
fn output_that_we_cannot_read_leaves_the_play_undecided() {
    let mut run = sound("a");
    run.verdict.record(Check::Format, [Finding::error(Check::Format, "").for_review()]);
    run.verdict.block([Deal], "the moves cannot be read");
    assert_eq!(mark(of([run])).of(Deal), (Undecided, 0.0));
}

#[test]
fn leaving_the_schedulers_reach_keeps_its_findings_and_gains_nothing() {
    let native = Run { schedule: None, ..sound("b") };
    let gap = Some(Gap::Unscheduled("it uses reflection".to_owned()));
    let marked = mark(StudentResult { gap, ..of([failing(OneWinner, sound("a")), native]) });
    let standings = [OneWinner, DataRace, Finishes, Deal].map(|check| marked.of(check).0);
    assert_eq!(standings, [Failed, Undecided, Undecided, Passed]);
    assert!(marked.result.review[0].contains("it uses reflection"));
}

#[test]
fn work_that_we_could_not_start_is_accused_of_nothing() {
    let gap = Some(Gap::NotStarted("it never began".to_owned()));
    let marked = mark(StudentResult { gap, ..of([stopped("a", Ending::Asking)]) });
    assert_eq!((marked.sums(), marked.failed().count()), ([0.0, 95.0, 95.0], 0));
}

#[test]
fn a_hang_that_only_the_scheduler_sees_is_undecided_unless_it_comes_and_goes() {
    let stuck = |deck| stopped(deck, Ending::Stuck);
    let marked = mark(of([sound("a"), stuck("b"), stuck("b"), cross_check(sound("b"))]));
    assert_eq!((marked.of(Finishes), marked.failed().count()), ((Undecided, 0.0), 0));
    let race = of([sound("b"), stuck("b"), cross_check(sound("b"))]);
    assert_eq!(mark(race).of(Finishes).0, Failed);
    assert_eq!(mark(of([stuck("b"), cross_check(stuck("b"))])).of(Finishes).0, Failed);
}

#[test]
fn an_error_that_only_a_native_run_shows_is_undecided_unless_a_race_explains_it() {
    let native = || cross_check(failing(FinalPile, sound("a")));
    assert_eq!(mark(of([sound("a"), native()])).of(FinalPile), (Undecided, 0.0));
    let racy = mark(of([failing(DataRace, sound("a")), native()]));
    assert_eq!(racy.sums(), [90.0, 0.0, 95.0]);
    assert!(racy.result.review[0].starts_with("only a native run shows"));
}

#[test]
fn what_only_a_long_pause_shows_is_a_warning() {
    let paused = |run| Run { rare: [RareCondition::LongPause].into(), ..run };
    let [finishes, deal] = [Finishes, Deal].map(|check| failing(check, sound("a")));
    let marked = mark(of([paused(finishes), paused(deal.clone()), deal]));
    assert_eq!(Vec::from_iter(marked.failed()), [Deal]);
    assert_eq!(
        Vec::from_iter(marked.result.findings().map(Finding::is_error)),
        [false, true, true]
    );
}

#[test]
fn a_race_that_shows_harm_somewhere_is_not_also_a_warning() {
    let racing = |finding: Finding, variable| {
        let mut run = sound("a");
        run.verdict.findings.push(finding.kind(variable));
        run
    };
    let [warning, error] = [Finding::warning(DataRace, "races"), Finding::error(DataRace, "harms")];
    let marked = mark(of([racing(warning.clone(), "x"), racing(warning, "y"), racing(error, "x")]));
    let kinds = marked.result.findings().map(|it| (it.kind.as_deref(), it.is_error()));
    assert_eq!(Vec::from_iter(kinds), [(Some("y"), false), (Some("x"), true)]);
}

#[test]
fn a_finding_that_only_rare_conditions_show_says_so() {
    let rare = |run| Run { rare: [RareCondition::SpuriousWakeUp].into(), ..run };
    let [finishes, deal] = [Finishes, Deal].map(|check| failing(check, sound("a")));
    let marked = mark(of([rare(finishes), rare(deal.clone()), deal]));
    assert_eq!(Vec::from_iter(marked.result.findings().map(|it| it.notes.len())), [1, 0, 0]);
}

#[test]
fn one_mistake_that_shows_under_several_checks_costs_one() {
    let showing = |check, mistake: Option<&str>, line, deck| {
        let label = crate::finding::Label::new("Pile.java", line, "");
        let finding = Finding::error(check, format!("`{check}` fails")).label(label);
        let mut run = sound(deck);
        run.verdict.findings.push(Finding { mistake: mistake.map(str::to_owned), ..finding });
        run
    };
    let early = showing(FinalPile, Some("no-join"), 1, "a");
    let crash = showing(Finishes, Some("no-join"), 2, "b");
    let marked = mark(of([early.clone(), crash.clone(), showing(DataRace, None, 2, "c")]));
    assert_eq!(Vec::from_iter(marked.failed()), [FinalPile]);
    assert_eq!(
        marked.result.runs[0].verdict.findings[0].notes,
        [
            "as a result, in some games `finishes` fails",
            "as a result, in some games `data-race` fails"
        ]
    );
    let elsewhere = mark(of([early, crash, showing(DataRace, None, 3, "c")]));
    assert_eq!(Vec::from_iter(elsewhere.failed()), [FinalPile, DataRace]);
}
