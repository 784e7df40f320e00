//! `wing play`, `wing show` and `wing solve`.

use crate::support::Desk;

#[test]
fn play_prints_the_assignments_line() {
    let line = |arguments: &str| Desk::new().run(&format!("wing play {arguments}")).exits(0).stdout;
    assert_eq!(line("-s 1 1000"), "Won:  518 lost: 482\n");
    assert_eq!(line("1000 -p biased -s 1 --jobs 3"), "Won:  546 lost: 454\n");
    assert_eq!(line("-s 1 -p strongBiased --redeals unlimited 1000"), "Won:  621 lost: 379\n");
    assert_eq!(line("0"), "Won:  0 lost: 0\n");
    assert!(line("-s -2147483648 2").starts_with("Won:  "));
}

#[test]
fn a_bad_argument_is_status_one() {
    for (arguments, cause) in [
        ("", "expected one argument"),
        ("1 2", "expected one argument"),
        ("-3", "non-negative integer, not `-3`"),
        ("many", "non-negative integer, not `many`"),
        ("-p clever 1", "`clever` is not a style"),
        ("-s 2147483648 1", "the seed must be an integer"),
    ] {
        let ran = Desk::new().run(&format!("wing play {arguments}")).exits(1);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn json_has_the_totals_and_an_interval() {
    let totals = Desk::new().run("wing play -s 1 1000 --json").exits(0).json();
    assert_eq!((&totals["moves"], &totals["cards"]), (&113_127.into(), &33_330.into()));
    let [low, high] = [0, 1].map(|end| totals["interval"][end].as_f64().unwrap());
    assert!((0.486..0.488).contains(&low) && (0.548..0.550).contains(&high));
}

#[test]
fn show_draws_the_table_and_names_each_move() {
    let shown = Desk::new().run("wing show -s 1").exits(0);
    shown
        .says("[TH] [3S] [7C] [7S] [##] [6C] [3D] [TS] [JD]\n")
        .says("1. 6C from W4 to W2, and the trunk refills W4 with QC\n")
        .says("Lost after 93 moves, with 11 of 52 cards");
    Desk::new().run("wing show -s 1 --solved").exits(0).says("Won in ");
}

#[test]
fn solve_gives_moves_or_a_share() {
    let desk = Desk::new();
    desk.run("wing solve -s 6").exits(0).says("Seed 6 cannot be won.");
    let win = desk.run("wing solve -s 1 --json").exits(0).json();
    assert_eq!(win["moves"][0], serde_json::json!({"from": "W4", "to": "W2"}));
    desk.run("wing solve -s 1 15").exits(0).says("Winnable: 10 of 15 (66.7%");
}
