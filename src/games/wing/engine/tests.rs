//! The tuned engine and the solver against the oracle, and against figures that two other
//! implementations of these rules agree on.

use std::ops::RangeInclusive;

use itertools::iproduct;
use rayon::prelude::*;

use super::oracle::Oracle;
use super::pile::Piles;
use super::*;

const TWO: Redeals = Redeals::AtMost(2);
const UNLIMITED: Redeals = Redeals::Unlimited;

fn tally(style: Style, redeals: Redeals, count: u64) -> [u64; 3] {
    let tally = Seeds { first: 1, count }.play(style, redeals, |_| {});
    assert_eq!(tally.games(), count);
    [tally.won, tally.moves, tally.cards]
}

fn wins(style: Style, redeals: Redeals, seed: i64) -> bool {
    let mut table = Table::deal(seed, redeals);
    style.play(&mut table, |_| {});
    table.is_won()
}

#[test]
fn a_thousand_games_give_the_known_totals() {
    assert_eq!(
        Style::ALL.map(|style| tally(style, TWO, 1000)),
        [[518, 113_127, 33_330], [546, 113_940, 34_135], [592, 107_529, 35_537]]
    );
    assert_eq!(Style::ALL.map(|style| tally(style, UNLIMITED, 1000)[0]), [578, 609, 621]);
}

#[test]
#[ignore = "600,000 games are slow without optimisation"]
fn a_hundred_thousand_games_give_the_known_totals() {
    assert_eq!(
        Style::ALL.map(|style| tally(style, TWO, 100_000)),
        [
            [54_027, 11_408_783, 3_420_580],
            [56_669, 11_491_422, 3_497_102],
            [61_175, 10_799_004, 3_639_025]
        ]
    );
    assert_eq!(
        Style::ALL.map(|style| tally(style, UNLIMITED, 100_000)),
        [
            [59_426, 12_426_296, 3_642_702],
            [62_425, 12_490_483, 3_719_755],
            [64_010, 11_343_740, 3_754_900]
        ]
    );
}

#[test]
fn the_first_winning_seeds_are_the_known_ones() {
    let first_ten = |redeals| {
        Style::ALL.map(|style| {
            (1..).filter(|&seed| wins(style, redeals, seed)).take(10).collect::<Vec<_>>()
        })
    };
    let (random, biased) = ([2, 3, 4, 5, 8, 9, 12, 15, 18, 19], [2, 3, 4, 5, 8, 9, 12, 15, 16, 18]);
    assert_eq!(first_ten(TWO), [random, biased, biased]);
    let (random, biased) = ([1, 2, 3, 4, 5, 8, 9, 12, 15, 18], [1, 2, 3, 4, 5, 8, 9, 12, 15, 16]);
    assert_eq!(first_ten(UNLIMITED), [random, biased, biased]);
}

#[test]
fn single_games_take_the_known_moves_and_rounds() {
    let game = |seed| {
        Style::ALL.map(|style| {
            let (mut table, mut moves) = (Table::deal(seed, TWO), 0);
            let rounds = style.play(&mut table, |_| moves += 1);
            (moves, rounds, table.cards_home())
        })
    };
    assert_eq!(game(1), [(93, 70, 11), (93, 70, 11), (101, 86, 16)]);
    assert_eq!(game(2), [(141, 80, 52), (138, 80, 52), (120, 70, 52)]);
    assert_eq!(game(23), [(129, 63, 39), (135, 64, 52), (116, 66, 52)]);
}

#[test]
fn every_style_opens_seed_one_alike() {
    let mut opening = vec![Move::DEAL; 14];
    opening[0] = Move { from: Pile::wing(4), to: Pile::wing(2) };
    opening[13] = Move { from: Pile::WASTE, to: Pile::wing(7) };
    for style in Style::ALL {
        let mut moves = Vec::new();
        style.play(&mut Table::deal(1, TWO), |step| moves.push(step));
        assert_eq!(moves[..14], opening, "{style}");
    }
}

fn agrees_with_the_oracle(seeds: RangeInclusive<i64>, limits: &[Redeals]) {
    seeds.into_par_iter().for_each(|seed| {
        for (style, &limit) in iproduct!(Style::ALL, limits) {
            let (mut table, mut oracle) = (Table::deal(seed, limit), Oracle::deal(seed, limit));
            let mut moves = Vec::new();
            let rounds =
                style.play(&mut table, |step| moves.push((step.from.index(), step.to.index())));
            let expected_rounds = oracle.play(style);
            let game = format!("seed {seed}, {style}, {limit} redeals");
            assert_eq!((moves, rounds), (oracle.moves, expected_rounds), "{game}");
            let piles = Piles::ALL
                .iter()
                .map(|pile| table.cards(pile).into_iter().map(Card::index).collect());
            assert_eq!(piles.collect::<Vec<Vec<_>>>(), oracle.piles, "{game}");
        }
    });
}

#[test]
fn the_engine_agrees_with_the_oracle_move_for_move() {
    agrees_with_the_oracle(-10..=30, &[Redeals::AtMost(0), TWO, Redeals::AtMost(5), UNLIMITED]);
}

#[test]
#[ignore = "the oracle is slow by design"]
fn the_engine_agrees_with_the_oracle_on_ten_thousand_seeds() {
    agrees_with_the_oracle(1..=10_000, &[TWO]);
    agrees_with_the_oracle(1..=2_000, &[UNLIMITED]);
}

/// The seeds that the solver wins. The oracle replays each win, and no style may win another.
fn winnable(seeds: RangeInclusive<i64>, limit: Redeals) -> Vec<i64> {
    let solved = |&seed: &i64| {
        let Some(moves) = solve(&Table::deal(seed, limit)) else {
            assert!(
                !Style::ALL.into_iter().any(|style| wins(style, limit, seed)),
                "seed {seed} can be won"
            );
            return false;
        };
        let mut oracle = Oracle::deal(seed, limit);
        for step in moves {
            assert!(
                oracle.try_move(step.from.index(), step.to.index()),
                "seed {seed}: {step:?} is illegal"
            );
        }
        assert!(oracle.is_won(), "seed {seed}: the moves do not win");
        true
    };
    seeds.into_par_iter().filter(solved).collect()
}

#[test]
fn the_solver_finds_the_known_wins() {
    assert_eq!(winnable(1..=15, TWO), [1, 2, 3, 4, 5, 8, 9, 12, 14, 15]);
}

#[test]
#[ignore = "solves 6,000 deals"]
fn the_solver_finds_the_known_shares() {
    let seeds = winnable(1..=5000, TWO);
    assert_eq!((seeds.partition_point(|&seed| seed <= 1000), seeds.len()), (722, 3643));
    assert_eq!(winnable(1..=1000, UNLIMITED).len(), 740);
}

#[test]
fn totals_do_not_depend_on_the_number_of_cores() {
    let on = |cores| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        pool.install(|| Seeds { first: -5000, count: 9000 }.play(Style::Biased, TWO, |_| {}))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn the_interval_is_wilsons() {
    let interval = |won, lost| Tally { won, lost, ..Tally::default() }.interval();
    let rounded = |won, lost| interval(won, lost).unwrap().map(|end| (end * 1e4).round());
    assert_eq!(rounded(81, 182), [2553.0, 3662.0]);
    assert_eq!(rounded(0, 20), [0.0, 1611.0]);
    assert_eq!(interval(0, 0), None);
}
