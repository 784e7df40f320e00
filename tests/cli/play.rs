//! `play` and `deck`.

use crate::support::Desk;

const TRAP: &str = "7 5 3 1 2 3 0 7 2 8 6 6 1 6 0 4 9 7 8 2 0 7 3 1 10 5 4 5 4 9 9 8";

#[test]
fn a_seeded_game_is_written_in_the_assignments_words() {
    let desk = Desk::new();
    desk.write("deck.txt", "1 2 1 2 1 3 4 5 1 6 7 8 9 9 9 8");
    desk.run("play -a n-player --deck deck.txt --schedule 3 --out game")
        .exits(0)
        .says("player 1 wins\n");
    assert_eq!(
        desk.read("game/player1_output.txt"),
        "player 1 initial hand 1 1 1 4\n\
         player 1 draws a 1 from deck 1\n\
         player 1 discards a 4 to deck 2\n\
         player 1 current hand is 1 1 1 1\n\
         player 1 wins\n\
         player 1 exits\n\
         player 1 final hand: 1 1 1 1\n"
    );
    assert!(desk.read("game/deck1_output.txt").starts_with("deck1 contents: 7 9 9"));
}

#[test]
fn without_a_deck_one_is_made_and_saved() {
    let desk = Desk::new();
    for game in ["", "--schedule 5", "-a n-player --players 7"] {
        let assignment = if game.starts_with("-a") { "-a n-player" } else { "" };
        desk.run(&format!("play {game} --out game{}", game.len())).exits(0);
        desk.run(&format!("check game{0} --deck game{0}/cards.txt {assignment}", game.len()))
            .exits(0);
    }
}

#[test]
fn a_deck_that_cannot_end_is_not_played() {
    let desk = Desk::new();
    desk.write("trap.txt", TRAP);
    desk.run("play --deck trap.txt --out game")
        .exits(2)
        .says("trap.txt: a game of this deck would never end")
        .says("6 6 6 7");
    desk.write("none.txt", "1 1 1 2 2 2 3 3");
    desk.run("play -a n-player --deck none.txt --out game")
        .exits(2)
        .says("No denomination has the 4 cards");
    assert!(!desk.path("game").exists());
}

#[test]
fn each_new_deck_is_of_its_kind_and_always_ends() {
    let desk = Desk::new();
    for kind in ["standard", "rigged", "hostage", "dealt-win", "tie", "dry-pile"] {
        let deck = desk.run(&format!("deck new --kind {kind} --seed 11")).exits(0).stdout;
        desk.write("deck.txt", deck);
        let report = desk.run("deck inspect deck.txt --json").exits(0).json();
        assert_eq!((&report["kind"], &report["ends"]), (&kind.into(), &"always".into()));
    }
}

#[test]
fn the_trap_deck_ends_only_sometimes() {
    let desk = Desk::new();
    desk.write("trap.txt", TRAP);
    let report = desk.run("deck inspect trap.txt --json").exits(0).json();
    assert_eq!(report["ends"], "sometimes");
    assert_eq!(report["trap"]["hands"].as_array().unwrap().len(), 4);
    desk.run("deck inspect trap.txt").says("kind:    rigged").says("throws back every further 7");
}

#[test]
fn an_impossible_recipe_is_refused() {
    let desk = Desk::new();
    desk.run("deck new --kind rigged --players 5").exits(2).says("is for 4 players, not 5");
    desk.run("deck new -a n-player --kind tie --players 1").exits(2).says("needs two players");
    desk.run("deck new -a n-player --kind tie --players 0").exits(2).says("from 1 to 1000");
}
