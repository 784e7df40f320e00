//! `fixtures`, as an instructor and as the owner of a checkout would use it.

use std::fs;

use crate::support::Desk;

const MANIFEST: &str = "work/assignment.toml";

fn initialised(assignment: &str) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("init work -a {assignment}")).exits(0);
    desk
}

#[test]
fn the_built_in_snapshots_match_away_from_a_checkout() {
    let desk = Desk::new();
    for name in ["classic", "n-player", "wing"] {
        desk.run(&format!("fixtures -a {name}")).exits(0).says(&format!("ok: {name}"));
    }
    desk.run("fixtures -a wing --update").exits(0).says("cannot be changed");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 0);
}

#[test]
fn a_new_user_changes_the_preferences_and_updates() {
    let desk = initialised("classic");
    desk.run("fixtures -a work").exits(0);
    desk.edit(MANIFEST, r#"prefers = ["2i-2", "2i-1"]"#, r#"prefers = ["i-1", "i+3"]"#);
    let rigged = desk.read("work/decks/rigged-3.txt");
    desk.run("fixtures -a work")
        .exits(1)
        .says("stale    decks/rigged-3.txt is not proved to end")
        .says("changed  deck-standard.snap")
        .says(" - player 1 discards a ")
        .says(" + player 1 discards a ")
        .says("cardring fixtures -a work --update");
    assert_eq!(desk.read("work/decks/rigged-3.txt"), rigged);

    desk.run("fixtures -a work --update")
        .exits(0)
        .says("remade   decks/rigged-3.txt")
        .says("rewrote  deck-standard.snap");
    desk.run("fixtures -a work").exits(0);
    let report = desk.run("deck inspect work/decks/rigged-3.txt -a work --json").json();
    assert_eq!((&report["kind"], &report["ends"]), (&"rigged".into(), &"always".into()));
}

#[test]
fn the_recipes_still_give_the_built_in_decks() {
    for assignment in ["classic", "n-player"] {
        let desk = initialised(assignment);
        fs::remove_dir_all(desk.path("work/decks")).unwrap();
        // Each snapshot opens with its deck.
        desk.run("fixtures -a work --update")
            .exits(0)
            .says("16 decks made anew, 0 snapshots changed");
    }
}

#[test]
fn a_new_hand_size_makes_every_deck_anew() {
    let desk = initialised("n-player");
    desk.edit(MANIFEST, "hand_size = 4", "hand_size = 3");
    desk.run("play -a work --out game").exits(2).says("fixtures --update");
    desk.run("fixtures -a work").exits(1).says("is no deck for these rules");
    desk.run("fixtures -a work --update").exits(0).says("16 decks made anew");
    desk.run("fixtures -a work").exits(0);
}

#[test]
fn missing_stale_and_damaged_snapshots_are_reported_and_mended() {
    let desk = initialised("wing");
    let [solver, random, biased] = ["solver", "style-random", "style-biased"]
        .map(|name| format!("work/snapshots/{name}.snap"));
    let before = [&solver, &random].map(|name| desk.read(name));
    fs::rename(desk.path(&solver), desk.path("work/snapshots/old.snap")).unwrap();
    desk.write(&random, b"---\n\xff\xfe");
    desk.write(&biased, desk.read(&biased).replace('\n', "\r\n"));
    desk.run("fixtures -a work")
        .exits(1)
        .says("missing  solver.snap")
        .says("stale    old.snap")
        .says("changed  style-random.snap")
        .says("3 snapshots out of date");
    desk.run("fixtures -a work --update").exits(0).says("removed  old.snap");
    assert_eq!([&solver, &random].map(|name| desk.read(name)), before);
}

#[test]
fn an_instructors_own_endless_deck_is_an_error_and_is_left_alone() {
    let desk = initialised("classic");
    let trap = "7 5 3 1 2 3 0 7 2 8 6 6 1 6 0 4 9 7 8 2 0 7 3 1 10 5 4 5 4 9 9 8";
    desk.write("work/decks/mine.txt", trap);
    desk.write(MANIFEST, desk.read(MANIFEST) + "\n[[deck]]\nname = \"mine\"\n");
    desk.run("fixtures -a work --update")
        .exits(1)
        .says("deck `mine` can keep a correct program playing for ever");
    assert_eq!(desk.read("work/decks/mine.txt"), trap);
}

#[test]
fn a_checkout_uses_its_own_rules_and_snapshots() {
    let desk = Desk::new();
    desk.run("init fixtures/wing -a wing").exits(0);
    desk.run("fixtures -a wing").exits(1).says("missing  solver.snap");
    desk.edit("fixtures/wing/assignment.toml", "games = 200", "games = 1000");
    desk.run("fixtures -a wing --update").exits(0);
    assert!(desk.read("snapshots/wing/style-random.snap").contains("Won:  518 lost: 482"));
}

#[test]
fn the_summary_names_a_handout_that_is_all_that_is_out_of_date() {
    let desk = initialised("wing");
    desk.edit("work/handout.md", "2 times", "3 times");
    desk.run("fixtures -a work").exits(1).says("failed: work has handout.md out of date\n");
}

#[test]
fn a_rule_change_reaches_the_handout_or_is_said_not_to() {
    let desk = Desk::new();
    desk.run("init work -a n-player").exits(0);
    desk.edit("work/handout.md", "Your program", "Dear class. Your program");
    desk.edit("work/assignment.toml", "player {player} exits", "player {player} leaves");
    desk.run("fixtures -a work").exits(1).says("stale    handout.md");
    desk.run("fixtures -a work --update").exits(0).says("rewrote  handout.md");
    let handout = desk.read("work/handout.md");
    assert!(handout.starts_with("Dear class.") && handout.contains("player 2 leaves"), "{handout}");

    desk.write("work/handout.md", "Our own words.");
    desk.edit("work/assignment.toml", "leaves", "goes");
    desk.run("fixtures -a work --update").exits(0).says("handout.md may be stale");
    assert_eq!(desk.read("work/handout.md"), "Our own words.");
}

#[test]
fn a_snapshot_in_an_earlier_releases_wording_still_holds() {
    let desk = Desk::new();
    desk.run("init old").exits(0);
    desk.edit("old/snapshots/fault-reworded.snap", "as in the handout", "as on the sheet");
    desk.edit("old/snapshots/fault-cards-as-objects.snap", "the handout", "the sheet");
    desk.run("fixtures -a old").exits(0);
}
