//! Each standing, from made-up facts.

use proptest::prelude::*;
use proptest::test_runner::{Config, TestRng, TestRunner};

use super::*;
use crate::assignment::Assignment;
use crate::finding::{
    Cause, Doubt, Ending, Evidence, Finding, Origin, Outcome, Outcomes, RareCondition, Run,
};

use Check::{DataRace, Deal, DrawOrder, FinalPile, Finishes, Hoarding, OneWinner, Threads, Turn};
use Standing::{Blocked, Failed, NotApplicable, Passed, Undecided};

const OF_A_GAME: [Evidence; 5] = [
    Evidence::Transcript,
    Evidence::PileListings,
    Evidence::KnownDeck,
    Evidence::Runs,
    Evidence::Schedules,
];

fn error(check: Check) -> Finding {
    Finding::error(check, format!("`{check}` fails"))
}

fn race(variable: &str) -> Finding {
    error(DataRace).caused_by(Cause::Race(variable.into()))
}

/// A scheduled run on `deck` that passes whatever `outcomes` leaves open.
fn run(deck: &str, ending: Ending, outcomes: Outcomes) -> Run {
    let run = Run::new(deck, Some(ending), outcomes.passing(Check::made_from(&OF_A_GAME)));
    Run { origin: Origin::Scheduled(1), ..run }
}

fn showing<const N: usize>(deck: &str, findings: [Finding; N]) -> Run {
    run(deck, Ending::Finished, Outcomes::new(findings))
}

fn sound(deck: &str) -> Run {
    showing(deck, [])
}

/// A run that was stopped with no winner.
fn stopped(deck: &str, outcomes: Outcomes) -> Run {
    let blocked = Outcome::blocked(Finishes, "the game has no ending");
    run(deck, Ending::Stuck, outcomes.with([OneWinner, FinalPile], &blocked))
}

fn stuck(deck: &str) -> Run {
    stopped(deck, Outcomes::new([error(Finishes)]))
}

fn doubted(deck: &str, doubt: Doubt) -> Run {
    stopped(deck, Outcomes::default().with([Finishes], &Outcome::unknown(doubt, "who knows")))
}

fn cross_check(run: Run) -> Run {
    Run { origin: Origin::CrossCheck, ..run }
}

fn of(runs: impl Into<Vec<Run>>) -> StudentResult {
    StudentResult { evidence: OF_A_GAME.into(), runs: runs.into(), ..StudentResult::default() }
}

/// The `n-player` rubric, which gives the checks of a game 95 points.
fn scheme() -> Scheme {
    static SCHEME: std::sync::OnceLock<Scheme> = std::sync::OnceLock::new();
    SCHEME.get_or_init(|| Assignment::open("n-player").unwrap().scheme()).clone()
}

fn mark_by(scheme: &Scheme, result: StudentResult) -> Marked {
    Marked::alone(result, scheme).unwrap()
}

fn mark(runs: impl Into<Vec<Run>>) -> Marked {
    mark_by(&scheme(), of(runs))
}

impl Marked {
    /// The score, the undecided points and the maximum.
    fn sums(&self) -> [f64; 3] {
        assert_eq!(self.provisional, self.undecided > Points::ZERO);
        [self.score, self.undecided, self.max_score].map(Points::to_f64)
    }

    fn of(&self, check: Check) -> Standing {
        self.checks().find(|mark| mark.check == check).unwrap().result
    }

    fn lost(&self) -> Vec<Check> {
        self.checks().filter(|it| it.score < it.max_score).map(|it| it.check).collect()
    }
}

#[test]
fn a_check_passes_only_if_a_run_exposed_it() {
    let marked = mark([sound("a")]);
    assert!(
        marked.sums() == [95.0, 0.0, 95.0] && marked.passes() && marked.result.review.is_empty()
    );

    let others = Check::made_from(&OF_A_GAME).into_iter().filter(|&check| check != Threads);
    let marked = mark([Run::new("a", None, Outcomes::default().passing(others))]);
    assert_eq!((marked.sums(), marked.of(Threads)), ([90.0, 5.0, 95.0], Undecided));
    assert!(!marked.passes());
}

#[test]
fn one_error_fails_a_check_on_every_deck_unless_the_rubric_shares_it_out() {
    let runs = [sound("a"), sound("b"), showing("b", [error(Deal)]), stuck("c")];
    let marked = mark(runs.clone());
    assert_eq!((marked.of(Deal), marked.mistakes[0].cost.to_f64()), (Failed, 7.0));

    let mut shared = scheme();
    shared.rubric.per_deck = true;
    assert_eq!(mark_by(&shared, of(runs)).mistakes[0].cost.to_f64(), 2.33);
}

#[test]
fn the_maximum_follows_from_the_kind_of_work_alone() {
    let mark = |result| mark_by(&scheme(), result);
    let mut own_deck = of([sound("a")]);
    own_deck.evidence.remove(&Evidence::KnownDeck);
    let marked = mark(own_deck);
    assert_eq!((marked.sums(), marked.of(Deal)), ([88.0, 0.0, 88.0], NotApplicable));
    assert_eq!(mark(of([])).sums(), [0.0, 95.0, 95.0]);
    assert_eq!(mark(StudentResult { status: Status::NoBuild, ..of([]) }).sums(), [0.0, 0.0, 95.0]);
    let ours = mark(StudentResult { status: Status::GraderError, ..of([]) });
    assert_eq!((ours.sums(), ours.out_of(Points::HUNDRED)), ([0.0, 95.0, 95.0], None));
}

#[test]
fn a_fault_costs_the_same_on_however_many_decks_until_it_leaves_a_check_untested() {
    for decks in 1..14 {
        let runs = (0..decks).map(|deck| stuck(&deck.to_string())).chain([sound("a")]);
        assert_eq!(mark(Vec::from_iter(runs)).sums(), [87.0, 0.0, 95.0]);
    }
    let marked = mark([stuck("a")]);
    assert_eq!((marked.sums(), marked.of(OneWinner)), ([73.0, 0.0, 95.0], Blocked));
    let hanging = "14 untested points hang on one fault: `finishes` fails (finishes)";
    assert_eq!(marked.result.review, [hanging]);
}

#[test]
fn a_record_that_is_cut_short_is_put_down_to_a_missing_join_if_any_run_shows_one() {
    let short = || showing("a", [error(Turn).following(Cause::CutShort)]);
    let unjoined = showing("b", [error(FinalPile).following(Cause::Unjoined)]);
    assert_eq!(mark([short(), sound("c")]).lost(), [Turn]);
    assert_eq!(mark([short(), unjoined, sound("c")]).lost(), [FinalPile]);
}

#[test]
fn what_comes_and_goes_under_one_check_is_told_once() {
    let (bare, traced) = (error(FinalPile), error(FinalPile).following(Cause::Unjoined));
    let faulty = || [showing("a", [bare.clone()]), showing("b", [traced.clone()])];
    assert_eq!(mark([&faulty()[..], &[sound("c")]].concat()).mistakes.len(), 1);
    assert_eq!(mark(faulty()).mistakes.len(), 2, "no join explains a pile that is never right");

    let short = |why| showing("a", [error(Check::Files).kind("no player").following(why)]);
    let quit = Cause::breach_of(Check::Files);
    assert_eq!(mark([short(Cause::CutShort), short(quit), sound("c")]).mistakes.len(), 1);
}

#[test]
fn a_fault_that_shows_without_a_race_is_not_called_its_result() {
    let raced = showing("a", [race("x"), error(Deal).following(Cause::Race("x".into()))]);
    let notes =
        |marked: Marked| marked.mistakes.into_iter().flat_map(|it| it.finding.notes).count();
    assert_eq!(notes(mark([raced.clone(), sound("b")])), 1);
    assert_eq!(notes(mark([raced, showing("b", [error(Deal)])])), 0);
}

#[test]
fn what_follows_from_a_fault_is_listed_under_it_and_not_charged() {
    let endless = error(Finishes).following(Cause::breach_of(Hoarding));
    let marked = mark([sound("a"), stopped("b", Outcomes::new([error(Hoarding), endless]))]);
    assert_eq!(marked.lost(), [Hoarding]);
    assert_eq!(marked.mistakes[0].finding.notes, ["as a result, `finishes` fails"]);
    let unrelated = stopped("b", Outcomes::new([error(Hoarding), error(Finishes)]));
    assert_eq!(mark([sound("a"), unrelated]).lost(), [Hoarding, Finishes]);
}

#[test]
fn one_mistake_that_shows_under_several_checks_in_several_runs_costs_one() {
    let unjoined = |finding: Finding| showing("a", [finding.following(Cause::Unjoined)]);
    let struck = error(Finishes).following(Cause::Race("pile".into()));
    let mut runs = vec![
        unjoined(error(Turn)),
        unjoined(error(FinalPile)),
        showing("a", [race("pile").following(Cause::Unjoined), struck]),
    ];
    let marked = mark(runs.clone());
    assert_eq!((marked.lost(), marked.mistakes.len()), (vec![FinalPile], 1));
    assert_eq!(marked.mistakes[0].finding.notes[0], "as a result, in some runs `turn` fails");

    // A fault that also shows by itself is a mistake of its own.
    runs.extend([showing("b", [error(Turn)]), showing("b", [race("pile")])]);
    assert_eq!(mark(runs).lost(), [FinalPile, Turn, DataRace]);
}

#[test]
fn a_race_is_charged_for_what_it_spoils_under_a_check_that_has_points() {
    let spoilt = error(DrawOrder).following(Cause::Race("pile".into()));
    let harmless = race("pile").into_warning();
    let runs = [showing("a", [race("pile"), spoilt]), showing("a", [harmless])];
    let marked = mark(runs.clone());
    assert_eq!((marked.lost(), marked.mistakes.len()), (vec![DataRace], 1));

    let mut free = scheme();
    free.rubric.lines.iter_mut().for_each(|line| line.points.retain(|&it, _| it != DataRace));
    assert_eq!(mark_by(&free, of(runs)).lost(), [DrawOrder]);
}

#[test]
fn a_pass_outranks_a_run_that_says_nothing_but_not_one_that_looks_like_a_failure() {
    assert!(mark([sound("a"), doubted("b", Doubt::Slight), doubted("c", Doubt::Slight)]).passes());
    let marked = mark([doubted("a", Doubt::Slight)]);
    assert_eq!((marked.sums(), marked.of(OneWinner)), ([73.0, 22.0, 95.0], Undecided));

    let marked = mark([sound("a"), sound("b"), doubted("b", Doubt::Grave)]);
    assert_eq!((marked.sums(), marked.of(Finishes)), ([87.0, 8.0, 95.0], Undecided));
    assert!(mark([sound("a"), cross_check(doubted("a", Doubt::Grave))]).passes());
}

#[test]
fn leaving_the_schedulers_reach_keeps_its_findings_and_gains_nothing() {
    let native = Run { origin: Origin::Native, ..sound("b") };
    let lost = Run::not_made([OneWinner, Finishes], "it uses reflection");
    let marked = mark([showing("a", [error(OneWinner)]), native, lost]);
    assert_eq!([OneWinner, Finishes, Deal].map(|it| marked.of(it)), [Failed, Undecided, Passed]);
    assert!(marked.result.review[0].contains("it uses reflection"));
}

#[test]
fn a_hang_that_only_the_scheduler_sees_is_undecided_unless_it_comes_and_goes() {
    let marked = mark([stuck("b"), stuck("b"), cross_check(sound("b"))]);
    assert_eq!([Finishes, OneWinner].map(|it| marked.of(it)), [Undecided; 2]);
    assert!(!marked.mistakes[0].finding.is_error());
    assert_eq!(mark([sound("b"), stuck("b"), cross_check(sound("b"))]).of(Finishes), Failed);
    assert_eq!(mark([stuck("b"), cross_check(stuck("b"))]).of(Finishes), Failed);
}

#[test]
fn an_error_that_only_a_native_run_shows_is_undecided_unless_a_race_explains_it() {
    let native = || cross_check(showing("a", [error(FinalPile)]));
    assert_eq!(mark([sound("a"), native()]).of(FinalPile), Undecided);
    let racy = mark([showing("a", [race("pile")]), native()]);
    assert_eq!(racy.sums(), [90.0, 0.0, 95.0]);
    assert!(racy.result.review[0].starts_with("only a native run shows"));
}

#[test]
fn a_finding_that_only_rare_conditions_show_says_so() {
    let rare = |run| Run { rare: [RareCondition::SpuriousWakeUp].into(), ..run };
    let [finishes, deal] = [Finishes, Deal].map(|check| showing("a", [error(check)]));
    let marked = mark([rare(finishes), rare(deal.clone()), deal]);
    assert_eq!(Vec::from_iter(marked.mistakes.iter().map(|it| it.finding.notes.len())), [1, 0]);
}

#[test]
fn a_student_is_shown_the_points_of_a_hidden_run_and_none_of_its_words() {
    let spoilt = Finding::error(Turn, "secret").following(Cause::breach_of(Deal));
    let outcomes = Outcomes::new([error(Deal), spoilt, Finding::error(Hoarding, "secret")])
        .with([Finishes], &Outcome::unknown(Doubt::Grave, "secret"));
    let hidden = Run { was_hidden: true, ..run("z", Ending::Finished, outcomes) };
    let whole = mark([showing("a", [error(Deal)]), hidden]);
    let shown = Shown::new(&whole, &scheme());
    assert_eq!(shown.sums(), whole.sums());
    assert_eq!(Vec::from_iter(shown.hidden_failures()), [&Hoarding]);
    assert!(format!("{whole:?}").contains("secret") && !format!("{shown:?}").contains("secret"));
}

/// A run with any of the things that a judge can state.
fn any_run() -> impl Strategy<Value = Run> {
    let check =
        || prop::sample::select(vec![Turn, DrawOrder, Hoarding, FinalPile, Finishes, DataRace]);
    let causes = [Cause::Unjoined, Cause::Race("x".into()), Cause::breach_of(Hoarding)];
    let follows = prop::option::of(prop::sample::select(causes.to_vec()));
    let finding = (check(), follows).prop_map(|(check, follows)| Finding {
        follows,
        ..if check == DataRace { race("x") } else { error(check) }
    });
    let unmade = (check(), check(), 0..4).prop_map(|(check, by, kind)| match kind {
        0 => (check, Outcome::unknown(Doubt::Grave, "grave")),
        1 => (check, Outcome::unknown(Doubt::Slight, "slight")),
        _ => (check, Outcome::blocked(by, "blocked")),
    });
    let (findings, unmade) =
        (prop::collection::vec(finding, 0..3), prop::collection::vec(unmade, 0..4));
    ("[abc]", findings, unmade, 0..5).prop_map(|(deck, findings, unmade, kind)| {
        let outcomes =
            unmade.iter().fold(Outcomes::new(findings), |all, (check, it)| all.with([*check], it));
        let run =
            run(&deck, if kind % 2 == 0 { Ending::Stuck } else { Ending::Finished }, outcomes);
        if kind == 4 { cross_check(run) } else { run }
    })
}

#[test]
fn the_order_of_runs_never_changes_a_mark_and_a_passing_run_never_lowers_one() {
    let runs = prop::collection::vec(any_run(), 0..6);
    let orders = runs.prop_flat_map(|runs| (Just(runs.clone()), Just(runs).prop_shuffle()));
    let config = Config { cases: 1000, failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    let property = |((runs, shuffled), deck, per_deck): ((Vec<Run>, Vec<Run>), String, bool)| {
        let mut scheme = scheme();
        scheme.rubric.per_deck = per_deck;
        let mark = |runs: &[Run]| mark_by(&scheme, of(runs));
        let standings = |it: Marked| Vec::from_iter(it.checks().map(|it| (it.result, it.score)));
        prop_assert_eq!(standings(mark(&runs)), standings(mark(&shuffled)));
        let more = mark(&[&runs[..], &[sound(&deck)]].concat());
        prop_assert!(more.score >= mark(&runs).score);
        Ok(())
    };
    let outcome =
        TestRunner::new_with_rng(config, rng).run(&(orders, "[abd]", any::<bool>()), property);
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn a_fault_that_shows_by_itself_is_no_part_of_another_mistake() {
    let after_the_race = error(Deal).following(Cause::Race("pile".into()));
    let too_soon = race("pile").following(Cause::Unjoined);
    let marked = mark([showing("a", [error(Deal)]), showing("b", [after_the_race, too_soon])]);
    assert_eq!(marked.lost(), [Deal, DataRace]);
    assert!(marked.mistakes.iter().all(|it| it.finding.notes.is_empty()));
}

#[test]
fn work_that_ends_on_few_decks_is_listed_for_review() {
    let endless = |deck| Run { ending: Some(Ending::Endless), ..stuck(deck) };
    assert_eq!(mark([sound("a"), endless("b")]).result.review, [""; 0]);
    let review = mark([sound("a"), endless("b"), endless("c")]).result.review;
    assert_eq!(review, ["it ends on only 1 of 3 decks, so what passed was little tested"]);
}

#[test]
fn a_race_is_not_why_a_check_never_passes() {
    let spoilt = error(DrawOrder).following(Cause::Race("pile".into()));
    let marked = mark([showing("a", [race("pile"), spoilt])]);
    assert_eq!([DrawOrder, DataRace].map(|it| marked.of(it)), [Failed; 2]);
    assert!(marked.mistakes.iter().all(|it| it.finding.notes.is_empty()));
}

#[test]
fn a_missing_join_costs_nothing_more_where_the_final_piles_are_wrong_anyway() {
    let too_soon = showing("a", [race("pile").following(Cause::Unjoined)]);
    assert_eq!(mark([too_soon.clone(), sound("b")]).lost(), [DataRace]);
    assert_eq!(mark([too_soon, showing("b", [error(FinalPile)])]).lost(), [FinalPile]);
    let both = [race("pile"), error(FinalPile)].map(|it| it.following(Cause::Unjoined));
    assert_eq!(mark([showing("a", both)]).lost(), [FinalPile]);
}

#[test]
fn a_fault_that_blocks_every_finished_run_outranks_the_runs_that_were_stopped() {
    let unwritten = Outcome::blocked(Check::Files, "no player wrote anything");
    let no_files = Outcomes::new([error(Check::Files)]).with([FinalPile], &unwritten);
    let mut runs = vec![run("a", Ending::Finished, no_files), doubted("b", Doubt::Grave)];
    runs.push(Run::not_made([FinalPile], "it takes too many steps"));
    assert_eq!([FinalPile, Finishes].map(|it| mark(runs.clone()).of(it)), [Blocked, Undecided]);
    runs.push(sound("c"));
    assert_eq!(mark(runs).of(FinalPile), Undecided);
}

#[test]
fn a_mistake_is_shown_from_a_run_in_which_it_follows_from_nothing() {
    let too_soon = showing("a", [race("pile").following(Cause::Unjoined).note("early")]);
    let spoilt = error(Finishes).following(Cause::Race("pile".into()));
    let marked = mark([too_soon, showing("b", [race("pile"), spoilt])]);
    assert_eq!((marked.mistakes.len(), marked.mistakes[0].run), (1, 1));
}
